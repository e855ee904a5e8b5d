//! Finds the stored pages that a write of a class or server newly breaks, within a limit on the work.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::lines::Lines;
use super::version::{Version, WithVersion};
use super::{NeighbourWrite, Stored};
use crate::bundle::{Bundle, Class, Usage};
use crate::finding::{Detail, Report};
use crate::judge::check_summary;
use crate::policy::PagePolicy;
use crate::resource::{MAX_NAME, PAGE_KIND};
use crate::rules::bundle::Summary;
use crate::text::quoted_up_to;

/// The work that one write may cause, in units of [`Usage::weight`]. That is 2,500 pages of 40 tools.
const MAX_WORK: usize = 1_500_000;

/// A check costs this much, however small the page is.
const WORK_PER_CHECK: usize = 50;

/// A write of a class copies the list of its page's classes and their grants, so that list must be short.
const MAX_COPIED_ENTRIES: usize = 40_000;

#[derive(Default)]
pub struct BrokenPages {
    pub broken: usize,
    /// The broken pages of which some finding had no room.
    pub not_shown: Vec<String>,
    pub not_checked: usize,
}

/// A class change holds one class of a page, before and after the write.
struct ClassChange {
    before: Arc<Class>,
    after: Arc<Class>,
}

struct Search<'a> {
    write: &'a NeighbourWrite,
    stored: &'a dyn Stored,
    policy: &'a PagePolicy<'a>,
    lines: &'a mut Lines,
    work_left: usize,
    found: BrokenPages,
}

pub fn find(write: &NeighbourWrite, stored: &dyn Stored, policy: &PagePolicy, lines: &mut Lines) -> BrokenPages {
    let mut search = Search { write, stored, policy, lines, work_left: MAX_WORK, found: BrokenPages::default() };
    for (page, changes) in changes_by_page(write, stored) {
        search.check_page(&page, &changes);
    }
    search.found
}

/// Returns the pages that the write can reach, each with the classes through which it does.
fn changes_by_page(write: &NeighbourWrite, stored: &dyn Stored) -> BTreeMap<String, Vec<ClassChange>> {
    let mut by_page = BTreeMap::<_, Vec<_>>::new();
    if matches!(write.new, Version::Server(_)) {
        for class in stored.classes_with(&write.name) {
            let page = class.page.clone().unwrap_or_default();
            by_page.entry(page).or_default().push(ClassChange { before: class.clone(), after: class });
        }
        return by_page;
    }
    // A class of which nothing is known has no findings, so it stands for one that is not there.
    let absent = Arc::new(Class::unknown(&write.name.name));
    for page in [&write.old, &write.new].into_iter().filter_map(|version| version.class()?.page.as_ref()) {
        let before = write.old.class_of(page).unwrap_or(&absent).clone();
        let after = write.new.class_of(page).unwrap_or(&absent).clone();
        by_page.insert(page.clone(), vec![ClassChange { before, after }]);
    }
    by_page
}

impl Search<'_> {
    fn check_page(&mut self, name: &str, changes: &[ClassChange]) {
        let page = self.write.name.beside(name);
        let Some(usage) = self.stored.page(&page).found() else { return };
        let is_of_class = matches!(self.write.new, Version::Class(_));
        if is_of_class && self.stored.classes_of(&page).found().is_some_and(|all| all.size() > MAX_COPIED_ENTRIES) {
            self.found.not_checked += 1;
            return;
        }
        let old_cluster = WithVersion { stored: self.stored, name: &self.write.name, version: &self.write.old };
        let new_cluster = WithVersion { version: &self.write.new, ..old_cluster };
        let before = Bundle::of(&page, &old_cluster);
        let after = Bundle::of(&page, &new_cluster);

        let work = usage.weight() + WORK_PER_CHECK;
        let mut is_broken = false;
        let mut is_shown = true;
        for change in changes {
            if work > self.work_left {
                self.found.not_checked += 1;
                break;
            }
            let report = self.news(&usage, change, &before, &after);
            let candidates = before.most_candidates().max(after.most_candidates());
            self.work_left = self.work_left.saturating_sub(work * candidates);
            if !report.counts.is_empty() {
                is_broken = true;
                is_shown &= self.show(name, &report);
            }
        }
        if is_broken {
            self.found.broken += 1;
        }
        if !is_shown {
            self.found.not_shown.push(name.to_owned());
        }
    }

    /// Returns the findings that the page has under one class after the write, and did not have before.
    fn news(&self, usage: &Usage, change: &ClassChange, before: &Bundle, after: &Bundle) -> Report {
        let summary = Summary { usage, class: Some(&change.before), before: None };
        let old_report = check_summary(&summary, before, self.policy, Detail::Counts);
        let summary = Summary { usage, class: Some(&change.after), before: Some(&old_report) };
        let detail = if self.lines.is_full() { Detail::Counts } else { Detail::Messages };
        check_summary(&summary, after, self.policy, detail)
    }

    /// Adds a line for each finding, and says whether all had room.
    fn show(&mut self, page: &str, report: &Report) -> bool {
        for finding in report.findings() {
            let page = quoted_up_to(page, MAX_NAME);
            let problem = finding.problem_with_cause();
            self.lines.add(format!("this breaks {PAGE_KIND} {page}: {problem} [{}]", finding.code()));
        }
        !self.lines.is_full() && report.omitted() == 0
    }
}
