//! All that is known around a page.

use std::sync::LazyLock;

use time::Date;

use crate::bundle::{Neighbours, NoNeighbours};
use crate::catalog::Catalog;
use crate::page::{Page, Reading, Samples};
use crate::policy::{PagePolicy, Policy};
use crate::rules::Input;

static NO_POLICY: LazyLock<Policy> = LazyLock::new(Policy::default);

/// Callers differ only in where these come from: files for the commands, and watches in a cluster.
#[derive(Debug, Clone, Copy)]
pub struct Context<'a> {
    pub catalog: &'a Catalog,
    pub policy: &'a Policy,
    /// A waiver counts if it has not ended before this day.
    pub today: Date,
    pub neighbours: &'a dyn Neighbours,
    pub samples: Option<&'a Samples>,
}

impl<'a> Context<'a> {
    /// Makes the context of the platform's own verdict, which knows nothing but the catalog.
    pub fn new(catalog: &'a Catalog) -> Self {
        Context { catalog, policy: &NO_POLICY, today: Date::MIN, neighbours: &NoNeighbours, samples: None }
    }

    pub fn without_policy(self) -> Self {
        Context { policy: &NO_POLICY, ..self }
    }

    pub fn page(&self, input: &Input<'a>) -> Page<'a> {
        self.page_read_as(input, Reading::Forgiving)
    }

    pub(super) fn page_read_as(&self, input: &Input<'a>, reading: Reading) -> Page<'a> {
        let mut page = input.page(self.catalog, reading);
        page.samples = self.samples;
        page
    }

    pub(super) fn policy_for(&self, input: &Input) -> PagePolicy<'a> {
        match input {
            // The platform refuses a faulty fill, so no waiver applies to one.
            Input::Spec(_) | Input::Filled { .. } => self.policy.of_flags(),
            Input::Stored { name, .. } | Input::Manifest { name, .. } => self.policy.of_page(name.clone(), self.today),
        }
    }
}
