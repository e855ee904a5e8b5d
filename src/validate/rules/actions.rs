//! What an action must agree with elsewhere in the spec, and references to actions.

use super::declarations::{ACTION_KEYS, Inputs, lacks_by_typo};
use super::placeholders::Scope;
use crate::json::Json;
use crate::text::quoted;
use crate::validate::Checker;
use crate::validate::code::Code;
use crate::validate::path::Path;
use crate::validate::syntax::is_tool_name;

impl Checker<'_> {
    pub(in crate::validate) fn check_actions(&mut self, actions: Json) {
        let list = Path::SPEC.key("actions");
        for (index, action) in actions.items().enumerate().filter(|(_, action)| action.is_object()) {
            let at = list.index(index);
            let [name, tool, prompt, args] = ["name", "tool", "prompt", "args"].map(|key| action.get(key));
            let is_typo = |key| lacks_by_typo(action, key, ACTION_KEYS, self.origin, &self.out);

            match (tool.as_str(), prompt.str_or_empty()) {
                (Some(tool), Some(prompt)) if !tool.is_empty() && !prompt.is_empty() => {
                    self.out.add(Code::ToolOrPrompt, &at, |_| {
                        ("sets both tool and prompt", "keep tool to call it, or prompt to ask the agent")
                    });
                }
                (None, Some("")) if tool.is_null() && !is_typo("tool") && !is_typo("prompt") => {
                    self.out.add(Code::ToolOrPrompt, &at, |_| {
                        ("sets neither tool nor prompt", "set tool to call one, or prompt to ask the agent")
                    });
                }
                (None, Some(prompt)) if !prompt.is_empty() && tool.is_null() && !args.is_null() => {
                    self.out.add(Code::ArgsOnPrompt, &at.key("args"), |_| {
                        ("a prompt action sends no args", "remove them, and put values in the prompt as {name}")
                    });
                }
                _ => {}
            }

            let declared = name.as_str().and_then(|name| self.declared.actions.get(name));
            let inputs = match declared.filter(|declared| declared.index == index) {
                Some(declared) => &declared.inputs,
                None => &Inputs::of(action, self.origin, &self.out),
            };
            for (input, index) in inputs.positions.iter().filter(|(input, _)| self.outline.parameters.contains(**input))
            {
                self.out.add(Code::InputIsParameter, &at.key("inputs").index(*index), |_| {
                    let problem = format!("the input {} is also a parameter that a control drives", quoted(input));
                    (problem, "rename it, or remove it to use the parameter")
                });
            }

            let scope = Scope { outline: &self.outline, inputs: Some(inputs) };
            scope.check_prompt(prompt.as_str().unwrap_or_default(), &at.key("prompt"), &mut self.out);
            scope.check_args(args, &at.key("args"), &mut self.out);

            match tool.as_str() {
                Some(tool) if is_tool_name(tool) => self.check_tool_reference(tool, &at.key("tool")),
                Some(misspelt) => drop(self.use_tool(misspelt)),
                None => {}
            }
        }
    }

    pub(super) fn check_action_reference(&mut self, name: &str, at: &Path) {
        let declared = &mut self.declared;
        match declared.actions.get_mut(name) {
            Some(action) => action.is_used = true,
            None if declared.actions_unknown => {}
            None => self.out.add(Code::UnknownAction, at, |suggester| {
                let names = declared.actions.keys().copied();
                let fix = suggester.fix(name, names, "declare it in spec.actions");
                (format!("no action is named {}", quoted(name)), fix)
            }),
        }
    }
}
