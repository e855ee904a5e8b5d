//! `agentui migrate`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::DENIED;
use super::input::{CatalogArgs, Source};
use super::output::{Reported, render_errors};
use crate::json::Document;
use crate::migrate::{slots_to_view, to_yaml};
use crate::source::{Content, scalar};
use crate::text::{listed, quoted};

#[derive(clap::Args)]
pub struct Args {
    /// The manifest, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    catalog: CatalogArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let catalog = args.catalog.load()?;
    let source = Source::read(&args.file).map_err(Reported::from)?;
    let mut objects = source.objects(&catalog)?;
    let pages = || objects.iter().filter_map(|(_, checked)| checked.as_ref());
    ensure!(pages().next().is_some(), "no AgentUI found in the input");
    if !pages().all(|page| page.report.is_valid()) {
        writeln!(
            anstream::stderr(),
            "{}nothing was migrated: fix these errors first",
            pages().map(render_errors).collect::<String>()
        )?;
        return Ok(DENIED.into());
    }

    let mut notes = Vec::new();
    let mut has_changed = false;
    for (object, _) in objects.iter_mut().filter(|(_, checked)| checked.is_some()) {
        let name = quoted(object["metadata"]["name"].as_str().unwrap_or_default()).to_string();
        let Some(lost_names) = slots_to_view(&mut object["spec"]) else {
            notes.push(format!("{name} has a view already, and stays as it is"));
            continue;
        };
        has_changed = true;
        // A hook adds two levels of JSON, which can carry deep data past the limit.
        let report = crate::validate(&object["spec"], &catalog);
        if let Some(error) = report.findings().first().filter(|_| !report.is_valid()) {
            writeln!(io::stderr(), "nothing was migrated: as a view, {name} would be denied at {error}")?;
            return Ok(DENIED.into());
        }
        for names in lost_names.chunks(8) {
            let names = listed(names.iter().map(String::as_str), "and");
            notes.push(format!("in {name}, only writable slots keep their names, as hooks; not carried over: {names}"));
        }
    }

    if has_changed {
        // The reader unpacks every `items` and cuts very deep data, so those could not be written back.
        let is_whole = |object: &Value| {
            object.is_object() && !object["items"].is_array() && !Document::of(object).root().holds_too_deep()
        };
        ensure!(
            objects.iter().all(|(object, checked)| checked.is_some() || is_whole(object)),
            "another object in the file has an items list, is no mapping or nests too deeply to copy; move the page to a file of its own"
        );
        let documents = objects.iter().map(|(object, _)| to_yaml(object)).collect::<Result<Vec<_>, _>>()?;
        io::stdout().write_all(documents.join("---\n").as_bytes())?;
        notes.push("the manifest is written anew, so comments, anchors and layout are not carried over".into());
        if has_retyped_word(&source.text) {
            notes.push("unquoted words such as y and no are written as kubectl reads them, as true and false".into());
        }
    } else {
        io::stdout().write_all(source.text.as_bytes())?;
    }
    notes.iter().try_for_each(|note| writeln!(io::stderr(), "note: {note}"))?;
    Ok(ExitCode::SUCCESS)
}

/// Errs towards yes, since quotes and comments are not told apart.
fn has_retyped_word(text: &str) -> bool {
    let mut scalars =
        text.split(['\n', ':', ',', '[', ']', '{', '}', '#']).map(|part| part.trim_matches([' ', '-', '\r']));
    scalars.any(|text| match scalar::resolve(text) {
        Ok(Some(Content::Boolean(flag))) => !text.eq_ignore_ascii_case(&flag.to_string()),
        _ => false,
    })
}
