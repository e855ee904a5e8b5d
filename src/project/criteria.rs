//! What pages are held against, beside their units: the catalog, the policy and sample data.

use std::path::{Path, PathBuf};

use time::Date;

use crate::catalog::Catalog;
use crate::clock::today;
use crate::files::source::Source;
use crate::files::{read_catalog, read_policy};
use crate::finding::Code;
use crate::judge::Context;
use crate::manifest::Diagnostic;
use crate::page::Samples;
use crate::policy::Policy;
use crate::value::place::Places;

/// The flags, and the paths of the files that are yet to be read.
#[derive(Clone, Default)]
pub struct Criteria {
    pub of_flags: Policy,
    pub policy: Option<PathBuf>,
    pub catalogs: Vec<PathBuf>,
    pub data: Option<PathBuf>,
}

pub struct LoadedCriteria {
    pub catalog: Catalog,
    pub policy: Policy,
    pub samples: Option<Samples>,
    /// What is odd in those files, before the policy is applied to it.
    pub notes: Vec<Diagnostic>,
    today: Date,
}

impl Criteria {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.policy.iter().chain(&self.catalogs).chain(&self.data)
    }

    pub fn load(&self) -> Result<LoadedCriteria, Box<Diagnostic>> {
        let mut policy = read_policy(self.of_flags.clone(), self.policy.as_deref())?;
        let catalog = read_catalog(&self.catalogs)?;
        let samples = self.data.as_deref().map(read_samples).transpose()?;
        if let Some(path) = self.data.as_ref().filter(|_| samples.as_ref().is_some_and(Samples::is_empty)) {
            let problem = "this file holds no data, so no binding was checked against any";
            let note = Diagnostic::unreadable(
                path.to_string_lossy().into(),
                problem,
                "add results to it, or leave out --data",
            );
            policy.notes.push(note.with_code(Code::FileNotChecked));
        }
        Ok(LoadedCriteria { catalog, policy: policy.policy, samples, notes: policy.notes, today: today() })
    }
}

impl LoadedCriteria {
    pub fn context(&self) -> Context<'_> {
        Context {
            policy: &self.policy,
            today: self.today,
            samples: self.samples.as_ref(),
            ..Context::new(&self.catalog)
        }
    }
}

fn read_samples(path: &Path) -> Result<Samples, Box<Diagnostic>> {
    let Source { name, text, .. } = Source::read(path)?;
    Samples::read(&text).map_err(|fault| Diagnostic::of_fault(name, &Places::new(&text), fault).into())
}
