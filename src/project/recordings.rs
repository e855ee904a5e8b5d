//! Finds and reads the saved tool list of each MCPServer: the one that `--tools` names, or else its recording.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::contents::{Stamp, stamp};
use super::plan::CHART_FILE;
use crate::bundle::Recording;
use crate::files::source::Source;
use crate::finding::Code;
use crate::finding::suggest::question;
use crate::manifest::Diagnostic;
use crate::resource::ObjectName;
use crate::text::quoted;
use crate::value::Map;
use crate::value::place::Places;
use crate::value::syntax::is_subdomain;
use crate::workspace::{Parts, Unit};

const FOLDER: &str = ".agentui";

/// kubectl and the platform's packer take only YAML and JSON files, by their endings.
const ENDING: &str = "recording";

type Read = Result<Arc<Recording>, Box<Diagnostic>>;

/// An MCPServer of a unit.
pub struct ServerPlace {
    /// The name that it has in the unit's files.
    pub name: ObjectName,
    /// The name that it has in its source, before an overlay renames it.
    pub written_name: String,
    /// The server's recording belongs at this path. A name that cannot be a file's has none.
    pub recording: Option<PathBuf>,
}

impl ServerPlace {
    pub fn is_named(&self, name: &str) -> bool {
        self.name.name == name || self.written_name == name
    }
}

/// The map holds each file that has been looked for, and what was in it.
#[derive(Default)]
pub struct Recordings(Mutex<Map<PathBuf, (Option<Stamp>, Read)>>);

impl Recordings {
    /// Gives a unit its recordings, and returns the faults of those that were found and cannot be read.
    pub fn attach(&self, parts: &mut Parts, named: &[(String, PathBuf)]) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        for server in servers_of(parts) {
            let of_flag = named.iter().rfind(|(name, _)| server.is_named(name)).map(|(_, path)| path);
            let Some(path) = of_flag.or(server.recording.as_ref()) else { continue };
            match self.read(path) {
                Ok(recording) => _ = parts.recordings.insert(server.name, recording),
                Err(fault) if of_flag.is_none() && path.exists() => faults.push(*fault),
                Err(_) => {}
            }
        }
        faults
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).keys().cloned().collect()
    }

    pub fn read(&self, path: &Path) -> Read {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let stamp = stamp(path);
        // A pipe can be read only once.
        let is_current = |known: &Option<Stamp>| *known == stamp || (stamp.is_some() && !path.is_file());
        if let Some((_, read)) = known.get(path).filter(|(known, _)| is_current(known)) {
            return read.clone();
        }
        let read = Source::read(path).and_then(|Source { name, text, .. }| {
            let recording = Recording::read(&text).map(Arc::new);
            recording.map_err(|fault| Diagnostic::of_read_error(name, &Places::new(&text), fault).into())
        });
        known.insert(path.to_owned(), (stamp, read.clone()));
        read
    }
}

/// Returns a note for each tool list whose MCPServer is in none of the units.
pub fn unused_tool_lists(named: &[(String, PathBuf)], units: &[Unit]) -> Vec<Diagnostic> {
    if named.is_empty() {
        return Vec::new();
    }
    let servers: Vec<_> = units.iter().flat_map(|unit| servers_of(&unit.parts)).collect();
    let unused = named.iter().filter(|(name, _)| !servers.iter().any(|server| server.is_named(name)));
    let note = |(name, path): &(String, PathBuf)| {
        let problem = format!("no MCPServer is named {}, so nothing was checked against this list", quoted(name));
        let help = question(name, servers.iter().map(|server| server.name.name.as_str()));
        let help = help.unwrap_or("use the metadata.name of a server among the files".into());
        Diagnostic::unreadable(path.to_string_lossy().into(), problem, help).with_code(Code::FileNotChecked)
    };
    unused.map(note).collect()
}

pub fn servers_of(parts: &Parts) -> Vec<ServerPlace> {
    let mut servers = Vec::new();
    for (index, file) in parts.files.iter().chain(&parts.bundle).enumerate() {
        if !file.may_hold_neighbours() {
            continue;
        }
        for (position, object) in file.objects().iter().enumerate().filter(|(_, object)| object.server.is_some()) {
            let mut source = &**file;
            let mut written = object;
            if let Some(origins) = parts.origins.as_ref().filter(|_| index < parts.files.len()) {
                source = origins.file_of(position);
                written =
                    origins.source_index(file, position).and_then(|at| source.objects().get(at)).unwrap_or(object);
            }
            let written_name = if is_subdomain(&written.name.name) { &written.name.name } else { &object.name.name };
            let recording = is_subdomain(written_name).then(|| recording_path(Path::new(&*source.name), written_name));
            servers.push(ServerPlace { name: object.name.clone(), written_name: written_name.clone(), recording });
        }
    }
    servers
}

/// A recording lies beside its MCPServer's file. In a chart it lies in `templates`, where Helm ignores a hidden folder.
fn recording_path(source: &Path, server: &str) -> PathBuf {
    let folder = source.parent().unwrap_or(Path::new(""));
    let is_templates = |folder: &&Path| folder.ends_with("templates") && folder.with_file_name(CHART_FILE).is_file();
    folder.ancestors().find(is_templates).unwrap_or(folder).join(FOLDER).join(format!("{server}.{ENDING}"))
}
