//! The `auto-safe` policy: the one way that a version goes live with no person's word.

use toolcrib_format::{FeedbackKind, ProposalId, ProposalState, Severity, Skill};
use toolcrib_library::{Actor, Policy, PolicyRule, Result, log_failure};
use toolcrib_store::{Db, ProposalRow};

use crate::{Reviews, row};

const REASON: &str =
    "no permissions, no finding above info, passing examples that assert a result, and no changed behaviour";

fn is_safe(db: &Db, proposal: &ProposalRow) -> Result<bool> {
    let evidence = &proposal.newest.evidence;
    let changes = &evidence.changes;
    if proposal.state != ProposalState::Pending {
        return Ok(false);
    }
    let skill = Skill::read(proposal.skill.clone(), db.bundle(&proposal.newest.digest)?)?;
    let asserted = |function: &toolcrib_format::Function| {
        function.examples.iter().any(|example| example.result.is_some() && !example.partly)
    };
    // A grant outlives the version that it was given to, and a person who has spoken keeps the last word.
    let (live, versions) = (db.live(&proposal.skill)?, db.versions(&proposal.skill)?);
    let has_grants = live.as_ref().is_some_and(|live| !live.overrides.granted.is_empty());
    let was_taken_back = live.as_ref().map(|live| live.version) != versions.first().map(|newest| newest.version)
        || live.is_some_and(|live| !live.enabled);
    let is_contested = was_taken_back
        || db.last_decision(&proposal.skill)? == Some(FeedbackKind::Rejected)
        || !db.feedback(proposal.id)?.is_empty()
        || versions.iter().any(|known| known.digest == proposal.newest.digest);
    let (limits, usual) = (skill.limits(), toolcrib_format::Limits::default());
    // A waiver rests on the code around its finding, which may have changed.
    let mut findings = evidence.findings.iter().chain(evidence.waived.iter().map(|waived| &waived.finding));
    Ok(skill.permissions().is_empty()
        && limits.timeout_s <= usual.timeout_s
        && limits.memory_mb <= usual.memory_mb
        && !has_grants
        && !is_contested
        && findings.all(|finding| finding.severity == Severity::Info)
        && evidence.observed.accesses.is_empty()
        && !skill.functions().is_empty()
        && skill.functions().iter().all(asserted)
        && changes.behaviour.is_empty()
        && changes.effects.is_empty()
        && changes.not_comparable.is_empty()
        && changes.tests_removed.is_empty()
        && changes.breaking.is_empty())
}

impl Reviews {
    /// Settings that cannot be read approve nothing. Hooks and a profile's own skills act on other calls, so they always need a person.
    pub(crate) fn apply_policy(&self, id: ProposalId) -> Result<()> {
        if self.library().config().is_ok_and(|config| config.policy == Policy::AutoSafe)
            && self.library().read(|db| row(db, id)).is_ok_and(|proposal| {
                proposal.skill.owner().is_none() && self.library().hooked_by(&proposal.skill).is_empty()
            })
            && let Some(digest) = self.library().read(|db| {
                row(db, id).and_then(|proposal| Ok(is_safe(db, &proposal)?.then_some(proposal.newest.digest)))
            })?
        {
            log_failure(
                "approving by policy",
                self.acting_as(Actor::Policy(PolicyRule::AutoSafe)).make_live(id, Some(&digest), REASON, None),
            );
        }
        Ok(())
    }
}
