//! Leads from the use of a name to its declaration.

use super::document::OpenDocument;
use super::open_project::Analysis;
use super::protocol::{Columns, Location, Position, Positions, path_of_name, uri_of};
use crate::manifest::Site;
use crate::manifest::objects::Role;
use crate::page::{Origin, Page};
use crate::resource::ObjectName;
use crate::workspace::{File, NameTable, Object, Unit};

pub fn declarations(
    document: &OpenDocument,
    position: Position,
    analysis: &Analysis,
    columns: Columns,
) -> Vec<Location> {
    let file = &document.readable;
    let positions = Positions::new(file.text(), columns);
    let offset = positions.offset(position);
    let Some(object) = object_at(file, offset) else { return Vec::new() };
    let content = file.document(object);
    let page = Page::read(content.root(), &analysis.criteria.catalog, Origin::File);
    let table = match object.role {
        Role::Neighbour(kind) => NameTable::of_neighbour(kind, content.root()),
        _ => NameTable::of_page(&page),
    };
    let Some(name) = table.at(offset) else { return Vec::new() };

    let mut locations = Vec::new();
    for declared in table.declarations_of(name).filter(|_| !name.is_declaration) {
        locations.push(Location { uri: document.uri.clone(), range: positions.range(&declared.span) });
    }
    for (unit, source) in analysis.units_of(document) {
        for site in unit.declarations_elsewhere(&page_of(unit, &source, object), object.role, name) {
            locations.extend(location(&site, analysis, columns).filter(|location| !locations.contains(location)));
        }
    }
    locations
}

pub fn object_at(file: &File, offset: usize) -> Option<&Object> {
    let holds = |object: &&Object| {
        file.document(object).root().span().is_some_and(|span| (span.start..=span.end).contains(&offset))
    };
    file.objects().iter().find(holds)
}

/// Returns the applied name of a page, or that of the page that a class refers to.
pub fn page_of(unit: &Unit, source: &str, object: &Object) -> ObjectName {
    let own = unit.name_when_applied(source, object);
    match object.class.as_ref().and_then(|class| class.page.as_ref()) {
        Some(page) => own.beside(page),
        None => own,
    }
}

pub fn location(site: &Site, analysis: &Analysis, columns: Columns) -> Option<Location> {
    let file = analysis.loaded.units.iter().find_map(|unit| unit.file_named(&site.file))?;
    let range = Positions::new(file.text(), columns).range(&site.place.span);
    Some(Location { uri: uri_of(&path_of_name(&site.file))?, range })
}
