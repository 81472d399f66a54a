//! Unpacks a zip into a scratch folder. Nothing in it can name a place outside.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use toolcrib_library::{Error, ErrorCode, Result, read_bounded, skill_file};

use super::Refused;

pub(crate) const MAX_ENTRIES: usize = 200_000;

const LONGEST_LINK: u64 = 4096;
const LINKS_IN_A_ROW: usize = 8;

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
    let mut links = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index).map_err(damaged)?;
        // Some Windows programs write backslashes.
        let name = entry.name().map_err(damaged)?.replace('\\', "/");
        if name.ends_with('/') || name.starts_with("__MACOSX/") {
            continue;
        }
        let too_large = || invalid(format!("unpacks to more than the limit of {} MB", max_bytes >> 20));
        let leaves = name.starts_with('/') || name.contains('\0') || name.split('/').any(|part| part == "..");
        if leaves {
            refused.push(Refused { path: name, reason: "its name leads outside the archive".to_owned() });
            continue;
        }
        if cfg!(windows) && !name.split('/').all(toolcrib_system::is_windows_name) {
            refused.push(Refused { path: name, reason: "Windows allows no file of that name".to_owned() });
            continue;
        }
        if entry.is_symlink() {
            drop(entry);
            let mut target = String::new();
            zip.by_index(index)
                .map_err(damaged)?
                .take(LONGEST_LINK)
                .read_to_string(&mut target)
                .map_err(Error::at(archive))?;
            links.push((name, target));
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
    // A link is made a copy once no other link lies in what it leads to. So no real link is ever on the disk.
    let mut files_left = MAX_ENTRIES - zip.len();
    for _ in 0..LINKS_IN_A_ROW {
        let names: BTreeSet<PathBuf> = links.iter().map(|(name, _)| folder.join(name)).collect();
        let mut waiting = Vec::new();
        for (name, written) in links {
            let (link, target) = (folder.join(&name), link_target(folder, &name, &written));
            let holds_links =
                |target: &PathBuf| names.range(target.clone()..).next().is_some_and(|next| next.starts_with(target));
            match target.filter(|target| target.exists() && !holds_links(target) && !link.exists()) {
                Some(target) => copy_tree(&target, &link, &mut room, &mut files_left)
                    .map_err(|error| invalid(format!("{name}: {error}")))?,
                None => waiting.push((name, written)),
            }
        }
        links = waiting;
    }
    refused.extend(
        links
            .into_iter()
            .map(|(path, _)| Refused { path, reason: "it is a link to nothing within the archive".to_owned() }),
    );
    for file in broken {
        let mut inside = file.ancestors().take_while(|above| above.starts_with(folder));
        if let Some(skill) = inside.find(|above| skill_file(above).is_some()) {
            std::fs::remove_dir_all(skill).and_then(|()| std::fs::create_dir(skill))?;
        } else if file.is_file() {
            std::fs::remove_file(&file)?;
        }
    }
    Ok(refused)
}

/// Where a link of the archive leads, if that is within it and could be part of a skill.
fn link_target(folder: &Path, link: &str, target: &str) -> Option<PathBuf> {
    let mut parts: Vec<&str> = link.split('/').collect();
    parts.pop();
    if target.starts_with('/') || target.contains(['\\', ':', '\0']) {
        return None;
    }
    for part in target.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ if toolcrib_format::Bundle::ignores(part) => return None,
            _ => parts.push(part),
        }
    }
    Some(folder.join(parts.join("/")))
}

fn copy_tree(from: &Path, to: &Path, bytes_left: &mut u64, files_left: &mut usize) -> std::io::Result<()> {
    let too_large = || std::io::Error::other("the copies of its links are over the limit of size");
    *files_left = files_left.checked_sub(1).ok_or_else(too_large)?;
    if from.is_file() {
        *bytes_left = bytes_left.checked_sub(from.metadata()?.len()).ok_or_else(too_large)?;
        std::fs::create_dir_all(to.parent().unwrap_or(to))?;
        return std::fs::copy(from, to).map(drop);
    }
    for entry in from.read_dir()? {
        let entry = entry?;
        copy_tree(&entry.path(), &to.join(entry.file_name()), bytes_left, files_left)?;
    }
    Ok(())
}
