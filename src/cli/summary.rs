//! The lines that close a run of `check`.

use std::collections::BTreeMap;

use crate::finding::{Fix, Safety, Severity};
use crate::text::counted;

#[derive(Default)]
pub struct Summary {
    pub pages: usize,
    pub denied: usize,
    /// A finding that belongs to no page fails the check.
    pub fails_elsewhere: bool,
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
    /// Findings that `--fix` would fix.
    pub safe_fixes: usize,
    /// Findings that `--unsafe-fixes` would fix beside those.
    pub unsafe_fixes: usize,
    /// Some findings were only counted, so their fixes are not known.
    pub is_partial: bool,
}

/// Why a file or document is passed over.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    /// A Helm template or a kustomize patch, which `migrate` cannot rewrite.
    Unrendered,
    /// A document with a `sops` block.
    Encrypted,
    /// A file in a folder that does not parse, and mentions neither our group nor our kinds.
    Foreign,
}

#[derive(Default)]
pub struct Skipped(BTreeMap<Skip, usize>);

impl Summary {
    pub fn count(&mut self, severity: Severity, count: usize) {
        match severity {
            Severity::Error => self.errors += count,
            Severity::Warning => self.warnings += count,
            Severity::Note => self.notes += count,
        }
    }

    pub fn count_fix(&mut self, fix: Option<&Fix>) {
        if let Some(fix) = fix.filter(|fix| fix.obstacle.is_none() && Some(fix.safety) > self.tried) {
            if fix.is_safe() {
                self.safe_fixes += 1;
            } else {
                self.unsafe_fixes += 1;
            }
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
        if self.fails_elsewhere && self.denied == 0 {
            verdict += ", but the check fails";
        }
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
        match [self.safe_fixes, self.unsafe_fixes] {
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
            Skip::Unrendered => format!("skipped {} that only Helm or kustomize can make whole", counted(*count, "file")),
            Skip::Encrypted => {
                let documents = counted(*count, "document");
                format!("skipped {documents} encrypted with SOPS; check the plain text with: sops decrypt FILE | agentui check -")
            }
            Skip::Foreign => format!("skipped {} with no mention of a page", counted(*count, "unreadable file")),
        })
    }
}
