//! `agentui check`

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::ArgGroup;
use clap::builder::BoolishValueParser;

use super::flags::{CatalogArgs, ExcludeArgs, LevelArgs};
use super::output::{Format, Printer, render, say};
use super::parallel::in_order;
use super::summary::Summary;
use super::{DENIED, FAILED, diff};
use crate::admission::Enforcement;
use crate::files::folders::{Entry, Found, Skip};
use crate::files::source::{STDIN, STDIN_NAME, Source};
use crate::finding::{Obstacle, Safety, Severity};
use crate::manifest::parts::{PART_BYTES, split};
use crate::manifest::{Checked, Diagnostic, Fixed, Remainder, Session, fix_unless_allowed, mentions_us};
use crate::text::file_name;

#[derive(clap::Args)]
#[command(
    group = ArgGroup::new("fixing").args(["fix", "diff"]).multiple(true),
    after_help = "Exit status: 0 when every page would be admitted, 1 when one would be denied, 2 when a file cannot be read or written."
)]
pub struct Args {
    /// Files, folders to search for .yaml, .yml and .json, or - for standard input (the default)
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the safe fixes into the files, then check the result; standard input goes to standard output
    #[arg(long)]
    fix: bool,
    /// Also apply the good guesses, such as the nearest name
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,
    /// Print the fixes as a unified diff, and write nothing
    #[arg(long)]
    diff: bool,
    /// How to print findings
    #[arg(long, value_enum, env = "AGENTUI_FORMAT", default_value = "text")]
    format: Format,
    /// Also deny on warnings
    #[arg(long, env = "AGENTUI_STRICT", value_parser = BoolishValueParser::new())]
    strict: bool,
    #[command(flatten)]
    levels: LevelArgs,
    #[command(flatten)]
    exclude: ExcludeArgs,
    #[command(flatten)]
    catalog: CatalogArgs,
}

