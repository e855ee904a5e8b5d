//! Spells values so that both our reader and kubectl read them back.

use std::fmt::Write;

use serde_json::Value;

use super::scalar;

/// Valid in JSON too.
pub fn double_quoted(text: &str) -> String {
    let mut out = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            _ if needs_escape(character) => _ = write!(out, "\\u{:04x}", u32::from(character)),
            _ => out.push(character),
        }
    }
    out + "\""
}

fn needs_escape(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

pub fn single_quoted(text: &str) -> String {
    if text.contains(needs_escape) { double_quoted(text) } else { format!("'{}'", text.replace('\'', "''")) }
}

/// Spells a string, without quotes where that is sure to read back as the same string.
pub fn string(text: &str, is_in_flow: bool) -> String {
    let is_plain = text.starts_with(|first: char| first.is_alphanumeric() || "_$/(".contains(first))
        && !text.ends_with([' ', ':'])
        && !text.contains(needs_escape)
        && !text.contains(": ")
        && !text.contains(" #")
        && (!is_in_flow || !text.contains([',', '[', ']', '{', '}', '?']))
        && matches!(scalar::resolve(text), Ok(None));
    if is_plain { text.to_owned() } else { double_quoted(text) }
}

/// Spells a value on one line. `as_json` quotes every string.
pub fn inline(value: &Value, is_in_flow: bool, as_json: bool) -> String {
    let spell = |text: &str, is_in_flow| if as_json { double_quoted(text) } else { string(text, is_in_flow) };
    match value {
        Value::String(text) => spell(text, is_in_flow),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(|item| inline(item, true, as_json)).collect::<Vec<_>>().join(", "))
        }
        Value::Object(entries) => {
            let entry = |(key, value): (&String, _)| format!("{}: {}", spell(key, true), inline(value, true, as_json));
            format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}
