//! Imports go one way, and the library alone stays small.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use crate::harness::process::run;
use crate::harness::{project_file, project_path};

fn sources(path: &Path) -> String {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path.with_extension("rs")).unwrap_or_default(),
    }
}

#[test]
fn each_module_imports_only_from_those_above_it_in_lib() {
    let lib = project_file("src/lib.rs");
    let modules: Vec<_> = lib.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    assert!(modules.len() > 10);
    for (index, module) in modules.iter().enumerate() {
        let code = sources(&project_path(&format!("src/{module}")));
        assert!(!code.is_empty(), "{module}");
        for used in
            code.split("crate::").skip(1).map(|rest| rest.split(|next: char| !next.is_alphanumeric()).next().unwrap())
        {
            assert!(modules[..=index].contains(&used), "{module} imports crate::{used}");
        }
    }
}

#[test]
fn without_default_features_there_are_few_crates_and_no_server() {
    let args = ["tree", "--locked", "--no-default-features", "--edges=normal,build", "--prefix=none"];
    let tree = run(Command::new(env!("CARGO")).current_dir(project_path("")).args(args), "").ok();
    let crates: BTreeSet<_> = tree.lines().map(|line| line.split(' ').take(2).collect::<Vec<_>>()).collect();
    assert!((10..=50).contains(&crates.len()), "{tree}");
    assert!(crates.iter().all(|found| !["tokio", "hyper", "rustls", "kube", "clap"].contains(&found[0])), "{tree}");
}
