//! Tools, their versions, their results and their figures.

use toolcrib_format::document::{brief, word};
use toolcrib_format::{CallResult, RevertState, RunSummary, schema};
use toolcrib_library::VersionSummary;
use toolcrib_runner::Benchmark;
use toolcrib_workbench::{Pack, SearchHit, ToolDetail, ToolSummary};

use super::{duration, section, table, time};
use crate::output::Report;

const EMPTY: &str = "The library is empty. To start it: toolcrib pack install starter";

/// The value on standard output, and all else on standard error.
pub fn result(result: &CallResult) -> Report {
    let mut remarks = result.logs.clone();
    remarks.extend(result.warnings.iter().map(|warning| format!("warning: {warning}\n")));
    let text = match &result.error {
        Some(error) => {
            remarks += &format!(
                "{}error: {error}",
                error.traceback.as_ref().map(|lines| format!("{}\n", lines.trim_end())).unwrap_or_default()
            );
            String::new()
        }
        None => result.result.as_str().map_or_else(|| format!("{:#}", result.result), str::to_owned),
    };
    Report { remarks, ..Report::new(result, text).failed_if(result.error.is_some()) }
}

pub fn list(tools: &[ToolSummary]) -> String {
    let row = |tool: &ToolSummary| {
        let runtime = if tool.enabled {
            tool.runtime.map_or("instructions".to_owned(), |runtime| word(&runtime))
        } else {
            "disabled".to_owned()
        };
        [tool.name.clone(), tool.version.to_string(), runtime, tool.description.clone()]
    };
    table(["NAME", "VERSION", "RUNS AS", "DESCRIPTION"], tools.iter().map(row), EMPTY)
}

pub fn hits(hits: &[SearchHit]) -> String {
    table(
        ["NAME", "SCORE", "DESCRIPTION"],
        hits.iter().map(|hit| [hit.name.clone(), format!("{:.2}", hit.score), hit.description.clone()]),
        "Nothing matches.",
    )
}

pub fn stats(tools: &[ToolSummary]) -> String {
    let row = |ToolSummary { name, usage, .. }: &ToolSummary| {
        let (success, last) =
            (usage.success_rate.map(|rate| format!("{:.1}%", rate * 100.0)), usage.last_used.map(time));
        [
            Some(name.clone()),
            Some(usage.calls.to_string()),
            success,
            usage.median.map(duration),
            usage.p95.map(duration),
            last,
        ]
        .map(Option::unwrap_or_default)
    };
    table(["NAME", "CALLS", "SUCCESS", "MEDIAN", "P95", "LAST USED"], tools.iter().map(row), EMPTY)
}

pub fn detail(tool: &ToolDetail) -> String {
    let card = &tool.card;
    let state = match (tool.version == tool.live_version, tool.enabled) {
        (false, _) => format!("{} is live", tool.live_version),
        (_, enabled) => if enabled { "live" } else { "disabled" }.to_owned(),
    };
    let facts = [
        format!("does       {}", card.description),
        format!("may touch  {}", super::permissions(&tool.effective_permissions)),
        format!("asking     it {}", super::control::asking(tool.ask)),
        format!("digest     {}", tool.digest),
        format!("folder     {}", tool.folder),
    ];
    let mut text = section(&format!("{} {} ({state})", card.name, tool.version), facts).trim_start().to_owned();
    for function in &card.functions {
        let parameter = |(name, rules): (&String, &serde_json::Value)| {
            let need =
                rules.get("default").map_or("optional".to_owned(), |default| format!("default {}", brief(default)));
            let need = if schema::required(&function.parameters).contains(&name.as_str()) {
                "required".to_owned()
            } else {
                need
            };
            format!(
                "{name} ({}, {need}) {}",
                schema::type_words(rules),
                rules["description"].as_str().unwrap_or_default()
            )
        };
        let returns =
            format!("returns {}", function.returns.as_ref().map_or("any value".to_owned(), schema::type_words));
        text += &section(&function.served_as, schema::properties(&function.parameters).map(parameter).chain([returns]));
    }
    text + &section("Packages", tool.packages.iter().map(|package| format!("{} {}", package.name, package.version)))
        + &section("Tools that depend on it", tool.dependents.clone())
}

pub fn history(versions: &[VersionSummary]) -> String {
    let row = |known: &VersionSummary| {
        let mark = if known.live {
            " (live)"
        } else if known.withdrawn {
            " (withdrawn)"
        } else {
            ""
        };
        let version = format!("{}{mark}", known.version);
        [
            version,
            time(known.approved_at),
            known.agent.clone(),
            known.approved_by.clone(),
            known.rationale.clone().unwrap_or_default(),
        ]
    };
    table(["VERSION", "APPROVED", "FROM", "BY", "WHY"], versions.iter().map(row), "")
}

