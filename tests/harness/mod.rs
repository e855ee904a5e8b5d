//! Runs the product as its users do. Shared by the tests, the demo and the benchmarks.
//!
//! Everything listens and connects on loopback only.

// Each of those programs uses a different part.
#![allow(dead_code)]

pub mod cluster;
pub mod costly;
pub mod costly_bundles;
pub mod editor;
pub mod folder;
pub mod http;
pub mod mcp;
pub mod pki;
pub mod process;
pub mod proxy;
pub mod release;
pub mod reviews;
pub mod service;
pub mod tools;
pub mod webhook;
pub mod writer;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

pub fn project_file(relative: &str) -> String {
    std::fs::read_to_string(project_path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}"))
}

#[track_caller]
pub fn wait_for<T>(what: &str, attempt: impl FnMut() -> Option<T>) -> T {
    wait_up_to(PATIENCE, what, attempt)
}

#[track_caller]
pub fn wait_up_to<T>(patience: Duration, what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(start.elapsed() < patience, "gave up waiting for {what}");
        std::thread::sleep((start.elapsed() / 10).clamp(Duration::from_millis(1), Duration::from_millis(200)));
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}
