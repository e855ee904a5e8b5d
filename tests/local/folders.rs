//! Which files `agentui check` takes from a folder.

use std::fs;
use std::os::unix::fs::symlink;

use tempfile::TempDir;

use crate::check::manifest;
use crate::harness::assert_has;
use crate::harness::process::{Outcome, agentui, run};

fn repository(files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    root
}

fn check(root: &TempDir, args: &[&str]) -> Outcome {
    run(agentui().current_dir(root).arg("check").args(args), "")
}

#[test]
fn ignore_files_and_exclude_leave_out_what_is_not_named() {
    let bad = manifest("{component: iframe}");
    let root = repository(&[
        (".git/HEAD", ""),
        (".gitignore", "rendered"),
        (".agentuiignore", "drafts/\n"),
        ("deploy/drafts/a.yaml", &bad),
        ("deploy/old/b.yaml", &bad),
        ("deploy/rendered/c.yaml", &bad),
    ]);
    assert_has(&check(&root, &["deploy"]).stdout, "1 AgentUI checked");
    let [deploy, old, file] =
        ["deploy", "deploy/old", "deploy/old/b.yaml"].map(|path| root.path().join(path).display().to_string());
    for glob in ["old", "b.*", "deploy/old", "./deploy/old/", "deploy/**/b.yaml", &old] {
        for paths in [
            &[".", "deploy/rendered"][..],
            &["deploy", "deploy/rendered"],
            &["deploy/old/b.yaml", "deploy/rendered"],
            &[&deploy, "deploy/rendered"],
            &[&file, "deploy/rendered"],
        ] {
            assert_has(&check(&root, &[&["--exclude", glob], paths].concat()).stdout, "1 AgentUI checked");
        }
    }
    assert_has(&check(&root, &["--exclude", "[z-a]", "."]).failed(), "is not a glob");
}

#[test]
fn an_ignore_file_that_was_stored_with_a_release_keeps_its_meaning() {
    let bad = manifest("{component: iframe}");
    let ignore = crate::harness::project_file("tests/fixtures/agentuiignore-format-1");
    let ignored = ["a/drafts/b.yaml", "old.yaml", "a/b.wip.yaml", "team/a/b/generated/c.yaml"];
    let checked = ["a/keep.wip.yaml", "a/old.yaml", "generated/c.yaml"];
    let files = ignored.into_iter().chain(checked).map(|name| (name, bad.as_str()));
    let root = repository(&files.chain([(".agentuiignore", ignore.as_str())]).collect::<Vec<_>>());
    let printed = check(&root, &["--format=concise", "."]).stdout;
    let named: Vec<_> = printed.lines().filter_map(|line| line.strip_prefix("./")?.split(':').next()).collect();
    assert_eq!(named, checked);
}

#[test]
fn links_are_followed_once_and_a_loop_ends() {
    let root = repository(&[("elsewhere/page.yaml", &manifest("{component: iframe}")), ("deploy/notes.txt", "")]);
    for (target, link) in [
        ("../elsewhere", "deploy/a"),
        ("../elsewhere", "deploy/b"),
        ("../deploy", "elsewhere/back"),
        ("gone", "deploy/old"),
    ] {
        symlink(target, root.path().join(link)).unwrap();
    }
    let outcome = check(&root, &["deploy"]);
    assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(1), ""));
    assert_has(&outcome.stdout, "1 AgentUI checked");

    symlink("gone", root.path().join("deploy/lost.yaml")).unwrap();
    assert_has(&check(&root, &["deploy"]).stderr, "lost.yaml");
}

#[test]
fn a_file_that_several_paths_lead_to_is_checked_once() {
    let root = repository(&[("deploy/page.yaml", &manifest("{component: ap:text}"))]);
    assert_has(&check(&root, &["deploy", "deploy/page.yaml", "./deploy"]).ok(), "1 AgentUI checked");
}
