//! The author's own examples and tests, and the lines that they reach.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;
use toolcrib_runner::Executed;

use futures::StreamExt;
use toolcrib_checks::Subject;
use toolcrib_format::document::{brief, first_difference};
use toolcrib_format::{
    CallResult, CheckName, CheckStatus, Coverage, Example, FileCoverage, RunEvent, Runtime, TestKind, TestReport,
    TestStatus, codes, same_json,
};
use toolcrib_library::count;
use toolcrib_runner::{Loaded, RunOptions};
use toolcrib_sandbox::{FileLines, Outcome, Task, self_reported};

use super::integration::describe;
use super::{Checker, Probe, all_fixtures};

const KEPT_TESTS: usize = 1000;
const NAMED_FAILURES: usize = 5;

/// For each file, the lines that could run and those that did.
#[derive(Default)]
struct Lines(BTreeMap<String, (BTreeSet<u32>, BTreeSet<u32>)>);

impl Lines {
    fn add(&mut self, coverage: BTreeMap<String, FileLines>) {
        for (file, lines) in coverage {
            let (known, hit) = self.0.entry(file).or_default();
            known.extend(lines.lines);
            hit.extend(lines.hit);
        }
    }
}

/// Why a call's answer or its effects are not what an example expects, if they are not.
pub(crate) fn disagreement(example: &Example, executed: &Executed) -> Option<String> {
    let unmet =
        || toolcrib_format::effect::unmet_expectation(example.effects.as_ref()?, &executed.effects, example.partly);
    wrong_answer(example, &executed.result).or_else(unmet)
}

fn wrong_answer(example: &Example, result: &CallResult) -> Option<String> {
    let got = example.compared(&result.result);
    match (&example.error, &example.result, &result.error) {
        (Some(wanted), _, Some(error)) if error.code == *wanted => None,
        (Some(wanted), _, Some(error)) => Some(format!("expected the error {wanted}, got {}", describe(error))),
        (Some(wanted), _, None) => Some(format!("expected the error {wanted}, got {}", brief(&result.result))),
        (None, _, Some(error)) => Some(describe(error)),
        (None, Some(wanted), None) if !same_json(wanted, &got) => {
            let (place, wanted, got) = first_difference(wanted, &got);
            Some(format!(
                "{}expected {wanted}, got {got}",
                if place.is_empty() { place } else { format!("at {place}: ") }
            ))
        }
        _ => None,
    }
}

/// The tests that a run reports, or one failure if it could not report.
pub(super) fn reported(outcome: &Outcome) -> Vec<TestReport> {
    let tests = outcome.answer.clone().map_err(|error| (describe(&error), error.file, error.line));
    match tests.and_then(|tests| {
        serde_json::from_value::<Vec<TestReport>>(tests).map_err(|error| (error.to_string(), None, None))
    }) {
        Ok(mut tests) => {
            if tests.len() > KEPT_TESTS {
                tests.sort_by_key(|test| test.status != TestStatus::Failed);
            }
            tests.into_iter().take(KEPT_TESTS).map(self_reported).collect()
        }
        Err((detail, file, line)) => {
            let name = "the test run".to_owned();
            vec![TestReport {
                name,
                kind: TestKind::SelfReported,
                status: TestStatus::Failed,
                detail: Some(detail),
                file,
                line,
                seconds: outcome.seconds,
            }]
        }
    }
}

fn failures(tests: &[TestReport]) -> Option<String> {
    let failed: Vec<&TestReport> = tests.iter().filter(|test| test.status == TestStatus::Failed).collect();
    let line = |test: &&TestReport| {
        let place =
            test.file.as_ref().zip(test.line).map(|(file, line)| format!(" ({file}:{line})")).unwrap_or_default();
        format!("\n{}{place}: {}", test.name, test.detail.as_deref().unwrap_or("it failed"))
    };
    (!failed.is_empty()).then(|| {
        format!(
            "{} of {} failed:{}",
            failed.len(),
            tests.len(),
            failed.iter().take(NAMED_FAILURES).map(line).collect::<String>()
        )
    })
}

impl Checker {
    /// Each example, with the call that tries it.
    pub(super) fn example_probes(&self, loaded: &Arc<Loaded>) -> (Vec<Example>, Vec<Probe>) {
        let skill = &loaded.program.skill;
        let examples = skill
            .functions()
            .iter()
            .flat_map(|function| function.examples.iter().map(move |example| (function, example)));
        let probe = |(function, example): (&toolcrib_format::Function, &Example)| {
            let (args, options) = (example.args.clone(), self.options(loaded, Arc::new(example.fixtures.clone())));
            (example.clone(), Probe { loaded: loaded.clone(), function: function.name.clone(), args, options })
        };
        examples.map(probe).unzip()
    }

    /// Answers with the seconds that the slowest example took.
    pub(super) async fn authored(&mut self, loaded: &Arc<Loaded>) -> f64 {
        let mut lines = Lines::default();
        self.evidence.effects_observed = true;
        self.examples(loaded, &mut lines).await;
        let slowest = self.evidence.tests.iter().map(|test| test.seconds).fold(0.0, f64::max);
        self.tests(loaded, &mut lines).await;
        if self.may_go_on()
            && !self.evidence.tests.is_empty()
            && loaded.program.skill.runtime() != Some(Runtime::Workflow)
        {
            self.evidence.coverage = self.coverage(loaded, lines).await;
        }
        slowest
    }

