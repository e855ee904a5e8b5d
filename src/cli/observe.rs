//! `agentui observe`

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::builder::BoolishValueParser;
use prometheus_client::registry::Registry;

use super::daemon::{self, DaemonArgs};
use super::flags::{CatalogArgs, ClusterPolicyArgs};
use crate::cluster::Connection;
use crate::cluster::observer::{Duties, Observer};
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
    let (catalog, connection) = (args.catalog.load_and_log()?, Connection::open().await?);
    let duties = Duties { status: !args.read_only, reports: args.reports };
    let observer = Arc::new(Observer::new(duties, policy, &mut registry));
    let work = observer.clone().run(connection, catalog);
    let listener = daemon::bind(args.daemon.admin_listen, "--admin-listen")?;
    tracing::info!(version = env!("CARGO_PKG_VERSION"), admin = %listener.local_addr()?, "listening");
    let admin = admin::router(registry, lifecycle.clone(), move || observer.obstacle());
    lifecycle.supervise("admin port", connections::serve(listener, None, admin, lifecycle.stop.clone()));
    // A write is one atomic call, so stopping in the middle of any loses nothing.
    lifecycle.supervise("observer", work);
    Ok(ending.await)
}
