//! `agentui migrate`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::flags::{CatalogArgs, ExcludeArgs};
use super::output::{Reported, render, say};
use super::summary::Skipped;
use super::{DENIED, FAILED};
use crate::files::folders::Entry;
use crate::files::source::{STDIN, Source};
use crate::manifest::migrate::{Migrated, Outcome, Refusal, migrate};
use crate::text::{LIST_LIMIT, file_name, listed, quoted};
use crate::value::json::is_json;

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
    for entry in args.exclude.parse()?.entries(&args.paths)? {
        match entry {
            Entry::Manifest { source, is_named } => match migrate(&source.name, &source.text, &catalog) {
                Ok(migrated) if is_named || !migrated.pages.is_empty() => {
                    pages += migrated.pages.len();
                    results.push((source, migrated));
                }
                Ok(_) => {}
                Err(refusal) => status = status.max(refuse(&source, refusal)),
            },
            Entry::Unreadable(diagnostic) => {
                say(render(&diagnostic, None));
                status = FAILED;
            }
            Entry::ChartTemplate => skipped.templates += 1,
            Entry::KustomizePatch => skipped.patches += 1,
        }
    }
    skipped.lines().for_each(say);
    ensure!(pages > 0 || status != 0, "no AgentUI found in the input");

    if args.in_place {
        for (source, migrated) in results.iter().filter(|(source, migrated)| migrated.text != source.text) {
            let name = file_name(&source.name);
            match source.replace(&migrated.text) {
                Ok(()) => say(format!("migrated {name}")),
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
        out.write_all(&joined(&results)).and_then(|()| out.flush())?;
        results.iter().flat_map(|(_, migrated)| &migrated.pages).for_each(say_what_is_lost);
    } else {
        say("nothing was migrated");
    }
    Ok(status.into())
}

fn refuse(source: &Source, refusal: Refusal) -> u8 {
    let file = file_name(&source.name);
    let (status, text) = match refusal {
        Refusal::Unreadable(diagnostic) => (FAILED, render(&diagnostic, None)),
        Refusal::Invalid(errors) => (
            DENIED,
            format!("{}\n\n{file} stays as it is: fix these errors first", Reported::in_file(&source.name, errors)),
        ),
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
fn joined(results: &[(Source, Migrated)]) -> Vec<u8> {
    if let [(source, migrated)] = results {
        return source.encode(&migrated.text);
    }
    let texts = results.iter().map(|(_, migrated)| migrated.text.as_str());
    let separator = if texts.clone().all(is_json) { "" } else { "---\n" };
    let parts = texts.map(|text| [separator, text, if text.ends_with('\n') { "" } else { "\n" }].concat());
    parts.collect::<String>().into_bytes()
}
