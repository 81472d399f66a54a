//! How far syncing with the team has got.

use toolcrib_format::{Digest, Millis, Origin, SkillName};

use crate::columns::{Columns, Json, Word};
use crate::{Db, Result, Revision, Tx};

/// What this library and the team last agreed on for one skill.
#[derive(Clone, Default)]
pub struct TeamState {
    /// The time of the newest approval from a trusted key that sync has applied.
    pub at: Millis,
    /// The live digest then, and whether it was enabled.
    pub standing: Option<(Digest, bool)>,
    /// This library's version is not the team's, and the team's was put up for review.
    pub parted: bool,
    /// Once parted, the last version that they had in common, if there was one.
    pub common: Option<Digest>,
}

impl Db<'_> {
    pub fn team_state(&self, skill: &SkillName) -> Result<TeamState> {
        let sql = "SELECT at, digest, enabled, parted, common FROM team_skills WHERE skill = ?";
        let found = self.one(sql, [skill.as_str()], |row| {
            let standing = row.word::<Option<Digest>>(1)?.zip(row.get(2)?);
            Ok(TeamState { at: row.get(0)?, standing, parted: row.get(3)?, common: row.word(4)? })
        })?;
        Ok(found.unwrap_or_default())
    }

    /// Whether a teammate's signed proposal or remark was already taken in.
    pub fn has_seen_statement(&self, id: &str) -> Result<bool> {
        Ok(self.count("SELECT count(*) FROM team_statements WHERE id = ?", [id])? > 0)
    }

    /// The team's version that was last put up for review here.
    pub fn team_queued(&self, skill: &SkillName) -> Result<Option<Digest>> {
        self.one("SELECT digest FROM team_queued WHERE skill = ?", [skill.as_str()], |row| row.word(0))
    }

    /// The digest, base and origin of a local proposal that made way for the team's version, and is to be filed again.
    pub fn set_aside_revision(&self, skill: &SkillName) -> Result<Option<(Digest, Option<Digest>, Origin)>> {
        let sql = "SELECT digest, base, origin FROM team_set_aside WHERE skill = ?";
        self.one(sql, [skill.as_str()], |row| Ok((row.word(0)?, row.word(1)?, row.json(2)?)))
    }
}

impl Tx<'_> {
    pub fn set_team_state(&self, skill: &SkillName, state: &TeamState) -> Result<()> {
        let (digest, enabled) = state.standing.clone().unzip();
        let row = (skill.as_str(), state.at, Word(digest), enabled, state.parted, Word(&state.common));
        self.execute("INSERT OR REPLACE INTO team_skills VALUES (?, ?, ?, ?, ?, ?)", row).map(drop)
    }

    pub fn mark_statement_seen(&self, id: &str) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO team_statements VALUES (?)", [id]).map(drop)
    }

    pub fn set_team_queued(&self, skill: &SkillName, digest: &Digest) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO team_queued VALUES (?, ?)", (skill.as_str(), Word(digest))).map(drop)
    }

    pub fn set_aside(&self, skill: &SkillName, revision: &Revision) -> Result<()> {
        let row = (skill.as_str(), Word(&revision.digest), Word(&revision.base), Json(&revision.origin));
        self.execute("INSERT OR REPLACE INTO team_set_aside VALUES (?, ?, ?, ?)", row).map(drop)
    }

    pub fn clear_set_aside(&self, skill: &SkillName) -> Result<()> {
        self.execute("DELETE FROM team_set_aside WHERE skill = ?", [skill.as_str()]).map(drop)
    }
}
