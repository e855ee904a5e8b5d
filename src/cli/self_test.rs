//! `agentui self-test`, which `helm test` runs.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::cluster::connect;
use crate::cluster::self_test::send_faulty_page;

const RETRY: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    /// Where to try the write [default: that of the Pod or the kubeconfig]
    #[arg(long, value_name = "NAME", env = "AGENTUI_NAMESPACE")]
    namespace: Option<String>,
    /// How long to keep trying, since a new webhook or role takes a moment to count
    #[arg(long, value_name = "DURATION", env = "AGENTUI_WAIT", default_value = "30s", value_parser = humantime::parse_duration)]
    wait: Duration,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let outcome = tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let client = connect().await?;
        let start = Instant::now();
        let namespace = args.namespace.as_deref().unwrap_or(client.default_namespace());
        loop {
            match send_faulty_page(&client, namespace).await {
                Err(_) if start.elapsed() < args.wait => tokio::time::sleep(RETRY).await,
                outcome => return outcome,
            }
        }
    })?;
    writeln!(io::stdout(), "{outcome}")?;
    Ok(ExitCode::SUCCESS)
}
