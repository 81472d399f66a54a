//! Unpacks a zip into a scratch folder. Nothing in it can name a place outside.

use std::io::Read;
use std::path::Path;

use toolcrib_format::SKILL_FILE;
use toolcrib_library::{Error, ErrorCode, Result, read_bounded};

use super::Refused;

pub(crate) const MAX_ENTRIES: usize = 200_000;

pub(crate) fn is_zip(path: &Path) -> bool {
    path.is_file() && read_bounded(path, 3).is_ok_and(|start| start.starts_with(b"PK"))
}

/// Answers with the entries that it left out. The size is counted as it is read, since an archive may lie about it.
pub(crate) fn unpack(archive: &Path, folder: &Path, max_bytes: u64) -> Result<Vec<Refused>> {
    let invalid = |why: String| Error::new(ErrorCode::InvalidInput, why).in_file(archive);
    let damaged = |error: zip::result::ZipError| invalid(format!("cannot be read as a zip: {error}"));
    let mut zip = zip::ZipArchive::new(std::fs::File::open(archive).map_err(Error::at(archive))?).map_err(damaged)?;
    if zip.len() > MAX_ENTRIES {
        return Err(invalid(format!("holds more than the limit of {MAX_ENTRIES} entries")));
    }
    let (mut refused, mut broken, mut room) = (Vec::new(), Vec::new(), max_bytes);
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index).map_err(damaged)?;
        // Some Windows programs write backslashes.
        let name = entry.name().map_err(damaged)?.replace('\\', "/");
        if name.ends_with('/') || name.starts_with("__MACOSX/") {
            continue;
        }
        let too_large = || invalid(format!("unpacks to more than the limit of {} MB", max_bytes >> 20));
        let leaves = name.starts_with('/')
            || name.contains('\0')
            || name.split('/').any(|part| part == ".." || cfg!(windows) && part.contains(':'));
        if leaves || entry.is_symlink() {
            refused.push(Refused {
                path: name,
                reason: if leaves { "its name leads outside the archive" } else { "it is a link" }.to_owned(),
            });
            continue;
        }
        if entry.size() > room {
            return Err(too_large());
        }
        drop(entry);
        let target = folder.join(&name);
        let written = std::fs::create_dir_all(target.parent().unwrap_or(folder)).and_then(|()| {
            let entry = zip.by_index(index).map_err(std::io::Error::other)?;
            std::io::copy(&mut entry.take(room + 1), &mut std::fs::File::create_new(&target)?)
        });
        room = room.checked_sub(target.metadata().map_or(0, |file| file.len())).ok_or_else(too_large)?;
        if let Err(error) = written {
            refused
                .push(Refused { path: name, reason: format!("{error}. It is left out, with any skill that holds it") });
            broken.push(target);
        }
    }
    for file in broken {
        let mut inside = file.ancestors().take_while(|above| above.starts_with(folder));
        if let Some(skill) = inside.find(|above| above.join(SKILL_FILE).is_file()) {
            std::fs::remove_dir_all(skill).and_then(|()| std::fs::create_dir(skill))?;
        } else if file.is_file() {
            std::fs::remove_file(&file)?;
        }
    }
    Ok(refused)
}
