//! Turns a byte offset into a line, a column and the text around it.

use std::borrow::Cow;
use std::sync::OnceLock;

use memchr::{memchr_iter, memrchr};

use super::Span;

/// A position is remembered once in this many bytes, which bounds the cost of one look-up.
const STRIDE: usize = 1024;

/// An excerpt has this many bytes on either side. A JSON dump may be one line of 100 MB.
const CONTEXT: usize = 100;

#[derive(Debug, Clone)]
pub struct Place {
    pub span: Span,
    pub line: usize,
    /// The column counts characters, from 1.
    pub column: usize,
    /// The line, or the part of it around the place.
    pub excerpt: String,
    /// This span of `excerpt` is underlined.
    pub highlight: Span,
    /// The excerpt begins where its line does.
    pub starts_line: bool,
}

#[derive(Debug)]
pub struct Places<'a> {
    text: Cow<'a, str>,
    /// The line and column at every `STRIDE` bytes. A clean file never needs them.
    checkpoints: OnceLock<Vec<(usize, usize)>>,
}

impl<'a> Places<'a> {
    pub fn new(text: impl Into<Cow<'a, str>>) -> Self {
        Places { text: text.into(), checkpoints: OnceLock::new() }
    }

    pub fn find(&self, span: &Span) -> Place {
        let text = &*self.text;
        let start = text.floor_char_boundary(span.start);
        let checkpoints = self.checkpoints.get_or_init(|| self.checkpoints());
        let (line, column) = self.advance(checkpoints[start / STRIDE], start - start % STRIDE..start);

        let window = text.floor_char_boundary(start.saturating_sub(CONTEXT))..text.floor_char_boundary(start + CONTEXT);
        let before = text[window.start..start].rsplit(['\n', '\r']).next().unwrap_or_default();
        let after = text[start..window.end].split(['\n', '\r']).next().unwrap_or_default();
        Place {
            span: span.clone(),
            line,
            column,
            excerpt: format!("{before}{after}"),
            highlight: before.len()..before.len() + after.floor_char_boundary(span.len()),
            starts_line: before.chars().count() + 1 == column,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    fn checkpoints(&self) -> Vec<(usize, usize)> {
        let mut checkpoints = Vec::new();
        let mut position = (1, 1);
        for start in (0..=self.text.len()).step_by(STRIDE) {
            checkpoints.push(position);
            position = self.advance(position, start..start + STRIDE);
        }
        checkpoints
    }

    /// Returns the line and column at the end of a span, given those at its start.
    fn advance(&self, (line, column): (usize, usize), over: Span) -> (usize, usize) {
        let bytes = self.text.as_bytes();
        let passed = bytes.get(over.start..over.end.min(bytes.len())).unwrap_or_default();
        let mut lone_crs = memchr_iter(b'\r', passed).filter(|at| bytes.get(over.start + at + 1) != Some(&b'\n'));
        let breaks = memchr_iter(b'\n', passed).count() + lone_crs.clone().count();
        let line_start = memrchr(b'\n', passed).max(lone_crs.next_back()).map(|last_break| last_break + 1);
        let on_line = over.start + line_start.unwrap_or_default()..over.start + passed.len();
        let characters = on_line.filter(|index| self.text.is_char_boundary(*index)).count();
        (line + breaks, line_start.map_or(column, |_| 1) + characters)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_crlf_is_one_break() {
        let text = format!("{}é: oops\r\n", "a: 1\r\n".repeat(500));
        let start = text.find("oops").unwrap();
        let place = Places::new(&text).find(&(start..start + 4));
        assert_eq!((place.line, place.column, &place.excerpt[place.highlight]), (501, 4, "oops"));
    }
}
