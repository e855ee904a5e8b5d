//! The catalog files that every subcommand takes.

use std::path::PathBuf;

use anyhow::Result;

use super::output::Reported;
use crate::catalog::Catalog;
use crate::files::read_catalog;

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
