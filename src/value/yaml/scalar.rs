//! How a scalar is written, and what an unquoted one means to kubectl, whose reader follows YAML 1.1.

use crate::value::{Json, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Block,
}

/// Infinity and NaN, which YAML has and JSON does not.
pub struct NotFinite;

/// Returns the value that unquoted text stands for, or `None` when the text is a string.
pub fn resolve(text: &str) -> Result<Option<Value<'static>>, NotFinite> {
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Some(Value::Boolean(true)),
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Some(Value::Boolean(false))
        }
        ".nan" | ".NaN" | ".NAN" => return Err(NotFinite),
        _ if matches!(text.strip_prefix(['+', '-']).unwrap_or(text), ".inf" | ".Inf" | ".INF") => {
            return Err(NotFinite);
        }
        _ if text.starts_with("._") => None,
        _ if text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) => {
            let digits = text.replace('_', "");
            integer(&digits).or_else(|| digits.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Float))
        }
        _ => None,
    })
}

/// How unquoted text is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Scalars {
    AsKubectl,
    /// In a file that stands for JSON, `NO`, `02134` and every key stay the text that was typed.
    AsJson,
}

/// Whether unquoted text is a boolean, a null or a number to anyone who reads it, and not only to YAML 1.1.
pub fn is_plainly_typed(text: &str) -> bool {
    let is_word = ["", "~", "null", "true", "false"].iter().any(|word| word.eq_ignore_ascii_case(text));
    is_word || text.parse::<serde_json::Number>().is_ok()
}

/// Whether YAML read a key as a boolean or number, so that `on` has become `true`.
pub fn is_retyped(key: Json) -> bool {
    key.source().is_some_and(|typed| matches!(resolve(typed), Ok(Some(_))))
}

/// Whether a value or key is a word such as `y`, `no` or `on`, which kubectl reads as a boolean.
pub fn is_bare_boolean(value: Json) -> bool {
    let is_other_word = |typed: &&str| !typed.eq_ignore_ascii_case("true") && !typed.eq_ignore_ascii_case("false");
    value.source().filter(is_other_word).is_some_and(|typed| matches!(resolve(typed), Ok(Some(Value::Boolean(_)))))
}

fn integer(text: &str) -> Option<Value<'static>> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    // Rust would take a second sign.
    if digits.starts_with('+') {
        return None;
    }
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok()?);
    let number = if text.starts_with('-') { -magnitude } else { magnitude };
    Some(i64::try_from(number).map_or(Value::Float(number as f64), Value::Integer))
}
