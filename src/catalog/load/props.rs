//! A component's props: their types and their limits.

use regex_lite::{Regex, RegexBuilder};

use super::{MAX_NAME, read_successor};
use crate::catalog::format::FORMATS;
use crate::catalog::{Limits, Prop, Props, Shape};
use crate::finding::suggest::is_misspelling;
use crate::settings::{Fields, fault, mapping};
use crate::text::{listed, quoted};
use crate::value::file::ReadError;
use crate::value::syntax::is_longer_than;
use crate::value::{Json, Value};

const TYPES: [&str; 6] = ["string", "integer", "number", "boolean", "list", "object"];

/// Matching costs a string's length times the compiled size, so both of these are small.
const MAX_PATTERN: usize = 512;
const MAX_COMPILED_PATTERN: usize = 64 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Component,
    /// Inside a list or object, where nothing can be bound or drive a parameter.
    Nested,
}

pub fn read_props(node: Json, level: Level) -> Result<Props, ReadError> {
    mapping(node, "props")?.map(|(name, prop)| Ok((name.to_owned(), read_named_prop(name, prop, level)?))).collect()
}

pub fn read_named_prop(name: &str, prop: Json, level: Level) -> Result<Prop, ReadError> {
    if name.is_empty() || name.len() > MAX_NAME || name.contains(char::is_control) {
        return Err(fault(
            prop.key(),
            format!("{} is not a prop name", quoted(name)),
            "use 1 to 64 printable characters",
        ));
    }
    read_prop(prop, level)
}

fn read_prop(node: Json, level: Level) -> Result<Prop, ReadError> {
    let Some(kind) = Fields(node).one_of("type", &TYPES)? else {
        if let Some((typo, value)) = node.entries().find(|(key, _)| *key != "type" && is_misspelling(key, "type")) {
            return Err(fault(
                value.key(),
                format!("a prop has no setting {}", quoted(typo)),
                "did you mean \"type\"?",
            ));
        }
        let help = format!("write it as {{type: string}}, with {} as the type", listed(TYPES, "or"));
        return Err(fault(node, "this has no type", help));
    };
    let limit_keys: &[&str] = match kind {
        "string" => &["required", "notEmpty", "notBlank", "oneOf", "format", "pattern", "maxLength", "singleLine"],
        "integer" | "number" => &["required", "min", "max"],
        "list" => &["required", "notEmpty", "maxItems", "uniqueBy"],
        _ => &["required"],
    };
    let mut known = [&["type", "description", "advice", "deprecated"], limit_keys].concat();
    known.extend((level == Level::Component).then_some("bindable"));
    known.extend(match kind {
        "string" if level == Level::Component => &["namesAction", "drivesParameters"][..],
        "string" => &["namesAction"],
        "list" => &["items"],
        "object" => &["props", "values"],
        _ => &[],
    });
    let fields = Fields::of(node, &format!("this {kind}"), &known)?;

    let inner = |key| fields.get(key).map(|inner| read_prop(inner, Level::Nested).map(Box::new)).transpose();
    let shape = match (kind, fields.get("props"), inner("values")?) {
        ("string", ..) => Shape::String,
        ("integer", ..) => Shape::Integer,
        ("number", ..) => Shape::Number,
        ("boolean", ..) => Shape::Boolean,
        ("list", ..) => Shape::List(inner("items")?.unwrap_or_default()),
        (_, Some(props), None) => Shape::Record(read_props(props, Level::Nested)?),
        (_, None, Some(values)) => Shape::Map(values),
        (_, None, None) => Shape::Object,
        (_, Some(_), Some(_)) => {
            let help = "keep props for fixed keys, or values for free ones";
            return Err(fault(node, "this object has both props and values", help));
        }
    };
    let mut prop = Prop {
        description: fields.description()?,
        shape,
        is_bindable: fields.flag("bindable")?,
        names_action: fields.flag("namesAction")?,
        parameter_suffixes: fields.strings("drivesParameters")?,
        successor: read_successor(fields)?,
        has_limits: limit_keys.iter().chain(&["advice"]).any(|key| fields.get(key).is_some()),
        ..Prop::default()
    };
    prop.rules = read_limits(fields, prop.item_props())?;
    if let Some(advice) = fields.get("advice") {
        prop.advice =
            read_limits(Fields::of(advice, &format!("advice on this {kind}"), limit_keys)?, prop.item_props())?;
    }
    Ok(prop)
}

fn read_limits(fields: Fields, item_props: Option<&Props>) -> Result<Limits, ReadError> {
    let format = fields.one_of("format", &FORMATS.iter().map(|format| format.name).collect::<Vec<_>>())?;
    let string_keys = item_props.into_iter().flatten().filter(|(_, prop)| matches!(prop.shape, Shape::String));
    let string_keys: Vec<&str> = string_keys.map(|(key, _)| key.as_str()).collect();
    let count = |key| {
        fields.read(key, "a whole number, 0 or more", |value| match value.value() {
            Value::Integer(number) => usize::try_from(number).ok(),
            Value::Float(number) if number >= i64::MAX as f64 => Some(usize::MAX),
            _ => None,
        })
    };
    let number = |key| {
        fields.read(key, "a number", |value| match value.value() {
            Value::Integer(number) => Some(number as f64),
            Value::Float(number) => Some(number),
            _ => None,
        })
    };
    let limits = Limits {
        required: fields.flag("required")?,
        not_empty: fields.flag("notEmpty")?,
        not_blank: fields.flag("notBlank")?,
        one_of: fields.strings("oneOf")?,
        format: FORMATS.iter().find(|known| Some(known.name) == format),
        pattern: read_pattern(fields)?,
        max_length: count("maxLength")?,
        single_line: fields.flag("singleLine")?,
        min: number("min")?,
        max: number("max")?,
        max_items: count("maxItems")?,
        unique_by: fields.one_of("uniqueBy", &string_keys)?.map(str::to_owned),
    };
    if limits.min.zip(limits.max).is_some_and(|(min, max)| min > max) {
        return Err(fault(fields.0, "min is above max, so no value can pass", "swap them"));
    }
    Ok(limits)
}

fn read_pattern(fields: Fields) -> Result<Option<Regex>, ReadError> {
    let wanted = format!("a regular expression of at most {MAX_PATTERN} characters, in quotes");
    let text =
        fields.read("pattern", &wanted, |value| value.as_str().filter(|text| !is_longer_than(text, MAX_PATTERN)))?;
    let compiled = text.map(|text| RegexBuilder::new(text).size_limit(MAX_COMPILED_PATTERN).build());
    compiled.transpose().map_err(|error| {
        let help = "keep it short, with no look-around, back-reference or \\p class; maxLength limits a length";
        fault(fields.0.get("pattern"), format!("this pattern cannot be used: {error}"), help)
    })
}
