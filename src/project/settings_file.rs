//! `.agentui.yaml`, which holds a project's flags. It arrives in other people's pull requests, so it names no command.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::plan::{CHART_FILE, ChartValues};
use crate::files::paths::{HERE, real, shown};
use crate::files::source::Source;
use crate::manifest::Diagnostic;
use crate::policy::Levels;
use crate::settings::{Fields, fault, has_no_repeated_key, is_of_version};
use crate::text::quoted;
use crate::value::Json;
use crate::value::file::{ReadError, read_all};
use crate::value::place::Places;
use crate::value::syntax::{is_label, is_subdomain};

pub const FILE_NAME: &str = ".agentui.yaml";
const FORMAT_VERSION: i64 = 1;

pub const FORMATS: [&str; 4] = ["text", "concise", "json", "github"];
const CHART_KEYS: [&str; 4] = ["chart", "values", "release", "namespace"];

/// Each field is `None` where the file does not set it. Paths start at the working folder.
#[derive(Debug, Default)]
pub struct SettingsFile {
    /// The folder of the file, without links. It is `None` where there is no file.
    pub folder: Option<PathBuf>,
    pub deny: Option<Vec<String>>,
    pub allow: Option<Vec<String>>,
    pub strict: Option<bool>,
    pub format: Option<String>,
    pub policy: Option<PathBuf>,
    pub catalog: Option<Vec<PathBuf>>,
    pub data: Option<PathBuf>,
    pub tools: Option<Vec<(String, PathBuf)>>,
    pub bundle: Option<Vec<PathBuf>>,
    pub namespace: Option<String>,
    pub external_servers: Option<Vec<String>>,
    pub exclude: Option<Vec<String>>,
    pub force_exclude: Option<bool>,
    pub charts: Vec<ChartValues>,
    pub listen: Option<String>,
    pub events: Option<PathBuf>,
    pub components: Option<PathBuf>,
}

/// Returns the nearest settings file in this folder or above it.
pub fn find(folder: &Path) -> Option<PathBuf> {
    folder.ancestors().map(|folder| folder.join(FILE_NAME)).find(|path| path.is_file())
}

impl SettingsFile {
    /// Reads the nearest file in a folder or above it. Without one, nothing is set.
    pub fn nearest(folder: &Path) -> Result<SettingsFile, Box<Diagnostic>> {
        let Some(path) = find(folder) else { return Ok(SettingsFile::default()) };
        let Source { name, text, .. } = Source::read(&shown(&path))?;
        let read = SettingsFile::read(&text, path.parent().unwrap_or(&HERE));
        read.map_err(|fault| Diagnostic::of_read_error(name, &Places::new(&text), fault).into())
    }

    pub fn read(text: &str, folder: &Path) -> Result<SettingsFile, ReadError> {
        let documents = read_all(text)?;
        let empty = SettingsFile { folder: Some(folder.to_owned()), ..SettingsFile::default() };
        let document = match documents.as_slice() {
            [] => return Ok(empty),
            [document] => document,
            [_, second, ..] => {
                return Err(fault(second.root(), "the settings are one document", "merge this into the first"));
            }
        };
        is_of_version(document.root(), "settings", FORMAT_VERSION)?;
        has_no_repeated_key(document)?;
        let schema = schema();
        let keys: Vec<_> =
            schema["properties"].as_object().into_iter().flat_map(|keys| keys.keys()).map(String::as_str).collect();
        let file = Fields::of(document.root(), FILE_NAME, &keys)?;
        let path = |key| file.read(key, "a path", |value| path_in(folder, value));
        let paths = |key| list(file, key, "a list of paths", |value| path_in(folder, value));
        let texts = |key| list(file, key, "a list of strings", |value| value.as_str().map(str::to_owned));
        let charts = list(file, "charts", "a list of charts", Some)?.unwrap_or_default();
        let settings = SettingsFile {
            deny: level_names(file, "deny")?,
            allow: level_names(file, "allow")?,
            strict: file.boolean("strict")?,
            format: file.one_of("format", &FORMATS)?.map(str::to_owned),
            policy: path("policy")?,
            catalog: paths("catalog")?,
            data: path("data")?,
            tools: file.read("tools", "a mapping from a server's name to the path of its tool list", |tools| {
                let pairs = tools.entries().map(|(server, value)| Some((server.to_owned(), path_in(folder, value)?)));
                pairs.collect::<Option<_>>().filter(|_| tools.is_object())
            })?,
            bundle: paths("bundle")?,
            namespace: namespace(file)?,
            external_servers: texts("external-servers")?,
            exclude: texts("exclude")?,
            force_exclude: file.boolean("force-exclude")?,
            charts: charts.into_iter().map(|entry| chart(entry, folder)).collect::<Result<_, _>>()?,
            listen: file.read("listen", "a port, or a loopback address with one", |value| {
                value.is_scalar().then(|| value.as_str().map_or_else(|| value.to_value().to_string(), str::to_owned))
            })?,
            events: path("events")?,
            components: path("components")?,
            ..empty
        };
        let deny = settings.deny.as_deref().unwrap_or_default();
        match Levels::new(deny, settings.allow.as_deref().unwrap_or_default()) {
            Ok(_) => Ok(settings),
            Err(wrong) => Err(fault(file.0.get("allow"), wrong.problem, wrong.help)),
        }
    }
}

