//! Turns a page's faults into what its readers get: one group for each finding, or the tools that work.

use super::fault::grouped;
use super::judge::{Judge, Offers};
use super::{Class, FaultGroup, Lookup, Neighbours, Problem, Usage, faults};
use crate::finding::Guess;
use crate::finding::suggest::Suggester;
use crate::page::RequestedTool;
use crate::resource::ObjectName;
use crate::value::syntax::tool_key;
use crate::value::{Map, Set};

/// Suggestions for one page are taken from this many offered names at most.
const MAX_OFFERED: usize = 20_000;

/// A tool's own name is looked for among those for this many tools of a page.
const MAX_SUGGESTIONS: usize = 200;

/// Returns the faults of a page, in one group for each slip.
pub fn review(usage: &Usage, page: &ObjectName, neighbours: &dyn Neighbours) -> Vec<FaultGroup> {
    let mut groups = grouped(faults(usage, page, neighbours));
    let (mut judge, mut suggester, mut offered) = (Judge::new(page, neighbours), Suggester::default(), Map::default());
    let (mut room, mut misspelt) = (MAX_OFFERED, Set::default());
    let not_offered = groups.iter_mut().filter(|group| matches!(group.first.problem, Problem::NotOffered { .. }));
    for group in not_offered.take(MAX_SUGGESTIONS) {
        let Some(class) = &group.first.class else { continue };
        let names = offered.entry(class.name.clone()).or_insert_with(|| offered_names(&mut judge, class, &mut room));
        group.meant = meant(&group.first.tool, names, &mut suggester);
        if group.meant.as_ref().is_some_and(|meant| class.grants(meant) == Some(true)) {
            misspelt.insert(group.first.tool.clone());
        }
    }
    // The class grants the right name, so that it does not grant the wrong one is no second slip.
    for group in groups.iter_mut().filter(|group| matches!(group.first.problem, Problem::NotGranted)) {
        group.tools.retain(|tool| !misspelt.contains(tool));
    }
    groups.retain(|group| !group.tools.is_empty());
    groups
}

/// Returns each name that a class offers, with the length of its prefix. It returns none if they exceed `room`.
fn offered_names(judge: &mut Judge, class: &Class, room: &mut usize) -> Vec<(String, usize)> {
    let mut names = Vec::new();
    for (prefix, servers) in class.servers.iter().flatten() {
        for server in servers {
            let definitions = match judge.server(server) {
                Lookup::Found(definitions) => definitions.as_slice(),
                Lookup::Absent | Lookup::Unknown => &[],
            };
            let tools = definitions.iter().flat_map(|server| &server.tools);
            *room = room.saturating_sub(1 + tools.clone().count());
            if *room == 0 {
                return Vec::new();
            }
            names.extend(tools.map(|tool| (tool_key(&format!("{prefix}_{}", tool.key)).into_owned(), prefix.len())));
        }
    }
    names
}

fn meant(written: &str, offered: &[(String, usize)], suggester: &mut Suggester) -> Option<String> {
    let parts = offered.iter().filter_map(|(name, prefix)| name.split_at_checked(prefix + 1));
    // The prefix is often left out, misspelt or taken from the server's own name.
    let is_own_name =
        |tool: &str| written.strip_suffix(tool).is_some_and(|start| start.is_empty() || start.ends_with(['_', '-']));
    let same: Set<_> =
        parts.clone().filter(|(prefix, tool)| !written.starts_with(prefix) && is_own_name(tool)).collect();
    // Only what follows the prefix is compared. With it, "desk_close" would be near "desk_list".
    let mut near = Set::default();
    for prefix in parts.clone().map(|(prefix, _)| prefix).collect::<Set<_>>() {
        let Some(rest) = written.strip_prefix(prefix) else { continue };
        let tools = parts.clone().filter(|(own, _)| *own == prefix).map(|(_, tool)| tool);
        if let Guess::One(tool) = suggester.nearest(rest, tools) {
            near.insert((prefix, tool));
        }
    }
    let candidates = if near.is_empty() { same } else { near };
    let (prefix, tool) = candidates.first()?;
    (candidates.len() == 1).then(|| format!("{prefix}{tool}"))
}

/// What a model is told of a tool.
pub struct ToolInfo {
    pub name: String,
    pub intent: String,
    /// It is `None` where the tool takes any, or they are not known.
    pub arguments: Option<Vec<String>>,
    /// It is true unless the tool is known not to be read-only.
    pub can_be_bound: bool,
}

impl ToolInfo {
    /// Whether a server has told more of it than its name.
    pub fn is_described(&self) -> bool {
        !self.intent.is_empty() || self.arguments.is_some() || !self.can_be_bound
    }
}

/// Returns the tools of a page, without those that are known to fail under any of its classes.
pub fn working_tools(tools: Vec<RequestedTool>, page: &ObjectName, neighbours: &dyn Neighbours) -> Vec<ToolInfo> {
    let classes = neighbours.classes_of(page).found().unwrap_or_default();
    let tools = tools.into_iter().map(|tool| RequestedTool { is_used: true, ..tool }).collect();
    let (usage, mut judge) = (Usage { tools, ..Usage::default() }, Judge::new(page, neighbours));
    let mut faults = if classes.is_empty() { Vec::new() } else { judge.page(&usage, &classes) };
    faults.retain(|fault| !matches!(fault.problem, Problem::ServerUnknown { .. }));
    let failing: Set<_> = faults.iter().map(|fault| &fault.tool).collect();

    let mut working = Vec::new();
    for RequestedTool { name, .. } in usage.tools.iter().filter(|tool| !failing.contains(&tool.name)) {
        let mut info = ToolInfo { name: name.clone(), intent: String::new(), arguments: None, can_be_bound: true };
        if let Some(class) = classes.iter().next()
            && let Offers::Found(offers) = judge.offers(class, name)
            && let Some(offer) = offers.first()
        {
            info.intent = offer.tool.intent.clone();
            info.arguments = offer.tool.allowed.clone();
            info.can_be_bound = !offer.tool.is_surely_not_read_only();
        }
        working.push(info);
    }
    working
}
