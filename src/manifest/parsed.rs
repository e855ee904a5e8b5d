//! The first of two passes over a file: it finds the classes and servers, and keeps the pages for the second.

use std::sync::Arc;

use super::check::Remainder;
use super::layout::Layout;
use super::objects::{self, FileObject, Role};
use super::{Diagnostic, Site};
use crate::bundle::{Class, Intents, Server, name_of};
use crate::finding::MAX_SHOWN;
use crate::resource::{CLASS_KIND, NeighbourKind, ObjectName};
use crate::value::file::Fault;
use crate::value::place::Places;
use crate::value::{Document, Path, Step};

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

    /// Calls `each` for every object but the encrypted ones.
    pub fn read(&self, each: &mut dyn FnMut(FileObject<'t>)) -> Remainder {
        let (mut encrypted, mut may_hide_class) = (0, false);
        let result = objects::read(self.layout.text, &mut |object| {
            if object.role != Role::Encrypted {
                return each(object);
            }
            encrypted += 1;
            may_hide_class |= object.document.root().get("kind").as_str() == Some(CLASS_KIND);
        });
        let is_cut_short = result.is_err();
        may_hide_class |= is_cut_short && objects::mentions_neighbours(self.layout.text);
        let faults = result.unwrap_or_else(|fatal| vec![fatal]).into_iter().take(MAX_SHOWN);
        Remainder {
            unreadable: faults.map(|fault| self.diagnose(fault)).collect(),
            is_cut_short,
            encrypted,
            may_hide_class,
        }
    }
}

pub struct Parsed<'t> {
    pub(super) file: File<'t>,
    pub(super) pages: Vec<FileObject<'t>>,
    pub survey: Survey,
    pub remainder: Remainder,
}

/// What other pages need to know of a file. It outlives the file's text.
#[derive(Default)]
pub struct Survey {
    pub(super) classes: Vec<Definition<Class>>,
    pub(super) servers: Vec<Definition<Server>>,
    pub(super) pages: Vec<ObjectName>,
    /// Whether it has a class of which it is not known to which page it refers.
    pub(super) has_unknown_class: bool,
}

pub(super) struct Definition<T> {
    pub name: ObjectName,
    pub object: Arc<T>,
    pub source: Arc<DefinitionSource>,
}

/// A class or server as it stands in its file.
#[derive(Debug)]
pub(super) struct DefinitionSource {
    file: Arc<str>,
    places: Arc<Places<'static>>,
    document: Document<'static>,
}

impl<'t> Parsed<'t> {
    pub fn read(name: &Arc<str>, text: &'t str) -> Self {
        let (file, mut pages, mut survey, mut places) = (File::new(name, text), Vec::new(), Survey::default(), None);
        let remainder = file.read(&mut |object| match object.role {
            Role::Page => {
                survey.pages.push(name_of(object.document.root()));
                pages.push(object);
            }
            Role::Neighbour(kind) => {
                let places = places.get_or_insert_with(|| Arc::new(Places::new(text.to_owned()))).clone();
                let document = object.document.into_owned_with_spans();
                survey.add(kind, DefinitionSource { file: name.clone(), places, document }.into());
            }
            Role::Encrypted | Role::Other => {}
        });
        survey.has_unknown_class |= remainder.may_hide_class;
        Parsed { file, pages, survey, remainder }
    }

    /// Returns the fault at which the reading has stopped, if it has.
    pub fn fatal_fault(&self) -> Option<&Diagnostic> {
        if self.remainder.is_cut_short { self.remainder.unreadable.first() } else { None }
    }
}

impl Survey {
    pub fn has_neighbours(&self) -> bool {
        !self.classes.is_empty() || !self.servers.is_empty()
    }

    pub fn page_names(&self) -> impl Iterator<Item = &str> {
        self.pages.iter().map(|page| page.name.as_str())
    }

    fn add(&mut self, kind: NeighbourKind, source: Arc<DefinitionSource>) {
        let root = source.document.root();
        let (name, spec) = (name_of(root), root.get("spec"));
        match kind {
            NeighbourKind::Class => {
                self.has_unknown_class |= !Class::has_known_page(root);
                let object = Class::read(&name.name, spec).into();
                self.classes.push(Definition { name, object, source });
            }
            NeighbourKind::Server => {
                let object = Server::read(&name.name, spec, Intents::Keep).into();
                self.servers.push(Definition { name, object, source });
            }
        }
    }
}

impl DefinitionSource {
    /// Returns the place of a field, or else of the last one that exists on the way to it.
    pub fn site(&self, path: &Path, label: &'static str) -> Site {
        let mut value = self.document.root();
        for step in &path.0 {
            let inner = match step {
                Step::Key(key) => value.get(key),
                Step::Index(index) => value.items().nth(*index).unwrap_or_default(),
            };
            if !inner.is_present() {
                break;
            }
            value = inner;
        }
        let shown = if value.parent().is_object() { value.key() } else { value };
        Site { file: self.file.clone(), place: self.places.find(&shown.span().unwrap_or_default()), label }
    }
}
