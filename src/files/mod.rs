//! Manifests on disk: finding them, reading them and writing them back.

pub mod bundle;
pub mod folders;
pub mod paths;
mod replace;
pub mod source;
mod unrendered;

use std::path::PathBuf;

use source::Source;

use crate::catalog::Catalog;
use crate::manifest::Diagnostic;

/// The built-in catalog with each of these files applied in turn.
pub fn read_catalog(paths: &[PathBuf]) -> Result<Catalog, Box<Diagnostic>> {
    paths.iter().try_fold(Catalog::builtin(), |catalog, path| {
        let Source { name, text, .. } = Source::read(path)?;
        catalog.with(&text).map_err(|fault| Diagnostic { file: name, ..*fault }.into())
    })
}
