//! Rewrites legacy `slots` as the view that they stand for, and leaves the rest of the text alone.

mod text;

use std::sync::Arc;

use serde_json::{Value, json};

use super::fix::reads_as;
use super::layout::{self, Layout};
use super::objects::{self, Role};
use super::{Checked, Diagnostic, Session};
use crate::catalog::{Catalog, HOOK, STACK};
use crate::finding::{Detail, Finding, Levels};
use crate::page::{Form, Node, Origin, Page};
use crate::rules;
use crate::value::place::Places;
use crate::value::{Document, Map};

pub struct Migrated {
    pub text: String,
    pub pages: Vec<Outcome>,
}

pub struct Outcome {
    pub name: String,
    /// The slots that are not writable, whose names a view has no place for. `None` if the page had a view already.
    pub lost_names: Option<Vec<String>>,
}

pub enum Refusal {
    Unreadable(Box<Diagnostic>),
    Invalid(Vec<Diagnostic>),
    /// A hook adds two levels of JSON, which can carry deep data past the limit.
    InvalidAsView {
        name: String,
        error: Box<Finding>,
    },
}

pub fn migrate(file: &Arc<str>, text: &str, catalog: &Catalog) -> Result<Migrated, Refusal> {
    let (places, layout) = (Places::new(text), Layout::of(text));
    let unreadable = |fault| Refusal::Unreadable(Diagnostic::of_fault(file.clone(), &places, fault).into());
    let (objects, _) = objects::read_all(text).map_err(unreadable)?;
    let pages = objects.iter().enumerate().filter(|(_, object)| object.role == Role::Page);
    let checked =
        pages.clone().map(|(_, object)| Session::new(catalog, Levels::default()).check_page(file, &places, object));
    let errors: Vec<_> = checked.flat_map(Checked::errors).collect();
    if !errors.is_empty() {
        return Err(Refusal::Invalid(errors));
    }

    let tangled = || {
        let problem = "the slots cannot be rewritten without changing something else";
        let help = "write out the anchors, aliases and merge keys that reach spec or its slots";
        Refusal::Unreadable(Diagnostic::unreadable(file.clone(), problem, help).into())
    };
    let (mut splices, mut intended, mut outcomes) = (Vec::new(), Map::default(), Vec::new());
    for (index, object) in pages {
        let root = object.document.root();
        let page = Page::read(root, catalog, Origin::File);
        let name = root.get("metadata").get("name").as_str().unwrap_or_default().to_owned();
        let Some(stack) = page.nodes().next().filter(|node| node.form == Form::SlotsRoot) else {
            outcomes.push(Outcome { name, lost_names: None });
            continue;
        };
        let mut value = root.to_value();
        if let Some(spec) = value["spec"].as_object_mut() {
            spec.remove("slots");
            spec.insert("view".into(), as_written(stack));
        }
        let view = Document::of_spec(&value["spec"]);
        if let Some(error) =
            rules::check(&Page::read(view.root(), catalog, Origin::File), Detail::Messages, Levels::default())
                .errors()
                .next()
        {
            return Err(Refusal::InvalidAsView { name, error: error.clone().into() });
        }
        intended.insert(index, value);
        splices.extend(text::rewrite(layout, stack).ok_or_else(tangled)?);
        let lost = page.slots().filter(|slot| slot.is_writable == Ok(false)).filter_map(|slot| slot.name.as_str());
        outcomes.push(Outcome { name, lost_names: Some(lost.map(str::to_owned).collect()) });
    }
    let text =
        layout::apply(text, splices.iter()).filter(|new| reads_as(new, &objects, &intended)).ok_or_else(tangled)?;
    Ok(Migrated { text, pages: outcomes })
}

/// The node as an author would write it in a view.
fn as_written(node: Node) -> Value {
    let children: Vec<_> = node.children().filter(|_| node.form != Form::Written).map(as_written).collect();
    match node.form {
        Form::Written => node.source.to_value(),
        Form::SlotsRoot => json!({"component": STACK, "children": children}),
        Form::SlotHook if children.is_empty() => json!({"component": HOOK, "props": hook_props(node)}),
        Form::SlotHook => json!({"component": HOOK, "props": hook_props(node), "children": children}),
    }
}

fn hook_props(node: Node) -> Value {
    let props = node
        .as_hook()
        .map(|hook| json!({"name": hook.name(), "allowedComponents": hook.allowed_components().collect::<Vec<_>>()}));
    props.unwrap_or_default()
}
