//! `--page` and `--hook`, for the commands that tell a model what to write.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::gate::for_page;
use crate::brief::Brief;
use crate::catalog::Catalog;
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
