//! Whether a tool is missing, and the record of those that were.

mod closing;
pub(crate) mod creation_log;
pub(crate) mod reading;
mod second_opinion;
pub(crate) mod verdict;

use std::collections::BTreeSet;

use toolcrib_format::document::clip;
use toolcrib_format::{Gap, GapReport, Origin, ProposalId, ProposalState, SkillName};
use toolcrib_library::{Error, ErrorCode, Library, Result};
use toolcrib_runner::Runner;
use toolcrib_search::terms;
use toolcrib_store::{Db, ProposalRow, Tx};

use crate::Search;
use crate::search::learning::forget;

const LONGEST_REQUEST: usize = 2000;
const KEPT_EXAMPLES: usize = 5;
/// The share of words in common from which two requests are one gap.
const ALIKE_FROM: f64 = 0.6;

fn likeness(one: &BTreeSet<String>, other: &str) -> f64 {
    let other: BTreeSet<String> = terms(other).into_iter().collect();
    2.0 * one.intersection(&other).count() as f64 / (one.len() + other.len()).max(1) as f64
}

/// What a request is indexed under. One with no terms is alike only to itself.
fn index_terms(request: &str) -> Vec<String> {
    let words: BTreeSet<String> = terms(request).into_iter().collect();
    if words.is_empty() { vec![request.to_owned()] } else { words.into_iter().collect() }
}

fn index(tx: &Tx, id: i64, gap: &Gap) -> Result<()> {
    Ok(tx.index_gap(id, &gap.requests.iter().flat_map(|request| index_terms(request)).collect::<Vec<_>>())?)
}

/// The gap that a request belongs to, among those that are not met yet.
fn group_of(db: &Db, request: &str) -> Result<Option<Gap>> {
    let words: BTreeSet<String> = terms(request).into_iter().collect();
    // With fewer in common, two requests are not alike even if the other has no further words.
    let least = (words.len() as f64 * ALIKE_FROM / (2.0 - ALIKE_FROM)).floor() as usize;
    let keys = index_terms(request);
    let gaps = db.gaps_sharing(&keys.iter().collect::<Vec<_>>(), least.max(1))?;
    let best = |gap: &Gap| {
        gap.requests
            .iter()
            .map(|known| if known == request { 1.0 } else { likeness(&words, known) })
            .fold(0.0, f64::max)
    };
    let scored = gaps.into_iter().filter(|gap| gap.live_at.is_none()).map(|gap| (best(&gap), gap));
    Ok(scored.filter(|(score, _)| *score >= ALIKE_FROM).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, gap)| gap))
}

/// Notes which gap a proposal answers: the one of its request, or the one that suggested its name.
pub(crate) fn link_gap(tx: &Tx, id: ProposalId, name: &SkillName, origin: &Origin) -> Result<()> {
    let named = tx.gaps_suggesting(name)?.into_iter().find(|gap| gap.live_at.is_none());
    let asked = origin.request.as_ref().map(|request| group_of(tx, request)).transpose()?.flatten();
    Ok(asked.into_iter().chain(named).try_for_each(|gap| tx.put_gap(&Gap { proposal: Some(id), ..gap }).map(drop))?)
}

/// Takes back what [`Gaps::close_gaps`] did: the gaps are open again, and search forgets their requests.
pub(crate) fn reopen_gaps(tx: &Tx, proposal: &ProposalRow) -> Result<()> {
    let gaps = tx.gaps_of(proposal.id)?;
    for request in gaps.iter().flat_map(|gap| &gap.requests).chain(&proposal.newest.origin.request) {
        forget(tx, &proposal.skill, request)?;
    }
    for gap in gaps {
        tx.put_gap(&Gap { live_at: None, reloaded: None, ..gap })?;
    }
    Ok(())
}

/// Judges whether a tool is missing, and keeps the record of those that were.
#[derive(Clone)]
pub struct Gaps {
    pub(crate) runner: Runner,
    pub(crate) search: Search,
}

impl Gaps {
    fn library(&self) -> &Library {
        self.runner.library()
    }

    /// A gap is recorded. If there is none, a call of the match teaches search this request.
    pub async fn detect_gap(&self, request: &str) -> Result<GapReport> {
        self.look_for_gap(request, true).await
    }

