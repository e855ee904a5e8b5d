//! Whole files: checking their objects, fixing them and migrating them.

mod catalog;
mod check;
mod diagnostic;
mod envelope;
mod fix;
mod layout;
mod metadata;
pub mod migrate;
mod objects;
pub mod parts;
mod splice;

pub use check::{Checked, Session, check, checked_pages, only_page};
pub use diagnostic::Diagnostic;
pub use fix::{Fixed, fix, fix_unless_allowed};
