//! The classes and servers of a unit.
//!
//! Loose files may hold one object twice. Nothing says which will be applied, so a fault is reported only if every
//! definition has it.

use std::sync::Arc;

use super::file::{File, Object};
use super::questions::{Target, with_unknown_answers};
use super::surroundings::Surroundings;
use crate::bundle::{Class, Classes, Details, Lookup, Neighbours, Recording, Server, StrayClass};
use crate::finding::ToEdit;
use crate::manifest::objects::Role;
use crate::resource::{MAX_NAME, NeighbourKind, ObjectName};
use crate::value::syntax::looks_unrendered;
use crate::value::{Map, Set};

/// A server that has more different definitions than this is not checked.
const MAX_DEFINITIONS: usize = 16;

/// Says in which namespace an object ends up.
#[derive(Debug, Default)]
pub struct Naming {
    pub namespace: String,
    /// The namespace replaces a written one too.
    pub is_forced: bool,
}

/// A definition says where an object stands: its file, and its position among that file's objects.
#[derive(Debug, Clone)]
pub struct Definition {
    pub file: Arc<File>,
    pub position: usize,
}

#[derive(Debug, Default)]
pub struct Inventory {
    naming: Naming,
    surroundings: Surroundings,
    /// Without any class, the unit says nothing about grants.
    has_classes: bool,
    /// Such a class may refer to any page, so no page is known to have none.
    has_unknown_class: bool,
    classes_by_page: Map<ObjectName, Arc<Classes>>,
    /// The first definition of each class is kept, by the class's page and its own name.
    class_definitions: Map<(ObjectName, String), Definition>,
    servers: Map<ObjectName, Vec<(Arc<Server>, Definition)>>,
    recordings: Map<ObjectName, Arc<Recording>>,
    /// Two definitions that differ, for each object that has such.
    differing: Map<(NeighbourKind, ObjectName), [Definition; 2]>,
    /// A stray class refers to a page that the files lack. One is kept for each name and namespace of such a page.
    strays: Map<String, Map<String, String>>,
    /// The first class in each namespace whose page the files lack.
    first_strays: Map<String, StrayClass>,
}

impl Naming {
    pub fn apply(&self, name: &ObjectName) -> ObjectName {
        if self.is_forced {
            ObjectName { namespace: self.namespace.clone(), name: name.name.clone() }
        } else {
            name.or_in(&self.namespace)
        }
    }
}

impl Inventory {
    pub fn new(naming: Naming, surroundings: &Surroundings) -> Inventory {
        Inventory { naming, surroundings: surroundings.clone(), ..Inventory::default() }
    }

    /// Reads the objects of the files. With `own_win`, one in `bundle` counts only if `own` has none of that name.
    pub fn fill(&mut self, own: &[Arc<File>], bundle: &[Arc<File>], own_win: bool, targets: &[Target]) {
        let mut own_names = Set::default();
        let mut pages = Set::default();
        let mut classes = Vec::new();
        for (file_position, file) in own.iter().chain(bundle).enumerate() {
            self.has_unknown_class |= file.remainder().may_hide_class;
            for (position, object) in file.objects().iter().enumerate() {
                let name = self.applied_name(&object.name);
                if own_win && file_position < own.len() {
                    own_names.insert((object.role, name.clone()));
                } else if own_names.contains(&(object.role, name.clone())) {
                    continue;
                }
                let definition = Definition { file: file.clone(), position };
                if let Some(class) = self.class_of(file, object, targets) {
                    classes.push((name, class, definition));
                } else if let Some(server) = server_of(file, object, targets) {
                    self.add_server(name, server, definition);
                } else if object.role == Role::Page {
                    pages.insert(name);
                }
            }
        }
        self.add_classes(&classes);
        self.find_strays(&pages);
    }

    pub fn add_recordings(&mut self, recordings: &Map<ObjectName, Arc<Recording>>) {
        for (name, recording) in recordings {
            self.recordings.insert(self.applied_name(name), recording.clone());
        }
    }

    pub fn applied_name(&self, name: &ObjectName) -> ObjectName {
        self.naming.apply(name)
    }

    /// Returns the class or server that a page's finding names.
    pub fn definition(&self, page: &ObjectName, field: &ToEdit) -> Option<&Definition> {
        if field.kind == NeighbourKind::Server {
            let (_, definition) = self.servers.get(&page.beside(&field.name))?.get(field.definition)?;
            return Some(definition);
        }
        self.class_definitions.get(&(page.clone(), field.name.clone())).or_else(|| {
            // The page has no such class, so the finding is about a stray one.
            let stray = self.stray_class(page)?;
            self.class_definitions.get(&(page.beside(&stray.page), field.name.clone()))
        })
    }

    /// Returns each class or server of these pages whose definitions differ, with two of those.
    pub fn differing(&self, pages: &[ObjectName]) -> Vec<(&(NeighbourKind, ObjectName), &[Definition; 2])> {
        if self.differing.is_empty() {
            return Vec::new();
        }
        let mut needed = Set::default();
        for page in pages.iter().collect::<Set<_>>() {
            for class in self.classes_by_page.get(page).into_iter().flat_map(|classes| classes.iter()) {
                needed.insert((NeighbourKind::Class, page.beside(&class.name)));
                needed.extend(class.server_names().map(|server| (NeighbourKind::Server, page.beside(server))));
            }
        }
        self.differing.iter().filter(|(object, _)| needed.contains(*object)).collect()
    }

