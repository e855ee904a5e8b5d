//! The peak memory of the idle webhook, and of the commands on their costliest input.

use std::fs::{self, File};
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::process::{agentui, memory_of};
use crate::harness::reviews::{create, page};
use crate::harness::webhook::Webhook;
use crate::{heading, pages};

pub fn run() {
    heading(&["What", "Peak MiB"]);
    let webhook = Webhook::start(&[]);
    assert_eq!(webhook.ask("validate", create(&pages::typical()))["allowed"], true);
    println!("| The webhook, idle after one review | {:.0} |", webhook.daemon.memory("VmHWM"));

    let table = |bytes: usize| json!({"component": "ap:table", "props": {"rows": [{"a": vec![0; bytes / 2]}]}});
    let object = page("desk", &json!({"view": table(10_000_000)}));
    report("`check` of one JSON object with 10 MB of tiny numbers", "check", object.to_string());
    report("The same as YAML", "check", format!("---\n{object}"));
    let mut event: Value = table(4_000_000);
    event["type"] = "ui".into();
    report("`gate` on one event with 4 MB of tiny numbers", "gate", format!("data: {event}\n\n"));
}

fn report(what: &str, subcommand: &str, input: String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, input).unwrap();
    let mut command = agentui();
    command.arg(subcommand).stdin(File::open(&file).unwrap()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let mut peak = 0.0;
    while child.try_wait().unwrap().is_none() {
        peak = memory_of(child.id(), "VmHWM").unwrap_or(peak);
        sleep(Duration::from_millis(1));
    }
    assert!(child.wait().unwrap().success());
    println!("| {what} | {peak:.0} |");
}
