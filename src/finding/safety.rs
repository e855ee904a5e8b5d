//! Decides how safe an edit is from what it does to a value. No rule has a say in that.

use serde_json::Value as Owned;

use crate::value::syntax::{looks_like_json, looks_unrendered};
use crate::value::yaml::scalar;
use crate::value::{Json, Value};

/// A float holds this many decimal digits exactly.
const EXACT_DIGITS: usize = 15;

/// Whether a fix can change what the author meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Safety {
    /// The fix changes only a value's type or its ASCII letter case, or puts a list around it.
    Safe,
    /// The fix is a good guess, such as the nearest name.
    Unsafe,
}

/// The effect is what an edit does to the value that kubectl reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// The text stays as it was typed, and is read as another type.
    Retypes,
    /// Only the letter case changes, or a list is put around the value. That is safe at the finding's own place.
    Respells,
    /// The value becomes another.
    Changes,
    /// The edit would destroy something that cannot be told from the result, so there is no fix at all.
    Destroys,
}

impl Effect {
    pub fn of_replacing(old: Json, new: &Owned) -> Effect {
        match (old.value(), new) {
            (Value::String(old), Owned::String(new)) => Effect::of_respelling(old, new),
            (Value::String(old), Owned::Bool(_) | Owned::Number(_)) if spells(old, new) => Effect::Retypes,
            (Value::Boolean(_) | Value::Integer(_) | Value::Float(_), Owned::String(new)) if *new == as_text(old) => {
                Effect::Retypes
            }
            _ => Effect::Changes,
        }
    }

    pub fn of_renaming(key: Json, new: &str) -> Effect {
        if key.as_typed() == Some(new) {
            Effect::Retypes
        } else {
            Effect::of_respelling(key.as_str().unwrap_or_default(), new)
        }
    }

    /// A placeholder may stand for a whole list, and JSON text may hold one.
    pub fn of_wrapping(value: Json) -> Effect {
        match value.as_str() {
            Some(text) if looks_unrendered(text) || looks_like_json(text) => Effect::Destroys,
            _ => Effect::Respells,
        }
    }

    fn of_respelling(old: &str, new: &str) -> Effect {
        if looks_unrendered(old) || looks_like_json(old) {
            Effect::Destroys
        } else if old.eq_ignore_ascii_case(new) {
            Effect::Respells
        } else {
            Effect::Changes
        }
    }
}

/// Returns a number or boolean as the author typed it, or else as JSON writes it.
pub fn as_text(value: Json) -> String {
    value.as_typed().map_or_else(|| value.to_value().to_string(), str::to_owned)
}

/// Whether text is this number or boolean, both to a person and to YAML. `"010"` is not: YAML reads it as 8.
pub fn spells(text: &str, value: &Owned) -> bool {
    match scalar::resolve(text) {
        Ok(Some(Value::Boolean(flag))) => *value == flag,
        Ok(Some(Value::Integer(number))) => text.parse() == Ok(number) && *value == number,
        Ok(Some(Value::Float(number))) => {
            let digits = text.trim_start_matches(['+', '-', '0', '.']).bytes().filter(u8::is_ascii_digit).count();
            let is_exact = digits <= EXACT_DIGITS || number.to_string() == text;
            is_exact && text.parse() == Ok(number) && *value == number
        }
        _ => false,
    }
}
