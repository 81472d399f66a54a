//! Gaps, and the tools that were made for them.

use toolcrib_format::document::word;
use toolcrib_format::{Gap, GapReport, GapVerdict};
use toolcrib_workbench::CreationLog;

use super::{duration, section, table};

fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

pub fn report(report: &GapReport) -> String {
    let verdict = format!(
        "{} ({} sure). {}",
        match (report.verdict, report.gap_detected) {
            (GapVerdict::Missing, _) => "A tool is missing",
            (GapVerdict::Exists, _) => "No tool is missing",
            (GapVerdict::Unsure, true) => "Unsure: a tool may be missing",
            (GapVerdict::Unsure, false) => "Unsure: a tool may exist",
        },
        percent(report.confidence),
        report.remedy
    );
    let facts = [
        report.gap_type.map(|kind| format!("type        {}", word(&kind))),
        report.missing_capability.as_ref().map(|missing| format!("missing     {missing}")),
        report.suggested_name.as_ref().map(|name| format!("name        {name}")),
        Some(format!("complexity  {} of 10", report.complexity)),
    ];
    let close = report.close_matches.iter().map(|close| {
        let lacks = if close.lacks.is_empty() {
            String::new()
        } else {
            format!("; it does not speak of: {}", close.lacks.join(", "))
        };
        format!("{}, {} likely{lacks}", close.name, percent(close.score))
    });
    section(&verdict, facts.into_iter().flatten()).trim_start().to_owned()
        + &section("Close matches", close)
        + &section("Requirements", report.requirements.clone())
}

pub fn list(gaps: &[Gap]) -> String {
    let row = |gap: &Gap| {
        let kind = if gap.unknown_tool { "unknown tool".to_owned() } else { word(&gap.report.gap_type) };
        [
            gap.id.to_string(),
            gap.count.to_string(),
            kind,
            gap.proposal.map(|id| id.to_string()).unwrap_or_default(),
            gap.requests.first().cloned().unwrap_or_default(),
        ]
    };
    table(
        ["ID", "ASKED", "TYPE", "PROPOSAL", "REQUEST"],
        gaps.iter().map(row),
        "Every request so far has had its tool.",
    )
}

pub fn creations(log: &CreationLog) -> String {
    let kinds: Vec<String> = log.by_gap_type.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
    let facts = [
        (log.total > 0).then(|| format!("{} proposed ({}), {} live", log.total, kinds.join(", "), log.live)),
        log.average_complexity.map(|mean| format!("average complexity {mean:.1}")),
        log.validation_pass_rate.map(|rate| format!("{} of attempts passed the checks", percent(rate))),
        log.hot_reload_success_rate.map(|rate| format!("{} were served as soon as approved", percent(rate))),
        log.seconds_from_gap_to_live.map(|seconds| format!("{} from gap to live, at the median", duration(seconds))),
    ];
    section("Tools made for gaps", facts.into_iter().flatten())
}
