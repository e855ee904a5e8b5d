//! The flags that several subcommands share.

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::output::Reported;
use crate::catalog::Catalog;
use crate::files::folders::Excludes;
use crate::files::read_catalog;
use crate::finding::Levels;

#[derive(clap::Args)]
pub struct CatalogArgs {
    /// Add, replace or switch off components; later files win
    #[arg(long = "catalog", value_name = "FILE", env = "AGENTUI_CATALOG", value_delimiter = ',')]
    pub files: Vec<PathBuf>,
}

impl CatalogArgs {
    pub fn load(&self) -> Result<Catalog> {
        Ok(read_catalog(&self.files).map_err(Reported::from)?)
    }

    /// For the long-running commands, which say at start what the files changed.
    pub fn load_and_log(&self) -> Result<Catalog> {
        let catalog = self.load()?;
        if !self.files.is_empty() {
            let stock = Catalog::builtin();
            let only_in = |one: &Catalog, other: &Catalog| {
                one.names().filter(|name| other.get(name).is_none()).collect::<Vec<_>>().join(",")
            };
            tracing::warn!(
                added = only_in(&catalog, &stock),
                switched_off = only_in(&stock, &catalog),
                "using a custom catalog; the stock platform marks a page with an added component or prop invalid"
            );
        }
        Ok(catalog)
    }
}

#[derive(clap::Args)]
pub struct LevelArgs {
    /// Make a warning deny: its code, or "broken" for all that break on screen
    #[arg(long, value_name = "NAME", env = "AGENTUI_DENY", value_delimiter = ',')]
    deny: Vec<String>,
    /// Silence a warning, also under strict: its code, or "broken"
    #[arg(long, value_name = "NAME", env = "AGENTUI_ALLOW", value_delimiter = ',')]
    allow: Vec<String>,
}

impl LevelArgs {
    pub fn levels(&self) -> Result<Levels> {
        let names = |list: &[String]| {
            list.iter().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect::<Vec<_>>()
        };
        Levels::new(&names(&self.deny), &names(&self.allow)).map_err(|fault| anyhow!("in --deny or --allow, {fault}"))
    }
}

#[derive(clap::Args)]
pub struct ExcludeArgs {
    /// Leave out the paths that match, as a line of .agentuiignore would
    #[arg(long = "exclude", value_name = "GLOB")]
    globs: Vec<String>,
    /// Treat named files as if found in their folder, so that ignored files, templates and patches are skipped
    #[arg(long)]
    force_exclude: bool,
}

impl ExcludeArgs {
    pub fn parse(&self) -> Result<Excludes> {
        Excludes::new(self.globs.clone(), self.force_exclude)
    }
}
