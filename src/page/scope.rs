//! Declared names, and whether all of them could be read.

use std::borrow::Cow;

use super::{Known, NoAnswer, Reading};
use crate::value::Map;

/// The names of one sort that a page declares, each with its first declaration.
pub struct Scope<'a, T> {
    declared: Map<Cow<'a, str>, T>,
    completeness: Known<()>,
    reading: Reading,
}

impl<'a, T> Scope<'a, T> {
    pub(super) fn new(reading: Reading) -> Self {
        Scope { declared: Map::default(), completeness: Ok(()), reading }
    }

    /// Looks a name up. There is no answer when it is missing, but a declaration that cannot be read may give it.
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
        declaration.inspect_err(|reason| self.mark_incomplete(*reason)).ok()
    }

    pub(super) fn mark_incomplete(&mut self, reason: NoAnswer) {
        if reason != NoAnswer::AlreadyReported || self.reading == Reading::Forgiving {
            self.completeness = Err(reason);
        }
    }
}
