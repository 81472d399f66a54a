//! The staged changes, as nodes that lie over the real disk, and what the disk must still be like for them to apply.

use std::collections::{BTreeMap, HashMap};
use std::fs::{File, Metadata};
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cap_std::fs::{Dir, OpenOptions};

use crate::file::StagedFile;
use crate::stamp::{self, Stamp};
use crate::{Entry, system};

/// An open folder. What is opened through it cannot lie outside it, whatever becomes a link meanwhile.
pub(crate) struct Anchor {
    pub dir: Dir,
    pub path: PathBuf,
}

/// A place on the real disk, with no link on the way to it.
#[derive(Clone)]
pub(crate) struct Real {
    pub anchor: Arc<Anchor>,
    pub path: PathBuf,
}

#[derive(Clone)]
pub(crate) enum Node {
    Deleted,
    Folder(NewFolder),
    File(Arc<StagedFile>),
    Link(PathBuf),
    /// Something real that was moved here, or was given this mode.
    Existing(Real, Option<u32>),
}

#[derive(Clone, Copy, Default)]
pub(crate) struct NewFolder {
    pub mode: Option<u32>,
    /// It takes the place of something. Any other merges with a folder that someone makes there meanwhile.
    pub opaque: bool,
    /// A granted folder that is not there yet. It is made only if something is put in it.
    pub implied: bool,
}

/// What is at a path, with the staged changes.
pub(crate) enum Found {
    Absent,
    Real(Real, Metadata, Option<u32>),
    Folder(NewFolder),
    File(Arc<StagedFile>),
    Link(PathBuf),
}

/// All paths are absolute, and have no link in them.
#[derive(Default)]
pub(crate) struct Nodes {
    /// Each with the number of the change that put it there.
    pub by_path: BTreeMap<PathBuf, (Node, u64)>,
    pub changes: u64,
    /// Real paths as they were when they were last read.
    pub read: HashMap<PathBuf, Option<Stamp>>,
    /// Real paths that must still be so at the commit.
    pub expected: BTreeMap<PathBuf, Option<Stamp>>,
    /// The folders that changes were made through.
    pub roots: BTreeMap<PathBuf, Arc<Anchor>>,
}

impl Real {
    fn relative(&self) -> io::Result<&Path> {
        let inner = self.path.strip_prefix(&self.anchor.path).map_err(|_| io::ErrorKind::NotFound)?;
        Ok(if inner == Path::new("") { Path::new(".") } else { inner })
    }

    /// Opens a regular file.
    pub fn open(&self, options: &mut OpenOptions) -> io::Result<File> {
        // Opening a named pipe would otherwise block.
        #[cfg(unix)]
        cap_std::fs::OpenOptionsExt::custom_flags(options, rustix::fs::OFlags::NONBLOCK.bits() as i32);
        let file = self.anchor.dir.open_with(self.relative()?, options.read(true))?.into_std();
        match file.metadata()? {
            meta if meta.is_file() => Ok(file),
            meta if meta.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            _ => Err(io::ErrorKind::Unsupported.into()),
        }
    }

    pub fn list(&self) -> io::Result<BTreeMap<std::ffi::OsString, Entry>> {
        let described = |entry: io::Result<cap_std::fs::DirEntry>| {
            let entry = entry?;
            let kind = match entry.file_type()? {
                kind if kind.is_dir() => Entry::Folder,
                kind if kind.is_file() => Entry::File,
                kind if kind.is_symlink() => Entry::Link,
                _ => Entry::Other,
            };
            Ok((entry.file_name(), kind))
        };
        self.anchor.dir.read_dir(self.relative()?)?.map(described).collect()
    }
}

impl Found {
    pub fn kind(&self) -> Option<Entry> {
        match self {
            Self::Absent => None,
            Self::Real(_, meta, _) => Some(stamp::kind_of(meta.file_type())),
            Self::Folder(_) => Some(Entry::Folder),
            Self::File(_) => Some(Entry::File),
            Self::Link(_) => Some(Entry::Link),
        }
    }

    pub fn link_target(&self) -> io::Result<Option<PathBuf>> {
        match self {
            Self::Link(target) => Ok(Some(target.clone())),
            Self::Real(real, meta, _) if meta.is_symlink() => real.path.read_link().map(Some),
            _ => Ok(None),
        }
    }
}

