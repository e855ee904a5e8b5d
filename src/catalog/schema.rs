//! A JSON Schema (draft 7) of the whole manifest, for completion and hover text in editors.
//!
//! It states shapes and values. Rules that span a page are left to the validator.

use serde_json::{Map, Value, json};

use super::describe::about;
use super::spec::{ANY_COMPONENT, CHROME_STATES, SOURCES};
use super::{Catalog, Component, Kind, Prop, Props, Shape};
use crate::resource::{API_VERSION, PAGE_KIND};
use crate::value::syntax::{MAX_ACTION_NAME, MAX_PROMPT, MAX_TOOL_NAME};

pub fn manifest(catalog: &Catalog) -> Value {
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": PAGE_KIND,
        "description": "A page for an AI agent's session.",
        "type": "object",
        "required": ["apiVersion", "kind", "spec"],
        "additionalProperties": false,
        "properties": {
            "apiVersion": {"const": API_VERSION},
            "kind": {"const": PAGE_KIND},
            "metadata": {"type": "object", "properties": {"name": {"type": "string"}, "namespace": {"type": "string"}}},
            "spec": spec(),
            "status": {"type": ["object", "null"]},
        },
        "definitions": {"node": node(catalog), "binding": binding()},
    })
}

fn closed_object(properties: Value, required: &[&str]) -> Value {
    json!({"type": "object", "additionalProperties": false, "properties": properties, "required": required})
}

/// Returns the schema with null allowed, since null stands for absent nearly everywhere.
fn optional(mut schema: Value, description: &str) -> Value {
    match schema.as_object_mut().and_then(|keywords| keywords.remove("enum")) {
        Some(values) => schema = json!({"anyOf": [{"enum": values}, empty(schema["minLength"].is_null())]}),
        None => schema["type"] = json!([schema["type"], "null"]),
    }
    if !description.is_empty() {
        schema["description"] = description.into();
    }
    schema
}

/// Returns a schema for null, and optionally `""`. It says what they are not, so that an editor does not offer them.
fn empty(takes_empty_string: bool) -> Value {
    let types = ["string", "number", "boolean", "array", "object"];
    json!({"not": {"type": types, "minLength": usize::from(takes_empty_string)}})
}

fn optional_node(description: &str) -> Value {
    json!({"description": description, "if": {"type": "null"}, "else": {"$ref": "#/definitions/node"}})
}

fn spec() -> Value {
    let string = || json!({"type": "string"});
    let list = |items| json!({"type": "array", "items": items});
    let tool = json!({"type": "string", "pattern": format!("^[a-z0-9_-]{{1,{MAX_TOOL_NAME}}}$")});
    let name = json!({"type": "string", "pattern": format!("^[a-zA-Z0-9_.-]{{1,{MAX_ACTION_NAME}}}$")});
    let state = optional(json!({"minLength": 1, "enum": CHROME_STATES}), "Absent means expanded.");
    let slot = json!({
        "name": string(),
        "agentWritable": optional(json!({"type": "boolean"}), "Whether the agent may fill the slot."),
        "default": optional_node("The slot's content."),
    });
    let action = json!({
        "name": name,
        "tool": optional(tool.clone(), "The tool to call, which spec.tools must list. Set this or prompt."),
        "prompt": optional(
            json!({"type": "string", "maxLength": MAX_PROMPT}),
            "Sent to the agent as the viewer's message. {name} stands for a parameter or input.",
        ),
        "inputs": optional(list(name.clone()), "The values that the firing control supplies."),
        "args": {"description": "The tool's named arguments, at most 64 levels deep. {$param: name} stands for a parameter or input."},
    });
    let properties = json!({
        "displayName": optional(string(), "The page's label. Empty means the object's name."),
        "chrome": optional(closed_object(json!({"initialState": state}), &[]), "The frame around the page."),
        "view": optional_node("The page: one node. Set this or slots."),
        "slots": optional(list(closed_object(slot, &["name"])), "The legacy form of the page."),
        "tools": optional(list(tool), "The tools that the page asks for. An AgentClass must grant them."),
        "actions": optional(list(closed_object(action, &["name"])), "What controls may fire."),
    });
    closed_object(properties, &[])
}

