//! `--page` and `--hook`: the page whose hooks a model fills.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::flags::BundleArgs;
use super::output::{Reported, render, say};
use crate::brief::Brief;
use crate::catalog::Catalog;
use crate::finding::Code;
use crate::gate::Gate;
use crate::judge::Context;
use crate::manifest::Diagnostic;
use crate::project::recordings::unused_tool_lists;
use crate::project::{Options, Project};

#[derive(clap::Args)]
pub struct HookArgs {
    /// Narrow to one hook of the page in this manifest
    #[arg(long, value_name = "FILE")]
    pub page: Option<PathBuf>,
    /// The name of that hook
    #[arg(long, value_name = "NAME", requires = "page")]
    hook: Option<String>,
    #[command(flatten)]
    pub bundle: BundleArgs,
}

impl HookArgs {
    /// Without a page, the brief is of the whole catalog.
    pub fn with_brief<T>(&self, catalog: &Catalog, read: impl FnOnce(&Brief) -> T) -> Result<T> {
        ensure!(self.page.is_none() || self.hook.is_some(), "--page needs --hook");
        self.with_brief_of_hooks(catalog, read)
    }

    /// Without `--hook`, the brief is of all the page's hooks.
    pub fn with_brief_of_hooks<T>(&self, catalog: &Catalog, read: impl FnOnce(&Brief) -> T) -> Result<T> {
        let (gate, notes) = open_gate(self.page.as_deref(), self.hook.as_deref(), &self.bundle, Context::new(catalog))?;
        say_notes(&notes);
        Ok(read(&Brief::of(&gate)))
    }
}

/// Returns the gate for the page in a file, or for any page, and what that page's own bundle has wrong.
pub fn open_gate<'c>(
    page: Option<&Path>,
    hook: Option<&str>,
    args: &BundleArgs,
    context: Context<'c>,
) -> Result<(Gate<'c>, Vec<Diagnostic>)> {
    args.needs_page(page.is_some())?;
    let Some(path) = page else { return Ok((Gate::anywhere(context), Vec::new())) };
    let mut options = Options { bundle: args.bundle.clone(), tools: args.tools.clone(), ..Options::default() };
    if let Some(namespace) = &args.namespace {
        options.surroundings.namespace.clone_from(namespace);
    }
    let (unit, file) = Project::new(options).load_alone(path)?.map_err(|faults| Reported::all(&faults))?;
    if let Some(unused) = unused_tool_lists(&args.tools, std::slice::from_ref(&unit)).pop() {
        return Err(Reported::from(Box::new(unused)).into());
    }
    let refuse = |faults| {
        let faults = Reported::in_file(&file.name, faults);
        Reported(format!("{faults}\n\nthe page is invalid or lacks the hook, so no event could fill it"))
    };
    let (page, mut notes) = unit.only_page(&file, context).map_err(refuse)?;
    notes.retain(|note| note.finding.code.depends_on_others() && note.finding.code != Code::SetAtInstall);
    Ok((Gate::in_page(context, unit.into(), page, hook).map_err(refuse)?, notes))
}

impl BundleArgs {
    pub fn needs_page(&self, has_page: bool) -> Result<()> {
        ensure!(has_page || self.bundle.is_empty(), "--bundle needs --page, since tools belong to a page");
        ensure!(has_page || self.tools.is_empty(), "--tools needs --page, since tools belong to a page");
        Ok(())
    }
}

pub fn say_notes(notes: &[Diagnostic]) {
    for note in notes {
        say(format_args!("{}\n", render(note)));
    }
}
