//! The server of `agentui preview`. tests/browser has what it shows.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use agentui_webhook::renderer_file;
use serde_json::json;

use crate::check::manifest;
use crate::harness::process::{Daemon, agentui, run};
use crate::harness::{assert_has, wait_for};
use crate::properties::CATALOG;

fn start() -> (Daemon, SocketAddr) {
    let daemon = Daemon::start(agentui().args(["preview", "examples/good/tickets.yaml", "--listen=0"]));
    let address = wait_for("the address", || daemon.printed_address());
    (daemon, address)
}

fn send(address: SocketAddr, request: &str, headers: &str, body: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    let mut answer = String::new();
    let head = format!("{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {}", body.len());
    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

#[test]
fn every_component_has_a_renderer() {
    let (_, registry) = renderer_file("registry.js").unwrap();
    CATALOG.to_json()["components"]
        .as_object()
        .unwrap()
        .keys()
        .for_each(|name| assert_has(registry, &format!("\"{name}\": ")));
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let (_daemon, address) = start();
    let cases = [
        (format!("Host: {address}\r\nOrigin: http://{address}"), "200"),
        ("Host: localhost:8000".into(), "200"),
        ("Host: [::1]:8000".into(), "200"),
        (format!("Host: example.com:{}", address.port()), "403"),
        ("Host: localhost.example.com".into(), "403"),
        (format!("Host: {address}\r\nOrigin: http://example.com"), "403"),
        (format!("Host: {address}\r\nOrigin: http://127.0.0.1:1"), "403"),
        (format!("Host: {address}\r\nOrigin: null"), "403"),
    ];
    for (headers, status) in cases {
        for request in ["GET /", "GET /api/pages"] {
            let answer = send(address, request, &headers, "");
            assert_has(answer.lines().next().unwrap(), status);
            assert_has(&answer, "script-src 'self'; ");
            assert_has(&answer, "require-trusted-types-for 'script'");
        }
    }
}

#[test]
fn no_other_file_is_served() {
    let (_daemon, address) = start();
    let ask = |request: &str, body: String| send(address, request, "Host: localhost", &body);
    for path in [
        "/Cargo.toml",
        "/examples/good/tickets.yaml",
        "/renderer/../../Cargo.toml",
        "/renderer/mod.rs",
        "/components.js",
    ] {
        assert_has(&ask(&format!("GET {path}"), String::new()), "404 Not Found");
    }
    let page = |name| {
        let file = format!("examples/good/{name}.yaml");
        ask("POST /api/page", json!({"file": file, "namespace": "default", "name": name}).to_string())
    };
    assert_has(&page("briefing"), r#""page":null"#);
    assert_has(&page("tickets"), "Open a ticket");
}

#[test]
fn what_cannot_be_served_stops_the_start_with_its_cause() {
    let (_daemon, taken) = start();
    let cases = [
        ("missing.yaml".to_owned(), "cannot read the file"),
        ("-".into(), "is not a file"),
        ("--listen=0.0.0.0:0".into(), "is not on loopback"),
        (format!("--listen={taken}"), "(--listen)"),
        (
            "--data=examples/good/tickets.yaml".into(),
            "\"apiVersion\" is not \"tool\", \"memory\", \"artifact\" or \"calls\"",
        ),
        ("--components=missing.js".into(), "missing.js"),
        ("--exclude={".into(), "is not a glob"),
    ];
    for (argument, cause) in cases {
        assert_has(&run(agentui().args(["preview", &argument]), "").failed(), cause);
    }
}

#[test]
fn a_file_stays_listed_when_its_file_is_saved_as_no_text() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("page.yaml"), manifest("{component: ap:text}")).unwrap();
    let daemon = Daemon::start(agentui().args(["preview", "--listen=0"]).arg(folder.path()));
    let address = wait_for("the address", || daemon.printed_address());
    let pages = || send(address, "GET /api/pages", &format!("Host: {address}"), "");
    assert_has(&pages(), r#""name":"desk""#);
    std::fs::write(folder.path().join("page.yaml"), b"kind: \xff").unwrap();
    assert_has(&pages(), "page.yaml");
}
