//! Proposals from their filing to their verdict, and how they read.

mod authors;
pub(crate) mod edits;
pub(crate) mod filing;
pub(crate) mod merge;
pub(crate) mod scaffold;
pub(crate) mod sources;
mod verdict;

use toolcrib_format::{
    Bump, Digest, Evidence, Feedback, FeedbackKind, Headline, Origin, Proposal, ProposalId, ProposalState,
    ProposalSummary, Skill, Version,
};
use toolcrib_library::{Error, ErrorCode, Result, effective_permissions};
use toolcrib_store::{Db, LiveTool, ProposalRow, VersionRow};

use crate::Reviews;
use crate::view::flags::queue_summary;

pub fn row(db: &Db, id: ProposalId) -> Result<ProposalRow> {
    db.proposal(id)?.ok_or_else(|| Error::new(ErrorCode::NotFound, format!("there is no proposal {id}")))
}

pub fn open_row(db: &Db, name: &toolcrib_format::SkillName) -> Result<Option<ProposalRow>> {
    db.open_proposal(name)?.map(|id| row(db, id)).transpose()
}

/// Holds a decision to the bytes that the person saw. The first twelve digits or more will do.
pub fn check_digest(proposal: &ProposalRow, seen: Option<&Digest>) -> Result<()> {
    let newest = &proposal.newest;
    match seen.map(Digest::as_str) {
        Some(seen) if seen.len() < newest.digest.short().len() || !newest.digest.as_str().starts_with(seen) => {
            let message = format!(
                "that digest is not the one of revision {}, the newest, which is {}",
                newest.number,
                newest.digest.short()
            );
            Err(Error::new(ErrorCode::DigestMismatch, message)
                .hint("Review it again: it may have changed since you looked."))
        }
        _ => Ok(()),
    }
}

pub(crate) fn is_stale(db: &Db, proposal: &ProposalRow) -> Result<bool> {
    Ok(proposal.state.is_open() && db.live(&proposal.skill)?.map(|live| live.digest) != proposal.newest.base)
}

/// The version that a proposal is or would become, and the bump if it is a new one after the first.
pub(crate) fn version_of(proposal: &ProposalRow, versions: &[VersionRow]) -> (Version, Option<Bump>) {
    let bump = Bump::of(&proposal.newest.evidence.changes);
    match (
        versions.iter().find(|known| known.digest == proposal.newest.digest),
        versions.iter().map(|known| known.version).max(),
    ) {
        (Some(same), _) => (same.version, same.bump),
        (None, Some(highest)) => (highest.bumped(bump), Some(bump)),
        (None, None) => (proposal.newest.origin.first_version.unwrap_or(Version::FIRST), None),
    }
}

pub(crate) fn headline(skill: Option<&Skill>, origin: &Origin, base: Option<&Digest>) -> Headline {
    Headline {
        description: skill.map(|skill| skill.description.clone()).unwrap_or_default(),
        agent: origin.agent.clone(),
        priority: origin.priority,
        safety_level: skill.map(|skill| skill.permissions().safety_level()).unwrap_or_default(),
        new_tool: base.is_none(),
        ..Headline::default()
    }
}

pub(crate) fn with_evidence(headline: &Headline, evidence: &Evidence) -> Headline {
    let changes = &evidence.changes;
    Headline {
        finding_count: evidence.weighty_findings() as u32,
        changed_answers: changes.changed_answers() as u32,
        changed_effects: changes.changed_effects() as u32,
        new_permissions: changes.permissions_added.len() as u32,
        removed_tests: changes.tests_removed.len() as u32,
        breaking_changes: changes.breaking.len() as u32,
        not_comparable: changes.not_comparable.len() as u32,
        warned_checks: evidence
            .checks
            .iter()
            .filter(|check| check.status == toolcrib_format::CheckStatus::Warned)
            .map(|check| check.name)
            .collect(),
        untested: evidence.not_run,
        ..headline.clone()
    }
}

