//! The one call path: resolve, hooks, validate, run, validate the result, record.

use std::sync::Arc;
use std::time::Duration;
use toolcrib_staging::Transaction;

use serde::Serialize;
use serde_json::Value;
use toolcrib_format::{Access, CallError, CallResult, Effect, Millis, RunId, RunKind, RunSummary, SkillName, Status};
use toolcrib_library::{ErrorCode, Result, effective_permissions, log_failure};
use toolcrib_sandbox::{Control, World};
use toolcrib_store::{Tx, with_lock_timeout};
use ts_rs::TS;

use crate::{FileChanges, Gate, Listener, Recorder, Resolved, RunOptions, Runner};

/// A server answers after waiting this long for the database, and records the call later.
const RECORD_TIMEOUT: Duration = Duration::from_secs(1);
const RETRY_RECORD_EVERY: Duration = Duration::from_millis(200);

/// A call this long after a search is not taken to follow from it.
const FOLLOWS_WITHIN: Millis = 600_000;

#[derive(Clone, Debug, Serialize, TS)]
pub struct CallOutcome {
    /// Null when no run was recorded.
    pub run: Option<RunId>,
    pub result: CallResult,
    /// Those of a dry run, or of a call that a tool made. Masked.
    pub effects: Vec<Effect>,
    /// What a dry run stopped before, which is the last of its effects.
    pub stopped_before: Option<Effect>,
}

impl CallOutcome {
    pub fn new(run: Option<RunId>, result: CallResult) -> Self {
        Self { run, result, effects: Vec::new(), stopped_before: None }
    }
}

/// A call to make.
pub struct Request<'a> {
    pub name: &'a str,
    pub args: Value,
    pub control: Control,
    pub listener: Option<Listener>,
    pub mode: Mode,
}

#[derive(Clone)]
pub enum Mode {
    Real,
    /// Real reads and no changes.
    DryRun,
    /// A tool or a hook makes it, with `depth` tools calling above it.
    Within {
        depth: u32,
        gate: Option<Gate>,
        transaction: Option<Transaction>,
    },
}

impl Mode {
    fn depth(&self) -> u32 {
        if let Self::Within { depth, .. } = self { *depth } else { 0 }
    }

    fn is_dry(&self) -> bool {
        match self {
            Self::Within { gate, .. } => gate.as_ref().is_some_and(Gate::is_dry),
            mode => matches!(mode, Self::DryRun),
        }
    }
}

struct EndedCall {
    recorder: Arc<Recorder>,
    skill: toolcrib_format::SkillName,
    result: CallResult,
    accesses: Vec<Access>,
    teaches_search: bool,
    is_dry: bool,
    file_changes: Option<FileChanges>,
}

impl Runner {
    pub async fn call_as_person(&self, name: &str, args: Value, mode: Mode) -> CallOutcome {
        self.call(Request { name, args, control: Control::default(), listener: None, mode }).await
    }

    pub async fn call(&self, request: Request<'_>) -> CallOutcome {
        let resolved = self.resolve_at(request.name, request.mode.depth());
        self.call_resolved(resolved, request).await
    }

    pub(crate) async fn call_resolved(&self, resolved: Result<Resolved>, mut request: Request<'_>) -> CallOutcome {
        if !matches!(request.mode, Mode::Within { gate: Some(_), .. }) {
            request.control = request.control.for_call();
        }
        let prepared = resolved.and_then(|resolved| Ok((self.call_recorder(&resolved, &request)?, resolved)));
        match prepared {
            Ok((recorder, resolved)) => self.run_call(resolved, request.args, request.mode, recorder).await,
            Err(error) => {
                if error.code == ErrorCode::NotFound {
                    let recorded =
                        with_lock_timeout(RECORD_TIMEOUT, || self.shared.backends.unknown_tool(self, request.name));
                    log_failure("recording a gap", recorded);
                }
                let code = (error.code == ErrorCode::Refused).then_some(toolcrib_format::codes::PERMISSION_DENIED);
                let error = CallError::from(error);
                CallOutcome::new(None, CallError { code: code.map_or(error.code, str::to_owned), ..error }.into())
            }
        }
    }

