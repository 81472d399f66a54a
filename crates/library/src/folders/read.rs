//! Reads a skill's folder, without what tools and editors leave in it.

use std::fs::Metadata;
use std::path::{Path, PathBuf};

use toolcrib_format::{Bundle, Digest, Problem, SKILL_FILE};
use toolcrib_system::RealPath;

use crate::{Error, Result, read_bounded};

const MAX_DEPTH: usize = 16;

/// The files of a skill's folder, found but not yet read.
#[derive(Default)]
pub struct Listing {
    /// By their paths in the skill.
    files: Vec<(String, PathBuf, Metadata)>,
    pub folders: Vec<PathBuf>,
}

impl Listing {
    pub fn of(folder: &Path) -> Result<Self> {
        Self::within(folder, folder)
    }

    /// A link to something within `root` is read as a copy of it.
    pub fn within(root: &Path, folder: &Path) -> Result<Self> {
        let mut listing = Self::default();
        listing.add(&root.real_path().map_err(Error::at(root))?, folder, "")?;
        let page = skill_file(folder);
        for (name, ..) in listing.files.iter_mut().filter(|(_, path, _)| Some(path) == page.as_ref()) {
            *name = SKILL_FILE.to_owned();
        }
        listing.files.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(listing)
    }

    fn add(&mut self, root: &Path, folder: &Path, prefix: &str) -> Result<()> {
        if prefix.matches('/').count() > MAX_DEPTH || self.folders.len() > Bundle::MAX_FILES {
            return Err(Problem::new(
                format!(
                    "the folder {prefix:?} is past the limit of {MAX_DEPTH} levels or {} folders",
                    Bundle::MAX_FILES
                ),
                "Leave out what the skill does not need.",
            )
            .into());
        }
        self.folders.push(folder.to_owned());
        for entry in folder.read_dir().map_err(Error::at(folder))? {
            let entry = entry.map_err(Error::at(folder))?;
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            if Bundle::ignores(&name) {
                continue;
            }
            let inner = format!("{prefix}{name}");
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            if is_link && let Some(why) = link_fault(root, folder, &path) {
                return Err(Problem::new(format!("{inner:?} is a link {why}"), "Put a copy in its place.").into());
            }
            match path.metadata().map_err(Error::at(&path))? {
                // A virtual environment, whatever it is called.
                meta if meta.is_dir() && path.join("pyvenv.cfg").exists() => {}
                meta if meta.is_dir() => self.add(root, &path, &format!("{inner}/"))?,
                meta if meta.is_file() => self.files.push((inner, path, meta)),
                _ => {}
            }
            if self.files.len() > Bundle::MAX_FILES {
                return Err(Problem::new(
                    format!("the folder holds more than the limit of {} files", Bundle::MAX_FILES),
                    "Leave out what the skill does not need.",
                )
                .into());
            }
        }
        Ok(())
    }

    /// Changes whenever a file does, even one whose size and modification time were kept.
    pub fn stamp(&self) -> String {
        let line = |(name, _, meta): &(String, PathBuf, Metadata)| {
            #[cfg(unix)]
            let changed = {
                use std::os::unix::fs::MetadataExt;
                (meta.ctime(), meta.ctime_nsec(), meta.ino())
            };
            #[cfg(not(unix))]
            let changed = meta.created().ok();
            format!("{name} {} {:?} {changed:?}\n", meta.len(), meta.modified().ok())
        };
        Digest::of(self.files.iter().map(line).collect::<String>().as_bytes()).short().to_owned()
    }

    /// How long ago a file was last written.
    pub fn quiet_for(&self) -> std::time::Duration {
        self.files
            .iter()
            .filter_map(|(.., meta)| meta.modified().ok()?.elapsed().ok())
            .min()
            .unwrap_or(std::time::Duration::MAX)
    }

    pub fn read(&self) -> Result<Bundle> {
        let (mut bundle, mut size) = (Bundle::default(), 0);
        for (name, path, meta) in &self.files {
            size += meta.len();
            if size > Bundle::MAX_BYTES as u64 {
                return Err(Bundle::too_large(name).into());
            }
            bundle.insert(name, read_bounded(path, Bundle::MAX_BYTES)?)?;
        }
        Ok(bundle)
    }
}

pub fn read_folder(folder: &Path) -> Result<Bundle> {
    Listing::of(folder)?.read()
}

/// Why a link in `folder` cannot be read as a copy, if it cannot.
fn link_fault(root: &Path, folder: &Path, link: &Path) -> Option<&'static str> {
    let Ok(target) = link.real_path() else { return Some("to nothing") };
    let Ok(inner) = target.strip_prefix(root) else { return Some("to something outside the skill's source") };
    if folder.real_path().is_ok_and(|folder| folder.starts_with(&target)) {
        return Some("to a folder that holds it");
    }
    inner
        .iter()
        .any(|part| Bundle::ignores(&part.to_string_lossy()))
        .then_some("to something that is never part of a skill")
}

/// A skill's page, in any letter case. A page that is not named exactly so must have a name and a description, since `skill.md` is
/// also a usual name in documentation.
pub fn skill_file(folder: &Path) -> Option<PathBuf> {
    let entries = folder.read_dir().ok()?.flatten().filter(|entry| entry.file_name().eq_ignore_ascii_case(SKILL_FILE));
    let page = entries.min_by_key(|entry| (entry.file_name() != SKILL_FILE, entry.file_name()))?.path();
    let has_front_matter = || {
        let bytes = read_bounded(&page, Bundle::MAX_BYTES).unwrap_or_default();
        toolcrib_format::document::decode(&bytes).is_ok_and(|text| {
            let front = text.trim_start().strip_prefix("---").and_then(|rest| rest.split("---").next());
            let has =
                |key: &str| front.is_some_and(|front| front.split(['\n', '\r']).any(|line| line.starts_with(key)));
            has("name:") && has("description:")
        })
    };
    (page.ends_with(SKILL_FILE) || page.is_file() && has_front_matter()).then_some(page)
}
