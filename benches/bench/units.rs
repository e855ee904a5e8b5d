//! What `agentui check` adds to rendering, and what files of other kinds cost it.

use std::thread;

use crate::harness::assert_has;
use crate::harness::folder::Folder;
use crate::harness::process::{command, run as run_command};
use crate::harness::project_file;
use crate::harness::tools::program;
use crate::{heading, median, timed};

const OVERLAYS: usize = 50;
const OTHER_FILES: usize = 6000;

pub fn run() {
    heading(&["Input", "Seconds", "Rendering alone", "Ratio"]);
    overlays();
    other_files();
}

fn overlays() {
    let folder = Folder::new().with_program("kubectl", &program("kubectl"));
    for file in ["page.yaml", "class.yaml", "server.yaml"] {
        folder.write(&format!("base/{file}"), project_file(&format!("tests/fixtures/desk/{file}")));
    }
    folder.write("base/kustomization.yaml", "resources: [page.yaml, class.yaml, server.yaml]\n");
    for number in 0..OVERLAYS {
        folder.write(
            &format!("{number}/kustomization.yaml"),
            format!("namespace: team-{number}\nresources: [../base]\n"),
        );
    }
    // `check` renders on every core, so this does too.
    let cores = thread::available_parallelism().unwrap().get();
    let kubectl = program("kubectl");
    let render_share = |first: usize| {
        for number in (first..OVERLAYS).step_by(cores) {
            run_command(command(&kubectl).arg("kustomize").arg(folder.path().join(number.to_string())), "").ok();
        }
    };
    let render_all = || {
        thread::scope(|scope| {
            for first in 0..cores {
                scope.spawn(move || render_share(first));
            }
        })
    };
    let check = || assert_has(&folder.run("check .").ok(), "50 AgentUIs checked");
    let rounds = [(); 5].map(|()| (timed(check), timed(render_all)));
    let ours = median(&rounds.map(|(ours, _)| ours)) / 1e3;
    let alone = median(&rounds.map(|(_, alone)| alone)) / 1e3;
    println!("| {OVERLAYS} overlays of one base | {ours:.2} | {alone:.2} | {:.0}% |", 100.0 * ours / alone);
}

/// Neither kubectl nor helm is on this run's PATH.
fn other_files() {
    let folder = Folder::copy_of("desk");
    let config = format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: other}}\ndata:\n{}",
        (0..100).map(|key| format!("  key-{key}: some value\n")).collect::<String>()
    );
    for number in 0..OTHER_FILES / 3 {
        folder.write(&format!("apps/{number}/kustomization.yaml"), "resources: [one.yaml, two.yaml]\n");
        folder.write(&format!("apps/{number}/one.yaml"), &config);
        folder.write(&format!("apps/{number}/two.yaml"), &config);
    }
    let check = || assert_has(&folder.run("check --deny unchecked .").ok(), "1 AgentUI checked, none denied");
    println!(
        "| One bundle among {OTHER_FILES} other files | {:.2} | | |",
        median(&[(); 5].map(|()| timed(check))) / 1e3
    );
}
