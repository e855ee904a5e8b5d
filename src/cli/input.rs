//! The files that subcommands read: catalogs and manifests.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use serde_json::Value;

use super::output::{Reported, render};
use crate::catalog::Catalog;
use crate::check::{Checked, Diagnostic, Session};
use crate::source::place::Places;
use crate::source::{MAX_FILE, read_text};

pub const STDIN: &str = "-";

#[derive(clap::Args)]
pub struct CatalogArgs {
    /// Add, replace or switch off components; later files win
    #[arg(long = "catalog", value_name = "FILE", env = "AGENTUI_CATALOG", value_delimiter = ',')]
    files: Vec<PathBuf>,
}

impl CatalogArgs {
    pub fn load(&self) -> Result<Catalog> {
        let mut catalog = Catalog::builtin();
        for path in &self.files {
            let Source { name, text } = Source::read(path).map_err(Reported::from)?;
            let fault = |fault| Reported(render(&Diagnostic::of_fault(name, &Places::new(&text), fault)));
            catalog.extend(&text).map_err(fault)?;
        }
        Ok(catalog)
    }

    /// For the long-running commands, which say at start what the files changed.
    pub fn load_and_log(&self) -> Result<Catalog> {
        let catalog = self.load()?;
        if !self.files.is_empty() {
            let stock = Catalog::builtin();
            let only_in = |one: &Catalog, other: &Catalog| {
                one.names().filter(|name| other.get(name).is_none()).collect::<Vec<_>>().join(",")
            };
            tracing::warn!(
                added = only_in(&catalog, &stock),
                switched_off = only_in(&stock, &catalog),
                "using a custom catalog; the stock platform marks a page with an added component or prop invalid"
            );
        }
        Ok(catalog)
    }
}

pub struct Source {
    pub name: Rc<str>,
    pub text: String,
}

impl Source {
    pub fn read(path: &Path) -> Result<Source, Box<Diagnostic>> {
        let (name, text): (Rc<str>, _) = match path == STDIN {
            true => ("<stdin>".into(), read_text(std::io::stdin().lock())),
            false => (path.to_string_lossy().into(), File::open(path).map_err(Into::into).and_then(read_text)),
        };
        match text {
            Ok(text) => Ok(Source { name, text }),
            Err(error) => {
                let fix = match error.is::<std::io::Error>() {
                    true => "check the path and its permissions".to_owned(),
                    false => format!("give UTF-8 text of at most {} MiB", MAX_FILE >> 20),
                };
                Err(Diagnostic::unreadable(name, None, format!("cannot read the file: {error}"), fix).into())
            }
        }
    }

    /// Every object whole, with the findings of those that are AgentUIs.
    pub fn objects(&self, catalog: &Catalog) -> Result<Vec<(Value, Option<Checked>)>, Reported> {
        let mut objects = Vec::new();
        Session::new(catalog).check_text(&self.name, &self.text, &mut |object, checked| {
            objects.push((serde_json::to_value(object).unwrap_or_default(), checked));
        })?;
        Ok(objects)
    }
}
