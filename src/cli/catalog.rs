//! `agentui catalog` and `agentui schema`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, bail};

use super::input::CatalogArgs;
use crate::catalog::{Component, describe, schema};
use crate::finding::suggest::question;
use crate::text::quoted;

#[derive(clap::Args)]
pub struct Args {
    /// The component whose props to list, such as ap:table
    component: Option<String>,
    #[command(flatten)]
    catalog: CatalogArgs,
}

pub fn list(args: Args) -> Result<ExitCode> {
    let catalog = args.catalog.load()?;
    let mut out = io::stdout().lock();
    let Some(name) = args.component else {
        let rows = catalog
            .components()
            .map(|component| [component.name.clone(), role(component).into(), component.description.clone()]);
        write_table(&mut out, &rows.collect::<Vec<_>>())?;
        return Ok(ExitCode::SUCCESS);
    };
    let Some(component) = catalog.get(&name) else {
        if catalog.is_switched_off(&name) {
            bail!("the component {} is switched off by a catalog file", quoted(&name));
        }
        let help = question(&name, catalog.names()).unwrap_or("\"agentui catalog\" lists the components".into());
        bail!("unknown component {}; {help}", quoted(&name));
    };
    writeln!(out, "{name} ({})  {}\n", role(component), component.description)?;
    let rows = describe::rows(&component.props).into_iter().map(|row| [row.name, row.kind, row.about]);
    write_table(&mut out, &rows.collect::<Vec<_>>())?;
    Ok(ExitCode::SUCCESS)
}

pub fn schema(args: CatalogArgs) -> Result<ExitCode> {
    writeln!(io::stdout(), "{:#}", schema::manifest(&args.load()?))?;
    Ok(ExitCode::SUCCESS)
}

fn role(component: &Component) -> &'static str {
    if component.is_container { "container" } else { "leaf" }
}

fn write_table(out: &mut impl Write, rows: &[[String; 3]]) -> io::Result<()> {
    let [first, second] = [0, 1].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    rows.iter().try_for_each(|[name, kind, about]| {
        writeln!(out, "{}", format!("{name:first$}  {kind:second$}  {about}").trim_end())
    })
}
