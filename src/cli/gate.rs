//! `agentui gate`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};

use super::input::{CatalogArgs, STDIN, Source};
use super::output::{Reported, render_errors};
use crate::catalog::Catalog;
use crate::gate::{Target, filter};

#[derive(clap::Args)]
pub struct Args {
    /// The manifest of the page that the events fill
    #[arg(long, value_name = "FILE", env = "AGENTUI_PAGE", requires = "hook")]
    page: Option<PathBuf>,
    /// The hook whose allowedComponents the events must keep to
    #[arg(long, value_name = "NAME", env = "AGENTUI_HOOK", requires = "page")]
    hook: Option<String>,
    #[command(flatten)]
    catalog: CatalogArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let catalog = args.catalog.load()?;
    let mut target = match args.page.zip(args.hook) {
        Some((page, hook)) => hook_of_page(&catalog, &page, &hook)?,
        None => Target::anywhere(&catalog),
    };
    filter(io::stdin().lock(), io::stdout().lock(), &mut target, |line, reason| {
        // The stream goes on even if nobody reads the reasons.
        let _ = io::stderr().write_all(format!("withheld the event on line {line}: {reason}\n").as_bytes());
    })?;
    Ok(ExitCode::SUCCESS)
}

fn hook_of_page<'c>(catalog: &'c Catalog, path: &Path, hook: &str) -> Result<Target<'c>> {
    ensure!(path != STDIN, "--page must be a file, since the events come on standard input");
    let objects = Source::read(path).map_err(Reported::from)?.objects(catalog)?;
    let mut pages: Vec<_> = objects.into_iter().filter_map(|(object, checked)| Some((object, checked?))).collect();
    let [(page, checked)] = pages.as_mut_slice() else {
        bail!("{} holds {} AgentUIs, and --page needs exactly one", path.display(), pages.len());
    };
    if !checked.report.is_valid() {
        bail!(Reported(render_errors(checked) + "the page is invalid, so no event could fill it"));
    }
    Target::hook(catalog, page["spec"].take(), hook).map_err(anyhow::Error::msg)
}