fn next_step(proposal: &ProposalRow, feedback: &[Feedback], live: Option<LiveTool>) -> String {
    let tool = &proposal.tool;
    match proposal.state {
        ProposalState::Checking => "The checks are still running. Ask for this proposal again, with a wait.".to_owned(),
        ProposalState::NeedsCode => format!(
            "Write {} from `scaffold.code`, add what `scaffold.missing` lists, and propose the spec again.",
            tool.replace('-', "_")
        ),
        ProposalState::Failed => {
            "Mend what the failed checks say, and propose it again under the same name.".to_owned()
        }
        ProposalState::Pending => format!(
            "A person has to review it. Tell the user, then wait for the decision; {tool} can be called once it is \
             approved."
        ),
        ProposalState::ChangesRequested => {
            "Do what the feedback asks, and propose it again under the same name.".to_owned()
        }
        ProposalState::Approved => match live.filter(|live| live.enabled) {
            Some(live) if live.digest == proposal.newest.digest => {
                format!("It was approved. Call {tool}, through call_tool if it is not in your list, and carry on.")
            }
            Some(live) => format!("It was approved, but version {} of {tool} is live now.", live.version),
            None => format!("It was approved, but {tool} is disabled or withdrawn, and cannot be called."),
        },
        ProposalState::Rejected if feedback.last().is_some_and(|last| last.kind == FeedbackKind::Withdrawn) => {
            "It was withdrawn.".to_owned()
        }
        ProposalState::Rejected => {
            "It was rejected: read the feedback. The same files will not enter the queue again.".to_owned()
        }
    }
}

pub(crate) fn view(db: &Db, proposal: ProposalRow) -> Result<Proposal> {
    let (versions, feedback) = (db.versions(&proposal.skill)?, db.feedback(proposal.id)?);
    let skill = Skill::read(proposal.skill.clone(), db.bundle(&proposal.newest.digest)?).ok();
    let live = db.live(&proposal.skill)?;
    let permissions = skill.as_ref().map(Skill::permissions).unwrap_or_default();
    let overrides = live.as_ref().map(|live| live.overrides.clone()).unwrap_or_default();
    let could_be_live =
        matches!(proposal.state, ProposalState::Pending | ProposalState::ChangesRequested | ProposalState::Approved);
    let stored = db.secret_index()?;
    let missing_secrets: Vec<String> =
        permissions.secret_names().into_iter().filter(|name| !stored.contains_key(*name)).cloned().collect();
    let mut next_step = next_step(&proposal, &feedback, live);
    if proposal.state != ProposalState::Rejected {
        next_step.extend(edits::describe_edits(db, &proposal)?);
    }
    if could_be_live {
        next_step.extend(missing_secrets.iter().map(|name| {
            format!(" The secret {name} is not set, and only the user can set it: toolcrib secret set {name}.")
        }));
    }
    Ok(Proposal {
        id: proposal.id,
        state: proposal.state,
        revision: proposal.newest.number,
        stale: is_stale(db, &proposal)?,
        base_version: versions
            .iter()
            .find(|known| Some(&known.digest) == proposal.newest.base.as_ref())
            .map(|known| known.version),
        version: could_be_live.then(|| version_of(&proposal, &versions).0),
        scaffold: skill.as_ref().and_then(scaffold::scaffold),
        safety_level: effective_permissions(&permissions, &overrides).safety_level(),
        permissions,
        created_at: proposal.created_at,
        updated_at: proposal.updated_at,
        missing_secrets,
        next_step,
        feedback,
        tool: proposal.tool,
        description: proposal.newest.headline.description,
        digest: proposal.newest.digest,
        origin: proposal.newest.origin,
        evidence: proposal.newest.evidence,
    })
}

impl Reviews {
    pub fn proposal(&self, id: ProposalId) -> Result<Proposal> {
        self.library().read(|db| {
            let mut proposal = view(db, row(db, id)?)?;
            self.redact(db, &mut proposal).map(|()| proposal)
        })
    }

    /// Most urgent first, then oldest. With no `states`, every open proposal.
    pub fn proposals(&self, states: &[ProposalState]) -> Result<Vec<ProposalSummary>> {
        use ProposalState::*;
        let states = if states.is_empty() { &[Checking, NeedsCode, Failed, Pending, ChangesRequested] } else { states };
        let hooks = self.library().hook_names();
        let mut proposals = self.library().read(|db| {
            let summary = |mut queued: toolcrib_store::QueueRow| {
                if !self.library().is_trusted() {
                    queued.headline = with_evidence(&queued.headline, &self.proposal(queued.id)?.evidence);
                }
                Ok(queue_summary(queued, &hooks))
            };
            db.proposal_summaries(states)?.into_iter().map(summary).collect::<Result<Vec<_>>>()
        })?;
        proposals.sort_by_key(|proposal| std::cmp::Reverse(proposal.headline.priority));
        Ok(proposals)
    }

    pub fn feedback(&self, proposal: &ProposalRow, kind: FeedbackKind, message: &str) -> Feedback {
        let author = self.library().actor().signature();
        Feedback {
            kind,
            revision: proposal.newest.number,
            author,
            message: message.to_owned(),
            comments: Vec::new(),
            at: toolcrib_store::now(),
        }
    }
}
