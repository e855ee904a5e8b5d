//! The model that rules, fills, status and migration read: one page, built once from a spec.
//!
//! It is built from any input, faults and all, and reports nothing itself. Slots are compiled to the
//! view that they stand for, and every part keeps the value that its author wrote, and so its path.

mod binding;
mod calls;
mod declared;
mod known;
mod node;
mod placeholder;
mod record;
mod result;
mod samples;
mod scope;
pub mod select;
mod tree;
mod values;

pub use binding::{Binding, Source};
pub use calls::ToolCall;
pub use declared::{Action, Fires, RequestedTool, Tool};
pub use known::NoAnswer::{self, AlreadyReported, CannotBeKnown, DoesNotApply};
pub use known::{Known, Reading, field};
pub use node::{Form, Hook, Node};
pub use placeholder::{Placeholder, lookalike, names_in, placeholders};
pub use record::Record;
pub use result::{Answer, CallResult};
pub use samples::{Sample, SampleKey, Samples, read_call};
pub use scope::Scope;
pub use tree::MAX_READ;
pub use values::{Choice, fill};

use crate::catalog::{Catalog, Kind};
use crate::value::{At, Json, Map, Set};
use binding::BindingData;
use node::NodeData;

pub const MAX_DEPTH: usize = 32;
pub const MAX_NODES: usize = 512;

/// The origin says where a spec comes from, which decides what can be known about it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Origin {
    /// The apiserver has dropped unknown fields; one that remains belongs to a newer CRD.
    Apiserver,
    /// Unknown fields are the author's, and errors.
    File,
    /// A part of a page, whose tools, actions and parameters are declared elsewhere.
    Fragment,
}

/// A fill is what an agent has put in place of a hook's children.
#[derive(Clone, Copy)]
pub struct Fill<'a> {
    pub hook: &'a str,
    /// The node is absent where the hook was cleared.
    pub node: Json<'a>,
}

pub struct Page<'a> {
    pub catalog: &'a Catalog,
    pub origin: Origin,
    pub reading: Reading,
    /// The samples are what the page's bindings would get, where that is known.
    pub samples: Option<&'a Samples>,
    pub spec: At<'a>,
    pub tools: Scope<'a, Tool<'a>>,
    pub actions: Scope<'a, Action<'a>>,
    /// The controls that drive each key. Ask [`Page::parameter`] whether one exists.
    pub parameters: Scope<'a, Vec<Driver<'a>>>,
    /// The ids in `ap:steps`. Ask [`Page::step`] whether one exists.
    pub steps: Scope<'a, ()>,
    pub timelines: Timelines,
    /// A page has one tree, unless the spec has both `view` and `slots`, or neither.
    pub trees: Vec<Tree<'a>>,
    /// Every string inside the parts that have an error and were not understood.
    pub unread: Set<&'a str>,
    /// The nodes are in the order of the page, so each is followed by what it holds.
    nodes: Vec<NodeData<'a>>,
    bindings: Vec<BindingData>,
    /// The first hook of each name.
    hooks: Map<&'a str, usize>,
    has_hook: Known<bool>,
}

#[derive(Clone, Copy)]
pub struct Tree<'a> {
    /// `spec.view` or `spec.slots`.
    pub source: Json<'a>,
    pub is_slots: bool,
    pub nodes: usize,
}

/// The page's `ap:steps` nodes.
#[derive(Clone, Copy, Default)]
pub struct Timelines {
    pub count: usize,
    /// One of the timelines takes its steps from a binding.
    pub is_bound: bool,
}

#[derive(Clone, Copy)]
pub struct Driver<'a> {
    node: usize,
    /// The control adds this suffix to its `param` to make the key, such as `.from`.
    suffix: &'a str,
}

impl<'a> Page<'a> {
    /// `object` is the whole AgentUI, or at least an object that holds its `spec`.
    pub fn read(object: Json<'a>, catalog: &'a Catalog, origin: Origin) -> Self {
        Page::with_fills(object, catalog, origin, &[], Reading::Forgiving)
    }

