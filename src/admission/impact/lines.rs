//! The warnings for a write of a class or server, as many as the apiserver passes on.

use crate::admission::Request;
use crate::admission::response::{WARNING_BYTES, warning_prefix};
use crate::finding::Code;
use crate::text::{counted, listed_up_to};

/// A closing line names this many of the pages whose findings had no room.
const NAMED_AT_END: usize = 5;
const CLOSING_BYTES: usize = 1024;

pub struct Lines {
    lines: Vec<String>,
    /// The room that is left becomes `None` once a line has not fitted.
    room: Option<usize>,
    prefix_bytes: usize,
}

impl Lines {
    pub fn for_request(request: &Request) -> Lines {
        let prefix_bytes = warning_prefix(request).len();
        let room = WARNING_BYTES.checked_sub(CLOSING_BYTES + 2 * prefix_bytes);
        Lines { lines: Vec::new(), room, prefix_bytes }
    }

    pub fn is_full(&self) -> bool {
        self.room.is_none()
    }

    /// Adds a line, unless it is there already or has no room.
    pub fn add(&mut self, line: String) {
        if self.lines.contains(&line) {
            return;
        }
        self.room = self.room.and_then(|room| room.checked_sub(self.prefix_bytes + line.len()));
        if !self.is_full() {
            self.lines.push(line);
        }
    }

    /// Returns the lines, and after them what was left out.
    pub fn close(mut self, not_shown: &[String], not_checked: usize) -> Vec<String> {
        if !not_shown.is_empty() {
            let count = counted(not_shown.len(), "page");
            let names = listed_up_to(not_shown.iter().map(String::as_str), "and", NAMED_AT_END);
            self.lines.push(format!("this causes more faults than fit here, in {count}: {names}"));
        }
        if not_checked > 0 {
            let count = counted(not_checked, "page");
            let code = Code::BundleNotChecked.as_str();
            self.lines.push(format!("{count} went unchecked, since one review has no time for more [{code}]"));
        }
        self.lines
    }
}
