//! `make tools`: gets the control plane's programs, and prints where helm is.

#[path = "../tests/harness/tools.rs"]
#[allow(dead_code)]
mod tools;

fn main() {
    println!("{}", tools::tools().helm.display());
}
