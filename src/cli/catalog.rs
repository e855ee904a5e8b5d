//! `agentui catalog`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, bail};

use super::flags::CatalogArgs;
use super::hook::HookArgs;
use super::output::say;
use crate::catalog::{Catalog, Component, describe};
use crate::finding::suggest::question;
use crate::text::quoted;

#[derive(clap::Args)]
pub struct Args {
    /// The component whose props to list, such as ap:table
    #[arg(conflicts_with = "page")]
    component: Option<String>,
    /// Whom the list is for
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    hook: HookArgs,
    #[command(flatten)]
    catalog: CatalogArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A table for a person
    Text,
    /// Data, with the keys of a catalog file
    Json,
    /// Instructions for a model, with an example
    Prompt,
}

pub fn run(args: Args) -> Result<ExitCode> {
    args.hook.bundle.needs_page(args.hook.page.is_some())?;
    let catalog = args.catalog.load()?;
    let component = args.component.as_deref().map(|name| find(&catalog, name)).transpose()?;
    let is_narrowed = args.hook.page.is_some();
    let text = match (args.format, component) {
        (Format::Text, Some(component)) => props_of(component),
        (Format::Text, None) if is_narrowed => args.hook.with_brief(&catalog, |brief| list(brief.components()))?,
        (Format::Text, None) => list(catalog.components()),
        (Format::Json, Some(component)) => format!("{:#}", Catalog::json_of([component].into_iter())),
        (Format::Json, None) if is_narrowed => {
            format!("{:#}", args.hook.with_brief(&catalog, |brief| brief.to_json())?)
        }
        (Format::Json, None) => format!("{:#}", catalog.to_json()),
        (Format::Prompt, Some(_)) => {
            bail!("a prompt is for the whole catalog, or for the hook that --page and --hook name")
        }
        (Format::Prompt, None) => args.hook.with_brief(&catalog, |brief| {
            let example = brief.example();
            if example.is_none() {
                say("warning: the prompt has no example, since no single component passes here");
            }
            brief.prompt(example)
        })?,
    };
    writeln!(io::stdout(), "{text}")?;
    Ok(ExitCode::SUCCESS)
}

fn find<'c>(catalog: &'c Catalog, name: &str) -> Result<&'c Component> {
    match catalog.get(name) {
        Some(component) => Ok(component),
        None if catalog.is_switched_off(name) => {
            bail!("the component {} is switched off by a catalog file", quoted(name))
        }
        None => {
            let help = question(name, catalog.names()).unwrap_or("\"agentui catalog\" lists the components".into());
            bail!("unknown component {}; {help}", quoted(name))
        }
    }
}

fn list<'c>(components: impl Iterator<Item = &'c Component>) -> String {
    table(components.map(|component| [component.name.clone(), role(component).into(), about(component)]).collect())
}

fn props_of(component: &Component) -> String {
    let rows = describe::rows(&component.props);
    let note = if rows.iter().any(|row| row.spares_empty) {
        "\n\nTo forbid the empty string, give the prop notEmpty: true in a catalog file."
    } else {
        ""
    };
    let table = table(rows.into_iter().map(|row| [row.name, row.kind, row.about]).collect());
    format!("{} ({})  {}\n\n{table}{note}", component.name, role(component), about(component))
}

fn about(component: &Component) -> String {
    let warning =
        component.successor.as_ref().map(|successor| format!(" Deprecated: {}.", describe::instead(successor)));
    format!("{}{}", component.description, warning.unwrap_or_default()).trim().to_owned()
}

fn role(component: &Component) -> &'static str {
    if component.is_container { "container" } else { "leaf" }
}

fn table(rows: Vec<[String; 3]>) -> String {
    let [first, second] = [0, 1].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line =
        |[name, kind, about]: &[String; 3]| format!("{name:first$}  {kind:second$}  {about}").trim_end().to_owned();
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
