//! The tree of nodes: its form, its size, and the four keys of each node.

use super::{event, types};
use crate::catalog::spec::{NODE_KEYS, SPEC_KEYS};
use crate::catalog::{Catalog, Expected, HOOK, PAGE};
use crate::finding::suggest::is_misspelling;
use crate::finding::{Advice, Code, Draft, Edit, Findings, Identity};
use crate::page::{AlreadyReported, Known, MAX_DEPTH, MAX_NODES, MAX_READ, Node, Page};
use crate::text::quoted;
use crate::value::{Json, Value};

const NAME_ONE: &str = "set one, such as \"ap:text\" (\"agentui catalog\" lists them)";

pub fn view_or_slots(page: &Page, out: &mut Findings) -> Known<()> {
    let spec = page.spec.value();
    if page.trees.len() > 1 {
        out.add(Code::ViewOrSlots, page.spec, |finding| {
            finding.predicate("sets both view and slots").help("keep view, and move the slots' content into it")
        });
    }
    for tree in page.trees.iter().filter(|tree| tree.is_slots) {
        out.add(Code::LegacySlots, tree.source, |finding| {
            finding.problem("slots is the legacy form of a page").help("\"agentui migrate\" rewrites it as a view")
        });
    }
    if page.trees.is_empty() {
        page.crd_field(spec, "view", &SPEC_KEYS)?;
        let slots = page.crd_field(spec, "slots", &SPEC_KEYS)?;
        if !(spec.is_null() || spec.is_object()) || !(slots.is_null() || slots.is_list()) {
            return Err(AlreadyReported);
        }
        out.add(Code::ViewOrSlots, page.spec, |finding| {
            finding
                .predicate("has neither view nor slots")
                .help("put the page's root node in spec.view, and check its spelling")
        });
    }
    Ok(())
}

pub fn count(page: &Page, out: &mut Findings) -> Known<()> {
    for tree in page.trees.iter().filter(|tree| tree.nodes > MAX_NODES) {
        let identity = if tree.nodes > MAX_READ { Identity::Unread(tree.nodes) } else { Identity::Amount(tree.nodes) };
        out.add_about(Code::TooManyNodes, tree.source, identity, |finding| {
            let added = if tree.is_slots { ", with a root and a hook for each writable slot" } else { "" };
            finding
                .problem(format!("the page has {} nodes{added}, over the limit of {MAX_NODES}", tree.nodes))
                .help("remove some, or show repeated content as the rows of an ap:table")
        });
    }
    Ok(())
}

pub fn depth(node: Node, out: &mut Findings) -> Known<()> {
    if node.depth == MAX_DEPTH + 1 {
        node.page.unless_explained(out.has(Code::PageTooDeep))?;
        let deepest = node.descendants().map(|inner| inner.depth).max().unwrap_or(node.depth);
        out.add_about(Code::PageTooDeep, node.source, Identity::Amount(deepest), |finding| {
            let added = if node.is_in_slots { ", with the root and hook that slots add" } else { "" };
            finding
                .problem(format!("this node lies {} deep{added}, over the limit of {MAX_DEPTH}", node.depth))
                .help("remove containers above it")
        });
    }
    Ok(())
}

pub fn shape(node: Node, out: &mut Findings) -> Known<()> {
    if !types::expect(node.source, Expected::Node, out) {
        return Err(AlreadyReported);
    }
    if node.component.is_none() {
        let _ = names_component(node, out);
    }
    if node.written.has_unknown_keys {
        has_only_known_keys(node, out);
    }
    types::optional(node.written.props, Expected::Object, out);
    types::optional(node.written.bindings, Expected::Object, out);
    types::optional_list(node.written.children, |child| child.get("component").is_present(), out);
    Ok(())
}

fn names_component(node: Node, out: &mut Findings) -> Known<()> {
    let catalog = node.page.catalog;
    let written = node.written.component;
    let fits = |name: &&str| match node.enclosing_hook().zip(catalog.get(name)) {
        Some((hook, component)) if node.is_in_fill => hook.allows(component),
        _ => *name != PAGE || node.depth == 1,
    };
    let names = catalog.names().filter(fits);
    if !written.is_null() {
        let is_meant =
            matches!(types::meant(written, Expected::String), Some(Value::String(name)) if catalog.get(name).is_some());
        types::expect_with(written, Expected::String, out, |finding| {
            if is_meant { finding } else { finding.valid_names(names.clone(), "component").help(NAME_ONE) }
        });
    }
    match written.str_or_empty() {
        Some("") => {
            node.field("component")?;
            if node.misplaced_component().is_some() {
                return Err(AlreadyReported);
            }
            out.add(Code::MissingValue, node.source.at("component"), |finding| {
                finding.problem("the node names no component").valid_names(names, "component").help(NAME_ONE)
            });
        }
        Some(name) => unknown_component(catalog, written, name, names, out),
        None => {}
    }
    Ok(())
}

