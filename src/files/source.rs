//! A file's text, and the encoding in which to write it back.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::manifest::Diagnostic;
use crate::value::file::MAX_FILE;

pub const STDIN: &str = "-";
pub const STDIN_NAME: &str = "<stdin>";

/// The platform takes no larger packed agent.
pub const MAX_ARCHIVE: usize = 512 << 20;

pub struct Source {
    pub path: PathBuf,
    pub name: Arc<str>,
    pub text: String,
    pub mark: Mark,
}

/// The encoding that a file's byte-order mark names, if it has one.
#[derive(Clone, Copy, Default)]
pub struct Mark(Option<&'static Encoding>);

impl Mark {
    pub fn is_utf16(self) -> bool {
        self.0.is_some_and(|encoding| encoding != UTF_8)
    }
}

impl Source {
    pub fn new(path: &Path, text: String, mark: Mark) -> Source {
        Source { path: path.to_owned(), name: name_of(path), text, mark }
    }

    /// Reads UTF-8, or UTF-16 with a byte-order mark.
    pub fn read(path: &Path) -> Result<Source, Box<Diagnostic>> {
        Source::decode(path, &read_bytes(path)?)
    }

    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Source, Box<Diagnostic>> {
        let help = format!("give UTF-8 text of at most {} MiB", MAX_FILE >> 20);
        if bytes.len() > MAX_FILE {
            return Err(unreadable(path, &format!("it is over the limit of {} MiB", MAX_FILE >> 20), &help));
        }
        let (text, _, is_malformed) = UTF_8.decode(bytes);
        if is_malformed || text.contains('\0') {
            let line = text.split([char::REPLACEMENT_CHARACTER, '\0']).next().unwrap_or_default().split('\n').count();
            return Err(unreadable(path, &format!("line {line} is not UTF-8 text"), &help));
        }
        Ok(Source::new(path, text.into_owned(), Mark(Encoding::for_bom(bytes).map(|(encoding, _)| encoding))))
    }

    /// Returns `text` after this file's byte-order mark, if it has one.
    pub fn with_mark(&self, text: &str) -> String {
        [if self.mark.0.is_some() { "\u{feff}" } else { "" }, text].concat()
    }

    pub fn encode(&self, text: &str) -> Vec<u8> {
        let text = self.with_mark(text);
        match self.mark.0 {
            Some(encoding) if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(encoding) if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
        }
    }
}

/// Reads up to one byte more than the largest file or archive, so that a larger one is told from it.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Box<Diagnostic>> {
    let read = |input: &mut dyn Read| {
        let mut bytes = Vec::new();
        input.take(MAX_FILE as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > MAX_FILE && is_tar(&bytes) {
            input.take((MAX_ARCHIVE - MAX_FILE) as u64).read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    };
    let result = if path == STDIN {
        read(&mut io::stdin().lock())
    } else {
        File::open(path).and_then(|mut file| read(&mut file))
    };
    result.map_err(|error: io::Error| unreadable(path, &error.to_string(), "check the path and its permissions"))
}

/// Whether these bytes start with the header of a tar file, whose name field ends in a zero.
pub fn is_tar(bytes: &[u8]) -> bool {
    const MAGIC_OFFSET: usize = 257;
    bytes.split_at_checked(MAGIC_OFFSET).is_some_and(|(start, rest)| start.contains(&0) && rest.starts_with(b"ustar"))
}

fn name_of(path: &Path) -> Arc<str> {
    if path == STDIN { STDIN_NAME.into() } else { path.to_string_lossy().into() }
}

fn unreadable(path: &Path, cause: &str, help: &str) -> Box<Diagnostic> {
    Diagnostic::unreadable(name_of(path), format!("cannot read the file: {cause}"), help).into()
}
