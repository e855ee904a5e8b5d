//! Checks the objects in manifest files, and ties each finding to its place.

use std::sync::Arc;

use super::fix::note_obstacles;
use super::objects::{FileObject, Role};
use super::parsed::File;
use super::{Diagnostic, Inventory, Parsed};
use crate::catalog::Catalog;
use crate::finding::{Detail, Finding, Report, Severity};
use crate::judge::{self, Context};
use crate::resource::{DEFAULT_NAMESPACE, ObjectName};
use crate::rules::Input;
use crate::text::without_mark;
use crate::value::Document;

/// The findings in the text of a YAML or JSON manifest: each page's in the order of the text, then the rest.
///
/// It holds what `agentui check` would print. Text that cannot be read gives the code `unreadable`.
///
/// ```
/// use agentui_webhook::{Catalog, check};
///
/// let manifest = "
/// apiVersion: agentprimitives.authzed.com/v1alpha1
/// kind: AgentUI
/// metadata: {name: desk}
/// spec:
///   view: {component: ap:buton}
/// ";
/// let [found] = &check(manifest, &Catalog::builtin())[..] else { panic!() };
/// assert_eq!((found.line(), found.finding().code()), (Some(6), "unknown-component"));
/// ```
pub fn check(text: &str, catalog: &Catalog) -> Vec<Diagnostic> {
    let parsed = Parsed::read(&"".into(), without_mark(text));
    let inventory = Inventory::new([&parsed.survey], DEFAULT_NAMESPACE);
    let (mut found, mut names) = (Vec::new(), Vec::new());
    for (_, page) in Checker::new(Context::new(catalog), &inventory).pages(&parsed) {
        found.extend(page.diagnostics);
        names.push(page.name);
    }
    found.into_iter().chain(parsed.remainder.unreadable).chain(inventory.notes_on_definitions(&names)).collect()
}

pub struct CheckedPage {
    pub name: ObjectName,
    pub report: Report,
    /// They are in the order of the file.
    pub diagnostics: Vec<Diagnostic>,
}

/// The parts of a file that could not be read or were skipped.
#[derive(Default)]
pub struct Remainder {
    pub unreadable: Vec<Diagnostic>,
    /// Whether reading stopped at the one fault in `unreadable`, so that later objects are missing.
    pub is_cut_short: bool,
    /// How many documents were skipped for their `sops` block.
    pub encrypted: usize,
    /// Whether a class may be among what was skipped or not reached.
    pub may_hide_class: bool,
}

/// The second of two passes: it checks pages, once the classes and servers of all files are known.
#[derive(Clone, Copy)]
pub struct Checker<'c> {
    pub context: Context<'c>,
    inventory: &'c Inventory,
}

impl<'c> Checker<'c> {
    pub fn new(context: Context<'c>, inventory: &'c Inventory) -> Self {
        Checker { context: Context { neighbours: inventory, namespace: &inventory.namespace, ..context }, inventory }
    }

    /// Returns each AgentUI or near miss of a file, with its findings.
    pub fn pages<'p, 't>(self, parsed: &'p Parsed<'t>) -> impl Iterator<Item = (&'p Document<'t>, CheckedPage)> {
        parsed.pages.iter().map(move |object| (&object.document, self.page(&parsed.file, object)))
    }

    /// Checks a text that has needed no first pass, and holds only one of its pages in memory at a time.
    pub fn stream(self, name: &Arc<str>, text: &str, each: &mut dyn FnMut(CheckedPage)) -> Remainder {
        let file = File::new(name, text);
        file.read(&mut |object| {
            if object.role == Role::Page {
                each(self.page(&file, &object));
            }
        })
    }

    /// Returns the one AgentUI of a manifest, which must be valid, and its other findings.
    pub fn only_page(self, parsed: &Parsed) -> Result<(Document<'static>, Vec<Diagnostic>), Vec<Diagnostic>> {
        if let Some(fault) = parsed.fatal_fault() {
            return Err(vec![fault.clone()]);
        }
        let [object] = parsed.pages.as_slice() else {
            let problem = format!("the manifest holds {} AgentUIs", parsed.pages.len());
            return Err(vec![Diagnostic::unreadable(parsed.file.name.clone(), problem, "give exactly one")]);
        };
        let CheckedPage { report, mut diagnostics, .. } = self.page(&parsed.file, object);
        if report.is_valid() {
            return Ok((object.document.clone().into_owned(), diagnostics));
        }
        diagnostics.retain(|diagnostic| diagnostic.finding.severity() == Severity::Error);
        Err(diagnostics)
    }

    pub(super) fn page(self, file: &File, object: &FileObject) -> CheckedPage {
        let (root, name) = (object.document.root(), object.as_input().name());
        let metadata = |key| root.get("metadata").get(key).as_str().map(str::to_owned);
        let diagnose = |finding: Finding| Diagnostic {
            file: file.name.clone(),
            place: finding.span.as_ref().map(|span| file.places.find(span)),
            related: finding.related.as_ref().map(|related| file.places.find(&related.span)),
            site: finding.to_edit.as_ref().and_then(|field| self.inventory.site(&name, field)).map(Box::new),
            namespace: metadata("namespace"),
            name: metadata("name"),
            finding,
        };
        let mut report = judge::check(object.as_input(), &self.context, Detail::Fixes).report;
        note_obstacles(&mut report, &object.document, file.layout);
        let mut diagnostics: Vec<_> = report.findings().iter().cloned().map(diagnose).collect();
        diagnostics.sort_by_key(|diagnostic| diagnostic.finding.span.as_ref().map(|span| span.start));
        if report.omitted() > 0 {
            diagnostics.push(diagnose(Finding { span: root.at("spec").span(), ..Finding::more(report.omitted()) }));
        }
        CheckedPage { name, report, diagnostics }
    }
}

impl FileObject<'_> {
    pub(super) fn as_input(&self) -> Input<'_> {
        Input::Manifest { object: self.document.root(), is_typed_by_list: self.is_typed_by_list }
    }
}
