//! `agentui lsp`, spoken to directly and through Neovim.

use serde_json::{Value, json};

use crate::harness::editor::{Editor, with_cursor};
use crate::harness::folder::Folder;
use crate::harness::process::{agentui, run};
use crate::harness::tools::program;
use crate::harness::{assert_has, project_file};

const NONE: [&str; 0] = [];

fn desk() -> (Folder, Editor, String) {
    let folder = Folder::copy_of("desk");
    let mut editor = Editor::start(&folder);
    let page = folder.read("page.yaml");
    editor.open("page.yaml", &page);
    (folder, editor, page)
}

#[track_caller]
fn edited(text: &str, old: &str, new: &str) -> String {
    assert_has(text, old);
    text.replacen(old, new, 1)
}

#[test]
fn unsaved_text_has_the_findings_of_check_under_the_same_settings() {
    let (folder, mut editor, page) = desk();
    assert_eq!(editor.diagnostics("page.yaml"), Some(Vec::new()));
    let text = edited(&edited(&page, "action: ask", "action: aks"), "{value: sales}", "{value: sale}");
    editor.change("page.yaml", &text);
    let shown = editor.findings("page.yaml");
    assert!(shown.contains(&"option-not-accepted:34".into()), "{shown:?}");
    folder.write("page.yaml", &text);
    assert_eq!(shown, folder.check(".").1.iter().map(|found| found.replace(" page.yaml", "")).collect::<Vec<_>>());

    folder.write(".agentui.yaml", "allow: [option-not-accepted]\n");
    editor.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    assert!(!editor.findings("page.yaml").contains(&"option-not-accepted:34".into()));
    folder.write(".agentui.yaml", "alow: []\n");
    editor.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    assert_has(editor.diagnostics("page.yaml").unwrap()[0]["message"].as_str().unwrap(), ".agentui.yaml:1");
}

#[test]
fn an_unsaved_edit_of_a_class_updates_the_open_page_until_the_class_is_closed() {
    let (folder, mut editor, _) = desk();
    editor.open("class.yaml", &folder.read("class.yaml"));
    editor.change("class.yaml", &edited(&folder.read("class.yaml"), ", desk_close", ""));
    assert_eq!(editor.findings("page.yaml"), ["missing-grant:5"]);
    assert_eq!(
        editor.diagnostics("page.yaml").unwrap()[0]["relatedInformation"][0]["location"]["uri"],
        editor.uri("class.yaml")
    );
    editor.notify("textDocument/didClose", json!({"textDocument": {"uri": editor.uri("class.yaml")}}));
    assert_eq!(editor.findings("page.yaml"), NONE);
}

#[test]
fn a_finding_has_its_fix_and_its_explanation_in_either_kind_of_columns() {
    let folder = Folder::copy_of("desk");
    let line = "        props: {label: \"😀é\", action: aks}\n";
    let text = edited(&folder.read("page.yaml"), "        props:\n          label: Ask\n          action: ask\n", line);
    let before = line.split("aks").next().unwrap();
    for (offered, encoding, column) in [
        (json!(["utf-16"]), "utf-16", before.encode_utf16().count()),
        (json!(["utf-16", "utf-8"]), "utf-8", before.len()),
    ] {
        let mut editor = Editor::start_with(&folder, json!({"general": {"positionEncodings": offered}}));
        assert_eq!(editor.capabilities["positionEncoding"], encoding);
        editor.open("page.yaml", &text.replace('\n', "\r\n"));
        let range = json!({"start": {"line": 36, "character": column}, "end": {"line": 36, "character": column + 3}});
        assert_has(
            editor.ask("hover", "page.yaml", &range["start"])["contents"]["value"].as_str().unwrap(),
            &run(agentui().args(["explain", "unknown-action"]), "").ok(),
        );
        let actions = editor.ask("codeAction", "page.yaml", &range["start"]);
        assert_eq!(actions[0]["edit"]["changes"][editor.uri("page.yaml")], json!([{"range": range, "newText": "ask"}]));
        let change = json!({"textDocument": {"uri": editor.uri("page.yaml")}, "contentChanges": [{"range": range, "text": "ask"}]});
        editor.notify("textDocument/didChange", change);
        assert_eq!(editor.findings("page.yaml"), NONE);
    }
}

