//! Approved versions, and which of each skill's is live.

use rusqlite::Row;
use serde::{Deserialize, Serialize};
use toolcrib_format::{Ask, Bump, Card, ChangeKind, Digest, Millis, Permission, ProposalId, SkillName, Version};

use crate::columns::{Columns, Json, Word};
use crate::{Db, Result, Tx};

#[derive(Clone, Debug)]
pub struct VersionRow {
    pub version: Version,
    pub digest: Digest,
    pub bump: Option<Bump>,
    pub proposal: ProposalId,
    pub revision: u32,
    pub approved_by: String,
    pub approved_at: Millis,
    /// No approval of these files stands any more. Not stored: it follows from the proposals.
    pub withdrawn: bool,
}

#[derive(Clone, Debug)]
pub struct LiveTool {
    pub version: Version,
    pub digest: Digest,
    pub enabled: bool,
    pub recording: bool,
    pub overrides: Overrides,
}

/// What a person added to or took from a tool's permissions in this library.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Overrides {
    pub granted: Vec<Permission>,
    pub revoked: Vec<Permission>,
    /// It may run as a process even where the machine cannot confine one.
    pub unconfined: bool,
    /// Whether its calls wait for a person before they change anything.
    pub ask: Ask,
}

fn live_tool(row: &Row) -> rusqlite::Result<LiveTool> {
    Ok(LiveTool {
        version: row.word(0)?,
        digest: row.word(1)?,
        enabled: row.get(2)?,
        recording: row.get(3)?,
        overrides: row.json(4)?,
    })
}

impl Db<'_> {
    pub fn live(&self, skill: &SkillName) -> Result<Option<LiveTool>> {
        let sql = "SELECT live, digest, enabled, recording, overrides FROM tools t
            JOIN versions v ON v.skill = t.skill AND version = live WHERE t.skill = ?";
        self.one(sql, [skill.as_str()], live_tool)
    }

    /// Every live tool, or `only` that one.
    pub fn live_tools(&self, only: Option<&SkillName>) -> Result<Vec<(LiveTool, Card)>> {
        let sql = "SELECT live, digest, enabled, recording, overrides, card FROM tools t
            JOIN versions v ON v.skill = t.skill AND version = live WHERE t.skill BETWEEN ? AND ?";
        self.all(sql, only.map_or(["", "~"], |name| [name.as_str(); 2]), |row| Ok((live_tool(row)?, row.json(5)?)))
    }

    pub fn live_names(&self) -> Result<Vec<String>> {
        self.all("SELECT skill FROM tools WHERE live IS NOT NULL", [], |row| row.get(0))
    }

    pub fn live_count(&self) -> Result<u32> {
        self.count("SELECT count(*) FROM tools WHERE live IS NOT NULL", [])
    }

    /// Newest first.
    pub fn versions(&self, skill: &SkillName) -> Result<Vec<VersionRow>> {
        let sql =
            "SELECT version, digest, bump, proposal, revision, approved_by, approved_at, version IS NOT (SELECT live
            FROM tools WHERE skill = ?1) AND digest NOT IN (SELECT r.digest FROM proposals p
            JOIN revisions r ON r.proposal = p.id AND number = p.revision WHERE p.skill = ?1
            AND +state = 'approved') FROM versions WHERE skill = ?1 ORDER BY rowid DESC";
        self.all(sql, [skill.as_str()], |row| {
            Ok(VersionRow {
                version: row.word(0)?,
                digest: row.word(1)?,
                bump: row.word(2)?,
                proposal: ProposalId(row.get(3)?),
                revision: row.get(4)?,
                approved_by: row.get(5)?,
                approved_at: row.get(6)?,
                withdrawn: row.get(7)?,
            })
        })
    }
}

impl Tx<'_> {
    pub fn add_version(&self, card: &Card, row: &VersionRow) -> Result<()> {
        let values = (
            card.skill.as_str(),
            Word(row.version),
            row.digest.as_str(),
            Word(row.bump),
            row.proposal.0,
            row.revision,
            &row.approved_by,
            row.approved_at,
            Json(card),
        );
        self.execute("INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", values).map(drop)
    }

    pub fn set_live(&self, skill: &SkillName, version: Option<Version>) -> Result<()> {
        self.execute(
            "INSERT INTO tools (skill, live) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET live = ?2",
            (skill.as_str(), Word(version)),
        )?;
        self.changed(ChangeKind::Tool, skill)
    }

    /// Takes the skill out of the library, with its switches, its grants and its state. Its versions stay.
    pub fn remove_tool(&self, skill: &SkillName) -> Result<()> {
        for table in ["tools", "tool_state", "kept_results"] {
            self.execute(&format!("DELETE FROM {table} WHERE skill = ?"), [skill.as_str()])?;
        }
        self.changed(ChangeKind::Tool, skill)
    }

    /// Stores the switches and the overrides of `tool`.
    pub fn configure_tool(&self, skill: &SkillName, tool: &LiveTool) -> Result<()> {
        let values = (tool.enabled, tool.recording, Json(&tool.overrides), skill.as_str());
        self.execute("UPDATE tools SET enabled = ?, recording = ?, overrides = ? WHERE skill = ?", values)?;
        self.changed(ChangeKind::Tool, skill)
    }
}
