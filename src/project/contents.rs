//! What each file holds, as it was last read.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files::folders::Found;
use crate::files::parallel::in_order;
use crate::files::source::{Mark, STDIN, Source, is_tar, read_bytes};
use crate::manifest::Diagnostic;
use crate::manifest::objects::mentions_us;
use crate::value::{Map, Set};
use crate::workspace::File;

#[derive(Clone)]
pub enum Content {
    Text(Arc<File>),
    /// A packed agent.
    Archive(Arc<[u8]>),
    /// `bytes` are what was read, where the fault lies in that.
    Unreadable {
        fault: Box<Diagnostic>,
        bytes: Arc<[u8]>,
    },
    /// The file was found in a folder and holds nothing of ours, so its text is not kept.
    Foreign {
        is_broken: bool,
    },
}

#[derive(Default)]
pub struct Contents {
    /// The key is the path without links.
    entries: Map<PathBuf, Entry>,
    /// The files that have held something of ours. One that is empty for a moment still matters.
    ours: Set<PathBuf>,
}

struct Entry {
    content: Content,
    mark: Mark,
    stamp: Option<Stamp>,
    /// The disk has nothing newer: this is an editor's unsaved text, or it came through a pipe.
    is_pinned: bool,
}

pub type Stamp = (u64, u64, i64, i64);

/// Returns what changes with each save, also with one that swaps the file or sets its time back.
pub fn stamp(path: &Path) -> Option<Stamp> {
    path.metadata().ok().map(|file| (file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
}

impl Contents {
    pub fn get(&self, real_path: &Path) -> Content {
        self.entries.get(real_path).map_or(Content::Foreign { is_broken: false }, |entry| entry.content.clone())
    }

    pub fn is_or_was_ours(&self, real_path: &Path) -> bool {
        self.ours.contains(real_path)
    }

    pub fn text(&self, real_path: &Path) -> Option<Arc<File>> {
        if let Content::Text(file) = self.get(real_path) { Some(file) } else { None }
    }

    /// Returns a file in the form in which it can be written back.
    pub fn source(&self, found: &Found) -> Option<Source> {
        let mark = self.entries.get(&found.real)?.mark;
        Some(Source::new(&found.path, self.text(&found.real)?.text().to_owned(), mark))
    }

    /// Puts a text in place of what the disk holds, until [`Contents::unpin`].
    pub fn pin(&mut self, real_path: &Path, file: Arc<File>) {
        let mark = self.entries.get(real_path).map(|entry| entry.mark).unwrap_or_default();
        let entry = Entry { content: Content::Text(file), mark, stamp: None, is_pinned: true };
        self.entries.insert(real_path.to_owned(), entry);
    }

    pub fn unpin(&mut self, real_path: &Path) {
        self.entries.swap_remove(real_path);
    }

    /// Reads the files that are new or have changed. A near miss is looked for only where that is asked.
    pub fn read_all(&mut self, files: &[Found], looks_for_near_misses: bool) {
        let is_current = |found: &&Found| {
            self.entries.get(&found.real).is_some_and(|entry| {
                let is_enough = !found.is_named || !matches!(entry.content, Content::Foreign { .. });
                entry.is_pinned || (is_enough && entry.stamp == stamp(&found.real))
            })
        };
        let named_if_ours =
            |found: &Found| Found { is_named: found.is_named || self.is_or_was_ours(&found.real), ..found.clone() };
        let outdated: Vec<_> = files.iter().filter(|found| !is_current(found)).map(named_if_ours).collect();
        let read = |found: Found| (found.real.clone(), Entry::read(&found, looks_for_near_misses));
        in_order(outdated, read, |(path, entry)| {
            if !matches!(entry.content, Content::Foreign { .. }) {
                self.ours.insert(path.clone());
            }
            self.entries.insert(path, entry);
        });
    }
}

impl Entry {
    fn read(found: &Found, looks_for_near_misses: bool) -> Entry {
        let stamp = stamp(&found.real);
        let is_pinned = found.path == *STDIN || (stamp.is_some() && !found.real.is_file());
        let entry = |content, mark| Entry { content, mark, stamp, is_pinned };
        let bytes = match read_bytes(&found.path) {
            Ok(bytes) => bytes,
            Err(fault) => return entry(Content::Unreadable { fault, bytes: Arc::default() }, Mark::default()),
        };
        if is_tar(&bytes) || found.path.extension().is_some_and(|extension| extension == "oap") {
            return entry(Content::Archive(bytes.into()), Mark::default());
        }
        match Source::decode(&found.path, &bytes) {
            Ok(source) if found.is_named || mentions_us(&source.text) => {
                entry(Content::Text(File::new(source.name, source.text).into()), source.mark)
            }
            Ok(_) if !looks_for_near_misses => entry(Content::Foreign { is_broken: false }, Mark::default()),
            Ok(source) => {
                let file = File::new(source.name, source.text);
                let is_broken = file.remainder().is_broken;
                let is_ours = !is_broken && (!file.objects().is_empty() || file.remainder().encrypted > 0);
                entry(if is_ours { Content::Text(file.into()) } else { Content::Foreign { is_broken } }, source.mark)
            }
            // UTF-16 that lacks its mark has a zero beside each letter.
            Err(_) if !found.is_named && !mentions_us(&String::from_utf8_lossy(&bytes).replace('\0', "")) => {
                entry(Content::Foreign { is_broken: true }, Mark::default())
            }
            Err(fault) => entry(Content::Unreadable { fault, bytes: bytes.into() }, Mark::default()),
        }
    }
}
