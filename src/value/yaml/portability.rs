//! Follows the text beside the parser, to make its spans exact and to report what kubectl would refuse.

use super::leniency::{line_end, starts_line};
use super::scalar::Style;
use super::write::double_quoted;
use crate::text::quoted;
use crate::value::Span;
use crate::value::found::ReadError;

/// YAML 1.1 ends a line at these too.
const OLD_LINE_BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

/// Follows the parser's events. It returns each event's exact span, and records what kubectl would refuse.
pub struct Lint<'p> {
    text: &'p str,
    /// The last token ended here. From there to the next stand only punctuation, comments, anchors and tags.
    end: usize,
    /// While only white space follows unquoted text, this is the collection that holds the text.
    follows_plain: Option<Collection>,
    open: Vec<Collection>,
    pub faults: Vec<ReadError>,
}

#[derive(Clone, Copy)]
struct Collection {
    is_flow: bool,
    /// The column of the innermost block collection.
    indent: Option<usize>,
}

impl<'p> Lint<'p> {
    pub fn new(text: &'p str) -> Self {
        Lint { text, end: 0, follows_plain: None, open: Vec::new(), faults: Vec::new() }
    }

    pub fn scalar(&mut self, value: &str, style: Style, mut span: Span) -> Span {
        if style == Style::Block {
            span = self.block_scalar(span);
        } else if span.is_empty() {
            // A value that is left out stands right after its colon or dash.
            let indicator = self.find_in_gap(self.end..span.start + 1, &[':', '-']).filter(|at| *at <= span.start);
            let at = indicator.map_or(span.start.max(self.end), |at| at + 1);
            span = at..at;
        }
        if self.is_in_flow() && !span.is_empty() {
            self.key_in_flow(&span);
        }
        self.token(&span);
        if style == Style::Plain && !span.is_empty() {
            self.follows_plain = self.open.last().copied();
        }
        match style {
            Style::Plain if self.is_in_flow() => self.plain_in_flow(value, &span),
            Style::DoubleQuoted => self.escapes(value, &span),
            _ => {}
        }
        if style == Style::Plain {
            self.tabs_in_plain(&span);
        }
        if matches!(style, Style::Plain | Style::Block) {
            self.old_line_breaks(&span);
        }
        span
    }

    pub fn alias(&mut self, span: Span) -> Span {
        self.token(&span);
        span
    }

    pub fn open(&mut self, is_flow: bool, is_list: bool, mut span: Span, column: usize) -> Span {
        let mut indent = self.open.last().and_then(|outer| outer.indent);
        if !is_flow {
            // The parser starts a list that is not indented after its first dash.
            let is_at_dash = matches!(self.slice(span.start..self.text.len()).as_bytes(), [b'-'] | [b'-', ..=b' ', ..]);
            let is_after_key = self.slice(self.end..span.start).trim_start().starts_with(':');
            let is_late = is_list && (is_after_key || !is_at_dash);
            let dash = is_late.then(|| self.find_in_gap(self.end..span.start, &['-'])).flatten();
            let start = dash.unwrap_or(span.start).max(self.end);
            span = start..start;
            indent = Some(if dash.is_some() { self.column(start) } else { column });
        }
        self.token(&span);
        self.open.push(Collection { is_flow, indent });
        span
    }

    pub fn close(&mut self, span: Span) -> Span {
        if self.is_in_flow() && !span.is_empty() {
            self.token(&span);
        }
        self.open.pop();
        self.end..self.end
    }

    pub fn finish(&mut self) -> Span {
        let end = self.text.len()..self.text.len();
        self.token(&end);
        end
    }

    fn is_in_flow(&self) -> bool {
        self.open.last().is_some_and(|collection| collection.is_flow)
    }

