//! Rewrites legacy `slots` as the view that they stand for, and leaves the rest of the text alone.

mod hook_props;
mod stream;
mod text;

use hook_props::hook_props;
use serde_json::{Value, json};
pub use stream::join;

use super::fix::reads_as;
use crate::catalog::{Catalog, HOOK, STACK};
use crate::finding::{Code, Detail, Finding, Severity};
use crate::judge::{self, Context};
use crate::manifest::objects::{self, Role};
use crate::manifest::{Diagnostic, layout};
use crate::page::{Form, Node, Origin, Page};
use crate::rules::Input;
use crate::value::{Document, Json, Map, Path};
use crate::workspace::{File, Parts, Surroundings, Unit};

pub struct Migrated {
    pub text: String,
    pub pages: Vec<MigratedPage>,
    /// How many documents were left alone for their `sops` block.
    pub encrypted: usize,
}

pub struct MigratedPage {
    pub name: String,
    /// The slots that are not writable, whose names a view has no place for. `None` if the page had a view already.
    pub lost_names: Option<Vec<String>>,
}

pub enum MigrateError {
    Unreadable(Box<Diagnostic>),
    Invalid(Vec<Diagnostic>),
    /// A hook adds two levels of JSON, which can carry deep data past the limit.
    InvalidAsView {
        name: String,
        error: Box<Finding>,
    },
}

pub fn migrate(file: &File, catalog: &Catalog) -> Result<Migrated, MigrateError> {
    let text = file.text();
    let (objects, unportable) =
        objects::read_all(text).map_err(|fault| MigrateError::Unreadable(file.diagnose(fault).into()))?;
    let pages = objects.iter().enumerate().filter(|(_, object)| object.role == Role::Page);
    let context = Context::new(catalog);
    // Classes and servers have no bearing on a page's form.
    let unit = Unit::new(Parts::default(), &Surroundings::default());
    let mut faults = Vec::new();
    for (position, object) in pages.clone() {
        let checked = unit.check_object(file, position, object, context);
        let slots = object.document.root().get("spec").get("slots");
        // With the first value of a key already dropped, a rewrite would make that loss final.
        let would_lose = slots.has_items() && (slots.is_among_repeats() || slots.holds_repeats());
        let stops = |finding: &Finding| {
            finding.severity() == Severity::Error || (would_lose && finding.code == Code::RepeatedKey)
        };
        faults.extend(checked.diagnostics.into_iter().filter(|diagnostic| stops(&diagnostic.finding)));
    }
    if !faults.is_empty() {
        return Err(MigrateError::Invalid(faults));
    }

    let mut splices = Vec::new();
    let mut intended = Map::default();
    let mut migrated = Vec::new();
    let mut rewritten = Vec::new();
    for (index, object) in pages {
        let root = object.document.root();
        let page = Page::read(root, catalog, Origin::File);
        let name = root.get("metadata").get("name").as_str().unwrap_or_default().to_owned();
        let Some(stack) = page.nodes().next().filter(|node| node.form == Form::SlotsRoot) else {
            migrated.push(MigratedPage { name, lost_names: None });
            continue;
        };
        let mut value = root.to_value();
        if let Some(spec) = value["spec"].as_object_mut() {
            spec.remove("slots");
            spec.insert("view".into(), as_written(stack));
        }
        let view = Document::of_spec(&value["spec"]);
        if let Some(error) = judge::check(Input::Spec(view.root()), &context, Detail::Messages).report.errors().next() {
            return Err(MigrateError::InvalidAsView { name, error: error.clone().into() });
        }
        intended.insert(index, value);
        splices.extend(text::rewrite(file.layout(), stack).ok_or_else(|| cannot_rewrite(file, &[stack.source]))?);
        rewritten.push(root.get("spec").get("slots"));
        let lost = page.slots().filter(|slot| slot.is_writable == Ok(false)).filter_map(|slot| slot.name.as_str());
        migrated.push(MigratedPage { name, lost_names: Some(lost.map(str::to_owned).collect()) });
    }
    let new = layout::apply(text, splices.iter()).filter(|new| reads_as(new, &objects, &intended, unportable.len()));
    let text = new.ok_or_else(|| cannot_rewrite(file, &rewritten))?;
    let encrypted = objects.iter().filter(|object| object.role == Role::Encrypted).count();
    Ok(Migrated { text, pages: migrated, encrypted })
}

/// `lists` are the `slots` of the pages that may be the cause.
fn cannot_rewrite(file: &File, lists: &[Json]) -> MigrateError {
    let shared = lists.iter().flat_map(|slots| slots.descendants()).find(|value| value.is_shared());
    let help = if shared.is_some() {
        "write out the anchors, aliases and merge keys that reach spec or its slots"
    } else {
        "take out any tag or \"?\" key around them, or write the view by hand"
    };
    let problem = "the slots cannot be rewritten without changing something else";
    let mut diagnostic = Diagnostic::unreadable(file.name.clone(), problem, help);
    diagnostic.place = shared.or(lists.first().copied()).and_then(Json::span).map(|span| file.place(&span));
    diagnostic.finding.path = Path::of_keys(&["spec", "slots"]);
    MigrateError::Unreadable(diagnostic.into())
}

/// The node as an author would write it in a view.
fn as_written(node: Node) -> Value {
    let children = || node.children().map(as_written).collect::<Value>();
    match node.form {
        Form::Written => node.source.to_value(),
        Form::SlotsRoot => json!({"component": STACK, "children": children()}),
        Form::SlotHook if node.children().next().is_none() => json!({"component": HOOK, "props": hook_props(node)}),
        Form::SlotHook => json!({"component": HOOK, "props": hook_props(node), "children": children()}),
    }
}
