//! Whole files: checking their objects, fixing them and migrating them.

mod catalog;
mod check;
mod dependents;
mod diagnostic;
mod fix;
mod inventory;
mod layout;
pub mod migrate;
mod objects;
mod parsed;
mod splice;

pub use check::{CheckedPage, Checker, Remainder, check};
pub use dependents::Dependents;
pub use diagnostic::{Diagnostic, Site};
pub use fix::{Fixed, fix, fix_in_context};
pub use inventory::Inventory;
pub use objects::{mentions_neighbours, mentions_us};
pub use parsed::{Parsed, Survey};
