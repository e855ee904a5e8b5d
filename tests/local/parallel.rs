//! `check` on all cores says what the library says on one, in the same order.

use serde_json::{Value, json};

use crate::harness::process::{agentui, run};
use crate::harness::reviews::{API_VERSION, class, page, to_yaml};
use crate::properties::CATALOG;

/// About 1.2 MB, which is several parts.
fn objects() -> Vec<Value> {
    let text = |index| json!({"component": if index % 7 == 0 { "ap:txet" } else { "ap:text" }, "props": {"text": "é".repeat(2000)}});
    let pages = (0..300).map(|index| page(&format!("p{index}"), &json!({"tools": ["list"], "view": text(index)})));
    pages.chain([class("agent", "p1", &["list"])]).collect()
}

fn found_by_command(args: &[&str], input: &str) -> Vec<Value> {
    let printed: Value =
        serde_json::from_str(&run(agentui().args(["check", "--format=json"]).args(args), input).stdout).unwrap();
    let place = |found: &Value| json!([found["name"], found["line"], found["column"], found["code"]]);
    printed["findings"].as_array().unwrap().iter().map(place).collect()
}

#[test]
fn a_large_file_gives_the_same_findings_however_it_is_cut() {
    let items = to_yaml(&json!(objects()));
    let list = |items: &str| format!("apiVersion: v1\nitems:\n{items}kind: List\nmetadata: {{}}\n");
    let untyped = items.replace(&format!("apiVersion: {API_VERSION}\n  kind: AgentUI\n  "), "");
    let stream = objects().iter().map(to_yaml).collect::<Vec<_>>().join("---\n");
    let files = [
        list(&items),
        list(&items).replace('\n', "\r\n"),
        format!("---\nkind: List\nitems:\n{}", items.lines().map(|line| format!("  {line}\n")).collect::<String>()),
        list(&untyped)
            .replace("v1\nitems", &format!("{API_VERSION}\nitems"))
            .replace("kind: List", "kind: AgentUIList"),
        list(&items.replace("name: p0\n", "name: &first p0\n").replace("name: p280\n", "name: *first\n")),
        list(&items.replace("name: p200\n", "name: [p200\n")),
        list(&items.replace("name: p200\n", "name: p200\n\t\n")),
        list(&items) + "---\n" + &list(&items),
        stream.replace("name: p200\n", "name: p200\n\t\n"),
        stream,
    ];
    for (index, text) in files.iter().enumerate() {
        let whole = agentui_webhook::check(text, &CATALOG);
        let expected: Vec<_> = whole
            .iter()
            .map(|found| json!([found.name(), found.line(), found.column(), found.finding().code()]))
            .collect();
        assert!(expected.len() > 200 && text.len() > 1 << 20, "{index}");
        assert!(found_by_command(&["-"], text) == expected, "{index}");
    }
}

#[test]
fn the_files_of_a_folder_are_reported_in_the_order_of_their_names() {
    let folder = tempfile::tempdir().unwrap();
    for (index, object) in objects().iter().enumerate() {
        let padding = if index % 50 == 0 { "# slow\n".repeat(index * 200) } else { String::new() };
        std::fs::write(folder.path().join(format!("{index:03}.yaml")), to_yaml(object) + &padding).unwrap();
    }
    let found = found_by_command(&[folder.path().to_str().unwrap()], "");
    let named = |code| found.iter().filter(|found| found[3] == code).map(|found| found[0].clone()).collect::<Vec<_>>();
    assert_eq!(named("unknown-component"), (0..300).step_by(7).map(|index| format!("p{index}")).collect::<Vec<_>>());
    assert_eq!(
        named("missing-grant"),
        (0..300).filter(|index| *index != 1).map(|index| format!("p{index}")).collect::<Vec<_>>()
    );
}
