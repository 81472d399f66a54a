//! Proposals, their revisions, feedback and waivers.

use std::collections::HashMap;

use rusqlite::Row;
use toolcrib_format::{
    ChangeKind, Digest, Evidence, Feedback, FeedbackKind, Headline, Millis, Origin, ProposalId, ProposalState, RunId,
    SkillName,
};

use crate::columns::{Columns, Json, Word};
use crate::{Db, Overrides, Result, Tx, now};

#[derive(Clone, Debug)]
pub struct ProposalRow {
    pub id: ProposalId,
    pub skill: SkillName,
    /// The name that it is shown under.
    pub tool: String,
    pub state: ProposalState,

    pub created_at: Millis,
    pub updated_at: Millis,
    pub newest: Revision,
}

/// A proposal without its evidence.
#[derive(Clone, Debug)]
pub struct QueueRow {
    pub id: ProposalId,
    pub skill: SkillName,
    pub tool: String,
    pub state: ProposalState,
    pub revision: u32,
    pub digest: Digest,
    /// It is open, and was made against a version that is not live.
    pub stale: bool,
    pub created_at: Millis,
    pub updated_at: Millis,
    pub headline: Headline,
    pub overrides: Overrides,
}

#[derive(Clone, Debug)]
pub struct Revision {
    pub number: u32,
    pub digest: Digest,
    /// The digest of the version that it was made against.
    pub base: Option<Digest>,
    /// As the audit names them.
    pub filed_by: String,
    pub created_at: Millis,
    pub run: Option<RunId>,
    /// The mutation run is still to be done.
    pub unfinished: bool,
    pub headline: Headline,
    pub origin: Origin,
    pub evidence: Evidence,
}

fn revision(row: &Row) -> rusqlite::Result<Revision> {
    Ok(Revision {
        number: row.get(1)?,
        digest: row.word(2)?,
        base: row.word(3)?,
        filed_by: row.get(4)?,
        created_at: row.get(5)?,
        run: row.get::<_, Option<i64>>(6)?.map(RunId),
        unfinished: row.get(7)?,
        headline: row.json(8)?,
        origin: row.json(9)?,
        evidence: row.json(10)?,
    })
}

fn id(row: &Row) -> rusqlite::Result<ProposalId> {
    row.get(0).map(ProposalId)
}

