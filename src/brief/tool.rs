//! The parameters of a tool that fills a hook, as the platform's `update_view` takes them.

use serde_json::{Value, json};

use super::Brief;
use super::schema::{choice, closed, described};
use crate::page::Hook;
use crate::text::{listed_up_to, one_line};

impl Brief<'_> {
    /// Returns `None` where no allowed component can work.
    ///
    /// Providers take only a plain object at the root, so it is a description that says to give `node` or `clear`.
    pub fn tool_schema(&self) -> Option<Value> {
        let (nodes, definitions) = self.nodes_and_definitions()?;
        let node = json!({"type": "object", "anyOf": nodes});
        let hooks: Vec<_> = self.hooks().map(|hook| self.about_hook(hook)).collect();
        let properties = json!({
            "hook": described(choice(self.hooks().map(|hook| hook.name())), &hooks.join("\n")),
            "node": described(node, "What the hook is to show, in place of all that it shows now. Give this or clear."),
            "clear": {"type": "boolean", "description": "True empties the hook. Give this or node."},
        });
        let mut schema = closed(properties, &["hook"]);
        if !definitions.is_empty() {
            schema["$defs"] = definitions.into();
        }
        Some(schema)
    }

    /// One schema serves all hooks, so each says in words which components it takes.
    fn about_hook(&self, hook: Hook) -> String {
        let allowed: Vec<_> = self.offered().filter(|component| hook.allows(component)).collect();
        let limit = if allowed.len() == self.offered().count() {
            String::new()
        } else if allowed.is_empty() {
            "It can only be cleared.".into()
        } else {
            format!(
                "It takes only {}.",
                listed_up_to(allowed.iter().map(|component| &*component.name), "and", usize::MAX)
            )
        };
        one_line(&format!("{}: {} {limit}", hook.name(), hook.intent()), usize::MAX)
    }
}
