//! Reading an object against its description in the catalog.

use super::{AlreadyReported, Known, Reading, field};
use crate::catalog::Props;
use crate::value::{At, Json};

/// An object whose keys the catalog describes: a node's props, or an item of a list. It may be null.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub source: Json<'a>,
    /// The keys are `None` where any key may stand.
    pub keys: Option<&'a Props>,
    pub reading: Reading,
}

impl<'a> Record<'a> {
    /// There is no answer when the value has the wrong type, or is absent while an unknown key may be meant for it.
    pub fn get(self, key: &str) -> Known<Json<'a>> {
        let value = self.source.get(key);
        if value.is_null() && self.reading == Reading::Literal {
            return field(self.source, key, |written| self.knows(written));
        }
        let has_error = if value.is_null() {
            !(self.source.is_object() || self.source.is_null()) || self.unknown_entries().next().is_some()
        } else {
            let expected = self.keys.and_then(|keys| keys.get(key)?.shape.expected());
            expected.is_some_and(|expected| !expected.matches(value.value()))
        };
        if has_error { Err(AlreadyReported) } else { Ok(value) }
    }

    /// Returns the text of a key, or "" if the key is absent.
    pub fn text(self, key: &str) -> Known<&'a str> {
        self.get(key)?.str_or_empty().ok_or(AlreadyReported)
    }

    /// Whether the key is absent or null. Only a misspelling of it hides that.
    pub fn lacks(self, key: &str) -> Known<bool> {
        Ok(field(self.source, key, |written| self.knows(written))?.is_null())
    }

    pub fn at(self, key: &'a str) -> At<'a> {
        self.source.at(key)
    }

    pub fn unknown_entries(self) -> impl Iterator<Item = (&'a str, Json<'a>)> {
        self.source.entries().filter(move |(key, _)| !self.knows(key))
    }

    fn knows(self, key: &str) -> bool {
        self.keys.is_none_or(|keys| keys.contains_key(key))
    }
}
