//! The `agentui` command, with one file for each subcommand.

mod catalog;
mod check;
mod completions;
mod daemon;
#[cfg(feature = "authoring")]
mod describe;
mod diff;
mod explain;
mod flags;
mod gate;
mod hook;
mod init;
#[cfg(feature = "authoring")]
mod lsp;
mod migrate;
mod observe;
mod output;
#[cfg(feature = "preview")]
mod preview;
mod project;
#[cfg(feature = "authoring")]
mod record;
mod schema;
mod self_test;
mod serve;
mod summary;

use std::io;
use std::process::ExitCode;
use std::sync::LazyLock;

use clap::{CommandFactory, Parser};
use output::{Reported, say};

use crate::catalog::PLATFORM_COMMIT;

static VERSION: LazyLock<String> =
    LazyLock::new(|| format!("{}\nrules of the platform's commit {PLATFORM_COMMIT}", env!("CARGO_PKG_VERSION")));

/// A page was denied.
const DENIED: u8 = 1;

/// The command could not do its work. clap exits with this too.
const FAILED: u8 = 2;

/// Checks AgentUI pages: at admission, in files and on an agent's event stream
#[derive(Parser)]
#[command(name = "agentui", version = VERSION.as_str(), propagate_version = true, max_term_width = 110)]
enum Command {
    /// Run the admission webhook
    Serve(Box<serve::Args>),
    /// Write a first page, and a schema for your editor
    Init(init::Args),
    /// Check manifests as the webhook would, and fix them
    Check(check::Args),
    /// Show pages in a browser, and follow their edits
    #[cfg(feature = "preview")]
    Preview(preview::Args),
    /// Save a real MCP server's tool list, which every command then checks pages against
    #[cfg(feature = "authoring")]
    Record(record::Args),
    /// Say what each page can do, or what has changed in that
    #[cfg(feature = "authoring")]
    Describe(describe::Args),
    /// Give an editor findings, fixes and completions, as a language server
    #[cfg(feature = "authoring")]
    Lsp(lsp::Args),
    /// Say what a finding's code means, with a wrong and a right example
    Explain(explain::Args),
    /// List the components or one component's props, for a person or a model
    Catalog(catalog::Args),
    /// Print a JSON Schema: of the manifest for editors, or of a fill for a model
    Schema(schema::Args),
    /// Rewrite legacy slots as a view
    Migrate(migrate::Args),
    /// Filter an agent's event stream from standard input to standard output
    Gate(gate::Args),
    /// Count and report the faults of stored pages, and write their status where no platform controller does
    Observe(observe::Args),
    /// Try a faulty page on a cluster, as a dry run, to see that the webhook answers
    SelfTest(self_test::Args),
    /// Print completions for a shell
    Completions(completions::Args),
}

/// Runs the `agentui` command with this process's arguments.
pub fn run() -> ExitCode {
    let result = match Command::parse() {
        Command::Serve(args) => serve::run(*args),
        Command::Init(args) => init::run(args),
        Command::Check(args) => check::run(args),
        #[cfg(feature = "preview")]
        Command::Preview(args) => preview::run(args),
        #[cfg(feature = "authoring")]
        Command::Record(args) => record::run(args),
        #[cfg(feature = "authoring")]
        Command::Describe(args) => describe::run(args),
        #[cfg(feature = "authoring")]
        Command::Lsp(args) => lsp::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Catalog(args) => catalog::run(args),
        Command::Schema(args) => schema::run(args),
        Command::Migrate(args) => migrate::run(args),
        Command::Gate(args) => gate::run(args),
        Command::Observe(args) => observe::run(args),
        Command::SelfTest(args) => self_test::run(args),
        Command::Completions(args) => completions::run(args, Command::command()),
    };
    result.unwrap_or_else(|error| {
        // A reader such as `head` has seen enough.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        match error.downcast_ref::<Reported>() {
            Some(Reported(text)) => say(text),
            None => say(format_args!("error: {error:#}")),
        }
        ExitCode::from(FAILED)
    })
}