pub fn unknown_component<'n>(
    catalog: &Catalog,
    value: Json,
    name: &str,
    candidates: impl Iterator<Item = &'n str> + Clone,
    out: &mut Findings,
) {
    out.add(Code::UnknownComponent, value, |finding| {
        if catalog.is_switched_off(name) {
            return finding
                .problem(format!("the component {} is switched off by a catalog file", quoted(name)))
                .valid_names(candidates, "component")
                .help("use another");
        }
        let mut finding = finding.problem(format!("unknown component {}", quoted(name))).guess(candidates.clone());
        // Everyone calls it a hook, but for the catalog.
        if is_misspelling(name, "oap:hook") && candidates.clone().any(|candidate| candidate == HOOK) {
            finding = finding.replace(format!("did you mean \"{HOOK}\"?"), HOOK);
        }
        finding
            .valid_names(candidates.clone(), "component")
            .choices(candidates, "\"agentui catalog\" lists the components")
    });
}

fn has_only_known_keys(node: Node, out: &mut Findings) {
    let meant = node.component.or_else(|| node.page.catalog.get(node.misplaced_component()?.as_str()?));
    let is_prop = |key: &str| meant.is_some_and(|component| component.props.contains_key(key));
    let misplaced_component = node.misplaced_component().map(Json::id);
    let mut is_first_prop = true;
    let is_event = node.is_in_fill && !node.source.parent().is_present();
    for (key, value) in node.unknown_entries() {
        let is_movable = is_prop(key) && !node.written.props.get(key).is_present();
        out.add(Code::UnknownField, value.at_key(), |finding| {
            let finding = finding.problem(format!("a node has no field {}", quoted(key)));
            if is_movable {
                move_under_props(finding, node, value, is_first_prop)
            } else if is_event && event::LABELS.contains(&key) {
                event::label_is_no_string(finding)
            } else if is_prop(key) {
                finding.help("props has it too, so keep that one")
            } else if SPEC_KEYS.contains(&key) {
                finding.advise(Advice::DeclareInSpec)
            } else if misplaced_component == Some(value.id()) {
                finding.fix("did you mean \"component\"?", || [Edit::rename(value, "component")])
            } else {
                finding.guess_or(NODE_KEYS.into_iter(), "remove it")
            }
        });
        is_first_prop &= !is_movable;
    }
}

/// Where `props` is yet to be made, the first finding moves them all: a second patch that made it would empty it.
fn move_under_props<'a, 's>(finding: Draft<'a, 's>, node: Node, value: Json, is_first: bool) -> Draft<'a, 's> {
    finding.fix("move it under props", || match node.field("props").ok()? {
        props if props.is_object() => Some(Edit::nest(node.source, &[value], "props")),
        props if props.is_null() && is_first => {
            let known = &node.component?.props;
            let values: Vec<_> =
                node.unknown_entries().filter(|(key, _)| known.contains_key(*key)).map(|(_, value)| value).collect();
            Some(Edit::nest(node.source, &values, "props"))
        }
        _ => None,
    })
}

pub fn leaf_has_no_children(node: Node, out: &mut Findings) -> Known<()> {
    if let Some(leaf) = node.component.filter(|component| !component.is_container && node.written.children.has_items())
    {
        out.add(Code::NotAContainer, node.written.children, |finding| {
            finding.problem(format!("{} cannot have children", leaf.name)).advise(Advice::PlaceSideBySide)
        });
    }
    Ok(())
}

pub fn page_is_root(node: Node, out: &mut Findings) -> Known<()> {
    if node.depth > 1 {
        out.add(Code::PageNotRoot, node.source, |finding| {
            finding.problem("oap:page can only be the root of spec.view").help("use ap:stack here")
        });
    }
    Ok(())
}

pub fn rail_has_steps(root: Node, out: &mut Findings) -> Known<()> {
    root.page.steps.all()?;
    if root.depth == 1 && root.text("layout")? == "rail" && root.page.timelines.count == 0 {
        out.add(Code::RailWithoutSteps, root.at("layout"), |finding| {
            finding.problem("the rail has no ap:steps to show").help("add one, or use the \"column\" layout")
        });
    }
    Ok(())
}
