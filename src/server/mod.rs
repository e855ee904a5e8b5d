//! HTTP and TLS around the admission logic.

pub mod admin;
mod body;
pub mod connections;
mod impacts;
pub mod lifecycle;
pub mod listen;
pub mod metrics;
pub mod reviews;
mod worker;
