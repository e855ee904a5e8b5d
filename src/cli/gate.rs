//! `agentui gate`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::input::CatalogArgs;
use super::levels::LevelArgs;
use super::output::Reported;
use super::source::{STDIN, Source};
use crate::catalog::Catalog;
use crate::finding::Levels;
use crate::gate::{Gate, Notice};

#[derive(clap::Args)]
pub struct Args {
    /// The manifest of the page that the events fill
    #[arg(long, value_name = "FILE", env = "AGENTUI_PAGE", requires = "hook")]
    page: Option<PathBuf>,
    /// The hook whose allowedComponents the events must keep to
    #[arg(long, value_name = "NAME", env = "AGENTUI_HOOK", requires = "page")]
    hook: Option<String>,
    #[command(flatten)]
    levels: LevelArgs,
    #[command(flatten)]
    catalog: CatalogArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (levels, catalog) = (args.levels.levels()?, args.catalog.load()?);
    let gate = match args.page.zip(args.hook) {
        Some((page, hook)) => hook_of_page(&catalog, &page, &hook, levels)?,
        None => Gate::anywhere(&catalog, levels),
    };
    gate.filter(io::stdin().lock(), io::stdout().lock(), |line, notice| {
        let text = match notice {
            Notice::Withheld(refusal) => format!("withheld the event on line {line}: {refusal}\n"),
            Notice::Warning(finding) => format!("warning for the event on line {line}: {finding}\n"),
        };
        // The stream goes on even if nobody reads the reasons.
        let _ = io::stderr().write_all(text.as_bytes());
    })?;
    Ok(ExitCode::SUCCESS)
}

fn hook_of_page<'c>(catalog: &'c Catalog, path: &Path, hook: &str, levels: Levels) -> Result<Gate<'c>> {
    ensure!(path != STDIN, "--page must be a file, since the events come on standard input");
    let Source { name, text, .. } = Source::read(path).map_err(Reported::from)?;
    Ok(Gate::in_page(catalog, &text, hook, levels).map_err(|faults| {
        Reported(
            Reported::in_file(&name, faults).0 + "\n\nthe page is invalid or lacks the hook, so no event could fill it",
        )
    })?)
}
