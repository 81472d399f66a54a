//! A job's grants as the kernel is told them: real paths, each with what stays closed inside it.

use std::io;
use std::path::{Path, PathBuf};

use toolcrib_format::Places;
use toolcrib_format::credentials::{is_credential, is_git_config, is_git_hook};
use toolcrib_system::RealPath;

use crate::disk::{Disk, Grant, with_slashes};

#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "Seatbelt needs only some of it"))]
pub(super) struct RealGrant {
    /// Where the tool sees it.
    pub path: PathBuf,
    pub canonical: PathBuf,
    pub is_file: bool,
    pub writable: bool,
    /// Relative to the grant.
    pub closed: Vec<(PathBuf, Closed)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Closed {
    /// One of Toolcrib's own folders.
    Folder,
    Credentials,
    GitConfig,
    ReadOnly,
}

/// The grants that can be given, outermost first. A path to write that is not there is made, unless it is to be `staged`.
pub(super) fn resolve(disk: &Disk, staged: bool) -> io::Result<Vec<RealGrant>> {
    let mut grants: Vec<&Grant> = disk.grants.iter().collect();
    grants.sort_by_key(|grant| (grant.path.len(), grant.writable));
    let mut resolved = Vec::new();
    for grant in grants {
        let path = Places::on_host(&grant.path);
        if disk.is_off_limits(&path, false) || disk.is_off_limits(&path.future_real_path(), false) {
            continue;
        }
        if grant.writable && !staged && !path.exists() {
            create(&path, grant.is_named_like_a_file())?;
        }
        let is_file = grant.is_real_file();
        let staged_place = || match is_file {
            true => grant
                .open_file()
                .ok()
                .filter(|(folder, name)| grant.writable || folder.stat(name).is_ok())
                .map(|(folder, name)| folder.canonical.join(name)),
            false => grant.open_folder(grant.writable).ok().map(|folder| folder.canonical.clone()),
        };
        let Some(canonical) = path.canonicalize().ok().or_else(|| staged.then(staged_place)?) else { continue };
        let names_credential = is_file && is_credential(&grant.path);
        let leads_to_credential = is_file && is_credential(&with_slashes(&canonical)) && !names_credential;
        if disk.holds_home(&canonical) || disk.is_off_limits(&canonical, false) || leads_to_credential {
            continue;
        }
        // A grant to read lies over one to write, unless it opens what that one leaves closed.
        let inherits = !names_credential && !is_git_hook(&grant.path) && disk.grant_for(&grant.path, true).is_some();
        let writable = grant.writable || inherits;
        let closed = find_closed(disk, &canonical, writable, staged)?;
        resolved.push(RealGrant { path, canonical, is_file, writable, closed });
    }
    Ok(resolved)
}

fn create(path: &Path, as_file: bool) -> io::Result<()> {
    let Some(folder) = path.parent().filter(|_| as_file) else { return std::fs::create_dir_all(path) };
    std::fs::create_dir_all(folder)?;
    std::fs::File::options().create(true).append(true).open(path).map(drop)
}

/// The kernel takes paths and not patterns, so the whole folder is searched before each call.
fn find_closed(disk: &Disk, root: &Path, writable: bool, staged: bool) -> io::Result<Vec<(PathBuf, Closed)>> {
    let mut closed = Vec::new();
    let mut entries = walkdir::WalkDir::new(root).into_iter();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            // It has gone, or the tool cannot list it either.
            Err(error) if error.io_error().is_some_and(is_unreachable) => continue,
            Err(error) => return Err(error.into()),
        };
        let (path, is_folder) = (with_slashes(entry.path()), entry.file_type().is_dir());
        if is_folder && writable && entry.file_name() == ".git" {
            // Only what is there can be closed. Where this fails, the tool could not make it either.
            let hooks = entry.path().join("hooks");
            if !staged {
                let _ = std::fs::create_dir(hooks);
            } else if !hooks.exists() {
                closed.push((hooks.strip_prefix(root).map_err(io::Error::other)?.to_owned(), Closed::ReadOnly));
            }
        }
        let how = if entry.depth() == 0 || entry.path_is_symlink() {
            continue;
        } else if is_folder && disk.is_off_limits(entry.path(), false) {
            Closed::Folder
        } else if !is_folder && is_credential(&path) {
            if is_git_config(&path) { Closed::GitConfig } else { Closed::Credentials }
        } else if writable && is_hook_to_close(root, &entry, &path) {
            Closed::ReadOnly
        } else {
            continue;
        };
        if is_folder {
            entries.skip_current_dir();
        }
        closed.push((entry.path().strip_prefix(root).map_err(io::Error::other)?.to_owned(), how));
    }
    Ok(closed)
}

fn is_unreachable(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied)
}

fn is_hook_to_close(root: &Path, entry: &walkdir::DirEntry, path: &str) -> bool {
    let is_repository = entry.file_type().is_dir() && entry.file_name().eq_ignore_ascii_case(".git");
    is_git_hook(path) && !is_repository && !root.ends_with("hooks")
}
