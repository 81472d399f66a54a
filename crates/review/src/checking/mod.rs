//! The checks, in phases. Whatever runs here runs on fixtures, and what is reported is what the host saw.

mod aiming;
pub(crate) mod authored;
pub(crate) mod behaviour;
mod comparison;
mod diff_inputs;
mod effects;
mod generated;
pub(crate) mod integration;
mod mutation;
mod narrowing;
mod observed;
pub(crate) mod reading;
pub(crate) mod requests;

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::StreamExt;
use serde_json::Value;
use toolcrib_format::{
    Access, Bundle, Check, CheckName, CheckStatus, Digest, Evidence, Fixtures, Origin, RunEvent, Skill,
};
use toolcrib_library::Result;
use toolcrib_runner::{Executed, Listener, Loaded, RunOptions, Runner};
use toolcrib_sandbox::Control;

use crate::{Reviews, Verdict};

pub struct Checked {
    pub tool: String,
    pub verdict: Verdict,
    pub evidence: Evidence,
    /// Its files, if the checks added a lock to them.
    pub(crate) bundle: Option<Bundle>,
    /// When the oldest recorded call began that the evidence holds something of.
    pub(crate) oldest_replay: Option<toolcrib_format::Millis>,
}

impl Checked {
    pub fn failed(tool: String, check: CheckName, detail: &str) -> Self {
        let evidence = Evidence { checks: vec![Check::new(check, CheckStatus::Failed, detail)], ..Evidence::default() };
        Self { tool, verdict: Verdict::Failed, evidence, bundle: None, oldest_replay: None }
    }
}

pub(crate) struct Checker {
    reviews: Reviews,
    control: Control,
    listener: Option<Listener>,
    evidence: Evidence,
    /// What the author's own examples, tests and request reached for.
    accesses: Vec<Access>,
    /// What its examples and tests did, each with its arguments.
    deeds: Vec<(Value, Vec<toolcrib_format::Effect>)>,
    oldest_replay: Option<toolcrib_format::Millis>,
}

/// One call to make.
#[derive(Clone)]
struct Probe {
    loaded: Arc<Loaded>,
    function: String,
    args: Value,
    options: RunOptions,
}

pub(crate) fn all_fixtures(skill: &Skill) -> Arc<Fixtures> {
    Arc::new(Fixtures::merged(skill.functions().iter().flat_map(|function| &function.examples)))
}

/// Does each piece of work on a task of its own, as many at once as there are cores, and answers in order.
/// None is started after `budget`.
fn in_parallel<T: Send + 'static>(
    work: Vec<impl Future<Output = T> + Send + 'static>,
    budget: Duration,
) -> futures::stream::BoxStream<'static, T> {
    let (started, cores) = (Instant::now(), std::thread::available_parallelism().map_or(2, usize::from).min(8));
    let timely = futures::stream::iter(work).take_while(move |_| std::future::ready(started.elapsed() < budget));
    let spawned = timely.map(|piece| async move {
        let mut task = tokio::task::JoinSet::new();
        task.spawn(piece);
        task.join_next().await.and_then(std::result::Result::ok).expect("a run gives an outcome and does not panic")
    });
    spawned.buffered(cores).boxed()
}

impl Probe {
    async fn run(self, runner: Runner) -> Executed {
        runner.execute(&self.loaded, &self.function, self.args, self.options).await
    }
}

impl Checker {
    pub fn new(reviews: &Reviews, control: Control, listener: Option<Listener>) -> Self {
        Self {
            reviews: reviews.clone(),
            control,
            listener,
            evidence: Evidence::default(),
            accesses: Vec::new(),
            deeds: Vec::new(),
            oldest_replay: None,
        }
    }

    fn tell(&self, event: RunEvent) {
        self.listener.iter().for_each(|listener| listener(&event));
    }

    fn begin(&self, phase: &str) {
        self.tell(RunEvent::Phase { name: phase.to_owned() });
    }

    fn conclude(&mut self, name: CheckName, status: CheckStatus, detail: impl Into<String>) {
        let check = Check::new(name, status, detail);
        self.tell(RunEvent::Check { check: check.clone() });
        self.evidence.checks.push(check);
    }

