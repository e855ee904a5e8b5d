//! How a form's fields agree with its action and its initial values.

use super::declarations::Inputs;
use crate::catalog::{Component, Props};
use crate::json::Json;
use crate::text::quoted;
use crate::validate::code::Code;
use crate::validate::collector::Collector;
use crate::validate::path::Path;
use crate::validate::syntax::has_line_break;
use crate::validate::{Checker, Map};

struct Form<'f> {
    props: Json<'f>,
    /// The keys that the catalog allows in a field.
    field_keys: Option<&'f Props>,
    /// The action's name and inputs, where both are sure.
    action: Option<(&'f str, &'f Inputs<'f>)>,
}

impl Checker<'_> {
    pub(super) fn check_form(&mut self, component: &Component, props: Json, at: &Path) {
        let name = props.get("action").as_str().filter(|name| !name.is_empty());
        let action = name.and_then(|name| self.declared.actions.get(name));
        let inputs = action.filter(|action| !action.is_repeated && !action.inputs.unknown).map(|action| &action.inputs);
        let field_keys = component.props.get("fields").and_then(|fields| fields.item_props());
        let form = Form { props, field_keys, action: name.zip(inputs) };

        let errors_before = self.out.errors();
        form.check_fields_are_inputs(&at.key("fields"), &mut self.out);
        let has_stray_field = self.out.errors() > errors_before;
        let lacks_fields_by_typo = props.get("fields").is_null()
            && self.out.misspells(props, "fields", |key| component.props.contains_key(key));
        if props.get("values").is_object() && !lacks_fields_by_typo {
            form.check_initial_values(has_stray_field, &at.key("values"), &mut self.out);
        }
    }
}

impl<'f> Form<'f> {
    /// `None` where the field has an error of its own that may hide the value.
    fn text_of(&self, field: Json<'f>, key: &str) -> Option<&'f str> {
        let is_unknown = |(key, _)| self.field_keys.is_some_and(|known| !known.contains_key::<str>(key));
        let value = field.get(key);
        let is_hidden = value.is_null() && field.entries().any(is_unknown);
        value.str_or_empty().filter(|_| (field.is_object() || field.is_null()) && !is_hidden)
    }

    fn check_fields_are_inputs(&self, list: &Path, out: &mut Collector) {
        let Some((action, inputs)) = self.action else { return };
        for (index, field) in self.props.get("fields").items().enumerate() {
            let Some(name) = self.text_of(field, "name").filter(|name| !inputs.positions.contains_key(name)) else {
                continue;
            };
            let item = list.index(index);
            let at = if field.is_null() { item } else { item.key("name") };
            out.add(Code::UnknownInput, &at, |suggester| {
                let action = quoted(action);
                let (problem, otherwise) = match name {
                    "" => {
                        (format!("the field has no name, so it is no input of the action {action}"), "remove the field")
                    }
                    _ => (
                        format!("{} is not an input of the action {action}", quoted(name)),
                        "add it to that action's inputs",
                    ),
                };
                (problem, suggester.fix(name, inputs.positions.keys().copied(), otherwise))
            });
        }
    }

    /// With `has_stray_field`, a value for an input may be for the field whose name is wrong.
    fn check_initial_values(&self, has_stray_field: bool, map: &Path, out: &mut Collector) {
        let fields = self.props.get("fields");
        // Of two fields with one name, the last counts.
        let takes_lines = fields.items().map(|field| {
            Some((self.text_of(field, "name")?, self.text_of(field, "kind").is_none_or(|kind| kind == "textarea")))
        });
        let takes_lines = takes_lines.collect::<Option<Map<&str, bool>>>();
        let Some(takes_lines) = takes_lines.filter(|_| fields.is_list() || fields.is_null()) else { return };

        for (key, value) in self.props.get("values").entries() {
            match takes_lines.get(key) {
                None if has_stray_field
                    && self.action.is_some_and(|(_, inputs)| inputs.positions.contains_key(key)) => {}
                None => out.add(Code::UnknownFormField, &map.key(key), |suggester| {
                    let fix =
                        suggester.fix(key, takes_lines.keys().copied().filter(|name| !name.is_empty()), "remove it");
                    (format!("the form has no field named {}", quoted(key)), fix)
                }),
                Some(false) if value.as_str().is_some_and(has_line_break) => {
                    out.add(Code::LineBreak, &map.key(key), |_| {
                        (
                            "holds a line break, but its field is one line",
                            "remove the break, or give the field kind: textarea",
                        )
                    })
                }
                Some(_) => {}
            }
        }
    }
}