    pub fn start_call(&self, name: &str, args: Value) -> Result<RunId> {
        let (resolved, request) = (
            self.resolve(name)?,
            Request { name, args, control: Control::default(), listener: None, mode: Mode::Real },
        );
        let (recorder, runner, args) = (self.call_recorder(&resolved, &request)?, self.clone(), request.args);
        let id = recorder.show()?;
        tokio::spawn(async move { runner.run_call(resolved, args, Mode::Real, recorder).await });
        Ok(id)
    }

    fn call_recorder(&self, resolved: &Resolved, request: &Request) -> Result<Arc<Recorder>> {
        let skill = &resolved.loaded.program.skill;
        let summary = RunSummary {
            function: Some(resolved.function.clone()),
            version: Some(resolved.tool.version),
            ..self.new_run(if request.mode.is_dry() { RunKind::DryRun } else { RunKind::Call }, skill)
        };
        let args = resolved.tool.recording.then_some(&request.args);
        let recorder = Recorder::new(self, skill.name.clone(), summary, request.control.clone())?;
        let pending = self.begin_call(&skill.name, &resolved.function, resolved.tool.version, request.mode.is_dry())?;
        Ok(Arc::new(recorder.keeping(args).with_listener(request.listener.clone()).auditing(pending)))
    }

    /// The real disk and network, but for what would let a tool approve code.
    pub fn real_world(&self, unconfined: bool) -> Result<World> {
        let mut protected = vec![self.library.home().path().to_owned(), self.library.cache().to_owned()];
        protected.extend(self.library.own_folders()?);
        Ok(World::Real {
            places: self.library.places().clone(),
            protected,
            unconfined,
            changes: self.library.home().changes(),
        })
    }

