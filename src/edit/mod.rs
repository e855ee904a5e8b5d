//! Rewrites manifests, and keeps every byte that need not change.

mod fix;
pub mod migrate;

pub use fix::{Fixed, fix, fix_in_units, splices_of_one_fix};
