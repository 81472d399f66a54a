//! A file that is being written, and the handles on it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cap_std::fs::OpenOptions;
use parking_lot::Mutex;

use crate::nodes::Real;
use crate::stamp::stat_of;
use crate::{Stat, Transaction, system};

pub(crate) struct StagedFile {
    /// Where its bytes lie meanwhile.
    pub slot: PathBuf,
    /// The real file that it is a new content of. One that is renamed over another is not.
    pub rewrites: Option<PathBuf>,
    /// While it has only been added to, its old bytes are not copied: the slot has a hole in their place.
    pub appending: Mutex<Option<Appending>>,
    /// The scope that made it.
    pub creator: u64,
}

#[derive(Clone)]
pub(crate) struct Appending {
    pub to: Real,
    /// None if it was not there.
    pub old_size: Option<u64>,
}

impl StagedFile {
    pub fn open_slot(&self, write: bool) -> io::Result<File> {
        File::options().read(true).write(write).open(&self.slot)
    }

    /// Fills the hole. Answers with the real file that it was to be added to, which it now replaces.
    pub fn make_whole(&self) -> io::Result<Option<PathBuf>> {
        let mut appending = self.appending.lock();
        if let Some(Appending { to, old_size: Some(size @ 1..) }) = &*appending {
            system::copy_range(&to.open(&mut OpenOptions::new())?, 0, *size, &self.open_slot(true)?)?;
        }
        Ok(appending.take().map(|appending| appending.to.path))
    }

    /// Whether it was opened for writing, and nothing more.
    pub fn is_unwritten(&self) -> io::Result<bool> {
        let old_size = self.appending.lock().as_ref().and_then(|appending| appending.old_size);
        Ok(old_size.is_some() && old_size == Some(self.slot.metadata()?.len()))
    }

    pub fn stat(&self) -> io::Result<Stat> {
        Ok(stat_of(&self.slot.metadata()?))
    }
}

/// An open file, staged or real.
pub struct OpenFile {
    file: File,
    staged: Option<Staged>,
}

struct Staged {
    content: Arc<StagedFile>,
    /// The real file, for the bytes that the slot does not have.
    old: Option<File>,
    transaction: Transaction,
}

fn read_range(mut file: &File, offset: u64, most: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.take(most).read_to_end(bytes).map(drop)
}

impl From<File> for OpenFile {
    fn from(file: File) -> Self {
        Self { file, staged: None }
    }
}

impl OpenFile {
    pub(crate) fn staged(content: Arc<StagedFile>, slot: File, transaction: &Transaction) -> io::Result<Self> {
        let old = match &*content.appending.lock() {
            Some(Appending { to, old_size: Some(1..) }) => Some(to.open(&mut OpenOptions::new())?),
            _ => None,
        };
        Ok(Self { file: slot, staged: Some(Staged { content, old, transaction: transaction.clone() }) })
    }

    /// The file itself, unless it is staged.
    pub fn as_real(&self) -> Option<&File> {
        self.staged.is_none().then_some(&self.file)
    }

    pub fn stat(&self) -> io::Result<Stat> {
        Ok(stat_of(&self.file.metadata()?))
    }

    /// The same for each name of one file.
    pub fn identity(&self) -> Option<(u64, u64)> {
        let rewritten = self.staged.as_ref().and_then(|staged| staged.content.rewrites.as_deref());
        system::identity(&rewritten.map_or_else(|| self.file.metadata(), Path::metadata).ok()?)
    }

    /// Empty at the end of the file.
    pub fn read_at(&self, offset: u64, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(most.min(1 << 20));
        if let Some(Staged { content, old: Some(old), .. }) = &self.staged
            && let Some(old_size) = content.appending.lock().as_ref().and_then(|appending| appending.old_size)
        {
            read_range(old, offset, old_size.saturating_sub(offset).min(most as u64), &mut bytes)?;
        }
        read_range(&self.file, offset + bytes.len() as u64, (most - bytes.len()) as u64, &mut bytes)?;
        Ok(bytes)
    }

    fn before_write(&self, appends: bool) -> io::Result<()> {
        let Some(Staged { content, transaction, .. }) = &self.staged else { return Ok(()) };
        transaction.before_write(content, appends)
    }

    /// With no offset, appends.
    pub fn write_at(&self, offset: Option<u64>, data: &[u8]) -> io::Result<()> {
        self.before_write(offset.is_none())?;
        let mut file = &self.file;
        file.seek(offset.map_or(SeekFrom::End(0), SeekFrom::Start))?;
        file.write_all(data)
    }

    /// Only a staged file can be dated.
    pub fn set_modified(&self, time: std::time::SystemTime) -> io::Result<()> {
        let Some(staged) = &self.staged else { return Err(io::ErrorKind::PermissionDenied.into()) };
        self.before_write(false)?;
        staged.content.open_slot(true)?.set_modified(time)
    }

    pub fn resize(&self, size: u64) -> io::Result<()> {
        self.before_write(false)?;
        self.file.set_len(size)
    }
}
