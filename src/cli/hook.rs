//! `--page` and `--hook`: the page whose hooks a model fills.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::flags::BundleArgs;
use super::output::{Reported, render, say};
use crate::brief::Brief;
use crate::catalog::Catalog;
use crate::files::source::Source;
use crate::finding::{Code, Group};
use crate::gate::Gate;
use crate::judge::Context;
use crate::manifest::{Checker, Diagnostic, Inventory, Parsed};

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
        let page = PageFile::read(self.page.as_deref(), &self.bundle)?;
        let (gate, notes) = page.gate(Context::new(catalog), self.hook.as_deref())?;
        say_notes(&notes);
        Ok(read(&Brief::of(&gate)))
    }
}

/// The file of `--page`, if there is one, with the classes and servers of `--bundle`.
pub struct PageFile {
    source: Option<Source>,
    inventory: Inventory,
}

impl PageFile {
    pub fn read(path: Option<&Path>, args: &BundleArgs) -> Result<PageFile> {
        let source = path.map(Source::read).transpose().map_err(Reported::from)?;
        args.needs_page(source.is_some())?;
        let mut surveys: Vec<_> = args.read()?.into_iter().map(|file| file.survey).collect();
        // Without --bundle, a class beside the page is ignored.
        if !args.bundle.is_empty()
            && let Some(source) = &source
        {
            surveys.insert(0, Parsed::read(&source.name, &source.text).survey);
        }
        Ok(PageFile { source, inventory: Inventory::new(&surveys, &args.namespace) })
    }

    /// Returns the gate, and what the page's own bundle has wrong.
    pub fn gate<'c>(&'c self, context: Context<'c>, hook: Option<&str>) -> Result<(Gate<'c>, Vec<Diagnostic>)> {
        let Some(Source { name, text, .. }) = &self.source else { return Ok((Gate::anywhere(context), Vec::new())) };
        let refuse = |faults| {
            Reported(
                Reported::in_file(name, faults).0
                    + "\n\nthe page is invalid or lacks the hook, so no event could fill it",
            )
        };
        let checker = Checker::new(context, &self.inventory);
        let (page, mut notes) = checker.only_page(&Parsed::read(name, text)).map_err(refuse)?;
        notes.retain(|note| {
            note.finding.code.group() == Some(Group::Bundle) || note.finding.code == Code::ServerUnknown
        });
        Ok((Gate::in_page(checker.context, page, hook).map_err(refuse)?, notes))
    }
}

impl BundleArgs {
    pub fn needs_page(&self, has_page: bool) -> Result<()> {
        ensure!(has_page || self.bundle.is_empty(), "--bundle needs --page, since tools belong to a page");
        Ok(())
    }
}

pub fn say_notes(notes: &[Diagnostic]) {
    for note in notes {
        say(format_args!("{}\n", render(note)));
    }
}
