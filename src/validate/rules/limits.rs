//! The limits that the catalog sets on one value, as rules or as advice.

use crate::catalog::{Limits, Prop};
use crate::json::{Json, Value};
use crate::text::quoted;
use crate::validate::code::Code;
use crate::validate::collector::Collector;
use crate::validate::path::Path;
use crate::validate::syntax::{has_line_break, is_longer_than};
use crate::validate::{Checker, Map};

#[derive(Clone, Copy)]
enum Breach {
    Missing,
    Unlisted,
    OutOfRange,
    Malformed,
    TooLong(usize),
    TooManyItems(usize),
    LineBreak,
}

impl Checker<'_> {
    /// `value` is null or of the prop's type.
    pub(super) fn check_limits(&mut self, prop: &Prop, value: Json, at: &Path) {
        if let Some(breach) = first_breach(&prop.rules, value) {
            let code = match breach {
                Breach::Missing => Code::MissingValue,
                Breach::Unlisted | Breach::OutOfRange => Code::InvalidValue,
                Breach::Malformed => Code::InvalidFormat,
                Breach::TooLong(_) | Breach::TooManyItems(_) => Code::TooLong,
                Breach::LineBreak => Code::LineBreak,
            };
            self.out.add(code, at, |_| word(breach, code, prop, &prop.rules, value));
        } else if let Some(breach) = first_breach(&prop.advice, value) {
            let code = match breach {
                Breach::Missing if prop.names_action => Code::NoAction,
                Breach::Missing => Code::IncompleteItem,
                Breach::Unlisted | Breach::OutOfRange => Code::UnlistedValue,
                _ => Code::SuspectValue,
            };
            self.out.add(code, at, |_| word(breach, code, prop, &prop.advice, value));
        }
        for (limits, code) in [(&prop.rules, Code::DuplicateName), (&prop.advice, Code::Repeated)] {
            if let Some(key) = &limits.unique_by {
                check_unique(value, key, code, at, &mut self.out);
            }
        }
    }
}

fn first_breach(limits: &Limits, value: Json) -> Option<Breach> {
    let out_of_range = |number: f64| {
        let is_out = limits.min.is_some_and(|min| number < min) || limits.max.is_some_and(|max| number > max);
        is_out.then_some(Breach::OutOfRange)
    };
    match value.value() {
        Value::Null => limits.needs_value().then_some(Breach::Missing),
        Value::String("") => (limits.not_empty || limits.not_blank).then_some(Breach::Missing),
        Value::String(text) => {
            if limits.not_blank && text.trim().is_empty() {
                Some(Breach::Missing)
            } else if !limits.one_of.is_empty() && !limits.one_of.iter().any(|allowed| allowed == text) {
                Some(Breach::Unlisted)
            } else if limits.format.is_some_and(|format| !(format.accepts)(text)) {
                Some(Breach::Malformed)
            } else if let Some(limit) = limits.max_length.filter(|limit| is_longer_than(text, *limit)) {
                Some(Breach::TooLong(limit))
            } else {
                (limits.single_line && has_line_break(text)).then_some(Breach::LineBreak)
            }
        }
        Value::Integer(number) => out_of_range(number as f64),
        Value::Float(number) => out_of_range(number),
        Value::List if limits.not_empty && !value.has_items() => Some(Breach::Missing),
        Value::List => limits.max_items.filter(|limit| value.items().count() > *limit).map(Breach::TooManyItems),
        Value::Boolean(_) | Value::Object | Value::TooDeep(_) => None,
    }
}

fn word(breach: Breach, code: Code, prop: &Prop, limits: &Limits, value: Json) -> (String, String) {
    let text = value.as_str().unwrap_or_default();
    let wanted = limits.wanted();
    let shown = match value.value() {
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => format!("{number:?}"),
        _ => quoted(text).to_string(),
    };
    match breach {
        Breach::Missing => {
            let state = match value.value() {
                Value::Null => "is missing",
                _ if text.is_empty() => "is empty",
                _ => "is blank",
            };
            let effect = match code {
                Code::NoAction => ", so the control does nothing",
                Code::IncompleteItem => ", so the item means nothing",
                _ => "",
            };
            let fix = match (wanted, prop.description.trim_end_matches('.')) {
                (Some(wanted), _) => format!("set it to {wanted}"),
                _ if prop.names_action => "set it to the name of an entry of spec.actions".to_owned(),
                (None, "") => format!("set it to {}", prop.shape.expected().map_or("a value", |kind| kind.name())),
                (None, description) => {
                    let (first, rest) = description.split_at(description.ceil_char_boundary(1));
                    format!("set it: {}{rest}", first.to_lowercase())
                }
            };
            (format!("{state}{effect}"), fix)
        }
        Breach::Unlisted | Breach::OutOfRange | Breach::Malformed => {
            let problem = match (limits.format, code) {
                (Some(format), _) if matches!(breach, Breach::Malformed) => format!("{shown} is not {}", format.noun),
                (_, Code::UnlistedValue) => format!("{shown} is not a known value, so it renders as the default"),
                _ => format!("{shown} is not allowed"),
            };
            (problem, format!("use {}", wanted.unwrap_or_default()))
        }
        Breach::TooLong(limit) => too_long(text, limit),
        Breach::TooManyItems(limit) => {
            let count = value.items().count();
            (format!("has {count} items, over the limit of {limit}"), format!("remove {}", count - limit))
        }
        Breach::LineBreak => {
            ("holds a line break".into(), "write it on one line (a YAML block needs \">-\" to end without one)".into())
        }
    }
}

pub fn too_long(text: &str, limit: usize) -> (String, String) {
    let length = text.chars().count();
    (format!("is {length} characters long, over the limit of {limit}"), format!("shorten it by {}", length - limit))
}

fn check_unique(list: Json, key: &str, code: Code, at: &Path, out: &mut Collector) {
    let mut seen = Map::default();
    for (index, item) in list.items().enumerate() {
        let Some(name) = item.get(key).as_str().filter(|name| !name.is_empty()) else { continue };
        let first = *seen.entry(name).or_insert(index);
        if first != index {
            out.add(code, &at.index(index).key(key), |_| {
                (format!("{} is already the {key} of item [{first}]", quoted(name)), "rename or remove one")
            });
        }
    }
}