impl Db<'_> {
    pub fn proposal(&self, id: ProposalId) -> Result<Option<ProposalRow>> {
        let sql = "SELECT proposal, number, digest, base, filed_by, r.created_at, run, unfinished, headline, origin, evidence, skill, tool, state, p.created_at, updated_at
            FROM proposals p JOIN revisions r ON proposal = id AND number = revision WHERE id = ?";
        self.one(sql, [id.0], |row| {
            Ok(ProposalRow {
                id,
                newest: revision(row)?,
                skill: row.word(11)?,
                tool: row.get(12)?,
                state: row.word(13)?,
                created_at: row.get(14)?,
                updated_at: row.get(15)?,
            })
        })
    }

    pub fn proposal_state(&self, id: ProposalId) -> Result<Option<ProposalState>> {
        self.one("SELECT state FROM proposals WHERE id = ?", [id.0], |row| row.word(0))
    }

    pub fn proposals_of(&self, skill: &SkillName) -> Result<Vec<ProposalId>> {
        self.all("SELECT id FROM proposals WHERE skill = ?", [skill.as_str()], |row| row.get(0).map(ProposalId))
    }

    /// Oldest first.
    pub fn revisions(&self, id: ProposalId) -> Result<Vec<Revision>> {
        let sql =
            "SELECT proposal, number, digest, base, filed_by, created_at, run, unfinished, headline, origin, evidence
            FROM revisions WHERE proposal = ? ORDER BY number";
        self.all(sql, [id.0], revision)
    }

    pub fn open_proposal(&self, skill: &SkillName) -> Result<Option<ProposalId>> {
        self.one(
            "SELECT id FROM proposals WHERE skill = ? AND state NOT IN ('approved', 'rejected')",
            [skill.as_str()],
            id,
        )
    }

    /// The rejected proposals whose last revision had these bytes, newest first.
    pub fn rejected_with(&self, skill: &SkillName, digest: &Digest) -> Result<Vec<ProposalId>> {
        let sql = "SELECT id FROM proposals JOIN revisions ON proposal = id AND number = revision
            WHERE skill = ? AND digest = ? AND +state = 'rejected' ORDER BY id DESC";
        self.all(sql, (skill.as_str(), digest.as_str()), id)
    }

    pub fn proposal_summaries(&self, states: &[ProposalState]) -> Result<Vec<QueueRow>> {
        let sql =
            "SELECT id, tool, state, p.revision, r.digest, r.base IS NOT v.digest, p.created_at, updated_at, headline,
                p.skill, coalesce(overrides, '{}')
            FROM proposals p JOIN revisions r ON r.proposal = id AND number = p.revision
            LEFT JOIN tools t ON t.skill = p.skill LEFT JOIN versions v ON v.skill = t.skill AND version = live
            WHERE state IN (SELECT value FROM json_each(?)) ORDER BY id";
        self.all(sql, [Json(states)], |row| {
            let state: ProposalState = row.word(2)?;
            Ok(QueueRow {
                id: id(row)?,
                tool: row.get(1)?,
                state,
                revision: row.get(3)?,
                digest: row.word(4)?,
                stale: state.is_open() && row.get(5)?,
                created_at: row.get(6)?,
                updated_at: row.get(7)?,
                headline: row.json(8)?,
                skill: row.word(9)?,
                overrides: row.json(10)?,
            })
        })
    }

    /// The state of each open proposal, and whether it is an idea that was accepted.
    pub fn open_states(&self) -> Result<Vec<(ProposalState, bool)>> {
        let sql = "SELECT state, headline ->> 'idea_accepted' IS 1 FROM proposals JOIN revisions ON proposal = id
            AND number = revision
            WHERE state IN ('checking', 'needs_code', 'failed', 'pending', 'changes_requested')";
        self.all(sql, [], |row| Ok((row.word(0)?, row.get(1)?)))
    }

    /// The newest revision that this reviewer was shown.
    pub fn seen_revision(&self, id: ProposalId, reviewer: &str) -> Result<Option<u32>> {
        let sql = "SELECT max(revision) FROM seen WHERE proposal = ? AND reviewer IN (?, '')";
        Ok(self.one(sql, (id.0, reviewer), |row| row.get(0))?.flatten())
    }

    /// Proposals whose checks have not ended, then those whose mutation run has not.
    pub fn unfinished_proposals(&self) -> Result<Vec<ProposalId>> {
        let sql = "SELECT id FROM proposals WHERE state = 'checking' UNION ALL SELECT id FROM revisions
            CROSS JOIN proposals ON proposal = id AND number = revision WHERE unfinished
            AND +state = 'pending'";
        self.all(sql, [], id)
    }

    /// When each was filed, leaving out those of approved proposals.
    pub fn revisions_filed_since(&self, filed_by: &str, since: Millis) -> Result<Vec<Millis>> {
        let sql = "SELECT r.created_at FROM revisions r JOIN proposals ON id = proposal
            WHERE filed_by = ? AND r.created_at > ? AND +state != 'approved' ORDER BY r.created_at";
        self.all(sql, (filed_by, since), |row| row.get(0))
    }

    /// Oldest first.
    pub fn feedback(&self, id: ProposalId) -> Result<Vec<Feedback>> {
        self.all("SELECT entry FROM feedback WHERE proposal = ? ORDER BY id", [id.0], |row| row.json(0))
    }

    /// The newest approval or rejection of any of a skill's proposals.
    pub fn last_decision(&self, skill: &SkillName) -> Result<Option<FeedbackKind>> {
        let sql = "SELECT entry ->> 'kind' AS kind FROM feedback JOIN proposals p ON p.id = proposal
            WHERE skill = ? AND kind IN ('approved', 'rejected') ORDER BY feedback.id DESC LIMIT 1";
        self.one(sql, [skill.as_str()], |row| row.word(0))
    }

    /// The reason and the person, by the finding's fingerprint.
    pub fn waivers(&self, skill: &SkillName) -> Result<HashMap<String, (String, String)>> {
        let sql = "SELECT fingerprint, reason, waived_by FROM waivers WHERE skill = ?";
        Ok(self.all(sql, [skill.as_str()], |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?))))?.into_iter().collect())
    }
}