    fn may_go_on(&self) -> bool {
        !self.evidence.failed() && !self.control.stopped()
    }

    fn options(&self, loaded: &Loaded, fixtures: Arc<Fixtures>) -> RunOptions {
        RunOptions::on_fixtures(loaded, fixtures, self.control.clone())
    }

    fn run_all(&self, probes: &[Probe], budget: Duration) -> futures::stream::BoxStream<'static, Executed> {
        in_parallel(probes.iter().map(|probe| probe.clone().run(self.reviews.runner.clone())).collect(), budget)
    }

    /// `baseline` is the version to compare it with.
    pub async fn check_bundle(
        mut self,
        mut skill: Skill,
        origin: &Origin,
        baseline: Option<&Digest>,
    ) -> Result<Checked> {
        let (started, tool) = (Instant::now(), skill.shown_name());
        let old = baseline.map(|digest| self.reviews.runner.load(&skill.name, digest)).transpose()?;
        self.evidence.changes = behaviour::declared_changes(old.as_ref().map(|old| &old.program.skill), &skill);
        self.read(&skill, origin)?;
        self.novelty(&skill, baseline.is_some())?;
        let entry = skill.manifest.as_ref().map(|manifest| skill.bundle.get(&manifest.entry).is_some());
        let needs_code = skill.needs_code();
        let (mut bundle, mut why_skipped) =
            (None, if needs_code { "there is no code yet" } else { "it has no code" }.to_owned());
        if let Some(why) = self.reviews.runner.sandbox().cannot_test(&skill) {
            why_skipped = format!("it was not run: {why}");
            self.evidence.not_run = true;
            if self.may_go_on() && self.lock_packages(&mut skill).await? {
                bundle = Some(skill.bundle);
            }
        } else if self.may_go_on() && entry == Some(true) {
            bundle = self.lock_packages(&mut skill).await?.then(|| skill.bundle.clone());
            why_skipped = "it has no functions".to_owned();
            self.exercise(&self.reviews.runner.prepare(skill)?, origin, old.as_ref()).await?;
        }
        if self.control.stopped() {
            self.evidence.checks.retain(|check| check.status != CheckStatus::Failed);
            self.conclude(
                CheckName::Stopped,
                CheckStatus::Failed,
                "The checks were stopped before they ended. Run them again.",
            );
        }
        let failed = self.evidence.failed();
        for name in CheckName::IN_ORDER {
            if self.evidence.checks.iter().all(|check| check.name != name) {
                self.conclude(
                    name,
                    CheckStatus::Skipped,
                    if failed { "an earlier check failed" } else { &why_skipped },
                );
            }
        }
        self.evidence.seconds = started.elapsed().as_secs_f64();
        let verdict = match (failed, needs_code) {
            (true, _) => Verdict::Failed,
            (_, true) => Verdict::NoCode,
            _ => Verdict::Passed,
        };
        Ok(Checked {
            tool,
            verdict,
            evidence: self.reviews.library().secret_values()?.masked(self.evidence),
            bundle,
            oldest_replay: self.oldest_replay,
        })
    }

    /// The phases that run its code.
    async fn exercise(&mut self, loaded: &Arc<Loaded>, origin: &Origin, old: Option<&Arc<Loaded>>) -> Result<()> {
        if self.may_go_on() {
            self.integration(loaded).await;
        }
        if !self.may_go_on() {
            return Ok(());
        }
        let slowest = self.authored(loaded).await;
        if !self.may_go_on() || loaded.program.skill.functions().is_empty() {
            return Ok(());
        }
        self.generated(loaded, slowest).await;
        self.real_use(loaded, origin).await;
        self.summarise_effects(&loaded.program.skill.permissions());
        match old {
            Some(old) => self.behaviour(old, loaded, origin.request_args.as_ref()).await?,
            None => self.conclude(
                CheckName::Behaviour,
                CheckStatus::Skipped,
                "there is no other version to compare it with",
            ),
        }
        self.observed(&loaded.program.skill.permissions());
        Ok(())
    }
}
