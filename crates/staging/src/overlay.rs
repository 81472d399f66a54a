//! Staging for a process that writes through the kernel's overlay file system. Staged changes are copied into its view,
//! and its own are read from the overlay's upper folder.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cap_std::fs::{Dir, OpenOptions, PermissionsExt};
use parking_lot::Mutex;

use crate::file::StagedFile;
use crate::nodes::{Found, NewFolder, Node, Nodes};
use crate::stamp::{Stamp, metadata};
use crate::{Entry, Folder, system};

const ATTRIBUTES: [&str; 3] = ["user.overlay.origin", "user.overlay.impure", "user.overlay.uuid"];

/// The folders of one overlay mount, and how far it agrees with the staged changes.
pub struct Overlay {
    folder: Folder,
    pub lower: PathBuf,
    pub upper: PathBuf,
    pub work: PathBuf,
    /// An empty folder to mount it on.
    pub mount_point: PathBuf,
    /// Whether the lower folder is an empty one in place of the real one.
    hides_existing: bool,
    /// When it was made, by the disk's clock.
    started: i128,
    /// The number of the last change that its view has.
    exported: u64,
    /// The process may have written to it.
    has_run: bool,
}

/// One reading of the upper folder.
struct Import<'a> {
    overlay: &'a Overlay,
    is_last: bool,
    placeholders: &'a [PathBuf],
    before_change: &'a dyn Fn(&Path),
    is_written_in_place: &'a dyn Fn(&Path) -> bool,
}

fn is_whiteout(meta: &Metadata) -> bool {
    meta.file_type().is_char_device() && meta.rdev() == 0
}

fn is_opaque(folder: &Path) -> bool {
    let mut value = [0; 1];
    rustix::fs::getxattr(folder, "user.overlay.opaque", &mut value[..]).is_ok() && value == *b"y"
}

fn have_same_bytes(one: &Path, other: &Path) -> io::Result<bool> {
    let mut one = BufReader::with_capacity(64 << 10, File::open(one)?);
    let mut other = BufReader::with_capacity(64 << 10, File::open(other)?);
    loop {
        let (ours, theirs) = (one.fill_buf()?, other.fill_buf()?);
        let length = ours.len().min(theirs.len());
        if length == 0 || ours[..length] != theirs[..length] {
            return Ok(ours.is_empty() && theirs.is_empty());
        }
        one.consume(length);
        other.consume(length);
    }
}

fn remove_from(view: &Dir, path: &Path) -> io::Result<()> {
    match view.symlink_metadata(path) {
        Ok(meta) if meta.is_dir() => view.remove_dir_all(path),
        Ok(_) => view.remove_file(path),
        Err(_) => Ok(()),
    }
}

/// Copies a file, a link or a whole folder into the view.
fn copy_into(view: &Dir, from: &Path, to: &Path) -> io::Result<()> {
    let meta = from.symlink_metadata()?;
    if meta.is_symlink() {
        return view.symlink_contents(from.read_link()?, to);
    }
    if meta.is_dir() {
        view.create_dir(to)?;
        for entry in from.read_dir()? {
            let name = entry?.file_name();
            copy_into(view, &from.join(&name), &to.join(&name))?;
        }
    } else if meta.is_file() {
        let copy = view.open_with(to, OpenOptions::new().write(true).create(true).truncate(true))?.into_std();
        system::copy_range(&File::open(from)?, 0, u64::MAX, &copy)?;
        copy.set_modified(meta.modified()?)?;
    } else {
        return Ok(());
    }
    view.set_permissions(to, PermissionsExt::from_mode(meta.mode() & 0o7777))
}

impl Overlay {
    /// With `hides_existing`, the process finds the folder empty.
    pub fn new(folder: &Folder, hides_existing: bool) -> io::Result<Self> {
        let base = folder.transaction.new_slot()?;
        let [upper, work, mount_point, empty] = ["upper", "work", "mount", "empty"].map(|name| base.join(name));
        [&upper, &work, &mount_point, &empty].into_iter().try_for_each(fs::create_dir_all)?;
        let started = system::changed(&empty.metadata()?);
        let lower = match folder.transaction.nodes().find(&folder.anchor, &folder.canonical)? {
            Found::Real(real, meta, _) => {
                // The upper folder is what the process sees as the root.
                system::set_mode(&upper, meta.mode() & 0o7777)?;
                system::adopt_group(&meta, &upper);
                if hides_existing { empty } else { real.path }
            }
            _ => empty,
        };
        Ok(Self {
            folder: folder.clone(),
            lower,
            upper,
            work,
            mount_point,
            hides_existing,
            started,
            exported: 0,
            has_run: false,
        })
    }

