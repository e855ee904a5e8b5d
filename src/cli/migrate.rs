//! `agentui migrate`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::flags::{CatalogArgs, ExcludeArgs};
use super::output::{Reported, render, say};
use super::summary::Skipped;
use super::{DENIED, FAILED};
use crate::files::folders::{Entry, Skip};
use crate::files::source::{STDIN, Source};
use crate::manifest::mentions_us;
use crate::manifest::migrate::{Migrated, Outcome, Refusal, join, migrate};
use crate::text::{LIST_LIMIT, file_name, listed, quoted};

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 when every page now has a view, 1 when one would be denied, 2 when a file cannot be read or written."
)]
pub struct Args {
    /// Files, folders to search for .yaml, .yml and .json, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Rewrite the files instead of printing them
    #[arg(long)]
    in_place: bool,
    #[command(flatten)]
    exclude: ExcludeArgs,
    #[command(flatten)]
    catalog: CatalogArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    ensure!(
        !args.in_place || args.paths.iter().all(|path| path != STDIN),
        "--in-place needs files, not standard input"
    );
    let catalog = args.catalog.load()?;
    let (mut status, mut pages, mut skipped, mut results) = (0, 0, Skipped::default(), Vec::new());
    for found in args.exclude.parse()?.find(&args.paths)? {
        match found.read() {
            Entry::Manifest { source, is_named } => match migrate(&source.name, &source.text, &catalog) {
                Ok(migrated) => {
                    skipped.add(Skip::Encrypted, migrated.encrypted);
                    pages += migrated.pages.len();
                    if is_named || !migrated.pages.is_empty() {
                        results.push((source, migrated));
                    }
                }
                Err(Refusal::Unreadable(_)) if !is_named && !mentions_us(&source.text) => skipped.add(Skip::Foreign, 1),
                Err(refusal) => status = status.max(refuse(&source, refusal)),
            },
            Entry::Unreadable { is_foreign: true, .. } => skipped.add(Skip::Foreign, 1),
            Entry::Unreadable { fault, .. } => {
                say(render(&fault));
                status = FAILED;
            }
            Entry::Skipped(reason) => skipped.add(reason, 1),
        }
    }
    skipped.lines().for_each(say);
    ensure!(pages > 0 || status != 0 || skipped.has(Skip::Encrypted), "no AgentUI found in the input");

    if args.in_place {
        for (source, migrated) in results.iter().filter(|(source, migrated)| migrated.text != source.text) {
            let name = file_name(&source.name);
            match source.replace(&migrated.text) {
                Ok(()) => say(format!("migrated {}", source.name_and_target())),
                Err(error) => {
                    say(format!("error: cannot write {name}: {error:#}"));
                    status = FAILED;
                    continue;
                }
            }
            migrated.pages.iter().for_each(say_what_is_lost);
        }
    } else if status == 0 {
        let mut out = io::stdout().lock();
        out.write_all(&joined(&results)?).and_then(|()| out.flush())?;
        results.iter().flat_map(|(_, migrated)| &migrated.pages).for_each(say_what_is_lost);
    } else {
        say("nothing was migrated");
    }
    Ok(status.into())
}

fn refuse(source: &Source, refusal: Refusal) -> u8 {
    let file = file_name(&source.name);
    let (status, text) = match refusal {
        Refusal::Unreadable(diagnostic) => (FAILED, render(&diagnostic)),
        Refusal::Invalid(errors) => {
            (DENIED, format!("{}\n\n{file} stays as it is: mend this first", Reported::in_file(&source.name, errors)))
        }
        Refusal::InvalidAsView { name, error } => {
            (DENIED, format!("{file} stays as it is: as a view, {} would be denied at {error}", quoted(&name)))
        }
    };
    say(text);
    status
}

fn say_what_is_lost(Outcome { name, lost_names }: &Outcome) {
    let name = quoted(name);
    let Some(lost_names) = lost_names else {
        return say(format!("note: {name} has a view already, and stays as it is"));
    };
    for names in lost_names.chunks(LIST_LIMIT) {
        let names = listed(names.iter().map(String::as_str), "and");
        say(format!("note: in {name}, only writable slots keep their names, as hooks; not carried over: {names}"));
    }
}

/// One file keeps its encoding. Several become one stream that kubectl reads.
fn joined(results: &[(Source, Migrated)]) -> Result<Vec<u8>> {
    if let [(source, migrated)] = results {
        return Ok(source.encode(&migrated.text));
    }
    let texts: Vec<_> = results.iter().map(|(_, migrated)| migrated.text.as_str()).collect();
    let stream = join(&texts)
        .context("these files cannot be joined into one stream; migrate them one by one, or with --in-place")?;
    Ok(stream.into_bytes())
}
