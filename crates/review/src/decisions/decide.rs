//! The decisions other than approval, and taking a decision back.

use serde_json::json;
use toolcrib_format::{
    Ask, AuditAction, Bundle, Digest, Feedback, FeedbackKind, Finding, LineComment, Proposal, ProposalId,
    ProposalState, Source, nearest,
};
use toolcrib_library::{Authority, Error, ErrorCode, ItemOutcome, Result};
use toolcrib_store::{Db, ProposalRow, Tx};

use crate::checking::reading::apply_waivers;
use crate::lifecycle::apply;
use crate::proposals::with_evidence;
use crate::{Event, Reviews, check_digest, check_event, row};

const MAX_MESSAGE: usize = 20_000;
/// Held while a batch of approvals is taken back.
pub(crate) const BATCH_LOCK: &str = "undo-batch";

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

pub(crate) fn can_undo(db: &Db, proposal: &ProposalRow) -> Result<bool> {
    let alone = db.open_proposal(&proposal.skill)?.is_none_or(|open| open == proposal.id);
    let last = db.feedback(proposal.id)?.last().map(|last| last.kind);
    Ok(alone
        && match proposal.state {
            ProposalState::Approved => {
                db.live(&proposal.skill)?.is_some_and(|live| live.digest == proposal.newest.digest)
            }
            ProposalState::Rejected => last == Some(FeedbackKind::Rejected),
            ProposalState::ChangesRequested => last == Some(FeedbackKind::ChangesRequested),
            ProposalState::NeedsCode => {
                last == Some(FeedbackKind::IdeaAccepted) && proposal.newest.headline.idea_accepted
            }
            _ => false,
        })
}

/// The decisions that leave a message, and nothing else.
#[derive(Clone, Copy, PartialEq)]
pub enum Decision {
    Reject,
    RequestChanges,
    AcceptIdea,
    Withdraw,
    Reopen,
    Undo,
}

impl Decision {
    fn parts(self) -> (Event, AuditAction, FeedbackKind) {
        match self {
            Self::Reject => (Event::Reject, AuditAction::Reject, FeedbackKind::Rejected),
            Self::RequestChanges => {
                (Event::RequestChanges, AuditAction::RequestChanges, FeedbackKind::ChangesRequested)
            }
            Self::AcceptIdea => (Event::AcceptIdea, AuditAction::AcceptIdea, FeedbackKind::IdeaAccepted),
            Self::Withdraw => (Event::Withdraw, AuditAction::Withdraw, FeedbackKind::Withdrawn),
            Self::Reopen => (Event::Reopen, AuditAction::Reopen, FeedbackKind::Reopened),
            Self::Undo => (Event::Undo, AuditAction::Undo, FeedbackKind::Undone),
        }
    }
}

impl Reviews {
    /// Writes a decision: the state, what was said, and the audit's entry.
    fn write_decision(&self, tx: &Tx, proposal: &ProposalRow, decision: Decision, feedback: Feedback) -> Result<()> {
        let (event, action, _) = decision.parts();
        let feedback = self.library().secret_values()?.require_all()?.masked(feedback);
        apply(tx, proposal, event)?;
        tx.add_feedback(proposal.id, &feedback)?;
        let newest = &proposal.newest;
        let detail = json!({
            "proposal": proposal.id,
            "revision": newest.number,
            "digest": newest.digest,
            "message": feedback.message,
        });
        self.library().audit_in(tx, action, proposal.skill.as_str(), detail)
    }

    /// The same, with a message of this actor's.
    fn decide(&self, tx: &Tx, proposal: &ProposalRow, decision: Decision, message: &str) -> Result<()> {
        self.write_decision(tx, proposal, decision, self.feedback(proposal, decision.parts().2, message))
    }

    /// Takes over a decision that was made in another library, with the feedback that came with it.
    pub fn adopt_decision(
        &self,
        _: &Authority,
        tx: &Tx,
        proposal: &ProposalRow,
        decision: Decision,
        feedback: Feedback,
    ) -> Result<()> {
        self.write_decision(tx, proposal, decision, feedback)
    }

    /// Has a proposal that a teammate approved checked again, if a decision here holds it back.
    pub fn return_to_queue(&self, _: &Authority, tx: &Tx, proposal: &ProposalRow) -> Result<()> {
        match proposal.state {
            ProposalState::Rejected => self.reopen_in(tx, proposal),
            _ => apply(tx, proposal, Event::Revise),
        }
    }

    /// Takes a proposal out of the queue, because what it came of has changed.
    pub fn withdraw(&self, tx: &Tx, proposal: &ProposalRow, why: &str) -> Result<()> {
        self.decide(tx, proposal, Decision::Withdraw, why)
    }

