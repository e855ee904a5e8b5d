//! Follows docs/tutorial.md, block by block.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::harness::cluster::Cluster;
use crate::harness::http::Client;
use crate::harness::mcp::npm_server;
use crate::harness::process::{Daemon, agentui, command, run};
use crate::harness::release::Release;
use crate::harness::tools::tools;
use crate::harness::{assert_has, project_file, wait_for};

/// Does what a YAML block's first line says, such as `# In desk.yaml, add below the line "actions:":`.
fn edit(folder: &Path, block: &str) {
    let (order, lines) = block.split_once('\n').unwrap();
    let (file, what) = order.strip_prefix("# In ").unwrap().split_once(", ").unwrap();
    let old = fs::read_to_string(folder.join(file)).unwrap();
    let named =
        what.split('"').nth(1).map(|wanted| old.split_inclusive('\n').find(|line| line.trim() == wanted).unwrap());
    let new = match (what.split(' ').next(), named) {
        (Some("replace"), Some(line)) if what.contains("everything") => {
            format!("{}{lines}", old.split_once(line).unwrap().0)
        }
        (Some("replace"), Some(line)) => old.replacen(line, lines, 1),
        (Some("add"), Some(line)) => old.replacen(line, &format!("{line}{lines}"), 1),
        (Some("add"), None) => format!("{old}{lines}"),
        _ => panic!("{order}"),
    };
    assert_ne!(new, old, "{order}");
    fs::write(folder.join(file), new).unwrap();
}

/// Runs a line in a shell, with the installed server in place of the one that npx would fetch.
fn record(folder: &Path, line: &str) {
    let line = line.replace("npx -y @modelcontextprotocol/server-memory", &npm_server("memory").replace('\'', "\""));
    let script = line.replace("agentui record", "\"$0\" record --timeout=2m");
    run(command("sh").current_dir(folder).args(["-c", &script]).arg(agentui().get_program()), "").ok();
}

#[test]
#[ignore = "needs a control plane: make test"]
fn the_tutorial_ends_in_a_stored_page() {
    let cluster = Cluster::start();
    cluster.install_class_crd();
    cluster.install_server_crd();
    let release = Release::install(&cluster, &json!({}));
    let _pod = release.ready_replica();
    let folder = tempfile::tempdir().unwrap();
    let tutorial = project_file("docs/tutorial.md");
    let mut preview = None;
    let mut fills = 0;
    for (language, block) in tutorial.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
        match language {
            "yaml" => edit(folder.path(), block),
            "jsonl" => fs::write(folder.path().join("tickets.jsonl"), block).unwrap(),
            "json" => {
                let (_, address) = preview.as_ref().unwrap();
                let event = block.replacen('{', r#"{"type": "ui", "hook": "advice", "#, 1);
                let question = json!({"namespace": "default", "name": "desk", "pasted": [event]}).to_string();
                let shown = Client::plain(*address).unwrap().post("/api/page", question).unwrap().json();
                assert_eq!([&shown["findings"], &shown["verdicts"][0]["passed"]], [&json!([]), &json!(true)]);
                assert_has(&shown["data"].to_string(), "Charged twice");
                fills += 1;
            }
            _ => {
                for (line, expected) in block.split("$ ").skip(1).map(|step| step.split_once('\n').unwrap()) {
                    if line.contains("agentui record") {
                        record(folder.path(), line);
                        continue;
                    }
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
        (1, &json!("desk"), 5)
    );
}
