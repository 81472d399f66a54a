//! The five tests that are made from the schema, and the call that the agent means to make. They warn, and never fail.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use serde_json::Value;
use toolcrib_format::document::{brief, clip};
use toolcrib_format::{CheckName, CheckStatus, Origin, RequestCall, codes, schema};
use toolcrib_library::count;
use toolcrib_runner::{Executed, Loaded, RunOptions};

use super::behaviour::bounded;
use super::integration::describe;
use super::{Checker, Probe, all_fixtures};

const INPUTS: usize = 24;
const BUDGET: Duration = Duration::from_secs(2);
/// Seconds. A call that takes longer is slow, and one on a generated input is cut off at twice this.
const SLOW: f64 = 1.0;

fn crashed(executed: &Executed) -> bool {
    let refused = executed.is_tool_error || executed.violates_schema || executed.missing_fixture.is_some();
    !refused && executed.result.code().is_some_and(|code| ![codes::PERMISSION_DENIED, codes::TIMEOUT].contains(&code))
}

fn sample(probe: &Probe, executed: &Executed) -> String {
    format!(
        "{} {} gave {}",
        probe.function,
        brief(&probe.args),
        clip(&executed.result.error.as_ref().map(describe).unwrap_or_default(), 400)
    )
}

impl Checker {
    pub(super) async fn generated(&mut self, loaded: &Arc<Loaded>, slowest_example: f64) {
        self.begin("generated");
        let (skill, examples) = (&loaded.program.skill, self.example_probes(loaded));
        let options = self.options(loaded, all_fixtures(skill)).within(2.0 * SLOW.max(slowest_example));
        let (mut basic, mut varied, mut tried, mut accepted) = (Vec::new(), Vec::new(), 0, Vec::new());
        for (function, validator, _) in skill.functions().iter().filter_map(|function| loaded.function(&function.name))
        {
            let own = examples
                .0
                .iter()
                .zip(&examples.1)
                .filter(|(example, probe)| probe.function == function.name && example.error.is_none());
            let seeds: Vec<Value> = own.map(|(_, probe)| probe.args.clone()).collect();
            let probe = |args| Probe {
                loaded: loaded.clone(),
                function: function.name.clone(),
                args,
                options: options.clone(),
            };
            let inputs = schema::varied_inputs(
                &function.parameters,
                validator,
                &seeds,
                (INPUTS / skill.functions().len()).max(6),
            );
            let valid = seeds.first().or(inputs.first()).cloned();
            for (name, args) in valid.iter().flat_map(|valid| schema::invalid_inputs(&function.parameters, valid)) {
                tried += 1;
                accepted.extend(validator.arguments(args).is_ok().then_some(name));
            }
            basic.extend(valid.map(probe));
            varied.extend(inputs.into_iter().map(probe));
        }
        let probes = [basic.clone(), varied].concat();
        let results: Vec<Executed> = self.run_all(&probes, BUDGET).collect().await;
        let runs: Vec<(&Probe, &Executed)> = probes.iter().zip(&results).collect();
        let first = |wanted: &dyn Fn(&Executed) -> bool, among: usize| {
            runs.iter()
                .take(among)
                .find(|(_, executed)| wanted(executed))
                .map(|(probe, executed)| sample(probe, executed))
        };
        let answered = results.iter().filter(|executed| executed.result.error.is_none()).count();

        // With no example to start from, a call is made up, and that says nothing of what the tool should be granted.
        let is_made_up = examples.0.iter().all(|example| example.error.is_some());
        let lacks_its_world = |executed: &Executed| {
            is_made_up
                && executed.result.error.is_some()
                && (executed.missing_fixture.is_some() || executed.result.code() == Some(codes::PERMISSION_DENIED))
        };
        match first(&|executed| executed.result.error.is_some() && !lacks_its_world(executed), basic.len()) {
            _ if basic.is_empty() => self.conclude(
                CheckName::BasicExecution,
                CheckStatus::Skipped,
                "no valid input could be made from the schema",
            ),
            Some(failure) => self.conclude(CheckName::BasicExecution, CheckStatus::Warned, failure),
            None if results.iter().take(basic.len()).any(lacks_its_world) => self.conclude(
                CheckName::BasicExecution,
                CheckStatus::Skipped,
                "a call that was made up needs a file or a host that it does not have; give an example",
            ),
            None => self.conclude(CheckName::BasicExecution, CheckStatus::Passed, "a plain call gives a result"),
        }
        match accepted.first() {
            _ if tried == 0 => {
                self.conclude(CheckName::ParameterValidation, CheckStatus::Skipped, "it has no parameters to get wrong")
            }
            Some(_) => self.conclude(
                CheckName::ParameterValidation,
                CheckStatus::Warned,
                format!("the schema takes any type for: {}", accepted.join(", ")),
            ),
            None => self.conclude(
                CheckName::ParameterValidation,
                CheckStatus::Passed,
                format!("{} refused before any code ran", count(tried, "wrong call")),
            ),
        }
        let crashes = results.iter().filter(|executed| crashed(executed)).count();
        match first(&crashed, usize::MAX) {
            Some(crash) => self.conclude(
                CheckName::ErrorHandling,
                CheckStatus::Warned,
                format!("it crashed on {crashes} of {}: {crash}", count(results.len(), "valid input")),
            ),
            None => self.conclude(
                CheckName::ErrorHandling,
                CheckStatus::Passed,
                format!("no crash on {}", count(results.len(), "valid input")),
            ),
        }
        match first(&|executed| executed.violates_schema, usize::MAX) {
            Some(violates_schema) => self.conclude(CheckName::ReturnFormat, CheckStatus::Warned, violates_schema),
            None if answered == 0 => {
                self.conclude(CheckName::ReturnFormat, CheckStatus::Skipped, "no generated call gave a result")
            }
            None if skill.functions().iter().all(|function| function.returns.is_none()) => {
                self.conclude(
                    CheckName::ReturnFormat,
                    CheckStatus::Passed,
                    format!("{} as JSON; it declares no `returns`", count(answered, "result")),
                );
            }
            None => self.conclude(
                CheckName::ReturnFormat,
                CheckStatus::Passed,
                format!("{} as `returns` declares", count(answered, "result")),
            ),
        }
        // A call whose request has no fixture may well be waiting to try again.
        let is_timed = |executed: &Executed| executed.missing_fixture.is_none();
        let slowest = results
            .iter()
            .filter(|executed| is_timed(executed))
            .map(|executed| executed.result.execution_time)
            .fold(slowest_example, f64::max);
        match first(&|executed| is_timed(executed) && executed.result.code() == Some(codes::TIMEOUT), usize::MAX) {
            Some(timeout) => self.conclude(CheckName::Performance, CheckStatus::Warned, timeout),
            None => self.conclude(
                CheckName::Performance,
                if slowest > SLOW { CheckStatus::Warned } else { CheckStatus::Passed },
                format!("the slowest call took {:.0} ms", slowest * 1000.0),
            ),
        }
    }

