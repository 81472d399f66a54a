//! The gaps that someone proposed a tool for, and how that went.

use std::collections::BTreeMap;

use serde::Serialize;
use toolcrib_format::document::word;
use toolcrib_format::{CheckName, CheckStatus, GapType, Millis, ProposalId, ProposalState, Source};
use toolcrib_library::{Result, percentile};
use toolcrib_review::row;
use ts_rs::TS;

use crate::Gaps;

/// A rate or an average is null while there is nothing to take it over.
#[derive(Clone, Debug, Serialize, TS)]
pub struct CreationLog {
    pub total: u32,
    pub live: u32,
    pub by_gap_type: BTreeMap<String, u32>,
    pub average_complexity: Option<f64>,
    /// Of the revisions with code that were filed, the share that passed the checks.
    pub validation_pass_rate: Option<f64>,
    /// Of the approvals, the share whose bytes could be loaded and served at once.
    pub hot_reload_success_rate: Option<f64>,
    /// The median.
    pub seconds_from_gap_to_live: Option<f64>,
    /// Newest first.
    pub creations: Vec<Creation>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Creation {
    pub tool: String,
    pub proposal: ProposalId,
    pub state: ProposalState,
    pub request: String,
    pub gap_type: Option<GapType>,
    pub complexity: u32,
    /// Where its newest revision came from.
    pub source: Source,
    pub attempts: u32,
    pub attempts_passed: u32,
    pub gap_at: Millis,
    pub live_at: Option<Millis>,
    pub reloaded: Option<bool>,
}

impl Gaps {
    pub fn creation_log(&self) -> Result<CreationLog> {
        let mut creations: Vec<Creation> = Vec::new();
        self.library().read(|db| {
            for (gap, id) in db.gaps()?.into_iter().filter_map(|gap| gap.proposal.map(|id| (gap, id))) {
                if creations.iter().any(|earlier| earlier.proposal == id) {
                    continue;
                }
                let (proposal, revisions) = (row(db, id)?, db.revisions(id)?);
                let ran = |check: &toolcrib_format::Check| {
                    check.name == CheckName::Integration && check.status != CheckStatus::Skipped
                };
                let attempts: Vec<_> = revisions
                    .iter()
                    .map(|revision| &revision.evidence)
                    .filter(|evidence| evidence.failed() || evidence.checks.iter().any(ran))
                    .collect();
                creations.push(Creation {
                    tool: proposal.tool,
                    proposal: id,
                    state: proposal.state,
                    request: gap.requests.into_iter().next().unwrap_or_default(),
                    gap_type: gap.report.gap_type,
                    complexity: gap.report.complexity,
                    source: proposal.newest.origin.door,
                    attempts: attempts.len() as u32,
                    attempts_passed: attempts.iter().filter(|evidence| !evidence.failed()).count() as u32,
                    gap_at: gap.first_at,
                    live_at: gap.live_at,
                    reloaded: gap.reloaded,
                });
            }
            Ok(())
        })?;
        creations.reverse();
        let sum = |part: fn(&Creation) -> u32| creations.iter().map(part).sum::<u32>();
        let share = |part: u32, whole: u32| (whole > 0).then(|| f64::from(part) / f64::from(whole));
        let mut by_gap_type = BTreeMap::new();
        creations.iter().for_each(|creation| *by_gap_type.entry(word(&creation.gap_type)).or_default() += 1);
        let mut waits: Vec<f64> = creations
            .iter()
            .filter_map(|creation| Some((creation.live_at? - creation.gap_at) as f64 / 1000.0))
            .collect();
        waits.sort_by(f64::total_cmp);
        let (total, live) = (creations.len() as u32, waits.len() as u32);
        Ok(CreationLog {
            total,
            live,
            by_gap_type,
            average_complexity: share(sum(|creation| creation.complexity), total),
            validation_pass_rate: share(sum(|creation| creation.attempts_passed), sum(|creation| creation.attempts)),
            hot_reload_success_rate: share(sum(|creation| u32::from(creation.reloaded == Some(true))), live),
            seconds_from_gap_to_live: percentile(&waits, 0.5),
            creations,
        })
    }
}
