//! What to tell a model about the fills that will pass: as a schema, as instructions, or as data.

mod arguments;
mod example;
mod prompt;
mod schema;
mod tool;

use serde_json::{Value, json};

use crate::bundle::Bundle;
use crate::catalog::{Catalog, Component, Kind};
use crate::gate::Gate;
use crate::page::{Action, Hook, Origin, Page};
use crate::rules::bundle::{UsableTool, usable_tools};
use crate::value::Map;

pub struct Brief<'g> {
    gate: &'g Gate<'g>,
    /// A brief for one hook has that hook empty in its page, since a fill replaces the controls in it.
    page: Page<'g>,
    /// The hook is `None` where the brief is for all of the page's hooks.
    hook: Option<&'g str>,
    /// The page's tools by name, without those that are known to be dead.
    tools: Map<String, UsableTool>,
}

impl<'g> Brief<'g> {
    pub fn of(gate: &'g Gate<'g>) -> Self {
        let (input, hook) = gate.surroundings();
        let page = gate.context().page(&input);
        let tools = usable_tools(&page, &Bundle::of(&input.name(), gate.context().neighbours));
        Brief { gate, page, hook, tools: tools.into_iter().map(|tool| (tool.name.clone(), tool)).collect() }
    }

    /// The catalog's data for the allowed components, with what the page declares.
    pub fn to_json(&self) -> Value {
        let action = |(name, action): (&str, &Action)| {
            let [tool, prompt] = action.source.fields(["tool", "prompt"]).map(|field| field.as_str());
            json!({"name": name, "tool": tool, "prompt": prompt, "inputs": action.inputs.names().collect::<Value>()})
        };
        let mut data = Catalog::json_of(self.components());
        data["hook"] = json!({"name": self.hook, "intent": self.intent()});
        data["actions"] = self.actions().map(action).collect();
        data["tools"] = self.tools.keys().map(String::as_str).collect();
        if self.tools.values().any(UsableTool::is_described) {
            let about = |tool: &UsableTool| {
                let mut about =
                    json!({"intent": tool.intent, "arguments": tool.arguments, "bindable": tool.can_be_bound});
                if let Some(input) = &tool.input {
                    about["inputSchema"] = input.json.clone();
                }
                about
            };
            data["toolDetails"] = self.tools.iter().map(|(name, tool)| (name, about(tool))).collect();
        }
        data["parameters"] = self.page.parameters.names().collect();
        data
    }

    /// Returns the page's actions, without those whose tool is dead.
    fn actions(&self) -> impl Iterator<Item = (&str, &Action<'g>)> + Clone {
        self.page
            .actions
            .iter()
            .filter(|(_, action)| action.source.get("tool").as_str().is_none_or(|tool| self.tools.contains_key(tool)))
    }

    /// Returns the actions that a component can fire. A button sends no inputs, so it cannot fire one that uses any.
    fn action_names(&self, kind: Kind) -> impl Iterator<Item = &str> {
        let sends_inputs = !matches!(kind, Kind::Button | Kind::Notice);
        let can_fire = move |action: &Action| sends_inputs || action.used_inputs().is_ok_and(|used| used.is_empty());
        self.actions().filter(move |(_, action)| can_fire(action)).map(|(name, _)| name)
    }

    fn bindable_tools(&self) -> impl Iterator<Item = &UsableTool> + Clone {
        self.tools.values().filter(|tool| tool.can_be_bound)
    }

    fn knows_page(&self) -> bool {
        self.page.origin != Origin::Fragment
    }

    fn hooks(&self) -> impl Iterator<Item = Hook<'_>> {
        self.page.hooks().filter(|hook| self.hook.is_none_or(|only| hook.name() == only))
    }

    fn intent(&self) -> &str {
        self.hook.and_then(|name| self.page.hook(name)).map(|hook| hook.intent()).unwrap_or_default()
    }

    /// Returns the components that the hooks allow.
    pub fn components(&self) -> impl Iterator<Item = &Component> + Clone {
        self.page.catalog.components().filter(|component| self.hooks().any(|hook| hook.allows(component)))
    }

    /// Returns those of them that can work in this page.
    fn offered(&self) -> impl Iterator<Item = &Component> + Clone {
        self.components().filter(|component| match component.stock_kind() {
            _ if !self.knows_page() => true,
            // It never shows, so it is offered only to a hook whose author has allowed nothing else.
            Kind::RawHtml => self.components().count() == 1,
            kind @ (Kind::Button | Kind::Form) => self.action_names(kind).next().is_some(),
            _ => true,
        })
    }
}
