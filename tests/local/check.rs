//! `agentui check`

use std::fs;

use serde_json::{Value, json};

use crate::harness::process::{Outcome, agentui, run};
use crate::harness::reviews::{API_VERSION, SERDE_KEYS, bad_spec, class, good_spec, page, server, to_yaml, with_key};
use crate::harness::{assert_has, project_file};

pub fn check(args: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    run(agentui().arg("check").args(args), input)
}

pub fn findings(args: &[&str], input: impl AsRef<[u8]>) -> Vec<Value> {
    let outcome = check(&[&["--format=json"], args].concat(), input);
    serde_json::from_value(serde_json::from_str::<Value>(&outcome.stdout).unwrap()["findings"].take()).unwrap()
}

pub fn manifest(view: &str) -> String {
    format!(
        "apiVersion: {API_VERSION}\nkind: AgentUI\nmetadata: {{name: desk, namespace: support}}\nspec:\n  view: {view}\n"
    )
}

#[test]
fn diagnostics_show_the_place_the_line_and_the_fix() {
    let outcome = check(&["examples/bad", "examples/good"], "");
    assert_eq!(outcome.code, Some(1));
    insta::assert_snapshot!(outcome.stdout);
    assert_has(&run(agentui().args(["check", "examples/bad"]).env("CLICOLOR_FORCE", "1"), "").stdout, "\x1b[");
}

#[test]
fn json_output_has_every_key() {
    let expected = json!({
        "file": "<stdin>", "line": 5, "column": 21, "namespace": "support", "name": "desk", "severity": "error",
        "code": "unknown-component", "field": "spec.view.component",
        "message": "unknown component \"ap:buton\"; did you mean \"ap:button\"?",
        "fix": {"safe": false, "patch": [{"op": "replace", "path": "/spec/view/component", "value": "ap:button"}]},
    });
    assert_eq!(findings(&["-"], manifest("{component: ap:buton}")), [expected]);
    assert_eq!(findings(&[], manifest("{component: iframe}"))[0].get("fix"), Some(&Value::Null));
    assert_eq!(check(&["--format=json"], manifest("{component: ap:text}")).ok(), "{\"findings\": []}\n");
}

#[test]
fn users_text_stays_text_in_annotations_and_on_a_terminal() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a,b:c%.yaml"), manifest(r#"{component: "100%\n::error::forged"}"#)).unwrap();
    let annotation = run(agentui().current_dir(&folder).args(["check", "--format=github", "."]), "").stdout;
    let start = r#"::error file=a%2Cb%3Ac%25.yaml,line=5,col=21,title=unknown-component::a,b:c%25.yaml:5:21: spec.view.component in support/desk: unknown component "100%25\n"#;
    assert!(annotation.starts_with(start) && annotation.lines().count() == 1, "{annotation}");

    let raw = page("desk", &json!({"view": {"component": "\u{9b}2J\u{202e}\u{7f}"}})).to_string();
    let text = run(agentui().arg("check").env("CLICOLOR_FORCE", "1"), raw).stdout;
    assert!(text.contains("unknown component") && !text.contains(['\u{9b}', '\u{202e}', '\u{7f}']), "{text:?}");
}

#[test]
fn strict_denies_on_warnings_but_not_on_notes() {
    let warning = manifest("{component: ap:button}");
    assert_eq!([check(&[], &warning).code, check(&["--strict"], &warning).code], [Some(0), Some(1)]);
    assert_eq!(check(&["--strict", "examples/good"], "").code, Some(0));
}

#[test]
fn a_file_as_people_save_it_gives_the_same_findings() {
    let clean = project_file("examples/bad/desk.yaml");
    let expected = findings(&[], &clean);
    assert_eq!(expected.len(), 3);
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        clean.trim_end().into(),
        format!("{clean}---\n# end\n---\n"),
    ];
    for saved in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(findings(&[], saved), expected);
    }
    assert_has(&check(&[], [clean.as_bytes(), b"# caf\xe9\n"].concat()).failed(), "line 18 is not UTF-8");
}

#[test]
fn lists_streams_and_other_kinds_are_understood() {
    let bad = page("bad", &bad_spec());
    let other = json!({"apiVersion": "v1", "kind": "Agent", "spec": bad_spec()});
    let list = json!({"apiVersion": "v1", "items": [other, bad, {"kind": "List", "items": [bad]}], "kind": "List"});
    for input in [
        format!("{list:#}"),
        format!("{bad}\n{other}\n{bad}"),
        format!("# Source: a.yaml\n{bad}\n---\n{other}\n---\n\n---\n{bad}"),
    ] {
        assert_has(&check(&[], input).stdout, "2 AgentUIs checked, 2 denied: 2 errors\n");
    }
    assert_eq!(check(&[], other.to_string()).ok(), "no AgentUI found in the input\n");
    assert_has(&check(&["--format=json"], "").stderr, "no AgentUI found");
}

