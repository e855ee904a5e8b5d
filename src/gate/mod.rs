//! Filters an agent's event stream, so that only catalogued components reach a browser.

mod event;
mod frames;
mod prune;

use std::borrow::Cow;
use std::fmt;
use std::io::{self, BufRead, Write};

use frames::{Frame, Frames, MAX_FRAME};
use serde_json::json;

use crate::catalog::spec::ANY_COMPONENT;
use crate::catalog::{Catalog, HOOK};
use crate::finding::suggest::question;
use crate::finding::{Code, Detail, Finding, Levels, Report, Severity};
use crate::manifest::{Diagnostic, only_page};
use crate::page::{Fill, Origin, Page};
use crate::rules;
use crate::text::{listed, quoted};
use crate::value::{Document, Json, Path, Step};

/// Faults that a refusal's text names.
const MAX_REASONS: usize = 5;

/// Holds an agent's events to a catalog, and optionally to a hook of a page.
///
/// ```
/// use agentui_webhook::{Catalog, Gate};
///
/// let catalog = Catalog::builtin();
/// let gate = Gate::new(&catalog);
/// let passed = gate.admit(r#"{"type": "ui", "component": "ap:text", "props": {"text": "Hi", "onclick": "x"}}"#)?;
/// assert_eq!(passed.text, r#"{"type":"ui","component":"ap:text","props":{"text":"Hi"}}"#);
///
/// let refusal = gate.admit(r#"{"type": "ui", "component": "iframe"}"#).unwrap_err();
/// assert_eq!(refusal.findings()[0].code(), "unknown-component");
/// # Ok::<(), agentui_webhook::Refusal>(())
/// ```
#[derive(Debug, Clone)]
pub struct Gate<'c> {
    catalog: &'c Catalog,
    page: Document<'static>,
    origin: Origin,
    hook: String,
    levels: Levels,
    /// The warnings that the page has without any fill, which are no news of an event.
    standing: Vec<Finding>,
}

/// An event that may be sent on.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Passed<'e> {
    /// Its JSON text.
    pub text: Cow<'e, str>,
    /// What will not work on screen.
    pub warnings: Vec<Finding>,
}

/// What [`Gate::filter`] has to say of an event.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Notice {
    /// It was left out.
    Withheld(Refusal),
    /// It passed, with this fault.
    Warning(Finding),
}

/// Why an event was withheld.
#[derive(Debug, Clone)]
pub struct Refusal {
    findings: Vec<Finding>,
    /// How many errors there are, kept or not.
    errors: usize,
    component: Option<String>,
}

impl<'c> Gate<'c> {
    /// With no page, any component may come, and name any action.
    pub fn new(catalog: &'c Catalog) -> Self {
        Gate::anywhere(catalog, Levels::default())
    }

    pub(crate) fn anywhere(catalog: &'c Catalog, levels: Levels) -> Self {
        let hook = "fill";
        let spec = json!({"view": {"component": HOOK, "props": {"name": hook, "allowedComponents": [ANY_COMPONENT]}}});
        Gate {
            catalog,
            page: Document::of_spec(&spec),
            origin: Origin::Fragment,
            hook: hook.into(),
            levels,
            standing: Vec::new(),
        }
    }

    /// For events that fill one hook. `manifest` is the text of a file with exactly one valid AgentUI.
    pub fn for_hook(catalog: &'c Catalog, manifest: &str, hook: &str) -> Result<Self, Vec<Diagnostic>> {
        Gate::in_page(catalog, manifest, hook, Levels::default())
    }

    pub(crate) fn in_page(
        catalog: &'c Catalog,
        manifest: &str,
        hook: &str,
        levels: Levels,
    ) -> Result<Self, Vec<Diagnostic>> {
        let document = only_page(manifest.strip_prefix('\u{feff}').unwrap_or(manifest), catalog, levels)?;
        let page = Page::read(document.root(), catalog, Origin::File);
        if page.hook(hook).is_none() {
            let names = page.hooks().map(|hook| hook.name());
            let help = question(hook, names.clone()).unwrap_or_else(|| match listed(names, "or").as_str() {
                "" => "add one to the page".to_owned(),
                names => format!("use {names}"),
            });
            return Err(vec![Diagnostic::unreadable(
                "".into(),
                format!("the page has no hook named {}", quoted(hook)),
                help,
            )]);
        }
        let standing = rules::check(&page, Detail::Messages, levels).findings;
        Ok(Gate { catalog, page: document, origin: Origin::File, hook: hook.into(), levels, standing })
    }

