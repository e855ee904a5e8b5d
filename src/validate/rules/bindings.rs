//! Bindings: props whose value comes from a tool, memory, an artifact or an action.

use super::placeholders::Scope;
use crate::catalog::Component;
use crate::json::Json;
use crate::text::{listed, quoted};
use crate::validate::Checker;
use crate::validate::code::Code;
use crate::validate::collector::Expected;
use crate::validate::path::Path;
use crate::validate::syntax::selector_fault;

const KEYS: &[&str] = &["source", "ref", "args", "select"];
pub const SOURCES: [&str; 4] = ["tool", "memory", "artifact", "action"];

impl Checker<'_> {
    pub(super) fn check_bindings(&mut self, component: &Component, bindings: Json, map: &Path) {
        for (key, binding) in bindings.entries() {
            let at = map.key(key);
            if !component.props.get(key).is_some_and(|prop| prop.is_bindable) {
                self.out.add(Code::NotBindable, &at, |suggester| {
                    let bindable = component.props.iter().filter(|(_, prop)| prop.is_bindable);
                    let otherwise = if component.props.contains_key(key) { "set it under props" } else { "remove it" };
                    let fix = suggester.fix(key, bindable.map(|(name, _)| name.as_str()), otherwise);
                    (format!("{} is not a bindable prop of {}", quoted(key), component.name), fix)
                });
            }
            if self.out.expect(binding, Expected::Object, &at) {
                self.check_binding(binding, &at);
            }
        }
    }

    fn check_binding(&mut self, binding: Json, at: &Path) {
        self.out.unknown_keys(binding, KEYS, "a binding", at);
        // One written in another shape, such as {tool: search}, has its error already.
        let is_foreign = binding.entries().next().is_some() && binding.entries().all(|(key, _)| !KEYS.contains(&key));
        let is_typo = |key| is_foreign || self.out.misspells(binding, key, |key| KEYS.contains(&key));
        let (is_source_typo, is_ref_typo) = (is_typo("source"), is_typo("ref"));

        let source = self.out.string(binding.get("source"), &at.key("source"));
        match source {
            Some("") if !is_source_typo => self.out.add(Code::MissingValue, &at.key("source"), |_| {
                ("the binding has no source", format!("set it to {}", listed(SOURCES, "or")))
            }),
            Some(source) if !source.is_empty() && !SOURCES.contains(&source) => {
                self.out.add(Code::InvalidValue, &at.key("source"), |_| {
                    (format!("{} is not a source", quoted(source)), format!("use {}", listed(SOURCES, "or")))
                });
            }
            _ => {}
        }

        let ref_at = at.key("ref");
        match (self.out.string(binding.get("ref"), &ref_at), source) {
            (Some(""), _) if is_ref_typo => {}
            (Some(""), _) => self.out.add(Code::MissingValue, &ref_at, |_| {
                ("the binding has no ref", "name the tool, memory, artifact or action to read")
            }),
            (Some(tool), Some("tool")) => self.check_tool_reference(tool, &ref_at),
            (Some(action), Some("action")) => self.check_action_reference(action, &ref_at),
            _ => {}
        }

        match binding.entry("args") {
            Some(_) if source == Some("action") => self.out.add(Code::ActionBindingArgs, &at.key("args"), |_| {
                ("a binding to an action takes no args", "remove the key, and set args on the action")
            }),
            Some(args) => {
                Scope { outline: &self.outline, inputs: None }.check_args(args, &at.key("args"), &mut self.out)
            }
            None => {}
        }

        if let Some(selector) = self.out.string(binding.get("select"), &at.key("select"))
            && let Some(fault) = selector_fault(selector)
        {
            self.out.add(Code::InvalidSelector, &at.key("select"), |_| {
                let fix = "write keys joined by \".\", with \"[]\" after a list, such as \"items[].name\"";
                (format!("{} {fault}", quoted(selector)), fix)
            });
        }
    }
}
