//! One zip of a library, made while it is in use. Secrets and the signing key are not in it.

use std::path::Path;

use serde::Serialize;
use toolcrib_format::Bundle;
use toolcrib_library::{Error, ErrorCode, Result};
use ts_rs::TS;
use zip::write::SimpleFileOptions;

use crate::Workbench;

pub(crate) const DATABASE: &str = "library.db";
pub(crate) const FILES: [&str; 3] = ["config.toml", "skills", "profiles"];

#[derive(Debug, Serialize, TS)]
pub struct Backup {
    pub path: String,
    pub warnings: Vec<String>,
}

fn add(zip: &mut zip::ZipWriter<&std::fs::File>, path: &Path, name: &str) -> Result<()> {
    if path.is_dir() && !path.is_symlink() {
        for entry in path.read_dir().map_err(Error::at(path))? {
            let entry = entry.map_err(Error::at(path))?;
            let own = entry.file_name().to_string_lossy().into_owned();
            if !Bundle::ignores(&own) {
                add(zip, &entry.path(), &format!("{name}/{own}"))?;
            }
        }
    } else if path.is_file() && (!path.is_symlink() || !name.contains('/')) {
        let mut file = std::fs::File::open(path).map_err(Error::at(path))?;
        let options = SimpleFileOptions::default().large_file(file.metadata()?.len() > 1 << 31);
        zip.start_file(name, options).map_err(std::io::Error::from)?;
        std::io::copy(&mut file, zip)?;
    }
    Ok(())
}

impl Workbench {
    /// `target` is a new `.zip` file, or a folder to make one in, which is made if need be.
    pub fn backup(&self, target: &Path) -> Result<Backup> {
        self.authority()?;
        let names_zip = target.to_string_lossy().to_lowercase().ends_with(".zip");
        let target = &self.library().typed_path(target);
        let dated = || target.join(jiff::ZonedDateTime::now().strftime("toolcrib-%Y-%m-%d-%H%M%S.zip").to_string());
        if !names_zip && !target.is_file() {
            std::fs::create_dir_all(target).map_err(Error::at(target))?;
        } else if target.is_file() {
            let taken =
                Error::new(ErrorCode::Refused, "is there already, and a backup replaces no file").in_file(target);
            return Err(taken.hint("Name a new file, or a folder for a dated one."));
        }
        let mut warnings = Vec::new();
        if self.library().read(|db| Ok(db.live_count()?))? == 0 {
            warnings.push(format!("The library in {} has no live tool.", self.library().home().path().display()));
        }
        let target = std::path::absolute(if target.is_dir() { dated() } else { target.to_owned() })?;
        let folder = target.parent().unwrap_or(&target);
        let scratch = tempfile::tempdir_in(folder).map_err(Error::at(folder))?;
        let file = tempfile::NamedTempFile::new_in(scratch.path())?;
        let mut zip = zip::ZipWriter::new(file.as_file());
        {
            // No version goes live between the two.
            let _lock = self.reviews().lock_folders()?;
            self.library().store().copy_to(&scratch.path().join(DATABASE))?;
            FILES.iter().try_for_each(|name| add(&mut zip, &self.library().home().path().join(name), name))?;
        }
        add(&mut zip, &scratch.path().join(DATABASE), DATABASE)?;
        zip.finish().map_err(std::io::Error::from)?.sync_all()?;
        file.persist_noclobber(&target).map_err(|error| Error::from(error.error).in_file(&target))?;
        Ok(Backup { path: target.to_string_lossy().into_owned(), warnings })
    }
}
