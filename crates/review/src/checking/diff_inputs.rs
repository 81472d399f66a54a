//! The calls on which two versions are compared, with those most likely to matter first.

use std::collections::HashSet;
use std::sync::Arc;
use toolcrib_sandbox::FixedClock;

use serde_json::Value;
use toolcrib_checks::{Constants, Subject, logged_calls, with_call_log};
use toolcrib_format::{Fixtures, InputSource, Places, schema};
use toolcrib_library::Result;
use toolcrib_runner::{Loaded, RunOptions};
use toolcrib_sandbox::Task;

use super::{Checker, Probe};

const RECORDED: u32 = 25;
const FROM_TESTS: usize = 100;
/// These three are shared among a tool's functions.
const FROM_CHANGED_CONSTANTS: usize = 40;
const FROM_KEPT_CONSTANTS: usize = 40;
const VARIED: usize = 180;
/// Recorded calls are the seeds of this many times fewer.
const PRIVATE_DIVISOR: usize = 3;

/// One call on which two versions are compared.
pub(super) struct Input {
    pub source: InputSource,
    /// It is a recorded call, or was made from one.
    pub private: bool,
    pub probe: Probe,
    /// For a replay of the old version's own call: how many effects that had.
    pub real_effects: Option<u32>,
}

impl Input {
    pub fn new(source: InputSource, private: bool, probe: Probe) -> Self {
        Self { source, private, probe, real_effects: None }
    }
}

/// The old version, and the inputs for it so far.
struct Collector<'a> {
    old: &'a Arc<Loaded>,
    options: RunOptions,
    seen: HashSet<(bool, String)>,
}

impl Collector<'_> {
    fn probe(&self, function: &str, args: Value) -> Probe {
        Probe { loaded: self.old.clone(), function: function.to_owned(), args, options: self.options.clone() }
    }

    /// An input that the old schema refuses is an addition, not a change.
    fn fits(&self, probe: &Probe) -> bool {
        self.old
            .function(&probe.function)
            .is_some_and(|(_, validator, _)| validator.arguments(probe.args.clone()).is_ok())
    }

    /// Those of `probes` that were not collected before.
    fn collect(&mut self, source: InputSource, private: bool, probes: impl IntoIterator<Item = Probe>) -> Vec<Input> {
        let new = probes.into_iter().filter(|probe| {
            let key = format!("{}{}", probe.function, probe.args);
            // A private input never keeps out one that an agent is shown.
            !(private && self.seen.contains(&(false, key.clone()))) && self.seen.insert((private, key))
        });
        new.map(|probe| Input::new(source, private, probe)).collect()
    }

    /// Inputs made from `seeds` and the schema: those aimed at the constants that changed, and the others.
    /// They are `1 / divisor` of the full number.
    fn generate(&self, seeds: &[&Input], constants: &Constants, divisor: usize) -> (Vec<Probe>, Vec<Probe>) {
        let functions = self.old.program.skill.functions();
        let share = |all: usize| (all / divisor / functions.len()).max(12);
        let (mut aimed, mut varied) = (Vec::new(), Vec::new());
        for (function, validator, _) in functions.iter().filter_map(|function| self.old.function(&function.name)) {
            let own = seeds.iter().filter(|input| input.probe.function == function.name);
            let own: Vec<Value> = own.map(|input| input.probe.args.clone()).collect();
            let holding =
                |constants, all| schema::inputs_holding(&function.parameters, validator, &own, constants, share(all));
            let numbered = |made: Vec<Value>| made.into_iter().map(|args| self.probe(&function.name, args)).enumerate();
            aimed.extend(numbered(holding(&constants.changed, FROM_CHANGED_CONSTANTS)));
            varied.extend(numbered(schema::varied_inputs(&function.parameters, validator, &own, share(VARIED))));
            varied.extend(numbered(holding(&constants.kept, FROM_KEPT_CONSTANTS)));
        }
        // The functions take turns, so that each has some if the time runs out.
        let interleaved = |mut made: Vec<(usize, Probe)>| {
            made.sort_by_key(|(turn, _)| *turn);
            made.into_iter().map(|(_, probe)| probe).collect()
        };
        (interleaved(aimed), interleaved(varied))
    }
}