    /// Brings the process's view, which the host reaches at `view`, up to the staged changes.
    pub fn export(&mut self, view: &Path) -> io::Result<()> {
        let Folder { canonical, transaction, .. } = &self.folder;
        let nodes = &mut *transaction.nodes();
        let is_new = |(_, (_, number)): &(&PathBuf, &(Node, u64))| *number > self.exported && !self.hides_existing;
        let changed: Vec<_> =
            nodes.below(canonical).filter(is_new).map(|(path, (node, _))| (path.clone(), node.clone())).collect();
        if nodes.changes == self.exported {
            return Ok(());
        }
        let view = Dir::open_ambient_dir(view, cap_std::ambient_authority())?;
        if self.has_run && !self.hides_existing {
            self.remove_vanished(nodes, &view, Path::new(""))?;
        }
        for (path, node) in changed {
            let inner = path.strip_prefix(canonical).map_err(io::Error::other)?;
            let kind = view.symlink_metadata(inner).ok().map(|meta| (meta.is_dir(), meta.is_file()));
            let stays = match &node {
                Node::Folder(folder) => !folder.opaque && kind == Some((true, false)),
                Node::File(_) => kind == Some((false, true)),
                Node::Existing(real, _) => real.path == self.lower.join(inner) && kind.is_some(),
                Node::Deleted | Node::Link(_) => false,
            };
            if !stays {
                remove_from(&view, inner)?;
            }
            let mode = match node {
                Node::Deleted => None,
                Node::Folder(folder) => view.create_dir_all(inner).map(|()| folder.mode)?,
                Node::Link(target) => view.symlink_contents(target, inner).map(|()| None)?,
                Node::File(file) if file.is_unwritten()? => None,
                Node::File(file) => {
                    transaction.prepare_write(nodes, &file, false)?;
                    copy_into(&view, &file.slot, inner).map(|()| None)?
                }
                Node::Existing(_, mode) if stays => mode,
                Node::Existing(real, mode) => copy_into(&view, &real.path, inner).map(|()| mode)?,
            };
            mode.map_or(Ok(()), |mode| view.set_permissions(inner, PermissionsExt::from_mode(mode)))?;
        }
        self.exported = nodes.changes;
        Ok(())
    }