    #[tracing::instrument(name = "call", skip_all, fields(
        tool = %resolved.loaded.program.skill.name,
        function = resolved.function,
    ))]
    async fn run_call(&self, resolved: Resolved, mut args: Value, mode: Mode, recorder: Arc<Recorder>) -> CallOutcome {
        let Resolved { tool, loaded, function, rules } = &resolved;
        let (skill, control) = (&loaded.program.skill, &recorder.control);
        let (depth, is_dry) = (mode.depth(), mode.is_dry());
        let (callers_gate, transaction) = match mode {
            Mode::Within { gate, transaction, .. } => (gate, transaction),
            Mode::Real | Mode::DryRun => (None, None),
        };
        let outer = callers_gate.unwrap_or_else(|| {
            Gate::new(&self.library, &recorder, if is_dry { RunKind::DryRun } else { RunKind::Call })
        });
        let attended = recorder.supervise(async {
            let served = skill.name.served(function);
            self.before_call(rules, &served, &mut args, control, &outer).await?;
            let gate = outer.within(&skill.name, &served, &args, tool.overrides.ask, false);
            let permissions = effective_permissions(&skill.permissions(), &tool.overrides);
            let options = RunOptions {
                permissions,
                world: self.real_world(tool.overrides.unconfined)?,
                depth,
                approved: true,
                record: recorder.keeps_args() && !is_dry,
                asks: gate.asks() && !outer.asks(),
                gate: Some(gate),
                transaction,
                ..RunOptions::watched(loaded, &recorder)
            };
            let is_needed_after = recorder.keeps_args() || self.has_hooks_after(rules);
            let given = if is_needed_after { args.clone() } else { std::mem::take(&mut args) };
            let mut executed = self.execute_or_recall(&resolved, given, options).await;
            executed.result = recorder.secrets.masked(executed.result);
            if outer.stopped_before().is_empty() {
                self.after_call(rules, &served, &args, &mut executed.result, control, &outer).await;
            }
            Ok::<_, CallError>(executed)
        });
        let mut executed = attended.await.unwrap_or_else(|error| recorder.secrets.masked(error).into());
        let stopped_before = recorder.secrets.masked(if depth == 0 { outer.stopped_before() } else { Vec::new() });
        if let Some(first) = stopped_before.first() {
            let mut warnings = executed.result.warnings;
            warnings.push(format!("The dry run stopped before this, which cannot be staged: {first}"));
            executed.result = CallResult { status: Status::Partial, error: None, warnings, ..executed.result };
            executed.effects.extend(stopped_before.iter().rev().cloned());
        }
        let mut recording = executed.recording;
        if let Some(recording) = recording.as_mut().filter(|recording| !recording.files.is_empty()) {
            recording.args =
                Some(crate::execute::portable(&args, self.library.places())).filter(|portable| *portable != args);
        }
        let for_caller = match depth {
            0 if !is_dry => Vec::new(),
            _ if depth == 0 || recorder.keeps_content() => recorder.secrets.masked(executed.effects.clone()),
            _ => vec![toolcrib_sandbox::not_recorded()],
        };
        recorder.keep_effects(executed.effects, recording);
        let mut result = CallResult { tool_version: Some(tool.version), ..executed.result };
        if let Some(error) = recorder.secrets.require_all().err().filter(|_| tool.recording) {
            result.warnings.push(format!("This call's arguments and result were not recorded, since {error}"));
        }
        tracing::info!(status = ?result.status, seconds = result.execution_time, "ended");
        let teaches_search = result.error.is_none() && tool.recording && depth == 0 && !loaded.built_in && !is_dry;
        let ended = EndedCall {
            recorder,
            skill: skill.name.clone(),
            result,
            accesses: executed.accesses,
            teaches_search,
            is_dry,
            file_changes: executed.file_changes,
        };
        CallOutcome {
            effects: for_caller,
            stopped_before: stopped_before.into_iter().next(),
            ..self.record_call(ended)
        }
    }

    /// The tool has run, so its answer is given even if the record has to wait, or is lost. The audit's entry is in the journal either way.
    fn record_call(&self, call: EndedCall) -> CallOutcome {
        let recorded = match self.library.is_long_lived() {
            true => with_lock_timeout(RECORD_TIMEOUT, || self.write_call_record(&call)),
            false => self.write_call_record(&call),
        };
        match recorded {
            Ok(run) => {
                self.keep_old_files(&call.recorder, run, call.file_changes);
                CallOutcome::new(Some(run), call.result)
            }
            Err(error) if error.is_busy() && self.library.is_long_lived() => {
                let result = call.result.clone();
                tokio::spawn(self.clone().record_when_unlocked(call));
                CallOutcome::new(None, result)
            }
            Err(error) => {
                let mut result = call.result;
                result.warnings.push(format!("This call could not be recorded: {error}"));
                CallOutcome::new(None, result)
            }
        }
    }

    async fn record_when_unlocked(self, call: EndedCall) {
        loop {
            tokio::time::sleep(RETRY_RECORD_EVERY).await;
            match with_lock_timeout(RETRY_RECORD_EVERY, || self.write_call_record(&call)) {
                Err(error) if error.is_busy() => {}
                done => {
                    return log_failure(
                        "recording a call",
                        done.map(|run| self.keep_old_files(&call.recorder, run, call.file_changes)),
                    );
                }
            }
        }
    }

    fn write_call_record(&self, call: &EndedCall) -> Result<RunId> {
        call.recorder.finish_call(&call.result, |tx, run| {
            call.recorder.audit_denials(tx, run, &call.accesses)?;
            if call.teaches_search {
                self.learn_from_call(tx, &call.skill)?;
            }
            // A call that was stopped neither succeeded nor failed.
            if call.is_dry || call.result.code() == Some(toolcrib_format::codes::CANCELLED) {
                return Ok(());
            }
            let calls = tx.count_call(&call.skill, call.result.error.is_some(), call.result.execution_time)?;
            self.library.trim_after_call(tx, &call.skill, calls)
        })
    }

    /// Search learns the request that led the caller to this tool.
    fn learn_from_call(&self, tx: &Tx, skill: &SkillName) -> Result<()> {
        let request =
            tx.take_search(&self.library.actor().to_string(), skill, toolcrib_store::now() - FOLLOWS_WITHIN)?;
        Ok(request.iter().try_for_each(|request| tx.add_lesson(skill, request))?)
    }
}
