//! The JSON Schema of one fill, in the keywords that constrained decoders take.
//!
//! What those cannot state, such as a length or a pattern, goes into the descriptions.

use serde_json::{Map, Value, json};

use super::prompt::about;
use super::{Brief, arguments};
use crate::catalog::spec::{MEMORY_KINDS, PARAM};
use crate::catalog::{Component, Kind, Limits, Prop, Props, Shape};
use crate::page::Fires;
use crate::value::Set;

/// A range of whole numbers that is no wider is listed.
const LISTED_RANGE: f64 = 12.0;

impl Brief<'_> {
    /// Returns the schema of a whole event, or `None` where no allowed component can work.
    pub fn schema(&self) -> Option<Value> {
        let (mut nodes, definitions) = self.nodes_and_definitions()?;
        // With this key the node is a whole event.
        for node in &mut nodes {
            node["properties"]["type"] = choice(["ui"]);
        }
        let mut schema = described(json!({"anyOf": nodes}), self.intent());
        if !definitions.is_empty() {
            schema["$defs"] = definitions.into();
        }
        Some(schema)
    }

    /// Returns the schema of a node for each component, and the definitions that those refer to.
    pub(super) fn nodes_and_definitions(&self) -> Option<(Vec<Value>, Map<String, Value>)> {
        let mut nodes = Vec::new();
        let mut definitions = Map::new();
        for component in self.offered() {
            nodes.extend(self.node(component, &mut definitions));
        }
        if self.offered().any(|component| component.is_container) {
            // A node stands at the root and among children, so its props are stated once for both.
            for (index, node) in nodes.iter_mut().enumerate() {
                let name = format!("props{index}");
                let props = std::mem::replace(&mut node["properties"]["props"], reference(&name));
                definitions.insert(name, props);
            }
            definitions.insert("node".into(), json!({"anyOf": nodes}));
        }
        (!nodes.is_empty()).then_some((nodes, definitions))
    }

    fn node(&self, component: &Component, definitions: &mut Map<String, Value>) -> Option<Value> {
        let kind = component.stock_kind();
        let is_needed = |name: &str, prop: &Prop| prop.rules.needs_value() || breaks_without(kind, name);
        let props = self.record(&component.props, kind, &is_needed)?;
        let required: &[_] = if props.get("required").is_some() { &["component", "props"] } else { &["component"] };
        let mut properties = json!({"component": choice([&*component.name]), "props": props});
        let bindable = component.props.iter().filter(|(_, prop)| prop.is_bindable && self.knows_page());
        let bindings: Map<_, _> =
            bindable.map(|(name, prop)| (name.clone(), self.binding_of(prop, definitions))).collect();
        if !bindings.is_empty() {
            properties["bindings"] = closed(bindings.into(), &[]);
        }
        if component.is_container {
            properties["children"] = json!({"type": "array", "items": reference("node")});
        }
        Some(described(closed(properties, required), &component.description))
    }

    /// Returns the schema of an object, or `None` where a value that it needs has nothing to choose from.
    fn record(&self, props: &Props, kind: Kind, is_needed: &dyn Fn(&str, &Prop) -> bool) -> Option<Value> {
        let mut properties = Map::new();
        let mut required = Vec::new();
        for (name, prop) in props {
            match self.value(prop, kind, name) {
                Some(schema) => _ = properties.insert(name.clone(), schema),
                None if is_needed(name, prop) => return None,
                None => continue,
            }
            required.extend(is_needed(name, prop).then_some(name.as_str()));
        }
        Some(closed(properties.into(), &required))
    }

    fn value(&self, prop: &Prop, kind: Kind, name: &str) -> Option<Value> {
        let schema = match &prop.shape {
            Shape::Any => json!({}),
            Shape::String if prop.names_action && self.knows_page() => one_of(self.action_names(kind))?,
            Shape::String if (kind, name) == (Kind::Form, "name") && self.knows_page() => {
                let inputs = self.actions().flat_map(|(_, action)| action.used_inputs().into_iter().flatten().copied());
                one_of(inputs.collect::<Set<_>>().into_iter())?
            }
            Shape::String => {
                one_of(prop.rules.choices()).or(one_of(prop.advice.choices())).unwrap_or(json!({"type": "string"}))
            }
            Shape::Integer => {
                few_numbers(&prop.rules).or(few_numbers(&prop.advice)).unwrap_or(json!({"type": "integer"}))
            }
            Shape::Number => json!({"type": "number"}),
            Shape::Boolean => json!({"type": "boolean"}),
            Shape::List(item) => json!({"type": "array", "items": self.value(item, kind, "")?}),
            Shape::Record(props) => self.record(props, kind, &|_, prop| prop.minds_absence())?,
            Shape::Map(inner) => json!({"type": "object", "additionalProperties": self.value(inner, kind, "")?}),
            Shape::Object => object(),
        };
        let unstated = if schema.get("enum").is_some() { Vec::new() } else { unstated_limits(prop) };
        let limits = if unstated.is_empty() { String::new() } else { format!(" ({})", unstated.join("; ")) };
        // A decoder reads the schema on every call. What our own descriptions go on to say is in the prompt.
        let first_sentence = if kind == Kind::Other { None } else { prop.description.split_inclusive(". ").next() };
        Some(described(schema, format!("{}{limits}", first_sentence.unwrap_or(&prop.description).trim_end()).trim()))
    }

    /// Returns the bindings that can give this prop a value of its type, and defines those that it refers to.
    fn binding_of(&self, prop: &Prop, definitions: &mut Map<String, Value>) -> Value {
        // Memory always gives a list, and an action that calls a tool always gives a sentence.
        let tool_actions = self.actions().filter(|(_, action)| action.fires == Ok(Fires::Tool)).map(|(name, _)| name);
        let own = match prop.shape {
            Shape::List(_) => Some(("list", reading("memory", json!({"ref": choice(MEMORY_KINDS), "args": object()})))),
            Shape::String => one_of(tool_actions).map(|actions| ("text", reading("action", json!({"ref": actions})))),
            _ => None,
        };
        definitions.entry("binding").or_insert_with(|| self.binding());
        let Some((name, own)) = own else { return reference("binding") };
        definitions.insert(name.into(), json!({"anyOf": [reference("binding"), own]}));
        reference(name)
    }

    /// Returns the bindings to a tool or an artifact, which can give a value of any type.
    fn binding(&self) -> Value {
        let text = || json!({"type": "string"});
        let mut args = object();
        let placeholder = one_of(self.page.parameters.names()).map(|names| closed(json!({PARAM: names}), &[PARAM]));
        if let Some(placeholder) = &placeholder {
            let [scalar, list] = arguments::any_literal();
            args["additionalProperties"] = json!({"anyOf": [placeholder, scalar, list]});
        }
        let own_tools = self.bindable_tools().filter(|tool| tool.is_described()).map(|tool| {
            let value = args.get("additionalProperties").cloned().unwrap_or(json!({}));
            let args = match &tool.arguments {
                _ if let Some(real) = arguments::of_real_tool(tool, placeholder.as_ref()) => real,
                Some(names) => closed(names.iter().map(|name| (name, value.clone())).collect(), &[]),
                None => args.clone(),
            };
            described(
                reading("tool", json!({"ref": choice([&*tool.name]), "args": args, "select": text()})),
                &about(tool),
            )
        });
        let other_tools = self.bindable_tools().filter(|tool| !tool.is_described()).map(|tool| tool.name.as_str());
        let other_tools =
            one_of(other_tools).map(|tools| reading("tool", json!({"ref": tools, "args": args, "select": text()})));
        let artifact = reading("artifact", json!({"ref": text(), "select": text()}));
        json!({"anyOf": own_tools.chain(other_tools).chain([artifact]).collect::<Value>()})
    }
}

