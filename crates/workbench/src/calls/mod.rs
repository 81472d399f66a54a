//! The one call path: resolve, hooks, validate, run, validate the result, record.

mod bench;
mod execute;
mod journal;
mod kept;
mod programs;
mod recorder;
mod resolve;
mod services;
mod state;
mod trial;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use bench::WARM_UP as BENCH_WARM_UP;
pub(crate) use execute::{Executed, Stage};
pub(crate) use journal::CallJournal;
pub(crate) use programs::{Loaded, Programs};
pub use recorder::Listener;
pub(crate) use recorder::Recorder;
pub(crate) use resolve::Resolved;
use serde_json::Value;
pub(crate) use state::Values as StateValues;
use toolcrib_format::{Access, CallError, CallResult, RunId, RunKind, RunSummary};
use toolcrib_sandbox::{Control, World};

use toolcrib_store::with_lock_timeout;

use crate::library::effective_permissions;
use crate::views::CallOutcome;
use crate::{ErrorCode, Result, Workbench};

/// A server answers after waiting this long for the database, and records the call later.
const RECORD_TIMEOUT: Duration = Duration::from_secs(1);
const RETRY_RECORD_EVERY: Duration = Duration::from_millis(200);

pub(crate) struct Request<'a> {
    pub name: &'a str,
    pub args: Value,
    pub control: Control,
    pub listener: Option<Listener>,
    /// How many tools are calling above this one.
    pub depth: u32,
}

struct EndedCall {
    recorder: Arc<Recorder>,
    skill: toolcrib_format::SkillName,
    result: CallResult,
    accesses: Vec<Access>,
    teaches_search: bool,
}

impl Workbench {
    pub async fn call_as_person(&self, name: &str, args: Value) -> CallOutcome {
        self.call_with(name, args, Control::default(), None).await
    }

    /// `control` can stop it, and `listener` hears its progress.
    pub async fn call_with(
        &self,
        name: &str,
        args: Value,
        control: Control,
        listener: Option<Listener>,
    ) -> CallOutcome {
        self.call(Request { name, args, control, listener, depth: 0 }).await
    }

    pub(crate) async fn call(&self, request: Request<'_>) -> CallOutcome {
        let prepared = self
            .resolve_at(request.name, request.depth)
            .and_then(|resolved| Ok((self.call_recorder(&resolved, &request)?, resolved)));
        match prepared {
            Ok((recorder, resolved)) => self.run_call(resolved, request.args, request.depth, recorder).await,
            Err(error) => {
                if error.code == ErrorCode::NotFound {
                    let recorded = with_lock_timeout(RECORD_TIMEOUT, || self.record_unknown_tool(request.name));
                    crate::background::note_failure("recording a gap", recorded);
                }
                let code = (error.code == ErrorCode::Refused).then_some(toolcrib_format::codes::PERMISSION_DENIED);
                let error = CallError::from(error);
                CallOutcome {
                    run: None,
                    result: CallError { code: code.map_or(error.code, str::to_owned), ..error }.into(),
                }
            }
        }
    }

    pub(crate) fn start_call(&self, name: &str, args: Value) -> Result<RunId> {
        let (resolved, request) =
            (self.resolve(name)?, Request { name, args, control: Control::default(), listener: None, depth: 0 });
        let (recorder, workbench, args) = (self.call_recorder(&resolved, &request)?, self.clone(), request.args);
        let id = recorder.show()?;
        tokio::spawn(async move { workbench.run_call(resolved, args, 0, recorder).await });
        Ok(id)
    }

    fn call_recorder(&self, resolved: &Resolved, request: &Request) -> Result<Arc<Recorder>> {
        let skill = &resolved.loaded.program.skill;
        let summary = RunSummary {
            function: Some(resolved.function.clone()),
            version: Some(resolved.tool.version),
            ..self.new_run(RunKind::Call, skill)
        };
        let args = resolved.tool.recording.then_some(&request.args);
        let recorder = Recorder::new(self, skill.name.clone(), summary, request.control.clone())?;
        let pending = self.begin_call(&skill.name, &resolved.function, resolved.tool.version)?;
        Ok(Arc::new(recorder.keeping(args).heard_by(request.listener.clone()).auditing(pending)))
    }

