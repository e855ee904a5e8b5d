//! What an event may hold beside the node that it puts into a hook.

use crate::finding::{Code, Draft, Findings};
use crate::text::quoted;
use crate::value::Json;

/// These keys say which event this is, and pass when they hold strings. The gate takes those out first.
pub const LABELS: [&str; 3] = ["id", "runId", "hook"];

pub const NODE: &str = "node";

/// `rest` is an event that clears a hook or wraps its node, without its envelope.
pub fn holds_nothing_else(rest: Json, out: &mut Findings) {
    let subject = if rest.get(NODE).is_present() { "an event with \"node\"" } else { "a clear" };
    for (key, value) in rest.entries().filter(|(key, _)| *key != NODE) {
        out.add(Code::UnknownField, value.at_key(), |finding| {
            if LABELS.contains(&key) {
                label_is_no_string(finding)
            } else {
                finding.problem(format!("{subject} has no field {}", quoted(key))).help("remove it")
            }
        });
    }
}

pub fn label_is_no_string<'a, 's>(finding: Draft<'a, 's>) -> Draft<'a, 's> {
    finding.problem("this passes only as a string").help("quote it, or leave it out")
}
