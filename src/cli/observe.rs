//! `agentui observe`

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::daemon::{self, DaemonArgs};
use super::input::CatalogArgs;
use crate::cluster::classes::ClassCache;
use crate::cluster::observer::{Observer, ObserverMetrics};
use crate::metrics;
use crate::server::lifecycle::Lifecycle;
use crate::server::{admin, connections};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    catalog: CatalogArgs,
    #[command(flatten)]
    daemon: DaemonArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    args.daemon.start_logging();
    daemon::block_on(observe(args))
}

async fn observe(args: Args) -> Result<()> {
    let lifecycle = Arc::new(Lifecycle::default());
    let signals = lifecycle.stop_on_signal(Duration::ZERO)?;
    let mut registry = metrics::registry();
    let observer = Arc::new(Observer {
        catalog: args.catalog.load_and_log()?,
        client: crate::cluster::connect().await?,
        classes: ClassCache::new(&mut registry),
        metrics: ObserverMetrics::register(&mut registry),
        has_listed_pages: false.into(),
    });
    let listener = daemon::bind(args.daemon.admin_listen, "--admin-listen")?;
    tracing::info!(version = env!("CARGO_PKG_VERSION"), admin = %listener.local_addr()?, "listening");
    let admin = admin::router(registry, lifecycle.clone(), {
        let observer = observer.clone();
        move || observer.obstacle()
    });
    tokio::spawn(connections::serve(listener, None, admin, lifecycle.stop.clone()));
    // A write is one atomic call, so stopping in the middle of any loses nothing.
    tokio::select! {
        () = signals => Ok(()),
        () = observer.run() => anyhow::bail!("the controller stopped"),
    }
}
