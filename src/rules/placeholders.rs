//! That `{"$param": name}` in arguments and `{name}` in prompts name something.

use crate::catalog::spec::PARAM;
use crate::finding::suggest::Guess;
use crate::finding::{Code, Draft, Edit, Findings, Safety};
use crate::page::{Action, Page, Placeholder, placeholders};
use crate::text::quoted;
use crate::value::syntax::{Braces, is_action_name, prompt_braces};
use crate::value::{Json, Set};

/// `action` is `None` in a binding, where only parameters can be named.
pub fn in_args(page: &Page, action: Option<&Action>, args: Json, out: &mut Findings) {
    for Placeholder { source, name } in placeholders(args) {
        match name {
            Some(name) if page.resolves(action, name) == Ok(false) => {
                out.add(Code::UnknownParameter, source, |finding| {
                    unknown(finding, page, action, name, |near| Edit::replace(source.get(PARAM), near.into()))
                })
            }
            Some(_) => {}
            None => out.add(Code::NotAPlaceholder, source, |finding| {
                finding
                    .problem("this is not a placeholder, so it is sent as it stands")
                    .help("make \"$param\" the only key, with a string as its value")
            }),
        }
    }
}

pub fn in_prompt(page: &Page, action: &Action, prompt: Json, out: &mut Findings) {
    let respell = |old: String, new: &str| Edit::replace_part(prompt, old, format!("{{{new}}}"));
    for braces in prompt_braces(prompt.as_str().unwrap_or_default()).collect::<Set<_>>() {
        match braces {
            Braces::Placeholder(name) if page.resolves(Some(action), name) == Ok(false) => {
                out.add(Code::UnknownParameter, prompt, |finding| {
                    let finding = match is_action_name(name.trim()) {
                        true => finding,
                        false => finding
                            .help("text between \"{\" and \"}\" is a placeholder, so reword it without the braces"),
                    };
                    unknown(finding, page, Some(action), name, |near| respell(format!("{{{name}}}"), near))
                });
            }
            Braces::Placeholder(_) => {}
            Braces::Doubled(name) => out.add(Code::DoubleBraces, prompt, |finding| {
                let (shown, key) = (quoted(name), name.trim());
                if page.resolves(Some(action), key) == Ok(false) {
                    let help = "to fill in a value, use single braces around a parameter or an input of this action";
                    return finding.problem(format!("{shown} in double braces is sent as it stands")).help(help);
                }
                let problem = match key == name {
                    true => format!("{shown} is in double braces, so the agent gets its value with braces around it"),
                    false => format!("{shown} in double braces is sent as it stands"),
                };
                finding
                    .problem(problem)
                    .fix("use single braces", Safety::Unsafe, || [respell(format!("{{{{{name}}}}}"), key)])
            }),
        }
    }
}

fn unknown<'a, 's>(
    finding: Draft<'a, 's>,
    page: &Page,
    action: Option<&Action>,
    name: &str,
    edit: impl FnOnce(&str) -> Edit,
) -> Draft<'a, 's> {
    let (problem, otherwise) = match action {
        Some(_) => (
            format!("{} is neither an input of this action nor driven by a control", quoted(name)),
            "add it to the action's inputs",
        ),
        None => (format!("no control drives {}", quoted(name)), "add a control with that param"),
    };
    let mut finding = finding.problem(problem);
    let [from, to] = [".from", ".to"].map(|suffix| format!("{name}{suffix}"));
    if page.parameters.get(&from).and(page.parameters.get(&to)).is_some() {
        return finding.help(format!("the date range gives {} and {}", quoted(&from), quoted(&to)));
    }
    let names = action.into_iter().flat_map(|action| action.inputs.names()).chain(page.parameters.names());
    let guess = finding.nearest(name.trim(), names.clone());
    // The control that was meant may have an error, and so not count yet.
    let hidden =
        if guess == Guess::None { finding.nearest(name.trim(), page.unread.iter().copied()) } else { Guess::None };
    finding
        .offer(name, guess, |near| [edit(near)])
        .offer(name, hidden, |_| None)
        .offer_to_model(names.clone(), "parameter")
        .choices(names, otherwise)
}
