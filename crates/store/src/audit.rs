//! The audit: each entry's hash covers the one before it.

use std::collections::BTreeMap;

use rusqlite::{Params, Row};
use serde_json::{Value, json};
use toolcrib_format::{AuditAction, AuditEntry, AuditVerdict, Digest};

use crate::columns::{Columns, Json, Word};
use crate::notes::AUDIT_HEAD;
use crate::{Db, Result, Tx, now};

#[derive(Clone, Debug, Default)]
pub struct AuditFilter {
    /// Words that an entry must all hold, in any of its parts.
    pub text: Option<String>,
    pub actions: Vec<String>,
    pub before: Option<i64>,
    pub limit: u32,
}

fn hash(previous: &str, seq: i64, at: i64, [actor, action, subject, detail]: [&str; 4]) -> String {
    let parts = [previous, &seq.to_string(), &at.to_string(), actor, action, subject, detail];
    Digest::of_parts(parts.map(str::as_bytes)).to_string()
}

/// For each entry that was redacted, the digest of what it now says. The entries that list these are in the chain themselves.
type Redactions = BTreeMap<i64, String>;

/// An entry as it is stored.
struct Stored {
    seq: i64,
    at: i64,
    /// The actor, the action, the subject and the detail.
    texts: [String; 4],
    hash: String,
}

impl Stored {
    const COLUMNS: &str = "seq, at, actor, action, subject, detail, hash";

    fn read(row: &Row) -> rusqlite::Result<Self> {
        let texts = [row.get(2)?, row.get(3)?, row.get(4)?, row.get(5)?];
        Ok(Self { seq: row.get(0)?, at: row.get(1)?, texts, hash: row.get(6)? })
    }

    fn digest(&self, previous: &str) -> String {
        hash(previous, self.seq, self.at, self.texts.each_ref().map(String::as_str))
    }

    /// A redacted entry keeps its hash, so that the chain after it holds.
    fn is_intact(&self, previous: &str, redactions: &Redactions) -> bool {
        match redactions.get(&self.seq) {
            Some(vouched) => self.digest(&format!("{previous}{}", self.hash)) == *vouched,
            None => self.digest(previous) == self.hash,
        }
    }
}

impl Db<'_> {
    /// Newest first.
    pub fn audit_entries(&self, filter: &AuditFilter) -> Result<Vec<AuditEntry>> {
        let sql = "SELECT seq, at, actor, action, subject, detail, hash FROM audit WHERE seq < ?1
            AND (?2 = '[]' OR action IN (SELECT value FROM json_each(?2)))
            AND NOT EXISTS (SELECT 1 FROM json_each(?3) WHERE NOT instr(
                replace(lower(actor || ' ' || action || ' ' || subject || ' ' || detail), '_', '-'),
                replace(lower(value), '_', '-')
            ))
            ORDER BY seq DESC LIMIT ?4";
        let words: Vec<&str> = filter.text.iter().flat_map(|text| text.split_whitespace()).collect();
        self.all(sql, (filter.before.unwrap_or(i64::MAX), Json(&filter.actions), Json(&words), filter.limit), |row| {
            let detail: String = row.get(5)?;
            Ok(AuditEntry {
                seq: row.get(0)?,
                at: row.get(1)?,
                actor: row.get(2)?,
                action: row.get(3)?,
                subject: row.get(4)?,
                detail: serde_json::from_str(&detail).unwrap_or(Value::String(detail)),
                hash: row.get(6)?,
            })
        })
    }

    pub fn verify_audit(&self) -> Result<AuditVerdict> {
        let (last, head): (i64, String) = self.note(AUDIT_HEAD)?.unwrap_or_default();
        let entries = i64::from(self.count("SELECT count(*) FROM audit", [])?);
        let verdict = |broken: Option<(i64, &str)>| AuditVerdict {
            ok: broken.is_none(),
            entries,
            head: head.clone(),
            first_broken: broken.map(|(seq, _)| seq),
            reason: broken.map(|(seq, why)| format!("entry {seq} {why}")),
        };
        let redactions = self.redactions()?;
        let mut statement = self.0.prepare(&format!("SELECT {} FROM audit ORDER BY seq", Stored::COLUMNS))?;
        let (mut seq, mut previous) = (0, String::new());
        for entry in statement.query_map([], Stored::read)? {
            let entry = entry?;
            seq += 1;
            if entry.seq != seq {
                return Ok(verdict(Some((seq, "is missing"))));
            }
            if !entry.is_intact(&previous, &redactions) {
                return Ok(verdict(Some((seq, "was changed after it was written"))));
            }
            previous = entry.hash;
        }
        Ok(verdict(match seq.cmp(&last) {
            std::cmp::Ordering::Less => Some((seq + 1, "is missing")),
            std::cmp::Ordering::Greater => Some((last + 1, "was not written by Toolcrib")),
            std::cmp::Ordering::Equal => (previous != head).then_some((seq, "ends a chain that was rewritten")),
        }))
    }

    fn redactions(&self) -> Result<Redactions> {
        let sql = "SELECT detail ->> 'redacted' FROM audit WHERE action = 'erase' AND json_valid(detail) ORDER BY seq";
        // A list that cannot be read vouches for nothing, and its entry then fails the check itself.
        let lists = self.all(sql, [], |row| Ok(row.json::<Redactions>(0).unwrap_or_default()))?;
        Ok(lists.into_iter().flatten().collect())
    }

    /// Whether the call that a slot of the call journal holds has reached the audit.
    pub fn is_call_audited(&self, slot: u32, call: i64) -> Result<bool> {
        Ok(self.count("SELECT count(*) FROM audited_calls WHERE slot = ? AND call = ?", (slot, call))? > 0)
    }
}

