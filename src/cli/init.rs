//! `agentui init`

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::flags::CatalogArgs;
use crate::catalog::schema::manifest;
use crate::text::quoted;
use crate::value::syntax::is_label;
use crate::value::yaml::write::string;

/// The page's first line names it too.
const SCHEMA: &str = "agentui.schema.json";

#[derive(clap::Args)]
pub struct Args {
    /// The name of the page, and of its file
    #[arg(default_value = "my-page")]
    name: String,
    #[command(flatten)]
    catalog: CatalogArgs,
}

pub fn run(Args { name, catalog }: Args) -> Result<ExitCode> {
    let name = name.strip_suffix(".yaml").unwrap_or(&name);
    ensure!(
        is_label(name),
        "{} cannot name a page; use at most 63 lower-case letters, digits and \"-\", with no \"-\" at either end",
        quoted(name)
    );
    let (file, schema) = (format!("{name}.yaml"), format!("{:#}\n", manifest(&catalog.load()?)));
    let page = include_str!("init.yaml").replace("NAME", &string(name, false));
    ensure!(create(&file, &page)?, "{file} exists already, and nothing was written; give another name");
    let verb = if create(SCHEMA, &schema)? { "wrote" } else { "kept" };
    let next =
        if cfg!(feature = "preview") { "see the page with: agentui preview" } else { "check it with: agentui check" };
    writeln!(io::stdout(), "wrote {file}\n{verb} {SCHEMA}, for your editor\n{next} {file}")?;
    Ok(ExitCode::SUCCESS)
}

/// False when something has that name.
fn create(path: &str, text: &str) -> Result<bool> {
    match File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        result => result.map(|()| true).with_context(|| format!("cannot write {path}")),
    }
}