    pub fn with_fills(
        object: Json<'a>,
        catalog: &'a Catalog,
        origin: Origin,
        fills: &[Fill<'a>],
        reading: Reading,
    ) -> Self {
        let mut page = Page::without_nodes(object, catalog, origin, reading);
        tree::build(&mut page, fills);
        page.find_used_inputs();
        page
    }

    /// Reads only what the CRD's schema describes, and no nodes.
    pub fn declarations(object: Json<'a>, catalog: &'a Catalog, origin: Origin) -> Self {
        Page::without_nodes(object, catalog, origin, Reading::Forgiving)
    }

    fn without_nodes(object: Json<'a>, catalog: &'a Catalog, origin: Origin, reading: Reading) -> Self {
        let mut page = Page {
            catalog,
            origin,
            reading,
            samples: None,
            spec: object.at("spec"),
            tools: Scope::new(reading),
            actions: Scope::new(reading),
            parameters: Scope::new(reading),
            steps: Scope::new(reading),
            trees: Vec::new(),
            unread: Set::default(),
            nodes: Vec::new(),
            bindings: Vec::new(),
            hooks: Map::default(),
            has_hook: Ok(false),
            timelines: Timelines::default(),
        };
        page.declare_tools();
        page.declare_actions();
        page
    }

    /// A field that the CRD describes. Only a file can show a misspelt one: the apiserver drops it.
    pub fn crd_field(&self, object: Json<'a>, key: &str, keys: &[&str]) -> Known<Json<'a>> {
        field(object, key, |written| self.origin != Origin::File || keys.contains(&written))
    }

    /// Gives no answer if an error that may explain what the caller has found is there, and is going to be fixed.
    pub fn unless_explained(&self, has_error: bool) -> Known<()> {
        if has_error && self.reading == Reading::Forgiving { Err(AlreadyReported) } else { Ok(()) }
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> + Clone {
        self.nodes.iter().map(|data| Node { page: self, data })
    }

    pub fn bindings(&self) -> impl Iterator<Item = Binding<'_>> + Clone {
        self.nodes().flat_map(Node::bindings)
    }

    /// The first of each name, in the order of the page.
    pub fn hooks(&self) -> impl Iterator<Item = Hook<'_>> + Clone {
        self.hooks.values().filter_map(|index| self.node(*index)?.as_hook())
    }

    pub fn hook(&self, name: &str) -> Option<Hook<'_>> {
        self.node(*self.hooks.get(name)?)?.as_hook()
    }

    /// Whether the page has a hook, even one without a name.
    pub fn has_hook(&self) -> Known<bool> {
        self.has_hook
    }

    /// The controls that drive a key, if any does.
    pub fn parameter(&self, key: &str) -> Known<Option<&[Driver<'a>]>> {
        let drivers = self.parameters.find(key)?;
        let may_be_unread = |name| self.unread.contains(name);
        if drivers.is_none()
            && (may_be_unread(key) || key.rsplit_once('.').is_some_and(|(stem, _)| may_be_unread(stem)))
        {
            return Err(AlreadyReported);
        }
        Ok(drivers.map(Vec::as_slice))
    }

    pub fn sample(&self, binding: Binding) -> Sample<'a> {
        self.samples.map_or(Sample::None, |samples| samples.of_binding(self, binding))
    }

    pub fn control(&self, driver: &Driver) -> Option<Node<'_>> {
        self.node(driver.node)
    }

    /// Returns the value that a control seeds its key with.
    pub fn default_of(&self, driver: &Driver) -> Known<Option<Json<'_>>> {
        let control = self.control(driver).ok_or(DoesNotApply)?;
        let default = control.prop(match control.stock_kind() {
            Kind::Select => "value",
            Kind::DateRange => driver.suffix.trim_start_matches('.'),
            _ => return Err(CannotBeKnown),
        })?;
        Ok(Some(default).filter(|default| default.str_or_empty() != Some("")))
    }

    /// Whether some `ap:steps` declares this id.
    pub fn step(&self, id: &str) -> Known<bool> {
        let is_declared = self.steps.find(id)?.is_some();
        if !is_declared && self.unread.contains(id) {
            return Err(AlreadyReported);
        }
        Ok(is_declared)
    }

    fn node(&self, index: usize) -> Option<Node<'_>> {
        self.nodes.get(index).map(|data| Node { page: self, data })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::json::Reader;

    /// Returns how many cases it has compared.
    fn compare_hooks(cases: &str) -> usize {
        let catalog = Catalog::builtin();
        let mut compared = 0;
        for line in cases.lines() {
            let case = Reader::new(line).document().unwrap();
            let [name, hooks] = case.root().fields(["name", "hooks"]);
            if hooks.is_list() {
                let page = Page::read(case.root(), &catalog, Origin::File);
                assert!(page.hooks().map(Hook::name).eq(hooks.strings()), "{:?}", name.as_str());
                compared += 1;
            }
        }
        compared
    }

    #[test]
    fn hooks_are_those_that_the_platform_finds_in_each_conformance_case() {
        assert!(compare_hooks(include_str!("../../tests/fixtures/conformance.jsonl")) > 100);
    }

    #[test]
    #[ignore = "needs more cases: make test-conformance CONFORMANCE_CASES=FILE"]
    fn hooks_are_those_of_the_extra_cases() {
        let path = std::env::var_os("CONFORMANCE_CASES").expect("CONFORMANCE_CASES names a file");
        assert!(compare_hooks(&std::fs::read_to_string(path).unwrap()) > 0);
    }
}
