//! A node's props, checked against their description in the catalog.

use super::screen::effects;
use super::{actions, deprecated, limits, types};
use crate::catalog::{Expected, Kind, Prop, Props, Shape};
use crate::finding::{Code, Draft, Findings};
use crate::page::{AlreadyReported, Known, Node, Record};
use crate::text::{listed, quoted};
use crate::value::{Json, Value};

pub fn agree_with_catalog(node: Node, out: &mut Findings) -> Known<()> {
    let component = node.component.ok_or(AlreadyReported)?;
    let props = node.written.props;
    if !props.is_object() && !props.is_null() {
        return Err(AlreadyReported);
    }
    for (key, value) in props.entries() {
        match component.props.get(key) {
            Some(prop) => {
                deprecated::prop(prop, value, out);
                check_value(node, prop, value, out);
            }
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

fn check_value(node: Node, prop: &Prop, value: Json, out: &mut Findings) {
    let Some(expected) = prop.shape.expected() else { return };
    if value.is_null()
        || !types::expect_with(value, expected, out, |finding| advise(finding, node, prop, value, expected))
    {
        return;
    }
    if prop.has_limits {
        limits::check(node.stock_kind(), prop, value, out);
    }
    match &prop.shape {
        Shape::List(item_prop) => {
            for item in value.items() {
                if item.is_null() {
                    check_null_item(node, item_prop, item, out)
                } else {
                    check_value(node, item_prop, item, out)
                }
            }
        }
        Shape::Record(known) => check_record(node, known, value, out),
        Shape::Map(inner) => {
            for (_, value) in value.entries() {
                if value.is_null() {
                    limits::check_absent(inner, value.into(), out)
                } else {
                    check_value(node, inner, value, out)
                }
            }
        }
        _ if prop.names_action => {
            if let Some(name) = value.as_str().filter(|name| !name.is_empty()) {
                let _ = actions::exists(node.page, value, name, out);
            }
        }
        _ => {}
    }
}

fn check_record(node: Node, known: &Props, source: Json, out: &mut Findings) {
    for (key, value) in source.entries() {
        match known.get(key) {
            Some(prop) => {
                deprecated::prop(prop, value, out);
                check_value(node, prop, value, out);
            }
            None => out.add(Code::UnknownField, value.at_key(), |finding| {
                finding.problem(format!("unknown key {}", quoted(key))).guess_or(names(known), "remove it")
            }),
        }
    }
    let record = Record { source, keys: Some(known), reading: node.page.reading };
    for (key, prop) in needed(known).filter(|(key, _)| record.lacks(key) == Ok(true)) {
        limits::check_absent(prop, record.at(key), out);
    }
}

/// A null item is one with everything empty, which is an error where something is needed.
fn check_null_item(node: Node, prop: &Prop, item: Json, out: &mut Findings) {
    let is_refused = prop.refuses_null_item();
    out.add(if is_refused { Code::MissingValue } else { Code::NullItem }, item, |finding| {
        let effect = if is_refused { String::new() } else { format!(", so {}", effects::of_null_item(node, item)) };
        finding.problem(format!("the item is null{effect}")).help("fill it in or remove it")
    });
}

/// Advises on a value of the wrong type. Advice on the type alone could lead to a value that the prop refuses.
fn advise<'a, 's>(
    finding: Draft<'a, 's>,
    node: Node,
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
        _ if let Some((names, otherwise)) = names_to_choose_from(node, prop, value) => {
            match types::meant(value, expected) {
                Some(Value::String(name)) if names.contains(&name) => finding,
                _ => finding.valid_names(names.iter().copied(), "value").choices(names.into_iter(), otherwise),
            }
        }
        _ => limits::add_help_for_wrong_type(finding, prop, value, expected),
    }
}

/// Returns the names that a string may refer to, and what to say if there are many or none.
fn names_to_choose_from<'a>(node: Node<'a>, prop: &Prop, value: Json) -> Option<(Vec<&'a str>, &'static str)> {
    let page = node.page;
    let holder = value.parent();
    let key = if holder.is_list() { holder.key() } else { value.key() }.as_str()?;
    let values_of = |list| {
        Some(node.literal_items(list).ok().flatten()?.filter_map(|item| item.text("value").ok()).collect::<Vec<_>>())
    };
    let is_own = holder.id() == node.written.props.id();
    Some(match (node.stock_kind(), key) {
        _ if prop.names_action => {
            (page.actions.all().ok()?.names().collect(), "write the name of an entry of spec.actions")
        }
        (Kind::Hook, "step") => {
            (page.steps.all().ok()?.names().collect(), "write the id of a step in the page's ap:steps")
        }
        (Kind::Hook, "allowedComponents") => {
            (page.catalog.fillable_names().collect(), "name a component, or write \"*\" in quotes")
        }
        (Kind::Form, "name") => {
            let inputs = page.fired_action(node.text("action").ok()?).ok()?.inputs.all().ok()?;
            (inputs.names().collect(), "write an input of the form's action")
        }
        (Kind::Tabs, "value") if is_own => {
            (values_of("tabs").filter(|all| !all.is_empty())?, "write the value of a tab")
        }
        (Kind::Select, "value") if is_own => {
            (values_of("options").filter(|all| !all.is_empty())?, "write the value of an option")
        }
        _ => return None,
    })
}

/// Whether a value that stands in place of a list would do as its one item.
fn is_item(item: &Prop, value: Json) -> bool {
    match &item.shape {
        Shape::Record(known) => value.keys().any(|key| known.contains_key(key)),
        Shape::String if value.key().as_str() == Some("allowedComponents") => types::is_one_name(value),
        Shape::String => types::is_one_string(value) && limits::accepts(item, value.value()),
        shape => shape.expected().is_none_or(|expected| expected.matches(value.value())),
    }
}
