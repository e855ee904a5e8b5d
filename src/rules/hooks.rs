//! Hooks, the regions of a page that an agent may fill, and what a fill may hold.

use super::nodes;
use crate::catalog::spec::ANY_COMPONENT;
use crate::finding::{Code, Findings};
use crate::page::{DoesNotApply, Form, Known, Node, Timelines};
use crate::text::{CHOICE_LIMIT, listed_up_to, quoted};

pub fn is_not_nested(hook: Node, out: &mut Findings) -> Known<()> {
    let Some(outer) = hook.enclosing_hook() else { return Ok(()) };
    out.add(Code::NestedHook, hook.source, |finding| match outer.node.form {
        Form::SlotHook => finding
            .problem("this hook lies in a writable slot, which is a hook itself")
            .help("move it to a slot that is not writable"),
        _ => finding
            .problem("this hook lies inside another")
            .related("the other", outer.node.written.component)
            .help("move it out, since a fill replaces all that a hook holds"),
    });
    Ok(())
}

pub fn slot_is_named(slot: Node, out: &mut Findings) -> Known<()> {
    let name = slot.source.get("name");
    if name.as_str() == Some("") {
        out.add(Code::MissingValue, name, |finding| {
            finding.problem("a writable slot's name is empty").help("give it one")
        });
    }
    Ok(())
}

pub fn name_is_unique(node: Node, out: &mut Findings) -> Known<()> {
    let hook = node.as_hook().ok_or(DoesNotApply)?;
    let Some(first) = node.page.hook(hook.name()).filter(|first| first.node != node) else { return Ok(()) };
    // Two slots of one name, and both slots and a view, are errors already.
    let are_both_slots = first.node.form == Form::SlotHook && node.form == Form::SlotHook;
    node.page.unless_explained(are_both_slots || first.node.is_in_slots != node.is_in_slots)?;
    out.add(Code::DuplicateName, hook.name_at(), |finding| {
        finding
            .problem(format!("an earlier hook is already named {}", quoted(hook.name())))
            .related("first here", first.name_at())
            .help("rename one")
    });
    Ok(())
}

pub fn allows_components(hook: Node, out: &mut Findings) -> Known<()> {
    let catalog = hook.page.catalog;
    for entry in hook.prop("allowedComponents")?.items() {
        let Some(name) = entry.str_or_empty().filter(|name| *name != ANY_COMPONENT) else { continue };
        match catalog.get(name) {
            Some(component) if component.is_structural() => out.add(Code::StructuralComponent, entry, |finding| {
                finding.problem(format!("{name} is structural, so no fill can hold it")).help("remove it")
            }),
            Some(_) => {}
            None if name.is_empty() => out.add(Code::MissingValue, entry, |finding| {
                finding.problem("the entry is empty").help("name a component, write \"*\" in quotes, or remove it")
            }),
            None if name.contains('*') => out.add(Code::UnknownComponent, entry, |finding| {
                finding
                    .problem(format!("{} is not a component, and patterns do not work", quoted(name)))
                    .help("list each one, or write \"*\" for all")
            }),
            None => nodes::unknown_component(catalog, entry, name, catalog.fillable_names(), out),
        }
    }
    Ok(())
}

pub fn step_exists(hook: Node, out: &mut Findings) -> Known<()> {
    let page = hook.page;
    let step = hook.text("step")?;
    page.unless_explained(page.trees.len() > 1)?;
    if step.is_empty() {
        return Ok(());
    }
    let Timelines { count, is_bound } = page.timelines;
    if count <= 1 && !is_bound && page.step(step)? {
        return Ok(());
    }
    out.add(Code::UnknownStep, hook.at("step"), |finding| {
        let name = quoted(step);
        match count {
            0 => finding
                .problem(format!("the step {name} needs an ap:steps, and the page has none"))
                .help("add one, or remove step"),
            1 if is_bound => finding
                .problem(format!("the step {name} needs fixed steps, but the page's ap:steps has a binding"))
                .help("remove that binding, or remove step"),
            1 => finding
                .problem(format!("the page's ap:steps has no step with the id {name}"))
                .guess_or(page.steps.names(), "add a step with that id"),
            _ => finding
                .problem(format!("the step {name} needs exactly one ap:steps, and the page has {count}"))
                .help("keep one, or remove step"),
        }
    });
    Ok(())
}

pub fn fill_is_allowed(node: Node, out: &mut Findings) -> Known<()> {
    let (Some(hook), Some(component)) = (node.enclosing_hook(), node.component) else {
        return Ok(());
    };
    if node.is_in_fill && !hook.allows(component) {
        let (code, problem) = if component.is_structural() {
            (Code::StructuralComponent, "is structural, so no fill can hold it")
        } else {
            (Code::ComponentNotAllowed, "is not in the hook's allowedComponents")
        };
        out.add(code, node.written.component, |finding| {
            let allowed = node.page.catalog.components().filter(|component| hook.allows(component));
            let allowed = listed_up_to(allowed.map(|component| component.name.as_str()), "or", CHOICE_LIMIT);
            finding.problem(format!("{} {problem}", component.name)).help(format!("use {allowed}"))
        });
    }
    Ok(())
}
