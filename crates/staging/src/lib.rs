//! Stages a call's changes to files, applies them whole or not at all, and takes them back.
//!
//! A [`Transaction`] lays changes over the real disk without touching it, and a [`Folder`] is a view of the two together.
//! Committing turns the changes into a plan of small steps, each of which can be undone. The same undoing serves a
//! commit that fails, one whose process was killed, and a person's revert. This crate knows nothing of tools or grants.

mod apply;
mod file;
mod folder;
mod nodes;
#[cfg(target_os = "linux")]
mod overlay;
mod plan;
mod stamp;
mod step;
mod store;
mod system;
mod transaction;

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

pub use file::OpenFile;
pub use folder::{Folder, led_outside};
#[cfg(target_os = "linux")]
pub use overlay::Overlay;
pub use store::{Applied, Reversal, Store};
pub use transaction::{Touched, Transaction, Unit};

/// Why changes were not applied, or not taken back. The files are then as they were.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("someone else changed {} of its files meanwhile", .0.len())]
    Conflict(Vec<PathBuf>),
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: std::io::Error },
}

impl Error {
    fn at(path: &std::path::Path) -> impl Fn(std::io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }
}

/// How a file is opened.
#[derive(Clone, Copy, Debug, Default)]
pub struct Opening {
    pub write: bool,
    pub create: bool,
    pub exclusive: bool,
    pub truncate: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Stat {
    pub directory: bool,
    pub size: u64,
    /// Neither a folder nor a regular file.
    pub special: bool,
    pub modified: Option<SystemTime>,
    /// Only real files on Unix have one.
    pub mode: Option<u32>,
}

impl Stat {
    /// Of what has no date. Zip archives cannot hold one before 1980, so it is the start of 2000.
    pub const UNDATED: Duration = Duration::from_secs(946_684_800);

    pub const FOLDER: Self = Self { directory: true, size: 0, special: false, modified: None, mode: None };

    pub fn file(size: u64) -> Self {
        Self { directory: false, size, special: false, modified: None, mode: None }
    }
}

/// What a name in a folder is, with no link followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Entry {
    File,
    Folder,
    Link,
    Other,
}
