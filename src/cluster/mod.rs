//! Everything that talks to the Kubernetes API.

pub mod certificates;
pub mod classes;
mod object;
pub mod observer;
mod status;

use anyhow::Context;

/// The account of the Pod, or else the current context of `KUBECONFIG`.
pub async fn connect() -> anyhow::Result<kube::Client> {
    let mut config = kube::Config::infer().await.context("found neither a kubeconfig nor a Pod's service account")?;
    // Every caller has its own loop, and must hear of a failure rather than wait out retries.
    config.default_retry = false;
    Ok(config.try_into()?)
}

/// Lets a loop report a lasting trouble once rather than on every turn.
#[derive(Default)]
struct Trouble(Option<String>);

impl Trouble {
    fn is_news(&mut self, trouble: &str) -> bool {
        self.0.replace(trouble.to_owned()).is_none_or(|last| last != trouble)
    }

    /// True if there was one.
    fn clear(&mut self) -> bool {
        self.0.take().is_some()
    }
}

/// The apiserver's own words where it answered, and else the whole chain of causes.
fn explain(error: kube::Error) -> anyhow::Error {
    match error {
        kube::Error::Api(status) => anyhow::anyhow!("{} (HTTP {})", status.message.trim(), status.code),
        other => other.into(),
    }
}
