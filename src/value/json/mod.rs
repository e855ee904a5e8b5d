//! Reads JSON into documents.
//!
//! serde_json would not do: it tells no places, recurses into what the apiserver nests 10,000 deep,
//! and under some of its features gives a meaning to certain keys.

mod file;
mod lexer;
mod walk;

use std::borrow::Cow;

pub(super) use file::read_file;
pub use file::{is_json, values};

use super::Document;
use walk::{Builder, Skipper};

/// The text is not JSON. [`Reader::explain`] says why.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SyntaxError;

/// JSON can spell two values that a document cannot hold. The reader notes where they stand, and its caller decides.
#[derive(Debug, Clone, Copy, Default)]
pub struct UnheldValues {
    /// Read as null.
    pub huge_number: Option<usize>,
    /// Read as U+FFFD, as Go does.
    pub half_surrogate: Option<usize>,
}

type Result<T> = std::result::Result<T, SyntaxError>;

/// A cursor, so that a caller builds only the parts that it needs.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    text: &'a str,
    offset: usize,
    pub unheld: UnheldValues,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        // Offsets are kept in 32 bits. Every caller's own limit is far lower, and the rest reads as cut off.
        let text = text.get(..text.floor_char_boundary(i32::MAX as usize)).unwrap_or_default();
        Reader { text, offset: 0, unheld: UnheldValues::default() }
    }

    /// The whole text as one value, with places and with repeated keys left in.
    pub fn document(&mut self) -> Result<Document<'a>> {
        let mut document = Document::over(self.text, true);
        self.value(&mut document, 0, false)?;
        self.end().map(|()| document)
    }

    /// The next value as the `spec` of an object, and its text.
    pub fn spec(&mut self) -> Result<(Document<'a>, &'a str)> {
        let start = self.offset;
        let document = Document::around_spec(self.text, |document| self.value(document, 1, false))?;
        Ok((document, self.slice(start..self.offset)))
    }

    /// Calls `each` with every key of the next value, which must be an object. It must read or skip the key's value.
    pub fn entries(&mut self, mut each: impl FnMut(&mut Self, &str) -> Result<()>) -> Result<()> {
        self.expect(b'{')?;
        self.members(b'}', |reader| {
            let key = reader.string()?;
            reader.expect(b':')?;
            each(reader, &key)
        })
    }

    /// Calls `each` with the text of every item of the next value, which must be a list.
    pub fn items(&mut self, mut each: impl FnMut(&'a str)) -> Result<()> {
        self.expect(b'[')?;
        self.members(b']', |reader| reader.skip().map(&mut each))
    }

    pub fn string(&mut self) -> Result<Cow<'a, str>> {
        let (inside, has_escapes) = self.quoted()?;
        if !has_escapes {
            return Ok(self.slice(inside).into());
        }
        let mut decoded = String::new();
        self.unescape(inside, &mut decoded);
        Ok(decoded.into())
    }

    /// Checks the next value and gives its text. It does not recurse, so any depth is safe.
    pub fn skip(&mut self) -> Result<&'a str> {
        self.peek();
        let start = self.offset;
        self.walk(&mut Skipper).map(|()| self.slice(start..self.offset))
    }

    /// Words for a [`SyntaxError`], with its line and column. They never quote the text.
    pub fn explain(&self) -> String {
        serde_json::from_str::<serde::de::IgnoredAny>(self.text)
            .err()
            .map(|error| error.to_string())
            .unwrap_or_default()
    }

    pub fn end(&mut self) -> Result<()> {
        if self.peek().is_none() { Ok(()) } else { Err(SyntaxError) }
    }

    fn value(&mut self, document: &mut Document<'a>, level: usize, drops_repeats: bool) -> Result<()> {
        self.walk(&mut Builder { document, level, drops_repeats })
    }

    fn members(&mut self, closer: u8, mut member: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if self.eat(closer) {
            return Ok(());
        }
        loop {
            member(self)?;
            if !self.eat(b',') {
                return self.expect(closer);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(left: &str, right: &str) -> bool {
        let read = |text| Reader::new(text).document().unwrap();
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

    #[test]
    fn every_text_one_byte_from_json_is_read_as_serde_json_reads_it() {
        let sound = r#" {"a": [1, -2.5e-3, 0, 18446744073709551616, true, null, {}, []], "é\n\u00e9\ud83d\ude00\/": {"b": "a long string"}}"#;
        let mut accepted = 0;
        for (index, old) in sound.char_indices() {
            for new in ["", "\"", "\\", ",", ":", "0", "-", ".", "e", "[", "]", "{", "}", " ", "\n", "u"] {
                let text = format!("{}{new}{}", &sound[..index], &sound[index + old.len_utf8()..]);
                let mut reader = Reader::new(&text);
                let ours = reader.document();
                let mut skipper = Reader::new(&text);
                assert_eq!(ours.is_ok(), skipper.skip().and_then(|_| skipper.end()).is_ok(), "{text}");
                let is_flawed = reader.unheld.huge_number.or(reader.unheld.half_surrogate).is_some();
                let theirs = serde_json::from_str(&text).ok().map(|value| Document::of_spec(&value));
                let ours = if is_flawed { None } else { ours.ok() };
                assert!(
                    ours.as_ref().map(Document::root) == theirs.as_ref().map(|all| all.root().get("spec")),
                    "{text}"
                );
                accepted += usize::from(ours.is_some());
            }
        }
        assert!(accepted > 300, "{accepted}");
    }
}
