//! Filling a document, token by token.

use super::{Document, Extent, Id, Json, Span, Token};

/// About what a page takes, so that its tokens seldom have to move.
const BYTES_PER_TOKEN: usize = 10;

/// A document without its text.
#[derive(Debug)]
pub struct Detached(Document<'static>);

impl Detached {
    /// Returns a copy that can be read. `text` must be the text that the document was read from.
    pub fn attach<'t>(&self, text: &'t str) -> Document<'t> {
        Document { text, ..self.0.clone() }
    }
}

impl Token {
    pub(super) fn number(number: f64) -> Token {
        let whole = number as i64;
        let fits = number.abs() < i64::MAX as f64 && whole as f64 == number;
        if fits { Token::Integer(whole) } else { Token::Float(number) }
    }
}

impl<'a> Document<'a> {
    /// An empty one, for tokens that point into `text`.
    pub(super) fn over(text: &'a str, keeps_spans: bool) -> Self {
        Document { text, spans: keeps_spans.then(Vec::new), ..Document::default() }
    }

    /// An object whose one key is `spec`, with the value that `fill` adds.
    pub(super) fn around_spec<E>(text: &'a str, fill: impl FnOnce(&mut Self) -> Result<(), E>) -> Result<Self, E> {
        let mut document = Document::over(text, false);
        document.tokens.reserve(text.len() / BYTES_PER_TOKEN);
        let root = document.open(0);
        document.push_decoded("spec", 0..0);
        fill(&mut document)?;
        document.close(root, 0, |tokens| Token::Object { tokens });
        Ok(document)
    }

    #[inline]
    pub(super) fn push(&mut self, token: Token, span: Span) {
        self.tokens.push(token);
        if let Some(spans) = &mut self.spans {
            spans.push(Extent::of(&span));
        }
    }

    pub(super) fn push_decoded(&mut self, text: &str, span: Span) {
        let start = self.decoded.len();
        self.decoded.push_str(text);
        self.push(Token::Decoded(Extent::of(&(start..self.decoded.len()))), span);
    }

    pub(super) fn push_too_deep(&mut self, span: Span) {
        self.is_cut = true;
        self.push(Token::TooDeep(Extent::of(&span)), span);
    }

    /// Reserves the place of a container's token, whose length is not known yet.
    pub(super) fn open(&mut self, start: usize) -> usize {
        self.push(Token::Null, start..start);
        self.tokens.len() - 1
    }

    pub(super) fn close(&mut self, container: usize, end: usize, token: impl FnOnce(u32) -> Token) {
        let length = (self.tokens.len() - container) as u32;
        if let Some(place) = self.tokens.get_mut(container) {
            *place = token(length);
        }
        if let Some(extent) = self.spans.as_mut().and_then(|spans| spans.get_mut(container)) {
            extent.1 = end as u32;
        }
    }

    /// The token that was added last.
    pub(super) fn last(&self) -> Json<'_> {
        self.get(Id(self.tokens.len().saturating_sub(1) as u32))
    }

    pub(super) fn set_span(&mut self, token: usize, span: &Span) {
        if let Some(extent) = self.spans.as_mut().and_then(|spans| spans.get_mut(token)) {
            *extent = Extent::of(span);
        }
    }

    /// Removes the entries that have these values. Ids from before mean nothing afterwards.
    pub fn remove_entries(&mut self, values: Vec<Id>) {
        self.remove_from(0, values);
        self.parents.take();
    }

    pub(super) fn remove_from(&mut self, start: usize, mut values: Vec<Id>) {
        if values.is_empty() {
            return;
        }
        values.sort();
        let mut entries = Vec::with_capacity(values.len());
        let mut removed = 0;
        for value in values {
            let entry = value.0 - 1..self.get(value).end();
            removed += entry.end - entry.start;
            entries.push((entry, removed));
        }
        let removed_before = |index: u32| {
            let count = entries.partition_point(|(entry, _)| entry.end <= index);
            count.checked_sub(1).and_then(|last| entries.get(last)).map_or(0, |(_, removed)| *removed)
        };
        let mut kept = start;
        let mut ahead = entries.iter().map(|(entry, _)| entry).peekable();
        for index in start..self.tokens.len() {
            let position = index as u32;
            while ahead.next_if(|entry| entry.end <= position).is_some() {}
            if ahead.peek().is_some_and(|entry| entry.contains(&position)) {
                continue;
            }
            if let Some(Token::List { tokens } | Token::Object { tokens }) = self.tokens.get_mut(index) {
                *tokens -= removed_before(position + *tokens) - removed_before(position);
            }
            self.tokens.swap(kept, index);
            if let Some(spans) = &mut self.spans {
                spans.swap(kept, index);
            }
            kept += 1;
        }
        self.tokens.truncate(kept);
        if let Some(spans) = &mut self.spans {
            spans.truncate(kept);
        }
    }

    /// Reverses the order of the runs of tokens that start at `starts` and reach to the end.
    pub(super) fn reverse_runs(&mut self, starts: &[usize]) {
        fn reverse<T>(items: &mut [T], starts: &[usize]) {
            let ends = starts.iter().copied().skip(1).chain([items.len()]);
            let runs = starts.iter().copied().zip(ends).chain(starts.first().map(|first| (*first, items.len())));
            for (start, end) in runs {
                items.get_mut(start..end).unwrap_or_default().reverse();
            }
        }
        reverse(&mut self.tokens, starts);
        if let Some(spans) = &mut self.spans {
            reverse(spans, starts);
        }
    }

    pub(super) fn set_shared(&mut self, mut spans: Vec<Span>) {
        spans.sort_by_key(|span| span.start);
        spans.dedup_by(|next, last| {
            let overlaps = next.start < last.end;
            if overlaps {
                last.end = last.end.max(next.end);
            }
            overlaps
        });
        self.shared = spans;
    }

    /// Takes the text away, so that the document can be stored beside it.
    pub fn detach(self) -> Detached {
        let Document { decoded, tokens, spans, shared, repeats, is_cut, parents, .. } = self;
        Detached(Document { text: "", decoded, tokens, spans, shared, repeats, is_cut, parents })
    }

    /// Returns a document that outlives its text. It loses its places, its repeated keys and its too-deep values.
    pub fn into_owned(self) -> Document<'static> {
        let Document { text, mut decoded, mut tokens, is_cut, .. } = self;
        for token in &mut tokens {
            if let Token::Verbatim(extent) = token {
                let start = decoded.len();
                decoded.push_str(text.get(extent.span()).unwrap_or_default());
                *token = Token::Decoded(Extent::of(&(start..decoded.len())));
            }
        }
        Document { decoded, tokens, is_cut, ..Document::default() }
    }
}

impl Document<'static> {
    /// An object that holds this under one key.
    pub fn under(mut self, key: &str) -> Self {
        let name = Token::Decoded(Extent::of(&(self.decoded.len()..self.decoded.len() + key.len())));
        self.decoded.push_str(key);
        self.tokens.splice(..0, [Token::Object { tokens: self.tokens.len() as u32 + 2 }, name]);
        Document { spans: None, parents: Default::default(), ..self }
    }
}
