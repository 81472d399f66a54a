//! From a request and the library's ranking to a verdict, and for a gap its type and remedy.

use super::second_opinion::Opinion;
use toolcrib_format::{CloseMatch, GapReport, GapType, GapVerdict};
use toolcrib_library::Result;
use toolcrib_search::{stem, words};

use super::reading::{Reading, url_in};
use crate::search::Ranked;
use crate::search::index::card_terms;
use crate::{Gaps, SearchFilter};

/// A match this likely is no gap, even for a request of several steps.
pub(crate) const CERTAIN: f64 = 0.85;
/// From this confidence on, 95% of the verdicts on the fitted requests were right.
const SURE: f64 = 0.88;
/// The likelihood is calibrated, so the best threshold is a half.
const MATCH: f64 = 0.5;
/// Near enough to build on.
const NEAR: f64 = 0.33;
const SHOWN_TO_MODEL: usize = 5;
const LISTED_FROM: f64 = 0.15;
/// The most that is given to a tool for other formats than those asked for, however alike their words are.
const WRONG_FORMAT: f64 = 0.4;

fn close_matches(Ranked { built, ranking, .. }: &Ranked, request: &str, most: usize) -> Vec<CloseMatch> {
    let close = |&(at, score): &(usize, f32)| {
        let (entry, mut lacks) = (&built.entries[at], Vec::new());
        for word in words(request) {
            if lacks.len() < 8
                && word.contains(char::is_alphabetic)
                && !lacks.contains(&word)
                && !entry.terms(card_terms).contains(&stem(&word))
            {
                lacks.push(word);
            }
        }
        CloseMatch {
            name: entry.card.name.clone(),
            description: entry.card.description.clone(),
            score: ranking.likelihood(score),
            lacks,
        }
    };
    ranking.order.iter().take(most).map(close).collect()
}

fn gap(
    reading: Reading,
    kind: GapType,
    close_matches: Vec<CloseMatch>,
    confidence: f64,
    note: Option<String>,
) -> GapReport {
    let names: Vec<&str> = close_matches.iter().map(|close| close.name.as_str()).collect();
    let (nearest, lacks) =
        close_matches.first().map(|close| (close.name.as_str(), close.lacks.join(", "))).unwrap_or_default();
    let (missing, remedy) = match kind {
        GapType::Domain => (reading.intent.clone(), "Propose a new tool.".to_owned()),
        GapType::Complexity => (
            format!("what {nearest} lacks: {lacks}"),
            format!("Read {nearest}, and propose its next version if it is the right start."),
        ),
        GapType::Format => (
            format!("what {nearest} does, for {}", reading.formats.join(" and ")),
            format!("Propose an adapter that converts the data and calls {nearest}."),
        ),
        GapType::Integration => (
            format!("one call that joins {}", names.join(" and ")),
            format!("Propose a wrapper that calls {}.", names.join(", then ")),
        ),
        GapType::Workflow => (
            format!("one call that takes these {} steps", reading.steps.len()),
            "Propose a tool for each step that has none, and a workflow that joins them.".to_owned(),
        ),
    };
    let suggested_name = Some(if kind == GapType::Complexity { nearest.to_owned() } else { reading.name.clone() });
    GapReport {
        verdict: GapVerdict::Missing,
        gap_detected: true,
        gap_type: Some(kind),
        missing_capability: Some(missing),
        suggested_name,
        remedy,
        ..no_gap(reading, close_matches, confidence, note)
    }
}

fn no_gap(reading: Reading, close_matches: Vec<CloseMatch>, confidence: f64, note: Option<String>) -> GapReport {
    let formats = reading.formats.iter().map(|format| format!("handles {}", format.to_uppercase()));
    GapReport {
        verdict: GapVerdict::Exists,
        gap_detected: false,
        confidence,
        gap_type: None,
        missing_capability: None,
        suggested_name: None,
        requirements: reading
            .steps
            .iter()
            .cloned()
            .chain(formats)
            .chain(reading.needs.iter().map(|need| format!("needs {need}")))
            .collect(),
        complexity: reading.complexity(),
        remedy: close_matches.first().map(|close| format!("Use {}.", close.name)).unwrap_or_default(),
        intent: reading.intent,
        close_matches,
        note,
    }
}

/// A verdict from the request's words alone, which stands until that request is asked again.
pub(super) fn for_request(request: &str) -> GapReport {
    let note = "Not yet compared with the library's tools.".to_owned();
    gap(Reading::of(request), GapType::Domain, Vec::new(), MATCH, Some(note))
}

pub(super) fn for_unknown_tool(name: &str) -> GapReport {
    gap(
        Reading { name: name.to_owned(), ..Reading::of(&name.replace('_', " ")) },
        GapType::Domain,
        Vec::new(),
        1.0,
        None,
    )
}

