//! The middle of the call path, which real calls and checks share: validate, run, validate the result.

use std::collections::BTreeMap;
use std::sync::Arc;
use toolcrib_staging::Transaction;

use serde_json::{Map, Value};
use toolcrib_format::{
    Access, CallError, CallResult, Effect, Fixtures, Limits, Permissions, Places, Recording, Runtime, codes, schema,
};
use toolcrib_sandbox::{Control, FileLines, FixedClock, Job, Outcome, Task, World};

use crate::commit::Ending;
use crate::services::ToolServices;
use crate::{FileChanges, Gate, Listener, Loaded, Recorder, Runner};

/// The circumstances of one run.
#[derive(Clone)]
pub struct RunOptions {
    pub permissions: Permissions,
    pub world: World,
    /// Whether this is a live version's own call, which keeps its state.
    pub approved: bool,
    pub limits: Limits,
    pub fixed_clock: Option<FixedClock>,
    pub coverage: bool,
    /// Keeps what it reads, for replays.
    pub record: bool,
    pub control: Control,
    pub listener: Option<Listener>,
    pub depth: u32,
    /// What a real call passes before it changes anything.
    pub gate: Option<Gate>,
    /// Its own call is the outermost of a marked tool, so it asks before its files are applied.
    pub asks: bool,
    /// The staged changes that a real call's are part of: its caller's, until it has started.
    pub transaction: Option<Transaction>,
    /// It is an agent's own code, which calls read-only tools in that agent's name.
    pub is_code_mode: bool,
}

pub struct Executed {
    pub result: CallResult,
    /// The error is a refusal that the tool or its schema meant, not a crash.
    pub is_tool_error: bool,
    /// It returned something that its `returns` does not allow.
    pub violates_schema: bool,
    /// How long the tool asked to have its result kept.
    pub keep_s: Option<f64>,
    pub accesses: Vec<Access>,
    pub effects: Vec<Effect>,
    pub recording: Option<Recording>,
    pub missing_fixture: Option<String>,
    pub coverage: BTreeMap<String, FileLines>,
    pub file_changes: Option<FileChanges>,
}

impl RunOptions {
    /// With its declared permissions over no real folder, host or secret.
    pub fn on_fixtures(loaded: &Loaded, fixtures: Arc<Fixtures>, control: Control) -> Self {
        let skill = &loaded.program.skill;
        let (permissions, limits, world) = (skill.permissions(), skill.limits(), World::Fixtures(fixtures));
        Self {
            permissions,
            world,
            approved: false,
            limits,
            fixed_clock: None,
            coverage: false,
            record: false,
            control,
            listener: None,
            depth: 0,
            gate: None,
            asks: false,
            transaction: None,
            is_code_mode: false,
        }
    }

    pub fn watched(loaded: &Loaded, recorder: &Arc<Recorder>) -> Self {
        Self {
            listener: Some(recorder.listener()),
            ..Self::on_fixtures(loaded, Arc::default(), recorder.control.clone())
        }
    }

    pub fn fixtures(&self) -> Arc<Fixtures> {
        match &self.world {
            World::Fixtures(fixtures) => fixtures.clone(),
            World::Real { .. } => Arc::default(),
        }
    }

    pub fn within(mut self, seconds: f64) -> Self {
        self.limits.timeout_s = self.limits.timeout_s.min(seconds);
        self
    }
}

impl From<Outcome> for Executed {
    fn from(outcome: Outcome) -> Self {
        let result = CallResult {
            execution_time: outcome.seconds,
            memory_used: outcome.memory,
            logs: outcome.logs,
            additional: outcome.metadata.additional.map(Value::Object),
            break_loop: outcome.metadata.break_loop.filter(|ends| *ends),
            ..CallResult::new(outcome.answer, outcome.warnings)
        };
        Self {
            result,
            is_tool_error: outcome.raised,
            violates_schema: false,
            keep_s: outcome.metadata.cache_s,
            accesses: outcome.accesses,
            effects: outcome.effects,
            recording: outcome.recording,
            missing_fixture: outcome.missing_fixture,
            coverage: outcome.coverage,
            file_changes: None,
        }
    }
}

impl From<CallError> for Executed {
    fn from(error: CallError) -> Self {
        Outcome::from(error).into()
    }
}

/// The first argument that would not reach a tool as it was sent. JSON's integers are read exactly up to 64 bits.
fn inexact_argument(args: &Map<String, Value>, parameters: &Value, runtime: Runtime) -> Option<CallError> {
    const EXACT_IN_A_DOUBLE: u64 = (1 << 53) - 1;
    fn is_inexact(value: &Value, rules: &Value, in_double: bool) -> bool {
        match value {
            Value::Number(number) if number.is_f64() => {
                let types = schema::types(rules);
                types.contains(&"integer")
                    && !types.contains(&"number")
                    && number.as_f64().is_some_and(|float| float.abs() > EXACT_IN_A_DOUBLE as f64)
            }
            Value::Number(number) => {
                in_double && number.as_i64().is_none_or(|whole| whole.unsigned_abs() > EXACT_IN_A_DOUBLE)
            }
            Value::Array(items) => items.iter().any(|item| is_inexact(item, &rules["items"], in_double)),
            Value::Object(fields) => {
                fields.iter().any(|(name, item)| is_inexact(item, &rules["properties"][name], in_double))
            }
            _ => false,
        }
    }
    let (name, _) = args
        .iter()
        .find(|(name, value)| is_inexact(value, &parameters["properties"][name], runtime.is_javascript()))?;
    let most = if runtime.is_javascript() { "2^53 - 1, which is JavaScript's" } else { "64 bits" };
    let error = CallError::new(
        codes::OUT_OF_RANGE,
        format!("{name} holds an integer beyond the limit of {most}, and would be rounded"),
    );
    Some(CallError { parameter: Some(name.clone()), ..error.suggest("Send it as a string, to a tool that takes one.") })
}

