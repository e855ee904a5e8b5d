//! Text that kubectl takes and the parser refuses, and words for what both refuse.
//!
//! The parser reads a copy with stand-ins of the same length, so every offset holds in the original.

use std::borrow::Cow;

use granit_parser::{ErrorKind, Event, ScalarStyle, ScanError};

use super::parser::parser;
use crate::text::escaped;
use crate::value::Span;
use crate::value::found::ReadError;

const BOM: &str = "\u{feff}";

/// kubectl splits a file at `---` before parsing it. So a comment may touch the dashes, and each
/// part may start with a byte-order mark, as when files from Windows are joined.
pub fn around_separators(text: &str) -> Cow<'_, str> {
    let mut parser_input = Cow::Borrowed(text);
    for start in memchr::memmem::find_iter(text.as_bytes(), "---#").filter(|start| starts_line(text, *start)) {
        let comment = start + 3..line_end(text, start);
        parser_input.to_mut().replace_range(comment.clone(), &" ".repeat(comment.len()));
    }
    for start in memchr::memmem::find_iter(text.as_bytes(), BOM).filter(|start| starts_line(text, *start)) {
        let line_before = text.get(..start).unwrap_or_default().trim_end().rsplit('\n').next();
        if line_before.is_some_and(|line| line.starts_with("---")) {
            parser_input.to_mut().replace_range(start..start + BOM.len(), &"\n".repeat(BOM.len()));
        }
    }
    parser_input
}

/// To kubectl, `[echo, Ready:, now]` is three strings: a colon ends a key only if white space follows it.
pub fn keep_colons_in_text(parser_input: &mut Cow<str>) {
    let is_before_delimiter =
        |offset: usize| matches!(parser_input.as_bytes().get(offset..), Some([b':', b',' | b']' | b'}', ..]));
    if !memchr::memchr_iter(b':', parser_input.as_bytes()).any(is_before_delimiter) {
        return;
    }
    let mut colons = Vec::new();
    for (event, span) in parser(parser_input).map_while(Result::ok) {
        let span = span.byte_range().unwrap_or_default();
        if matches!(event, Event::Scalar { style: ScalarStyle::Plain { .. }, .. }) && !span.is_empty() {
            let rest = parser_input.get(span.end..).unwrap_or_default();
            let colon = parser_input.len() - rest.trim_start_matches([' ', '\t']).len();
            if is_before_delimiter(colon) {
                colons.push(colon);
            }
        }
    }
    for colon in colons {
        parser_input.to_mut().replace_range(colon..colon + 1, "x");
    }
}

/// Returns unquoted text without the stand-ins that the parser was given. They lie only at its ends.
pub fn as_written<'p>(value: Cow<'p, str>, written: &'p str) -> Cow<'p, str> {
    if value.len() == written.len() && !written.contains(['\n', '\r']) {
        return written.into();
    }
    match value.strip_suffix('x') {
        Some(start) if written.ends_with(':') => format!("{start}:").into(),
        _ => value,
    }
}

/// Returns what to put in place of the text that caused `error`, where kubectl would have read on.
pub fn stand_in(text: &str, error: &ScanError) -> Option<(Span, String)> {
    let at = error.marker().byte_offset()?;
    let (before, after) = text.split_at_checked(at)?;
    match error.kind() {
        // Unquoted text is taken from the original, so the letter never shows.
        ErrorKind::PlainScalarStartsWithDashFlowIndicator => after.starts_with('-').then(|| (at..at + 1, "x".into())),
        ErrorKind::ExpectedFlowMappingSeparator => {
            let ends_text = !before.ends_with([' ', '\t', '\n', '"', '\'', ']', '}']);
            (ends_text && [":,", ":}", ":]"].iter().any(|end| after.starts_with(end))).then(|| (at..at + 1, "x".into()))
        }
        ErrorKind::CommentNotSeparated => Some((at..line_end(text, at), " ".repeat(line_end(text, at) - at))),
        ErrorKind::TabInBlockIndentation => tabs_as_spaces(text, before.rfind('\n')? + 1),
        _ => None,
    }
}

/// Inside brackets kubectl takes tabs. Whether the lines from `start` on are inside is known only after parsing.
fn tabs_as_spaces(text: &str, start: usize) -> Option<(Span, String)> {
    let (before, rest) = text.split_at_checked(start)?;
    let line_before = before.trim_end().rsplit('\n').next()?;
    let may_be_inside = line_before.ends_with(['{', '[', ',', '"', '}', ']'])
        || line_before.contains('#')
        || before.matches(['{', '[']).count() > before.matches(['}', ']']).count()
        || rest.trim_start().starts_with(['}', ']', ',', '"', '\'']);
    let mut spaced = String::new();
    for line in rest.split_inclusive('\n').take_while(|line| line.trim_start_matches(' ').starts_with('\t')) {
        let content = line.trim_start_matches([' ', '\t']);
        spaced.extend([&" ".repeat(line.len() - content.len()), content]);
    }
    (may_be_inside && !spaced.is_empty()).then(|| (start..start + spaced.len(), spaced))
}

/// Names the causes that the parser's own message leaves out.
pub fn explain(text: &str, error: &ScanError) -> ReadError {
    let at = error.marker().byte_offset().unwrap_or(text.len());
    let (before, after) = text.split_at_checked(at).unwrap_or((text, ""));
    let mut lines = before.rsplit('\n');
    let line_start = lines.next().unwrap_or_default();
    let line_before = lines.next().unwrap_or_default();
    let line_end = after.lines().next().unwrap_or_default();
    let help = if after.starts_with('*') {
        "put it in quotes, as in \"*\", unless it is an alias of an anchor above"
    } else if after.starts_with("```") {
        "remove the Markdown fence"
    } else if line_start.contains("{{") {
        "if this is a Helm template, check the output of \"helm template\" instead"
    } else if line_start.contains('\t') && line_start.trim().is_empty() {
        "indent with spaces"
    } else if [line_before, line_start, line_end].iter().any(|part| part.contains('\u{a0}')) {
        "replace the no-break space (U+00A0) here or on the line before with a plain one"
    } else if after.starts_with(BOM) {
        "remove the byte-order mark, or put \"---\" on the line before it if another file starts here"
    } else {
        "check the indentation and quotes here and on the line before"
    };
    ReadError::new(&(at..at), format!("this is not valid YAML: {}", escaped(&error.info(), 200)), help)
}

pub fn starts_line(text: &str, offset: usize) -> bool {
    offset == 0 || text.as_bytes().get(offset - 1) == Some(&b'\n')
}

/// The offset of the line break at or after `offset`.
pub fn line_end(text: &str, offset: usize) -> usize {
    let rest = text.as_bytes().get(offset..).unwrap_or_default();
    offset + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
}
