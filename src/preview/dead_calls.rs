//! The calls of a page that its classes and servers would not let through.

use serde::Serialize;

use crate::bundle::{Lookup, Neighbours, Problem, Usage, review};
use crate::page::Page;
use crate::resource::ObjectName;
use crate::value::{Id, Json, Map};

#[derive(Clone, Serialize)]
pub struct Refusal {
    /// What the viewer is told.
    caption: &'static str,
    /// The cause, for the author.
    reason: String,
    /// The platform checks the whole page after each fill, and this fault fails that check.
    #[serde(skip)]
    stops_fills: bool,
}

/// The refusals, by the value that names the tool in an action or binding.
#[derive(Default)]
pub struct DeadCalls(Map<Id, Refusal>);

impl DeadCalls {
    pub fn of(page: &Page, name: &ObjectName, neighbours: &dyn Neighbours) -> DeadCalls {
        // A page that has no class yet should still show its samples.
        if !matches!(neighbours.classes_of(name), Lookup::Found(_)) {
            return DeadCalls::default();
        }
        let calls = page.tool_calls();
        let (usage, mut of_tool, mut of_call) = (Usage::with_calls(page, &calls), Map::default(), Map::default());
        for group in review(&usage, name, neighbours) {
            let (caption, stops_fills) = match group.first.problem {
                Problem::ServerUnknown { .. } | Problem::HooksNeverFilled => continue,
                Problem::AlwaysDenied(_) | Problem::ArgumentNotAllowed { .. } => ("The call was denied.", false),
                _ => ("This data source is not available.", true),
            };
            let refusal = Refusal { caption, reason: group.describe(&usage), stops_fills };
            match group.first.problem.call() {
                Some(call) => _ = of_call.entry(call).or_insert(refusal),
                None => {
                    for tool in group.tools {
                        of_tool.entry(tool).or_insert(refusal.clone());
                    }
                }
            }
        }
        let refused = calls.iter().enumerate().filter_map(|(index, call)| {
            Some((call.reference.id(), of_tool.get(&call.tool).or(of_call.get(&index))?.clone()))
        });
        DeadCalls(refused.collect())
    }

    /// `reference` must lie in the page, and not in a fill.
    pub fn get(&self, reference: Json) -> Option<&Refusal> {
        self.0.get(&reference.id())
    }

    /// Says why the platform would refuse every fill, if it would.
    pub fn why_no_fills(&self) -> Option<String> {
        let refusal = self.0.values().find(|refusal| refusal.stops_fills)?;
        Some(format!("the platform would refuse it, as any other, until this is mended: {}", refusal.reason))
    }
}
