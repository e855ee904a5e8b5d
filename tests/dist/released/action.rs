//! Runs the step of `action.yml` as GitHub's runner would, against a release on loopback.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::files::{Download, VERSION};
use crate::harness::process::{Daemon, Outcome, command, run};
use crate::harness::reviews::{bad_spec, good_spec, page, to_yaml};
use crate::harness::{assert_has, project_file, project_path, wait_for};

struct Runner {
    download: Download,
    workspace: TempDir,
    server_url: String,
    _server: Daemon,
}

impl Runner {
    fn new() -> Runner {
        let download = Download::new();
        let workspace = tempfile::tempdir().unwrap();
        let releases = download.path().join("owner/project/releases/download");
        fs::create_dir_all(&releases).unwrap();
        symlink(download.path(), releases.join(format!("v{VERSION}"))).unwrap();
        let args = ["-u", "-m", "http.server", "--bind=127.0.0.1", "0"];
        let server = Daemon::start(command("python3").current_dir(download.path()).args(args));
        let server_url =
            wait_for("the server", || Some(server.log().split_once('(')?.1.split_once("/)")?.0.to_owned()));
        fs::write(workspace.path().join("good page.yaml"), to_yaml(&page("good", &good_spec()))).unwrap();
        fs::write(workspace.path().join("bad.yaml"), to_yaml(&page("bad", &bad_spec()))).unwrap();
        Runner { download, workspace, server_url, _server: server }
    }

    fn step(&self, with: Value) -> Outcome {
        let action: Value = serde_saphyr::from_str(&project_file("action.yml")).unwrap();
        let [step] = &action["runs"]["steps"].as_array().unwrap()[..] else { panic!("there must be one step") };
        let script = step["run"].as_str().unwrap();
        assert!(!script.contains("${{"), "the runner would paste that into the script");

        let mut shell = command("bash");
        shell.current_dir(&self.workspace).args(["--noprofile", "--norc", "-eo", "pipefail", "-c", script]);
        for (name, expression) in step["env"].as_object().unwrap() {
            let value = match expression.as_str().unwrap().trim_matches(['$', '{', '}', ' ']).split_once('.').unwrap() {
                ("github", "action_repository") => "owner/project",
                ("inputs", input) => with.get(input).unwrap_or(&action["inputs"][input]["default"]).as_str().unwrap(),
                other => panic!("{other:?} is not known here"),
            };
            shell.env(name, value);
        }
        shell
            .env("PATH", "/usr/bin:/bin")
            .env("RUNNER_OS", "Linux")
            .env("RUNNER_ARCH", if cfg!(target_arch = "aarch64") { "ARM64" } else { "X64" })
            .env("RUNNER_TEMP", self.download.path())
            .env("GITHUB_SERVER_URL", &self.server_url)
            .env("GITHUB_REPOSITORY", "user/pages")
            .env("GITHUB_ACTION_PATH", project_path(""))
            .env("GITHUB_WORKSPACE", self.workspace.path())
            .env("GITHUB_STEP_SUMMARY", self.download.path().join("summary"))
            .env("GITHUB_PATH", self.download.path().join("path"));
        run(&mut shell, "")
    }
}

#[test]
#[ignore = "needs the files of a release: make test-dist"]
fn it_annotates_a_faulty_page_and_leaves_the_command_for_later_steps() {
    let runner = Runner::new();
    let outcome = runner.step(json!({}));
    assert_eq!(outcome.code, Some(1), "{outcome:?}");
    assert_has(&outcome.stdout, "::error file=bad.yaml,line=");
    let with =
        json!({"paths": "\n good page.yaml\n", "args": "--strict\n--deny bundle\n", "version": format!("v{VERSION}")});
    assert_eq!(runner.step(with).ok(), "");

    fs::remove_file(runner.download.path().join("path")).unwrap();
    let mirror = format!("{}/owner/project/releases/download/", runner.server_url);
    assert_eq!(runner.step(json!({"paths": "", "releases": mirror})).ok(), "");
    let folder = fs::read_to_string(runner.download.path().join("path")).unwrap();
    assert_has(&run(command(format!("{}/agentui", folder.trim())).arg("--version"), "").ok(), VERSION);
}

#[test]
#[ignore = "needs the files of a release: make test-dist"]
fn it_adds_what_has_changed_in_the_pages_powers_to_the_summary() {
    let runner = Runner::new();
    let git = |args: &str| {
        let mut git = command("git");
        run(
            git.current_dir(&runner.workspace)
                .args(["-c", "user.name=test", "-c", "user.email=test"])
                .args(args.split(' ')),
            "",
        )
        .ok()
    };
    let path = runner.workspace.path().join("desk.yaml");
    let desk = project_file("tests/fixtures/desk/page.yaml");
    fs::write(&path, &desk).unwrap();
    for args in ["init --quiet", "add .", "commit --quiet -m first"] {
        git(args);
    }
    fs::write(&path, desk.replace("[ap:markdown]", "['*']")).unwrap();
    assert_eq!(runner.step(json!({"describe-against": git("rev-parse HEAD").trim()})).code, Some(1));
    let summary = fs::read_to_string(runner.download.path().join("summary")).unwrap();
    assert_has(&summary, "### Changed in page ` default/desk `\n\n- ` hook \"advice\": may hold any component");
    assert_eq!(git("worktree list").lines().count(), 1);
}

#[test]
#[ignore = "needs the files of a release: make test-dist"]
fn inputs_stay_text() {
    let runner = Runner::new();
    for text in ["$(touch ran)", "`touch ran`", "\"; touch ran; \"", "a\ntouch ran", "*.yaml"] {
        for input in ["paths", "args", "version", "describe-against"] {
            assert_eq!(runner.step(json!({input: text})).code, Some(2), "{input}: {text}");
        }
        let releases = format!("{}/{text}", runner.server_url);
        assert_has(&runner.step(json!({"releases": releases})).stdout, "cannot fetch SHA256SUMS");
    }
    assert_has(&runner.step(json!({"paths": "--fix"})).stderr, "cannot read the file");
    assert!(!runner.workspace.path().join("ran").exists());
}

#[test]
#[ignore = "needs the files of a release: make test-dist"]
fn it_unpacks_nothing_whose_sum_is_wrong_or_missing() {
    let runner = Runner::new();
    let sums = fs::read_to_string(runner.download.file("SHA256SUMS")).unwrap();
    let zeroed = sums.lines().map(|line| format!("{:064}{}\n", 0, &line[64..])).collect();
    for wrong in [zeroed, String::new()] {
        fs::write(runner.download.file("SHA256SUMS"), wrong).unwrap();
        let outcome = runner.step(json!({}));
        assert_eq!(outcome.code, Some(2));
        assert_has(&outcome.stdout, "does not have the sum");
    }
    assert_has(&runner.step(json!({"version": "99.0.0"})).stdout, "cannot fetch SHA256SUMS of the release v99.0.0");
    assert!(!runner.download.path().join("path").exists());
}