impl Nodes {
    pub fn get(&self, path: &Path) -> Option<&Node> {
        self.by_path.get(path).map(|(node, _)| node)
    }

    /// The nodes in a folder, at any depth, each folder before what it holds.
    pub fn below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a (Node, u64))> {
        let after = self.by_path.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        after.take_while(move |(path, _)| path.starts_with(folder))
    }

    /// The real place that a node at `path` would cover. None inside a folder that is all new.
    pub fn underlying(&self, anchor: &Arc<Anchor>, path: &Path) -> Option<Real> {
        for folder in path.ancestors().skip(1).take_while(|_| !self.by_path.is_empty()) {
            match self.get(folder) {
                None | Some(Node::Folder(NewFolder { opaque: false, .. })) => {}
                Some(Node::Existing(real, _)) => {
                    return Some(Real { path: real.path.join(path.strip_prefix(folder).ok()?), ..real.clone() });
                }
                Some(_) => return None,
            }
        }
        Some(Real { anchor: anchor.clone(), path: path.to_owned() })
    }

    pub fn find(&self, anchor: &Arc<Anchor>, path: &Path) -> io::Result<Found> {
        let (real, mode) = match self.get(path) {
            Some(Node::Deleted) => return Ok(Found::Absent),
            Some(Node::Folder(folder)) => return Ok(Found::Folder(*folder)),
            Some(Node::File(file)) => return Ok(Found::File(file.clone())),
            Some(Node::Link(target)) => return Ok(Found::Link(target.clone())),
            Some(Node::Existing(real, mode)) => (Some(real.clone()), *mode),
            None => (self.underlying(anchor, path), None),
        };
        let Some(real) = real else { return Ok(Found::Absent) };
        Ok(stamp::metadata(&real.path)?.map_or(Found::Absent, |meta| Found::Real(real, meta, mode)))
    }

    /// Like `find`, but gives the path too, with its last name as the disk has it. One file then has one node.
    pub fn find_by_any_name(&self, anchor: &Arc<Anchor>, path: PathBuf) -> io::Result<(PathBuf, Found)> {
        let found = self.find(anchor, &path)?;
        let stored_name = match &found {
            Found::Real(real, ..) if self.get(&path).is_none() => system::stored_name(&real.path),
            _ => None,
        };
        let Some(name) = stored_name else { return Ok((path, found)) };
        let stored = path.with_file_name(name);
        Ok(match self.find(anchor, &stored)? {
            // What takes a deleted file's place keeps its own spelling.
            Found::Absent => (path, Found::Absent),
            found => (stored, found),
        })
    }

    /// Whether what the disk has at `path` is staged as deleted, under another spelling of its name.
    pub fn is_deleted_by_another_name(&self, path: &Path) -> bool {
        system::stored_name(path)
            .is_some_and(|name| matches!(self.get(&path.with_file_name(name)), Some(Node::Deleted)))
    }

    /// The entries of the folder at `path`.
    pub fn list(&self, anchor: &Arc<Anchor>, path: &Path) -> io::Result<BTreeMap<std::ffi::OsString, Entry>> {
        let mut entries = match self.find(anchor, path)? {
            Found::Absent => return Err(io::ErrorKind::NotFound.into()),
            Found::Real(real, meta, _) if meta.is_dir() => real.list()?,
            Found::Folder(_) => BTreeMap::new(),
            _ => return Err(io::ErrorKind::NotADirectory.into()),
        };
        for (inner, _) in self.below(path).filter(|(inner, _)| inner.parent() == Some(path)) {
            let name = inner.file_name().unwrap_or_default();
            match self.find(anchor, inner)?.kind() {
                Some(kind) => entries.insert(name.to_owned(), kind),
                None => entries.remove(name),
            };
        }
        Ok(entries)
    }

    /// The outermost folder that a change to `path` was made through.
    pub fn root_of(&self, path: &Path) -> Option<(&PathBuf, &Arc<Anchor>)> {
        self.roots.iter().find(|(root, _)| path.starts_with(root) || root.starts_with(path))
    }
}
