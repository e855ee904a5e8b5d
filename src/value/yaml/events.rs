//! The parser's events with exact spans, and again each time that an alias asks for them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use granit_parser::{Event as Parsed, Parser, ScalarStyle, ScanError, StrInput, StructureStyle};

use super::leniency::as_written;
use super::parser::parser;
use super::portability::Lint;
use super::scalar::Style;
use crate::value::Span;
use crate::value::found::{MIB, ReadError};

/// Aliases may expand a file by this much, plus [`ALIAS_FACTOR`] times its size.
const ALIAS_ALLOWANCE: usize = 4 * MIB;
const ALIAS_FACTOR: usize = 16;

pub enum Stop {
    Syntax(Box<ScanError>),
    ReadError(Box<ReadError>),
}

impl From<ReadError> for Stop {
    fn from(fault: ReadError) -> Self {
        Stop::ReadError(fault.into())
    }
}

#[derive(Clone)]
pub enum Event<'p> {
    Scalar { text: Cow<'p, str>, style: Style, tag: Tag },
    Alias(usize),
    ListStart,
    MappingStart,
    End,
    StreamEnd,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tag {
    None,
    /// `!!int`, `!!float`, `!!bool` or `!!null`.
    Typed,
    Binary,
    Merge,
    Other,
}

struct Anchor {
    events: Range<usize>,
    span: Span,
}

pub struct Events<'p> {
    parser: Parser<'p, StrInput<'p>>,
    pub lint: Lint<'p>,
    /// The anchor of each open collection, or 0.
    open: Vec<usize>,
    open_anchors: Vec<(usize, usize)>,
    /// Every event inside an anchor.
    recorded: Vec<(Event<'p>, Span)>,
    anchors: HashMap<usize, Anchor>,
    /// Each alias that is being expanded has these events left, innermost last.
    replays: Vec<Range<usize>>,
    alias_budget: usize,
    /// The anchored values since this was last taken.
    pub anchored: Vec<Span>,
}

impl<'p> Events<'p> {
    /// `parser_input` is `text` with stand-ins.
    pub fn new(text: &'p str, parser_input: &'p str) -> Self {
        Events {
            parser: parser(parser_input),
            lint: Lint::new(text),
            open: Vec::new(),
            open_anchors: Vec::new(),
            recorded: Vec::new(),
            anchors: HashMap::new(),
            replays: Vec::new(),
            alias_budget: ALIAS_ALLOWANCE + ALIAS_FACTOR * text.len(),
            anchored: Vec::new(),
        }
    }

    /// The span of an `End` is empty, and lies where its collection ends.
    pub fn next(&mut self) -> Result<(Event<'p>, Span), Stop> {
        while let Some(replay) = self.replays.last_mut() {
            let Some((event, span)) = replay.next().and_then(|index| self.recorded.get(index)).cloned() else {
                self.replays.pop();
                continue;
            };
            let size = if let Event::Scalar { text, .. } = &event { text.len() + 2 } else { 2 };
            self.alias_budget = self.alias_budget.checked_sub(size).ok_or_else(|| {
                let limit = format!("{} MiB plus {ALIAS_FACTOR} times its size", ALIAS_ALLOWANCE / MIB);
                ReadError::new(&span, format!("aliases expand this file past the limit of {limit}"), "use fewer")
            })?;
            return Ok((event, span));
        }
        self.parse()
    }

    /// Makes the anchor's events come next, and gives the span of its value.
    pub fn expand(&mut self, anchor: usize, alias: &Span) -> Result<Span, Stop> {
        let Some(Anchor { events, span }) = self.anchors.get(&anchor) else {
            return Err(ReadError::new(alias, "this alias makes a value contain itself", "write the value out").into());
        };
        self.replays.push(events.clone());
        Ok(span.clone())
    }

    fn parse(&mut self) -> Result<(Event<'p>, Span), Stop> {
        loop {
            let Some(next) = self.parser.next() else { return Ok((Event::StreamEnd, 0..0)) };
            let (parsed, span) = next.map_err(|error| Stop::Syntax(error.into()))?;
            let column = span.start.col();
            let span = span.byte_range().unwrap_or_default();
            let anchor = parsed.anchor_id().unwrap_or_default();
            let is_flow = |style| matches!(style, StructureStyle::Flow);
            let (event, span) = match parsed {
                Parsed::Scalar { value, style, tag, .. } => {
                    let style = match style {
                        ScalarStyle::Plain { .. } => Style::Plain,
                        ScalarStyle::SingleQuoted { .. } => Style::SingleQuoted,
                        ScalarStyle::DoubleQuoted { .. } => Style::DoubleQuoted,
                        _ => Style::Block,
                    };
                    let tag =
                        tag.map_or(Tag::None, |tag| match tag.suffix_in_namespace("tag:yaml.org,2002:").as_deref() {
                            Some("int" | "float" | "bool" | "null") => Tag::Typed,
                            Some("binary") => Tag::Binary,
                            Some("merge") => Tag::Merge,
                            _ => Tag::Other,
                        });
                    let value =
                        if style == Style::Plain { as_written(value, self.lint.slice(span.clone())) } else { value };
                    let span = self.lint.scalar(&value, style, span);
                    (Event::Scalar { text: value, style, tag }, span)
                }
                Parsed::Alias { anchor_id, .. } => (Event::Alias(anchor_id), self.lint.alias(span)),
                Parsed::SequenceStart { style, .. } => {
                    (Event::ListStart, self.lint.open(is_flow(style), true, span, column))
                }
                Parsed::MappingStart { style, .. } => {
                    (Event::MappingStart, self.lint.open(is_flow(style), false, span, column))
                }
                Parsed::SequenceEnd { .. } | Parsed::MappingEnd { .. } => (Event::End, self.lint.close(span)),
                Parsed::StreamEnd { .. } => (Event::StreamEnd, self.lint.finish()),
                _ => {
                    self.recorded.clear();
                    self.anchors.clear();
                    continue;
                }
            };
            self.record(&event, &span, anchor);
            return Ok((event, span));
        }
    }

    fn record(&mut self, event: &Event<'p>, span: &Span, anchor: usize) {
        if anchor != 0 {
            self.open_anchors.push((self.recorded.len(), span.start));
        }
        if !self.open_anchors.is_empty() {
            self.recorded.push((event.clone(), span.clone()));
        }
        let complete = match event {
            Event::ListStart | Event::MappingStart => return self.open.push(anchor),
            Event::End => self.open.pop().unwrap_or_default(),
            _ => anchor,
        };
        if complete != 0
            && let Some((first, start)) = self.open_anchors.pop()
        {
            self.anchored.push(start..span.end);
            self.anchors.insert(complete, Anchor { events: first..self.recorded.len(), span: start..span.end });
        }
    }
}
