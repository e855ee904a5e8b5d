//! Runs a renderer, without a network, and for a bounded time.

use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};

use crate::value::file::MAX_FILE;

const TIME_LIMIT: Duration = Duration::from_secs(60);
const MAX_ERROR_BYTES: u64 = 64 * 1024;

/// Nothing can listen on port 0. So a fetch that we have not foreseen fails, and never leaves the machine.
const NO_NETWORK: &str = "http://127.0.0.1:0";

/// Returns what the program prints.
pub fn run(command: &mut Command) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.env("HTTP_PROXY", NO_NETWORK).env("HTTPS_PROXY", NO_NETWORK).env_remove("NO_PROXY").env_remove("no_proxy");
    command.env("GIT_ALLOW_PROTOCOL", "none").env("KUBECONFIG", "/dev/null");
    let mut child = command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => anyhow!("{name} is not on PATH"),
        _ => anyhow!("{name} cannot be started: {error}"),
    })?;
    let output = read_in_background(child.stdout.take(), MAX_FILE as u64 + 1);
    let errors = read_in_background(child.stderr.take(), MAX_ERROR_BYTES);
    let output = output.recv_timeout(TIME_LIMIT);
    if output.as_ref().is_ok_and(|output| output.len() <= MAX_FILE) {
        let status = child.wait()?;
        ensure!(status.success(), "{name} says: {}", last_error(&errors.recv().unwrap_or_default()));
        return Ok(output?);
    }
    child.kill().and_then(|()| child.wait())?;
    bail!("{name} took over {} s, or printed over {} MiB", TIME_LIMIT.as_secs(), MAX_FILE >> 20)
}

fn read_in_background(pipe: Option<impl Read + Send + 'static>, limit: u64) -> mpsc::Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        // A pipe that breaks leaves what was read, and the program's status tells the rest.
        let _ = pipe.map(|pipe| pipe.take(limit).read_to_end(&mut bytes));
        let _ = sender.send(String::from_utf8_lossy(&bytes).into_owned());
    });
    receiver
}

/// Both programs print their warnings first, and start the error with one of these words.
fn last_error(errors: &str) -> &str {
    let start = ["Error: ", "error: ", "err="].iter().filter_map(|word| Some(errors.find(word)? + word.len())).min();
    errors.get(start.unwrap_or_default()..).unwrap_or(errors).trim_matches([' ', '\t', '\n', '<', '>'])
}