    pub fn slice(&self, span: Span) -> &'p str {
        self.text.get(span).unwrap_or_default()
    }

    fn column(&self, offset: usize) -> usize {
        self.slice(0..offset).bytes().rev().take_while(|byte| !matches!(byte, b'\n' | b'\r')).count()
    }

    /// The last of `wanted` that stands outside comments, anchors and tags.
    fn find_in_gap(&self, gap: Span, wanted: &[char]) -> Option<usize> {
        let mut offset = gap.start;
        let mut found = None;
        while offset < gap.end
            && let Some(byte) = self.text.as_bytes().get(offset)
        {
            if wanted.contains(&char::from(*byte)) {
                found = Some(offset);
            }
            offset = match byte {
                b'#' => line_end(self.text, offset),
                b'&' | b'!' => self.word_end(offset),
                _ => offset + 1,
            };
        }
        found
    }

    fn word_end(&self, offset: usize) -> usize {
        let rest = self.slice(offset..self.text.len());
        offset + rest.find([' ', '\t', '\r', '\n', ',', '[', ']', '{', '}']).unwrap_or(rest.len())
    }

    /// The parser's span leaves out the header and takes in the blank lines that follow.
    fn block_scalar(&mut self, span: Span) -> Span {
        let start = self.find_in_gap(self.end..span.start, &['|', '>']).unwrap_or(span.start);
        let header = self.slice(start..self.word_end(start));
        let content = self.slice(span.clone());
        if !header.contains(|character: char| character.is_ascii_digit()) {
            self.tabs_in_block(start..span.end, span.end - content.trim_start_matches([' ', '\r', '\n']).len());
        }
        // With "+" the blank lines are part of the value.
        let mut kept = 0;
        if header.contains('+')
            && let Some((lines, _)) = content.rsplit_once('\n')
        {
            kept = lines.strip_suffix('\r').unwrap_or(lines).len();
        }
        match content.trim_end_matches([' ', '\r', '\n']).len().max(kept) {
            0 => start..start + header.len(),
            length => start..line_end(self.text, span.start + length),
        }
    }

    /// Reports a tab in the indentation of a block of text. `first` is the offset of the text's first character.
    fn tabs_in_block(&mut self, block: Span, first: usize) {
        if first == block.end {
            return;
        }
        let indentation = self.column(first);
        let line_starts =
            memchr::memchr_iter(b'\n', self.slice(block.clone()).as_bytes()).map(|at| block.start + at + 1);
        for line_start in line_starts {
            let at = block.end - self.slice(line_start..block.end).trim_start_matches(' ').len();
            if self.slice(at..block.end).starts_with('\t') && (at == first || at - line_start < indentation) {
                let help = "indent with spaces, or give the indentation in the header, as in \"|2\"";
                return self.report(at..at + 1, "a block of text that is indented with a tab", help, None);
            }
        }
    }

    fn token(&mut self, span: &Span) {
        let gap = self.end..span.start;
        if self.slice(gap.clone()).bytes().any(|byte| matches!(byte, b'\t' | b'&' | b'%' | b'-' | 0x80..)) {
            self.gap(gap);
        }
        self.end = span.end.max(self.end);
        self.follows_plain = None;
    }

    fn gap(&mut self, gap: Span) {
        self.old_line_breaks(&gap);
        let mut offset = gap.start;
        // Whether only indentation and dashes stand before `offset` on its line.
        let mut is_indentation = self.slice(gap.clone()).contains('\t')
            && starts_line(self.text, self.slice(0..offset).trim_end_matches([' ', '-']).len());
        while offset < gap.end
            && let Some(byte) = self.text.as_bytes().get(offset)
        {
            let rest = self.slice(offset..self.text.len());
            let next = match byte {
                b'\t' if is_indentation => self.tab(offset),
                b'#' => line_end(self.text, offset),
                b'!' => self.word_end(offset),
                b'&' => self.anchor(offset),
                b'%' => {
                    let line = offset..line_end(self.text, offset);
                    self.report(
                        line.clone(),
                        "a directive, since it splits a file at \"---\"",
                        "remove the line",
                        None,
                    );
                    line.end
                }
                b'-' if rest.starts_with("---") && starts_line(self.text, offset) => self.separator(offset),
                _ => offset + 1,
            };
            is_indentation = matches!(byte, b'\n' | b'\r') || (is_indentation && matches!(byte, b' ' | b'-' | b'\t'));
            if !byte.is_ascii_whitespace() {
                self.follows_plain = None;
            }
            offset = next;
        }
    }

    /// Unquoted text may go on over lines, and kubectl takes tabs there once they are past the indentation.
    fn tab(&mut self, offset: usize) -> usize {
        let rest = self.slice(offset..line_end(self.text, offset));
        let content = rest.trim_start_matches([' ', '\t']);
        let blank = offset..offset + rest.len() - content.len();
        let is_refused = match self.follows_plain {
            Some(holder) => holder.indent.is_some_and(|indent| self.column(offset) <= indent),
            None => !self.is_in_flow(),
        };
        if is_refused && content.is_empty() {
            self.report(blank.clone(), "a tab on a line that is otherwise empty", "remove it", Some(String::new()));
        } else if is_refused {
            // Elsewhere, how many spaces a tab stands for decides what the line belongs to.
            let is_width_free = content.starts_with('#') || self.slice(0..offset).ends_with('-');
            let spaces = is_width_free.then(|| " ".repeat(blank.len()));
            self.report(blank.clone(), "a tab as indentation", "indent with spaces", spaces);
        }
        blank.end
    }

    fn tabs_in_plain(&mut self, span: &Span) {
        for line_break in memchr::memchr_iter(b'\n', self.slice(span.clone()).as_bytes()) {
            let line = self.slice(span.start + line_break + 1..span.end).trim_start_matches(' ');
            if line.starts_with('\t') {
                self.tab(span.end - line.len());
            }
        }
    }

    fn anchor(&mut self, offset: usize) -> usize {
        let name = offset + 1..self.word_end(offset);
        if !self.slice(name.clone()).bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)) {
            self.report(
                name.clone(),
                "this name of an anchor",
                "use only ASCII letters, digits, \"_\" and \"-\"",
                None,
            );
        }
        name.end
    }

    fn separator(&mut self, offset: usize) -> usize {
        let after = self.slice(offset + 3..line_end(self.text, offset)).trim_start();
        if !after.is_empty() && !after.starts_with('#') {
            self.report(offset..offset + 3, "text on the line of a \"---\"", "move it to the next line", None);
        }
        offset + 3
    }

    fn plain_in_flow(&mut self, value: &str, span: &Span) {
        if value.contains('?') || value.starts_with(':') {
            let what = if value.contains('?') { "holds \"?\"" } else { "starts with \":\"" };
            let what = format!("unquoted text inside {{ }} or [ ] that {what}");
            let help = format!("quote it: {}", quoted(value));
            if value.starts_with('?') {
                // kubectl may read this, as a key without its question mark. Quotes would then change the value.
                let problem = "kubectl takes a \"?\" at the start of unquoted text for the mark of a key";
                self.faults.push(ReadError::new(span, problem, help));
            } else {
                self.report(span.clone(), &what, help, Some(double_quoted(value)));
            }
        }
        if let [b':', b'[' | b'{', ..] = self.slice(span.end..self.text.len()).as_bytes() {
            let what = "a colon with no space after it as the end of a key";
            self.report(span.end..span.end + 1, what, "add the space", Some(": ".into()));
        }
    }

    /// kubectl wants a key and its colon on one line, unless a `?` marks the key.
    fn key_in_flow(&mut self, key: &Span) {
        let rest = self.slice(key.end..self.text.len());
        let gap = key.end..self.text.len() - rest.trim_ascii_start().len();
        let is_key = self.slice(gap.end..self.text.len()).starts_with(':');
        if !is_key
            || self.slice(key.clone()).starts_with('?')
            || self.find_in_gap(self.end..key.start, &['?']).is_some()
        {
            return;
        }
        if self.slice(key.clone()).contains(['\n', '\r']) {
            let help = "put it on one line, or add the comma that is missing between its lines";
            self.report(key.clone(), "a key that spans lines", help, None);
        } else if self.slice(gap.clone()).contains('\n') {
            self.report(gap, "a key whose colon stands on a later line", "join the lines", Some(String::new()));
        }
    }

    fn escapes(&mut self, value: &str, span: &Span) {
        let mut rest = self.slice(span.clone());
        while let Some((_, escape)) = rest.split_once('\\') {
            let (what, help) = match escape.as_bytes() {
                [b'/', ..] => ("JSON's escape \"\\/\" in YAML", "write \"/\" alone"),
                [b'u', b'd' | b'D', b'8'..=b'9' | b'a'..=b'f' | b'A'..=b'F', ..] => {
                    ("JSON's pair of \"\\u\" escapes in YAML", "write the character itself")
                }
                _ => {
                    rest = escape.strip_prefix('\\').unwrap_or(escape);
                    continue;
                }
            };
            return self.report(span.clone(), what, help, Some(double_quoted(value)));
        }
    }

    fn old_line_breaks(&mut self, span: &Span) {
        let text = self.slice(span.clone());
        if let Some((index, found)) = (!text.is_ascii()).then(|| text.match_indices(OLD_LINE_BREAKS).next()).flatten() {
            let code = found.chars().next().map_or(0, u32::from);
            let help = format!("remove it, or write it as \\u{code:04X} in double quotes");
            let at = span.start + index;
            self.report(at..at + found.len(), &format!("U+{code:04X}, which it takes for a line break"), help, None);
        }
    }

    fn report(&mut self, span: Span, what: &str, help: impl Into<String>, repair: Option<String>) {
        self.faults.push(ReadError { repair, ..ReadError::new(&span, format!("kubectl cannot read {what}"), help) });
    }
}