    /// Takes from the view what the process made and a tool that it called has deleted, which leaves no node.
    fn remove_vanished(&self, nodes: &Nodes, view: &Dir, folder: &Path) -> io::Result<()> {
        for entry in self.upper.join(folder).read_dir()? {
            let entry = entry?;
            let (inner, meta) = (folder.join(entry.file_name()), entry.metadata()?);
            match nodes.find(&self.folder.anchor, &self.folder.canonical.join(&inner))?.kind() {
                None if !is_whiteout(&meta) => match remove_from(view, &inner) {
                    // Something is mounted on it.
                    Err(error) if error.kind() == io::ErrorKind::ResourceBusy => {}
                    removed => removed?,
                },
                Some(Entry::Folder) if meta.is_dir() => self.remove_vanished(nodes, view, &inner)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Stages what the process has changed. It must not be running. `before_change` hears of each path, relative to the
    /// folder. With `is_last`, files are moved out of the upper folder, and not copied. `placeholders` were
    /// made to be mounted on, and count only if something was put in them.
    pub fn import(
        &mut self,
        is_last: bool,
        placeholders: &[PathBuf],
        before_change: &dyn Fn(&Path),
        is_written_in_place: &dyn Fn(&Path) -> bool,
    ) -> io::Result<()> {
        Import { overlay: self, is_last, placeholders, before_change, is_written_in_place }
            .folder(Path::new(""), false)?;
        (self.exported, self.has_run) = (self.folder.transaction.nodes().changes, true);
        Ok(())
    }
}

impl Import<'_> {
    fn find(&self, inner: &Path) -> io::Result<Found> {
        let Folder { anchor, canonical, transaction } = &self.overlay.folder;
        transaction.nodes().find(anchor, &canonical.join(inner))
    }

    fn list(&self, inner: &Path) -> io::Result<Vec<PathBuf>> {
        let Folder { anchor, canonical, transaction } = &self.overlay.folder;
        let entries = transaction.nodes().list(anchor, &canonical.join(inner))?;
        Ok(entries.into_keys().map(|name| inner.join(name)).collect())
    }

    /// Makes a change at a path. The host did not see the process read it, so any change since its start is a conflict.
    fn change(&self, inner: &Path, change: impl FnOnce(&mut Nodes, &Path) -> io::Result<()>) -> io::Result<()> {
        (self.before_change)(inner);
        let folder = &self.overlay.folder;
        let (path, nodes) = (folder.canonical.join(inner), &mut *folder.transaction.nodes());
        if let Some(real) = nodes.underlying(&folder.anchor, &path)
            && let Some(now) = Stamp::at(&real.path)?.filter(|now| now.changed > self.overlay.started)
        {
            nodes.read.insert(real.path, Some(Stamp { changed: self.overlay.started, ..now }));
        }
        change(nodes, &path)
    }

    fn remove(&self, inner: &Path) -> io::Result<()> {
        let Some(kind) = self.find(inner)?.kind() else { return Ok(()) };
        (self.before_change)(inner);
        if kind == Entry::Folder {
            self.list(inner)?.iter().try_for_each(|entry| self.remove(entry))?;
        }
        self.change(inner, |nodes, path| self.overlay.folder.delete(nodes, path))
    }

    fn put(&self, inner: &Path, node: Node) -> io::Result<()> {
        if self.find(inner)?.kind() == Some(Entry::Folder) {
            self.remove(inner)?;
        }
        self.change(inner, |nodes, path| {
            self.overlay.folder.expect_unchanged(nodes, path)?;
            self.overlay.folder.put(nodes, path, Some(node));
            Ok(())
        })
    }

    fn is_unused_placeholder(&self, inner: &Path) -> io::Result<bool> {
        if !self.placeholders.iter().any(|placeholder| placeholder == inner) {
            return Ok(false);
        }
        for entry in self.overlay.upper.join(inner).read_dir().into_iter().flatten() {
            if !self.is_unused_placeholder(&inner.join(entry?.file_name()))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Reads one folder of the upper tree. One that is `opaque` hides all that the lower one holds.
    fn folder(&self, inner: &Path, opaque: bool) -> io::Result<()> {
        let Overlay { folder, upper, hides_existing, .. } = self.overlay;
        let mut present = BTreeSet::new();
        for entry in upper.join(inner).read_dir()? {
            let entry = entry?;
            let (inner, meta) = (inner.join(entry.file_name()), entry.metadata()?);
            if self.is_unused_placeholder(&inner)? {
                // It stays as it is.
            } else if meta.is_dir() {
                self.subfolder(&inner, &meta, opaque)?;
            } else if meta.is_file() {
                self.file(&inner, &meta)?;
            } else if meta.is_symlink() {
                let target = entry.path().read_link()?;
                if self.find(&inner)?.link_target()?.as_ref() != Some(&target) {
                    self.put(&inner, Node::Link(target))?;
                }
            } else if is_whiteout(&meta) {
                self.remove(&inner)?;
            }
            present.insert(inner);
        }
        // What was staged and is then deleted in the view leaves no whiteout.
        let path = folder.canonical.join(inner);
        let candidates = match (hides_existing, opaque) {
            (true, _) => Vec::new(),
            (_, true) => self.list(inner)?,
            (_, false) => {
                let nodes = folder.transaction.nodes();
                let children = nodes.below(&path).filter(|(child, (node, number))| {
                    let is_in_view = !matches!(node, Node::File(file) if file.is_unwritten().unwrap_or(true));
                    child.parent() == Some(&path) && *number <= self.overlay.exported && is_in_view
                });
                children.filter_map(|(child, _)| Some(inner.join(child.file_name()?))).collect()
            }
        };
        candidates.iter().filter(|entry| !present.contains(*entry)).try_for_each(|entry| self.remove(entry))
    }

    fn subfolder(&self, inner: &Path, meta: &Metadata, in_opaque: bool) -> io::Result<()> {
        let (folder, upper, mode) = (&self.overlay.folder, self.overlay.upper.join(inner), meta.mode() & 0o7777);
        let found = self.find(inner)?;
        if found.kind() != Some(Entry::Folder) {
            self.remove(inner)?;
            (self.before_change)(inner);
            let (path, nodes) = (folder.canonical.join(inner), &mut *folder.transaction.nodes());
            let new = NewFolder { opaque: nodes.get(&path).is_some(), mode: Some(mode), implied: false };
            folder.put(nodes, &path, Some(Node::Folder(new)));
        } else if found.mode()?.is_some_and(|known| known != mode) && !self.overlay.hides_existing {
            self.change(inner, |nodes, path| folder.set_mode_of(nodes, path, found, mode))?;
        }
        if self.is_last && mode & 0o700 != 0o700 {
            system::set_mode(&upper, 0o700)?;
        }
        self.folder(inner, in_opaque || is_opaque(&upper))
    }

    fn file(&self, inner: &Path, meta: &Metadata) -> io::Result<()> {
        let (folder, upper) = (&self.overlay.folder, self.overlay.upper.join(inner));
        let found = self.find(inner)?;
        let (known, real) = match &found {
            Found::Real(real, ..) => (Some(real.path.clone()), Some(real.path.clone())),
            Found::File(file) => (Some(file.slot.clone()), file.rewrites.clone()),
            _ => (None, None),
        };
        if let Some(known) = known
            && metadata(&known)?.is_some_and(|own| Stamp::of(&own).is_like(&Stamp::of(meta)))
            && have_same_bytes(&known, &upper)?
        {
            let mode = meta.mode() & 0o7777;
            if found.mode()? == Some(mode) {
                return Ok(());
            }
            return self.change(inner, |nodes, path| folder.set_mode_of(nodes, path, found, mode));
        }
        let slot = folder.transaction.new_slot()?;
        if self.is_last { fs::rename(&upper, &slot) } else { system::copy_tree(&upper, &slot) }?;
        for name in ATTRIBUTES {
            // Most files have none.
            let _ = rustix::fs::removexattr(&slot, name);
        }
        let rewrites = real.filter(|_| (self.is_written_in_place)(inner));
        let creator = folder.transaction.scope_id();
        self.put(inner, Node::File(Arc::new(StagedFile { slot, rewrites, appending: Mutex::default(), creator })))
    }
}
