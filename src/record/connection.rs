//! One session with an MCP server, in which every request is bounded in time and size.

use std::collections::HashMap;
use std::io::{Read, Seek, SeekFrom};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use reqwest::header::{HeaderName, HeaderValue};
use rmcp::model::{CallToolRequestParams, PaginatedRequestParams};
use rmcp::service::{ClientInitializeError, RunningService};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::transport::streamable_http_client::{StreamableHttpClientTransportConfig, StreamableHttpError};
use rmcp::{RoleClient, ServiceError, ServiceExt};
use serde_json::Value;
use tokio::io::AsyncReadExt;
use tokio::process::{Child, Command};
use tokio_util::io::InspectReader;

use super::Recorded;
use crate::page::Answer;
use crate::text::{one_line, quoted};
use crate::value::Document;

/// A server over HTTP may send this much in one answer, and a command in all its answers together.
const MAX_BYTES: usize = 16 << 20;
const MAX_PAGES: usize = 100;
const ERROR_TAIL: u64 = 400;

pub enum Address {
    Url {
        url: String,
        headers: HashMap<HeaderName, HeaderValue>,
    },
    /// A program and its arguments.
    Command(Vec<String>),
}

pub struct Connection {
    service: RunningService<RoleClient, ()>,
    watch: Watch,
}

/// The watch knows what explains a request that fails.
struct Watch {
    timeout: Duration,
    process: Option<Process>,
}

struct Process {
    /// The process ends when this is dropped.
    _child: Child,
    bytes_read: Arc<AtomicU64>,
    errors: std::fs::File,
}

impl Connection {
    pub async fn open(address: &Address, timeout: Duration) -> Result<Connection> {
        let mut watch = Watch { timeout, process: None };
        let service = match address {
            Address::Url { url, headers } => {
                // Neither a proxy nor a redirect may lead anywhere that the command line does not name.
                let client =
                    reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).build()?;
                let config = StreamableHttpClientTransportConfig::with_uri(url.as_str())
                    .custom_headers(headers.clone())
                    .max_json_response_size(MAX_BYTES)
                    .max_sse_event_size(MAX_BYTES);
                watch.wait_for(().serve(StreamableHttpClientTransport::with_client(client, config))).await?
            }
            Address::Command(words) => {
                let (program, arguments) = words.split_first().context("the command is empty")?;
                let errors = tempfile::tempfile()?;
                let mut command = Command::new(program);
                command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors.try_clone()?);
                let mut child =
                    command.kill_on_drop(true).spawn().with_context(|| format!("cannot start {}", quoted(program)))?;
                let (output, input) =
                    child.stdout.take().zip(child.stdin.take()).context("the command has no pipes")?;
                let bytes_read = Arc::new(AtomicU64::new(0));
                let counter = bytes_read.clone();
                let count = move |bytes: &[u8]| _ = counter.fetch_add(bytes.len() as u64, Ordering::Relaxed);
                let output = InspectReader::new(output.take(MAX_BYTES as u64), count);
                watch.process = Some(Process { _child: child, bytes_read, errors });
                let transport = AsyncRwTransport::new_client(output, input).with_max_line_length(MAX_BYTES);
                watch.wait_for(().serve(transport)).await?
            }
        };
        Ok(Connection { service, watch })
    }

    pub async fn list_tools(&self) -> Result<Recorded> {
        let first = self.watch.wait_for(self.service.list_tools(None)).await?;
        let tools = first.tools.iter().map(serde_json::to_value).collect::<Result<_, _>>()?;
        let mut recorded = Recorded { tools, past_first_page: Vec::new(), calls: Vec::new() };
        let mut cursor = first.next_cursor;
        let mut pages = 1;
        while cursor.as_ref().is_some_and(|cursor| !cursor.is_empty()) {
            ensure!(pages < MAX_PAGES, "its tool list has over {MAX_PAGES} pages");
            let request = PaginatedRequestParams::default().with_cursor(cursor);
            let page = self.watch.wait_for(self.service.list_tools(Some(request))).await?;
            recorded.past_first_page.extend(page.tools.iter().map(|tool| tool.name.to_string()));
            cursor = page.next_cursor;
            pages += 1;
        }
        recorded.past_first_page.sort();
        Ok(recorded)
    }

    /// A refusal is an answer. Only a server that fails to answer gives an error.
    pub async fn call(&self, tool: &str, args: &Value) -> Result<Answer> {
        let arguments = args.as_object().cloned().unwrap_or_default();
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        let call = async {
            match self.service.call_tool(request).await {
                Err(ServiceError::McpError(refusal)) => Ok(Err(refusal.message.into_owned())),
                other => other.map(Ok),
            }
        };
        Ok(match self.watch.wait_for(call).await? {
            Ok(result) => Answer::of_mcp_result(Document::of_value(&serde_json::to_value(result)?).root()),
            Err(refusal) => Answer::Error(refusal),
        })
    }

    pub async fn close(self) {
        // All has been recorded, so a server that does not say goodbye is no fault.
        let _ = tokio::time::timeout(Duration::from_secs(2), self.service.cancel()).await;
    }
}

impl Watch {
    async fn wait_for<T, E: Into<anyhow::Error>>(&self, request: impl Future<Output = Result<T, E>>) -> Result<T> {
        let error = match tokio::time::timeout(self.timeout, request).await {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(error)) => cause(&error.into()),
            Err(_) => {
                format!("it gave no answer in {}; --timeout allows more", humantime::format_duration(self.timeout))
            }
        };
        let Some(process) = &self.process else { bail!(error) };
        ensure!(process.bytes_read.load(Ordering::Relaxed) < MAX_BYTES as u64, "it sent over {} MiB", MAX_BYTES >> 20);
        Err(match process.last_errors()?.trim() {
            "" => anyhow!(error),
            printed => anyhow!("{error}; it printed: {printed}"),
        })
    }
}

impl Process {
    fn last_errors(&self) -> Result<String> {
        let mut file = &self.errors;
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(ERROR_TAIL)))?;
        let mut bytes = Vec::new();
        Read::take(file, ERROR_TAIL).read_to_end(&mut bytes)?;
        Ok(one_line(&String::from_utf8_lossy(&bytes), usize::MAX))
    }
}

/// Returns the innermost error. The outer ones name only the SDK's own types.
fn cause(error: &anyhow::Error) -> String {
    let transport = match (error.downcast_ref::<ClientInitializeError>(), error.downcast_ref::<ServiceError>()) {
        (Some(ClientInitializeError::TransportError { error, .. }), _)
        | (_, Some(ServiceError::TransportSend(error))) => error,
        _ => return error.root_cause().to_string(),
    };
    match transport.error.downcast_ref::<StreamableHttpError<reqwest::Error>>() {
        Some(StreamableHttpError::Client(error)) => {
            anyhow::Chain::new(error).last().map(ToString::to_string).unwrap_or_default()
        }
        Some(StreamableHttpError::AuthRequired(_)) => "it asks for credentials; --header sends them".into(),
        _ => transport.error.to_string().trim_end_matches([':', ' ']).to_owned(),
    }
}
