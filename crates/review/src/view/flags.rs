//! What the queue tells a reviewer to look at. Every face shows these, and has no rule of its own.

use toolcrib_format::{CheckName, Flag, FlagKind, Headline, ProposalSummary, SafetyLevel, SkillName};
use toolcrib_library::count;
use toolcrib_store::{Overrides, QueueRow};

use crate::waits_for_reviewer;

/// The flag for a check that warned. None for those whose findings or changes are counted by themselves.
fn warning_flag(check: CheckName) -> Option<Flag> {
    let (kind, text) = match check {
        CheckName::Structure | CheckName::Docs | CheckName::Syntax | CheckName::Security | CheckName::Behaviour => {
            return None;
        }
        CheckName::Examples => (FlagKind::Untested, "no example asserts a result"),
        CheckName::Tests => (FlagKind::Untested, "its test file runs no test"),
        CheckName::Effects => (FlagKind::Untested, "no example shows what it writes or sends"),
        CheckName::Novelty => (FlagKind::Check, "nearly a duplicate"),
        CheckName::Integration => (FlagKind::Check, "some clients refuse its schema"),
        CheckName::BasicExecution => (FlagKind::Check, "a plain call fails"),
        CheckName::ParameterValidation => (FlagKind::Check, "a parameter takes any type"),
        CheckName::ErrorHandling => (FlagKind::Check, "crashes on valid input"),
        CheckName::ReturnFormat => (FlagKind::Check, "a result does not fit its schema"),
        CheckName::Performance => (FlagKind::Check, "slow"),
        CheckName::RealUse => (FlagKind::Check, "the agent's own call fails"),
        CheckName::Permissions => (FlagKind::Check, "its permissions and its use differ"),
        CheckName::Dependencies | CheckName::Stopped => (FlagKind::Check, "a check warned"),
    };
    Some(Flag { kind, text: text.to_owned() })
}

pub(crate) fn flags(headline: &Headline, overrides: &Overrides, is_hook: bool, stale: bool) -> Vec<Flag> {
    let counts = [
        (FlagKind::Permissions, headline.new_permissions, "new permission", ""),
        (FlagKind::Granted, overrides.granted.len() as u32, "permission", " granted here"),
        (FlagKind::ChangedEffects, headline.changed_effects, "call", " with changed effects"),
        (FlagKind::ChangedAnswers, headline.changed_answers, "changed answer", ""),
        (FlagKind::RemovedTests, headline.removed_tests, "removed test", ""),
        (FlagKind::BreakingChanges, headline.breaking_changes, "breaking change", ""),
        (FlagKind::Findings, headline.finding_count, "finding", ""),
        (FlagKind::NotComparable, headline.not_comparable, "call", " not compared"),
    ];
    let facts = [
        (FlagKind::Granted, overrides.unconfined, "may run unconfined"),
        (FlagKind::Untested, headline.untested, "its code was not run"),
        (FlagKind::Hook, is_hook, "acts on other calls"),
        (FlagKind::Stale, stale, "stale"),
    ];
    let counted = counts.into_iter().filter(|(_, number, ..)| *number > 0);
    let mut flags: Vec<Flag> =
        counted.map(|(kind, number, noun, rest)| Flag { kind, text: count(number as usize, noun) + rest }).collect();
    flags.extend(headline.warned_checks.iter().filter_map(|check| warning_flag(*check)));
    flags.extend(
        facts.into_iter().filter(|(_, holds, _)| *holds).map(|(kind, _, text)| Flag { kind, text: text.to_owned() }),
    );
    flags
}

/// Whether the skill runs around other calls, or takes another's place in a profile.
pub(crate) fn acts_on_other_calls(skill: &SkillName, hooks: &[SkillName]) -> bool {
    skill.owner().is_some() || hooks.contains(skill)
}

pub(crate) fn queue_summary(row: QueueRow, hooks: &[SkillName]) -> ProposalSummary {
    let mut headline = row.headline;
    if !row.overrides.granted.is_empty() {
        headline.safety_level = headline.safety_level.max(SafetyLevel::Cautious);
    }
    ProposalSummary {
        id: row.id,
        tool: row.tool,
        state: row.state,
        revision: row.revision,
        digest: row.digest,
        stale: row.stale,
        created_at: row.created_at,
        updated_at: row.updated_at,
        waits_for_reviewer: waits_for_reviewer(row.state, headline.idea_accepted),
        flags: flags(&headline, &row.overrides, acts_on_other_calls(&row.skill, hooks), row.stale),
        headline,
    }
}
