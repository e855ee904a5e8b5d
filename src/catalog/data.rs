//! The catalog as JSON, in the form of a catalog file.

use serde_json::{Map, Value, json};

use super::load::FORMAT_VERSION;
use super::{Catalog, Component, Limits, Prop, Props, Shape};

impl Catalog {
    /// The components that are switched on, with the keys of a catalog file. A renderer checks props against this.
    pub fn to_json(&self) -> Value {
        Catalog::json_of(self.components())
    }

    pub(crate) fn json_of<'c>(components: impl Iterator<Item = &'c Component>) -> Value {
        let components: Value = components.map(|component| (&component.name, entry(component))).collect();
        json!({"version": FORMAT_VERSION, "components": components})
    }
}

fn entry(component: &Component) -> Value {
    let mut entry = json!({"description": component.description, "container": component.is_container, "props": props(&component.props)});
    if let Some(successor) = &component.successor {
        entry["deprecated"] = successor.as_str().into();
    }
    entry
}

fn props(props: &Props) -> Value {
    props.iter().map(|(name, inner)| (name, prop(inner))).collect()
}

fn prop(described: &Prop) -> Value {
    let Some(kind) = described.shape.type_name() else { return Value::Null };
    let inner = match &described.shape {
        Shape::List(item) => Some(("items", prop(item))),
        Shape::Record(known) => Some(("props", props(known))),
        Shape::Map(value) => Some(("values", prop(value))),
        _ => None,
    };
    let mut entry = those_set([
        ("type", kind.into()),
        ("description", described.description.as_str().into()),
        ("deprecated", described.successor.as_deref().into()),
        ("bindable", described.is_bindable.into()),
        ("namesAction", described.names_action.into()),
        ("drivesParameters", described.parameter_suffixes.as_slice().into()),
    ]);
    entry.extend(limits(&described.rules));
    entry.extend(those_set([("advice", limits(&described.advice).into())]));
    entry.extend(inner.filter(|(_, inner)| !inner.is_null()).map(|(key, inner)| (key.into(), inner)));
    entry.into()
}

fn limits(limits: &Limits) -> Map<String, Value> {
    let number = |bound: f64| if bound == (bound as i64) as f64 { json!(bound as i64) } else { json!(bound) };
    those_set([
        ("required", limits.required.into()),
        ("notEmpty", limits.not_empty.into()),
        ("notBlank", limits.not_blank.into()),
        ("oneOf", limits.choices().collect()),
        ("format", limits.format.map(|format| format.name).into()),
        ("pattern", limits.pattern.as_ref().map(|pattern| pattern.as_str()).into()),
        ("maxLength", limits.max_length.into()),
        ("singleLine", limits.single_line.into()),
        ("min", limits.min.map(number).into()),
        ("max", limits.max.map(number).into()),
        ("maxItems", limits.max_items.into()),
        ("uniqueBy", limits.unique_by.as_deref().into()),
    ])
}

fn those_set<const N: usize>(entries: [(&str, Value); N]) -> Map<String, Value> {
    let unset = [Value::Null, json!(false), json!(""), json!([]), json!({})];
    entries.into_iter().filter(|(_, value)| !unset.contains(value)).map(|(key, value)| (key.into(), value)).collect()
}
