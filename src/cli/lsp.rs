//! `agentui lsp`

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

use super::project::ProjectArgs;
use crate::manifest::Diagnostic;
use crate::project::settings_file::FILE_NAME;

#[derive(clap::Args)]
#[command(after_help = "Flags that are not given come from the .agentui.yaml that is nearest to each open file.")]
pub struct Args {
    /// Some editors pass this flag. Standard input and output are the only transport.
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    project: ProjectArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let read_settings = move |folder: &Path| {
        let file = args.project.settings_near(folder)?;
        let resolved = args.project.with_settings(file, Vec::new());
        let resolved =
            resolved.map_err(|error| Diagnostic::unreadable(FILE_NAME.into(), format!("{error:#}"), "correct it"))?;
        Ok((resolved.options, resolved.criteria))
    };
    let was_shut_down = crate::lsp::serve(Box::new(read_settings))?;
    Ok(if was_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
