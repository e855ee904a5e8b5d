//! Asks a real MCP server for its tool list, and for the results of a page's bindings.

mod connection;
mod planned_calls;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
pub use connection::{Address, Connection};
pub use planned_calls::{PlannedCalls, plan_calls};
use serde_json::{Value, json};

use crate::bundle::RECORDING_VERSION;
use crate::files::interrupts::without_interrupts;

/// The recording of one server is made from these parts.
pub struct Recorded {
    /// The tools on the first page, as the server has sent them.
    pub tools: Vec<Value>,
    pub past_first_page: Vec<String>,
    pub calls: Vec<Value>,
}

impl Recorded {
    /// Returns the text of the file. It holds no time and no address, so an unchanged server gives the same bytes.
    pub fn text(&self) -> String {
        let mut tools: Vec<_> = self.tools.iter().map(saved_fields).collect();
        tools.sort_by(|one, other| one["name"].as_str().cmp(&other["name"].as_str()));
        let mut file = json!({"version": RECORDING_VERSION, "tools": tools});
        if !self.past_first_page.is_empty() {
            file["pastFirstPage"] = json!(self.past_first_page);
        }
        if !self.calls.is_empty() {
            file["calls"] = json!(self.calls);
        }
        format!("{file:#}\n")
    }
}

fn saved_fields(tool: &Value) -> Value {
    let keys = ["name", "description", "annotations", "inputSchema"];
    keys.into_iter().filter_map(|key| Some((key, tool.get(key)?.clone()))).collect()
}

/// Puts the text in place in one step, so that an earlier recording is never half replaced.
pub fn save(path: &Path, text: &str) -> Result<()> {
    let folder = path.parent().context("it has no folder")?;
    std::fs::create_dir_all(folder)?;
    without_interrupts(|| {
        // A new file gets the mode that the umask allows, as it would from an editor.
        let mode = std::os::unix::fs::PermissionsExt::from_mode(0o666);
        let mut new = tempfile::Builder::new().permissions(mode).tempfile_in(folder)?;
        if let Ok(old) = path.metadata() {
            new.as_file().set_permissions(old.permissions())?;
        }
        new.write_all(text.as_bytes())?;
        new.as_file().sync_all()?;
        new.persist(path)?;
        Ok(())
    })
}
