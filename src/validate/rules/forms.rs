//! How a form's fields agree with its action and its initial values.

use crate::json::Json;
use crate::text::quoted;
use crate::validate::code::Code;
use crate::validate::collector::misspells;
use crate::validate::path::Path;
use crate::validate::syntax::has_line_break;
use crate::validate::{Checker, Map};

impl Checker<'_> {
    pub(super) fn check_form(&mut self, props: Json, at: &Path) {
        self.check_fields_are_inputs(props, &at.key("fields"));
        self.check_initial_values(props, &at.key("values"));
    }

    fn check_fields_are_inputs(&mut self, props: Json, list: &Path) {
        let Some(action_name) = props.get("action").as_str().filter(|name| !name.is_empty()) else { return };
        let position = self.declared.action_by_name.get(action_name);
        let action = position.and_then(|position| self.declared.actions.get(*position));
        let Some(action) = action.filter(|action| !action.inputs_unknown) else { return };

        for (index, field) in props.get("fields").items().enumerate() {
            let Some(name) = field_name(field).filter(|name| !action.inputs.contains_key(name)) else { continue };
            let item = list.index(index);
            let at = if field.is_null() { item } else { item.key("name") };
            self.out.add(Code::UnknownInput, &at, |suggester| {
                let action_name = quoted(action_name);
                let (problem, otherwise) = match name {
                    "" => (
                        format!("the field has no name, so it is no input of the action {action_name}"),
                        "remove the field",
                    ),
                    _ => (
                        format!("{} is not an input of the action {action_name}", quoted(name)),
                        "add it to that action's inputs",
                    ),
                };
                (problem, suggester.fix(name, action.inputs.keys().copied(), otherwise))
            });
        }
    }

    fn check_initial_values(&mut self, props: Json, map: &Path) {
        let (fields, values) = (props.get("fields"), props.get("values"));
        let are_fields_readable = || match fields.is_null() {
            true => !misspells(props, "fields", |key| key == "fields"),
            false => fields.is_list() && fields.items().all(|field| field_name(field).is_some()),
        };
        if !values.is_object() || !are_fields_readable() {
            return;
        }
        // Of two fields with one name, the last counts.
        let takes_lines: Map<&str, bool> = fields
            .items()
            .filter_map(|field| {
                let kind = field.get("kind").str_or_empty();
                Some((field_name(field)?, kind.is_none_or(|kind| kind == "textarea")))
            })
            .collect();
        for (key, value) in values.entries() {
            match takes_lines.get(key) {
                None => self.out.add(Code::UnknownFormField, &map.key(key), |suggester| {
                    let fix =
                        suggester.fix(key, takes_lines.keys().copied().filter(|name| !name.is_empty()), "remove it");
                    (format!("the form has no field named {}", quoted(key)), fix)
                }),
                Some(false) if value.as_str().is_some_and(has_line_break) => {
                    self.out.add(Code::LineBreak, &map.key(key), |_| {
                        (
                            "holds a line break, but its field is one line",
                            "remove the break, or give the field kind: textarea",
                        )
                    });
                }
                Some(_) => {}
            }
        }
    }
}

/// `None` where the field or its name has an error of its own.
fn field_name(field: Json<'_>) -> Option<&str> {
    let name = field.get("name");
    let is_misspelt = name.is_null() && misspells(field, "name", |key| key == "name");
    name.str_or_empty().filter(|_| (field.is_object() || field.is_null()) && !is_misspelt)
}
