//! `agentui preview`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};

use super::daemon::bind;
use super::output::{Reported, say};
use super::project::{ProjectArgs, Resolved};
use crate::files::source::STDIN;
use crate::preview::{Files, FixCommand, Session, router};
use crate::server::connections::serve;
use crate::server::listen::Listen;
use crate::text::file_name;

const DEFAULT_ADDRESS: &str = "127.0.0.1:4173";

#[derive(clap::Args)]
#[command(after_help = "Flags that are not given come from the nearest .agentui.yaml.")]
pub struct Args {
    /// A manifest, or a folder to search for them
    #[arg(value_name = "PATH", default_value = ".")]
    path: PathBuf,
    /// A loopback address, or only a port [default: 127.0.0.1:4173]
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<Listen>,
    /// A recorded stream of an agent's events, to fill the hooks
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// A JavaScript module that renders the components of --catalog
    #[arg(long, value_name = "FILE.js")]
    components: Option<PathBuf>,
    #[command(flatten)]
    project: ProjectArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let Resolved { options, criteria, file } = args.project.resolve(vec![args.path])?;
    let listen = match (args.listen, file.listen.as_deref().unwrap_or(DEFAULT_ADDRESS)) {
        (Some(listen), _) => listen,
        (None, written) => written.parse().map_err(|error| anyhow!("listen in .agentui.yaml is wrong: {error}"))?,
    };
    let listen = listen.on_loopback();
    ensure!(
        matches!(listen, Listen::Address(address) if address.ip().is_loopback()),
        "--listen {listen} is not on loopback; the preview has no login, so forward its port to reach it from elsewhere"
    );
    let files = Files {
        fix_command: FixCommand::new(args.project.flags_for_fixing(), &options),
        options,
        criteria,
        events: args.events.or(file.events),
        components: args.components.or(file.components),
    };
    let companions = files.criteria.paths().chain(&files.events).chain(&files.components);
    for file in files.options.paths.iter().chain(&files.options.bundle).chain(companions) {
        let is_stream = file == STDIN || file.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir());
        ensure!(
            !is_stream,
            "{} is not a file, and the preview reads its files again on each save",
            file_name(&file.to_string_lossy())
        );
    }
    let mut session = Session::open(files)?.map_err(|faults| Reported::all(&faults))?;

    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = bind(listen, "--listen")?;
        writeln!(io::stdout(), "http://{}/", listener.local_addr()?)?;
        let next = if session.list().is_empty() { "There is no AgentUI there yet" } else { "Open that address" };
        say(format_args!("{next}. Each save shows at once, and Ctrl-C stops the preview."));
        serve(listener, None, router(session), Default::default()).await;
        Ok(ExitCode::SUCCESS)
    })
}
