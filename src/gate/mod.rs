//! Filters an agent's events, so that only what fits the catalog and the page reaches a browser.

mod all_errors;
mod attempt;
mod event;
mod filled_page;
mod frames;
mod lines;
mod prune;
mod verdict;
mod write;

use std::sync::Arc;

use attempt::Attempt;
use event::{Event, Input};
use filled_page::{FilledPage, HookIndex};
use frames::{Body, Frame, Frames};
use lines::{Lines, MAX_FRAME};
use verdict::{Content, Place};
pub use verdict::{Passed, Refusal, Remark};

use crate::catalog::Catalog;
use crate::finding::Severity;
use crate::finding::suggest::question;
use crate::judge::Context;
use crate::manifest::Diagnostic;
use crate::page::Page;
use crate::rules;
use crate::text::{listed, quoted};
use crate::value::{Document, Json};
use crate::workspace::Unit;

/// Holds an agent's events to a catalog, and optionally to a page.
///
/// ```
/// use agentui_webhook::{Catalog, Gate};
///
/// let catalog = Catalog::builtin();
/// let mut gate = Gate::new(&catalog);
/// let passed = gate.admit(r#"{"type": "ui", "component": "ap:text", "props": {"text": "Hi", "onclick": "x"}}"#)?;
/// assert_eq!(passed.data(), Some(r#"{"type":"ui","component":"ap:text","props":{"text":"Hi"}}"#));
///
/// let refusal = gate.admit(r#"{"type": "ui", "component": "iframe"}"#).unwrap_err();
/// assert_eq!(refusal.to_json()["findings"][0]["code"], "unknown-component");
/// # Ok::<(), agentui_webhook::Refusal>(())
/// ```
#[derive(Debug, Clone)]
pub struct Gate<'c> {
    filled: FilledPage<'c>,
    /// The hook is `None` where each event names its own.
    hook: Option<HookIndex>,
    /// With one hook only, nothing depends on an earlier fill.
    keeps_fills: bool,
    unknown_props: UnknownProps,
    lines: Lines,
    frames: Frames,
    has_met_ag_ui: bool,
}

/// The gate treats an event with a prop or key that the catalog lacks in one of these ways.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum UnknownProps {
    /// The event passes without them
    Drop,
    /// The event is withheld, as a fill is on the platform
    Refuse,
}

impl<'c> Gate<'c> {
    /// Makes a gate without a page, so any component may come, and may name any action.
    pub fn new(catalog: &'c Catalog) -> Self {
        Gate::anywhere(Context::new(catalog))
    }

    /// Makes a gate for events that each name their hook. `manifest` is a file's text with exactly one valid AgentUI.
    /// Its classes and servers count, if that text holds them.
    pub fn for_page(catalog: &'c Catalog, manifest: &str) -> Result<Self, Vec<Diagnostic>> {
        Gate::in_manifest(catalog, manifest, None)
    }

    /// Makes a gate for events that all fill one hook of a page.
    pub fn for_hook(catalog: &'c Catalog, manifest: &str, hook: &str) -> Result<Self, Vec<Diagnostic>> {
        Gate::in_manifest(catalog, manifest, Some(hook))
    }

    /// Sets what happens to unknown props. By default they are dropped.
    pub fn unknown_props(self, unknown_props: UnknownProps) -> Self {
        Gate { unknown_props, ..self }
    }

    /// Decides on the JSON text of one event. One of another type than `ui` passes as it is.
    pub fn admit(&mut self, event: &str) -> Result<Passed, Refusal> {
        self.judge(Input::Text(event), None)
    }

    /// Decides on an event that is parsed already.
    pub fn admit_value(&mut self, event: &serde_json::Value) -> Result<Passed, Refusal> {
        self.judge(Input::Parsed(event), None)
    }

    /// Takes the next bytes of a stream of server-sent events, and decides on each frame that they complete.
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Result<Passed, Refusal>> {
        self.lines.feed(bytes, &mut |line| self.frames.push(line));
        self.judge_frames()
    }

    /// Call this when the stream has been silent for a moment, if it may lack the blank lines that end events.
    pub fn pause(&mut self) -> Vec<Result<Passed, Refusal>> {
        self.frames.pause();
        self.judge_frames()
    }

    /// Ends the stream. The page keeps its fills for the next one.
    pub fn finish(&mut self) -> Vec<Result<Passed, Refusal>> {
        std::mem::take(&mut self.lines).finish(&mut |line| self.frames.push(line));
        self.frames.finish();
        let verdicts = self.judge_frames();
        self.frames = Frames::default();
        verdicts
    }

    pub(crate) fn anywhere(context: Context<'c>) -> Self {
        let (filled, hook) = FilledPage::anywhere(context);
        Gate::on(filled, Some(hook))
    }

    fn in_manifest(catalog: &'c Catalog, manifest: &str, hook: Option<&str>) -> Result<Self, Vec<Diagnostic>> {
        let context = Context::new(catalog);
        let (unit, file) = Unit::of_text(manifest);
        let (page, _) = unit.only_page(&file, context)?;
        Gate::in_page(context, unit.into(), page, hook)
    }

