//! The rules: pure functions from a page to findings, one subject a file.
//!
//! They have no I/O, clock or async, so the webhook, `check`, `gate` and the observer give one verdict.

mod actions;
mod bindings;
mod declarations;
mod forms;
pub mod grants;
mod hooks;
mod limits;
mod nesting;
mod nodes;
mod placeholders;
mod props;
mod screen;
mod tools;
pub mod types;
mod unused;

use crate::catalog::Kind;
use crate::finding::{Code, Detail, Findings, Levels, Report};
use crate::page::{Form, Known, Node, Page};

/// A rule stops with `AlreadyReported` where an error that another reports hides what it needs.
type PageRule = fn(&Page, &mut Findings) -> Known<()>;
type NodeRule = fn(Node, &mut Findings) -> Known<()>;

/// What the CRD's schema enforces too, and that names are unique.
const DECLARATIONS: &[PageRule] = &[declarations::fields, tools::spellings, declarations::actions, declarations::slots];
const BEFORE_NODES: &[PageRule] = &[actions::agree_with_page, nodes::view_or_slots];
const AFTER_NODES: &[PageRule] = &[nodes::count, nesting::limit, unused::actions, unused::tools];

const WRITABLE_SLOT: &[NodeRule] = &[hooks::slot_is_named, hooks::name_is_unique];
const EVERY_NODE: &[NodeRule] = &[nodes::depth, nodes::shape];
const EVERY_COMPONENT: &[NodeRule] =
    &[hooks::fill_is_allowed, props::agree_with_catalog, bindings::are_sound, nodes::leaf_has_no_children];

fn rules_of(kind: Kind) -> &'static [NodeRule] {
    match kind {
        Kind::Page => &[nodes::page_is_root, nodes::rail_has_steps],
        Kind::Hook => &[hooks::is_not_nested, hooks::name_is_unique, hooks::allows_components, hooks::step_exists],
        Kind::Form => &[forms::fields_are_inputs, forms::values_name_fields],
        _ => &[],
    }
}

pub fn check(page: &Page, detail: Detail, levels: Levels) -> Report {
    let mut out = Findings::new(detail, levels);
    apply(page, &mut out);
    out.finish()
}

pub fn apply(page: &Page, out: &mut Findings) {
    run(DECLARATIONS, page, out);
    run(BEFORE_NODES, page, out);
    for node in page.nodes() {
        match (node.form, node.component) {
            (Form::SlotsRoot, _) => {}
            (Form::SlotHook, _) => run(WRITABLE_SLOT, node, out),
            (Form::Written, None) => run(EVERY_NODE, node, out),
            (Form::Written, Some(component)) if node.is_in_fill && component.is_structural() => {
                run(&[hooks::fill_is_allowed], node, out);
            }
            (Form::Written, Some(component)) => {
                run(EVERY_NODE, node, out);
                run(EVERY_COMPONENT, node, out);
                run(rules_of(component.kind), node, out);
                run(screen::rules_of(component), node, out);
                run(screen::BOUND, node, out);
            }
        }
    }
    run(AFTER_NODES, page, out);
    run(screen::PAGE, page, out);
}

/// Whether the CRD's schema would refuse this spec. It needs only [`Page::declarations`].
pub fn breaks_crd_schema(page: &Page) -> bool {
    let mut out = Findings::new(Detail::Messages, Levels::default());
    run(DECLARATIONS, page, &mut out);
    // Uniqueness is the one rule on declarations that the schema cannot state.
    out.finish().counts.iter().any(|count| !matches!(count.code, Code::DuplicateName | Code::Repeated))
}

fn run<T: Copy>(rules: &[impl Fn(T, &mut Findings) -> Known<()>], subject: T, out: &mut Findings) {
    for rule in rules {
        let _ = rule(subject, out);
    }
}
