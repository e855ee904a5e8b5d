//! `agentui check`

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::builder::BoolishValueParser;
use walkdir::{DirEntry, WalkDir};

use super::input::{CatalogArgs, STDIN, Source};
use super::output::{Format, Printer, render};
use super::{DENIED, FAILED};
use crate::admission::Enforcement;
use crate::check::{Checked, Diagnostic, Session};
use crate::text::counted;
use crate::validate::code::Severity;

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 when every page would be admitted, 1 when one would be denied, 2 when input cannot be read."
)]
pub struct Args {
    /// Files, folders to search for .yaml, .yml and .json, or - for standard input (the default)
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print findings
    #[arg(long, value_enum, env = "AGENTUI_FORMAT", default_value = "text")]
    format: Format,
    /// Also deny on warnings
    #[arg(long, env = "AGENTUI_STRICT", value_parser = BoolishValueParser::new())]
    strict: bool,
    #[command(flatten)]
    catalog: CatalogArgs,
}

pub fn run(mut args: Args) -> Result<ExitCode> {
    if args.paths.is_empty() {
        ensure!(!io::stdin().is_terminal(), "name a file or folder to check, or pipe manifests in");
        args.paths.push(STDIN.into());
    }
    let catalog = args.catalog.load()?;
    let mut session = Session::new(&catalog);
    let mut run = Run {
        printer: Printer::new(anstream::stdout().lock(), args.format),
        format: args.format,
        enforcement: if args.strict { Enforcement::Strict } else { Enforcement::Enforce },
        write_error: None,
        tally: Tally::default(),
    };
    for file in args.paths.iter().flat_map(|path| files(path)) {
        let result = file.and_then(|path| Source::read(&path)).and_then(|Source { name, text }| {
            session.check_text(&name, &text, &mut |_, checked| checked.into_iter().for_each(|page| run.page(page)))
        });
        if let Err(diagnostic) = result {
            run.unreadable(&diagnostic);
        }
    }
    for note in session.grant_notes() {
        run.tally.notes += 1;
        run.print(&note);
    }

    let Run { printer, tally, write_error, .. } = run;
    // A reader that has gone away must not change the verdict.
    match write_error.map_or_else(|| printer.finish(&tally.summary()), Err) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ if tally.unreadable > 0 => Ok(FAILED.into()),
        _ if tally.denied > 0 => Ok(DENIED.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// The path itself, or the manifests below it by name. Hidden entries are passed over.
fn files(path: &Path) -> Vec<Result<PathBuf, Box<Diagnostic>>> {
    if path == STDIN || !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_manifest = |path: &Path| {
        path.extension()
            .is_some_and(|found| ["yaml", "yml", "json"].iter().any(|known| found.eq_ignore_ascii_case(known)))
    };
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_visible);
    let manifests = entries.filter_map(|entry| match entry {
        Ok(entry) => (is_manifest(entry.path()) && !entry.path().is_dir()).then(|| Ok(entry.into_path())),
        Err(error) => {
            let name = error.path().unwrap_or(path).to_string_lossy().into();
            Some(Err(Diagnostic::unreadable(
                name,
                None,
                format!("cannot read the folder: {error}"),
                "check its permissions".into(),
            )
            .into()))
        }
    });
    manifests.collect()
}

struct Run<W> {
    printer: Printer<W>,
    format: Format,
    enforcement: Enforcement,
    write_error: Option<io::Error>,
    tally: Tally,
}

impl<W: Write> Run<W> {
    fn print(&mut self, diagnostic: &Diagnostic) {
        if self.write_error.is_none() {
            self.write_error = self.printer.print(diagnostic).err();
        }
    }

    fn page(&mut self, Checked { report, diagnostics }: Checked) {
        self.tally.pages += 1;
        self.tally.denied += usize::from(self.enforcement.denies_any(&report));
        self.tally.errors += report.count(Severity::Error);
        self.tally.warnings += report.count(Severity::Warning);
        self.tally.notes += report.count(Severity::Note);
        diagnostics.iter().for_each(|diagnostic| self.print(diagnostic));
    }

    /// Always on standard error, and in the output too where a program reads that.
    fn unreadable(&mut self, diagnostic: &Diagnostic) {
        self.tally.unreadable += 1;
        let _ = writeln!(anstream::stderr(), "{}\n", render(diagnostic));
        if self.format != Format::Text {
            self.print(diagnostic);
        }
    }
}

#[derive(Default)]
struct Tally {
    pages: usize,
    denied: usize,
    errors: usize,
    warnings: usize,
    notes: usize,
    unreadable: usize,
}

impl Tally {
    fn summary(&self) -> String {
        let counts = [(self.errors, "error"), (self.warnings, "warning"), (self.notes, "note")];
        let counts: Vec<_> =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count, noun)).collect();
        let mut summary = match (self.pages, self.denied) {
            (0, _) => "no AgentUI found in the input".to_owned(),
            (pages, 0) => format!("{} checked, none denied", counted(pages, "AgentUI")),
            (pages, denied) => format!("{} checked, {denied} denied", counted(pages, "AgentUI")),
        };
        if !counts.is_empty() {
            summary += &format!(": {}", counts.join(", "));
        }
        if self.unreadable > 0 {
            summary += &format!("; {} could not be read", counted(self.unreadable, "file"));
        }
        summary
    }
}
