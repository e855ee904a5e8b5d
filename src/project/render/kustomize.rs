//! Renders a kustomization with `kubectl kustomize`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde_json::json;

use super::program;
use crate::files::paths::{real, relative};
use crate::value::file::read_all;
use crate::workspace::File;

const ORIGIN_ANNOTATION: &str = "config.kubernetes.io/origin";

/// Returns the output, and for each of its objects the file that it comes from.
pub fn render(folder: &Path, name: &str) -> Result<(File, Vec<Option<PathBuf>>)> {
    // Only a kustomization can ask for origins, so one of ours wraps the user's.
    let temporary = tempfile::Builder::new().prefix("agentui-").tempdir()?;
    let wrapper = real(temporary.path());
    let kustomization = json!({"resources": [relative(folder, &wrapper)], "buildMetadata": ["originAnnotations"]});
    std::fs::write(wrapper.join("kustomization.yaml"), kustomization.to_string())?;
    let kustomize = |folder: &Path| program::run(Command::new("kubectl").arg("kustomize").arg(folder));
    // The error of a run without the wrapper is shorter, and names only the user's files.
    let text = kustomize(&wrapper).map_err(|error| kustomize(folder).err().unwrap_or(error))?;
    let output = File::new(name, text);

    let mut origins = Vec::new();
    for object in output.objects() {
        let document = output.document(object);
        let annotation = document.root().get("metadata").get("annotations").get(ORIGIN_ANNOTATION).as_str();
        let origin = read_all(annotation.unwrap_or_default()).unwrap_or_default();
        let path = origin.first().and_then(|origin| origin.root().get("path").as_str());
        origins.push(path.map(|path| real(&wrapper.join(path))));
    }
    Ok((output, origins))
}
