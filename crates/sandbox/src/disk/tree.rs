//! Files in memory: the skill, the standard library, packages, fixtures and scratch space.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use std::time::{Duration, Instant, SystemTime};

use bytes::Bytes;
use parking_lot::Mutex;

use super::{Entry, Handle, Opening, Stat};
use crate::memory::Reservation;

/// What a file or folder costs of the quota just by existing.
const ENTRY_COST: u64 = 4096;

/// Nodes by absolute path.
#[derive(Clone, Default)]
pub(crate) struct Tree(BTreeMap<String, Node>);

#[derive(Clone)]
enum Node {
    Folder,
    Fixed(Bytes),
    Written(Arc<Buffer>),
    /// A file as a real call found it. It has no bytes if that call did not read it.
    Recorded(Option<Bytes>, Stat),
}

/// The bytes that a job may still write into memory, and the clock that dates its writes.
pub(crate) struct Quota {
    left: AtomicU64,
    reservation: Reservation,
    start: (SystemTime, Instant),
    writes: AtomicU64,
}

pub(crate) struct Buffer {
    pub bytes: Mutex<Vec<u8>>,
    modified: Mutex<SystemTime>,
    quota: Arc<Quota>,
}

impl Quota {
    pub fn new(bytes: u64, now: SystemTime, reservation: Reservation) -> Arc<Self> {
        Arc::new(Self { left: bytes.into(), reservation, start: (now, Instant::now()), writes: 0.into() })
    }

    /// Later each time, since programs take files of one size and date to be the same. Short runs repeat their dates.
    fn stamp(&self) -> SystemTime {
        let writes = self.writes.fetch_add(1, Ordering::Relaxed);
        self.start.0 + Duration::from_secs(self.start.1.elapsed().as_secs()) + Duration::from_micros(writes)
    }

    fn spend(&self, bytes: u64) -> io::Result<()> {
        let spent = self.left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(bytes));
        spent.map_err(|_| ErrorKind::StorageFull)?;
        if !self.reservation.grow(bytes) {
            self.left.fetch_add(bytes, Ordering::Relaxed);
            return Err(ErrorKind::StorageFull.into());
        }
        Ok(())
    }

    fn refund(&self, bytes: u64) {
        self.reservation.shrink(bytes);
        self.left.fetch_add(bytes, Ordering::Relaxed);
    }
}

impl Buffer {
    fn new(start: &[u8], quota: &Arc<Quota>) -> io::Result<Arc<Self>> {
        quota.spend(ENTRY_COST + start.len() as u64)?;
        Ok(Arc::new(Self { bytes: Mutex::new(start.to_vec()), modified: quota.stamp().into(), quota: quota.clone() }))
    }

    pub fn stat(&self) -> Stat {
        let size = self.bytes.lock().len() as u64;
        Stat { modified: Some(*self.modified.lock()), ..Stat::file(size) }
    }

    pub fn set_modified(&self, time: Option<SystemTime>) {
        *self.modified.lock() = time.unwrap_or_else(|| self.quota.stamp());
    }

    pub fn resize(&self, bytes: &mut Vec<u8>, size: u64) -> io::Result<()> {
        self.quota.spend(size.saturating_sub(bytes.len() as u64))?;
        self.quota.refund((bytes.len() as u64).saturating_sub(size));
        *self.modified.lock() = self.quota.stamp();
        let shrinks = (size as usize) < bytes.len();
        bytes.resize(size as usize, 0);
        if shrinks {
            bytes.shrink_to_fit();
        }
        Ok(())
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.quota.refund(ENTRY_COST + self.bytes.get_mut().len() as u64);
    }
}

pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map(|(parent, _)| parent).filter(|parent| !parent.is_empty()).unwrap_or("/")
}

