//! How the gate finds the events in a stream, with blank lines and without.

use std::io::{Read, Write};
use std::process::Stdio;

use agentui_webhook::Gate;
use proptest::prelude::*;

use crate::gate::{END, assert_withheld, gate};
use crate::harness::assert_has;
use crate::harness::process::agentui;
use crate::properties::{CATALOG, config};

/// What passes, and the lines of what does not.
fn filter(stream: &str, chunk: usize) -> (String, Vec<u64>) {
    let mut gate = Gate::new(&CATALOG);
    let mut verdicts: Vec<_> = stream.as_bytes().chunks(chunk).flat_map(|bytes| gate.feed(bytes)).collect();
    verdicts.extend(gate.finish());
    let lines = verdicts.iter().filter_map(|verdict| verdict.as_ref().err()?.to_json()["line"].as_u64());
    (verdicts.iter().flatten().map(|passed| passed.frame()).collect(), lines.collect())
}

const EVENT: &str = r#"{"type":"note","list":[{"type":"inner"},{"a":{"b":1}}],"text":"{}"}"#;

proptest! {
    #![proptest_config(config())]

    #[test]
    fn without_blank_lines_a_bad_line_costs_that_line_alone(
        lines in prop::collection::vec((any::<bool>(), prop::option::of(1..EVENT.len())), 1..8),
        chunk in 1..200usize,
    ) {
        let mut stream = String::new();
        let mut expected = (String::new(), Vec::new());
        for (index, (has_id, cut)) in lines.into_iter().enumerate() {
            let id = if has_id { format!("id: {index}\n") } else { String::new() };
            stream += &format!("{id}data: {}\n", &EVENT[..cut.unwrap_or(EVENT.len())]);
            match cut {
                Some(_) => expected.1.push(stream.lines().count() as u64),
                None => expected.0 += &format!("{id}data: {EVENT}\n\n"),
            }
        }
        prop_assert_eq!(filter(&stream, chunk), expected, "{}", stream);
    }

    #[test]
    fn proper_sse_is_read_as_a_browser_reads_it(
        frames in prop::collection::vec((prop::sample::subsequence(vec![15, 23, 39, 40, 52, 53, 54, 55], 0..5), 0..6usize, 0..6usize), 1..4),
        ending in prop::sample::select(vec!["\n", "\r", "\r\n"]),
        chunk in 1..200usize,
    ) {
        let mut stream = String::new();
        let mut expected = String::new();
        for (index, (breaks, name_at, id_at)) in frames.into_iter().enumerate() {
            let bounds: Vec<_> = [vec![0], breaks, vec![EVENT.len()]].concat();
            let mut lines: Vec<_> = bounds.windows(2).map(|part| format!("data: {}\n", &EVENT[part[0]..part[1]])).collect();
            expected += &format!("event: note\nid: {index}\n{}\n", lines.concat());
            lines.insert(name_at.min(lines.len()), "event: note\n".into());
            lines.insert(id_at.min(lines.len()), format!("id: {index}\n"));
            stream += &(lines.concat() + "\n");
        }
        prop_assert_eq!(filter(&stream.replace('\n', ending), chunk), (expected, vec![]), "{}", stream);
    }
}

#[test]
fn an_oversized_line_costs_that_line_wherever_it_stands() {
    let good = END.replace("\n\n", "\n");
    let cut = "data: {\"type\":\"cut\",\n";
    for tail in ["\"}", ""] {
        let huge = format!("data: {{\"type\":\"{}{tail}\n", "a".repeat(5 << 20));
        let streams = [
            (vec![huge.as_str(), &good, &good], vec![1]),
            (vec![cut, &huge, &good, &good], vec![1, 2]),
            (vec![&good, &huge, &huge, &good], vec![2, 3]),
        ];
        for (lines, refused) in streams {
            assert_eq!(filter(&lines.concat(), 1 << 16), (END.repeat(2), refused));
        }
    }
    let long = |text: &str| format!("data: {{\"type\":\"{}{text}\n", "a".repeat(3 << 20));
    assert!(filter(&(long("") + &long("\"}")), 1 << 16) == (long("\"}") + "\n", vec![1]));
    assert_eq!(filter(&("data: junk\n".repeat(500) + &good), 99).0, END);
}

