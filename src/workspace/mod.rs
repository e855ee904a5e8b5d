//! Files, and the units that they form. It is pure: every command hands it texts, and gets findings with places.
//!
//! A [`File`] is one text under its name. A [`Unit`] is a set of files whose objects are applied together. Each unit
//! is judged alone, so a page sees only the classes and servers of its own unit.

mod check;
mod file;
mod fixable;
mod inventory;
mod names;
mod origins;
pub mod questions;
mod references;
mod shared;
mod surroundings;
mod unit;
mod unsaved;

pub use check::{CheckedObject, check, judge_alone};
pub use file::{File, Object, Remainder, State};
pub use names::{Name, NameKind, NameTable};
pub use origins::Origins;
pub use shared::SharedFindings;
pub use surroundings::Surroundings;
pub use unit::{Parts, Unit, UnitPage};
