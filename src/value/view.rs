//! Reading a document: one value, and the ways on from it.

use std::sync::OnceLock;

use super::{Document, Repeats, Span, Token};

/// Tells one value of a document from the others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub(super) u32);

impl Id {
    pub(super) const ROOT: Id = Id(0);
    const ABSENT: Id = Id(u32::MAX);
}

/// A `Json` is one value of a [`Document`]. An absent value reads as null.
#[derive(Clone, Copy)]
pub struct Json<'a> {
    pub(super) document: &'a Document<'a>,
    pub(super) id: Id,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value<'a> {
    Null,
    Boolean(bool),
    /// Any whole number that fits is an integer, so `2.0` is too.
    Integer(i64),
    Float(f64),
    String(&'a str),
    List,
    Object,
    /// A list or object past the nesting limit, as text that serves only to compare it.
    TooDeep(&'a str),
}

impl Document<'_> {
    pub fn get(&self, id: Id) -> Json<'_> {
        Json { document: self, id }
    }

    /// Returns a string's bytes. Unlike a `str`, they need no check of where characters end.
    fn bytes_of(&self, string: Token) -> &[u8] {
        match string {
            Token::Verbatim(extent) => self.text.as_bytes().get(extent.span()).unwrap_or_default(),
            Token::Decoded(extent) => self.decoded.as_bytes().get(extent.span()).unwrap_or_default(),
            _ => &[],
        }
    }
}

impl Default for Json<'_> {
    fn default() -> Self {
        static EMPTY: Document = Document {
            text: "",
            decoded: String::new(),
            tokens: Vec::new(),
            spans: None,
            shared: Vec::new(),
            repeats: Repeats::NONE,
            is_cut: false,
            parents: OnceLock::new(),
        };
        EMPTY.get(Id::ABSENT)
    }
}

impl<'a> Json<'a> {
    pub fn id(self) -> Id {
        self.id
    }

    pub fn document(self) -> &'a Document<'a> {
        self.document
    }

