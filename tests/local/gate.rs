//! What `agentui gate` passes, drops and withholds.

use serde_json::{Value, json};

use crate::catalog::SUPPORT_DESK;
use crate::harness::process::{Outcome, agentui, run};
use crate::harness::reviews::page;
use crate::harness::{assert_has, project_file};

pub const END: &str = "data: {\"type\":\"run-finished\"}\n\n";

pub fn gate(flags: &[&str], stream: impl AsRef<[u8]>) -> Outcome {
    run(agentui().args(["gate", SUPPORT_DESK]).args(flags), stream)
}

pub fn ui(component: &str, props: Value) -> String {
    format!("data: {}\n\n", json!({"type": "ui", "component": component, "props": props}))
}

#[track_caller]
pub fn assert_withheld(flags: &[&str], frame: impl AsRef<[u8]>, reason: &str) {
    let outcome = gate(flags, [frame.as_ref(), END.as_bytes()].concat());
    assert_has(&outcome.stderr, reason);
    assert_eq!(outcome.stderr.lines().count(), 1, "{}", outcome.stderr);
    assert_eq!(outcome.ok(), END);
}

#[test]
fn only_the_good_card_gets_through_however_the_stream_is_framed() {
    let stream = project_file("examples/support-desk.sse");
    let expected: String =
        stream.split_inclusive("\n\n").filter(|frame| !frame.contains("iframe") && !frame.contains("free")).collect();
    let framings = [
        stream.replace("\n\n", "\n"),
        stream.replace('\n', "\r\n"),
        stream.replace('\n', "\r"),
        format!("\u{feff}{}", stream.trim_end()),
        stream,
    ];
    for framed in framings {
        let outcome = gate(&[], framed);
        assert_eq!(outcome.stderr.lines().count(), 2);
        assert_eq!(outcome.ok(), expected);
    }
}

#[test]
fn other_events_and_fields_pass_unchanged() {
    let deep = format!("{}{}", "[".repeat(5000), "]".repeat(5000));
    let stream = format!(
        ": keep-alive\n\nevent: delta\nid: 7\ndata: {{\"type\": \"text-delta\",\ndata:   \"delta\": \"\\ud83d\", \"n\": 1e999, \"deep\": {deep}}}\n\nretry: 50\n\n"
    );
    assert_eq!(gate(&[], &stream).ok(), stream);
}

