//! A real folder with the staged changes over it. Neither `..` nor a link leads out of it.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use cap_std::fs::{Dir, OpenOptions};
use parking_lot::Mutex;

use crate::file::{Appending, StagedFile};
use crate::nodes::{Anchor, Found, NewFolder, Node, Nodes, Real};
use crate::stamp::{Stamp, stat_of};
use crate::{Entry, OpenFile, Opening, Stat, Transaction, system};

const MAX_LINKS: usize = 40;
/// So many files that were only read are remembered, in case they are written later.
const MAX_READ: usize = 200_000;

#[derive(Clone)]
pub struct Folder {
    /// The folder itself, or the nearest one above it that is there.
    pub(crate) anchor: Arc<Anchor>,
    pub canonical: PathBuf,
    pub(crate) transaction: Transaction,
}

/// Whether a path was refused for leaving the folder. The system's own refusals carry an error number.
pub fn led_outside(error: &io::Error) -> bool {
    error.kind() == ErrorKind::PermissionDenied && error.raw_os_error().is_none()
}

fn outside() -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, "a path led outside of the folder")
}

/// The names of a relative path, without `.`.
fn names(path: &Path) -> io::Result<Vec<OsString>> {
    let name = |part| match part {
        Component::CurDir => None,
        Component::Normal(name) if cfg!(windows) && !toolcrib_system::is_windows_name(&name.to_string_lossy()) => {
            Some(Err(io::Error::new(ErrorKind::InvalidInput, "Windows allows no file of that name")))
        }
        Component::Normal(_) | Component::ParentDir => Some(Ok(part.as_os_str().to_owned())),
        Component::RootDir | Component::Prefix(_) => Some(Err(outside())),
    };
    path.components().filter_map(name).collect()
}

impl Folder {
    /// With `create`, a folder that is not there is staged.
    pub fn open(path: &Path, create: bool, transaction: &Transaction) -> io::Result<Self> {
        let existing = path.ancestors().find(|folder| folder.exists()).ok_or(ErrorKind::NotFound)?;
        let anchor = Self::open_unresolved(&existing.canonicalize()?)?.anchor;
        let mut canonical = anchor.path.clone();
        let nodes = &mut *transaction.nodes();
        for name in path.strip_prefix(existing).map_err(io::Error::other)? {
            canonical.push(name);
            match nodes.find(&anchor, &canonical)?.kind() {
                Some(Entry::Folder) => {}
                None if create => {
                    let folder = NewFolder { implied: true, ..NewFolder::default() };
                    transaction.set(nodes, &canonical, Some(Node::Folder(folder)));
                }
                None => return Err(ErrorKind::NotFound.into()),
                Some(_) => return Err(ErrorKind::NotADirectory.into()),
            }
        }
        Ok(Self { anchor, canonical, transaction: transaction.clone() })
    }

    /// For reading a path as it is, such as another process's root, which has no canonical form here.
    pub fn open_unresolved(path: &Path) -> io::Result<Self> {
        let dir = Dir::open_ambient_dir(path, cap_std::ambient_authority())?;
        let anchor = Arc::new(Anchor { dir, path: path.to_owned() });
        Ok(Self { anchor, canonical: path.to_owned(), transaction: Transaction::default() })
    }

    /// Whether anything is staged in it, or above it.
    pub fn has_changes(&self) -> bool {
        let nodes = self.transaction.nodes();
        nodes.below(&self.canonical).next().is_some()
            || self.canonical.ancestors().any(|path| nodes.get(path).is_some())
    }

