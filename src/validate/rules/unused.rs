//! Actions and tools that nothing uses.

use crate::json::Json;
use crate::text::quoted;
use crate::validate::code::Code;
use crate::validate::path::Path;
use crate::validate::{Checker, Set};

impl Checker<'_> {
    pub(in crate::validate) fn check_unused(&mut self, spec: Json) {
        let [view, slots, actions] = ["view", "slots", "actions"].map(|key| spec.get(key));
        // A fill may use anything, and with no page at all nothing could be used.
        if self.page.has_hook || !(view.is_object() || slots.has_items()) {
            return;
        }
        // The walk skips what has an error, so there a mere mention counts as a use.
        let (mut in_page, mut in_actions) = (Set::default(), Set::default());
        if self.out.errors() > 0 {
            in_page.extend(view.strings().chain(slots.strings()));
            in_actions.extend(actions.strings());
        }

        // A broken reference was probably meant for the one that looks unused.
        if !self.out.has(Code::UnknownAction) && !self.declared.actions_unknown {
            let list = Path::SPEC.key("actions");
            for (name, action) in &self.declared.actions {
                if !action.is_used && !in_page.contains(*name) {
                    self.out.add(Code::UnusedAction, &list.index(action.index).key("name"), |_| {
                        (format!("nothing uses the action {}", quoted(name)), "fire it from a control, or remove it")
                    });
                }
            }
        }
        if !self.out.has(Code::UnknownTool) {
            let list = Path::SPEC.key("tools");
            for (name, tool) in &self.declared.tools.by_key {
                if !tool.is_used && !in_page.contains(&**name) && !in_actions.contains(&**name) {
                    self.out.add(Code::UnusedTool, &list.index(tool.index), |_| {
                        (
                            format!("nothing uses the tool {}", quoted(name)),
                            "use it in an action or binding, or remove it",
                        )
                    });
                }
            }
        }
    }
}
