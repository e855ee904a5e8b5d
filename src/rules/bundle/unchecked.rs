//! Says which tools of a page could not be checked, and why. So silence means that they were checked, and are sound.

use super::fit::{Fit, in_class, in_server, in_tool};
use crate::bundle::{Bundle, Class, Doubt, Offer, Offers};
use crate::finding::{Code, Findings, ToEdit};
use crate::page::{Origin, Page};
use crate::resource::MAX_NAME;
use crate::text::quoted_up_to;
use crate::value::{Map, Set};

const UNKNOWN_VALUE: &str = "is malformed, is a placeholder or is set at install";
const RENDER_FIRST: &str = "write the value out, or check the rendered file";

#[derive(PartialEq, Eq, Hash)]
enum Cause {
    Field(ToEdit),
    /// The server of this name has too many different definitions.
    Definitions(String),
    TooManyCandidates,
}

/// Adds a note to a page of which no class can be looked up.
pub fn classes_are_known(page: &Page, bundle: &Bundle, out: &mut Findings) {
    if page.origin == Origin::Apiserver && bundle.neighbours.is_too_large_to_cache(&bundle.page.namespace) {
        out.add(Code::BundleNotChecked, page.spec, |finding| {
            finding
                .problem("its classes and servers were not checked, since this namespace is too large for the webhook's cache")
                .help("run \"agentui check\" on its files")
        });
    }
    if bundle.neighbours.expects_classes() && !page.requested_tools().is_empty() {
        out.add(Code::ClassUnknown, page.spec.at("tools"), |finding| {
            finding
                .problem("no AgentClass is known to refer to this page, so its tools were not checked")
                .help("check it together with its class and servers, or name their files with --bundle")
        });
    }
}

pub fn all_classes_are_checked(fit: &Fit, out: &mut Findings) {
    let checked = fit.checked_classes.len();
    let count = fit.classes.count();
    if checked < count && !fit.usage.tools.is_empty() {
        out.add(Code::BundleNotChecked, fit.at_tools(), |finding| {
            finding
                .problem(format!("the tools were checked under only the first {checked} of the page's {count} classes"))
                .help("check the page with fewer classes at a time")
        });
    }
}

pub fn hooks_are_checked(fit: &Fit, out: &mut Findings) {
    let is_certain = fit.checked_classes.iter().any(|class| class.fills_hooks == Some(true));
    let unknown = fit.checked_classes.iter().find(|class| class.fills_hooks.is_none());
    let Some(class) = unknown.filter(|_| fit.usage.has_hook && !is_certain) else { return };
    out.add(Code::BundleNotChecked, fit.at_spec(), |finding| {
        let field = in_class(&class.name, &["spec", "capabilities", "update_view"]);
        finding
            .problem(format!("it is not known whether hooks are filled, since {field} {UNKNOWN_VALUE}"))
            .caused_by(&field)
            .help("write {} to have them filled")
    });
}

pub fn tools_are_checked(fit: &Fit, out: &mut Findings) {
    let mut tools_by_cause = Map::<Cause, Set<usize>>::default();
    for tool in fit.tools() {
        for cause in causes(fit, tool) {
            tools_by_cause.entry(cause).or_default().insert(tool);
        }
    }
    for (cause, tools) in tools_by_cause {
        out.add(Code::BundleNotChecked, fit.at_tools(), |finding| {
            let start = format!("{} could not be checked, since", fit.listed_tools(&tools));
            match cause {
                Cause::Field(field) => {
                    finding.problem(format!("{start} {field} {UNKNOWN_VALUE}")).caused_by(&field).help(RENDER_FIRST)
                }
                Cause::Definitions(server) => finding
                    .problem(format!("{start} MCPServer {} has too many definitions", quoted_up_to(&server, MAX_NAME)))
                    .help("check each set of files that is applied together on its own"),
                Cause::TooManyCandidates => finding
                    .problem(format!("{start} too many servers or tools claim one name"))
                    .help("give each server a prefix of its own"),
            }
        });
    }
}

fn causes(fit: &Fit, tool: usize) -> Vec<Cause> {
    let mut causes = Vec::new();
    for class in fit.checked_classes.iter().filter(|class| class.grants(fit.usage.tool_name(tool)).is_none()) {
        causes.push(Cause::Field(in_class(&class.name, &["spec", "agentUI", "grantedTools"])));
    }
    for under in fit.under_classes(tool) {
        match &under.offers {
            Offers::Unknown(doubt) => causes.extend(cause_of_doubt(fit, under.class, doubt)),
            Offers::Found(offers) => {
                causes.extend(offers.iter().filter_map(|offer| unknown_field(fit, tool, offer)).map(Cause::Field));
            }
            Offers::NotOffered { .. } | Offers::ServerAbsent(_) => {}
        }
    }
    causes
}

fn cause_of_doubt(fit: &Fit, class: &Class, doubt: &Doubt) -> Option<Cause> {
    match doubt {
        Doubt::ServerList => Some(Cause::Field(in_class(&class.name, &["spec", "mcpServers"]))),
        Doubt::Server(name) if fit.bundle.neighbours.is_external(name) => None,
        Doubt::Server(name) => Some(Cause::Definitions(name.clone())),
        Doubt::ToolList(name) => Some(Cause::Field(in_server(name, 0, &["spec", "tools"]))),
        Doubt::TooManyCandidates => Some(Cause::TooManyCandidates),
    }
}

/// Returns the first field that the page's calls of a tool depend on, and that cannot be read.
fn unknown_field(fit: &Fit, tool: usize, offer: &Offer) -> Option<ToEdit> {
    let mut calls = fit.calls_of(tool).iter().filter_map(|call| fit.usage.calls.get(*call));
    let is_bound = calls.clone().any(|call| call.is_binding);
    let has_arguments = calls.any(|call| call.arguments.count() > 0);
    if offer.server.has_app_tools.is_none() {
        Some(in_server(&offer.server.name, offer.definition, &["spec", "mcpUiAppTools", "enabled"]))
    } else if offer.tool.is_app_only.is_none() {
        Some(in_tool(offer, &["visibility"]))
    } else if offer.tool.is_always_denied.is_none() || (is_bound && offer.tool.has_read_only_effects.is_none()) {
        Some(in_tool(offer, &["effects"]))
    } else if is_bound && offer.tool.has_read_only_impact.is_none() {
        Some(in_tool(offer, &["permission"]))
    } else if has_arguments && offer.tool.allowed.is_none() && !offer.tool.takes_any_argument {
        Some(in_tool(offer, &["args", "allowedFields"]))
    } else {
        None
    }
}
