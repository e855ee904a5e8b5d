//! Builds nodes from YAML events: aliases, merge keys and tags, within limits.

use std::borrow::Cow;
use std::collections::HashMap;

use granit_parser::{Event, Parser, ScalarStyle, StrInput, Tag};

use super::node::MappingBuilder;
use super::{Content, Entry, Fault, MAX_DEPTH, MAX_OBJECT, MIB, Node, Span, scalar};
use crate::text::escaped;

/// The apiserver stores JSON 10,000 levels deep, so a dump may hold that much.
const MAX_SKIPPED_DEPTH: usize = 10_100;

/// Aliases may expand a file by this much, plus [`ALIAS_FACTOR`] times its size.
const ALIAS_ALLOWANCE: usize = 4 * MIB;
const ALIAS_FACTOR: usize = 16;

pub fn read<'a>(text: &'a str, each: &mut dyn FnMut(Node<'a>)) -> Result<(), Fault> {
    let options = granit_parser::options! {
        flow_nesting_limit: MAX_SKIPPED_DEPTH,
        block_nesting_limit: MAX_SKIPPED_DEPTH,
    };
    let mut reader = Reader {
        text,
        events: Parser::new_from_str_with_options(text, options),
        each,
        anchors: HashMap::new(),
        size: 0,
        deepest: 0,
        alias_budget: ALIAS_ALLOWANCE + ALIAS_FACTOR * text.len(),
    };
    loop {
        match reader.next()? {
            (Event::StreamEnd { .. }, _) => return Ok(()),
            (event, span) if event.is_node() => {
                reader.anchors.clear();
                reader.size = 0;
                let document = reader.node(event, span, 1, false)?;
                if !document.is_null() {
                    (reader.each)(document);
                }
            }
            _ => {}
        }
    }
}

struct Reader<'a, 'e> {
    text: &'a str,
    events: Parser<'a, StrInput<'a>>,
    each: &'e mut dyn FnMut(Node<'a>),
    anchors: HashMap<usize, Anchored<'a>>,
    /// About how long the current object is as JSON.
    size: usize,
    /// The greatest depth within the node being read.
    deepest: usize,
    alias_budget: usize,
}

/// Names the causes that the parser's own message leaves out.
fn syntax_fix(text: &str, at: usize) -> &'static str {
    let (before, after) = text.split_at_checked(at).unwrap_or((text, ""));
    let mut lines = before.rsplit('\n');
    let (line_start, line_before) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    let line_end = after.lines().next().unwrap_or_default();
    if after.starts_with('*') {
        "put it in quotes, as in \"*\", unless it is an alias of an anchor above"
    } else if after.starts_with("```") {
        "remove the Markdown fence"
    } else if line_start.contains("{{") {
        "if this is a Helm template, check the output of \"helm template\" instead"
    } else if line_start.contains('\t') && line_start.trim().is_empty() {
        "indent with spaces"
    } else if [line_before, line_start, line_end].iter().any(|part| part.contains('\u{a0}')) {
        "replace the no-break space (U+00A0) here or on the line before with a plain one"
    } else {
        "check the indentation and quotes here and on the line before"
    }
}

struct Anchored<'a> {
    node: Node<'a>,
    size: usize,
    height: usize,
}

