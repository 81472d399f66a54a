//! Keeping the files that a call replaced, and putting them back.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;
use toolcrib_format::{AuditAction, CallName, Effect, RevertState, RunDetail, RunId, effect};
use toolcrib_staging::Applied;
use ts_rs::TS;

use crate::{Authority, Error, ErrorCode, Library, Result, count, listed};

/// Of one call's old files, and of all calls' together.
const MAX_KEPT: u64 = 256 << 20;
const MAX_KEPT_IN_ALL: u64 = 1 << 30;
/// Runs are deleted in passing, so their old files are looked for once in so many runs.
const SWEEP_EVERY: i64 = 50;

/// What reverting a run puts back, and what it cannot.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Revert {
    pub run: RunId,
    pub files: Vec<String>,
    /// Those of them that are no longer as the run left them. While there are any, nothing is reverted.
    pub changed_since: Vec<String>,
    pub irreversible: Vec<Effect>,
}

impl From<toolcrib_staging::Error> for Error {
    fn from(error: toolcrib_staging::Error) -> Self {
        Self::caused_by(ErrorCode::Io, error)
    }
}

impl Library {
    /// Real paths as a manifest would write them.
    pub fn shown_paths(&self, paths: &[PathBuf]) -> Vec<String> {
        paths.iter().map(|path| self.places().contract(&toolcrib_format::Places::from_host(path))).collect()
    }

    /// Keeps a run's old files, if its calls are recorded and they are within the limits.
    pub fn keep_old_files(&self, run: RunId, applied: Option<Applied>, is_recorded: bool) -> Result<()> {
        let sized = applied.filter(|_| is_recorded).map(|applied| (applied.old_bytes(), applied));
        let unkept = |state| self.write_unsynced(|tx| Ok(tx.set_revert_state(run, state, None)?));
        let (bytes, applied) = match sized {
            None => return unkept(RevertState::NotKept),
            Some((bytes, _)) if bytes > MAX_KEPT => return unkept(RevertState::TooLarge),
            Some(sized) => sized,
        };
        // The row comes first, since a folder with none is swept away.
        let has_dropped = self.write_unsynced(|tx| {
            tx.set_revert_state(run, RevertState::Available, Some((&applied.name(), bytes)))?;
            Ok(tx.limit_kept_changes(MAX_KEPT_IN_ALL)?)
        })?;
        applied.keep()?;
        if has_dropped || run.0 % SWEEP_EVERY == 0 { self.sweep_kept_changes() } else { Ok(()) }
    }

    /// Deletes the old files of runs that were deleted or erased.
    pub fn sweep_kept_changes(&self) -> Result<()> {
        let store = self.home().changes();
        let names = store.kept_names()?;
        let wanted: HashSet<String> =
            self.read(|db| Ok(db.kept_folders()?))?.into_iter().map(|(name, _)| name).collect();
        Ok(names.iter().filter(|name| !wanted.contains(*name)).try_for_each(|name| store.forget(name))?)
    }

    /// Rolls back the files of a call whose process was killed, and finishes a revert whose process was.
    pub fn recover_changes(&self) -> Result<()> {
        let undone = self.home().changes().recover()?;
        if undone.is_empty() {
            return Ok(());
        }
        let kept = self.read(|db| Ok(db.kept_folders()?))?;
        let mut reverted = kept.into_iter().filter(|(name, _)| undone.contains(name));
        reverted.try_for_each(|(_, run)| self.acting_as(crate::Actor::Toolcrib).note_reverted(run, None))
    }

    fn note_reverted(&self, run: RunId, files: Option<usize>) -> Result<()> {
        self.write(|tx| {
            let Some(RunDetail { summary, .. }) = tx.run(run)? else { return Ok(()) };
            tx.set_revert_state(run, RevertState::Reverted, None)?;
            let skill = CallName::parse(&summary.tool).map_or(summary.tool, |name| name.skill.to_string());
            self.audit_in(tx, AuditAction::Revert, &skill, json!({"run": run, "files": files}))
        })
    }

    /// The folder that has a run's old files, with what reverting it would do.
    fn revertible(&self, run: RunId) -> Result<(String, Revert)> {
        let (detail, folder) = self.read(|db| Ok((db.run(run)?, db.kept_folder(run)?)))?;
        let detail = detail.ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("there is no run {}", run.0))
                .hint("Runs are deleted at the retention limit.")
        })?;
        let irreversible = effect::irreversible(detail.effects.as_deref().unwrap_or_default());
        let store = self.home().changes();
        let Some(folder) = folder.filter(|folder| store.is_kept(folder)) else {
            let why = match detail.revert {
                Some(RevertState::Reverted) => "has been reverted already".to_owned(),
                Some(RevertState::TooLarge) => format!("replaced more than {} MB, which is not kept", MAX_KEPT >> 20),
                Some(_) => "changed files, but the old ones are not kept".to_owned(),
                None if detail.summary.caller.starts_with("tool:") => {
                    "was a call by another tool, and is reverted with that tool's run".to_owned()
                }
                None => "changed no file that can be put back".to_owned(),
            };
            let error = Error::new(ErrorCode::WrongState, format!("run {} {why}", run.0));
            let others: Vec<String> = irreversible.iter().map(ToString::to_string).collect();
            return Err(if others.is_empty() {
                error
            } else {
                error.hint(format!("These cannot be taken back: {}.", listed(&others)))
            });
        };
        let reversal = store.reversal(&folder)?;
        let (files, changed_since) = (self.shown_paths(&reversal.paths), self.shown_paths(&reversal.changed_since));
        Ok((folder, Revert { run, files, changed_since, irreversible }))
    }

    pub fn preview_revert(&self, _: &Authority, run: RunId) -> Result<Revert> {
        Ok(self.revertible(run)?.1)
    }

    /// Puts back all the files that a run changed, or none.
    pub fn revert(&self, _: &Authority, run: RunId) -> Result<Revert> {
        let (folder, revert) = self.revertible(run)?;
        let note = || self.note_reverted(run, Some(revert.files.len()));
        match toolcrib_store::blocking(|| self.home().changes().revert(&folder, note)) {
            Ok(noted) => noted.map(|()| revert),
            Err(toolcrib_staging::Error::Conflict(paths)) => {
                let (files, names) = (count(paths.len(), "file"), listed(&self.shown_paths(&paths)));
                Err(Error::new(
                    ErrorCode::WrongState,
                    format!("nothing was reverted, since {files} changed after run {}: {names}", run.0),
                )
                .hint("Revert the later runs first, or put those files back as this run left them."))
            }
            Err(error) => Err(error.into()),
        }
    }
}