impl Tree {
    /// The regular files of an archive, under `folder`, without copying them.
    pub fn from_tar(archive: Bytes, folder: &str) -> io::Result<Self> {
        let mut tree = Self::default();
        for entry in tar::Archive::new(io::Cursor::new(&archive[..])).entries_with_seek()? {
            let entry = entry?;
            let start = entry.raw_file_position() as usize;
            if entry.header().entry_type().is_file() {
                let path = format!("{folder}/{}", String::from_utf8_lossy(&entry.path_bytes()));
                tree.add(&path, archive.slice(start..start + entry.size() as usize));
            }
        }
        Ok(tree)
    }

    pub fn to_tar(&self, folder: &str) -> io::Result<Vec<u8>> {
        let mut archive = tar::Builder::new(Vec::new());
        for (path, bytes) in self.files() {
            if let Some(relative) = toolcrib_format::Places::within(path, folder) {
                let mut header = tar::Header::new_gnu();
                header.set_size(bytes.len() as u64);
                archive.append_data(&mut header, relative, &bytes[..])?;
            }
        }
        archive.into_inner()
    }

    pub fn add(&mut self, path: &str, bytes: Bytes) {
        self.add_folder(parent(path));
        self.0.insert(path.to_owned(), Node::Fixed(bytes));
    }

    pub fn add_recorded(&mut self, path: &str, bytes: Option<Bytes>, stat: Stat) {
        self.add_folder(parent(path));
        self.0.insert(path.to_owned(), Node::Recorded(bytes, stat));
    }

    /// Whether this is a recorded file whose bytes are not known.
    pub fn is_unread(&self, path: &str) -> bool {
        matches!(self.0.get(path), Some(Node::Recorded(None, _)))
    }

    /// Every path, with a file's bytes. Those of a recorded file that was not read are empty.
    #[cfg(target_os = "linux")]
    pub fn entries(&self) -> impl Iterator<Item = (&String, Option<Bytes>)> {
        self.0
            .iter()
            .map(|(path, node)| (path, (!matches!(node, Node::Folder)).then(|| self.file(path).unwrap_or_default())))
    }

    pub fn add_folder(&mut self, mut path: &str) {
        while path != "/" && self.0.insert(path.to_owned(), Node::Folder).is_none() {
            path = parent(path);
        }
    }

    pub fn file(&self, path: &str) -> Option<Bytes> {
        match self.0.get(path)? {
            Node::Folder => None,
            Node::Recorded(bytes, _) => bytes.clone(),
            Node::Fixed(bytes) => Some(bytes.clone()),
            Node::Written(buffer) => Some(buffer.bytes.lock().clone().into()),
        }
    }

    pub fn files(&self) -> impl Iterator<Item = (&String, Bytes)> {
        self.0.keys().filter_map(|path| Some((path, self.file(path)?)))
    }

