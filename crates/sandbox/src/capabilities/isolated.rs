//! Code that a tool was given as an argument. Nobody approved it, so it runs in a child with no grants.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value};
use toolcrib_format::{CallError, CallResult, Limits, Permissions, RunEvent, codes};

use crate::host::Host;
use crate::{Control, Job, Services, Task, World};

#[derive(Deserialize)]
pub(crate) struct Request {
    code: String,
    function: String,
    args: Option<Map<String, Value>>,
    files: Option<BTreeMap<String, String>>,
    timeout_s: Option<f64>,
}

/// Passes on what the child reports, and nothing else.
struct Reporting(Arc<dyn Services>);

#[async_trait::async_trait]
impl Services for Reporting {
    fn event(&self, event: RunEvent) {
        if matches!(event, RunEvent::Progress { .. } | RunEvent::Partial { .. }) {
            self.0.event(event);
        }
    }

    async fn call(&self, _: &str, _: Value, _: Control) -> (CallResult, Vec<toolcrib_format::Effect>) {
        (CallError::new(codes::PERMISSION_DENIED, "isolated code calls no tool").into(), Vec::new())
    }
}

pub(crate) async fn run(host: &Host, request: Request) -> Result<Value, CallError> {
    if host.job.nested > 0 {
        return Err(CallError::new(codes::PERMISSION_DENIED, "isolated code and undo steps start no isolated code"));
    }
    let (own, limits) = (&host.job.program, host.job.limits);
    let entry = format!("isolated_code.{}", own.runtime().extension());
    let mut bundle = own.skill.bundle.clone();
    for (path, text) in request.files.unwrap_or_default().into_iter().chain([(entry.clone(), request.code)]) {
        bundle
            .insert(&path, text.into_bytes())
            .map_err(|problem| CallError::new(codes::INVALID_INPUT, problem.to_string()))?;
    }
    let mut program = own.with_bundle(bundle);
    program.skill.manifest.iter_mut().for_each(|manifest| manifest.entry.clone_from(&entry));
    let job = Job {
        program: Arc::new(program),
        task: Task::Call { function: request.function, args: request.args.unwrap_or_default() },
        limits: Limits {
            timeout_s: request.timeout_s.map_or(limits.timeout_s, |asked| asked.clamp(0.01, limits.timeout_s)),
            ..limits
        },
        permissions: Permissions { native: host.job.permissions.native, ..Permissions::default() },
        world: World::Fixtures(Arc::default()),
        transaction: None,
        coverage: false,
        record: false,
        services: Arc::new(Reporting(host.job.services.clone())),
        nested: 1,
        ..host.job.clone()
    };
    let outcome = host.run_child(job).await;
    host.journal.output(outcome.logs.as_bytes())?;
    outcome.warnings.iter().for_each(|warning| host.journal.warn(warning));
    outcome.answer.map_err(|error| match error.code.as_str() {
        // No manifest would allow it.
        codes::PERMISSION_DENIED => {
            error.suggest("Code that comes as an argument has no grants: pass it what it needs.")
        }
        _ => error,
    })
}
