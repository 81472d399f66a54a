//! Reads files within a limit, and replaces them whole.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use toolcrib_system::RealPath;

use crate::{Error, ErrorCode, Result};

/// It must never be opened as a plain file: closing that would drop every lock that SQLite holds on it in this process.
pub fn is_a_librarys_database(path: &Path) -> bool {
    path.real_path().is_ok_and(|path| {
        path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("library.db"))
            && path.with_file_name("locks").is_dir()
    })
}

/// Reads one byte past `limit`, so that whoever parses it can refuse it.
pub fn read_bounded(path: &Path, limit: usize) -> Result<Vec<u8>> {
    if is_a_librarys_database(path) {
        return Err(Error::new(ErrorCode::InvalidInput, "is a Toolcrib library's database").in_file(path));
    }
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes)).map_err(Error::at(path))?;
    Ok(bytes)
}

/// Begins the name of a file that is still being written.
pub const UNFINISHED: &str = ".tmp-toolcrib-";

/// Replaces a file whole or not at all, through a link if it is one. It keeps its mode; a new one is private if `private`.
pub fn replace_file(path: &Path, bytes: &[u8], private: bool) -> Result<()> {
    let target = path.real_path().unwrap_or_else(|_| path.to_owned());
    let replace = || {
        let folder = target.parent().unwrap_or(&target);
        std::fs::create_dir_all(folder)?;
        let mut builder = tempfile::Builder::new();
        builder.prefix(UNFINISHED);
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if private { 0o600 } else { 0o666 }));
        let mut file = builder.tempfile_in(folder)?;
        if let Ok(old) = target.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        // A skill's files can be written again from the store. Settings and secrets cannot.
        if private {
            file.as_file().sync_all()?;
        }
        file.persist(&target).map(drop).map_err(|error| error.error)
    };
    replace().map_err(Error::at(path))
}

/// For files that are taken whole or not at all: settings, secrets, and other programs' files.
pub fn read_whole(path: &Path) -> std::io::Result<Vec<u8>> {
    const LIMIT: u64 = 128 << 20;
    let mut bytes = Vec::new();
    match File::open(path)?.take(LIMIT + 1).read_to_end(&mut bytes)? as u64 {
        ..=LIMIT => Ok(bytes),
        _ => Err(std::io::Error::other(format!("is over the limit of {} MB", LIMIT >> 20))),
    }
}

/// Changes whenever the file does. None if there is no such file.
pub(crate) type Stamp = Option<(std::time::SystemTime, u64)>;

pub(crate) fn stamp(path: &Path) -> Result<Stamp> {
    match path.metadata().and_then(|found| Ok((found.modified()?, found.len()))) {
        Ok(stamp) => Ok(Some(stamp)),
        // A link that leads nowhere is a file that cannot be read, and not one that was never written.
        Err(error) if error.kind() == std::io::ErrorKind::NotFound && !path.is_symlink() => Ok(None),
        Err(error) => Err(Error::from(error).in_file(path)),
    }
}
