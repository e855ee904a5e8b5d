//! The names in `spec.tools`, and references to them.

use std::cell::LazyCell;

use super::types;
use crate::catalog::Expected;
use crate::finding::suggest::Guess;
use crate::finding::{Code, Edit, Findings, Fix, Safety};
use crate::page::{Known, Page, Source};
use crate::text::{quoted, quoted_up_to};
use crate::value::syntax::{MAX_TOOL_NAME, is_tool_name, tool_key};
use crate::value::{Json, Map};

/// A tool is written as its key: in the list, in an action and, though the platform forgives it there, in a binding.
pub fn spellings(page: &Page, out: &mut Findings) -> Known<()> {
    let [list, actions] = page.spec.value().fields(["tools", "actions"]);
    let declared = list.items().chain(actions.items().map(|action| action.get("tool")).filter(|tool| !tool.is_null()));
    let bound =
        page.bindings().filter(|binding| binding.reference_to(Source::Tool).is_some()).map(|binding| binding.reference);
    let fixes = LazyCell::new(|| respellings(declared.clone().chain(bound.clone())));
    let fix = |name| fixes.get(&*tool_key(name)).cloned().flatten();

    for value in declared.clone() {
        types::expect(value, Expected::String, out);
        let Some(name) = misspelt(value) else { continue };
        out.add(Code::ToolName, value, |finding| {
            let finding = finding.problem(format!("{} is not a valid tool name", quoted(name)));
            if name.is_empty() {
                return finding.help("name a tool, or remove this");
            }
            let at_most = if name.len() > MAX_TOOL_NAME { format!("at most {MAX_TOOL_NAME} ") } else { String::new() };
            let help = format!("use \"{}\" ({at_most}lower-case letters, digits, \"_\" and \"-\")", tool_key(name));
            finding.shared_fix(help, || fix(name))
        });
    }
    for value in bound.clone() {
        let Some(name) = misspelt(value).filter(|name| page.tools.get(&tool_key(name)).is_some()) else { continue };
        out.add(Code::ToolRefSpelling, value, |finding| {
            let problem = format!("{} is read as the tool \"{}\"", quoted(name), tool_key(name));
            finding.problem(problem).shared_fix("write it that way", || fix(name))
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

/// For each key, one fix that writes it in every place where it is spelt otherwise.
fn respellings<'a>(uses: impl Iterator<Item = Json<'a>>) -> Map<String, Option<Fix>> {
    let mut edits = Map::<_, Vec<_>>::default();
    for (value, name) in uses.filter_map(|value| Some((value, misspelt(value)?))) {
        edits.entry(tool_key(name).into_owned()).or_default().push(Edit::replace(value, tool_key(name).into()));
    }
    edits.into_iter().map(|(key, edits)| (key, Fix::new(Safety::Safe, edits))).collect()
}

pub fn is_listed(page: &Page, reference: Json, name: &str, out: &mut Findings) -> Known<()> {
    let key = tool_key(name);
    if page.tools.find(&key)?.is_none() {
        out.add(Code::UnknownTool, reference, |mut finding| {
            let guess = finding.nearest(&key, page.tools.names());
            let finding = finding.problem(format!("the tool {} is not listed", quoted_up_to(name, MAX_TOOL_NAME)));
            if finding.is_for_model() {
                let finding = finding.offer(name, guess, |near| [Edit::replace(reference, near.into())]);
                return finding.offer_to_model(page.tools.names(), "tool");
            }
            let add = format!("add \"{key}\" to spec.tools");
            let help = guess.question().map_or_else(|| add.clone(), |question| format!("{question} If not, {add}"));
            finding.fix(help, Safety::Unsafe, || match guess {
                Guess::None => Edit::append(page.spec.value(), "tools", [&*key]),
                Guess::One(near) => Some(Edit::replace(reference, near.into())),
                Guess::Tie(..) | Guess::Many(_) => None,
            })
        });
    }
    Ok(())
}
