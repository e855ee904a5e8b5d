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
    let mut objects = Vec::new();
    let mut fault = None;
    let result = read(text, &mut |found| match found {
        Found::Object { document, .. } => objects.push(document.root().to_value()),
        Found::Unportable(found) => _ = fault.get_or_insert(found),
    });
    result.err().or(fault).map_or(Ok(objects), |fault| Err(fault.problem))
}

/// Returns what `agentui migrate` prints, unless it refuses.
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

/// Returns how many agents a packed one holds, with its dependencies.
#[cfg(feature = "authoring")]
pub fn packed_agents(bytes: &[u8]) -> anyhow::Result<usize> {
    Ok(crate::project::archive::agents("", bytes)?.len())
}

#[cfg(feature = "cli")]
pub fn read_settings(text: &str) -> Result<(), String> {
    let read = crate::project::settings_file::SettingsFile::read(text, std::path::Path::new("/nonexistent"));
    read.map(drop).map_err(|error| format!("{}; {}", error.problem, error.help))
}

/// Returns the findings of a manifest whose MCPServer has this tool list, or none if the list cannot be read.
pub fn check_with_tool_list(text: &str, server: &str, list: &str, catalog: &crate::Catalog) -> Vec<crate::Diagnostic> {
    use crate::workspace::{File, Parts, Unit};
    let Ok(recording) = crate::bundle::Recording::read(list) else { return Vec::new() };
    let name = crate::resource::ObjectName { namespace: String::new(), name: server.into() };
    let file = std::sync::Arc::new(File::new("", text));
    let recordings = [(name, recording.into())].into_iter().collect();
    let unit = Unit::new(Parts { files: vec![file.clone()], recordings, ..Parts::default() }, &Default::default());
    let mut found = Vec::new();
    unit.check_file(&file, crate::judge::Context::new(catalog), &mut |checked| found.extend(checked.diagnostics));
    found
}
