//! The JSON Schema of one fill, in the keywords that constrained decoders take.
//!
//! What those cannot state, such as a length or a pattern, goes into the descriptions.

use serde_json::{Map, Value, json};

use super::Brief;
use super::prompt::about;
use crate::catalog::spec::PARAM;
use crate::catalog::{Component, Kind, Limits, Prop, Props, Shape};
use crate::value::Set;

/// A range of whole numbers that is no wider is listed.
const LISTED_RANGE: f64 = 12.0;

impl Brief<'_> {
    /// `None` where every allowed component needs an action, and the page has none.
    pub fn schema(&self) -> Option<Value> {
        let mut definitions = Map::new();
        let mut nodes: Vec<_> = self.components().filter_map(|component| self.node(component)).collect();
        if self.components().any(|component| component.is_container) {
            // A node stands at the root and among children, so its props are stated once for both.
            for (index, node) in nodes.iter_mut().enumerate() {
                let name = format!("props{index}");
                let props = std::mem::replace(&mut node["properties"]["props"], reference(&name));
                definitions.insert(name, props);
            }
            definitions.insert("node".into(), json!({"anyOf": nodes}));
        }
        if nodes.iter().any(|node| node["properties"].get("bindings").is_some()) {
            definitions.insert("binding".into(), self.binding());
        }
        // With this key the node is a whole event.
        for node in &mut nodes {
            node["properties"]["type"] = json!({"enum": ["ui"]});
        }
        let mut schema = described(json!({"anyOf": Some(nodes).filter(|nodes| !nodes.is_empty())?}), self.intent());
        if !definitions.is_empty() {
            schema["$defs"] = definitions.into();
        }
        Some(schema)
    }

    fn node(&self, component: &Component) -> Option<Value> {
        let props = self.record(&component.props, component.stock_kind(), |prop| prop.rules.needs_value())?;
        let required: &[_] = if props.get("required").is_some() { &["component", "props"] } else { &["component"] };
        let mut properties = json!({"component": {"enum": [component.name]}, "props": props});
        let bindable = component.props.iter().filter(|(_, prop)| prop.is_bindable && self.knows_page());
        let bindings: Map<_, _> = bindable.map(|(name, _)| (name.clone(), reference("binding"))).collect();
        if !bindings.is_empty() {
            properties["bindings"] = closed(bindings.into(), &[]);
        }
        if component.is_container {
            properties["children"] = json!({"type": "array", "items": reference("node")});
        }
        Some(described(closed(properties, required), &component.description))
    }

    /// `None` where a value that it needs has nothing to choose from.
    fn record(&self, props: &Props, kind: Kind, is_needed: fn(&Prop) -> bool) -> Option<Value> {
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for (name, prop) in props {
            match self.value(prop, kind, name) {
                Some(schema) => _ = properties.insert(name.clone(), schema),
                None if prop.rules.needs_value() => return None,
                None => continue,
            }
            required.extend(is_needed(prop).then_some(name.as_str()));
        }
        Some(closed(properties.into(), &required))
    }

    fn value(&self, prop: &Prop, kind: Kind, name: &str) -> Option<Value> {
        let schema = match &prop.shape {
            Shape::Any => json!({}),
            Shape::String if prop.names_action && self.knows_page() => one_of(self.action_names())?,
            Shape::String if (kind, name) == (Kind::Form, "name") && self.knows_page() => {
                let inputs = self.actions().flat_map(|(_, action)| action.inputs.names());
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
            Shape::Record(props) => self.record(props, kind, Prop::minds_absence)?,
            Shape::Map(inner) => json!({"type": "object", "additionalProperties": self.value(inner, kind, "")?}),
            Shape::Object => json!({"type": "object"}),
        };
        let unstated = if schema.get("enum").is_some() { Vec::new() } else { unstated_limits(prop) };
        let limits = if unstated.is_empty() { String::new() } else { format!(" ({})", unstated.join("; ")) };
        // A decoder reads the schema on every call. What our own descriptions go on to say is in the prompt.
        let first_sentence = if kind == Kind::Other { None } else { prop.description.split_inclusive(". ").next() };
        Some(described(schema, format!("{}{limits}", first_sentence.unwrap_or(&prop.description).trim_end()).trim()))
    }

    fn binding(&self) -> Value {
        let text = || json!({"type": "string"});
        let mut args = json!({"type": "object"});
        if let Some(names) = one_of(self.page.parameters.names()) {
            let literal = json!({"type": ["string", "number", "boolean", "array"]});
            args["additionalProperties"] = json!({"anyOf": [closed(json!({PARAM: names}), &[PARAM]), literal]});
        }
        let reading = |sources: &[&str], mut properties: Value| {
            if let Some(properties) = properties.as_object_mut() {
                properties.shift_insert(0, "source".into(), json!({"enum": sources}));
            }
            closed(properties, &["source", "ref"])
        };
        let own_tools = self.bindable_tools().filter(|tool| tool.is_described()).map(|tool| {
            let value = args.get("additionalProperties").cloned().unwrap_or(json!({}));
            let args = match &tool.arguments {
                Some(names) => closed(names.iter().map(|name| (name, value.clone())).collect(), &[]),
                None => args.clone(),
            };
            described(
                reading(&["tool"], json!({"ref": {"enum": [tool.name]}, "args": args, "select": text()})),
                &about(tool),
            )
        });
        let other_tools = self.bindable_tools().filter(|tool| !tool.is_described()).map(|tool| tool.name.as_str());
        let sources = [
            one_of(other_tools).map(|tools| reading(&["tool"], json!({"ref": tools, "args": args, "select": text()}))),
            one_of(self.action_names()).map(|actions| reading(&["action"], json!({"ref": actions}))),
            Some(reading(
                &["memory", "artifact"],
                json!({"ref": text(), "args": {"type": "object"}, "select": text()}),
            )),
        ];
        json!({"anyOf": own_tools.chain(sources.into_iter().flatten()).collect::<Value>()})
    }
}

fn unstated_limits(prop: &Prop) -> Vec<String> {
    let mut all = prop.limit_phrases();
    all.extend((prop.rules.not_empty || prop.rules.not_blank).then(|| "not empty".into()));
    all
}

fn one_of<'n>(names: impl Iterator<Item = &'n str>) -> Option<Value> {
    Some(names.collect::<Vec<_>>()).filter(|names| !names.is_empty()).map(|names| json!({"enum": names}))
}

fn few_numbers(limits: &Limits) -> Option<Value> {
    let (min, max) = limits.min.zip(limits.max).filter(|(min, max)| max - min < LISTED_RANGE)?;
    Some(json!({"enum": (min.ceil() as i64..=max.floor() as i64).collect::<Value>()}))
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/$defs/{name}")})
}

fn closed(properties: Value, required: &[&str]) -> Value {
    let mut schema = json!({"type": "object", "properties": properties, "additionalProperties": false});
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}

fn described(mut schema: Value, description: &str) -> Value {
    if !description.is_empty() {
        schema["description"] = description.into();
    }
    schema
}
