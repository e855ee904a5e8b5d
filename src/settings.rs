//! Typed settings out of a YAML mapping, for catalog and policy files.

use crate::finding::suggest::question;
use crate::text::{listed, one_line, quoted};
use crate::value::file::ReadError;
use crate::value::yaml::scalar::is_retyped;
use crate::value::{Document, Json, Value};

const MAX_DESCRIPTION: usize = 1000;

pub fn fault(at: Json, problem: impl Into<String>, help: impl Into<String>) -> ReadError {
    let is_block = at.source().is_some_and(|source| !source.starts_with(['{', '*']));
    let first_key = if is_block { at.entries().next() } else { None };
    let span = first_key.map_or(at, |(_, first)| first.key()).span().unwrap_or_default();
    ReadError::new(
        &(span.start..if at.is_scalar() || first_key.is_some() { span.end } else { span.start }),
        problem,
        help,
    )
}

/// A file may leave its version out.
pub fn is_of_version(file: Json, what: &str, known: i64) -> Result<(), ReadError> {
    let version = file.get("version");
    if version.is_present() && version.value() != Value::Integer(known) {
        let help = format!("write version: {known} without quotes, or upgrade agentui");
        return Err(fault(version, format!("unknown {what} version"), help));
    }
    Ok(())
}

pub fn has_no_repeated_key(document: &Document) -> Result<(), ReadError> {
    let Some(key) = document.repeated_keys().first().map(|(value, _)| value.key()) else { return Ok(()) };
    Err(fault(key, format!("{} stands twice", quoted(key.as_str().unwrap_or_default())), "keep one"))
}

pub fn mapping<'a>(
    node: Json<'a>,
    what: &str,
) -> Result<impl Iterator<Item = (&'a str, Json<'a>)> + use<'a>, ReadError> {
    if !node.is_object() {
        return Err(fault(node, format!("{what} must be a mapping"), "write key: value pairs, or {}"));
    }
    match node.entries().find(|(_, value)| is_retyped(value.key())) {
        Some((key, value)) => Err(fault(value.key(), format!("YAML reads this key as {key}"), "quote it")),
        None => Ok(node.entries()),
    }
}

/// A mapping whose keys are all known. A null value is an absent one.
#[derive(Clone, Copy)]
pub struct Fields<'a>(pub Json<'a>);

impl<'a> Fields<'a> {
    pub fn of(node: Json<'a>, what: &str, known: &[&str]) -> Result<Self, ReadError> {
        match mapping(node, what)?.find(|(key, _)| !known.contains(key)) {
            Some((key, value)) => {
                let help =
                    question(key, known.iter().copied()).unwrap_or_else(|| format!("use one of {}", known.join(", ")));
                Err(fault(value.key(), format!("{what} has no setting {}", quoted(key)), help))
            }
            None => Ok(Fields(node)),
        }
    }

    pub fn get(self, key: &str) -> Option<Json<'a>> {
        Some(self.0.get(key)).filter(|value| !value.is_null())
    }

    pub fn read<T>(
        self,
        key: &str,
        wanted: &str,
        convert: impl Fn(Json<'a>) -> Option<T>,
    ) -> Result<Option<T>, ReadError> {
        let refuse = |value: Json| {
            let shown =
                value.as_str().map_or_else(|| "this value".into(), |text| format!("the value {}", quoted(text)));
            fault(value, format!("{key} cannot have {shown}"), format!("use {wanted}"))
        };
        self.get(key).map(|value| convert(value).ok_or_else(|| refuse(value))).transpose()
    }

    pub fn boolean(self, key: &str) -> Result<Option<bool>, ReadError> {
        self.read(key, "true or false", |value| match value.value() {
            Value::Boolean(flag) => Some(flag),
            _ => None,
        })
    }

    pub fn flag(self, key: &str) -> Result<bool, ReadError> {
        Ok(self.boolean(key)? == Some(true))
    }

    pub fn one_of<'c>(self, key: &str, choices: &[&'c str]) -> Result<Option<&'c str>, ReadError> {
        let wanted = match choices {
            [] => "a string prop of the items, which declare none".to_owned(),
            _ => listed(choices.iter().copied(), "or"),
        };
        self.read(key, &wanted, |value| choices.iter().copied().find(|choice| value.as_str() == Some(choice)))
    }

    pub fn strings<C: FromIterator<String> + Default>(self, key: &str) -> Result<C, ReadError> {
        let wanted = "a list of strings, with quotes around yes, no, on, off and numbers";
        let strings = self.read(key, wanted, |list| {
            list.has_items().then(|| list.items().map(|item| Some(item.as_str()?.to_owned())).collect())?
        });
        Ok(strings?.unwrap_or_default())
    }

    /// Returns the description on one line, since it goes into messages.
    pub fn description(self) -> Result<String, ReadError> {
        let text = self.read("description", "a string", Json::as_str)?.unwrap_or_default();
        Ok(one_line(text, MAX_DESCRIPTION))
    }
}
