//! Help for a page whose tools no class grants, or to which no class refers.

use crate::bundle::{FaultGroup, Lookup, Neighbours, StrayClass};
use crate::finding::{Code, Draft, Findings, Guess, ToEdit};
use crate::page::Page;
use crate::resource::{MAX_NAME, NeighbourKind, ObjectName};
use crate::text::{LIST_LIMIT, listed, quoted_up_to};
use crate::value::Path;
use crate::value::syntax::MAX_TOOL_NAME;

/// A page with tools gets the same help with its `missing-grant`.
pub fn no_class_has_strayed(page: &Page, name: &ObjectName, neighbours: &dyn Neighbours, out: &mut Findings) {
    if let Some(stray) = neighbours.stray_class(name) {
        out.add(Code::PageWithoutClass, page.spec, |finding| {
            point_at(finding.problem("no AgentClass refers to this page, so no viewer sees it"), &stray, name)
        });
    }
}

pub fn advise<'a, 's>(
    mut finding: Draft<'a, 's>,
    group: &FaultGroup,
    page: &Page,
    name: &ObjectName,
    neighbours: &dyn Neighbours,
) -> Draft<'a, 's> {
    let them = if group.tools.len() == 1 { "it" } else { "them" };
    if let Lookup::Found(classes) = neighbours.classes_of(name)
        && let Some(first) = classes.iter().next()
    {
        let names = listed(classes.iter().map(|class| class.name.as_str()).take(LIST_LIMIT), "or");
        let mut help = format!("add {them} to spec.agentUI.grantedTools of AgentClass {names}");
        let unlisted = first.granted.iter().flatten().map(String::as_str).filter(|tool| page.tools.get(tool).is_none());
        if let Guess::One(near) = finding.nearest(&group.first.tool, unlisted) {
            help += &format!(", which has {} instead", quoted_up_to(near, MAX_TOOL_NAME));
        }
        return finding.caused_by(&in_agent_ui(&first.name, "grantedTools")).help(help);
    }
    if let Some(stray) = neighbours.stray_class(name) {
        return point_at(finding, &stray, name);
    }
    let name = quoted_up_to(&name.name, MAX_NAME);
    finding.help(format!(
        "no AgentClass refers to this page yet: in one, set spec.agentUI.ref to {name} \
         and add {them} to spec.agentUI.grantedTools"
    ))
}

fn point_at<'a, 's>(finding: Draft<'a, 's>, stray: &StrayClass, page: &ObjectName) -> Draft<'a, 's> {
    let [class, namespace, wanted, ours] =
        [&stray.name.name, &stray.name.namespace, &stray.page, &page.name].map(|name| quoted_up_to(name, MAX_NAME));
    if stray.is_in_other_namespace {
        return finding.help(format!(
            "AgentClass {class} refers to a page of this name, but in the namespace {namespace}: \
             give both the same metadata.namespace, or set --namespace for the one that has none"
        ));
    }
    let field = in_agent_ui(&stray.name.name, "ref");
    finding.caused_by(&field).help(format!(
        "AgentClass {class} refers to {wanted}, which is no page of the input: if it is meant for this one, \
         set its spec.agentUI.ref to {ours} (after a namePrefix, kustomize needs a nameReference for that)"
    ))
}

fn in_agent_ui(class: &str, key: &str) -> ToEdit {
    let path = Path::of_keys(&["spec", "agentUI", key]);
    ToEdit { kind: NeighbourKind::Class, name: class.to_owned(), definition: 0, path }
}
