//! That selects, date ranges and questions do what they seem to do.

use std::cell::LazyCell;

use crate::catalog::Kind;
use crate::finding::{Code, Edit, Findings};
use crate::page::{Known, Node, Page};
use crate::text::quoted;

pub fn has_parameter(control: Node, out: &mut Findings) -> Known<()> {
    if control.text("param")?.is_empty() {
        out.add(Code::ControlWithoutParam, control.at("param"), |finding| {
            finding
                .problem("the control drives no parameter, so it is always disabled")
                .help("set param to a name that a binding or action can use")
        });
    }
    Ok(())
}

pub fn value_is_an_option(select: Node, out: &mut Findings) -> Known<()> {
    let value = select.text("value")?;
    let Some(options) = select.literal_items("options")? else { return Ok(()) };
    let values = options.filter(|option| !option.source.is_null()).map(|option| option.text("value"));
    if value.is_empty()
        || values.clone().next().is_none()
        || values.clone().any(|option| option.is_err() || option == Ok(value))
    {
        return Ok(());
    }
    out.add(Code::SelectValueNotOption, select.at("value"), |finding| {
        finding
            .problem(format!(
                "no option has the value {}, so the box shows the first option while data and actions use this",
                quoted(value)
            ))
            .guess_or(values.flatten().filter(|value| !value.is_empty()), "add it to the options")
    });
    Ok(())
}

pub fn chosen_options_are_set(page: &Page, out: &mut Findings) -> Known<()> {
    let used = LazyCell::new(|| page.used_names());
    for (key, drivers) in page.parameters.all()?.iter() {
        if drivers.iter().any(|driver| !matches!(page.default_of(driver), Ok(None))) {
            continue;
        }
        let selects =
            drivers.iter().filter_map(|driver| page.control(driver)).filter(|node| node.stock_kind() == Kind::Select);
        for select in selects.filter(shows_an_option) {
            if !used.contains(key) {
                break;
            }
            out.add(Code::SelectLooksChosen, select.at("value"), |finding| {
                let finding = finding.problem(format!(
                    "the box shows an option but {} is unset, so data asks for a choice and actions lack the value",
                    quoted(key)
                ));
                if select.text("placeholder") != Ok("") {
                    return finding.help(
                        "give that option a value that is not empty and set value to it, or reword the placeholder",
                    );
                }
                let first = select
                    .literal_items("options")
                    .ok()
                    .flatten()
                    .and_then(|mut options| options.next()?.text("value").ok());
                match first.filter(|value| !value.is_empty()) {
                    Some(first) => finding.fix(format!("set value to {}, or add a placeholder", quoted(first)), || {
                        Edit::set(select.written.props, "value", first.into())
                    }),
                    None => finding.help("add a placeholder, or set value to an option that is not empty"),
                }
            });
        }
    }
    Ok(())
}

/// A placeholder that repeats an option's label looks like that option.
fn shows_an_option(select: &Node) -> bool {
    let Ok(placeholder) = select.text("placeholder") else { return false };
    if placeholder.is_empty() {
        return select.has_content("options") == Ok(true);
    }
    let mut options = select.literal_items("options").ok().flatten().into_iter().flatten();
    options.any(|option| match option.text("label") {
        Ok("") => option.text("value") == Ok(placeholder),
        label => label == Ok(placeholder),
    })
}

pub fn defaults_agree(page: &Page, out: &mut Findings) -> Known<()> {
    for (key, drivers) in page.parameters.iter().filter(|(_, drivers)| drivers.len() > 1) {
        let defaults = drivers.iter().filter_map(|driver| page.default_of(driver).ok()?);
        let Some(last) = defaults.clone().next_back() else { continue };
        if let Some(earlier) = defaults.into_iter().find(|earlier| *earlier != last) {
            out.add(Code::ConflictingDefaults, last, |finding| {
                let other = quoted(earlier.as_str().unwrap_or_default());
                finding
                    .problem(format!(
                        "an earlier control starts {} at {other}, but this one wins, so that never shows",
                        quoted(key)
                    ))
                    .related("the other default", earlier)
                    .help("keep one default, or give the controls different params")
            });
        }
    }
    Ok(())
}

pub fn choices_fit_kind(question: Node, out: &mut Findings) -> Known<()> {
    let is_choice = question.text("kind")? == "choice";
    let choices = question.items("choices")?;
    match (is_choice, choices.clone().next()) {
        (true, None) => out.add(Code::QuestionWithoutChoices, question.at("choices"), |finding| {
            finding
                .problem("the question has no choices, so the viewer can never answer it")
                .help("add some, each with a value and a label, or set kind to text")
        }),
        (false, Some(_)) => out.add(Code::ChoicesIgnored, question.at("choices"), |finding| {
            let edit = || Edit::set(question.written.props, "kind", "choice".into());
            finding.problem("the question shows a text area, and never these choices").fix("set kind to choice", edit)
        }),
        _ => {}
    }
    for choice in choices.filter(|choice| is_choice && choice.source.is_object() && choice.text("label") == Ok("")) {
        out.add(Code::ChoiceWithoutLabel, choice.at("label"), |finding| {
            let effect =
                if choice.source.get("label").is_null() { "it is left out" } else { "its radio button has no text" };
            let value = choice.text("value").ok().filter(|value| !value.is_empty());
            finding
                .problem(format!("the choice has no label, so {effect}"))
                .fix("set label to the text to show", || Edit::set(choice.source, "label", value?.into()))
        });
    }
    Ok(())
}
