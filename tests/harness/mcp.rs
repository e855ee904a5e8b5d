//! The official MCP servers from npm and PyPI.

use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

use super::process::run;
use super::project_path;
use super::tools::program;

fn installed(path: &str) -> PathBuf {
    static INSTALLED: OnceLock<()> = OnceLock::new();
    INSTALLED.get_or_init(|| _ = run(&mut Command::new(project_path("tests/mcp/install")), "").ok());
    project_path("target/mcp").join(path)
}

pub fn npm_script(name: &str) -> PathBuf {
    installed(&format!("node_modules/@modelcontextprotocol/server-{name}/dist/index.js"))
}

/// Returns the command line of a server from npm, such as `memory`.
pub fn npm_server(name: &str) -> String {
    format!("'{}' '{}'", program("node").display(), npm_script(name).display())
}

pub fn python() -> PathBuf {
    installed("python/bin/python")
}
