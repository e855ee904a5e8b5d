//! `agentui preview`: shows the pages in a file or folder in a browser, and follows their edits.
//!
//! The server checks and gates. All else happens in the browser, which asks whether anything has changed.

mod bundle;
mod dead_calls;
mod fills;
mod routes;
mod snapshot;
mod workspace;

pub use routes::router;
pub use workspace::{Files, Workspace};
