//! Actions and tools that nothing uses.

use crate::finding::{Code, Findings};
use crate::page::{AlreadyReported, Known, Page};
use crate::text::quoted;
use crate::value::{Json, Set};

pub fn actions(page: &Page, out: &mut Findings) -> Known<()> {
    // A broken reference was probably meant for the one that looks unused.
    page.unless_explained(out.has(Code::UnknownAction))?;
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
    page.unless_explained(out.has(Code::UnknownTool))?;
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
fn surely_unused<'a, T>(
    page: &'a Page,
    unused: impl Iterator<Item = (&'a str, T)>,
    also_in: Json<'a>,
    out: &Findings,
) -> Known<Vec<(&'a str, T)>> {
    if page.has_hook()? {
        return Ok(Vec::new());
    }
    if !page.trees.iter().any(|tree| tree.is_slots || tree.source.is_object()) {
        return Err(AlreadyReported);
    }
    let mut unused: Vec<_> = unused.collect();
    if out.has_errors() && !unused.is_empty() {
        let parts = page.trees.iter().map(|tree| tree.source).chain([also_in]);
        let mentioned: Set<_> = parts.flat_map(Json::strings).collect();
        unused.retain(|(name, _)| !mentioned.contains(name));
    }
    Ok(unused)
}