#[test]
fn each_kind_of_name_is_completed_also_on_a_half_typed_line() {
    let (_folder, mut editor, page) = desk();
    let cases = [
        ("component: ap:button", "component: ap:bu‸", "ap:button", "label"),
        ("- component: ap:button", "- comp‸\n      - component: ap:button", "component: ", "ap:button"),
        ("label: Ask", "label: Ask\n          va‸", "variant: ", "label"),
        ("label: Ask", "label: Ask\n          ‸", "variant: ", "label"),
        ("label: Ask", "variant: ‸", "ghost", "label"),
        ("label: Ask", "disabled: ‸", "true", "ghost"),
        ("action: ask", "action: \"cl‸", "close", "queue"),
        ("{key: subject}]", "{key: subject, al‸", "align: ", "key"),
        ("rows:\n", "‸:\n", "rows", "columns"),
        ("source: tool", "source: ‸", "memory", "ask"),
        ("ref: desk_list", "ref: ‸", "desk_list", "ask"),
        ("tools: [desk_list, desk_close]", "tools: [desk_list, ‸", "desk_close", "desk_list"),
        ("{ticket: {$param: id}}", "{ticket: {$param: ‸", "subject", "ask"),
        ("{ticket: {$param: id}}", "{‸}", "ticket: ", "queue"),
        ("queue: {$param: queue}", "queue: {$param: ‸}", "queue", "subject"),
        ("queue: {$param: queue}", "queue: ‸", "sales", "queue"),
        ("queue: {$param: queue}", "queue: sales\n              li‸", "limit: ", "queue"),
        ("Sum up {queue}.", "Sum up {q‸", "queue", "id"),
        ("step: triage", "step: ‸", "triage", "ask"),
        ("[ap:markdown]", "[ap:markdown, ‸]", "\"*\"", "oap:page"),
    ];
    for (old, new, inserted, absent) in cases {
        let (text, cursor) = with_cursor(&edited(&page, old, new));
        editor.change("page.yaml", &text);
        let items = editor.ask("completion", "page.yaml", &cursor);
        let items = items.as_array().unwrap();
        assert!(items.iter().any(|item| item["textEdit"]["newText"] == inserted), "{new}: {items:?}");
        assert!(items.iter().all(|item| item["label"] != absent), "{new}: {items:?}");
        if inserted == "limit: " {
            assert_eq!([&items[0]["detail"], &items[1]["detail"]], ["integer", "boolean"]);
        }
    }
}

#[test]
fn a_use_leads_to_its_declaration_also_in_the_class_and_the_server() {
    let (folder, mut editor, _) = desk();
    let cases = [
        ("page.yaml", "rowAction: cl‸ose", "page.yaml:7"),
        ("page.yaml", "{$param: i‸d}", "page.yaml:9"),
        ("page.yaml", "{$param: qu‸eue}", "page.yaml:21"),
        ("page.yaml", "Sum up {qu‸eue}", "page.yaml:21"),
        ("page.yaml", "step: tri‸age", "page.yaml:18"),
        ("page.yaml", "tool: desk_cl‸ose", "page.yaml:5 class.yaml:9 server.yaml:14"),
        ("page.yaml", "{tic‸ket:", "server.yaml:16"),
        ("page.yaml", "{name: de‸sk}", "class.yaml:8"),
        ("class.yaml", "ref: desk-a‸pi", "server.yaml:3"),
        ("class.yaml", "    ref: de‸sk", "page.yaml:3"),
        ("class.yaml", "[desk_li‸st", "server.yaml:8"),
    ];
    for (file, marked, expected) in cases {
        let (text, cursor) = with_cursor(&edited(&folder.read(file), &marked.replace('‸', ""), marked));
        editor.open(file, &text);
        let place = |location: &Value| {
            let name = location["uri"].as_str().unwrap().rsplit('/').next().unwrap();
            format!("{name}:{}", location["range"]["start"]["line"].as_u64().unwrap() + 1)
        };
        let places: Vec<_> = editor.ask("definition", file, &cursor).as_array().unwrap().iter().map(place).collect();
        assert_eq!(places.join(" "), expected, "{marked}");
    }
}

#[test]
fn a_line_that_is_typed_key_by_key_never_hides_the_other_findings() {
    let (_folder, mut editor, page) = desk();
    let page = edited(&page, "label: Triage, state: active", "label: Triage, state: activ");
    let line = "      - {component: \"ap:text\", props: {text: 'Hi [all]'}}";
    for (anchor, line) in
        [("      - component: ap:button", line), ("          action: ask", "          variant: \"ghost\"")]
    {
        for length in 0..=line.len() {
            editor.change("page.yaml", &edited(&page, anchor, &format!("{}\n{anchor}", &line[..length])));
            let findings = editor.findings("page.yaml");
            assert!(findings.iter().any(|finding| finding.ends_with(":18")), "{:?}: {findings:?}", &line[..length]);
        }
    }
    for open in ["[queue", "\"queue", "{a: b,"] {
        editor.change("page.yaml", &page);
        editor.change("page.yaml", &edited(&page, "param: queue", &format!("param: {open}")));
        assert!(editor.findings("page.yaml").contains(&"unreadable:21".into()), "{open}");
    }
}

