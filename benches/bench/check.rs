//! `agentui check` on many files, and on a dump of a cluster.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::harness::assert_has;
use crate::harness::process::{agentui, command, run as run_command};
use crate::harness::reviews::{page, to_yaml};
use crate::{baseline, heading, median, pages, timed};

const DUMP_BYTES: usize = 100_000_000;

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let typical = page("typical", &pages::typical());
    heading(&["Input", "Pages", "Seconds", "Baseline", "Ratio"]);
    for index in 0..1000 {
        fs::write(folder.path().join(format!("{index}.yaml")), to_yaml(&typical)).unwrap();
    }
    report("A folder of YAML files", folder.path(), 1000);

    let dump = folder.path().join("dump");
    let item = to_yaml(&json!([typical]));
    let count = DUMP_BYTES / item.len();
    fs::write(&dump, format!("apiVersion: v1\nitems:\n{}kind: List\n", item.repeat(count))).unwrap();
    report("A 100 MB YAML List", &dump, count);
    let item = format!("{typical:#}");
    let count = DUMP_BYTES / item.len();
    fs::write(&dump, format!(r#"{{"apiVersion": "v1", "items": [{}], "kind": "List"}}"#, vec![item; count].join(",")))
        .unwrap();
    report("A 100 MB JSON List", &dump, count);
}

fn report(input: &str, path: &Path, pages: usize) {
    let seconds = |mut binary: Command| {
        let summary = format!("{pages} AgentUIs checked, none denied");
        timed(|| assert_has(&run_command(binary.arg("check").arg(path), "").ok(), &summary)) / 1e3
    };
    let rounds = [(); 5].map(|()| (seconds(agentui()), baseline().map(command).map(seconds)));
    let ours = median(&rounds.map(|(ours, _)| ours));
    let theirs = rounds.iter().map(|(_, theirs)| *theirs).collect::<Option<Vec<_>>>().map(|times| median(&times));
    let compared = theirs.map_or("|".into(), |theirs| format!("{theirs:.2} | {:.0}%", 100.0 * ours / theirs));
    println!("| {input} | {pages} | {ours:.2} | {compared} |");
}
