//! The validator: a pure function from a spec to findings.
//!
//! It has no I/O, clock or async, so the webhook, `check`, `gate` and the observer give one verdict.

pub mod code;
pub mod collector;
pub mod finding;
pub mod grants;
mod outline;
pub mod path;
mod rules;
pub mod suggest;
pub mod syntax;

use code::Code;
use collector::Collector;
use finding::Report;
use grants::RequestedTool;
use outline::Outline;
pub use rules::bindings::SOURCES;
use rules::declarations::Declarations;
pub use rules::declarations::{CHROME_STATES, SPEC_KEYS};
pub use rules::hooks::{ANY_COMPONENT, Hook};
use rules::page::Page;

use crate::catalog::Catalog;
use crate::json::Json;

pub type Set<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;
pub type Map<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;

/// Where a spec comes from, which decides what can be known about it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Origin {
    /// The apiserver has dropped unknown fields; one that remains belongs to a newer CRD.
    Apiserver,
    /// Unknown fields are the author's, and errors.
    File,
    /// A part of a page, whose tools, actions and parameters are declared elsewhere.
    Fragment,
}

/// A report, with the facts that grants and status are computed from.
pub struct Analysis<'a> {
    pub report: Report,
    pub hooks: Vec<Hook<'a>>,
    pub tools: Vec<RequestedTool>,
    pub action_tool_not_listed: bool,
}

pub fn analyze<'a>(spec: Json<'a>, catalog: &'a Catalog, origin: Origin) -> Analysis<'a> {
    let mut out = Collector::default();
    let declared = Declarations::read(spec, origin, &mut out);
    let outline = Outline::survey(spec, catalog, origin);
    let mut checker = Checker { catalog, origin, out, declared, outline, page: Page::default() };
    checker.check_actions(spec.get("actions"));
    checker.check_page(spec);
    checker.check_unused(spec);
    rules::nesting::check(spec, &mut checker.out);

    let Checker { out, declared, page, .. } = checker;
    Analysis {
        report: out.finish(),
        hooks: page.hooks.into_values().collect(),
        action_tool_not_listed: declared.action_tool_not_listed(spec),
        tools: declared.tools.requested(),
    }
}

/// Whether the CRD's schema would refuse this spec. Far cheaper than [`analyze`].
pub fn breaks_crd_schema(spec: Json) -> bool {
    let mut out = Collector::default();
    Declarations::read(spec, Origin::Apiserver, &mut out);
    // Uniqueness is the one rule on declarations that the schema cannot state.
    out.finish().counts.iter().any(|(code, _)| !matches!(code, Code::DuplicateName | Code::Repeated))
}

/// What the rules share during one walk. Each file under `rules/` adds its methods.
struct Checker<'a> {
    catalog: &'a Catalog,
    origin: Origin,
    out: Collector,
    declared: Declarations<'a>,
    outline: Outline<'a>,
    page: Page<'a>,
}
