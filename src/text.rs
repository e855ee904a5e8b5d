//! Puts users' text into messages so that it stays text: escaped, on one line and short.

use std::fmt::{self, Display, Write};

/// The limit is long enough for any action name or DNS label.
pub const QUOTE_LIMIT: usize = 64;

/// How many names a message lists before it counts the rest.
pub const LIST_LIMIT: usize = 8;

/// How many it lists where they are the values to choose from.
pub const CHOICE_LIMIT: usize = 40;

const PATH_LIMIT: usize = 4096;

pub fn quoted(text: &str) -> impl Display {
    quoted_up_to(text, QUOTE_LIMIT)
}

pub fn quoted_up_to(text: &str, limit: usize) -> impl Display {
    fmt::from_fn(move |out| {
        out.write_char('"')?;
        write_escaped(out, text, limit, |character| character == '\'')?;
        out.write_char('"')
    })
}

/// Escapes text that stands without quotes, such as a file name or another program's message.
pub fn escaped(text: &str, limit: usize) -> impl Display {
    fmt::from_fn(move |out| write_escaped(out, text, limit, |character| "'\"\\".contains(character)))
}

pub fn file_name(path: &str) -> impl Display {
    escaped(path, PATH_LIMIT)
}

/// Escapes only what steers a terminal, so that a sentence keeps its accents and joiners.
pub fn prose(text: &str, limit: usize) -> impl Display {
    let is_inert = |character: char| {
        !character.is_control() && !matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    fmt::from_fn(move |out| write_escaped(out, text, limit, is_inert))
}

/// Prose with each run of white space as one space.
pub fn one_line(text: &str, limit: usize) -> String {
    prose(&text.split_whitespace().collect::<Vec<_>>().join(" "), limit).to_string()
}

/// Returns a text without the byte-order mark that some editors put first.
pub fn without_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

fn write_escaped(out: &mut fmt::Formatter, text: &str, limit: usize, keep: fn(char) -> bool) -> fmt::Result {
    let plain = |byte: u8| byte.is_ascii_graphic() && !matches!(byte, b'"' | b'\\');
    if text.len() <= limit && text.bytes().all(plain) {
        return out.write_str(text);
    }
    let mut characters = text.chars();
    for character in characters.by_ref().take(limit) {
        if character.is_alphanumeric() || keep(character) {
            out.write_char(character)?;
        } else {
            write!(out, "{}", character.escape_debug())?;
        }
    }
    if characters.next().is_some() {
        out.write_char('…')?;
    }
    Ok(())
}

/// `"a", "b" or "c"`, with `conjunction` before the last.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>, conjunction: &str) -> String {
    listed_up_to(names, conjunction, LIST_LIMIT)
}

pub fn listed_up_to<'a>(names: impl IntoIterator<Item = &'a str>, conjunction: &str, limit: usize) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(limit);
    let mut parts: Vec<String> = shown.map(|name| quoted_up_to(name, 128).to_string()).collect();
    match names.count() {
        0 => {}
        rest => parts.push(format!("{rest} more")),
    }
    match parts.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, first)) => format!("{} {conjunction} {last}", first.join(", ")),
        None => String::new(),
    }
}

/// `1 error`, `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_and_direction_characters_are_escaped() {
        let text = "it's\n\"é\"\u{1b}[0m\u{202e}\u{85}";
        assert_eq!(quoted(text).to_string(), r#""it's\n\"é\"\u{1b}[0m\u{202e}\u{85}""#);
    }

    #[test]
    fn prose_keeps_marks_and_joiners() {
        let sentence = "Cafe\u{301} नमस्ते 👨\u{200d}🔬";
        assert_eq!(prose(sentence, 64).to_string(), sentence);
        assert_eq!(prose("\u{1b}[0m\u{202e}", 64).to_string(), r"\u{1b}[0m\u{202e}");
    }

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!(quoted_up_to("ééé", 2).to_string(), "\"éé…\"");
    }
}
