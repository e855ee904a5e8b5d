//! Keeps what the editor has open, and answers its messages.

use std::path::{Path, PathBuf};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use super::document::OpenDocument;
use super::findings::{self, EditorFinding};
use super::open_project::{Analysis, OpenProject, ReadSettings, Refresh};
use super::protocol::{Columns, DocumentParams, Range, path_of};
use super::{completion, definition};
use crate::project::settings_file;
use crate::value::{Map, Set};

/// The editor is asked to tell of changes to these files, such as those of a checkout or of `agentui record`.
const WATCHED: &str = "**/{*.yaml,*.yml,*.json,*.tpl,*.recording,.agentuiignore}";

/// The protocol's number for sending only the changed part of a text.
const INCREMENTAL: u8 = 2;

pub struct Server {
    read_settings: ReadSettings,
    columns: Columns,
    can_watch_files: bool,
    /// The folders that the editor has open, without links.
    folders: Vec<PathBuf>,
    /// The key is the URI.
    documents: Map<String, OpenDocument>,
    /// The folder, or the lone file, that each document is checked with.
    roots: Map<String, PathBuf>,
    projects: Map<PathBuf, OpenProject>,
    pending: Refresh,
    pub outgoing: Vec<Message>,
    pub is_shut_down: bool,
}

impl Server {
    pub fn new(read_settings: ReadSettings) -> Server {
        Server {
            read_settings,
            columns: Columns::default(),
            can_watch_files: false,
            folders: Vec::new(),
            documents: Map::default(),
            roots: Map::default(),
            projects: Map::default(),
            pending: Refresh::Nothing,
            outgoing: Vec::new(),
            is_shut_down: false,
        }
    }

