//! What the project's own binary, tests, benchmarks and fuzz targets reach for. Not an API.

use std::sync::{Arc, LazyLock};

use serde_json::Value;

pub use crate::admission::{Enforcement, Policy, Route};
use crate::catalog::Catalog;
pub use crate::catalog::describe::rows as prop_rows;
use crate::check::Session;
pub use crate::cli::main;
use crate::gate::Target;
use crate::json::Document;
pub use crate::migrate::{slots_to_view, to_yaml};
pub use crate::server::connections::serve;
pub use crate::server::listen::Listen;
use crate::server::metrics::{self, TlsMetrics};
use crate::tls::{Tls, files};
pub use crate::validate::code::Code;
use crate::validate::finding::Finding;
pub use crate::validate::path::Step;
pub use crate::validate::syntax::{Braces, prompt_braces, selector_fault};
use crate::validate::{Origin, analyze};

pub fn breaks_crd_schema(spec: &Value) -> bool {
    crate::validate::breaks_crd_schema(Document::of(spec).root())
}

pub fn hook_names(spec: &Value, catalog: &Catalog) -> Vec<String> {
    let document = Document::of(spec);
    analyze(document.root(), catalog, Origin::File).hooks.iter().map(|hook| hook.name.to_owned()).collect()
}

pub fn steps(finding: &Finding) -> &[Step] {
    &finding.field.0
}

pub fn components(catalog: &Catalog) -> impl Iterator<Item = &crate::catalog::Component> {
    catalog.components()
}

/// The built-in catalog with a user's file on top.
pub fn extended_catalog(text: &str) -> Option<Catalog> {
    static BUILTIN: LazyLock<Catalog> = LazyLock::new(Catalog::builtin);
    let mut catalog = BUILTIN.clone();
    catalog.extend(text).ok().map(|()| catalog)
}

/// Each object of a manifest file, with its findings. `None` if the file is unreadable.
pub fn check_manifest(text: &str, catalog: &Catalog) -> Option<Vec<(Value, Vec<Finding>)>> {
    let mut objects = Vec::new();
    let result = Session::new(catalog).check_text(&"input".into(), text, &mut |object, checked| {
        let findings = checked.into_iter().flat_map(|page| page.diagnostics).map(|diagnostic| diagnostic.finding);
        objects.push((serde_json::to_value(object).unwrap_or_default(), findings.collect()));
    });
    result.ok().map(|()| objects)
}

/// What `agentui gate` lets through, and how many events it withholds.
pub fn gate(stream: &[u8], catalog: &Catalog) -> std::io::Result<(Vec<u8>, usize)> {
    let (mut output, mut withheld) = (Vec::new(), 0);
    crate::gate::filter(stream, &mut output, &mut Target::anywhere(catalog), |_, _| withheld += 1)?;
    Ok((output, withheld))
}

pub fn tls_from_files(chain: &str, key: &str) -> anyhow::Result<Arc<Tls>> {
    let tls = Arc::new(Tls::new(TlsMetrics::register(&mut metrics::registry())));
    files::follow_pair(tls.clone(), chain.into(), key.into())?;
    Ok(tls)
}
