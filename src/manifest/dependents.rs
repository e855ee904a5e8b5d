//! Which pages an edit of some classes and servers can break.

use super::parsed::Survey;
use crate::resource::ObjectName;
use crate::value::Set;

pub struct Dependents<'n> {
    pages: Set<ObjectName>,
    namespace: &'n str,
}

impl<'n> Dependents<'n> {
    /// Finds the pages of the classes in `edited`, and of each class in `all` that names a server in `edited`.
    pub fn of(edited: &[Survey], all: &[&Survey], namespace: &'n str) -> Self {
        let servers = edited.iter().flat_map(|survey| &survey.servers);
        let servers: Set<_> = servers.map(|server| server.name.or_in(namespace)).collect();
        let mut classes = Set::default();
        for class in edited.iter().flat_map(|survey| &survey.classes) {
            classes.insert(class.name.or_in(namespace));
        }
        for class in all.iter().flat_map(|survey| &survey.classes) {
            let name = class.name.or_in(namespace);
            if class.object.server_names().any(|server| servers.contains(&name.beside(server))) {
                classes.insert(name);
            }
        }
        // A class may be defined twice, and name its page in only one of those places.
        let mut pages = Set::default();
        for class in all.iter().flat_map(|survey| &survey.classes) {
            let name = class.name.or_in(namespace);
            if classes.contains(&name) {
                pages.extend(class.object.page.as_ref().map(|page| name.beside(page)));
            }
        }
        Dependents { pages, namespace }
    }

    pub fn are_in(&self, file: &Survey) -> bool {
        file.pages.iter().any(|page| self.pages.contains(&page.or_in(self.namespace)))
    }
}
