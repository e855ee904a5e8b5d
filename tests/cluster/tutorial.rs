//! Follows docs/tutorial.md, block by block.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::harness::cluster::Cluster;
use crate::harness::http::Client;
use crate::harness::process::{Daemon, agentui, run};
use crate::harness::release::Release;
use crate::harness::tools::tools;
use crate::harness::{assert_has, project_file, wait_for};

/// Does what a YAML block's first line says.
fn edit(file: &Path, block: &str) {
    let ((order, lines), old) = (block.split_once('\n').unwrap(), fs::read_to_string(file).unwrap());
    let named = order.split('"').nth(1).map(|line| format!("  {line}\n"));
    let new = match (order.split(' ').nth(1), named) {
        (Some("Replace"), Some(line)) => old.replacen(&line, lines, 1),
        (Some("Add"), Some(line)) => old.replacen(&line, &format!("{line}{lines}"), 1),
        (Some("Add"), None) => format!("{old}{lines}"),
        _ => panic!("{order}"),
    };
    assert_ne!(new, old, "{order}");
    fs::write(file, new).unwrap();
}

#[test]
#[ignore = "needs a control plane: make test"]
fn the_tutorial_ends_in_a_stored_page() {
    let cluster = Cluster::start();
    let release = Release::install(&cluster, &json!({}));
    let (_pod, folder) = (release.ready_replica(), tempfile::tempdir().unwrap());
    let (tutorial, mut preview, mut fills) = (project_file("docs/tutorial.md"), None, 0);
    for (language, block) in tutorial.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
        match language {
            "yaml" => edit(&folder.path().join("desk.yaml"), block),
            "json" => {
                let (_, address) = preview.as_ref().unwrap();
                let event = block.replacen('{', r#"{"type": "ui", "hook": "advice", "#, 1);
                let question = json!({"file": "desk.yaml", "pasted": [event]}).to_string();
                let shown = Client::plain(*address).unwrap().post("/api/page", question).unwrap().json();
                assert_eq!([&shown["findings"], &shown["verdicts"][0]["passed"]], [&json!([]), &json!(true)]);
                fills += 1;
            }
            _ => {
                for (line, expected) in block.split("$ ").skip(1).map(|step| step.split_once('\n').unwrap()) {
                    let words: Vec<_> = line.split(' ').collect();
                    let mut command = if words[0] == "kubectl" { cluster.command(&tools().kubectl) } else { agentui() };
                    command.args(&words[1..]).current_dir(&folder);
                    if words[1] == "preview" {
                        let daemon = Daemon::start(command.arg("--listen=0"));
                        let address = wait_for("the preview", || daemon.printed_address());
                        preview = Some((daemon, address));
                    } else {
                        let printed = run(&mut command, "").stdout;
                        expected.split("…\n").for_each(|part| assert_has(&printed, part));
                    }
                }
            }
        }
    }
    let spec = &cluster.get("aui desk")["spec"];
    assert_eq!(
        (fills, &spec["displayName"], spec["view"]["children"].as_array().unwrap().len()),
        (1, &json!("desk"), 6)
    );
}
