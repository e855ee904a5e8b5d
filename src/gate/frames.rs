//! Splits server-sent events into frames, in bounded memory.

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, BufRead};

use crate::value::json::Reader;

/// Holds any page that the apiserver can store.
pub const MAX_FRAME: usize = 4 << 20;

pub enum Frame {
    Event {
        line: usize,
        fields: Fields,
        data: Vec<u8>,
    },
    /// `id` or `retry` with no data, which a browser still heeds.
    Fields(Fields),
    /// Often a keep-alive, so it is passed on at once.
    Comment(String),
    TooLarge {
        line: usize,
    },
    /// JSON with no `data:` before it.
    Stray {
        line: usize,
    },
    /// An `event` field with no data after it.
    LateName {
        line: usize,
    },
}

/// The fields that a browser reads, besides `data`.
#[derive(Default)]
pub struct Fields {
    pub event: Option<String>,
    id: Option<String>,
    retry: Option<String>,
}

impl fmt::Display for Fields {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let fields = [("event", &self.event), ("id", &self.id), ("retry", &self.retry)];
        fields.iter().try_for_each(|(name, value)| value.iter().try_for_each(|value| writeln!(out, "{name}: {value}")))
    }
}

#[derive(Default)]
struct Pending {
    fields: Fields,
    /// The line of an `event` field that directly follows an event which its own data line ended.
    late_name_line: Option<usize>,
    /// The line on which the data started.
    data_line: Option<usize>,
    data: Vec<u8>,
    is_too_large: bool,
    /// The last line of `data`, if it is a whole object but not the first: its number and offset.
    trailing_object: Option<(usize, usize)>,
}

impl Pending {
    /// Splits off a last line that is a whole object, where what precedes it is a broken event of its own.
    fn take_trailing_object(&mut self) -> Option<Frame> {
        let (line, offset) = self.trailing_object.take()?;
        let data = self.data.split_off(offset);
        Some(Frame::Event { line, fields: Fields::default(), data })
    }

    fn finish(self) -> impl Iterator<Item = Frame> {
        let late_name = self.late_name_line.filter(|_| self.data_line.is_none()).map(|line| Frame::LateName { line });
        let frame = match self.data_line {
            Some(line) if self.is_too_large => Some(Frame::TooLarge { line }),
            Some(line) => Some(Frame::Event { line, fields: self.fields, data: self.data }),
            None if self.fields.id.is_none() && self.fields.retry.is_none() => None,
            None => Some(Frame::Fields(Fields { event: None, ..self.fields })),
        };
        late_name.into_iter().chain(frame)
    }
}

pub struct Frames<R> {
    lines: Lines<R>,
    pending: Pending,
    ready: VecDeque<Frame>,
    /// The last event ended with no blank line, so the stream may have none at all.
    is_unspaced: bool,
}

impl<R: BufRead> Frames<R> {
    pub fn new(input: R) -> Self {
        let lines = Lines { input, number: 0, text: Vec::new(), is_cut: false, last_byte: 0, follows_cr: false };
        Frames { lines, pending: Pending::default(), ready: VecDeque::new(), is_unspaced: false }
    }

