//! Typed settings out of a YAML mapping.

use crate::source::{Content, Entry, Fault, Node};
use crate::text::{listed, prose, quoted};
use crate::validate::suggest::{Suggester, did_you_mean};

const MAX_DESCRIPTION: usize = 1000;

pub fn mapping<'n, 'a>(node: &'n Node<'a>, what: &str) -> Result<&'n [Entry<'a>], Fault> {
    let Content::Mapping(entries) = &node.content else {
        return Err(Fault::new(&node.span, format!("{what} must be a mapping"), "write key: value pairs, or {}"));
    };
    for entry in entries.iter() {
        if entry.is_key_retyped {
            return Err(Fault::new(&entry.key_span, format!("YAML reads this key as {}", entry.key), "quote it"));
        }
        if entry.is_repeat {
            return Err(Fault::new(&entry.key_span, format!("{} stands twice", quoted(&entry.key)), "keep one"));
        }
    }
    Ok(entries)
}

/// A mapping whose keys are all known. A null value is an absent one.
#[derive(Clone, Copy)]
pub struct Fields<'n, 'a>(pub &'n Node<'a>);

impl<'n, 'a> Fields<'n, 'a> {
    pub fn of(node: &'n Node<'a>, what: &str, known: &[&str]) -> Result<Self, Fault> {
        match mapping(node, what)?.iter().find(|entry| !known.contains(&&*entry.key)) {
            Some(entry) => {
                let nearest = Suggester::default().nearest(&entry.key, known.iter().copied());
                let fix = nearest.map_or_else(|| format!("use one of {}", known.join(", ")), did_you_mean);
                Err(Fault::new(&entry.key_span, format!("{what} has no setting {}", quoted(&entry.key)), fix))
            }
            None => Ok(Fields(node)),
        }
    }

    pub fn get(self, key: &str) -> Option<&'n Node<'a>> {
        self.0.get(key).filter(|value| !value.is_null())
    }

    pub fn read<T>(
        self,
        key: &str,
        wanted: &str,
        convert: impl Fn(&'n Content) -> Option<T>,
    ) -> Result<Option<T>, Fault> {
        let fault = |value: &Node| {
            let shown =
                value.as_str().map_or_else(|| "this value".into(), |text| format!("the value {}", quoted(text)));
            Fault::new(&value.span, format!("{key} cannot have {shown}"), format!("use {wanted}"))
        };
        self.get(key).map(|value| convert(&value.content).ok_or_else(|| fault(value))).transpose()
    }

    pub fn boolean(self, key: &str) -> Result<Option<bool>, Fault> {
        self.read(key, "true or false", |content| match content {
            Content::Boolean(flag) => Some(*flag),
            _ => None,
        })
    }

    pub fn flag(self, key: &str) -> Result<bool, Fault> {
        Ok(self.boolean(key)? == Some(true))
    }

    pub fn one_of<'c>(self, key: &str, choices: &[&'c str]) -> Result<Option<&'c str>, Fault> {
        let wanted = match choices {
            [] => "a string prop of the items, which declare none".to_owned(),
            _ => listed(choices.iter().copied(), "or"),
        };
        self.read(key, &wanted, |content| match content {
            Content::String(text) => choices.iter().copied().find(|choice| choice == text),
            _ => None,
        })
    }

    pub fn strings(self, key: &str) -> Result<Vec<String>, Fault> {
        let wanted = "a list of strings, with quotes around yes, no, on, off and numbers";
        let strings = self.read(key, wanted, |content| match content {
            Content::List(items) if !items.is_empty() => {
                items.iter().map(|item| Some(item.as_str()?.to_owned())).collect()
            }
            _ => None,
        });
        Ok(strings?.unwrap_or_default())
    }

    /// On one line, since it goes into messages.
    pub fn description(self) -> Result<String, Fault> {
        let text = self.read("description", "a string", |content| match content {
            Content::String(text) => Some(text.split_whitespace().collect::<Vec<_>>().join(" ")),
            _ => None,
        });
        Ok(prose(&text?.unwrap_or_default(), MAX_DESCRIPTION).to_string())
    }
}
