//! Tests that need nothing but Rust.

#[path = "../harness/mod.rs"]
mod harness;

mod admission;
mod advice;
mod agents;
mod brief;
mod bundles;
mod bundles_in_files;
mod bundles_in_fills;
mod catalog;
mod check;
mod conformance;
mod diagnostics;
mod docs;
mod excuses;
mod faults;
mod fix;
mod fix_properties;
mod folders;
mod gate;
mod gate_fills;
mod gate_framing;
mod gate_repairs;
mod init;
mod install;
mod layers;
mod layouts;
mod levels;
mod migrate;
mod operation;
mod pages;
mod parallel;
mod platform;
mod policy;
mod preview;
mod properties;
mod sample_data;
mod screen;
mod second_reader;
mod settings;
mod tls;
mod transport;
mod writing;
