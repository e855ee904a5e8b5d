//! Keeps the reference pages in step with the code. `UPDATE_DOCS=1 cargo test docs` rewrites them.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use crate::bundle::Recording;
use crate::catalog::{Catalog, describe};
use crate::finding::explain::{Example, Explanation, Form};
use crate::finding::{Code, Detail};
use crate::gate::Gate;
use crate::judge::{self, Context};
use crate::page::Samples;
use crate::policy::Levels;
use crate::resource::{API_VERSION, ObjectName};
use crate::rules::Input;
use crate::value::file::read_all;
use crate::value::yaml::write::inline;
use crate::value::{Document, Json};
use crate::workspace::{File, Parts, Unit, check};

const MARK: &str = "<!-- The rest is generated: UPDATE_DOCS=1 cargo test docs -->\n";

/// No single manifest can show these.
const WITHOUT_EXAMPLE: &[Code] = &[
    Code::InternalError,
    Code::InvalidAgent,
    Code::NotPacked,
    Code::ClassUnknown,
    Code::BundleNotChecked,
    Code::NotRendered,
    Code::FileNotChecked,
    Code::SetAtInstall,
    Code::PolicyFile,
    Code::CallNotChecked,
    Code::UnusedData,
];

fn path_of(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(file)
}

#[track_caller]
fn assert_generated(page: &str, generated: &str) {
    let text = fs::read_to_string(path_of(page)).unwrap();
    assert_file(page, &format!("{}{MARK}{generated}", text.split_once(MARK).unwrap().0));
}

#[track_caller]
fn assert_file(file: &str, wanted: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(path_of(file), wanted).unwrap();
    }
    assert!(
        fs::read_to_string(path_of(file)).unwrap() == wanted,
        "{file} is out of date; run UPDATE_DOCS=1 cargo test docs"
    );
}

#[test]
fn the_docs_page_on_findings_explains_every_code() {
    let mut text = String::from("\n| Code | Severity | Meaning |\n|---|---|---|\n");
    for code in Code::ALL {
        let name = code.as_str();
        let group = code.group().map(|group| format!(", `{}`", group.as_str())).unwrap_or_default();
        text += &format!(
            "| [`{name}`](#{name}) | {}{group} | {} |\n",
            code.severity().as_str(),
            code.explanation().meaning
        );
    }
    for code in Code::ALL {
        let Explanation { meaning, why, example } = code.explanation();
        text += &format!("\n### {}\n\n{meaning} {why}\n", code.as_str());
        if let Some(Example { form, wrong, right }) = example {
            let page = match form {
                Form::Event(page) => format!("# The page\n{page}\n"),
                Form::WithData(data) => format!("# The data\n{data}\n"),
                Form::WithCatalog(catalog) => format!("# The catalog\n{catalog}\n"),
                Form::Beside(objects) => format!("# Beside\n{objects}\n"),
                Form::WithServer { server, tool_list } => {
                    let list = tool_list.map(|list| format!("# The tool list\n{list}\n")).unwrap_or_default();
                    format!("# The tools of the MCPServer\n{server}\n{list}")
                }
                Form::ServerTools(list) => format!("# The tool list\n{list}\n"),
                Form::Spec | Form::Manifest => String::new(),
            };
            text += &format!("\n```yaml\n{page}# Wrong\n{wrong}\n# Right\n{right}```\n");
        }
    }
    assert_generated("docs/findings.md", &text);
}

fn codes_of(form: Form, example: &str) -> Vec<&'static str> {
    let catalog = match form {
        Form::WithCatalog(file) => Catalog::builtin().with(file).unwrap(),
        _ => Catalog::builtin(),
    };
    let manifest = |spec: &str| {
        let spec: String = spec.lines().map(|line| format!("  {line}\n")).collect();
        format!("apiVersion: {API_VERSION}\nkind: AgentUI\nmetadata: {{name: example}}\nspec:\n{spec}")
    };
    let text = match form {
        Form::Spec | Form::WithCatalog(_) => manifest(example),
        Form::Manifest => example.to_owned(),
        Form::Beside(objects) => format!("{objects}---\n{example}"),
        Form::WithData(data) => {
            let samples = Samples::read(data).unwrap();
            let spec = read_all(example).unwrap()[0].root().to_value();
            let context = Context { samples: Some(&samples), ..Context::new(&catalog) };
            let report = judge::check(Input::Spec(Document::of_spec(&spec).root()), &context, Detail::Fixes).report;
            return report.findings().iter().map(|finding| finding.code()).collect();
        }
        Form::WithServer { server, tool_list } => return codes_with_server(&manifest(example), server, tool_list),
        Form::ServerTools(tool_list) => {
            let tools = example.trim_start_matches("tools:");
            return codes_with_server(&manifest("view: {component: ap:text}"), tools, Some(tool_list));
        }
        Form::Event(spec) => {
            let verdict = Gate::for_hook(&catalog, &manifest(spec), "main").unwrap().admit(example);
            assert!(verdict.as_ref().map_or(true, |passed| passed.remarks().is_empty()), "{verdict:?}");
            return verdict.err().iter().flat_map(|refusal| refusal.findings()).map(|finding| finding.code()).collect();
        }
    };
    let mut codes: Vec<_> = check(&text, &catalog).iter().map(|found| found.finding().code()).collect();
    codes.dedup();
    codes
}

