//! The lines that close a run of `check`.

use std::collections::BTreeMap;

use crate::files::folders::Skip;
use crate::finding::{Fix, Safety};
use crate::text::counted;

#[derive(Default)]
pub struct Summary {
    pub pages: usize,
    pub denied: usize,
    pub errors: usize,
    pub warnings: usize,
    pub notes: usize,
    pub unreadable: usize,
    pub unwritable: usize,
    pub skipped: Skipped,
    pub fixed: usize,
    pub fixed_files: usize,
    /// The fixes were only shown.
    pub is_diff: bool,
    /// The fixes that this run has tried to write.
    pub tried: Option<Safety>,
    /// Findings that a flag would fix, by safety.
    pub fixable: [usize; 2],
    /// Some findings were only counted, so their fixes are not known.
    pub is_partial: bool,
}

#[derive(Default)]
pub struct Skipped(BTreeMap<Skip, usize>);

impl Summary {
    pub fn count_fix(&mut self, fix: Option<&Fix>) {
        if let Some(fix) = fix.filter(|fix| fix.obstacle.is_none() && Some(fix.safety) > self.tried) {
            self.fixable[fix.safety as usize] += 1;
        }
    }

    pub fn text(&self) -> String {
        let verb = if self.is_diff { "would write" } else { "wrote" };
        let fixes = if self.fixed == 1 { "1 fix".into() } else { format!("{} fixes", self.fixed) };
        let lead = if self.is_diff { ", which would leave:" } else { "" };
        let fixed = (self.fixed > 0).then(|| format!("{verb} {fixes} in {}{lead}", counted(self.fixed_files, "file")));
        let lines = fixed.into_iter().chain([self.verdict()]).chain(self.offer()).chain(self.skipped.lines());
        lines.collect::<Vec<_>>().join("\n")
    }

    fn verdict(&self) -> String {
        let counts = [(self.errors, "error"), (self.warnings, "warning"), (self.notes, "note")];
        let counts: Vec<_> =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count, noun)).collect();
        let mut verdict = match (self.pages, self.denied) {
            (0, _) => "no AgentUI found in the input".to_owned(),
            (pages, 0) => format!("{} checked, none denied", counted(pages, "AgentUI")),
            (pages, denied) => format!("{} checked, {denied} denied", counted(pages, "AgentUI")),
        };
        if !counts.is_empty() {
            verdict += &format!(": {}", counts.join(", "));
        }
        for (count, verb) in [(self.unreadable, "read"), (self.unwritable, "written")] {
            verdict.extend((count > 0).then(|| format!("; {} could not be {verb}", counted(count, "file"))));
        }
        verdict
    }

    fn offer(&self) -> Option<String> {
        let at_least = if self.is_partial { "at least " } else { "" };
        let start = |count| format!("{at_least}{} can be fixed with --fix", counted(count, "finding"));
        match self.fixable {
            [0, 0] => None,
            [safe, 0] => Some(start(safe)),
            [0, guesses] => Some(start(guesses) + " --unsafe-fixes"),
            [safe, guesses] => Some(format!("{}, and {guesses} more with --unsafe-fixes", start(safe))),
        }
    }
}

impl Skipped {
    pub fn add(&mut self, reason: Skip, count: usize) {
        if count > 0 {
            *self.0.entry(reason).or_default() += count;
        }
    }

    pub fn has(&self, reason: Skip) -> bool {
        self.0.contains_key(&reason)
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(reason, count)| match reason {
            Skip::ChartTemplate => {
                let templates = counted(*count, "Helm template");
                format!("skipped {templates}; check the rendered output with: helm template CHART | agentui check -")
            }
            Skip::KustomizePatch => {
                let patches = format!("{count} kustomize {}", if *count == 1 { "patch" } else { "patches" });
                format!("skipped {patches}; check the rendered output with: kubectl kustomize FOLDER | agentui check -")
            }
            Skip::Encrypted => {
                let documents = counted(*count, "document");
                format!("skipped {documents} encrypted with SOPS; check the plain text with: sops decrypt FILE | agentui check -")
            }
            Skip::Foreign => format!("skipped {} with no mention of a page", counted(*count, "unreadable file")),
        })
    }
}
