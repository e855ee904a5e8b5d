//! `agentui describe`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::FAILED;
use super::output::{Reported, say};
use super::project::{ProjectArgs, Resolved};
use crate::describe::{self, Description, Format};
use crate::files::paths::real;
use crate::files::source::STDIN;
use crate::project::{Options, Project};
use crate::text::file_name;

#[derive(clap::Args)]
#[command(after_help = "Flags that are not given come from the .agentui.yaml that is nearest to each tree.\n\n\
    Exit status: 0, or 2 when part of PATH could not be read or rendered.")]
pub struct Args {
    /// A file, a packed agent, a folder to search, or - for standard input
    #[arg(value_name = "PATH", default_value = ".")]
    path: PathBuf,
    /// Print only what differs from this older tree, with new powers first
    #[arg(long, value_name = "PATH")]
    against: Option<PathBuf>,
    /// How to print
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    project: ProjectArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let new = args.describe(&args.path, args.against.as_deref())?;
    let sections = match &args.against {
        Some(against) => describe::changes(&args.describe(against, Some(&args.path))?, &new),
        None => describe::listing(&new),
    };
    let mut out = io::stdout().lock();
    describe::write(&mut out, &sections, args.format)?;
    if sections.is_empty() {
        let sentence =
            if args.against.is_some() { "No page's powers have changed." } else { "There is no AgentUI here." };
        if args.format == Format::Markdown { writeln!(out, "{sentence}")? } else { say(sentence) }
    }
    Ok(if new.gaps.is_empty() { ExitCode::SUCCESS } else { FAILED.into() })
}

impl Args {
    /// Describes one tree. The other tree is left out where it lies inside this one.
    fn describe(&self, path: &Path, other: Option<&Path>) -> Result<Description> {
        ensure!(path == STDIN || path.exists(), "there is no file or folder {}", file_name(&path.to_string_lossy()));
        let root = if path == STDIN { real(Path::new(".")) } else { real(path) };
        let file = self.project.settings_near(&root).map_err(Reported::from)?;
        let Resolved { options, criteria, .. } = self.project.with_settings(file, vec![path.to_owned()])?;
        let criteria = criteria.load().map_err(Reported::from)?;

        let mut project = Project::new(Options { labels_from: root.is_dir().then(|| root.clone()), ..options });
        let mut plan = project.plan()?;
        if let Some(other) = other.map(real).filter(|other| *other != root && other.starts_with(&root)) {
            plan.units.retain(|unit| !unit.folder.starts_with(&other));
            plan.loose.retain(|found| !found.real.starts_with(&other));
        }
        project.render(&plan);
        Ok(Description::of(&project.units(&plan), criteria.context()))
    }
}
