//! The small languages inside strings: names, formats, selectors and prompts.

use std::borrow::Cow;

use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use super::Span;

pub const MAX_TOOL_NAME: usize = 128;
pub const MAX_ACTION_NAME: usize = 64;
pub const MAX_PROMPT: usize = 2000;
pub const MAX_LABEL: usize = 63;
const MAX_SELECTOR_BYTES: usize = 256;
const MAX_SELECTOR_SEGMENTS: usize = 16;

fn is_tool_character(character: char) -> bool {
    matches!(character, 'a'..='z' | '0'..='9' | '_' | '-')
}

pub fn is_tool_name(name: &str) -> bool {
    (1..=MAX_TOOL_NAME).contains(&name.len()) && name.bytes().all(|byte| is_tool_character(byte.into()))
}

/// The key that the platform makes of a raw tool name.
pub fn tool_key(raw: &str) -> Cow<'_, str> {
    if is_tool_name(raw) {
        return raw.into();
    }
    let lowered = raw.chars().take(MAX_TOOL_NAME).map(|character| character.to_ascii_lowercase());
    lowered.map(|character| if is_tool_character(character) { character } else { '-' }).collect()
}

/// Whether text holds something that a template tool is yet to fill in, such as `${TEAM}` or `{{ .Values.team }}`.
pub fn looks_unrendered(text: &str) -> bool {
    let is_variable =
        text.strip_prefix('$').is_some_and(|name| name.starts_with(|first: char| first.is_ascii_uppercase()));
    is_variable || ["${", "$(", "{{", "{%", "<%", "<path:"].iter().any(|start| text.contains(start))
}

/// Whether text starts as a list or an object does.
pub fn looks_like_json(text: &str) -> bool {
    text.trim_start().starts_with(['[', '{'])
}

pub fn is_action_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.' | '-')
}

pub fn is_action_name(name: &str) -> bool {
    (1..=MAX_ACTION_NAME).contains(&name.len()) && name.bytes().all(|byte| is_action_character(byte.into()))
}

/// Lower-case letters and digits, with `-` between them.
pub fn is_dns_part(text: &str) -> bool {
    !text.is_empty()
        && !text.starts_with('-')
        && !text.ends_with('-')
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

pub fn is_label(text: &str) -> bool {
    text.len() <= MAX_LABEL && is_dns_part(text)
}

/// Whether it can be the name of an object.
pub fn is_subdomain(text: &str) -> bool {
    text.len() <= crate::resource::MAX_NAME && text.split('.').all(is_dns_part)
}

pub fn is_session_ref(text: &str) -> bool {
    text.split_once('/').is_some_and(|(namespace, name)| is_label(namespace) && is_label(name))
}

pub fn is_artifact_id(text: &str) -> bool {
    let is_digit = |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
    text.strip_prefix("artifact-").is_some_and(|id| id.len() == 16 && id.bytes().all(is_digit))
}

/// RFC 3339, less what the platform's parser refuses: another separator, `z` and a leap second.
pub fn is_timestamp(text: &str) -> bool {
    is_any_rfc_3339(text) && text.get(17..19) != Some("60") && !text.contains(['t', 'z'])
}

/// The parser would take any character between date and time.
pub fn is_any_rfc_3339(text: &str) -> bool {
    matches!(text.get(10..11), Some("T" | "t")) && OffsetDateTime::parse(text, &Rfc3339).is_ok()
}

pub fn is_date_or_timestamp(text: &str) -> bool {
    is_any_rfc_3339(text) || (text.len() == 10 && is_timestamp(&format!("{text}T00:00:00Z")))
}

pub fn is_longer_than(text: &str, limit: usize) -> bool {
    text.len() > limit && text.chars().count() > limit
}

pub fn has_line_break(text: &str) -> bool {
    text.contains(['\r', '\n'])
}

/// Returns what is wrong with a binding's `select`, if anything.
pub fn selector_fault(selector: &str) -> Option<String> {
    if selector.is_empty() {
        return None;
    }
    if selector.len() > MAX_SELECTOR_BYTES {
        return Some(format!("is {} bytes long, over the limit of {MAX_SELECTOR_BYTES}", selector.len()));
    }
    let mut segments = 0;
    for segment in selector.split('.') {
        segments += 1;
        let key = segment.strip_suffix("[]").unwrap_or(segment);
        if key.is_empty() {
            return Some("has a segment with no key".into());
        }
        if key.contains(['[', ']']) {
            return Some("has brackets other than one \"[]\" after a key".into());
        }
    }
    (segments > MAX_SELECTOR_SEGMENTS)
        .then(|| format!("has {segments} segments, over the limit of {MAX_SELECTOR_SEGMENTS}"))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Braces<'a> {
    /// `{name}`
    Placeholder(&'a str),
    /// `{{name}}`, which the platform does not check.
    Doubled(&'a str),
}

/// Scans from each `{` to the next `}`, as the platform does.
pub fn prompt_braces(prompt: &str) -> impl Iterator<Item = Braces<'_>> {
    placed_braces(prompt).map(|(braces, _)| braces)
}

/// Returns what [`prompt_braces`] does, with the span of each, braces included.
pub fn placed_braces(prompt: &str) -> impl Iterator<Item = (Braces<'_>, Span)> {
    let is_name = |text: &str| !text.is_empty() && !text.contains('{');
    let mut rest = prompt;
    std::iter::from_fn(move || {
        loop {
            let (inside, after) = rest.split_once('{')?.1.split_once('}')?;
            rest = after;
            let end = prompt.len() - after.len();
            if is_name(inside) {
                return Some((Braces::Placeholder(inside), end - inside.len() - 2..end));
            }
            if let Some((before, name)) = inside.rsplit_once('{')
                && (before.is_empty() || before.ends_with('{'))
                && is_name(name)
                && after.starts_with('}')
            {
                return Some((Braces::Doubled(name), end - name.len() - 3..end + 1));
            }
        }
    })
}

/// Returns each `{text}` that holds no other brace, with what stands before it. The browser fills in just these.
pub fn innermost_braces(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split_inclusive('}').filter_map(|part| part.strip_suffix('}')?.rsplit_once('{'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timestamps_follow_the_platform() {
        for good in ["2024-02-29T23:59:59Z", "0000-01-01T00:00:00.1234567890123-23:59"] {
            assert!(is_timestamp(good), "{good}");
        }
        let bad = [
            "2016-12-31T23:59:60Z",
            "2026-01-05T08:00:00,5Z",
            "2026-01-05T08:00:00+24:00",
            "2026-01-05T08:00:00+00:60",
        ];
        for bad in bad {
            assert!(!is_timestamp(bad), "{bad}");
        }
    }

    #[test]
    fn a_prompt_is_scanned_from_each_brace_to_the_next() {
        let found: Vec<_> = prompt_braces("} {a} {} {{b}} {c{d} { e } {f").collect();
        assert_eq!(found, [Braces::Placeholder("a"), Braces::Doubled("b"), Braces::Placeholder(" e ")]);
    }
}
