//! A download of the release's files, and what each of them must hold.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::harness::process::{command, run};
use crate::harness::project_path;
use crate::harness::tools::program;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Download(TempDir);

impl Download {
    pub fn new() -> Download {
        let folder = tempfile::tempdir().unwrap();
        run(command("cp").arg("-R").arg(project_path("target/dist/.")).arg(folder.path()), "").ok();
        Download(folder)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Returns the one file whose name has this end.
    pub fn file(&self, end: &str) -> PathBuf {
        let all = fs::read_dir(self.path()).unwrap().map(|entry| entry.unwrap().path());
        let [file] = all.filter(|path| path.to_str().unwrap().ends_with(end)).collect::<Vec<_>>().try_into().unwrap();
        file
    }

    /// Runs a program of the system in this folder, and returns its output.
    pub fn system(&self, program: &str, args: &[&OsStr]) -> String {
        run(command(program).current_dir(self.path()).args(args), "").ok()
    }

    /// The command can find no other program, and so no Rust.
    pub fn alone(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = command(program);
        command.current_dir(self.path()).env("HOME", self.path()).env("PATH", self.path());
        command
    }
}

/// The binary must be static and have its notices, and a scanner must find in it each crate that those name.
pub fn assert_is_accounted_for(binary: &Path, notices: &Path) {
    let mut syft = command(program("syft"));
    syft.env("SYFT_CHECK_FOR_APP_UPDATE", "false").env("HOME", binary.parent().unwrap());
    syft.args(["scan", "--override-default-catalogers=cargo-auditable-binary-cataloger", "--output=json"]);
    let scan: Value = serde_json::from_str(&run(syft.arg(format!("file:{}", binary.display())), "").ok()).unwrap();
    let text = |found: &Value, key: &str| found[key].as_str().unwrap().to_owned();
    let scanned = scan["artifacts"].as_array().unwrap().iter();
    let scanned: Vec<_> = scanned.map(|found| format!("{} v{}", text(found, "name"), text(found, "version"))).collect();

    let notice = |name| fs::read_to_string(notices.join(name)).unwrap();
    let listed = notice("crates.txt");
    let crates: Vec<_> =
        listed.lines().filter_map(|line| Some(line.strip_prefix("==== ")?.split_once(": ")?.0)).collect();
    for name in ["rustls v", "aws-lc-sys v", "kube v", "serde_json v"] {
        assert!(crates.iter().any(|found| found.starts_with(name)), "{name}: {crates:?}");
    }
    for name in crates {
        assert!(scanned.iter().any(|found| found == name), "{name}: {scanned:?}");
    }
    assert!(listed.contains("Copyright (c) 2014-2024 Google Inc."), "AWS-LC's credits are missing");
    assert!(notice("glibc.txt").contains("GNU LESSER GENERAL PUBLIC LICENSE"));
    assert!(notice("rust.html").contains("Rust Standard Library"));

    let has_preview = run(command(binary).args(["preview", "--help"]), "").succeeded();
    assert_eq!(notices.join("javascript.txt").exists(), has_preview);
    let headers = run(command("readelf").arg("--program-headers").arg(binary), "").ok();
    assert!(headers.contains("LOAD") && !headers.contains("INTERP"), "{headers}");
}
