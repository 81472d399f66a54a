//! The behaviour diff: two versions on the same inputs, fixtures, clock and seed.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use futures::StreamExt;
use serde_json::{Value, json};
use toolcrib_format::document::{brief, clip};
use toolcrib_format::{
    CallError, ChangedCall, Changes, CheckName, CheckStatus, Digest, Evidence, InputSource, Skill, TestKind,
    TestReport, TestStatus, UncomparedCall, codes, same_json, schema,
};
use toolcrib_library::{Result, count};
use toolcrib_runner::{Executed, Loaded, Runner};
use toolcrib_sandbox::FixedClock;

use super::diff_inputs::Input;
use super::{Checker, Probe, in_parallel};

const BUDGET: Duration = Duration::from_secs(10);
const GENERATED_BUDGET: Duration = Duration::from_secs(2);
const LISTED: usize = 25;
/// Other times and seeds at which a changed answer is asked for again. A coin would agree with itself once in 256.
const RETRIES: u64 = 8;
/// Set in the count of steady answers once the live version has disagreed with itself.
const UNSTEADY: u32 = 1 << 16;
/// Generated inputs that are tried even on a busy machine, so that a policy does not approve more there.
const ALWAYS_TRIED: usize = 70;
const SHOWN_BYTES: usize = 16 << 10;
const BY_CHANCE: &str = "the live version disagrees with itself here: it depends on the clock or on chance";

const EFFECTS_NOT_COMPARED: &str = "; what it writes or sends was not compared";

enum Comparability {
    Same,
    Changed { before: Value, after: Value },
    NotComparable(String),
}

/// What differs in the manifests alone.
pub(super) fn declared_changes(old: Option<&Skill>, new: &Skill) -> Changes {
    let (before, after) = (old.map(Skill::permissions).unwrap_or_default(), new.permissions());
    let mut changes = Changes {
        permissions_added: after.beyond(&before).iter().map(ToString::to_string).collect(),
        permissions_removed: before.beyond(&after).iter().map(ToString::to_string).collect(),
        ..Changes::default()
    };
    let Some(old) = old else { return changes };
    let differences = schema::differences(old.functions(), new.functions());
    (changes.breaking, changes.additions) = (differences.breaking, differences.additions);
    let limits = [
        ("timeout_s", old.limits().timeout_s, new.limits().timeout_s),
        ("memory_mb", old.limits().memory_mb.into(), new.limits().memory_mb.into()),
    ];
    changes.additions.extend(
        limits
            .iter()
            .filter(|(_, was, is)| is > was)
            .map(|(name, was, is)| format!("its limit {name} rises from {was} to {is}")),
    );
    for function in old.functions() {
        let kept = new.function(Some(&function.name)).map_or(&[][..], |function| &function.examples);
        for example in &function.examples {
            let asserts = |example: &toolcrib_format::Example| example.result.is_some() || example.error.is_some();
            if !kept.iter().any(|other| other.args == example.args && (asserts(other) || !asserts(example))) {
                changes.tests_removed.push(format!("example: {} {}", function.name, brief(&example.args)));
            }
        }
    }
    changes
}

pub(super) fn bounded(value: Value) -> Value {
    let text = value.to_string();
    if text.len() > SHOWN_BYTES { clip(&text, SHOWN_BYTES).into() } else { value }
}

fn count_comparison(changes: &mut Changes, private: bool) {
    changes.compared += 1;
    changes.compared_private += u32::from(private);
}

/// The status and the detail of the `behaviour` check.
fn summary(changes: &Changes) -> (CheckStatus, String) {
    let compared = count(changes.compared as usize, "call");
    let mut parts = vec![match changes.behaviour.len() {
        0 => format!("the same answers on {compared}"),
        changed => format!("the answer changed on {changed} of {compared}"),
    }];
    let others = [
        (changes.not_comparable.len(), "call", " not comparable"),
        (changes.tests_removed.len(), "test", " removed"),
        (changes.breaking.len(), "breaking change", ""),
    ];
    parts.extend(
        others.iter().filter(|(number, ..)| *number > 0).map(|(number, noun, rest)| count(*number, noun) + rest),
    );
    let calm = changes.behaviour.is_empty() && changes.tests_removed.is_empty() && changes.breaking.is_empty();
    let status = match (calm, changes.compared) {
        (false, _) => CheckStatus::Warned,
        (true, 0) => CheckStatus::Skipped,
        (true, _) => CheckStatus::Passed,
    };
    (status, parts.join("; "))
}

/// Takes out what came of recorded calls. Their number goes too, since code that is run on them could speak through it.
pub(crate) fn without_private_calls(evidence: &mut Evidence) {
    let changes = &mut evidence.changes;
    changes.behaviour.retain(|call| !call.private);
    changes.not_comparable.retain(|call| !call.private);
    changes.compared = changes.compared.saturating_sub(std::mem::take(&mut changes.compared_private));
    let has_run =
        |check: &&mut toolcrib_format::Check| check.name == CheckName::Behaviour && check.detail.starts_with("the ");
    if let Some(check) = evidence.checks.iter_mut().find(has_run) {
        let ending = if check.detail.ends_with(EFFECTS_NOT_COMPARED) { EFFECTS_NOT_COMPARED } else { "" };
        let (status, detail) = summary(changes);
        (check.status, check.detail) = (status, detail + ending);
    }
}

