//! A class starts no session while its page, or a server that it names, is missing. Each write says so in one line.

use super::version::Version;
use super::{NeighbourWrite, Stored};
use crate::bundle::{Class, Lookup};
use crate::finding::Code;
use crate::policy::PagePolicy;
use crate::resource::{CLASS_KIND, MAX_NAME, ObjectName, PAGE_KIND, SERVER_KIND};
use crate::text::{listed, quoted_up_to};
use crate::value::Set;

pub fn after_page_deletion(page: &ObjectName, stored: &dyn Stored) -> Option<String> {
    let classes = stored.classes_of(page).found()?;
    Some(stopped(classes.iter().map(|class| class.name.as_str()).collect(), "page"))
}

pub fn after_write(write: &NeighbourWrite, stored: &dyn Stored, policy: &PagePolicy) -> Option<String> {
    let reports_servers = policy.settings.levels.severity(Code::ServerUnknown).is_some();
    match &write.new {
        Version::Class(Some(class)) => still_missing(write, class, stored, reports_servers),
        Version::Server(None) if reports_servers => {
            let classes = stored.classes_with(&write.name);
            let names: Vec<_> = classes.iter().map(|class| class.name.as_str()).collect();
            (!names.is_empty()).then(|| format!("{} [{}]", stopped(names, "server"), Code::ServerUnknown.as_str()))
        }
        Version::Class(None) | Version::Server(_) => None,
    }
}

fn stopped(classes: Vec<&str>, what: &str) -> String {
    let verb = if classes.len() == 1 { "starts" } else { "start" };
    format!("without this {what}, {CLASS_KIND} {} {verb} no session", listed(classes, "and"))
}

/// Names what a class newly refers to and the cluster does not have. A class without a page is none of our business.
fn still_missing(write: &NeighbourWrite, class: &Class, stored: &dyn Stored, reports_servers: bool) -> Option<String> {
    let page = class.page.as_ref()?;
    let mut missing = Vec::new();
    let is_new_page = write.old.class_of(page).is_none();
    if is_new_page && matches!(stored.page(&write.name.beside(page)), Lookup::Absent) {
        missing.push(format!("{PAGE_KIND} {}", quoted_up_to(page, MAX_NAME)));
    }

    let old_servers: Set<_> = write.old.class().into_iter().flat_map(|old| old.server_names()).collect();
    let mut servers: Set<_> = class.server_names().filter(|name| !old_servers.contains(name)).collect();
    servers.retain(|name| reports_servers && stored.server(&write.name.beside(name)) == Lookup::Absent);
    let count = missing.len() + servers.len();
    let mut code = String::new();
    if !servers.is_empty() {
        missing.push(format!("{SERVER_KIND} {}", listed(servers, "and")));
        code = format!(" [{}]", Code::ServerUnknown.as_str());
    }
    let verb = if count == 1 { "exists" } else { "exist" };
    (count > 0).then(|| format!("starts no session until {} {verb}{code}", missing.join(" and ")))
}
