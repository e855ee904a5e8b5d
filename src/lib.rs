//! Checks AgentUI pages. The `agentui` binary is built on this library.
//!
//! ```
//! use agentui_webhook::{Catalog, validate};
//!
//! let spec = serde_json::json!({"view": {"component": "ap:buton"}});
//! let report = validate(&spec, &Catalog::builtin());
//! assert!(!report.is_valid());
//! assert_eq!(report.findings()[0].message(), r#"unknown component "ap:buton"; did you mean "ap:button"?"#);
//! ```

mod admission;
mod catalog;
mod check;
mod cli;
mod cluster;
mod gate;
#[doc(hidden)]
pub mod internals;
mod json;
mod migrate;
mod resource;
mod server;
mod source;
mod text;
mod tls;
mod validate;

pub use catalog::Catalog;
pub use validate::code::Severity;
pub use validate::finding::{Finding, Report};

/// Finds every fault in the `spec` of an AgentUI, unknown fields included.
pub fn validate(spec: &serde_json::Value, catalog: &Catalog) -> Report {
    validate::analyze(json::Document::of(spec).root(), catalog, validate::Origin::File).report
}
