//! The classes and servers of a set of files.
//!
//! Overlays often hold one object twice. Nothing says which will be applied, so a fault is reported only if
//! every definition has it.

use std::sync::Arc;

use super::parsed::{Definition, DefinitionSource, Survey};
use super::{Diagnostic, Site};
use crate::bundle::{Class, Classes, Lookup, Neighbours, Server, StrayClass};
use crate::finding::{Code, Finding, ToEdit};
use crate::resource::{MAX_NAME, NeighbourKind, ObjectName};
use crate::text::quoted_up_to;
use crate::value::{Map, Path, Set};

/// Nothing is said of a server that has more different definitions than this.
const MAX_DEFINITIONS: usize = 16;

type ServerDefinition = (Arc<Server>, Arc<DefinitionSource>);

#[derive(Debug, Default)]
pub struct Inventory {
    /// It stands for the namespace of each object that names none.
    pub(super) namespace: String,
    /// Without any class, the input says nothing about grants.
    has_classes: bool,
    /// Such a class may refer to any page, so no page is known to have none.
    has_unknown_class: bool,
    classes_by_page: Map<ObjectName, Arc<Classes>>,
    /// Where each class first stands, by its page and its own name.
    class_sources: Map<(ObjectName, String), Arc<DefinitionSource>>,
    servers: Map<ObjectName, Vec<ServerDefinition>>,
    /// Two definitions that differ, for each object that has such.
    differing: Map<(NeighbourKind, ObjectName), [Arc<DefinitionSource>; 2]>,
    /// For each page that a class refers to and the files lack: its name, then its namespace, to one such class.
    strays: Map<String, Map<String, String>>,
    /// The first class in each namespace whose page the files lack.
    first_strays: Map<String, StrayClass>,
}

impl Inventory {
    pub fn new<'s>(surveys: impl IntoIterator<Item = &'s Survey>, namespace: &str) -> Inventory {
        let surveys: Vec<_> = surveys.into_iter().collect();
        let has_unknown_class = surveys.iter().any(|survey| survey.has_unknown_class);
        let mut inventory = Inventory { namespace: namespace.to_owned(), has_unknown_class, ..Inventory::default() };
        for server in surveys.iter().flat_map(|survey| &survey.servers) {
            inventory.add_server(server);
        }
        inventory.add_classes(surveys.iter().flat_map(|survey| &survey.classes));
        let pages =
            surveys.iter().flat_map(|survey| &survey.pages).map(|page| inventory.with_namespace(page)).collect();
        inventory.find_strays(&pages);
        inventory
    }

    pub fn has_classes(&self) -> bool {
        self.has_classes
    }

    /// Returns the place of the field that a page's finding names.
    pub(super) fn site(&self, page: &ObjectName, field: &ToEdit) -> Option<Site> {
        let page = self.with_namespace(page);
        let source = match field.kind {
            NeighbourKind::Server => &self.servers.get(&page.beside(&field.name))?.get(field.definition)?.1,
            NeighbourKind::Class => match self.class_sources.get(&(page.clone(), field.name.clone())) {
                Some(source) => source,
                // The page has no such class, so the finding is about a stray one.
                None => {
                    let stray = self.stray_class(&page)?;
                    self.class_sources.get(&(page.beside(&stray.page), field.name.clone()))?
                }
            },
        };
        Some(source.site(&field.path, "edit here"))
    }

    /// Returns one note for each class or server of these pages whose definitions differ.
    pub fn notes_on_definitions(&self, pages: &[ObjectName]) -> Vec<Diagnostic> {
        let mut needed = Set::default();
        for page in pages.iter().map(|page| self.with_namespace(page)).collect::<Set<_>>() {
            for class in self.classes_by_page.get(&page).into_iter().flat_map(|classes| classes.iter()) {
                needed.insert((NeighbourKind::Class, page.beside(&class.name)));
                needed.extend(class.server_names().map(|server| (NeighbourKind::Server, page.beside(server))));
            }
        }
        let differing = self.differing.iter().filter(|(object, _)| needed.contains(*object));
        differing.map(|((kind, name), definitions)| note_on_definitions(*kind, name, definitions)).collect()
    }

    fn with_namespace(&self, name: &ObjectName) -> ObjectName {
        name.or_in(&self.namespace)
    }

    fn add_server(&mut self, Definition { name, object, source }: &Definition<Server>) {
        let name = self.with_namespace(name);
        let known = self.servers.entry(name.clone()).or_default();
        if known.len() > MAX_DEFINITIONS || known.iter().any(|(server, _)| server == object) {
            return;
        }
        if let Some((_, first)) = known.first() {
            self.differing.entry((NeighbourKind::Server, name)).or_insert([first.clone(), source.clone()]);
        }
        known.push((object.clone(), source.clone()));
    }

    fn add_classes<'s>(&mut self, definitions: impl Iterator<Item = &'s Definition<Class>>) {
        let (mut firsts, mut merged) = (Map::default(), Map::<_, Class>::default());
        for definition @ Definition { object, source, .. } in definitions {
            self.has_classes = true;
            let name = self.with_namespace(&definition.name);
            let first = *firsts.entry(name.clone()).or_insert(definition);
            if first.object != *object {
                let pair = [first.source.clone(), source.clone()];
                self.differing.entry((NeighbourKind::Class, name.clone())).or_insert(pair);
            }
            if let Some(page) = &object.page {
                self.class_sources.entry((name.beside(page), name.name.clone())).or_insert(source.clone());
            }
            merged.entry(name).and_modify(|class| class.widen(object)).or_insert_with(|| Class::clone(object));
        }
        // A definition that names another page, or none, may be a patch of the others. So each page gets all of them.
        let merged: Map<_, _> = merged.into_iter().map(|(name, class)| (name, Arc::new(class))).collect();
        for (page, name) in self.class_sources.keys() {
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

fn note_on_definitions(
    kind: NeighbourKind,
    name: &ObjectName,
    [first, second]: &[Arc<DefinitionSource>; 2],
) -> Diagnostic {
    let problem = format!(
        "{} {} has definitions that differ, so only what is wrong with all of them is reported",
        kind.as_str(),
        quoted_up_to(&name.name, MAX_NAME)
    );
    let help = "check each overlay's rendered output on its own, or list one of the files in .agentuiignore";
    let path = Path::of_keys(&["metadata", "name"]);
    let Site { file, place, .. } = second.site(&path, "");
    Diagnostic {
        file,
        place: Some(place),
        related: None,
        site: Some(first.site(&path, "first defined here").into()),
        namespace: Some(name.namespace.clone()),
        name: Some(name.name.clone()),
        finding: Finding::new(Code::DefinitionsDiffer, path, problem, help),
    }
}

impl Neighbours for Inventory {
    fn classes_of(&self, page: &ObjectName) -> Lookup<Arc<Classes>> {
        match self.classes_by_page.get(&self.with_namespace(page)) {
            Some(classes) => Lookup::Found(classes.clone()),
            None if self.has_classes && !self.has_unknown_class => Lookup::Absent,
            None => Lookup::Unknown,
        }
    }

    fn server(&self, name: &ObjectName) -> Lookup<Vec<Arc<Server>>> {
        match self.servers.get(&self.with_namespace(name)) {
            Some(known) if known.len() > MAX_DEFINITIONS => Lookup::Unknown,
            Some(known) => Lookup::Found(known.iter().map(|(server, _)| server.clone()).collect()),
            None => Lookup::Absent,
        }
    }

    fn stray_class(&self, page: &ObjectName) -> Option<StrayClass> {
        let page = self.with_namespace(page);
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