#[test]
fn a_near_miss_is_reported() {
    let good = page("desk", &good_spec()).to_string();
    let misses = [
        ("AgentUI", "AgentUi", "kind"),
        ("AgentUI", "AgnetUI", "kind"),
        ("v1alpha1", "v1", "apiVersion"),
        ("authzed.com", "authzed.io", "apiVersion"),
    ];
    for (right, wrong, field) in misses {
        let [finding] = &findings(&[], good.replace(right, wrong))[..] else { panic!("{wrong}") };
        assert_eq!([&finding["code"], &finding["field"]], ["wrong-kind", field]);
    }
    assert_has(&check(&[], format!("[{good}]")).stdout, "bare list");
    for (key, complaint) in [("items", "no field \"items\""), ("tools", "indent it under spec")] {
        assert_has(&check(&[], good.replacen('{', &format!("{{\"{key}\": [],"), 1)).stdout, complaint);
    }
    assert_has(&check(&[], "allowedComponents: [*]").failed(), "as in \"*\"");
}

#[test]
fn where_yaml_retyped_text_the_fix_quotes_what_was_written() {
    let message = |view: &str| findings(&[], manifest(view)).remove(0)["message"].as_str().unwrap().to_owned();
    for (written, read) in [("no", "false"), ("010", "8"), ("1.10", "1.1")] {
        let fix = format!("quote it: \"{written}\" (without quotes, YAML reads it as {read})");
        assert_has(&message(&format!("{{component: ap:text, props: {{text: {written}}}}}")), &fix);
    }
    let retyped_key = check(&[], manifest("{component: ap:form, props: {fields: [{name: 'on'}], values: {on: x}}}"));
    assert_has(&retyped_key.stdout, "quote it: \"on\" (without quotes, YAML reads it as true)");
}

#[test]
fn one_unreadable_file_hides_no_other_findings() {
    let outcome = check(&["--format=json", "no-such-file", "-", "examples/bad/desk.yaml"], "a: [1\nb: 2\n");
    assert_eq!(outcome.code, Some(2));
    assert_eq!((outcome.stdout.matches("\"unreadable\"").count(), outcome.stdout.matches("desk.yaml").count()), (2, 3));
    assert_has(&outcome.stderr, "2 files could not be read");
}

#[test]
fn common_causes_of_broken_yaml_are_named() {
    let page = manifest("{component: ap:text}");
    for (damaged, fix) in [
        (format!("```yaml\n{page}```\n"), "remove the Markdown fence"),
        (page.replace("apiVersion: ", "apiVersion:\u{a0}"), "replace the no-break space"),
        (page.replace("  view", "\tview"), "indent with spaces"),
        (format!("{{{{- if .Values.page }}}}\n{page}"), "helm template"),
    ] {
        assert_has(&check(&[], damaged).failed(), fix);
    }
}

#[test]
fn input_past_a_limit_is_refused_with_the_limit() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((256 << 20) + 1).unwrap();
    assert_has(&check(&[file.path().to_str().unwrap()], "").failed(), "over the limit of 256 MiB");
    assert_has(
        &check(&[], format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a,".repeat(17))).failed(),
        "over the limit of 16 MiB",
    );
    assert_has(&check(&[], "[".repeat(100_000)).failed(), "not valid YAML");
}

#[test]
fn past_50_findings_the_rest_are_counted() {
    let found =
        findings(&[], manifest(&format!("{{component: ap:stack, children: [{}]}}", "{component: x},".repeat(60))));
    assert_eq!(found.len(), 51);
    assert_has(found[50]["message"].as_str().unwrap(), "10 more findings");
}

