//! What `check --fix` does to the files that it writes, and what `--diff` prints in their place.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::check::{check, manifest};
use crate::harness::assert_has;
use crate::harness::process::{Outcome, agentui, command, run};

const ACCESS_LIST: &str = "system.posix_acl_access";

fn mistake() -> String {
    manifest("{component: ap:Text}")
}

fn fix_in(folder: &tempfile::TempDir, path: &str) -> Outcome {
    run(agentui().current_dir(folder).args(["check", "--fix", path]), "")
}

/// Returns, in the kernel's form, a list that lets the owner and user 1234 read and write, and nobody else.
fn access_list() -> Vec<u8> {
    let entries: [(u16, u16, u32); 5] = [(1, 6, !0), (2, 6, 1234), (4, 0, !0), (16, 6, !0), (32, 0, !0)];
    let entry = |(tag, rights, id): (u16, u16, u32)| {
        [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
    };
    2_u32.to_le_bytes().into_iter().chain(entries.into_iter().flat_map(entry)).collect()
}

#[test]
fn each_written_file_is_named_with_where_its_link_led() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("deploy")).unwrap();
    for (name, text) in [
        ("deploy/a.yaml", mistake()),
        ("deploy/clean.yaml", mistake().replace("Text", "text")),
        ("shared.txt", mistake()),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    symlink("../shared.txt", folder.path().join("deploy/b.yaml")).unwrap();
    assert_eq!(
        fix_in(&folder, "deploy").stderr,
        "fixed deploy/a.yaml\nfixed deploy/b.yaml, which leads to shared.txt\n"
    );
}

#[test]
fn a_read_only_file_is_refused_with_that_cause_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.yaml");
    fs::write(&file, mistake()).and_then(|()| fs::set_permissions(&file, PermissionsExt::from_mode(0o444))).unwrap();
    let outcome = fix_in(&folder, ".");
    assert_eq!((outcome.code, fs::read_to_string(&file).unwrap()), (Some(2), mistake()));
    assert_eq!(outcome.stderr, "error: cannot write the fixes of ./a.yaml: it is read-only\n\n");
    assert!(!outcome.stdout.contains("--fix"), "{}", outcome.stdout);
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_keeps_its_access_list_and_attributes_and_gains_none_from_its_folder() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let [listed, plain] = ["listed.yaml", "plain.yaml"].map(|name| folder.path().join(name));
    for file in [&listed, &plain] {
        fs::write(file, mistake()).unwrap();
    }
    xattr::set(&listed, ACCESS_LIST, &access_list())
        .and_then(|()| xattr::set(&listed, "user.origin", b"desk"))
        .unwrap();
    xattr::set(folder.path(), "system.posix_acl_default", &access_list()).unwrap();
    let access = || {
        [&listed, &plain].map(|file| {
            let attributes = [ACCESS_LIST, "user.origin"].map(|name| xattr::get(file, name).unwrap());
            (attributes, fs::metadata(file).unwrap().permissions().mode())
        })
    };
    let before = access();
    assert_has(&fix_in(&folder, ".").ok(), "wrote 2 fixes in 2 files");
    assert_eq!(access(), before);
}

#[test]
fn input_that_cannot_be_read_is_echoed_for_the_editor() {
    let latin = [mistake().as_bytes(), b"# caf\xe9\n"].concat();
    for (args, input) in [(&[][..], &latin[..]), (&[], b"a: [\n"), (&["--catalog=gone.yaml"], mistake().as_bytes())] {
        let mut stdin = tempfile::NamedTempFile::new().unwrap();
        std::io::Write::write_all(&mut stdin, input).unwrap();
        let output =
            agentui().args(["check", "--fix", "-"]).args(args).stdin(stdin.reopen().unwrap()).output().unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), input));
    }
}

#[test]
fn patch_applies_a_diff_whatever_the_names_and_line_ends() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("my page.yaml", mistake()),
        ("cafe\u{301} \"x\".yaml", mistake().replace('\n', "\r\n")),
        ("end.yaml", mistake().trim_end().into()),
        ("old mac.yaml", mistake().replace('\n', "\r")),
        ("linked.txt", format!("\u{feff}{}", mistake())),
    ];
    for (name, text) in &files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    symlink("linked.txt", folder.path().join("link.yaml")).unwrap();
    let diff = run(agentui().current_dir(&folder).args(["check", "--diff"]).arg(folder.path()), "").ok();
    run(command("git").current_dir(&folder).args(["apply", "-p0", "--check"]), &diff).ok();
    run(command("patch").current_dir(&folder).arg("-p0"), diff).ok();
    for (name, text) in files {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), text.replace("Text", "text"), "{name}");
    }
}

#[test]
fn an_annotation_names_its_file_from_the_workspace() {
    let folder = tempfile::tempdir().unwrap();
    let deploy = folder.path().join("deploy");
    let other = folder.path().join("other");
    fs::create_dir(&deploy)
        .and_then(|()| fs::create_dir(&other))
        .and_then(|()| fs::write(deploy.join("a.yaml"), mistake()))
        .unwrap();
    for (here, path) in [(&deploy, "."), (&other, "../deploy/a.yaml"), (&other, deploy.to_str().unwrap())] {
        let mut check = agentui();
        check.current_dir(here).env("GITHUB_WORKSPACE", folder.path()).args(["check", "--format=github", path]);
        assert_has(&run(&mut check, "").stdout, "::error file=deploy/a.yaml,line=5,");
    }
}

#[test]
fn the_concise_format_has_one_line_for_each_finding() {
    let outcome = check(&["--format=concise", "-", "gone.yaml"], manifest("{component: \"a\\nb\"}"));
    let lines: Vec<_> = outcome.stdout.lines().collect();
    let [unreadable, finding] = lines[..] else { panic!("{lines:?}") };
    assert!(
        finding.starts_with("<stdin>:5:21: error: support/desk: spec.view.component: unknown component"),
        "{finding}"
    );
    assert!(finding.ends_with(" [unknown-component]") && unreadable.starts_with("gone.yaml: error: cannot read"));
    assert_eq!(outcome.stderr, "1 AgentUI checked, 1 denied: 1 error; 1 file could not be read\n");
}

#[test]
fn an_interrupt_leaves_each_file_whole_and_no_other_behind() {
    use crate::harness::process::Daemon;
    let folder = crate::harness::folder::Folder::new();
    let count = 300;
    for _ in 0..10 {
        for number in 0..count {
            folder.write(&format!("{number}.yaml"), mistake());
        }
        let mut fixing = Daemon::start(folder.command().args(["check", "--fix", "."]));
        fixing.wait_for_log("fixed");
        fixing.signal(rustix::process::Signal::INT);
        fixing.wait();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), count);
        for number in 0..count {
            assert_eq!(folder.read(&format!("{number}.yaml")).to_lowercase(), mistake().to_lowercase());
        }
    }
}
