//! What an event may hold beside the node that it puts into a hook.

use crate::finding::{Code, Draft, Findings};
use crate::text::quoted;
use crate::value::Json;

/// These keys say which event this is, and pass when they hold strings. The gate takes those out first.
pub const LABELS: [&str; 3] = ["id", "runId", "hook"];

pub fn clear_holds_nothing(clear: Json, out: &mut Findings) {
    for (key, value) in clear.entries() {
        out.add(Code::UnknownField, value.at_key(), |finding| {
            if LABELS.contains(&key) {
                label_is_no_string(finding)
            } else {
                finding.problem(format!("a clear has no field {}", quoted(key))).help("remove it")
            }
        });
    }
}

pub fn label_is_no_string<'a, 's>(finding: Draft<'a, 's>) -> Draft<'a, 's> {
    finding.problem("this passes only as a string").help("quote it, or leave it out")
}
