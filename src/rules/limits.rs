//! The limits that the catalog sets on one value, as rules or as advice.

use super::screen::effects;
use super::types;
use crate::catalog::{Expected, Kind, Limits, Prop};
use crate::finding::{Advice, Code, Draft, Findings};
use crate::text::{CHOICE_LIMIT, quoted};
use crate::value::syntax::{has_line_break, is_longer_than};
use crate::value::{At, Json, Map, Value};

#[derive(Clone, Copy, PartialEq)]
enum Breach {
    Missing,
    NotOneOf,
    OutOfRange,
    WrongFormat,
    PatternMismatch,
    TooLong(usize),
    TooManyItems(usize),
    LineBreak,
}

pub fn check_absent(prop: &Prop, at: At, out: &mut Findings) {
    // The component matters only for a number that is out of range.
    report(Kind::Other, prop, at, |limits| limits.needs_value().then_some(Breach::Missing), out);
}

/// Checks a value that is known to be of the prop's type.
pub fn check(component_kind: Kind, prop: &Prop, value: Json, out: &mut Findings) {
    if !value.is_list() {
        return report(component_kind, prop, value.into(), |limits| scalar_breach(limits, value.value()), out);
    }
    report(component_kind, prop, value.into(), |limits| list_breach(limits, value), out);
    for (limits, code) in [(&prop.rules, Code::DuplicateName), (&prop.advice, Code::Repeated)] {
        if let Some(key) = &limits.unique_by {
            check_unique(value, key, code, out);
        }
    }
}

pub fn accepts(prop: &Prop, scalar: Value) -> bool {
    [&prop.rules, &prop.advice].iter().all(|limits| scalar_breach(limits, scalar).is_none())
}

/// Says what a prop takes, for a value of the wrong type, unless correcting the type is enough.
pub fn add_help_for_wrong_type<'a, 's>(
    finding: Draft<'a, 's>,
    prop: &Prop,
    value: Json,
    expected: Expected,
) -> Draft<'a, 's> {
    let as_text = (value.is_scalar() && expected == Expected::String).then(|| value.to_value().to_string());
    let meant = types::meant(value, expected).or(as_text.as_deref().map(Value::String));
    match prop.rules.wanted(CHOICE_LIMIT).or_else(|| prop.advice.wanted(CHOICE_LIMIT)) {
        Some(wanted) if !meant.is_some_and(|meant| accepts(prop, meant)) => {
            let unquoted = if value.as_str().is_some() { ", without quotes" } else { "" };
            finding.help(format!("use {wanted}{unquoted}"))
        }
        _ => finding,
    }
}

/// Reports a breach of the prop's rules, or else of its advice, but never both.
fn report(
    component_kind: Kind,
    prop: &Prop,
    at: At,
    breach_of: impl Fn(&Limits) -> Option<Breach>,
    out: &mut Findings,
) {
    if let Some(breach) = breach_of(&prop.rules) {
        let code = match breach {
            Breach::Missing => Code::MissingValue,
            Breach::NotOneOf | Breach::OutOfRange => Code::InvalidValue,
            Breach::WrongFormat | Breach::PatternMismatch => Code::InvalidFormat,
            Breach::TooLong(_) | Breach::TooManyItems(_) => Code::TooLong,
            Breach::LineBreak => Code::LineBreak,
        };
        out.add(code, at, |finding| word(finding, breach, code, prop, &prop.rules, at.value()));
    } else if let Some(breach) = breach_of(&prop.advice) {
        let code = match breach {
            Breach::Missing if prop.names_action => Code::NoAction,
            Breach::Missing => Code::IncompleteItem,
            Breach::NotOneOf | Breach::OutOfRange => Code::UnlistedValue,
            _ => Code::SuspectValue,
        };
        out.add(code, at, |finding| {
            let value = at.value();
            let finding = word(finding, breach, code, prop, &prop.advice, at.value());
            match effects::of_number(component_kind, &prop.advice, value) {
                Some(effect) => finding.problem(format!("{} is out of range, so {effect}", value.to_value())),
                None => finding,
            }
        });
    }
}

fn scalar_breach(limits: &Limits, value: Value) -> Option<Breach> {
    let out_of_range = |number: f64| {
        let is_out = limits.min.is_some_and(|min| number < min) || limits.max.is_some_and(|max| number > max);
        is_out.then_some(Breach::OutOfRange)
    };
    match value {
        Value::String("") => (limits.not_empty || limits.not_blank).then_some(Breach::Missing),
        Value::String(text) if limits.not_blank && text.trim().is_empty() => Some(Breach::Missing),
        Value::String(text) if !limits.one_of.is_empty() && !limits.one_of.contains(text) => Some(Breach::NotOneOf),
        Value::String(text) if limits.format.is_some_and(|format| !(format.accepts)(text)) => Some(Breach::WrongFormat),
        Value::String(text) => match limits.max_length.filter(|limit| is_longer_than(text, *limit)) {
            Some(limit) => Some(Breach::TooLong(limit)),
            None if limits.single_line && has_line_break(text) => Some(Breach::LineBreak),
            None => limits.pattern.as_ref().filter(|pattern| !pattern.is_match(text)).map(|_| Breach::PatternMismatch),
        },
        Value::Integer(number) => out_of_range(number as f64),
        Value::Float(number) => out_of_range(number),
        _ => None,
    }
}

