//! A file's text, and writing it back as it was encoded.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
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
        let name: Arc<str> = if path == STDIN { STDIN_NAME.into() } else { path.to_string_lossy().into() };
        let unreadable = |cause: String, help: &str| {
            Diagnostic::unreadable(name.clone(), format!("cannot read the file: {cause}"), help)
        };
        let bytes = if path == STDIN { read_bytes(io::stdin().lock()) } else { File::open(path).and_then(read_bytes) };
        let bytes = bytes.map_err(|error| unreadable(error.to_string(), "check the path and its permissions"))?;
        let help = format!("give UTF-8 text of at most {} MiB", MAX_FILE >> 20);
        if bytes.len() > MAX_FILE {
            return Err(unreadable(format!("it is over the limit of {} MiB", MAX_FILE >> 20), &help).into());
        }
        let (text, _, is_malformed) = UTF_8.decode(&bytes);
        if is_malformed || text.contains('\0') {
            let line = text.split([char::REPLACEMENT_CHARACTER, '\0']).next().unwrap_or_default().split('\n').count();
            return Err(unreadable(format!("line {line} is not UTF-8 text"), &help).into());
        }
        let marked = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        Ok(Source { path: path.to_owned(), name, text: text.into_owned(), marked })
    }

    /// `text` after this file's byte-order mark, if it has one.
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

    /// Swaps the file, or the one that it links to, for a whole new one with the same mode and owner.
    pub fn replace(&self, text: &str) -> anyhow::Result<()> {
        let old = fs::metadata(&self.path)?;
        ensure!(old.is_file(), "it is not a regular file");
        let target = fs::canonicalize(&self.path)?;
        let mut new =
            tempfile::Builder::new().prefix(".agentui-").tempfile_in(target.parent().context("it has no folder")?)?;
        new.write_all(&self.encode(text))?;
        // Only root may give a file away. For anyone else, the file becomes theirs, as in an editor.
        let _ = fchown(new.as_file(), Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(new.as_file(), None, Some(old.gid())));
        new.as_file().set_permissions(old.permissions())?;
        new.as_file().sync_all()?;
        ensure!(fs::read(&target)? == self.encode(&self.text), "something else has changed it meanwhile");
        new.persist(target).map_err(|failure| failure.error)?;
        Ok(())
    }
}

fn read_bytes(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(MAX_FILE as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}
