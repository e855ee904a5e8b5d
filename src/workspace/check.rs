//! Checks the objects of a unit, and ties each finding to its place in a source file.

use std::sync::Arc;

use serde_json::Value;

use super::file::{File, Remainder, State};
use super::inventory::Definition;
use super::origins::{Located, Wanted};
use super::unit::Unit;
use crate::bundle::name_of;
use crate::catalog::Catalog;
use crate::finding::{Change, Code, Detail, Edit, Finding, Findings, Obstacle, Report, Severity, ToEdit};
use crate::judge::{self, Context, Occasion};
use crate::manifest::objects::{FileObject, Role};
use crate::manifest::{Diagnostic, Site};
use crate::page::{Binding, Origin, Page, SampleKey};
use crate::resource::{MAX_NAME, NeighbourKind, ObjectName};
use crate::rules::{self, Input};
use crate::text::{quoted, quoted_up_to};
use crate::value::place::Place;
use crate::value::{At, Document, Path, Set};

/// Returns the findings in the text of a YAML or JSON manifest: each object's in the order of the text, then the rest.
///
/// Text that cannot be read gives the code `unreadable`.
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
    let (unit, file) = Unit::of_text(text);
    let context = Context::new(catalog);
    let mut found = Vec::new();
    let mut pages = Vec::new();
    let remainder = unit.check_file(&file, context, &mut |checked| {
        found.extend(checked.diagnostics);
        if checked.is_page {
            pages.push(checked.name);
        }
    });
    found.extend(remainder.unreadable);
    found.extend(unit.check_whole(&pages, context).into_iter().flat_map(|checked| checked.diagnostics));
    found
}

/// The findings of a page, of a class or server, or one finding about a file or unit.
#[derive(Default)]
pub struct CheckedObject {
    pub is_page: bool,
    /// The name that the object has once it is applied.
    pub name: ObjectName,
    /// The file in which its author edits it.
    pub source: Arc<str>,
    pub report: Report,
    /// The diagnostics are in the order of the file.
    pub diagnostics: Vec<Diagnostic>,
    /// The page's bindings read these keys. The list is filled only where there is a data file.
    pub bound: Vec<SampleKey>,
}

impl Unit {
    /// Checks the selected objects of one of the unit's files, and returns what else the file holds.
    pub fn check_file(&self, file: &File, context: Context, each: &mut dyn FnMut(CheckedObject)) -> Remainder {
        let mut remainder = file.each_object(&mut |position, object| {
            if self.is_selected(&self.source_of(file, position).name) {
                each(self.check_object(file, position, object, context));
            }
        });
        if self.parts.origins.is_some() || !self.is_selected(&file.name) {
            // The renderer has read its sources in its own way, and we have read only its output.
            remainder.unreadable.retain(|_| remainder.is_broken);
            return remainder;
        }
        for span in &remainder.encrypted_of_ours {
            let problem = "this object is encrypted, so it was not checked";
            let help = "check it with: sops decrypt FILE | agentui check -";
            let finding = Finding::new(Code::FileNotChecked, Path::default(), problem, help);
            each(self.judged(Diagnostic::new(file.name.clone(), Some(file.place(span)), finding), context));
        }
        remainder
    }

    pub fn check_object(&self, file: &File, position: usize, object: &FileObject, context: Context) -> CheckedObject {
        self.check_object_as(self.applied_name(&name_of(object.document.root())), file, position, object, context)
    }

    /// Checks an object as if the unit applied it under `name`.
    pub(super) fn check_object_as(
        &self,
        name: ObjectName,
        file: &File,
        position: usize,
        object: &FileObject,
        context: Context,
    ) -> CheckedObject {
        let root = object.document.root();
        let mut report = match object.role {
            Role::Neighbour(kind) => {
                let mut findings = Findings::new(Detail::Messages);
                rules::check_neighbour(root, kind, object.is_typed_by_list, &mut findings);
                judge::judge(findings, &context.policy.without_waivers(&name.namespace), Occasion::File)
            }
            _ => self.check_page(object, name.clone(), context, Detail::Fixes),
        };
        note_obstacles(&mut report, file, &object.document);

        let mut findings = report.findings().to_vec();
        findings.sort_by_key(|finding| finding.span.as_ref().map(|span| span.start));
        if report.omitted() > 0 {
            findings.push(Finding { span: root.at("spec").span(), ..Finding::more(report.omitted()) });
        }
        let metadata = |key| root.get("metadata").get(key).as_str().map(str::to_owned);
        let diagnose = |finding: Finding| Diagnostic {
            site: finding.to_edit.as_ref().and_then(|field| self.site_of_field(&name, field)).map(Box::new),
            namespace: metadata("namespace"),
            name: metadata("name"),
            units: self.parts.label.iter().cloned().collect(),
            ..self.placed(file, position, &object.document, finding)
        };
        let diagnostics = findings.into_iter().map(diagnose).collect();
        let source = self.source_of(file, position).name.clone();
        let is_page = object.role == Role::Page;
        let mut bound = Vec::new();
        if is_page && context.samples.is_some() {
            bound.extend(Page::read(root, context.catalog, Origin::File).bindings().filter_map(Binding::sample_key));
        }
        CheckedObject { is_page, name, source, report, diagnostics, bound }
    }

