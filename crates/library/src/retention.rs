//! How long runs are kept. Only a limit that a person wrote down ever shortens that.

use serde_json::json;
use toolcrib_format::SkillName;
use toolcrib_store::{Db, Retention, Tx, notes};

use crate::{Library, Result};

impl Library {
    /// None while the settings are in doubt. A line that has gone from the file, as while an editor saves it, shortens nothing.
    pub fn retention(&self, db: &Db) -> Result<Option<Retention>> {
        let Some(config) = self.config().ok().filter(|config| config.unknown_keys.is_empty()) else {
            return Ok(None);
        };
        let last = db.note(notes::RETENTION)?.unwrap_or(Retention { days: 0, runs: 0 });
        let limit = |key: &str, value: u32, last: u32| {
            if config.written_keys.iter().any(|written| written == key) { value } else { value.max(last) }
        };
        let days = limit("retention_days", config.retention_days, last.days);
        Ok(Some(Retention { days, runs: limit("retention_runs", config.retention_runs, last.runs).max(1) }))
    }

    fn delete_expired<'a>(&self, tx: &Tx, skills: impl IntoIterator<Item = &'a SkillName>) -> Result<()> {
        let Some(retention) = self.retention(tx)? else { return Ok(()) };
        tx.set_note(notes::RETENTION, &retention)?;
        skills.into_iter().try_for_each(|skill| tx.trim_runs(skill, retention.runs))?;
        for skill in tx.replayed_before(retention.expiry())? {
            forget_compared_calls(tx, &skill)?;
        }
        Ok(tx.expire_runs(retention.expiry())?)
    }

    /// After a tool's call number `calls`. Trimming in batches keeps it off most calls, at up to a twentieth over the limit.
    pub fn trim_after_call(&self, tx: &Tx, skill: &SkillName, calls: i64) -> Result<()> {
        let Ok(config) = self.config() else { return Ok(()) };
        if (calls - 1) % i64::from(config.retention_runs / 20).max(1) == 0 {
            self.delete_expired(tx, [skill])
        } else {
            Ok(())
        }
    }

    pub fn expire_runs(&self) -> Result<()> {
        let is_due = self.read(|db| match self.retention(db)? {
            Some(retention) => {
                Ok(db.has_runs_before(retention.expiry())? || !db.replayed_before(retention.expiry())?.is_empty())
            }
            None => Ok(false),
        })?;
        if is_due {
            self.write(|tx| self.delete_expired(tx, [])).and_then(|()| self.sweep_kept_changes())
        } else {
            Ok(())
        }
    }

    pub(crate) fn apply_retention(&self) -> Result<()> {
        let catalog = self.catalog()?;
        self.write(|tx| self.delete_expired(tx, catalog.keys()))?;
        self.sweep_kept_changes()
    }
}

/// Behaviour diffs hold recorded calls, and inputs that were made from them.
pub(crate) fn forget_compared_calls(tx: &Tx, skill: &SkillName) -> Result<()> {
    tx.forget_replays(skill)?;
    for id in tx.proposals_of(skill)? {
        for mut revision in tx.revisions(id)? {
            let changes = &mut revision.evidence.changes;
            for call in changes.behaviour.iter_mut().filter(|call| call.private) {
                (call.args, call.before, call.after) = (json!({}), "(erased)".into(), "(erased)".into());
            }
            for call in changes.effects.iter_mut().filter(|call| call.private) {
                let erased = vec![toolcrib_format::Effect::Unseen { what: "(erased)".to_owned() }];
                (call.args, call.before, call.after, call.differences) =
                    (json!({}), erased.clone(), erased, Vec::new());
            }
            changes
                .not_comparable
                .iter_mut()
                .filter(|call| call.private)
                .for_each(|call| (call.args, call.reason) = (json!({}), "(erased)".to_owned()));
            tx.update_revision(id, &revision)?;
        }
    }
    Ok(())
}
