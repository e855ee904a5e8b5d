//! `agentui check --fix`

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::check::{check, manifest};
use crate::harness::process::{agentui, command, run};
use crate::harness::reviews::{API_VERSION, page};
use crate::harness::{assert_has, project_file};

fn around(spec: &str) -> String {
    let indent = |line: &str| if line.is_empty() { "\n".to_owned() } else { format!("  {line}\n") };
    let spec: String = spec.lines().map(indent).collect();
    format!(
        "# Before.\napiVersion: {API_VERSION}\nkind: AgentUI\nmetadata: {{name: desk}}\nspec:\n{spec}---\nkind:   Other\n"
    )
}

#[test]
fn each_fix_changes_only_its_own_text() {
    let cases = project_file("tests/fixtures/fixes.txt");
    for case in cases.split("=== ").skip(1) {
        let (title, texts) = case.split_once('\n').unwrap();
        let (before, after) = texts.split_once("---\n").unwrap_or((texts, texts));
        for newline in ["\n", "\r\n"] {
            let [before, after] = [before, after].map(|spec| around(spec).replace('\n', newline));
            let guessed = check(&["--fix", "--unsafe-fixes", "-"], &before);
            assert_eq!(guessed.stdout, after, "{title}\n{}", guessed.stderr);
            assert_eq!(guessed.code, Some(i32::from(title.starts_with("none"))), "{title}\n{}", guessed.stderr);
            assert_eq!(
                &check(&["--fix"], &before).stdout,
                if title.starts_with("safe") { &after } else { &before },
                "{title}"
            );
        }
    }
}

#[test]
fn json_stays_json_in_its_own_layout() {
    let before = json!({"view": {"component": "ap:metric", "value": 1.5, "bindings": {"delta": {"source": "tool", "ref": "count"}}}});
    let fixed = |text: String| check(&["--fix", "--unsafe-fixes"], text).ok();
    let view = json!({"component": "ap:metric", "props": {"value": "1.5"}, "bindings": before["view"]["bindings"]});
    let after = page("desk", &json!({"view": view, "tools": ["count"]}));
    let compact = fixed(page("desk", &before).to_string());
    let pretty = fixed(format!("{:#}", page("desk", &before)));
    assert_eq!([&compact, &pretty].map(|text| serde_json::from_str::<Value>(text).unwrap()), [after.clone(), after]);
    assert_eq!(compact.lines().count(), 1);
    assert_has(&pretty, "    },\n    \"tools\": [\"count\"]\n  }");
}

#[test]
fn a_file_keeps_its_encoding_mode_and_link() {
    let [before, after] = ["ap:Text", "ap:text"].map(|name| manifest(&format!("{{component: {name}}} # é")));
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("real.txt");
        let link = folder.path().join("link.yaml");
        fs::write(&file, encode(&before)).unwrap();
        fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
        symlink("real.txt", &link).unwrap();
        let output = check(&["--fix", folder.path().to_str().unwrap()], "").ok();
        assert_eq!(output, "wrote 1 fix in 1 file\n1 AgentUI checked, none denied\n");
        assert_eq!(fs::read(&file).unwrap(), encode(&after));
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
        assert!(link.is_symlink() && fs::read_dir(&folder).unwrap().count() == 2);
    }
}

#[test]
fn a_diff_writes_nothing_and_git_can_apply_it() {
    let folder = tempfile::tempdir().unwrap();
    let before = project_file("examples/bad/desk.yaml");
    fs::write(folder.path().join("desk.yaml"), &before).unwrap();
    let read = || fs::read_to_string(folder.path().join("desk.yaml")).unwrap();
    let outcome = run(agentui().current_dir(&folder).args(["check", "--diff", "desk.yaml"]), "");
    assert_eq!((outcome.code, read()), (Some(1), before.clone()));
    assert_has(
        &outcome.stderr,
        "would write 2 fixes in 1 file, which would leave:\n1 AgentUI checked, 1 denied: 1 error, 1 note\n",
    );
    assert_has(&outcome.stderr, "1 finding can be fixed with --fix --unsafe-fixes\n");
    run(command("git").current_dir(&folder).args(["apply", "-p0"]), outcome.stdout).ok();
    assert_eq!(read(), check(&["--fix"], before).stdout);
}

#[test]
fn a_fix_that_is_left_alone_says_why() {
    let shared = check(&["--fix"], manifest("{component: ap:stack, children: [&a {component: ap:Text}, *a]}"));
    assert_has(&shared.stderr, "an alias or merge key reaches it");
    assert!(!shared.stderr.contains("can be fixed"), "{}", shared.stderr);

    let tagged = manifest("{component: ap:Text, props: {text: !!int 5}}");
    let outcome = check(&["--fix"], &tagged);
    assert_eq!(outcome.stdout, tagged.replace("ap:Text", "ap:text"));
    assert_has(&outcome.stderr, "--fix could not write this");
}

#[test]
fn two_keys_are_never_renamed_to_one() {
    let outcome = check(&["--fix"], manifest("{component: ap:text, props: {Text: one, TEXT: two}}"));
    assert_has(&outcome.stdout, "{text: one, TEXT: two}");
}

#[test]
fn findings_past_the_fifty_shown_are_fixed_too() {
    let children = "{component: iframe},".repeat(60) + &"{component: ap:Text},".repeat(300);
    let before = manifest(&format!("{{component: ap:stack, children: [{children}]}}"));
    assert_eq!(check(&["--fix"], &before).stdout, before.replace("ap:Text", "ap:text"));
}

#[test]
fn what_is_no_regular_file_is_not_replaced() {
    let script = format!("echo '{}' | \"$0\" check --fix /dev/stdin", manifest("{component: ap:Text}"));
    let outcome = run(command("sh").args(["-c", &script, env!("CARGO_BIN_EXE_agentui")]), "");
    assert_has(&outcome.stdout, "1 file could not be written");
    assert_eq!(outcome.code, Some(2));
    assert_has(&outcome.stderr, "it is not a regular file");
}

#[test]
fn where_the_fixed_text_takes_standard_output_standard_error_is_json_alone() {
    let outcome = check(&["--fix", "--format=json", "-"], manifest("{component: iframe}"));
    let report: Value = serde_json::from_str(&outcome.stderr).unwrap();
    assert_eq!(report["findings"][0]["code"], "unknown-component");
}