#[test]
fn other_yaml_gets_no_answer_and_bad_input_does_not_end_the_server() {
    let (_folder, mut editor, page) = desk();
    editor.open("ci.yaml", "jobs: [\n  component: ");
    assert_eq!(editor.diagnostics("ci.yaml"), None);
    assert_eq!(editor.ask("completion", "ci.yaml", &json!({"line": 1, "character": 13})), Value::Null);

    for body in [&b"{"[..], b"[]", b"\xff\xfe", br#"{"method": "textDocument/didOpen", "params": 5}"#] {
        editor.send(body);
    }
    assert_eq!(editor.request("textDocument/hover", json!({"position": -1}))["error"]["code"], -32602);
    assert_eq!(editor.request("textDocument/rename", json!({}))["error"]["code"], -32601);
    editor.notify("textDocument/didOpen", json!({"textDocument": {"uri": "untitled:1", "text": page}}));
    for text in ["", "kind: AgentUI\n\0\u{feff}\r\r'", &format!("kind: AgentUI\nspec: {}", "[".repeat(100_000))] {
        editor.change("page.yaml", text);
        for method in ["completion", "definition", "hover", "codeAction"] {
            let params = json!({"textDocument": {"uri": editor.uri("page.yaml")}, "position": {"line": 1, "character": 900_000}});
            assert_eq!(editor.request(&format!("textDocument/{method}"), params)["error"], Value::Null);
        }
    }
    editor.change("page.yaml", &edited(&page, "ap:button", "ap:buton"));
    assert_eq!(editor.findings("page.yaml"), ["unknown-component:36"]);
    editor.request("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    assert!(editor.child.wait().unwrap().success());
}

#[test]
#[ignore = "needs kubectl: make test"]
fn an_overlay_is_rendered_only_on_open_and_save() {
    let folder = Folder::copy_of("desk");
    folder.write(
        "kubectl",
        format!(
            "#!/bin/sh\necho >> '{}/renders'\nexec '{}' \"$@\"\n",
            folder.path().display(),
            program("kubectl").display()
        ),
    );
    std::fs::set_permissions(folder.path().join("kubectl"), std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .unwrap();
    let wrapper = folder.path().join("kubectl");
    let folder = folder.with_program("kubectl", &wrapper);
    let patch = r#"[{"op": "remove", "path": "/spec/agentUI/grantedTools/1"}]"#;
    let patches = format!("patches: [{{target: {{kind: AgentClass}}, patch: '{patch}'}}]\n");
    let resources = "namespace: prod\nresources: [page.yaml, class.yaml, server.yaml]\n";
    folder.write("kustomization.yaml", format!("{resources}{patches}"));

    let mut editor = Editor::start(&folder);
    let page = folder.read("page.yaml");
    editor.open("page.yaml", &page);
    assert_eq!(editor.findings("page.yaml"), ["missing-grant:5"]);
    editor.change("page.yaml", &format!("# Moved.\n{}", edited(&page, "ap:button", "ap:buton")));
    assert_eq!(editor.findings("page.yaml"), ["missing-grant:6", "unknown-component:37"]);
    assert_eq!(
        editor.ask("codeAction", "page.yaml", &json!({"line": 36, "character": 0}))[0]["title"],
        "Change to ap:button"
    );
    assert_eq!(folder.read("renders").len(), 1);

    folder.write("kustomization.yaml", resources);
    editor.notify("textDocument/didSave", json!({"textDocument": {"uri": editor.uri("kustomization.yaml")}}));
    assert_eq!(editor.findings("page.yaml"), ["unknown-component:37"]);
    assert_eq!(folder.read("renders").len(), 2);
}

/// Makes a mistake, applies its quick fix, completes a name and follows another, and prints what it saw.
const IN_NEOVIM: &str = r#"
local function codes() return vim.tbl_map(function(found) return found.code end, vim.diagnostic.get(0)) end
local function wait(holds) assert(vim.wait(60000, holds, 10), debug.traceback()) end
vim.cmd.edit("page.yaml")
wait(function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.api.nvim_buf_set_lines(0, 37, 39, true, { "          label: é😀", "          action: aks" })
wait(function() return vim.list_contains(codes(), "unknown-action") end)
vim.api.nvim_win_set_cursor(0, { 39, 19 })
local asked = vim.lsp.util.make_position_params(0, vim.lsp.get_clients()[1].offset_encoding)
local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/completion", asked, 60000))
io.write("completes ", answer.result[1].label, "\n")
vim.lsp.buf.code_action({ apply = true })
wait(function() return #codes() == 0 end)
io.write(vim.api.nvim_get_current_line(), "\n")
vim.api.nvim_win_set_cursor(0, { 10, 15 })
vim.lsp.buf.definition()
wait(function() return vim.fn.expand("%:t") == "server.yaml" end)
io.write(vim.api.nvim_get_current_line(), "\n")
"#;

#[test]
#[ignore = "needs Neovim: make test"]
fn neovim_works_with_the_lines_in_the_docs() {
    let binary = std::path::PathBuf::from(agentui().get_program());
    let folder = Folder::copy_of("desk").with_program("agentui", &binary);
    folder.write(".agentui.yaml", "version: 1\n");
    let docs = project_file("docs/editors.md");
    let setup = docs.split("```lua\n").nth(1).unwrap().split("```").next().unwrap();
    folder.write("test.lua", format!("vim.cmd('filetype on')\n{setup}{IN_NEOVIM}"));
    let mut neovim = crate::harness::process::command(program("nvim"));
    neovim
        .envs(folder.command().get_envs().filter_map(|(name, value)| Some((name, value?))))
        .current_dir(folder.path());
    let seen = run(neovim.args(["--headless", "--clean", "-n", "-l", "test.lua"]), "").ok();
    assert_eq!(seen, "completes close\n          action: ask\n      args: {allowedFields: [ticket]}\n");
}
