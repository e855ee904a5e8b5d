//! The calls of a page that its classes and servers would not let through.

use serde::Serialize;

use crate::bundle::{Lookup, Neighbours};
use crate::finding::{Code, Target};
use crate::page::Page;
use crate::value::{Id, Json, Map};
use crate::workspace::CheckedObject;

#[derive(Clone, Serialize)]
pub struct CallFailure {
    /// The viewer is shown this caption.
    caption: &'static str,
    /// The cause, for the author.
    reason: String,
    /// The platform checks the whole page after each fill, and this fault fails that check.
    #[serde(skip)]
    stops_fills: bool,
}

/// The failures, by the value that names the tool in an action or binding.
#[derive(Default)]
pub struct DeadCalls(Map<Id, CallFailure>);

impl DeadCalls {
    pub fn of(page: &Page, checked: &CheckedObject, neighbours: &dyn Neighbours) -> DeadCalls {
        // A page that has no class yet should still show its samples.
        if !matches!(neighbours.classes_of(&checked.name), Lookup::Found(_)) {
            return DeadCalls::default();
        }
        let tools = page.requested_tools();
        let mut of_tool = Map::default();
        let mut of_call = Map::default();
        for dead in &checked.report.dead_calls {
            let is_denied = matches!(
                dead.code,
                Code::ToolAlwaysDenied
                    | Code::ArgumentNotAllowed
                    | Code::ConstraintFails
                    | Code::ResourceIdMissing
                    | Code::VariantNotReadOnly
            );
            let is_refused = matches!(
                dead.code,
                Code::ArgumentMissing | Code::ArgumentWrongType | Code::ArgumentBadValue | Code::ArgumentUnknown
            );
            let caption = match (is_denied, is_refused) {
                (true, _) => "The call was denied.",
                (_, true) => "The server refused the call.",
                _ => "This data source is not available.",
            };
            let failure = CallFailure {
                caption,
                reason: dead.reason.as_deref().unwrap_or(dead.code.as_str()).to_owned(),
                stops_fills: !is_denied && !is_refused,
            };
            match dead.target {
                Target { call: Some(call), .. } => of_call.entry(call).or_insert(failure),
                Target { tool, .. } => of_tool.entry(tools.get(tool).map_or("", |tool| &tool.name)).or_insert(failure),
            };
        }
        let mut failures = Map::default();
        for (position, call) in page.tool_calls().iter().enumerate() {
            if let Some(failure) = of_tool.get(call.tool.as_str()).or(of_call.get(&position)) {
                failures.insert(call.reference.id(), failure.clone());
            }
        }
        DeadCalls(failures)
    }

    /// `reference` must lie in the page, and not in a fill.
    pub fn get(&self, reference: Json) -> Option<&CallFailure> {
        self.0.get(&reference.id())
    }

    /// Says why the platform would refuse every fill, if it would.
    pub fn why_no_fills(&self) -> Option<String> {
        let failure = self.0.values().find(|failure| failure.stops_fills)?;
        Some(format!("the platform would refuse it, as any other, until this is fixed: {}", failure.reason))
    }
}