    /// `page` must be valid.
    pub(crate) fn in_page(
        context: Context<'c>,
        unit: Arc<Unit>,
        page: Document<'static>,
        hook: Option<&str>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let filled = FilledPage::of(context, unit, page);
        let refuse = |problem, help| vec![Diagnostic::unreadable("".into(), problem, help)];
        if filled.names().next().is_none() {
            return Err(refuse("the page has no hook".into(), "add an oap:generative to it".into()));
        }
        let find = |name| {
            filled.find(name).ok_or_else(|| {
                let help =
                    question(name, filled.names()).unwrap_or_else(|| format!("use {}", listed(filled.names(), "or")));
                refuse(format!("the page has no hook named {}", quoted(name)), help)
            })
        };
        let hook = hook.map(find).transpose()?;
        Ok(Gate::on(filled, hook))
    }

    /// Makes the gate of a preview, for a valid page. Where the page has one hook, events need not name it.
    pub(crate) fn following(context: Context<'c>, unit: Arc<Unit>, page: Document<'static>) -> Self {
        let filled = FilledPage::of(context, unit, page);
        let only_hook = filled.only_hook();
        Gate { keeps_fills: true, ..Gate::on(filled, only_hook) }
    }

    pub(crate) fn page(&self) -> Page<'_> {
        self.filled.context().page(&self.filled.current())
    }

    pub(crate) fn context(&self) -> Context<'_> {
        self.filled.context()
    }

    /// Returns the page. Where all events fill one hook, that hook is empty, and its name is returned too.
    pub(crate) fn surroundings(&self) -> (rules::Input<'_>, Option<&str>) {
        match self.hook {
            Some(hook) => (self.filled.with(hook, Json::default()), Some(self.filled.name(hook))),
            None => (self.filled.current(), None),
        }
    }

    fn on(filled: FilledPage<'c>, hook: Option<HookIndex>) -> Self {
        let (lines, frames) = Default::default();
        Gate {
            filled,
            hook,
            keeps_fills: hook.is_none(),
            unknown_props: UnknownProps::Drop,
            lines,
            frames,
            has_met_ag_ui: false,
        }
    }

    fn judge_frames(&mut self) -> Vec<Result<Passed, Refusal>> {
        self.frames.take_ready().into_iter().map(|frame| self.judge_frame(frame)).collect()
    }

    fn judge_frame(&mut self, Frame { line, fields, body }: Frame) -> Result<Passed, Refusal> {
        let refuse = |problem: &str, help| Err(Refusal::unreadable(problem, help));
        let verdict = match body {
            Body::Comment(comment) => Ok(Passed::of(Content::Comment(comment))),
            Body::Empty => Ok(Passed::of(Content::FieldsOnly)),
            Body::TooLarge => refuse(&format!("the frame is over the limit of {} MiB", MAX_FRAME >> 20), "send less"),
            Body::Stray => refuse("the line does not start with \"data:\"", "put that before the event"),
            Body::LateName => refuse("this \"event:\" has no data after it", "send it before \"data:\""),
            Body::Data(data) => match str::from_utf8(&data) {
                Ok(text) => self.judge(Input::Text(text), fields.event.as_deref()),
                Err(_) => refuse("the frame is not UTF-8", "send JSON text"),
            },
        };
        let place = Place { line: Some(line), fields };
        match verdict {
            Ok(passed) => Ok(Passed { place, ..passed }),
            Err(mut refusal) => {
                *refusal.place = place;
                Err(refusal)
            }
        }
    }

    fn judge(&mut self, input: Input, name: Option<&str>) -> Result<Passed, Refusal> {
        let unchanged = || Passed::of(Content::Data(input.to_text()));
        match input.read(name)? {
            Event::AgUi if !std::mem::replace(&mut self.has_met_ag_ui, true) => {
                Ok(Passed { remarks: vec![Remark::Unchecked], ..unchanged() })
            }
            Event::AgUi | Event::Other => Ok(unchanged()),
            Event::Ui { document, has_half_character } => {
                let original = if has_half_character { None } else { Some(input) };
                if let Ok(attempt) = Attempt::open(self, *document)
                    && let Some(passed) = self.pass(attempt, original)
                {
                    return Ok(passed);
                }
                // The attempt has taken the event apart, and only a refusal needs it whole.
                match input.read(name) {
                    Ok(Event::Ui { document, .. }) => Err(all_errors::refusal(self, *document)),
                    _ => Err(Refusal::about(None)),
                }
            }
        }
    }

    /// Returns `None` when the event has an error. `original` is sent on as it is, if nothing is dropped.
    fn pass(&mut self, mut attempt: Attempt, mut original: Option<Input>) -> Option<Passed> {
        let mut report = attempt.check(self);
        let mut remarks = Vec::new();
        if self.unknown_props == UnknownProps::Drop && attempt.prune(self) {
            let omitted = report.omitted_errors();
            let dropped = report.findings.into_iter().filter(prune::is_droppable);
            remarks.extend(dropped.chain((omitted > 0).then(|| verdict::left_out(omitted))).map(Remark::Dropped));
            report = attempt.check(self);
            original = None;
        }
        if !report.is_valid() {
            return None;
        }
        let warnings = report.findings.into_iter().filter(|finding| finding.severity() == Severity::Warning);
        remarks.extend(warnings.filter(|warning| self.filled.is_news(warning)).map(Remark::Warning));
        let text = original.map_or_else(|| attempt.to_text(), Input::to_text);
        let hook = self.filled.knows_page().then(|| self.filled.name(attempt.hook).to_owned());
        if self.keeps_fills {
            remarks.extend(self.filled.keep(attempt.hook, attempt.into_node()).into_iter().map(Remark::Displaced));
        }
        Some(Passed { remarks, hook, ..Passed::of(Content::Data(text)) })
    }
}
