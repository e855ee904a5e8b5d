//! Checks the objects in manifest files, and ties each finding to its place.

mod envelope;

use std::rc::Rc;

use crate::catalog::Catalog;
use crate::json::Document;
use crate::resource::{API_VERSION, CLASS_KIND};
use crate::source::place::{Place, Places};
use crate::source::{Content, Fault, Node, Reached, read_objects};
use crate::text::quoted;
use crate::validate::code::Code;
use crate::validate::collector::QUOTE_IT;
use crate::validate::finding::{Finding, Report};
use crate::validate::grants::{Classes, Grant, ObjectName, RequestedTool};
use crate::validate::path::Path;
use crate::validate::{Origin, analyze};

/// A finding, with where it stands.
pub struct Diagnostic {
    pub file: Rc<str>,
    /// `None` where the file could not be opened.
    pub place: Option<Place>,
    pub namespace: Option<String>,
    pub name: Option<String>,
    pub finding: Finding,
}

impl Diagnostic {
    pub fn unreadable(file: Rc<str>, place: Option<Place>, problem: String, fix: String) -> Self {
        let finding = Finding::new(Code::Unreadable, &Path::Root, problem, fix);
        Diagnostic { file, place, namespace: None, name: None, finding }
    }

    pub fn of_fault(file: Rc<str>, places: &Places, fault: Fault) -> Self {
        Diagnostic::unreadable(file, Some(places.find(&fault.span)), fault.problem, fault.fix)
    }
}

/// One AgentUI's findings, in the order of the file.
pub struct Checked {
    pub report: Report,
    pub diagnostics: Vec<Diagnostic>,
}

/// Checks any number of files as one set of objects.
pub struct Session<'c> {
    catalog: &'c Catalog,
    /// `None` until the input has shown an AgentClass.
    classes: Option<Classes>,
    /// A page's class may stand later in the input, so notes on grants wait for its end.
    requests: Vec<ToolRequest>,
}

struct ToolRequest {
    page: ObjectName,
    tools: Vec<RequestedTool>,
    file: Rc<str>,
    place: Place,
    namespace: Option<String>,
}

impl<'c> Session<'c> {
    pub fn new(catalog: &'c Catalog) -> Self {
        Session { catalog, classes: None, requests: Vec::new() }
    }

    /// Calls `each` for every object, with the findings if it is an AgentUI or nearly one.
    pub fn check_text(
        &mut self,
        file: &Rc<str>,
        text: &str,
        each: &mut dyn FnMut(&Node, Option<Checked>),
    ) -> Result<(), Box<Diagnostic>> {
        let places = Places::new(text);
        let result = read_objects(text, &mut |object| self.visit(file, &places, &object, each));
        result.map_err(|fault| Diagnostic::of_fault(file.clone(), &places, fault).into())
    }

    pub fn grant_notes(self) -> impl Iterator<Item = Diagnostic> {
        self.requests.into_iter().filter_map(move |ToolRequest { page, tools, file, place, namespace }| {
            let finding = self.classes.as_ref()?.coverage(&page, &tools).note()?;
            Some(Diagnostic { file, place: Some(place), namespace, name: Some(page.name), finding })
        })
    }

    fn visit(&mut self, file: &Rc<str>, places: &Places, object: &Node, each: &mut dyn FnMut(&Node, Option<Checked>)) {
        let text_at = |key| object.get(key).and_then(Node::as_str);
        if let Some(Node { content: Content::List(items), .. }) = object.get("items") {
            items.iter().for_each(|item| self.visit(file, places, item, each));
            if text_at("kind").is_none_or(|kind| kind.ends_with("List")) {
                return;
            }
        }
        if text_at("kind") == Some(CLASS_KIND) && text_at("apiVersion") == Some(API_VERSION) {
            let agent_ui = json_text(object.get("spec").and_then(|spec| spec.get("agentUI")));
            let grant = Grant::read(document(&agent_ui).root());
            self.classes.get_or_insert_default().set(object_name(object), grant);
        }
        let is_page = envelope::is_meant_as_page(object) || object.items().iter().any(envelope::is_meant_as_page);
        each(object, is_page.then(|| self.check_page(file, places, object)));
    }

