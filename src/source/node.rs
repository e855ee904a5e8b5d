//! A value of a file, with its place.

use std::borrow::Cow;
use std::rc::Rc;

use serde::{Serialize, Serializer};

use super::Span;
use crate::validate::path::Step;

#[derive(Debug, Clone)]
pub struct Node<'a> {
    /// A scalar's text, or the start of a list or mapping.
    pub span: Span,
    pub content: Content<'a>,
}

/// Collections are shared, so an alias costs nothing until it is written out.
#[derive(Debug, Clone)]
pub enum Content<'a> {
    Null,
    Boolean(bool),
    Number(serde_json::Number),
    String(Cow<'a, str>),
    List(Rc<[Node<'a>]>),
    Mapping(Rc<[Entry<'a>]>),
}

#[derive(Debug, Clone)]
pub struct Entry<'a> {
    pub key: Cow<'a, str>,
    pub key_span: Span,
    /// YAML read the key as a boolean or number, so `on` has become `true`.
    pub is_key_retyped: bool,
    /// The key stood before in the same mapping, and this later value counts.
    pub is_repeat: bool,
    pub value: Node<'a>,
}

impl<'a> Node<'a> {
    pub fn entries(&self) -> &[Entry<'a>] {
        match &self.content {
            Content::Mapping(entries) => entries,
            _ => &[],
        }
    }

    pub fn items(&self) -> &[Node<'a>] {
        match &self.content {
            Content::List(items) => items,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.value)
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.content {
            Content::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.content, Content::Null)
    }

    /// Follows `steps` as far as they exist.
    pub fn follow(&self, steps: &[Step]) -> Reached<'_, 'a> {
        let mut reached = Reached { node: self, entry: None, is_exact: true };
        for step in steps {
            let next = match step {
                Step::Key(key) => {
                    let entry = reached.node.entries().iter().find(|entry| entry.key == *key);
                    entry.map(|entry| (&entry.value, Some(entry)))
                }
                Step::Index(index) => reached.node.items().get(*index).map(|item| (item, None)),
            };
            let Some((node, entry)) = next else { return Reached { is_exact: false, ..reached } };
            reached = Reached { node, entry, is_exact: true };
        }
        reached
    }
}

pub struct Reached<'n, 'a> {
    pub node: &'n Node<'a>,
    /// The entry whose value `node` is, unless it is a list item or the root.
    pub entry: Option<&'n Entry<'a>>,
    /// False when `node` is only an ancestor of what was asked for.
    pub is_exact: bool,
}

/// Builds a mapping in which the last value of a key counts.
#[derive(Default)]
pub struct MappingBuilder<'a>(crate::validate::Map<Cow<'a, str>, (Entry<'a>, bool)>);

impl<'a> MappingBuilder<'a> {
    pub fn insert(&mut self, mut entry: Entry<'a>) {
        entry.is_repeat = self.0.get(&entry.key).is_some_and(|(_, is_merged)| !is_merged);
        self.0.insert(entry.key.clone(), (entry, false));
    }

    pub fn merge(&mut self, entry: Entry<'a>) {
        self.0.insert(entry.key.clone(), (entry, true));
    }

    pub fn finish(self) -> Content<'a> {
        Content::Mapping(self.0.into_values().map(|(entry, _)| entry).collect())
    }
}

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.content {
            Content::Null => out.serialize_unit(),
            Content::Boolean(flag) => flag.serialize(out),
            Content::Number(number) => number.serialize(out),
            Content::String(text) => text.serialize(out),
            Content::List(items) => items.serialize(out),
            Content::Mapping(entries) => out.collect_map(entries.iter().map(|entry| (&entry.key, &entry.value))),
        }
    }
}
