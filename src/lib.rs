//! Checks AgentUI pages, fixes their manifests, and gates the events that fill them.
//!
//! ```
//! use agentui_webhook::{Catalog, validate};
//!
//! let spec = serde_json::json!({"view": {"component": "ap:buton"}});
//! let report = validate(&spec, &Catalog::builtin());
//! assert!(!report.is_valid());
//! assert_eq!(report.findings()[0].message(), r#"unknown component "ap:buton"; did you mean "ap:button"?"#);
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Add components | [`Catalog::with`] |
//! | Check a `spec`, or a manifest's text | [`validate`], [`check`] |
//! | Read a fix, or apply all of them | [`Finding::fix`], [`fix`] |
//! | Filter an agent's events | [`Gate`] |
//! | Render what passed in a browser | `renderer_file`, with the feature `renderer` |
//!
//! The default features add the `agentui` binary with its servers and its Kubernetes client.
//! Without them, nothing here is async or touches a file, clock or network.

// Some of the core serves only the binary.
#![cfg_attr(not(feature = "preview"), allow(dead_code, unused_imports))]

// Each module imports only from those above it.
mod heap;
mod resource;
mod text;

mod value;

mod finding;

mod settings;

mod catalog;
mod policy;

mod page;

mod bundle;

mod rules;

mod judge;

mod manifest;

mod workspace;

mod edit;

mod gate;

mod admission;

#[cfg(feature = "cli")]
mod brief;

#[cfg(feature = "renderer")]
mod renderer;

#[cfg(feature = "cli")]
mod clock;

#[cfg(feature = "cli")]
mod files;

#[cfg(feature = "cli")]
mod project;

#[cfg(feature = "cli")]
mod metrics;

#[cfg(feature = "cli")]
mod logs;

#[cfg(feature = "cli")]
mod tls;

#[cfg(feature = "cli")]
mod cluster;

#[cfg(feature = "cli")]
mod server;

#[cfg(feature = "preview")]
mod preview;

#[cfg(feature = "authoring")]
mod record;

#[cfg(feature = "authoring")]
mod describe;

#[cfg(feature = "authoring")]
mod lsp;

#[cfg(feature = "cli")]
mod cli;

#[cfg(test)]
mod reference;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct LibraryPage;

#[doc(hidden)]
pub mod internals;

pub use catalog::Catalog;
#[cfg(feature = "cli")]
pub use cli::run;
pub use edit::{Fixed, fix};
pub use finding::{Finding, Fix, Report, Safety, Severity};
pub use gate::{Gate, Passed, Refusal, Remark, UnknownProps};
pub use manifest::Diagnostic;
#[cfg(feature = "renderer")]
pub use renderer::renderer_file;
pub use workspace::check;

/// Finds every fault in the `spec` of an AgentUI, unknown fields included.
pub fn validate(spec: &serde_json::Value, catalog: &Catalog) -> Report {
    let document = value::Document::of_spec(spec);
    judge::check(rules::Input::Spec(document.root()), &judge::Context::new(catalog), finding::Detail::Fixes).report
}
