//! What the project's own tests, benchmarks and fuzz targets reach for. Not an API.

use serde_json::Value;

use crate::Catalog;
use crate::json::Document;
use crate::validate::{Origin, analyze};

pub fn breaks_crd_schema(spec: &Value) -> bool {
    crate::validate::breaks_crd_schema(Document::of(spec).root())
}

pub fn hook_names(spec: &Value, catalog: &Catalog) -> Vec<String> {
    let document = Document::of(spec);
    analyze(document.root(), catalog, Origin::File).hooks.iter().map(|hook| hook.name.to_owned()).collect()
}