/// Returns a path as it is reached from the working folder. It is never `-`, which would mean standard input.
fn path_in(folder: &Path, value: Json) -> Option<PathBuf> {
    let path = shown(&folder.join(value.as_str().filter(|path| !path.is_empty())?));
    Some(if path == *"-" { Path::new(".").join(path) } else { path })
}

fn list<'a, T>(
    fields: Fields<'a>,
    key: &str,
    wanted: &str,
    convert: impl Fn(Json<'a>) -> Option<T>,
) -> Result<Option<Vec<T>>, ReadError> {
    fields.read(key, wanted, |list| if list.is_list() { list.items().map(&convert).collect() } else { None })
}

fn level_names(fields: Fields, key: &str) -> Result<Option<Vec<String>>, ReadError> {
    let names = list(fields, key, "a list of codes or groups", |value| value.as_str().map(str::to_owned))?;
    for (name, item) in names.iter().flatten().zip(fields.0.get(key).items()) {
        Levels::new(std::slice::from_ref(name), &[]).map_err(|wrong| fault(item, wrong.problem, wrong.help))?;
    }
    Ok(names)
}

fn namespace(fields: Fields) -> Result<Option<String>, ReadError> {
    let wanted = "at most 63 lower-case letters and digits, with \"-\" between them";
    fields.read("namespace", wanted, |value| value.as_str().filter(|name| is_label(name)).map(str::to_owned))
}

fn chart(entry: Json, folder: &Path) -> Result<ChartValues, ReadError> {
    let fields = Fields::of(entry, "an entry of charts", &CHART_KEYS)?;
    let existing = |value: Json, file: &str| {
        let path = real(&folder.join(value.as_str().unwrap_or_default()));
        let wanted = if file.is_empty() { path.clone() } else { path.join(file) };
        if wanted.is_file() {
            return Ok(path);
        }
        let problem = format!("there is no file {}", quoted(&shown(&wanted).to_string_lossy()));
        Err(fault(value, problem, format!("write the path from the folder of {FILE_NAME}")))
    };
    let chart = fields.get("chart").ok_or_else(|| fault(entry, "this entry names no chart", "add chart: FOLDER"))?;
    let values = list(fields, "values", "a list of paths", Some)?.unwrap_or_default();
    Ok(ChartValues {
        chart: existing(chart, CHART_FILE)?,
        files: values.into_iter().map(|value| existing(value, "")).collect::<Result<_, _>>()?,
        release: fields.read("release", "the name of a Helm release", |value| {
            value.as_str().filter(|name| is_subdomain(name)).map(str::to_owned)
        })?,
        namespace: namespace(fields)?,
    })
}

/// Returns the JSON Schema of the file. Its keys are the ones that the reader takes.
pub fn schema() -> Value {
    let text = |about: &str| json!({"type": "string", "minLength": 1, "description": about});
    let texts = |about: &str| json!({"type": "array", "items": {"type": "string"}, "description": about});
    let flag = |about: &str| json!({"type": "boolean", "description": about});
    let levels = |about: &str| json!({"type": "array", "items": {"enum": Levels::names().collect::<Value>()}, "description": about});
    let chart = json!({
        "type": "object",
        "additionalProperties": false,
        "required": ["chart"],
        "properties": {
            "chart": text("The chart's folder."),
            "values": texts("Its files of values, of which later ones win."),
            "release": text("The name of the release."),
            "namespace": text("The namespace of the release."),
        },
    });
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": FILE_NAME,
        "type": "object",
        "additionalProperties": false,
        "properties": {
            "version": {"const": FORMAT_VERSION, "description": "The version of this format."},
            "deny": levels("Warnings and notes that fail the check."),
            "allow": levels("Warnings and notes that stay silent."),
            "strict": flag("Whether every warning fails the check."),
            "format": {"enum": FORMATS, "description": "How check prints findings."},
            "policy": text("A policy file."),
            "catalog": texts("Catalog files, of which later ones win."),
            "data": text("A file of sample data."),
            "tools": {"type": "object", "additionalProperties": {"type": "string"}, "description": "A saved tool list for each MCPServer's name."},
            "bundle": texts("Files and folders with more classes and servers."),
            "namespace": text("The namespace of objects that name none."),
            "external-servers": texts("The names of MCPServers that live outside this project."),
            "exclude": texts("Globs of paths to leave out."),
            "force-exclude": flag("Whether named files are left out as found ones are."),
            "charts": {"type": "array", "items": chart, "description": "The sets of values to render charts with."},
            "listen": {"type": ["string", "integer"], "description": "The preview's port or loopback address."},
            "events": text("A recorded stream of events for the preview."),
            "components": text("A JavaScript module that renders your components in the preview."),
        },
    })
}
