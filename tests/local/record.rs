//! `agentui record`, against official servers and against one that misbehaves.

use serde_json::{Value, json};

use crate::harness::folder::Folder;
use crate::harness::mcp::{npm_script, npm_server, python};
use crate::harness::process::{Daemon, Outcome, command, run};
use crate::harness::reviews::{class, page, server};
use crate::harness::tools::program;
use crate::harness::{assert_has, project_path, wait_for};

const RECORDING: &str = ".agentui/desk-api.recording";

/// Returns a folder whose page binds each of these tools with its arguments. A select `p` offers "lamp" and "desk".
fn binding(calls: &[(&str, Value)]) -> Folder {
    let names: Vec<_> = calls.iter().map(|(name, _)| *name).collect();
    let keys: Vec<_> = names.iter().map(|name| format!("desk_{name}")).collect();
    let options = json!([{"value": "lamp"}, {"value": "desk"}]);
    let mut children =
        vec![json!({"component": "ap:select", "props": {"param": "p", "value": "lamp", "options": options}})];
    for (key, (_, args)) in keys.iter().zip(calls) {
        children.push(
            json!({"component": "ap:raw_html", "bindings": {"html": {"source": "tool", "ref": key, "args": args}}}),
        );
    }
    let mut server = server("desk-api", &names);
    for tool in server["spec"]["tools"].as_array_mut().unwrap() {
        tool["args"] = json!({"unconstrainedArgs": true});
    }
    let folder = Folder::new();
    folder.write(
        "page.json",
        page("desk", &json!({"tools": keys, "view": {"component": "ap:stack", "children": children}})),
    );
    folder.write("class.json", class("helper", "desk", &keys.iter().map(String::as_str).collect::<Vec<_>>()));
    folder.write("server.json", server);
    folder
}