    /// Does `work` to the proposal in one transaction, and answers with the proposal as it then is.
    fn update(&self, id: ProposalId, work: impl FnOnce(&Tx, ProposalRow) -> Result<()>) -> Result<Proposal> {
        self.library().write(|tx| work(tx, row(tx, id)?))?;
        self.proposal(id)
    }

    pub fn reject(&self, _: &Authority, id: ProposalId, message: &str) -> Result<Proposal> {
        check_message(message, "the reason")?;
        self.update(id, |tx, proposal| self.decide(tx, &proposal, Decision::Reject, message))
    }

    pub fn request_changes(
        &self,
        _: &Authority,
        id: ProposalId,
        message: &str,
        comments: Vec<LineComment>,
    ) -> Result<Proposal> {
        let commented: String = comments.iter().map(|comment| comment.text.as_str()).collect();
        check_message(&format!("{message}{commented}"), "the request")?;
        self.update(id, |tx, proposal| {
            check_event(&proposal, Event::RequestChanges)?;
            let bundle = tx.bundle(&proposal.newest.digest)?;
            comments.iter().try_for_each(|comment| check_place(&bundle, comment))?;
            let feedback = Feedback { comments, ..self.feedback(&proposal, FeedbackKind::ChangesRequested, message) };
            self.write_decision(tx, &proposal, Decision::RequestChanges, feedback)
        })
    }

    /// Tells the author of an idea with no code that it is wanted.
    pub fn accept_idea(&self, _: &Authority, id: ProposalId, message: &str) -> Result<Proposal> {
        let message = if message.trim().is_empty() { "Please write it." } else { message };
        check_message(message, "the message")?;
        self.update(id, |tx, mut proposal| {
            self.decide(tx, &proposal, Decision::AcceptIdea, message)?;
            proposal.newest.headline.idea_accepted = true;
            Ok(tx.update_revision(id, &proposal.newest)?)
        })
    }

    fn reopen_in(&self, tx: &Tx, proposal: &ProposalRow) -> Result<()> {
        check_event(proposal, Event::Reopen)?;
        if let Some(open) = tx.open_proposal(&proposal.skill)?.filter(|open| *open != proposal.id) {
            return Err(Error::new(
                ErrorCode::WrongState,
                format!("{} has another open proposal, {open}", proposal.tool),
            )
            .hint("Decide that one first."));
        }
        self.decide(tx, proposal, Decision::Reopen, "")
    }

    pub async fn reopen(&self, _: &Authority, id: ProposalId) -> Result<Proposal> {
        self.library().write(|tx| self.reopen_in(tx, &row(tx, id)?))?;
        self.settled(id).await
    }

    /// Takes back the last approval, rejection, request for changes or acceptance of an idea.
    pub async fn undo(&self, _: &Authority, id: ProposalId) -> Result<Proposal> {
        self.take_back(id, None)?;
        self.settled(id).await
    }

    /// Takes back the approval of each digest. Their checks run once all are back, or each would be found to repeat the next.
    pub async fn undo_approvals(&self, _: &Authority, items: Vec<(ProposalId, Digest)>) -> Result<Vec<ItemOutcome>> {
        let mut outcomes = Vec::new();
        let mut undone = Vec::new();
        let batch = self.library().home().lock(BATCH_LOCK)?;
        for (id, digest) in items {
            let taken = self.take_back(id, Some(&digest));
            undone.extend(taken.is_ok().then_some(id));
            outcomes.push(ItemOutcome::of(format!("proposal {id}"), taken.map(|()| "back in the queue".to_owned())));
        }
        drop(batch);
        for id in undone {
            self.settle(id).await?;
        }
        Ok(outcomes)
    }

    /// Undoes a decision, and leaves the checks to be run. With `approved`, only the approval of that digest.
    fn take_back(&self, id: ProposalId, approved: Option<&Digest>) -> Result<()> {
        self.write_with_checkout(|tx| {
            let mut proposal = row(tx, id)?;
            check_digest(&proposal, approved)?;
            let is_other_decision = approved.is_some() && proposal.state != ProposalState::Approved;
            if is_other_decision || !can_undo(tx, &proposal)? {
                return Err(Error::new(
                    ErrorCode::WrongState,
                    format!("proposal {id} has no decision that can still be taken back"),
                ));
            }
            self.decide(tx, &proposal, Decision::Undo, "")?;
            if proposal.state == ProposalState::NeedsCode {
                proposal.newest.headline.idea_accepted = false;
                tx.update_revision(id, &proposal.newest)?;
            }
            if proposal.state != ProposalState::Approved {
                return Ok(None);
            }
            self.discovery.approval_undone(tx, &proposal)?;
            let base = tx
                .versions(&proposal.skill)?
                .into_iter()
                .find(|known| Some(&known.digest) == proposal.newest.base.as_ref());
            // A tool that leaves the library would otherwise still ask after its next approval, and nothing would say so.
            if base.is_none() && tx.live(&proposal.skill)?.is_some_and(|live| live.overrides.ask != Ask::Off) {
                self.library().set_ask_in(tx, &proposal.skill, Ask::Off)?;
            }
            tx.set_live(&proposal.skill, base.map(|base| base.version))?;
            // An edit that was made in the folder stays there.
            Ok((proposal.newest.origin.door != Source::Watcher)
                .then_some((proposal.skill, Some(proposal.newest.digest))))
        })
    }

