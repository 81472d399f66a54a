//! The decisions other than approval, and taking a decision back.

use serde_json::json;
use toolcrib_format::{
    AuditAction, Bundle, Door, Feedback, FeedbackKind, LineComment, Proposal, ProposalId, ProposalState, nearest,
};
use toolcrib_store::{Db, ProposalRow, Tx};

use super::wrong_state;
use crate::checking::apply_waivers;
use crate::proposals::{row, with_evidence};
use crate::{Error, ErrorCode, Result, Workbench};

const MAX_MESSAGE: usize = 20_000;

fn check_message(message: &str, what: &str) -> Result<()> {
    match message.trim().len() {
        0 => Err(Error::new(ErrorCode::InvalidInput, format!("{what} is empty"))
            .hint("Its author and the audit need to know why.")),
        1..=MAX_MESSAGE => Ok(()),
        _ => Err(Error::new(ErrorCode::InvalidInput, format!("{what} is over {MAX_MESSAGE} bytes"))),
    }
}

/// An author cannot act on a comment about a line that is not there.
fn check_place(bundle: &Bundle, LineComment { file, line, .. }: &LineComment) -> Result<()> {
    let problem = match bundle.get(file).map(|bytes| String::from_utf8_lossy(bytes).lines().count()) {
        None => "the newest revision has no such file".to_owned(),
        Some(last) if (1..=last).contains(&(*line as usize)) => return Ok(()),
        Some(last) => format!("the file ends at line {last}"),
    };
    Err(Error::new(ErrorCode::InvalidInput, format!("a comment is on line {line} of {file:?}, but {problem}")))
}

pub(super) fn can_undo(db: &Db, proposal: &ProposalRow) -> Result<bool> {
    let alone = db.open_proposal(&proposal.skill)?.is_none_or(|open| open == proposal.id);
    let last = db.feedback(proposal.id)?.last().map(|last| last.kind);
    Ok(alone
        && match proposal.state {
            ProposalState::Approved => {
                db.live(&proposal.skill)?.is_some_and(|live| live.digest == proposal.newest.digest)
            }
            ProposalState::Rejected => last == Some(FeedbackKind::Rejected),
            ProposalState::ChangesRequested => last == Some(FeedbackKind::ChangesRequested),
            _ => false,
        })
}

impl Workbench {
    /// Writes a decision: the state, what was said, and the audit's entry.
    pub(crate) fn decide(
        &self,
        tx: &Tx,
        proposal: &ProposalRow,
        action: AuditAction,
        state: ProposalState,
        feedback: Feedback,
    ) -> Result<()> {
        let feedback = self.secret_values()?.require_all()?.masked(feedback);
        tx.set_proposal_state(proposal.id, state)?;
        tx.add_feedback(proposal.id, &feedback)?;
        let detail = json!({"proposal": proposal.id, "revision": proposal.newest.number, "digest": proposal.newest.digest, "message": feedback.message});
        self.audit_in(tx, action, proposal.skill.as_str(), detail)
    }

    pub(crate) fn withdraw(&self, tx: &Tx, proposal: &ProposalRow, why: &str) -> Result<()> {
        self.decide(
            tx,
            proposal,
            AuditAction::Withdraw,
            ProposalState::Rejected,
            self.feedback(proposal, FeedbackKind::Withdrawn, why),
        )
    }

    /// Does `work` to the proposal if its state `allows` it to be `wanted`.
    fn amend(
        &self,
        id: ProposalId,
        wanted: &str,
        allows: fn(ProposalState) -> bool,
        work: impl FnOnce(&Tx, ProposalRow) -> Result<()>,
    ) -> Result<Proposal> {
        self.write(|tx| match row(tx, id)? {
            proposal if allows(proposal.state) => work(tx, proposal),
            proposal => Err(wrong_state(&proposal, wanted)),
        })?;
        self.proposal(id)
    }

    pub fn reject(&self, id: ProposalId, message: &str) -> Result<Proposal> {
        check_message(message, "the reason")?;
        self.amend(id, "rejected", ProposalState::is_open, |tx, proposal| {
            self.decide(
                tx,
                &proposal,
                AuditAction::Reject,
                ProposalState::Rejected,
                self.feedback(&proposal, FeedbackKind::Rejected, message),
            )
        })
    }

    pub fn request_changes(&self, id: ProposalId, message: &str, comments: Vec<LineComment>) -> Result<Proposal> {
        check_message(&comments.iter().fold(message.to_owned(), |all, comment| all + &comment.text), "the request")?;
        self.amend(id, "sent back", ProposalState::is_open, |tx, proposal| {
            let bundle = tx.bundle(&proposal.newest.digest)?;
            comments.iter().try_for_each(|comment| check_place(&bundle, comment))?;
            let feedback = Feedback { comments, ..self.feedback(&proposal, FeedbackKind::ChangesRequested, message) };
            self.decide(tx, &proposal, AuditAction::RequestChanges, ProposalState::ChangesRequested, feedback)
        })
    }

