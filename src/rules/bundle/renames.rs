//! Fixes that give a misspelt tool or argument its offered name, wherever the page has it.

use std::cell::OnceCell;

use crate::bundle::{FaultGroup, Problem};
use crate::finding::{Draft, Edit, Fix, Guess};
use crate::page::{Page, ToolCall};
use crate::text::quoted_up_to;
use crate::value::syntax::{MAX_TOOL_NAME, tool_key};
use crate::value::{Json, Map};

pub struct Renames<'a> {
    page: &'a Page<'a>,
    calls: &'a [ToolCall<'a>],
    /// What is wrong under only some of the page's classes works under the others, so it is never renamed.
    class_count: usize,
    /// They are listed by tool and key.
    arguments: Map<(&'a str, &'a str), RefusedArgument<'a>>,
}

/// The entries that hold one refused argument, and the one fix for all of them.
#[derive(Default)]
struct RefusedArgument<'a> {
    values: Vec<Json<'a>>,
    fix: OnceCell<Option<Fix>>,
}

impl<'a> Renames<'a> {
    pub fn new(page: &'a Page<'a>, calls: &'a [ToolCall<'a>], groups: &[FaultGroup], class_count: usize) -> Self {
        let mut renames = Renames { page, calls, class_count, arguments: Map::default() };
        for group in groups {
            if let Some((key, value)) = renames.argument_of(group) {
                renames.arguments.entry(key).or_default().values.push(value);
            }
        }
        renames
    }

    /// Offers the name that is likely meant, and ends with `otherwise`.
    pub fn tool<'d, 's>(&self, finding: Draft<'d, 's>, group: &FaultGroup, otherwise: &str) -> Draft<'d, 's> {
        let (Some(meant), Some(class)) = (&group.meant, &group.first.class) else { return finding.help(otherwise) };
        let (old, mut help) = (&group.first.tool, format!("did you mean {}?", quoted_up_to(meant, MAX_TOOL_NAME)));
        if class.grants(old) == Some(true) && class.grants(meant) == Some(false) {
            help += " Then correct it in the class's spec.agentUI.grantedTools too.";
        }
        help += &format!(" If not, {otherwise}");
        // Two names that both are listed, or both are granted, are two tools, such as "block" and "unblock".
        let are_both_granted = class.grants(old) == Some(true) && class.grants(meant) == Some(true);
        if self.page.tools.get(meant).is_some() || are_both_granted || group.classes.len() < self.class_count {
            return finding.help(help);
        }
        let listed = self.page.spec.value().get("tools").items();
        let names = listed.chain(self.calls.iter().map(|call| call.reference));
        let misspelt = names.filter(|name| name.as_str().is_some_and(|name| tool_key(name) == *old));
        finding.shared_fix(help, || Fix::guess(misspelt.map(|name| Edit::replace(name, meant.as_str().into()))))
    }

    /// Offers the nearest argument that the tool allows, if one is near. `otherwise` may be empty.
    pub fn argument<'d, 's>(&self, mut finding: Draft<'d, 's>, group: &FaultGroup, otherwise: &str) -> Draft<'d, 's> {
        let Problem::ArgumentNotAllowed { offer, .. } = &group.first.problem else { return finding };
        let Some((key @ (_, written), value)) = self.argument_of(group) else { return finding };
        let typed = value.key().as_typed().unwrap_or(written);
        let guess = finding.nearest(typed, offer.tool.allowed.iter().flatten().map(String::as_str));
        let Some(mut help) = guess.question() else { return finding };
        if !otherwise.is_empty() {
            help += &format!(" If not, {otherwise}");
        }
        let (Guess::One(meant), Some(RefusedArgument { values, fix })) = (guess, self.arguments.get(&key)) else {
            return finding.help(help);
        };
        // Renaming a key to one that its mapping has already would lose a value.
        let is_free = |value: &&Json| !value.parent().get(meant).is_present();
        if !is_free(&&value) || group.classes.len() < self.class_count {
            return finding.help(help);
        }
        let rename_all = || Fix::guess(values.iter().filter(is_free).map(|value| Edit::rename(*value, meant)));
        finding.shared_fix(help, || fix.get_or_init(rename_all).clone())
    }

    /// Returns the tool and the key of a refused argument, and its value.
    fn argument_of(&self, group: &FaultGroup) -> Option<((&'a str, &'a str), Json<'a>)> {
        let call = self.calls.get(group.first.problem.call()?)?;
        let value = *call.arguments.get(group.first.problem.argument()?)?;
        Some(((&call.tool, value.key().as_str()?), value))
    }
}
