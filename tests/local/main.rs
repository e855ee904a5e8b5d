//! Tests that need nothing but Rust.

#[path = "../harness/mod.rs"]
mod harness;

mod admission;
mod catalog;
mod check;
mod conformance;
mod diagnostics;
mod docs;
mod gate;
mod install;
mod migrate;
mod operation;
mod pages;
mod properties;
mod tls;
mod transport;
