//! The schema of a tool's arguments for a model. It keeps to the keywords that every provider takes.

use serde_json::{Value, json};

use super::schema::{closed, described};
use crate::bundle::Argument;
use crate::rules::bundle::UsableTool;
use crate::text::one_line;

/// Below this depth, the gate alone holds a value to the real schema.
const MAX_DEPTH: usize = 3;
const MAX_DESCRIPTION: usize = 200;

/// Returns the schema of any literal. Providers refuse a list whose items have no schema.
pub fn any_literal() -> [Value; 2] {
    let scalar = json!({"type": ["string", "number", "boolean"]});
    [scalar.clone(), json!({"type": "array", "items": {"anyOf": [scalar, {"type": "object"}]}})]
}

/// Returns `None` where no tool list describes the tool. `placeholder` is the schema of one, if the page has any.
pub fn of_real_tool(tool: &UsableTool, placeholder: Option<&Value>) -> Option<Value> {
    let arguments = tool.typed_arguments()?;
    let required: Vec<_> =
        arguments.iter().filter(|(_, _, is_required)| *is_required).map(|(name, ..)| *name).collect();
    let properties = arguments.iter().map(|(name, argument, _)| (*name, of_argument(argument, placeholder, 1)));
    Some(closed(properties.collect(), &required))
}

fn of_argument(argument: &Argument, placeholder: Option<&Value>, depth: usize) -> Value {
    let mut branches = Vec::new();
    let types = argument.types();
    for name in &types {
        let mut branch = json!({"type": name});
        let is_of_type = |choice: &&Value| choice.is_string() == (*name == "string") && !choice.is_null();
        let choices: Vec<_> = argument.choices().into_iter().filter(is_of_type).collect();
        match *name {
            "array" if depth < MAX_DEPTH => branch["items"] = of_argument(&argument.item(), placeholder, depth + 1),
            "array" => branch["items"] = json!({"anyOf": any_literal()}),
            "object" if depth < MAX_DEPTH && !argument.takes_other_keys() => {
                let properties = argument.properties();
                let required: Vec<_> = properties.keys().copied().filter(|key| argument.requires(key)).collect();
                let schemas = properties.iter().map(|(key, inner)| (*key, of_argument(inner, placeholder, depth + 1)));
                branch = closed(schemas.collect(), &required);
            }
            _ if !choices.is_empty() => branch["enum"] = json!(choices),
            _ => {}
        }
        branches.push(branch);
    }
    if types.is_empty() {
        branches.extend(any_literal());
    }
    branches.extend(placeholder.filter(|_| types.is_empty() || types.contains("string")).cloned());
    let schema = if let [only] = branches.as_slice() { only.clone() } else { json!({"anyOf": branches}) };
    described(schema, &one_line(argument.description().unwrap_or_default(), MAX_DESCRIPTION))
}
