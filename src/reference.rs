//! Keeps the reference pages in step with the code. `UPDATE_DOCS=1 cargo test docs` rewrites them.

use std::path::Path;

use crate::catalog::{Catalog, describe};
use crate::finding::Code;

const MARK: &str = "<!-- The rest is generated: UPDATE_DOCS=1 cargo test docs -->\n";

#[track_caller]
fn assert_generated(page: &str, generated: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(page);
    let text = std::fs::read_to_string(&path).unwrap();
    let wanted = format!("{}{MARK}{generated}", text.split_once(MARK).unwrap().0);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, wanted).unwrap();
    }
    assert!(text == wanted, "{page} is out of date; run UPDATE_DOCS=1 cargo test docs");
}

#[test]
fn the_docs_page_on_findings_lists_every_code() {
    let rows = Code::ALL
        .iter()
        .map(|code| format!("| `{}` | {} | {} |\n", code.as_str(), code.severity().as_str(), code.meaning()));
    assert_generated(
        "docs/findings.md",
        &format!("\n| Code | Severity | Meaning |\n|---|---|---|\n{}", rows.collect::<String>()),
    );
}

#[test]
fn the_docs_page_on_components_lists_every_prop() {
    let mut text = String::new();
    for component in Catalog::builtin().components() {
        let container = if component.is_container { " A container." } else { "" };
        text += &format!(
            "\n### `{}`\n\n{}{container}\n\n| Prop | Type | About |\n|---|---|---|\n",
            component.name, component.description
        );
        text.extend(
            describe::rows(&component.props)
                .iter()
                .map(|row| format!("| `{}` | `{}` | {} |\n", row.name, row.kind, row.about)),
        );
    }
    assert_generated("docs/components.md", &text);
}
