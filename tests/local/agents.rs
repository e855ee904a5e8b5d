//! Agents' folders and packed agents, and the files around a repository's own.

use std::fs;

use serde_json::{Value, json};

use crate::harness::folder::Folder;
use crate::harness::process::{command, run};
use crate::harness::reviews::{bad_spec, class, page, reads, server, to_yaml};
use crate::harness::{assert_has, project_path};

fn new_agent() -> Folder {
    let folder = Folder::new();
    folder.run("init --agent desk").ok();
    folder
}

#[test]
fn each_stored_case_gets_its_verdict() {
    let cases: Vec<_> = fs::read_dir(project_path("tests/fixtures/agents")).unwrap().map(Result::unwrap).collect();
    assert!(cases.len() >= 12);
    for name in cases.iter().map(|entry| entry.file_name().into_string().unwrap()) {
        let folder = Folder::copy_of(&format!("agents/{name}"));
        let case: Value = serde_json::from_str(&folder.read("case.json")).unwrap();
        let args: Vec<_> = case["args"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        let (status, findings) = folder.check(&args.join(" "));
        assert_eq!(case["exit"], status, "{name}: {findings:?}");
        if let Some(file) = case["file"].as_str() {
            assert!(findings.iter().any(|found| found.contains(&format!(" {file}"))), "{name}: {findings:?}");
        }
    }
}

#[test]
fn what_a_question_sets_is_unknown_and_said_to_be_so() {
    let folder = new_agent();
    folder.assert_check("--strict --deny=bundle,unchecked .", 0, &[]);
    let manifest = folder.read("desk/oap.yaml");
    let ask = |target: &str, kind: &str| {
        let questions = json!([{"name": "q", "type": kind, "binding": [{"target": target}]}]);
        folder.write("desk/oap.yaml", format!("{manifest}questions: {questions}\n"));
    };
    folder.edit("desk/manifests/server.yaml", "visibility: [app]", "visibility: [model]");
    ask("MCPServer/desk#spec.tools[list].visibility", "string");
    folder.assert_check("--deny=bundle .", 0, &["bundle-not-checked desk/manifests/page.yaml:8"]);
    assert_eq!(folder.check("--deny=unchecked .").0, 1);
    let dead = ["tool-not-app-only desk/manifests/page.yaml:8"];
    // No added item takes the tool from the model, and the answer to a secret goes elsewhere.
    for (target, kind) in [("spec.tools[list].visibility[]", "string"), ("spec.tools[list].visibility", "secret")] {
        ask(&format!("MCPServer/desk#{target}"), kind);
        folder.assert_check("--deny=bundle .", 1, &dead);
    }

    folder.edit("desk/manifests/server.yaml", "visibility: [model]", "visibility: [app]");
    folder.edit("desk/manifests/page.yaml", "tools: [desk_list]", "tools: [SET_ME]");
    ask("AgentUI/desk#spec.tools", "string");
    folder.assert_check("--deny=bundle .", 0, &["set-at-install desk/manifests/page.yaml:8"]);
}

#[test]
fn an_agent_that_cannot_be_packed_is_an_error() {
    let folder = new_agent();
    folder.write("desk/oap.yaml", folder.read("desk/oap.yaml") + "requires: {agents: [{path: ../other}]}\n");
    fs::remove_file(folder.path().join("desk/manifests/class.yaml")).unwrap();
    let findings =
        ["class-unknown desk/manifests/page.yaml:8", "invalid-agent desk/oap.yaml:0", "invalid-agent desk/oap.yaml:4"];
    folder.assert_check(".", 1, &findings);
}

#[test]
fn a_damaged_or_unsafe_archive_is_refused_with_its_cause() {
    let folder = Folder::copy_of("agents/packed-sound");
    let sound = fs::read(folder.path().join("librarian.oap")).unwrap();
    let refusal = |bytes: &[u8]| {
        fs::write(folder.path().join("other.oap"), bytes).unwrap();
        folder.run("check other.oap").failed()
    };
    assert_has(&refusal(b"text"), "it is not a tar file");
    let mut changed = sound.clone();
    changed[sound.windows(12).position(|bytes| bytes == b"artifactType").unwrap()] = b'A';
    assert_has(&refusal(&changed), "cannot read this packed agent");

    let mut with_link = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_ustar();
    header.set_entry_type(tar::EntryType::Symlink);
    header.set_size(0);
    with_link.append_link(&mut header, "index.json", "elsewhere").unwrap();
    assert_has(&refusal(&with_link.into_inner().unwrap()), "index.json is a link");

    fs::write(folder.path().join("renamed.bin"), &sound).unwrap();
    assert_has(&folder.run("check renamed.bin").ok(), "1 AgentUI checked");
}

#[test]
fn a_folder_run_leaves_out_worktrees_and_what_git_ignores_unless_they_are_named() {
    let folder = Folder::new();
    folder.write("page.yaml", to_yaml(&page("desk", &bad_spec())));
    folder.write(".gitignore", "out/*\n");
    let script = "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a && git worktree add -q other";
    run(command("sh").args(["-c", script]).current_dir(folder.path()).env("HOME", folder.path()), "").ok();
    folder.write("out/page.yaml", folder.read("page.yaml"));
    let files = |path| {
        folder.check(path).1.iter().map(|found| found.split([' ', ':']).nth(1).unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!([".", "out", "other"].map(files), [["page.yaml"], ["out/page.yaml"], ["other/page.yaml"]]);
}

#[test]
fn near_misses_and_bare_words_in_a_class_or_server_are_errors() {
    assert_eq!(Folder::copy_of("repositories/kind-near-miss").check("--deny=bundle .").0, 1);
    let findings = ["bare-boolean page.yaml:7", "argument-not-allowed page.yaml:7", "wrong-type server.yaml:12"];
    let folder = Folder::copy_of("repositories/argument-named-y");
    folder.assert_check(".", 1, &findings);
    folder.run("check --fix .");
    assert_has(&folder.read("page.yaml"), r#"{x: 10, "y": 20"#);
    assert_has(&folder.read("server.yaml"), "[x, y, clickCount]");
}

#[test]
fn each_gap_in_a_check_has_a_note_that_can_be_denied() {
    let folder = Folder::new();
    let codes = |args: &str| {
        let (status, findings) = folder.check(&format!("--deny=unchecked {args}"));
        assert_eq!(status == 1, !findings.is_empty());
        findings.iter().map(|found| found.split(' ').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    folder.write("page.json", page("desk", &reads("desk_list")));
    assert_eq!(codes("."), ["class-unknown"]);
    folder.write("class.json", class("helper", "desk", &["desk_list"]));
    assert_eq!(codes("."), ["server-unknown"]);
    assert!(codes("--external-servers=desk-api .").is_empty());
    folder.write("server.json", server("desk-api", &["list"]));
    folder.write("empty.txt", "");
    assert_eq!(codes("--data=empty.txt ."), ["file-not-checked"]);
    folder.write("class.json", class("helper", "desk", &["${TOOL}"]));
    assert_eq!(codes("."), ["bundle-not-checked"]);
    let classes: String =
        (0..101).map(|index| class(&format!("c{index}"), "desk", &["desk_list"]).to_string()).collect();
    folder.write("class.json", classes);
    assert_eq!(codes("."), ["bundle-not-checked"]);
}

#[test]
fn a_syntax_error_costs_only_its_own_document_and_exclude_reaches_the_bundle() {
    let folder = Folder::new();
    let bad = to_yaml(&page("desk", &bad_spec()));
    folder.write("all.yaml", format!("{bad}---\nkey: [\n---\n{bad}---\nkey: 'é\n---\n{bad}"));
    let (status, findings) = folder.check("all.yaml");
    let count = |code| findings.iter().filter(|found| found.starts_with(code)).count();
    assert_eq!((status, count("unknown-component"), count("unreadable")), (2, 3, 2), "{findings:?}");

    folder.write("page.json", page("desk", &reads("desk_list")));
    folder.write("shared/class.json", class("helper", "desk", &["desk_list"]));
    folder.write("shared/server.json", server("desk-api", &["search"]));
    folder.write("shared/old.json", server("desk-api", &["list"]));
    folder.assert_check(
        "--deny=bundle --bundle=shared --exclude=old.json page.json",
        1,
        &["tool-not-offered page.json:1"],
    );
}
