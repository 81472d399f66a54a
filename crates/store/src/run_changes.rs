//! Which runs' changes to files can be reverted, and where their old files are kept.

use toolcrib_format::{ChangeKind, RevertState, RunId};

use crate::columns::{Columns, Word};
use crate::{Db, Result, Tx};

impl Db<'_> {
    /// The folder that has a run's old files, if one has.
    pub fn kept_folder(&self, run: RunId) -> Result<Option<String>> {
        Ok(self.one("SELECT folder FROM run_changes WHERE run = ?", [run.0], |row| row.get(0))?.flatten())
    }

    /// Each such folder, with its run.
    pub fn kept_folders(&self) -> Result<Vec<(String, RunId)>> {
        self.all("SELECT folder, run FROM run_changes WHERE folder IS NOT NULL", [], |row| {
            Ok((row.get(0)?, RunId(row.get(1)?)))
        })
    }

    pub(crate) fn revert_state(&self, run: RunId) -> Result<Option<RevertState>> {
        self.one("SELECT state FROM run_changes WHERE run = ?", [run.0], |row| row.word(0))
    }
}

impl Tx<'_> {
    /// `kept` is the folder of its old files, with their size.
    pub fn set_revert_state(&self, run: RunId, state: RevertState, kept: Option<(&str, u64)>) -> Result<()> {
        let (folder, bytes) = kept.unzip();
        let row = (run.0, Word(state), folder, bytes.unwrap_or(0) as i64);
        self.execute("INSERT OR REPLACE INTO run_changes VALUES (?, ?, ?, ?)", row)?;
        self.changed(ChangeKind::Run, run.0)
    }

    /// Gives up the oldest runs' old files, until the rest take no more than `bytes`. Says whether any went.
    pub fn limit_kept_changes(&self, bytes: u64) -> Result<bool> {
        let sql = "UPDATE run_changes SET state = 'not_kept', folder = NULL WHERE run IN ( SELECT run
            FROM (SELECT run, sum(bytes) OVER (ORDER BY run DESC) AS total FROM run_changes
            WHERE folder IS NOT NULL) WHERE total > ?)";
        let total = self.one("SELECT total(bytes) FROM run_changes WHERE folder IS NOT NULL", [], |row| row.get(0))?;
        Ok(total.is_some_and(|total: f64| total > bytes as f64) && self.execute(sql, [bytes as i64])? > 0)
    }
}
