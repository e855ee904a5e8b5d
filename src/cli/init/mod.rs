//! `agentui init`

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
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
    /// Also write an AgentClass and an MCPServer, and give the page a tool of theirs
    #[arg(long)]
    bundle: bool,
    /// Write the same three objects as a folder of this name, which "oap agent install" takes
    #[arg(long, value_name = "NAME", conflicts_with_all = ["name", "bundle"])]
    agent: Option<String>,
    #[command(flatten)]
    catalog: CatalogArgs,
}

pub fn run(Args { name, bundle, agent, catalog }: Args) -> Result<ExitCode> {
    let name = agent.as_deref().unwrap_or(name.strip_suffix(".yaml").unwrap_or(&name));
    ensure!(
        is_label(name),
        "{} cannot name a page; use at most 63 lower-case letters, digits and \"-\", with no \"-\" at either end",
        quoted(name)
    );
    let schema = format!("{:#}\n", manifest(&catalog.load()?));
    let files = if agent.is_some() { agent_files(name) } else { files(name, bundle) };
    let schema_file = if agent.is_some() { format!("{name}/{SCHEMA}") } else { SCHEMA.into() };
    for (file, _) in &files {
        ensure!(
            Path::new(file).symlink_metadata().is_err(),
            "{file} exists already, and nothing was written; give another name"
        );
    }
    let mut out = io::stdout().lock();
    if agent.is_some() {
        std::fs::create_dir_all(format!("{name}/manifests"))
            .with_context(|| format!("cannot make the folder {name}"))?;
    }
    for (file, text) in &files {
        ensure!(
            create(file, &text.replace("NAME", &string(name, true)))?,
            "{file} has just been made by something else"
        );
        writeln!(out, "wrote {file}")?;
    }
    let verb = if create(&schema_file, &schema)? { "wrote" } else { "kept" };
    let next =
        if cfg!(feature = "preview") { "see the page with: agentui preview" } else { "check it with: agentui check" };
    let path = match agent {
        Some(_) => name.to_owned(),
        None if bundle => ".".into(),
        None => format!("{name}.yaml"),
    };
    writeln!(out, "{verb} {schema_file}, for your editor\n{next} {path}")?;
    Ok(ExitCode::SUCCESS)
}

/// Returns the name and the text of each manifest. The page has a file of its own, since the editor's schema is a page's.
fn files(name: &str, is_bundle: bool) -> Vec<(String, String)> {
    let page = include_str!("page.yaml");
    if !is_bundle {
        return vec![(format!("{name}.yaml"), page.into())];
    }
    vec![
        (format!("{name}.yaml"), page_with_tool()),
        (format!("{name}-class.yaml"), include_str!("class.yaml").into()),
        (format!("{name}-server.yaml"), include_str!("server.yaml").into()),
    ]
}

fn agent_files(name: &str) -> Vec<(String, String)> {
    let page = page_with_tool().replace(&format!("./{SCHEMA}"), &format!("../{SCHEMA}"));
    vec![
        (format!("{name}/oap.yaml"), include_str!("oap.yaml").into()),
        (format!("{name}/manifests/class.yaml"), include_str!("class.yaml").into()),
        (format!("{name}/manifests/page.yaml"), page),
        (format!("{name}/manifests/server.yaml"), include_str!("server.yaml").into()),
    ]
}

fn page_with_tool() -> String {
    include_str!("page.yaml").replace("tools: []", "tools: [desk_list]") + include_str!("table.yaml")
}

/// Returns false when something has that name.
fn create(path: &str, text: &str) -> Result<bool> {
    match File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        result => result.map(|()| true).with_context(|| format!("cannot write {path}")),
    }
}
