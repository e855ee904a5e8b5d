//! Groups the lines of a stream into frames, in bounded memory.
//!
//! In proper SSE a blank line ends each event. Some servers send none, so a stream is read as a browser
//! reads it until its data lines cannot be one JSON value, and from then on a line at a time.

use std::fmt;
use std::mem::take;

use super::lines::{Line, MAX_FRAME};
use crate::value::json::Reader;

/// This many broken lines in a row are refused one by one, and the rest as one.
const MAX_PIECES: usize = 64;

/// In a stream with blank lines, fewer objects in a row may be a list that has lost its commas.
const SURELY_EVENTS: usize = 8;

#[derive(Debug, Clone)]
pub struct Frame {
    pub line: usize,
    pub fields: Fields,
    pub body: Body,
}

#[derive(Debug, Clone)]
pub enum Body {
    Data(Vec<u8>),
    /// There is only `id` or `retry`, which a browser still heeds.
    Empty,
    /// Often a keep-alive, so it is passed on at once.
    Comment(String),
    TooLarge,
    /// JSON with no `data:` before it.
    Stray,
    /// An `event` field whose data has already been sent on.
    LateName,
}

/// The fields that a browser reads, besides `data`.
#[derive(Debug, Clone, Default)]
pub struct Fields {
    pub event: Option<String>,
    pub id: Option<String>,
    pub retry: Option<String>,
}

impl Fields {
    fn then(self, later: Fields) -> Fields {
        Fields { event: later.event.or(self.event), id: later.id.or(self.id), retry: later.retry.or(self.retry) }
    }

    fn overlaps(&self, other: &Fields) -> bool {
        self.event.as_ref().and(other.event.as_ref()).or(self.id.as_ref().and(other.id.as_ref())).is_some()
    }

    fn bytes(&self) -> usize {
        [&self.event, &self.id, &self.retry].into_iter().flatten().map(String::len).sum()
    }
}

impl fmt::Display for Fields {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let fields = [("event", &self.event), ("id", &self.id), ("retry", &self.retry)];
        fields.iter().try_for_each(|(name, value)| value.iter().try_for_each(|value| writeln!(out, "{name}: {value}")))
    }
}

/// Whether the stream has blank lines between its events.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Spacing {
    #[default]
    Unknown,
    Spaced,
    Unspaced,
}

/// A data line with the fields before it, which may turn out to be an event of its own.
#[derive(Debug, Clone)]
struct Piece {
    line: usize,
    fields: Fields,
    /// The line starts at this offset in the data. A line that was too large to keep has none.
    start: Option<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct Frames {
    spacing: Spacing,
    data: Vec<u8>,
    pieces: Vec<Piece>,
    /// The last byte of the data that is not white space.
    last_byte: Option<u8>,
    /// The last data line starts an object where JSON has no room for a value.
    has_stray_object: bool,
    /// How many of the last data lines each look like a whole object.
    objects_in_a_row: usize,
    comments_since_data: usize,
    /// The fields after the last data line wait here.
    fields: Fields,
    name_line: usize,
    ready: Vec<Frame>,
}

impl Frames {
    pub fn take_ready(&mut self) -> Vec<Frame> {
        take(&mut self.ready)
    }

    pub fn push(&mut self, line: Line) {
        let mut parts = line.text.splitn(2, |byte| *byte == b':');
        let name = parts.next().unwrap_or_default();
        let rest = parts.next().unwrap_or_default();
        let value = rest.strip_prefix(b" ").unwrap_or(rest);
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        match name {
            b"data" => self.push_data(&line, value),
            _ if line.is_cut => self.emit(line.number, Fields::default(), Body::TooLarge),
            b"" if line.text.is_empty() => self.end_frame(line.number),
            b"" => self.push_comment(line.number, text(rest)),
            b"event" => (self.fields.event, self.name_line) = (Some(text(value)), line.number),
            b"id" if !value.contains(&0) => self.fields.id = Some(text(value)),
            b"retry" if !value.is_empty() && value.iter().all(u8::is_ascii_digit) => {
                self.fields.retry = Some(text(value))
            }
            // A browser would ignore it, so it is worth a word only if it looks like an event.
            _ if line.text.trim_ascii_start().starts_with(b"{") => {
                self.emit(line.number, Fields::default(), Body::Stray)
            }
            _ => {}
        }
    }

    /// The stream is silent. Where it has shown no blank lines, none may ever come to end a whole event.
    pub fn pause(&mut self) {
        let last = self.pieces.last().and_then(|piece| self.data.get(piece.start?..));
        let is_whole = match self.spacing {
            Spacing::Spaced => false,
            Spacing::Unspaced => !self.pieces.is_empty() && !matches!(self.last_byte, Some(b'{' | b'[' | b',' | b':')),
            Spacing::Unknown => is_json_value(&self.data) || (self.has_stray_object && last.is_some_and(is_json_value)),
        };
        if is_whole {
            // A second name or id is the next event's.
            if self.pieces.iter().all(|piece| !piece.fields.overlaps(&self.fields)) {
                self.trail_last_piece();
            }
            self.emit_pieces();
        }
    }

    pub fn finish(&mut self) {
        self.trail_last_piece();
        if !self.pieces.is_empty() {
            self.emit_pieces();
        }
        self.end_frame(self.name_line);
    }

