//! `agentui explain`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::finding::suggest::question;
use crate::finding::{Code, Group};
use crate::text::quoted;

#[derive(clap::Args)]
pub struct Args {
    /// A finding's code, such as column-key-missing; without one, all are listed
    code: Option<String>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut out = io::stdout().lock();
    // As it stands in a message, with its brackets, will do too.
    match args.code.as_deref().map(|name| name.trim_matches(['[', ']'])) {
        None => list(&mut out, Code::ALL.iter().copied())?,
        Some(name) if let Some(group) = Group::named(name) => list(&mut out, group.codes())?,
        Some(name) => {
            let help = || {
                question(name, Code::ALL.iter().map(|code| code.as_str()))
                    .unwrap_or("\"agentui explain\" lists them".into())
            };
            let code =
                Code::named(name).with_context(|| format!("{} is not a finding's code; {}", quoted(name), help()))?;
            out.write_all(code.explanation_text().as_bytes())?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn list(out: &mut impl Write, mut codes: impl Iterator<Item = Code>) -> io::Result<()> {
    codes.try_for_each(|code| {
        writeln!(out, "{:24}  {:7}  {}", code.as_str(), code.severity().as_str(), code.explanation().meaning)
    })
}
