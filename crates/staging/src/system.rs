//! What differs between operating systems, and copying that keeps a file's mode and date.

use std::ffi::OsString;
use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

#[cfg(unix)]
pub(crate) use unix::*;
#[cfg(not(unix))]
pub(crate) use windows::*;

#[cfg(unix)]
mod unix {
    use super::*;

    const INHERITS_GROUP: u32 = 0o2000;

    pub fn mode(meta: &Metadata) -> Option<u32> {
        Some(meta.mode() & 0o7777)
    }

    pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
        std::fs::set_permissions(path, PermissionsExt::from_mode(mode))
    }

    pub fn changed(meta: &Metadata) -> i128 {
        i128::from(meta.ctime()) * 1_000_000_000 + i128::from(meta.ctime_nsec())
    }

    /// The same for each name of one file.
    pub fn identity(meta: &Metadata) -> Option<(u64, u64)> {
        Some((meta.dev(), meta.ino()))
    }

    pub fn check_writable(path: &Path) -> io::Result<()> {
        Ok(rustix::fs::access(path, rustix::fs::Access::WRITE_OK)?)
    }

    pub fn make_link(target: &Path, at: &Path) -> io::Result<()> {
        std::os::unix::fs::symlink(target, at)
    }

    /// Whether a rename can go from one of these folders to the other.
    pub fn on_same_mount(one: &Path, other: &Path) -> io::Result<bool> {
        // Two mounts may share a device. Linux compares them before it looks for the file, and there is none.
        const NOTHING: &str = ".toolcrib-no-such-file";
        let crosses = |error: io::Error| error.kind() == io::ErrorKind::CrossesDevices;
        Ok(one.metadata()?.dev() == other.metadata()?.dev()
            && !std::fs::rename(one.join(NOTHING), other.join(NOTHING)).is_err_and(crosses))
    }

    /// Gives `new` the owner of the file at `path`, and says whether nothing else would be lost if it took that
    /// file's place: other names, extended attributes, or an access list.
    pub fn can_replace(path: &Path, old: &Metadata, new: &Path) -> io::Result<bool> {
        let mut names = [0; 1024];
        let has_attributes = match rustix::fs::listxattr(path, &mut names[..]) {
            Ok(length) => names[..length].split(|byte| *byte == 0).any(is_own_attribute),
            Err(error) => error == rustix::io::Errno::RANGE,
        };
        if old.nlink() > 1 || has_attributes || path.parent().is_some_and(|folder| check_writable(folder).is_err()) {
            return Ok(false);
        }
        let own = new.metadata()?;
        let has_owner = (own.uid(), own.gid()) == (old.uid(), old.gid());
        Ok(has_owner || std::os::unix::fs::chown(new, Some(old.uid()), Some(old.gid())).is_ok())
    }

    /// The system gives the others to each new file.
    fn is_own_attribute(name: &[u8]) -> bool {
        !matches!(name, b"" | b"security.selinux" | b"com.apple.provenance")
    }

    /// Gives a new file the group that it would have had if it had been made in `folder`.
    pub fn adopt_group(folder: &Metadata, new: &Path) {
        if folder.mode() & INHERITS_GROUP != 0 {
            // This fails for a group that the user is not in, and the file is of use without it.
            let _ = std::os::unix::fs::lchown(new, None, Some(folder.gid()));
        }
    }
}

#[cfg(not(unix))]
mod windows {
    use super::*;

    pub fn mode(_: &Metadata) -> Option<u32> {
        None
    }

    pub fn set_mode(_: &Path, _: u32) -> io::Result<()> {
        Ok(())
    }

    pub fn changed(_: &Metadata) -> i128 {
        0
    }

    pub fn identity(_: &Metadata) -> Option<(u64, u64)> {
        None
    }

    pub fn check_writable(path: &Path) -> io::Result<()> {
        let meta = path.metadata()?;
        if meta.is_file() && meta.permissions().readonly() {
            Err(io::ErrorKind::PermissionDenied.into())
        } else {
            Ok(())
        }
    }

