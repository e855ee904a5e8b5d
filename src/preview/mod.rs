//! `agentui preview`: shows the pages in a file or folder in a browser, and follows their edits.
//!
//! The server checks and gates. All else happens in the browser, which asks whether anything has changed.

mod dead_calls;
mod fills;
mod fix_command;
mod routes;
mod session;
mod snapshot;

pub use fix_command::FixCommand;
pub use routes::router;
pub use session::{Files, Session};
