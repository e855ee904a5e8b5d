//! The grammar of one value, for those who build it and those who pass over it.
//!
//! It is a loop with a stack of its own, because the apiserver stores JSON that nests 10,000 levels deep.

use super::{Reader, Result, SyntaxError};
use crate::value::{Document, Extent, MAX_NESTING, Token};

/// Each method but `close` starts at its token, and must read it.
pub trait Visitor<'a> {
    /// The visitor keeps this mark while a container is open.
    type Mark: Copy;

    fn string(&mut self, reader: &mut Reader<'a>) -> Result<()>;
    fn word(&mut self, reader: &mut Reader<'a>) -> Result<()>;
    fn number(&mut self, reader: &mut Reader<'a>) -> Result<()>;
    /// Opens a container, and returns `None` where it has read the whole container at once.
    fn open(&mut self, reader: &mut Reader<'a>) -> Result<Option<Self::Mark>>;
    fn close(&mut self, mark: Self::Mark, is_object: bool, end: usize);
}

impl<'a> Reader<'a> {
    pub(super) fn walk<V: Visitor<'a>>(&mut self, visitor: &mut V) -> Result<()> {
        let mut outer = Vec::new();
        let mut innermost: Option<(V::Mark, u8)> = None;
        loop {
            let mut is_first = false;
            match self.peek() {
                Some(b'"') => visitor.string(self)?,
                Some(opener @ (b'{' | b'[')) => {
                    if let Some(mark) = visitor.open(self)? {
                        outer.extend(innermost.replace((mark, if opener == b'{' { b'}' } else { b']' })));
                        is_first = true;
                    }
                }
                Some(b't' | b'f' | b'n') => visitor.word(self)?,
                _ => visitor.number(self)?,
            }
            let closer = loop {
                let Some((mark, closer)) = innermost else { return Ok(()) };
                match self.peek() {
                    Some(b',') if !is_first => self.offset += 1,
                    Some(next) if next == closer => {
                        self.offset += 1;
                        visitor.close(mark, closer == b'}', self.offset);
                        innermost = outer.pop();
                        is_first = false;
                        continue;
                    }
                    _ if is_first => {}
                    _ => return Err(SyntaxError),
                }
                break closer;
            };
            if closer == b'}' {
                visitor.string(self)?;
                self.expect(b':')?;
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

    fn word(&mut self, reader: &mut Reader<'a>) -> Result<()> {
        reader.word().map(drop)
    }

    fn number(&mut self, reader: &mut Reader<'a>) -> Result<()> {
        reader.number_syntax().map(drop)
    }

    fn open(&mut self, reader: &mut Reader<'a>) -> Result<Option<()>> {
        reader.offset += 1;
        Ok(Some(()))
    }

    fn close(&mut self, (): (), _: bool, _: usize) {}
}

pub struct Builder<'d, 'a> {
    pub document: &'d mut Document<'a>,
    /// How deep the next value lies.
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

    fn word(&mut self, reader: &mut Reader<'a>) -> Result<()> {
        let start = reader.offset;
        reader.word().map(|token| self.document.push(token, start..reader.offset))
    }

    fn number(&mut self, reader: &mut Reader<'a>) -> Result<()> {
        let start = reader.offset;
        reader.number().map(|token| self.document.push(token, start..reader.offset))
    }

    fn open(&mut self, reader: &mut Reader<'a>) -> Result<Option<usize>> {
        let start = reader.offset;
        if self.level > MAX_NESTING {
            reader.skip()?;
            self.document.push_too_deep(start..reader.offset);
            return Ok(None);
        }
        reader.offset = start + 1;
        self.level += 1;
        Ok(Some(self.document.open(start)))
    }

    fn close(&mut self, container: usize, is_object: bool, end: usize) {
        self.level -= 1;
        if is_object && self.drops_repeats {
            self.document.keep_last_entries(container, end, &[]);
        }
        let token = |tokens| if is_object { Token::Object { tokens } } else { Token::List { tokens } };
        self.document.close(container, end, token);
    }
}
