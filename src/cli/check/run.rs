//! What one run of `check` writes, prints and counts.

use std::collections::HashSet;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;

use super::Args;
use super::input::Outcome;
use crate::cli::output::{Format, Printer, render, say};
use crate::cli::summary::Summary;
use crate::cli::{DENIED, FAILED, diff};
use crate::files::folders::Skip;
use crate::files::source::{STDIN, STDIN_NAME, Source};
use crate::finding::{Group, Obstacle, Severity};
use crate::manifest::{CheckedPage, Diagnostic, Fixed, Inventory, Remainder};
use crate::resource::ObjectName;
use crate::text::file_name;

pub struct Run {
    printer: Printer<Box<dyn Write>>,
    format: Format,
    /// Findings go to standard error as JSON, so no sentence may stand there.
    is_stderr_json: bool,
    /// The flags ask for pages to be held against their classes.
    expects_classes: bool,
    write_error: Option<io::Error>,
    /// The files whose fixes could not be written.
    unwritten: HashSet<Arc<str>>,
    pages: Vec<ObjectName>,
    summary: Summary,
}

impl Run {
    pub fn new(args: &Args) -> Run {
        let is_stdout_taken = args.diff || args.is_filter();
        // Taking out colours would also take DEL out of JSON's strings.
        let out: Box<dyn Write> = match (args.format, is_stdout_taken) {
            (Format::Json, true) => Box::new(io::stderr()),
            (Format::Json, false) => Box::new(io::stdout().lock()),
            (_, true) => Box::new(anstream::stderr()),
            (_, false) => Box::new(anstream::stdout().lock()),
        };
        Run {
            printer: Printer::new(out, args.format),
            format: args.format,
            is_stderr_json: is_stdout_taken && args.format == Format::Json,
            expects_classes: !args.bundle.bundle.is_empty() || args.levels.denies(Group::Bundle),
            write_error: None,
            unwritten: HashSet::new(),
            pages: Vec::new(),
            summary: Summary { tried: args.fixes_up_to(), is_diff: args.diff, ..Summary::default() },
        }
    }

    /// Leaves in `source` the text that is to be checked, and says whether that has changed.
    pub fn write(&mut self, source: &mut Source, fixed: Fixed) -> bool {
        let written = if self.summary.is_diff {
            to_stdout(diff::unified(source, &fixed.text).as_bytes())
        } else if source.path == *STDIN {
            to_stdout(&source.encode(&fixed.text))
        } else if fixed.count > 0 {
            source.replace(&fixed.text).map(|()| self.say(format!("fixed {}", source.name_and_target())))
        } else {
            Ok(())
        };
        if let Err(error) = written {
            self.summary.unwritable += 1;
            self.unwritten.insert(source.name.clone());
            say(format_args!("error: cannot write the fixes of {}: {error:#}\n", file_name(&source.name)));
            return false;
        }
        self.summary.fixed += fixed.count;
        self.summary.fixed_files += usize::from(fixed.count > 0);
        source.text = fixed.text;
        fixed.count > 0
    }

    /// Prints standard input as it is, where it cannot be read and `--fix` should print it fixed.
    pub fn pass_through(&self, fault: &Diagnostic, bytes: &[u8]) {
        if !self.summary.is_diff && *fault.file == *STDIN_NAME {
            echo_input(bytes);
        }
    }

    pub fn page(&mut self, CheckedPage { name, report, diagnostics }: CheckedPage) {
        self.pages.push(name);
        self.summary.pages += 1;
        self.summary.denied += usize::from(report.fails_file());
        self.summary.errors += report.count(Severity::Error);
        self.summary.warnings += report.count(Severity::Warning);
        self.summary.notes += report.count(Severity::Note);
        self.summary.is_partial |= report.omitted() > 0;
        for mut diagnostic in diagnostics {
            self.count_fix(&mut diagnostic);
            self.print(&diagnostic);
        }
    }

    pub fn file(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Skipped(reason) => self.summary.skipped.add(reason, 1),
            Outcome::Unreadable(fault) => self.unreadable(vec![*fault]),
            Outcome::Read { remainder: Remainder { unreadable, encrypted, .. }, is_ours } => {
                self.summary.skipped.add(Skip::Encrypted, encrypted);
                if is_ours {
                    self.unreadable(unreadable);
                } else if !unreadable.is_empty() {
                    self.summary.skipped.add(Skip::Foreign, 1);
                }
            }
        }
    }

    pub fn note(&mut self, note: &Diagnostic) {
        self.summary.notes += 1;
        self.print(note);
    }

    pub fn finish(mut self, inventory: &Inventory) -> Result<ExitCode> {
        for note in inventory.notes_on_definitions(&self.pages) {
            self.note(&note);
        }
        if self.expects_classes && !self.pages.is_empty() && !inventory.has_classes() {
            self.say("no AgentClass was found, so no tool was checked; name its file with --bundle".into());
        }
        let Run { printer, summary, write_error, is_stderr_json, .. } = self;
        // A reader that has gone away must not change the verdict.
        match write_error.map_or_else(|| printer.finish((!is_stderr_json).then(|| summary.text())), Err) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ if summary.unreadable + summary.unwritable > 0 => Ok(FAILED.into()),
            _ if summary.denied > 0 => Ok(DENIED.into()),
            _ => Ok(ExitCode::SUCCESS),
        }
    }

    fn say(&self, line: String) {
        if !self.is_stderr_json {
            say(line);
        }
    }

    /// Counts a diagnostic's fix. One that is still there after fixing did not read back.
    fn count_fix(&mut self, diagnostic: &mut Diagnostic) {
        if let Some(fix) = &mut diagnostic.finding.fix
            && Some(fix.safety) <= self.summary.tried
            && !self.unwritten.contains(&diagnostic.file)
        {
            fix.obstacle.get_or_insert(Obstacle::Layout);
        }
        self.summary.count_fix(diagnostic.finding.fix());
    }

    fn print(&mut self, diagnostic: &Diagnostic) {
        if self.write_error.is_none() {
            self.write_error = self.printer.print(diagnostic).err();
        }
    }

    /// Reports the faults of one file: on standard error, and in the output where a program reads that.
    fn unreadable(&mut self, diagnostics: Vec<Diagnostic>) {
        self.summary.unreadable += usize::from(!diagnostics.is_empty());
        for mut diagnostic in diagnostics {
            self.count_fix(&mut diagnostic);
            if self.format != Format::Concise {
                self.say(format!("{}\n", render(&diagnostic)));
            }
            if self.format != Format::Text {
                self.print(&diagnostic);
            }
        }
    }
}

/// Prints what was read of standard input, and then the rest. An editor saves what `--fix -` prints, even nothing.
pub fn echo_input(read: &[u8]) {
    // The run fails already, and says why.
    let _ = to_stdout(read).map(|()| io::copy(&mut io::stdin(), &mut io::stdout()));
}

fn to_stdout(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
