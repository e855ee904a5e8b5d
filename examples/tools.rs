//! What `tests/tool` runs: it prints where the named program is, or gets the control plane's if none is named.

#[path = "../tests/harness/tools.rs"]
#[allow(dead_code)]
mod tools;

fn main() {
    match std::env::args().nth(1) {
        Some(name) => println!("{}", tools::program(&name).display()),
        None => _ = tools::tools(),
    }
}