fn list_breach(limits: &Limits, list: Json) -> Option<Breach> {
    let is_missing = limits.not_empty && !list.has_items();
    let too_many = limits.max_items.filter(|limit| list.items().count() > *limit).map(Breach::TooManyItems);
    is_missing.then_some(Breach::Missing).or(too_many)
}

fn word<'a, 's>(
    finding: Draft<'a, 's>,
    breach: Breach,
    code: Code,
    prop: &Prop,
    limits: &Limits,
    value: Json,
) -> Draft<'a, 's> {
    let text = value.as_str().unwrap_or_default();
    match breach {
        Breach::Missing => missing(finding, code, prop, value),
        Breach::NotOneOf | Breach::OutOfRange | Breach::WrongFormat => {
            let shown = value.as_str().map_or_else(|| value.to_value().to_string(), |text| quoted(text).to_string());
            let problem = match limits.format {
                Some(format) if breach == Breach::WrongFormat => format!("{shown} is not {}", format.noun),
                _ if code == Code::UnlistedValue && breach == Breach::OutOfRange => format!("{shown} is out of range"),
                _ if code == Code::UnlistedValue => {
                    format!("{shown} is not a known value, so it renders as the default")
                }
                _ => format!("{shown} is not allowed"),
            };
            let wanted = limits.wanted(CHOICE_LIMIT).unwrap_or_default();
            finding.problem(problem).guess(limits.choices()).help(format!("use {wanted}"))
        }
        Breach::PatternMismatch => {
            let about = Some(prop.description.trim_end_matches('.')).filter(|about| !about.is_empty());
            let about = about.map(|about| format!(" ({about})")).unwrap_or_default();
            finding
                .problem(format!("{} does not have the expected form", quoted(text)))
                .help(format!("use {}{about}", limits.wanted_by_pattern().unwrap_or_default()))
        }
        Breach::TooLong(limit) => too_long(finding, text, limit),
        Breach::TooManyItems(limit) => {
            let count = value.items().count();
            finding
                .predicate(format!("has {count} items, over the limit of {limit}"))
                .help(format!("remove {}", count - limit))
        }
        Breach::LineBreak => finding.predicate("holds a line break").advise(Advice::WriteOneLine),
    }
}

fn missing<'a, 's>(finding: Draft<'a, 's>, code: Code, prop: &Prop, value: Json) -> Draft<'a, 's> {
    let state = match value.as_str() {
        _ if value.is_null() => "is missing",
        None | Some("") => "is empty",
        Some(_) => "is blank",
    };
    let effect = match code {
        Code::NoAction => ", so the control does nothing",
        Code::IncompleteItem => ", so the item means nothing",
        _ => "",
    };
    let wanted = prop.rules.wanted(CHOICE_LIMIT).or_else(|| prop.advice.wanted(CHOICE_LIMIT));
    let help = match (wanted, prop.description.trim_end_matches('.')) {
        (Some(wanted), _) => format!("set it to {wanted}"),
        _ if prop.names_action => finding.words(Advice::NameAnAction).to_owned(),
        (None, "") => {
            format!("set it to {}", prop.shape.expected().map_or("a value", |component_kind| component_kind.name()))
        }
        (None, description) => {
            let (first, rest) = description.split_at(description.ceil_char_boundary(1));
            format!("set it: {}{rest}", first.to_lowercase())
        }
    };
    finding.predicate(format!("{state}{effect}")).help(help)
}

pub fn too_long<'a, 's>(finding: Draft<'a, 's>, text: &str, limit: usize) -> Draft<'a, 's> {
    let length = text.chars().count();
    finding
        .predicate(format!("is {length} characters long, over the limit of {limit}"))
        .help(format!("shorten it by {}", length - limit))
}

fn check_unique(list: Json, key: &str, code: Code, out: &mut Findings) {
    let mut seen = Map::default();
    for (index, value) in list.items().map(|item| item.get(key)).enumerate() {
        let Some(name) = value.as_str().filter(|name| !name.is_empty()) else { continue };
        let (first, first_value) = *seen.entry(name).or_insert((index, value));
        if first != index {
            out.add(code, value, |finding| {
                finding
                    .problem(format!("{} is already the {key} of item [{first}]", quoted(name)))
                    .related("first here", first_value)
                    .help("rename or remove one")
            });
        }
    }
}
