//! What the rules on bundles ask of a page: what each class offers for each tool, and where a finding belongs.

use std::cell::OnceCell;
use std::sync::Arc;

use super::Summary;
use super::renames::Guesses;
use crate::bundle::{Bundle, Class, Classes, Grant, Offer, Offers, Usage};
use crate::finding::{Code, DeadCall, Draft, Findings, Report, Target, ToEdit};
use crate::page::{Origin, Page, ToolCall};
use crate::resource::NeighbourKind;
use crate::text::{listed, quoted_up_to};
use crate::value::syntax::MAX_TOOL_NAME;
use crate::value::{At, Map, Path, Set, Step};

/// A page is checked against this many of its classes at most, and a very large page against fewer.
/// Grants are counted from all of them.
const MAX_CLASSES: usize = 100;
const MAX_WEIGHT_TIMES_CLASSES: usize = 100_000;

/// A fit holds one page beside its bundle.
pub struct Fit<'a> {
    pub usage: &'a Usage,
    pub bundle: &'a Bundle<'a>,
    pub classes: &'a Classes,
    /// The classes that the page is checked against, one by one, since a viewer has exactly one of them.
    pub checked_classes: Vec<&'a Arc<Class>>,
    /// The source is `None` where only a summary of the page is at hand.
    pub source: Option<Source<'a>>,
    pub guesses: Guesses,
    pub before: Option<&'a Report>,
    /// Each tool has a list of what each of the checked classes offers for it.
    offers: Vec<Vec<UnderClass<'a>>>,
    dead_before: Map<Target, Code>,
    /// The positions of the calls are listed by their tool.
    calls_by_tool: OnceCell<Map<usize, Vec<usize>>>,
}

/// The page itself, for the places and fixes of findings.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub page: &'a Page<'a>,
    /// The calls are in the order of [`Usage::calls`].
    pub calls: &'a [ToolCall<'a>],
    /// For a fill, this function returns the tools that a model may bind.
    pub bindable: Option<&'a dyn Fn() -> Vec<String>>,
}

pub struct UnderClass<'a> {
    pub class: &'a Class,
    pub offers: Offers,
}

impl UnderClass<'_> {
    /// Returns the first offer, if all offers have this fault. Only a fault of all is certain.
    pub fn if_all(&self, has_fault: impl Fn(&Offer) -> bool) -> Option<&Offer> {
        match &self.offers {
            Offers::Found(offers) if offers.iter().all(has_fault) => offers.first(),
            _ => None,
        }
    }
}

impl<'a> Fit<'a> {
    pub fn new(
        summary: &Summary<'a>,
        bundle: &'a Bundle<'a>,
        classes: &'a Classes,
        source: Option<Source<'a>>,
    ) -> Self {
        let usage = summary.usage;
        let limit = (MAX_WEIGHT_TIMES_CLASSES / usage.weight().max(1)).clamp(1, MAX_CLASSES);
        let checked_classes: Vec<_> = match summary.class {
            Some(class) => vec![class],
            None => classes.iter().take(limit).collect(),
        };
        let mut offers = Vec::new();
        for tool in &usage.tools {
            let is_ungranted = classes.grant(&tool.name) == Grant::Missing;
            let concerned =
                checked_classes.iter().filter(|class| is_ungranted || class.grants(&tool.name) == Some(true));
            offers
                .push(concerned.map(|class| UnderClass { class, offers: bundle.offers(class, &tool.name) }).collect());
        }
        let dead_before = summary.before.iter().flat_map(|report| &report.dead_calls);
        Fit {
            usage,
            bundle,
            classes,
            checked_classes,
            source,
            guesses: Guesses::default(),
            before: summary.before,
            offers,
            dead_before: dead_before.map(|dead| (dead.target, dead.code)).collect(),
            calls_by_tool: OnceCell::new(),
        }
    }

    /// Returns the position of each tool in the usage.
    pub fn tools(&self) -> std::ops::Range<usize> {
        0..self.usage.tools.len()
    }

    pub fn under_classes(&self, tool: usize) -> &[UnderClass<'a>] {
        self.offers.get(tool).map_or(&[], Vec::as_slice)
    }

    pub fn is_in_cluster(&self) -> bool {
        self.source.is_none_or(|source| source.page.origin == Origin::Apiserver)
    }