    async fn examples(&mut self, loaded: &Arc<Loaded>, lines: &mut Lines) {
        let (examples, mut probes) = self.example_probes(loaded);
        let Some(_) = examples.first() else {
            let status =
                if loaded.program.skill.functions().is_empty() { CheckStatus::Skipped } else { CheckStatus::Warned };
            return self.conclude(
                CheckName::Examples,
                status,
                "it has no examples, so nothing shows that its answers are right",
            );
        };
        self.begin("examples");
        probes
            .iter_mut()
            .for_each(|probe| (probe.options.coverage, probe.options.listener) = (true, self.listener.clone()));
        let mut results = self.run_all(&probes, Duration::MAX).zip(futures::stream::iter(examples.iter().zip(&probes)));
        while let Some((executed, (example, probe))) = results.next().await {
            let detail = disagreement(example, &executed);
            let seen = super::effects::call_effects(&probe.function, &example.args, &executed);
            self.evidence.effects.push(toolcrib_format::CallEffects { asserted: example.effects.is_some(), ..seen });
            // Each of the others would take as long to time out.
            let hopeless =
                detail.is_some() && [Some(codes::TIMEOUT), Some(codes::CANCELLED)].contains(&executed.result.code());
            let (name, status) = (
                format!("{} {}", probe.function, brief(&example.args)),
                if detail.is_some() { TestStatus::Failed } else { TestStatus::Passed },
            );
            let test = TestReport {
                name,
                kind: TestKind::Example,
                status,
                detail,
                file: None,
                line: None,
                seconds: executed.result.execution_time,
            };
            self.tell(RunEvent::Test { test: test.clone() });
            self.evidence.tests.push(test);
            self.deeds.push((example.args.clone(), executed.effects));
            self.accesses.extend(
                executed
                    .accesses
                    .into_iter()
                    .filter(|access| access.allowed || example.error.as_deref() != Some(codes::PERMISSION_DENIED)),
            );
            lines.add(executed.coverage);
            if hopeless {
                break;
            }
        }
        let passed = format!("{} passed", count(examples.len(), "example"));
        match failures(&self.evidence.tests) {
            Some(failures) => self.conclude(CheckName::Examples, CheckStatus::Failed, failures),
            None if examples
                .iter()
                .all(|example| example.result.is_none() && example.effects.as_ref().is_none_or(Vec::is_empty)) =>
            {
                self.conclude(CheckName::Examples, CheckStatus::Warned, passed + ", but none asserts a result")
            }
            None => self.conclude(CheckName::Examples, CheckStatus::Passed, passed),
        }
    }

    async fn tests(&mut self, loaded: &Loaded, lines: &mut Lines) {
        let files = loaded.program.skill.test_files();
        if files.is_empty() {
            return self.conclude(CheckName::Tests, CheckStatus::Skipped, "it has no test file");
        }
        self.begin("tests");
        let options = RunOptions {
            coverage: true,
            listener: self.listener.clone(),
            ..self.options(loaded, all_fixtures(&loaded.program.skill))
        };
        let outcome = self.reviews.runner.perform(loaded, Task::Tests { fail_fast: false }, options).await;
        let tests = reported(&outcome);
        let passed = tests.iter().filter(|test| test.status == TestStatus::Passed).count();
        match failures(&tests) {
            Some(failures) => self.conclude(CheckName::Tests, CheckStatus::Failed, failures),
            None if tests.is_empty() => self.conclude(
                CheckName::Tests,
                CheckStatus::Warned,
                format!("no test was found in {}", files.join(", ")),
            ),
            None if passed == 0 => self.conclude(CheckName::Tests, CheckStatus::Warned, "every test was skipped"),
            None => self.conclude(
                CheckName::Tests,
                CheckStatus::Passed,
                format!("{} passed, as the tool's own code reports", count(passed, "test")),
            ),
        }
        self.evidence.tests.extend(tests);
        self.accesses.extend(outcome.accesses);
        self.deeds.push((serde_json::Value::Null, outcome.effects));
        lines.add(outcome.coverage);
    }

    async fn coverage(&self, loaded: &Arc<Loaded>, mut lines: Lines) -> Option<Coverage> {
        let skill = &loaded.program.skill;
        let subject = Subject::new(skill);
        // The verdict came from the real bytes. A copy with counters in it is run only for its lines.
        if let Some((bundle, counted)) = subject.with_counters() {
            lines = Lines(counted.into_iter().map(|(file, lines)| (file, (lines, BTreeSet::new()))).collect());
            let copy = loaded.with_bundle(bundle);
            let mut probes = self.example_probes(&copy).1;
            probes.iter_mut().for_each(|probe| probe.options.coverage = true);
            self.run_all(&probes, Duration::MAX)
                .collect::<Vec<_>>()
                .await
                .into_iter()
                .for_each(|executed| lines.add(executed.coverage));
            if !skill.test_files().is_empty() {
                let options = RunOptions { coverage: true, ..self.options(&copy, all_fixtures(skill)) };
                lines.add(self.reviews.runner.perform(&copy, Task::Tests { fail_fast: false }, options).await.coverage);
            }
        }
        if !lines.0.is_empty() {
            for (file, unloaded) in subject.module_lines() {
                lines.0.entry(file).or_insert((unloaded, BTreeSet::new()));
            }
        }
        let file = |(file, (known, hit)): (String, (BTreeSet<u32>, BTreeSet<u32>))| FileCoverage {
            file,
            lines: known.len() as u32,
            missed: known.difference(&hit).copied().collect(),
        };
        let files: Vec<FileCoverage> = lines
            .0
            .into_iter()
            .filter(|(file, (known, _))| subject.counts(file) && !known.is_empty())
            .map(file)
            .collect();
        let (all, missed) = files
            .iter()
            .fold((0.0, 0.0), |(all, missed), file| (all + f64::from(file.lines), missed + file.missed.len() as f64));
        (!files.is_empty()).then(|| Coverage { percent: (1000.0 * (1.0 - missed / all)).floor() / 10.0, files })
    }
}
