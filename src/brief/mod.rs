//! What to tell a model about the fills that will pass: as a schema, as instructions, or as data.

mod example;
mod prompt;
mod schema;

use serde_json::{Value, json};

use crate::catalog::{Catalog, Component};
use crate::gate::Gate;
use crate::page::{Action, Origin, Page};

pub struct Brief<'g> {
    gate: &'g Gate<'g>,
    /// With the hook empty, since a fill replaces the controls in it.
    page: Page<'g>,
    hook: &'g str,
}

impl<'g> Brief<'g> {
    /// `None` where the gate is for no single hook.
    pub fn of(gate: &'g Gate<'g>) -> Option<Self> {
        gate.surroundings().map(|(page, hook)| Brief { gate, page, hook })
    }

    /// The catalog's data for the allowed components, with what the page declares.
    pub fn to_json(&self) -> Value {
        let action = |(name, action): (&str, &Action)| {
            let [tool, prompt] = action.source.fields(["tool", "prompt"]).map(|field| field.as_str());
            json!({"name": name, "tool": tool, "prompt": prompt, "inputs": action.inputs.names().collect::<Value>()})
        };
        let mut data = Catalog::json_of(self.components());
        data["hook"] = json!({"name": self.hook, "intent": self.intent()});
        data["actions"] = self.page.actions.iter().map(action).collect();
        data["tools"] = self.page.tools.names().collect();
        data["parameters"] = self.page.parameters.names().collect();
        data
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
