//! The faults of a stored page, in a form in which those of an update can be matched with them.
//!
//! A fault is known by its code and its offending value, and not by its place. So a faulty node may move.

use super::Code;
use crate::value::{At, Json, Map};

/// A longer text is known by its start and its length, since many findings may point to one text.
const TEXT_BYTES: usize = 256;

/// An object is known by these keys, which say what it is. Its other contents may change.
const NAMING_KEYS: [&str; 5] = ["component", "name", "$param", "ref", "key"];
const KEYS_LOOKED_AT: usize = 16;

#[derive(Debug, Clone, Default)]
pub struct Faults(Map<(Code, String), usize>);

impl Faults {
    pub(super) fn add(&mut self, code: Code, at: At) {
        *self.0.entry((code, offending_value(at))).or_default() += 1;
    }

    /// Uses up one such fault, and says whether there was one. So a copy of a faulty node is a new fault.
    pub(super) fn take(&mut self, code: Code, at: At) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let Some(left) = self.0.get_mut(&(code, offending_value(at))).filter(|left| **left > 0) else { return false };
        *left -= 1;
        true
    }
}

fn offending_value(at: At) -> String {
    let value = at.reached;
    if let Some(missing) = at.missing.into_iter().flatten().last() {
        let owner = if key_of(value) == "props" { value.parent() } else { value };
        format!("no {missing} in {}", names(owner))
    } else if at.is_key {
        format!("key {}", text(value.key()))
    } else if value.is_scalar() {
        text(value)
    } else {
        let names = names(value);
        if names.is_empty() { format!("under {}", shortened(key_of(value))) } else { names }
    }
}

fn names(object: Json) -> String {
    let entries = || object.entries().take(KEYS_LOOKED_AT);
    let found = NAMING_KEYS.iter().filter_map(|wanted| entries().find(|(key, _)| key == wanted));
    found.filter(|(_, value)| value.is_scalar()).map(|(key, value)| format!("{key}={} ", text(value))).collect()
}

fn key_of(value: Json<'_>) -> &str {
    if value.parent().is_object() { value.key().as_str().unwrap_or_default() } else { "" }
}

fn text(scalar: Json) -> String {
    scalar.as_str().map_or_else(|| scalar.to_value().to_string(), shortened)
}

fn shortened(text: &str) -> String {
    format!("{}:{}", text.len(), text.get(..text.floor_char_boundary(TEXT_BYTES)).unwrap_or_default())
}