    /// The real disk and network, but for what would let a tool approve code.
    pub(crate) fn real_world(&self, unconfined: bool) -> Result<World> {
        let mut protected = vec![self.home().to_owned(), self.shared.cache.clone()];
        protected.extend(self.own_folders()?);
        Ok(World::Real { places: self.shared.places.clone(), protected, unconfined })
    }

    async fn run_call(&self, resolved: Resolved, mut args: Value, depth: u32, recorder: Arc<Recorder>) -> CallOutcome {
        let Resolved { tool, loaded, function, rules } = &resolved;
        let (skill, control) = (&loaded.program.skill, &recorder.control);
        let attended = recorder.attend(async {
            let served = skill.name.served(function);
            self.before_call(rules, &served, &mut args, control).await?;
            let permissions = effective_permissions(&skill.permissions(), &tool.overrides);
            let stage = Stage {
                permissions,
                world: self.real_world(tool.overrides.unconfined)?,
                depth,
                approved: true,
                ..Stage::watched(loaded, &recorder)
            };
            let mut executed = self.execute_or_recall(&resolved, &args, stage).await;
            executed.result = recorder.secrets.masked(executed.result);
            self.after_call(rules, &served, &args, &mut executed.result, control).await;
            Ok::<_, CallError>(executed)
        });
        let executed = attended.await.unwrap_or_else(|error| recorder.secrets.masked(error).into());
        let mut result = CallResult { tool_version: Some(tool.version), ..executed.result };
        if let Some(error) = recorder.secrets.require_all().err().filter(|_| tool.recording) {
            result.warnings.push(format!("This call's arguments and result were not recorded, since {error}"));
        }
        let teaches_search = result.error.is_none() && tool.recording && depth == 0 && !loaded.built_in;
        let ended =
            EndedCall { recorder, skill: skill.name.clone(), result, accesses: executed.accesses, teaches_search };
        self.record_call(ended)
    }

    /// The tool has run, so its answer is given even if the record has to wait, or is lost. The audit's entry is in the journal either way.
    fn record_call(&self, call: EndedCall) -> CallOutcome {
        let recorded = match self.is_long_lived() {
            true => with_lock_timeout(RECORD_TIMEOUT, || self.write_call_record(&call)),
            false => self.write_call_record(&call),
        };
        match recorded {
            Ok(run) => CallOutcome { run: Some(run), result: call.result },
            Err(error) if error.is_busy() && self.is_long_lived() => {
                let result = call.result.clone();
                tokio::spawn(self.clone().record_when_unlocked(call));
                CallOutcome { run: None, result }
            }
            Err(error) => {
                let mut result = call.result;
                result.warnings.push(format!("This call could not be recorded: {error}"));
                CallOutcome { run: None, result }
            }
        }
    }

    async fn record_when_unlocked(self, call: EndedCall) {
        loop {
            tokio::time::sleep(RETRY_RECORD_EVERY).await;
            match with_lock_timeout(RETRY_RECORD_EVERY, || self.write_call_record(&call)) {
                Err(error) if error.is_busy() => {}
                done => return crate::background::note_failure("recording a call", done),
            }
        }
    }

    fn write_call_record(&self, call: &EndedCall) -> Result<RunId> {
        call.recorder.finish_call(&call.result, |tx, run| {
            call.recorder.audit_denials(tx, run, &call.accesses)?;
            if call.teaches_search {
                self.learn_from_call(tx, &call.skill)?;
            }
            let calls = tx.count_call(&call.skill, call.result.error.is_some(), call.result.execution_time)?;
            self.trim_after_call(tx, &call.skill, calls)
        })
    }
}
