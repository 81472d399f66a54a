//! The end of a real call's changes to files: applied whole if it succeeded, and otherwise dropped.

use toolcrib_format::{CallError, CallResult, RunId, Status, codes, effect};
use toolcrib_library::{count, listed, log_failure};
use toolcrib_sandbox::{Control, staged_effects};
use toolcrib_staging::{Applied, Unit};

use crate::{Executed, Gate, Recorder, Runner};

/// Changes that a call made to the disk, with the old files if it can be reverted.
pub struct FileChanges(Option<Applied>);

/// Whether a call is to ask about its own files, or leaves that to a marked tool above it.
pub(crate) struct Ending<'a> {
    pub unit: Unit,
    pub gate: Option<&'a Gate>,
    pub is_outermost_marked: bool,
    pub control: &'a Control,
}

impl Executed {
    /// For a call that failed: its changes to files are no effects, since they were not applied.
    pub(crate) fn forget_file_changes(&mut self) {
        let mut paths = effect::remove_staged_changes(&mut self.effects);
        paths.dedup();
        if !paths.is_empty() {
            let warning =
                format!("Its changes to {} were not applied: {}.", count(paths.len(), "file"), listed(&paths));
            self.result.warnings.push(warning);
        }
    }

    fn fail(&mut self, error: CallError) {
        let result = std::mem::replace(&mut self.result, error.clone().into());
        let (status, error) = (Status::Error, Some(error));
        self.result =
            CallResult { status, error, result: Default::default(), additional: None, break_loop: None, ..result };
        self.is_tool_error = true;
    }
}

impl Runner {
    pub(crate) async fn end_changes(&self, ending: Ending<'_>, executed: &mut Executed) {
        let Ending { unit, gate, is_outermost_marked, control } = ending;
        if gate.is_some_and(Gate::is_dry) {
            let is_stopped = gate.is_some_and(|gate| !gate.stopped_before().is_empty());
            if executed.result.error.is_some() && !is_stopped {
                return executed.forget_file_changes();
            }
            if !unit.is_outermost() {
                log_failure("staging a dry run's changes", unit.commit().map_err(Into::into));
            }
            return;
        }
        let has_failed = executed.result.error.is_some();
        if has_failed {
            executed.forget_file_changes();
            if gate.is_some_and(Gate::is_closed) || unit.drop_failed_changes().is_err() {
                return;
            }
        }
        // What a failed call's undo steps wrote elsewhere is still applied.
        let control = if has_failed { &Control::default() } else { control };
        match self.apply(unit, gate.filter(|_| is_outermost_marked), control, has_failed).await {
            Ok((changes, undo_effects)) => {
                executed.file_changes = changes;
                executed.effects.extend(undo_effects);
            }
            Err(error) if has_failed => {
                executed.result.warnings.push(format!("What its undo steps wrote was not applied: {error}"))
            }
            Err(error) => {
                executed.fail(error);
                executed.forget_file_changes();
            }
        }
    }

    /// With `describe`, also answers with the effects of what it applied.
    async fn apply(
        &self,
        unit: Unit,
        asking: Option<&Gate>,
        control: &Control,
        describe: bool,
    ) -> Result<(Option<FileChanges>, Vec<effect::Effect>), CallError> {
        let mut effects = Vec::new();
        if (describe || asking.is_some_and(Gate::asks)) && !unit.transaction().is_empty() {
            let secrets = self.library.secret_values()?;
            let described = staged_effects(unit.transaction(), self.library.places(), &|text| secrets.masked(text));
            effects = described.map_err(|error| CallError::new(codes::FILE_ERROR, error.to_string()))?;
        }
        if let Some(gate) = asking {
            if !effects.is_empty() {
                control.until_stopped(gate.permit(effects.clone(), control)).await??;
            }
            gate.write_deferred_state()?;
        }
        let was_flushed = unit.is_outermost() && unit.transaction().was_flushed();
        let committed =
            if unit.transaction().is_empty() { unit.commit() } else { toolcrib_store::blocking(|| unit.commit()) };
        let applied = committed.map_err(|error| match error {
            toolcrib_staging::Error::Conflict(paths) => {
                let names = listed(&self.library.shown_paths(&paths));
                CallError::new(
                    codes::FILE_CONFLICT,
                    format!("someone else changed {names} while the tool ran, so no file was written"),
                )
                .suggest("Call it again.")
            }
            error => CallError::new(codes::FILE_ERROR, format!("no file was written, because of {error}")),
        })?;
        let changes = (applied.is_some() || was_flushed).then_some(FileChanges(applied));
        Ok((changes, if describe { effects } else { Vec::new() }))
    }

    /// Keeps the old files of a run that is on record.
    pub fn keep_old_files(&self, recorder: &Recorder, run: RunId, changes: Option<FileChanges>) {
        if let Some(FileChanges(applied)) = changes {
            let kept = toolcrib_store::blocking(|| self.library.keep_old_files(run, applied, recorder.keeps_content()));
            log_failure("keeping a call's old files", kept);
        }
    }
}
