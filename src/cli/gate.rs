//! `agentui gate`

use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::flags::{BundleArgs, CatalogArgs, LevelArgs};
use super::hook::{open_gate, say_notes};
use super::output::say_verbatim;
use crate::files::source::STDIN;
use crate::gate::{Passed, Refusal, Remark, UnknownProps};
use crate::judge::Context;
use crate::policy::Flags;

/// How long a whole event waits for its `id:` or its blank line, in a stream that has not yet shown one.
const EVENT_END_TIMEOUT: Timespec = Timespec { tv_sec: 0, tv_nsec: 500_000_000 };

#[derive(clap::Args)]
pub struct Args {
    /// The manifest of the page that the events fill
    #[arg(long, value_name = "FILE", env = "AGENTUI_PAGE")]
    page: Option<PathBuf>,
    /// The hook that all events fill; without it, each event names its own
    #[arg(long, value_name = "NAME", env = "AGENTUI_HOOK", requires = "page")]
    hook: Option<String>,
    /// How to say why an event was withheld
    #[arg(long, value_enum, value_name = "FORM", env = "AGENTUI_REFUSALS", default_value = "text")]
    refusals: Refusals,
    /// What becomes of an event with props that the catalog lacks
    #[arg(long, value_enum, value_name = "ACTION", env = "AGENTUI_UNKNOWN_PROPS", default_value = "drop")]
    unknown_props: UnknownProps,
    #[command(flatten)]
    bundle: BundleArgs,
    #[command(flatten)]
    levels: LevelArgs,
    #[command(flatten)]
    catalog: CatalogArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Refusals {
    /// A sentence on standard error
    Text,
    /// One JSON object a line on standard error
    Json,
    /// That object in the stream, in place of the withheld event
    Event,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let policy = args.levels.policy(Flags::default())?;
    let catalog = args.catalog.load()?;
    ensure!(
        args.page.as_ref().is_none_or(|page| page != STDIN),
        "--page must be a file, since the events come on standard input"
    );
    let context = Context { policy: &policy, ..Context::new(&catalog) };
    let (gate, notes) = open_gate(args.page.as_deref(), args.hook.as_deref(), &args.bundle, context)?;
    if args.refusals != Refusals::Json {
        say_notes(&notes);
    }
    let mut gate = gate.unknown_props(args.unknown_props);
    let mut input = io::stdin().lock();
    loop {
        let bytes = input.fill_buf()?;
        let length = bytes.len();
        let verdicts = if bytes.is_empty() { gate.finish() } else { gate.feed(bytes) };
        input.consume(length);
        print(verdicts, args.refusals)?;
        if length == 0 {
            return Ok(ExitCode::SUCCESS);
        }
        if poll(&mut [PollFd::new(&input, PollFlags::IN)], Some(&EVENT_END_TIMEOUT)) == Ok(0) {
            print(gate.pause(), args.refusals)?;
        }
    }
}

fn print(verdicts: Vec<Result<Passed, Refusal>>, form: Refusals) -> io::Result<()> {
    let mut out = io::stdout().lock();
    for verdict in verdicts {
        if let Err(refusal) = &verdict
            && form != Refusals::Event
        {
            // The event is withheld, but its "retry:" field sets the client's delay for reconnecting, so that passes.
            out.write_all(refusal.retry_frame().unwrap_or_default().as_bytes())?;
        }
        match (verdict, form) {
            (Ok(passed), _) => {
                for remark in passed.remarks() {
                    say_verbatim(format_remark(remark, &passed, form));
                }
                out.write_all(passed.frame().as_bytes())?;
            }
            (Err(refusal), Refusals::Text) => say_verbatim(format!(
                "withheld the event on line {}: {refusal}",
                refusal.place().line.unwrap_or_default()
            )),
            (Err(refusal), Refusals::Json) => say_verbatim(refusal.to_json()),
            (Err(refusal), Refusals::Event) => out.write_all(refusal.frame().as_bytes())?,
        }
    }
    out.flush()
}

fn format_remark(remark: &Remark, passed: &Passed, form: Refusals) -> String {
    match form {
        Refusals::Json => remark.to_json(passed.place()).to_string(),
        _ => format!("warning for the event on line {}: {remark}", passed.place().line.unwrap_or_default()),
    }
}
