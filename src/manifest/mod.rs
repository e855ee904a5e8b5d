//! The text of a manifest: its objects, the places of findings in it, and edits of it.

mod catalog;
mod diagnostic;
pub mod layout;
pub mod objects;
mod splice;

pub use diagnostic::{Diagnostic, Site};
