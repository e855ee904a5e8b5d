//! `agentui preview`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::daemon::bind;
use super::flags::{BundleArgs, CatalogArgs, ExcludeArgs, PolicyArgs};
use super::output::{Reported, render, say};
use crate::files::source::STDIN;
use crate::preview::{Files, Workspace, router};
use crate::server::connections::serve;
use crate::server::listen::Listen;
use crate::text::file_name;

#[derive(clap::Args)]
pub struct Args {
    /// A manifest, or a folder to search for them
    #[arg(value_name = "PATH", default_value = ".")]
    path: PathBuf,
    /// A loopback address, or only a port
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:4173")]
    listen: Listen,
    /// What tools, memories and artifacts give; without it, bindings show samples
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// A recorded stream of an agent's events, to fill the hooks
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// A JavaScript module that renders the components of --catalog
    #[arg(long, value_name = "FILE.js")]
    components: Option<PathBuf>,
    #[command(flatten)]
    bundle: BundleArgs,
    #[command(flatten)]
    exclude: ExcludeArgs,
    #[command(flatten)]
    catalog: CatalogArgs,
    #[command(flatten)]
    policy: PolicyArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let Args { path, listen, data, events, components, bundle, exclude, catalog, policy: PolicyArgs { policy } } = args;
    let listen = listen.on_loopback();
    ensure!(
        matches!(listen, Listen::Address(address) if address.ip().is_loopback()),
        "--listen {listen} is not on loopback; the preview has no login, so forward its port to reach it from elsewhere"
    );
    let companions = [&policy, &data, &events, &components].into_iter().flatten();
    for file in [&path].into_iter().chain(&bundle.bundle).chain(&catalog.files).chain(companions) {
        let is_stream = file == STDIN || file.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir());
        ensure!(
            !is_stream,
            "{} is not a file, and the preview reads its files again on each save",
            file_name(&file.to_string_lossy())
        );
    }
    let BundleArgs { bundle, namespace } = bundle;
    let files = Files {
        pages: path,
        exclude: exclude.parse()?,
        bundle,
        namespace,
        catalogs: catalog.files,
        policy,
        data,
        events,
        components,
    };
    let mut workspace = Workspace::open(files)
        .map_err(|faults| Reported(faults.iter().map(render).collect::<Vec<_>>().join("\n\n")))?;

    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = bind(listen, "--listen")?;
        writeln!(io::stdout(), "http://{}/", listener.local_addr()?)?;
        let next = if workspace.list().is_empty() { "There is no AgentUI there yet" } else { "Open that address" };
        say(format_args!("{next}. Each save shows at once, and Ctrl-C stops the preview."));
        serve(listener, None, router(workspace), Default::default()).await;
        Ok(ExitCode::SUCCESS)
    })
}
