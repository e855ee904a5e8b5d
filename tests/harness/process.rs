//! Child processes: run to their end, or kept until they are dropped.

use std::ffi::OsStr;
use std::io::{Read, Seek, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::NamedTempFile;

use super::http::Client;
use super::{wait_for, wait_until};

/// A command that inherits only PATH, so that no proxy, kubeconfig or AGENTUI_ variable reaches it.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command
        .env_clear()
        .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

pub fn agentui() -> Command {
    // Cargo names the binary for tests and benchmarks. An example lies one folder below it.
    let beside_examples = || std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("agentui");
    command(option_env!("CARGO_BIN_EXE_agentui").map_or_else(beside_examples, PathBuf::from))
}

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// Standard output, of a command that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Standard error, of a command that must have failed.
    #[track_caller]
    pub fn failed(self) -> String {
        assert_ne!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self.stderr
    }

    pub fn succeeded(&self) -> bool {
        self.code == Some(0)
    }
}

pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Outcome {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_ref()).and_then(|()| stdin.rewind()).unwrap();
    let output = command.stdin(stdin).output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Outcome { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

/// A process with its output in a file. It is killed when dropped.
pub struct Daemon {
    child: Child,
    log: NamedTempFile,
}

impl Daemon {
    /// Standard error is a pipe that nothing reads.
    pub fn start_unread(command: &mut Command) -> Daemon {
        let child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        Daemon { child, log: NamedTempFile::new().unwrap() }
    }

    /// Reads that pipe up to the end of the first line that holds `text`.
    pub fn read_until(&mut self, text: &str) {
        let mut stderr = self.child.stderr.as_mut().unwrap();
        let mut byte = [0];
        let mut line = Vec::new();
        while !(line.ends_with(b"\n") && String::from_utf8_lossy(&line).contains(text)) {
            line.truncate(if line.ends_with(b"\n") { 0 } else { line.len() });
            Read::read_exact(&mut stderr, &mut byte).unwrap();
            line.extend(byte);
        }
        self.log.write_all(&line).unwrap();
    }

    pub fn start(command: &mut Command) -> Daemon {
        let log = tempfile::Builder::new().append(true).tempfile().unwrap();
        let [stdout, stderr] = [(); 2].map(|()| log.as_file().try_clone().unwrap());
        let child = command.stdin(Stdio::null()).stdout(stdout).stderr(stderr).spawn();
        Daemon { child: child.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}")), log }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.log.path()).unwrap()).into_owned()
    }

    #[track_caller]
    pub fn wait_for_log(&self, text: &str) {
        wait_until(&format!("{text:?} in the log"), || self.log().contains(text));
    }

    /// The address under `key` in the line where `agentui` says that it is listening.
    pub fn listening_on(&mut self, key: &str) -> SocketAddr {
        wait_for("the process to listen", || {
            self.assert_running();
            let log = self.log();
            let line = log.split_inclusive('\n').find(|line| line.contains("listening") && line.ends_with('\n'))?;
            line.split_once(key)?.1.trim_start_matches(['"', ':', '=']).split(['"', ' ', '\n']).next()?.parse().ok()
        })
    }

    /// That of the URL which `agentui preview` prints, once it is ready.
    pub fn printed_address(&self) -> Option<SocketAddr> {
        self.log().strip_prefix("http://")?.split_once("/\n")?.0.parse().ok()
    }

    #[track_caller]
    pub fn assert_running(&mut self) {
        assert_eq!(self.child.try_wait().unwrap(), None, "the process ended:\n{}", self.log());
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn wait(&mut self) -> ExitStatus {
        wait_for("the process to end", || self.child.try_wait().unwrap())
    }

    /// Returns the user and system time that it has used.
    pub fn cpu_seconds(&self) -> f64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.id())).unwrap();
        let user_and_system = stat.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2);
        user_and_system.map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>()
            / rustix::param::clock_ticks_per_second() as f64
    }

    pub fn memory(&self, field: &str) -> f64 {
        memory_of(self.id(), field).unwrap()
    }
}

/// A line of /proc/PID/status that is given in kB, such as `VmHWM`, in MiB. It is gone once the process has ended.
pub fn memory_of(id: u32, field: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{id}/status")).ok()?;
    let line = status.lines().find(|line| line.starts_with(field))?;
    Some(line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1024.0)
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            let log = self.log();
            let last: Vec<_> = log.lines().rev().take(12).map(|line| &line[..line.floor_char_boundary(300)]).collect();
            eprintln!("--- last lines of process {}, newest first\n{}", self.id(), last.join("\n"));
        }
    }
}

/// Starts `agentui observe` without the chart.
pub fn observe(kubeconfig: &Path) -> (Daemon, Admin) {
    let mut daemon =
        Daemon::start(agentui().args(["observe", "--admin-listen=127.0.0.1:0"]).env("KUBECONFIG", kubeconfig));
    let admin = Admin(daemon.listening_on("admin"));
    (daemon, admin)
}

/// The admin port of an `agentui` process.
#[derive(Clone, Copy)]
pub struct Admin(pub SocketAddr);

impl Admin {
    pub fn status(self, path: &str) -> Option<u16> {
        Some(Client::plain(self.0).and_then(|mut client| client.send("GET", path, &[], b"")).ok()?.status)
    }

    pub fn wait_for_caches(self) {
        for kind in ["agent_classes", "mcp_servers", "pages"] {
            let is_known = || self.metric(&format!("agentui_{kind}_known")) == 1.0;
            super::wait_up_to(std::time::Duration::from_mins(5), "the caches", || is_known().then_some(()));
        }
    }

    pub fn is_ready(self) -> bool {
        self.status("/readyz") == Some(200)
    }

    /// Returns the body of /readyz, which says why the process is not ready.
    pub fn obstacle(self) -> String {
        Client::plain(self.0).and_then(|mut client| client.send("GET", "/readyz", &[], b"")).unwrap().text()
    }

    pub fn metrics(self) -> String {
        Client::plain(self.0).and_then(|mut client| client.send("GET", "/metrics", &[], b"")).unwrap().text()
    }

    /// The value of one series, which must exist.
    #[track_caller]
    pub fn metric(self, series: &str) -> f64 {
        self.try_metric(series).unwrap_or_else(|| panic!("there is no series {series} in:\n{}", self.metrics()))
    }

    /// A series with labels appears only once it has been counted.
    pub fn try_metric(self, series: &str) -> Option<f64> {
        self.metrics().lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' ')?.parse().ok())
    }
}
