//! `make bench`. docs/performance.md explains each table.

#[path = "../../tests/harness/mod.rs"]
mod harness;

mod bundles;
mod check;
mod cluster;
mod commands;
mod constant;
mod cpu;
mod editor;
mod growth;
mod memory;
mod pages;
mod policy;
mod recovery;
mod units;

use std::time::{Duration, Instant};

fn main() {
    let args: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    if let [mode, chain, key] = &args[..]
        && mode == constant::MODE
    {
        return constant::serve(chain, key);
    }
    let parts: [(&str, fn()); 12] = [
        ("cpu", cpu::run),
        ("baseline", cpu::against_baseline),
        ("growth", growth::run),
        ("check", check::run),
        ("units", units::run),
        ("editor", editor::run),
        ("memory", memory::run),
        ("cluster", cluster::latency),
        ("bundles", bundles::run),
        ("policy", policy::run),
        ("observer", cluster::observer),
        ("recovery", recovery::run),
    ];
    if let Some(unknown) = args.iter().find(|arg| parts.iter().all(|(name, _)| name != arg)) {
        panic!("there is no part named {unknown}; use {}", parts.map(|(name, _)| name).join(", "));
    }
    for (name, part) in parts.into_iter().filter(|(name, _)| args.is_empty() || args.iter().any(|arg| arg == name)) {
        println!("\n## {name}\n");
        part();
    }
}

/// A second binary to measure beside ours, such as the last release.
fn baseline() -> Option<std::ffi::OsString> {
    std::env::var_os("BASELINE").filter(|path| !path.is_empty())
}

fn heading(columns: &[&str]) {
    println!("| {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len() - 1));
}

/// The value below which `share` of the samples lie.
fn quantile(samples: &[f64], share: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

fn median(samples: &[f64]) -> f64 {
    quantile(samples, 0.5)
}

fn millis(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}

/// Milliseconds.
fn timed(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    millis(start.elapsed())
}
