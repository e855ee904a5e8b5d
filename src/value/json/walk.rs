//! The grammar of one value, for those who build it and those who pass over it.
//!
//! Reviews spend more time here than anywhere else. So the walk is one loop, with all else inlined
//! into it, and works on a copy of the reader that can stay in registers.

use super::{Reader, Result, SyntaxError};
use crate::value::{Document, Extent, MAX_NESTING, Token};

/// Each method but `close` starts at its token, and must read it.
pub trait Visitor<'a> {
    /// What it keeps of a container while that is open.
    type Mark: Copy;

    fn string(&mut self, reader: &mut Reader<'a>) -> Result<()>;
    fn word(&mut self, reader: &mut Reader<'a>) -> Result<()>;
    fn number(&mut self, reader: &mut Reader<'a>) -> Result<()>;
    /// `None` where it has read the whole container.
    fn open(&mut self, reader: &mut Reader<'a>) -> Result<Option<Self::Mark>>;
    fn close(&mut self, mark: Self::Mark, is_object: bool, end: usize);
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub(super) fn walk<V: Visitor<'a>>(&mut self, visitor: &mut V) -> Result<()> {
        let (mut reader, mut outer) = (*self, Vec::new());
        let mut innermost: Option<(V::Mark, u8)> = None;
        loop {
            let mut is_first = false;
            match reader.peek() {
                Some(b'"') => visitor.string(&mut reader)?,
                Some(opener @ (b'{' | b'[')) => {
                    if let Some(mark) = visitor.open(&mut reader)? {
                        outer.extend(innermost.replace((mark, if opener == b'{' { b'}' } else { b']' })));
                        is_first = true;
                    }
                }
                Some(b't' | b'f' | b'n') => visitor.word(&mut reader)?,
                _ => visitor.number(&mut reader)?,
            }
            let closer = loop {
                let Some((mark, closer)) = innermost else {
                    *self = reader;
                    return Ok(());
                };
                match reader.peek() {
                    Some(b',') if !is_first => reader.offset += 1,
                    Some(next) if next == closer => {
                        reader.offset += 1;
                        visitor.close(mark, closer == b'}', reader.offset);
                        (innermost, is_first) = (outer.pop(), false);
                        continue;
                    }
                    _ if is_first => {}
                    _ => return Err(SyntaxError),
                }
                break closer;
            };
            if closer == b'}' {
                visitor.string(&mut reader)?;
                reader.expect(b':')?;
            }
        }
    }
}

pub struct Skipper;

impl<'a> Visitor<'a> for Skipper {
    type Mark = ();

    #[inline(always)]
    fn string(&mut self, reader: &mut Reader<'a>) -> Result<()> {
        reader.quoted().map(drop)
    }

    #[inline(always)]
    fn word(&mut self, reader: &mut Reader<'a>) -> Result<()> {
        reader.word().map(drop)
    }

    #[inline(always)]
    fn number(&mut self, reader: &mut Reader<'a>) -> Result<()> {
        reader.number_syntax().map(drop)
    }

    #[inline(always)]
    fn open(&mut self, reader: &mut Reader<'a>) -> Result<Option<()>> {
        reader.offset += 1;
        Ok(Some(()))
    }

    fn close(&mut self, (): (), _: bool, _: usize) {}
}

pub struct Builder<'d, 'a> {
    pub document: &'d mut Document<'a>,
    /// Of the next value.
    pub level: usize,
    pub drops_repeats: bool,
}

impl<'a> Visitor<'a> for Builder<'_, 'a> {
    type Mark = usize;

    #[inline(always)]
    fn string(&mut self, reader: &mut Reader<'a>) -> Result<()> {
        let (inside, has_escapes) = reader.quoted()?;
        let span = inside.start - 1..reader.offset;
        if has_escapes {
            let start = self.document.decoded.len();
            reader.unescape(inside, &mut self.document.decoded);
            self.document.push(Token::Decoded(Extent::of(&(start..self.document.decoded.len()))), span);
        } else {
            self.document.push(Token::Verbatim(Extent::of(&inside)), span);
        }
        Ok(())
    }

    #[inline(always)]
    fn word(&mut self, reader: &mut Reader<'a>) -> Result<()> {
        let start = reader.offset;
        reader.word().map(|token| self.document.push(token, start..reader.offset))
    }

    #[inline(always)]
    fn number(&mut self, reader: &mut Reader<'a>) -> Result<()> {
        let start = reader.offset;
        reader.number().map(|token| self.document.push(token, start..reader.offset))
    }

    #[inline(always)]
    fn open(&mut self, reader: &mut Reader<'a>) -> Result<Option<usize>> {
        let start = reader.offset;
        if self.level > MAX_NESTING {
            let mut ahead = *reader;
            reader.offset += ahead.skip()?.len();
            self.document.push_too_deep(start..reader.offset);
            return Ok(None);
        }
        (reader.offset, self.level) = (start + 1, self.level + 1);
        Ok(Some(self.document.open(start)))
    }

    #[inline(always)]
    fn close(&mut self, container: usize, is_object: bool, end: usize) {
        self.level -= 1;
        if is_object && self.drops_repeats {
            self.document.keep_last_entries(container, end, &[]);
        }
        let token = |tokens| if is_object { Token::Object { tokens } } else { Token::List { tokens } };
        self.document.close(container, end, token);
    }
}
