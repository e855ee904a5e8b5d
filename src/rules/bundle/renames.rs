//! Finds the offered name that a misspelt tool or argument stands for, and renames it wherever the page has it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::fit::Fit;
use crate::bundle::{Class, Offers};
use crate::finding::suggest::Suggester;
use crate::finding::{Draft, Edit, Fix, Guess};
use crate::text::quoted_up_to;
use crate::value::syntax::{MAX_TOOL_NAME, tool_key};
use crate::value::{Json, Map, Set};

/// Suggestions for one page are taken from this many offered names at most.
const MAX_OFFERED: usize = 20_000;

/// This many tools of a page get a suggestion at most.
const MAX_SUGGESTIONS: usize = 200;

/// The suggestions for one page. Each is worked out once, and only when a rule asks for it.
#[derive(Default)]
pub struct Guesses {
    /// The name that each tool is meant as, by the tool's position.
    meant: RefCell<Map<usize, Option<String>>>,
    /// The names that each class offers, by the class's name.
    offered: RefCell<Map<String, Rc<[OfferedName]>>>,
    offered_count: Cell<usize>,
    suggester: RefCell<Suggester>,
    /// The one fix for all entries that hold a refused argument, by the tool's position and the key.
    argument_fixes: RefCell<Map<(usize, String), Option<Fix>>>,
}

struct OfferedName {
    /// The class's prefix for the server, with its `_`.
    prefix: String,
    /// The tool's own name on its server.
    own_name: String,
}

impl Guesses {
    /// Whether a tool that no class grants is a misspelling of one that is granted.
    pub fn is_misspelt_grant(&self, fit: &Fit, tool: usize) -> bool {
        let mut classes = fit.under_classes(tool).iter();
        let Some(under) = classes.find(|under| matches!(under.offers, Offers::NotOffered { .. })) else { return false };
        self.meant(fit, tool, under.class).is_some_and(|meant| under.class.granted.contains(&meant))
    }

    /// Returns the offered name that a tool is most likely meant as.
    fn meant(&self, fit: &Fit, tool: usize, class: &Class) -> Option<String> {
        let mut meant = self.meant.borrow_mut();
        if !meant.contains_key(&tool) && meant.len() < MAX_SUGGESTIONS {
            let offered = self.offered(fit, class);
            meant.insert(tool, nearest(fit.usage.tool_name(tool), &offered, &mut self.suggester.borrow_mut()));
        }
        meant.get(&tool)?.clone()
    }

    /// Returns each name that a class offers, or none once [`MAX_OFFERED`] is passed.
    fn offered(&self, fit: &Fit, class: &Class) -> Rc<[OfferedName]> {
        let list = || {
            let mut names = Vec::new();
            for entry in &class.servers {
                let definitions = entry.server.as_ref().and_then(|name| fit.bundle.server(name).found());
                let tools = definitions.iter().flat_map(|all| all.iter()).flat_map(|server| &server.tools);
                self.offered_count.update(|count| count + 1 + tools.clone().count());
                if self.offered_count.get() > MAX_OFFERED {
                    return Rc::default();
                }
                let prefix = format!("{}_", entry.prefix);
                names.extend(tools.map(|tool| OfferedName { prefix: prefix.clone(), own_name: tool.key.to_string() }));
            }
            names.into()
        };
        self.offered.borrow_mut().entry(class.name.clone()).or_insert_with(list).clone()
    }
}

fn nearest(written: &str, offered: &[OfferedName], suggester: &mut Suggester) -> Option<String> {
    let full_name = |prefix: &str, own_name: &str| tool_key(&format!("{prefix}{own_name}")).into_owned();
    // A tool's own name may start with its server's prefix, as "git_log" of a server that is called "git" does.
    let whole = offered.iter().filter(|name| name.own_name == written);
    let mut candidates: Set<_> = whole.map(|name| full_name(&name.prefix, &name.own_name)).collect();
    if candidates.is_empty() {
        // Only what follows the prefix is compared. With the prefix, "desk_close" would be near "desk_list".
        for names in offered.chunk_by(|one, other| one.prefix == other.prefix) {
            let Some(prefix) = names.first().map(|name| &name.prefix) else { continue };
            let Some(rest) = written.strip_prefix(prefix) else { continue };
            if let Guess::One(own_name) = suggester.nearest(rest, names.iter().map(|name| name.own_name.as_str())) {
                candidates.insert(full_name(prefix, own_name));
            }
        }
    }
    if candidates.is_empty() {
        // The prefix is often misspelt, or taken from the server's own name.
        let has_other_prefix = |name: &&OfferedName| {
            let start = written.strip_suffix(&name.own_name);
            !written.starts_with(&name.prefix) && start.is_some_and(|start| start.ends_with(['_', '-']))
        };
        candidates.extend(offered.iter().filter(has_other_prefix).map(|name| full_name(&name.prefix, &name.own_name)));
    }
    if candidates.len() == 1 { candidates.pop() } else { None }
}

