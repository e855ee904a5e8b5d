//! `--page` and `--hook`: the page whose hooks a model fills.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::output::Reported;
use crate::brief::Brief;
use crate::catalog::Catalog;
use crate::files::source::Source;
use crate::finding::Levels;
use crate::gate::Gate;

#[derive(clap::Args)]
pub struct HookArgs {
    /// Narrow to one hook of the page in this manifest
    #[arg(long, value_name = "FILE", requires = "hook")]
    pub page: Option<PathBuf>,
    /// The name of that hook
    #[arg(long, value_name = "NAME", requires = "page")]
    hook: Option<String>,
}

impl HookArgs {
    /// Without a page, the brief is of the whole catalog.
    pub fn with_brief<T>(&self, catalog: &Catalog, read: impl FnOnce(&Brief) -> T) -> Result<T> {
        let gate = match &self.page {
            Some(page) => for_page(catalog, page, self.hook.as_deref(), Levels::default())?,
            None => Gate::new(catalog),
        };
        Ok(read(&Brief::of(&gate).context("--page needs --hook")?))
    }
}

pub fn for_page<'c>(catalog: &'c Catalog, path: &Path, hook: Option<&str>, levels: Levels) -> Result<Gate<'c>> {
    let Source { name, text, .. } = Source::read(path).map_err(Reported::from)?;
    Ok(Gate::in_page(catalog, &text, hook, levels).map_err(|faults| {
        Reported(
            Reported::in_file(&name, faults).0 + "\n\nthe page is invalid or lacks the hook, so no event could fill it",
        )
    })?)
}
