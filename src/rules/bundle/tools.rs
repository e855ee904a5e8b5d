//! That a page may call the tools which its servers have.

use super::fit::{Fit, in_server, in_tool};
use crate::bundle::Offer;
use crate::finding::{Code, Findings, Target};
use crate::resource::MAX_NAME;
use crate::text::quoted_up_to;
use crate::value::Map;

pub fn servers_are_open(fit: &Fit, out: &mut Findings) {
    let code = Code::AppToolsDisabled;
    let mut closed = Map::<&str, (&Offer, Vec<usize>)>::default();
    for tool in fit.tools() {
        for offer in faulty_offers(fit, code, tool, |offer| offer.server.has_app_tools == Some(false)) {
            let (_, tools) = closed.entry(&offer.server.name).or_insert((offer, Vec::new()));
            tools.push(tool);
        }
    }
    for (name, (offer, tools)) in closed {
        fit.add_dead_tools(code, fit.at_tools(), &tools, out, |finding| {
            let server = quoted_up_to(name, MAX_NAME);
            let tools = fit.listed_tools(&tools);
            let field = in_server(name, offer.definition, &["spec", "mcpUiAppTools", "enabled"]);
            finding
                .problem(format!("MCPServer {server} lets no page call its tools, so every call of {tools} fails"))
                .caused_by(&field)
                .help(format!("set {field} to true"))
        });
    }
}

pub fn are_app_only(fit: &Fit, out: &mut Findings) {
    let code = Code::ToolNotAppOnly;
    for tool in fit.tools() {
        for offer in faulty_offers(fit, code, tool, |offer| offer.tool.is_app_only == Some(false)) {
            fit.add_dead_tools(code, fit.at_tool(tool), &[tool], out, |finding| {
                let name = fit.quoted_tool(tool);
                let field = in_tool(offer, &["visibility"]);
                finding
                    .problem(format!("{name} is not an app-only tool, so every call of it from a page fails"))
                    .caused_by(&field)
                    .help(format!(
                        "set {field} to [app], which hides the tool from the model; if the model needs it too, \
                         list it as [app] in a second MCPServer with the same URL, and give that its own prefix"
                    ))
            });
        }
    }
}

pub fn are_not_always_denied(fit: &Fit, out: &mut Findings) {
    let code = Code::ToolAlwaysDenied;
    for tool in fit.tools() {
        for offer in faulty_offers(fit, code, tool, |offer| offer.tool.is_always_denied == Some(true)) {
            fit.add_dead_tools(code, fit.at_tool(tool), &[tool], out, |finding| {
                let name = fit.quoted_tool(tool);
                let field = in_tool(offer, &["deny", "effects", "destructive"]);
                finding
                    .problem(format!("{name} is destructive and its server denies that, so every call of it is denied"))
                    .caused_by(&field)
                    .help(format!("take it out of the page, or remove {field}"))
            });
        }
    }
}

/// Returns one offer of a tool for each server in which it has a fault that is news.
fn faulty_offers<'f>(fit: &'f Fit, code: Code, tool: usize, has_fault: fn(&Offer) -> bool) -> Vec<&'f Offer> {
    let mut offers: Vec<&Offer> = Vec::new();
    for offer in fit.under_classes(tool).iter().filter_map(|under| under.if_all(has_fault)) {
        let is_listed = offers.iter().any(|other| other.server.name == offer.server.name);
        if !is_listed && fit.is_new(code, Target::tool(tool)) {
            offers.push(offer);
        }
    }
    offers
}
