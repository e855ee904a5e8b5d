//! Server CPU for each request: ours beside OPA and the constant answer, on one core.

use std::ffi::OsStr;
use std::fs;
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use tempfile::TempDir;

use crate::harness::http::{TlsClient, trusting};
use crate::harness::pki::Authority;
use crate::harness::process::{Daemon, command, run as run_command};
use crate::harness::tools::install;
use crate::harness::webhook::{ALLOCATOR, ANY_PORT, HOST, serve_command};
use crate::harness::{project_path, wait_for};
use crate::pages::{self, Page};
use crate::{baseline, constant, heading, median, millis};

const ROUNDS: usize = 5;

/// A shared machine changes speed from second to second, so two binaries are compared in many short turns.
const TURNS: usize = 15;

const WRK_SCRIPT: &str = r#"
wrk.method = "POST"
wrk.headers["Content-Type"] = "application/json"
wrk.body = assert(io.open("body.json", "rb")):read("*a")
function done(run)
  local e = run.errors
  print(run.requests .. " " .. e.connect + e.read + e.write + e.status + e.timeout)
end
"#;

#[derive(Clone, Copy, PartialEq)]
enum Server {
    Validate,
    Mutate,
    Opa,
    Constant,
}

struct Sample {
    cpu_micros: f64,
    peak_mib: f64,
    first_answer_millis: f64,
}

fn prepare() -> (Authority, TempDir) {
    let authority = Authority::new();
    let folder = TempDir::new().unwrap();
    authority.leaf(HOST).mount(folder.path());
    fs::write(folder.path().join("post.lua"), WRK_SCRIPT).unwrap();
    (authority, folder)
}

pub fn run() {
    let (authority, folder) = prepare();

    let mut starts = Vec::new();
    heading(&[
        "Page",
        "KB",
        "/validate µs",
        "/mutate µs",
        "OPA µs",
        "Constant µs",
        "Against OPA",
        "Against constant",
        "Peak MiB",
        "OPA MiB",
    ]);
    for page in pages::all() {
        fs::write(folder.path().join("body.json"), &page.review).unwrap();
        let servers = [Server::Validate, Server::Mutate, Server::Opa, Server::Constant];
        let rounds: Vec<_> = (0..ROUNDS)
            .map(|_| servers.map(|server| measure(server, None, 3, &page, &authority, folder.path())))
            .collect();
        let of = |server: usize, figure: fn(&Sample) -> f64| {
            rounds.iter().map(|round| figure(&round[server])).collect::<Vec<_>>()
        };
        let [ours, mutate, opa, constant] = [0, 1, 2, 3].map(|server| median(&of(server, |sample| sample.cpu_micros)));
        let [our_peak, opa_peak] =
            [0, 2].map(|server| of(server, |sample| sample.peak_mib).into_iter().fold(0.0, f64::max));
        starts.extend(of(0, |sample| sample.first_answer_millis));
        let name = page.name;
        let size = (page.review.len() + 500) / 1000;
        let ratios = format!("1/{:.0} | {:.1}×", opa / ours, ours / constant);
        println!(
            "| {name} | {size} | {ours:.0} | {mutate:.0} | {opa:.0} | {constant:.0} | {ratios} | {our_peak:.0} | {opa_peak:.0} |"
        );
    }
    println!(
        "\nFirst answer after start: median {:.0} ms, slowest {:.0} ms.",
        median(&starts),
        crate::quantile(&starts, 1.0)
    );
}

/// Ours beside the binary that `BASELINE` names, such as the last release.
pub fn against_baseline() {
    let Some(baseline) = baseline() else {
        return println!("Not run: BASELINE names no second binary.");
    };
    let (authority, folder) = prepare();
    heading(&["Page", "/validate µs", "Baseline µs", "Ratio", "/mutate µs", "Baseline µs", "Ratio"]);
    for page in pages::all() {
        fs::write(folder.path().join("body.json"), &page.review).unwrap();
        let cells = [Server::Validate, Server::Mutate].map(|server| {
            let cpu = |binary| measure(server, binary, 1, &page, &authority, folder.path()).cpu_micros;
            let rounds = [(); TURNS].map(|()| [None, Some(baseline.as_os_str())].map(cpu));
            let [ours, theirs] = [0, 1].map(|side| median(&rounds.map(|round| round[side])));
            format!("{ours:.0} | {theirs:.0} | {:.0}%", median(&rounds.map(|[ours, theirs]| 100.0 * ours / theirs)))
        });
        println!("| {} | {} |", page.name, cells.join(" | "));
    }
}

/// Starts a fresh server, so that its peak memory is this page's.
fn measure(
    server: Server,
    binary: Option<&OsStr>,
    seconds: u32,
    page: &Page,
    authority: &Authority,
    folder: &Path,
) -> Sample {
    let opa_address = TcpListener::bind(ANY_PORT).and_then(|listener| listener.local_addr()).unwrap();
    let (program, path) = match server {
        Server::Validate => (serve_command(folder), "/validate"),
        Server::Mutate => (serve_command(folder), "/mutate"),
        Server::Constant => (constant::serve_command(folder), "/validate"),
        Server::Opa => (opa_command(folder, opa_address), "/"),
    };
    let mut chosen = command(binary.unwrap_or(program.get_program()));
    chosen.args(program.get_args());
    let trust = trusting(&authority.pem(), None);
    let start = Instant::now();
    let mut daemon = Daemon::start(&mut on_core(0, &chosen));
    let address = if server == Server::Opa { opa_address } else { daemon.listening_on("address") };
    let answer = wait_for("an answer", || {
        TlsClient::tls(address, HOST, &trust).and_then(|mut client| client.post(path, &page.review)).ok()
    });
    let first_answer_millis = millis(start.elapsed());
    let judges = matches!(server, Server::Validate | Server::Opa);
    assert_eq!(answer.json()["response"]["allowed"], page.is_valid || !judges, "{}: {}", page.name, answer.text());

    // Requests in flight at the end cost CPU but are not counted, so a slow server runs longer.
    let seconds = if server == Server::Opa && page.review.len() > 100_000 { 10 } else { seconds };
    let mut wrk = command(install("wrk", "wrk", "4.2.0"));
    wrk.args([
        "-t1",
        "-c16",
        &format!("-d{seconds}s"),
        "--timeout=20s",
        "--script=post.lua",
        &format!("https://{address}{path}"),
    ]);
    let before = daemon.cpu_seconds();
    let output = run_command(on_core(1, &wrk).current_dir(folder), "").ok();
    let used = daemon.cpu_seconds() - before;
    let (requests, errors) = output.lines().last().unwrap().split_once(' ').unwrap();
    assert_eq!(errors, "0", "{output}");
    Sample {
        cpu_micros: used * 1e6 / requests.parse::<f64>().unwrap(),
        peak_mib: daemon.memory("VmHWM"),
        first_answer_millis,
    }
}

fn opa_command(folder: &Path, address: SocketAddr) -> Command {
    let mut opa = command(install("opa", "opa", "1.17.0"));
    opa.args(["run", "--server", "--skip-version-check", "--log-level=error", &format!("--addr={address}")]);
    opa.arg("--tls-cert-file").arg(folder.join("tls.crt")).arg("--tls-private-key-file").arg(folder.join("tls.key"));
    opa.arg(project_path("benches/bench/peer.rego"));
    opa
}

fn on_core(core: usize, inner: &Command) -> Command {
    let mut pinned = command("taskset");
    pinned.args(["--cpu-list", &core.to_string()]).arg(inner.get_program()).args(inner.get_args());
    pinned.envs(ALLOCATOR);
    pinned
}
