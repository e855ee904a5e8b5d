//! That a page fits its classes and servers. Each finding lies in the page, and names the field to edit.

mod grants;
mod renames;

use crate::bundle::{FaultGroup, Lookup, Neighbours, Problem, Usage, review, working_tools};
use crate::finding::{Draft, Findings, ToEdit};
use crate::page::{Page, ToolCall};
use crate::resource::ObjectName;
use crate::text::{listed, quoted_up_to};
use crate::value::syntax::MAX_TOOL_NAME;
use crate::value::{At, Map, Set};
use renames::Renames;

pub fn page_fits(page: &Page, name: &ObjectName, neighbours: &dyn Neighbours, out: &mut Findings) {
    let classes = neighbours.classes_of(name);
    if matches!(classes, Lookup::Unknown) {
        return;
    }
    let calls = page.tool_calls();
    let usage = Usage::with_calls(page, &calls);
    if matches!(classes, Lookup::Absent) && usage.tools.is_empty() {
        return grants::no_class_has_strayed(page, name, neighbours, out);
    }
    let groups = review(&usage, name, neighbours);
    let renames = Renames::new(page, &calls, &groups, classes.found().map_or(0, |classes| classes.count()));
    for group in &groups {
        let at = place_in_call(group, &calls).unwrap_or_else(|| place_in_page(group, page));
        out.add(group.first.problem.code(), at, |finding| {
            let finding = finding.problem(group.describe(&usage));
            match group.to_edit() {
                Some(field) => advise(finding.caused_by(&field), group, &field, &renames),
                None => grants::advise(finding, group, page, name, neighbours),
            }
        });
    }
}

/// A model can mend only its own bindings. So only those are judged, and each finding lies in one of them.
pub fn fills_fit(page: &Page, name: &ObjectName, neighbours: &dyn Neighbours, out: &mut Findings) {
    let Lookup::Found(classes) = neighbours.classes_of(name) else { return };
    let mut calls = page.tool_calls();
    calls.retain(|call| call.is_in_fill);
    let mut calls_of_tool = Map::<&str, Vec<&ToolCall>>::default();
    for call in &calls {
        calls_of_tool.entry(&call.tool).or_default().push(call);
    }
    let mut usage = Usage { has_hook: false, ..Usage::with_calls(page, &calls) };
    usage.tools.retain(|tool| calls_of_tool.contains_key(tool.name.as_str()));

    let groups = review(&usage, name, neighbours);
    let renames = Renames::new(page, &calls, &groups, classes.count());
    let working = std::cell::LazyCell::new(|| working_tools(page.requested_tools(), name, neighbours));
    for group in &groups {
        let of_tools = group.tools.iter().filter_map(|tool| calls_of_tool.get(tool.as_str())).flatten();
        let places = match place_in_call(group, &calls) {
            Some(at) => vec![at],
            None => of_tools.map(|call| call.reference.into()).collect(),
        };
        for at in places {
            out.add(group.first.problem.code(), at, |finding| {
                let finding = finding.problem(group.describe(&usage));
                if let Problem::ArgumentNotAllowed { offer, .. } = &group.first.problem {
                    let allowed = offer.tool.allowed.iter().flatten().map(String::as_str);
                    return renames.argument(finding, group, "").valid_names(allowed, "argument");
                }
                let bindable = working.iter().filter(|tool| tool.can_be_bound).map(|tool| tool.name.as_str());
                finding.valid_names(bindable, "tool").help("bind another tool")
            });
        }
    }
}

fn place_in_call<'a>(group: &FaultGroup, calls: &[ToolCall<'a>]) -> Option<At<'a>> {
    let call = calls.get(group.first.problem.call()?)?;
    match group.first.problem.argument() {
        Some(argument) => Some(call.arguments.get(argument)?.at_key()),
        None => Some(call.binding?.into()),
    }
}

fn place_in_page<'a>(group: &FaultGroup, page: &'a Page) -> At<'a> {
    let at = match group.first.problem {
        Problem::NotGranted | Problem::ServerUnknown { .. } | Problem::AppToolsDisabled(_) => None,
        Problem::HooksNeverFilled => page.nodes().find(|node| node.as_hook().is_some()).map(|hook| hook.source),
        _ => page.tools.get(&group.first.tool).and_then(|tool| tool.exact),
    };
    at.map_or(page.spec.at("tools"), At::from)
}

/// No fix edits a class or a server, since that would widen access.
fn advise<'a, 's>(finding: Draft<'a, 's>, group: &FaultGroup, field: &ToEdit, renames: &Renames) -> Draft<'a, 's> {
    let help = match &group.first.problem {
        Problem::NotGranted | Problem::ClassLacksGrant => format!("add it to {field}"),
        Problem::NotOffered { server: Some(_) } => return renames.tool(finding, group, &needs_tool(group, field)),
        Problem::NotOffered { server: None } => return renames.tool(finding, group, &needs_prefix(group, field)),
        Problem::ServerUnknown { .. } => {
            format!("apply it too, give it with --bundle when you check files, or correct its ref in {field}")
        }
        Problem::AppToolsDisabled(_) => format!("set {field} to true"),
        Problem::NotAppOnly(_) => format!("set {field} to [app], which also hides the tool from the model"),
        Problem::AlwaysDenied(_) => format!("take it out of the page, or remove {field}"),
        Problem::NotReadOnly { offer, .. } => {
            let value = match (offer.tool.has_read_only_effects, offer.tool.has_read_only_impact) {
                (Some(false), Some(false)) => "true, and its permission.stateImpact to readonly",
                (Some(false), _) => "true",
                _ => "readonly",
            };
            format!("call it from an action, or, if it changes nothing, set {field} to {value}")
        }
        Problem::ArgumentNotAllowed { offer, .. } => {
            let add = format!("add it to {field}");
            let allowed = offer.tool.allowed.iter().flatten().map(String::as_str);
            return renames.argument(finding, group, &add).choices(allowed, &add);
        }
        Problem::HooksNeverFilled => format!("set {field} to {{}}"),
    };
    finding.help(help)
}

/// A server names its tools without the class's prefix.
fn needs_tool(group: &FaultGroup, field: &ToEdit) -> String {
    let (tool, servers) = (&group.first.tool, group.first.class.iter().flat_map(|class| &class.servers).flatten());
    let own_names = servers.filter_map(|(prefix, _)| tool.strip_prefix(prefix)?.strip_prefix('_'));
    let own_name = own_names.min_by_key(|name| name.len()).unwrap_or(tool);
    format!("add a tool named {} to {field}", quoted_up_to(own_name, MAX_TOOL_NAME))
}

fn needs_prefix(group: &FaultGroup, field: &ToEdit) -> String {
    let servers = group.first.class.iter().flat_map(|class| &class.servers).flatten();
    let prefixes: Set<_> = servers.map(|(prefix, _)| format!("{prefix}_")).collect();
    if prefixes.is_empty() {
        format!("add its server to {field}")
    } else {
        format!(
            "start its name with {}, or add its server to {field}",
            listed(prefixes.iter().map(String::as_str), "or")
        )
    }
}
