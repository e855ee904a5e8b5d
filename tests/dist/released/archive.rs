use std::fs;

use crate::files::{Download, VERSION, assert_is_accounted_for};
use crate::harness::assert_has;
use crate::harness::process::run;

#[test]
#[ignore = "needs the files of a release: make test-dist"]
fn every_file_has_its_sum() {
    let download = Download::new();
    let verified = download.system("sha256sum", &["--check".as_ref(), "SHA256SUMS".as_ref()]);
    assert_eq!((verified.lines().count(), fs::read_dir(download.path()).unwrap().count()), (5, 6), "{verified}");
}

#[test]
#[ignore = "needs the files of a release: make test-dist"]
fn the_unpacked_binary_finds_a_dead_tool() {
    let download = Download::new();
    let archive = download.file(".tar.gz");
    download.system("tar", &["-xzf".as_ref(), archive.as_ref()]);
    let folder = archive.with_extension("").with_extension("");
    let agentui = |args: &str| run(download.alone(folder.join("agentui")).args(args.split(' ')), "");

    assert_has(&agentui("--version").ok(), &format!("agentui {VERSION}\n"));
    assert_has(&agentui("init --bundle desk").ok(), "agentui preview");
    assert_has(&agentui("check --deny bundle .").ok(), "1 AgentUI checked, none denied");
    let server = download.path().join("desk-server.yaml");
    fs::write(&server, fs::read_to_string(&server).unwrap().replace("[app]", "[model]")).unwrap();
    let outcome = agentui("check --deny bundle .");
    assert_eq!(outcome.code, Some(1));
    assert_has(&outcome.stdout, "error[tool-not-app-only]");

    for (shell, file) in [("bash", "agentui.bash"), ("zsh", "_agentui"), ("fish", "agentui.fish")] {
        let packed = fs::read_to_string(folder.join("completions").join(file)).unwrap();
        assert_eq!(packed, agentui(&format!("completions {shell}")).ok());
    }
    assert_is_accounted_for(&folder.join("agentui"), &folder.join("notices"));
}
