//! Everything that talks to the Kubernetes API.

mod cache;
pub mod certificates;
mod connection;
mod kind;
pub mod observer;
pub mod self_test;
mod watch;
pub mod webhook_cache;

pub use connection::connect;

/// Lets a loop log a lasting error once, and not on every turn.
#[derive(Default)]
struct LastError(Option<String>);

impl LastError {
    /// Remembers an error, and says whether it differs from the last.
    fn is_new(&mut self, error: &str) -> bool {
        self.0.replace(error.to_owned()).is_none_or(|last| last != error)
    }

    /// Forgets the last error, and says whether there was one.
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

/// Returns the apiserver's own words where it answered, and else the whole chain of causes.
///
/// A failed connection, a 429 or a 5xx becomes an [`Outage`], which callers can tell from other errors.
fn explain(error: kube::Error) -> anyhow::Error {
    let kube::Error::Api(status) = error else {
        return anyhow::Error::msg(Outage(format!("{:#}", anyhow::Error::from(error))));
    };
    let words = format!("{} (HTTP {})", status.message.trim(), status.code);
    if matches!(status.code, 429 | 500..) { anyhow::Error::msg(Outage(words)) } else { anyhow::Error::msg(words) }
}
