//! A granted folder on the real disk. Every path is opened relative to it, so `..` and links lead nowhere else.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cap_std::fs::{Dir, OpenOptions};

use super::{Entry, Handle, Opening, Snapshot, Stat};

#[derive(Clone)]
pub(crate) struct RealFolder {
    dir: Arc<Dir>,
    pub canonical: PathBuf,
}

fn relative(rest: &str) -> &Path {
    Path::new(if rest.is_empty() { "." } else { rest })
}

fn mode(meta: &cap_std::fs::Metadata) -> Option<u32> {
    #[cfg(unix)]
    return Some(cap_std::fs::MetadataExt::mode(meta) & 0o777);
    #[cfg(not(unix))]
    None
}

/// Whether cap-std refused a path for leaving the folder. The system's own refusals carry an error number.
pub(crate) fn led_outside(error: &io::Error) -> bool {
    error.kind() == ErrorKind::PermissionDenied && error.raw_os_error().is_none()
}

impl RealFolder {
    pub fn open(path: &Path, create: bool) -> io::Result<Self> {
        if create {
            std::fs::create_dir_all(path)?;
        }
        let canonical = path.canonicalize()?;
        Ok(Self { dir: Arc::new(Dir::open_ambient_dir(&canonical, cap_std::ambient_authority())?), canonical })
    }

    /// Opens a path as it is, such as another process's root, which has no canonical form here.
    pub fn open_unresolved(path: &Path) -> io::Result<Self> {
        Ok(Self {
            dir: Arc::new(Dir::open_ambient_dir(path, cap_std::ambient_authority())?),
            canonical: path.to_owned(),
        })
    }

    /// What is at a path now, with the bytes of a file of up to `most`. A link that leads nowhere counts as a file.
    pub fn snapshot(&self, rest: &str, most: u64) -> Option<Snapshot> {
        let Ok(stat) = self.stat(rest) else {
            return self.link_target(rest).map(|_| Snapshot::of_link());
        };
        let is_wanted = !stat.directory && !stat.special && stat.size <= most;
        let bytes = is_wanted.then(|| self.open_file(rest, Opening::default())?.read_at(0, most as usize));
        Some(Snapshot { stat, bytes: bytes.and_then(Result::ok) })
    }

    /// Where a path really is, after links. Its last parts need not exist.
    pub fn destination(&self, rest: &str) -> PathBuf {
        let mut path = PathBuf::from(rest);
        // A dangling link has no canonical form, yet writing through it makes its target.
        for _ in 0..40 {
            match self.dir.read_link(&path) {
                Ok(target) => path = path.parent().unwrap_or(Path::new("")).join(target),
                Err(_) => break,
            }
        }
        let known = path
            .ancestors()
            .find_map(|known| Some(self.dir.canonicalize(known).ok()?.join(path.strip_prefix(known).ok()?)));
        self.canonical.join(known.unwrap_or(path))
    }

    pub fn stat(&self, rest: &str) -> io::Result<Stat> {
        let meta = self.dir.metadata(relative(rest))?;
        Ok(Stat {
            directory: meta.is_dir(),
            size: meta.len(),
            special: !meta.is_dir() && !meta.is_file(),
            modified: meta.modified().ok().map(|time| time.into_std()),
            mode: mode(&meta),
        })
    }

    pub fn identity(&self, rest: &str) -> Option<(u64, u64)> {
        super::handle::identity(&self.dir.metadata(rest).ok()?)
    }

    pub fn link_target(&self, rest: &str) -> Option<String> {
        Some(self.dir.read_link_contents(rest).ok()?.to_string_lossy().into_owned())
    }

    pub fn list(&self, rest: &str) -> io::Result<Vec<(String, Entry)>> {
        let mut entries = Vec::new();
        for entry in self.dir.read_dir(relative(rest))? {
            let entry = entry?;
            let kind = match entry.file_type()? {
                kind if kind.is_dir() => Entry::Folder,
                kind if kind.is_file() => Entry::File,
                kind if kind.is_symlink() => Entry::Link,
                _ => Entry::Other,
            };
            entries.push((entry.file_name().to_string_lossy().into_owned(), kind));
        }
        entries.sort();
        Ok(entries)
    }

    pub fn open_file(&self, rest: &str, how: Opening) -> io::Result<Handle> {
        let mut options = OpenOptions::new();
        options.read(true).write(how.write).create(how.create).create_new(how.exclusive).truncate(how.truncate);
        // Opening a named pipe would otherwise block the host.
        #[cfg(unix)]
        cap_std::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
        let file = self.dir.open_with(relative(rest), &options)?.into_std();
        match file.metadata()? {
            meta if meta.is_file() => Ok(Handle::Real(Arc::new(file))),
            meta if meta.is_dir() => Err(ErrorKind::IsADirectory.into()),
            _ => Err(ErrorKind::Unsupported.into()),
        }
    }

    pub fn make_folder(&self, rest: &str) -> io::Result<()> {
        self.dir.create_dir(relative(rest))
    }

    pub fn remove(&self, rest: &str, folder: Option<bool>) -> io::Result<()> {
        match folder.unwrap_or_else(|| self.dir.symlink_metadata(rest).is_ok_and(|meta| meta.is_dir())) {
            true => self.dir.remove_dir(relative(rest)),
            false => self.dir.remove_file(relative(rest)),
        }
    }

    /// Takes away the rights that `wanted` lacks. It gives none but the owner's reading and writing.
    pub fn restrict(&self, rest: &str, wanted: u32) -> io::Result<()> {
        let meta = self.dir.metadata(relative(rest))?;
        let owners = if meta.is_dir() { 0o700 } else { 0o600 };
        mode(&meta).map_or(Ok(()), |now| self.change_mode(rest, now, wanted & (now | owners)))
    }

    fn change_mode(&self, rest: &str, now: u32, new: u32) -> io::Result<()> {
        #[cfg(unix)]
        if new != now {
            self.dir.set_permissions(relative(rest), cap_std::fs::PermissionsExt::from_mode(new))?;
        }
        Ok(())
    }

    /// Editors save by renaming a new file over the old. So a private file stays private, and a script can still be run.
    pub fn rename(&self, rest: &str, other: &Self, to: &str) -> io::Result<()> {
        let of_file = |dir: &Dir, path| mode(&dir.symlink_metadata(relative(path)).ok().filter(|meta| meta.is_file())?);
        let modes = of_file(&self.dir, rest).zip(of_file(&other.dir, to));
        self.dir.rename(relative(rest), &other.dir, relative(to))?;
        if let Some((moved, replaced)) = modes {
            let shared = moved & replaced & 0o666;
            // The rename is done, and some file systems keep no modes.
            let _ = other.change_mode(to, moved, shared | (moved | replaced) & (shared & 0o444) >> 2);
        }
        Ok(())
    }
}
