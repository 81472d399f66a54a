//! Times a live tool.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::Value;
use toolcrib_format::{Effect, schema};
use toolcrib_library::{Error, ErrorCode, Result, effective_permissions, percentile};
use toolcrib_sandbox::Control;
use ts_rs::TS;

use crate::{Mode, RunOptions, Runner};

const LONGEST: Duration = Duration::from_secs(60);
/// The first calls load the interpreter and compile the tool.
pub const BENCH_WARM_UP: u32 = 2;

/// Seconds, but for `memory`, the most bytes that a call used.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Benchmark {
    pub runs: u32,
    pub mean: f64,
    pub median: f64,
    pub p95: f64,
    pub p99: f64,
    pub min: f64,
    pub max: f64,
    pub memory: u64,
    /// They were dry runs, since the tool can change something.
    pub dry: bool,
    /// What each of those stopped before, if it stopped.
    pub stopped_before: Option<Effect>,
}

impl Runner {
    /// With `args`, dry runs, which read the real disk and network and change nothing.
    /// Without, its first example that succeeds, on that example's fixtures.
    pub async fn bench(&self, name: &str, args: Option<Value>, runs: u32) -> Result<Benchmark> {
        if !(1..=100_000).contains(&runs) {
            return Err(Error::new(ErrorCode::InvalidInput, "the number of runs is from 1 to 100000"));
        }
        let resolved = self.resolve(name)?;
        let function = resolved.loaded.function(&resolved.function).map(|(function, ..)| function);
        let example = function.and_then(|function| function.examples.iter().find(|example| example.error.is_none()));
        let plain = example
            .map(|example| example.args.clone())
            .or(function.map(|function| schema::sample(&function.parameters)))
            .unwrap_or_default();
        let fixtures = Arc::new(example.map(|example| example.fixtures.clone()).unwrap_or_default());
        let options = RunOptions::on_fixtures(&resolved.loaded, fixtures, Control::default());
        self.shared.sandbox.keep_warm();
        let permissions = effective_permissions(&resolved.loaded.program.skill.permissions(), &resolved.tool.overrides);
        let (mut stopped_before, mut last_run) = (None, None);
        let (mut seconds, mut memory, begun) = (Vec::new(), 0, Instant::now());
        for run in 0..runs + BENCH_WARM_UP {
            let (started, earlier_run) = (Instant::now(), last_run);
            let result = match &args {
                Some(args) => {
                    let outcome = self.call_as_person(name, args.clone(), Mode::DryRun).await;
                    (stopped_before, last_run) = (outcome.stopped_before, outcome.run);
                    outcome.result
                }
                None => self.execute(&resolved.loaded, &resolved.function, plain.clone(), options.clone()).await.result,
            };
            if let Some(error) = result.error {
                return Err(Error::new(ErrorCode::Refused, format!("the call failed with {error}"))
                    .hint("Give arguments with which it succeeds."));
            }
            memory = memory.max(result.memory_used);
            seconds.extend((run >= BENCH_WARM_UP).then(|| started.elapsed().as_secs_f64()));
            // One run stays on record for them all.
            if let Some(run) = earlier_run.filter(|_| last_run.is_some()) {
                self.library.write(|tx| Ok(tx.delete_run(run)?))?;
            }
            if !seconds.is_empty() && begun.elapsed() > LONGEST {
                break;
            }
        }
        seconds.sort_by(f64::total_cmp);
        let at = |share| percentile(&seconds, share).unwrap_or_default();
        let mean = seconds.iter().sum::<f64>() / seconds.len() as f64;
        Ok(Benchmark {
            runs: seconds.len() as u32,
            mean,
            median: at(0.5),
            p95: at(0.95),
            p99: at(0.99),
            min: at(0.0),
            max: at(1.0),
            memory,
            dry: args.is_some() && permissions.can_change(),
            stopped_before,
        })
    }
}
