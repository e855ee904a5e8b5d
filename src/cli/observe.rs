//! `agentui observe`

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use bytesize::ByteSize;
use clap::builder::BoolishValueParser;
use prometheus_client::registry::Registry;

use super::daemon::{self, DaemonArgs};
use super::flags::{CatalogArgs, ClusterPolicyArgs};
use crate::cluster::connect;
use crate::cluster::observer::{Observer, Options};
use crate::server::lifecycle::{Ending, Lifecycle};
use crate::server::{admin, connections};

#[derive(clap::Args)]
pub struct Args {
    /// Write no status, as is needed beside the platform's controller
    #[arg(long, env = "AGENTUI_READ_ONLY", value_parser = BoolishValueParser::new())]
    read_only: bool,
    /// Keep a policy report for each page with findings
    #[arg(long, env = "AGENTUI_REPORTS", value_parser = BoolishValueParser::new())]
    reports: bool,
    /// The memory for watched objects; past it, the largest namespaces are not observed
    #[arg(long, value_name = "SIZE", env = "AGENTUI_CACHE_SIZE", default_value = "128MiB")]
    cache_size: ByteSize,
    #[command(flatten)]
    policy: ClusterPolicyArgs,
    #[command(flatten)]
    catalog: CatalogArgs,
    #[command(flatten)]
    daemon: DaemonArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (registry, log) = args.daemon.start_logging()?;
    daemon::block_on(observe(args, registry), log)
}

async fn observe(args: Args, mut registry: Registry) -> Result<Ending> {
    let lifecycle = Arc::new(Lifecycle::default());
    let ending = lifecycle.ending(Duration::ZERO)?;
    let policy = args.policy.load(false, &mut registry)?;
    let catalog = args.catalog.load_and_log()?;
    let client = connect().await?;
    let cache_budget = usize::try_from(args.cache_size.as_u64())?;
    let options = Options { writes_status: !args.read_only, writes_reports: args.reports, cache_budget };
    let observer = Arc::new(Observer::new(&options, policy, catalog, &mut registry));
    let listener = daemon::bind(args.daemon.admin_listen, "--admin-listen")?;
    tracing::info!(version = env!("CARGO_PKG_VERSION"), admin = %listener.local_addr()?, "listening");
    let admin = admin::router(registry, lifecycle.clone(), {
        let observer = observer.clone();
        move || observer.obstacle()
    });
    lifecycle.supervise("admin port", connections::serve(listener, None, admin, lifecycle.stop.clone()));
    // A write is one atomic call, so stopping in the middle of any loses nothing.
    lifecycle.supervise_on_thread("observer", || observer.run(client))?;
    Ok(ending.await)
}
