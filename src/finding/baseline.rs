//! The findings of a stored page, in a form in which those of an update can be matched with them.
//!
//! A finding is known by its code, its component and its offending value, and not by its place. So a faulty node may
//! move. Where a finding keeps a part of the page from being checked, it is also known by that part, which therefore
//! cannot change.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Code;
use crate::value::{At, Json, Map, Value};

/// A longer text is known by its start and its length, since many findings may point to one text.
const TEXT_BYTES: usize = 256;

/// An object is known by these keys, which say what it is. Its other contents may change.
const NAMING_KEYS: [&str; 5] = ["component", "name", "$param", "ref", "key"];
const KEYS_LOOKED_AT: usize = 16;

/// The identity is what a finding is recognised by in a later version of the page.
#[derive(Clone, Copy)]
pub enum Identity<'a> {
    /// The value at its place.
    Value,
    /// The finding is about one name among several in a text.
    Name(&'a str),
    /// The finding is about all that this value holds.
    Content(Json<'a>),
    /// An amount that is over a limit. It may shrink, and must not grow.
    Amount(usize),
    /// The finding is about a part of the page that has not been read. Nothing excuses such a finding.
    Unread(usize),
}

/// The baseline counts the findings of each size, for each code and offending value.
#[derive(Debug, Clone, Default)]
pub struct Baseline(Map<(Code, String), BTreeMap<usize, usize>>);

impl Baseline {
    pub(super) fn add(&mut self, code: Code, at: At, identity: Identity) {
        let (value, size) = value_and_size(code, at, identity);
        *self.0.entry((code, value)).or_default().entry(size).or_default() += 1;
    }

    /// Uses up one such fault that is no smaller, and says whether there was one. So a copy is a new fault.
    pub(super) fn take(&mut self, code: Code, at: At, identity: Identity) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let (value, size) = value_and_size(code, at, identity);
        let Some(sizes) = self.0.get_mut(&(code, value)) else { return false };
        let Some((&found, left)) = sizes.range_mut(size..).next() else { return false };
        *left -= 1;
        if *left == 0 {
            sizes.remove(&found);
        }
        true
    }
}

/// Returns a finding's value and size. What is over a limit may shrink and must not grow. Other findings have size 0.
fn value_and_size(code: Code, at: At, identity: Identity) -> (String, usize) {
    let value = at.value();
    match identity {
        Identity::Name(name) => (shortened(name), 0),
        Identity::Content(content) => (digest(content), 0),
        Identity::Amount(amount) | Identity::Unread(amount) => (String::new(), amount),
        _ if code == Code::TooLong => {
            (shortened(key_of(value)), value.as_str().map_or(value.items().count(), |text| text.chars().count()))
        }
        Identity::Value => (format!("{} {} {}", component_of(at), offending_value(at), unchecked_part(code, at)), 0),
    }
}

/// Returns the name of the component to whose keys, props or bindings the place belongs, or "".
fn component_of(at: At) -> String {
    let mut part = at.reached;
    while part.is_present() && !matches!(key_of(part), "props" | "bindings") {
        part = part.parent();
    }
    let node = if part.is_present() || !at.is_key { part.parent() } else { at.reached.parent() };
    let component = node.entries().take(KEYS_LOOKED_AT).find(|(key, _)| *key == "component");
    component.and_then(|(_, name)| name.as_str()).map(shortened).unwrap_or_default()
}

/// Returns a digest of what no rule can check while this finding stands, or "".
fn unchecked_part(code: Code, at: At) -> String {
    let value = at.value();
    let is_about_component = key_of(value) == "component" || at.missing.contains(&Some("component"));
    match code {
        Code::UnknownField | Code::UnknownProp => digest(at.reached),
        _ if is_about_component => {
            let node = if value.is_present() { value.parent() } else { at.reached };
            digest(node.get("props")) + &digest(node.get("bindings"))
        }
        Code::WrongType => digest(value),
        _ => String::new(),
    }
}

fn digest(content: Json) -> String {
    let mut hasher = DefaultHasher::new();
    for inner in content.descendants() {
        match inner.value() {
            Value::List => inner.items().count().hash(&mut hasher),
            Value::Object => inner.keys().count().hash(&mut hasher),
            scalar => format!("{scalar:?}").hash(&mut hasher),
        }
    }
    format!("{:x}", hasher.finish())
}

fn offending_value(at: At) -> String {
    let value = at.reached;
    if let Some(missing) = at.missing.into_iter().flatten().last() {
        let owner = if key_of(value) == "props" { value.parent() } else { value };
        format!("no {missing} in {}", names(owner))
    } else if at.is_key {
        format!("key {}", text(value.key()))
    } else if value.is_scalar() || value.is_null() {
        let entry = if value.parent().is_list() { value.parent() } else { value };
        format!("{} under {}", text(value), shortened(key_of(entry)))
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
