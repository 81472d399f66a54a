//! How long runs are kept. Only a limit that a person wrote down ever shortens that.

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
            Some(retention) => Ok(db.has_runs_before(retention.expiry())?),
            None => Ok(false),
        })?;
        if is_due { self.write(|tx| self.delete_expired(tx, [])) } else { Ok(()) }
    }

    pub(crate) fn apply_retention(&self) -> Result<()> {
        let catalog = self.catalog()?;
        self.write(|tx| self.delete_expired(tx, catalog.keys()))
    }
}
