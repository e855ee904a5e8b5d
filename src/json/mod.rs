//! A read-only JSON value, stored flat.
//!
//! A [`Document`] is one vector of tokens whose strings borrow from the input. Reading a page
//! thus costs one growing allocation, and memory stays proportional to the input whatever its shape.

pub mod raw;
mod read;

use std::borrow::Cow;

/// The deepest list or object that is read, counting the document's root as 1.
pub const MAX_NESTING: usize = 100;

/// A container is followed by its contents, an object's as alternating keys and values.
#[derive(Debug, Clone, PartialEq)]
enum Token<'a> {
    Null,
    Boolean(bool),
    Integer(i64),
    Float(f64),
    String(Cow<'a, str>),
    List { tokens: usize },
    Object { tokens: usize },
    TooDeep(Box<str>),
}

#[derive(Debug, Clone, Default)]
pub struct Document<'a>(Vec<Token<'a>>);

impl Document<'_> {
    pub fn root(&self) -> Json<'_> {
        Json(&self.0)
    }
}

/// One value of a [`Document`]. The default is null, which also stands for "absent".
#[derive(Debug, Clone, Copy, Default)]
pub struct Json<'a>(&'a [Token<'a>]);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value<'a> {
    Null,
    Boolean(bool),
    /// Any whole number that fits, so `2.0` too.
    Integer(i64),
    Float(f64),
    String(&'a str),
    List,
    Object,
    /// A list or object past [`MAX_NESTING`], as text that serves only to compare it.
    TooDeep(&'a str),
}

impl<'a> Json<'a> {
    pub fn value(self) -> Value<'a> {
        match self.0.first() {
            None | Some(Token::Null) => Value::Null,
            Some(Token::Boolean(flag)) => Value::Boolean(*flag),
            Some(Token::Integer(number)) => Value::Integer(*number),
            Some(Token::Float(number)) => Value::Float(*number),
            Some(Token::String(text)) => Value::String(text),
            Some(Token::List { .. }) => Value::List,
            Some(Token::Object { .. }) => Value::Object,
            Some(Token::TooDeep(text)) => Value::TooDeep(text),
        }
    }

    pub fn is_null(self) -> bool {
        matches!(self.value(), Value::Null)
    }

    pub fn is_list(self) -> bool {
        matches!(self.value(), Value::List)
    }

    pub fn is_object(self) -> bool {
        matches!(self.value(), Value::Object)
    }

    pub fn as_str(self) -> Option<&'a str> {
        match self.value() {
            Value::String(text) => Some(text),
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
        std::iter::from_fn(move || Some((contents.next()?.as_str()?, contents.next()?)))
    }

    pub fn has_items(self) -> bool {
        self.items().next().is_some()
    }

    /// Tells a null value from an absent key. Of a repeated key the last counts, as in Go.
    pub fn entry(self, key: &str) -> Option<Json<'a>> {
        let named = self.entries().filter(|(name, _)| *name == key);
        named.last().map(|(_, value)| value)
    }

    pub fn get(self, key: &str) -> Json<'a> {
        self.entry(key).unwrap_or_default()
    }

    /// Every string at any depth, keys included.
    pub fn strings(self) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter_map(|token| match token {
            Token::String(text) => Some(&**text),
            _ => None,
        })
    }

    pub fn holds_too_deep(self) -> bool {
        self.0.iter().any(|token| matches!(token, Token::TooDeep(_)))
    }

    fn contents(self, wanted: bool) -> Contents<'a> {
        Contents(self.0.get(1..).filter(|_| wanted).unwrap_or_default())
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
struct Contents<'a>(&'a [Token<'a>]);

impl<'a> Iterator for Contents<'a> {
    type Item = Json<'a>;

    fn next(&mut self) -> Option<Json<'a>> {
        let length = match self.0.first()? {
            Token::List { tokens } | Token::Object { tokens } => *tokens,
            _ => 1,
        };
        let (value, rest) = self.0.split_at_checked(length)?;
        self.0 = rest;
        Some(Json(value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(left: &str, right: &str) -> bool {
        let read = |text| serde_json::from_str::<Document>(text).unwrap();
        read(left).root() == read(right).root()
    }

    #[test]
    fn equality_ignores_spelling_and_key_order() {
        assert!(same(r#"{"a":[2.0,"\u0041"],"b":{}}"#, r#"{"b":{}, "a":[2,"A"]}"#));
        assert!(!same(r#"{"a":[1,2]}"#, r#"{"a":[2,1]}"#));
        assert!(!same(r#"{"a":null}"#, "{}"));
    }

    #[test]
    fn values_past_the_nesting_limit_still_compare() {
        let deep = |leaf| format!("{}{leaf}{}", r#"{"a":["#.repeat(5000), "]}".repeat(5000));
        assert!(same(&deep(1), &deep(1)));
        assert!(!same(&deep(1), &deep(2)));
    }
}