pub fn run(mut args: Args) -> Result<ExitCode> {
    if args.paths.is_empty() {
        ensure!(!io::stdin().is_terminal(), "name a file or folder to check, or pipe manifests in");
        args.paths.push(STDIN.into());
    }
    let is_filter = args.fix && !args.diff && args.paths.iter().any(|path| path == STDIN);
    let settings =
        || anyhow::Ok((args.levels.levels()?, args.catalog.load()?, args.exclude.parse()?.find(&args.paths)?));
    let (levels, catalog, files) = settings().inspect_err(|_| {
        if is_filter {
            echo_input(&[]);
        }
    })?;
    let tried = (args.fix || args.diff).then_some(if args.unsafe_fixes { Safety::Unsafe } else { Safety::Safe });
    let is_stdout_taken = args.diff || is_filter;
    // Taking out colours would also take DEL out of JSON's strings.
    let out: Box<dyn Write> = match (args.format, is_stdout_taken) {
        (Format::Json, true) => Box::new(io::stderr()),
        (Format::Json, false) => Box::new(io::stdout().lock()),
        (_, true) => Box::new(anstream::stderr()),
        (_, false) => Box::new(anstream::stdout().lock()),
    };
    let mut session = Session::new(&catalog, levels);
    let mut run = Run {
        printer: Printer::new(out, args.format),
        format: args.format,
        is_stderr_json: is_stdout_taken && args.format == Format::Json,
        enforcement: if args.strict { Enforcement::Strict } else { Enforcement::Enforce },
        write_error: None,
        written: None,
        summary: Summary { tried, is_diff: args.diff, ..Summary::default() },
    };
    let mut entries = files.into_iter().map(Found::read).peekable();
    // Fixes are written one file at a time, in order.
    let is_light = |entry: &Entry| {
        tried.is_none() && matches!(entry, Entry::Manifest { source, .. } if source.text.len() <= PART_BYTES)
    };
    loop {
        run.check_files(&mut session, std::iter::from_fn(|| entries.next_if(is_light)));
        match entries.next() {
            None => break,
            Some(Entry::Manifest { mut source, is_named }) => {
                if let Some(up_to) = tried {
                    let fixed = fix_unless_allowed(&source.text, &catalog, up_to, levels);
                    run.written = run.write(&mut source, fixed).then_some(up_to);
                }
                run.check_file(&mut session, &source, is_named);
            }
            Some(Entry::Unreadable { is_foreign: true, .. }) => run.summary.skipped.add(Skip::Foreign, 1),
            Some(Entry::Unreadable { fault, bytes, .. }) => {
                if is_filter && *fault.file == *STDIN_NAME {
                    echo_input(&bytes);
                }
                run.unreadable(vec![*fault]);
            }
            Some(Entry::Skipped(reason)) => run.summary.skipped.add(reason, 1),
        }
    }
    for note in session.grant_notes() {
        run.summary.notes += 1;
        run.print(&note);
    }

    let Run { printer, summary, write_error, is_stderr_json, .. } = run;
    // A reader that has gone away must not change the verdict.
    match write_error.map_or_else(|| printer.finish((!is_stderr_json).then(|| summary.text())), Err) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ if summary.unreadable + summary.unwritable > 0 => Ok(FAILED.into()),
        _ if summary.denied > 0 => Ok(DENIED.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}

struct Run {
    printer: Printer<Box<dyn Write>>,
    format: Format,
    /// Then no sentence may stand there.
    is_stderr_json: bool,
    enforcement: Enforcement,
    write_error: Option<io::Error>,
    /// The fixes that were written into the file at hand.
    written: Option<Safety>,
    summary: Summary,
}

impl Run {
    /// Each on a core of its own.
    fn check_files(&mut self, session: &mut Session, manifests: impl Iterator<Item = Entry>) {
        let blank = session.fork();
        let sources = manifests.filter_map(|entry| {
            if let Entry::Manifest { source, is_named } = entry { Some((source, is_named)) } else { None }
        });
        let check = |(source, is_named): (Source, bool)| {
            let (mut fork, mut pages) = (blank.fork(), Vec::new());
            let unreadable = fork.check_text(&source.name, &source.text, &mut |page| pages.push(page));
            (fork, pages, unreadable, is_named || mentions_us(&source.text))
        };
        in_order(sources, check, |(fork, pages, unreadable, is_ours)| {
            session.join(fork);
            pages.into_iter().for_each(|page| self.page(page));
            self.remainder(unreadable, is_ours);
            true
        });
    }

    /// In parts on all cores, as far as that works, and else as a whole.
    fn check_file(&mut self, session: &mut Session, Source { name, text, .. }: &Source, is_named: bool) {
        let (blank, mut seen, pages_before) = (session.fork(), session.fork(), self.summary.pages);
        let check = |part| {
            let mut fork = blank.fork();
            fork.check_part(name, &part).map(|pages| (fork, pages))
        };
        let print = |result: Option<(_, Vec<_>)>| {
            let Some((fork, pages)) = result else { return false };
            seen.join(fork);
            pages.into_iter().for_each(|page| self.page(page));
            true
        };
        if split(text).is_some_and(|parts| in_order(parts, check, print)) {
            return session.join(seen);
        }
        let mut printed = 0..self.summary.pages - pages_before;
        let unreadable = session.check_text(name, text, &mut |page| {
            if printed.next().is_none() {
                self.page(page);
            }
        });
        self.remainder(unreadable, is_named || mentions_us(text));
    }

    /// Leaves in `source` the text that is to be checked, and says whether that has the fixes.
    fn write(&mut self, source: &mut Source, fixed: Fixed) -> bool {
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
            say(format_args!("error: cannot write the fixes of {}: {error:#}\n", file_name(&source.name)));
            return false;
        }
        self.summary.fixed += fixed.count;
        self.summary.fixed_files += usize::from(fixed.count > 0);
        source.text = fixed.text;
        true
    }

    fn say(&self, line: String) {
        if !self.is_stderr_json {
            say(line);
        }
    }

    /// Counts a diagnostic's fix. One that is still there after fixing did not read back.
    fn count_fix(&mut self, diagnostic: &mut Diagnostic) {
        if let Some(fix) = &mut diagnostic.finding.fix
            && Some(fix.safety) <= self.written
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

    fn page(&mut self, Checked { report, diagnostics }: Checked) {
        self.summary.pages += 1;
        self.summary.denied += usize::from(self.enforcement.denies_any(&report));
        self.summary.errors += report.count(Severity::Error);
        self.summary.warnings += report.count(Severity::Warning);
        self.summary.notes += report.count(Severity::Note);
        self.summary.is_partial |= report.omitted() > 0;
        for mut diagnostic in diagnostics {
            self.count_fix(&mut diagnostic);
            self.print(&diagnostic);
        }
    }

    fn remainder(&mut self, Remainder { unreadable, encrypted }: Remainder, is_ours: bool) {
        self.summary.skipped.add(Skip::Encrypted, encrypted);
        if is_ours {
            self.unreadable(unreadable);
        } else if !unreadable.is_empty() {
            self.summary.skipped.add(Skip::Foreign, 1);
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
fn echo_input(read: &[u8]) {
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