fn codes_with_server(page: &str, tools: &str, tool_list: Option<&str>) -> Vec<&'static str> {
    let tools = read_all(tools).unwrap()[0].root().to_value();
    let granted = read_all(page).unwrap()[0].root().get("spec").get("tools").to_value();
    let class =
        json!({"mcpServers": [{"name": "desk", "ref": "api"}], "agentUI": {"ref": "example", "grantedTools": granted}});
    let server = json!({"mcpUiAppTools": {"enabled": true}, "tools": tools});
    let object =
        |kind, spec| json!({"apiVersion": API_VERSION, "kind": kind, "metadata": {"name": "api"}, "spec": spec});
    let text = format!("{page}---\n{}\n---\n{}", object("AgentClass", class), object("MCPServer", server));
    let file = Arc::new(File::new("", text));
    let name = ObjectName { namespace: String::new(), name: "api".into() };
    let recordings = tool_list.map(|list| (name, Arc::new(Recording::read(list).unwrap()))).into_iter().collect();
    let unit = Unit::new(Parts { files: vec![file.clone()], recordings, ..Parts::default() }, &Default::default());
    let mut codes = Vec::new();
    unit.check_file(&file, Context::new(&Catalog::builtin()), &mut |checked| {
        codes.extend(checked.diagnostics.iter().map(|found| found.finding().code()));
    });
    codes
}

#[test]
fn each_wrong_example_gives_its_code_alone_and_each_right_one_nothing() {
    let mut faults = Vec::new();
    for code in Code::ALL {
        let name = code.as_str();
        let Explanation { meaning, why, example } = code.explanation();
        assert!(!meaning.is_empty() && !why.is_empty(), "{name} has no explanation");
        assert_eq!(example.is_none(), WITHOUT_EXAMPLE.contains(code), "{name}");
        if let Some(Example { form, wrong, right }) = example {
            let expected = if *code == Code::MoreFindings { vec!["unknown-component", name] } else { vec![name] };
            let found = [wrong, right].map(|example| codes_of(form, example));
            faults.extend((found != [expected, Vec::new()]).then(|| format!("{name}: {found:?}")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_chart_takes_the_names_that_deny_and_allow_take() {
    let schema: serde_json::Value =
        serde_json::from_str(include_str!("../charts/agentui-webhook/values.schema.json")).unwrap();
    assert_eq!(schema["definitions"]["warnings"]["items"]["enum"], Levels::names().collect::<serde_json::Value>());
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

#[test]
fn the_charts_docs_and_its_copy_of_the_defaults_follow_its_values() {
    let text = include_str!("../charts/agentui-webhook/values.yaml");
    let document = read_all(text).unwrap().remove(0);
    let mut table = String::from("\n| Value | Default | Meaning |\n|---|---|---|\n");
    for (key, value) in document.root().entries() {
        let is_group = value.entries().next().is_some_and(|(_, first)| comment_above(text, first).is_some());
        let rows: Vec<_> = if is_group {
            value.entries().map(|(inner, value)| (format!("{key}.{inner}"), value)).collect()
        } else {
            vec![(key.to_owned(), value)]
        };
        for (name, value) in rows {
            let comment = comment_above(text, value).unwrap_or_else(|| panic!("{name} has no comment"));
            table += &format!("| `{name}` | `{}` | {comment} |\n", inline(&value.to_value(), true, false));
        }
    }
    assert_generated("charts/agentui-webhook/README.md", &table);
    assert_file("charts/agentui-webhook/files/defaults.json", &format!("{}\n", document.root().to_value()));
}

fn comment_above<'t>(text: &'t str, value: Json) -> Option<&'t str> {
    text[..value.key().span()?.start].trim_end().lines().last()?.trim().strip_prefix("# ")
}
