//! The binary works when it is installed away from the checkout, and all that is installed has one version.

use std::path::Path;
use std::process::Command;

use crate::harness::process::{command, run};
use crate::harness::{assert_has, project_file, project_path};

/// Takes the dependencies from the tests' own build. The binary goes elsewhere, since other tests are running theirs.
fn cargo(args: &[&str]) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .current_dir(project_path(""))
        .env("CARGO_BUILD_BUILD_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap())
        .args(args)
        .args(["--locked", "--target-dir"])
        .arg(project_path("target/install"));
    cargo
}

fn assert_installs_and_works(source: &[&str]) {
    let root = tempfile::tempdir().unwrap();
    run(cargo(&["install", "--debug"]).args(source).arg("--root").arg(root.path()), "").ok();
    let agentui =
        |arg, input: &str| run(command(root.path().join("bin/agentui")).current_dir(&root).arg(arg), input).stdout;
    let version = concat!("agentui ", env!("CARGO_PKG_VERSION"), "\nrules of the platform's commit 4f8034b\n");
    assert_eq!(agentui("--version", ""), version);
    assert_has(&agentui("check", &project_file("examples/bad/desk.yaml")), "did you mean \"ap:button\"?");
}

fn tool(folder: &Path, program: &str, args: &[&str]) {
    run(command(program).current_dir(folder).args(args), "").ok();
}

#[test]
#[ignore = "builds the crate again: make test"]
fn from_the_packaged_crate_and_from_git() {
    let folder = tempfile::tempdir().unwrap();
    let package = concat!("agentui-webhook-", env!("CARGO_PKG_VERSION"));
    run(&mut cargo(&["package", "--allow-dirty", "--no-verify"]), "").ok();
    tool(
        folder.path(),
        "tar",
        &["-xzf", project_path(&format!("target/install/package/{package}.crate")).to_str().unwrap()],
    );
    assert_installs_and_works(&["--path", folder.path().join(package).to_str().unwrap()]);

    // A repository of the working tree, so that uncommitted changes are tested too.
    let repository = folder.path().join("repository");
    let work_tree = format!("--work-tree={}", env!("CARGO_MANIFEST_DIR"));
    tool(folder.path(), "git", &["init", "repository"]);
    tool(&repository, "git", &[&work_tree, "add", "--all"]);
    tool(
        &repository,
        "git",
        &["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message=test"],
    );
    assert_installs_and_works(&["--git", &format!("file://{}", repository.display()), "agentui-webhook"]);
}

#[test]
fn the_chart_and_the_release_have_the_version_of_the_crate() {
    let chart: serde_json::Value = serde_saphyr::from_str(&project_file("charts/agentui-webhook/Chart.yaml")).unwrap();
    assert_eq!([&chart["version"], &chart["appVersion"]], [env!("CARGO_PKG_VERSION"); 2]);
    assert_eq!(run(&mut command(project_path("release/version")), "").ok().trim(), env!("CARGO_PKG_VERSION"));
}
