//! Lines as SSE defines them, ended by CR, LF or both, out of chunks that may end anywhere.

/// Holds any page that the apiserver can store.
pub const MAX_FRAME: usize = 4 << 20;

const MAX_LINE: usize = MAX_FRAME + "data: ".len();

pub struct Line<'a> {
    pub number: usize,
    pub text: &'a [u8],
    /// The line was longer than any frame, and `text` is only its start.
    pub is_cut: bool,
    /// The line's last byte that is not white space is kept, even if the line is cut.
    pub last_byte: Option<u8>,
}

#[derive(Debug, Clone, Default)]
pub struct Lines {
    ended: usize,
    text: Vec<u8>,
    is_cut: bool,
    last_byte: Option<u8>,
    follows_cr: bool,
}

impl Lines {
    /// Hands over each whole line, and never waits for a byte after a line's end.
    pub fn feed(&mut self, mut bytes: &[u8], each: &mut impl FnMut(Line)) {
        while let [first, after_first @ ..] = bytes {
            if std::mem::take(&mut self.follows_cr) && *first == b'\n' {
                bytes = after_first;
                continue;
            }
            let (part, rest) = bytes.split_at(memchr::memchr2(b'\r', b'\n', bytes).unwrap_or(bytes.len()));
            let room = MAX_LINE - self.text.len();
            self.is_cut |= part.len() > room;
            self.text.extend(part.get(..room).unwrap_or(part));
            self.last_byte = part.trim_ascii_end().last().copied().or(self.last_byte);
            let Some((ending, rest)) = rest.split_first() else { return };
            self.follows_cr = *ending == b'\r';
            self.end_line(each);
            bytes = rest;
        }
    }

    pub fn finish(mut self, each: &mut impl FnMut(Line)) {
        if !self.text.is_empty() {
            self.end_line(each);
        }
    }

    fn end_line(&mut self, each: &mut impl FnMut(Line)) {
        self.ended += 1;
        let mut text = &self.text[..];
        if self.ended == 1 {
            text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        }
        each(Line {
            number: self.ended,
            text,
            is_cut: std::mem::take(&mut self.is_cut),
            last_byte: self.last_byte.take(),
        });
        self.text.clear();
    }
}