    /// Follows the links in a path, the last one only if asked to. The last name need not be there.
    fn resolve(&self, nodes: &Nodes, rest: &str, follow: bool) -> io::Result<(PathBuf, Found)> {
        let mut path = self.canonical.clone();
        let mut left = VecDeque::from(names(Path::new(rest))?);
        let mut links = 0;
        while let Some(name) = left.pop_front() {
            if name == ".." {
                if path == self.canonical {
                    return Err(outside());
                }
                path.pop();
                continue;
            }
            path.push(name);
            let (spelt, found) = nodes.find_by_any_name(&self.anchor, path)?;
            path = spelt;
            match (found.link_target()?, found.kind()) {
                (Some(target), _) if follow || !left.is_empty() => {
                    links += 1;
                    if links > MAX_LINKS {
                        return Err(io::Error::other("too many levels of symbolic links"));
                    }
                    names(&target)?.into_iter().rev().for_each(|name| left.push_front(name));
                    path.pop();
                }
                _ if left.is_empty() => return Ok((path, found)),
                (_, Some(Entry::Folder)) => {}
                (_, None) => return Err(ErrorKind::NotFound.into()),
                (_, Some(_)) => return Err(ErrorKind::NotADirectory.into()),
            }
        }
        let found = nodes.find(&self.anchor, &path)?;
        Ok((path, found))
    }

    fn find(&self, rest: &str, follow: bool) -> io::Result<Found> {
        Ok(self.resolve(&self.transaction.nodes(), rest, follow)?.1)
    }

    /// Where a path really is, after links. Its last parts need not exist.
    pub fn destination(&self, rest: &str) -> PathBuf {
        let resolved = self.resolve(&self.transaction.nodes(), rest, true);
        match (resolved, rest.rsplit_once('/')) {
            (Ok((path, _)), _) => path,
            (Err(_), Some((folder, name))) => self.destination(folder).join(name),
            (Err(_), None) => self.canonical.join(rest),
        }
    }

    pub fn stat(&self, rest: &str) -> io::Result<Stat> {
        match self.find(rest, true)? {
            Found::Absent | Found::Link(_) => Err(ErrorKind::NotFound.into()),
            Found::Real(_, meta, mode) => Ok(Stat { mode: mode.or(stat_of(&meta).mode), ..stat_of(&meta) }),
            Found::Folder(folder) => {
                let mode = folder.mode.or(cfg!(unix).then_some(0o755));
                Ok(Stat { mode, modified: Some(std::time::SystemTime::now()), ..Stat::FOLDER })
            }
            Found::File(file) => file.stat(),
        }
    }

    /// The same for each name of one file. None for a folder that is only staged.
    pub fn identity(&self, rest: &str) -> Option<(u64, u64)> {
        match self.find(rest, true).ok()? {
            Found::Real(_, meta, _) => system::identity(&meta),
            Found::File(file) => system::identity(&file.rewrites.as_ref().unwrap_or(&file.slot).metadata().ok()?),
            _ => None,
        }
    }

    pub fn link_target(&self, rest: &str) -> Option<String> {
        Some(self.find(rest, false).ok()?.link_target().ok()??.to_string_lossy().into_owned())
    }

    /// In the order of their names.
    pub fn list(&self, rest: &str) -> io::Result<Vec<(String, Entry)>> {
        let nodes = self.transaction.nodes();
        let entries = nodes.list(&self.anchor, &self.resolve(&nodes, rest, true)?.0)?;
        Ok(entries.into_iter().map(|(name, kind)| (name.to_string_lossy().into_owned(), kind)).collect())
    }

    /// Puts a node in the place of whatever is at `path`.
    pub(crate) fn put(&self, nodes: &mut Nodes, path: &Path, node: Option<Node>) {
        if !nodes.roots.contains_key(&self.canonical) {
            nodes.roots.insert(self.canonical.clone(), self.anchor.clone());
        }
        let inner: Vec<PathBuf> = nodes.below(path).map(|(inner, _)| inner.clone()).collect();
        inner.iter().for_each(|inner| self.transaction.set(nodes, inner, None));
        self.transaction.set(nodes, path, node);
    }

    /// Has the commit fail if someone else changes what lies under `path`.
    pub(crate) fn expect_unchanged(&self, nodes: &mut Nodes, path: &Path) -> io::Result<()> {
        let Some(real) = nodes.underlying(&self.anchor, path) else { return Ok(()) };
        self.transaction.expect(nodes, &real.path, || Stamp::at(&real.path))
    }

