//! `agentui schema`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::flags::CatalogArgs;
use super::hook::HookArgs;
use crate::catalog::schema::manifest;
use crate::project::settings_file;

#[derive(clap::Args)]
pub struct Args {
    /// Print the schema of one fill with any component, for a model
    #[arg(long)]
    event: bool,
    /// Print the parameters of a tool that fills or clears a hook of --page
    #[arg(long, requires = "page", conflicts_with = "event")]
    tool: bool,
    /// Print the schema of .agentui.yaml
    #[arg(long, conflicts_with_all = ["event", "page"])]
    settings: bool,
    #[command(flatten)]
    hook: HookArgs,
    #[command(flatten)]
    catalog: CatalogArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    args.hook.bundle.needs_page(args.hook.page.is_some())?;
    let catalog = args.catalog.load()?;
    if args.settings {
        writeln!(io::stdout(), "{:#}", settings_file::schema())?;
    } else if args.event || args.hook.page.is_some() {
        let schema = if args.tool {
            args.hook.with_brief_of_hooks(&catalog, |brief| brief.tool_schema())?
        } else {
            args.hook.with_brief(&catalog, |brief| brief.schema())?
        };
        let schema =
            schema.context("each allowed component needs an action, and the page has none that it can fire")?;
        // On one line, since a model pays for each byte.
        writeln!(io::stdout(), "{schema}")?;
    } else {
        writeln!(io::stdout(), "{:#}", manifest(&catalog))?;
    }
    Ok(ExitCode::SUCCESS)
}