impl Tx<'_> {
    /// A proposal with no revision yet. Add one in the same transaction.
    pub fn add_proposal(&self, skill: &SkillName, state: ProposalState) -> Result<ProposalId> {
        let sql = "INSERT INTO proposals (skill, tool, state, revision, created_at, updated_at)
            VALUES (?1, ?1, ?3, 0, ?2, ?2)";
        self.execute(sql, (skill.as_str(), now(), Word(state)))?;
        Ok(ProposalId(self.last_id()))
    }

    pub fn add_revision(&self, id: ProposalId, tool: &str, revision: &Revision) -> Result<()> {
        let values = (
            id.0,
            revision.number,
            revision.digest.as_str(),
            Word(&revision.base),
            &revision.filed_by,
            revision.created_at,
            Json(&revision.headline),
            Json(&revision.origin),
            Json(&revision.evidence),
        );
        self.execute("UPDATE revisions SET unfinished = 0 WHERE proposal = ? AND unfinished", [id.0])?;
        self.execute("INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, NULL, 0, ?, ?, ?)", values)?;
        self.execute("UPDATE proposals SET revision = ?, tool = ? WHERE id = ?", (revision.number, tool, id.0))?;
        self.changed(ChangeKind::Proposal, id)
    }

    /// Stores what can change about a revision: the lock that its checks added, its base, its run and what was found.
    pub fn update_revision(&self, id: ProposalId, revision: &Revision) -> Result<()> {
        let sql = "UPDATE revisions SET digest = ?, base = ?, run = ?, unfinished = ?, headline = ?, evidence = ?
            WHERE proposal = ? AND number = ?";
        let (run, headline, evidence) =
            (revision.run.map(|run| run.0), Json(&revision.headline), Json(&revision.evidence));
        self.execute(
            sql,
            (
                revision.digest.as_str(),
                Word(&revision.base),
                run,
                revision.unfinished,
                headline,
                evidence,
                id.0,
                revision.number,
            ),
        )?;
        self.changed(ChangeKind::Proposal, id)
    }

    pub fn set_revision_run(&self, id: ProposalId, revision: &Revision) -> Result<()> {
        self.execute(
            "UPDATE revisions SET run = ? WHERE proposal = ? AND number = ?",
            (revision.run.map(|run| run.0), id.0, revision.number),
        )?;
        self.changed(ChangeKind::Proposal, id)
    }

    pub fn set_revision_origin(&self, id: ProposalId, revision: &Revision) -> Result<()> {
        let sql = "UPDATE revisions SET origin = ? WHERE proposal = ? AND number = ?";
        self.execute(sql, (Json(&revision.origin), id.0, revision.number)).map(drop)
    }

    pub fn set_proposal_state(&self, id: ProposalId, state: ProposalState) -> Result<()> {
        self.execute("UPDATE proposals SET state = ?, updated_at = ? WHERE id = ?", (Word(state), now(), id.0))?;
        self.changed(ChangeKind::Proposal, id)
    }

    pub fn set_seen_revision(&self, id: ProposalId, reviewer: &str, revision: u32) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO seen SELECT id, ?, min(?, revision) FROM proposals WHERE id = ?";
        self.execute(sql, (reviewer, revision, id.0)).map(drop)
    }

    pub fn add_feedback(&self, id: ProposalId, feedback: &Feedback) -> Result<()> {
        self.execute("INSERT INTO feedback (proposal, entry) VALUES (?, ?)", (id.0, Json(feedback)))?;
        self.changed(ChangeKind::Proposal, id)
    }

    pub fn remove_waiver(&self, skill: &SkillName, fingerprint: &str) -> Result<()> {
        self.execute("DELETE FROM waivers WHERE skill = ? AND fingerprint = ?", (skill.as_str(), fingerprint)).map(drop)
    }

    pub fn add_waiver(&self, skill: &SkillName, fingerprint: &str, reason: &str, by: &str) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO waivers VALUES (?, ?, ?, ?)", (skill.as_str(), fingerprint, reason, by))
            .map(drop)
    }
}
