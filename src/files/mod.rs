//! Manifests on disk: finding them, reading them and writing them back.

pub mod folders;
pub mod interrupts;
pub mod parallel;
pub mod paths;
mod replace;
pub mod source;

use std::path::{Path, PathBuf};

use source::Source;

use crate::catalog::Catalog;
use crate::finding::Code;
use crate::manifest::Diagnostic;
use crate::policy::Policy;
use crate::value::file::ReadError;
use crate::value::place::Places;

/// The built-in catalog with each of these files applied in turn.
pub fn read_catalog(paths: &[PathBuf]) -> Result<Catalog, Box<Diagnostic>> {
    paths.iter().try_fold(Catalog::builtin(), |catalog, path| {
        let Source { name, text, .. } = Source::read(path)?;
        catalog.with(&text).map_err(|fault| Diagnostic { file: name, ..*fault }.into())
    })
}

/// A policy, and what is odd in its file without keeping it from loading.
pub struct LoadedPolicy {
    pub policy: Policy,
    pub notes: Vec<Diagnostic>,
}

/// Returns the policy of the flags, with the overrides and waivers of this file.
pub fn read_policy(of_flags: Policy, path: Option<&Path>) -> Result<LoadedPolicy, Box<Diagnostic>> {
    let Some(path) = path else { return Ok(LoadedPolicy { policy: of_flags, notes: Vec::new() }) };
    let source = Source::read(path)?;
    let places = Places::new(&source.text);
    let diagnose = |fault| Diagnostic::of_read_error(source.name.clone(), &places, fault);
    let mut policy = of_flags.with_file(&source.text).map_err(diagnose)?;
    let mut oddities = std::mem::take(&mut policy.notes);
    if source.mark.is_utf16() {
        oddities.push(ReadError::new(&(0..0), "this file is UTF-16, which the chart cannot take", "save it as UTF-8"));
    }
    let notes = oddities.into_iter().map(|oddity| diagnose(oddity).with_code(Code::PolicyFile)).collect();
    Ok(LoadedPolicy { policy, notes })
}