/// The words of errors and warnings are left out, so that rewording them raises no alarm.
fn answer(Executed { result, .. }: &Executed) -> Value {
    match &result.error {
        Some(error) => json!({"error": error.code, "parameter": error.parameter}),
        None => json!({"result": result.result, "warnings": result.warnings.len()}),
    }
}

/// Each side as the reviewer sees it, with its warnings if only those differ.
fn shown(before: Executed, after: Executed) -> Comparability {
    let same_value = same_json(&before.result.result, &after.result.result);
    let show = |Executed { result, .. }: Executed| match result.error {
        Some(CallError { code, message, parameter: Some(parameter), .. }) => {
            json!({"error": code, "message": message, "parameter": parameter})
        }
        Some(error) => json!({"error": error.code, "message": error.message}),
        None if same_value && !result.result.is_null() => {
            json!({"result": bounded(result.result), "warnings": result.warnings})
        }
        None => bounded(result.result),
    };
    Comparability::Changed { before: show(before), after: show(after) }
}

/// Whether `new` differs from `old` in a part on which `old` agrees with its `repeats`.
fn differs_where_steady(old: &Value, repeats: &[&Value], new: &Value) -> bool {
    if repeats.iter().all(|repeat| same_json(old, repeat)) {
        return !same_json(old, new);
    }
    match (old, new) {
        (Value::Object(fields), Value::Object(others))
            if repeats.iter().all(|repeat| repeat.as_object().is_some_and(|own| own.keys().eq(fields.keys()))) =>
        {
            let part = |key: &String| {
                differs_where_steady(
                    &old[key],
                    &repeats.iter().map(|repeat| &repeat[key]).collect::<Vec<_>>(),
                    &new[key],
                )
            };
            fields.len() != others.len() || fields.keys().any(|key| !others.contains_key(key) || part(key))
        }
        (Value::Array(items), Value::Array(others))
            if repeats.iter().all(|repeat| repeat.as_array().is_some_and(|own| own.len() == items.len())) =>
        {
            let record = |at: usize| {
                items[at].is_object()
                    && differs_where_steady(
                        &items[at],
                        &repeats.iter().map(|repeat| &repeat[at]).collect::<Vec<_>>(),
                        &others[at],
                    )
            };
            items.len() != others.len() || (0..items.len()).any(record)
        }
        _ => false,
    }
}

/// `steady` counts the changed answers on which the live version agreed with itself. After two, one retry will do.
async fn compare(runner: Runner, old: Probe, new: Probe, source: InputSource, steady: Arc<AtomicU32>) -> Comparability {
    // Each input has a moment and a seed of its own.
    let start = u64::from_str_radix(&Digest::of(old.args.to_string().as_bytes()).short()[..4], 16).unwrap_or(0);
    let retries = if (2..UNSTEADY).contains(&steady.load(Ordering::Relaxed)) { 1 } else { RETRIES };
    let at = |probe: &Probe, turn: u64| {
        let mut probe = probe.clone();
        probe.options.fixed_clock = Some(FixedClock {
            epoch_seconds: 1_750_000_000 + start * 997 + turn * 40_000_271,
            seed: start << 8 | turn,
        });
        probe.run(runner.clone())
    };
    let (before, after) = (at(&old, 0).await, at(&new, 0).await);
    if let Some(needed) = before.missing_fixture.as_ref().or(after.missing_fixture.as_ref()) {
        return Comparability::NotComparable(format!("it needs {needed}, which no fixture stands in for"));
    }
    // Only calls that succeeded are replayed, so one that now fails had something that fixtures lack.
    if let Some(code) = before.result.code().filter(|_| source == InputSource::Recorded) {
        return Comparability::NotComparable(format!(
            "on fixtures the live version gives {code}, so it needs real files, hosts or state"
        ));
    }
    if before.result.code() == Some(codes::TIMEOUT)
        || after.result.code() == Some(codes::TIMEOUT)
            && before.result.execution_time * 10.0 > new.options.limits.timeout_s
    {
        return Comparability::NotComparable("it takes too long to compare".to_owned());
    }
    let (was, is) = (answer(&before), answer(&after));
    let mut repeats = Vec::new();
    while !same_json(&was, &is) && (repeats.len() as u64) < retries {
        repeats.push(answer(&at(&old, repeats.len() as u64 + 1).await));
        if !differs_where_steady(&was, &repeats.iter().collect::<Vec<_>>(), &is) {
            steady.fetch_or(UNSTEADY, Ordering::Relaxed);
            return Comparability::NotComparable(BY_CHANCE.to_owned());
        }
        if before.result.execution_time > 0.2 && repeats.len() >= 2 {
            break;
        }
    }
    steady.fetch_add(u32::from(!repeats.is_empty()), Ordering::Relaxed);
    if repeats.is_empty() { Comparability::Same } else { shown(before, after) }
}