    /// Takes away what is at `path`. What the call itself made leaves no trace.
    pub(crate) fn delete(&self, nodes: &mut Nodes, path: &Path) -> io::Result<()> {
        let is_new_folder = matches!(nodes.get(path), Some(Node::Folder(NewFolder { opaque: false, .. })));
        let real = nodes.underlying(&self.anchor, path).filter(|_| !is_new_folder);
        if let Some(real) = &real {
            self.transaction.expect(nodes, &real.path, || Stamp::at(&real.path))?;
        }
        let was_there = real.as_ref().is_some_and(|real| nodes.expected[&real.path].is_some());
        if let Some(real) = real.filter(|_| !was_there) {
            nodes.expected.remove(&real.path);
            nodes.read.remove(&real.path);
        }
        self.put(nodes, path, was_there.then_some(Node::Deleted));
        Ok(())
    }

    /// Fails now, and not at the commit, if the user may not add to or take from the folder that holds `path`.
    fn check_parent_writable(&self, nodes: &Nodes, path: &Path) -> io::Result<()> {
        match nodes.find(&self.anchor, path.parent().unwrap_or(path))? {
            Found::Real(real, ..) => system::check_writable(&real.path),
            Found::Absent => Err(ErrorKind::NotFound.into()),
            _ => Ok(()),
        }
    }

    pub fn open_file(&self, rest: &str, how: Opening) -> io::Result<OpenFile> {
        let nodes = &mut *self.transaction.nodes();
        let (path, found) = self.resolve(nodes, rest, !how.exclusive)?;
        if how.truncate {
            self.transaction.before_replacing(nodes, &path, None);
        } else if !how.write {
            self.transaction.note_read(nodes, &path);
        }
        match found {
            _ if how.exclusive && found.kind().is_some() => Err(ErrorKind::AlreadyExists.into()),
            _ if found.kind() == Some(Entry::Folder) => Err(ErrorKind::IsADirectory.into()),
            Found::File(file) => {
                let slot = file.open_slot(how.write)?;
                if how.truncate {
                    self.transaction.prepare_write(nodes, &file, false)?;
                    slot.set_len(0)?;
                }
                if how.write {
                    self.transaction.set(nodes, &path, Some(Node::File(file.clone())));
                }
                OpenFile::staged(file, slot, &self.transaction)
            }
            Found::Real(real, ..) if !how.write => {
                let file = real.open(&mut OpenOptions::new())?;
                if nodes.read.len() < MAX_READ {
                    nodes.read.insert(real.path, Some(Stamp::of(&file.metadata()?)));
                }
                Ok(file.into())
            }
            Found::Real(real, meta, mode) if meta.is_file() => {
                system::check_writable(&real.path)?;
                self.stage_file(nodes, &path, Some((real, meta, mode)), how)
            }
            Found::Real(..) => Err(ErrorKind::Unsupported.into()),
            Found::Absent if how.create || how.exclusive => {
                self.check_parent_writable(nodes, &path)?;
                self.stage_file(nodes, &path, None, how)
            }
            _ => Err(ErrorKind::NotFound.into()),
        }
    }

    fn stage_file(
        &self,
        nodes: &mut Nodes,
        path: &Path,
        old: Option<(Real, std::fs::Metadata, Option<u32>)>,
        how: Opening,
    ) -> io::Result<OpenFile> {
        let slot = self.transaction.new_slot()?;
        let opened = File::options().read(true).write(true).create_new(true).open(&slot)?;
        let keeps_content = !how.truncate && !how.exclusive;
        let is_in_place = nodes.get(path).is_none();
        let mut appending = None;
        if let Some((real, meta, mode)) = &old {
            mode.or(system::mode(meta)).map_or(Ok(()), |mode| system::set_mode(&slot, mode))?;
            if keeps_content {
                opened.set_len(meta.len())?;
                opened.set_modified(meta.modified()?)?;
                nodes.read.entry(real.path.clone()).or_insert(Some(Stamp::of(meta)));
                appending = Some(Appending { to: real.clone(), old_size: Some(meta.len()) });
            }
        } else if let Some(real) = nodes.underlying(&self.anchor, path).filter(|_| keeps_content && is_in_place) {
            nodes.read.entry(real.path.clone()).or_insert(None);
            appending = Some(Appending { to: real, old_size: None });
        }
        let file = Arc::new(StagedFile {
            slot,
            rewrites: old.map(|(real, ..)| real.path),
            appending: Mutex::new(appending),
            creator: self.transaction.scope_id(),
        });
        if !is_in_place {
            self.transaction.prepare_write(nodes, &file, false)?;
        }
        if file.appending.lock().is_none() {
            self.expect_unchanged(nodes, path)?;
        }
        self.put(nodes, path, Some(Node::File(file.clone())));
        OpenFile::staged(file, opened, &self.transaction)
    }

