//! What is dropped from an event.

use super::filled_page::{FilledPage, is_outside_event};
use crate::catalog::{Prop, Props, Shape};
use crate::finding::{Code, Finding};
use crate::rules::event::NODE;
use crate::value::{Id, Json, Step};

/// The entries that are no part of a node, or that the catalog does not know. What is malformed stays, for the rules.
pub fn unknown_entries(node: Json, filled: &FilledPage) -> Vec<Id> {
    let mut unknown = Vec::new();
    in_node(node, filled, &mut unknown);
    unknown
}

/// Whether this is what the rules say of such an entry. A binding keeps all its keys, since each changes what is read.
pub fn is_droppable(finding: &Finding) -> bool {
    let mut steps = match &finding.path.0[..] {
        [Step::Key(key), below @ ..] if key == NODE => below,
        all => all,
    };
    while let [Step::Key(key), Step::Index(_), below @ ..] = steps
        && key == "children"
    {
        steps = below;
    }
    let is_in_binding = matches!(steps, [Step::Key(key), _, ..] if key == "bindings");
    matches!(finding.code, Code::UnknownProp | Code::UnknownField) && !is_in_binding && !is_outside_event(&finding.path)
}

fn in_node(node: Json, filled: &FilledPage, unknown: &mut Vec<Id>) {
    let component = node.get("component").as_str().and_then(|name| filled.context().catalog.get(name));
    for (key, value) in node.entries() {
        match key {
            "component" => {}
            "bindings" if filled.knows_page() => {}
            "props" => {
                if let Some(component) = component {
                    in_record(value, &component.props, unknown);
                }
            }
            "children" => value.items().for_each(|child| in_node(child, filled, unknown)),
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