    /// Tells the author of an idea with no code that it is wanted.
    pub fn accept_idea(&self, id: ProposalId, message: &str) -> Result<Proposal> {
        let message = if message.trim().is_empty() { "Please write it." } else { message };
        check_message(message, "the message")?;
        self.amend(
            id,
            "accepted as an idea",
            |state| state == ProposalState::NeedsCode,
            |tx, mut proposal| {
                proposal.newest.headline.idea_accepted = true;
                tx.update_revision(id, &proposal.newest)?;
                self.decide(
                    tx,
                    &proposal,
                    AuditAction::AcceptIdea,
                    ProposalState::NeedsCode,
                    self.feedback(&proposal, FeedbackKind::IdeaAccepted, message),
                )
            },
        )
    }

    pub(crate) fn reopen_in(&self, tx: &Tx, proposal: &ProposalRow) -> Result<()> {
        if let Some(open) = tx.open_proposal(&proposal.skill)?.filter(|open| *open != proposal.id) {
            return Err(Error::new(
                ErrorCode::WrongState,
                format!("{} has another open proposal, {open}", proposal.tool),
            )
            .hint("Decide that one first."));
        }
        self.decide(
            tx,
            proposal,
            AuditAction::Reopen,
            ProposalState::Checking,
            self.feedback(proposal, FeedbackKind::Reopened, ""),
        )
    }

    pub async fn reopen(&self, id: ProposalId) -> Result<Proposal> {
        self.amend(
            id,
            "reopened",
            |state| matches!(state, ProposalState::Rejected | ProposalState::ChangesRequested),
            |tx, proposal| self.reopen_in(tx, &proposal),
        )?;
        self.settled(id).await
    }

    /// Takes back the last approval, rejection or request for changes.
    pub async fn undo(&self, id: ProposalId) -> Result<Proposal> {
        self.write_with_checkout(|tx| {
            let proposal = row(tx, id)?;
            if !can_undo(tx, &proposal)? {
                return Err(Error::new(
                    ErrorCode::WrongState,
                    format!("proposal {id} has no decision that can still be taken back"),
                ));
            }
            self.decide(
                tx,
                &proposal,
                AuditAction::Undo,
                ProposalState::Checking,
                self.feedback(&proposal, FeedbackKind::Undone, ""),
            )?;
            if proposal.state != ProposalState::Approved {
                return Ok(None);
            }
            let base = tx
                .versions(&proposal.skill)?
                .into_iter()
                .find(|known| Some(&known.digest) == proposal.newest.base.as_ref());
            tx.set_live(&proposal.skill, base.map(|base| base.version))?;
            // An edit that was made in the folder stays there.
            Ok((proposal.newest.origin.door != Door::Watcher).then_some((proposal.skill, Some(proposal.newest.digest))))
        })?;
        self.settled(id).await
    }

    /// With no `fingerprint`, waives each finding of the rule. A waiver holds for that code only, in later versions too.
    pub fn waive(&self, id: ProposalId, rule: &str, fingerprint: Option<&str>, reason: &str) -> Result<Proposal> {
        check_message(reason, "the reason")?;
        let reason = self.secret_values()?.require_all()?.masked(reason.to_owned());
        self.amend(id, "given a waiver", |state| matches!(state, ProposalState::Pending | ProposalState::ChangesRequested | ProposalState::NeedsCode), |tx, mut proposal| {
            let findings = &proposal.newest.evidence.findings;
            let chosen: Vec<_> = findings.iter().filter(|finding| finding.rule == rule && fingerprint.is_none_or(|print| print == finding.fingerprint)).collect();
            if chosen.is_empty() {
                let near = nearest(rule, findings.iter().map(|finding| finding.rule.as_str()));
                let error = Error::new(ErrorCode::NotFound, format!("proposal {id} has no such finding of the rule {rule:?}"));
                return Err(near.first().into_iter().fold(error, |error, near| error.hint(format!("Did you mean {near}?"))));
            }
            for finding in &chosen {
                tx.add_waiver(&proposal.skill, &finding.fingerprint, &reason, &self.actor.signature())?;
                let detail = json!({"proposal": id, "rule": rule, "file": finding.file, "line": finding.line, "fingerprint": finding.fingerprint, "reason": reason});
                self.audit_in(tx, AuditAction::Waive, proposal.skill.as_str(), detail)?;
            }
            tx.add_feedback(id, &self.feedback(&proposal, FeedbackKind::Waived, &format!("{rule}: {reason}")))?;
            apply_waivers(&mut proposal.newest.evidence, &tx.waivers(&proposal.skill)?);
            proposal.newest.headline = with_evidence(&proposal.newest.headline, &proposal.newest.evidence);
            Ok(tx.update_revision(id, &proposal.newest)?)
        })
    }
}