#[test]
fn what_the_catalog_does_not_know_is_dropped_at_every_depth() {
    let table = |extra: &str| {
        format!(
            r#"{{"component":"ap:table","props":{{"columns":[{{"key":"a"{extra}}}],"rows":[{{"onclick":1.1}}]{extra}}}{extra}}}"#
        )
    };
    let event = |extra| {
        format!("data: {{\"type\":\"ui\",\"component\":\"ap:card\",\"children\":[{}]{extra}}}\n\n", table(extra))
    };
    let outcome = gate(&[], event(r#","actions":[]"#));
    assert_eq!(outcome.stderr.matches(": dropped ").count(), 4, "{}", outcome.stderr);
    assert_eq!(outcome.ok(), event(""));
}

#[test]
fn a_bad_frame_is_withheld_with_its_reason_and_the_stream_goes_on() {
    let frames = [
        (r#"{"type":"ui","component":"constructor"}"#, "unknown component"),
        (
            r#"{"type":"ui","component":"order-card","props":{"id":"a","item":"b","status":"c"}}"#,
            "props.total: is missing",
        ),
        (r#"{"type":"ui","component":"ap:card","children":[{"component":"iframe"}]}"#, "children[0].component"),
        (r#"{"type":"ui","component":"oap:page"}"#, "structural"),
        (r#"{"type":"ui"}"#, "names no component"),
        (r#"{"type":"text-delta","t\u0079pe":"ui","component":"iframe"}"#, "\"type\" is repeated"),
        (r#"{"type":"ui","component":"ap:text","props":{"text":1,"text":"a"}}"#, "\"text\" is repeated"),
        (r#"{"type":["ui"],"component":"iframe"}"#, "no \"type\" that is a string"),
        (r#"{"type":"x","Type":"ui","component":"iframe"}"#, "take the key \"Type\" for \"type\""),
        (r#"{"type":"ui-refused","findings":[]}"#, "only the gate may send"),
        ("[DONE", "the frame is not JSON: expected value at line 1 column 2"),
        ("[1]", "the frame is not a JSON object"),
        (r#"{"type":"ui""#, "not JSON"),
    ];
    for (data, reason) in frames {
        assert_withheld(&[], format!("id: 1\ndata: {data}\n\n"), reason);
    }
    assert_withheld(&[], "event: ui\ndata: {\"type\":\"note\",\"component\":\"iframe\"}\n\n", "named \"ui\"");
    assert_withheld(&[], b"data: {\"type\":\"\xff\"}\n\n", "not UTF-8");
    assert_withheld(&[], "{\"type\":\"run-started\"}\n", "does not start with \"data:\"");
    assert_withheld(&[], format!("data: {{\"type\":\"{}\"}}\n", "a".repeat(5 << 20)), "over the limit of 4 MiB");
    assert_withheld(
        &[],
        format!("{}\n", format!("data: [{}\n", "1,".repeat(1000)).repeat(3000)),
        "over the limit of 4 MiB",
    );
}

#[test]
fn a_page_holds_events_to_its_hook_and_actions() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let hook = json!({"component": "oap:generative", "props": {"name": "narrow", "allowedComponents": ["ap:button", "ap:card"]}});
    let slots = json!([{"name": "fixed", "default": hook}, {"name": "wide", "agentWritable": true}]);
    std::fs::write(
        &file,
        page("desk", &json!({"slots": slots, "actions": [{"name": "refund", "prompt": "Refund it."}]})).to_string(),
    )
    .unwrap();
    let flags = |hook| ["--page", file.path().to_str().unwrap(), "--hook", hook];

    let button = ui("ap:button", json!({"action": "refund"}));
    let text = ui("ap:text", json!({}));
    assert_eq!(gate(&flags("narrow"), &button).ok(), button);
    assert_eq!(gate(&flags("wide"), &text).ok(), text);
    assert_withheld(&flags("narrow"), text, "not in the hook's allowedComponents");
    assert_withheld(
        &flags("narrow"),
        "data: {\"type\":\"ui\",\"component\":\"ap:card\",\"children\":[{\"component\":\"ap:text\"}]}\n",
        "allowedComponents",
    );
    assert_withheld(
        &flags("wide"),
        ui("ap:button", json!({"action": "wipe"})),
        "props.action: no action is named \"wipe\"",
    );
    assert_has(&gate(&flags("narow"), "").failed(), "did you mean \"narrow\"?");
    assert_has(&gate(&["--page=examples/bad/desk.yaml", "--hook=a"], "").failed(), "the page is invalid");
}

#[test]
fn harmless_frames_of_real_servers_pass() {
    let frames = [
        "data: [DONE]\n\n",
        "id: 4\nretry: 500\ndata: \n\n",
        "event: error\ndata: {\"message\":\"overloaded\",\"component\":\"db\"}\n\n",
        "event: error\ndata: Code 429 - {\"error\": 1}\ndata:   x = {}\ndata: ValueError\n\n",
        "event: ui\ndata: [DONE]\n\n",
        "event: ping\ndata: {}\n\n",
        "event: ping\ndata: 2026-01-05\n\n",
    ];
    let outcome = gate(&[], frames.concat());
    assert_eq!((outcome.stdout, outcome.stderr.as_str()), (frames.concat(), ""));
    assert_withheld(&[], "event: note\ndata: {\"component\":\"iframe\"}\n\n", "no \"type\"");
    assert_withheld(&[], "event: error\ndata: {type: 'ui'}\n\n", "not JSON");
    assert_withheld(&[], "event: error\ndata: {\"TYPE\":\"ui\"}\n\n", "take the key \"TYPE\" for \"type\"");
    assert_withheld(&[], "event: error\ndata: {\"type\":\"ui\",\"component\":\"iframe\"}\n\n", "unknown component");
}

#[test]
fn half_a_character_becomes_the_replacement_character() {
    let event = |text| {
        format!(
            "data: {{\"type\":\"ui\",\"id\":\"{text}\",\"component\":\"ap:text\",\"props\":{{\"text\":\"cut {text}\"}}}}\n\n"
        )
    };
    for half in [r"\ud83d", r"\ude00"] {
        assert_eq!(gate(&[], event(half)).ok(), event("\u{fffd}"));
    }
    assert_eq!(gate(&[], event(r"\ud83d\ude00")).ok(), event(r"\ud83d\ude00"));
}

#[test]
fn a_stream_of_ag_ui_is_remarked_on_once() {
    let stream =
        ["RUN_STARTED", "TEXT_MESSAGE_START", "RUN_FINISHED"].map(|kind| format!("data: {{\"type\":\"{kind}\"}}\n\n"));
    let outcome = gate(&[], stream.concat());
    assert_has(&outcome.stderr, "AG-UI");
    assert_eq!((outcome.stderr.lines().count(), outcome.stdout), (1, stream.concat()));
}

#[test]
fn a_dropped_prop_is_reported_with_its_suggestion_or_refused() {
    let mistake = ui("ap:text", json!({"txt": "Hi"}));
    let dropped = gate(&[], &mistake);
    assert_has(&dropped.stderr, "line 1: dropped props.txt: ap:text has no prop \"txt\"; did you mean \"text\"?");
    assert_eq!(dropped.ok(), ui("ap:text", json!({})));
    assert_withheld(&["--unknown-props=refuse"], mistake, "did you mean \"text\"?");

    let bound = r#"data: {"type":"ui","component":"ap:text","bindings":{"text":{"source":"memory","ref":"a"}}}"#;
    let dropped = gate(&[], bound);
    assert_has(&dropped.stderr, "dropped bindings: bindings need a page");
    assert_eq!(dropped.ok(), "data: {\"type\":\"ui\",\"component\":\"ap:text\"}\n\n");
}

#[test]
fn an_events_labels_pass_when_they_are_strings() {
    let event = |labels| format!("data: {{\"type\":\"ui\",{labels}\"component\":\"ap:text\"}}\n\n");
    let labelled = event(r#""id":"e1","runId":"r1","hook":"any","#);
    assert_eq!(gate(&["--unknown-props=refuse"], &labelled).ok(), labelled);
    let outcome = gate(&[], event(r#""id":{"a":1},"runId":"r1","#));
    assert_has(&outcome.stderr, "dropped id");
    assert_eq!(outcome.ok(), event(r#""runId":"r1","#));
}