fn binding() -> Value {
    let properties = json!({
        "source": {"enum": SOURCES, "description": "Where the value comes from."},
        "ref": {"type": "string", "minLength": 1, "description": "The tool, memory, artifact or action to read. A tool must be read-only."},
        "args": {"description": "Named arguments, at most 64 levels deep. {$param: name} stands for a parameter."},
        "select": optional(json!({"type": "string"}), "The part of the result to use, such as items[].name."),
    });
    closed_object(properties, &["source", "ref"])
}

fn node(catalog: &Catalog) -> Value {
    let names: Vec<_> = catalog.names().collect();
    let descriptions: Vec<_> = catalog.components().map(|component| &component.description).collect();
    let properties = json!({
        "component": {"enum": names, "enumDescriptions": descriptions, "description": "A name from the catalog."},
        "props": optional(json!({"type": "object"}), "The component's settings."),
        "bindings": optional(json!({"type": "object"}), "Props whose values are read at run time. A value under props then never shows."),
        "children": optional(json!({"type": "array", "items": {"$ref": "#/definitions/node"}}), "A container's nodes."),
    });
    let mut node = closed_object(properties, &["component"]);
    node["allOf"] = catalog.components().map(|component| component_case(component, catalog)).collect();
    node
}

fn component_case(component: &Component, catalog: &Catalog) -> Value {
    let mut props = record(&component.props);
    if component.kind == Kind::Hook {
        let names: Vec<_> = catalog.fillable_names().chain([ANY_COMPONENT]).collect();
        props["properties"]["allowedComponents"]["items"] = json!({"enum": names});
    }
    let bindable = component.props.iter().filter(|(_, prop)| prop.is_bindable);
    let bindings: Map<_, _> =
        bindable.map(|(name, _)| (name.clone(), json!({"$ref": "#/definitions/binding"}))).collect();
    let mut then = json!({"properties": {
        "props": optional(props, &component.description),
        "bindings": optional(closed_object(bindings.into(), &[]), ""),
    }});
    if component.props.values().any(is_required) {
        then["required"] = json!(["props"]);
    }
    if !component.is_container {
        then["properties"]["children"] = json!({"maxItems": 0});
    }
    json!({"if": {"required": ["component"], "properties": {"component": {"const": component.name}}}, "then": then})
}

/// A binding can stand in for a bindable prop.
fn is_required(prop: &Prop) -> bool {
    prop.rules.needs_value() && !prop.is_bindable
}

fn record(props: &Props) -> Value {
    let required: Vec<_> = props.iter().filter(|(_, prop)| is_required(prop)).map(|(name, _)| name.as_str()).collect();
    closed_object(props.iter().map(|(name, prop)| (name, value(prop))).collect(), &required)
}

fn value(prop: &Prop) -> Value {
    let mut schema = match &prop.shape {
        Shape::Any => return json!({}),
        Shape::String => json!({"type": "string"}),
        Shape::Integer => json!({"type": "integer"}),
        Shape::Number => json!({"type": "number"}),
        Shape::Boolean => json!({"type": "boolean"}),
        Shape::List(item) => json!({"type": "array", "items": value(item)}),
        Shape::Record(props) => record(props),
        Shape::Map(inner) => json!({"type": "object", "additionalProperties": value(inner)}),
        Shape::Object => json!({"type": "object"}),
    };
    for limits in [&prop.rules, &prop.advice] {
        let needs_content = limits.not_empty || limits.not_blank;
        let choices = limits.choices().collect::<Vec<_>>();
        let keywords = [
            ("enum", (!limits.one_of.is_empty()).then(|| choices.into())),
            (if schema["type"] == "array" { "minItems" } else { "minLength" }, needs_content.then(|| 1.into())),
            ("maxLength", limits.max_length.map(Value::from)),
            ("maxItems", limits.max_items.map(Value::from)),
            ("minimum", limits.min.map(Value::from)),
            ("maximum", limits.max.map(Value::from)),
        ];
        for (keyword, limit) in keywords {
            if let Some(limit) = limit {
                schema[keyword] = limit;
            }
        }
    }
    optional(schema, &about(prop))
}
