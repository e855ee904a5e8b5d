//! That a page's classes grant its tools, and let the agent fill its hooks.

use super::fit::{Fit, in_class, listed_classes};
use crate::bundle::{Bundle, Class, Grant, StrayClass};
use crate::finding::{Code, Draft, Findings, Guess, Target};
use crate::page::Page;
use crate::resource::{MAX_NAME, ObjectName};
use crate::text::{LIST_LIMIT, quoted_up_to};
use crate::value::At;
use crate::value::syntax::MAX_TOOL_NAME;

const GRANTS: [&str; 3] = ["spec", "agentUI", "grantedTools"];

pub fn some_class_grants(fit: &Fit, out: &mut Findings) {
    let mut tools: Vec<_> = fit.tools().collect();
    tools.retain(|tool| fit.classes.grant(fit.usage.tool_name(*tool)) == Grant::Missing);
    tools.retain(|tool| fit.is_new(Code::MissingGrant, Target::tool(*tool)));
    // A class may take back a tool that the page does not use, and that breaks nothing.
    tools.retain(|tool| fit.before.is_none() || fit.usage.is_used(*tool));
    // Where the class grants the right name, it is no second mistake that it does not grant the wrong one.
    tools.retain(|tool| !fit.guesses.is_misspelt_grant(fit, *tool));
    if tools.is_empty() {
        return;
    }
    fit.add_dead_tools(Code::MissingGrant, fit.at_tools(), &tools, out, |finding| {
        if fit.classes.is_empty() && fit.is_in_cluster() && fit.before.is_none() {
            return finding.problem("no AgentClass grants these tools yet").help("apply one that refers to this page");
        }
        let verb = if tools.len() == 1 { "is" } else { "are" };
        let problem = format!("{} {verb} not granted{}", fit.listed_tools(&tools), effect(fit, &tools));
        advise(finding.problem(problem), fit, &tools)
    });
}

/// Returns the end of the sentence that says which tools are not granted.
fn effect(fit: &Fit, tools: &[usize]) -> String {
    let used: Vec<_> = tools.iter().filter(|tool| fit.usage.is_used(**tool)).collect();
    let which = match used.len() {
        0 => return String::new(),
        count if count < tools.len() => fit.listed_tools(used),
        1 => "it".into(),
        _ => "them".into(),
    };
    let effect = if fit.classes.is_empty() { "the page is invalid" } else { "the page's classes start no session" };
    format!(", and the page uses {which}, so {effect}")
}

fn advise<'a, 's>(mut finding: Draft<'a, 's>, fit: &Fit, tools: &[usize]) -> Draft<'a, 's> {
    let them = if tools.len() == 1 { "it" } else { "them" };
    if let Some(first) = fit.classes.iter().next() {
        let names = listed_classes(fit.classes.iter().map(|class| &**class).take(LIST_LIMIT), "or");
        let mut help = format!("add {them} to spec.agentUI.grantedTools of AgentClass {names}");
        if let (Some(source), Some(tool)) = (fit.source, tools.first()) {
            let unlisted = first.granted.iter().filter(|granted| source.page.tools.get(granted).is_none());
            if let Guess::One(near) = finding.nearest(fit.usage.tool_name(*tool), unlisted) {
                help += &format!(", which has {} instead", quoted_up_to(near, MAX_TOOL_NAME));
            }
        }
        return finding.caused_by(&in_class(&first.name, &GRANTS)).help(help);
    }
    if let Some(stray) = fit.bundle.neighbours.stray_class(fit.bundle.page) {
        return point_at(finding, &stray, fit.bundle.page);
    }
    let name = quoted_up_to(&fit.bundle.page.name, MAX_NAME);
    finding.help(format!(
        "no AgentClass refers to this page yet: in one, set spec.agentUI.ref to {name} \
         and add {them} to spec.agentUI.grantedTools"
    ))
}

/// A class that leaves out a tool which the page does not use does so on purpose.
pub fn each_class_grants(fit: &Fit, out: &mut Findings) {
    for tool in fit.tools().filter(|tool| fit.usage.is_used(*tool)) {
        let name = fit.usage.tool_name(tool);
        let lacking = fit.checked_classes.iter().filter(|class| class.grants(name) == Some(false));
        let lacking: Vec<&Class> = lacking.map(|class| &***class).collect();
        let Some(first) = lacking.first() else { continue };
        if fit.classes.grant(name) != Grant::Given || !fit.is_new(Code::ClassLacksGrant, Target::tool(tool)) {
            continue;
        }
        fit.add_dead_tools(Code::ClassLacksGrant, fit.at_tool(tool), &[tool], out, |finding| {
            let field = in_class(&first.name, &GRANTS);
            finding
                .problem(format!(
                    "the page uses {}, which another class grants, but it is dead under AgentClass {}",
                    fit.quoted_tool(tool),
                    listed_classes(lacking.iter().copied(), "and")
                ))
                .caused_by(&field)
                .help(format!("add it to {field}"))
        });
    }
}

pub fn some_class_fills_hooks(fit: &Fit, out: &mut Findings) {
    let Some(first) = fit.classes.iter().next() else { return };
    let is_old = fit.before.is_some_and(|report| report.has(Code::HooksNeverFilled));
    if !fit.usage.has_hook || fit.classes.may_fill_hooks() || is_old {
        return;
    }
    let hook = fit.source.and_then(|source| source.page.nodes().find(|node| node.as_hook().is_some()));
    out.add(Code::HooksNeverFilled, hook.map(|hook| At::from(hook.source)).unwrap_or_default(), |finding| {
        let classes = listed_classes(fit.classes.iter().map(|class| &**class), "and");
        let field = in_class(&first.name, &["spec", "capabilities", "update_view"]);
        finding
            .problem(format!("AgentClass {classes} cannot update a view, so no hook is ever filled"))
            .caused_by(&field)
            .help(format!("set {field} to {{}}"))
    });
}

/// Reports a stray class to a page without tools. A page with tools gets the same help with its `missing-grant`.
pub fn no_class_has_strayed(page: &Page, bundle: &Bundle, out: &mut Findings) {
    if let Some(stray) = bundle.neighbours.stray_class(bundle.page) {
        out.add(Code::PageWithoutClass, page.spec, |finding| {
            point_at(finding.problem("no AgentClass refers to this page, so no viewer sees it"), &stray, bundle.page)
        });
    }
}

fn point_at<'a, 's>(finding: Draft<'a, 's>, stray: &StrayClass, page: &ObjectName) -> Draft<'a, 's> {
    let class = quoted_up_to(&stray.name.name, MAX_NAME);
    if stray.is_in_other_namespace {
        let namespace = quoted_up_to(&stray.name.namespace, MAX_NAME);
        return finding.help(format!(
            "AgentClass {class} refers to a page of this name, but in the namespace {namespace}: \
             give both the same metadata.namespace, or set --namespace for the one that has none"
        ));
    }
    let wanted = quoted_up_to(&stray.page, MAX_NAME);
    let ours = quoted_up_to(&page.name, MAX_NAME);
    finding.caused_by(&in_class(&stray.name.name, &["spec", "agentUI", "ref"])).help(format!(
        "AgentClass {class} refers to {wanted}, which is no page of the input: if it is meant for this one, \
         set its spec.agentUI.ref to {ours} (after a namePrefix, kustomize needs a nameReference for that)"
    ))
}
