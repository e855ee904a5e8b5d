//! Reads the fields of a class or server. Each function returns `None` for a field that is malformed.
//!
//! Text that a template tool is yet to fill in counts as malformed, since its value is not known.

use crate::value::syntax::looks_unrendered;
use crate::value::yaml::scalar::is_bare_boolean;
use crate::value::{Json, Value};

/// Follows `keys` through objects. A field that is absent is returned as null.
pub fn field<'a>(mut value: Json<'a>, keys: &[&str]) -> Option<Json<'a>> {
    for key in keys {
        if !value.is_object() && !value.is_null() {
            return None;
        }
        value = value.get(key);
    }
    Some(value)
}

/// Reads a boolean, which is false when absent.
pub fn flag(value: Json, keys: &[&str]) -> Option<bool> {
    match field(value, keys)?.value() {
        Value::Null => Some(false),
        Value::Boolean(flag) => Some(flag),
        _ => None,
    }
}

/// Reads a string, which is empty when absent.
pub fn text<'a>(value: Json<'a>, keys: &[&str]) -> Option<&'a str> {
    as_text(field(value, keys)?).filter(|text| !looks_unrendered(text))
}

/// A bare `y` or `no` has a finding of its own. It is read as its boolean, so that it turns off no other check.
fn as_text(value: Json<'_>) -> Option<&str> {
    match value.value() {
        Value::Boolean(true) if is_bare_boolean(value) => Some("true"),
        Value::Boolean(false) if is_bare_boolean(value) => Some("false"),
        _ => value.str_or_empty(),
    }
}

/// Reads a string that must not be absent or empty.
pub fn name<'a>(value: Json<'a>, keys: &[&str]) -> Option<&'a str> {
    text(value, keys).filter(|text| !text.is_empty())
}

/// Reads a list, which is empty when absent.
pub fn list<'a>(value: Json<'a>, keys: &[&str]) -> Option<impl Iterator<Item = Json<'a>> + use<'a>> {
    let list = field(value, keys)?;
    (list.is_list() || list.is_null()).then(|| list.items())
}

pub fn texts<'a>(value: Json<'a>, keys: &[&str]) -> Option<Vec<&'a str>> {
    list(value, keys)?.map(|item| text(item, &[])).collect()
}

/// The strings of a list that are known.
#[derive(Default)]
pub struct KnownTexts<'a> {
    pub texts: Vec<&'a str>,
    /// A list is incomplete where it may come to hold more, as when an item is a placeholder.
    pub is_complete: bool,
}

/// Reads a list of strings, and leaves out its placeholders. Of a malformed list, nothing is known.
pub fn known_texts<'a>(value: Json<'a>, keys: &[&str]) -> KnownTexts<'a> {
    let items = list(value, keys).and_then(|items| items.map(as_text).collect::<Option<Vec<_>>>());
    let Some(mut texts) = items else { return KnownTexts::default() };
    let count = texts.len();
    texts.retain(|text| !looks_unrendered(text));
    KnownTexts { is_complete: texts.len() == count, texts }
}
