//! That a binding gives a value, and one that its prop can show.

use super::memory;
use crate::finding::{Code, Findings, Identity};
use crate::page::{Binding, Fires, Known, Node, Page, Source};
use crate::text::quoted;

/// The platform loads all of a page's bindings in one request, and refuses a larger one.
const MAX_BINDINGS: usize = 64;

pub fn count(page: &Page, out: &mut Findings) -> Known<()> {
    let count = page.bindings().filter(|binding| binding.is_bindable).count();
    if let ([tree], true) = (page.trees.as_slice(), count > MAX_BINDINGS) {
        out.add_about(Code::TooManyBindings, tree.source, Identity::Amount(count), |finding| {
            finding
                .problem(format!("the page has {count} bound props, over the limit of {MAX_BINDINGS}, so none loads and a red banner shows"))
                .help(format!("remove {}, or show related figures as the rows of one table", count - MAX_BINDINGS))
        });
    }
    Ok(())
}

pub fn fit_their_props(node: Node, out: &mut Findings) -> Known<()> {
    for binding in node.bindings() {
        let _ = fits_its_prop(node, binding, out);
    }
    Ok(())
}

fn fits_its_prop(node: Node, binding: Binding, out: &mut Findings) -> Known<()> {
    let (source, selector) = node.sound_binding(binding)?;
    let has_no_keys = matches!(source, Source::Memory | Source::Action) && !selector.is_empty();
    if has_no_keys {
        out.add(Code::SelectOnNonObject, binding.select, |finding| {
            let value = if source == Source::Memory { "memory gives a list" } else { "an action gives a sentence" };
            finding
                .problem(format!("{value}, and select needs an object, so an error box always shows"))
                .help("remove select")
        });
    }
    // No value arrives, so its shape is no second fault.
    let has_bad_query = source == Source::Memory && !memory::args_are_valid(binding.args, out);
    if has_no_keys || has_bad_query {
        return Ok(());
    }

    let action = binding.reference_to(Source::Action).map(|name| node.page.fired_action(name)?.fires).transpose()?;
    if action == Some(Fires::Prompt) {
        out.add(Code::PromptActionBinding, binding.reference, |finding| {
            let name = quoted(binding.reference.as_str().unwrap_or_default());
            finding
                .problem(format!("{name} sends a prompt and leaves no record, so this value is always empty"))
                .help("remove the binding, or bind to an action that calls a tool")
        });
    }
    if node.component.is_some_and(|component| component.is_stock_prop(binding.prop)) {
        has_shape_of_prop(binding, source, selector.bytes().filter(|byte| *byte == b'[').count(), action, out);
    }
    Ok(())
}

/// `lists` counts the `[]` in the selector.
fn has_shape_of_prop(binding: Binding, source: Source, lists: usize, action: Option<Fires>, out: &mut Findings) {
    let (at, gives_list) = if lists > 0 { (binding.select, true) } else { (binding.source, source == Source::Memory) };
    let cause = if lists > 0 { "\"[]\" gives a list" } else { "memory always gives a list" };
    let single = if lists > 0 { "select a single value, without \"[]\"" } else { "bind it to a tool or artifact" };
    let (code, problem, help) = match binding.prop {
        "rows" | "data" | "options" | "steps" if source == Source::Action => {
            let effect = match binding.prop {
                "options" => "the whole browser tab goes blank",
                "data" => "the whole browser tab goes blank once the action has run",
                _ => "a red box replaces the component",
            };
            let help = "bind it to a tool, which is read again after each action";
            (Code::ActionIntoList, format!("an action gives a sentence and not a list, so {effect}"), help)
        }
        "rows" | "data" | "options" | "steps" if lists > 1 => {
            let problem = "each \"[]\" adds a level of lists, so every item shows blank";
            (Code::NestedListSelect, problem.into(), "keep one \"[]\", or have the tool return one flat list")
        }
        "rows" | "data" | "options" | "steps" => return,
        "disabled" if gives_list => (Code::StuckDisabled, format!("{cause}, so the button is always disabled"), single),
        "disabled" if action == Some(Fires::Tool) => {
            let problem = "the action's first run disables the button for good, even if it fails";
            (
                Code::StuckDisabled,
                problem.into(),
                "remove the binding: a button is disabled anyway while its action runs",
            )
        }
        _ if gives_list => (Code::ListIntoText, format!("{cause}, so this text is blank"), single),
        _ => return,
    };
    out.add(code, at, |finding| finding.problem(problem).help(help));
}