#[test]
fn a_broken_frame_of_proper_sse_is_withheld_whole() {
    assert_withheld(&[], format!("data: {{\"pending\":\n{END}"), "not JSON");
    assert_withheld(&[], format!("data: hello\n{END}"), "not JSON");
    assert_withheld(&[], "data: {\"type\":\"note\",\"component\":\"iframe\"}\nevent: ui\n\n", "named \"ui\"");
}

#[test]
fn each_event_is_flushed_before_the_next_arrives() {
    let mut child = agentui().arg("gate").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut output = child.stdout.take().unwrap();
    for (before, ending) in [("data: cut\n", "\n"), ("", "\n"), ("", "\r"), ("data: {\"a\n", "\n"), ("", "\r\n\r\n")] {
        input.write_all([before, END.trim_end(), ending].concat().as_bytes()).unwrap();
        let mut frame = [0; END.len()];
        output.read_exact(&mut frame).unwrap();
        assert_eq!(frame, END.as_bytes());
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_pause_ends_no_event_of_a_stream_that_has_shown_blank_lines() {
    let mut gate = Gate::new(&CATALOG);
    assert!(gate.feed(b"data: {\"type\":\"a\",\"b\":\ndata: {}\n").is_empty() && gate.pause().is_empty());
    assert_eq!(gate.feed(b"data: }\n\ndata: {\"type\":\"b\"}\n").len(), 1);
    assert!(gate.pause().is_empty());
    assert_eq!(gate.feed(b"id: 2\n\n")[0].as_ref().unwrap().frame(), "id: 2\ndata: {\"type\":\"b\"}\n\n");
}

#[test]
fn a_name_that_comes_after_its_data_has_gone_is_not_lost_in_silence() {
    let outcome = gate(&[], END.replace("\n\n", "\n").repeat(2) + "event: late\n\n");
    assert_has(&outcome.stderr, "line 3: this \"event:\" has no data after it");
    assert_eq!(outcome.ok(), END.repeat(2));
}

#[test]
fn what_has_gone_out_after_each_step_of_a_slow_stream() {
    const PAUSE: &str = "";
    let cases: [(&[&str], &str); 7] = [
        (
            &["id: 1\nG\nevent: ping\nid: 2\ndata:\nid: 3\nG\n"],
            "id: 1\nG\n\nevent: ping\nid: 2\ndata: \n\nid: 3\nG\n\n",
        ),
        (&["event: ping\ndata:\nG\nG\n"], "event: ping\ndata: \n\nG\n\nG\n\n"),
        (&["id: 1\nG\nid: 2\n", PAUSE, "G\n"], "id: 1\nG\n\nid: 2\nG\n\n"),
        (&["G\n:a\n:b\n"], ":a\n\nG\n\n:b\n\n"),
        (&["G\ndata: {\"a\":1,\nG\n", PAUSE, "data: {\"a\ndata: [DONE]\n", PAUSE], "G\n\nG\n\ndata: [DONE]\n\n"),
        (&["G\n", PAUSE, "\nG\n", PAUSE, "id: 2\n\n"], "G\n\nid: 2\nG\n\n"),
        (&["G\n\ndata: {\"list\":[\nG\nG\ndata: ]}\n\n"], "G\n\n"),
    ];
    for (steps, expected) in cases {
        let mut gate = Gate::new(&CATALOG);
        let step = |bytes: &&str| {
            if *bytes == PAUSE { gate.pause() } else { gate.feed(bytes.replace('G', END.trim_end()).as_bytes()) }
        };
        let passed: String = steps.iter().flat_map(step).flatten().map(|passed| passed.frame()).collect();
        assert_eq!(passed.replace(END.trim_end(), "G"), expected, "{steps:?}");
    }
}

#[test]
fn a_carriage_return_in_an_admitted_event_starts_no_line_of_its_own() {
    let passed = Gate::new(&CATALOG).admit("{\"type\":\"note\",\r\r\"a\":\r\n1}").unwrap();
    assert_eq!(passed.frame(), "data: {\"type\":\"note\",\ndata: \ndata: \"a\":\ndata: 1}\n\n");
}
