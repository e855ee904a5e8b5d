//! A temporary folder of a user's files, in which the command runs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::process::{Outcome, agentui, command, run};
use super::project_path;

pub struct Folder {
    root: TempDir,
    /// The only programs that the command can find.
    programs: TempDir,
}

impl Folder {
    pub fn new() -> Folder {
        let root = tempfile::Builder::new().prefix("folder-").tempdir().unwrap();
        Folder { root, programs: TempDir::new().unwrap() }
    }

    /// Copies a folder of `tests/fixtures`.
    pub fn copy_of(fixture: &str) -> Folder {
        let folder = Folder::new();
        run(command("cp").arg("-a").arg(project_path("tests/fixtures").join(fixture).join(".")).arg(folder.path()), "")
            .ok();
        folder
    }

    pub fn with_program(self, name: &str, program: &Path) -> Folder {
        std::os::unix::fs::symlink(program, self.programs.path().join(name)).unwrap();
        self
    }

    pub fn path(&self) -> PathBuf {
        self.root.path().canonicalize().unwrap()
    }

    pub fn write(&self, name: &str, content: impl ToString) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content.to_string()).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        super::assert_has(&self.read(name), old);
        self.write(name, self.read(name).replace(old, new));
    }

    pub fn command(&self) -> Command {
        let mut command = agentui();
        command.current_dir(self.path()).env("PATH", self.programs.path()).env("HOME", self.programs.path());
        command
    }

    /// Arguments are split at spaces.
    pub fn run(&self, args: &str) -> Outcome {
        run(self.command().args(args.split(' ')), "")
    }

    /// Runs `check`, and returns its exit status and each finding as "code file:line".
    #[track_caller]
    pub fn check(&self, args: &str) -> (i32, Vec<String>) {
        let outcome = self.run(&format!("check --format=json {args}"));
        let report: Value = serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:?}"));
        let line = |finding: &Value| {
            let file = finding["file"].as_str().unwrap().trim_start_matches("./");
            format!("{} {file}:{}", finding["code"].as_str().unwrap(), finding["line"].as_u64().unwrap_or(0))
        };
        (outcome.code.unwrap(), report["findings"].as_array().unwrap().iter().map(line).collect())
    }

    #[track_caller]
    pub fn assert_check(&self, args: &str, status: i32, findings: &[&str]) {
        let (found_status, found) = self.check(args);
        assert_eq!((found_status, found.iter().map(String::as_str).collect::<Vec<_>>()), (status, findings.to_vec()));
    }
}
