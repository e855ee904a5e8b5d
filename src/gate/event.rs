//! Decides on one event, and makes sure that a browser reads it as we did.

use super::{Gate, Passed, Refusal, prune};
use crate::text::quoted;
use crate::value::json::Reader;
use crate::value::{Json, MAX_NESTING, Set};

const UI: &str = "ui";

/// The data to send on. `name` is the frame's `event:` field.
pub fn judge<'e>(gate: &Gate, text: &'e str, name: Option<&str>) -> Result<Passed<'e>, Refusal> {
    let mut reader = Reader::new(text);
    let mut document = reader.document().map_err(|_| {
        Refusal::unreadable(format!("the frame is not JSON: {}", reader.explain()), "send one JSON object")
    })?;
    let event = document.root();
    if !event.is_object() {
        return Err(Refusal::unreadable("the frame is not a JSON object", "send one"));
    }
    refuse_repeated_keys(event)?;
    match (event.get("type").as_str(), name) {
        (None, _) => return Err(Refusal::unreadable("the event has no \"type\" that is a string", "add one")),
        (Some(UI), _) => {}
        (Some(other), Some(UI)) => {
            let problem = format!("the frame is named \"ui\" but its type is {}", quoted(other));
            return Err(Refusal::unreadable(problem, "make the two agree"));
        }
        (Some(_), _) => return Ok(Passed { text: text.into(), warnings: Vec::new() }),
    }

    if let Some(offset) = reader.flaws.huge_number.or(reader.flaws.half_surrogate) {
        let problem = format!("the event has a number that is too large, or half a character, at byte {}", offset + 1);
        return Err(Refusal::unreadable(problem, "correct it"));
    }
    if event.holds_too_deep() {
        return Err(Refusal::unreadable(format!("the event nests more than {MAX_NESTING} levels deep"), "flatten it"));
    }
    event.descendants().skip(1).try_for_each(refuse_repeated_keys)?;

    let dropped = prune::unknown_entries(event, gate.catalog);
    // The event's type is no part of the node, and always among them.
    let is_whole = dropped.len() == 1;
    document.remove_entries(dropped);
    let node = document.root();
    let report = gate.check(node);
    if !report.is_valid() {
        let component = node.get("component").as_str().filter(|name| gate.catalog.get(name).is_some());
        return Err(Refusal::of(&report, component));
    }
    let text = if is_whole { text.into() } else { prune::write_event(node).into() };
    Ok(Passed { text, warnings: gate.new_warnings(report) })
}

fn refuse_repeated_keys(object: Json) -> Result<(), Refusal> {
    let mut keys = Set::default();
    object.keys().find(|key| !keys.insert(*key)).map_or(Ok(()), |key| {
        let problem = format!("the key {} is repeated, so readers could disagree on its value", quoted(key));
        Err(Refusal::unreadable(problem, "keep one"))
    })
}
