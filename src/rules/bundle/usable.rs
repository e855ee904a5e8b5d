//! The tools of a page that a fill can use, as the rules on bundles find them.

use std::sync::Arc;

use super::{Summary, summary_fits};
use crate::bundle::{Argument, Bundle, Call, InputSchema, Lookup, Usage};
use crate::finding::{Detail, Findings};
use crate::page::{Page, RequestedTool};
use crate::value::Set;

/// A model is told this much about a tool.
pub struct UsableTool {
    pub name: String,
    pub intent: String,
    /// The arguments are `None` where the tool takes any, or where they are not known.
    pub arguments: Option<Vec<String>>,
    /// The real server's schema of the arguments, where a tool list gives it.
    pub input: Option<Arc<InputSchema>>,
    /// A tool can be bound unless it is known not to be read-only.
    pub can_be_bound: bool,
}

impl UsableTool {
    /// Whether a server has told more of the tool than its name.
    pub fn is_described(&self) -> bool {
        !self.intent.is_empty() || self.arguments.is_some() || self.input.is_some() || !self.can_be_bound
    }

    /// Returns the arguments that the real server knows and the MCPServer allows, and whether each is required.
    pub fn typed_arguments(&self) -> Option<Vec<(&str, Argument<'_>, bool)>> {
        let args = self.input.as_ref().filter(|input| input.json["properties"].is_object())?.root();
        let mut properties = args.properties();
        properties
            .retain(|name, _| self.arguments.as_ref().is_none_or(|allowed| allowed.iter().any(|own| own == name)));
        Some(properties.into_iter().map(|(name, argument)| (name, argument, args.requires(name))).collect())
    }
}

/// Returns the tools of a page, without those that are known to be dead under any of its classes.
pub fn usable_tools(page: &Page, bundle: &Bundle) -> Vec<UsableTool> {
    // The rules are asked about a page that binds each tool once, with no arguments.
    let tools = page.requested_tools().into_iter().map(|tool| RequestedTool { is_used: true, ..tool });
    let mut usage = Usage { tools: tools.collect(), ..Usage::default() };
    let binding = |tool| Call { tool, is_binding: true, arguments: Default::default() };
    usage.calls = (0..usage.tools.len()).map(binding).collect();

    let mut findings = Findings::new(Detail::Counts);
    if matches!(bundle.classes, Lookup::Found(_)) {
        summary_fits(&Summary::whole(&usage), bundle, &mut findings);
    }
    let mut dead = Set::default();
    let mut unbindable = Set::default();
    for call in findings.dead_calls {
        let tools = if call.target.call.is_some() { &mut unbindable } else { &mut dead };
        tools.insert(call.target.tool);
    }

    let mut usable = Vec::new();
    for (position, RequestedTool { name, .. }) in usage.tools.into_iter().enumerate() {
        if dead.contains(&position) {
            continue;
        }
        let can_be_bound = !unbindable.contains(&position);
        let mut tool = UsableTool { name, intent: String::new(), arguments: None, input: None, can_be_bound };
        if let Some(offer) = bundle.first_offer(&tool.name) {
            tool.intent = offer.tool.details.as_ref().map(|details| details.intent.clone()).unwrap_or_default();
            tool.arguments = offer.tool.allowed.as_ref().map(|names| names.iter().map(str::to_owned).collect());
            tool.input = bundle.input_schema(&offer);
        }
        usable.push(tool);
    }
    usable
}
