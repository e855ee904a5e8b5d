//! Finds the programs that tests and releases need on PATH, or installs pinned versions from conda-forge.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs, io};

const ETCD: &str = "3.4.16";
const KUBERNETES: &str = "1.34.3";
const HELM: &str = "4.2.0";

pub struct Tools {
    pub etcd: PathBuf,
    pub apiserver: PathBuf,
    pub kubectl: PathBuf,
    pub helm: PathBuf,
}

/// `K8S_VERSION` and `HELM_VERSION` ask for a version, whatever is on PATH.
pub fn tools() -> &'static Tools {
    static TOOLS: OnceLock<Tools> = OnceLock::new();
    TOOLS.get_or_init(|| {
        let are_all_on_path = ["etcd", "kube-apiserver", "kubectl", "helm"].iter().all(|name| on_path(name).is_some());
        let asked = |variable| env::var(variable).ok().filter(|version| !version.is_empty());
        let find = |program, package, asked: Option<String>, pinned| match on_path(program) {
            Some(path) if are_all_on_path && asked.is_none() => path,
            _ => install(program, package, asked.as_deref().unwrap_or(pinned)),
        };
        Tools {
            etcd: find("etcd", "etcd", None, ETCD),
            apiserver: find("kube-apiserver", "kubernetes-server", asked("K8S_VERSION"), KUBERNETES),
            kubectl: find("kubectl", "kubernetes-client", asked("K8S_VERSION"), KUBERNETES),
            helm: find("helm", "kubernetes-helm", asked("HELM_VERSION"), HELM),
        }
    })
}

/// From PATH in any version, or else installed.
pub fn program(name: &str) -> PathBuf {
    let (package, version) = match name {
        "actionlint" => ("actionlint", "1.7.12"),
        "code-server" => ("code-server", "4.114.0"),
        "crane" => ("crane", "0.21.6"),
        "helm" => ("kubernetes-helm", HELM),
        "kubectl" => ("kubernetes-client", KUBERNETES),
        "maturin" => ("maturin", "1.12.6"),
        "node" => ("nodejs", "22"),
        "nvim" => ("nvim", "0.12.2"),
        "shellcheck" => ("shellcheck", "0.11.0"),
        "syft" => ("syft", "1.44.0"),
        "uv" => ("uv", "0.12.21"),
        _ => panic!("there is no tool named {name}"),
    };
    on_path(name).unwrap_or_else(|| install(name, package, version))
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(program)).find(|path| path.is_file())
}

/// Ends the whole run on failure, so that it is said once and not by every test.
pub fn install(program: &str, package: &str, version: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/tools");
    let prefix = folder.join(format!("{package}-{version}"));
    if let Err(error) = install_once(&folder, &prefix, &format!("{package}={version}")) {
        // Not eprintln!, which the test runner would swallow.
        let _ = io::Write::write_all(
            &mut io::stderr(),
            format!("error: cannot get {program} {version}: {error}\n").as_bytes(),
        );
        std::process::exit(2);
    }
    prefix.join("bin").join(program)
}

fn install_once(folder: &Path, prefix: &Path, package: &str) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let lock = fs::File::create(folder.join("lock"))?;
    lock.lock()?;
    let done = prefix.join("installed");
    if done.exists() {
        return Ok(());
    }
    let installer = ["micromamba", "mamba", "conda"]
        .into_iter()
        .find_map(on_path)
        .ok_or_else(|| io::Error::other("install micromamba, mamba or conda, or put it on PATH, where the control plane needs all of etcd, kube-apiserver, kubectl and helm"))?;
    if prefix.exists() {
        fs::remove_dir_all(prefix)?;
    }
    eprintln!("installing {package} from conda-forge into {}", prefix.display());
    let options = ["create", "--quiet", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"];
    let output = Command::new(&installer).args(options).arg(prefix).arg(package).output()?;
    if !output.status.success() {
        return Err(io::Error::other(format!(
            "{} failed:\n{}",
            installer.display(),
            String::from_utf8_lossy(&output.stderr)
        )));
    }
    fs::write(done, "")
}
