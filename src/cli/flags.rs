//! The flags that several subcommands share.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};

use super::output::Reported;
use super::parallel::in_order;
use crate::catalog::Catalog;
use crate::files::bundle::read_survey;
use crate::files::folders::Excludes;
use crate::files::read_catalog;
use crate::files::source::STDIN;
use crate::finding::Levels;
use crate::manifest::{DEFAULT_NAMESPACE, Survey};
use crate::value::syntax::is_label;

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
    /// Make a warning deny: its code, "broken" for all that break on screen, or "bundle" for dead tools and the like
    #[arg(long, value_name = "NAME", env = "AGENTUI_DENY", value_delimiter = ',')]
    deny: Vec<String>,
    /// Silence a warning, also under strict: its code, "broken" or "bundle"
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

#[derive(clap::Args)]
pub struct BundleArgs {
    /// More AgentClasses and MCPServers, in a file or folder; the pages there are not checked
    #[arg(long, value_name = "PATH")]
    pub bundle: Vec<PathBuf>,
    /// The namespace of objects that name none
    #[arg(long, short, value_name = "NAME", default_value = DEFAULT_NAMESPACE, value_parser = namespace)]
    pub namespace: String,
}

fn namespace(name: &str) -> Result<String> {
    ensure!(is_label(name), "use at most 63 lower-case letters and digits, with \"-\" between them");
    Ok(name.to_owned())
}

impl BundleArgs {
    pub fn read(&self) -> Result<Vec<Survey>> {
        ensure!(self.bundle.iter().all(|path| path != STDIN), "--bundle takes a file or folder, not standard input");
        let (files, mut surveys) = (Excludes::default().find(&self.bundle)?, Vec::new());
        in_order(files, read_survey, |survey| surveys.push(survey));
        Ok(surveys.into_iter().collect::<Result<_, _>>().map_err(Reported::from)?)
    }
}
