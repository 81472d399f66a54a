//! A native tool's folders as overlay mounts, so that what it and its child programs write is staged.

use std::cell::RefCell;
use std::io::{self, Read};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use toolcrib_format::credentials::is_credential;
use toolcrib_format::{CallError, codes};
use toolcrib_staging::{Folder, Opening, Overlay};

use crate::disk::with_slashes;
use crate::failed;
use crate::host::Host;
use crate::native::grants::RealGrant;

const CHUNK: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct Overlays {
    pub mounts: Vec<Mount>,
    copies: Vec<FileCopy>,
}

/// An outermost granted folder. The grants within it are bound from its overlay.
pub(crate) struct Mount {
    /// Where the tool sees it.
    pub path: PathBuf,
    folder: Folder,
    pub overlay: Overlay,
    /// What has to be there to be mounted on, each folder first, and whether it is a file.
    pub placeholders: Vec<(PathBuf, bool)>,
}

/// A granted file in no such folder, of which the process gets a copy.
struct FileCopy {
    path: String,
    folder: Folder,
    name: String,
    copy: PathBuf,
    /// The copy's size and its time of change, when it was last read or written here.
    seen: (u64, i64, i64),
}

fn state_of(path: &Path) -> io::Result<(u64, i64, i64)> {
    path.metadata().map(|meta| (meta.len(), meta.ctime(), meta.ctime_nsec()))
}

impl Mount {
    /// Notes what is missing on the way to `inner`.
    fn need(&mut self, inner: &Path, is_file: bool) {
        let mut way: Vec<&Path> = inner.ancestors().filter(|part| *part != Path::new("")).collect();
        way.reverse();
        for part in way.into_iter().filter(|part| !self.overlay.lower.join(part).exists()) {
            if self.placeholders.iter().all(|(known, _)| known != part) {
                self.placeholders.push((part.to_owned(), is_file && part == inner));
            }
        }
    }
}

impl FileCopy {
    fn new(host: &Host, grant: &RealGrant) -> io::Result<Self> {
        let transaction = host.job.transaction.clone().unwrap_or_default();
        let (parent, name) =
            grant.canonical.parent().zip(grant.canonical.file_name()).ok_or(io::ErrorKind::NotFound)?;
        let (folder, name) = (Folder::open(parent, grant.writable, &transaction)?, name.to_string_lossy().into_owned());
        let copy = transaction.new_slot()?;
        let target = toolcrib_staging::OpenFile::from(std::fs::File::create(&copy)?);
        if let Ok(stat) = folder.stat(&name) {
            let source = folder.open_file(&name, Opening::default())?;
            for offset in (0..stat.size).step_by(CHUNK) {
                target.write_at(None, &source.read_at(offset, CHUNK)?)?;
            }
            target.as_real().zip(stat.modified).map_or(Ok(()), |(file, time)| file.set_modified(time))?;
            stat.mode.map_or(Ok(()), |mode| std::fs::set_permissions(&copy, PermissionsExt::from_mode(mode)))?;
        }
        Ok(Self { path: with_slashes(&grant.path), seen: state_of(&copy)?, folder, name, copy })
    }

    /// Stages the copy, if the process has written it.
    fn import(&mut self, before_change: &dyn Fn(&str, &Folder, &str)) -> io::Result<()> {
        if std::mem::replace(&mut self.seen, state_of(&self.copy)?) == self.seen {
            return Ok(());
        }
        before_change(&self.path, &self.folder, &self.name);
        let how = Opening { write: true, create: true, truncate: true, exclusive: false };
        let (mut source, target) = (std::fs::File::open(&self.copy)?, self.folder.open_file(&self.name, how)?);
        let mut chunk = vec![0; CHUNK];
        while let count @ 1.. = source.read(&mut chunk)? {
            target.write_at(None, &chunk[..count])?;
        }
        Ok(())
    }
}

