//! What is known of a file without reading it, which is enough to see that it changed.

use std::fs::Metadata;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{Entry, Stat, system};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub kind: Entry,
    pub size: u64,
    /// Nanoseconds since the Unix epoch.
    pub modified: i128,
    /// When anything about it last changed. No program can set this.
    #[serde(skip)]
    pub changed: i128,
}

pub(crate) fn kind_of(kind: std::fs::FileType) -> Entry {
    match kind {
        _ if kind.is_dir() => Entry::Folder,
        _ if kind.is_file() => Entry::File,
        _ if kind.is_symlink() => Entry::Link,
        _ => Entry::Other,
    }
}

pub(crate) fn stat_of(meta: &Metadata) -> Stat {
    Stat {
        directory: meta.is_dir(),
        size: meta.len(),
        special: !meta.is_dir() && !meta.is_file(),
        modified: meta.modified().ok(),
        mode: system::mode(meta).map(|mode| mode & 0o777),
    }
}

/// Of a link itself. None if nothing is there.
pub(crate) fn metadata(path: &Path) -> io::Result<Option<Metadata>> {
    match path.symlink_metadata() {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
        found => found.map(Some),
    }
}

pub(crate) fn exists(path: &Path) -> io::Result<bool> {
    Ok(metadata(path)?.is_some())
}

impl Stamp {
    /// Any folder, whatever it holds.
    pub const ANY_FOLDER: Self = Self { kind: Entry::Folder, size: 0, modified: 0, changed: 0 };

    pub fn of(meta: &Metadata) -> Self {
        let modified = meta.modified().map_or(0, |time| match time.duration_since(std::time::UNIX_EPOCH) {
            Ok(after) => after.as_nanos() as i128,
            Err(before) => -(before.duration().as_nanos() as i128),
        });
        Self { kind: kind_of(meta.file_type()), size: meta.len(), modified, changed: system::changed(meta) }
    }

    pub fn at(path: &Path) -> io::Result<Option<Self>> {
        Ok(metadata(path)?.as_ref().map(Self::of))
    }

    /// Whether they would hold the same. This still holds after a rename, or a copy that kept the date.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_dated = self.kind == Entry::File;
        self.kind == other.kind && (!is_dated || (self.size, self.modified) == (other.size, other.modified))
    }

    /// Whether nothing at all has happened to a path since it was as `expected`.
    pub fn is_untouched(expected: Option<Self>, now: Option<Self>) -> bool {
        expected == now || expected == Some(Self::ANY_FOLDER) && now.is_some_and(|now| now.kind == Entry::Folder)
    }
}
