//! `agentui record`

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use reqwest::header::{HeaderName, HeaderValue};
use serde_json::Value;

use super::FAILED;
use super::flags::named;
use super::output::{Reported, say};
use super::project::{ProjectArgs, Resolved};
use crate::bundle::Recording;
use crate::finding::suggest::question;
use crate::judge::Context;
use crate::page::{Answer, CallResult};
use crate::project::Project;
use crate::project::recordings::{ServerPlace, servers_of};
use crate::record::{Address, Connection, PlannedCalls, Recorded, plan_calls, save};
use crate::text::{counted, file_name, listed, one_line, quoted};
use crate::value::{Document, Set};
use crate::workspace::Unit;

const MAX_MESSAGE_LENGTH: usize = 600;
const MAX_RECORDING_BYTES: usize = 16 << 20;

/// A shorter part of a header, such as "Bearer", is no secret, and hiding it would change ordinary words.
const MIN_SECRET_LENGTH: usize = 8;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("address").args(["url", "command"]).required(true).multiple(true)))]
pub struct Args {
    /// The files or folders with the MCPServers and their pages
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Ask this address for the MCPServer of this name, over streamable HTTP
    #[arg(long, value_name = "SERVER=URL", value_parser = named::<String>)]
    url: Vec<(String, String)>,
    /// Start this command for it instead, without a shell
    #[arg(long, value_name = "SERVER=COMMAND", value_parser = named::<String>)]
    command: Vec<(String, String)>,
    /// Send a header whose value is in an environment variable, as in desk-api=Authorization:DESK_AUTH
    #[arg(long, value_name = "SERVER=HEADER:VARIABLE")]
    header: Vec<String>,
    /// Also run the pages' read-only bindings, and save their results, which may hold private data
    #[arg(long)]
    results: bool,
    /// How long to wait for each answer
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = humantime::parse_duration)]
    timeout: Duration,
    #[command(flatten)]
    project: ProjectArgs,
}

/// A job is one server to ask, with each place at which the files define it.
struct Job<'a> {
    name: &'a str,
    address: Address,
    places: Vec<(&'a Unit, ServerPlace)>,
    path: PathBuf,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let Resolved { mut options, criteria, .. } = args.project.resolve(args.paths.clone())?;
    // A file of --tools takes the place of a recording. The earlier results must come from the recording itself.
    options.tools.clear();
    let criteria = criteria.load().map_err(Reported::from)?;
    let mut project = Project::new(options);
    let plan = project.plan()?;
    project.render(&plan);
    let loaded = project.units(&plan);
    let jobs = args.addresses()?.into_iter().map(|(name, address)| Job::new(name, address, &loaded.units));
    let jobs: Vec<_> = jobs.collect::<Result<_>>()?;

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut status = ExitCode::SUCCESS;
    for job in jobs {
        if let Err(error) = runtime.block_on(job.run(&args, criteria.context())) {
            job.say(&format!("error: nothing was saved, since {error:#}"));
            status = FAILED.into();
        }
    }
    Ok(status)
}

impl Args {
    fn addresses(&self) -> Result<Vec<(&str, Address)>> {
        let mut headers = HashMap::<_, HashMap<_, _>>::new();
        for flag in &self.header {
            let (server, name, value) = header(flag)?;
            ensure!(self.url.iter().any(|(own, _)| own == server), "a --header names a server that has no --url");
            headers.entry(server).or_default().insert(name, value);
        }
        let mut addresses = Vec::new();
        for (server, url) in &self.url {
            let is_http = url::Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
            ensure!(is_http, "the --url of {} must start with http:// or https://", quoted(server));
            let headers = headers.remove(server.as_str()).unwrap_or_default();
            addresses.push((server.as_str(), Address::Url { url: url.clone(), headers }));
        }
        for (server, command) in &self.command {
            let words = shlex::split(command)
                .with_context(|| format!("the --command of {} has an open quote", quoted(server)))?;
            addresses.push((server.as_str(), Address::Command(words)));
        }
        let servers: Set<_> = addresses.iter().map(|(server, _)| server).collect();
        ensure!(servers.len() == addresses.len(), "give each server one --url or --command");
        Ok(addresses)
    }
}

/// No error repeats the flag, since a user may have put the secret itself in it.
fn header(flag: &str) -> Result<(&str, HeaderName, HeaderValue)> {
    let form =
        || anyhow!("write --header as SERVER=HEADER:VARIABLE, with the name of an environment variable that is set");
    let (server, rest) = flag.split_once('=').ok_or_else(form)?;
    let (name, variable) = rest.split_once(':').ok_or_else(form)?;
    let value = std::env::var(variable).map_err(|_| form())?;
    ensure!(value.is_ascii(), "a --header's value must be printable ASCII");
    let mut value = HeaderValue::from_str(value.trim()).context("a --header's value must be printable ASCII")?;
    value.set_sensitive(true);
    Ok((server, name.parse().map_err(|_| form())?, value))
}

