//! Two versions on one input, with the same fixtures, clock and seed.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};
use toolcrib_format::effect::{comparable, differences};
use toolcrib_format::{CallError, Digest, Effect, InputSource, codes, same_json};
use toolcrib_runner::{Executed, Runner};
use toolcrib_sandbox::FixedClock;

use super::Probe;
use super::behaviour::bounded;

/// Other times and seeds at which a changed answer is asked for again. A coin would agree with itself once in 256.
const RETRIES: u64 = 8;
/// Set in the count of steady answers once the live version has disagreed with itself.
const UNSTEADY: u32 = 1 << 16;
pub(super) const BY_CHANCE: &str = "the live version disagrees with itself here: it depends on the clock or on chance";

pub(super) enum Comparability {
    Same,
    Changed { before: Value, after: Value },
    NotComparable(String),
}

pub(super) struct Compared {
    pub answers: Comparability,
    /// Before and after, if they differ.
    pub effects: Option<(Vec<Effect>, Vec<Effect>)>,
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
        (Value::String(text), Value::String(other)) => words_differ_where_steady(text, repeats, other),
        _ => false,
    }
}

/// The same for a text that holds a time or an id among its words.
fn words_differ_where_steady(old: &str, repeats: &[&Value], new: &str) -> bool {
    fn words(text: &str) -> Vec<&str> {
        text.split(|c: char| c.is_whitespace() || ",/".contains(c)).filter(|word| !word.is_empty()).collect()
    }
    let (old, new) = (words(old), words(new));
    let repeats: Vec<_> = repeats.iter().map(|repeat| words(repeat.as_str().unwrap_or_default())).collect();
    let is_steady = |at: usize| repeats.iter().all(|repeat| repeat[at] == old[at]);
    repeats.iter().all(|repeat| repeat.len() == old.len())
        && (0..old.len()).any(is_steady)
        && (new.len() != old.len() || (0..old.len()).any(|at| is_steady(at) && old[at] != new[at]))
}

/// One part of two calls, their answers or their effects, while the live version is asked again.
struct Difference {
    before: Value,
    after: Value,
    repeats: Vec<Value>,
    /// It lies only where the live version disagrees with itself.
    by_chance: bool,
}

impl Difference {
    fn between(before: Value, after: Value) -> Option<Self> {
        (!same_json(&before, &after)).then_some(Self { before, after, repeats: Vec::new(), by_chance: false })
    }

    fn add_repeat(&mut self, repeat: Value) {
        self.repeats.push(repeat);
        self.by_chance |= !differs_where_steady(&self.before, &self.repeats.iter().collect::<Vec<_>>(), &self.after);
    }
}

fn stands(difference: &Option<Difference>) -> bool {
    difference.as_ref().is_some_and(|difference| !difference.by_chance)
}

/// Why the two answers say nothing of the versions, if they do not.
fn obstacle(before: &Executed, after: &Executed, source: InputSource) -> Option<String> {
    if let Some(needed) = before.missing_fixture.as_ref().or(after.missing_fixture.as_ref()) {
        let is_whole = source != InputSource::Recorded && before.result.error.is_none();
        let is_fair = before.missing_fixture == after.missing_fixture || same_json(&answer(before), &answer(after));
        if !is_whole || !is_fair {
            return Some(format!("it needs {needed}, which no fixture stands in for"));
        }
    }
    // Only calls that succeeded are replayed, so one that now fails had something that the recording lacks.
    let code = before.result.code().filter(|_| source == InputSource::Recorded)?;
    Some(format!("on fixtures the live version gives {code}, so it needs real files, hosts or state"))
}

/// Whether one version only did less because it stopped at something that the fixtures lack.
fn stopped_short(before: &Executed, after: &Executed) -> bool {
    if before.missing_fixture == after.missing_fixture {
        return false;
    }
    let found = differences(&before.effects, &after.effects);
    let stopped = |side: &Executed| side.missing_fixture.is_some() && side.result.error.is_some();
    stopped(after) && found.iter().all(|found| found.after.is_none())
        || stopped(before) && found.iter().all(|found| found.before.is_none())
}

