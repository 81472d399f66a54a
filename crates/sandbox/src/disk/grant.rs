//! One granted folder or file, and how it is opened on the real disk.

use std::io;
use std::path::Path;
use std::sync::OnceLock;

use toolcrib_format::{FolderRule, Permission, PermissionKind, Places, credentials};

use super::real::RealFolder;

pub(crate) struct Grant {
    /// Absolute, as tools see it.
    pub path: String,
    pub writable: bool,
    pub(super) permission: Permission,
    folder: OnceLock<RealFolder>,
    /// For a single file: the folder that holds it, and its name there.
    file: OnceLock<(RealFolder, String)>,
}

impl Grant {
    /// None for a rule that comes to `/` or the whole home folder here.
    pub(super) fn new(kind: PermissionKind, rule: &FolderRule, places: &Places) -> Option<Self> {
        let path = places.expand(rule.as_str());
        if places.too_wide(&path) || rule.as_str().starts_with("$PROJECT") && places.too_wide(&places.project) {
            return None;
        }
        let (writable, permission) = (kind == PermissionKind::Write, Permission::new(kind, rule));
        Some(Self { path, writable, permission, folder: OnceLock::new(), file: OnceLock::new() })
    }

    /// Whether its name is that of a file, such as `report.csv`. This decides only while nothing is there yet.
    pub fn is_named_like_a_file(&self) -> bool {
        let extension = Path::new(&self.path).extension().and_then(|extension| extension.to_str()).unwrap_or_default();
        let is_usual = (2..=7).contains(&extension.len())
            && extension.starts_with(|c: char| c.is_ascii_alphabetic())
            && extension.chars().all(|c| c.is_ascii_alphanumeric());
        is_usual || credentials::is_credential(&self.path)
    }

    /// Whether the granted path itself is a file on the real disk, or would be made as one.
    pub fn is_real_file(&self) -> bool {
        if self.folder.get().is_some() {
            return false;
        }
        Places::on_host(&self.path).metadata().map_or_else(|_| self.is_named_like_a_file(), |found| !found.is_dir())
    }

    pub(super) fn open_folder(&self, create: bool) -> io::Result<&RealFolder> {
        if let Some(folder) = self.folder.get() {
            return Ok(folder);
        }
        let folder = RealFolder::open(&Places::on_host(&self.path), create)?;
        Ok(self.folder.get_or_init(|| folder))
    }

    pub(super) fn open_file(&self) -> io::Result<(&RealFolder, &str)> {
        if self.file.get().is_none() {
            let path = Places::on_host(&self.path);
            let path = path.canonicalize().unwrap_or(path);
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
            let _ = self.file.set((RealFolder::open(folder, self.writable)?, name.to_string_lossy().into_owned()));
        }
        let (folder, name) = self.file.get().ok_or(io::ErrorKind::NotFound)?;
        Ok((folder, name))
    }
}
