//! `make test-dist`: the files of `make dist`, used as they would be on a machine with no checkout and no Rust.

#[path = "../harness/mod.rs"]
mod harness;

mod files;

/// `make test` skips these by this name.
mod released {
    mod action;
    mod archive;
    mod registry;
    mod wheel;
}