/// The clock and the seed of each turn. Each input has its own, and a replay has the time of its call.
fn clock(probe: &Probe, turn: u64) -> FixedClock {
    let start = u64::from_str_radix(&Digest::of(probe.args.to_string().as_bytes()).short()[..4], 16).unwrap_or(0);
    let epoch_seconds = match probe.options.fixed_clock {
        // Its files have real dates, so their age must stay about the same.
        Some(recorded) => recorded.epoch_seconds + turn * 61,
        None => 1_750_000_000 + start * 997 + turn * 40_000_271,
    };
    FixedClock { epoch_seconds, seed: start << 8 | turn }
}

/// `steady` counts the differences on which the live version agreed with itself. After two, one retry will do.
pub(super) async fn compare(
    runner: Runner,
    old: Probe,
    new: Probe,
    source: InputSource,
    real_effects: Option<u32>,
    steady: Arc<AtomicU32>,
) -> Compared {
    let run = |probe: &Probe, turn: u64| {
        let mut probe = probe.clone();
        probe.options.fixed_clock = Some(clock(&old, turn));
        probe.run(runner.clone())
    };
    let before = run(&old, 0).await;
    let after = run(&new, 0).await;
    let timed_out = |side: &Executed| side.result.code() == Some(codes::TIMEOUT);
    if timed_out(&before) || timed_out(&after) && before.result.execution_time * 10.0 > new.options.limits.timeout_s {
        return Compared {
            answers: Comparability::NotComparable("it takes too long to compare".to_owned()),
            effects: None,
        };
    }
    let is_unfaithful = real_effects.is_some_and(|count| count as usize != before.effects.len());
    let unfaithful = || is_unfaithful.then(|| "replayed, the live version does not do what it really did".to_owned());
    let obstacle = obstacle(&before, &after, source).or_else(unfaithful);
    let mut answers = Difference::between(answer(&before), answer(&after)).filter(|_| obstacle.is_none());
    let mut effects = Difference::between(comparable(&before.effects), comparable(&after.effects))
        .filter(|_| !stopped_short(&before, &after));

    let retries = match steady.load(Ordering::Relaxed) {
        2..UNSTEADY => 1,
        _ if before.result.execution_time > 0.2 => 2,
        _ => RETRIES,
    };
    for turn in 1..=retries {
        if !stands(&answers) && !stands(&effects) {
            break;
        }
        let repeat = run(&old, turn).await;
        if let Some(answers) = &mut answers {
            answers.add_repeat(answer(&repeat));
        }
        if let Some(effects) = &mut effects {
            effects.add_repeat(comparable(&repeat.effects));
        }
    }
    let varies =
        |difference: &&Difference| difference.repeats.iter().any(|repeat| !same_json(repeat, &difference.before));
    if answers.iter().chain(&effects).any(|difference| varies(&difference)) {
        steady.fetch_or(UNSTEADY, Ordering::Relaxed);
    } else if answers.is_some() || effects.is_some() {
        steady.fetch_add(1, Ordering::Relaxed);
    }

    // Where the clock and the seed decide all that a version does, a difference in a time or an id is still the code's.
    let mut is_doubtful = answers.is_some() && !stands(&answers);
    if let Some(effects) = effects.as_ref().filter(|effects| effects.by_chance) {
        is_doubtful |= same_json(&effects.before, &comparable(&run(&old, 0).await.effects));
    }
    let effects = stands(&effects).then(|| (before.effects.clone(), after.effects.clone()));
    let answers = match obstacle {
        Some(reason) => Comparability::NotComparable(reason),
        None if stands(&answers) => shown(before, after),
        None if is_doubtful => Comparability::NotComparable(BY_CHANCE.to_owned()),
        None => Comparability::Same,
    };
    Compared { answers, effects }
}
