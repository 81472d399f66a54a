//! Steps that a tool leaves in case it fails. The host runs them, so they also follow a timeout or a stop.

use toolcrib_format::{CallError, codes};

use super::tools::{call_allowed, may_call};
use crate::host::Host;
use crate::job::UndoStep;
use crate::{Control, Job, Task};

const MOST_STEPS: usize = 100;
const MOST_BYTES: usize = 256 << 10;
/// For all of the steps together.
const TIME_LIMIT: std::time::Duration = std::time::Duration::from_secs(60);

pub(crate) fn add(host: &Host, step: UndoStep) -> Result<(), CallError> {
    if let Some(tool) = &step.tool {
        may_call(host, tool)?;
    }
    let steps = &mut host.journal.notes.lock().undo;
    let is_own_call = matches!(host.job.task, Task::Call { .. }) && host.job.nested == 0;
    if steps.len() >= MOST_STEPS || serde_json::json!(step.args).to_string().len() > MOST_BYTES {
        let why = format!("a call may leave {MOST_STEPS} undo steps, of up to {} KB each", MOST_BYTES >> 10);
        return Err(CallError::new(codes::INVALID_INPUT, why));
    }
    if is_own_call {
        steps.push(step);
    }
    Ok(())
}

/// Newest first. One that fails is a warning, and the rest still run.
pub(crate) async fn run(host: &Host) {
    let steps = std::mem::take(&mut host.journal.notes.lock().undo);
    let deadline = tokio::time::Instant::now() + TIME_LIMIT;
    for UndoStep { function, tool, args } in steps.into_iter().rev() {
        let name = tool.clone().or(function).unwrap_or_default();
        let work = async {
            if tool.is_some() {
                return call_allowed(host, &name, args.into(), Control::default()).await.error;
            }
            let task = Task::Call { function: name.clone(), args };
            let job = Job {
                task,
                control: Control::default(),
                coverage: false,
                record: false,
                nested: 1,
                ..host.job.clone()
            };
            let outcome = host.run_child(job).await;
            host.journal.adopt(&outcome);
            outcome.answer.err()
        };
        let late = || Some(CallError::new(codes::TIMEOUT, "the time for undoing ran out"));
        if let Some(error) = tokio::time::timeout_at(deadline, work).await.unwrap_or_else(|_| late()) {
            host.journal.warn(&format!("The undo step {name} failed: {error}"));
        }
    }
}
