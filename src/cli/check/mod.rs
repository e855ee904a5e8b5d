//! `agentui check`

mod run;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::{ArgGroup, ValueEnum};
use run::{Fixing, Run, echo_input};

use super::output::{Format, Reported};
use super::project::{ProjectArgs, Resolved};
use crate::edit::fix_in_units;
use crate::files::parallel::in_order;
use crate::files::source::STDIN;
use crate::finding::Safety;
use crate::judge::Context;
use crate::project::recordings::unused_tool_lists;
use crate::project::{Content, Loaded, LoadedCriteria, Plan, Project};
use crate::value::Map;
use crate::workspace::{File, SharedFindings, Unit, judge_alone};

/// A file of more bytes than this may have more findings than should wait in memory.
const LARGE_FILE: usize = 256 * 1024;

#[derive(clap::Args)]
#[command(
    group = ArgGroup::new("fixing").args(["fix", "diff"]).multiple(true),
    after_help = "Flags that are not given come from the nearest .agentui.yaml.\n\n\
        Exit status: 0 when every page would be admitted, 1 when one would be denied, 2 when a file cannot be read or written."
)]
pub struct Args {
    /// Files, packed agents, folders to search, or - for standard input (the default)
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
    /// How to print findings [default: text]
    #[arg(long, value_enum, env = "AGENTUI_FORMAT")]
    format: Option<Format>,
    #[command(flatten)]
    project: ProjectArgs,
}

impl Args {
    fn fixing(&self) -> Fixing {
        let safety = if self.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
        Fixing {
            up_to: (self.fix || self.diff).then_some(safety),
            is_diff: self.diff,
            is_filter: self.fix && !self.diff && self.paths.iter().any(|path| path == STDIN),
        }
    }
}

struct Input {
    project: Project,
    plan: Plan,
    loaded: Loaded,
    criteria: LoadedCriteria,
    format: Format,
}

pub fn run(mut args: Args) -> Result<ExitCode> {
    if args.paths.is_empty() {
        ensure!(!io::stdin().is_terminal(), "name a file or folder to check, or pipe manifests in");
        args.paths.push(STDIN.into());
    }
    let fixing = args.fixing();
    let mut read_from_stdin = Vec::new();
    let Input { mut project, plan, mut loaded, criteria, format } = Input::load(&args, &mut read_from_stdin)
        .inspect_err(|_| {
            if fixing.is_filter {
                echo_input(&read_from_stdin);
            }
        })?;
    let context = criteria.context();
    let mut run = Run::new(format, fixing);
    if let Some(up_to) = fixing.up_to
        && fix(&mut project, &plan, &loaded.units, context, up_to, &mut run)
    {
        project.render(&plan);
        loaded = project.units(&plan);
    }

    for fault in loaded.unreadable {
        run.unreadable(vec![fault]);
    }
    run.skip_foreign(loaded.foreign);
    let mut shared = SharedFindings::default();
    for unit in &loaded.units {
        if unit.parts.origins.is_some() {
            check_rendered(unit, context, &mut run, &mut shared);
        } else {
            check_as_written(unit, context, &mut run);
        }
    }
    run.rendered_findings(shared.finish());
    let unused_lists = unused_tool_lists(&args.project.bundle.tools, &loaded.units);
    for note in [criteria.notes.clone(), criteria.unused_data(&run.bound), unused_lists].concat() {
        run.object(judge_alone(note, &project.options.surroundings.namespace, context));
    }
    run.finish()
}

impl Input {
    /// Leaves in `read_from_stdin` what it has taken from there, since an error must not lose that.
    fn load(args: &Args, read_from_stdin: &mut Vec<u8>) -> Result<Input> {
        let Resolved { options, criteria, file } = args.project.resolve(args.paths.clone())?;
        let in_file = file.format.and_then(|name| Format::from_str(&name, false).ok());
        let format = args.format.or(in_file).unwrap_or(Format::Text);
        let criteria = criteria.load().map_err(Reported::from)?;
        let mut project = Project::new(options);
        let plan = project.plan()?;
        project.render(&plan);
        let loaded = project.units(&plan);
        if let Some(fault) = loaded.broken_bundle.first() {
            *read_from_stdin = piped_bytes(&project, &plan);
            return Err(Reported::from(Box::new(fault.clone())).into());
        }
        Ok(Input { project, plan, loaded, criteria, format })
    }
}

fn piped_bytes(project: &Project, plan: &Plan) -> Vec<u8> {
    match project.contents.get(Path::new(STDIN)) {
        Content::Unreadable { bytes, .. } | Content::Archive(bytes) => bytes.to_vec(),
        _ => {
            let source = project.contents.source(&plan.listing.file(Path::new(STDIN)));
            source.map(|source| source.encode(&source.text)).unwrap_or_default()
        }
    }
}

/// Fixes the files that the paths name, one at a time, and says whether any has changed.
fn fix(project: &mut Project, plan: &Plan, units: &[Unit], context: Context, up_to: Safety, run: &mut Run) -> bool {
    let mut users = Map::<&str, (&File, Vec<&Unit>)>::default();
    for unit in units {
        for file in unit.sources() {
            users.entry(&file.name).or_insert((file, Vec::new())).1.push(unit);
        }
    }
    let mut has_changed = false;
    for found in plan.listing.files.values() {
        project.contents.read_all(std::slice::from_ref(found), false);
        let Some(source) = project.contents.source(found) else {
            if found.path == *STDIN && !run.fixing.is_diff {
                echo_input(&piped_bytes(project, plan));
            }
            continue;
        };
        let Some((file, units)) = users.get(&*source.name).filter(|(file, _)| file.text() == source.text) else {
            continue;
        };
        let fixed = fix_in_units(file, units, context, up_to);
        if run.write(&source, &fixed) {
            project.contents.pin(&found.real, File::new(source.name, fixed.text).into());
            has_changed = true;
        }
    }
    has_changed
}

fn check_as_written(unit: &Unit, context: Context, run: &mut Run) {
    let mut files = unit.parts.files.iter().peekable();
    loop {
        // Small files are checked side by side. A large one is printed page by page, so it needs this thread.
        let small = std::iter::from_fn(|| files.next_if(|file| file.text().len() <= LARGE_FILE));
        let check = |file: &Arc<File>| {
            let mut objects = Vec::new();
            let remainder = unit.check_file(file, context, &mut |checked| objects.push(checked));
            (objects, remainder)
        };
        in_order(small, check, |(objects, remainder)| run.file(objects, remainder));
        let Some(file) = files.next() else { break };
        let remainder = unit.check_file(file, context, &mut |checked| run.object(checked));
        run.file(Vec::new(), remainder);
    }
    for checked in unit.check_whole(&run.take_pages(), context) {
        run.object(checked);
    }
}

fn check_rendered(unit: &Unit, context: Context, run: &mut Run, shared: &mut SharedFindings) {
    let mut objects = Vec::new();
    for output in &unit.parts.files {
        let remainder = unit.check_file(output, context, &mut |checked| objects.push(checked));
        run.unreadable(remainder.unreadable);
    }
    let pages: Vec<_> = objects.iter().filter(|checked| checked.is_page).map(|page| page.name.clone()).collect();
    objects.extend(unit.check_whole(&pages, context));
    for checked in objects {
        run.count_verdict(&checked);
        shared.add(unit.parts.label.as_ref(), checked);
    }
}
