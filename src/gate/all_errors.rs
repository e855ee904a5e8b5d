//! Lists all that is wrong with a refused event, so that one round of repairs is enough.
//!
//! One fault can hide another, as an unknown component hides its props. So the fixes are tried on a
//! copy, and what shows then is listed after them. The copy is never sent on.

use serde_json::Value;

use super::attempt::Attempt;
use super::filled_page::is_outside_event;
use super::prune::is_droppable;
use super::{Gate, Refusal, UnknownProps};
use crate::finding::{Code, Finding, Fix, MAX_FOR_MODEL};
use crate::rules::event::NODE;
use crate::value::{Document, Path, Set};

/// A chain such as hook, component, prop, list, key, type needs one round for each link.
const MAX_ROUNDS: usize = 10;

/// An event with more keys and values than this is not copied.
const MAX_COPIED: usize = 100_000;

pub fn refusal<'e>(gate: &Gate, mut event: Document<'e>) -> Refusal {
    let root = event.root();
    let component = root
        .get("component")
        .as_str()
        .or(root.get(NODE).get("component").as_str())
        .filter(|name| gate.filled.context().catalog.get(name).is_some());
    let mut list = List { refusal: Refusal::about(component), seen: Set::default(), copy: None };
    list.copy = root.descendants().nth(MAX_COPIED).is_none().then(|| root.to_value());
    let drops = gate.unknown_props == UnknownProps::Drop;
    for _ in 0..MAX_ROUNDS {
        let (report, attempt) = match Attempt::open(gate, event) {
            Ok(attempt) => (attempt.check(gate), Some(attempt)),
            Err(report) => (report, None),
        };
        list.refusal.omitted = report.omitted_errors();
        let errors = report.errors().filter(|error| !(drops && is_droppable(error) && error.fix.is_none()));
        if list.extend(errors)
            && let Some(copy) = &list.copy
        {
            event = Document::of_value(copy);
            continue;
        }
        // What would be dropped hides faults too.
        if drops
            && let Some(mut attempt) = attempt
            && attempt.prune(gate)
        {
            list.copy = None;
            list.extend(attempt.check(gate).errors());
        }
        break;
    }
    list.refusal
}

struct List {
    refusal: Refusal,
    seen: Set<(Code, Path, String)>,
    /// The event with every listed fix applied.
    copy: Option<Value>,
}

impl List {
    /// Adds errors to the list, and returns true when a fix has changed the copy.
    fn extend<'f>(&mut self, errors: impl Iterator<Item = &'f Finding>) -> bool {
        let mut has_changed = false;
        for mut error in errors.cloned() {
            // An agent can change its event, and not the page.
            error.fix.take_if(|fix| fix.edits.iter().any(|edit| is_outside_event(&edit.path)));
            let key = (error.code, error.path.clone(), error.problem.clone());
            if self.seen.contains(&key) {
                continue;
            }
            if self.refusal.findings.len() >= MAX_FOR_MODEL {
                self.refusal.omitted += 1;
                continue;
            }
            if let Some((fix, copy)) = error.fix.as_ref().zip(self.copy.as_mut()) {
                if apply(fix, copy) {
                    has_changed = true;
                } else if has_changed {
                    // An earlier fix has moved its place, so the next round finds it there.
                    continue;
                } else {
                    error.fix = None;
                }
            }
            self.seen.insert(key);
            self.refusal.findings.push(error);
        }
        has_changed
    }
}

/// Fails, too, where two misspelt keys would become one and so lose a value.
fn apply(fix: &Fix, event: &mut Value) -> bool {
    let Ok(patch) = serde_json::from_value::<json_patch::Patch>(fix.patch()) else { return false };
    let overwrites = patch.iter().any(|operation| {
        matches!(operation, json_patch::PatchOperation::Move(shift) if event.pointer(shift.path.as_str()).is_some())
    });
    !overwrites && json_patch::patch(event, &patch).is_ok()
}
