//! The command that writes a finding's fix, with the flags under which the preview has found it.

use crate::manifest::Diagnostic;
use crate::project::Options;

pub struct FixCommand {
    flags: Vec<String>,
    /// The flags that give `check` the classes and servers which the preview sees.
    bundle: Vec<String>,
}

impl FixCommand {
    /// `flags` are those with which `check --fix` sees a file as the preview does.
    pub fn new(flags: Vec<String>, options: &Options) -> FixCommand {
        let folders = options.paths.iter().filter(|path| path.is_dir());
        let bundle = folders.chain(&options.bundle).map(|path| format!("--bundle={}", path.display())).collect();
        FixCommand { flags, bundle }
    }

    /// Returns the line for a shell, or `None` if the finding has no fix that can be written.
    pub fn for_finding(&self, diagnostic: &Diagnostic) -> Option<String> {
        let fix = diagnostic.finding.fix().filter(|fix| fix.obstacle.is_none())?;
        let mut words = vec!["agentui", "check", "--fix"];
        if !fix.is_safe() {
            words.push("--unsafe-fixes");
        }
        words.extend(self.flags.iter().map(String::as_str));
        if diagnostic.finding.to_edit.is_some() {
            words.extend(self.bundle.iter().map(String::as_str));
        }
        if diagnostic.file.starts_with('-') {
            words.push("--");
        }
        words.push(&diagnostic.file);
        Some(words.into_iter().map(for_shell).collect::<Vec<_>>().join(" "))
    }
}

fn for_shell(word: &str) -> String {
    let is_plain = word.chars().all(|character| character.is_alphanumeric() || "-_./=".contains(character));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
