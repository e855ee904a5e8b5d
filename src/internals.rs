//! What the fuzz targets and benchmarks reach for. Not an API.

pub use time::Date;

pub use crate::admission::{Admission, Route};
pub use crate::policy::{Enforcement, Flags, Policy};
#[cfg(feature = "cli")]
pub use crate::server::{connections::serve, listen::Listen};
pub use crate::value::syntax::{Braces, prompt_braces, selector_fault};

#[cfg(feature = "cli")]
pub fn tls_from_files(chain: &str, key: &str) -> anyhow::Result<std::sync::Arc<crate::tls::Tls>> {
    let tls = std::sync::Arc::new(crate::tls::Tls::new(&mut Default::default()));
    tokio::spawn(crate::tls::files::follow_pair(tls.clone(), chain.into(), key.into())?);
    Ok(tls)
}

/// Every object of a manifest as we read it, unless we say that kubectl cannot read it.
pub fn objects(text: &str) -> Result<Vec<serde_json::Value>, String> {
    use crate::value::file::{Found, read};
    let (mut objects, mut fault) = (Vec::new(), None);
    let result = read(text, &mut |found| match found {
        Found::Object { document, .. } => objects.push(document.root().to_value()),
        Found::Unportable(found) => _ = fault.get_or_insert(found),
    });
    result.err().or(fault).map_or(Ok(objects), |fault| Err(fault.problem))
}

/// What `agentui migrate` prints, unless it refuses.
pub fn migrate(text: &str, catalog: &crate::Catalog) -> Option<String> {
    crate::edit::migrate::migrate(&crate::workspace::File::new("", text), catalog).ok().map(|migrated| migrated.text)
}

/// Whether `agentui check` would fail a manifest under this policy.
pub fn check_denies(text: &str, catalog: &crate::Catalog, policy: &Policy) -> bool {
    let (unit, file) = crate::workspace::Unit::of_text(text);
    let mut is_denied = false;
    let context = crate::judge::Context { policy, ..crate::judge::Context::new(catalog) };
    unit.check_file(&file, context, &mut |checked| is_denied |= checked.report.fails_file());
    is_denied
}

#[cfg(feature = "cli")]
pub use crate::cluster::observer::counts_as_denied as observer_denies;
