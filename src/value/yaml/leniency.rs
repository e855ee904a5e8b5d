//! Text that kubectl takes and the parser refuses, and words for what both refuse.
//!
//! The parser reads a copy with stand-ins of the same length, so every offset holds in the original.

use std::borrow::Cow;

use granit_parser::{ErrorKind, ScanError};

use crate::text::escaped;
use crate::value::Span;
use crate::value::found::Fault;

const BOM: &str = "\u{feff}";

/// kubectl splits a file at `---` before parsing it. So a comment may touch the dashes, and each
/// part may start with a byte-order mark, as when files from Windows are joined.
pub fn around_separators(text: &str) -> Cow<'_, str> {
    let mut parsed = Cow::Borrowed(text);
    for start in memchr::memmem::find_iter(text.as_bytes(), "---#").filter(|start| starts_line(text, *start)) {
        let comment = start + 3..line_end(text, start);
        parsed.to_mut().replace_range(comment.clone(), &" ".repeat(comment.len()));
    }
    for start in memchr::memmem::find_iter(text.as_bytes(), BOM).filter(|start| starts_line(text, *start)) {
        let line_before = text.get(..start).unwrap_or_default().trim_end().rsplit('\n').next();
        if line_before.is_some_and(|line| line.starts_with("---")) {
            parsed.to_mut().replace_range(start..start + BOM.len(), &"\n".repeat(BOM.len()));
        }
    }
    parsed
}

/// What to put in place of the text that caused `error`, where kubectl would have read on.
pub fn stand_in(text: &str, error: &ScanError) -> Option<(Span, String)> {
    let at = error.marker().byte_offset()?;
    let (before, after) = text.split_at_checked(at)?;
    match error.kind() {
        // Unquoted text is taken from the original, so the letter never shows.
        ErrorKind::PlainScalarStartsWithDashFlowIndicator => after.starts_with('-').then(|| (at..at + 1, "x".into())),
        ErrorKind::ExpectedFlowMappingSeparator => {
            let ends_text = !before.ends_with([' ', '\t', '\n', '"', '\'', ']', '}']);
            (ends_text && (after.starts_with(":,") || after.starts_with(":}"))).then(|| (at..at + 1, "x".into()))
        }
        ErrorKind::CommentNotSeparated => Some((at..line_end(text, at), " ".repeat(line_end(text, at) - at))),
        // Inside brackets kubectl takes tabs. Whether these are inside is known only after parsing.
        ErrorKind::TabInBlockIndentation => {
            let start = before.rfind('\n')? + 1;
            let lines = text.get(start..)?.split_inclusive('\n').take_while(|line| line.starts_with('\t'));
            let spaced = |line: &str| {
                let content = line.trim_start_matches([' ', '\t']);
                " ".repeat(line.len() - content.len()) + content
            };
            let opens = text.get(..start)?.trim_end().ends_with(['{', '[', ',', '"', '}', ']']);
            let run: String = lines.map(spaced).collect();
            (opens && !run.is_empty()).then(|| (start..start + run.len(), run))
        }
        _ => None,
    }
}

/// Names the causes that the parser's own message leaves out.
pub fn explain(text: &str, error: &ScanError) -> Fault {
    let at = error.marker().byte_offset().unwrap_or(text.len());
    let (before, after) = text.split_at_checked(at).unwrap_or((text, ""));
    let mut lines = before.rsplit('\n');
    let (line_start, line_before) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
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
    Fault::new(&(at..at), format!("this is not valid YAML: {}", escaped(&error.info(), 200)), help)
}

pub fn starts_line(text: &str, offset: usize) -> bool {
    offset == 0 || text.as_bytes().get(offset - 1) == Some(&b'\n')
}

/// The offset of the line break at or after `offset`.
pub fn line_end(text: &str, offset: usize) -> usize {
    let rest = text.as_bytes().get(offset..).unwrap_or_default();
    offset + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
}
