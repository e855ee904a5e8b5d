//! What to tell a model about the fills that will pass: as a schema, as instructions, or as data.

mod example;
mod prompt;
mod schema;

use serde_json::{Value, json};

use crate::bundle::{ToolInfo, working_tools};
use crate::catalog::{Catalog, Component};
use crate::gate::Gate;
use crate::page::{Action, Origin, Page};
use crate::value::Map;

pub struct Brief<'g> {
    gate: &'g Gate<'g>,
    /// With the hook empty, since a fill replaces the controls in it.
    page: Page<'g>,
    hook: &'g str,
    /// The page's tools by name, without those that are known to be dead.
    tools: Map<String, ToolInfo>,
}

impl<'g> Brief<'g> {
    /// `None` where the gate is for no single hook.
    pub fn of(gate: &'g Gate<'g>) -> Option<Self> {
        let (input, hook) = gate.surroundings()?;
        let page = input.page(gate.context());
        let tools = working_tools(page.requested_tools(), &input.name(), gate.context().neighbours);
        Some(Brief { gate, page, hook, tools: tools.into_iter().map(|tool| (tool.name.clone(), tool)).collect() })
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
        if self.tools.values().any(ToolInfo::is_described) {
            let about = |tool: &ToolInfo| json!({"intent": tool.intent, "arguments": tool.arguments, "bindable": tool.can_be_bound});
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

    fn action_names(&self) -> impl Iterator<Item = &str> {
        self.actions().map(|(name, _)| name)
    }

    fn bindable_tools(&self) -> impl Iterator<Item = &ToolInfo> + Clone {
        self.tools.values().filter(|tool| tool.can_be_bound)
    }

    fn knows_page(&self) -> bool {
        self.page.origin != Origin::Fragment
    }

    fn intent(&self) -> &str {
        self.page.hook(self.hook).map(|hook| hook.intent()).unwrap_or_default()
    }

    pub fn components(&self) -> impl Iterator<Item = &Component> + Clone {
        let hook = self.page.hook(self.hook);
        self.page.catalog.components().filter(move |component| hook.is_some_and(|hook| hook.allows(component)))
    }
}
