//! Everything that talks to the Kubernetes API.

pub mod certificates;
pub mod classes;
mod object;
pub mod observer;
pub mod self_test;
mod status;
mod stored;

use anyhow::Context;

/// The account of the Pod, or else the current context of `KUBECONFIG`.
pub async fn connect() -> anyhow::Result<kube::Client> {
    let mut config = kube::Config::infer().await.context("found neither a kubeconfig nor a Pod's service account")?;
    // Every caller has its own loop, and must hear of a failure rather than wait out retries.
    config.default_retry = false;
    Ok(config.try_into()?)
}

/// Lets a loop report a lasting last_error once rather than on every turn.
#[derive(Default)]
struct LastError(Option<String>);

impl LastError {
    fn is_new(&mut self, last_error: &str) -> bool {
        self.0.replace(last_error.to_owned()).is_none_or(|last| last != last_error)
    }

    /// True if there was one.
    fn clear(&mut self) -> bool {
        self.0.take().is_some()
    }
}

/// The API could not answer, which says nothing about what it was asked.
#[derive(Debug)]
struct Outage(String);

impl std::fmt::Display for Outage {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

/// The apiserver's own words where it answered, and else the whole chain of causes.
fn explain(error: kube::Error) -> anyhow::Error {
    let kube::Error::Api(status) = error else {
        return anyhow::Error::msg(Outage(format!("{:#}", anyhow::Error::from(error))));
    };
    let words = format!("{} (HTTP {})", status.message.trim(), status.code);
    if matches!(status.code, 429 | 500..) { anyhow::Error::msg(Outage(words)) } else { anyhow::Error::msg(words) }
}