    #[inline(always)]
    pub fn value(self) -> Value<'a> {
        match self.token() {
            Token::Null => Value::Null,
            Token::Boolean(flag) => Value::Boolean(flag),
            Token::Integer(number) => Value::Integer(number),
            Token::Float(number) => Value::Float(number),
            Token::Verbatim(_) | Token::Decoded(_) => Value::String(self.as_str().unwrap_or_default()),
            Token::List { .. } => Value::List,
            Token::Object { .. } => Value::Object,
            Token::TooDeep(extent) => Value::TooDeep(self.document.text.get(extent.span()).unwrap_or_default()),
        }
    }

    /// Returns false for what [`Json::get`] gives in place of a key that is not there.
    pub fn is_present(self) -> bool {
        self.id != Id::ABSENT
    }

    pub fn is_null(self) -> bool {
        matches!(self.token(), Token::Null)
    }

    pub fn is_list(self) -> bool {
        matches!(self.token(), Token::List { .. })
    }

    pub fn is_object(self) -> bool {
        matches!(self.token(), Token::Object { .. })
    }

    /// A string, number or boolean.
    pub fn is_scalar(self) -> bool {
        !matches!(self.token(), Token::Null | Token::List { .. } | Token::Object { .. } | Token::TooDeep(_))
    }

    #[inline(always)]
    pub fn as_str(self) -> Option<&'a str> {
        match self.token() {
            Token::Verbatim(extent) => self.document.text.get(extent.span()),
            Token::Decoded(extent) => self.document.decoded.get(extent.span()),
            _ => None,
        }
    }

    /// The string, with null read as empty. `None` means another type.
    pub fn str_or_empty(self) -> Option<&'a str> {
        if self.is_null() { Some("") } else { self.as_str() }
    }

    /// A list's items; nothing for another type.
    pub fn items(self) -> impl Iterator<Item = Json<'a>> + Clone {
        self.contents(self.is_list())
    }

    /// An object's keys and values; nothing for another type.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Json<'a>)> + Clone {
        let mut contents = self.contents(self.is_object());
        std::iter::from_fn(move || contents.next_entry().and_then(|(key, value)| Some((key.as_str()?, value))))
    }

    pub fn keys(self) -> impl Iterator<Item = &'a str> + Clone {
        self.entries().map(|(key, _)| key)
    }

    pub fn has_items(self) -> bool {
        self.is_list() && self.token().length() > 1
    }

    /// Returns the value of a key. Of a repeated key the last counts, as in Go.
    pub fn get(self, key: &str) -> Json<'a> {
        let [value] = self.fields([key]);
        value
    }

    /// Several keys in one pass.
    pub fn fields<const N: usize>(self, keys: [&str; N]) -> [Json<'a>; N] {
        let mut ids = [Id::ABSENT; N];
        let Token::Object { tokens } = self.token() else { return ids.map(|id| self.document.get(id)) };
        let start = self.id.0 as usize;
        let all = self.document.tokens.get(..start + tokens as usize).unwrap_or_default();
        let mut index = start + 1;
        while let Some([key, value, ..]) = all.get(index..) {
            let key = self.document.bytes_of(*key);
            if let Some((_, id)) = keys.iter().zip(&mut ids).find(|(wanted, _)| wanted.as_bytes() == key) {
                *id = Id(index as u32 + 1);
            }
            index += 1 + value.length() as usize;
        }
        ids.map(|id| self.document.get(id))
    }

    /// Returns the key of this value, which must be the value of an object's entry.
    pub fn key(self) -> Json<'a> {
        self.document.get(Id(self.id.0.saturating_sub(1)))
    }

    /// This value and all that it holds, keys included, in the order in which they stand.
    pub fn descendants(self) -> impl Iterator<Item = Json<'a>> + Clone {
        (self.id.0..self.end()).map(move |index| self.document.get(Id(index)))
    }

    pub fn strings(self) -> impl Iterator<Item = &'a str> + Clone {
        self.descendants().filter_map(Json::as_str)
    }

    pub fn holds_too_deep(self) -> bool {
        self.document.is_cut && self.descendants().any(|inner| matches!(inner.token(), Token::TooDeep(_)))
    }

    /// Returns where the value starts and ends in its text. A YAML anchor or tag stands before that.
    pub fn span(self) -> Option<Span> {
        Some(self.document.spans.as_ref()?.get(self.id.0 as usize)?.span())
    }

    /// Returns the value as the author typed it.
    pub fn source(self) -> Option<&'a str> {
        self.document.text.get(self.span()?)
    }

    /// Returns the text of a number or boolean in a file, which quotes would have kept.
    pub fn as_typed(self) -> Option<&'a str> {
        self.source().filter(|source| !source.starts_with(['*', '"', '\'']))
    }

    /// Whether an alias or a merge key reaches it.
    pub fn is_shared(self) -> bool {
        let Some(span) = self.span() else { return false };
        let shared = &self.document.shared;
        let first_to_reach = shared.partition_point(|reached| reached.end < span.end);
        shared.get(first_to_reach).is_some_and(|reached| reached.start <= span.start)
    }

    pub fn to_value(self) -> serde_json::Value {
        match self.value() {
            Value::Null => serde_json::Value::Null,
            Value::Boolean(flag) => flag.into(),
            Value::Integer(number) => number.into(),
            Value::Float(number) => number.into(),
            Value::String(text) | Value::TooDeep(text) => text.into(),
            Value::List => self.items().map(Json::to_value).collect(),
            Value::Object => self.entries().map(|(key, value)| (key, value.to_value())).collect(),
        }
    }

    fn token(self) -> Token {
        self.document.tokens.get(self.id.0 as usize).copied().unwrap_or(Token::Null)
    }

    /// The index after its last token.
    pub(super) fn end(self) -> u32 {
        self.id.0.saturating_add(self.token().length())
    }

    /// Returns what a container holds, or nothing where the value is not of the wanted type.
    pub(super) fn contents(self, is_wanted_type: bool) -> Contents<'a> {
        let end = if is_wanted_type { self.end() } else { 0 };
        Contents { document: self.document, next: self.id.0.saturating_add(1), end }
    }
}

/// Equality by meaning: the order of keys does not count.
impl PartialEq for Json<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self.value(), other.value()) {
            (Value::List, Value::List) => self.items().eq(other.items()),
            (Value::Object, Value::Object) => sorted_entries(*self) == sorted_entries(*other),
            (ours, theirs) => ours == theirs,
        }
    }
}

pub fn sorted_entries(object: Json<'_>) -> Vec<(&str, Json<'_>)> {
    let mut entries: Vec<_> = object.entries().collect();
    entries.sort_by_key(|(key, _)| *key);
    entries
}

#[derive(Clone)]
pub(super) struct Contents<'a> {
    pub document: &'a Document<'a>,
    pub next: u32,
    pub end: u32,
}

impl<'a> Contents<'a> {
    /// A key is always one token.
    fn next_entry(&mut self) -> Option<(Json<'a>, Json<'a>)> {
        let key = self.document.get(Id(self.next));
        self.next = self.next.saturating_add(1);
        Some((key, self.next()?))
    }
}

impl<'a> Iterator for Contents<'a> {
    type Item = Json<'a>;

    fn next(&mut self) -> Option<Json<'a>> {
        let value = self.document.get(Id(self.next));
        (self.next < self.end).then(|| {
            self.next = value.end();
            value
        })
    }
}
