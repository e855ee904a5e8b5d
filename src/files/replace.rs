//! Swaps a file for a new one in one step, so that no reader sees half of it and nobody gains access.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use xattr::FileExt;

use super::interrupts::without_interrupts;
use super::paths::{HERE, from_here};
use super::source::Source;
use crate::text::{escaped, file_name};

impl Source {
    /// Writes `text` in place of the file, or of the one that it links to, with the same owner, mode and attributes.
    pub fn replace(&self, text: &str) -> Result<()> {
        let metadata = fs::metadata(&self.path)?;
        ensure!(metadata.is_file(), "it is not a regular file");
        // Root could write it anyway, and a swap needs only the right to write the folder.
        ensure!(!metadata.permissions().readonly(), "it is read-only");
        let target = fs::canonicalize(&self.path)?;
        let old = match File::options().read(true).write(true).open(&target) {
            Err(error) if error.kind() == ErrorKind::PermissionDenied => bail!("it is read-only for this user"),
            opened => opened?,
        };

        without_interrupts(|| self.swap(&target, &old, text))
    }

    fn swap(&self, target: &Path, old: &File, text: &str) -> Result<()> {
        let metadata = old.metadata()?;
        let folder = target.parent().context("it has no folder")?;
        let new = tempfile::Builder::new().prefix(".agentui-").tempfile_in(folder);
        // The error's own words name the temporary file, which means nothing to a user.
        let new = new.map_err(|error| anyhow!("its folder takes no new file: {}", error.kind()))?;
        new.as_file().write_all(&self.encode(text))?;
        // Only root may give a file away. For anyone else, the file becomes theirs, as in an editor.
        fchown(new.as_file(), Some(metadata.uid()), Some(metadata.gid()))
            .or_else(|_| fchown(new.as_file(), None, Some(metadata.gid())))
            .context("its group cannot be kept")?;
        copy_attributes(old, new.as_file())?;
        new.as_file().set_permissions(metadata.permissions())?;
        new.as_file().sync_all()?;
        ensure!(fs::read(target)? == self.encode(&self.text), "something else has changed it meanwhile");
        new.persist(target).map_err(|failure| failure.error)?;
        Ok(())
    }

    /// Returns its name, and the file that a link on the way to it leads to.
    pub fn name_and_target(&self) -> String {
        let name = file_name(&self.name);
        let target = self.link_target();
        match target {
            Some(target) => format!("{name}, which leads to {}", file_name(&from_here(&target).to_string_lossy())),
            None => name.to_string(),
        }
    }

    fn link_target(&self) -> Option<PathBuf> {
        let path = HERE.join(&self.path);
        if path.ancestors().any(|part| part.is_symlink()) { fs::canonicalize(path).ok() } else { None }
    }
}

/// Gives `new` exactly the extended attributes of `old`. On Linux, the access control list is one of them.
fn copy_attributes(old: &File, new: &File) -> Result<()> {
    // The new file may have taken an access control list from its folder.
    for name in names(old)?.into_iter().chain(names(new)?) {
        let copy = || match (old.get_xattr(&name)?, new.get_xattr(&name)?) {
            (wanted, present) if wanted == present => Ok(()),
            (Some(wanted), _) => new.set_xattr(&name, &wanted),
            (None, _) => new.remove_xattr(&name),
        };
        copy().with_context(|| format!("its attribute {} cannot be kept", escaped(&name.to_string_lossy(), 255)))?;
    }
    Ok(())
}

fn names(file: &File) -> io::Result<Vec<std::ffi::OsString>> {
    match file.list_xattr() {
        Err(error) if error.kind() == ErrorKind::Unsupported => Ok(Vec::new()),
        names => Ok(names?.collect()),
    }
}