    /// Returns the findings about the unit as a whole. `pages` are those that have been checked.
    pub fn check_whole(&self, pages: &[ObjectName], context: Context) -> Vec<CheckedObject> {
        let differing = self.inventory.differing(pages).into_iter();
        let notes = differing.map(|((kind, name), definitions)| self.note_on_definitions(*kind, name, definitions));
        self.parts.findings.iter().cloned().chain(notes).map(|finding| self.judged(finding, context)).collect()
    }

    /// Returns the one AgentUI of a file, which must be valid, and its other findings.
    pub fn only_page(
        &self,
        file: &File,
        context: Context,
    ) -> Result<(Document<'static>, Vec<Diagnostic>), Vec<Diagnostic>> {
        if file.state() == State::Broken {
            return Err(file.remainder().unreadable.clone());
        }
        let pages: Vec<_> = file.objects().iter().enumerate().filter(|(_, object)| object.role == Role::Page).collect();
        let [(position, page)] = pages.as_slice() else {
            let problem = format!("the manifest holds {} AgentUIs", pages.len());
            return Err(vec![Diagnostic::unreadable(file.name.clone(), problem, "give exactly one")]);
        };
        let page = file.file_object(page);
        let CheckedObject { report, mut diagnostics, .. } = self.check_object(file, *position, &page, context);
        if report.is_valid() {
            return Ok((page.document.into_owned(), diagnostics));
        }
        diagnostics.retain(|diagnostic| diagnostic.finding.severity() == Severity::Error);
        Err(diagnostics)
    }

    /// Checks a page as if this unit applied it under `name`.
    pub(super) fn check_page(&self, page: &FileObject, name: ObjectName, context: Context, detail: Detail) -> Report {
        let object = page.document.root();
        let targets = self.parts.install_targets.iter().flatten().filter(|target| target.is_in(Role::Page, &name.name));
        let set_at_install: Vec<_> = targets.filter_map(|target| target.path_in(object)).collect();
        let recorded = self.recorded_samples(&name, object, context.samples);
        let context = Context { samples: recorded.as_ref().or(context.samples), ..context };
        let input =
            Input::Manifest { object, name, is_typed_by_list: page.is_typed_by_list, set_at_install: &set_at_install };
        judge::check(input, &self.context(context), detail).report
    }

    /// Returns the file in which an author edits an object of one of the unit's files.
    pub fn source_of<'u>(&'u self, file: &'u File, position: usize) -> &'u File {
        match &self.parts.origins {
            Some(origins) if self.is_output(file) => origins.file_of(position),
            _ => file,
        }
    }

    fn is_output(&self, file: &File) -> bool {
        self.parts.files.first().is_some_and(|output| std::ptr::eq(&**output, file))
    }

    fn placed(&self, file: &File, position: usize, document: &Document, mut finding: Finding) -> Diagnostic {
        let Some(origins) = self.parts.origins.as_ref().filter(|_| self.is_output(file)) else {
            let place = finding.span.as_ref().map(|span| file.place(span));
            let related = finding.related.as_ref().map(|related| file.place(&related.span));
            return Diagnostic { related, ..Diagnostic::new(file.name.clone(), place, finding) };
        };
        let root = document.root();
        let (value, _) = finding.path.follow(root);
        let is_key = value.parent().is_object() && finding.span == value.key().span();
        let located = origins.locate(&Wanted { output: file, position, root, path: &finding.path, is_key });
        if finding.code == Code::WrongType && value.is_scalar() && value.as_str().is_none() {
            quote_as_written(&mut finding, located.place.as_ref(), origins.file_of(position).is_template());
        }
        if let Some(fix) = &mut finding.fix {
            let can_be_edited = located.is_in_own_object && origins.file_of(position).state() == State::Read;
            fix.obstacle = (!can_be_edited).then_some(Obstacle::Rendered);
        }
        Diagnostic::new(located.file, located.place, finding)
    }

