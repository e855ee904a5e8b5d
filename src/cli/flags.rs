//! The flags that several subcommands share.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use prometheus_client::registry::Registry;

use super::output::Reported;
use crate::catalog::Catalog;
use crate::files::{LoadedPolicy, read_catalog, read_policy};
use crate::metrics::NextWaiverEnd;
use crate::policy::{Enforcement, Flags, Policy};
use crate::value::syntax::{is_label, is_subdomain};

#[derive(clap::Args, Clone)]
pub struct CatalogArgs {
    /// Add, replace or switch off components; later files win
    #[arg(long = "catalog", value_name = "FILE", env = "AGENTUI_CATALOG", value_delimiter = ',')]
    pub files: Vec<PathBuf>,
}

impl CatalogArgs {
    pub fn load(&self) -> Result<Catalog> {
        Ok(read_catalog(&self.files).map_err(Reported::from)?)
    }

    /// Loads the catalog, and logs what the files have changed. The long-running commands do that at start.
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

#[derive(clap::Args, Clone)]
pub struct LevelArgs {
    /// Make a warning deny: its code, or a group: broken (on screen), bundle (dead tools), likely or unchecked
    #[arg(long, value_name = "NAME", env = "AGENTUI_DENY", value_delimiter = ',')]
    pub deny: Vec<String>,
    /// Silence a warning, also under strict: its code or group
    #[arg(long, value_name = "NAME", env = "AGENTUI_ALLOW", value_delimiter = ',')]
    pub allow: Vec<String>,
}

impl LevelArgs {
    /// Returns the policy of these flags and the `others`.
    pub fn policy(&self, others: Flags) -> Result<Policy> {
        let names = |list: &[String]| {
            list.iter().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect::<Vec<_>>()
        };
        Policy::new(Flags { deny: names(&self.deny), allow: names(&self.allow), ..others })
            .map_err(|wrong| anyhow!("in --deny or --allow, {}; {}", wrong.problem, wrong.help))
    }
}

#[derive(clap::Args, Clone)]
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
#[derive(clap::Args, Clone)]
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

#[derive(clap::Args, Clone)]
pub struct ExcludeArgs {
    /// Leave out the paths that match, as a line of .agentuiignore would
    #[arg(long = "exclude", value_name = "GLOB")]
    pub globs: Vec<String>,
    /// Treat named files as if found in their folder, so that ignored files are skipped
    #[arg(long)]
    pub force_exclude: bool,
}

#[derive(clap::Args, Clone)]
pub struct BundleArgs {
    /// More AgentClasses and MCPServers, in a file or folder; the pages there are not checked
    #[arg(long, value_name = "PATH")]
    pub bundle: Vec<PathBuf>,
    /// A saved tool list for the MCPServer of this name, in place of its recording
    #[arg(long, value_name = "SERVER=FILE", value_parser = named::<PathBuf>)]
    pub tools: Vec<(String, PathBuf)>,
    /// The namespace of objects that name none [default: default]
    #[arg(long, short, value_name = "NAME", value_parser = namespace)]
    pub namespace: Option<String>,
}

/// Reads `SERVER=VALUE`.
pub fn named<T: From<String>>(text: &str) -> Result<(String, T)> {
    let parts = text.split_once('=').filter(|(name, value)| is_subdomain(name) && !value.is_empty());
    let (name, value) = parts.ok_or(anyhow!("start with the metadata.name of an MCPServer and \"=\""))?;
    Ok((name.to_owned(), value.to_owned().into()))
}

fn namespace(name: &str) -> Result<String> {
    ensure!(is_label(name), "use at most 63 lower-case letters and digits, with \"-\" between them");
    Ok(name.to_owned())
}