impl<'a> Job<'a> {
    fn new(name: &'a str, address: Address, units: &'a [Unit]) -> Result<Job<'a>> {
        let all = units.iter().flat_map(|unit| servers_of(&unit.parts).into_iter().map(move |place| (unit, place)));
        let (places, others): (Vec<_>, Vec<_>) = all.partition(|(_, place)| place.is_named(name));
        let paths: Set<_> = places.iter().filter_map(|(_, place)| place.recording.clone()).collect();
        match Vec::from_iter(paths).as_slice() {
            [path] => Ok(Job { name, address, places, path: path.clone() }),
            [] => {
                let help = question(name, others.iter().map(|(_, place)| place.name.name.as_str()));
                let help = help.unwrap_or("use its metadata.name, and see that agentui check can read its file".into());
                bail!("no MCPServer in the files is named {}; {help}", quoted(name))
            }
            _ => bail!(
                "several folders have an MCPServer named {}; give the folder of the one to record, as in: agentui record FOLDER --url …",
                quoted(name)
            ),
        }
    }

    async fn run(&self, args: &Args, context: Context<'_>) -> Result<()> {
        self.say("connecting");
        let connection = Connection::open(&self.address, args.timeout).await?;
        let mut recorded = connection.list_tools().await?;
        self.say(&format!("lists {}", counted(recorded.tools.len(), "tool")));
        if !recorded.past_first_page.is_empty() {
            let names = listed(recorded.past_first_page.iter().map(String::as_str), "and");
            self.say(&format!("lists {names} past its first page, which the platform never reads"));
        }
        self.drop_schemas_with_secrets(&mut recorded);
        recorded.calls =
            if args.results { self.call(&connection, &recorded, context).await? } else { self.earlier_calls() };
        connection.close().await;

        let text = self.without_secrets(&recorded.text());
        ensure!(text.len() <= MAX_RECORDING_BYTES, "the recording would have over {} MiB", MAX_RECORDING_BYTES >> 20);
        read_back(&text)?;
        let path = file_name(&self.path.to_string_lossy()).to_string();
        save(&self.path, &text).with_context(|| format!("{path} cannot be written"))?;
        self.say(&match (recorded.calls.len(), args.results) {
            (0, _) => format!("saved {path}"),
            (count, true) => format!(
                "saved {path} with {}; read it before you commit it, since results may hold private data",
                counted(count, "result")
            ),
            (count, false) => format!("saved {path}, and kept its {}", counted(count, "earlier result")),
        });
        Ok(())
    }

    async fn call(&self, connection: &Connection, recorded: &Recorded, context: Context<'_>) -> Result<Vec<Value>> {
        let listed = read_back(&recorded.text())?;
        let mut planned = PlannedCalls::default();
        for (unit, place) in &self.places {
            plan_calls(unit, &place.name, &listed, context, &mut planned);
        }
        for sentence in &planned.left_out {
            self.say(sentence);
        }
        if planned.calls.is_empty() && planned.left_out.is_empty() {
            self.say("no page in the files binds a tool of this server");
        }
        let mut calls = Vec::new();
        for (number, (tool, args)) in (1..).zip(&planned.calls) {
            self.say(&format!("calling {tool} {args} ({number} of {})", planned.calls.len()));
            let answer = connection.call(tool, args).await?;
            if let Answer::Error(text) = &answer {
                self.say(&format!("the server refused it: {text}"));
            }
            calls.push(CallResult { args: Document::of_value(args), answer }.to_json(tool));
        }
        Ok(calls)
    }

    /// A schema with a value hidden in it would give wrong findings. Without one, a note says that nothing was checked.
    fn drop_schemas_with_secrets(&self, recorded: &mut Recorded) {
        for tool in recorded.tools.iter_mut().filter_map(Value::as_object_mut) {
            let schema = tool.get("inputSchema").map(Value::to_string).unwrap_or_default();
            if self.without_secrets(&schema) != schema {
                tool.remove("inputSchema");
                let name = tool.get("name").and_then(Value::as_str).unwrap_or_default();
                self.say(&format!("left out the schema of {}, since it holds the value of a header", quoted(name)));
            }
        }
    }

    /// Returns the results of the recording that is being replaced.
    fn earlier_calls(&self) -> Vec<Value> {
        let recordings = self.places.iter().filter_map(|(unit, place)| unit.parts.recordings.get(&place.name));
        let results = recordings.take(1).flat_map(|recording| &recording.results);
        results.flat_map(|(tool, results)| results.iter().map(|result| result.to_json(tool))).collect()
    }

    fn say(&self, sentence: &str) {
        say(format_args!("{}: {}", self.name, one_line(&self.without_secrets(sentence), MAX_MESSAGE_LENGTH)));
    }

    /// A server may repeat a header in an error or a result.
    fn without_secrets(&self, text: &str) -> String {
        let Address::Url { headers, .. } = &self.address else { return text.to_owned() };
        let words = headers.values().filter_map(|value| value.to_str().ok()).flat_map(str::split_whitespace);
        let mut text = text.to_owned();
        for word in words.filter(|word| word.len() >= MIN_SECRET_LENGTH) {
            // The word may stand in JSON, or in JSON that is itself a string in JSON.
            let in_json = word.escape_default().to_string().replace("\\'", "'");
            let in_nested_json = in_json.escape_default().to_string().replace("\\'", "'");
            for form in [&in_nested_json, &in_json, word] {
                text = text.replace(form, "[hidden]");
            }
        }
        text
    }
}

fn read_back(text: &str) -> Result<Recording> {
    Recording::read(text).map_err(|fault| anyhow!("the server's answer cannot be kept: {}", fault.problem))
}
