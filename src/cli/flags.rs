//! The flags that several subcommands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use prometheus_client::registry::Registry;

use super::output::Reported;
use super::parallel::in_order;
use crate::catalog::Catalog;
use crate::files::bundle::{BundleFile, read_survey};
use crate::files::folders::{Excludes, Found};
use crate::files::source::STDIN;
use crate::files::{LoadedPolicy, read_catalog, read_policy};
use crate::finding::Group;
use crate::metrics::NextWaiverEnd;
use crate::policy::{Enforcement, Flags, Policy};
use crate::resource::DEFAULT_NAMESPACE;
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
    pub fn denies(&self, group: Group) -> bool {
        self.deny.iter().any(|name| name.trim() == group.as_str())
    }

    /// Returns the policy of these flags and the `others`.
    pub fn policy(&self, others: Flags) -> Result<Policy> {
        let names = |list: &[String]| {
            list.iter().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect::<Vec<_>>()
        };
        Policy::new(Flags { deny: names(&self.deny), allow: names(&self.allow), ..others })
            .map_err(|wrong| anyhow!("in --deny or --allow, {}; {}", wrong.problem, wrong.help))
    }
}

#[derive(clap::Args)]
pub struct PolicyArgs {
    /// Overrides by namespace, and waivers for single pages
    #[arg(long, value_name = "FILE", env = "AGENTUI_POLICY")]
    pub policy: Option<PathBuf>,
}

impl PolicyArgs {
    pub fn load(&self, of_flags: Policy) -> Result<LoadedPolicy> {
        Ok(read_policy(of_flags, self.policy.as_deref()).map_err(Reported::from)?)
    }
}

/// The flags with which the webhook and the observer judge pages.
#[derive(clap::Args)]
pub struct ClusterPolicyArgs {
    /// What denies a write
    #[arg(long, value_enum, env = "AGENTUI_ENFORCEMENT", default_value = "enforce")]
    enforcement: Enforcement,
    #[command(flatten)]
    levels: LevelArgs,
    #[command(flatten)]
    file: PolicyArgs,
}

impl ClusterPolicyArgs {
    pub fn load(&self, has_ratchet: bool, registry: &mut Registry) -> Result<Arc<Policy>> {
        let flags = Flags { enforcement: self.enforcement, has_ratchet, ..Flags::default() };
        let LoadedPolicy { policy, notes } = self.file.load(self.levels.policy(flags)?)?;
        for note in notes {
            tracing::warn!(file = &*note.file, line = note.line(), "{}", note.finding());
        }
        let policy = Arc::new(policy);
        registry.register_collector(Box::new(NextWaiverEnd(policy.clone())));
        Ok(policy)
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
    pub fn read(&self) -> Result<Vec<BundleFile>> {
        ensure!(self.bundle.iter().all(|path| path != STDIN), "--bundle takes a file or folder, not standard input");
        let read = |found: Found| {
            let path = found.path().map(Path::to_owned).unwrap_or_default();
            read_survey(found).map(|survey| BundleFile { path, survey })
        };
        let mut files = Vec::new();
        in_order(Excludes::default().find(&self.bundle)?, read, |file| files.push(file));
        Ok(files.into_iter().collect::<Result<_, _>>().map_err(Reported::from)?)
    }
}
