//! `agentui check`

mod input;
mod run;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::ArgGroup;
use clap::builder::BoolishValueParser;
use time::Date;

use super::flags::{BundleArgs, CatalogArgs, ExcludeArgs, LevelArgs, PolicyArgs};
use super::output::{Format, Reported};
use super::parallel::in_order;
use crate::catalog::Catalog;
use crate::clock::today;
use crate::files::LoadedPolicy;
use crate::files::bundle::{BundleFile, dependent_files, read_samples};
use crate::files::folders::{Entry, Found};
use crate::files::source::STDIN;
use crate::finding::Safety;
use crate::judge::Context;
use crate::manifest::{Checker, Inventory, Parsed, fix_in_context};
use crate::page::Samples;
use crate::policy::{Enforcement, Flags};
use input::{File, first_pass};
use run::{Run, echo_input};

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
    /// What tools, memories and artifacts give, to check bindings against
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    #[command(flatten)]
    bundle: BundleArgs,
    /// Also check each file of --bundle with a page that depends on a class or server in a PATH
    #[arg(long, requires = "bundle", conflicts_with = "fixing")]
    dependents: bool,
    #[command(flatten)]
    levels: LevelArgs,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    exclude: ExcludeArgs,
    #[command(flatten)]
    catalog: CatalogArgs,
}

impl Args {
    fn fixes_up_to(&self) -> Option<Safety> {
        (self.fix || self.diff).then_some(if self.unsafe_fixes { Safety::Unsafe } else { Safety::Safe })
    }

    /// Whether standard input goes to standard output.
    fn is_filter(&self) -> bool {
        self.fix && !self.diff && self.paths.iter().any(|path| path == STDIN)
    }
}

/// All that the flags name, read before any page is.
struct Settings {
    policy: LoadedPolicy,
    today: Date,
    catalog: Catalog,
    samples: Option<Samples>,
    bundle: Vec<BundleFile>,
    namespace: String,
}

impl Settings {
    fn read(args: &Args) -> Result<(Settings, Vec<Found>)> {
        let enforcement = if args.strict { Enforcement::Strict } else { Enforcement::Enforce };
        let settings = Settings {
            policy: args.policy.load(args.levels.policy(Flags { enforcement, ..Flags::default() })?)?,
            today: today(),
            catalog: args.catalog.load()?,
            samples: args.data.as_deref().map(read_samples).transpose().map_err(Reported::from)?,
            bundle: args.bundle.read()?,
            namespace: args.bundle.namespace.clone(),
        };
        let excludes = args.exclude.parse()?;
        let mut found = excludes.find(&args.paths)?;
        if args.dependents {
            let dependents = dependent_files(&settings.bundle, &found, &settings.namespace);
            if !dependents.is_empty() {
                found = excludes.find(&[args.paths.clone(), dependents].concat())?;
            }
        }
        Ok((settings, found))
    }

    fn first_pass<'t>(&self, files: &'t [File]) -> (Vec<Option<Parsed<'t>>>, Inventory) {
        let parsed = first_pass(files, self.bundle.iter().any(|file| file.survey.has_neighbours()));
        let surveys = parsed.iter().flatten().map(|file| &file.survey);
        let inventory = Inventory::new(surveys.chain(self.bundle.iter().map(|file| &file.survey)), &self.namespace);
        (parsed, inventory)
    }

    fn checker<'c>(&'c self, inventory: &'c Inventory) -> Checker<'c> {
        let context = Context {
            policy: &self.policy.policy,
            today: self.today,
            samples: self.samples.as_ref(),
            ..Context::new(&self.catalog)
        };
        Checker::new(context, inventory)
    }
}

pub fn run(mut args: Args) -> Result<ExitCode> {
    if args.paths.is_empty() {
        ensure!(!io::stdin().is_terminal(), "name a file or folder to check, or pipe manifests in");
        args.paths.push(STDIN.into());
    }
    let (settings, found) = Settings::read(&args).inspect_err(|_| {
        if args.is_filter() {
            echo_input(&[]);
        }
    })?;
    let (mut run, mut files) = (Run::new(&args), Vec::new());
    in_order(found, File::open, |file| files.push(file));
    if let Some(up_to) = args.fixes_up_to() {
        fix(&mut files, &settings, up_to, &mut run);
    }

    let (parsed, inventory) = settings.first_pass(&files);
    let checker = settings.checker(&inventory);
    let mut jobs = files.iter().zip(parsed).peekable();
    loop {
        // Small files are checked side by side. A large one is printed page by page, so it needs this thread.
        let small = std::iter::from_fn(|| jobs.next_if(|(file, _)| !file.is_large()));
        let check = |(file, parsed): (&File, _)| {
            let mut pages = Vec::new();
            let outcome = file.check(parsed, checker, &mut |page| pages.push(page));
            (pages, outcome)
        };
        in_order(small, check, |(pages, outcome)| {
            for page in pages {
                run.page(page);
            }
            run.file(outcome);
        });
        let Some((file, parsed)) = jobs.next() else { break };
        let outcome = file.check(parsed, checker, &mut |page| run.page(page));
        run.file(outcome);
    }
    for note in &settings.policy.notes {
        run.note(note);
    }
    run.finish(&inventory)
}

/// Writes the fixes one file at a time, and leaves in `files` the texts that are to be checked.
fn fix(files: &mut [File], settings: &Settings, up_to: Safety, run: &mut Run) {
    let (_, inventory) = settings.first_pass(files);
    let context = settings.checker(&inventory).context;
    for file in files {
        file.edit(|entry| match entry {
            Entry::Manifest { source, .. } => run.write(source, fix_in_context(&source.text, &context, up_to)),
            Entry::Unreadable { fault, bytes, .. } => {
                run.pass_through(fault, bytes);
                false
            }
            Entry::Skipped(_) => false,
        });
    }
}