/// One run: what was asked, what it did, and how it ended.
pub fn run(run: &toolcrib_format::RunDetail) -> String {
    use toolcrib_format::RunEvent;
    let summary = &run.summary;
    let json = |value: &serde_json::Value| toolcrib_format::document::clip(&value.to_string(), 2000);
    let mut facts = vec![
        format!("caller     {}", summary.caller),
        format!("started    {}, for {:.3} s", time(summary.started_at), summary.seconds),
    ];
    facts.extend(run.args.as_ref().map(|args| format!("arguments  {}", json(args))));
    facts.extend(run.result.as_ref().map(|result| match &result.error {
        Some(error) => format!("error      {error}"),
        None => format!("result     {}", json(&result.result)),
    }));
    if summary.recorded
        && summary.function.is_some()
        && summary.state == toolcrib_format::RunState::Succeeded
        && run.result.is_none()
    {
        facts.push("result     too large to keep".to_owned());
    }
    facts.extend(run.revert.map(|state| match state {
        RevertState::Available => format!("revert     toolcrib revert {}", summary.id.0),
        RevertState::Reverted => "revert     its files were put back".to_owned(),
        RevertState::TooLarge => "revert     the old files were too large to keep".to_owned(),
        RevertState::NotKept => "revert     the old files are not kept".to_owned(),
    }));
    let effects = match run.effects.as_deref() {
        None => "That was not recorded.".to_owned(),
        Some([]) => "It wrote, sent and called nothing.".to_owned(),
        Some(effects) => super::effects::list(effects),
    };
    let event = |timed: &toolcrib_format::TimedEvent| match &timed.event {
        RunEvent::Check { check } => Some(format!("{} {}: {}", word(&check.name), word(&check.status), check.detail)),
        RunEvent::Output { text } => Some(text.trim_end().to_owned()),
        RunEvent::Warning { message } => Some(format!("warning: {message}")),
        RunEvent::Omitted { accesses, events } => {
            Some(format!("past the limit, and not kept: {accesses} accesses and {events} other events"))
        }
        RunEvent::Access { access } if !access.allowed => {
            Some(format!("refused: {} {}", word(&access.kind), access.target))
        }
        _ => None,
    };
    let title = format!(
        "Run {}, a {} of {}: {}.",
        summary.id.0,
        word(&summary.kind).replace('_', " "),
        summary.tool,
        word(&summary.state)
    );
    let sections = [
        super::section(&title, facts),
        super::section(
            if summary.kind == toolcrib_format::RunKind::DryRun { "What it would do" } else { "What it did" },
            effects.lines().map(str::to_owned),
        ),
        super::section("Log", run.events.iter().filter_map(event)),
    ];
    sections.concat().trim().to_owned()
}

pub fn runs(runs: &[RunSummary]) -> String {
    let row = |run: &RunSummary| {
        let state = run.error_code.clone().unwrap_or(word(&run.state));
        [
            run.id.0.to_string(),
            time(run.started_at),
            word(&run.kind),
            run.tool.clone(),
            state,
            duration(run.seconds),
            run.caller.clone(),
        ]
    };
    table(["ID", "STARTED", "KIND", "TOOL", "STATE", "TOOK", "CALLER"], runs.iter().map(row), "Nothing has run yet.")
}

pub fn packs(packs: &[Pack]) -> String {
    let rows = packs.iter().flat_map(|pack| {
        pack.skills.iter().map(|skill| {
            [
                pack.name.clone(),
                skill.name.clone(),
                if skill.installed { "yes" } else { "no" }.to_owned(),
                skill.description.clone(),
            ]
        })
    });
    table(["PACK", "SKILL", "INSTALLED", "DESCRIPTION"], rows, "There are no packs.")
}

pub fn benchmark(figures: &Benchmark) -> String {
    let [mean, median, p95, p99, min, max] =
        [figures.mean, figures.median, figures.p95, figures.p99, figures.min, figures.max].map(duration);
    let row = [
        figures.runs.to_string(),
        mean,
        median,
        p95,
        p99,
        min,
        max,
        format!("{:.1} MB", figures.memory as f64 / 1048576.0),
    ];
    table(["RUNS", "MEAN", "MEDIAN", "P95", "P99", "MIN", "MAX", "MEMORY"], std::iter::once(row), "")
        + &match &figures.stopped_before {
            Some(effect) => format!("These were dry runs, each of which stopped before: {effect}"),
            None if figures.dry => "These were dry runs, which changed nothing.".to_owned(),
            None => String::new(),
        }
}
