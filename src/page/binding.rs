//! A prop whose value comes from a tool, memory, an artifact or an action.

use super::{AlreadyReported, Known, field};
use crate::catalog::spec::BINDING_KEYS;
use crate::value::{Document, Id, Json};

#[derive(Clone, Copy)]
pub struct Binding<'a> {
    pub prop: &'a str,
    /// The whole binding. The next four are the values of its keys.
    pub written: Json<'a>,
    pub source: Json<'a>,
    pub reference: Json<'a>,
    pub args: Json<'a>,
    pub select: Json<'a>,
    pub reads: Known<Source>,
    /// The component has this prop, and lets it be bound.
    pub is_bindable: bool,
}

/// A page keeps this much of each binding. It is small, since nothing bounds the number of bindings.
pub struct BindingData {
    written: Id,
    fields: [Id; 4],
    reads: Known<Source>,
    is_bindable: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    Tool,
    Memory,
    Artifact,
    Action,
}

impl Source {
    const ALL: [Source; 4] = [Source::Tool, Source::Memory, Source::Artifact, Source::Action];

    pub fn as_str(self) -> &'static str {
        match self {
            Source::Tool => "tool",
            Source::Memory => "memory",
            Source::Artifact => "artifact",
            Source::Action => "action",
        }
    }
}

impl BindingData {
    pub fn read(written: Json, is_bindable: bool) -> Self {
        let fields @ [source, ..] = written.fields(BINDING_KEYS);
        let reads =
            Source::ALL.into_iter().find(|known| source.as_str() == Some(known.as_str())).ok_or(AlreadyReported);
        BindingData { written: written.id(), fields: fields.map(Json::id), reads, is_bindable }
    }

    pub fn within<'a>(&self, document: &'a Document<'a>) -> Binding<'a> {
        let written = document.get(self.written);
        let [source, reference, args, select] = self.fields.map(|id| document.get(id));
        let prop = written.key().as_str().unwrap_or_default();
        let reads = self.reads;
        let is_bindable = self.is_bindable;
        Binding { prop, written, source, reference, args, select, reads, is_bindable }
    }
}

impl<'a> Binding<'a> {
    /// Returns the binding's `ref`, if the binding reads `source` and the `ref` is not empty.
    pub fn reference_to(self, source: Source) -> Option<&'a str> {
        self.reference.as_str().filter(|name| self.reads == Ok(source) && !name.is_empty())
    }

    /// There is no answer where the key is misspelt, or the binding has another shape altogether, such as `{tool: search}`.
    pub fn field(self, key: &str) -> Known<Json<'a>> {
        let is_known = |key: &str| BINDING_KEYS.contains(&key);
        if self.written.keys().next().is_some() && !self.written.keys().any(is_known) {
            return Err(AlreadyReported);
        }
        field(self.written, key, is_known)
    }
}
