//! The objects of a JSON file, one at a time.

use super::walk::{Builder, Visitor};
use super::{Reader, Result, SyntaxError};
use crate::value::Document;
use crate::value::found::{Found, MAX_LIST_DEPTH, MAX_OBJECT, ReadError};

impl<'a> Reader<'a> {
    /// A list or object whose members the caller reads.
    fn container(
        &mut self,
        document: &mut Document<'a>,
        closer: u8,
        mut member: impl FnMut(&mut Self, &mut Document<'a>) -> Result<()>,
    ) -> Result<()> {
        let mut builder = Builder { document, level: 0, drops_repeats: true };
        let mark = builder.open(self)?.ok_or(SyntaxError)?;
        self.members(closer, |reader| member(reader, builder.document))?;
        builder.close(mark, closer == b'}', self.offset);
        Ok(())
    }

    /// Skips to the next value of a file, past the byte-order marks of files that were joined.
    fn has_next_value(&mut self) -> bool {
        while self.peek().is_some() && self.slice(self.offset..self.text.len()).starts_with('\u{feff}') {
            self.offset += '\u{feff}'.len_utf8();
        }
        self.peek().is_some()
    }
}

/// YAML can start with a brace too, so the whole text must be JSON values.
pub fn is_json(text: &str) -> bool {
    let mut reader = Reader::new(text);
    let starts_with_object = reader.has_next_value() && reader.peek() == Some(b'{');
    starts_with_object && std::iter::from_fn(|| reader.has_next_value().then(|| reader.skip())).all(|next| next.is_ok())
}

/// Returns the text of each value in a text that [`is_json`].
pub fn values(text: &str) -> impl Iterator<Item = &str> {
    let mut reader = Reader::new(text);
    std::iter::from_fn(move || if reader.has_next_value() { reader.skip().ok() } else { None })
}

/// Reads a text that [`is_json`].
pub fn read_file<'a>(text: &'a str, each: &mut dyn FnMut(Found<'a>)) -> std::result::Result<(), ReadError> {
    let mut reader = Reader::new(text);
    let mut file = File { each, fault: None };
    while reader.has_next_value() && file.object(&mut reader, 0).is_ok() {}
    file.fault.map_or(Ok(()), Err)
}

struct File<'a, 'e> {
    each: &'e mut dyn FnMut(Found<'a>),
    fault: Option<ReadError>,
}

impl<'a> File<'a, '_> {
    fn object(&mut self, reader: &mut Reader<'a>, depth: usize) -> Result<()> {
        let mut document = Document::over(reader.text, true);
        match reader.peek() {
            Some(b'{') => {
                reader.container(&mut document, b'}', |reader, document| self.field(reader, document, depth))?
            }
            _ => self.bounded_value(reader, &mut document, 0)?,
        }
        if let Some(offset) = reader.unheld.huge_number {
            return self.fail(ReadError::new(&(offset..offset), "this number is too large to store", "quote it"));
        }
        (self.each)(Found::Object { document, depth });
        Ok(())
    }

    fn field(&mut self, reader: &mut Reader<'a>, document: &mut Document<'a>, depth: usize) -> Result<()> {
        Builder { document, level: 1, drops_repeats: true }.string(reader)?;
        reader.expect(b':')?;
        if document.last().as_str() != Some("items") || reader.peek() != Some(b'[') {
            self.bounded_value(reader, document, 1)
        } else if depth < MAX_LIST_DEPTH {
            reader.container(document, b']', |reader, _| self.object(reader, depth + 1))
        } else {
            self.fail(ReadError::too_many_lists(&(reader.offset..reader.offset)))
        }
    }

    /// Measures a value before building it, unless all the text that is left would fit.
    fn bounded_value(&mut self, reader: &mut Reader<'a>, document: &mut Document<'a>, level: usize) -> Result<()> {
        reader.peek();
        let start = reader.offset;
        if reader.text.len() - start > MAX_OBJECT {
            let text = reader.skip()?;
            if text.len() > MAX_OBJECT && text.bytes().filter(|byte| !byte.is_ascii_whitespace()).count() > MAX_OBJECT {
                return self.fail(ReadError::too_large(&(start..start)));
            }
            reader.offset = start;
        }
        reader.value(document, level, true)?;
        if document.tokens.len() > MAX_OBJECT / 2 { self.fail(ReadError::too_large(&(start..start))) } else { Ok(()) }
    }

    fn fail(&mut self, fault: ReadError) -> Result<()> {
        self.fault = Some(fault);
        Err(SyntaxError)
    }
}
