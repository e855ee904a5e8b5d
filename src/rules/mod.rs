//! The rules: pure functions from a page to findings, one subject a file.
//!
//! They have no I/O, clock or async, and know no policy. The judge calls [`find`], and says what the findings mean.

mod actions;
mod bindings;
pub mod bundle;
mod declarations;
mod deprecated;
pub mod event;
mod forms;
mod hooks;
mod input;
mod limits;
mod manifest;
mod nesting;
mod nodes;
mod placeholders;
mod props;
mod screen;
mod tools;
pub mod types;
mod unused;

pub use input::Input;
pub use manifest::neighbour::check as check_neighbour;

use crate::bundle::{Bundle, Neighbours};
use crate::catalog::Kind;
use crate::finding::{Detail, Findings, Force};
use crate::page::{AlreadyReported, Form, Known, Node, Page};

/// A rule stops early where the page has no answer to what it asks.
type PageRule = fn(&Page, &mut Findings) -> Known<()>;
type NodeRule = fn(Node, &mut Findings) -> Known<()>;

/// These rules repeat what the CRD's schema enforces, and check that names are unique.
const DECLARATIONS: &[PageRule] = &[declarations::fields, tools::spellings, declarations::actions, declarations::slots];
const BEFORE_NODES: &[PageRule] = &[actions::agree_with_page, nodes::view_or_slots];
/// The order matters here. Each of these looks at the findings so far, to stay quiet about what those explain.
const AFTER_NODES: &[PageRule] = &[nodes::count, nesting::limit, unused::actions, unused::tools];

const WRITABLE_SLOT: &[NodeRule] = &[hooks::slot_is_named, hooks::name_is_unique];
const EVERY_NODE: &[NodeRule] = &[nodes::depth, nodes::shape];
const EVERY_COMPONENT: &[NodeRule] = &[
    hooks::fill_is_allowed,
    props::agree_with_catalog,
    bindings::are_sound,
    nodes::leaf_has_no_children,
    deprecated::component_and_bound_props,
];

fn rules_of(kind: Kind) -> &'static [NodeRule] {
    match kind {
        Kind::Page => &[nodes::page_is_root, nodes::rail_has_steps],
        Kind::Hook => &[hooks::is_not_nested, hooks::name_is_unique, hooks::allows_components, hooks::step_exists],
        Kind::Form => &[forms::fields_are_inputs, forms::values_name_fields],
        _ => &[],
    }
}

/// Runs every rule on the page that `input` holds, and returns `out` with their findings.
pub fn find(page: &Page, input: &Input, neighbours: &dyn Neighbours, out: Findings) -> Findings {
    let mut runner = Runner { out, expects_error: false };
    match input {
        Input::Spec(_) => runner.page(page),
        Input::Stored { name, .. } => {
            runner.page(page);
            bundle::page_fits(page, &Bundle::of(name, neighbours), &mut runner.out);
        }
        Input::Manifest { object, name, is_typed_by_list, set_at_install } => {
            manifest::answers::set_aside(*object, set_at_install, &mut runner.out);
            manifest::repeats::check(object.document(), &mut runner.out);
            runner.out.set_in_schema(true);
            if manifest::envelope::check(*object, *is_typed_by_list, &mut runner.out).is_ok() {
                runner.page(page);
                manifest::booleans::in_arguments(page, &mut runner.out);
                bundle::page_fits(page, &Bundle::of(name, neighbours), &mut runner.out);
            }
            // The error that a quiet rule counts on may lie in a field that is set aside.
            runner.expects_error &= set_at_install.is_empty();
        }
        Input::Filled { rest, .. } => {
            event::holds_nothing_else(*rest, &mut runner.out);
            runner.page(page);
            bundle::fills_fit(page, &Bundle::of(&input.name(), neighbours), &mut runner.out);
        }
    }
    debug_assert!(runner.out.has_errors() || !runner.expects_error, "a rule stayed quiet, and no other spoke");
    runner.out
}

/// Whether the CRD's schema would refuse this spec. That needs only [`Page::declarations`].
pub fn breaks_crd_schema(page: &Page) -> bool {
    let mut runner = Runner { out: Findings::new(Detail::Counts), expects_error: false };
    runner.declarations(page);
    runner.out.counts.iter().any(|count| count.facts.force == Force::RefusedBySchema)
}

struct Runner {
    out: Findings,
    /// Some rule has stayed quiet because it counts on another to report an error.
    expects_error: bool,
}

impl Runner {
    fn declarations(&mut self, page: &Page) {
        self.out.set_in_schema(true);
        self.run(DECLARATIONS, page);
        self.out.set_in_schema(false);
    }

    fn page(&mut self, page: &Page) {
        self.declarations(page);
        self.run(BEFORE_NODES, page);
        for node in page.nodes() {
            self.node(node);
        }
        self.run(AFTER_NODES, page);
        self.run(screen::PAGE, page);
    }

    fn node(&mut self, node: Node) {
        match (node.form, node.component) {
            (Form::SlotsRoot, _) => {}
            (Form::SlotHook, _) => self.run(WRITABLE_SLOT, node),
            (Form::Written, None) => {
                self.run(EVERY_NODE, node);
                self.run(&[bindings::are_sound], node);
            }
            (Form::Written, Some(component)) if node.is_in_fill && component.is_structural() => {
                self.run(&[hooks::fill_is_allowed], node);
            }
            (Form::Written, Some(component)) => {
                self.run(EVERY_NODE, node);
                self.run(EVERY_COMPONENT, node);
                self.run(rules_of(component.kind), node);
                self.run(screen::rules_of(component), node);
                self.run(screen::BOUND, node);
            }
        }
    }

    fn run<T: Copy>(&mut self, rules: &[impl Fn(T, &mut Findings) -> Known<()>], subject: T) {
        for rule in rules {
            self.expects_error |= rule(subject, &mut self.out) == Err(AlreadyReported);
        }
    }
}