    pub(super) async fn real_use(&mut self, loaded: &Loaded, origin: &Origin) {
        let skill = &loaded.program.skill;
        let (Some(args), Some(function)) = (&origin.request_args, skill.function(None)) else {
            return self.conclude(CheckName::RealUse, CheckStatus::Skipped, "the author gave no `request_args`");
        };
        self.begin("real_use");
        let options = RunOptions { listener: self.listener.clone(), ..self.options(loaded, all_fixtures(skill)) };
        let executed = self.reviews.runner.execute(loaded, &function.name, args.clone(), options).await;
        let seen = super::effects::call_effects(&function.name, args, &executed);
        self.evidence.effects.push(toolcrib_format::CallEffects { is_request: true, ..seen });
        let mut result = executed.result;
        match (&result.error, executed.missing_fixture) {
            (Some(_), Some(needed)) => self.conclude(
                CheckName::RealUse,
                CheckStatus::Skipped,
                format!("the agent's call needs {needed}, which no fixture stands in for"),
            ),
            (Some(error), None) => self.conclude(
                CheckName::RealUse,
                CheckStatus::Warned,
                format!("the agent's call gave {}", describe(error)),
            ),
            (None, _) => self.conclude(
                CheckName::RealUse,
                CheckStatus::Passed,
                format!("the agent's call gave {}", brief(&result.result)),
            ),
        }
        result.result = bounded(result.result);
        self.accesses.extend(executed.accesses);
        self.deeds.push((args.clone(), executed.effects));
        self.evidence.request_call = Some(RequestCall { function: function.name.clone(), args: args.clone(), result });
    }
}