    pub(super) fn site_of_field(&self, page: &ObjectName, field: &ToEdit) -> Option<Site> {
        self.site(self.inventory.definition(page, field)?, &field.path, "edit here")
    }

    /// Returns the place of a field of a class or server, or else of the last one that exists on the way to it.
    pub(super) fn site(
        &self,
        Definition { file, position }: &Definition,
        path: &Path,
        label: &'static str,
    ) -> Option<Site> {
        let document = file.document(file.objects().get(*position)?);
        let root = document.root();
        if let Some(origins) = self.parts.origins.as_ref().filter(|_| self.is_output(file)) {
            let Located { file, place, .. } =
                origins.locate(&Wanted { output: file, position: *position, root, path, is_key: true });
            return Some(Site { file, place: place?, label });
        }
        let (value, _) = path.follow(root);
        let span = if value.parent().is_object() { value.key().span() } else { At::from(value).span() };
        Some(Site { file: file.name.clone(), place: file.place(&span?), label })
    }

    fn note_on_definitions(
        &self,
        kind: NeighbourKind,
        name: &ObjectName,
        [first, second]: &[Definition; 2],
    ) -> Diagnostic {
        let problem = format!(
            "{} {} has definitions that differ, so only what is wrong with all of them is reported",
            kind.as_str(),
            quoted_up_to(&name.name, MAX_NAME)
        );
        let help =
            "check each set of files that is applied together on its own, or list one of the files in .agentuiignore";
        let path = Path::of_keys(&["metadata", "name"]);
        let place = self.site(second, &path, "").map(|site| site.place);
        Diagnostic {
            site: self.site(first, &path, "first defined here").map(Box::new),
            namespace: Some(name.namespace.clone()),
            name: Some(name.name.clone()),
            ..Diagnostic::new(
                second.file.name.clone(),
                place,
                Finding::new(Code::DefinitionsDiffer, path, problem, help),
            )
        }
    }

    fn judged(&self, diagnostic: Diagnostic, context: Context) -> CheckedObject {
        judge_alone(diagnostic, &self.inventory.applied_name(&ObjectName::default()).namespace, context)
    }
}

/// Applies the policy to a finding that belongs to no page. One that names no namespace counts as in this one.
pub fn judge_alone(diagnostic: Diagnostic, namespace: &str, context: Context) -> CheckedObject {
    let policy = context.policy.without_waivers(diagnostic.namespace.as_deref().unwrap_or(namespace));
    let report = judge::judge(diagnostic.finding.clone().into(), &policy, Occasion::File);
    let with_place = |finding: &Finding| Diagnostic { finding: finding.clone(), ..diagnostic.clone() };
    let diagnostics = report.findings().iter().map(with_place).collect();
    let source = diagnostic.file.clone();
    CheckedObject { is_page: false, name: ObjectName::default(), source, report, diagnostics, bound: Vec::new() }
}

/// Rewords the advice to quote a number or boolean. The output has `1.1` where the source has `1.10`.
fn quote_as_written(finding: &mut Finding, place: Option<&Place>, is_from_template: bool) {
    let Some(fix) = &mut finding.fix else { return };
    let [Edit { change: Change::Replace { value: Value::String(text), .. }, .. }] = Arc::make_mut(&mut fix.edits)
    else {
        return;
    };
    let written = place.and_then(|place| place.excerpt.get(place.highlight.clone()));
    if is_from_template {
        finding.help = "quote it where it is written, and in the template too, as in {{ .Values.name | quote }}".into();
    } else if let Some(written) = written {
        finding.help = format!("quote it: {}", quoted(written));
        *text = written.to_owned();
    } else {
        finding.help = "quote it where it is written".into();
    }
}

/// Marks each fix of a page that could not be written into its file, so that none is announced in vain.
fn note_obstacles(report: &mut Report, file: &File, document: &Document) {
    let mut new_keys = Set::default();
    for fix in report.findings.iter_mut().filter_map(|finding| finding.fix.as_mut()) {
        // Of two keys that would be renamed to one, only the first can be.
        let mut is_second_rename = false;
        if let [edit @ Edit { change: Change::Rename(key), .. }] = &*fix.edits {
            is_second_rename = !new_keys.insert(edit.beside(key));
        }
        if fix.obstacle.is_none() && (is_second_rename || file.layout().splices(document, fix).is_none()) {
            fix.obstacle = Some(Obstacle::Layout);
        }
    }
}
