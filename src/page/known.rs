//! The one way to say "this is already broken, stay quiet".
//!
//! A question about a page is answered with [`Broken`] where an error hides the answer. The rule that
//! asked passes it on with `?`, so one mistake gives one finding. It is given only where that error is
//! certain, and so never lets a bad page in.

use std::borrow::Cow;

use crate::catalog::Props;
use crate::finding::suggest::is_misspelling;
use crate::value::{At, Json, Map};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Broken;

pub type Known<T> = Result<T, Broken>;

pub fn unless_broken(is_broken: bool) -> Known<()> {
    if is_broken { Err(Broken) } else { Ok(()) }
}

/// The value of `key`, unless it is absent because an unknown key, an error itself, misspells it.
pub fn field<'a>(object: Json<'a>, key: &str, is_known: impl Fn(&str) -> bool) -> Known<Json<'a>> {
    let value = object.get(key);
    unless_broken(value.is_null() && object.keys().any(|written| !is_known(written) && is_misspelling(written, key)))?;
    Ok(value)
}

/// The names of one sort that a page declares, each with its first declaration.
pub struct Scope<'a, T> {
    declared: Map<Cow<'a, str>, T>,
    completeness: Known<()>,
}

impl<T> Default for Scope<'_, T> {
    fn default() -> Self {
        Scope { declared: Map::default(), completeness: Ok(()) }
    }
}

impl<'a, T> Scope<'a, T> {
    /// Broken when the name is not there, but a declaration that cannot be read may be meant to give it.
    pub fn find(&self, name: &str) -> Known<Option<&T>> {
        self.get(name).map_or(self.completeness.map(|()| None), |found| Ok(Some(found)))
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.declared.get(name)
    }

    pub fn all(&self) -> Known<&Self> {
        self.completeness.map(|()| self)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.declared.keys().map(|name| &**name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> + Clone {
        self.declared.iter().map(|(name, value)| (&**name, value))
    }

    pub(super) fn declare(&mut self, name: impl Into<Cow<'a, str>>, first: impl FnOnce() -> T) -> &mut T {
        self.declared.entry(name.into()).or_insert_with(first)
    }

    pub(super) fn get_mut(&mut self, name: &str) -> Option<&mut T> {
        self.declared.get_mut(name)
    }

    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.declared.values_mut()
    }

    /// Notes a declaration that could not be read, and passes on one that could.
    pub(super) fn note<V>(&mut self, declaration: Known<V>) -> Option<V> {
        declaration.inspect_err(|_| self.completeness = Err(Broken)).ok()
    }
}

/// An object whose keys the catalog describes: a node's props, or an item of a list. It may be null.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub source: Json<'a>,
    /// `None` where any key may stand.
    pub keys: Option<&'a Props>,
}

impl<'a> Record<'a> {
    /// Broken when the value has the wrong type, or is absent while an unknown key may be meant for it.
    pub fn get(self, key: &str) -> Known<Json<'a>> {
        let value = self.source.get(key);
        unless_broken(match value.is_null() {
            true => !(self.source.is_object() || self.source.is_null()) || self.unknown_entries().next().is_some(),
            false => {
                let expected = self.keys.and_then(|keys| keys.get(key)?.shape.expected());
                expected.is_some_and(|expected| !expected.matches(value.value()))
            }
        })?;
        Ok(value)
    }

    /// An absent one is empty.
    pub fn text(self, key: &str) -> Known<&'a str> {
        self.get(key)?.str_or_empty().ok_or(Broken)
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
