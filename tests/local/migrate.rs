//! `agentui migrate`

use serde_json::json;

use crate::harness::process::{Outcome, agentui, run};
use crate::harness::reviews::{deep_spec, deepened, page};
use crate::harness::{assert_has, project_file};

fn migrate(input: &str) -> Outcome {
    run(agentui().args(["migrate", "-"]), input)
}

#[test]
fn slots_become_a_view_and_what_is_lost_is_said() {
    let outcome =
        migrate(&(project_file("examples/good/legacy-slots.yaml") + "---\nkind: ConfigMap\ndata: {answer: 'no'}\n"));
    assert_has(&outcome.stderr, "not carried over: \"header\"");
    assert_has(&outcome.stderr, "comments");
    assert_eq!(run(agentui().args(["check", "--strict"]), &outcome.stdout).ok(), "1 AgentUI checked, none denied\n");
    insta::assert_snapshot!(outcome.ok());
}

#[test]
fn retyped_words_are_mentioned_only_where_there_are_some() {
    let text = project_file("examples/good/legacy-slots.yaml");
    assert!(!migrate(&text).stderr.contains("unquoted"));
    assert_has(&migrate(&(text + "---\nkind: Other\nanswers: [yes]\n")).stderr, "unquoted");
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
fn a_neighbour_that_could_not_be_copied_whole_stops_it() {
    for neighbour in [json!({"kind": "Other", "items": [{"a": 1}]}), json!({"kind": "Other", "data": "DEEP"})] {
        let outcome =
            migrate(&format!("{}---\n{}", project_file("examples/good/legacy-slots.yaml"), deepened(&neighbour, 120)));
        assert_eq!(outcome.stdout, "");
        assert_has(&outcome.failed(), "a file of its own");
    }
}
