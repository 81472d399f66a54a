//! One granted folder or file, and how it is opened on the real disk.

use std::io;
use std::path::Path;
use std::sync::OnceLock;
use toolcrib_staging::{Folder, Transaction};

use toolcrib_format::{FolderRule, Permission, PermissionKind, Places, credentials};

pub(crate) struct Grant {
    /// Absolute, as tools see it.
    pub path: String,
    pub writable: bool,
    /// It opens no file that is there already.
    pub only_creates: bool,
    transaction: Transaction,
    pub(super) permission: Permission,
    folder: OnceLock<Folder>,
    /// For a single file: the folder that holds it, and its name there.
    file: OnceLock<(Folder, String)>,
}

impl Grant {
    /// None for a rule that comes to `/` or the whole home folder here.
    pub(super) fn new(
        kind: PermissionKind,
        rule: &FolderRule,
        places: &Places,
        transaction: &Transaction,
    ) -> Option<Self> {
        let path = places.expand(rule.as_str());
        if places.too_wide(&path) || rule.as_str().starts_with("$PROJECT") && places.too_wide(&places.project) {
            return None;
        }
        Some(Self {
            path,
            writable: kind != PermissionKind::Read,
            only_creates: kind == PermissionKind::Create,
            transaction: transaction.clone(),
            permission: Permission::new(kind, rule),
            folder: OnceLock::new(),
            file: OnceLock::new(),
        })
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

    pub fn open_folder(&self, create: bool) -> io::Result<&Folder> {
        if let Some(folder) = self.folder.get() {
            return Ok(folder);
        }
        let folder = Folder::open(&Places::on_host(&self.path), create, &self.transaction)?;
        Ok(self.folder.get_or_init(|| folder))
    }

    pub fn open_file(&self) -> io::Result<(&Folder, &str)> {
        if self.file.get().is_none() {
            let path = Places::on_host(&self.path);
            let path = path.canonicalize().unwrap_or(path);
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
            let _ = self
                .file
                .set((Folder::open(folder, self.writable, &self.transaction)?, name.to_string_lossy().into_owned()));
        }
        let (folder, name) = self.file.get().ok_or(io::ErrorKind::NotFound)?;
        Ok((folder, name))
    }
}
