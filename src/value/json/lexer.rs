//! The tokens of JSON.

use super::{Reader, Result, SyntaxError};
use crate::value::{Span, Token};

impl<'a> Reader<'a> {
    /// The first byte of the next token.
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match self.byte() {
                // The apiserver sends no white space, so this is the common case.
                Some(byte) if byte > b' ' => return Some(byte),
                Some(b' ' | b'\n' | b'\r' | b'\t') => self.offset += 1,
                other => return other,
            }
        }
    }

    pub(super) fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.byte() == Some(byte) || self.peek() == Some(byte);
        if is_next {
            self.offset += 1;
        }
        is_next
    }

    pub(super) fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(SyntaxError) }
    }

    pub(super) fn slice(&self, span: Span) -> &'a str {
        self.text.get(span).unwrap_or_default()
    }

    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.offset).copied()
    }

    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.offset..).unwrap_or_default()
    }

    /// Returns what stands between a string's quotes, and whether it has escapes.
    #[inline(always)]
    pub(super) fn quoted(&mut self) -> Result<(Span, bool)> {
        self.expect(b'"')?;
        let start = self.offset;
        self.offset += plain_length(self.rest());
        let has_escapes = self.byte() != Some(b'"');
        if has_escapes {
            self.offset += length_to_closing_quote(self.rest())?;
        }
        self.offset += 1;
        Ok((start..self.offset - 1, has_escapes))
    }

    /// `inside` must come from [`Reader::quoted`].
    pub(super) fn unescape(&mut self, inside: Span, out: &mut String) {
        let half_surrogate = unescape(self.slice(inside.clone()), out).map(|offset| inside.start + offset);
        self.unheld.half_surrogate = self.unheld.half_surrogate.or(half_surrogate);
    }

    pub(super) fn word(&mut self) -> Result<Token> {
        let (token, length) = match self.rest() {
            [b't', b'r', b'u', b'e', ..] => (Token::Boolean(true), 4),
            [b'f', b'a', b'l', b's', b'e', ..] => (Token::Boolean(false), 5),
            [b'n', b'u', b'l', b'l', ..] => (Token::Null, 4),
            _ => return Err(SyntaxError),
        };
        self.offset += length;
        Ok(token)
    }

    pub(super) fn number(&mut self) -> Result<Token> {
        let start = self.offset;
        let is_whole = self.number_syntax()?;
        let text = self.slice(start..self.offset);
        if is_whole && let Ok(whole) = text.parse() {
            return Ok(Token::Integer(whole));
        }
        let token = text.parse().ok().filter(|number: &f64| number.is_finite()).map(Token::number);
        self.unheld.huge_number = self.unheld.huge_number.or(token.is_none().then_some(start));
        Ok(token.unwrap_or(Token::Null))
    }

    /// Whether it has neither a fraction nor an exponent.
    #[inline(always)]
    pub(super) fn number_syntax(&mut self) -> Result<bool> {
        self.one_of(b"-");
        if !self.one_of(b"0") {
            self.digits()?;
        }
        let end_of_whole = self.offset;
        if self.one_of(b".") {
            self.digits()?;
        }
        if self.one_of(b"eE") {
            self.one_of(b"+-");
            self.digits()?;
        }
        Ok(self.offset == end_of_whole)
    }

    fn one_of<const N: usize>(&mut self, bytes: &[u8; N]) -> bool {
        let is_next = self.byte().is_some_and(|byte| bytes.contains(&byte));
        if is_next {
            self.offset += 1;
        }
        is_next
    }

    fn digits(&mut self) -> Result<()> {
        let count = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.offset += count;
        if count > 0 { Ok(()) } else { Err(SyntaxError) }
    }
}

/// Returns how many bytes come before a quote, a backslash or a control character.
fn plain_length(bytes: &[u8]) -> usize {
    bytes.iter().position(|byte| matches!(byte, b'"' | b'\\' | ..b' ')).unwrap_or(bytes.len())
}

/// Returns how many bytes come before the end of a string. `bytes` start at an escape inside it.
fn length_to_closing_quote(bytes: &[u8]) -> Result<usize> {
    let mut rest = bytes;
    while rest.first() != Some(&b'"') {
        rest = rest.get(escape_length(rest)?..).unwrap_or_default();
        rest = rest.get(plain_length(rest)..).unwrap_or_default();
    }
    Ok(bytes.len() - rest.len())
}

/// Returns the length of the escape with which `bytes` start.
fn escape_length(bytes: &[u8]) -> Result<usize> {
    match bytes {
        [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => Ok(2),
        [b'\\', b'u', digits @ ..] if code_unit(digits).is_some() => Ok(6),
        _ => Err(SyntaxError),
    }
}

/// Appends the decoded text to `out`. Returns the offset of the first unpaired surrogate, if there is one.
fn unescape(inside: &str, out: &mut String) -> Option<usize> {
    let mut rest = inside;
    let mut half_surrogate = None;
    while let Some((plain, escape)) = rest.split_once('\\') {
        out.push_str(plain);
        let unit_at = |start| code_unit(escape.as_bytes().get(start..)?);
        let (character, length) = match escape.as_bytes().first() {
            Some(b'u') => {
                let next = if escape.get(5..7) == Some("\\u") { unit_at(7) } else { None };
                match char::decode_utf16(unit_at(1).into_iter().chain(next)).next() {
                    Some(Ok(character)) => (character, 6 * character.len_utf16() - 1),
                    _ => {
                        half_surrogate.get_or_insert(inside.len() - escape.len() - 1);
                        (char::REPLACEMENT_CHARACTER, 5)
                    }
                }
            }
            Some(b'b') => ('\u{8}', 1),
            Some(b'f') => ('\u{c}', 1),
            Some(b'n') => ('\n', 1),
            Some(b'r') => ('\r', 1),
            Some(b't') => ('\t', 1),
            other => (other.map_or('\\', |byte| char::from(*byte)), 1),
        };
        out.push(character);
        rest = escape.get(length..).unwrap_or_default();
    }
    out.push_str(rest);
    half_surrogate
}

fn code_unit(digits: &[u8]) -> Option<u16> {
    digits.get(..4)?.iter().try_fold(0, |unit, digit| Some(unit << 4 | char::from(*digit).to_digit(16)? as u16))
}

#[cfg(test)]
mod tests {
    use crate::value::json::Reader;

    #[test]
    fn a_string_ends_where_serde_json_ends_it() {
        let pieces = ["", "a", "é", "\\\"", "\\\\", "\\n", "\\u0022", "\"", "\\", "\u{1f}", "\\x"];
        let mut accepted = 0;
        for (opening, padding) in ["", "\\\""].into_iter().flat_map(|opening| (0..3).map(move |n| (opening, n))) {
            for index in 0..pieces.len().pow(3) {
                let middle = [1, pieces.len(), pieces.len().pow(2)].map(|place| pieces[index / place % pieces.len()]);
                let text = format!("\"{opening}{}{}\"{}", "x".repeat(padding), middle.concat(), " ".repeat(index % 41));
                let mut reader = Reader::new(&text);
                let ours = reader.string().and_then(|string| reader.end().map(|()| string.into_owned())).ok();
                assert_eq!(ours, serde_json::from_str(&text).ok(), "{text}");
                accepted += usize::from(ours.is_some());
            }
        }
        assert!(accepted > 1500, "{accepted}");
    }
}
