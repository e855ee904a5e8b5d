//! One text under its name, and the pages, classes and servers in it.

use std::sync::{Arc, OnceLock};

use crate::bundle::{Class, Details, Server, name_of};
use crate::finding::MAX_SHOWN;
use crate::manifest::Diagnostic;
use crate::manifest::layout::Layout;
use crate::manifest::objects::{self, FileObject, Role};
use crate::resource::{CLASS_KIND, NeighbourKind, ObjectName, PAGE_KIND, SERVER_KIND};
use crate::value::file::ReadError;
use crate::value::place::{Place, Places};
use crate::value::{Detached, Document, Span};

#[derive(Debug)]
pub struct File {
    pub name: Arc<str>,
    places: Places<'static>,
    is_template: bool,
    mentions_neighbours: OnceLock<bool>,
    /// A file is parsed when it is first asked for its objects, and then never again.
    parsed: OnceLock<Parsed>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum State {
    Read,
    /// Some document has a syntax error. The others are read.
    Broken,
    /// Helm has yet to render the text.
    Template,
    /// Some document is encrypted. The others are read.
    Encrypted,
}

#[derive(Debug)]
struct Parsed {
    objects: Vec<Object>,
    remainder: Remainder,
}

/// A page, class or server, as its file holds it.
#[derive(Debug)]
pub struct Object {
    pub role: Role,
    pub name: ObjectName,
    pub class: Option<Arc<Class>>,
    pub server: Option<Arc<Server>>,
    document: Detached,
    is_typed_by_list: bool,
    depth: usize,
}

/// The remainder is what a file holds beside its pages, classes and servers.
#[derive(Debug, Clone, Default)]
pub struct Remainder {
    pub unreadable: Vec<Diagnostic>,
    /// Some of `unreadable` are syntax errors, so objects may be missing.
    pub is_broken: bool,
    /// How many documents were skipped for their `sops` block.
    pub encrypted: usize,
    /// The place of the kind of each of those that is, or may be, one of ours.
    pub encrypted_of_ours: Vec<Span>,
    /// A class may be among what is encrypted or broken.
    pub may_hide_class: bool,
    pub has_list: bool,
}

impl File {
    pub fn new(name: impl Into<Arc<str>>, text: impl Into<String>) -> File {
        File {
            name: name.into(),
            places: Places::new(text.into()),
            is_template: false,
            mentions_neighbours: OnceLock::new(),
            parsed: OnceLock::new(),
        }
    }

    /// Makes a file of a Helm chart, which is a template if it has anything to fill in.
    pub fn in_chart(name: impl Into<Arc<str>>, text: &str) -> File {
        File { is_template: text.contains("{{"), ..File::new(name, text) }
    }

    pub fn text(&self) -> &str {
        self.places.text()
    }

    pub fn layout(&self) -> Layout<'_> {
        Layout::of(self.text())
    }

    pub fn place(&self, span: &Span) -> Place {
        self.places.find(span)
    }

    pub fn diagnose(&self, fault: ReadError) -> Diagnostic {
        Diagnostic::of_read_error(self.name.clone(), &self.places, fault)
    }

    pub fn state(&self) -> State {
        if self.is_template {
            State::Template
        } else if self.remainder().is_broken {
            State::Broken
        } else if self.remainder().encrypted > 0 {
            State::Encrypted
        } else {
            State::Read
        }
    }

    pub fn is_template(&self) -> bool {
        self.is_template
    }

    /// Whether the text mentions a class or server. That takes no parsing.
    pub fn may_hold_neighbours(&self) -> bool {
        *self.mentions_neighbours.get_or_init(|| objects::mentions_neighbours(self.text()))
    }

    pub fn is_parsed(&self) -> bool {
        self.parsed.get().is_some()
    }

    pub fn objects(&self) -> &[Object] {
        &self.parsed().objects
    }

    pub fn remainder(&self) -> &Remainder {
        &self.parsed().remainder
    }

    /// Returns the document of one of this file's objects.
    pub fn document(&self, object: &Object) -> Document<'_> {
        object.document.attach(self.text())
    }

    pub fn file_object(&self, object: &Object) -> FileObject<'_> {
        let Object { role, is_typed_by_list, depth, .. } = *object;
        FileObject { document: self.document(object), role, is_typed_by_list, depth }
    }

    /// Calls `each` with the position and the content of every page, class and server.
    ///
    /// A file that has not been parsed yet is not kept, so that a dump of a cluster needs room for one page at a time.
    pub fn each_object(&self, each: &mut dyn FnMut(usize, &FileObject)) -> Remainder {
        let Some(parsed) = self.parsed.get() else {
            let mut position = 0;
            return self.read(&mut |object| {
                each(position, &object);
                position += 1;
            });
        };
        for (position, object) in parsed.objects.iter().enumerate() {
            each(position, &self.file_object(object));
        }
        parsed.remainder.clone()
    }

    fn parsed(&self) -> &Parsed {
        self.parsed.get_or_init(|| {
            let mut objects = Vec::new();
            let remainder = self.read(&mut |object| objects.push(Object::of(object)));
            Parsed { objects, remainder }
        })
    }

    fn read<'t>(&'t self, each: &mut dyn FnMut(FileObject<'t>)) -> Remainder {
        let mut remainder = Remainder::default();
        let faults = objects::read_past_errors(self.text(), &mut |object| {
            remainder.has_list |= object.depth > 0;
            match object.role {
                Role::Page | Role::Neighbour(_) => each(object),
                Role::Encrypted => remainder.add_encrypted(&object),
                Role::Other => {}
            }
        });
        remainder.is_broken = !faults.syntax_errors.is_empty();
        remainder.may_hide_class |= remainder.is_broken && self.text().contains(CLASS_KIND);
        let all = faults.syntax_errors.into_iter().chain(faults.unportable);
        remainder.unreadable = all.take(MAX_SHOWN).map(|fault| self.diagnose(fault)).collect();
        remainder
    }
}

impl Remainder {
    fn add_encrypted(&mut self, object: &FileObject) {
        let kind = object.document.root().get("kind");
        self.encrypted += 1;
        self.may_hide_class |= kind.as_str() == Some(CLASS_KIND);
        if matches!(kind.as_str(), Some(PAGE_KIND | CLASS_KIND | SERVER_KIND)) {
            self.encrypted_of_ours.extend(kind.span());
        }
    }
}

impl Object {
    fn of(FileObject { document, role, is_typed_by_list, depth }: FileObject) -> Object {
        let name = name_of(document.root());
        let spec = document.root().get("spec");
        let is = |kind| role == Role::Neighbour(kind);
        let class = is(NeighbourKind::Class).then(|| Class::read(&name.name, spec).into());
        let server = is(NeighbourKind::Server).then(|| Server::read(&name.name, spec, Details::Keep).into());
        Object { role, name, class, server, document: document.detach(), is_typed_by_list, depth }
    }
}
