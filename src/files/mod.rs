//! Manifests on disk: finding them, reading them and writing them back.

pub mod bundle;
pub mod folders;
pub mod paths;
mod replace;
pub mod source;
mod unrendered;

use std::path::{Path, PathBuf};

use source::Source;

use crate::catalog::Catalog;
use crate::manifest::Diagnostic;
use crate::policy::Policy;
use crate::value::place::Places;

/// The built-in catalog with each of these files applied in turn.
pub fn read_catalog(paths: &[PathBuf]) -> Result<Catalog, Box<Diagnostic>> {
    paths.iter().try_fold(Catalog::builtin(), |catalog, path| {
        let Source { name, text, .. } = Source::read(path)?;
        catalog.with(&text).map_err(|fault| Diagnostic { file: name, ..*fault }.into())
    })
}

/// Returns the policy of the flags, with the overrides and waivers of this file.
pub fn read_policy(of_flags: Policy, path: Option<&Path>) -> Result<Policy, Box<Diagnostic>> {
    let Some(path) = path else { return Ok(of_flags) };
    let Source { name, text, .. } = Source::read(path)?;
    of_flags.with_file(&text).map_err(|fault| Diagnostic::of_fault(name, &Places::new(&text), fault).into())
}
