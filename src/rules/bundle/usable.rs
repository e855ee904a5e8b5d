//! The tools of a page that a fill can use, as the rules on bundles find them.

use super::{Summary, summary_fits};
use crate::bundle::{Bundle, Call, Lookup, Offers, Usage};
use crate::finding::{Detail, Findings};
use crate::page::{Page, RequestedTool};
use crate::value::Set;

/// What a model is told of a tool.
pub struct UsableTool {
    pub name: String,
    pub intent: String,
    /// This is `None` where the tool takes any arguments, or where they are not known.
    pub arguments: Option<Vec<String>>,
    /// This is true unless the tool is known not to be read-only.
    pub can_be_bound: bool,
}

impl UsableTool {
    /// Whether a server has told more of the tool than its name.
    pub fn is_described(&self) -> bool {
        !self.intent.is_empty() || self.arguments.is_some() || !self.can_be_bound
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
    let mut first_class = None;
    if let Lookup::Found(classes) = &bundle.classes {
        summary_fits(&Summary::whole(&usage), bundle, &mut findings);
        first_class = classes.iter().next();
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
        let mut tool = UsableTool { name, intent: String::new(), arguments: None, can_be_bound };
        if let Some(Offers::Found(offers)) = first_class.map(|class| bundle.offers(class, &tool.name))
            && let Some(offer) = offers.first()
        {
            tool.intent = offer.tool.intent.to_string();
            tool.arguments = offer.tool.allowed.as_ref().map(|names| names.iter().map(str::to_owned).collect());
        }
        usable.push(tool);
    }
    usable
}
