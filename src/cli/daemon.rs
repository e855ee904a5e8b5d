//! What the long-running commands share: logs, the admin listener and the runtime.

use std::process::ExitCode;

use anyhow::{Context, Result};
use prometheus_client::registry::Registry;
use tokio::net::TcpListener;
use tracing_subscriber::EnvFilter;

use crate::logs::LogThread;
use crate::metrics;
use crate::server::lifecycle::Ending;
use crate::server::listen::Listen;

/// Each thread costs memory, and two already answer tens of thousands of reviews a second.
const MAX_THREADS: usize = 2;

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

#[derive(clap::Args)]
pub struct DaemonArgs {
    /// Where /healthz, /readyz and /metrics answer, over plain HTTP
    #[arg(long, value_name = "ADDRESS", env = "AGENTUI_ADMIN_LISTEN", default_value = ":8080")]
    pub admin_listen: Listen,
    /// The form of log lines on standard error; RUST_LOG filters them
    #[arg(long, value_enum, env = "AGENTUI_LOG_FORMAT", default_value = "text")]
    log_format: LogFormat,
}

impl DaemonArgs {
    /// Starts the log. The registry is made here, since the first metric is the log's own.
    pub fn start_logging(&self) -> Result<(Registry, LogThread)> {
        let mut registry = metrics::registry();
        let (writer, thread) = LogThread::start(&mut registry).context("cannot log to standard error")?;
        // kube repeats on every retry what we report once, and can log an object's text.
        let wanted = std::env::var("RUST_LOG").ok().filter(|filter| !filter.is_empty());
        let filter =
            EnvFilter::new(format!("kube_client=off,kube_runtime=off,{}", wanted.as_deref().unwrap_or("info")));
        let logs = tracing_subscriber::fmt().with_env_filter(filter).with_target(false).with_writer(writer);
        // Reporting a failed write would panic when standard error is closed.
        let logs = logs.log_internal_errors(false);
        match self.log_format {
            LogFormat::Text => logs.init(),
            LogFormat::Json => logs.json().flatten_event(true).init(),
        }
        // The default hook prints the panic's message, which may quote a page.
        std::panic::set_hook(Box::new(|panic| {
            tracing::error!(location = panic.location().map(ToString::to_string), "internal error");
        }));
        Ok((registry, thread))
    }
}

pub fn bind(address: Listen, flag: &str) -> Result<TcpListener> {
    address.bind().with_context(|| format!("cannot listen on {address} ({flag})"))
}

pub fn block_on(work: impl Future<Output = Result<Ending>>, log: LogThread) -> Result<ExitCode> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build()?;
    let ending = runtime.block_on(work);
    // Nothing is left to wait for, and a look-up of a name could keep its thread for long.
    runtime.shutdown_background();
    log.flush();
    Ok(if ending? == Ending::Signal { ExitCode::SUCCESS } else { super::FAILED.into() })
}
