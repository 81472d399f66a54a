//! Writes a skill's files to a folder.

use std::path::{Path, PathBuf};

use toolcrib_format::Bundle;

use crate::{Error, ErrorCode, Library, Result, read_folder, replace_file};

/// Writes one file of the skill in `root`. None removes the file, and the folders that this leaves empty.
pub fn put(path: &Path, bytes: Option<&[u8]>, root: &Path) -> Result<()> {
    let Some(bytes) = bytes else {
        std::fs::remove_file(path).map_err(Error::at(path))?;
        let _ =
            path.ancestors().skip(1).take_while(|folder| folder.starts_with(root)).try_for_each(std::fs::remove_dir);
        return Ok(());
    };
    // A link is replaced, not written through: it may lead anywhere.
    if let Some(link) = path.ancestors().take_while(|inner| *inner != root).find(|inner| inner.is_symlink()) {
        std::fs::remove_file(link).map_err(Error::at(link))?;
    }
    replace_file(path, bytes, false)
}

/// Modes are not stored, so a file that names its interpreter is made executable.
pub fn write_bundle(folder: &Path, bundle: &Bundle) -> Result<()> {
    for (path, bytes) in bundle.files() {
        let file = folder.join(path);
        replace_file(&file, bytes, false)?;
        #[cfg(unix)]
        if bytes.starts_with(b"#!") {
            std::fs::set_permissions(&file, std::os::unix::fs::PermissionsExt::from_mode(0o755))
                .map_err(Error::at(&file))?;
        }
    }
    Ok(())
}

/// The folder appears whole or not at all. One that is there is never written over.
pub fn write_new_folder(folder: &Path, bundle: &Bundle) -> Result<()> {
    if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        let taken =
            Error::new(ErrorCode::Refused, format!("{} is there already, and holds other files", folder.display()))
                .hint("Move it away, or choose another place.");
        return if read_folder(folder).is_ok_and(|there| there == *bundle) { Ok(()) } else { Err(taken) };
    }
    let parent = folder.parent().unwrap_or(folder);
    let staging =
        std::fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent)).map_err(Error::at(parent))?;
    let staged = staging.path().join("skill");
    write_bundle(&staged, bundle)?;
    let _ = std::fs::remove_dir(folder);
    std::fs::rename(staged, folder).map_err(Error::at(folder))
}

impl Library {
    /// Writes the live version's bytes to `folder/<skill>/`, and answers with that path.
    pub fn export(&self, name: &str, folder: &Path) -> Result<PathBuf> {
        let (skill, tool) = self.live(name)?;
        let target = std::path::absolute(self.typed_path(folder).join(skill.as_str()))?;
        write_new_folder(&target, &self.read(|db| Ok(db.bundle(&tool.digest)?))?).map(|()| target)
    }
}
