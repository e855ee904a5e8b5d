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

pub struct Source {
    pub path: PathBuf,
    pub name: Arc<str>,
    pub text: String,
    /// The encoding that its byte-order mark names.
    marked: Option<&'static Encoding>,
}

impl Source {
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
        let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        Ok(Source { path: path.to_owned(), name: name_of(path), text: text.into_owned(), marked })
    }

    pub fn is_utf16(&self) -> bool {
        self.marked.is_some_and(|encoding| encoding != UTF_8)
    }

    /// Returns `text` after this file's byte-order mark, if it has one.
    pub fn with_mark(&self, text: &str) -> String {
        [if self.marked.is_some() { "\u{feff}" } else { "" }, text].concat()
    }

    pub fn encode(&self, text: &str) -> Vec<u8> {
        let text = self.with_mark(text);
        match self.marked {
            Some(encoding) if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(encoding) if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
        }
    }
}

/// Reads up to one byte more than the largest file, so that a larger one is told from it.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Box<Diagnostic>> {
    let (mut bytes, limit) = (Vec::new(), MAX_FILE as u64 + 1);
    let result = if path == STDIN {
        io::stdin().lock().take(limit).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes))
    };
    result.map_err(|error| unreadable(path, &error.to_string(), "check the path and its permissions"))?;
    Ok(bytes)
}

fn name_of(path: &Path) -> Arc<str> {
    if path == STDIN { STDIN_NAME.into() } else { path.to_string_lossy().into() }
}

fn unreadable(path: &Path, cause: &str, help: &str) -> Box<Diagnostic> {
    Diagnostic::unreadable(name_of(path), format!("cannot read the file: {cause}"), help).into()
}