impl<'a> Reader<'a, '_> {
    fn next(&mut self) -> Result<(Event<'a>, Span), Fault> {
        let end = self.text.len();
        match self.events.next() {
            Some(Ok((event, span))) => Ok((event, span.byte_range().unwrap_or(end..end))),
            Some(Err(error)) => {
                let at = error.marker().byte_offset().unwrap_or(end);
                let problem = format!("this is not valid YAML: {}", escaped(&error.info(), 200));
                Err(Fault::new(&(at..at), problem, syntax_fix(self.text, at)))
            }
            None => Err(Fault::new(&(end..end), "the YAML ends too early", "complete it")),
        }
    }

    /// With `is_items`, a list's items are handed over instead of kept.
    fn node(&mut self, event: Event<'a>, span: Span, depth: usize, is_items: bool) -> Result<Node<'a>, Fault> {
        let anchor = event.anchor_id();
        let (size_before, deepest_before) = (self.size, std::mem::replace(&mut self.deepest, depth));
        self.size += 2;
        let content = match event {
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, &span, depth)?,
            Event::Scalar { value, style, tag, .. } => {
                self.size += value.len();
                resolve(value, style, tag.as_deref(), &span)?
            }
            _ if depth > MAX_DEPTH => self.skip_collection()?,
            Event::SequenceStart { .. } => self.list(depth, is_items)?,
            _ => self.mapping(depth)?,
        };
        if self.size > MAX_OBJECT {
            return Err(Fault::too_large(&span));
        }
        // A block mapping's start has no width, so it points at its first key.
        let span = match &content {
            Content::Mapping(entries) if span.is_empty() => {
                entries.first().map_or(span, |first| first.key_span.clone())
            }
            _ => span,
        };
        let node = Node { span, content };
        if let Some(id) = anchor {
            let (size, height) = (self.size - size_before, self.deepest - depth);
            self.anchors.insert(id, Anchored { node: node.clone(), size, height });
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(node)
    }

    fn alias(&mut self, id: usize, span: &Span, depth: usize) -> Result<Content<'a>, Fault> {
        let Some(anchored) = self.anchors.get(&id) else {
            return Err(Fault::new(span, "this alias makes a value contain itself", "write the value out"));
        };
        self.size += anchored.size;
        self.deepest = depth + anchored.height;
        match self.alias_budget.checked_sub(anchored.size) {
            Some(left) if self.deepest <= 2 * MAX_DEPTH => self.alias_budget = left,
            Some(_) => return Err(Fault::new(span, "aliases nest the data too deeply", "flatten it")),
            None => {
                let limit = format!("{} MiB plus {ALIAS_FACTOR} times its size", ALIAS_ALLOWANCE / MIB);
                return Err(Fault::new(
                    span,
                    format!("aliases expand this file past the limit of {limit}"),
                    "use fewer",
                ));
            }
        }
        Ok(anchored.node.content.clone())
    }

    fn list(&mut self, depth: usize, is_items: bool) -> Result<Content<'a>, Fault> {
        let mut items = Vec::new();
        loop {
            let (event, span) = self.next()?;
            if !event.is_node() {
                return Ok(Content::List(items.into()));
            }
            let size_before = self.size;
            let item = self.node(event, span, depth + 1, false)?;
            if is_items {
                (self.each)(item);
                self.size = size_before;
            } else {
                items.push(item);
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> Result<Content<'a>, Fault> {
        let mut mapping = MappingBuilder::default();
        loop {
            let (event, key_span) = self.next()?;
            if !event.is_node() {
                return Ok(mapping.finish());
            }
            let is_merge = matches!(event.scalar(), Some(("<<", ScalarStyle::Plain { .. })));
            let (key, is_key_retyped) = match self.node(event, key_span.clone(), depth + 1, false)?.content {
                Content::String(key) => (key, false),
                Content::Boolean(flag) => (flag.to_string().into(), true),
                Content::Number(number) => (number.to_string().trim_end_matches(".0").to_owned().into(), true),
                _ => {
                    let fix = "put it in quotes, or render the file first if it is a template";
                    return Err(Fault::new(&key_span, "a key must be text, not null, a list or a mapping", fix));
                }
            };
            let (event, span) = self.next()?;
            let value = self.node(event, span, depth + 1, depth == 1 && key == "items")?;
            if is_merge {
                merge(&mut mapping, &value)?;
            } else {
                mapping.insert(Entry { key, key_span, is_key_retyped, is_repeat: false, value });
            }
        }
    }

    fn skip_collection(&mut self) -> Result<Content<'a>, Fault> {
        let empty = Content::List([].into());
        let mut open = 1_usize;
        while open > 0 {
            let (event, span) = self.next()?;
            match event {
                Event::SequenceStart { .. } | Event::MappingStart { .. } => open += 1,
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => open -= 1,
                _ => {}
            }
            if let Some(id) = event.anchor_id() {
                self.anchors.insert(id, Anchored { node: Node { span, content: empty.clone() }, size: 2, height: 0 });
            }
        }
        Ok(empty)
    }
}

/// As in kubectl, and unlike the YAML standard, merged keys override those written above them.
fn merge<'a>(mapping: &mut MappingBuilder<'a>, value: &Node<'a>) -> Result<(), Fault> {
    let sources = if matches!(value.content, Content::List(_)) { value.items() } else { std::slice::from_ref(value) };
    for source in sources.iter().rev() {
        let Content::Mapping(entries) = &source.content else {
            return Err(Fault::new(&source.span, "\"<<\" merges only mappings", "give it one, or a list of them"));
        };
        entries.iter().cloned().for_each(|entry| mapping.merge(entry));
    }
    Ok(())
}

fn resolve<'a>(text: Cow<'a, str>, style: ScalarStyle, tag: Option<&Tag>, span: &Span) -> Result<Content<'a>, Fault> {
    let is_typed = match tag {
        Some(tag) => matches!(tag.core_suffix(), Some("int" | "float" | "bool" | "null")),
        None => matches!(style, ScalarStyle::Plain { .. }),
    };
    match if is_typed { scalar::resolve(&text) } else { Ok(None) } {
        Ok(Some(content)) => Ok(content),
        Ok(None) => Ok(Content::String(text)),
        Err(scalar::NotFinite) => Err(Fault::new(span, "Kubernetes cannot store infinity or NaN", "quote it")),
    }
}
