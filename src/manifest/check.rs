//! Checks the objects in manifest files, and ties each finding to its place.

use std::sync::Arc;

use super::fix::note_obstacles;
use super::layout::Layout;
use super::objects::{self, FileObject, Role};
use super::parts::Part;
use super::{Diagnostic, envelope, repeats};
use crate::catalog::Catalog;
use crate::finding::{Detail, Finding, Findings, Levels, MAX_SHOWN, Report, Severity};
use crate::page::{Origin, Page, RequestedTool};
use crate::rules;
use crate::rules::grants::{Classes, Grant, ObjectName};
use crate::text::without_mark;
use crate::value::file::Fault;
use crate::value::place::Places;
use crate::value::{Document, Json};

/// Every finding in the text of a YAML or JSON manifest: each page's in the order of the text, then the rest.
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
    let (mut session, mut found) = (Session::new(catalog, Levels::default()), Vec::new());
    let text = without_mark(text);
    let remainder = session.check_text(&"".into(), text, &mut |page| found.extend(page.diagnostics));
    found.into_iter().chain(remainder.unreadable).chain(session.grant_notes()).collect()
}

/// One AgentUI's findings, in the order of the file.
pub struct Checked {
    pub report: Report,
    pub diagnostics: Vec<Diagnostic>,
}

/// What a file holds beside the pages that were checked.
#[derive(Default)]
pub struct Remainder {
    pub unreadable: Vec<Diagnostic>,
    /// How many documents were skipped for their `sops` block.
    pub encrypted: usize,
}

/// A file's text, with what it takes to place a finding in it.
pub(super) struct File<'t> {
    pub name: Arc<str>,
    pub places: Places<'t>,
    pub layout: Layout<'t>,
}

impl<'t> File<'t> {
    pub fn new(name: &Arc<str>, text: &'t str) -> Self {
        File { name: name.clone(), places: Places::new(text), layout: Layout::of(text) }
    }

    pub fn diagnose(&self, fault: Fault) -> Diagnostic {
        Diagnostic::of_fault(self.name.clone(), &self.places, fault)
    }
}

/// Checks any number of files as one set of objects.
pub struct Session<'c> {
    catalog: &'c Catalog,
    levels: Levels,
    classes: Vec<(ObjectName, Option<Grant>)>,
    /// A page's class may stand later in the input, so notes on grants wait for its end.
    requests: Vec<ToolRequest>,
}

struct ToolRequest {
    page: ObjectName,
    tools: Vec<RequestedTool>,
    /// Stands at `spec.tools`, and waits for its finding.
    diagnostic: Diagnostic,
}

impl<'c> Session<'c> {
    pub fn new(catalog: &'c Catalog, levels: Levels) -> Self {
        Session { catalog, levels, classes: Vec::new(), requests: Vec::new() }
    }

    /// Calls `each` for every AgentUI or near miss.
    pub fn check_text(&mut self, name: &Arc<str>, text: &str, each: &mut dyn FnMut(Checked)) -> Remainder {
        let (file, mut encrypted) = (File::new(name, text), 0);
        let faults = objects::read(text, &mut |object| {
            encrypted += usize::from(object.role == Role::Encrypted);
            self.take(&file, &object).into_iter().for_each(&mut *each)
        });
        let faults = faults.unwrap_or_else(|fatal| vec![fatal]).into_iter().take(MAX_SHOWN);
        Remainder { unreadable: faults.map(|fault| file.diagnose(fault)).collect(), encrypted }
    }

    /// `None` where anything is wrong with its text, which only the whole file can explain.
    pub fn check_part(&mut self, name: &Arc<str>, part: &Part) -> Option<Vec<Checked>> {
        let file = File { places: Places::after_lines(part.skipped_lines, &part.text), ..File::new(name, &part.text) };
        let mut pages = Vec::new();
        let faults = objects::read_strictly(&part.text, &mut |object| pages.extend(self.take(&file, &object)));
        (faults.ok()?.is_empty() && !part.text.contains("sops")).then_some(pages)
    }

    /// An empty one, for input that is checked on another thread.
    pub fn fork(&self) -> Self {
        Session::new(self.catalog, self.levels)
    }

    /// Takes over what a fork has seen, as if that input came next.
    pub fn join(&mut self, mut fork: Self) {
        self.classes.append(&mut fork.classes);
        self.requests.append(&mut fork.requests);
    }