    /// Unless it is `asked_anew`, a request that is on record is not counted again.
    pub(crate) async fn look_for_gap(&self, request: &str, asked_anew: bool) -> Result<GapReport> {
        let request = clip(self.library().secret_values()?.masked(request.to_owned()).trim(), LONGEST_REQUEST);
        if !request.contains(char::is_alphanumeric) {
            return Err(Error::new(ErrorCode::InvalidInput, "the request is empty").hint("Say what has to be done."));
        }
        let report = self.judge(&request).await?;
        self.search.remember_search(&request, report.close_matches.iter().map(|close| close.name.as_str()))?;
        let known = self.library().read(|db| group_of(db, &request))?;
        if let Some(gap) = &known {
            self.replace_verdict(gap.id, &request, &report)?;
        }
        if report.gap_detected && (asked_anew || known.is_none()) {
            self.record_gap(&request, report.clone(), false)?;
        }
        if report.note.is_none() {
            self.refresh_keyword_verdicts().await?;
        }
        Ok(report)
    }

    /// Goes by the name's words alone, since a call must not wait for a model.
    pub(crate) fn record_unknown_tool(&self, name: &str) -> Result<()> {
        // Once it is a tool's name, a secret is no longer spelt as it is masked.
        if self.library().secret_values()?.masked(name.to_owned()) != name {
            return Ok(());
        }
        let Ok(wanted) = toolcrib_format::CallName::parse(name) else { return Ok(()) };
        if self
            .library()
            .read(|db| Ok(db.live(&wanted.skill)?.is_some() || db.open_proposal(&wanted.skill)?.is_some()))?
        {
            return Ok(());
        }
        let name = wanted.skill.as_str().replace('-', "_");
        self.record_gap(&name, verdict::for_unknown_tool(&name), true)
    }

    fn record_gap(&self, request: &str, report: GapReport, unknown_tool: bool) -> Result<()> {
        let at = toolcrib_store::now();
        self.library().write_unsynced(|tx| {
            let new = || Gap {
                id: 0,
                requests: Vec::new(),
                askers: Vec::new(),
                count: 0,
                first_at: at,
                last_at: at,
                unknown_tool,
                report,
                dismissed: false,
                proposal: None,
                live_at: None,
                reloaded: None,
            };
            tx.unindexed_gaps()?.iter().try_for_each(|gap| index(tx, gap.id, gap))?;
            let mut gap = group_of(tx, request)?.unwrap_or_else(new);
            (gap.count, gap.last_at) = (gap.count.saturating_add(1), at);
            for (kept, one) in [(&mut gap.requests, request), (&mut gap.askers, &self.library().actor().to_string())] {
                if kept.len() < KEPT_EXAMPLES && !kept.iter().any(|known| known == one) {
                    kept.push(one.to_owned());
                }
            }
            index(tx, tx.put_gap(&gap)?, &gap)
        })
    }

    /// Those that are neither met nor dismissed, most frequent first.
    pub fn list(&self) -> Result<Vec<Gap>> {
        self.unmet(false)
    }

    /// Those that were taken off the list and are not met, most frequent first.
    pub fn dismissed(&self) -> Result<Vec<Gap>> {
        self.unmet(true)
    }

    /// The gap that a request counts towards, dismissed or not.
    pub fn gap_of(&self, request: &str) -> Result<Option<Gap>> {
        self.library().read(|db| group_of(db, request.trim()))
    }

    fn unmet(&self, dismissed: bool) -> Result<Vec<Gap>> {
        self.library().read(|db| {
            let mut gaps = db.gaps()?;
            gaps.retain(|gap| gap.dismissed == dismissed && gap.live_at.is_none());
            for gap in &mut gaps {
                let state = gap.proposal.map(|id| db.proposal_state(id)).transpose()?.flatten();
                gap.proposal = gap.proposal.filter(|_| state != Some(ProposalState::Rejected));
            }
            gaps.sort_by_key(|gap| std::cmp::Reverse((gap.count, gap.last_at)));
            Ok(gaps)
        })
    }

    /// Later requests like it stay out of the list too, until this is taken back.
    pub fn dismiss_gap(&self, id: i64, dismissed: bool) -> Result<()> {
        self.library().write(|tx| {
            let gap = tx.gap(id)?.ok_or_else(|| Error::new(ErrorCode::NotFound, format!("there is no gap {id}")))?;
            Ok(tx.put_gap(&Gap { dismissed, ..gap }).map(drop)?)
        })
    }
}
