//! Approval: one digest goes live, in one transaction with its audit entry and its folder.

use serde_json::json;
use toolcrib_format::{Ask, AuditAction, Digest, FeedbackKind, Proposal, ProposalId, ProposalState, Skill};
use toolcrib_library::{Actor, Authority, Error, ErrorCode, ItemOutcome, Result, log_failure};
use toolcrib_store::VersionRow;

use crate::lifecycle::apply;
use crate::proposals::{is_stale, version_of};
use crate::{Event, Reviews, check_digest, check_event, row};

impl Reviews {
    /// Makes a proposal live. What serves an agent has no [`Authority`], so there this does not compile:
    ///
    /// ```compile_fail,E0061
    /// async fn approve_own_work(reviews: &toolcrib_review::Reviews, id: toolcrib_format::ProposalId) {
    ///     let _ = reviews.approve(id, None).await;
    /// }
    /// ```
    ///
    /// ```
    /// # use {toolcrib_format::ProposalId, toolcrib_library::Authority, toolcrib_review::Reviews};
    /// async fn approve(reviews: &Reviews, authority: &Authority, id: ProposalId) {
    ///     let _ = reviews.approve(authority, id, None).await;
    /// }
    /// ```
    ///
    /// With `seen`, refuses unless that is the newest revision's digest; without, unless this person has seen that revision.
    /// Waits for checks that are still running.
    pub async fn approve(&self, authority: &Authority, id: ProposalId, seen: Option<&Digest>) -> Result<Proposal> {
        self.approve_and_ask(authority, id, seen, None).await
    }

    /// The same, and with `ask` it sets whether the tool's calls wait for a person, before the first can be made.
    pub async fn approve_and_ask(
        &self,
        _: &Authority,
        id: ProposalId,
        seen: Option<&Digest>,
        ask: Option<Ask>,
    ) -> Result<Proposal> {
        let asked = self.library().read(|db| row(db, id))?;
        check_digest(&asked, seen)?;
        if asked.state == ProposalState::Checking {
            self.settle(id).await?;
        }
        let digest = seen.cloned().map_or_else(|| self.seen_digest(id), Ok)?;
        let approved = self.make_live(id, Some(&digest), "", ask);
        if approved.as_ref().is_err_and(|error| error.code == ErrorCode::Stale) {
            self.library().write(|tx| self.merge_if_stale(tx, id))?;
            self.settle(id).await?;
        }
        approved.and_then(|()| self.proposal(id))
    }

    /// The digest of the newest revision, unless that arrived after this person last looked. A first revision counts as seen.
    fn seen_digest(&self, id: ProposalId) -> Result<Digest> {
        let (proposal, seen) =
            self.library().read(|db| Ok((row(db, id)?, db.seen_revision(id, &self.library().actor().to_string())?)))?;
        let newest = proposal.newest;
        if newest.number <= seen.unwrap_or(1) || proposal.state != ProposalState::Pending {
            return Ok(newest.digest);
        }
        let author = Actor::parse(&newest.filed_by).name();
        let message =
            format!("revision {} of proposal {id} has arrived from {author}, and you have not seen it", newest.number);
        Err(Error::new(ErrorCode::DigestMismatch, message).hint(format!("Read it first: toolcrib review {id}")))
    }

    /// The one way to go live. Outside this crate it is reached only through [`Reviews::approve`].
    #[tracing::instrument(name = "approve", skip_all, fields(proposal = %id))]
    pub(crate) fn make_live(
        &self,
        id: ProposalId,
        seen: Option<&Digest>,
        reason: &str,
        ask: Option<Ask>,
    ) -> Result<()> {
        self.write_with_checkout(|tx| {
            let proposal = row(tx, id)?;
            check_digest(&proposal, seen)?;
            check_event(&proposal, Event::Approve)?;
            self.require_second_approver(&proposal)?;
            if is_stale(tx, &proposal)? {
                return Err(Error::new(ErrorCode::Stale, "it was made against a version that is no longer live")
                    .hint("It has been merged and checked again: review it once more."));
            }
            let (name, digest, revision) = (&proposal.skill, &proposal.newest.digest, proposal.newest.number);
            let versions = tx.versions(name)?;
            let (version, bump) = version_of(&proposal, &versions);
            if versions.iter().all(|known| known.version != version) {
                let approved_by = self.library().actor().signature();
                let row = VersionRow {
                    version,
                    digest: digest.clone(),
                    bump,
                    proposal: id,
                    revision,
                    approved_by,
                    approved_at: toolcrib_store::now(),
                    withdrawn: false,
                };
                tx.add_version(&Skill::read(name.clone(), tx.bundle(digest)?)?.card(), &row)?;
            }
            tx.set_live(name, Some(version))?;
            apply(tx, &proposal, Event::Approve)?;
            tx.add_feedback(id, &self.feedback(&proposal, FeedbackKind::Approved, reason))?;
            let mut detail = json!({"proposal": id, "revision": revision, "digest": digest, "version": version});
            if let Actor::Policy(rule) = self.library().actor() {
                (detail["rule"], detail["reason"]) = (rule.name().into(), reason.into());
            }
            self.library().audit_in(tx, AuditAction::Approve, name.as_str(), detail)?;
            ask.map_or(Ok(()), |ask| self.library().set_ask_in(tx, name, ask))?;
            Ok(Some((name.clone(), proposal.newest.base.clone())))
        })?;
        log_failure("closing its gaps", self.discovery.approved(&self.runner, id));
        Ok(())
    }

    /// For tools that ask for nothing. Each of the others needs a look of its own.
    pub async fn approve_many(
        &self,
        authority: &Authority,
        items: impl IntoIterator<Item = (ProposalId, Digest)>,
    ) -> Result<Vec<ItemOutcome>> {
        let mut outcomes = Vec::new();
        for (id, digest) in items.into_iter().collect::<Vec<_>>() {
            let proposal = self.proposal(id)?;
            let approved = match proposal.safety_level == toolcrib_format::SafetyLevel::Safe {
                true => self.approve(authority, id, Some(&digest)).await,
                false => Err(Error::new(ErrorCode::Refused, "it has permissions").hint("Approve it by itself.")),
            };
            outcomes.push(ItemOutcome::of(
                proposal.tool,
                approved
                    .map(|approved| approved.version.map(|version| format!("{version} is live")).unwrap_or_default()),
            ));
        }
        Ok(outcomes)
    }
}
