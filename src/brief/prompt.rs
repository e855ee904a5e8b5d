//! The catalog as instructions for a model.

use super::Brief;
use crate::bundle::Argument;
use crate::catalog::{Prop, Props, Shape};
use crate::page::{Action, MAX_DEPTH, MAX_NODES};
use crate::rules::bundle::UsableTool;
use crate::text::{listed_up_to, one_line, quoted, quoted_up_to};

/// A model pays for each character of a tool's intent on every call.
const MAX_INTENT: usize = 500;

impl Brief<'_> {
    pub fn prompt(&self, example: Option<serde_json::Value>) -> String {
        let has_container = self.offered().any(|component| component.is_container);
        let mut lines = vec![
            r#"To show something, send one JSON object: {"type": "ui", "component": NAME, "props": {...}}."#.to_owned(),
            "Use only the components and props below. A prop with ! is required.".to_owned(),
        ];
        lines.extend(has_container.then(|| {
            format!(
                "A container also takes \"children\": a list of such objects without \"type\". \
                 The whole page may have {MAX_NODES} of them, {MAX_DEPTH} deep."
            )
        }));
        if self.knows_page() {
            let hook = quoted(self.hook.unwrap_or_default());
            let intent = one_line(self.intent(), usize::MAX);
            lines.push(format!("\nWhat you send replaces all that the hook {hook} shows. {intent}").trim_end().into());
        }

        lines.push("\nComponents:".into());
        for component in self.offered() {
            let role = if component.is_container { " (container)" } else { "" };
            lines.push(format!("- {}{role}: {}", component.name, component.description).trim_end().into());
            self.add_props(&component.props, 1, &mut lines);
        }
        if self.knows_page() {
            self.add_page(&mut lines);
        }
        lines.extend(example.map(|example| format!("\nExample:\n{example}")));
        lines.join("\n")
    }

    fn add_props(&self, props: &Props, depth: usize, lines: &mut Vec<String>) {
        for (name, prop) in props {
            let mark = if prop.rules.needs_value() { "!" } else { "" };
            let bindable = if prop.is_bindable && self.knows_page() { ", bindable" } else { "" };
            let line = format!("{}{name}{mark} ({}{bindable}) {}", "  ".repeat(depth), kind(prop), prop.description);
            lines.push(line.trim_end().into());
            let mut inner = prop;
            while let Shape::List(next) | Shape::Map(next) = &inner.shape {
                inner = next;
            }
            if let Shape::Record(keys) = &inner.shape {
                self.add_props(keys, depth + 1, lines);
            }
        }
    }

    fn add_page(&self, lines: &mut Vec<String>) {
        let page = &self.page;
        let actions: Vec<_> = self.actions().map(|(name, action)| format!("- {name}: {}", effect(action))).collect();
        lines.push(if actions.is_empty() { "\nThe page has no actions." } else { "\nThe page's actions:" }.into());
        lines.extend(actions);
        let [tools, parameters] =
            [all(self.bindable_tools().map(|tool| tool.name.as_str())), all(page.parameters.names())];
        lines.extend(
            (!parameters.is_empty()).then(|| format!("\nThe page's parameters, which its controls set: {parameters}.")),
        );
        if !tools.is_empty() && self.offered().any(|component| component.props.values().any(|prop| prop.is_bindable)) {
            let args = if parameters.is_empty() { "{...}" } else { r#"{KEY: {"$param": PARAMETER}}"# };
            lines.push(format!(
                "\nA bindable prop can read a read-only tool. Beside \"props\", write \"bindings\": \
                 {{PROP: {{\"source\": \"tool\", \"ref\": TOOL, \"args\": {args}, \"select\": \"key.list[].key\"}}}}. \
                 The page's tools: {tools}."
            ));
            lines.extend(
                self.bindable_tools()
                    .filter(|tool| tool.is_described())
                    .map(|tool| format!("- {}: {}", tool.name, about(tool))),
            );
        }
    }
}

/// Says what a tool is for, and which arguments it takes.
pub(super) fn about(tool: &UsableTool) -> String {
    let arguments = match tool.arguments.as_deref() {
        _ if let Some(typed) = tool.typed_arguments().filter(|typed| !typed.is_empty()) => {
            let words: Vec<_> = typed
                .iter()
                .map(|(name, argument, is_required)| about_argument(name, argument, *is_required))
                .collect();
            format!("Its args may have only {}. A placeholder can stand only for a string.", words.join(", "))
        }
        None => String::new(),
        Some([]) => "It takes no args.".into(),
        Some(names) => format!("Its args may have only {}.", all(names.iter().map(String::as_str))),
    };
    format!("{} {arguments}", one_line(&tool.intent, MAX_INTENT)).trim().to_owned()
}

fn about_argument(name: &str, argument: &Argument, is_required: bool) -> String {
    let choices: Vec<_> = argument.choices().iter().map(ToString::to_string).collect();
    let kind = if choices.is_empty() { argument.type_text() } else { choices.join(" or ") };
    one_line(&format!("{name:?} ({kind}{})", if is_required { ", required" } else { "" }), MAX_INTENT)
}

fn kind(prop: &Prop) -> String {
    let base = match &prop.shape {
        Shape::String if prop.names_action => "name of an action".into(),
        Shape::Any => "anything".into(),
        Shape::String if prop.rules.not_empty || prop.rules.not_blank => "string, not empty".into(),
        Shape::String => "string".into(),
        Shape::Integer => "integer".into(),
        Shape::Number => "number".into(),
        Shape::Boolean => "boolean".into(),
        Shape::List(item) => format!("list of {}", kind(item)),
        Shape::Map(value) => format!("object of {}", kind(value)),
        Shape::Record(_) | Shape::Object => "object".into(),
    };
    prop.limit_phrases().into_iter().fold(base, |text, limit| text + "; " + &limit)
}

fn effect(action: &Action) -> String {
    let [tool, prompt] = action.source.fields(["tool", "prompt"]).map(|field| field.as_str().unwrap_or_default());
    let does =
        if tool.is_empty() { format!("sends you {}", quoted_up_to(prompt, 200)) } else { format!("calls {tool}") };
    match all(action.inputs.names()).as_str() {
        "" => does,
        inputs => format!("{does}; not for a button, since a form's fields or a row's keys must give {inputs}"),
    }
}

fn all<'n>(names: impl Iterator<Item = &'n str>) -> String {
    listed_up_to(names, "and", usize::MAX)
}
