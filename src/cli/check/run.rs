//! What one run of `check` writes, prints and counts.

use std::collections::HashSet;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;

use crate::cli::output::{Format, Printer, render, say};
use crate::cli::summary::{Skip, Summary};
use crate::cli::{DENIED, FAILED, diff};
use crate::edit::Fixed;
use crate::files::source::{STDIN, Source};
use crate::finding::{Obstacle, Safety, Severity};
use crate::manifest::Diagnostic;
use crate::page::SampleKey;
use crate::resource::ObjectName;
use crate::text::file_name;
use crate::value::Set;
use crate::workspace::{CheckedObject, Remainder};

/// The flags decide which fixes are made, and where they go.
#[derive(Clone, Copy)]
pub struct Fixing {
    /// The least safe fixes that are written. With `None`, none are.
    pub up_to: Option<Safety>,
    /// The fixes are only shown.
    pub is_diff: bool,
    /// Standard input goes to standard output.
    pub is_filter: bool,
}

pub struct Run {
    pub fixing: Fixing,
    printer: Printer<Box<dyn Write>>,
    format: Format,
    /// Findings go to standard error as JSON, so no sentence may stand there.
    is_stderr_json: bool,
    write_error: Option<io::Error>,
    /// The files whose fixes could not be written.
    unwritten: HashSet<Arc<str>>,
    /// The files whose faults have been printed, since several units may use one.
    unreadable: HashSet<(Arc<str>, Option<usize>)>,
    /// The pages of the unit that is being checked.
    pages: Vec<ObjectName>,
    /// The bindings of the pages so far read these keys of the data file.
    pub bound: Set<SampleKey>,
    summary: Summary,
}

impl Run {
    pub fn new(format: Format, fixing: Fixing) -> Run {
        let is_stdout_taken = fixing.is_diff || fixing.is_filter;
        // Taking out colours would also take DEL out of JSON's strings.
        let out: Box<dyn Write> = match (format, is_stdout_taken) {
            (Format::Json, true) => Box::new(io::stderr()),
            (Format::Json, false) => Box::new(io::stdout().lock()),
            (_, true) => Box::new(anstream::stderr()),
            (_, false) => Box::new(anstream::stdout().lock()),
        };
        Run {
            fixing,
            printer: Printer::new(out, format),
            format,
            is_stderr_json: is_stdout_taken && format == Format::Json,
            write_error: None,
            unwritten: HashSet::new(),
            unreadable: HashSet::new(),
            pages: Vec::new(),
            bound: Set::default(),
            summary: Summary { tried: fixing.up_to, is_diff: fixing.is_diff, ..Summary::default() },
        }
    }

    /// Writes or shows a file's fixes, and says whether the text to check is now the fixed one.
    pub fn write(&mut self, source: &Source, fixed: &Fixed) -> bool {
        let written = if self.fixing.is_diff {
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
        if fixed.count > 0 {
            self.summary.fixed += fixed.count;
            self.summary.fixed_files += 1;
        }
        fixed.count > 0
    }

    pub fn count_verdict(&mut self, checked: &CheckedObject) {
        self.bound.extend(checked.bound.iter().cloned());
        self.summary.is_partial |= checked.report.omitted() > 0;
        if checked.is_page {
            self.summary.pages += 1;
        }
        match (checked.report.fails_file(), checked.is_page) {
            (true, true) => self.summary.denied += 1,
            (true, false) => self.summary.fails_elsewhere = true,
            (false, _) => {}
        }
    }

    pub fn object(&mut self, checked: CheckedObject) {
        self.count_verdict(&checked);
        for severity in [Severity::Error, Severity::Warning, Severity::Note] {
            self.summary.count(severity, checked.report.count(severity));
        }
        for mut diagnostic in checked.diagnostics {
            self.count_fix(&mut diagnostic);
            self.print(&diagnostic);
        }
        if checked.is_page {
            self.pages.push(checked.name);
        }
    }

    pub fn file(&mut self, objects: Vec<CheckedObject>, remainder: Remainder) {
        for mut checked in objects {
            if remainder.is_broken {
                for fix in checked.diagnostics.iter_mut().filter_map(|diagnostic| diagnostic.finding.fix.as_mut()) {
                    fix.obstacle = Some(Obstacle::BrokenFile);
                }
            }
            self.object(checked);
        }
        self.summary.skipped.add(Skip::Encrypted, remainder.encrypted - remainder.encrypted_of_ours.len());
        self.unreadable(remainder.unreadable);
    }

    pub fn rendered_findings(&mut self, diagnostics: Vec<Diagnostic>) {
        for mut diagnostic in diagnostics {
            if let Some(fix) = diagnostic.finding.fix.as_mut().filter(|fix| Some(fix.safety) <= self.fixing.up_to) {
                // A diff changes no file, so the render still has what the diff would fix.
                if self.fixing.is_diff && fix.obstacle.is_none() {
                    continue;
                }
                fix.obstacle = Some(Obstacle::Rendered);
            }
            self.summary.count(diagnostic.finding.severity(), 1);
            self.count_fix(&mut diagnostic);
            self.print(&diagnostic);
        }
    }

    pub fn skip_foreign(&mut self, count: usize) {
        self.summary.skipped.add(Skip::Foreign, count);
    }

    pub fn take_pages(&mut self) -> Vec<ObjectName> {
        std::mem::take(&mut self.pages)
    }

    pub fn finish(self) -> Result<ExitCode> {
        let Run { printer, summary, write_error, is_stderr_json, .. } = self;
        // A reader that has gone away must not change the verdict.
        match write_error.map_or_else(|| printer.finish((!is_stderr_json).then(|| summary.text())), Err) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ if summary.unreadable + summary.unwritable > 0 => Ok(FAILED.into()),
            _ if summary.denied > 0 || summary.fails_elsewhere => Ok(DENIED.into()),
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
    pub fn unreadable(&mut self, diagnostics: Vec<Diagnostic>) {
        let Some(first) = diagnostics.first() else { return };
        if !self.unreadable.insert((first.file.clone(), first.line())) {
            return;
        }
        self.summary.unreadable += 1;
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
