//! What the library remembers of the places that things come from and go to: packs, folders, files and downloads.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use toolcrib_format::{Digest, Millis, SkillName};

use crate::columns::{Columns, Json, Word};
use crate::{Db, Result, Tx, now};

/// The tools of a context file that is followed.
#[derive(Default)]
pub struct ContextTools {
    /// Those that it held when it was last read.
    pub listed: BTreeSet<SkillName>,
    /// Those that were disabled because it no longer held them.
    pub dropped: BTreeSet<SkillName>,
}

impl Db<'_> {
    /// The address of each pack that was added, by its name.
    pub fn pack_sources(&self) -> Result<BTreeMap<String, String>> {
        let rows = self.all("SELECT name, url FROM pack_sources", (), |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(rows.into_iter().collect())
    }

    /// The newest version of a pack's skill that was put up for review.
    pub fn pack_offer(&self, skill: &SkillName) -> Result<Option<Digest>> {
        self.one("SELECT digest FROM pack_offers WHERE skill = ?", [skill.as_str()], |row| row.word(0))
    }

    /// A skill's working copy, if that is not in the usual place.
    pub fn skill_folder(&self, skill: &SkillName) -> Result<Option<PathBuf>> {
        self.one("SELECT folder FROM skill_folders WHERE skill = ?", [skill.as_str()], |row| row.word(0))
    }

    /// What was last written to this folder of a mirror.
    pub fn mirrored(&self, folder: &str) -> Result<Option<Digest>> {
        self.one("SELECT digest FROM mirrors WHERE folder = ?", [folder], |row| row.word(0))
    }

    /// The source path under which a file was added to a collection.
    pub fn knowledge_source_of(&self, collection: &str, file: &str) -> Result<Option<String>> {
        self.one("SELECT source FROM knowledge_files WHERE collection = ? AND file = ?", [collection, file], |row| {
            row.get(0)
        })
    }

    /// The file that was last added under a source path.
    pub fn knowledge_file_of(&self, collection: &str, source: &str) -> Result<Option<PathBuf>> {
        self.one(
            "SELECT file FROM knowledge_sources WHERE collection = ? AND source = ?",
            [collection, source],
            |row| row.word(0),
        )
    }

    pub fn context_tools(&self, file: &str) -> Result<ContextTools> {
        let found = self.one("SELECT listed, dropped FROM context_files WHERE file = ?", [file], |row| {
            Ok(ContextTools { listed: row.json(0)?, dropped: row.json(1)? })
        })?;
        Ok(found.unwrap_or_default())
    }

    /// Each followed context file, with the tools that were disabled because it no longer held them.
    pub fn dropped_context_tools(&self) -> Result<Vec<(String, BTreeSet<SkillName>)>> {
        self.all("SELECT file, dropped FROM context_files", (), |row| Ok((row.get(0)?, row.json(1)?)))
    }

    /// When a model's download last failed, and why.
    pub fn download_failure(&self, model: &str) -> Result<Option<(Millis, String)>> {
        self.one("SELECT at, reason FROM download_failures WHERE model = ?", [model], |row| {
            Ok((row.get(0)?, row.get(1)?))
        })
    }
}

impl Tx<'_> {
    /// None removes it.
    pub fn set_pack_source(&self, name: &str, url: Option<&str>) -> Result<()> {
        match url {
            Some(url) => self.execute("INSERT OR REPLACE INTO pack_sources VALUES (?, ?)", [name, url])?,
            None => self.execute("DELETE FROM pack_sources WHERE name = ?", [name])?,
        };
        Ok(())
    }

    pub fn set_pack_offer(&self, skill: &SkillName, digest: &Digest) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO pack_offers VALUES (?, ?)", (skill.as_str(), Word(digest))).map(drop)
    }

    pub fn set_skill_folder(&self, skill: &SkillName, folder: &str) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO skill_folders VALUES (?, ?)", [skill.as_str(), folder]).map(drop)
    }

    /// None says that the folder was removed.
    pub fn set_mirrored(&self, folder: &str, digest: Option<&Digest>) -> Result<()> {
        match digest {
            Some(digest) => self.execute("INSERT OR REPLACE INTO mirrors VALUES (?, ?)", (folder, Word(digest)))?,
            None => self.execute("DELETE FROM mirrors WHERE folder = ?", [folder])?,
        };
        Ok(())
    }

    pub fn set_knowledge_source(&self, collection: &str, file: &str, source: &str) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO knowledge_files VALUES (?, ?, ?)", [collection, file, source])?;
        self.execute("INSERT OR REPLACE INTO knowledge_sources VALUES (?, ?, ?)", [collection, source, file]).map(drop)
    }

    pub fn set_context_tools(&self, file: &str, tools: &ContextTools) -> Result<()> {
        let row = (file, Json(&tools.listed), Json(&tools.dropped));
        self.execute("INSERT OR REPLACE INTO context_files VALUES (?, ?, ?)", row).map(drop)
    }

    pub fn set_download_failure(&self, model: &str, reason: &str) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO download_failures VALUES (?, ?, ?)", (model, now(), reason)).map(drop)
    }
}
