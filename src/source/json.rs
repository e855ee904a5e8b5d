//! Builds nodes from JSON. serde_json has no spans, but a raw value's address gives its place.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::node::MappingBuilder;
use super::{Content, Entry, Fault, MAX_DEPTH, MAX_OBJECT, Node, Span};
use crate::json::raw::RawEntries;
use crate::text::escaped;

/// YAML can start with a brace too, so the whole text must be JSON values.
pub fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{') && values(text).all(|value| value.is_ok())
}

fn values(text: &str) -> impl Iterator<Item = serde_json::Result<&RawValue>> {
    serde_json::Deserializer::from_str(text).into_iter()
}

pub fn read<'a>(text: &'a str, each: &mut dyn FnMut(Node<'a>)) -> Result<(), Fault> {
    let mut reader = Reader { text, each, size: 0 };
    for value in values(text).map_while(Result::ok) {
        reader.size = 0;
        let document = reader.node(value, 1, false)?;
        (reader.each)(document);
    }
    Ok(())
}

struct Reader<'a, 'e> {
    text: &'a str,
    each: &'e mut dyn FnMut(Node<'a>),
    /// About how long the current object is without white space.
    size: usize,
}

impl<'a> Reader<'a, '_> {
    fn span(&self, raw: &RawValue) -> Span {
        let start = raw.get().as_ptr().addr() - self.text.as_ptr().addr();
        start..start + raw.get().len()
    }

    fn parse<T: Deserialize<'a>>(&self, raw: &'a RawValue) -> Result<T, Fault> {
        serde_json::from_str(raw.get()).map_err(|error| {
            let cause = error.to_string();
            let cause = escaped(cause.split(" at line ").next().unwrap_or_default(), 200);
            Fault::new(&self.span(raw), format!("this JSON value cannot be read: {cause}"), "correct it")
        })
    }

    /// With `is_items`, a list's items are handed over instead of kept.
    fn node(&mut self, raw: &'a RawValue, depth: usize, is_items: bool) -> Result<Node<'a>, Fault> {
        let mut span = self.span(raw);
        let first = raw.get().as_bytes().first();
        if matches!(first, Some(b'[' | b'{')) {
            span.end = span.start + 1;
        }
        self.size += span.len() + 1;
        if self.size > MAX_OBJECT {
            return Err(Fault::too_large(&span));
        }
        let content = match first {
            Some(b'[' | b'{') if depth > MAX_DEPTH => Content::List([].into()),
            Some(b'[') => {
                let mut items = Vec::new();
                for item in self.parse::<Vec<&RawValue>>(raw)? {
                    let size_before = self.size;
                    let item = self.node(item, depth + 1, false)?;
                    if is_items {
                        (self.each)(item);
                        self.size = size_before;
                    } else {
                        items.push(item);
                    }
                }
                Content::List(items.into())
            }
            Some(b'{') => {
                let mut mapping = MappingBuilder::default();
                for (raw_key, value) in self.parse::<RawEntries>(raw)?.0 {
                    let key: String = self.parse(raw_key)?;
                    self.size += key.len();
                    let value = self.node(value, depth + 1, depth == 1 && key == "items")?;
                    let key_span = self.span(raw_key);
                    mapping.insert(Entry { key: key.into(), key_span, is_key_retyped: false, is_repeat: false, value });
                }
                mapping.finish()
            }
            Some(b'"') => Content::String(self.parse::<String>(raw)?.into()),
            Some(b't' | b'f') => Content::Boolean(self.parse(raw)?),
            Some(b'n') => Content::Null,
            _ => Content::Number(self.parse(raw)?),
        };
        Ok(Node { span, content })
    }
}