    /// The first bytes of a file, for the host's own use. This does not count as the call's having read it.
    pub fn peek(&self, rest: &str, most: usize) -> io::Result<Vec<u8>> {
        match self.find(rest, true)? {
            Found::File(file) => OpenFile::staged(file.clone(), file.open_slot(false)?, &self.transaction)?,
            Found::Real(real, ..) => real.open(&mut OpenOptions::new())?.into(),
            _ => return Err(ErrorKind::NotFound.into()),
        }
        .read_at(0, most)
    }

    /// Opens the real file, past the staging, and gives its path too. None if something is staged in its place.
    pub fn open_unstaged(&self, rest: &str, how: Opening) -> io::Result<Option<(OpenFile, PathBuf)>> {
        let nodes = self.transaction.nodes();
        let (path, _) = self.resolve(&nodes, rest, true)?;
        let Some(real) = nodes.underlying(&self.anchor, &path).filter(|_| nodes.get(&path).is_none()) else {
            return Ok(None);
        };
        let file = real.open(OpenOptions::new().write(how.write).create(how.create).truncate(how.truncate))?;
        Ok(Some((file.into(), real.path)))
    }

    pub fn make_folder(&self, rest: &str) -> io::Result<()> {
        let nodes = &mut *self.transaction.nodes();
        let (path, found) = self.resolve(nodes, rest, false)?;
        match found {
            Found::Folder(folder @ NewFolder { implied: true, .. }) => {
                nodes.roots.insert(self.canonical.clone(), self.anchor.clone());
                self.transaction.set(nodes, &path, Some(Node::Folder(NewFolder { implied: false, ..folder })));
            }
            Found::Absent => {
                self.check_parent_writable(nodes, &path)?;
                let opaque = nodes.get(&path).is_some() || nodes.is_deleted_by_another_name(&path);
                let folder = NewFolder { opaque, ..NewFolder::default() };
                self.put(nodes, &path, Some(Node::Folder(folder)));
            }
            _ => return Err(ErrorKind::AlreadyExists.into()),
        }
        Ok(())
    }

    /// Removes a file or an empty folder. `folder` says which it must be.
    pub fn remove(&self, rest: &str, folder: Option<bool>) -> io::Result<()> {
        let nodes = &mut *self.transaction.nodes();
        let (path, found) = self.resolve(nodes, rest, false)?;
        let is_folder = found.kind().ok_or(ErrorKind::NotFound)? == Entry::Folder;
        match (is_folder, folder) {
            (true, Some(false)) => return Err(ErrorKind::IsADirectory.into()),
            (false, Some(true)) => return Err(ErrorKind::NotADirectory.into()),
            _ if path == self.canonical => return Err(ErrorKind::InvalidInput.into()),
            (true, _) if !nodes.list(&self.anchor, &path)?.is_empty() => {
                return Err(ErrorKind::DirectoryNotEmpty.into());
            }
            _ => self.check_parent_writable(nodes, &path)?,
        }
        self.delete(nodes, &path)
    }

    pub fn set_mode(&self, rest: &str, mode: u32) -> io::Result<()> {
        let nodes = &mut *self.transaction.nodes();
        let (path, found) = self.resolve(nodes, rest, true)?;
        self.set_mode_of(nodes, &path, found, mode)
    }

    pub(crate) fn set_mode_of(&self, nodes: &mut Nodes, path: &Path, found: Found, mode: u32) -> io::Result<()> {
        let node = match found {
            Found::Absent | Found::Link(_) => return Err(ErrorKind::NotFound.into()),
            Found::Real(real, ..) => Node::Existing(real, Some(mode)),
            Found::Folder(folder) => Node::Folder(NewFolder { mode: Some(mode), ..folder }),
            Found::File(file) => {
                self.transaction.prepare_write(nodes, &file, false)?;
                return system::set_mode(&file.slot, mode);
            }
        };
        nodes.roots.insert(self.canonical.clone(), self.anchor.clone());
        self.transaction.set(nodes, path, Some(node));
        Ok(())
    }

