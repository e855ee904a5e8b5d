//! Builds documents from YAML events: scalars, aliases and merge keys, within limits.

use std::mem;

use base64::Engine;

use super::events::{Event, Events, Stop, Tag};
use super::scalar;
use super::scalar::{Scalars, Style};
use crate::value::found::{Found, MAX_LIST_DEPTH, MAX_OBJECT, ReadError};
use crate::value::{Document, Extent, MAX_NESTING, Span, Token, Value};

/// `parser_input` is `text` with stand-ins.
pub fn read<'a>(
    text: &'a str,
    parser_input: &str,
    scalars: Scalars,
    each: &mut dyn FnMut(Found<'a>),
) -> Result<(), Stop> {
    let mut reader = Reader {
        text,
        scalars,
        events: Events::new(text, parser_input),
        each,
        object: OpenDocument::new(text, 0),
        merges: 0,
    };
    loop {
        match reader.events.next()? {
            (Event::StreamEnd, _) => {
                reader.events.lint.faults.drain(..).map(Found::Unportable).for_each(reader.each);
                return Ok(());
            }
            (event, span) => reader.object(event, span, 0)?,
        }
    }
}

struct Reader<'a, 'p, 'e> {
    text: &'a str,
    scalars: Scalars,
    events: Events<'p>,
    each: &'e mut dyn FnMut(Found<'a>),
    object: OpenDocument<'a>,
    /// How many merge keys are being read, one inside another.
    merges: usize,
}

/// The document that is being built.
struct OpenDocument<'a> {
    document: Document<'a>,
    depth: usize,
    /// About how long it is as JSON.
    size: usize,
    shared: Vec<Span>,
}

impl<'a> OpenDocument<'a> {
    fn new(text: &'a str, depth: usize) -> Self {
        OpenDocument { document: Document::over(text, true), depth, size: 0, shared: Vec::new() }
    }
}

