//! `check` on all cores says what the library says on one, in the same order.

use serde_json::{Value, json};

use crate::harness::process::{agentui, run};
use crate::harness::reviews::{class, page, to_yaml};
use crate::properties::CATALOG;

/// Returns about 1.2 MB of pages, and a class.
fn objects() -> Vec<Value> {
    let text = |index| json!({"component": if index % 7 == 0 { "ap:txet" } else { "ap:text" }, "props": {"text": "é".repeat(2000)}});
    let pages = (0..300).map(|index| page(&format!("p{index}"), &json!({"tools": ["list"], "view": text(index)})));
    pages.chain([class("agent", "p1", &["list"])]).collect()
}

fn found_by_command(args: &[&str], input: &str) -> Vec<Value> {
    let printed: Value = serde_json::from_str(
        &run(agentui().args(["check", "--format=json", "--allow=class-unknown"]).args(args), input).stdout,
    )
    .unwrap();
    let place = |found: &Value| json!([found["name"], found["line"], found["column"], found["code"]]);
    printed["findings"].as_array().unwrap().iter().map(place).collect()
}

#[test]
fn a_large_file_is_checked_alike_in_one_pass_and_in_two() {
    for count in [300, 301] {
        let text = objects().iter().take(count).map(to_yaml).collect::<Vec<_>>().join("---\n");
        let whole = agentui_webhook::check(&text, &CATALOG);
        let expected: Vec<_> = whole
            .iter()
            .map(|found| json!([found.name(), found.line(), found.column(), found.finding().code()]))
            .collect();
        assert!(expected.len() > 40 && text.len() > 1 << 20, "{count}");
        assert!(found_by_command(&["-"], &text) == expected, "{count}");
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
