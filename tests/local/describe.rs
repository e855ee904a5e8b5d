//! `agentui describe`

use serde_json::Value;

use crate::harness::folder::Folder;
use crate::harness::process::{command, run};
use crate::harness::{assert_has, project_file};

/// Returns a folder with the desk in `old`, and in `new` as JSON with sorted keys under other names.
fn two_trees() -> Folder {
    let folder = Folder::new();
    run(command("cp").args(["-R", "tests/fixtures/desk"]).arg(folder.path().join("old")), "").ok();
    for (old, new) in [("page", "z"), ("class", "y"), ("server", "x")] {
        let mut object: Value = serde_saphyr::from_str(&folder.read(&format!("old/{old}.yaml"))).unwrap();
        object.sort_all_objects();
        if let Some(Value::Array(children)) = object.pointer_mut("/spec/view/children") {
            children.reverse();
        }
        folder.write(&format!("new/{new}.json"), object);
    }
    folder
}

#[test]
fn the_description_ignores_layout_key_order_and_file_names_and_is_the_one_in_the_docs() {
    let folder = two_trees();
    let description = folder.run("describe old").ok();
    assert_eq!(folder.run("describe new").ok(), description);
    assert_eq!(folder.run("describe new --against old").ok(), "");
    assert_has(&project_file("docs/review.md"), &description);
}

#[test]
fn a_tidied_desk_shows_its_three_changes_and_nothing_else() {
    let folder = two_trees();
    let tool = r#"{"name":"write_file","visibility":["app"],"args":{"unconstrainedArgs":true},"permission":{"stateImpact":"passthrough"}}"#;
    folder.edit("new/x.json", r#""tools":["#, &format!(r#""tools":[{tool},"#));
    for file in ["new/y.json", "new/z.json"] {
        folder.edit(file, r#""desk_close"]"#, r#""desk_close","desk_write_file"]"#);
    }
    folder.edit("new/z.json", r#"["ap:markdown"]"#, r#"["*"]"#);
    folder.edit("new/z.json", r#"{"$param":"id"}"#, r#"{"$param":"subject"}"#);
    let changes = folder.run("describe new --against old").ok();
    assert!(changes.lines().count() <= 10, "{changes}");
    assert_has(&project_file("docs/review.md"), &changes);
    for part in ["desk_write_file\": writes; takes any arguments", "may hold any component", "<the row's \"subject\">"]
    {
        assert_has(&changes, part);
    }
    assert_has(
        &folder.run("describe old --against new").ok(),
        "Gone from page default/desk\n  tool \"desk_write_file\"",
    );
}

#[test]
fn what_only_a_fill_can_reach_is_listed_with_its_hook() {
    let folder = Folder::copy_of("desk");
    folder.edit(
        "page.yaml",
        "  actions:\n",
        "  actions:\n    - {name: purge, tool: desk_close, args: {ticket: all}}\n",
    );
    folder.edit("page.yaml", "source: tool\n            ref: desk_list", "source: memory\n            ref: label");
    assert_has(&folder.run("describe .").ok(), "may hold \"ap:markdown\"; a fill could read from \"desk_list\"\n");
    folder.edit("page.yaml", "[ap:markdown]", "[ap:form]");
    let description = folder.run("describe .").ok();
    assert_has(&description, "may hold \"ap:form\"; a fill could fire \"purge\"\n");
    assert_has(
        &description,
        "action \"purge\", which no control shows: calls \"desk_close\" with {\"ticket\": \"all\"}",
    );
}

#[test]
fn a_weaker_permission_and_a_tool_that_comes_alive_show_and_a_new_label_is_no_new_power() {
    let edits = [
        ("new/x.json", r#""stateImpact":"readwrite""#, r#""stateImpact":"passthrough""#, "is \"passthrough\""),
        ("old/server.yaml", "enabled: true", "enabled: false", "is closed to pages"),
        ("new/z.json", r#""rowActionLabel":"Close""#, r#""rowActionLabel":"Done""#, "was: ap:table \"Close\"\n"),
    ];
    for (file, old, new, shown) in edits {
        let folder = two_trees();
        folder.edit(file, old, new);
        let changes = folder.run("describe new --against old").ok();
        assert!(changes.starts_with("Changed in page") && changes.contains(shown), "{changes}");
    }
}

#[test]
fn a_resource_id_that_turns_from_a_template_into_an_expression_is_a_change() {
    let folder = two_trees();
    let template = r#""permission":"edit","resourceIDTemplate""#;
    folder.edit("new/x.json", template, r#""permission":"edit","resourceIDExpr""#);
    let changes = folder.run("describe new --against old").ok();
    assert_has(&changes, r#""edit" on the "desk" given by the expression "main""#);
}

#[test]
fn users_text_stays_whole_and_stays_text() {
    let folder = Folder::copy_of("desk");
    let prompt = format!(r#""{}``` <img src=x> @all\n::error::x\e[2J end""#, "long ".repeat(200));
    folder.edit("page.yaml", "Sum up {queue}.", &prompt);
    let markdown = folder.run("describe . --format markdown").ok();
    let line = markdown.lines().find(|line| line.contains("<img")).unwrap();
    assert!(line.starts_with("- ```` ") && line.ends_with(r#"@all\n::error::x\u{1b}[2J end" ````"#), "{line}");
}

#[test]
fn a_file_that_cannot_be_read_is_never_taken_for_no_change() {
    let folder = two_trees();
    folder.write("new/more.yaml", "kind: AgentUI\nspec: [\n");
    let outcome = folder.run("describe new --against old");
    assert_eq!(outcome.code, Some(2));
    assert_has(&outcome.stdout, "Not described\n  new/more.yaml");
    assert_has(&folder.run("describe old --against missing").failed(), "there is no file or folder missing");
}

#[test]
fn agents_whose_pages_share_a_name_are_compared_each_with_itself() {
    let folder = Folder::new();
    for tree in ["old", "new"] {
        run(command("cp").args(["-R", "tests/fixtures/agents/two-agents-sound"]).arg(folder.path().join(tree)), "")
            .ok();
    }
    let description = folder.run("describe old").ok();
    assert_eq!(
        description.lines().filter(|line| line.starts_with("Page ") && line.contains(" in agent ")).count(),
        2,
        "{description}"
    );
    assert_eq!(folder.run("describe new").ok(), description);
    assert_eq!(folder.run("describe new --against old").ok(), "");
}
