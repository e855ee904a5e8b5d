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
mod repeats;
mod splice;

pub use check::{Checked, Remainder, Session, check, checked_pages, only_page};
pub use diagnostic::Diagnostic;
pub use fix::{Fixed, fix, fix_unless_allowed};
pub use objects::mentions_us;