impl Checker {
    /// Both versions' examples, `request`, recorded calls, the calls in the old tests, and inputs made from those, the schema and the code's constants.
    /// What is not private is made as if no call had been recorded.
    pub(super) async fn diff_inputs(
        &mut self,
        old: &Arc<Loaded>,
        new: &Arc<Loaded>,
        request: Option<&Value>,
    ) -> Result<Vec<Input>> {
        let skill = &old.program.skill;
        let functions = skill.functions().iter().chain(new.program.skill.functions());
        let fixtures = Arc::new(Fixtures::merged(functions.flat_map(|function| &function.examples)));
        let mut inputs = Collector {
            old,
            options: self.options(old, Arc::new(Fixtures { nearest: true, ..(*fixtures).clone() })).within(2.0),
            seen: HashSet::new(),
        };

        // Two examples may differ only in their fixtures, so none of these is left out as a repeat.
        let old_examples = self.example_probes(old).1;
        inputs.collect(InputSource::Example, false, old_examples.clone());
        let mut examples: Vec<_> =
            old_examples.into_iter().map(|probe| Input::new(InputSource::Example, false, probe)).collect();
        let mut intended: Vec<Probe> = Vec::new();
        for own in self.example_probes(new).1 {
            intended.push(Probe {
                options: self.options(old, own.options.fixtures()),
                ..inputs.probe(&own.function, own.args)
            });
        }
        let request = new.program.skill.function(None).zip(request);
        let exact = self.options(old, fixtures.clone()).within(2.0);
        intended.extend(
            request
                .map(|(function, args)| Probe { options: exact.clone(), ..inputs.probe(&function.name, args.clone()) }),
        );
        intended.retain(|probe| inputs.fits(probe));
        examples.extend(inputs.collect(InputSource::Example, false, intended));

        self.reviews.library().expire_runs()?;
        let recorded = self.reviews.library().read(|db| Ok(db.recorded_calls(&skill.name, RECORDED)?))?;
        self.oldest_replay = recorded.iter().map(|call| call.summary.started_at).min();
        let versions = self.reviews.library().read(|db| Ok(db.versions(&skill.name)?))?;
        let old_version =
            versions.iter().find(|known| known.digest == skill.bundle.digest()).map(|known| known.version);
        let mut replays = Vec::new();
        let mut bare = Vec::new();
        for call in recorded {
            let Some(recording) = call.recording else {
                bare.push(Probe { options: exact.clone(), ..inputs.probe(&call.function, call.args) });
                continue;
            };
            let args = recording.args.as_ref().map_or(call.args.clone(), |portable| on_fixtures(portable, &call.args));
            let probe = inputs.probe(&call.function, args);
            let mut options = self.options(old, Arc::new(Fixtures::replaying(recording))).within(2.0);
            options.fixed_clock =
                Some(FixedClock { epoch_seconds: call.summary.started_at.unsigned_abs() / 1000, seed: 0 });
            let real_effects = call.summary.effect_count.filter(|_| call.summary.version == old_version);
            replays.push(Input { real_effects, ..Input::new(InputSource::Recorded, true, Probe { options, ..probe }) });
        }
        // What a replay read makes it another input, whatever its arguments are.
        inputs.collect(InputSource::Recorded, true, replays.iter().map(|input| input.probe.clone()));
        let mut recorded = replays;
        recorded.extend(inputs.collect(InputSource::Recorded, true, bare));

        let mut from_tests = Vec::new();
        if let Some(logging) = with_call_log(skill).map(|bundle| old.with_bundle(bundle)) {
            let tests = self
                .reviews
                .runner
                .perform(&logging, Task::Tests { fail_fast: false }, self.options(old, fixtures))
                .await;
            let calls = logged_calls(&tests.logs).map(|(function, args)| inputs.probe(&function, args));
            let calls: Vec<_> = calls.filter(|probe| inputs.fits(probe)).collect();
            from_tests = inputs.collect(InputSource::Generated, false, calls);
            from_tests.truncate(FROM_TESTS);
        }

        let constants = Subject::new(skill).constants_beside(&Subject::new(&new.program.skill));
        let (aimed, varied) = inputs.generate(&examples.iter().chain(&from_tests).collect::<Vec<_>>(), &constants, 1);
        let (private_aimed, private_varied) = match recorded.is_empty() {
            true => Default::default(),
            false => inputs.generate(&recorded.iter().collect::<Vec<_>>(), &constants, PRIVATE_DIVISOR),
        };
        let [aimed, varied] = [aimed, varied].map(|made| inputs.collect(InputSource::Generated, false, made));
        let [private_aimed, private_varied] =
            [private_aimed, private_varied].map(|made| inputs.collect(InputSource::Generated, true, made));

        let in_order = [examples, recorded, aimed, private_aimed, from_tests, varied, private_varied];
        let is_in_both = |input: &Input| [old, new].iter().all(|side| side.function(&input.probe.function).is_some());
        Ok(in_order.into_iter().flatten().filter(is_in_both).collect())
    }
}

/// A recorded call's arguments, with each path that was sent as an absolute one made so again, among the fixtures.
fn on_fixtures(portable: &Value, sent: &Value) -> Value {
    match portable {
        Value::String(path) if portable != sent => Places::imaginary().expand(path).into(),
        Value::Array(items) => items.iter().enumerate().map(|(at, item)| on_fixtures(item, &sent[at])).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, item)| (key.clone(), on_fixtures(item, &sent[key]))).collect()
        }
        other => other.clone(),
    }
}
