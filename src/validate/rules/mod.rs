//! The rules, one subject a file.

mod actions;
pub mod bindings;
pub mod declarations;
mod forms;
pub mod hooks;
mod limits;
pub mod nesting;
pub mod page;
mod placeholders;
mod props;
mod tools;
mod unused;