impl Checker {
    pub(super) async fn compare_calls(
        &mut self,
        old: &Arc<Loaded>,
        new: &Arc<Loaded>,
        request: Option<&Value>,
    ) -> Result<()> {
        let mut required = self.diff_inputs(old, new, request).await?;
        if let Some(Input { probe: first, private, .. }) = required.first()
            && self.reviews.library().read(|db| Ok(db.state_bytes(old.program.skill.name.as_str())?))? > 0
        {
            self.evidence.changes.not_comparable.push(UncomparedCall {
                function: first.function.clone(),
                args: first.args.clone(),
                reason: "the tool has stored state, and each call was compared without it".to_owned(),
                private: *private,
            });
        }
        let known = required.iter().filter(|input| input.source != InputSource::Generated).count();
        let (extra, steady) =
            (required.split_off(required.len().min(known + ALWAYS_TRIED)), Arc::new(AtomicU32::new(0)));
        for (inputs, budget) in [(required, BUDGET), (extra, GENERATED_BUDGET)] {
            let pair = |Input { source, probe, .. }: &Input| {
                let mut options = self.options(new, probe.options.fixtures());
                options = if *source == InputSource::Example {
                    options
                } else {
                    options.within(probe.options.limits.timeout_s)
                };
                compare(
                    self.reviews.runner.clone(),
                    probe.clone(),
                    Probe { loaded: new.clone(), options, ..probe.clone() },
                    *source,
                    steady.clone(),
                )
            };
            let mut verdicts = in_parallel(inputs.iter().map(pair).collect(), budget);
            let changes = &mut self.evidence.changes;
            for Input { source, private, probe: Probe { function, args, .. } } in inputs {
                let is_generated = source == InputSource::Generated;
                let verdict = verdicts.next().await;
                // What an agent is shown does not depend on what came of recorded calls.
                let listed = changes.behaviour.iter().filter(|call| private || !call.private).count();
                let mut uncompared = changes.not_comparable.iter().filter(|call| private || !call.private);
                let compared = changes.compared - if private { 0 } else { changes.compared_private };
                match verdict {
                    _ if self.control.stopped() || is_generated && listed >= LISTED => break,
                    Some(Comparability::Same) => count_comparison(changes, private),
                    Some(Comparability::Changed { before, after }) => {
                        count_comparison(changes, private);
                        changes.behaviour.push(ChangedCall { function, args, before, after, source, private });
                        // Of made-up inputs, the shortest show best what changed.
                        changes.behaviour.sort_by_cached_key(|call| {
                            (call.source == InputSource::Generated).then(|| call.args.to_string().len())
                        });
                    }
                    None if budget == GENERATED_BUDGET => break,
                    // A made-up path has no fixture, and a made-up number takes too long, as a matter of course.
                    Some(Comparability::NotComparable(reason))
                        if is_generated
                            && (compared > 0 || uncompared.clone().next().is_some())
                            && (reason != BY_CHANCE || uncompared.any(|call| call.reason == reason)) => {}
                    Some(Comparability::NotComparable(reason)) => {
                        changes.not_comparable.push(UncomparedCall { function, args, reason, private })
                    }
                    None => {
                        changes.not_comparable.push(UncomparedCall {
                            function,
                            args,
                            reason: "the time for comparing ran out before this call".to_owned(),
                            private,
                        });
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    /// The tests that a version passed when it was approved.
    pub(super) fn approved_tests(&self, version: &Loaded) -> Result<Vec<TestReport>> {
        let skill = &version.program.skill;
        self.reviews.library().read(|db| {
            let digest = skill.bundle.digest();
            let Some(approved) = db.versions(&skill.name)?.into_iter().find(|known| known.digest == digest) else {
                return Ok(Vec::new());
            };
            let revision =
                db.revisions(approved.proposal)?.into_iter().find(|revision| revision.number == approved.revision);
            Ok(revision.map(|revision| revision.evidence.tests).unwrap_or_default())
        })
    }

    pub(super) fn note_removed_tests(&mut self, old: &Loaded) -> Result<()> {
        let runs = |test: &&TestReport| test.kind == TestKind::SelfReported && test.status != TestStatus::Skipped;
        let kept: HashSet<&str> = self.evidence.tests.iter().filter(runs).map(|test| test.name.as_str()).collect();
        let gone: Vec<String> = self
            .approved_tests(old)?
            .iter()
            .filter(runs)
            .filter(|test| !kept.contains(test.name.as_str()))
            .map(|test| test.name.clone())
            .collect();
        self.evidence.changes.tests_removed.extend(gone);
        Ok(())
    }

    pub async fn behaviour(&mut self, old: &Arc<Loaded>, new: &Arc<Loaded>, request: Option<&Value>) -> Result<()> {
        self.begin("behaviour");
        self.note_removed_tests(old)?;
        self.compare_calls(old, new, request).await?;
        let (status, mut detail) = summary(&self.evidence.changes);
        let permissions = new.program.skill.permissions();
        if !permissions.write.is_empty() || !permissions.net.is_empty() {
            detail += EFFECTS_NOT_COMPARED;
        }
        self.conclude(CheckName::Behaviour, status, detail);
        Ok(())
    }
}
