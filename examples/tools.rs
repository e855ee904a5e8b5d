//! `make tools`: gets the control plane's programs, and prints where the named program is.

#[path = "../tests/harness/tools.rs"]
#[allow(dead_code)]
mod tools;

fn main() {
    let path = match std::env::args().nth(1).as_deref() {
        None | Some("helm") => tools::tools().helm.clone(),
        Some("kubectl") => tools::tools().kubectl.clone(),
        Some(checker) => tools::checker(checker),
    };
    println!("{}", path.display());
}
