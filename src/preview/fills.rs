//! Plays recorded and pasted events through the gate.

use serde::Serialize;

use crate::gate::{Gate, Passed, Refusal};

pub struct Events<'a> {
    pub recorded: &'a str,
    pub played: Option<usize>,
    pub pasted: &'a [String],
}

#[derive(Serialize, Default)]
pub struct Verdict {
    line: Option<usize>,
    passed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hook: Option<String>,
    pub messages: Vec<String>,
}

/// Returns what became of each fill, and of each frame that was withheld or remarked on.
pub fn play(gate: &mut Gate, events: &Events) -> Vec<Verdict> {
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
            || Verdict { messages: vec!["its type is not \"ui\", so it fills nothing".into()], ..Verdict::default() };
        verdict(&gate.admit(event)).unwrap_or_else(ignored)
    }));
    verdicts
}

fn verdict(result: &Result<Passed, Refusal>) -> Option<Verdict> {
    match result {
        Ok(passed) if passed.hook().is_none() && passed.remarks().is_empty() => None,
        Ok(passed) => Some(Verdict {
            line: passed.place().line,
            passed: true,
            hook: passed.hook().map(str::to_owned),
            messages: passed.remarks().iter().map(ToString::to_string).collect(),
        }),
        Err(refusal) => {
            Some(Verdict { line: refusal.place().line, messages: refusal.reasons().collect(), ..Verdict::default() })
        }
    }
}
