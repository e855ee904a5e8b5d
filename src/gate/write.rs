//! Writes an event again: on one line, with each scalar as the agent spelt it.

use crate::value::{Json, Value};

/// Writes the entries that have these values. `separator` goes before the first.
pub fn entries<'a>(values: impl Iterator<Item = Json<'a>>, mut separator: &str, out: &mut String) {
    for inner in values {
        out.push_str(std::mem::replace(&mut separator, ","));
        value(inner.key(), out);
        out.push(':');
        value(inner, out);
    }
}

fn value(json: Json, out: &mut String) {
    match (json.value(), json.source()) {
        (Value::Object, _) => {
            out.push('{');
            entries(json.entries().map(|(_, inner)| inner), "", out);
            out.push('}');
        }
        (Value::List, _) => {
            out.push('[');
            for (index, item) in json.items().enumerate() {
                out.push_str(if index > 0 { "," } else { "" });
                value(item, out);
            }
            out.push(']');
        }
        // Its spelling may be half of a character.
        (Value::String(text), _) if text.contains(char::REPLACEMENT_CHARACTER) => {
            out.push_str(&json.to_value().to_string())
        }
        (_, Some(source)) => out.push_str(source),
        (_, None) => out.push_str(&json.to_value().to_string()),
    }
}