    /// The nearest real folder that holds `path`.
    fn real_parent(&self, nodes: &Nodes, path: &Path) -> io::Result<PathBuf> {
        for folder in path.ancestors().skip(1) {
            if let Found::Real(real, ..) = nodes.find(&self.anchor, folder)? {
                return Ok(real.path);
            }
        }
        Err(ErrorKind::NotFound.into())
    }

    /// `other` must be of the same transaction. Nothing is copied, however large.
    pub fn rename(&self, rest: &str, other: &Self, to: &str) -> io::Result<()> {
        let nodes = &mut *self.transaction.nodes();
        let (from, source) = self.resolve(nodes, rest, false)?;
        let new_name = Path::new(to).file_name();
        let (to, target) = match (other.resolve(nodes, to, false)?, new_name) {
            // Only its case changes, on a disk that ignores case.
            ((same, _), Some(name)) if same == from => (from.with_file_name(name), Found::Absent),
            (resolved, _) => resolved,
        };
        let is_folder = source.kind().ok_or(ErrorKind::NotFound)? == Entry::Folder;
        match target.kind().map(|kind| kind == Entry::Folder) {
            _ if from == to => return Ok(()),
            _ if to.starts_with(&from) || from == self.canonical => return Err(ErrorKind::InvalidInput.into()),
            Some(false) if is_folder => return Err(ErrorKind::NotADirectory.into()),
            Some(true) if !is_folder => return Err(ErrorKind::IsADirectory.into()),
            Some(true) if !nodes.list(&other.anchor, &to)?.is_empty() => {
                return Err(ErrorKind::DirectoryNotEmpty.into());
            }
            _ => {}
        }
        let (source_folder, target_folder) = (self.real_parent(nodes, &from)?, other.real_parent(nodes, &to)?);
        if source_folder != target_folder && !system::on_same_mount(&source_folder, &target_folder)? {
            return Err(ErrorKind::CrossesDevices.into());
        }
        self.check_parent_writable(nodes, &from)?;
        other.check_parent_writable(nodes, &to)?;
        let node = match source {
            Found::Real(real, meta, mode) => {
                let stamp = if meta.is_dir() { Stamp::ANY_FOLDER } else { Stamp::of(&meta) };
                self.transaction.expect(nodes, &real.path, || Ok(Some(stamp)))?;
                Node::Existing(real, mode)
            }
            Found::File(file) => {
                if file.appending.lock().is_some() {
                    self.transaction.prepare_write(nodes, &file, false)?;
                }
                Node::File(file)
            }
            Found::Folder(folder) => Node::Folder(NewFolder { opaque: true, implied: false, ..folder }),
            Found::Link(target) => Node::Link(target),
            Found::Absent => Node::Deleted,
        };
        let inner: Vec<(PathBuf, Node)> =
            nodes.below(&from).map(|(path, (node, _))| (path.clone(), node.clone())).collect();
        other.expect_unchanged(nodes, &to)?;
        self.transaction.before_replacing(nodes, &to, None);
        self.delete(nodes, &from)?;
        other.put(nodes, &to, Some(node));
        for (path, node) in inner {
            let moved = to.join(path.strip_prefix(&from).map_err(io::Error::other)?);
            self.transaction.set(nodes, &moved, Some(node));
        }
        Ok(())
    }
}

impl Found {
    /// With the bits beyond reading, writing and running.
    #[cfg(target_os = "linux")]
    pub(crate) fn mode(&self) -> io::Result<Option<u32>> {
        Ok(match self {
            Self::Real(_, meta, mode) => mode.or(system::mode(meta)),
            Self::Folder(folder) => folder.mode,
            Self::File(file) => crate::stamp::metadata(&file.slot)?.as_ref().and_then(system::mode),
            Self::Absent | Self::Link(_) => None,
        })
    }
}