    /// Decides on the JSON text of one event, and gives the text to send on.
    ///
    /// An event of another type than `ui` passes as it is. A `ui` event loses the props that the catalog lacks.
    pub fn admit<'e>(&self, event: &'e str) -> Result<Passed<'e>, Refusal> {
        event::judge(self, event, None)
    }

    /// Copies server-sent events from `input` to `output`, and gives `notify` each notice with its line.
    pub fn filter(
        &self,
        input: impl BufRead,
        mut output: impl Write,
        mut notify: impl FnMut(usize, Notice),
    ) -> io::Result<()> {
        let mut frames = Frames::new(input);
        while let Some(frame) = frames.next()? {
            match self.pass(frame, &mut notify) {
                Ok(text) => output.write_all((text + "\n").as_bytes()).and_then(|()| output.flush())?,
                Err((line, refusal)) => notify(line, Notice::Withheld(refusal)),
            }
        }
        Ok(())
    }

    fn pass(&self, frame: Frame, notify: &mut impl FnMut(usize, Notice)) -> Result<String, (usize, Refusal)> {
        let refuse = |line, problem: &str, help| Err((line, Refusal::unreadable(problem, help)));
        match frame {
            Frame::Comment(comment) => Ok(format!(":{comment}\n")),
            Frame::Fields(fields) => Ok(fields.to_string()),
            Frame::TooLarge { line } => {
                refuse(line, &format!("the frame is over the limit of {} MiB", MAX_FRAME >> 20), "send less")
            }
            Frame::Stray { line } => {
                refuse(line, "the line does not start with \"data:\"", "put that before the event")
            }
            Frame::LateName { line } => {
                refuse(line, "this \"event:\" has no data after it", "send it before \"data:\"")
            }
            Frame::Event { line, fields, data } => {
                let Ok(text) = str::from_utf8(&data) else {
                    return refuse(line, "the frame is not UTF-8", "send JSON text");
                };
                let passed = event::judge(self, text, fields.event.as_deref()).map_err(|refusal| (line, refusal))?;
                passed.warnings.into_iter().for_each(|warning| notify(line, Notice::Warning(warning)));
                Ok(passed.text.split('\n').fold(fields.to_string(), |text, line| text + "data: " + line + "\n"))
            }
        }
    }

    /// The findings of the page with `node` in place.
    fn check(&self, node: Json) -> Report {
        let fills = [Fill { hook: &self.hook, node }];
        rules::check(&Page::with_fills(self.page.root(), self.catalog, self.origin, &fills), Detail::Fixes, self.levels)
    }

    fn new_warnings(&self, report: Report) -> Vec<Finding> {
        let is_standing =
            |new: &Finding| self.standing.iter().any(|old| (old.code, &old.path) == (new.code, &new.path));
        report
            .findings
            .into_iter()
            .filter(|finding| finding.severity == Severity::Warning && !is_standing(finding))
            .collect()
    }
}

impl Refusal {
    fn unreadable(problem: impl Into<String>, help: &str) -> Self {
        Refusal {
            findings: vec![Finding::new(Code::Unreadable, Path::default(), problem, help)],
            errors: 1,
            component: None,
        }
    }

    fn of(report: &Report, component: Option<&str>) -> Self {
        let mut findings: Vec<_> = report.errors().cloned().collect();
        // An agent can change its event, and not the page.
        for finding in &mut findings {
            finding.fix.take_if(|fix| fix.edits.iter().any(|edit| is_in_page(&edit.path)));
        }
        Refusal { findings, errors: report.count(Severity::Error), component: component.map(str::to_owned) }
    }

    /// The errors. A field that starts with `spec` lies in the page, and any other in the event.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}

/// An event has no `spec` left by the time that it is checked.
fn is_in_page(path: &Path) -> bool {
    matches!(path.0.first(), Some(Step::Key(key)) if key == "spec")
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let word = |error: &Finding| match error.path.0.is_empty() {
            true => format!("{} [{}]", error.message(), error.code()),
            false if is_in_page(&error.path) => format!("with it in place, the page is invalid at {error}"),
            false => error.to_string(),
        };
        let mut reasons: Vec<_> = self.findings.iter().take(MAX_REASONS).map(word).collect();
        reasons.extend((self.errors > reasons.len()).then(|| format!("and {} more", self.errors - reasons.len())));
        self.component.iter().try_for_each(|component| write!(out, "{component}: "))?;
        out.write_str(&reasons.join(" | "))
    }
}

impl std::error::Error for Refusal {}
