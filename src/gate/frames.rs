//! Splits server-sent events into frames, in bounded memory.

use std::fmt;
use std::io::{self, BufRead};

use serde::de::IgnoredAny;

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
    /// The line on which the data started.
    data_line: Option<usize>,
    data: Vec<u8>,
    is_too_large: bool,
}

impl Pending {
    fn finish(self) -> Option<Frame> {
        match self.data_line {
            Some(line) if self.is_too_large => Some(Frame::TooLarge { line }),
            Some(line) => Some(Frame::Event { line, fields: self.fields, data: self.data }),
            None if self.fields.id.is_none() && self.fields.retry.is_none() => None,
            None => Some(Frame::Fields(Fields { event: None, ..self.fields })),
        }
    }
}

pub struct Frames<R> {
    lines: Lines<R>,
    pending: Pending,
    /// The last event ended with no blank line, so the stream may have none at all.
    is_unspaced: bool,
}

impl<R: BufRead> Frames<R> {
    pub fn new(input: R) -> Self {
        let lines = Lines { input, number: 0, text: Vec::new(), is_cut: false, last_byte: 0, follows_cr: false };
        Frames { lines, pending: Pending::default(), is_unspaced: false }
    }

    pub fn next(&mut self) -> io::Result<Option<Frame>> {
        while self.lines.advance()? {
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
                    let is_first = pending.data_line.is_none();
                    pending.data_line.get_or_insert(self.lines.number);
                    pending.is_too_large |= self.lines.is_cut || pending.data.len() + field.len() > MAX_FRAME;
                    if !pending.is_too_large {
                        pending.data.extend((!is_first).then_some(b'\n'));
                        pending.data.extend(field);
                    }
                    is_first && stands_alone(field, &self.lines, self.is_unspaced)
                }
                _ => {
                    pending.is_too_large |= self.lines.is_cut;
                    match name {
                        _ if self.lines.is_cut => {}
                        b"event" => pending.fields.event = text(),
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
                if let Some(frame) = std::mem::take(pending).finish() {
                    return Ok(Some(frame));
                }
            }
        }
        Ok(std::mem::take(&mut self.pending).finish())
    }
}

/// Whether a first `data:` line is a whole event. In a stream with no blank lines, so is one that
/// can never become JSON: it would otherwise swallow all that follow.
fn stands_alone<R>(data: &[u8], lines: &Lines<R>, is_unspaced: bool) -> bool {
    let starts_object = data.trim_ascii_start().starts_with(b"{");
    if lines.is_cut {
        return is_unspaced || (starts_object && lines.last_byte == b'}');
    }
    // With the line feed that would follow, an unclosed string is an error and not merely short.
    match serde_json::from_slice::<IgnoredAny>(&[data, b"\n"].concat()) {
        Ok(_) => starts_object || is_unspaced,
        Err(error) => is_unspaced && !error.is_eof(),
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
