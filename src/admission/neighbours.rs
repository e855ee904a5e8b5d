//! The answer to a write of a class or server: a warning for each page that it newly breaks, and never a denial.

use super::response::WARNING_BYTES;
use super::{Operation, Request};
use crate::bundle::impact::{BrokenPage, Stored, Version, newly_broken};
use crate::finding::Levels;
use crate::resource::{MAX_NAME, NeighbourKind, PAGE_KIND};
use crate::text::{counted, listed_up_to, quoted_up_to};

/// The last warning names this many of the pages whose faults found no room.
const NAMED_AT_END: usize = 5;
const LAST_WARNING_BYTES: usize = 768;

#[derive(Default)]
pub struct Impact {
    pub broken_pages: usize,
    pub warnings: Vec<String>,
}

pub fn impact(kind: NeighbourKind, request: &Request, stored: &dyn Stored, levels: Levels) -> Impact {
    let (name, old) = (request.object_name(), request.old_document());
    let new = match (request.operation, request.document()) {
        (Operation::Delete, _) => None,
        (Operation::Create | Operation::Update, Ok(document)) => Some(document),
        _ => return Impact::default(),
    };
    let [old, new] = [old.as_ref(), new]
        .map(|object| Version::read(kind, &name.name, object.map(|object| object.root().get("spec"))));
    let pages = newly_broken(&name, &old, &new, stored, levels);
    Impact { broken_pages: pages.len(), warnings: warnings(&pages) }
}

fn warnings(pages: &[BrokenPage]) -> Vec<String> {
    let (mut lines, mut room) = (Vec::new(), WARNING_BYTES - LAST_WARNING_BYTES);
    for (index, page) in pages.iter().enumerate() {
        for group in &page.faults {
            let (name, code) = (quoted_up_to(&page.name, MAX_NAME), group.first.problem.code().as_str());
            let line = format!("this breaks {PAGE_KIND} {name}: {} [{code}]", group.describe_with_field(&page.usage));
            let Some(left) = room.checked_sub(line.len()) else {
                let rest = pages.iter().skip(index).map(|page| page.name.as_str());
                let (count, names) = (counted(rest.len(), "page"), listed_up_to(rest, "and", NAMED_AT_END));
                lines.push(format!("this causes more faults than fit here, in {count}: {names}"));
                return lines;
            };
            room = left;
            lines.push(line);
        }
    }
    lines
}
