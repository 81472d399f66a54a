//! Takes a proposal from `checking` to its verdict. One process at a time does, and any takes over from one that died.

use std::fs::File;
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use toolcrib_format::{CheckName, Proposal, ProposalId, ProposalState, RunId, RunKind, RunSummary, Skill};
use toolcrib_library::{Error, ErrorCode, Result};
use toolcrib_runner::Recorder;
use toolcrib_sandbox::Control;
use toolcrib_store::ProposalRow;

use super::filing::pin;
use super::{is_stale, with_evidence};
use crate::checking::Checker;
use crate::decisions::decide::BATCH_LOCK;
use crate::lifecycle::apply;
use crate::{Checked, Event, Reviews, Verdict, row};

/// Checks that keep ending their process are given up, so that one proposal cannot stop Toolcrib from starting.
const MOST_ATTEMPTS: u64 = 3;
const LOOK_EVERY: Duration = Duration::from_millis(15);

/// The right to work on one proposal.
pub(crate) struct Lease(File, std::path::PathBuf);

impl Lease {
    /// Counts an attempt. The file outlives only a process that died at the work, so it holds one byte for each of those.
    fn attempt(&mut self) -> Result<u64> {
        self.0.write_all(b".")?;
        Ok(self.0.metadata()?.len())
    }
}

impl Drop for Lease {
    /// Two processes may then lock different files for a moment. Both do the work, and only the first result is kept.
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.1);
    }
}

impl Reviews {
    pub(crate) fn lease(&self, work: &str, id: ProposalId) -> Result<Option<Lease>> {
        let name = format!("{work}-{id}");
        Ok(self.library().home().try_lock(&name)?.map(|file| Lease(file, self.library().home().lock_path(&name))))
    }

    fn is_checking(&self, id: ProposalId) -> Result<bool> {
        self.library().read(|db| Ok(db.proposal_state(id)? == Some(ProposalState::Checking)))
    }

    /// Returns once the proposal has its verdict, and the policy has had its say.
    pub async fn settle(&self, id: ProposalId) -> Result<()> {
        while !self.check_if_unattended(id).await? {
            tokio::time::sleep(LOOK_EVERY).await;
        }
        Ok(())
    }

    pub async fn settled(&self, id: ProposalId) -> Result<Proposal> {
        self.settle(id).await?;
        self.proposal(id)
    }

    /// Checks a proposal that nobody may be waiting for, unless another process holds it.
    pub async fn take_over_checks(&self, id: ProposalId) -> Result<()> {
        // One of a batch that is being undone would be compared with the rest, which are still live.
        drop(self.library().home().lock(BATCH_LOCK)?);
        self.check_if_unattended(id).await.map(drop)
    }

    /// False if another holds the proposal.
    async fn check_if_unattended(&self, id: ProposalId) -> Result<bool> {
        let Some(mut lease) = self.lease("check", id)? else { return Ok(false) };
        let hopeless = lease.attempt()? > MOST_ATTEMPTS;
        while self.is_checking(id)? {
            let proposal = self.library().read(|db| row(db, id))?;
            if self.library().read(|db| is_stale(db, &proposal))? {
                self.library().write(|tx| self.merge_if_stale(tx, id))?;
            } else if Box::pin(self.check_revision(proposal, hopeless)).await? {
                self.apply_policy(id)?;
            }
        }
        Ok(true)
    }

    /// False if the proposal moved on meanwhile.
    #[tracing::instrument(name = "check", skip_all, fields(
        proposal = %proposal.id,
        revision = proposal.newest.number,
        tool = %proposal.skill,
    ))]
    async fn check_revision(&self, mut proposal: ProposalRow, hopeless: bool) -> Result<bool> {
        let (id, name) = (proposal.id, proposal.skill.clone());
        let read = self.library().read(|db| {
            let mut skill = Skill::read(name.clone(), db.bundle(&proposal.newest.digest)?)?;
            pin(db, &mut skill).map(|()| skill)
        });
        let (checked, run) = match read {
            _ if hopeless => (
                Checked::failed(
                    name.to_string(),
                    CheckName::Stopped,
                    "Toolcrib ended each time that it checked this. Propose it again to try once more.",
                ),
                None,
            ),
            Ok(skill) => {
                let summary = RunSummary { proposal: Some(id), ..self.runner.new_run(RunKind::Check, &skill) };
                let recorder = Arc::new(Recorder::new(&self.runner, name.clone(), summary, Control::default())?);
                proposal.newest.run = Some(recorder.show()?);
                self.library().write_unsynced(|tx| Ok(tx.set_revision_run(id, &proposal.newest)?))?;
                let checker = Checker::new(self, recorder.control.clone(), Some(recorder.listener()));
                (
                    recorder
                        .supervise(checker.check_bundle(skill, &proposal.newest.origin, proposal.newest.base.as_ref()))
                        .await?,
                    Some(recorder),
                )
            }
            Err(error) if error.code == ErrorCode::InvalidInput => {
                (Checked::failed(name.to_string(), CheckName::Structure, &error.to_string()), None)
            }
            Err(error) => return Err(error),
        };
        run.map(|recorder| recorder.finish(checked.evidence.failed())).transpose()?;
        self.library().write(|tx| {
            let now = row(tx, id)?;
            if now.state != ProposalState::Checking
                || (now.newest.number, &now.newest.base) != (proposal.newest.number, &proposal.newest.base)
            {
                return Ok(false);
            }
            let revision = &mut proposal.newest;
            if let Some(locked) = &checked.bundle {
                revision.digest = tx.put_bundle(locked)?;
            }
            if let Some(started_at) = checked.oldest_replay {
                tx.note_replay(&name, started_at)?;
            }
            revision.headline = with_evidence(&revision.headline, &checked.evidence);
            revision.unfinished = checked.verdict == Verdict::Passed && checked.evidence.coverage.is_some();
            revision.evidence = checked.evidence;
            tx.update_revision(id, revision)?;
            apply(tx, &now, Event::Checked(checked.verdict))?;
            self.merge_if_stale(tx, id).map(|()| true)
        })
    }

    /// Answers with the run of its last checks.
    fn mark_for_checking(&self, id: ProposalId) -> Result<Option<RunId>> {
        self.library().write(|tx| {
            let proposal = row(tx, id)?;
            apply(tx, &proposal, Event::Recheck)?;
            Ok(proposal.newest.run)
        })
    }

    pub async fn recheck(&self, id: ProposalId) -> Result<Proposal> {
        self.mark_for_checking(id)?;
        self.settled(id).await
    }

    /// Answers with the new run as soon as there is one.
    pub async fn start_recheck(&self, id: ProposalId) -> Result<RunId> {
        let (before, reviews) = (self.mark_for_checking(id)?, self.clone());
        let checks = tokio::spawn(async move { reviews.settle(id).await });
        loop {
            let ended = checks.is_finished();
            match self.library().read(|db| row(db, id))?.newest.run {
                Some(run) if Some(run) != before || ended => return Ok(run),
                None if ended => {
                    return Err(Error::new(ErrorCode::WrongState, "the proposal has nothing that can be run"));
                }
                _ => tokio::time::sleep(LOOK_EVERY).await,
            }
        }
    }
}