#[test]
fn classes_anywhere_in_the_input_give_notes_on_grants() {
    let tickets = "examples/good/tickets.yaml";
    assert_eq!(findings(&[tickets], "")[0]["code"], "class-unknown");
    assert!(findings(&[tickets, "examples/agents"], "").is_empty());
    let partial =
        format!("{}\n---\n{}", class("reader", "tickets", &["desk_list"]), server("desk-api", &["list", "open"]));
    let partial = format!("{}---\n{partial}", project_file(tickets));
    let [note] = &findings(&["-"], &partial)[..] else { panic!("expected one note") };
    assert_eq!((&note["code"], &note["line"]), (&json!("missing-grant"), &json!(9)));
    assert_has(note["message"].as_str().unwrap(), r#""desk_open" is not granted, and the page uses it"#);
    check(&["--strict", "-"], partial).ok();
}

#[test]
fn piped_input_is_annotated_without_a_file() {
    let annotation = check(&["--format=github"], manifest("{component: iframe}")).stdout;
    assert!(annotation.starts_with("::error title=unknown-component::<stdin>:5:21: spec.view"), "{annotation}");
}

#[test]
fn a_quoted_line_of_a_file_is_no_command_to_githubs_runner() {
    let outcome = check(&["--format=github"], manifest("[ ##[warning]forged\n}"));
    assert_has(&outcome.stderr, "## [warning]forged");
    assert!(!outcome.stderr.contains("##[") && outcome.stdout.lines().all(|line| line.starts_with("::error ")));
}

#[test]
fn the_items_of_a_typed_list_take_its_kind() {
    let untyped = |mut object: Value| {
        object.as_object_mut().unwrap().retain(|key, _| !["kind", "apiVersion"].contains(&key.as_str()));
        object
    };
    let list = |kind, items: Vec<Value>| json!({"apiVersion": API_VERSION, "items": items, "kind": kind});
    let pages = list("AgentUIList", vec![untyped(page("good", &good_spec())), untyped(page("bad", &bad_spec()))]);
    let nested = json!({"apiVersion": "v1", "items": [pages], "kind": "List"});
    for input in [pages.to_string(), to_yaml(&pages), to_yaml(&nested)] {
        assert_has(&check(&[], input).stdout, "2 AgentUIs checked, 1 denied: 1 error\n");
    }
    let classes = list("AgentClassList", vec![untyped(class("reader", "tickets", &["desk_list"]))]);
    let with_page = format!("{}---\n{classes}", project_file("examples/good/tickets.yaml"));
    assert_eq!(findings(&["-"], with_page)[0]["code"], "missing-grant");
}

#[test]
fn another_groups_object_is_not_ours() {
    for kind in ["AgentAI", "AgentUI"] {
        let foreign = json!({"apiVersion": "example.com/v1", "kind": kind, "spec": bad_spec()});
        assert_eq!(check(&[], foreign.to_string()).ok(), "no AgentUI found in the input\n");
    }
}

#[test]
fn a_duplicate_also_shows_the_first() {
    let output = check(&[], manifest("{component: ap:steps, props: {steps: [\n  {id: plan},\n  {id: plan}]}}")).stdout;
    assert_has(&output, "7 |   {id: plan}]}}\n  |        ^^^^\n");
    assert_has(&output, "6 |   {id: plan},\n  |        ---- first here\n");
}

#[test]
fn what_kubectl_cannot_parse_is_refused_with_its_place_and_fix() {
    let text = |value: &str| manifest(&format!("{{component: ap:text, props: {{text: {value}}}}}"));
    let cases = [
        (text("Ready?"), (5, 44), r#"quote it: "Ready?""#),
        (text(r#""a\/b""#), (5, 44), r#"write "/" alone"#),
        (text("a").replace("spec:\n", "spec:\n\t\n"), (5, 1), "a tab on a line that is otherwise empty; remove it"),
    ];
    for (input, (line, column), help) in cases {
        assert_eq!(check(&[], &input).code, Some(2));
        let [fault] = &findings(&[], &input)[..] else { panic!("{input}") };
        assert_eq!(
            [&fault["line"], &fault["column"], &fault["code"]],
            [&json!(line), &json!(column), &json!("unreadable")]
        );
        assert_has(fault["message"].as_str().unwrap(), help);
    }
    check(&[], "services: {web: {command: ready?}}\n").ok();
}

#[test]
fn no_key_means_anything_to_a_reader() {
    for key in SERDE_KEYS {
        let spec = with_key(key).to_string();
        let manifest = page("desk", &json!("SPEC")).to_string().replace("\"SPEC\"", &spec);
        for input in [format!("# YAML\n{manifest}"), format!(r#"{{"items": [{manifest}]}}"#), manifest] {
            assert_eq!(check(&["--strict"], &input).ok(), "1 AgentUI checked, none denied\n");
            assert_eq!(check(&["--fix", "-"], input.replace("ap:table", "ap:Table")).ok(), input);
        }
        let event = format!("data: {{\"type\":\"ui\",{}\n\n", &with_key(key)["view"].to_string()[1..]);
        assert_eq!(run(agentui().arg("gate"), event.replace("\"rows\"", "\"x\":1,\"rows\"")).ok(), event);
    }
}

#[test]
fn a_patch_in_json_keeps_every_character() {
    let found = findings(&["-"], manifest(r#"{component: ap:text, props: {text: ["a\x7fb"]}}"#));
    assert_eq!(found[0]["fix"]["patch"][0]["value"], "a\u{7f}b");
}
