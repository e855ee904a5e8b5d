//! A node's props, held against their description in the catalog.

use super::{actions, limits, types};
use crate::catalog::{Expected, Prop, Props, Shape};
use crate::finding::{Code, Draft, Findings};
use crate::page::{Broken, Known, Node, Page, Record, unless_broken};
use crate::text::{listed, quoted};
use crate::value::{Json, Value};

pub fn agree_with_catalog(node: Node, out: &mut Findings) -> Known<()> {
    let (component, props) = (node.component.ok_or(Broken)?, node.written.props);
    unless_broken(!props.is_object() && !props.is_null())?;
    for (key, value) in props.entries() {
        match component.props.get(key) {
            Some(prop) => check_value(node.page, prop, value, out),
            None => out.add(Code::UnknownProp, value.at_key(), |finding| {
                let finding = finding.problem(format!("{} has no prop {}", component.name, quoted(key)));
                match key {
                    "children" | "bindings" => finding.help("move it out of props, to stand beside component"),
                    _ => finding.guess_or(names(&component.props), "remove it"),
                }
            }),
        }
    }
    for (key, prop) in needed(&component.props).filter(|(key, _)| node.lacks(key) == Ok(true)) {
        limits::check_absent(prop, node.at(key), out);
    }
    Ok(())
}

fn names(props: &Props) -> impl Iterator<Item = &str> + Clone {
    props.keys().map(String::as_str)
}

fn needed(props: &Props) -> impl Iterator<Item = (&String, &Prop)> {
    props.iter().filter(|(_, prop)| prop.minds_absence())
}

fn check_value(page: &Page, prop: &Prop, value: Json, out: &mut Findings) {
    let Some(expected) = prop.shape.expected().filter(|_| !value.is_null()) else { return };
    if !types::expect_with(value, expected, out, |finding| advise(finding, page, prop, value, expected)) {
        return;
    }
    limits::check(prop, value, out);
    match &prop.shape {
        Shape::List(item_prop) => {
            for item in value.items() {
                if item.is_null() {
                    check_null_item(item_prop, item, out)
                } else {
                    check_value(page, item_prop, item, out)
                }
            }
        }
        Shape::Record(known) => check_record(page, known, value, out),
        Shape::Map(inner) => {
            for (_, value) in value.entries() {
                if value.is_null() {
                    limits::check_absent(inner, value.into(), out)
                } else {
                    check_value(page, inner, value, out)
                }
            }
        }
        _ if prop.names_action => {
            if let Some(name) = value.as_str().filter(|name| !name.is_empty()) {
                let _ = actions::exists(page, value, name, out);
            }
        }
        _ => {}
    }
}

fn check_record(page: &Page, known: &Props, source: Json, out: &mut Findings) {
    for (key, value) in source.entries() {
        match known.get(key) {
            Some(prop) => check_value(page, prop, value, out),
            None => out.add(Code::UnknownField, value.at_key(), |finding| {
                finding.problem(format!("unknown key {}", quoted(key))).guess_or(names(known), "remove it")
            }),
        }
    }
    let record = Record { source, keys: Some(known) };
    for (key, prop) in needed(known).filter(|(key, _)| record.lacks(key) == Ok(true)) {
        limits::check_absent(prop, record.at(key), out);
    }
}

/// A null item is one with everything empty, which is an error where something is needed.
fn check_null_item(prop: &Prop, item: Json, out: &mut Findings) {
    let (code, problem) = match prop.refuses_null_item() {
        true => (Code::MissingValue, "the item is null"),
        false => (Code::NullItem, "the item is null, so it renders empty"),
    };
    out.add(code, item, |finding| finding.problem(problem).help("fill it in or remove it"));
}

/// For a value of the wrong type. Advice on the type alone could lead to a value that the prop refuses.
fn advise<'a, 's>(
    finding: Draft<'a, 's>,
    page: &Page,
    prop: &Prop,
    value: Json<'a>,
    expected: Expected,
) -> Draft<'a, 's> {
    let keys = |known: &Props| listed(names(known), "or");
    match &prop.shape {
        _ if prop.is_bindable && value.fields(["source", "ref"]).iter().all(|field| field.is_present()) => {
            finding.help("this is a binding, so move it from props to bindings")
        }
        Shape::Record(known) if !known.is_empty() => {
            finding.help(format!("write it as key: value pairs, with {}", keys(known)))
        }
        Shape::List(item) if is_item(item, value) => types::wrap(finding, value),
        Shape::List(item) => match &item.shape {
            Shape::Record(known) if !known.is_empty() => {
                finding.help(format!("write a list whose items are key: value pairs, with {}", keys(known)))
            }
            Shape::Record(_) | Shape::Map(_) | Shape::Object => {
                finding.help("write a list whose items are key: value pairs")
            }
            _ => finding,
        },
        _ if prop.names_action => match types::meant(value, expected) {
            Some(Value::String(name)) if page.actions.find(name).map(|action| action.is_some()) != Ok(false) => finding,
            _ => finding.choices(page.actions.names(), "write the name of an entry of spec.actions"),
        },
        _ => limits::advise(finding, prop, value, expected),
    }
}

/// Whether a value that stands in place of a list would do as its one item.
fn is_item(item: &Prop, value: Json) -> bool {
    match &item.shape {
        Shape::Record(known) => value.keys().any(|key| known.contains_key(key)),
        Shape::String => types::is_one_string(value) && limits::accepts(item, value.value()),
        shape => shape.expected().is_none_or(|expected| expected.matches(value.value())),
    }
}
