//! Keys that a mapping in a file holds twice. kubectl keeps the last value, and drops the others in silence.

use std::collections::BTreeMap;

use super::view::Contents;
use super::{Document, Id, Json, Map, Span};

/// With more entries than this, repeated keys are found by hashing.
const FEW_ENTRIES: usize = 12;

#[derive(Debug, Clone, Default)]
pub(super) struct Repeats {
    /// The span of the key that was dropped, by the start of the key that replaced it.
    dropped_keys: BTreeMap<usize, Span>,
    /// The end of each mapping with a repeat, by its start. One that lies inside another is not listed.
    mappings: BTreeMap<usize, usize>,
}

impl Repeats {
    pub const NONE: Repeats = Repeats { dropped_keys: BTreeMap::new(), mappings: BTreeMap::new() };

    /// A mapping ends after those that it holds, so it replaces them here.
    fn add_mapping(&mut self, mapping: Span) {
        if self.encloses(&mapping) {
            return;
        }
        while let Some((inner, _)) = self.mappings.range(mapping.clone()).next() {
            let inner = *inner;
            self.mappings.remove(&inner);
        }
        self.mappings.insert(mapping.start, mapping.end);
    }

    fn encloses(&self, span: &Span) -> bool {
        self.mappings.range(..=span.start).next_back().is_some_and(|(_, end)| span.end <= *end)
    }
}

impl Document<'_> {
    /// Keeps the last entry of each key in the object that is being built, which ends at the offset `end`.
    ///
    /// `merged` lists the tokens that merge keys brought. Those are meant to be overridden, so they are no repeats.
    pub(super) fn keep_last_entries(&mut self, object: usize, end: usize, merged: &[Span]) {
        let keys = Contents { document: self, next: object as u32 + 1, end: self.tokens.len() as u32 }.step_by(2);
        if keys.clone().nth(FEW_ENTRIES).is_none() && are_distinct(keys.clone()) {
            return;
        }
        let is_written_here = |key: Json| {
            let index = key.id.0 as usize;
            merged.get(merged.partition_point(|range| range.end <= index)).is_none_or(|range| range.start > index)
        };
        let mut latest = Map::default();
        let mut dropped_values = Vec::new();
        let mut repeats = Vec::new();
        for key in keys {
            let Some(earlier) = latest.insert(key.as_str(), key) else { continue };
            dropped_values.push(Id(earlier.id.0 + 1));
            if is_written_here(earlier) && is_written_here(key) {
                repeats.extend(key.span().zip(earlier.span()));
            }
        }
        if !repeats.is_empty() {
            let start = self.get(Id(object as u32)).span().unwrap_or_default().start;
            self.repeats.add_mapping(start..end);
            self.repeats.dropped_keys.extend(repeats.into_iter().map(|(key, earlier)| (key.start, earlier)));
        }
        self.remove_from(object + 1, dropped_values);
    }

    /// Returns the value of each key that stands twice in its mapping, with the span of the earlier key.
    pub fn repeated_keys(&self) -> Vec<(Json<'_>, Span)> {
        if self.repeats.dropped_keys.is_empty() {
            return Vec::new();
        }
        // An alias shows a mapping again, which is no further repeat.
        let mut unseen = self.repeats.dropped_keys.clone();
        let entries = self.root().descendants().flat_map(Json::entries);
        entries.filter_map(|(_, value)| Some((value, unseen.remove(&value.key().span()?.start)?))).collect()
    }
}

fn are_distinct<'a>(mut keys: impl Iterator<Item = Json<'a>> + Clone) -> bool {
    while let Some(key) = keys.next() {
        if keys.clone().any(|later| later.as_str() == key.as_str()) {
            return false;
        }
    }
    true
}

impl Json<'_> {
    /// Whether it is a mapping with a repeated key, or lies inside one.
    pub fn is_among_repeats(self) -> bool {
        self.span().is_some_and(|span| self.document.repeats.encloses(&span))
    }

    /// Whether it is a mapping with a repeated key, or has one inside.
    pub fn holds_repeats(self) -> bool {
        self.span().is_some_and(|span| self.document.repeats.mappings.range(span).next().is_some())
    }
}
