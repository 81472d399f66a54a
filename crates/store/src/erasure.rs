//! Deleting content for good: a tool's, a proposal's, or a secret's value wherever it was kept.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use toolcrib_format::{
    CallResult, ChangeKind, Evidence, Feedback, Mask, Message, Origin, ProposalId, Rating, ScheduledTask, SkillName,
    TimedEvent,
};

use crate::columns::{Columns, Json};
use crate::{Db, Result, Tx};

/// The parts of an audit entry's detail that hold what someone wrote or a tool reached for.
const AUDITED_CONTENT: [&str; 3] = ["message", "reason", "target"];

/// What [`Tx::mask_everywhere`] changed.
pub struct MaskedRows {
    pub records: usize,
    pub state_values: usize,
    /// For an `erase` entry of the audit.
    pub redacted: Value,
}

fn erase_audited_content(_: &mut String, detail: &mut Value) {
    for key in AUDITED_CONTENT {
        if let Some(content) = detail.get_mut(key).filter(|content| **content != "") {
            *content = "(erased)".into();
        }
    }
}

impl Db<'_> {
    /// The proposals that have a revision whose files hold these bytes, each with its tool.
    pub fn proposals_holding(&self, bytes: &[u8]) -> Result<Vec<(ProposalId, SkillName)>> {
        let sql = "SELECT DISTINCT id, skill FROM proposals JOIN revisions ON proposal = id WHERE digest IN
            (SELECT bundle FROM blobs JOIN bundle_files ON blob = blobs.digest WHERE instr(bytes, ?)) ORDER BY id";
        self.all(sql, [bytes], |row| Ok((ProposalId(row.get(0)?), row.word(1)?)))
    }

    /// Other skills with a revision that is pinned to one of this skill's versions, as a library.
    pub fn pinned_by(&self, skill: &SkillName) -> Result<Vec<SkillName>> {
        let sql = "SELECT DISTINCT p.skill FROM proposals p JOIN revisions r ON r.proposal = p.id
            JOIN bundle_files f ON f.bundle = r.digest AND f.path = 'tool.lock' JOIN blobs b ON b.digest = f.blob
            JOIN versions v ON v.skill = ?1 AND instr(CAST(b.bytes AS TEXT), v.digest) WHERE p.skill != ?1";
        self.all(sql, [skill.as_str()], |row| row.word(0))
    }

    /// The watched folders that last held one of this proposal's revisions.
    pub fn folders_holding(&self, id: ProposalId) -> Result<Vec<String>> {
        let sql = "SELECT path FROM folders WHERE digest IN (SELECT digest FROM revisions WHERE proposal = ?)";
        self.all(sql, [id.0], |row| row.get(0))
    }
}

