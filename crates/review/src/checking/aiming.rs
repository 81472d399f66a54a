//! Looks for inputs that reach the lines which changed and have not yet run.
//! An input that runs a line for the first time is varied further, with the constants that stand just above those lines.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::StreamExt;
use serde_json::Value;
use similar::{DiffTag, TextDiff};
use toolcrib_checks::Subject;
use toolcrib_format::{Skill, document, schema};
use toolcrib_runner::Loaded;

use super::{Checker, Probe};

const BUDGET: Duration = Duration::from_secs(1);
const ROUNDS: usize = 4;
/// Of each kind, in one round.
const PER_ROUND: usize = 30;
/// So many lines above a changed one may hold the condition that leads to it.
const LINES_ABOVE: usize = 12;
/// Inputs that reach a changed line. The search ends once it has them.
const ENOUGH: usize = 4;

/// A file, and a line's number in it.
type Line = (String, u32);

fn text<'a>(skill: &'a Skill, file: &str) -> &'a str {
    skill.bundle.get(file).and_then(|bytes| std::str::from_utf8(bytes).ok()).unwrap_or_default()
}

/// The new version's lines that the old one lacks, and those beside a place where lines were taken out.
fn changed_lines(old: &Skill, new: &Skill) -> BTreeSet<Line> {
    let subject = Subject::new(new);
    let mut lines = BTreeSet::new();
    for file in new.bundle.paths().filter(|file| subject.counts(file)) {
        let diff = TextDiff::configure().timeout(BUDGET / 10).diff_lines(text(old, file), text(new, file));
        for change in diff.ops().iter().filter(|change| change.tag() != DiffTag::Equal) {
            let range = change.new_range();
            let numbers = if range.is_empty() { range.start..=range.start + 1 } else { range.start + 1..=range.end };
            lines.extend(numbers.map(|number| (file.to_owned(), number as u32)));
        }
    }
    lines
}

/// Those of the code's constants that are written on or just above one of `targets`.
fn constants_near(old: &Skill, new: &Skill, targets: &BTreeSet<Line>) -> Vec<Value> {
    let mut nearby = String::new();
    for (file, number) in targets.iter().take(20) {
        let first = (*number as usize).saturating_sub(LINES_ABOVE);
        nearby.extend(text(new, file).split_inclusive('\n').take(*number as usize).skip(first));
    }
    let constants = Subject::new(old).constants_beside(&Subject::new(new));
    let is_near = |constant: &Value| nearby.contains(&document::as_text(constant));
    constants.changed.into_iter().chain(constants.kept).filter(is_near).collect()
}

/// Inputs that are each one step away from one of `seeds`, and fit the old version's schema.
fn neighbours(seeds: &[Probe], constants: &[Value]) -> Vec<Probe> {
    let Some(old) = seeds.first().map(|seed| &seed.loaded) else { return Vec::new() };
    let mut made = Vec::new();
    for (function, validator, _) in
        old.program.skill.functions().iter().filter_map(|function| old.function(&function.name))
    {
        let own: Vec<&Probe> = seeds.iter().filter(|seed| seed.function == function.name).collect();
        let Some(&first) = own.first() else { continue };
        let args: Vec<Value> = own.iter().map(|seed| seed.args.clone()).collect();
        let holding = schema::inputs_holding(&function.parameters, validator, &args, constants, PER_ROUND);
        let varied = schema::varied_inputs(&function.parameters, validator, &args, PER_ROUND);
        made.extend(holding.into_iter().chain(varied).map(|args| Probe { args, ..first.clone() }));
    }
    made
}

impl Checker {
    /// Calls of the old version on which the new one runs a changed line that none of `tried` runs, and their neighbours.
    pub(super) async fn aim_at_changes(&self, old: &Loaded, new: &Arc<Loaded>, tried: Vec<Probe>) -> Vec<Probe> {
        let skill = &new.program.skill;
        let mut targets = changed_lines(&old.program.skill, skill);
        if let Some(coverage) = &self.evidence.coverage {
            targets
                .retain(|(file, line)| coverage.files.iter().any(|own| own.file == *file && own.missed.contains(line)));
        }
        let counters = Subject::new(skill).with_counters();
        let mut runnable: BTreeSet<Line> = counters
            .iter()
            .flat_map(|(_, counted)| counted)
            .flat_map(|(file, lines)| lines.iter().map(|line| (file.clone(), *line)))
            .collect();
        let counted = counters.map_or_else(|| new.clone(), |(bundle, _)| new.with_bundle(bundle));

        let started = Instant::now();
        let mut known: HashSet<String> =
            tried.iter().map(|probe| format!("{}{}", probe.function, probe.args)).collect();
        let mut run_so_far = BTreeSet::new();
        let mut seeds = Vec::new();
        let mut reaching = Vec::new();
        let mut constants = Vec::new();
        let mut round = tried;
        for number in 0..=ROUNDS {
            if targets.is_empty() || reaching.len() >= ENOUGH {
                break;
            }
            let measured = |probe: &Probe| {
                let mut options = self.options(new, probe.options.fixtures()).within(BUDGET.as_secs_f64());
                options.coverage = true;
                Probe { loaded: counted.clone(), options, ..probe.clone() }
            };
            let probes: Vec<Probe> = round.iter().map(measured).collect();
            let results: Vec<_> = self.run_all(&probes, BUDGET.saturating_sub(started.elapsed())).collect().await;
            for (probe, executed) in round.into_iter().zip(results) {
                let mut run = BTreeSet::new();
                for (file, lines) in executed.coverage {
                    runnable.extend(lines.lines.into_iter().map(|line| (file.clone(), line)));
                    run.extend(lines.hit.into_iter().map(|line| (file.clone(), line)));
                }
                if number > 0 && !run.is_disjoint(&targets) {
                    reaching.push(probe.clone());
                }
                if !run.is_subset(&run_so_far) {
                    seeds.insert(0, probe);
                    run_so_far.extend(run);
                }
            }
            if number == 0 {
                targets.retain(|line| runnable.contains(line) && !run_so_far.contains(line));
                constants = constants_near(&old.program.skill, skill, &targets);
            }
            // Each round starts from other seeds and other constants.
            seeds.truncate(8);
            let turn = constants.len().min(PER_ROUND / 2) * usize::from(number > 0);
            constants.rotate_left(turn);
            round = neighbours(&seeds, &constants);
            round.retain(|probe| known.insert(format!("{}{}", probe.function, probe.args)));
        }
        reaching.truncate(ENOUGH);
        let around = neighbours(&reaching, &constants);
        [reaching, around].concat()
    }
}
