//! Takes requests off the list once a tool meets them.

use std::collections::BTreeSet;

use toolcrib_format::{Gap, GapReport, GapVerdict, ProposalId};
use toolcrib_library::Result;
use toolcrib_review::row;
use toolcrib_search::terms;

use super::{index, verdict};
use crate::Gaps;
use crate::search::learning::teach;

const TAUGHT_USE_CASES: usize = 15;
/// How many verdicts that went by keyword are made again at once.
const REFRESHED_AT_ONCE: usize = 10;

impl Gaps {
    /// After an approval: the requests that the tool meets are closed, and search learns them and its use cases.
    /// A request of the same gap that asks for something more, or something else, stays on the list.
    pub(crate) fn close_gaps(&self, id: ProposalId) -> Result<()> {
        let (gaps, proposal) = self.library().read(|db| Ok((db.gaps_of(id)?, row(db, id)?)))?;
        let asked = proposal.newest.origin.request.as_ref();
        let use_cases = &proposal.newest.origin.use_cases;
        if gaps.is_empty() && asked.is_none() && use_cases.is_empty() {
            return Ok(());
        }
        let live = self.runner.enabled(proposal.skill.as_str()).ok();
        let reloaded = Some(live.as_ref().is_some_and(|(tool, _)| tool.digest == proposal.newest.digest));
        let description = live.map(|(_, loaded)| loaded.program.skill.description.clone()).unwrap_or_default();
        self.library().write_unsynced(|tx| {
            for request in asked.into_iter().chain(use_cases.iter().take(TAUGHT_USE_CASES)) {
                teach(tx, &proposal.skill, request)?;
            }
            for mut gap in gaps {
                // The gap's name was suggested for its first request.
                let took_its_name = gap.report.suggested_name.as_ref().is_some_and(|name| proposal.skill.is(name));
                let first = gap.requests.first().filter(|_| took_its_name || asked.is_none());
                let made_for = first.or(asked).cloned().unwrap_or_default();
                let words = format!("{made_for} {} {} {description}", asked.map_or("", String::as_str), proposal.tool);
                let known: BTreeSet<String> = terms(&words).into_iter().collect();
                let (mut met, unmet): (Vec<String>, Vec<String>) = gap
                    .requests
                    .iter()
                    .cloned()
                    .partition(|request| terms(request).iter().all(|term| known.contains(term)));
                if let Some(first) = unmet.first() {
                    let report = verdict::for_request(first);
                    let count = unmet.len() as u32;
                    let rest = Gap { id: 0, requests: unmet, count, report, proposal: None, ..gap.clone() };
                    index(tx, tx.put_gap(&rest)?, &rest)?;
                    gap.count = gap.count.saturating_sub(count).max(1);
                }
                if met.is_empty() {
                    met.push(made_for);
                }
                met.iter().try_for_each(|request| teach(tx, &proposal.skill, request))?;
                tx.put_gap(&Gap { requests: met, live_at: Some(toolcrib_store::now()), reloaded, ..gap })?;
            }
            Ok(())
        })
    }

    /// Gives a gap that began with this request its newest verdict. A request that a tool now meets leaves it.
    pub(super) fn replace_verdict(&self, gap: i64, request: &str, report: &GapReport) -> Result<()> {
        self.library().write_unsynced(|tx| {
            let Some(mut gap) = tx
                .gap(gap)?
                .filter(|gap| !gap.unknown_tool && gap.requests.first().is_some_and(|first| first == request))
            else {
                return Ok(());
            };
            if report.verdict != GapVerdict::Exists {
                // The list shows only gaps, so an unsure "exists" leaves the earlier verdict.
                gap.report = if report.gap_detected { report.clone() } else { GapReport { note: None, ..gap.report } };
            } else if gap.proposal.is_some() {
                gap.report.note = None;
            } else if gap.requests.len() > 1 {
                gap.requests.remove(0);
                gap.report = verdict::for_request(&gap.requests[0]);
            } else {
                gap.live_at = Some(toolcrib_store::now());
            }
            tx.put_gap(&gap)?;
            Ok(())
        })
    }

    /// Judges again what was judged by keyword alone, as while the search model was downloading.
    pub(super) async fn refresh_keyword_verdicts(&self) -> Result<()> {
        for gap in self.library().read(|db| Ok(db.gaps_judged_by_keyword(REFRESHED_AT_ONCE)?))? {
            if let Some(request) = gap.requests.first() {
                let report = self.judge(request).await?;
                self.replace_verdict(gap.id, request, &report)?;
            }
        }
        Ok(())
    }
}
