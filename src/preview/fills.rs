//! Plays recorded and pasted events through the gate.

use serde_json::{Value, json};

use super::snapshot::Events;
use crate::gate::{Gate, Passed, Refusal};

/// What became of each fill, and of each frame that was withheld or remarked on.
pub fn play(gate: &mut Gate, events: &Events) -> Vec<Value> {
    let limit = events.played.unwrap_or(usize::MAX);
    let mut verdicts = Vec::new();
    for line in events.recorded.split_inclusive(['\n', '\r']) {
        if verdicts.len() >= limit {
            break;
        }
        verdicts.extend(gate.feed(line.as_bytes()).iter().filter_map(verdict));
    }
    if verdicts.len() < limit {
        verdicts.extend(gate.finish().iter().filter_map(verdict));
    }
    verdicts.extend(events.pasted.iter().map(|event| {
        let ignored =
            || json!({"line": null, "passed": false, "messages": ["its type is not \"ui\", so it fills nothing"]});
        verdict(&gate.admit(event)).unwrap_or_else(ignored)
    }));
    verdicts
}

fn verdict(result: &Result<Passed, Refusal>) -> Option<Value> {
    match result {
        Ok(passed) if passed.hook().is_none() && passed.remarks().is_empty() => None,
        Ok(passed) => {
            let messages: Value = passed.remarks().iter().map(ToString::to_string).collect();
            Some(json!({"line": passed.place().line, "passed": true, "hook": passed.hook(), "messages": messages}))
        }
        Err(refusal) => Some(
            json!({"line": refusal.place().line, "passed": false, "messages": refusal.reasons().collect::<Value>()}),
        ),
    }
}