    pub fn next(&mut self) -> io::Result<Option<Frame>> {
        while self.ready.is_empty() {
            if !self.lines.advance()? {
                let object = self.pending.take_trailing_object();
                self.ready.extend(std::mem::take(&mut self.pending).finish().chain(object));
                break;
            }
            let mut line = self.lines.text.as_slice();
            if self.lines.number == 1 {
                line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
            }
            let mut parts = line.splitn(2, |byte| *byte == b':');
            let (name, value) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
            let field = value.strip_prefix(b" ").unwrap_or(value);
            let text = || Some(String::from_utf8_lossy(field).into_owned());
            let pending = &mut self.pending;
            let ends_frame = match name {
                b"" if line.is_empty() => true,
                b"" => return Ok(Some(Frame::Comment(String::from_utf8_lossy(value).into_owned()))),
                b"data" => {
                    let shape = shape_of(field, &self.lines);
                    // No JSON has two objects in a row, so the stream has no blank lines.
                    if let Some(object) = (shape == Shape::Object).then(|| pending.take_trailing_object()).flatten() {
                        self.ready.extend(std::mem::take(pending).finish().chain([object]));
                    }
                    let is_first = pending.data_line.is_none();
                    pending.data_line.get_or_insert(self.lines.number);
                    pending.is_too_large |= self.lines.is_cut || pending.data.len() + field.len() > MAX_FRAME;
                    pending.trailing_object = None;
                    if !pending.is_too_large {
                        pending.data.extend((!is_first).then_some(b'\n'));
                        pending.trailing_object =
                            (shape == Shape::Object).then_some((self.lines.number, pending.data.len()));
                        pending.data.extend(field);
                    }
                    // With no blank lines, a line that cannot become an object would swallow all that follow.
                    is_first && (shape == Shape::Object || (shape == Shape::Other && self.is_unspaced))
                }
                _ => {
                    pending.is_too_large |= self.lines.is_cut;
                    match name {
                        _ if self.lines.is_cut => {}
                        b"event" => {
                            pending.fields.event = text();
                            pending.late_name_line = self.is_unspaced.then_some(self.lines.number);
                        }
                        b"id" => pending.fields.id = text(),
                        b"retry" => pending.fields.retry = text(),
                        // A browser would ignore it, so it is worth a word only if it looks like an event.
                        _ if line.trim_ascii_start().starts_with(b"{") => {
                            return Ok(Some(Frame::Stray { line: self.lines.number }));
                        }
                        _ => {}
                    }
                    false
                }
            };
            if ends_frame {
                self.is_unspaced = !line.is_empty();
                self.ready.extend(std::mem::take(pending).finish());
            }
        }
        Ok(self.ready.pop_front())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Object,
    /// JSON that further lines could complete.
    Unfinished,
    Other,
}

fn shape_of<R>(data: &[u8], lines: &Lines<R>) -> Shape {
    let starts_object = data.trim_ascii_start().starts_with(b"{");
    if lines.is_cut {
        return if starts_object && lines.last_byte == b'}' { Shape::Object } else { Shape::Other };
    }
    // With the line feed that would follow, an unclosed string is an error and not merely short.
    let line = String::from_utf8_lossy(data) + "\n";
    let mut reader = Reader::new(&line);
    match reader.skip().and_then(|_| reader.end()) {
        Ok(()) if starts_object => Shape::Object,
        Err(error) if error.is_cut_off => Shape::Unfinished,
        _ => Shape::Other,
    }
}

/// Lines as SSE defines them, ended by CR, LF or both.
struct Lines<R> {
    input: R,
    number: usize,
    text: Vec<u8>,
    /// The line was longer than any frame, and `text` is only its start.
    is_cut: bool,
    last_byte: u8,
    follows_cr: bool,
}

impl<R: BufRead> Lines<R> {
    /// False at the end of the input. Never waits for a byte after the line's end.
    fn advance(&mut self) -> io::Result<bool> {
        self.number += 1;
        self.text.clear();
        self.is_cut = false;
        loop {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() {
                return Ok(!self.text.is_empty());
            }
            if std::mem::take(&mut self.follows_cr) && buffer.starts_with(b"\n") {
                self.input.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
            let (part, rest) = buffer.split_at(end.unwrap_or(buffer.len()));
            let room = MAX_FRAME + "data: ".len() - self.text.len();
            self.is_cut |= part.len() > room;
            self.text.extend(&part[..part.len().min(room)]);
            self.last_byte = part.last().copied().unwrap_or(self.last_byte);
            self.follows_cr = rest.starts_with(b"\r");
            let used = part.len() + usize::from(end.is_some());
            self.input.consume(used);
            if end.is_some() {
                return Ok(true);
            }
        }
    }
}