    pub fn holds(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    fn node(&self, path: &str) -> io::Result<&Node> {
        let is_in_a_file = || self.0.get(parent(path)).is_some_and(|node| !matches!(node, Node::Folder));
        self.0
            .get(path)
            .ok_or_else(|| if is_in_a_file() { ErrorKind::NotADirectory } else { ErrorKind::NotFound }.into())
    }

    fn below(&self, folder: &str) -> impl Iterator<Item = (&String, &Node)> {
        // '0' is the character after '/'.
        self.0.range(format!("{folder}/")..format!("{folder}0"))
    }

    fn must_be_folder(&self, path: &str) -> io::Result<()> {
        if matches!(self.node(path)?, Node::Folder) { Ok(()) } else { Err(ErrorKind::NotADirectory.into()) }
    }

    pub fn stat(&self, path: &str) -> io::Result<Stat> {
        Ok(match self.node(path)? {
            Node::Folder => Stat::FOLDER,
            Node::Recorded(_, stat) => *stat,
            Node::Fixed(bytes) => Stat::file(bytes.len() as u64),
            Node::Written(buffer) => buffer.stat(),
        })
    }

    /// Like `stat`, but files that were never written differ in the fraction of their second, by their content.
    pub fn stat_fixture(&self, path: &str) -> io::Result<Stat> {
        let Node::Fixed(bytes) = self.node(path)? else { return self.stat(path) };
        let fraction = Duration::from_micros(u64::from(crc32fast::hash(bytes)) % 1_000_000);
        Ok(Stat { modified: Some(SystemTime::UNIX_EPOCH + Stat::UNDATED + fraction), ..Stat::file(bytes.len() as u64) })
    }

    pub fn list(&self, folder: &str) -> io::Result<Vec<(String, Entry)>> {
        self.must_be_folder(folder)?;
        let children = self
            .below(folder)
            .map(|(path, node)| (&path[folder.len() + 1..], node))
            .filter(|(name, _)| !name.contains('/'));
        Ok(children
            .map(|(name, node)| {
                (name.to_owned(), if matches!(node, Node::Folder) { Entry::Folder } else { Entry::File })
            })
            .collect())
    }

    pub fn open_to_read(&self, path: &str) -> io::Result<Handle> {
        match self.node(path)? {
            Node::Folder => Err(ErrorKind::IsADirectory.into()),
            Node::Fixed(bytes) | Node::Recorded(Some(bytes), _) => Ok(Handle::Fixed(bytes.clone())),
            Node::Recorded(None, _) => Err(ErrorKind::NotFound.into()),
            Node::Written(buffer) => Ok(Handle::Memory(buffer.clone())),
        }
    }

    pub fn open_to_write(&mut self, path: &str, how: Opening, quota: &Arc<Quota>) -> io::Result<Handle> {
        let buffer = match self.0.get(path) {
            Some(_) if how.exclusive => return Err(ErrorKind::AlreadyExists.into()),
            Some(Node::Folder) => return Err(ErrorKind::IsADirectory.into()),
            Some(Node::Written(buffer)) => buffer.clone(),
            Some(Node::Fixed(bytes) | Node::Recorded(Some(bytes), _)) => Buffer::new(bytes, quota)?,
            Some(Node::Recorded(None, _)) => Buffer::new(&[], quota)?,
            None if how.create => self.must_be_folder(parent(path)).and_then(|()| Buffer::new(&[], quota))?,
            None => return Err(ErrorKind::NotFound.into()),
        };
        if how.truncate {
            buffer.resize(&mut buffer.bytes.lock(), 0)?;
        }
        self.0.insert(path.to_owned(), Node::Written(buffer.clone()));
        Ok(Handle::Memory(buffer))
    }

    pub fn make_folder(&mut self, path: &str, quota: &Quota) -> io::Result<()> {
        if self.holds(path) {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.must_be_folder(parent(path))?;
        quota.spend(ENTRY_COST)?;
        self.add_folder(path);
        Ok(())
    }

    pub fn remove(&mut self, path: &str) -> io::Result<()> {
        self.node(path)?;
        if self.below(path).next().is_some() {
            return Err(ErrorKind::DirectoryNotEmpty.into());
        }
        self.0.remove(path);
        Ok(())
    }

    pub fn rename(&mut self, from: &str, to: &str) -> io::Result<()> {
        let directory = self.stat(from)?.directory;
        self.must_be_folder(parent(to))?;
        match self.stat(to) {
            _ if from == to => return Ok(()),
            _ if toolcrib_format::Places::within(to, from).is_some() => return Err(ErrorKind::InvalidInput.into()),
            Ok(target) if target.directory != directory => {
                return Err(if directory { ErrorKind::NotADirectory } else { ErrorKind::IsADirectory }.into());
            }
            Ok(_) => self.remove(to)?,
            Err(_) => {}
        }
        let moved: Vec<String> = self.below(from).map(|(path, _)| path.clone()).chain([from.to_owned()]).collect();
        if moved.iter().any(|path| path.len() - from.len() + to.len() > super::MAX_PATH) {
            return Err(ErrorKind::InvalidFilename.into());
        }
        for path in moved {
            if let Some(node) = self.0.remove(&path) {
                self.0.insert(format!("{to}{}", &path[from.len()..]), node);
            }
        }
        Ok(())
    }
}