/// Offers the name that a tool is likely meant as, and ends with `otherwise`.
///
/// A tool that fails under only some of the page's classes works under the others, so it is never renamed.
pub fn tool<'a, 's>(
    finding: Draft<'a, 's>,
    fit: &Fit,
    tool: usize,
    class: &Class,
    fails_everywhere: bool,
    otherwise: &str,
) -> Draft<'a, 's> {
    let Some(source) = fit.source else { return finding.help(otherwise) };
    let Some(meant) = fit.guesses.meant(fit, tool, class) else { return finding.help(otherwise) };
    let old = fit.usage.tool_name(tool);
    let mut help = format!("did you mean {}?", quoted_up_to(&meant, MAX_TOOL_NAME));
    if class.grants(old) == Some(true) && class.grants(&meant) == Some(false) {
        help += " Then correct it in the class's spec.agentUI.grantedTools too.";
    }
    help += &format!(" If not, {otherwise}");
    // Two names that both are listed, or both are granted, are two tools.
    let are_both_granted = class.granted.contains(old) && class.granted.contains(&meant);
    if source.page.tools.get(&meant).is_some() || are_both_granted || !fails_everywhere {
        return finding.help(help);
    }
    finding.shared_fix(help, || {
        let entries = source.page.spec.value().get("tools").items();
        let entries = entries.filter(|entry| entry.as_str().is_some_and(|name| tool_key(name) == old));
        let uses = fit.calls_of(tool).iter().filter_map(|call| fit.call(*call)).map(|call| call.reference);
        Fix::guess(entries.chain(uses).map(|name| Edit::replace(name, meant.as_str().into())))
    })
}

pub struct RefusedArgument<'a> {
    pub tool: usize,
    /// The value of the entry whose key the tool refuses.
    pub value: Json<'a>,
    /// No class of the page takes the argument.
    pub fails_everywhere: bool,
}

/// Offers the nearest argument that the tool allows, if one is near.
pub fn argument<'a, 's, 'n>(
    mut finding: Draft<'a, 's>,
    fit: &Fit,
    refused: &RefusedArgument,
    allowed: impl Iterator<Item = &'n str> + Clone,
    otherwise: Option<&str>,
) -> Draft<'a, 's> {
    let key = refused.value.key();
    let Some(written) = key.as_str() else { return finding };
    let guess = finding.nearest(key.as_typed().unwrap_or(written), allowed);
    let Some(mut help) = guess.question() else { return finding };
    if let Some(otherwise) = otherwise {
        help += &format!(" If not, {otherwise}");
    }
    let Guess::One(meant) = guess else { return finding.help(help) };
    // Renaming a key to one that its mapping has already would lose a value.
    let is_free = |value: &Json| !value.parent().get(meant).is_present();
    if !is_free(&refused.value) || !refused.fails_everywhere {
        return finding.help(help);
    }
    let rename_all = || {
        let calls = fit.calls_of(refused.tool).iter().filter_map(|call| fit.call(*call));
        let values = calls.flat_map(|call| &call.arguments).filter(|value| value.key().as_str() == Some(written));
        Fix::guess(values.filter(|value| is_free(value)).map(|value| Edit::rename(*value, meant)))
    };
    finding.shared_fix(help, || {
        let mut fixes = fit.guesses.argument_fixes.borrow_mut();
        fixes.entry((refused.tool, written.to_owned())).or_insert_with(rename_all).clone()
    })
}
