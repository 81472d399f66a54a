//! Requests that no tool met.

use toolcrib_format::{ChangeKind, Gap, ProposalId, SkillName};

use crate::columns::{Columns, Json};
use crate::{Db, Result, Tx};

/// Gaps that no proposal answers. Past this, the rarest and oldest are dropped.
const KEPT: i64 = 500;
/// They are dropped in batches, since finding the rarest takes a look at all.
const TRIM_EVERY: i64 = 10;

fn gap(row: &rusqlite::Row) -> rusqlite::Result<Gap> {
    Ok(Gap { id: row.get(0)?, ..row.json(1)? })
}

impl Db<'_> {
    /// Oldest first.
    pub fn gaps(&self) -> Result<Vec<Gap>> {
        self.all("SELECT id, entry FROM gaps ORDER BY id", [], gap)
    }

    pub fn gap(&self, id: i64) -> Result<Option<Gap>> {
        self.one("SELECT id, entry FROM gaps WHERE id = ?", [id], gap)
    }

    pub fn gaps_of(&self, proposal: ProposalId) -> Result<Vec<Gap>> {
        self.all("SELECT id, entry FROM gaps WHERE proposal = ?", [proposal.0], gap)
    }

    /// Those whose report suggests this name, oldest first.
    pub fn gaps_suggesting(&self, name: &SkillName) -> Result<Vec<Gap>> {
        let sql =
            "SELECT id, entry FROM gaps WHERE replace(entry ->> '$.report.suggested_name', '_', '-') = ? ORDER BY id";
        self.all(sql, [name.as_str()], gap)
    }

    /// Those that are indexed under at least `least` of these terms, and those that are not indexed yet. Oldest first.
    pub fn gaps_sharing(&self, terms: &[&String], least: usize) -> Result<Vec<Gap>> {
        let sql = "SELECT id, entry FROM gaps WHERE id IN (
                SELECT gap FROM json_each(?) CROSS JOIN gap_terms ON term = value GROUP BY gap HAVING count(*) >= ?
                UNION ALL SELECT id FROM gaps WHERE NOT indexed
            ) ORDER BY id";
        self.all(sql, (Json(terms), least as i64), gap)
    }

    /// Open gaps whose verdict was reached without the search model, most frequent first.
    pub fn gaps_judged_by_keyword(&self, most: usize) -> Result<Vec<Gap>> {
        let sql = "SELECT id, entry FROM gaps WHERE instr(entry ->> '$.report.note', 'keyword')
            AND NOT entry ->> 'dismissed' AND entry ->> 'live_at' IS NULL ORDER BY entry ->> 'count' DESC LIMIT ?";
        self.all(sql, [most as i64], gap)
    }

    pub fn unindexed_gaps(&self) -> Result<Vec<Gap>> {
        self.all("SELECT id, entry FROM gaps WHERE NOT indexed", [], gap)
    }
}

impl Tx<'_> {
    /// Stores a gap, which is new if its id is 0, and answers with its id.
    pub fn put_gap(&self, gap: &Gap) -> Result<i64> {
        let sql = "INSERT INTO gaps (id, proposal, entry) VALUES (nullif(?1, 0), ?2, ?3)
            ON CONFLICT DO UPDATE SET proposal = ?2, entry = ?3";
        self.execute(sql, (gap.id, gap.proposal.map(|id| id.0), Json(gap)))?;
        let id = if gap.id == 0 { self.last_id() } else { gap.id };
        if gap.id == 0 && id % TRIM_EVERY == 0 {
            let sql = "DELETE FROM gaps WHERE id IN (SELECT id FROM gaps INDEXED BY gaps_by_rank
                WHERE proposal IS NULL AND id != ?
                ORDER BY entry ->> 'count' DESC, entry ->> 'last_at' DESC LIMIT -1 OFFSET ?)";
            self.execute(sql, (id, KEPT - TRIM_EVERY))?;
        }
        self.changed(ChangeKind::Gap, id).map(|()| id)
    }

    /// Adds terms by which [`Db::gaps_sharing`] finds the gap.
    pub fn index_gap(&self, id: i64, terms: &[String]) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO gap_terms SELECT value, ? FROM json_each(?)", (id, Json(terms)))?;
        self.execute("UPDATE gaps SET indexed = 1 WHERE id = ? AND NOT indexed", [id]).map(drop)
    }
}
