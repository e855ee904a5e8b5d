//! `{"$param": name}` in arguments and `{name}` in prompts.

use super::declarations::Inputs;
use crate::json::Json;
use crate::text::quoted;
use crate::validate::Set;
use crate::validate::code::Code;
use crate::validate::collector::Collector;
use crate::validate::outline::Outline;
use crate::validate::path::Path;
use crate::validate::syntax::{Braces, is_action_name, prompt_braces};

const PARAM: &str = "$param";

/// The names that a placeholder may use: the page's parameters and, in an action, its inputs.
pub struct Scope<'s, 'a> {
    pub outline: &'s Outline<'a>,
    pub inputs: Option<&'s Inputs<'a>>,
}

impl Scope<'_, '_> {
    pub fn check_args(&self, value: Json, at: &Path, out: &mut Collector) {
        if let Some(param) = value.entry(PARAM) {
            match param.as_str() {
                Some(name) if value.entries().count() == 1 => return self.check_name(name, false, at, out),
                _ => out.add(Code::NotAPlaceholder, at, |_| {
                    (
                        "this is not a placeholder, so it is sent as it stands",
                        "make \"$param\" the only key, with a string as its value",
                    )
                }),
            }
        }
        for (key, inner) in value.entries() {
            self.check_args(inner, &at.key(key), out);
        }
        for (index, inner) in value.items().enumerate() {
            self.check_args(inner, &at.index(index), out);
        }
    }

    pub fn check_prompt(&self, prompt: &str, at: &Path, out: &mut Collector) {
        for braces in prompt_braces(prompt).collect::<Set<_>>() {
            match braces {
                Braces::Placeholder(name) => self.check_name(name, true, at, out),
                Braces::Doubled(name) => out.add(Code::DoubleBraces, at, |_| {
                    let problem = format!("{} in double braces is sent as plain text", quoted(name));
                    (problem, "use single braces for a placeholder")
                }),
            }
        }
    }

    fn check_name(&self, name: &str, in_prompt: bool, at: &Path, out: &mut Collector) {
        let may_be_input = self.inputs.is_some_and(|inputs| inputs.unknown || inputs.positions.contains_key(name));
        if may_be_input || self.outline.may_be_parameter(name) {
            return;
        }
        out.add(Code::UnknownParameter, at, |suggester| {
            let parameters = &self.outline.parameters;
            let (problem, otherwise) = match self.inputs {
                Some(_) => (
                    format!("{} is neither an input of this action nor driven by a control", quoted(name)),
                    "add it to the action's inputs",
                ),
                None => (format!("no control drives {}", quoted(name)), "add a control with that param"),
            };
            let [from, to] = [".from", ".to"].map(|suffix| format!("{name}{suffix}"));
            let inputs = self.inputs.into_iter().flat_map(|inputs| inputs.positions.keys().copied());
            let names = inputs.chain(parameters.iter().map(|key| &**key));
            let fix = if parameters.contains(from.as_str()) && parameters.contains(to.as_str()) {
                format!("the date range gives {} and {}", quoted(&from), quoted(&to))
            } else if in_prompt && !is_action_name(name.trim()) {
                "text between \"{\" and \"}\" is a placeholder, so reword it without the braces".to_owned()
            } else {
                suggester.fix(name.trim(), names, otherwise)
            };
            (problem, fix)
        });
    }
}
