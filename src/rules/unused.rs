//! Actions and tools that nothing uses.

use crate::finding::{Code, Findings};
use crate::page::{Known, Page, unless_broken};
use crate::text::quoted;
use crate::value::{Json, Set};

pub fn actions(page: &Page, out: &mut Findings) -> Known<()> {
    // A broken reference was probably meant for the one that looks unused.
    unless_broken(out.has(Code::UnknownAction))?;
    let unused = page.actions.all()?.iter().filter(|(_, action)| !action.is_used);
    for (name, action) in surely_unused(page, unused, Json::default(), out)? {
        out.add(Code::UnusedAction, action.source.at("name"), |finding| {
            finding
                .problem(format!("nothing uses the action {}", quoted(name)))
                .help("fire it from a control, or remove it")
        });
    }
    Ok(())
}

pub fn tools(page: &Page, out: &mut Findings) -> Known<()> {
    unless_broken(out.has(Code::UnknownTool))?;
    let unused = page.tools.iter().filter(|(_, tool)| !tool.is_used);
    for (name, tool) in surely_unused(page, unused, page.spec.value().get("actions"), out)? {
        out.add(Code::UnusedTool, tool.first, |finding| {
            finding
                .problem(format!("nothing uses the tool {}", quoted(name)))
                .help("use it in an action or binding, or remove it")
        });
    }
    Ok(())
}

/// A fill may use anything. And a use may hide in a part with an error, so there a mere mention counts.
fn surely_unused<'a, T, I: Iterator<Item = (&'a str, T)>>(
    page: &'a Page,
    unused: I,
    also_in: Json<'a>,
    out: &Findings,
) -> Known<impl Iterator<Item = (&'a str, T)> + use<'a, T, I>> {
    let (has_hook, mut unused) = (page.has_hook()?, unused.peekable());
    unless_broken(!page.trees.iter().any(|tree| tree.is_slots || tree.source.is_object()))?;
    let may_hide = out.has_errors() && !has_hook && unused.peek().is_some();
    let parts = page.trees.iter().map(|tree| tree.source).chain([also_in]).filter(|_| may_hide);
    let mentioned: Set<_> = parts.flat_map(Json::strings).collect();
    Ok(unused.take_while(move |_| !has_hook).filter(move |(name, _)| !mentioned.contains(name)))
}
