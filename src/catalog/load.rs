//! Reads a catalog file. Every fault has a place and a fix.

use super::format::FORMATS;
use super::{Builtin, Catalog, Component, Limits, Prop, Props, STACK, STRUCTURAL_PREFIX, Shape};
use crate::source::{Content, Entry, Fault, Node, read_objects};
use crate::text::{escaped, listed, quoted};
use crate::validate::suggest::{Suggester, did_you_mean, is_misspelling};

const FORMAT_VERSION: u64 = 1;
const MAX_NAME: usize = 64;
const MAX_DESCRIPTION: usize = 1000;
const TYPES: [&str; 6] = ["string", "integer", "number", "boolean", "list", "object"];

#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    Us,
    User,
}

impl Catalog {
    pub(super) fn load(&mut self, text: &str, author: Author) -> Result<(), Fault> {
        let mut documents = Vec::new();
        read_objects(text, &mut |document| documents.push(document))?;
        if documents.is_empty() {
            return Err(Fault::new(&(0..0), "the catalog is empty", "start it with \"components:\""));
        }
        for document in &documents {
            if let Some(version) = document.get("version")
                && !matches!(&version.content, Content::Number(number) if number.as_u64() == Some(FORMAT_VERSION))
            {
                let fix = format!("write version: {FORMAT_VERSION}, or upgrade agentui");
                return Err(Fault::new(&version.span, "unknown catalog version", fix));
            }
            let file = Fields::of(document, "a catalog", &["version", "components"])?;
            let missing = || Fault::new(&document.span, "the catalog has no components", "add \"components:\"");
            for entry in mapping(file.get("components").ok_or_else(missing)?, "components")? {
                self.load_component(entry, author)?;
            }
        }
        Ok(())
    }

    fn load_component(&mut self, entry: &Entry, author: Author) -> Result<(), Fault> {
        let name = &*entry.key;
        let fault =
            |problem: &str, fix: &str| Err(Fault::new(&entry.key_span, format!("{} {problem}", quoted(name)), fix));
        let is_plain = |character: char| character.is_ascii_alphanumeric() || "_-.:/".contains(character);
        if name.is_empty() || name.len() > MAX_NAME || !name.chars().all(is_plain) {
            return fault(
                "is not a component name",
                "use 1 to 64 letters, digits, \"_\", \"-\", \".\", \":\" and \"/\"",
            );
        }
        if author == Author::User && (name.starts_with(STRUCTURAL_PREFIX) || name == STACK) {
            return fault(
                "cannot be changed",
                "leave ap:stack and oap:* alone, since slots and hooks are built from them",
            );
        }

        let fields = Fields::of(&entry.value, "a component", &["description", "container", "props", "enabled"])?;
        if fields.boolean("enabled")? == Some(false) {
            if self.components.shift_remove(name).is_none() && !self.is_switched_off(name) {
                let fix = Suggester::default().fix(name, self.names(), "remove it");
                return fault("is not in the catalog, so it cannot be switched off", &fix);
            }
            self.switched_off.insert(name.to_owned());
            return Ok(());
        }
        // Replacing it with a component that has no props is not what this means.
        if fields.get("enabled").is_some() && entry.value.entries().len() == 1 {
            return match self.get(name) {
                Some(_) => Ok(()),
                None => fault("has no definition to enable", "give it props, or remove the entry that switches it off"),
            };
        }
        let props =
            fields.get("props").map(|props| read_props(props, Level::Component)).transpose()?.unwrap_or_default();
        let component = Component {
            name: name.to_owned(),
            description: fields.description()?,
            is_container: fields.flag("container")?,
            drives_parameters: props.values().any(|prop| !prop.parameter_suffixes.is_empty()),
            builtin: Builtin::named(name),
            props,
        };
        self.switched_off.shift_remove(name);
        self.components.insert(name.to_owned(), component);
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Component,
    /// Inside a list or object, where nothing can be bound or drive a parameter.
    Nested,
}

fn read_props(node: &Node, level: Level) -> Result<Props, Fault> {
    let read = |entry: &Entry| {
        if entry.key.is_empty() || entry.key.len() > MAX_NAME || entry.key.contains(char::is_control) {
            let problem = format!("{} is not a prop name", quoted(&entry.key));
            return Err(Fault::new(&entry.key_span, problem, "use 1 to 64 printable characters"));
        }
        Ok((entry.key.to_string(), read_prop(&entry.value, level)?))
    };
    mapping(node, "props")?.iter().map(read).collect()
}

fn read_prop(node: &Node, level: Level) -> Result<Prop, Fault> {
    let untyped = Fields(node);
    let Some(kind) = untyped.one_of("type", &TYPES)? else {
        if let Some(typo) =
            node.entries().iter().find(|entry| entry.key != "type" && is_misspelling(&entry.key, "type"))
        {
            return Err(Fault::new(
                &typo.key_span,
                format!("a prop has no setting {}", quoted(&typo.key)),
                did_you_mean("type"),
            ));
        }
        let fix = format!("write it as {{type: string}}, with {} as the type", listed(TYPES, "or"));
        return Err(Fault::new(&node.span, "this has no type", fix));
    };
    let limit_keys: &[&str] = match kind {
        "string" => &["required", "notEmpty", "notBlank", "oneOf", "format", "maxLength", "singleLine"],
        "integer" | "number" => &["required", "min", "max"],
        "list" => &["required", "notEmpty", "maxItems", "uniqueBy"],
        _ => &["required"],
    };
    let mut known = [&["type", "description", "advice"], limit_keys].concat();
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
            let fix = "keep props for fixed keys, or values for free ones";
            return Err(Fault::new(&node.span, "this object has both props and values", fix));
        }
    };
    let mut prop = Prop {
        description: fields.description()?,
        shape,
        is_bindable: fields.flag("bindable")?,
        names_action: fields.flag("namesAction")?,
        parameter_suffixes: fields.strings("drivesParameters")?,
        ..Prop::default()
    };
    prop.rules = read_limits(fields, prop.item_props())?;
    if let Some(advice) = fields.get("advice") {
        prop.advice =
            read_limits(Fields::of(advice, &format!("advice on this {kind}"), limit_keys)?, prop.item_props())?;
    }
    Ok(prop)
}

