//! Speaks to `agentui lsp` as an editor does.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use super::folder::Folder;

pub struct Editor {
    pub child: Child,
    output: BufReader<ChildStdout>,
    root: PathBuf,
    /// The last diagnostics that were published for each URI.
    published: HashMap<String, Vec<Value>>,
    pub capabilities: Value,
}

impl Editor {
    pub fn start(folder: &Folder) -> Editor {
        Editor::start_with(folder, json!({}))
    }

    pub fn start_with(folder: &Folder, capabilities: Value) -> Editor {
        let mut child = folder.command().arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let mut editor =
            Editor { child, output, root: folder.path(), published: HashMap::new(), capabilities: Value::Null };
        let answer = editor.request("initialize", json!({"rootUri": editor.uri(""), "capabilities": capabilities}));
        editor.capabilities = answer["result"]["capabilities"].clone();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}", self.root.join(name).display()).replace(' ', "%20")
    }

    pub fn send(&mut self, body: &[u8]) {
        let message = [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
        self.child.stdin.as_mut().unwrap().write_all(&message).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string().as_bytes());
    }

    /// Returns the whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 7, "method": method, "params": params}).to_string().as_bytes());
        loop {
            let message = self.receive();
            if message["method"].is_null() {
                return message;
            }
        }
    }

    pub fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert!(self.output.read_line(&mut header).unwrap() > 0, "the server has ended");
        }
        let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        if let Some(diagnostics) = message["params"]["diagnostics"].as_array() {
            self.published.insert(message["params"]["uri"].as_str().unwrap().into(), diagnostics.clone());
        }
        message
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": self.uri(name), "version": 1, "text": text}}),
        );
    }

    pub fn change(&mut self, name: &str, text: &str) {
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": self.uri(name)}, "contentChanges": [{"text": text}]}),
        );
    }

    /// Asks about a position, and returns the result.
    pub fn ask(&mut self, method: &str, name: &str, position: &Value) -> Value {
        let range = json!({"start": position, "end": position});
        let params = json!({"textDocument": {"uri": self.uri(name)}, "position": position, "range": range});
        self.request(&format!("textDocument/{method}"), params)["result"].take()
    }

    /// Returns a document's diagnostics once all that was sent has been handled, or `None` if it never had any.
    pub fn diagnostics(&mut self, name: &str) -> Option<Vec<Value>> {
        self.ask("hover", name, &json!({"line": 0, "character": 0}));
        self.published.get(&self.uri(name)).cloned()
    }

    /// Returns each finding as "code:line", with lines from 1.
    pub fn findings(&mut self, name: &str) -> Vec<String> {
        let line = |found: &Value| found["range"]["start"]["line"].as_u64().unwrap() + 1;
        let diagnostics = self.diagnostics(name).unwrap_or_default();
        diagnostics.iter().map(|found| format!("{}:{}", found["code"].as_str().unwrap(), line(found))).collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Returns a text without its `‸`, and the position of that mark in UTF-16.
pub fn with_cursor(marked: &str) -> (String, Value) {
    let (before, after) = marked.split_once('‸').unwrap();
    let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
    (format!("{before}{after}"), json!({"line": before.matches('\n').count(), "character": character}))
}
