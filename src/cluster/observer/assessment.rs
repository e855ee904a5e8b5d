//! A stored page's findings, with those of its classes and servers as they are now. It is pure.

use super::status::ungranted;
use super::stored_page::StoredPage;
use crate::bundle::{Bundle, Classes};
use crate::finding::{Count, Detail, Report};
use crate::judge::check_summary;
use crate::policy::PagePolicy;
use crate::rules::bundle::Summary;
use crate::value::Set;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Verdict {
    #[default]
    Allowed,
    /// A write of the page would be admitted, and yet the platform marks it invalid.
    Invalid,
    /// A write of the page would be denied, or would be if enforcement were not `warn`.
    Denied,
}

impl Verdict {
    pub const ALL: [Verdict; 3] = [Verdict::Allowed, Verdict::Invalid, Verdict::Denied];

    pub fn as_str(self) -> &'static str {
        match self {
            Verdict::Allowed => "allowed",
            Verdict::Invalid => "invalid",
            Verdict::Denied => "denied",
        }
    }
}

pub struct Assessment<'p> {
    pub page: &'p StoredPage,
    pub of_bundle: Report,
}

impl<'p> Assessment<'p> {
    pub fn of(page: &'p StoredPage, bundle: &Bundle, policy: &PagePolicy, detail: Detail) -> Self {
        Assessment { page, of_bundle: check_summary(&Summary::whole(&page.usage), bundle, policy, detail) }
    }

    pub fn counts(&self) -> impl Iterator<Item = &Count> {
        self.page.own_counts.iter().chain(&self.of_bundle.counts)
    }

    /// `classes` is `None` where grants are unknown.
    pub fn verdict(&self, classes: Option<&Classes>) -> Verdict {
        let lacks_grant = classes.is_some_and(|classes| ungranted(&self.page.usage, classes).next().is_some());
        if self.counts().any(|count| count.judgement.blocks) {
            Verdict::Denied
        } else if lacks_grant || !self.page.own_status.is_valid() {
            Verdict::Invalid
        } else {
            Verdict::Allowed
        }
    }

    /// Returns how many of the page's tools are known to fail in some call, under some class.
    pub fn dead_tools(&self) -> usize {
        self.of_bundle.dead_calls.iter().map(|dead| dead.target.tool).collect::<Set<_>>().len()
    }
}
