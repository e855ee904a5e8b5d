//! `agentui explain`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::finding::explain::{Example, Form};
use crate::finding::suggest::question;
use crate::finding::{Code, Group};
use crate::text::quoted;

#[derive(clap::Args)]
pub struct Args {
    /// A finding's code, such as column-key-missing; without one, all are listed
    code: Option<String>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut out = io::stdout().lock();
    // As it stands in a message, with its brackets, will do too.
    match args.code.as_deref().map(|name| name.trim_matches(['[', ']'])) {
        None => list(&mut out, Code::ALL.iter().copied())?,
        Some(name) if let Some(group) = Group::named(name) => list(&mut out, group.codes())?,
        Some(name) => {
            let help = || {
                question(name, Code::ALL.iter().map(|code| code.as_str()))
                    .unwrap_or("\"agentui explain\" lists them".into())
            };
            explain(
                &mut out,
                Code::named(name).with_context(|| format!("{} is not a finding's code; {}", quoted(name), help()))?,
            )?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn list(out: &mut impl Write, mut codes: impl Iterator<Item = Code>) -> io::Result<()> {
    codes.try_for_each(|code| {
        writeln!(out, "{:24}  {:7}  {}", code.as_str(), code.severity().as_str(), code.explanation().meaning)
    })
}

fn explain(out: &mut impl Write, code: Code) -> io::Result<()> {
    let (name, explanation) = (code.as_str(), code.explanation());
    writeln!(out, "{}[{name}]\n\n{}\n\n{}", code.severity().as_str(), explanation.meaning, explanation.why)?;
    if let Some(Example { form, wrong, right }) = explanation.example {
        let (page, heading) = match form {
            Form::Spec => (None, "  spec:\n"),
            Form::Manifest => (None, ""),
            Form::Event(page) => (Some(("For the spec", page)), ""),
            Form::WithData(data) => (Some(("With the data", data)), "  spec:\n"),
            Form::WithCatalog(catalog) => (Some(("With the catalog", catalog)), "  spec:\n"),
            Form::Beside(objects) => (Some(("Beside", objects)), ""),
            Form::WithServer { server, .. } => (Some(("With these tools in the MCPServer", server)), "  spec:\n"),
        };
        let tool_list = match form {
            Form::WithServer { tool_list, .. } => tool_list.map(|text| ("And this tool list", text)),
            _ => None,
        };
        let given = page.into_iter().chain(tool_list).map(|(title, text)| (title, text, ""));
        for (title, text, heading) in given.chain([("Wrong", wrong, heading), ("Right", right, heading)]) {
            write!(out, "\n{title}:\n\n{heading}")?;
            text.lines()
                .try_for_each(|line| writeln!(out, "{}{line}", if heading.is_empty() { "  " } else { "    " }))?;
        }
    }
    if code.has_level() {
        let group = match code.group() {
            Some(Group::Broken) => " It belongs to the group \"broken\".",
            Some(Group::Bundle) => " It belongs to the group \"bundle\", which never denies in a cluster.",
            Some(Group::Likely) => " It belongs to the group \"likely\".",
            Some(Group::Unchecked) => " It belongs to the group \"unchecked\", which never denies in a cluster.",
            None => "",
        };
        writeln!(out, "\n--deny {name} makes it deny, and --allow {name} silences it.{group}")?;
    }
    Ok(())
}
