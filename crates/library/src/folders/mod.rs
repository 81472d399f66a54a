//! Skill folders on the disk. They are working copies: what runs is never read from here.

mod mirrors;
pub(crate) mod read;
pub(crate) mod write;

use std::path::{Path, PathBuf};

use toolcrib_format::SkillName;
use toolcrib_store::Db;
use toolcrib_system::RealPath;

use crate::{Library, Result};

/// Held while a folder is read or written, so that no process takes a checkout for an edit.
pub const FOLDERS_LOCK: &str = "folders";

impl Library {
    /// Where a skill's working copy is: the folder that it was first edited in, while that is watched, else `skills/<name>`.
    pub fn folder_of(&self, db: &Db, skill: &SkillName) -> Result<PathBuf> {
        let skills = skill.owner().map_or_else(|| self.shared.home.skills(), |profile| self.own_skills_folder(profile));
        let own = self.own_folders()?;
        let noted = db.skill_folder(skill)?.map(|folder| self.shared.home.skills().join(folder));
        let watched =
            |folder: &PathBuf| folder.is_dir() && own.iter().chain([&skills]).any(|root| folder.starts_with(root));
        Ok(noted.filter(watched).unwrap_or_else(|| skills.join(skill.bare())))
    }

    pub fn own_folders(&self) -> Result<Vec<PathBuf>> {
        Ok(self
            .config()?
            .own_folders
            .iter()
            .filter_map(|folder| self.home().path().join(folder).real_path().ok())
            .collect())
    }

    /// Relative for the library's own folders, so that a home can be moved.
    pub fn folder_key(&self, folder: &Path) -> String {
        folder.strip_prefix(self.shared.home.skills()).unwrap_or(folder).to_string_lossy().into_owned()
    }
}
