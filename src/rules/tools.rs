//! The names in `spec.tools`, and references to them.

use std::cell::LazyCell;

use super::types;
use crate::catalog::Expected;
use crate::finding::suggest::Guess;
use crate::finding::{Code, Draft, Edit, Findings};
use crate::page::{Known, Page, Source};
use crate::text::{quoted, quoted_up_to};
use crate::value::syntax::{MAX_TOOL_NAME, is_tool_name, tool_key};
use crate::value::{Json, Map, Set};

/// Servers put these between the parts of a name.
const SEPARATORS: [char; 3] = ['.', '/', ':'];

/// A tool is written as its key: in the list, in an action and, though the platform forgives it there, in a binding.
pub fn spellings(page: &Page, out: &mut Findings) -> Known<()> {
    let [list, actions] = page.spec.value().fields(["tools", "actions"]);
    let in_actions = actions.items().map(|action| action.get("tool")).filter(|tool| !tool.is_null());
    let in_bindings =
        page.bindings().filter(|binding| binding.reference_to(Source::Tool).is_some()).map(|binding| binding.reference);
    let clashes = LazyCell::new(|| clashing_keys(list, in_actions.clone().chain(in_bindings.clone())));

    for value in list.items().chain(in_actions.clone()) {
        types::expect(value, Expected::String, out);
        let Some(name) = misspelt(value) else { continue };
        out.add(Code::ToolName, value, |finding| {
            let finding = finding.problem(format!("{} is not a valid tool name", quoted(name)));
            let help = format!("use \"{}\" (lower-case letters, digits, \"_\" and \"-\")", tool_key(name));
            match why_no_respelling(name, value.parent().is_list()) {
                Some(reason) => finding.help(reason),
                None => respell(finding, name, help, &clashes),
            }
        });
    }
    for value in in_bindings.clone() {
        let Some(name) = misspelt(value).filter(|name| page.tools.get(&tool_key(name)).is_some()) else { continue };
        out.add(Code::ToolRefSpelling, value, |finding| {
            let finding = finding.problem(format!("{} is read as the tool \"{}\"", quoted(name), tool_key(name)));
            let help = "write it that way";
            if can_respell(name) { respell(finding, name, help.into(), &clashes) } else { finding.help(help) }
        });
    }
    for entry in list.items() {
        let first = entry.as_str().and_then(|name| page.tools.get(name)?.exact);
        let Some(first) = first.filter(|first| first.id() != entry.id()) else { continue };
        out.add(Code::Repeated, entry, |finding| {
            let name = quoted(entry.as_str().unwrap_or_default());
            let problem = format!("{name} is already listed as tools[{}]", first.position());
            finding.problem(problem).related("first here", first).help("remove one")
        });
    }
    Ok(())
}

fn misspelt(value: Json<'_>) -> Option<&str> {
    value.as_str().filter(|name| !is_tool_name(name))
}

/// Whether a name is surely meant as one tool, and its key still tells which.
fn can_respell(name: &str) -> bool {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "_-".contains(character);
    name.len() <= MAX_TOOL_NAME
        && name.contains(|character: char| character.is_ascii_alphanumeric())
        && name.chars().all(|character| is_plain(character) || SEPARATORS.contains(&character))
}

/// Returns what is likely meant by a name that cannot be respelt.
fn why_no_respelling(name: &str, is_in_list: bool) -> Option<String> {
    let key = tool_key(name);
    Some(if can_respell(name) {
        return None;
    } else if name.trim().is_empty() {
        "name a tool, or remove this".into()
    } else if can_respell(name.trim()) {
        "remove the white space around it".into()
    } else if is_in_list && name.contains(" - ") {
        "this looks like two tools, of which the second is indented too far; line up their dashes".into()
    } else if name.contains([',', ';']) || name.trim().contains(char::is_whitespace) {
        let advice = if is_in_list { "so give each an item of its own" } else { "but an action calls only one" };
        format!("this looks like several tools on one line, {advice}; if it is one tool, its key is \"{key}\"")
    } else if name.contains(['*', '?']) {
        "patterns do not work here, so name each tool in full".into()
    } else if name.chars().count() > MAX_TOOL_NAME {
        format!("the platform cuts a name at {MAX_TOOL_NAME} characters, so if this is one tool, its key is \"{key}\"")
    } else {
        format!(
            "a name has only lower-case ASCII letters, digits, \"_\" and \"-\"; \
             if a server offers a tool of this name, its key is \"{key}\""
        )
    })
}

fn respell<'a, 's>(finding: Draft<'a, 's>, name: &str, help: String, clashes: &Set<String>) -> Draft<'a, 's> {
    let key = tool_key(name);
    if clashes.contains(&*key) {
        finding.help(format!(
            "the platform reads both this and another name in the page as \"{key}\"; if they are one tool, write that"
        ))
    } else {
        finding.replace(help, key)
    }
}

/// Returns the keys that two different names would both become.
fn clashing_keys<'a>(list: Json<'a>, uses: impl Iterator<Item = Json<'a>>) -> Set<String> {
    let mut clashes = Set::default();
    let mut note = |spellings: &mut Map<String, String>, name: &str, spelling: String| {
        if *spellings.entry(tool_key(name).into()).or_insert_with(|| spelling.clone()) != spelling {
            clashes.insert(tool_key(name).into_owned());
        }
    };
    let mut listed = Map::default();
    let mut unlisted = Map::default();
    let mut punctuated = Map::default();
    for name in list.items().filter_map(Json::as_str) {
        note(&mut listed, name, name.into());
    }
    for name in list.items().chain(uses).filter_map(Json::as_str) {
        // A use in another letter case means the listed tool. Without one, nothing says that two spellings are one.
        if !listed.contains_key(&*tool_key(name)) {
            note(&mut unlisted, name, name.into());
        } else if !name.eq_ignore_ascii_case(&tool_key(name)) {
            note(&mut punctuated, name, name.to_ascii_lowercase());
        }
    }
    clashes
}

pub fn is_listed(page: &Page, reference: Json, name: &str, out: &mut Findings) -> Known<()> {
    let key = tool_key(name);
    if page.tools.find(&key)?.is_some() {
        return Ok(());
    }
    out.add(Code::UnknownTool, reference, |mut finding| {
        let guess = finding.nearest(&key, page.tools.names());
        // The key of a placeholder, or of two tools on one line, is no name to offer.
        let is_sound = |near| page.tools.get(near).and_then(|tool| tool.first.as_str()).is_some_and(can_respell);
        let guess = if matches!(guess, Guess::One(near) if !is_sound(near)) { Guess::None } else { guess };
        let finding = finding.problem(format!("the tool {} is not listed", quoted_up_to(name, MAX_TOOL_NAME)));
        if !finding.can_edit_page() {
            let finding = finding.offer(guess, |near| can_respell(name).then(|| Edit::replace(reference, near.into())));
            return finding.valid_names(page.tools.names(), "tool");
        }
        if !can_respell(name) {
            return finding.help("name one tool of spec.tools, in lower-case letters, digits, \"_\" and \"-\"");
        }
        let add = format!("add \"{key}\" to spec.tools");
        let help = guess.question().map_or_else(|| add.clone(), |question| format!("{question} If not, {add}"));
        finding.fix(help, || match guess {
            Guess::None => Edit::append(page.spec.value(), "tools", [&*key]),
            Guess::One(near) => Some(Edit::replace(reference, near.into())),
            Guess::Tie(..) | Guess::Many(_) => None,
        })
    });
    Ok(())
}
