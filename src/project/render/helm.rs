//! Renders a chart with `helm template`.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::program;
use crate::files::paths::real;
use crate::project::plan::ChartValues;
use crate::workspace::File;

/// Helm uses this name where none is given.
const DEFAULT_RELEASE: &str = "release-name";
const SOURCE_COMMENT: &str = "# Source: ";

/// Returns the output, and for each of its objects the template that it comes from.
pub fn render(values: &ChartValues, namespace: &str, name: &str) -> Result<(File, Vec<Option<PathBuf>>)> {
    let no_plugins = tempfile::Builder::new().prefix("agentui-").tempdir()?;
    let mut command = Command::new("helm");
    command.env("HELM_PLUGINS", no_plugins.path()).arg("template");
    command.arg(format!("--namespace={}", values.namespace.as_deref().unwrap_or(namespace)));
    for file in &values.files {
        // Helm reads this flag as a line of CSV.
        command.arg(format!("--values=\"{}\"", file.to_string_lossy().replace('"', "\"\"")));
    }
    command.arg("--").arg(values.release.as_deref().unwrap_or(DEFAULT_RELEASE)).arg(&values.chart);
    let output = File::new(name, program::run(&mut command)?);

    let mut origins = Vec::new();
    for object in output.objects() {
        let start = output.document(object).root().span().unwrap_or_default().start;
        let comment = output.text().get(..start).and_then(|before| before.rsplit_once(SOURCE_COMMENT));
        // The path starts with the chart's name, which need not be that of its folder.
        let path = comment.and_then(|(_, rest)| rest.lines().next()?.split_once('/'));
        origins.push(path.map(|(_, path)| real(&values.chart.join(path))));
    }
    Ok((output, origins))
}
