//! How a file is laid out around a value, and replacing parts of its text.

use crate::value::yaml::write;
use crate::value::{Json, Span};

/// New text for a span of the old.
#[derive(Debug, Clone)]
pub struct Splice {
    pub span: Span,
    pub text: String,
}

impl Splice {
    pub fn new(span: Span, text: impl Into<String>) -> Self {
        Splice { span, text: text.into() }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Splice::new(offset..offset, text)
    }
}

/// Returns the text with the splices made, or `None` where two overlap.
pub fn apply<'s>(text: &str, splices: impl Iterator<Item = &'s Splice>) -> Option<String> {
    let mut splices: Vec<_> = splices.collect();
    splices.sort_by_key(|splice| (splice.span.start, splice.span.end));
    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for splice in splices {
        result.extend([text.get(done..splice.span.start)?, &splice.text]);
        done = splice.span.end;
    }
    Some(result + text.get(done..)?)
}

#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub text: &'a str,
    pub newline: &'static str,
}

impl<'a> Layout<'a> {
    pub fn of(text: &'a str) -> Self {
        let newline = match memchr::memchr2(b'\n', b'\r', text.as_bytes()).and_then(|offset| text.get(offset..)) {
            Some(rest) if rest.starts_with("\r\n") => "\r\n",
            Some(rest) if rest.starts_with('\r') => "\r",
            _ => "\n",
        };
        Layout { text, newline }
    }

    pub fn slice(self, span: Span) -> &'a str {
        self.text.get(span).unwrap_or_default()
    }

    /// The white space before `offset`, if nothing else stands before it on its line.
    pub fn indentation(self, offset: usize) -> Option<&'a str> {
        let before = self.slice(0..offset).trim_end_matches([' ', '\t']);
        (before.is_empty() || before.ends_with(['\n', '\r'])).then(|| self.slice(before.len()..offset))
    }

    pub fn line_start(self, offset: usize) -> usize {
        self.slice(0..offset).rfind(['\n', '\r']).map_or(0, |last| last + 1)
    }

    /// The offset of the line break.
    pub fn line_end(self, offset: usize) -> usize {
        let rest = self.slice(offset..self.text.len());
        offset + rest.find(['\n', '\r']).unwrap_or(rest.len())
    }

    /// Returns as many spaces as bring a line to the column of `offset`.
    pub fn margin(self, offset: usize) -> String {
        " ".repeat(offset - self.line_start(offset))
    }

    /// Whether new strings beside `value` must be quoted as in JSON.
    pub fn wants_json(self, value: Json) -> bool {
        let key = value.document().root().entries().next().map(|(_, first)| first.key());
        is_flow(value.document().root()) && key.and_then(Json::source).is_some_and(|key| key.starts_with('"'))
    }

    /// Whether a tag such as `!!int` stands before the value. It would hold for a new value too.
    pub fn has_tag(self, value: Json) -> bool {
        let before = self.slice(0..value.span().unwrap_or_default().start);
        if !before.ends_with(char::is_whitespace) {
            return false;
        }
        let is_in_word = |character: char| !character.is_whitespace() && !"[]{},\"'".contains(character);
        let mut rest = before.trim_end();
        // An anchor may stand between the tag and the value.
        for _ in 0..2 {
            let (start, word) = rest.split_at(rest.trim_end_matches(is_in_word).len());
            if !word.starts_with('&') {
                return word.starts_with('!');
            }
            rest = start.trim_end();
        }
        false
    }

    /// A new value, spelt for a place in the container `holder`.
    pub fn spell(self, value: &serde_json::Value, holder: Json) -> String {
        write::inline(value, is_in_flow(holder), self.wants_json(holder))
    }
}

/// Whether a list or mapping is written with brackets.
pub fn is_flow(container: Json) -> bool {
    !container.is_scalar() && container.source().is_some_and(|source| source.starts_with(['{', '[']))
}

/// Whether it, or anything around it, is written with brackets.
pub fn is_in_flow(value: Json) -> bool {
    std::iter::successors(Some(value), |inner| Some(inner.parent()).filter(|outer| outer.is_present())).any(is_flow)
}

/// Returns the span from an entry's key to the end of its value.
pub fn entry_span(value: Json) -> Option<Span> {
    Some(value.key().span()?.start..value.span()?.end)
}

/// Splits after each LF, CR LF or lone CR.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive('\n').flat_map(|line| {
        let (start, end) =
            line.split_at(line.strip_suffix("\r\n").unwrap_or(line).rfind('\r').map_or(0, |last| last + 1));
        start.split_inclusive('\r').chain((!end.is_empty()).then_some(end))
    })
}

/// Swaps the margin of every line but the first.
pub fn reindent(text: &str, old: &str, new: &str) -> String {
    let mut lines = lines(text);
    let mut result = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        let margin = line.bytes().zip(old.bytes()).take_while(|(ours, theirs)| ours == theirs).count();
        let is_empty = line.trim_end_matches(['\r', '\n']).is_empty();
        result.extend([if is_empty { "" } else { new }, line.get(margin..).unwrap_or_default()]);
    }
    result
}
