//! `agentui migrate`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::flags::{CatalogArgs, ExcludeArgs};
use super::output::{Reported, render, say};
use super::summary::{Skip, Skipped};
use super::{DENIED, FAILED};
use crate::edit::migrate::{MigrateError, Migrated, MigratedPage, join, migrate};
use crate::files::folders::Excludes;
use crate::files::paths::HERE;
use crate::files::source::{STDIN, Source};
use crate::project::{Content, Options, Project};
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
    let excludes = Excludes::new(args.exclude.globs, HERE.clone(), args.exclude.force_exclude)?;
    let mut project = Project::new(Options { paths: args.paths, excludes, ..Options::default() });
    let plan = project.plan()?;
    let mut status = 0;
    let mut pages = 0;
    let mut skipped = Skipped::default();
    let mut results = Vec::new();
    for fault in &plan.listing.unreadable {
        say(render(fault));
        status = FAILED;
    }
    for found in plan.listing.files.values() {
        project.contents.read_all(std::slice::from_ref(found), true);
        match project.contents.get(&found.real) {
            Content::Text(file) if !found.is_named && !plan.is_whole(&found.real, &file) => {
                skipped.add(Skip::Unrendered, 1)
            }
            Content::Text(file) => {
                let Some(source) = project.contents.source(found) else { continue };
                match migrate(&file, &catalog) {
                    Ok(migrated) => {
                        skipped.add(Skip::Encrypted, migrated.encrypted);
                        pages += migrated.pages.len();
                        if found.is_named || !migrated.pages.is_empty() {
                            results.push((source, migrated));
                        }
                    }
                    Err(error) => status = status.max(refuse(&source, error)),
                }
            }
            Content::Unreadable { fault, .. } => {
                say(render(&fault));
                status = FAILED;
            }
            Content::Foreign { is_broken: true } => skipped.add(Skip::Foreign, 1),
            Content::Foreign { is_broken: false } | Content::Archive(_) => {}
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

fn refuse(source: &Source, error: MigrateError) -> u8 {
    let file = file_name(&source.name);
    let (status, text) = match error {
        MigrateError::Unreadable(diagnostic) => (FAILED, render(&diagnostic)),
        MigrateError::Invalid(errors) => {
            (DENIED, format!("{}\n\n{file} stays as it is: fix this first", Reported::in_file(&source.name, errors)))
        }
        MigrateError::InvalidAsView { name, error } => {
            (DENIED, format!("{file} stays as it is: as a view, {} would be denied at {error}", quoted(&name)))
        }
    };
    say(text);
    status
}

fn say_what_is_lost(MigratedPage { name, lost_names }: &MigratedPage) {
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
