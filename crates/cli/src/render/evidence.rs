//! Checks, findings and changes.

use toolcrib_format::document::{brief, first_difference, word};
use toolcrib_format::{Changes, CheckStatus, Evidence};

use super::{Section, sections};

const LISTED: usize = 8;

/// A table of the checks that ran, and a line for those that did not. Each is its name, its status and its detail.
pub fn checks<'a>(checks: impl Iterator<Item = (String, CheckStatus, &'a str)>) -> String {
    sections(vec![check_section(checks)])
}

fn check_section<'a>(checks: impl Iterator<Item = (String, CheckStatus, &'a str)>) -> Section {
    let (mut lines, mut skipped) = (Vec::new(), Vec::new());
    for (name, status, detail) in checks {
        let name = name.replace('_', " ");
        match status {
            CheckStatus::Passed => lines.push(format!("✓ {name:21} {detail}")),
            CheckStatus::Warned => lines.push(format!("! {name:21} {detail}")),
            CheckStatus::Failed => lines.push(format!("✗ {name:21} {detail}")),
            CheckStatus::Skipped => skipped.push(name),
        }
    }
    if !skipped.is_empty() {
        lines.push(format!("- skipped: {}", skipped.join(", ")));
    }
    Section::new("Checks", lines)
}

fn first_few(lines: impl ExactSizeIterator<Item = String>) -> impl Iterator<Item = String> {
    let more = lines.len().checked_sub(LISTED).filter(|more| *more > 0);
    lines.take(LISTED).chain(more.map(|more| format!("and {more} more; --json lists them")))
}

pub fn changes(changes: &Changes) -> String {
    sections(change_sections(changes))
}

fn change_sections(changes: &Changes) -> Vec<Section> {
    let answers = changes.behaviour.iter().map(|call| {
        let (place, before, after) = first_difference(&call.before, &call.after);
        format!("{} {} {place}\nwas {before}\nnow {after}", call.function, brief(&call.args))
    });
    let uncompared =
        changes.not_comparable.iter().map(|call| format!("{} {}: {}", call.function, brief(&call.args), call.reason));
    let unlisted = changes.behaviour_unlisted;
    let not_kept = (unlisted > 0).then(|| format!("and {unlisted} more that were only counted"));
    vec![
        Section::new("Permissions that it newly wants", changes.permissions_added.clone()),
        Section::new("Permissions that it gives up", changes.permissions_removed.clone()),
        Section::new(
            "Calls on which it does something else",
            first_few(changes.effects.iter().map(super::effects::changed)),
        ),
        Section::new("Calls whose answer changed", first_few(answers).chain(not_kept)),
        Section::new("Calls that could not be compared", first_few(uncompared)),
        Section::new("Tests removed", changes.tests_removed.clone()),
        Section::new("Changes that can break callers", changes.breaking.clone()),
        Section::new("Additions", changes.additions.clone()),
    ]
}

pub fn all(evidence: &Evidence) -> String {
    sections(all_sections(evidence))
}

pub fn all_sections(evidence: &Evidence) -> Vec<Section> {
    let findings = evidence.findings.iter().map(|found| {
        format!(
            "{}:{}: {} [{}]: {}\n{}",
            found.file,
            found.line,
            word(&found.severity),
            found.rule,
            found.message,
            found.fix
        )
    });
    let waived = evidence.waived.iter().map(|waived| {
        format!(
            "{}:{}: [{}] by {}: {}",
            waived.finding.file, waived.finding.line, waived.finding.rule, waived.by, waived.reason
        )
    });
    let mut quality = Vec::new();
    if let Some(coverage) = &evidence.coverage {
        let missed = coverage
            .files
            .iter()
            .filter(|file| !file.missed.is_empty())
            .map(|file| format!("\nnot run in {}: {}", file.file, brief(&file.missed.clone().into())));
        quality.push(format!("{}% of lines run{}", coverage.percent, missed.collect::<String>()));
    }
    if let Some(mutation) = evidence.mutation.as_ref().filter(|mutation| mutation.tried > 0) {
        let survivors = first_few(
            mutation.survivors.iter().map(|missed| format!("{}:{}: {}", missed.file, missed.line, missed.change)),
        );
        let noticed = mutation.tried as usize - mutation.survivors.len();
        quality.push(format!(
            "{noticed} of {} seeded faults noticed{}",
            mutation.tried,
            survivors.map(|line| format!("\n{line}")).collect::<String>()
        ));
    }
    let narrowest = (!evidence.observed.accesses.is_empty() || !evidence.observed.unused.is_empty())
        .then(|| super::permissions(&evidence.observed.narrowest));
    let mut all = vec![
        Section::new("What it does, on fixtures", first_few(evidence.effects.iter().map(super::effects::call))),
        check_section(evidence.checks.iter().map(|check| (word(&check.name), check.status, check.detail.as_str()))),
        Section::new("Findings", findings),
        Section::new("Waived", waived),
    ];
    all.extend(change_sections(&evidence.changes));
    all.extend([
        Section::new("The least that its examples and tests need", narrowest),
        Section::new("How good its tests are", quality),
    ]);
    all
}
