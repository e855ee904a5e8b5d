//! The flags that say what a project is and how it is judged. The settings file fills their gaps.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::BoolishValueParser;

use super::flags::{BundleArgs, CatalogArgs, ExcludeArgs, LevelArgs, PolicyArgs};
use super::output::Reported;
use crate::files::folders::Excludes;
use crate::files::paths::HERE;
use crate::manifest::Diagnostic;
use crate::policy::{Enforcement, Flags};
use crate::project::settings_file::SettingsFile;
use crate::project::{Criteria, Options};
use crate::resource::DEFAULT_NAMESPACE;
use crate::workspace::Surroundings;

#[derive(clap::Args, Clone)]
pub struct ProjectArgs {
    /// Also deny on warnings
    #[arg(long, env = "AGENTUI_STRICT", value_name = "BOOL", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    strict: Option<bool>,
    /// What tools, memories and artifacts give, to check bindings against
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    #[command(flatten)]
    pub bundle: BundleArgs,
    /// The names of MCPServers that live outside these files, so that nothing is said about them
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    external_servers: Vec<String>,
    #[command(flatten)]
    levels: LevelArgs,
    /// What to deny where neither --deny nor the settings file says
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    default_deny: Vec<String>,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    exclude: ExcludeArgs,
    #[command(flatten)]
    catalog: CatalogArgs,
    /// Read no .agentui.yaml
    #[arg(long)]
    no_settings: bool,
}

/// The flags and the settings file are merged into these parts.
pub struct Resolved {
    pub options: Options,
    pub criteria: Criteria,
    /// The file itself, for the settings that only one command has.
    pub file: SettingsFile,
}

impl ProjectArgs {
    pub fn resolve(&self, paths: Vec<PathBuf>) -> Result<Resolved> {
        self.with_settings(self.settings_near(&HERE).map_err(Reported::from)?, paths)
    }

    pub fn settings_near(&self, folder: &Path) -> Result<SettingsFile, Box<Diagnostic>> {
        if self.no_settings { Ok(SettingsFile::default()) } else { SettingsFile::nearest(folder) }
    }

    pub fn with_settings(&self, file: SettingsFile, paths: Vec<PathBuf>) -> Result<Resolved> {
        let namespace = self.bundle.namespace.clone().or(file.namespace.clone());
        let surroundings = Surroundings {
            namespace: namespace.unwrap_or(DEFAULT_NAMESPACE.into()),
            external_servers: flag_or(&self.external_servers, &file.external_servers),
            expects_classes: true,
        };
        let options = Options {
            paths,
            excludes: self.excludes(&file)?,
            bundle: flag_or(&self.bundle.bundle, &file.bundle),
            tools: flag_or(&self.bundle.tools, &file.tools),
            surroundings,
            charts: file.charts.clone(),
            settings_folder: file.folder.clone(),
            labels_from: None,
        };
        let criteria = Criteria {
            of_flags: self.levels(&file).policy(self.flags(&file))?,
            policy: self.policy.policy.clone().or(file.policy.clone()),
            catalogs: flag_or(&self.catalog.files, &file.catalog),
            data: self.data.clone().or(file.data.clone()),
        };
        Ok(Resolved { options, criteria, file })
    }

    /// Returns the given flags that decide what `check --fix` changes in a file, except `--bundle`.
    #[cfg(feature = "preview")]
    pub fn flags_for_fixing(&self) -> Vec<String> {
        let mut flags = Vec::new();
        if self.no_settings {
            flags.push("--no-settings".to_owned());
        }
        flags.extend(self.catalog.files.iter().map(|path| format!("--catalog={}", path.display())));
        flags.extend(self.policy.policy.iter().map(|path| format!("--policy={}", path.display())));
        flags.extend(self.data.iter().map(|path| format!("--data={}", path.display())));
        flags.extend(self.bundle.tools.iter().map(|(server, path)| format!("--tools={server}={}", path.display())));
        flags.extend(self.bundle.namespace.iter().map(|name| format!("--namespace={name}")));
        flags.extend(self.levels.deny.iter().map(|name| format!("--deny={name}")));
        flags.extend(self.levels.allow.iter().map(|name| format!("--allow={name}")));
        flags
    }

    fn excludes(&self, file: &SettingsFile) -> Result<Excludes> {
        let is_forced = self.exclude.force_exclude || file.force_exclude == Some(true);
        match (&file.exclude, &file.folder) {
            (Some(globs), Some(folder)) if self.exclude.globs.is_empty() => {
                Excludes::new(globs.clone(), folder.clone(), is_forced)
            }
            _ => Excludes::new(self.exclude.globs.clone(), HERE.clone(), is_forced),
        }
    }

    fn flags(&self, file: &SettingsFile) -> Flags {
        let is_strict = self.strict.or(file.strict) == Some(true);
        Flags { enforcement: if is_strict { Enforcement::Strict } else { Enforcement::Enforce }, ..Flags::default() }
    }

    /// A flag replaces the file's list of its own name, and overrides a name in the other list.
    fn levels(&self, file: &SettingsFile) -> LevelArgs {
        let LevelArgs { mut deny, mut allow } = self.levels.clone();
        if allow.is_empty() {
            allow = file.allow.clone().unwrap_or_default();
            allow.retain(|name| !deny.contains(name));
        }
        if deny.is_empty() {
            deny = file.deny.clone().unwrap_or_else(|| self.default_deny.clone());
            deny.retain(|name| !allow.contains(name));
        }
        LevelArgs { deny, allow }
    }
}

fn flag_or<T: Clone>(flag: &[T], in_file: &Option<Vec<T>>) -> Vec<T> {
    if flag.is_empty() { in_file.clone().unwrap_or_default() } else { flag.to_vec() }
}
