//! Keeps the approved skills in other programs' folders. What Toolcrib did not write there, it never touches.

use std::path::{Path, PathBuf};

use serde_json::json;
use toolcrib_format::{NoticeKind, Runtime, SkillName};
use toolcrib_system::RealPath;

use crate::{
    Authority, Entry, Error, ErrorCode, ItemOutcome, Library, Result, put, read_folder, write_bundle, write_new_folder,
};

impl Library {
    pub fn mirrors(&self) -> Result<Vec<PathBuf>> {
        Ok(self.config()?.skill_mirrors.clone())
    }

    /// With `wanted` false, only takes the copy away.
    fn mirror(&self, root: &Path, skill: &SkillName, wanted: bool) -> Result<String> {
        let is_shared = |entry: &&std::sync::Arc<Entry>| {
            wanted && entry.tool.enabled && skill.owner().is_none() && entry.card.runtime != Some(Runtime::Upstream)
        };
        let live = self.catalog()?.get(skill).filter(is_shared).map(|entry| entry.tool.digest.clone());
        let folder = root.join(skill.as_str());
        let key = folder.display().to_string();
        let old = folder.symlink_metadata().is_ok().then(|| read_folder(&folder)).transpose()?.unwrap_or_default();
        let there = old.paths().next().map(|_| old.digest());
        if there != live {
            if there.is_some() && there != self.read(|db| Ok(db.mirrored(&key)?))? {
                let foreign =
                    Error::new(ErrorCode::Refused, "holds files that Toolcrib did not write, so it is left as it is");
                return if live.is_some() { Err(foreign.in_file(&folder)) } else { Ok("left as it is".to_owned()) };
            }
            // File by file, since the folder may also hold what is no part of a skill, such as `.git`.
            old.paths().try_for_each(|path| put(&folder.join(path), None, &folder))?;
            let write = if folder.exists() { write_bundle } else { write_new_folder };
            live.iter().try_for_each(|digest| write(&folder, &self.read(|db| Ok(db.bundle(digest)?))?))?;
            self.write_unsynced(|tx| Ok(tx.set_mirrored(&key, live.as_ref())?))?;
        }
        Ok(if live.is_some() { folder.display().to_string() } else { "not kept there".to_owned() })
    }

    pub fn mirror_or_log(&self, skill: &SkillName) {
        for root in self.mirrors().unwrap_or_default() {
            let failure = self.mirror(&root, skill, true).err();
            self.note_outcome(NoticeKind::Mirror, &root.join(skill.as_str()).to_string_lossy(), failure.as_ref());
        }
    }

    /// Starts or stops keeping every approved skill in `folder`.
    pub fn set_mirror(&self, authority: &Authority, folder: &Path, kept: bool) -> Result<Vec<ItemOutcome>> {
        let folder = &self.typed_path(folder);
        if kept {
            std::fs::create_dir_all(folder).map_err(Error::at(folder))?;
        }
        let (root, mut mirrors) = (folder.real_path().unwrap_or_else(|_| folder.to_owned()), self.mirrors()?);
        if kept && (root.starts_with(self.home().path()) || self.own_folders()?.iter().any(|own| root.starts_with(own)))
        {
            return Err(Error::new(ErrorCode::Refused, "is a folder that Toolcrib reads skills from").in_file(&root));
        }
        if !kept && !mirrors.contains(&root) {
            return Err(Error::new(ErrorCode::NotFound, "is not a mirror")
                .in_file(&root)
                .hint("See: toolcrib mirror list"));
        }
        mirrors.retain(|other| *other != root);
        mirrors.extend(kept.then(|| root.clone()));
        self.set_setting(authority, "skill_mirrors", json!(mirrors))?;
        Ok(self
            .catalog()?
            .keys()
            .map(|skill| ItemOutcome::of(skill.to_string(), self.mirror(&root, skill, kept)))
            .collect())
    }
}