    pub fn make_link(target: &Path, at: &Path) -> io::Result<()> {
        std::os::windows::fs::symlink_file(target, at)
    }

    pub fn on_same_mount(one: &Path, other: &Path) -> io::Result<bool> {
        let one = toolcrib_system::without_verbatim_prefix(one);
        let other = toolcrib_system::without_verbatim_prefix(other);
        Ok(one.components().next() == other.components().next())
    }

    /// A file's access list and its streams would be lost, so it is written in place.
    pub fn can_replace(_: &Path, _: &Metadata, _: &Path) -> io::Result<bool> {
        Ok(false)
    }

    pub fn adopt_group(_: &Metadata, _: &Path) {}
}

/// The name that the disk has for `path`, if that is not the name written. The disks of macOS and Windows ignore
/// case, and Windows also answers to short names, such as `ENV~1` for `.env`.
pub(crate) fn stored_name(path: &Path) -> Option<OsString> {
    if cfg!(target_os = "linux") || path.is_symlink() {
        return None;
    }
    let real = path.canonicalize().ok()?;
    let (written, stored) = (path.file_name()?, real.file_name()?);
    // macOS may answer with another hard link to the file.
    let is_alias = cfg!(windows) || written.to_string_lossy().to_lowercase() == stored.to_string_lossy().to_lowercase();
    (is_alias && stored != written).then(|| stored.to_owned())
}

/// Copies `length` bytes from `offset` on, to where `to` stands.
pub(crate) fn copy_range(mut from: &File, offset: u64, length: u64, mut to: &File) -> io::Result<()> {
    from.seek(SeekFrom::Start(offset))?;
    io::copy(&mut from.take(length), &mut to).map(drop)
}

/// Writes the bytes and the date of `from` into `to`, which is made if it is not there.
pub(crate) fn copy_content(from: &Path, to: &Path) -> io::Result<()> {
    let (source, target) = (File::open(from)?, File::create(to)?);
    copy_range(&source, 0, u64::MAX, &target)?;
    // Only a file's owner may date it.
    let _ = target.set_modified(source.metadata()?.modified()?);
    Ok(())
}

/// Copies a file, a link or a whole folder, with modes and dates.
pub(crate) fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    let meta = from.symlink_metadata()?;
    if meta.is_symlink() {
        return make_link(&from.read_link()?, to);
    }
    if meta.is_dir() {
        std::fs::create_dir(to)?;
        for entry in from.read_dir()? {
            let name = entry?.file_name();
            copy_tree(&from.join(&name), &to.join(&name))?;
        }
    } else if meta.is_file() {
        copy_content(from, to)?;
    } else {
        return Ok(());
    }
    mode(&meta).map_or(Ok(()), |mode| set_mode(to, mode))
}

/// Deletes whatever is at a path, if anything is, folders that their owner may not enter included.
pub(crate) fn remove_tree(path: &Path) -> io::Result<()> {
    match crate::stamp::metadata(path)? {
        Some(meta) if meta.is_dir() => {
            if mode(&meta).is_some_and(|mode| mode & 0o700 != 0o700) {
                set_mode(path, 0o700)?;
            }
            path.read_dir()?.try_for_each(|entry| remove_tree(&entry?.path()))?;
            std::fs::remove_dir(path)
        }
        // Windows deletes a link to a folder as it does a folder.
        Some(meta) if cfg!(windows) && meta.is_symlink() => {
            std::fs::remove_dir(path).or_else(|_| std::fs::remove_file(path))
        }
        Some(_) => std::fs::remove_file(path),
        None => Ok(()),
    }
}

/// The bytes of all the files at and below a path.
pub(crate) fn tree_size(path: &Path) -> u64 {
    let entries = walkdir::WalkDir::new(path).follow_root_links(false).into_iter().flatten();
    entries.filter_map(|entry| entry.metadata().ok()).filter(Metadata::is_file).map(|meta| meta.len()).sum()
}
