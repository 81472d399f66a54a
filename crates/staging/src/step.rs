//! The steps by which changes reach the disk. Each can be undone, even if it was cut off, and undoing twice is harmless.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::stamp::{Stamp, exists};
use crate::system;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Step {
    pub path: PathBuf,
    /// Where its slots lie, if `path` is on another mount than the workspace.
    pub shelf: Option<PathBuf>,
    pub action: Action,
}

/// A slot is the name of a file or folder in the workspace, or on the step's shelf.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    TakeOut {
        slot: String,
    },
    /// `stamp` is of new content. What was only moved has none.
    PutIn {
        slot: String,
        stamp: Option<Stamp>,
    },
    /// In one rename, so that a reader finds the old file or the new one.
    Replace {
        new: String,
        old: String,
        stamp: Stamp,
    },
    /// In place, for a file that would lose something in a rename.
    Overwrite {
        new: String,
        old: String,
    },
    /// The slot's bytes from `from` on, to a file that had `size` and `modified`.
    Append {
        slot: String,
        from: u64,
        size: u64,
        modified: SystemTime,
    },
    MakeFolder,
    SetMode {
        from: u32,
        to: u32,
    },
}

fn rename_to_free_name(from: &Path, to: &Path) -> io::Result<()> {
    if exists(to)? { Err(ErrorKind::AlreadyExists.into()) } else { fs::rename(from, to) }
}

/// Makes `copy` appear whole, or not at all.
fn copy_whole(from: &Path, copy: &Path) -> io::Result<()> {
    let part = copy.with_extension("part");
    system::remove_tree(&part)?;
    system::copy_tree(from, &part)?;
    fs::rename(part, copy)
}

/// Puts `incoming` at `path`, and leaves what was there at `outgoing`.
fn swap(path: &Path, incoming: &Path, outgoing: &Path) -> io::Result<()> {
    if !exists(outgoing)? {
        // Some file systems have no hard links.
        fs::hard_link(path, outgoing).or_else(|_| copy_whole(path, outgoing))?;
    }
    fs::rename(incoming, path)
}

fn swap_content(path: &Path, incoming: &Path, outgoing: &Path) -> io::Result<()> {
    if !exists(outgoing)? {
        copy_whole(path, outgoing)?;
    }
    system::copy_content(incoming, path)?;
    fs::remove_file(incoming)
}

fn is_like(path: &Path, stamp: &Stamp) -> io::Result<bool> {
    Ok(Stamp::at(path)?.is_some_and(|now| now.is_like(stamp)))
}

impl Step {
    pub fn slot(&self, workspace: &Path, name: &str) -> PathBuf {
        self.shelf.as_deref().unwrap_or(workspace).join(name)
    }

    /// The slots that it reads or fills.
    pub fn slots(&self) -> Vec<&String> {
        match &self.action {
            Action::TakeOut { slot } | Action::PutIn { slot, .. } | Action::Append { slot, .. } => vec![slot],
            Action::Replace { new, old, .. } | Action::Overwrite { new, old } => vec![new, old],
            Action::MakeFolder | Action::SetMode { .. } => Vec::new(),
        }
    }

    pub fn run(&self, workspace: &Path) -> io::Result<()> {
        let (path, slot) = (&self.path, |name| self.slot(workspace, name));
        match &self.action {
            Action::TakeOut { slot: name } => fs::rename(path, slot(name)),
            Action::PutIn { slot: name, .. } => rename_to_free_name(&slot(name), path),
            Action::Replace { new, old, .. } => swap(path, &slot(new), &slot(old)),
            Action::Overwrite { new, old } => swap_content(path, &slot(new), &slot(old)),
            Action::Append { slot: name, from, .. } => {
                system::copy_range(&File::open(slot(name))?, *from, u64::MAX, &File::options().append(true).open(path)?)
            }
            Action::MakeFolder => fs::create_dir_all(path),
            Action::SetMode { to, .. } => system::set_mode(path, *to),
        }
    }

    /// What someone else has written to since is left as it is.
    pub fn undo(&self, workspace: &Path) -> io::Result<()> {
        let (path, slot) = (&self.path, |name| self.slot(workspace, name));
        match &self.action {
            Action::TakeOut { slot: name } if exists(&slot(name))? => rename_to_free_name(&slot(name), path),
            Action::PutIn { slot: name, stamp } if !exists(&slot(name))? && exists(path)? => match stamp {
                Some(stamp) if !is_like(path, stamp)? => Ok(()),
                _ => fs::rename(path, slot(name)),
            },
            Action::Replace { new, old, stamp } if exists(&slot(old))? && is_like(path, stamp)? => {
                swap(path, &slot(old), &slot(new))
            }
            Action::Overwrite { new, old } if exists(&slot(old))? => swap_content(path, &slot(old), &slot(new)),
            Action::Append { slot: name, from, size, modified } => {
                let added = slot(name).metadata()?.len() - from;
                if Stamp::at(path)?.is_some_and(|now| (size + 1..=size + added).contains(&now.size)) {
                    let file = File::options().write(true).open(path)?;
                    file.set_len(*size)?;
                    // Only a file's owner may date it.
                    let _ = file.set_modified(*modified);
                }
                Ok(())
            }
            Action::MakeFolder => match fs::remove_dir(path) {
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::DirectoryNotEmpty) => Ok(()),
                removed => removed,
            },
            Action::SetMode { from, .. } if exists(path)? => system::set_mode(path, *from),
            _ => Ok(()),
        }
    }
}