/// The arguments with the project and the home as a manifest writes them, so that they hold in a replay.
pub(crate) fn portable(args: &Value, places: &Places) -> Value {
    match args {
        Value::String(text) if text.starts_with('/') && !text.contains('\n') => places.contract(text).into(),
        Value::Array(items) => items.iter().map(|item| portable(item, places)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, item)| (key.clone(), portable(item, places))).collect(),
        other => other.clone(),
    }
}

impl Runner {
    pub async fn execute(&self, loaded: &Loaded, function: &str, args: Value, mut options: RunOptions) -> Executed {
        let Some((function, parameters, returns)) = loaded.function(function) else {
            return CallError::new(codes::UNKNOWN_TOOL, format!("it has no function {function}")).into();
        };
        let args = match parameters.arguments(args) {
            Ok(args) => args,
            Err(error) => return error.into(),
        };
        if let Some(error) =
            inexact_argument(&args, &function.parameters, loaded.program.skill.runtime().unwrap_or_default())
        {
            return error.into();
        }
        let unit = match (&options.world, &options.transaction) {
            (World::Fixtures(_), _) => None,
            (_, Some(callers)) => Some(callers.nested()),
            (World::Real { changes, .. }, None) => Some(changes.begin()),
        };
        options.transaction = unit.as_ref().map(|unit| unit.transaction().clone());
        let (gate, is_outermost_marked, control) = (options.gate.clone(), options.asks, options.control.clone());
        let mut outcome = match loaded.built_in {
            true => self.run_built_in(loaded, &function.name, args, options).await,
            false => self.perform(loaded, Task::Call { function: function.name.clone(), args }, options).await,
        };
        let objection = outcome.answer.as_ref().ok().zip(returns).and_then(|(value, returns)| returns.objection(value));
        if let Some(objection) = &objection {
            let error =
                CallError::new(codes::VALIDATION_FAILED, format!("the result does not fit `returns`: {objection}"));
            outcome.answer =
                Err(error.suggest("This is a fault in the tool: propose a version whose code and `returns` agree."));
        }
        let mut executed = Executed { violates_schema: objection.is_some(), ..outcome.into() };
        match unit {
            Some(unit) => {
                let ending = Ending { unit, gate: gate.as_ref(), is_outermost_marked, control: &control };
                self.end_changes(ending, &mut executed).await;
            }
            // A call that only lacks a fixture may well go on to succeed.
            None if executed.result.error.is_some() && executed.missing_fixture.is_none() => {
                executed.forget_file_changes()
            }
            None => {}
        }
        executed
    }

    /// What a built-in tool does is not seen, so the call itself passes the gate.
    async fn run_built_in(
        &self,
        loaded: &Loaded,
        function: &str,
        args: Map<String, Value>,
        options: RunOptions,
    ) -> Outcome {
        if let Some(gate) = options.gate.as_ref().filter(|gate| gate.is_guarded()) {
            let call = Effect::Call {
                tool: loaded.program.skill.name.served(function),
                args: args.clone().into(),
                effects: Vec::new(),
            };
            if let Err(error) = options.control.until_stopped(gate.permit(vec![call], &options.control)).await.flatten()
            {
                return error.into();
            }
        }
        self.built_ins.run(self, function.to_owned(), args, options).await
    }

    pub async fn perform(&self, loaded: &Loaded, task: Task, options: RunOptions) -> Outcome {
        let mut variables = Vec::new();
        match (self.library.config(), &options.world) {
            (Ok(config), _) => {
                self.shared.sandbox.set_memory_budget(config.memory_budget_mb.get());
                variables.extend(config.variables.clone().into_iter().filter(|_| !options.is_code_mode));
            }
            (Err(error), World::Real { .. }) => return CallError::from(error).into(),
            // Fixtures need no setting, so checks go on while the file is being mended.
            (Err(_), World::Fixtures(_)) => {}
        }
        if matches!(options.world, World::Real { .. })
            && let Err(error) = self.library.renew_secrets(options.permissions.secret_names()).await
        {
            return CallError::from(error).into();
        }
        let services = Arc::new(ToolServices::new(self, &loaded.program.skill.name, &options, variables));
        let RunOptions { permissions, world, limits, fixed_clock, coverage, record, control, transaction, .. } =
            options;
        let own_services = services.clone();
        let is_cut_short = limits.timeout_s < loaded.program.skill.limits().timeout_s;
        let job = Job {
            program: loaded.program.clone(),
            task,
            limits,
            permissions,
            world,
            transaction,
            coverage,
            record,
            fixed_clock,
            services,
            control,
            nested: 0,
        };
        let mut outcome = self.shared.executor.run(job).await;
        if let Err(error) = &mut outcome.answer
            && is_cut_short
            && error.code == codes::TIMEOUT
            && outcome.seconds >= limits.timeout_s
        {
            *error = CallError::new(
                codes::TIMEOUT,
                format!("the checks stopped it after {:.1} s, which is before its own limit", limits.timeout_s),
            );
        }
        own_services.release_state();
        Outcome { missing_fixture: outcome.missing_fixture.or(own_services.missing_fixture.lock().take()), ..outcome }
    }
}
