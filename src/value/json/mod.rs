//! Reads JSON into documents.
//!
//! serde_json would not do: it tells no places, recurses into what the apiserver nests 10,000 deep,
//! and under some of its features gives a meaning to certain keys.

mod file;
mod lexer;
mod scan;

use std::borrow::Cow;

pub use file::is_json;
pub(super) use file::read_file;

use super::{Document, Extent, MAX_NESTING, Token};

/// The text is not JSON. [`Reader::explain`] says why.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SyntaxError;

/// Where a value stands that JSON can spell and a document cannot hold. Each caller decides what that means.
#[derive(Debug, Clone, Copy, Default)]
pub struct Flaws {
    /// Read as null.
    pub huge_number: Option<usize>,
    /// Read as U+FFFD, as Go does.
    pub half_surrogate: Option<usize>,
}

type Result<T> = std::result::Result<T, SyntaxError>;

/// A cursor, so that a caller builds only the parts that it needs.
pub struct Reader<'a> {
    text: &'a str,
    offset: usize,
    pub flaws: Flaws,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        // Offsets are kept in 32 bits. Every caller's own limit is far lower, and the rest reads as cut off.
        let text = text.get(..text.floor_char_boundary(i32::MAX as usize)).unwrap_or_default();
        Reader { text, offset: 0, flaws: Flaws::default() }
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
        let (start, mut closers) = (self.offset, Vec::new());
        let mut closer = None;
        loop {
            let mut is_first = false;
            match self.peek() {
                Some(opener @ (b'{' | b'[')) => {
                    self.offset += 1;
                    closers.extend(closer.replace(if opener == b'{' { b'}' } else { b']' }));
                    is_first = true;
                }
                Some(b'"') => _ = self.quoted()?,
                Some(b't' | b'f' | b'n') => _ = self.word()?,
                _ => _ = self.number_syntax()?,
            }
            while closer.is_some_and(|closer| self.eat(closer)) {
                (closer, is_first) = (closers.pop(), false);
            }
            if closer.is_none() {
                return Ok(self.slice(start..self.offset));
            }
            if !is_first {
                self.expect(b',')?;
            }
            if closer == Some(b'}') {
                self.quoted()?;
                self.expect(b':')?;
            }
        }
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

    /// Inlined, so that only a list or object costs a call.
    #[inline(always)]
    fn value(&mut self, document: &mut Document<'a>, level: usize, drops_repeats: bool) -> Result<()> {
        let first = self.peek();
        let start = self.offset;
        match first {
            Some(b'"') => self.push_string(document)?,
            Some(b'{' | b'[') => self.container(document, level, drops_repeats)?,
            Some(b't' | b'f' | b'n') => document.push(self.word()?, start..self.offset),
            _ => document.push(self.number()?, start..self.offset),
        }
        Ok(())
    }

    fn container(&mut self, document: &mut Document<'a>, level: usize, drops_repeats: bool) -> Result<()> {
        let start = self.offset;
        let inner = |reader: &mut Self, document: &mut Document<'a>| reader.value(document, level + 1, drops_repeats);
        match self.peek() {
            _ if level > MAX_NESTING => self.skip().map(|_| document.push_too_deep(start..self.offset)),
            Some(b'{') => self.object(document, drops_repeats, inner),
            _ => self.list(document, inner),
        }
    }

    #[inline]
    fn object(
        &mut self,
        document: &mut Document<'a>,
        drops_repeats: bool,
        mut read_value: impl FnMut(&mut Self, &mut Document<'a>) -> Result<()>,
    ) -> Result<()> {
        let object = document.open(self.offset);
        self.offset += 1;
        self.members(b'}', |reader| {
            reader.push_string(document)?;
            reader.expect(b':')?;
            read_value(reader, document)
        })?;
        if drops_repeats {
            document.keep_last_entries(object, &[]);
        }
        document.close(object, self.offset, |tokens| Token::Object { tokens });
        Ok(())
    }

    #[inline]
    fn list(
        &mut self,
        document: &mut Document<'a>,
        mut read_item: impl FnMut(&mut Self, &mut Document<'a>) -> Result<()>,
    ) -> Result<()> {
        let list = document.open(self.offset);
        self.offset += 1;
        self.members(b']', |reader| read_item(reader, document))?;
        document.close(list, self.offset, |tokens| Token::List { tokens });
        Ok(())
    }

    #[inline]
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

    #[inline(always)]
    fn push_string(&mut self, document: &mut Document<'a>) -> Result<()> {
        let (inside, has_escapes) = self.quoted()?;
        let span = inside.start - 1..self.offset;
        if has_escapes {
            let start = document.decoded.len();
            self.unescape(inside, &mut document.decoded);
            document.push(Token::Decoded(Extent::of(&(start..document.decoded.len()))), span);
        } else {
            document.push(Token::Verbatim(Extent::of(&inside)), span);
        }
        Ok(())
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
                let is_flawed = reader.flaws.huge_number.or(reader.flaws.half_surrogate).is_some();
                let theirs = serde_json::from_str(&text).ok().map(|value| Document::of_spec(&value));
                let ours = ours.ok().filter(|_| !is_flawed);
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
