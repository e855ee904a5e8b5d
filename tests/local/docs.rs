//! Keeps the reference pages in step with the code. `UPDATE_DOCS=1 cargo test docs` rewrites them.

use agentui_webhook::Catalog;
use agentui_webhook::internals::{Code, components, extended_catalog, prop_rows};

use crate::harness::process::{agentui, run};
use crate::harness::webhook::Webhook;
use crate::harness::{assert_has, project_file, project_path};

const MARK: &str = "<!-- The rest is generated: UPDATE_DOCS=1 cargo test docs -->\n";

#[track_caller]
fn assert_generated(page: &str, generated: &str) {
    let text = project_file(page);
    let wanted = format!("{}{MARK}{generated}", text.split_once(MARK).unwrap().0);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(project_path(page), wanted).unwrap();
    }
    assert!(text == wanted, "{page} is out of date; run UPDATE_DOCS=1 cargo test docs");
}

#[test]
fn the_page_on_findings_lists_every_code() {
    let rows = Code::ALL
        .iter()
        .map(|code| format!("| `{}` | {} | {} |\n", code.as_str(), code.severity().as_str(), code.meaning()));
    assert_generated(
        "docs/findings.md",
        &format!("\n| Code | Severity | Meaning |\n|---|---|---|\n{}", rows.collect::<String>()),
    );
}

#[test]
fn the_page_on_components_lists_every_prop() {
    let mut text = String::new();
    for component in components(&Catalog::builtin()) {
        let container = if component.is_container { " A container." } else { "" };
        text += &format!(
            "\n### `{}`\n\n{}{container}\n\n| Prop | Type | About |\n|---|---|---|\n",
            component.name, component.description
        );
        text.extend(
            prop_rows(&component.props)
                .iter()
                .map(|row| format!("| `{}` | `{}` | {} |\n", row.name, row.kind, row.about)),
        );
    }
    assert_generated("docs/components.md", &text);
}

#[test]
fn every_flag_of_serve_has_a_variable_and_is_documented() {
    let (help, page) = (run(agentui().args(["serve", "--help"]), "").ok(), project_file("docs/webhook.md"));
    let flags: Vec<_> = help.lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next()).collect();
    assert!(flags.len() > 10);
    for flag in flags {
        assert_has(&help, &format!("[env: AGENTUI_{}=", flag.to_uppercase().replace('-', "_")));
        assert_has(&page, &format!("`--{flag}`"));
    }
}

#[test]
fn every_metric_of_serve_is_documented() {
    let webhook = Webhook::start_with(|command| command.arg("--grants").env("KUBECONFIG", "no-such-file"));
    webhook.ask("validate", crate::harness::reviews::create(&crate::harness::reviews::bad_spec()));
    let (metrics, page) = (webhook.admin.metrics(), project_file("docs/operations.md"));
    let names: Vec<_> = metrics.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.split(' ').next()).collect();
    assert!(names.len() > 5);
    names.iter().for_each(|name| assert_has(&page, &format!("| `{name}")));
}

#[test]
fn the_catalog_in_the_docs_loads() {
    let page = project_file("docs/catalogs.md");
    assert!(extended_catalog(page.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap()).is_some());
}
