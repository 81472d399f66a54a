//! What a reviewer reads, and what they decide.

mod approve;
mod cautions;
mod decide;
mod diff;
mod docs;
mod flags;
mod policy;
mod revise;

pub(crate) use diff::file_diffs;
pub(crate) use docs::render_docs;
pub(crate) use flags::{summary, waits_for_reviewer};
use toolcrib_format::document::word;
use toolcrib_format::{Lock, ProposalId, ProposalState, Skill};
use toolcrib_store::ProposalRow;

use crate::proposals::{row, view, with_evidence};
use crate::views::{Review, RevisionSummary};
use crate::{Actor, Error, ErrorCode, Result, Workbench};

pub(crate) fn wrong_state(proposal: &ProposalRow, wanted: &str) -> Error {
    let error = Error::new(
        ErrorCode::WrongState,
        format!("proposal {} is {}, so it cannot be {wanted}", proposal.id, word(&proposal.state)),
    );
    match proposal.state {
        _ if word(&proposal.state) == wanted => {
            Error { message: format!("proposal {} is already {wanted}", proposal.id), ..error }
        }
        ProposalState::Failed => error.hint("Its author has to mend it and propose it again."),
        ProposalState::NeedsCode => error.hint("It has no code yet."),
        ProposalState::Rejected | ProposalState::ChangesRequested => error.hint("Reopen it first."),
        _ => error,
    }
}

impl Workbench {
    /// Its files are compared with the version that it changes, or with one of its own revisions.
    pub fn review(&self, id: ProposalId, against_revision: Option<u32>) -> Result<Review> {
        let (proposal, revisions, bundle, against, can_undo, mut viewed) = self.read(|db| {
            let (proposal, revisions) = (row(db, id)?, db.revisions(id)?);
            let numbered = |number| {
                revisions.iter().find(|revision| revision.number == number).map(|revision| revision.digest.clone())
            };
            let against = match against_revision {
                Some(number) => Some(numbered(number).ok_or_else(|| {
                    Error::new(ErrorCode::NotFound, format!("proposal {id} has no revision {number}"))
                })?),
                None => proposal.newest.base.clone(),
            };
            let (bundle, against) =
                (db.bundle(&proposal.newest.digest)?, against.map(|digest| db.bundle(&digest)).transpose()?);
            Ok((proposal.clone(), revisions, bundle, against, decide::can_undo(db, &proposal)?, view(db, proposal)?))
        })?;
        let (seen_revision, overrides) = self.read(|db| {
            self.redact(db, &mut viewed)?;
            let overrides = db.live(&proposal.skill)?.map(|live| live.overrides).unwrap_or_default();
            Ok((db.seen_revision(id, &self.actor.to_string())?, overrides))
        })?;
        let is_hook = flags::acts_on_other_calls(&proposal.skill, &self.hook_names());
        let headline = with_evidence(&proposal.newest.headline, &viewed.evidence);
        let skill = Skill::read(proposal.skill.clone(), bundle.clone()).ok();
        let summary = |revision: toolcrib_store::Revision| RevisionSummary {
            number: revision.number,
            digest: revision.digest,
            door: revision.origin.door,
            // An edit keeps the author in its origin, who is still the one to be answered.
            agent: match revision.origin.door {
                toolcrib_format::Door::Reviewer => Actor::parse(&revision.filed_by).name(),
                _ => revision.origin.agent,
            },
            rationale: revision.origin.rationale.filter(|_| self.has_authority),
            at: revision.created_at,
        };
        Ok(Review {
            runtime: skill.as_ref().and_then(Skill::runtime),
            limits: skill.as_ref().map(Skill::limits).unwrap_or_default(),
            functions: skill.as_ref().map(|skill| skill.functions().to_vec()).unwrap_or_default(),
            packages: Lock::of(&bundle).unwrap_or_default().packages,
            files: file_diffs(&against.unwrap_or_default(), &bundle, skill.as_ref()),
            docs_html: skill.as_ref().map(|skill| render_docs(&skill.body)).unwrap_or_default(),
            revisions: revisions.into_iter().map(summary).collect(),
            seen_revision,
            flags: flags::flags(&headline, &overrides, is_hook, viewed.stale),
            effective_permissions: crate::library::effective_permissions(&viewed.permissions, &overrides),
            granted: overrides.granted,
            revoked: overrides.revoked,
            similar: skill.as_ref().map(|skill| self.similar(skill)).transpose()?.unwrap_or_default(),
            dependents: self.dependents(&proposal.skill)?,
            cautions: skill.as_ref().map(|skill| self.cautions(skill)).transpose()?.unwrap_or_default(),
            run: proposal.newest.run,
            can_undo,
            proposal: viewed,
        })
    }

    pub fn mark_seen(&self, id: ProposalId, revision: u32) -> Result<()> {
        self.write_unsynced(|tx| Ok(tx.set_seen_revision(id, &self.actor.to_string(), revision)?))
    }
}