    fn push_comment(&mut self, line: usize, comment: String) {
        // A stream that has only keep-alives to send is silent too. Each pause reads all the data again.
        self.comments_since_data += 1;
        if self.comments_since_data == 2 && self.pieces.len() < MAX_PIECES {
            self.pause();
        }
        self.emit(line, Fields::default(), Body::Comment(comment));
    }

    fn push_data(&mut self, line: &Line, value: &[u8]) {
        let content = value.trim_ascii();
        if let Some(first) = content.first() {
            self.has_stray_object = *first == b'{' && !matches!(self.last_byte, None | Some(b'[' | b',' | b':'));
            let needed = if self.spacing == Spacing::Spaced { self.pieces.len().clamp(1, SURELY_EVENTS) } else { 1 };
            let follows_whole_object = self.objects_in_a_row >= needed && !b",]}".contains(first);
            if follows_whole_object || (self.has_stray_object && self.spacing == Spacing::Unspaced) {
                self.emit_pieces();
            }
        }
        let is_first = self.pieces.is_empty();
        let held = self.pieces.iter().map(|piece| piece.fields.bytes()).sum::<usize>() + self.data.len();
        if !is_first && held + 1 + value.len() > MAX_FRAME {
            self.join_pieces(0).into_iter().for_each(|piece| self.pieces.push(Piece { start: None, ..piece }));
            self.data.clear();
        } else if self.pieces.len() >= MAX_PIECES {
            let joined = self.join_pieces(MAX_PIECES - 2);
            self.pieces.extend(joined);
        }
        self.data.extend((!is_first).then_some(b'\n'));
        let start = (!line.is_cut && value.len() <= MAX_FRAME).then_some(self.data.len());
        self.pieces.push(Piece { line: line.number, fields: take(&mut self.fields), start });
        if start.is_some() {
            self.data.extend(value);
        }
        self.comments_since_data = 0;
        if !content.is_empty() {
            let is_object = content.starts_with(b"{") && line.last_byte == Some(b'}');
            self.objects_in_a_row = if is_object { self.objects_in_a_row + 1 } else { 0 };
            self.last_byte = line.last_byte;
        }

        let may_go_on = start.is_some() && content.starts_with(b"{") && !content.ends_with(b"}");
        if is_first && self.spacing == Spacing::Unspaced && !may_go_on {
            self.emit_pieces();
        }
    }

    fn end_frame(&mut self, line: usize) {
        let was_unspaced = self.spacing == Spacing::Unspaced;
        if self.pieces.is_empty() {
            let fields = take(&mut self.fields);
            if was_unspaced && fields.event.is_some() {
                self.emit(self.name_line, Fields::default(), Body::LateName);
            }
            if fields.id.is_some() || fields.retry.is_some() {
                self.emit(line, Fields { event: None, ..fields }, Body::Empty);
            }
            // The blank line may belong to a keep-alive, and not to the last event.
            if was_unspaced {
                self.spacing = if self.comments_since_data > 0 { Spacing::Unknown } else { Spacing::Spaced };
            }
            return;
        }
        self.trail_last_piece();
        if was_unspaced {
            self.emit_pieces()
        } else {
            self.emit_joined()
        }
        self.spacing = Spacing::Spaced;
    }

    /// No data follows, so the fields after the last data line are its own.
    fn trail_last_piece(&mut self) {
        if let Some(last) = self.pieces.last_mut() {
            last.fields = take(&mut last.fields).then(take(&mut self.fields));
        }
    }

    fn is_one_value(&self) -> bool {
        let has_empty_end = self.data.starts_with(b"\n") || self.data.ends_with(b"\n");
        self.pieces.iter().all(|piece| piece.start.is_some()) && !has_empty_end && is_json_value(&self.data)
    }

    /// Takes the pieces from `first` on, as one.
    fn join_pieces(&mut self, first: usize) -> Option<Piece> {
        self.pieces.drain(first..).reduce(|joined, next| Piece {
            line: joined.line,
            fields: joined.fields.then(next.fields),
            start: if next.start.is_some() { joined.start } else { None },
        })
    }

    fn emit_joined(&mut self) {
        let data = take(&mut self.data);
        if let Some(Piece { line, fields, start }) = self.join_pieces(0) {
            self.emit(line, fields, start.map_or(Body::TooLarge, |_| Body::Data(data)));
        }
        self.last_byte = None;
        self.objects_in_a_row = 0;
    }

    /// With no blank line to go by, lines belong together only if they are one JSON value.
    fn emit_pieces(&mut self) {
        self.spacing = Spacing::Unspaced;
        if self.pieces.len() == 1 || self.is_one_value() {
            return self.emit_joined();
        }
        let mut data = take(&mut self.data);
        let first = self.ready.len();
        for Piece { line, fields, start } in take(&mut self.pieces).into_iter().rev() {
            let body = start.map_or(Body::TooLarge, |start| Body::Data(data.split_off(start.min(data.len()))));
            data.pop_if(|byte| *byte == b'\n');
            self.ready.insert(first, Frame { line, fields, body });
        }
        self.last_byte = None;
        self.objects_in_a_row = 0;
    }

    fn emit(&mut self, line: usize, fields: Fields, body: Body) {
        self.ready.push(Frame { line, fields, body });
    }
}

fn is_json_value(data: &[u8]) -> bool {
    str::from_utf8(data).is_ok_and(|text| {
        let mut reader = Reader::new(text);
        reader.skip().and_then(|_| reader.end()).is_ok()
    })
}
