//! What pages are checked against, beside their units: the catalog, the policy and sample data.

use std::path::PathBuf;

use time::Date;

use crate::catalog::Catalog;
use crate::clock::today;
use crate::files::source::Source;
use crate::files::{read_catalog, read_policy};
use crate::finding::Code;
use crate::finding::suggest::question;
use crate::judge::Context;
use crate::manifest::Diagnostic;
use crate::page::{SampleKey, Samples};
use crate::policy::Policy;
use crate::text::quoted;
use crate::value::Set;
use crate::value::file::ReadError;
use crate::workspace::File;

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
    /// The notes say what is odd in those files, before the policy is applied to them.
    pub notes: Vec<Diagnostic>,
    /// The text of the data file.
    data: Option<File>,
    today: Date,
}

impl Criteria {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.policy.iter().chain(&self.catalogs).chain(&self.data)
    }

    pub fn load(&self) -> Result<LoadedCriteria, Box<Diagnostic>> {
        let mut policy = read_policy(self.of_flags.clone(), self.policy.as_deref())?;
        let catalog = read_catalog(&self.catalogs)?;
        let data =
            self.data.as_deref().map(Source::read).transpose()?.map(|source| File::new(source.name, source.text));
        let read_samples = |file: &File| Samples::read(file.text()).map_err(|fault| Box::new(file.diagnose(fault)));
        let samples = data.as_ref().map(read_samples).transpose()?;
        if let Some(path) = self.data.as_ref().filter(|_| samples.as_ref().is_some_and(Samples::is_empty)) {
            let problem = "this file holds no data, so no binding was checked against any";
            let note = Diagnostic::unreadable(
                path.to_string_lossy().into(),
                problem,
                "add results to it, or leave out --data",
            );
            policy.notes.push(note.with_code(Code::FileNotChecked));
        }
        Ok(LoadedCriteria { catalog, policy: policy.policy, samples, notes: policy.notes, data, today: today() })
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

    /// Returns a note for each key of the data file that is not among those that bindings read.
    pub fn unused_data(&self, bound: &Set<SampleKey>) -> Vec<Diagnostic> {
        let Some((samples, file)) = self.samples.as_ref().zip(self.data.as_ref()) else { return Vec::new() };
        let note = |((source, name), span): (&SampleKey, _)| {
            let others = bound.iter().filter(|(other, _)| other == source).map(|(_, name)| name.as_str());
            let help = question(name, others).unwrap_or("use the ref that a binding has, or remove it".into());
            let problem = format!("no binding of the checked pages reads the {} {}", source.as_str(), quoted(name));
            file.diagnose(ReadError::new(span, problem, help)).with_code(Code::UnusedData)
        };
        samples.keys().filter(|(key, _)| !bound.contains(*key)).map(note).collect()
    }
}
