//! The behaviour diff: how the answers and the effects of two versions differ, over many inputs.

use super::comparison::{BY_CHANCE, Comparability, compare};
use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::time::Duration;
use toolcrib_format::{ChangedEffects, Effect};

use futures::StreamExt;
use serde_json::Value;
use toolcrib_format::document::{brief, clip};
use toolcrib_format::{
    ChangedCall, Changes, CheckName, CheckStatus, Evidence, InputSource, Skill, TestKind, TestReport, TestStatus,
    UncomparedCall, schema,
};
use toolcrib_library::{Result, count};
use toolcrib_runner::Loaded;

use super::diff_inputs::Input;
use super::{Checker, Probe, in_parallel};

const BUDGET: Duration = Duration::from_secs(10);
const GENERATED_BUDGET: Duration = Duration::from_secs(2);
const LISTED: usize = 25;
/// Of made-up inputs whose effects differ. They mostly show one difference again and again.
const LISTED_EFFECTS: usize = 3;
/// Generated inputs that are tried even on a busy machine, so that a policy does not approve more there.
const ALWAYS_TRIED: usize = 70;
/// The inputs that the search for changed lines starts from.
const STARTS: usize = 40;
const SHOWN_BYTES: usize = 16 << 10;

/// What differs in the manifests alone.
pub(super) fn declared_changes(old: Option<&Skill>, new: &Skill) -> Changes {
    let (before, after) = (old.map(Skill::permissions).unwrap_or_default(), new.permissions());
    let mut changes = Changes {
        permissions_added: after
            .beyond(&before)
            .iter()
            .filter(|entry| !before.includes(entry))
            .map(ToString::to_string)
            .collect(),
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
            let says_as_much = |other: &toolcrib_format::Example| {
                let answers = |example: &toolcrib_format::Example| example.result.is_some() || example.error.is_some();
                (answers(other) || !answers(example)) && (other.effects.is_some() || example.effects.is_none())
            };
            if !kept.iter().any(|other| other.args == example.args && says_as_much(other)) {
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

/// Lists a call whose effects differ. One that was made up is listed only while there are few, or if it shows something new.
fn list_effects(changes: &mut Changes, call: ChangedEffects) {
    let shape = |call: &ChangedEffects| {
        let kind = |effects: &[Effect], at: Option<usize>| at.map(|at| std::mem::discriminant(&effects[at]));
        let parts = call
            .differences
            .iter()
            .map(|found| (kind(&call.before, found.before), kind(&call.after, found.after), found.fields.clone()));
        parts.collect::<HashSet<_>>()
    };
    // What an agent is shown does not depend on what came of recorded calls.
    let listed = || changes.effects.iter().filter(|other| call.private || !other.private);
    let is_new = || listed().count() < LISTED && listed().all(|other| shape(other) != shape(&call));
    if call.source != InputSource::Generated || listed().count() < LISTED_EFFECTS || is_new() {
        changes.effects.push(call);
    } else {
        changes.effects_unlisted += 1;
        changes.effects_unlisted_private += u32::from(call.private);
    }
}

/// The status and the detail of the `behaviour` check.
fn summary(changes: &Changes) -> (CheckStatus, String) {
    let compared = count(changes.compared as usize, "call");
    let mut parts = vec![match changes.changed_answers() {
        0 => format!("the same answers on {compared}"),
        changed => format!("the answer changed on {changed} of {compared}"),
    }];
    if !changes.effects.is_empty() {
        parts.push(format!("what it does changed on {}", count(changes.changed_effects(), "call")));
    }
    let others = [
        (changes.not_comparable.len(), "call", " not comparable"),
        (changes.tests_removed.len(), "test", " removed"),
        (changes.breaking.len(), "breaking change", ""),
    ];
    parts.extend(
        others.iter().filter(|(number, ..)| *number > 0).map(|(number, noun, rest)| count(*number, noun) + rest),
    );
    let calm = changes.behaviour.is_empty()
        && changes.effects.is_empty()
        && changes.tests_removed.is_empty()
        && changes.breaking.is_empty();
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
    changes.behaviour_unlisted -= std::mem::take(&mut changes.behaviour_unlisted_private);
    changes.effects.retain(|call| !call.private);
    changes.effects_unlisted -= std::mem::take(&mut changes.effects_unlisted_private);
    changes.not_comparable.retain(|call| !call.private);
    changes.compared = changes.compared.saturating_sub(std::mem::take(&mut changes.compared_private));
    let has_run =
        |check: &&mut toolcrib_format::Check| check.name == CheckName::Behaviour && check.detail.starts_with("the ");
    if let Some(check) = evidence.checks.iter_mut().find(has_run) {
        (check.status, check.detail) = summary(changes);
    }
}

impl Checker {
    pub(super) async fn compare_calls(
        &mut self,
        old: &Arc<Loaded>,
        new: &Arc<Loaded>,
        request: Option<&Value>,
    ) -> Result<()> {
        let mut required = self.diff_inputs(old, new, request).await?;
        let has_replays = required.iter().any(|input| input.probe.options.fixtures().recording.is_some());
        if let Some(Input { probe: first, private, .. }) = required.first().filter(|_| !has_replays)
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
        // What an agent is shown is made as if no call had been recorded.
        let tried: Vec<Probe> =
            required.iter().filter(|input| !input.private).take(STARTS).map(|input| input.probe.clone()).collect();
        let extra = required.split_off(required.len().min(known + ALWAYS_TRIED));
        let steady = Arc::new(AtomicU32::new(0));
        if self.compare_batch(new, required, BUDGET, &steady).await {
            let aimed = self.aim_at_changes(old, new, tried).await;
            let aimed = aimed.into_iter().map(|probe| Input::new(InputSource::Generated, false, probe));
            self.compare_batch(new, aimed.chain(extra).collect(), GENERATED_BUDGET, &steady).await;
        }
        Ok(())
    }

    /// False if the time ran out on inputs that have to be tried.
    async fn compare_batch(
        &mut self,
        new: &Arc<Loaded>,
        inputs: Vec<Input>,
        budget: Duration,
        steady: &Arc<AtomicU32>,
    ) -> bool {
        let pair = |Input { source, probe, real_effects, .. }: &Input| {
            let mut options = self.options(new, probe.options.fixtures());
            options =
                if *source == InputSource::Example { options } else { options.within(probe.options.limits.timeout_s) };
            compare(
                self.reviews.runner.clone(),
                probe.clone(),
                Probe { loaded: new.clone(), options, ..probe.clone() },
                *source,
                *real_effects,
                steady.clone(),
            )
        };
        let mut verdicts = in_parallel(inputs.iter().map(pair).collect(), budget);
        let changes = &mut self.evidence.changes;
        for Input { source, private, probe: Probe { function, args, .. }, .. } in inputs {
            let is_generated = source == InputSource::Generated;
            let (verdict, effects) = verdicts.next().await.map(|compared| (compared.answers, compared.effects)).unzip();
            let has_other_effects = effects.as_ref().is_some_and(Option::is_some);
            if let Some((before, after)) = effects.flatten() {
                let differences = toolcrib_format::effect::differences(&before, &after);
                list_effects(
                    changes,
                    ChangedEffects {
                        function: function.clone(),
                        args: args.clone(),
                        before,
                        after,
                        differences,
                        source,
                        private,
                    },
                );
            }
            // What an agent is shown does not depend on what came of recorded calls.
            let listed = changes.behaviour.iter().filter(|call| private || !call.private).count();
            let mut uncompared = changes.not_comparable.iter().filter(|call| private || !call.private);
            let compared = changes.compared - if private { 0 } else { changes.compared_private };
            match verdict {
                _ if self.control.stopped() => break,
                Some(Comparability::Changed { .. }) if is_generated && listed >= LISTED => {
                    count_comparison(changes, private);
                    changes.behaviour_unlisted += 1;
                    changes.behaviour_unlisted_private += u32::from(private);
                }
                Some(Comparability::Same) => count_comparison(changes, private),
                // It is already listed, for what it does.
                Some(Comparability::NotComparable(_)) if has_other_effects => count_comparison(changes, private),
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
                    return false;
                }
            }
        }
        true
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
        let (status, detail) = summary(&self.evidence.changes);
        self.conclude(CheckName::Behaviour, status, detail);
        Ok(())
    }
}
