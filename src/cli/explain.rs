//! `agentui explain`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::finding::explain::{Example, Form};
use crate::finding::suggest::question;
use crate::finding::{BROKEN, Code, Severity};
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
        None => list(&mut out, Code::ALL.iter())?,
        Some(BROKEN) => list(&mut out, Code::ALL.iter().filter(|code| code.breaks_on_screen()))?,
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

fn list<'c>(out: &mut impl Write, mut codes: impl Iterator<Item = &'c Code>) -> io::Result<()> {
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
        };
        for (title, text) in page.into_iter().chain([("Wrong", wrong), ("Right", right)]) {
            write!(out, "\n{title}:\n\n{heading}")?;
            text.lines()
                .try_for_each(|line| writeln!(out, "{}{line}", if heading.is_empty() { "  " } else { "    " }))?;
        }
    }
    if code.severity() == Severity::Warning {
        let group =
            if code.breaks_on_screen() { format!(" It belongs to the group \"{BROKEN}\".") } else { String::new() };
        writeln!(out, "\n--deny {name} makes it deny, and --allow {name} silences it.{group}")?;
    }
    Ok(())
}