    fn check_page(&mut self, file: &Rc<str>, places: &Places, object: &Node) -> Checked {
        let (namespace, name) = (metadata(object, "namespace"), metadata(object, "name"));
        let mut report = envelope::check(object);
        if !envelope::hides_spec(object) {
            let spec = json_text(object.get("spec"));
            let spec = document(&spec);
            let analysis = analyze(spec.root(), self.catalog, Origin::File);
            report.absorb(analysis.report);
            if !analysis.tools.is_empty() {
                let place = places.find(&key_span(&object.follow(&Path::SPEC.key("tools").to_field().0)));
                let (page, file, namespace) = (object_name(object), file.clone(), namespace.clone());
                self.requests.push(ToolRequest { page, tools: analysis.tools, file, place, namespace });
            }
        }

        let diagnose = |finding: &Finding| {
            let (place, finding) = locate(finding.clone(), object, places);
            Diagnostic {
                file: file.clone(),
                place: Some(place),
                namespace: namespace.clone(),
                name: name.clone(),
                finding,
            }
        };
        let mut diagnostics: Vec<_> = report.findings().iter().map(diagnose).collect();
        diagnostics.sort_by_key(|diagnostic| diagnostic.place.as_ref().map(|place| (place.line, place.column)));
        diagnostics.extend((report.omitted() > 0).then(|| diagnose(&Finding::more(report.omitted()))));
        Checked { report, diagnostics }
    }
}

/// What kubectl would send. Going through text gives the validator the same input as the webhook.
fn json_text(node: Option<&Node>) -> String {
    serde_json::to_string(&node).unwrap_or_default()
}

fn document(json_text: &str) -> Document<'_> {
    serde_json::from_str(json_text).unwrap_or_default()
}

fn metadata(object: &Node, key: &str) -> Option<String> {
    Some(object.get("metadata")?.get(key)?.as_str()?.to_owned())
}

fn object_name(object: &Node) -> ObjectName {
    let namespace = metadata(object, "namespace").unwrap_or_else(|| "default".into());
    ObjectName { namespace, name: metadata(object, "name").unwrap_or_default() }
}

fn key_span(reached: &Reached) -> crate::source::Span {
    reached.entry.map_or(&reached.node.span, |entry| &entry.key_span).clone()
}

/// Finds the place, and rewords the fix where the file shows that YAML retyped the author's text.
fn locate(mut finding: Finding, object: &Node, places: &Places) -> (Place, Finding) {
    let reached = object.follow(&finding.field.0);
    let is_about_key =
        matches!(finding.code, Code::UnknownField | Code::UnknownProp | Code::NotBindable | Code::UnknownFormField);
    let is_scalar = matches!(reached.node.content, Content::Boolean(_) | Content::Number(_) | Content::String(_));
    let span =
        if reached.is_exact && is_scalar && !is_about_key { reached.node.span.clone() } else { key_span(&reached) };

    let written = places.text(&span);
    let read_as = match reached.entry {
        Some(entry) if is_about_key && entry.is_key_retyped => Some(entry.key.to_string()),
        _ if finding.fix.starts_with(QUOTE_IT) => Some(json_text(Some(reached.node))),
        _ => None,
    };
    match read_as.filter(|_| reached.is_exact && !written.starts_with('*')) {
        Some(read_as) if read_as != written => {
            finding.fix = format!("{QUOTE_IT}: {} (without quotes, YAML reads it as {read_as})", quoted(written));
        }
        Some(_) if !is_about_key => finding.fix = format!("{QUOTE_IT}: {}", quoted(written)),
        _ => {}
    }
    (places.find(&span), finding)
}
