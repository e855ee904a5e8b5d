//! `agentui init` and `agentui completions`

use std::fs;

use crate::harness::assert_has;
use crate::harness::process::{agentui, command, run};

#[test]
fn the_first_page_passes_strict_and_its_schema_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let here = |args: &[&str]| run(agentui().args(args).current_dir(&folder), "");
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    here(&["init"]).ok();
    let schema = serde_json::from_str(&read("agentui.schema.json")).unwrap();
    assert!(jsonschema::is_valid(&schema, &serde_saphyr::from_str(&read("my-page.yaml")).unwrap()));

    fs::write(folder.path().join("agentui.schema.json"), "{}").unwrap();
    for read_as_no_string in ["no", "010.yaml"] {
        assert_has(&here(&["init", read_as_no_string]).ok(), "kept agentui.schema.json");
    }
    assert_eq!(here(&["check", "--strict", "."]).ok(), "3 AgentUIs checked, none denied\n");

    fs::write(folder.path().join("my-page.yaml"), "mine").unwrap();
    assert_has(&here(&["init"]).failed(), "my-page.yaml exists already");
    assert_has(&here(&["init", "../Desk"]).failed(), "cannot name a page");
    assert_eq!([read("my-page.yaml"), read("agentui.schema.json")], ["mine", "{}"]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4);
}

#[test]
fn a_first_bundle_passes_as_a_whole_and_is_written_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let here = |args: &[&str]| run(agentui().args(args).current_dir(&folder), "");
    for name in ["desk", "no"] {
        here(&["init", "--bundle", name]).ok();
    }
    assert_eq!(here(&["check", "--strict", "--deny=bundle", "."]).ok(), "2 AgentUIs checked, none denied\n");

    fs::write(folder.path().join("other-server.yaml"), "mine").unwrap();
    assert_has(&here(&["init", "--bundle", "other"]).failed(), "other-server.yaml exists already");
    assert!(!folder.path().join("other.yaml").exists());
}

#[test]
fn bash_completes_a_flag_and_other_shells_get_a_script() {
    let script = |shell| run(agentui().args(["completions", shell]), "").ok();
    let ask = "COMP_WORDS=(agentui check --uns); COMP_CWORD=2; _agentui agentui --uns check; echo ${COMPREPLY[@]}";
    assert_eq!(run(&mut command("bash"), script("bash") + ask).ok(), "--unsafe-fixes\n");
    for shell in ["zsh", "fish", "powershell"] {
        assert_has(&script(shell), "unsafe-fixes");
    }
}
