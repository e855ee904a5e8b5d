//! Follows a name from one object of a unit into another.

use super::file::File;
use super::inventory::Definition;
use super::names::{Name, NameKind, NameTable};
use super::unit::Unit;
use crate::bundle::Lookup;
use crate::finding::ToEdit;
use crate::manifest::Site;
use crate::manifest::objects::Role;
use crate::resource::{NeighbourKind, ObjectName};
use crate::value::syntax::tool_key;
use crate::value::{At, Path};

impl Unit {
    /// Returns the places in other objects that declare a name. `page` is the page, or the one that a class refers to.
    pub fn declarations_elsewhere(&self, page: &ObjectName, role: Role, name: &Name) -> Vec<Site> {
        let is_in_page = role == Role::Page;
        let own_name = Path::of_keys(&["metadata", "name"]);
        match name.kind {
            _ if role == Role::Neighbour(NeighbourKind::Server) => Vec::new(),
            NameKind::Page if is_in_page => self.uses_in_classes(page, NameKind::Page, &page.name),
            NameKind::Page => {
                self.page_definition(page).and_then(|page| self.site(&page, &own_name, "")).into_iter().collect()
            }
            NameKind::Server => {
                let field =
                    ToEdit { kind: NeighbourKind::Server, name: name.text.to_string(), definition: 0, path: own_name };
                self.site_of_field(page, &field).into_iter().collect()
            }
            NameKind::Tool => {
                let tool = tool_key(&name.text);
                let mut sites = if is_in_page { self.uses_in_classes(page, NameKind::Tool, &tool) } else { Vec::new() };
                sites.extend(self.in_server(page, &tool, None));
                sites
            }
            NameKind::Argument => self.in_server(page, &tool_key(name.owner), Some(&name.text)).into_iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Returns the applied name of each object of one kind.
    pub fn names_of(&self, role: Role) -> impl Iterator<Item = ObjectName> {
        let objects = self.parts.files.iter().chain(&self.parts.bundle).flat_map(|file| file.objects());
        objects.filter(move |object| object.role == role).map(|object| self.applied_name(&object.name))
    }

    /// Returns a file that a finding or a site names.
    pub fn file_named(&self, name: &str) -> Option<&File> {
        self.sources().iter().chain(&self.parts.bundle).find(|file| *file.name == *name).map(|file| &**file)
    }

    fn page_definition(&self, page: &ObjectName) -> Option<Definition> {
        self.parts.files.iter().chain(&self.parts.bundle).find_map(|file| {
            let mut objects = file.objects().iter();
            let position =
                objects.position(|object| object.role == Role::Page && self.applied_name(&object.name) == *page)?;
            Some(Definition { file: file.clone(), position })
        })
    }

    fn uses_in_classes(&self, page: &ObjectName, kind: NameKind, text: &str) -> Vec<Site> {
        let Lookup::Found(classes) = self.bundle(page).classes else { return Vec::new() };
        let is_wanted = |name: &Name| name.kind == kind && name.text == text;
        let sites = classes.iter().filter_map(|class| {
            let object =
                ToEdit { kind: NeighbourKind::Class, name: class.name.clone(), definition: 0, path: Path::default() };
            self.find_name(page, &object, is_wanted)
        });
        sites.collect()
    }

    /// Returns the place of a tool in its server, or that of one of its arguments if the server lists it.
    fn in_server(&self, page: &ObjectName, tool: &str, argument: Option<&str>) -> Option<Site> {
        let offer = self.bundle(page).first_offer(tool)?;
        let name = offer.server.name.clone();
        let object = ToEdit { kind: NeighbourKind::Server, name, definition: offer.definition, path: Path::default() };
        let is_tool = |name: &Name| name.kind == NameKind::Tool && name.text == offer.tool.name();
        let is_argument = |name: &Name| name.owner == offer.tool.name() && Some(&*name.text) == argument;
        self.find_name(page, &object, is_argument).or_else(|| self.find_name(page, &object, is_tool))
    }

    fn find_name(&self, page: &ObjectName, object: &ToEdit, is_wanted: impl Fn(&Name) -> bool) -> Option<Site> {
        let definition = self.inventory.definition(page, object)?;
        let document = definition.file.document(definition.file.objects().get(definition.position)?);
        let table = NameTable::of_neighbour(object.kind, document.root());
        let name = table.iter().find(|name| is_wanted(name))?;
        self.site(definition, &At::from(name.value).path(), "")
    }
}