impl Gaps {
    /// An unsure verdict is settled by the model, if one is set and answers.
    pub(super) async fn judge(&self, request: &str) -> Result<GapReport> {
        // The words in an address say nothing of the task.
        let query = url_in(request).map_or(request.to_owned(), |url| request.replace(url, "a URL"));
        let ranked = self.search.rank(&query, &SearchFilter::default(), SHOWN_TO_MODEL).await?;
        let mut candidates = close_matches(&ranked, request, SHOWN_TO_MODEL);
        let mut report = self.likelier_answer(request, ranked).await?;
        if report.confidence >= SURE {
            return Ok(report);
        }
        let settled = |why: String| Some(report.note.iter().cloned().chain([why]).collect::<Vec<_>>().join(" "));
        let by_model = || settled("The model settled this.".to_owned());
        match self.second_opinion(request, &candidates).await {
            Ok(None) => {}
            Ok(Some(Opinion::Tool(at))) => {
                candidates[..=at].rotate_right(1);
                candidates.truncate(3);
                return Ok(no_gap(Reading::of(request), candidates, SURE, by_model()));
            }
            Ok(Some(Opinion::NoTool)) if report.gap_detected => {
                return Ok(GapReport { confidence: SURE, note: by_model(), ..report });
            }
            Ok(Some(Opinion::NoTool)) => {
                let note = by_model();
                return Ok(gap(Reading::of(request), GapType::Domain, report.close_matches, SURE, note));
            }
            Err(error) => report.note = settled(format!("The model did not settle this: {error}")),
        }
        report.verdict = GapVerdict::Unsure;
        report.remedy = match report.close_matches.first() {
            Some(_) if matches!(report.gap_type, Some(GapType::Integration | GapType::Workflow | GapType::Format)) => {
                report.remedy
            }
            Some(best) => format!("Read {} first: it may do this. If not, propose a tool.", best.name),
            None => "Search in other words first. If nothing fits, propose a tool.".to_owned(),
        };
        Ok(report)
    }

    async fn likelier_answer(&self, request: &str, ranked: Ranked) -> Result<GapReport> {
        let (reading, any) = (Reading::of(request), SearchFilter::default());
        let mut close = close_matches(&ranked, request, 3);
        for near in close.iter_mut().filter(|near| reading.formats.iter().any(|format| near.lacks.contains(format))) {
            // By keyword, one common word such as "text" is all that such a match may rest on.
            let is_thin = !ranked.by_meaning && near.lacks.len() * 2 > words(request).len();
            if is_thin || Reading::of(&near.description).formats.iter().any(|own| !reading.formats.contains(own)) {
                near.score = near.score.min(WRONG_FORMAT);
            }
        }
        close.sort_by(|a, b| b.score.total_cmp(&a.score));
        let nothing = if ranked.built.entries.is_empty() { 0.0 } else { ranked.ranking.likelihood(0.0) };
        let mut likelihood = close.first().map_or(nothing, |best| best.score);
        close.retain(|close| close.score >= LISTED_FROM);

        // For each step, the tools that it would have by itself.
        let mut by_step = Vec::new();
        if reading.steps.len() > 1 && (reading.sequenced || likelihood <= MATCH) {
            for step in &reading.steps {
                by_step.push(close_matches(&self.search.rank(step, &any, 3).await?, request, 3));
            }
        }
        // A tool meets the whole request only as well as it meets its worst step.
        let on_step = |name: &str, step: &[CloseMatch]| {
            step.iter().find(|close| close.name == name).map_or(0.0, |close| close.score)
        };
        let overall = |name: &str| by_step.iter().map(|step| on_step(name, step)).fold(1.0, f64::min);
        let (mut parts, mut unmet, mut joined) = (Vec::<CloseMatch>::new(), 0, 1.0f64);
        for best in by_step.iter().map(|step| step.first().filter(|best| best.score > MATCH)) {
            match best {
                Some(best) if parts.iter().all(|part| part.name != best.name) => {
                    joined = joined.min(best.score);
                    parts.push(CloseMatch { score: overall(&best.name), ..best.clone() });
                }
                Some(_) => {}
                None => unmet += 1,
            }
        }
        if parts.iter().any(|part| part.score > CERTAIN) {
            parts.clear();
        }
        if reading.sequenced && unmet > 0 {
            close.iter_mut().for_each(|near| near.score = near.score.min(overall(&near.name).max(NEAR)));
            likelihood = close.first().map_or(likelihood, |best| best.score);
        }
        let other_format =
            close.first().is_some_and(|best| reading.formats.iter().any(|format| best.lacks.contains(format)));
        Ok(match (parts.len(), unmet) {
            (2, 0) => gap(reading, GapType::Integration, parts, joined, ranked.note),
            (2.., _) => gap(reading, GapType::Workflow, parts, joined, ranked.note),
            _ if likelihood > MATCH => no_gap(reading, close, likelihood, ranked.note),
            _ if reading.steps.len() > 2 => gap(reading, GapType::Workflow, close, 1.0 - likelihood, ranked.note),
            _ if likelihood < NEAR => gap(reading, GapType::Domain, close, 1.0 - likelihood, ranked.note),
            _ => gap(
                reading,
                if other_format { GapType::Format } else { GapType::Complexity },
                close,
                1.0 - likelihood,
                ranked.note,
            ),
        })
    }
}