/// Whether this is a SQLite database that has a journal or a log beside it, or is one of those.
fn is_open_database(real: &Path) -> bool {
    let name = real.to_string_lossy();
    let database = ["-wal", "-shm", "-journal"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(&name);
    let mut start = [0; 15];
    ["-wal", "-journal"].iter().any(|suffix| Path::new(&format!("{database}{suffix}")).exists())
        && std::fs::File::open(database).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"SQLite format 3"
}

impl Overlays {
    /// Also answers with where each of `grants` is to be bound from.
    pub fn new(host: &Host, grants: &[RealGrant]) -> io::Result<(Self, Vec<PathBuf>)> {
        let transaction = host.job.transaction.clone().unwrap_or_default();
        let hides = |grant: &RealGrant| {
            host.disk.grant_for(&with_slashes(&grant.path), false).is_some_and(|own| own.only_creates)
        };
        let mut own = Self::default();
        let mut hiding = Vec::new();
        let mut sources = vec![PathBuf::new(); grants.len()];
        let mut order: Vec<usize> = (0..grants.len()).collect();
        order.sort_by_key(|&at| &grants[at].canonical);
        for at in order {
            let grant = &grants[at];
            let holds = |(mount, is_hiding): &(&mut Mount, &bool)| {
                grant.canonical.starts_with(&mount.folder.canonical) && (!**is_hiding || hides(grant))
            };
            if let Some((mount, _)) = own.mounts.iter_mut().zip(&hiding).find(holds) {
                let inner = grant.canonical.strip_prefix(&mount.folder.canonical).map_err(io::Error::other)?.to_owned();
                mount.need(&inner, grant.is_file);
                sources[at] = mount.overlay.mount_point.join(inner);
            } else if grant.is_file {
                let has_changes = || {
                    Folder::open(grant.canonical.parent().unwrap_or(&grant.canonical), false, &transaction)
                        .is_ok_and(|folder| folder.has_changes())
                };
                if grant.writable || has_changes() {
                    own.copies.push(FileCopy::new(host, grant)?);
                }
                let copy = own.copies.last().filter(|copy| Path::new(&copy.path) == grant.path);
                sources[at] = copy.map_or(&grant.canonical, |copy| &copy.copy).clone();
            } else {
                let folder = Folder::open(&grant.canonical, grant.writable, &transaction)?;
                let holds_writable =
                    grants.iter().any(|inner| inner.writable && inner.canonical.starts_with(&grant.canonical));
                if !holds_writable && !folder.has_changes() && host.job.permissions.tools.is_empty() {
                    sources[at] = grant.canonical.clone();
                    continue;
                }
                let overlay = Overlay::new(&folder, hides(grant))?;
                sources[at] = overlay.mount_point.clone();
                own.mounts.push(Mount { path: grant.path.clone(), folder, overlay, placeholders: Vec::new() });
                hiding.push(hides(grant));
            }
        }
        for mount in &mut own.mounts {
            for grant in grants {
                let Ok(inner) = grant.path.strip_prefix(&mount.path).map(Path::to_owned) else { continue };
                mount.need(&inner, grant.is_file);
                let hooks = grant.closed.iter().filter(|(path, _)| path.ends_with("hooks") && !hides(grant));
                hooks.for_each(|(path, _)| mount.need(&inner.join(path), false));
            }
        }
        Ok((own, sources))
    }

    /// Whether the process finds this grant's folder empty.
    pub fn is_hidden(&self, grant: &RealGrant, source: &Path) -> bool {
        self.mounts.iter().any(|mount| {
            source.starts_with(&mount.overlay.mount_point) && !grant.canonical.starts_with(&mount.overlay.lower)
        })
    }

    /// Brings the process's folders up to the staged changes. `root` leads to its root folder.
    pub fn export(&mut self, root: &Path) -> io::Result<()> {
        let view = |path: &Path| root.join(path.strip_prefix("/").unwrap_or(path));
        self.mounts.iter_mut().try_for_each(|mount| mount.overlay.export(&view(&mount.path)))
    }

    /// Stages what the process has written, and holds that to its grants.
    pub fn import(&mut self, host: &Host, is_last: bool) -> Result<(), CallError> {
        let refusal = RefCell::new(None);
        let before_change = |path: &str, folder: &Folder, rest: &str| {
            host.disk.watch_real(path, folder, rest);
            let existed = host.disk.existed_at_first(path).unwrap_or_else(|| folder.stat(rest).is_ok());
            let mut checked = host.disk.check_change(path, existed);
            if existed && is_open_database(&folder.canonical.join(rest)) {
                let why = format!(
                    "{} belongs to a SQLite database that another program has open",
                    host.places.contract(path)
                );
                checked = Err(CallError::new(codes::FILE_CONFLICT, why).suggest("Change it with Python's sqlite3."));
            } else if existed
                && is_credential(path)
                && host.disk.grants.iter().all(|grant| grant.path != path)
                && folder.stat(rest).is_ok_and(|found| !found.directory)
            {
                checked = Err(host.disk.deny(path, true, true));
            }
            if let Err(error) = checked {
                refusal.borrow_mut().get_or_insert(error);
            }
        };
        let mut imported = self.copies.iter_mut().try_for_each(|copy| copy.import(&before_change));
        for Mount { path, folder, overlay, placeholders } in &mut self.mounts {
            let unused = |(inner, is_file): &&(PathBuf, bool)| {
                !is_file || overlay.upper.join(inner).metadata().is_ok_and(|meta| meta.len() == 0)
            };
            let unused: Vec<PathBuf> = placeholders.iter().filter(unused).map(|(inner, _)| inner.clone()).collect();
            let seen_as = |inner: &Path| with_slashes(&path.join(inner));
            let hear = |inner: &Path| before_change(&seen_as(inner), folder, &with_slashes(inner));
            // Python announces the files that it opens. Any other may have been renamed into its place.
            let is_rewritten = |inner: &Path| host.disk.was_announced(&seen_as(inner));
            imported = imported.and_then(|()| overlay.import(is_last, &unused, &hear, &is_rewritten));
        }
        imported.map_err(|error| failed(format!("its changes to files could not be staged: {error}")))?;
        refusal.into_inner().map_or(Ok(()), Err)
    }
}