impl<'a, 'p> Reader<'a, 'p, '_> {
    fn object(&mut self, event: Event<'p>, span: Span, depth: usize) -> Result<(), Stop> {
        let outer = mem::replace(&mut self.object, OpenDocument::new(self.text, depth));
        self.value(event, span, 0, false)?;
        let OpenDocument { mut document, mut shared, .. } = mem::replace(&mut self.object, outer);
        let anchored = mem::take(&mut self.events.anchored);
        if depth > 0 {
            // A later item of the list may hold an alias of any of this one's anchors.
            shared.extend(anchored);
        }
        document.set_shared(shared);
        self.events.lint.faults.drain(..).map(Found::Unportable).for_each(&mut self.each);
        if depth > 0 || !document.root().is_null() {
            (self.each)(Found::Object { document, depth });
        }
        Ok(())
    }

    /// With `is_items`, a list's items are handed over instead of kept.
    fn value(&mut self, event: Event<'p>, span: Span, level: usize, is_items: bool) -> Result<(), Stop> {
        self.object.size += 2;
        if self.object.size > MAX_OBJECT {
            return Err(ReadError::too_large(&span).into());
        }
        match event {
            Event::Scalar { text, style, tag } => Ok(self.scalar(&text, style, tag, span)?),
            Event::Alias(anchor) => {
                let first = self.object.document.tokens.len();
                let (event, inner) = self.expand(anchor, &span)?;
                self.value(event, inner, level, is_items)?;
                self.object.document.set_span(first, &span);
                Ok(())
            }
            _ if level > MAX_NESTING => self.skip_collection(span),
            Event::ListStart => self.list(span, level, is_items),
            _ => {
                let mapping = self.object.document.open(span.start);
                let (end, merged) = self.entries(level)?;
                self.object.document.keep_last_entries(mapping, end, &merged);
                self.object.document.close(mapping, end, |tokens| Token::Object { tokens });
                Ok(())
            }
        }
    }

    /// The first event of what the alias stands for.
    fn expand(&mut self, anchor: usize, alias: &Span) -> Result<(Event<'p>, Span), Stop> {
        self.object.shared.extend([self.events.expand(anchor, alias)?, alias.clone()]);
        self.events.next()
    }

    fn scalar(&mut self, text: &str, style: Style, tag: Tag, span: Span) -> Result<(), ReadError> {
        self.object.size += text.len();
        if self.object.size > MAX_OBJECT {
            return Err(ReadError::too_large(&span));
        }
        let document = &mut self.object.document;
        let inside = if style == Style::Plain { span.clone() } else { span.start + 1..span.end.saturating_sub(1) };
        let written = self.text.get(inside.clone()).unwrap_or_default();
        let text = if span.is_empty() { written } else { text };

        let is_bare = tag == Tag::None && style == Style::Plain;
        let is_typed =
            tag == Tag::Typed || (is_bare && (self.scalars == Scalars::AsKubectl || scalar::is_plainly_typed(text)));
        let not_finite = |_| ReadError::new(&span, "Kubernetes cannot store infinity or NaN", "quote it");
        let mismatch = || ReadError::new(&span, "this value is not of the type that its tag names", "remove the tag");
        match if is_typed { scalar::resolve(text).map_err(not_finite)? } else { None } {
            Some(Value::Boolean(flag)) => document.push(Token::Boolean(flag), span),
            Some(Value::Integer(number)) => document.push(Token::Integer(number), span),
            Some(Value::Float(number)) => document.push(Token::number(number), span),
            Some(_) => document.push(Token::Null, span),
            None if tag == Tag::Binary => {
                let bytes = base64::prelude::BASE64_STANDARD.decode(text.replace(['\n', '\r'], ""));
                self.events.lint.faults.extend(bytes.is_err().then(mismatch));
                document.push_decoded(&String::from_utf8_lossy(&bytes.unwrap_or_else(|_| text.into())), span);
            }
            None => {
                self.events.lint.faults.extend((tag == Tag::Typed).then(mismatch));
                if text == written {
                    document.push(Token::Verbatim(Extent::of(&inside)), span)
                } else {
                    document.push_decoded(text, span)
                }
            }
        }
        Ok(())
    }

    fn list(&mut self, start: Span, level: usize, is_items: bool) -> Result<(), Stop> {
        let list = self.object.document.open(start.start);
        let depth = self.object.depth;
        loop {
            match self.events.next()? {
                (Event::End | Event::StreamEnd, end) => {
                    self.object.document.close(list, end.end, |tokens| Token::List { tokens });
                    return Ok(());
                }
                (event, span) if !is_items => self.value(event, span, level + 1, false)?,
                (event, span) if depth < MAX_LIST_DEPTH => self.object(event, span, depth + 1)?,
                (_, span) => return Err(ReadError::too_many_lists(&span).into()),
            }
        }
    }

    /// Adds a mapping's entries. Gives where it ends, and the tokens that merge keys brought.
    fn entries(&mut self, level: usize) -> Result<(usize, Vec<Span>), Stop> {
        let mut merged = Vec::new();
        loop {
            let first = self.object.document.tokens.len();
            match self.events.next()? {
                (Event::End | Event::StreamEnd, end) => return Ok((end.end, merged)),
                (Event::Scalar { text, style: Style::Plain, tag: Tag::None | Tag::Merge }, key) if text == "<<" => {
                    let end = self.merge(level, &key)?;
                    self.object.shared.push(key.start..end);
                    merged.push(first..self.object.document.tokens.len());
                }
                (event, span) => {
                    self.key(event, span, level)?;
                    let is_items = level == 0 && self.object.document.last().as_str() == Some("items");
                    let (event, span) = self.events.next()?;
                    self.value(event, span, level + 1, is_items)?;
                }
            }
        }
    }

    /// Adds a key. For kubectl, one that YAML reads as a boolean or number becomes that value's text, so `on` is `true`.
    fn key(&mut self, mut event: Event<'p>, span: Span, level: usize) -> Result<(), Stop> {
        if self.scalars == Scalars::AsJson
            && let Event::Scalar { tag, .. } = &mut event
        {
            *tag = Tag::Other;
        }
        let first = self.object.document.tokens.len();
        self.value(event, span.clone(), level + 1, false)?;
        let document = &mut self.object.document;
        let text = match document.tokens.get(first) {
            Some(Token::Verbatim(_) | Token::Decoded(_)) => return Ok(()),
            Some(Token::Boolean(flag)) => flag.to_string(),
            Some(Token::Integer(number)) => number.to_string(),
            Some(Token::Float(number)) => number.to_string(),
            _ => {
                let help = "put it in quotes, or render the file first if it is a template";
                return Err(ReadError::new(&span, "a key must be text, not null, a list or a mapping", help).into());
            }
        };
        document.tokens.pop();
        if let Some(spans) = &mut document.spans {
            spans.pop();
        }
        document.push_decoded(&text, span);
        Ok(())
    }

    /// As in kubectl, and unlike the YAML standard, merged keys override those written above them.
    /// Gives where the merge key's value ends.
    fn merge(&mut self, level: usize, key: &Span) -> Result<usize, Stop> {
        self.merges += 1;
        if self.merges > MAX_NESTING {
            return Err(ReadError::new(key, "merge keys nest too deeply", "write some of them out").into());
        }
        let end = match self.events.next()? {
            (Event::ListStart, _) => self.merge_list(level)?,
            (event, span) => self.merge_source(event, span, level)?,
        };
        self.merges -= 1;
        Ok(end)
    }

    /// The first source wins, so it must come last.
    fn merge_list(&mut self, level: usize) -> Result<usize, Stop> {
        let mut starts = Vec::new();
        loop {
            let (event, span) = self.events.next()?;
            if matches!(event, Event::End | Event::StreamEnd) {
                self.object.document.reverse_runs(&starts);
                return Ok(span.end);
            }
            starts.push(self.object.document.tokens.len());
            self.merge_source(event, span, level)?;
        }
    }

    fn merge_source(&mut self, event: Event<'p>, span: Span, level: usize) -> Result<usize, Stop> {
        let not_a_mapping = || ReadError::new(&span, "\"<<\" merges only mappings", "give it one, or a list of them");
        match event {
            Event::MappingStart => Ok(self.entries(level)?.0),
            Event::Alias(anchor) => match self.expand(anchor, &span)?.0 {
                Event::MappingStart => self.entries(level).map(|_| span.end),
                Event::ListStart => {
                    self.events.lint.faults.push(not_a_mapping());
                    self.merge_list(level).map(|_| span.end)
                }
                _ => Err(not_a_mapping().into()),
            },
            _ => Err(not_a_mapping().into()),
        }
    }

    fn skip_collection(&mut self, start: Span) -> Result<(), Stop> {
        let mut open = 1_usize;
        let mut end = start.end;
        while open > 0 {
            let (event, span) = self.events.next()?;
            match event {
                Event::ListStart | Event::MappingStart => open += 1,
                Event::End | Event::StreamEnd => (open, end) = (open - 1, span.end),
                Event::Scalar { .. } | Event::Alias(_) => {}
            }
        }
        self.object.document.push_too_deep(start.start..end);
        Ok(())
    }
}
