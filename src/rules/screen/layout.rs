//! That what a page holds has a place where it shows.

use crate::catalog::Kind;
use crate::finding::{Code, Findings};
use crate::page::{AlreadyReported, Known, Node};
use crate::text::{counted, quoted};

pub fn open_tab_exists(tabs: Node, out: &mut Findings) -> Known<()> {
    let value = tabs.text("value")?;
    let values = tabs.items("tabs")?.map(|tab| tab.text("value"));
    if value.is_empty() || values.clone().next().is_none() || values.clone().any(|tab| tab.is_err() || tab == Ok(value))
    {
        return Ok(());
    }
    out.add(Code::TabsValueUnmatched, tabs.at("value"), |finding| {
        finding
            .problem(format!("no tab has the value {}, so no panel shows until the viewer clicks one", quoted(value)))
            .guess_or(values.flatten().filter(|value| !value.is_empty()), "remove it to open the first")
    });
    Ok(())
}

pub fn tabs_have_children(tabs: Node, out: &mut Findings) -> Known<()> {
    let children = tabs.written_children()?;
    let mut spare = tabs.items("tabs")?.skip(children).filter(|tab| !tab.source.is_null());
    if let Some(first) = spare.next() {
        out.add(Code::TabWithoutChild, first.source, |finding| {
            finding
                .problem(format!(
                    "child N belongs to tab N, and there is none for this tab, so {} empty",
                    match spare.count() {
                        0 => "its panel is".to_owned(),
                        more => format!("its panel and {} are", counted(more, "later one")),
                    }
                ))
                .help("give each tab one child, or remove the tab")
        });
    }
    Ok(())
}

pub fn html_never_shows(node: Node, out: &mut Findings) -> Known<()> {
    out.add(Code::RawHtmlPlaceholder, node.written.component, |finding| {
        finding
            .problem("the platform shows a fixed note here, and never the HTML")
            .help("use ap:markdown, with the text as its body")
    });
    Ok(())
}

fn is_rail(root: Node) -> Known<bool> {
    if root.depth > 1 {
        return Err(AlreadyReported);
    }
    Ok(root.is(Kind::Page) && root.text("layout")? == "rail")
}

pub fn step_hooks_are_on_stage(root: Node, out: &mut Findings) -> Known<()> {
    if !is_rail(root)? {
        return Ok(());
    }
    let hooks = root.descendants().filter(|node| node.stock_kind() == Kind::Hook && node.enclosing_hook().is_none());
    for hook in hooks.filter(|hook| hook.depth > 2 && hook.text("step").is_ok_and(|step| !step.is_empty())) {
        out.add(Code::RailStepHookNested, hook.at("step"), |finding| {
            finding
                .problem(
                    "this hook is not a direct child of oap:page, so it ignores the step that the rail has selected",
                )
                .help("move it up to stand directly under oap:page, or remove step")
        });
    }
    Ok(())
}

pub fn rail_leaves_a_stage(root: Node, out: &mut Findings) -> Known<()> {
    let has_rail = is_rail(root)?;
    let has_one_child = root.written_children()? == 1;
    let Some(child) = root.children().next().filter(|_| has_rail && has_one_child) else { return Ok(()) };
    let leaves = child.descendants().skip(1).filter(|node| node.children().next().is_none());
    if leaves.clone().any(|leaf| leaf.is(Kind::Steps)) && leaves.count() > 1 {
        out.add(Code::RailHoldsPage, child.source, |finding| {
            finding
                .problem("the child that holds the ap:steps goes into the rail whole, so the page is squeezed into 220 px beside an empty stage")
                .help("make the ap:steps and the rest direct children of oap:page")
        });
    }
    Ok(())
}
