//! What is dropped from an event, and writing the rest.

use crate::catalog::{Catalog, Prop, Props, Shape};
use crate::value::{Id, Json, Value};

/// The entries that are no part of a node, or that the catalog does not know. What is malformed stays, for the rules.
pub fn unknown_entries(node: Json, catalog: &Catalog) -> Vec<Id> {
    let mut unknown = Vec::new();
    in_node(node, catalog, &mut unknown);
    unknown
}

fn in_node(node: Json, catalog: &Catalog, unknown: &mut Vec<Id>) {
    let component = node.get("component").as_str().and_then(|name| catalog.get(name));
    for (key, value) in node.entries() {
        match key {
            "component" => {}
            "props" => component.into_iter().for_each(|component| in_record(value, &component.props, unknown)),
            "children" => value.items().for_each(|child| in_node(child, catalog, unknown)),
            _ => unknown.push(value.id()),
        }
    }
}

fn in_record(record: Json, known: &Props, unknown: &mut Vec<Id>) {
    for (key, value) in record.entries() {
        match known.get(key) {
            Some(prop) => in_value(value, prop, unknown),
            None => unknown.push(value.id()),
        }
    }
}

fn in_value(value: Json, prop: &Prop, unknown: &mut Vec<Id>) {
    match &prop.shape {
        Shape::Record(known) => in_record(value, known, unknown),
        Shape::List(inner) => value.items().for_each(|item| in_value(item, inner, unknown)),
        Shape::Map(inner) => value.entries().for_each(|(_, value)| in_value(value, inner, unknown)),
        _ => {}
    }
}

/// On one line, with each scalar as the agent spelt it.
pub fn write_event(node: Json) -> String {
    let mut out = String::from(r#"{"type":"ui""#);
    write_entries(node, ",", &mut out);
    out + "}"
}

fn write_entries(object: Json, mut separator: &str, out: &mut String) {
    for (_, value) in object.entries() {
        out.extend([std::mem::replace(&mut separator, ","), value.key().source().unwrap_or_default(), ":"]);
        write(value, out);
    }
}

fn write(value: Json, out: &mut String) {
    match value.value() {
        Value::Object => {
            out.push('{');
            write_entries(value, "", out);
            out.push('}');
        }
        Value::List => {
            out.push('[');
            for (index, item) in value.items().enumerate() {
                out.push_str(if index > 0 { "," } else { "" });
                write(item, out);
            }
            out.push(']');
        }
        _ => out.push_str(value.source().unwrap_or_default()),
    }
}
