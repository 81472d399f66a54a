//! Skill folders on the disk. They are working copies: what runs is never read from here.

mod checkout;
mod read;
mod scan;
mod watch;

use std::path::PathBuf;

pub(crate) use checkout::put;
pub(crate) use read::read_folder;
use toolcrib_format::SkillName;
use toolcrib_store::Db;
pub use watch::FolderSaves;

use crate::{Result, Workbench};

/// Held while a folder is read or written, so that no process takes a checkout for an edit.
pub(crate) const LOCK: &str = "folders";

fn folder_note(skill: &SkillName) -> String {
    format!("folder:{skill}")
}

impl Workbench {
    /// Where a skill's working copy is: the folder that it was first edited in, while that is watched, else `skills/<name>`.
    pub(crate) fn folder_of(&self, db: &Db, skill: &SkillName) -> Result<PathBuf> {
        let skills = skill.owner().map_or_else(|| self.shared.home.skills(), |profile| self.own_skills_folder(profile));
        let own = self.own_folders()?;
        let noted = db.note::<PathBuf>(&folder_note(skill))?.map(|folder| self.shared.home.skills().join(folder));
        let watched =
            |folder: &PathBuf| folder.is_dir() && own.iter().chain([&skills]).any(|root| folder.starts_with(root));
        Ok(noted.filter(watched).unwrap_or_else(|| skills.join(skill.bare())))
    }

    pub(crate) fn own_folders(&self) -> Result<Vec<PathBuf>> {
        Ok(self
            .shared
            .config
            .load()?
            .own_folders
            .iter()
            .filter_map(|folder| self.home().join(folder).canonicalize().ok())
            .collect())
    }
}