fn record(folder: &Folder, args: &[&str]) -> Outcome {
    let mut command = folder.command();
    command.env("PATH", std::env::var_os("PATH").unwrap()).env("MEMORY_FILE_PATH", folder.path().join("memory.jsonl"));
    run(command.env("TOKEN", r#"Bearer s3cr3t"t0\ken"#).args(["record", "--timeout=60s"]).args(args), "")
}

fn recording(folder: &Folder) -> Value {
    serde_json::from_str(&folder.read(RECORDING)).unwrap()
}

fn awkward_over_stdio(behaviour: &str) -> String {
    format!(
        "--command=desk-api='{}' '{}' stdio {behaviour}",
        python().display(),
        project_path("tests/mcp/awkward_server.py").display()
    )
}

fn awkward_over_http(behaviour: &str) -> (Daemon, String) {
    let daemon = Daemon::start(command(python()).args(["tests/mcp/awkward_server.py", "http", behaviour]));
    let address = wait_for("the server", || daemon.printed_address());
    (daemon, format!("--url=desk-api=http://{address}/mcp"))
}

#[test]
#[ignore = "needs MCP servers: make test"]
fn a_server_from_npm_is_called_only_with_results_and_only_where_it_says_read_only() {
    let folder = binding(&[
        ("search_nodes", json!({"query": {"$param": "p"}})),
        ("delete_entities", json!({"entityNames": ["lamp"]})),
    ]);
    let memory = r#"{"type":"entity","name":"lamp","entityType":"item","observations":[]}"#;
    folder.write("memory.jsonl", memory);
    let server = format!("--command=desk-api={}", npm_server("memory"));
    record(&folder, &[&server]).ok();
    let list_only = folder.read(RECORDING);
    assert_eq!(recording(&folder)["calls"], Value::Null);
    record(&folder, &[&server]).ok();
    assert_eq!(folder.read(RECORDING), list_only);
    assert_has(&folder.run("check .").stdout, "read-only-disputed");

    let said = record(&folder, &[&server, "--results"]).stderr;
    assert_has(&said, "left out \"delete_entities\": the server does not say that it is read-only");
    assert_has(&said, "private data");
    assert_eq!(folder.read("memory.jsonl"), memory);
    let calls = recording(&folder)["calls"].clone();
    assert_eq!(
        [&calls[0]["args"]["query"], &calls[1]["args"]["query"], &calls[2]],
        [&json!("lamp"), &json!("desk"), &Value::Null]
    );
    assert_eq!(
        [&calls[0]["result"]["entities"][0]["name"], &calls[1]["result"]["entities"]],
        [&json!("lamp"), &json!([])]
    );
}

#[test]
#[ignore = "needs MCP servers: make test"]
fn a_server_from_pypi_shows_a_missing_argument_and_a_tool_that_it_lacks() {
    let folder = binding(&[("git_status", json!({"repo": "."})), ("log", json!({}))]);
    record(&folder, &[&format!("--command=desk-api='{}' -m mcp_server_git", python().display())]).ok();
    let report = folder.run("check --deny bundle --format concise .");
    assert_eq!(report.code, Some(1));
    for part in ["argument-missing", "\"repo_path\"", "tool-not-served", "\"git_log\""] {
        assert_has(&report.stdout, part);
    }
}

#[test]
#[ignore = "needs MCP servers: make test"]
fn an_official_server_is_recorded_over_http() {
    let mut node = command(program("node"));
    let daemon =
        Daemon::start(node.arg("--import=./tests/mcp/loopback.js").arg(npm_script("everything")).arg("streamableHttp"));
    let url = wait_for("the server", || {
        daemon
            .log()
            .split_inclusive('\n')
            .find(|line| line.starts_with("http://") && line.ends_with('\n'))
            .map(|line| line.trim().to_owned())
    });
    let folder = binding(&[("echo", json!({"message": {"$param": "p"}})), ("get-sum", json!({"a": 1, "b": "two"}))]);
    record(&folder, &[&format!("--url=desk-api={url}mcp"), "--results"]).ok();
    let calls = recording(&folder)["calls"].clone();
    assert_eq!(calls[0]["result"], "Echo: lamp");
    assert!(calls[2]["error"].is_string(), "{calls}");
    assert_has(&folder.run("check .").stdout, "argument-wrong-type");
}

#[test]
#[ignore = "needs MCP servers: make test"]
fn a_server_that_misbehaves_is_named_and_the_earlier_recording_stays_whole() {
    let folder = binding(&[("list", json!({}))]);
    record(&folder, &[&awkward_over_stdio("works")]).ok();
    let earlier = folder.read(RECORDING);
    let refused = |address: &str, cause: &str| {
        let timeout = if cause.contains("no answer") { "--timeout=1s" } else { "--timeout=60s" };
        let outcome = run(folder.command().args(["record", timeout, address]), "");
        assert_eq!(outcome.code, Some(2), "{outcome:?}");
        assert_has(&outcome.stderr, cause);
        assert_eq!(folder.read(RECORDING), earlier);
    };
    for (behaviour, cause) in [("hangs", "no answer in 1s"), ("fails", "the database is down"), ("floods", "16")] {
        refused(&awkward_over_stdio(behaviour), cause);
        let (_server, url) = awkward_over_http(behaviour);
        refused(&url, cause);
    }
    refused(&awkward_over_stdio("dies"), "out of disk");
    refused("--command=desk-api=no-such-program", "cannot start \"no-such-program\"");
    refused("--command=desk-apy=true", "did you mean \"desk-api\"");
    let (server, url) = awkward_over_http("redirects");
    refused(&url, "307");
    assert!(!server.log().contains("elsewhere"));

    assert_has(&record(&folder, &[&awkward_over_stdio("pages")]).stderr, "\"list\" past its first page");
    assert_has(&folder.run("check .").stdout, "tool-not-served");
}

#[test]
#[ignore = "needs MCP servers: make test"]
fn a_header_is_sent_and_neither_saved_nor_printed() {
    let folder = binding(&[("list", json!({}))]);
    let (_server, url) = awkward_over_http("works");
    let outcome = record(&folder, &[&url, "--results", "--header=desk-api=Authorization:TOKEN"]);
    assert_eq!(recording(&folder)["calls"][0]["result"]["header"], "Bearer [hidden]");
    assert!(!format!("{outcome:?}").contains("s3cr3t"));
    let mistaken = record(&folder, &[&url, "--header=desk-api=Authorization: Bearer s3cr3t"]);
    assert!(!mistaken.failed().contains("s3cr3t"));
}
