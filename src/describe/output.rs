//! Prints a description, or the changes between two, as text or as Markdown.

use std::io::{self, Write};

use super::{Description, Power};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// Plain lines, for a terminal or a snapshot
    Text,
    /// Lists, for a pull request
    Markdown,
}

pub struct Section {
    pub heading: &'static str,
    /// The page that the section is about.
    pub name: Option<String>,
    pub lines: Vec<Line>,
}

pub struct Line {
    pub text: String,
    /// The older tree has this text in the line's place.
    pub was: Option<String>,
}

impl Line {
    pub fn of(power: &Power) -> Line {
        Line { text: format!("{}: {}", power.subject, power.text), was: None }
    }
}

impl Section {
    pub fn of_gaps(heading: &'static str, description: &Description) -> Option<Section> {
        let lines: Vec<_> = description.gaps.iter().map(|gap| Line { text: gap.clone(), was: None }).collect();
        (!lines.is_empty()).then_some(Section { heading, name: None, lines })
    }
}

/// Returns a section for each page, and one for what could not be described.
pub fn listing(description: &Description) -> Vec<Section> {
    let mut sections = Vec::new();
    for (key, powers) in &description.pages {
        sections.push(Section {
            heading: "Page",
            name: Some(description.title(key)),
            lines: powers.iter().map(Line::of).collect(),
        });
    }
    sections.extend(Section::of_gaps("Not described", description));
    sections
}

pub fn write(out: &mut impl Write, sections: &[Section], format: Format) -> io::Result<()> {
    for Section { heading, name, lines } in sections {
        if format == Format::Text {
            writeln!(out, "{heading}{}", name.as_ref().map(|name| format!(" {name}")).unwrap_or_default())?;
        } else {
            writeln!(
                out,
                "### {heading}{}\n",
                name.as_ref().map(|name| format!(" {}", code(name))).unwrap_or_default()
            )?;
        }
        for line in lines {
            match (format, &line.was) {
                (Format::Text, None) => writeln!(out, "  {}", line.text)?,
                (Format::Text, Some(was)) => writeln!(out, "  {}\n    was: {was}", line.text)?,
                (Format::Markdown, None) => writeln!(out, "- {}", code(&line.text))?,
                (Format::Markdown, Some(was)) => writeln!(out, "- {}\n  - was: {}", code(&line.text), code(was))?,
            }
        }
        if format == Format::Markdown {
            writeln!(out)?;
        }
    }
    Ok(())
}

/// Returns a line as a code span, in which Markdown, HTML and mentions mean nothing.
fn code(line: &str) -> String {
    let longest_run = line.split(|character| character != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run + 1);
    format!("{fence} {line} {fence}")
}
