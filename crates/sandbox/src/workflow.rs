//! The workflow runtime: steps in parallel where they do not wait for each other, and undo steps on failure.

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use serde_json::{Map, Value, json};
use toolcrib_format::workflow::{Step, Workflow, fill};
use toolcrib_format::{CallError, Problem, codes};

use crate::capabilities::tools;
use crate::host::Host;
use crate::protocol::{MAX_RESULT, Reply, too_large};
use crate::{Control, Task, failed};

const PARALLEL_STEPS: usize = 8;

fn miswritten(problem: Problem) -> CallError {
    failed(problem.located()).suggest(problem.fix)
}

struct Progress<'a> {
    /// `args`, and under `steps` each ended step's result.
    scope: Value,
    succeeded: Vec<&'a Step>,
}

pub(crate) async fn run(host: &Host) -> Result<Reply, CallError> {
    let program = &host.job.program;
    let workflow = Workflow::parse(program.entry_source().as_bytes(), program.entry()).map_err(miswritten)?;
    let args = match &host.job.task {
        Task::Call { args, .. } => args,
        Task::Tests { .. } => return Ok(Ok(json!([])).into()),
        Task::Load => {
            return Ok(Ok(program
                .skill
                .functions()
                .iter()
                .map(|function| (function.identifier(), json!({"open": true})))
                .collect())
            .into());
        }
    };
    let mut progress = Progress { scope: json!({"args": args, "steps": {}}), succeeded: Vec::new() };
    let ran = host.timed(run_steps(host, &workflow, &mut progress), |_| {}).await.flatten();
    let answer = ran.and_then(|()| match (&workflow.result, workflow.steps.last()) {
        (Some(template), _) => fill(template, &progress.scope).map_err(miswritten),
        (None, last) => Ok(last.map(|last| progress.scope["steps"][&last.id].clone()).unwrap_or_default()),
    });
    let mut error = match answer {
        Ok(value) if value.to_string().len() > MAX_RESULT => too_large(),
        Ok(value) => return Ok(Ok(value).into()),
        Err(error) => error,
    };
    host.job.transaction.iter().for_each(toolcrib_staging::Transaction::mark_failed);
    let undone = undo(host, &progress).await;
    if !undone.is_empty() {
        error.details = Some(json!({"undo": undone, "cause": error.details}));
    }
    let raised = ![codes::EXECUTION_FAILED, codes::TIMEOUT, codes::PERMISSION_DENIED].contains(&error.code.as_str());
    Ok(Reply { raised, ..Err(error).into() })
}

/// After a failure no step starts, but those under way end, so that they can be undone.
async fn run_steps<'a>(host: &Host, workflow: &'a Workflow, progress: &mut Progress<'a>) -> Result<(), CallError> {
    let mut waiting: Vec<&Step> = workflow.steps.iter().collect();
    let mut running = FuturesUnordered::new();
    let mut failure = None;
    let in_step = |step: &Step, error: CallError| CallError {
        message: format!("step {} ({}): {}", step.id, step.tool, error.message),
        ..error
    };
    loop {
        while failure.is_none()
            && running.len() < PARALLEL_STEPS
            && let Some(index) = waiting
                .iter()
                .position(|step| step.waits_for().iter().all(|id| progress.scope["steps"].get(id).is_some()))
        {
            let step = waiting.remove(index);
            match step
                .should_run(&progress.scope)
                .and_then(|runs| runs.then(|| arguments(&step.args, &progress.scope)).transpose())
            {
                Ok(Some(args)) => running.push(async move { (step, tools::call(host, &step.tool, args).await) }),
                Ok(None) => progress.scope["steps"][&step.id] = Value::Null,
                Err(problem) => failure = Some(in_step(step, miswritten(problem))),
            }
        }
        let Some((step, called)) = running.next().await else { return failure.map_or(Ok(()), Err) };
        for warning in called.iter().flat_map(|result| &result.warnings) {
 host.journal.warn(&format!("step {}: {warning}", step.id));
 }
 match called.and_then(|result| result.error.map_or(Ok(result.result), Err)) {
 Ok(value) => {
                progress.scope["steps"][&step.id] = value;
                progress.succeeded.push(step);
                let ended = workflow.steps.len() - waiting.len() - running.len();
                host.progress(Some(ended as f64 / workflow.steps.len() as f64), &step.id);
            }
            Err(error) => failure = failure.or(Some(in_step(step, error))),
        }
    }
}

fn arguments(template: &Map<String, Value>, scope: &Value) -> Result<Value, Problem> {
    fill(&Value::Object(template.clone()), scope)
}

/// Undoes in reverse. It has a control of its own, since it must also run after a stop or a timeout.
async fn undo(host: &Host, progress: &Progress<'_>) -> Vec<Value> {
    let mut report = Vec::new();
    for (step, undo) in progress.succeeded.iter().rev().filter_map(|step| Some((step, step.undo.as_ref()?))) {
        let error = match tools::may_call(host, &undo.tool)
            .and_then(|()| arguments(&undo.args, &progress.scope).map_err(miswritten))
        {
            Ok(args) => tools::call_allowed(host, &undo.tool, args, Control::default()).await.error,
            Err(error) => Some(error),
        };
        if let Some(error) = &error {
            host.journal.warn(&format!("step {} could not be undone: {error}", step.id));
        }
        report.push(json!({"step": step.id, "undone": error.is_none()}));
    }
    report
}
