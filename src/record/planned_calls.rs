//! Decides which calls `record --results` may make, and with which arguments.

use serde_json::{Value, json};

use crate::bundle::{Offer, Recording};
use crate::finding::Code;
use crate::judge::Context;
use crate::page::{Choice, Origin, Page, ToolCall, fill, names_in};
use crate::resource::ObjectName;
use crate::rules::bundle::is_surely_read_only;
use crate::text::quoted;
use crate::value::Set;
use crate::workspace::{CheckedObject, Unit, UnitPage};

/// Each select is tried with this many of its options, while the others keep their defaults.
const MAX_OPTIONS: usize = 10;
const MAX_CALLS: usize = 200;

#[derive(Default)]
pub struct PlannedCalls {
    /// Each call has the tool's name on the server, and the arguments.
    pub calls: Vec<(String, Value)>,
    /// A sentence for each binding or option that is left out.
    pub left_out: Set<String>,
}

/// Adds the calls that the unit's bindings make to one of its servers. `listed` is that server's own tool list.
pub fn plan_calls(unit: &Unit, server: &ObjectName, listed: &Recording, context: Context, planned: &mut PlannedCalls) {
    let server = unit.applied_name(server);
    for UnitPage { file, position, object } in unit.selected_pages() {
        let object = file.file_object(object);
        let checked = unit.check_object(file, position, &object, context);
        if checked.name.namespace != server.namespace {
            continue;
        }
        let page = Page::read(object.document.root(), context.catalog, Origin::File);
        let bundle = unit.bundle(&checked.name);
        for (index, call) in page.tool_calls().iter().enumerate().filter(|(_, call)| call.binding.is_some()) {
            let Some(offer) = bundle.first_offer(&call.tool).filter(|offer| offer.server.name == server.name) else {
                continue;
            };
            match obstacle(&offer, listed, &checked, index) {
                Some(cause) => planned.leave_out(&offer, cause),
                None => planned.add(&page, call, &offer),
            }
        }
    }
}

/// Returns why a binding must not be run.
fn obstacle(offer: &Offer, listed: &Recording, checked: &CheckedObject, call: usize) -> Option<&'static str> {
    let Some(served) = listed.tools.get(offer.tool.name()) else { return Some("the server does not list it") };
    let is_denied = checked.report.dead_calls.iter().any(|dead| {
        let denies = matches!(dead.code, Code::VariantNotReadOnly | Code::ConstraintFails | Code::ArgumentNotAllowed);
        denies && dead.target.call == Some(call)
    });
    if offer.tool.has_read_only_effects != Some(true) || offer.tool.has_read_only_impact != Some(true) {
        Some("its MCPServer does not say that it is read-only")
    } else if served.read_only_hint != Some(true) {
        Some("the server does not say that it is read-only")
    } else if is_denied || offer.tool.is_always_denied != Some(false) {
        Some("the platform would deny a binding to it; agentui check says why")
    } else {
        None
    }
}

impl PlannedCalls {
    fn leave_out(&mut self, offer: &Offer, cause: &str) {
        self.left_out.insert(format!("left out {}: {cause}", quoted(offer.tool.name())));
    }

    fn add(&mut self, page: &Page, call: &ToolCall, offer: &Offer) {
        let args = call.args();
        let names: Set<_> = names_in(args).collect();
        let mut defaults = Choice::default();
        for name in &names {
            // A select without a default starts at its first option.
            let Some(first) = page.known_values(None, name).into_iter().next() else {
                return self.leave_out(offer, &format!("{} has no default and no literal option", quoted(name)));
            };
            defaults.insert(name, first);
        }
        let mut choices = vec![defaults.clone()];
        for name in names {
            let values = page.known_values(None, name);
            if values.len() > MAX_OPTIONS {
                self.leave_out(offer, &format!("only the first {MAX_OPTIONS} options of {} are tried", quoted(name)));
            }
            for value in values.into_iter().take(MAX_OPTIONS) {
                choices.push(defaults.clone().into_iter().chain([(name, value)]).collect());
            }
        }
        for choice in choices {
            let planned =
                (offer.tool.name().to_owned(), if args.is_object() { fill(args, &choice) } else { json!({}) });
            if !is_surely_read_only(offer, args, &choice) {
                self.leave_out(offer, "some of its arguments are not known to select a readonly permission");
            } else if self.calls.len() == MAX_CALLS {
                self.leave_out(offer, &format!("one run makes at most {MAX_CALLS} calls to a server"));
            } else if !self.calls.contains(&planned) {
                self.calls.push(planned);
            }
        }
    }
}