    fn class_of(&mut self, file: &File, object: &Object, targets: &[Target]) -> Option<Arc<Class>> {
        let written = object.class.as_ref()?;
        let answered = with_unknown_answers(file, object, targets);
        let class = match &answered {
            Some(document) => Class::read(&written.name, document.root().get("spec")).into(),
            None => written.clone(),
        };
        self.has_unknown_class |= class.has_unknown_page || looks_unrendered(&object.name.namespace);
        Some(class)
    }

    fn add_server(&mut self, name: ObjectName, server: Arc<Server>, definition: Definition) {
        let known = self.servers.entry(name.clone()).or_default();
        if known.len() > MAX_DEFINITIONS || known.iter().any(|(other, _)| *other == server) {
            return;
        }
        if let Some((_, first)) = known.first() {
            self.differing.entry((NeighbourKind::Server, name)).or_insert([first.clone(), definition.clone()]);
        }
        known.push((server, definition));
    }

    fn add_classes(&mut self, classes: &[(ObjectName, Arc<Class>, Definition)]) {
        self.has_classes = !classes.is_empty();
        let mut firsts = Map::default();
        let mut merged = Map::<_, Arc<Class>>::default();
        for (name, class, definition) in classes {
            let (first_class, first_definition) = *firsts.entry(name).or_insert((class, definition));
            let all_of_name = merged.entry(name.clone()).or_insert_with(|| class.clone());
            if first_class != class {
                let pair = [first_definition.clone(), definition.clone()];
                self.differing.entry((NeighbourKind::Class, name.clone())).or_insert(pair);
                Arc::make_mut(all_of_name).widen(class);
            }
            if let Some(page) = &class.page {
                self.class_definitions.entry((name.beside(page), name.name.clone())).or_insert(definition.clone());
            }
        }
        for (page, name) in self.class_definitions.keys() {
            if let Some(class) = merged.get(&page.beside(name)) {
                Arc::make_mut(self.classes_by_page.entry(page.clone()).or_default()).insert(class.clone());
            }
        }
    }

    fn find_strays(&mut self, pages: &Set<ObjectName>) {
        for (page, classes) in self.classes_by_page.iter().filter(|(page, _)| !pages.contains(*page)) {
            let Some(class) = classes.iter().next() else { continue };
            self.strays.entry(page.name.clone()).or_default().insert(page.namespace.clone(), class.name.clone());
            let stray =
                StrayClass { name: page.beside(&class.name), page: page.name.clone(), is_in_other_namespace: false };
            self.first_strays.entry(page.namespace.clone()).or_insert(stray);
        }
    }
}

fn server_of(file: &File, object: &Object, targets: &[Target]) -> Option<Arc<Server>> {
    let written = object.server.as_ref()?;
    Some(match with_unknown_answers(file, object, targets) {
        Some(document) => Server::read(&written.name, document.root().get("spec"), Details::Keep).into(),
        None => written.clone(),
    })
}

impl Neighbours for Inventory {
    fn classes_of(&self, page: &ObjectName) -> Lookup<Arc<Classes>> {
        match self.classes_by_page.get(&self.applied_name(page)) {
            Some(classes) => Lookup::Found(classes.clone()),
            None if self.has_classes && !self.has_unknown_class => Lookup::Absent,
            None => Lookup::Unknown,
        }
    }

    fn server(&self, name: &ObjectName) -> Lookup<Vec<Arc<Server>>> {
        match self.servers.get(&self.applied_name(name)) {
            Some(known) if known.len() > MAX_DEFINITIONS => Lookup::Unknown,
            Some(known) => Lookup::Found(known.iter().map(|(server, _)| server.clone()).collect()),
            None if self.is_external(&name.name) => Lookup::Unknown,
            None => Lookup::Absent,
        }
    }

    fn recording(&self, server: &ObjectName) -> Option<Arc<Recording>> {
        self.recordings.get(&self.applied_name(server)).cloned()
    }

    fn expects_classes(&self) -> bool {
        self.surroundings.expects_classes
    }

    fn is_external(&self, server: &str) -> bool {
        self.surroundings.external_servers.iter().any(|name| name == server)
    }

    fn stray_class(&self, page: &ObjectName) -> Option<StrayClass> {
        let page = self.applied_name(page);
        if let Some((namespace, class)) = self.strays.get(&page.name).and_then(Map::first) {
            let name = ObjectName { namespace: namespace.clone(), name: class.clone() };
            return Some(StrayClass { name, page: page.name, is_in_other_namespace: true });
        }
        // kustomize puts a prefix or a suffix around the page's name, and leaves the class's ref as it was.
        // So we try each end and each start of the name, from the longest to the shortest.
        let shorter_names = (1..page.name.len().min(MAX_NAME))
            .filter_map(|length| Some([page.name.get(length..)?, page.name.get(..page.name.len() - length)?]));
        let renamed = shorter_names.flatten().find_map(|part| {
            let class = self.strays.get(part)?.get(&page.namespace)?;
            Some(StrayClass { name: page.beside(class), page: part.to_owned(), is_in_other_namespace: false })
        });
        // With no similar name, any stray class of the namespace is offered.
        renamed.or_else(|| self.first_strays.get(&page.namespace).cloned())
    }
}
