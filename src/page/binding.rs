//! A prop whose value comes from a tool, memory, an artifact or an action.

use super::{Broken, Known, field, unless_broken};
use crate::catalog::spec::BINDING_KEYS;
use crate::value::Json;

#[derive(Clone, Copy)]
pub struct Binding<'a> {
    pub prop: &'a str,
    /// The whole binding. The other fields are the values of its keys.
    pub written: Json<'a>,
    pub source: Json<'a>,
    pub reference: Json<'a>,
    pub args: Json<'a>,
    pub select: Json<'a>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Source {
    Tool,
    Memory,
    Artifact,
    Action,
}

impl<'a> Binding<'a> {
    pub(super) fn read((prop, written): (&'a str, Json<'a>)) -> Self {
        let [source, reference, args, select] = written.fields(BINDING_KEYS);
        Binding { prop, written, source, reference, args, select }
    }

    pub fn reads(self) -> Known<Source> {
        match self.source.as_str() {
            Some("tool") => Ok(Source::Tool),
            Some("memory") => Ok(Source::Memory),
            Some("artifact") => Ok(Source::Artifact),
            Some("action") => Ok(Source::Action),
            _ => Err(Broken),
        }
    }

    /// Its `ref`, if it is one to `source` and is not empty.
    pub fn reference_to(self, source: Source) -> Option<&'a str> {
        self.reference.as_str().filter(|name| !name.is_empty() && self.reads() == Ok(source))
    }

    /// Broken where the key is misspelt, or the binding has another shape altogether, such as `{tool: search}`.
    pub fn field(self, key: &str) -> Known<Json<'a>> {
        let is_known = |key: &str| BINDING_KEYS.contains(&key);
        unless_broken(self.written.keys().next().is_some() && !self.written.keys().any(is_known))?;
        field(self.written, key, is_known)
    }
}
