//! Describes what an agent may put into each hook, and what such a fill could reach.

use std::collections::BTreeSet;

use super::controls::{Inputs, firing_controls, what_it_sends};
use super::{Power, PowerKind, quote, quote_all};
use crate::bundle::{Bundle, Lookup};
use crate::catalog::Prop;
use crate::catalog::spec::ANY_COMPONENT;
use crate::page::{Hook, Page, Source};
use crate::value::syntax::tool_key;
use crate::workspace::NameTable;

pub fn powers(page: &Page, names: &NameTable, bundle: &Bundle) -> Vec<Power> {
    let shown: BTreeSet<_> =
        firing_controls(page, names).into_iter().filter_map(|(_, action)| action.as_str()).collect();
    let hidden_actions: BTreeSet<_> = page.actions.names().filter(|name| !shown.contains(name)).collect();

    // The platform lets a binding call only a tool that is read-only.
    let bound: BTreeSet<_> =
        page.bindings().filter_map(|binding| binding.reference_to(Source::Tool)).map(tool_key).collect();
    let may_be_bound = |tool: &str| bundle.first_offer(tool).is_none_or(|offer| !offer.tool.is_surely_not_read_only());
    let hidden_tools: BTreeSet<_> =
        page.tools.names().filter(|tool| !bound.contains(*tool) && may_be_bound(tool)).collect();

    let is_never_filled = matches!(&bundle.classes, Lookup::Found(classes) if !classes.may_fill_hooks());
    let mut powers = Vec::new();
    for hook in page.hooks() {
        let mut parts = vec![if hook.allowed_components().any(|name| name == ANY_COMPONENT) {
            "may hold any component".into()
        } else {
            format!("may hold {}", quote_all(hook.allowed_components(), "and"))
        }];
        if !hidden_actions.is_empty() && allows_prop(hook, Prop::holds_action) {
            parts.push(format!("a fill could fire {}", quote_all(hidden_actions.iter().copied(), "and")));
        }
        if !hidden_tools.is_empty() && allows_prop(hook, |prop| prop.is_bindable) {
            parts.push(format!("a fill could read from {}", quote_all(hidden_tools.iter().copied(), "and")));
        }
        if is_never_filled {
            parts.push("no class lets its agent fill it".into());
        }
        powers.push(Power::new(PowerKind::Hook, format!("hook {}", quote(hook.name())), parts.join("; ")));
    }
    for (name, action) in page.actions.iter().filter(|(name, _)| hidden_actions.contains(name)) {
        let subject = format!("action {}, which no control shows", quote(name));
        powers.push(Power::new(PowerKind::HiddenAction, subject, what_it_sends(action, Inputs::Unknown)));
    }
    powers
}

/// Whether a hook allows some component that has such a prop.
fn allows_prop(hook: Hook, is_wanted: impl Fn(&Prop) -> bool) -> bool {
    let mut allowed = hook.node.page.catalog.components().filter(|component| hook.allows(component));
    allowed.any(|component| component.props.values().any(&is_wanted))
}