impl Tx<'_> {
    /// Answers with the number of runs that went, and the `redacted` for an `erase` entry of the audit.
    pub fn erase_proposal(&self, id: ProposalId, skill: &SkillName) -> Result<(usize, Value)> {
        self.delete_proposal(id)?;
        let runs = self.erase_runs(skill, Some(id))?;
        self.delete_unused_files()?;
        let condition = "subject = ? AND json_valid(detail) AND detail ->> 'proposal' = ?";
        Ok((runs, self.redact_audit(condition, (skill.as_str(), id.0), erase_audited_content)?))
    }

    /// The same for a skill, with all of its proposals and all that is kept about it.
    pub fn erase_skill(&self, skill: &SkillName) -> Result<(usize, Value)> {
        self.clear_set_aside(skill)?;
        self.forget_replays(skill)?;
        for table in ["tools", "versions", "waivers", "tool_state", "usage", "lessons", "ratings", "kept_results"] {
            self.execute(&format!("DELETE FROM {table} WHERE skill = ?"), [skill.as_str()])?;
        }
        self.proposals_of(skill)?.into_iter().try_for_each(|id| self.delete_proposal(id))?;
        let runs = self.erase_runs(skill, None)?;
        self.delete_unused_files()?;
        self.changed(ChangeKind::Tool, skill)?;
        Ok((runs, self.redact_audit("subject = ?", [skill.as_str()], erase_audited_content)?))
    }

    fn delete_proposal(&self, id: ProposalId) -> Result<()> {
        for table in ["gaps", "seen", "feedback", "revisions"] {
            self.execute(&format!("DELETE FROM {table} WHERE proposal = ?"), [id.0])?;
        }
        self.execute("DELETE FROM proposals WHERE id = ?", [id.0])?;
        self.changed(ChangeKind::Gap, "")?;
        self.changed(ChangeKind::Proposal, id)
    }

    /// The newest run of all stays, emptied, so that its id is not given out again.
    fn erase_runs(&self, skill: &SkillName, only: Option<ProposalId>) -> Result<usize> {
        let chosen = "skill = ?1 AND (?2 IS NULL OR summary ->> 'proposal' = ?2)";
        let params = (skill.as_str(), only.map(|id| id.0));
        let deleted =
            self.execute(&format!("DELETE FROM runs WHERE {chosen} AND id < (SELECT max(id) FROM runs)"), params)?;
        let emptied = self.empty_runs(chosen, params)?;
        self.changed(ChangeKind::Run, "")?;
        Ok(deleted + emptied)
    }

    fn delete_unused_files(&self) -> Result<()> {
        let sql = "DELETE FROM bundle_files WHERE bundle NOT IN
            (SELECT digest FROM revisions UNION SELECT digest FROM versions UNION SELECT digest FROM folders)";
        self.execute(sql, [])?;
        self.execute("DELETE FROM blobs WHERE digest NOT IN (SELECT blob FROM bundle_files)", []).map(drop)
    }

    /// Applies `mask` to every record that holds `text`, but for skills' files, whose digests were approved.
    pub fn mask_everywhere(&self, text: &str, mask: &dyn Fn(&mut String)) -> Result<MaskedRows> {
        let quoted = Value::from(text).to_string();
        let needle = &quoted[1..quoted.len() - 1];
        let records = self.mask_column::<Value>("runs", "args", needle, mask)?
            + self.mask_column::<CallResult>("runs", "result", needle, mask)?
            + self.mask_column::<Vec<TimedEvent>>("run_events", "events", needle, mask)?
            + self.mask_column::<Vec<toolcrib_format::Effect>>("run_effects", "effects", needle, mask)?
            + self.mask_column::<Origin>("revisions", "origin", needle, mask)?
            + self.mask_column::<Evidence>("revisions", "evidence", needle, mask)?
            + self.mask_column::<Feedback>("feedback", "entry", needle, mask)?
            + self.mask_column::<Rating>("ratings", "entry", needle, mask)?
            + self.mask_column::<Message>("messages", "entry", needle, mask)?
            + self.mask_column::<ScheduledTask>("tasks", "entry", needle, mask)?;
        let state_values = self.mask_column::<Value>("tool_state", "value", needle, mask)?;
        // A recording's binary parts cannot be searched.
        let sql = r#"UPDATE run_effects SET recording = NULL, recording_digest = NULL
            WHERE instr(recording, ?) OR instr(recording, '"base64":')"#;
        self.execute(sql, [needle])?;
        // These are caches and hints.
        self.execute("DELETE FROM kept_results WHERE instr(result, ?)", [needle])?;
        self.execute("DELETE FROM gaps WHERE instr(entry ->> 'requests', ?)", [needle])?;
        self.execute("DELETE FROM lessons WHERE instr(request, ?)", [text])?;
        self.execute("DELETE FROM searches WHERE instr(request, ?)", [text])?;
        self.execute("UPDATE waivers SET reason = '(erased)' WHERE instr(reason, ?)", [text])?;
        let redacted =
            self.redact_audit("instr(subject, ?) OR instr(detail, ?)", [text, needle], |subject, detail| {
                mask(subject);
                let fields = detail.as_object_mut().into_iter().flatten();
                fields.filter(|(key, _)| *key != "redacted").for_each(|(_, value)| value.mask(mask));
            })?;
        Ok(MaskedRows { records, state_values, redacted })
    }

    /// Answers with how many rows changed.
    fn mask_column<T: Mask + Serialize + DeserializeOwned>(
        &self,
        table: &str,
        column: &str,
        needle: &str,
        mask: &dyn Fn(&mut String),
    ) -> Result<usize> {
        let rows: Vec<i64> =
            self.all(&format!("SELECT rowid FROM {table} WHERE instr({column}, ?)"), [needle], |row| row.get(0))?;
        let select = format!("SELECT {column} FROM {table} WHERE rowid = ?");
        let update = format!("UPDATE {table} SET {column} = ?1 WHERE rowid = ?2 AND {column} != ?1");
        let mut changed = 0;
        for id in rows {
            let mut record: Option<T> = self.one(&select, [id], |row| row.json(0))?;
            record.mask(mask);
            changed += self.execute(&update, (Json(record), id))?;
        }
        Ok(changed)
    }
}
