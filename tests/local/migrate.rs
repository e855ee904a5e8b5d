//! `agentui migrate`

use std::fs;
use std::process::Stdio;

use serde_json::json;

use crate::harness::process::{Outcome, agentui, run};
use crate::harness::reviews::{API_VERSION, bad_spec, deep_spec, deepened, good_spec, page};
use crate::harness::{assert_has, project_file, project_path};

fn migrate(input: &str) -> Outcome {
    run(agentui().args(["migrate", "-"]), input)
}

#[test]
fn slots_become_a_view_with_every_comment_and_what_is_lost_is_said() {
    let cases = project_file("tests/fixtures/slots.yaml");
    let json = format!(
        "{:#}\n",
        page(
            "json",
            &json!({"view": null, "slots": [{"name": "a", "agentWritable": true, "default": good_spec()["view"]}]})
        )
    );
    let mut snapshot = String::new();
    for input in [project_file("examples/good/legacy-slots.yaml"), cases, json] {
        let output = migrate(&input).ok();
        assert_has(&run(agentui().args(["check", "--strict"]), &output).ok(), "checked, none denied\n");
        assert_eq!(output.matches("# ").count(), input.matches("# ").count(), "{output}");
        assert_eq!(migrate(&input.replace('\n', "\r\n")).ok(), output.replace('\n', "\r\n"));
        snapshot += &output;
    }
    insta::assert_snapshot!(snapshot);
    assert_has(&migrate(&project_file("examples/good/legacy-slots.yaml")).stderr, "not carried over: \"header\"");
}

#[test]
fn blank_lines_that_belong_to_a_block_of_text_move_with_it() {
    let slot = "\n  - name: a\n    default:\n      component: ap:markdown\n      props:\n        body: |+\n          One\n\n\n";
    for next in ["", "  - name: b\n    agentWritable: true\n", "  displayName: Desk\n"] {
        let input =
            format!("apiVersion: {API_VERSION}\nkind: AgentUI\nmetadata: {{name: a}}\nspec:\n  slots:{slot}{next}");
        assert_has(&migrate(&input).ok(), " One\n\n\n");
        assert_has(&migrate(&input.replace('\n', "\r\n")).ok(), " One\r\n\r\n\r\n");
    }
}

#[test]
fn a_page_with_a_view_is_printed_as_it_is() {
    let text = project_file("examples/good/tickets.yaml");
    assert_eq!(migrate(&text).ok(), text);
}

#[test]
fn a_page_that_is_denied_before_or_after_is_refused() {
    let bad = page("desk", &json!({"slots": [{"name": "a", "default": {"component": "ap:buton"}}]})).to_string();
    let at_the_limit =
        page("desk", &json!({"slots": [{"name": "a", "agentWritable": true, "default": deep_spec()["view"]}]}));
    for (input, cause) in [(bad, "spec.slots[0].default.component"), (deepened(&at_the_limit, 93), "as a view")] {
        let outcome = migrate(&input);
        assert_eq!((outcome.code, outcome.stdout.as_str()), (Some(1), ""));
        assert_has(&outcome.stderr, cause);
    }
}

#[test]
fn neighbours_stay_byte_for_byte() {
    let deep = deepened(&json!({"kind": "Other", "items": [{"a": 1}], "data": "DEEP"}), 120);
    let before = "kind: Secret   # First.\ndata: {key: !!binary aGk=, 'on': yes}\n---\n";
    let after = format!("---\n{deep}\n--- # Last.\n- a\n");
    let legacy = project_file("examples/good/legacy-slots.yaml");
    assert_eq!(migrate(&format!("{before}{legacy}{after}")).ok(), format!("{before}{}{after}", migrate(&legacy).ok()));
}

#[test]
fn a_typed_list_stays_one() {
    let item = json!({"metadata": {"name": "a"}, "spec": {"slots": [{"name": "a"}]}});
    let list = json!({"apiVersion": API_VERSION, "items": [item], "kind": "AgentUIList"}).to_string();
    let view = r#""view": {"component": "ap:stack", "children": []}"#;
    assert_eq!(migrate(&list).ok(), list.replace(r#""slots":[{"name":"a"}]"#, view));
}

#[test]
fn folders_are_migrated_in_place_and_a_denied_file_stays() {
    let folder = tempfile::tempdir().unwrap();
    let legacy = project_file("examples/good/legacy-slots.yaml");
    let files =
        [("a.yaml", legacy.clone()), ("b.yaml", legacy.replace("ap:heading", "x")), ("values.yaml", "a: 1".into())];
    for (name, text) in &files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let in_folder = |args: &[&str]| run(agentui().current_dir(&folder).arg("migrate").args(args), "");

    let elsewhere = project_path("examples/good/legacy-slots.yaml");
    let printed = in_folder(&[elsewhere.to_str().unwrap(), ".", "--exclude=b.*"]).ok();
    assert_eq!(printed, format!("---\n{}", migrate(&legacy).ok()).repeat(2));
    let outcome = in_folder(&["--in-place", "."]);
    assert_eq!((outcome.code, outcome.stdout.as_str()), (Some(1), ""));
    assert_has(&outcome.stderr, "b.yaml stays as it is");
    let texts = files.each_ref().map(|(name, _)| fs::read_to_string(folder.path().join(name)).unwrap());
    assert_eq!(texts, [migrate(&legacy).ok(), files[1].1.clone(), files[2].1.clone()]);
}

#[test]
fn output_that_goes_nowhere_never_hides_a_failure() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let full = || Stdio::from(fs::File::options().write(true).open("/dev/full").unwrap());
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    let status = |args: &[&str], spec, stdout, stderr| {
        fs::write(&file, page("desk", &spec).to_string()).unwrap();
        let input = fs::File::open(&file).unwrap();
        agentui().args(args).stdin(input).stdout::<Stdio>(stdout).stderr::<Stdio>(stderr).status().unwrap().code()
    };
    for args in [&["migrate", "-"][..], &["check", "--fix", "-"]] {
        assert_eq!(status(args, good_spec(), full(), Stdio::null()), Some(2), "{args:?}");
        assert_eq!(status(args, bad_spec(), Stdio::null(), closed()), Some(1), "{args:?}");
    }
}
