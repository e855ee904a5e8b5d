//! Reads a packed agent in memory. A `.oap` file is a tar of an OCI layout.

use std::io::Read;
use std::path::{Component, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use aws_lc_rs::digest::{SHA256, digest};
use flate2::read::GzDecoder;
use serde::Deserialize;
use tar::{Archive, Entry};

use super::agent;
use crate::files::source::{MAX_ARCHIVE, Source, is_tar};
use crate::value::Map;
use crate::value::file::read_all;
use crate::workspace::{File, Parts, questions};

const MEDIA_PREFIX: &str = "application/vnd.agentprimitives.authzed.com.agent.";
const MANIFESTS_FILE: &str = "manifests.yaml";

// These are the platform's own limits.
const MIB: u64 = 1 << 20;
const MAX_ENTRIES: usize = 10_000;
const MAX_LAYER: u64 = 256 * MIB;
const MAX_FILE_IN_LAYER: u64 = 64 * MIB;
const MAX_EXTRACTED: u64 = 1024 * MIB;
const MAX_DEPTH: usize = 8;
const MAX_AGENTS: usize = 64;

/// A tar has a header and padding for each entry, and may have a second header for a long name.
const MAX_OVERHEAD: u64 = MAX_ENTRIES as u64 * 4096;

/// The two files that describe an agent hold a few names and sums.
const MAX_DESCRIPTION: usize = 4 << 20;

#[derive(Deserialize)]
struct Index {
    manifests: Vec<Descriptor>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Manifest {
    artifact_type: String,
    config: Descriptor,
    layers: Vec<Descriptor>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Descriptor {
    #[serde(default)]
    media_type: String,
    digest: String,
    #[serde(default)]
    annotations: Annotations,
}

#[derive(Deserialize, Default)]
struct Annotations {
    #[serde(default, rename = "org.opencontainers.image.title")]
    title: String,
}

/// The files of an outer tar. Each is a slice of the archive, so nothing is copied.
struct Layout<'a>(Map<PathBuf, &'a [u8]>);

#[derive(Default)]
struct Reader {
    agents: Vec<Parts>,
    count: usize,
    extracted: u64,
}

/// Returns the agent and all that it embeds.
pub fn agents(name: &str, bytes: &[u8]) -> Result<Vec<Parts>> {
    ensure!(bytes.len() <= MAX_ARCHIVE, "it is over the limit of {} MiB", MAX_ARCHIVE >> 20);
    let mut reader = Reader::default();
    reader.agent(name, bytes, 0)?;
    Ok(reader.agents)
}

impl Reader {
    fn agent(&mut self, name: &str, bytes: &[u8], depth: usize) -> Result<()> {
        self.count += 1;
        ensure!(depth <= MAX_DEPTH, "its dependencies nest more than {MAX_DEPTH} deep");
        ensure!(self.count <= MAX_AGENTS, "it holds more than {MAX_AGENTS} agents");
        let layout = Layout::read(bytes)?;
        let index: Index = parse(layout.file("index.json")?).context("index.json is malformed")?;
        let [descriptor] = index.manifests.as_slice() else { bail!("index.json must list exactly one manifest") };
        let manifest: Manifest = parse(layout.blob(descriptor)?).context("its manifest is malformed")?;
        ensure!(manifest.artifact_type.strip_prefix(MEDIA_PREFIX) == Some("v1"), "it is an OCI artifact, but no agent");

        let mut text = None;
        for layer in &manifest.layers {
            match layer.media_type.strip_prefix(MEDIA_PREFIX) {
                Some("manifests.v1.tar+gzip") if text.is_none() => text = Some(self.manifests(layout.blob(layer)?)?),
                Some("assets.v1.tar+gzip" | "readme.v1+markdown") => {}
                Some("dependency.v1") => {
                    let title = &layer.annotations.title;
                    let inner = self.agent(&format!("{name}/{title}"), layout.blob(layer)?, depth + 1);
                    inner.with_context(|| format!("in {title}"))?;
                }
                _ => bail!("it has an unknown or repeated layer, of the type {}", layer.media_type),
            }
        }
        let bytes = text.context("it has no layer of manifests")?;
        let path = PathBuf::from(format!("{name}/{MANIFESTS_FILE}"));
        let Ok(source) = Source::decode(&path, &bytes) else { bail!("{MANIFESTS_FILE} is not text") };
        let config = layout.blob(&manifest.config)?;
        parse::<serde::de::IgnoredAny>(config).context("its config is malformed")?;
        let config = String::from_utf8_lossy(config);
        let documents = read_all(&config).unwrap_or_default();
        let install_targets = documents.iter().flat_map(|document| questions::targets(document.root())).collect();
        let files = vec![Arc::new(File::new(source.name, source.text))];
        self.agents.push(agent::assemble(format!("agent {name}"), name, install_targets, files, &[]));
        Ok(())
    }

    fn manifests(&mut self, layer: &[u8]) -> Result<Vec<u8>> {
        let mut archive = Archive::new(GzDecoder::new(layer).take(MAX_LAYER + MAX_OVERHEAD));
        let mut in_layer = 0;
        let mut found = None;
        for (position, entry) in archive.entries()?.enumerate() {
            let mut entry = entry?;
            let path = checked_path(&entry, position)?;
            ensure!(entry.size() <= MAX_FILE_IN_LAYER, "a file is over the limit of {} MiB", MAX_FILE_IN_LAYER / MIB);
            in_layer += entry.size();
            self.extracted += entry.size();
            ensure!(in_layer <= MAX_LAYER, "a layer is over the limit of {} MiB", MAX_LAYER / MIB);
            ensure!(self.extracted <= MAX_EXTRACTED, "it unpacks to more than {} MiB", MAX_EXTRACTED / MIB);
            if path == *MANIFESTS_FILE {
                entry.read_to_end(found.insert(Vec::new()))?;
            }
        }
        found.with_context(|| format!("its layer of manifests lacks {MANIFESTS_FILE}"))
    }
}

impl<'a> Layout<'a> {
    fn read(bytes: &'a [u8]) -> Result<Self> {
        ensure!(is_tar(bytes), "it is not a tar file");
        let mut files = Map::default();
        for (position, entry) in Archive::new(bytes).entries()?.enumerate() {
            let entry = entry?;
            let start = usize::try_from(entry.raw_file_position())?;
            let length = usize::try_from(entry.size())?;
            let content = bytes.get(start..).and_then(|rest| rest.get(..length)).context("it is cut short")?;
            files.insert(checked_path(&entry, position)?, content);
        }
        Ok(Layout(files))
    }

    fn file(&self, path: &str) -> Result<&'a [u8]> {
        self.0.get(&PathBuf::from(path)).copied().with_context(|| format!("it lacks {path}"))
    }

    fn blob(&self, descriptor: &Descriptor) -> Result<&'a [u8]> {
        let wanted = descriptor.digest.strip_prefix("sha256:").context("a digest is not SHA-256")?;
        let blob = self.file(&format!("blobs/sha256/{wanted}"))?;
        let actual: String = digest(&SHA256, blob).as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
        ensure!(actual == wanted, "the blob {wanted} does not match its digest");
        Ok(blob)
    }
}

fn checked_path(entry: &Entry<impl Read>, position: usize) -> Result<PathBuf> {
    ensure!(position < MAX_ENTRIES, "a tar has more than {MAX_ENTRIES} entries");
    let path = entry.path()?;
    let kind = entry.header().entry_type();
    ensure!(kind.is_file() || kind.is_dir(), "{} is a link or a special file", path.display());
    let parts = path.components().filter(|part| *part != Component::CurDir);
    ensure!(
        parts.clone().all(|part| matches!(part, Component::Normal(_))),
        "{} leads out of the archive",
        path.display()
    );
    Ok(parts.collect())
}

fn parse<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> Result<T> {
    ensure!(bytes.len() <= MAX_DESCRIPTION, "it is over the limit of {} MiB", MAX_DESCRIPTION >> 20);
    Ok(serde_json::from_slice(bytes)?)
}
