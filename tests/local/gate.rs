//! `agentui gate`

use std::io::{Read, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::catalog::SUPPORT_DESK;
use crate::harness::process::{Outcome, agentui, run};
use crate::harness::reviews::page;
use crate::harness::{assert_has, project_file};

const END: &str = "data: {\"type\":\"run-finished\"}\n\n";

fn gate(flags: &[&str], stream: impl AsRef<[u8]>) -> Outcome {
    run(agentui().args(["gate", SUPPORT_DESK]).args(flags), stream)
}

fn ui(component: &str, props: Value) -> String {
    format!("data: {}\n\n", json!({"type": "ui", "component": component, "props": props}))
}

#[track_caller]
fn assert_withheld(flags: &[&str], frame: impl AsRef<[u8]>, reason: &str) {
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
    assert_eq!(gate(&[], event(r#","actions":[]"#)).ok(), event(""));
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
        ("[DONE]", "the frame is not JSON: expected value at line 1 column 2"),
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
fn junk_swallows_nothing_in_a_stream_with_no_blank_lines() {
    let end = END.trim_end();
    assert_eq!(gate(&[], format!("{end}\ndata: junk\ndata: {{\"type\":\"cut\n{end}\n")).ok(), END.repeat(2));
    for (junk, events) in [("hello", 1), ("hello", 3), (r#"{"type":"ui","props":{"id":"a""#, 3)] {
        let outcome = gate(&[], format!("data: {junk}\n{}", format!("{end}\n").repeat(events)));
        assert_eq!((outcome.stderr.lines().count(), outcome.stdout), (1, END.repeat(events)));
    }
    assert_withheld(&[], format!("data: {{\"pending\":\n{end}\n\n"), "not JSON");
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

    let (button, text) = (ui("ap:button", json!({"action": "refund"})), ui("ap:text", json!({})));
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
fn each_event_is_flushed_before_the_next_arrives() {
    let mut child = agentui().arg("gate").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    for ending in ["\n", "\r", "\r\n\r\n"] {
        input.write_all((END.trim_end().to_owned() + ending).as_bytes()).unwrap();
        let mut frame = [0; END.len()];
        output.read_exact(&mut frame).unwrap();
        assert_eq!(frame, END.as_bytes());
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_name_that_comes_after_its_data_is_not_lost_in_silence() {
    let outcome = gate(&[], "data: {\"type\":\"a\"}\nevent: late\n\n");
    assert_has(&outcome.stderr, "line 2: this \"event:\" has no data after it");
    assert_eq!(outcome.ok(), "data: {\"type\":\"a\"}\n\n");
}