    /// Sets a finding aside, or with no `fingerprint` each finding of the rule. A waiver holds for that code only, in later versions too.
    pub fn waive(
        &self,
        _: &Authority,
        id: ProposalId,
        rule: &str,
        fingerprint: Option<&str>,
        reason: &str,
    ) -> Result<Proposal> {
        check_message(reason, "the reason")?;
        let reason = self.library().secret_values()?.require_all()?.masked(reason.to_owned());
        self.update(id, |tx, mut proposal| {
            check_event(&proposal, Event::Waive)?;
            for finding in findings_to_waive(&proposal, rule, fingerprint)? {
                let Finding { file, line, fingerprint, .. } = finding;
                tx.add_waiver(&proposal.skill, fingerprint, &reason, &self.library().actor().signature())?;
                let detail = json!({
                    "proposal": id,
                    "rule": rule,
                    "file": file,
                    "line": line,
                    "fingerprint": fingerprint,
                    "reason": reason,
                });
                self.library().audit_in(tx, AuditAction::Waive, proposal.skill.as_str(), detail)?;
            }
            tx.add_feedback(id, &self.feedback(&proposal, FeedbackKind::Waived, &format!("{rule}: {reason}")))?;
            apply_waivers(&mut proposal.newest.evidence, &tx.waivers(&proposal.skill)?);
            proposal.newest.headline = with_evidence(&proposal.newest.headline, &proposal.newest.evidence);
            Ok(tx.update_revision(id, &proposal.newest)?)
        })
    }

    /// Takes back a waiver, so that its finding stands again.
    pub fn undo_waiver(&self, _: &Authority, id: ProposalId, fingerprint: &str) -> Result<Proposal> {
        self.update(id, |tx, mut proposal| {
            check_event(&proposal, Event::Waive)?;
            let evidence = &mut proposal.newest.evidence;
            let Some(at) = evidence.waived.iter().position(|waived| waived.finding.fingerprint == fingerprint) else {
                return Err(Error::new(ErrorCode::NotFound, format!("proposal {id} has no such waiver")));
            };
            let rule = evidence.waived[at].finding.rule.clone();
            tx.remove_waiver(&proposal.skill, fingerprint)?;
            evidence.findings.extend(std::mem::take(&mut evidence.waived).into_iter().map(|waived| waived.finding));
            apply_waivers(evidence, &tx.waivers(&proposal.skill)?);
            proposal.newest.headline = with_evidence(&proposal.newest.headline, &proposal.newest.evidence);
            let said = format!("The waiver of {rule} no longer holds.");
            tx.add_feedback(id, &self.feedback(&proposal, FeedbackKind::Undone, &said))?;
            let detail = json!({"proposal": id, "rule": rule, "fingerprint": fingerprint});
            self.library().audit_in(tx, AuditAction::Undo, proposal.skill.as_str(), detail)?;
            Ok(tx.update_revision(id, &proposal.newest)?)
        })
    }
}

fn findings_to_waive<'a>(proposal: &'a ProposalRow, rule: &str, fingerprint: Option<&str>) -> Result<Vec<&'a Finding>> {
    let findings = &proposal.newest.evidence.findings;
    let is_meant =
        |finding: &&Finding| finding.rule == rule && fingerprint.is_none_or(|print| print == finding.fingerprint);
    let chosen: Vec<_> = findings.iter().filter(is_meant).collect();
    if !chosen.is_empty() {
        return Ok(chosen);
    }
    let error =
        Error::new(ErrorCode::NotFound, format!("proposal {} has no such finding of the rule {rule:?}", proposal.id));
    Err(match nearest(rule, findings.iter().map(|finding| finding.rule.as_str())).first() {
        Some(near) => error.hint(format!("Did you mean {near}?")),
        None => error,
    })
}