/// Whether the platform admits a component without this prop, and then always shows it broken.
fn breaks_without(kind: Kind, prop: &str) -> bool {
    matches!(
        (kind, prop),
        (Kind::Button | Kind::Form, "action")
            | (Kind::Select | Kind::DateRange, "param")
            | (Kind::Table, "columns")
            | (Kind::Chart, "series")
    )
}

fn reading(source: &str, mut properties: Value) -> Value {
    if let Some(properties) = properties.as_object_mut() {
        properties.shift_insert(0, "source".into(), choice([source]));
    }
    closed(properties, &["source", "ref"])
}

fn object() -> Value {
    json!({"type": "object"})
}

/// Some providers refuse an `enum` that has no `type`.
pub(super) fn choice<'n>(names: impl IntoIterator<Item = &'n str>) -> Value {
    json!({"type": "string", "enum": names.into_iter().collect::<Value>()})
}

fn unstated_limits(prop: &Prop) -> Vec<String> {
    let mut all = prop.limit_phrases();
    all.extend((prop.rules.not_empty || prop.rules.not_blank).then(|| "not empty".into()));
    all
}

fn one_of<'n>(names: impl Iterator<Item = &'n str>) -> Option<Value> {
    Some(names.collect::<Vec<_>>()).filter(|names| !names.is_empty()).map(choice)
}

fn few_numbers(limits: &Limits) -> Option<Value> {
    let (min, max) = limits.min.zip(limits.max).filter(|(min, max)| max - min < LISTED_RANGE)?;
    Some(json!({"type": "integer", "enum": (min.ceil() as i64..=max.floor() as i64).collect::<Value>()}))
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/$defs/{name}")})
}

pub(super) fn closed(properties: Value, required: &[&str]) -> Value {
    let mut schema = json!({"type": "object", "properties": properties, "additionalProperties": false});
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}

pub(super) fn described(mut schema: Value, description: &str) -> Value {
    if !description.is_empty() {
        schema["description"] = description.into();
    }
    schema
}
