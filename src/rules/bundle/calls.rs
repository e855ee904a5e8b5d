//! That a tool takes each call as the page makes it.

use super::fit::{Fit, in_tool};
use super::renames;
use crate::bundle::Offer;
use crate::finding::{Code, DeadCall, Findings, Target, ToEdit};
use crate::text::quoted;
use crate::value::At;

pub fn bindings_only_read(fit: &Fit, out: &mut Findings) {
    let code = Code::BindingNotReadOnly;
    for (position, call) in fit.usage.calls.iter().enumerate().filter(|(_, call)| call.is_binding) {
        let target = Target { tool: call.tool, call: Some(position), argument: None };
        let mut classes = fit.under_classes(call.tool).iter();
        let offer = classes.find_map(|under| under.if_all(|offer| offer.tool.is_surely_not_read_only()));
        let Some(offer) = offer.filter(|_| fit.is_new(code, target)) else { continue };
        let at = fit.call(position).and_then(|call| call.binding).map(At::from).unwrap_or_default();
        out.add_dead(code, at, [DeadCall::new(code, target)], |finding| {
            let name = fit.quoted_tool(call.tool);
            let (field, value) = what_makes_read_only(offer);
            fit.advise_model(finding)
                .problem(format!(
                    "{name} is not read-only, so a binding to it shows an error box, and every fill is refused"
                ))
                .caused_by(&field)
                .help(format!("call it from an action, or, if it changes nothing, set {field} to {value}"))
        });
    }
}

/// Returns the field that keeps a tool from being read-only, and what to set it to.
fn what_makes_read_only(offer: &Offer) -> (ToEdit, &'static str) {
    let effects = in_tool(offer, &["effects", "readOnly"]);
    match (offer.tool.has_read_only_effects, offer.tool.has_read_only_impact) {
        (Some(false), Some(false)) => {
            (effects, "true, and its permission.stateImpact to readonly, which needs a permission.check")
        }
        (Some(false), _) => (effects, "true"),
        _ => (in_tool(offer, &["permission", "stateImpact"]), "readonly, which needs a permission.check"),
    }
}

pub fn arguments_are_allowed(fit: &Fit, out: &mut Findings) {
    let code = Code::ArgumentNotAllowed;
    for (position, call) in fit.usage.calls.iter().enumerate() {
        let classes = fit.under_classes(call.tool);
        for (argument, name) in call.arguments.iter().enumerate() {
            let target = Target { tool: call.tool, call: Some(position), argument: Some(argument) };
            let refusing = classes.iter().filter_map(|under| under.if_all(|offer| offer.tool.refuses(name)));
            let Some(offer) = refusing.clone().next().filter(|_| fit.is_new(code, target)) else { continue };
            let value = fit.call(position).and_then(|call| call.arguments.get(argument)).copied().unwrap_or_default();
            out.add_dead(code, value.at_key(), [DeadCall::new(code, target)], |finding| {
                let tool = fit.quoted_tool(call.tool);
                let field = in_tool(offer, &["args", "allowedFields"]);
                let finding = finding.caused_by(&field).problem(format!(
                    "{tool} does not allow the argument {}, so every call with it is denied",
                    quoted(name)
                ));
                let allowed = offer.tool.allowed.iter().flat_map(|names| names.iter());
                let add = finding.can_edit_page().then(|| format!("add it to {field}"));
                let fails_everywhere = refusing.count() == fit.classes.count();
                let refused = renames::RefusedArgument { tool: call.tool, value, fails_everywhere };
                let finding = renames::argument(finding, fit, &refused, allowed.clone(), add.as_deref());
                match add {
                    Some(add) => finding.choices(allowed, &add),
                    None => finding.valid_names(allowed, "argument"),
                }
            });
        }
    }
}
