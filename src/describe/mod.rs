//! Says what each page can do, in lines that depend on neither its layout nor its files. It has no rules of its own.

mod changes;
mod controls;
mod hooks;
mod output;
mod tools;

use std::collections::{BTreeMap, BTreeSet};

pub use changes::changes;
pub use output::{Format, listing, write};

use crate::finding::Group;
use crate::judge::Context;
use crate::manifest::Diagnostic;
use crate::page::{Origin, Page};
use crate::project::Loaded;
use crate::text::{file_name, quoted_up_to};
use crate::workspace::{CheckedObject, NameTable, Unit, UnitPage};

/// A description says what the pages of one tree can do.
#[derive(Default)]
pub struct Description {
    pub pages: BTreeMap<PageKey, BTreeSet<Power>>,
    /// Each line says what could not be read or rendered, so that pages may be missing.
    pub gaps: BTreeSet<String>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct PageKey {
    /// The page's namespace and name.
    pub name: String,
    /// The label of its agent, overlay or chart, or else nothing.
    pub unit: String,
}

/// A power is one thing that a page can do.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Power {
    pub kind: PowerKind,
    /// Names what has the power, such as `ap:button "Close"`.
    pub subject: String,
    pub text: String,
}

/// The lines of a page are printed in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PowerKind {
    Page,
    Control,
    Binding,
    Hook,
    HiddenAction,
    Tool,
}

impl Description {
    pub fn of(loaded: &Loaded, context: Context) -> Description {
        let mut description = Description::default();
        for fault in loaded.unreadable.iter().chain(&loaded.broken_bundle) {
            description.add_gap(fault);
        }
        for unit in &loaded.units {
            description.add_unit(unit, context);
        }
        description
    }

    /// Returns what a page is called. Its unit is named only where that tells it from another page.
    pub fn title(&self, key: &PageKey) -> String {
        if key.unit.is_empty() || self.namesakes(key).nth(1).is_none() {
            return key.name.clone();
        }
        format!("{} in {}", key.name, key.unit)
    }

    /// Returns the keys of all pages that have this one's namespace and name.
    fn namesakes(&self, key: &PageKey) -> impl Iterator<Item = &PageKey> {
        let first = PageKey { name: key.name.clone(), unit: String::new() };
        self.pages.range(first..).map(|(other, _)| other).take_while(|other| other.name == key.name)
    }

    fn add_unit(&mut self, unit: &Unit, context: Context) {
        for finding in unit.parts.findings.iter().filter(|found| found.finding.code.group() == Some(Group::Unchecked)) {
            self.add_gap(finding);
        }
        for file in &unit.parts.files {
            if let Some(error) = file.remainder().unreadable.first().filter(|_| file.remainder().is_broken) {
                self.add_gap(error);
            }
            if !file.remainder().encrypted_of_ours.is_empty() {
                self.gaps.insert(format!("{}: an object is encrypted", file_name(&file.name)));
            }
        }
        for UnitPage { file, position, object } in unit.selected_pages() {
            let object = file.file_object(object);
            let checked = unit.check_object(file, position, &object, context);
            let page = Page::read(object.document.root(), context.catalog, Origin::File);
            let key = PageKey {
                name: file_name(&format!("{}/{}", checked.name.namespace, checked.name.name)).to_string(),
                unit: file_name(unit.parts.label.as_deref().unwrap_or_default()).to_string(),
            };
            self.pages.entry(key).or_default().extend(powers(&page, &checked, unit));
        }
    }

    fn add_gap(&mut self, fault: &Diagnostic) {
        self.gaps.insert(format!("{}: {}", file_name(&fault.file), fault.finding.problem));
    }
}

fn powers(page: &Page, checked: &CheckedObject, unit: &Unit) -> Vec<Power> {
    let bundle = unit.bundle(&checked.name);
    let names = NameTable::of_page(page);
    let mut powers = controls::powers(page, &names);
    powers.extend(hooks::powers(page, &names, &bundle));
    powers.extend(tools::powers(page, &bundle));
    if checked.report.platform_errors() > 0 {
        powers.push(Power::new(PowerKind::Page, "page", "has errors, so parts of it may be missing here"));
    }
    powers
}

impl Power {
    fn new(kind: PowerKind, subject: impl Into<String>, text: impl Into<String>) -> Power {
        Power { kind, subject: subject.into(), text: text.into() }
    }
}

/// Quotes users' text whole, since a change may lie at its very end.
fn quote(text: &str) -> String {
    quoted_up_to(text, usize::MAX).to_string()
}

/// Returns `"a", "b" and "c"`, sorted and whole.
fn quote_all<'t>(texts: impl IntoIterator<Item = &'t str>, conjunction: &str) -> String {
    let quoted: Vec<_> = texts.into_iter().collect::<BTreeSet<_>>().into_iter().map(quote).collect();
    match quoted.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, first)) => format!("{} {conjunction} {last}", first.join(", ")),
        None => "nothing".into(),
    }
}
