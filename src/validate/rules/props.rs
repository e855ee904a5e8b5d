//! A node's props, held against their description in the catalog.

use super::page::NodeParts;
use crate::catalog::{Component, Prop, Props, Shape};
use crate::json::{Json, Value};
use crate::text::{listed, quoted};
use crate::validate::Checker;
use crate::validate::code::Code;
use crate::validate::path::Path;

impl Checker<'_> {
    /// With `are_elsewhere`, the author put props in the wrong place, so none counts as missing.
    pub(super) fn check_props(&mut self, component: &Component, parts: &NodeParts, are_elsewhere: bool, at: &Path) {
        for (key, value) in parts.props.entries() {
            match component.props.get(key) {
                Some(prop) => self.check_value(prop, value, &at.key(key)),
                None => self.out.add(Code::UnknownProp, &at.key(key), |suggester| {
                    let fix = match key {
                        "children" | "bindings" => "move it out of props, to stand beside component".to_owned(),
                        _ => suggester.fix(key, component.props.keys().map(String::as_str), "remove it"),
                    };
                    (format!("{} has no prop {}", component.name, quoted(key)), fix)
                }),
            }
        }
        if !are_elsewhere {
            self.check_absent(&component.props, parts.props, parts.bindings, at);
        }
    }

    fn check_absent(&mut self, known: &Props, object: Json, bindings: Json, at: &Path) {
        for (key, prop) in known.iter().filter(|(_, prop)| prop.minds_absence()) {
            let is_bound = bindings.entry(key).is_some();
            if object.get(key).is_null() && !is_bound && !self.out.misspells(object, key, |key| known.contains_key(key))
            {
                self.check_limits(prop, Json::default(), &at.key(key));
            }
        }
    }

    fn check_value(&mut self, prop: &Prop, value: Json, at: &Path) {
        let Some(expected) = prop.shape.expected() else { return };
        if value.is_null() || !self.out.expect_with_fix(value, expected, at, || better_fix(prop, value)) {
            return;
        }
        self.check_limits(prop, value, at);
        match &prop.shape {
            Shape::List(item_prop) => {
                for (index, item) in value.items().enumerate() {
                    if item.is_null() {
                        self.check_null_item(item_prop, &at.index(index));
                    } else {
                        self.check_value(item_prop, item, &at.index(index));
                    }
                }
            }
            Shape::Record(known) => self.check_record(known, value, at),
            Shape::Map(value_prop) => {
                for (key, value) in value.entries() {
                    if value.is_null() {
                        self.check_limits(value_prop, value, &at.key(key));
                    }
                    self.check_value(value_prop, value, &at.key(key));
                }
            }
            _ => {}
        }
        if let Value::String(action) = value.value()
            && prop.names_action
            && !action.is_empty()
        {
            self.check_action_reference(action, at);
        }
    }

    fn check_record(&mut self, known: &Props, object: Json, at: &Path) {
        for (key, value) in object.entries() {
            match known.get(key) {
                Some(prop) => self.check_value(prop, value, &at.key(key)),
                None => self.out.add(Code::UnknownField, &at.key(key), |suggester| {
                    let fix = suggester.fix(key, known.keys().map(String::as_str), "remove it");
                    (format!("unknown key {}", quoted(key)), fix)
                }),
            }
        }
        self.check_absent(known, object, Json::default(), at);
    }

    /// A null item is one with everything empty, which is an error where something is needed.
    fn check_null_item(&mut self, prop: &Prop, at: &Path) {
        if prop.refuses_null_item() {
            self.out.add(Code::MissingValue, at, |_| ("the item is null", "fill it in or remove it"));
        } else {
            self.out.add(Code::NullItem, at, |_| ("the item is null, so it renders empty", "fill it in or remove it"));
        }
    }
}

/// For a value of the wrong type, where the prop says more than the type does.
fn better_fix(prop: &Prop, value: Json) -> Option<String> {
    match &prop.shape {
        _ if prop.is_bindable && ["source", "ref"].iter().all(|key| value.entry(key).is_some()) => {
            Some("this is a binding, so move it from props to bindings".into())
        }
        Shape::Record(known) if !known.is_empty() => {
            Some(format!("write it as key: value pairs, with {}", listed(known.keys().map(String::as_str), "or")))
        }
        _ => None,
    }
}