    /// There are none unless the input has shown an AgentClass.
    pub fn grant_notes(self) -> impl Iterator<Item = Diagnostic> {
        let (mut classes, has_classes) = (Classes::default(), !self.classes.is_empty());
        self.classes.into_iter().for_each(|(name, grant)| _ = classes.set(name, grant));
        self.requests.into_iter().filter(move |_| has_classes).filter_map(
            move |ToolRequest { page, tools, diagnostic }| {
                let finding = classes.coverage(&page, &tools).note()?;
                Some(Diagnostic { name: Some(page.name), finding, ..diagnostic })
            },
        )
    }

    fn take(&mut self, file: &File, object: &FileObject) -> Option<Checked> {
        let root = object.document.root();
        if object.role == Role::Class {
            self.classes.push((object_name(root), Grant::read(root.get("spec").get("agentUI"))));
        }
        (object.role == Role::Page).then(|| self.check_page(file, object))
    }

    pub(super) fn check_page(&mut self, file: &File, object: &FileObject) -> Checked {
        let root = object.document.root();
        let diagnose = |finding: Finding| Diagnostic {
            file: file.name.clone(),
            place: finding.span.as_ref().map(|span| file.places.find(span)),
            related: finding.related.as_ref().map(|related| file.places.find(&related.span)),
            namespace: metadata(root, "namespace"),
            name: metadata(root, "name"),
            finding,
        };
        let (mut report, tools) = examine(object, self.catalog, Detail::Fixes, self.levels);
        note_obstacles(&mut report, &object.document, file.layout);
        if !tools.is_empty() {
            let diagnostic = diagnose(Finding { span: root.at("spec").at("tools").span(), ..Finding::more(0) });
            self.requests.push(ToolRequest { page: object_name(root), tools, diagnostic });
        }
        let mut diagnostics: Vec<_> = report.findings().iter().cloned().map(diagnose).collect();
        diagnostics.sort_by_key(|diagnostic| diagnostic.finding.span.as_ref().map(|span| span.start));
        if report.omitted() > 0 {
            diagnostics.push(diagnose(Finding { span: root.at("spec").span(), ..Finding::more(report.omitted()) }));
        }
        Checked { report, diagnostics }
    }
}

pub(super) fn examine(
    object: &FileObject,
    catalog: &Catalog,
    detail: Detail,
    levels: Levels,
) -> (Report, Vec<RequestedTool>) {
    let mut out = Findings::new(detail, levels);
    repeats::check(&object.document, &mut out);
    let tools = envelope::check(object, &mut out).map(|()| {
        let page = Page::read(object.document.root(), catalog, Origin::File);
        rules::apply(&page, &mut out);
        page.requested_tools()
    });
    (out.finish(), tools.unwrap_or_default())
}

/// The one AgentUI of a manifest, which must be valid.
pub fn only_page(text: &str, catalog: &Catalog, levels: Levels) -> Result<Document<'static>, Vec<Diagnostic>> {
    let (pages, _) = checked_pages(&"".into(), text, catalog, levels).map_err(|fault| vec![*fault])?;
    let [(document, checked)] = <[_; 1]>::try_from(pages).map_err(|pages| {
        let problem = format!("the manifest holds {} AgentUIs", pages.len());
        vec![Diagnostic::unreadable("".into(), problem, "give exactly one")]
    })?;
    if checked.report.is_valid() { Ok(document.into_owned()) } else { Err(checked.errors()) }
}

/// Each AgentUI of a manifest with its findings, and what kubectl could not read.
pub fn checked_pages<'t>(
    file: &Arc<str>,
    text: &'t str,
    catalog: &Catalog,
    levels: Levels,
) -> Result<(Vec<CheckedPage<'t>>, Vec<Diagnostic>), Box<Diagnostic>> {
    let (file, mut session) = (File::new(file, text), Session::new(catalog, levels));
    let diagnose = |fault| file.diagnose(fault);
    let (objects, unportable) = objects::read_all(text).map_err(diagnose)?;
    let pages = objects.into_iter().filter(|object| object.role == Role::Page).map(|object| {
        let checked = session.check_page(&file, &object);
        (object.document, checked)
    });
    Ok((pages.collect(), unportable.into_iter().take(MAX_SHOWN).map(diagnose).collect()))
}

type CheckedPage<'t> = (Document<'t>, Checked);

impl Checked {
    pub fn errors(mut self) -> Vec<Diagnostic> {
        self.diagnostics.retain(|diagnostic| diagnostic.finding.severity() == Severity::Error);
        self.diagnostics
    }
}

fn metadata(object: Json, key: &str) -> Option<String> {
    object.get("metadata").get(key).as_str().map(str::to_owned)
}

fn object_name(object: Json) -> ObjectName {
    let namespace = metadata(object, "namespace").unwrap_or_else(|| "default".into());
    ObjectName { namespace, name: metadata(object, "name").unwrap_or_default() }
}
