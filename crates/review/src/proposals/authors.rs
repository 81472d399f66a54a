//! Whose proposal it is: who may revise it, and what an agent is shown of it.

use toolcrib_format::{CallName, CheckName, FeedbackKind, Proposal, ProposalState, Skill, SkillName, Source};
use toolcrib_library::{Actor, BEHAVIOUR, Error, ErrorCode, Result};
use toolcrib_store::{Db, ProposalRow, Revision, Tx};

use crate::Reviews;
use crate::checking::behaviour::without_private_calls;

/// Whether a revision from this door reworks the one before it, whose author stays the author.
pub(super) fn is_rework(door: Source) -> bool {
    matches!(door, Source::Reviewer | Source::Merge | Source::Model)
}

/// The author's own revision that revision `number` is, or reworks.
pub(super) fn authors_revision(revisions: &[Revision], number: u32) -> Option<&Revision> {
    let own = revisions.iter().rfind(|revision| revision.number <= number && !is_rework(revision.origin.door));
    own.or(revisions.first())
}

impl Reviews {
    fn is_author(&self, revisions: &[Revision], number: u32) -> bool {
        authors_revision(revisions, number)
            .is_some_and(|own| Actor::parse(&own.filed_by).is_same_author(self.library().actor()))
    }

    /// Holds an agent's proposal to its profile: the tool's own name, and the tools and libraries that it uses.
    pub(super) fn check_profile(&self, name: &SkillName, skill: Option<&Skill>) -> Result<()> {
        let rules = self.library().rules()?;
        let refuse = |profile: &SkillName, what: String| {
            Err(Error::new(ErrorCode::Refused, format!("the profile {profile} does not allow {what}"))
                .hint(format!("A person can change `allow` and `deny` in profiles/{profile}/profile.yaml.")))
        };
        if name.owner().is_some_and(|owner| rules.0.iter().all(|(profile, _)| profile.as_str() != owner)) {
            return refuse(rules.innermost(), format!("{name}, which is another profile's own"));
        }
        let functions = skill.into_iter().flat_map(Skill::functions);
        let mut served: Vec<String> = functions.map(|function| name.served(&function.name)).collect();
        if served.is_empty() {
            served.push(name.bare().to_owned());
        }
        let is_behaviour = name.owner().is_some() && name.bare() == BEHAVIOUR;
        for function in served {
            if let Some(profile) = rules.forbidding(&[&function, name.bare()], is_behaviour) {
                return refuse(profile, function);
            }
        }
        let Some(manifest) = skill.and_then(|skill| skill.manifest.as_ref()) else { return Ok(()) };
        let libraries = manifest.libraries.iter().map(|library| library.name.to_string());
        for used in manifest.permissions.tools.iter().cloned().chain(libraries) {
            let used_skill = CallName::parse(&used)?.skill;
            if let Some(profile) = rules.forbidding(&[&used, used_skill.bare()], true) {
                return refuse(profile, format!("{used}, which this tool uses"));
            }
        }
        Ok(())
    }

    /// Before a revision from `door` goes on top of `open`. An agent may not replace another author's work.
    /// Anyone else may, and the thread then says so.
    pub(super) fn check_replacement(&self, tx: &Tx, open: &ProposalRow, filer: &Actor, door: Source) -> Result<()> {
        let revisions = tx.revisions(open.id)?;
        let newest = &open.newest;
        let last_filer = Actor::parse(&newest.filed_by);
        let is_open_idea =
            open.state == ProposalState::NeedsCode && (newest.headline.idea_accepted || !last_filer.is_agent());
        // A profile's behaviour rules are added to, so nothing is replaced.
        let is_cumulative = open.skill.owner().is_some() && open.skill.bare() == BEHAVIOUR;
        if is_open_idea || is_cumulative {
            return Ok(());
        }
        if self.library().is_restricted_agent() && !self.is_author(&revisions, newest.number) {
            let message = format!("another author's proposal for {} is open, as proposal {}", open.tool, open.id);
            return Err(Error::new(ErrorCode::WrongState, message)
                .hint("Give your tool another name, or ask the user to decide that proposal first."));
        }
        // The watcher and a sync keep the other's work themselves, and a listing only follows its source.
        let keeps_the_work = is_rework(door) || matches!(door, Source::Watcher | Source::Team);
        let follows_its_source =
            door == newest.origin.door && matches!(door, Source::Upstream | Source::Context | Source::Pack);
        let replaced = match newest.origin.door {
            Source::Reviewer => Some(newest),
            _ => authors_revision(&revisions, newest.number),
        };
        let Some(author) = replaced.map(|revision| Actor::parse(&revision.filed_by)) else { return Ok(()) };
        if keeps_the_work || follows_its_source || author.is_same_author(filer) {
            return Ok(());
        }
        let said = format!(
            "A revision from {} replaced revision {}, which was from {}.",
            filer.name(),
            newest.number,
            author.name()
        );
        Ok(tx.add_feedback(open.id, &self.feedback(open, FeedbackKind::Conflict, &said))?)
    }

    /// Leaves what this caller may see. An agent sees no other caller's calls, and no other author's request or feedback.
    pub(crate) fn redact(&self, db: &Db, proposal: &mut Proposal) -> Result<()> {
        if self.library().is_trusted() {
            return Ok(());
        }
        without_private_calls(&mut proposal.evidence);
        let revisions = db.revisions(proposal.id)?;
        proposal
            .feedback
            .retain(|said| said.kind == FeedbackKind::IdeaAccepted || self.is_author(&revisions, said.revision));
        if self.is_author(&revisions, proposal.revision) {
            return Ok(());
        }
        let Proposal { origin, evidence, .. } = proposal;
        (origin.request, origin.request_args, origin.rationale) = (None, None, None);
        evidence.request_call = None;
        evidence.changes.behaviour.clear();
        evidence.changes.behaviour_unlisted = 0;
        evidence.changes.effects.clear();
        evidence.changes.effects_unlisted = 0;
        evidence.effects.retain(|call| !call.is_request);
        evidence.changes.not_comparable.clear();
        evidence.observed.accesses.clear();
        evidence.waived.clear();
        for check in
            evidence.checks.iter_mut().filter(|check| matches!(check.name, CheckName::RealUse | CheckName::Permissions))
        {
            check.detail = "only its author and the reviewer are shown this".to_owned();
        }
        Ok(())
    }
}