    pub fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let about_document = match method.as_str() {
            "initialize" => return Response::new_ok(id, self.initialize(&params)),
            "shutdown" => {
                self.is_shut_down = true;
                return Response::new_ok(id, Value::Null);
            }
            "textDocument/completion" => Server::complete,
            "textDocument/definition" => {
                self.pending = self.pending.max(Refresh::Rebuild);
                Server::find_declarations
            }
            "textDocument/hover" => Server::explain,
            "textDocument/codeAction" => Server::offer_fixes,
            _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, "agentui has no such method".into()),
        };
        match serde_json::from_value::<DocumentParams>(params) {
            Ok(params) => {
                self.publish_findings();
                let document = self.documents.get(&params.text_document.uri);
                Response::new_ok(id, document.and_then(|document| about_document(self, document, &params)))
            }
            Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
        }
    }

    pub fn notify(&mut self, Notification { method, params }: Notification) {
        let refresh = match method.as_str() {
            "initialized" => return self.watch_files(),
            "workspace/didChangeWatchedFiles" => Refresh::Search,
            _ => {
                serde_json::from_value(params).map_or(Refresh::Nothing, |params| self.change_document(&method, params))
            }
        };
        self.pending = self.pending.max(refresh);
    }

    /// Checks the open documents again if anything has changed, and sends their findings.
    pub fn publish_findings(&mut self) {
        let refresh = std::mem::replace(&mut self.pending, Refresh::Nothing);
        if refresh == Refresh::Nothing {
            return;
        }
        self.refresh_projects(refresh);
        let all: Vec<_> = self.documents.values().map(|document| self.findings_of(document)).collect();
        for (document, findings) in self.documents.values_mut().zip(all) {
            if document.is_ours || !findings.is_empty() || !document.findings.is_empty() {
                self.outgoing.push(published(&document.uri, document.version, &findings));
            }
            document.findings = findings;
        }
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let offered = &params["capabilities"];
        let encodings = offered["general"]["positionEncodings"].as_array();
        if encodings.is_some_and(|encodings| encodings.iter().any(|encoding| encoding == "utf-8")) {
            self.columns = Columns::Utf8;
        }
        self.can_watch_files = offered["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        let folders = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        self.folders = folders.chain([&params["rootUri"]]).filter_map(|uri| path_of(uri.as_str()?)).collect();
        json!({
            "serverInfo": {"name": "agentui", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": if self.columns == Columns::Utf8 { "utf-8" } else { "utf-16" },
                "textDocumentSync": {"openClose": true, "change": INCREMENTAL, "save": true},
                "completionProvider": {"triggerCharacters": [":", "{", "["]},
                "definitionProvider": true,
                "hoverProvider": true,
                "codeActionProvider": {"codeActionKinds": ["quickfix"]},
            },
        })
    }

    fn watch_files(&mut self) {
        if self.can_watch_files {
            let options = json!({"watchers": [{"globPattern": WATCHED}]});
            let registration =
                json!({"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options});
            let params = json!({"registrations": [registration]});
            self.outgoing.push(Request::new(1.into(), "client/registerCapability".into(), params).into());
        }
    }

    fn change_document(&mut self, method: &str, params: DocumentParams) -> Refresh {
        let uri = params.text_document.uri;
        let version = params.text_document.version;
        match method {
            "textDocument/didOpen" => {
                let Some((path, text)) = path_of(&uri).zip(params.text_document.text) else { return Refresh::Nothing };
                self.documents.insert(uri.clone(), OpenDocument { version, ..OpenDocument::new(uri, path, &text) });
                Refresh::Render
            }
            "textDocument/didChange" => {
                let Some(document) = self.documents.get_mut(&uri) else { return Refresh::Nothing };
                let had_part = document.is_ours || !document.findings.is_empty();
                document.apply(params.content_changes, self.columns);
                document.version = version;
                if had_part || document.is_ours { Refresh::Check } else { Refresh::Nothing }
            }
            "textDocument/didSave" => Refresh::Render,
            "textDocument/didClose" => {
                if self.documents.shift_remove(&uri).is_some_and(|document| !document.findings.is_empty()) {
                    self.outgoing.push(published(&uri, None, &[]));
                }
                Refresh::Search
            }
            _ => Refresh::Nothing,
        }
    }

    fn refresh_projects(&mut self, refresh: Refresh) {
        if refresh >= Refresh::Search {
            self.roots =
                self.documents.values().map(|document| (document.uri.clone(), self.root_of(&document.path))).collect();
        }
        let ours = self.documents.values().filter(|document| document.is_ours);
        let needed: Set<_> = ours.filter_map(|document| self.roots.get(&document.uri)).collect();
        // A document that is empty for a moment must not cost a new search and a new render.
        if refresh >= Refresh::Search {
            self.projects.retain(|root, _| needed.contains(root));
        }
        for root in needed {
            let inside = self.documents.values().filter(|document| self.roots.get(&document.uri) == Some(root));
            let documents: Vec<_> = inside.collect();
            match self.projects.get_mut(root) {
                Some(project) => project.refresh(refresh, &documents, &self.read_settings),
                None => {
                    _ = self
                        .projects
                        .insert(root.clone(), OpenProject::open(root.clone(), &documents, &self.read_settings))
                }
            }
        }
    }

    /// Returns the nearer of the editor's folder and that of the settings file. A file in neither is checked alone.
    fn root_of(&self, file: &Path) -> PathBuf {
        let settings = settings_file::find(file);
        let folders = self.folders.iter().map(PathBuf::as_path).chain(settings.as_deref().and_then(Path::parent));
        let nearest =
            folders.filter(|folder| file.starts_with(folder)).max_by_key(|folder| folder.components().count());
        nearest.unwrap_or(file).to_owned()
    }

    fn project_of(&self, document: &OpenDocument) -> Option<&OpenProject> {
        self.projects.get(self.roots.get(&document.uri)?)
    }

    fn analysis_of(&self, document: &OpenDocument) -> Option<&Analysis> {
        self.project_of(document)?.analysis.as_ref().ok().filter(|_| document.is_ours)
    }

    fn findings_of(&self, document: &OpenDocument) -> Vec<EditorFinding> {
        match self.project_of(document).map(|project| &project.analysis) {
            Some(Ok(analysis)) => findings::of_document(document, analysis, self.columns),
            Some(Err(fault)) if document.is_ours => vec![EditorFinding::of_other_file(fault)],
            _ => Vec::new(),
        }
    }

    fn complete(&self, document: &OpenDocument, params: &DocumentParams) -> Option<Value> {
        Some(completion::items(document, params.position, self.analysis_of(document)?, self.columns).into())
    }

    fn find_declarations(&self, document: &OpenDocument, params: &DocumentParams) -> Option<Value> {
        Some(json!(definition::declarations(document, params.position, self.analysis_of(document)?, self.columns)))
    }

    fn explain(&self, document: &OpenDocument, params: &DocumentParams) -> Option<Value> {
        let cursor = Range { start: params.position, end: params.position };
        let finding = document.findings.iter().find(|finding| finding.range.touches(cursor))?;
        let text = finding.diagnostic.finding.code.explanation_text();
        Some(json!({"contents": {"kind": "plaintext", "value": text}, "range": finding.range}))
    }

    fn offer_fixes(&self, document: &OpenDocument, params: &DocumentParams) -> Option<Value> {
        let lines = params.range.start.line..=params.range.end.line;
        let on_lines = document.findings.iter().filter(|finding| lines.contains(&finding.range.start.line));
        Some(on_lines.filter_map(|finding| finding.quick_fix(document, self.columns)).collect())
    }
}

fn published(uri: &str, version: Option<i64>, findings: &[EditorFinding]) -> Message {
    let mut params = json!({"uri": uri, "diagnostics": findings.iter().map(EditorFinding::to_json).collect::<Value>()});
    if let Some(version) = version {
        params["version"] = version.into();
    }
    Notification::new("textDocument/publishDiagnostics".into(), params).into()
}
