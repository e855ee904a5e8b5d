//! Bodies, stalls and bursts.

use std::io::Read;
use std::thread;

use serde_json::json;

use crate::harness::assert_has;
use crate::harness::http::connect;
use crate::harness::reviews::{create, good_spec};
use crate::harness::webhook::Webhook;

const MIB: usize = 1 << 20;

fn review_of(bytes: usize) -> String {
    let review = |text: String| create(&json!({"view": {"component": "ap:text", "props": {"text": text}}})).to_string();
    review("a".repeat(bytes - review(String::new()).len()))
}

#[test]
fn a_body_with_no_uid_gets_400_and_the_cause() {
    let webhook = Webhook::start(&[]);
    let cases = [
        ("", "EOF"),
        ("{oops", "not JSON: key must be a string at line 1 column 2"),
        ("{}", "request"),
        (r#"{"request": {}}"#, "uid"),
        (r#"{"request": {"uid": ""}}"#, "uid"),
    ];
    for (body, cause) in cases {
        let response = webhook.connect().post("/validate", body).unwrap();
        assert_eq!(response.status, 400);
        assert_has(&response.text(), cause);
    }
    assert_eq!(webhook.admin.metric(r#"agentui_refused_requests_total{status="400"}"#), 5.0);
}

#[test]
fn the_default_limit_is_exactly_7_mib() {
    let webhook = Webhook::start(&[]);
    assert_eq!(webhook.ask("validate", review_of(7 * MIB))["allowed"], true);
    assert_eq!(webhook.connect().post("/validate", review_of(7 * MIB + 1)).unwrap().status, 413);
}

#[test]
fn an_oversized_body_gets_413_before_it_is_sent_whole() {
    let webhook = Webhook::start(&["--max-body=1KiB"]);
    let mut announced = webhook.connect();
    announced.write_head("POST", "/mutate", &[], 60 * MIB).unwrap();
    let mut chunked = webhook.connect();
    let head = "POST /validate HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n";
    chunked.write(format!("{head}800\r\n{}\r\n", "a".repeat(0x800)).as_bytes()).unwrap();
    for mut client in [announced, chunked] {
        let response = client.read().unwrap();
        assert_eq!(response.status, 413);
        assert_has(&response.text(), "1024 bytes (--max-body)");
    }
}

#[test]
fn stalled_clients_time_out_and_hold_up_nobody() {
    let webhook = Webhook::start(&[]);
    let mut silent = connect(webhook.address).unwrap();
    let stall = |_| {
        let mut client = webhook.connect();
        client.write_head("POST", "/validate", &[], 7 * MIB).and_then(|()| client.write(&[b' '; 100_000])).unwrap();
        client
    };
    let stalled: Vec<_> = (0..20).map(stall).collect();

    assert_eq!(webhook.ask("validate", review_of(3 * MIB))["allowed"], true);
    assert_eq!(webhook.admin.try_metric(r#"agentui_refused_requests_total{status="408"}"#), None);
    for mut client in stalled {
        assert_eq!(client.read().unwrap().status, 408);
    }
    assert_eq!(silent.read(&mut [0]).unwrap(), 0);
}

#[test]
fn at_the_bound_the_longest_silent_connection_makes_room() {
    let webhook = Webhook::start(&[]);
    let review = create(&good_spec()).to_string();
    let mut in_flight = webhook.connect();
    in_flight.write_head("POST", "/validate", &[], review.len()).unwrap();
    let mut first = webhook.connect();
    assert_eq!(webhook.ask("validate", create(&good_spec()))["allowed"], true);
    let _idle: Vec<_> = (0..510).map(|_| connect(webhook.address).unwrap()).collect();
    assert_eq!(webhook.ask("validate", create(&good_spec()))["allowed"], true);
    assert!(first.post("/validate", "").is_err());
    assert_eq!(in_flight.write(review.as_bytes()).and_then(|()| in_flight.read()).unwrap().status, 200);
}

#[test]
fn a_burst_larger_than_the_shared_pool_is_answered_whole() {
    let webhook = Webhook::start(&[]);
    let review = review_of(3 * MIB);
    thread::scope(|scope| {
        for _ in 0..20 {
            scope.spawn(|| assert_eq!(webhook.ask("validate", &review)["allowed"], true));
        }
    });
}

#[test]
fn a_review_never_queues_behind_a_crowd_of_stalled_bodies() {
    let webhook = Webhook::start(&[]);
    let stall = |_| {
        let mut client = webhook.connect();
        client.write_head("POST", "/validate", &[], MIB).and_then(|()| client.write(&[b' '; 500_000])).unwrap();
        client
    };
    let _stalled: Vec<_> = (0..120).map(stall).collect();
    for size in [124_000, 2 * MIB] {
        assert_eq!(webhook.ask("validate", review_of(size))["allowed"], true);
    }
}