fn read_limits(fields: Fields, item_props: Option<&Props>) -> Result<Limits, Fault> {
    let format = fields.one_of("format", &FORMATS.iter().map(|format| format.name).collect::<Vec<_>>())?;
    let string_keys = item_props.into_iter().flatten().filter(|(_, prop)| matches!(prop.shape, Shape::String));
    let string_keys: Vec<&str> = string_keys.map(|(key, _)| key.as_str()).collect();
    let count = |key| {
        fields.read(key, "a whole number, 0 or more", |content| match content {
            Content::Number(number) => usize::try_from(number.as_u64()?).ok(),
            _ => None,
        })
    };
    let number = |key| {
        fields.read(key, "a number", |content| match content {
            Content::Number(number) => number.as_f64(),
            _ => None,
        })
    };
    let limits = Limits {
        required: fields.flag("required")?,
        not_empty: fields.flag("notEmpty")?,
        not_blank: fields.flag("notBlank")?,
        one_of: fields.strings("oneOf")?,
        format: FORMATS.iter().find(|known| Some(known.name) == format),
        max_length: count("maxLength")?,
        single_line: fields.flag("singleLine")?,
        min: number("min")?,
        max: number("max")?,
        max_items: count("maxItems")?,
        unique_by: fields.one_of("uniqueBy", &string_keys)?.map(str::to_owned),
    };
    if limits.min.zip(limits.max).is_some_and(|(min, max)| min > max) {
        return Err(Fault::new(&fields.0.span, "min is above max, so no value can pass", "swap them"));
    }
    Ok(limits)
}

fn mapping<'n, 'a>(node: &'n Node<'a>, what: &str) -> Result<&'n [Entry<'a>], Fault> {
    let Content::Mapping(entries) = &node.content else {
        return Err(Fault::new(&node.span, format!("{what} must be a mapping"), "write key: value pairs, or {}"));
    };
    for entry in entries.iter() {
        if entry.is_repeat {
            return Err(Fault::new(&entry.key_span, format!("{} stands twice", quoted(&entry.key)), "keep one"));
        }
        if entry.is_key_retyped {
            return Err(Fault::new(&entry.key_span, format!("YAML reads this key as {}", entry.key), "quote it"));
        }
    }
    Ok(entries)
}

/// A mapping whose keys are all known. A null value is an absent one.
#[derive(Clone, Copy)]
struct Fields<'n, 'a>(&'n Node<'a>);

impl<'n, 'a> Fields<'n, 'a> {
    fn of(node: &'n Node<'a>, what: &str, known: &[&str]) -> Result<Self, Fault> {
        match mapping(node, what)?.iter().find(|entry| !known.contains(&&*entry.key)) {
            Some(entry) => {
                let fix = Suggester::default().fix(&entry.key, known.iter().copied(), "remove it");
                Err(Fault::new(&entry.key_span, format!("{what} has no setting {}", quoted(&entry.key)), fix))
            }
            None => Ok(Fields(node)),
        }
    }

    fn get(self, key: &str) -> Option<&'n Node<'a>> {
        self.0.get(key).filter(|value| !value.is_null())
    }

    fn read<T>(self, key: &str, wanted: &str, convert: impl Fn(&'n Content) -> Option<T>) -> Result<Option<T>, Fault> {
        let fault =
            |value: &Node| Fault::new(&value.span, format!("{key} cannot have this value"), format!("use {wanted}"));
        self.get(key).map(|value| convert(&value.content).ok_or_else(|| fault(value))).transpose()
    }

    fn boolean(self, key: &str) -> Result<Option<bool>, Fault> {
        self.read(key, "true or false", |content| match content {
            Content::Boolean(flag) => Some(*flag),
            _ => None,
        })
    }

    fn flag(self, key: &str) -> Result<bool, Fault> {
        Ok(self.boolean(key)? == Some(true))
    }

    fn one_of<'c>(self, key: &str, choices: &[&'c str]) -> Result<Option<&'c str>, Fault> {
        let wanted = match choices {
            [] => "a string prop of the items, which declare none".to_owned(),
            _ => listed(choices.iter().copied(), "or"),
        };
        self.read(key, &wanted, |content| match content {
            Content::String(text) => choices.iter().copied().find(|choice| choice == text),
            _ => None,
        })
    }

    fn strings(self, key: &str) -> Result<Vec<String>, Fault> {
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
    fn description(self) -> Result<String, Fault> {
        let text = self.read("description", "a string", |content| match content {
            Content::String(text) => Some(text.split_whitespace().collect::<Vec<_>>().join(" ")),
            _ => None,
        });
        Ok(escaped(&text?.unwrap_or_default(), MAX_DESCRIPTION).to_string())
    }
}
