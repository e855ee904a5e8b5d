//! An entry with `extend: true`, which adds to a component and leaves all its rules in force.

use super::props::{Level, read_named_prop};
use super::read_successor;
use crate::catalog::{Component, Prop, Props, Shape};
use crate::settings::{Fields, fault, mapping};
use crate::text::quoted;
use crate::value::Json;
use crate::value::file::ReadError;

impl Component {
    pub(super) fn extend(&mut self, entry: Json) -> Result<(), ReadError> {
        let fields = Fields::of(entry, "an entry with extend", &["extend", "description", "props", "deprecated"])?;
        if fields.get("description").is_some() {
            self.description = fields.description()?;
        }
        self.successor = read_successor(fields)?.or(self.successor.take());
        if let Some(props) = fields.get("props") {
            extend_props(&mut self.props, props, Level::Component)?;
        }
        self.has_references = self.props.values().any(Prop::has_references);
        Ok(())
    }
}

fn extend_props(props: &mut Props, written: Json, level: Level) -> Result<(), ReadError> {
    for (name, entry) in mapping(written, "props")? {
        match props.get_mut(name) {
            Some(prop) => extend_prop(prop, name, entry)?,
            None => _ = props.insert(name.to_owned(), Prop { is_added: true, ..read_named_prop(name, entry, level)? }),
        }
    }
    Ok(())
}

/// A prop that exists can be deprecated, and its objects can get more keys. Anything else would change a rule.
fn extend_prop(prop: &mut Prop, name: &str, entry: Json) -> Result<(), ReadError> {
    for (key, value) in mapping(entry, "a prop")? {
        match (key, &mut prop.shape) {
            ("deprecated", _) => prop.successor = read_successor(Fields(entry))?,
            ("type", shape) if value.as_str() == shape.type_name() => {}
            ("items", Shape::List(inner)) | ("values", Shape::Map(inner)) => extend_prop(inner, name, value)?,
            ("props", Shape::Record(props)) => extend_props(props, value, Level::Nested)?,
            _ => {
                let problem = format!("the prop {} exists already, and extend changes none of its rules", quoted(name));
                return Err(fault(value.key(), problem, "remove this, or replace the whole component without extend"));
            }
        }
    }
    Ok(())
}
