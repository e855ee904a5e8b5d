//! The fields of `spec` that the CRD's schema describes: their types, names and lengths.

use super::{limits, types};
use crate::catalog::Expected;
use crate::catalog::spec::{ACTION_KEYS, CHROME_KEYS, CHROME_STATES, SLOT_KEYS, SPEC_KEYS};
use crate::finding::{Code, Findings};
use crate::page::{Action, Known, Origin, Page};
use crate::text::quoted;
use crate::value::syntax::{MAX_ACTION_NAME, MAX_PROMPT, is_action_character, is_action_name, is_longer_than};
use crate::value::{Json, Map};

pub fn fields(page: &Page, out: &mut Findings) -> Known<()> {
    let spec = page.spec.value();
    if !spec.is_null() {
        object(page, spec, &SPEC_KEYS, "spec", out);
    }
    let [display_name, chrome, tools] = spec.fields(["displayName", "chrome", "tools"]);
    types::string(display_name, out);
    if !chrome.is_null() && object(page, chrome, &CHROME_KEYS, "chrome", out) && !chrome.get("initialState").is_null() {
        types::word(chrome.get("initialState"), &CHROME_STATES, "allowed", out);
    }
    types::optional_list(tools, types::is_one_name, out);
    Ok(())
}

pub fn actions(page: &Page, out: &mut Findings) -> Known<()> {
    let list = page.spec.value().get("actions");
    types::optional_list(list, is_named, out);
    for entry in list.items().filter(|entry| !entry.is_object()) {
        types::expect(entry, Expected::Object, out);
    }
    page.each_action(|action| {
        object(page, action.source, &ACTION_KEYS, "an action", out);
        if let Some((name, text)) = name(page, action.source, &ACTION_KEYS, "action", out) {
            action_name(name, text, "action", out);
            if let Some(first) = page.actions.get(text).filter(|first| first.source.id() != action.source.id()) {
                repeat(name, first.source.get("name"), first.source, "actions", out);
            }
        }
        let prompt = action.source.get("prompt");
        if let Some(text) = types::string(prompt, out).filter(|text| is_longer_than(text, MAX_PROMPT)) {
            out.add(Code::TooLong, prompt, |finding| limits::too_long(finding, text, MAX_PROMPT));
        }
        inputs(action, out);
    });
    Ok(())
}

pub fn slots(page: &Page, out: &mut Findings) -> Known<()> {
    types::optional_list(page.spec.value().get("slots"), is_named, out);
    let mut names = Map::default();
    for slot in page.slots() {
        if !object(page, slot.source, &SLOT_KEYS, "a slot", out) {
            continue;
        }
        if let Some((name, text)) = name(page, slot.source, &SLOT_KEYS, "slot", out) {
            let first = *names.entry(text).or_insert(slot.source);
            if first.id() != slot.source.id() {
                repeat(name, first.get("name"), first, "slots", out);
            }
        }
        types::optional(slot.source.get("agentWritable"), Expected::Boolean, out);
    }
    Ok(())
}

fn is_named(item: Json) -> bool {
    item.get("name").is_scalar()
}

fn object(page: &Page, value: Json, known: &[&str], owner: &str, out: &mut Findings) -> bool {
    if page.origin == Origin::File {
        types::known_keys(value, known, owner, out);
    }
    types::expect(value, Expected::Object, out)
}

/// The `name` of an action or slot, which must be present.
fn name<'a>(
    page: &Page<'a>,
    item: Json<'a>,
    known: &[&str],
    noun: &str,
    out: &mut Findings,
) -> Option<(Json<'a>, &'a str)> {
    let name = page.crd_field(item, "name", known).ok()?;
    if name.is_null() {
        out.add(Code::MissingValue, item.at("name"), |finding| {
            finding.problem(format!("the {noun} has no name")).help("add one")
        });
    }
    types::optional(name, Expected::String, out);
    Some((name, name.as_str()?))
}

fn inputs(action: &Action, out: &mut Findings) {
    let list = action.source.get("inputs");
    types::optional_list(list, types::is_one_name, out);
    for input in list.items() {
        types::expect(input, Expected::String, out);
        let Some(text) = input.as_str() else { continue };
        action_name(input, text, "input", out);
        if let Some(first) = action.inputs.get(text).filter(|first| first.id() != input.id()) {
            repeat(input, *first, *first, "inputs", out);
        }
    }
}

fn action_name(name: Json, text: &str, noun: &str, out: &mut Findings) {
    if is_action_name(text) {
        return;
    }
    out.add(Code::ActionName, name, |finding| {
        let rule = format!("1 to {MAX_ACTION_NAME} letters, digits, \"_\", \".\" and \"-\"");
        let corrected = text.chars().take(MAX_ACTION_NAME).map(|c| if is_action_character(c) { c } else { '-' });
        let help = match corrected.collect::<String>().as_str() {
            "" => format!("use {rule}"),
            corrected => format!("use \"{corrected}\" ({rule})"),
        };
        finding.problem(format!("{} is not a valid {noun} name", quoted(text))).help(help)
    });
}

fn repeat<'a>(name: Json<'a>, first_name: Json<'a>, first_item: Json, list: &str, out: &mut Findings) {
    out.add(Code::DuplicateName, name, |finding| {
        let name = quoted(name.as_str().unwrap_or_default());
        finding
            .problem(format!("{name} is already the name of {list}[{}]", first_item.position()))
            .related("first here", first_name)
            .help("rename or remove one")
    });
}