    /// Whether a failure is news. Without an earlier report to compare with, every failure is.
    ///
    /// A tool that only lacked its grant was not dead for good. Objects are applied in any order, and the last one
    /// to arrive must be able to warn.
    pub fn is_new(&self, code: Code, target: Target) -> bool {
        if self.dead_before.is_empty() {
            return true;
        }
        match self.dead_before.get(&Target::tool(target.tool)) {
            Some(Code::MissingGrant) if !matches!(code, Code::MissingGrant | Code::ClassLacksGrant) => {}
            Some(_) => return false,
            None => {}
        }
        target.call.is_none() || !self.dead_before.contains_key(&target)
    }

    /// Adds a finding that makes every call of these tools fail. In a fill, it is added at each of those calls.
    pub fn add_dead_tools(
        &self,
        code: Code,
        at: At<'a>,
        tools: &[usize],
        out: &mut Findings,
        word: impl for<'s> Fn(Draft<'a, 's>) -> Draft<'a, 's>,
    ) {
        let dead = |tool: &usize| DeadCall::new(code, Target::tool(*tool));
        let Some(Source { calls, bindable: Some(_), .. }) = self.source else {
            return out.add_dead(code, at, tools.iter().map(dead), word);
        };
        for tool in tools {
            for call in self.calls_of(*tool).iter().filter_map(|call| calls.get(*call)) {
                out.add_dead(code, call.reference.into(), [dead(tool)], |finding| word(self.advise_model(finding)));
            }
        }
    }

    /// Tells a model to bind another tool, since it can edit neither a class nor a server.
    pub fn advise_model<'s>(&self, finding: Draft<'a, 's>) -> Draft<'a, 's> {
        let Some(bindable) = self.source.and_then(|source| source.bindable) else { return finding };
        finding.valid_names(bindable().iter().map(String::as_str), "tool").help("bind another tool")
    }

    /// Returns the positions of a tool's calls.
    pub fn calls_of(&self, tool: usize) -> &[usize] {
        let by_tool = self.calls_by_tool.get_or_init(|| {
            let mut by_tool = Map::<_, Vec<_>>::default();
            for (position, call) in self.usage.calls.iter().enumerate() {
                by_tool.entry(call.tool).or_default().push(position);
            }
            by_tool
        });
        by_tool.get(&tool).map_or(&[], Vec::as_slice)
    }

    pub fn at_spec(&self) -> At<'a> {
        self.source.map(|source| source.page.spec).unwrap_or_default()
    }

    /// Returns the place of `spec.tools`.
    pub fn at_tools(&self) -> At<'a> {
        self.source.map(|source| source.page.spec.at("tools")).unwrap_or_default()
    }

    /// Returns the place of a tool's entry in `spec.tools`.
    pub fn at_tool(&self, tool: usize) -> At<'a> {
        let entry = self.source.and_then(|source| source.page.tools.get(self.usage.tool_name(tool))?.exact);
        entry.map(At::from).unwrap_or_default()
    }

    pub fn call(&self, position: usize) -> Option<&'a ToolCall<'a>> {
        self.source?.calls.get(position)
    }

    pub fn quoted_tool(&self, tool: usize) -> String {
        quoted_up_to(self.usage.tool_name(tool), MAX_TOOL_NAME).to_string()
    }

    pub fn listed_tools<'t>(&self, tools: impl IntoIterator<Item = &'t usize>) -> String {
        listed(tools.into_iter().map(|tool| self.usage.tool_name(*tool)), "and")
    }
}

pub fn listed_classes<'c>(classes: impl IntoIterator<Item = &'c Class>, conjunction: &str) -> String {
    let names: Set<_> = classes.into_iter().map(|class| class.name.as_str()).collect();
    listed(names, conjunction)
}

pub fn in_class(name: &str, keys: &[&str]) -> ToEdit {
    ToEdit { kind: NeighbourKind::Class, name: name.to_owned(), definition: 0, path: Path::of_keys(keys) }
}

pub fn in_server(name: &str, definition: usize, keys: &[&str]) -> ToEdit {
    ToEdit { kind: NeighbourKind::Server, name: name.to_owned(), definition, path: Path::of_keys(keys) }
}

pub fn in_tool(offer: &Offer, keys: &[&str]) -> ToEdit {
    let mut field = in_server(&offer.server.name, offer.definition, &["spec", "tools"]);
    field.path.0.push(Step::Index(offer.tool.index));
    field.path.0.extend(Path::of_keys(keys).0);
    field
}