impl Tx<'_> {
    pub fn audit(&self, actor: &str, action: AuditAction, subject: &str, detail: Value) -> Result<()> {
        let (last, previous): (i64, String) = self.note(AUDIT_HEAD)?.unwrap_or_default();
        let stored = self.one("SELECT seq FROM audit ORDER BY seq DESC LIMIT 1", [], |row| row.get(0))?.unwrap_or(0);
        let (seq, at, detail) = (last.max(stored) + 1, now(), detail.to_string());
        let hash = hash(&previous, seq, at, [actor, &toolcrib_format::document::word(&action), subject, &detail]);
        self.execute(
            "INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?)",
            (seq, at, actor, Word(action), subject, &detail, &hash),
        )?;
        self.set_note(AUDIT_HEAD, &(seq, hash))
    }

    pub fn mark_call_audited(&self, slot: u32, call: i64) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO audited_calls VALUES (?, ?)", (slot, call)).map(drop)
    }

    /// Rewrites the subject and the detail of the entries that meet `condition`.
    /// Answers with the `redacted` that an `erase` entry must then hold, in the same transaction.
    pub(crate) fn redact_audit(
        &self,
        condition: &str,
        params: impl Params,
        redact: impl Fn(&mut String, &mut Value),
    ) -> Result<Value> {
        let earlier = self.redactions()?;
        let mut redactions = Redactions::new();
        let sql = format!("SELECT {} FROM audit WHERE {condition}", Stored::COLUMNS);
        for mut entry in self.all(&sql, params, Stored::read)? {
            let previous = self.one("SELECT hash FROM audit WHERE seq = ?", [entry.seq - 1], |row| row.get(0))?;
            let previous: String = previous.unwrap_or_default();
            let was_intact = entry.is_intact(&previous, &earlier);
            let before = entry.texts.clone();
            let [.., subject, text] = &mut entry.texts;
            let mut detail = serde_json::from_str(text).unwrap_or_else(|_| Value::from(text.as_str()));
            redact(subject, &mut detail);
            *text = detail.to_string();
            self.execute("UPDATE audit SET subject = ?, detail = ? WHERE seq = ?", (&*subject, &*text, entry.seq))?;
            // An entry that was tampered with stays broken.
            if was_intact && entry.texts != before {
                redactions.insert(entry.seq, entry.digest(&format!("{previous}{}", entry.hash)));
            }
        }
        Ok(json!(redactions))
    }
}
