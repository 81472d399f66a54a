//! What a running tool gets from the library: other tools, secrets, its state, knowledge and the model.

use std::sync::Arc;
use toolcrib_staging::Transaction;

use parking_lot::Mutex;
use serde_json::{Map, Value};
use toolcrib_format::{CallError, CallResult, Effect, KnowledgeStore, Message, RunEvent, SkillName, Upstream, codes};
use toolcrib_library::{Actor, ErrorCode, Result, Scope};
use toolcrib_sandbox::{Control, FixedClock, KnowledgeRequest, ModelRequest, Services, World};

use crate::state::{State, Storage};
use crate::{Gate, Listener, Mode, Request, RunOptions, Runner};

const MAX_DEPTH: u32 = 8;
const MAX_PROMPT: usize = 1 << 20;
const MAX_IMAGES: usize = 10;

#[derive(Clone)]
pub(super) struct ToolServices {
    runner: Runner,
    skill: SkillName,
    world: World,
    fixed_clock: Option<FixedClock>,
    depth: u32,
    listener: Option<Listener>,
    /// What a tool that this one called found no fixture for.
    pub missing_fixture: Arc<Mutex<Option<String>>>,
    approved: bool,
    is_code_mode: bool,
    gate: Option<Gate>,
    transaction: Option<Transaction>,
    variables: Vec<(String, String)>,
    own_state: Arc<State>,
    shared_state: Arc<State>,
}

impl ToolServices {
    pub fn new(runner: &Runner, skill: &SkillName, options: &RunOptions, variables: Vec<(String, String)>) -> Self {
        let (own, shared) = match runner.library.scope().conversation {
            // The state of unapproved code starts empty, and ends with the run.
            _ if !options.approved => (Storage::Memory(Arc::default()), Storage::Memory(Arc::default())),
            Some(id) => (Storage::Tool(skill.to_string()), Storage::Conversation(toolcrib_store::state_owner(id))),
            None => (Storage::Tool(skill.to_string()), Storage::Memory(runner.shared_state.clone())),
        };
        let open =
            |owner: String, storage| match options.gate.as_ref().filter(|gate| gate.is_guarded() && options.approved) {
                Some(gate) => gate.deferred_state(owner, || State::new(runner.library(), storage)),
                None => Arc::new(State::new(runner.library(), storage)),
            };
        Self {
            runner: runner.clone(),
            skill: skill.clone(),
            world: options.world.clone(),
            fixed_clock: options.fixed_clock,
            depth: options.depth,
            listener: options.listener.clone(),
            missing_fixture: Arc::default(),
            approved: options.approved,
            is_code_mode: options.is_code_mode,
            gate: options.gate.clone(),
            transaction: options.transaction.clone(),
            variables,
            own_state: open(skill.to_string(), own),
            shared_state: open(String::new(), shared),
        }
    }

    fn state(&self, shared: bool) -> &State {
        if shared { &self.shared_state } else { &self.own_state }
    }

    pub fn release_state(&self) {
        self.own_state.release();
    }

    async fn call_inner(
        &self,
        name: &str,
        args: Value,
        control: Control,
    ) -> Result<(CallResult, Vec<Effect>), CallError> {
        if self.depth >= MAX_DEPTH {
            return Err(CallError::new(
                codes::EXECUTION_FAILED,
                format!("tools may call tools to a depth of {MAX_DEPTH}, and this call is deeper"),
            ));
        }
        let depth = self.depth + 1;
        let (runner, admitted) = match self.is_code_mode {
            true => (self.runner.clone(), Some(self.runner.admit_to_code(name)?)),
            false => (self.runner.acting_as(Actor::Tool(self.skill.clone())), None),
        };
        let World::Fixtures(fixtures) = &self.world else {
            let mode = Mode::Within { depth, gate: self.gate.clone(), transaction: self.transaction.clone() };
            let resolved = admitted.map_or_else(|| runner.resolve_at(name, depth), Ok);
            let outcome = runner.call_resolved(resolved, Request { name, args, control, listener: None, mode }).await;
            return Ok((outcome.result, outcome.effects));
        };
        // What unapproved code calls sees fixtures too, and leaves no record.
        let callee = runner.resolve(name)?;
        let options = RunOptions {
            fixed_clock: self.fixed_clock,
            depth,
            ..RunOptions::on_fixtures(&callee.loaded, fixtures.clone(), control)
        };
        let executed = runner.execute(&callee.loaded, &callee.function, args, options).await;
        if let Some(needed) = executed.missing_fixture {
            self.missing_fixture.lock().get_or_insert(needed);
        }
        Ok((executed.result, executed.effects))
    }
}

#[async_trait::async_trait]
impl Services for ToolServices {
    fn event(&self, event: RunEvent) {
        self.listener.iter().for_each(|listener| listener(&event));
    }

    async fn call(&self, name: &str, args: Value, control: Control) -> (CallResult, Vec<Effect>) {
        // On a task of its own, so that a workflow's steps use every core. Dropping the set ends it with its caller.
        let own = self.clone();
        let (mut task, name) = (tokio::task::JoinSet::new(), name.to_owned());
        let inner = control.for_call();
        let callees = inner.clone();
        task.spawn(async move { own.call_inner(&name, args, callees).await });
        let called = task
            .join_next()
            .await
            .and_then(Result::ok)
            .unwrap_or_else(|| Err(Control::cancelled()))
            .unwrap_or_else(|error| (error.into(), Vec::new()));
        // A denial, or the end of a dry run, is that of the caller too.
        if let Some(error) = inner.halted().filter(|_| self.gate.as_ref().is_some_and(Gate::is_closed)) {
            control.halt(error);
        }
        called
    }

    fn admits_tools(&self) -> bool {
        self.is_code_mode
    }

    fn is_guarded(&self) -> bool {
        self.gate.as_ref().is_some_and(Gate::is_guarded)
    }

    async fn permit(&self, effects: Vec<Effect>, control: &Control) -> Result<(), CallError> {
        let Some(gate) = &self.gate else { return Ok(()) };
        gate.permit(effects, control).await
    }

    fn is_dry_run(&self) -> bool {
        self.gate.as_ref().is_some_and(Gate::is_dry)
    }

    fn masked(&self, text: String) -> String {
        self.runner.library.secret_values().map_or_else(|_| "(not recorded)".to_owned(), |secrets| secrets.masked(text))
    }

    async fn knowledge(
        &self,
        collection: &str,
        store: Option<&KnowledgeStore>,
        request: KnowledgeRequest,
    ) -> Result<Value, CallError> {
        let done = self.runner.shared.backends.knowledge(&self.runner, collection, store, request).await;
        done.map_err(|error| match error.code {
            ErrorCode::InvalidInput => CallError::new(codes::INVALID_INPUT, error.to_string()),
            _ => error.into(),
        })
    }

    async fn model(&self, request: ModelRequest) -> Result<Value, CallError> {
        let system = request.system.unwrap_or_default();
        if !(1..=MAX_PROMPT).contains(&(request.prompt.len() + system.len())) {
            return Err(CallError::new(
                codes::INVALID_INPUT,
                format!("a prompt is text of up to {} MB", MAX_PROMPT >> 20),
            ));
        }
        let images = request.images.unwrap_or_default();
        if images.len() > MAX_IMAGES
            || images.iter().any(|image| !image["data"].is_string() || !image["mimeType"].is_string())
        {
            return Err(CallError::new(
                codes::INVALID_INPUT,
                format!("`images` are up to {MAX_IMAGES} blocks from toolcrib.image"),
            ));
        }
        let question = Message { text: request.prompt, images, ..Message::default() };
        let answer = self.runner.library.model().ask(&system, &[question], request.max_tokens).await?;
        if answer.cut_off {
            return Err(CallError::new(codes::EXECUTION_FAILED, "the model's answer was cut off")
                .suggest("Ask for less, or allow more tokens."));
        }
        Ok(answer.text.into())
    }

    async fn upstream(
        &self,
        upstream: &Upstream,
        function: &str,
        args: &Map<String, Value>,
    ) -> Result<Value, CallError> {
        self.runner.shared.backends.upstream(&self.runner, &self.skill, upstream, function, args).await
    }

    fn secret(&self, name: &str) -> Result<Option<String>, CallError> {
        Ok(self.runner.library.secret_values()?.value(name)?.map(str::to_owned))
    }

    fn may_reveal(&self) -> bool {
        self.approved && self.gate.as_ref().is_some_and(|gate| !gate.is_trial())
    }

    fn proxy(&self) -> Result<Option<String>, CallError> {
        Ok(Some(self.runner.library.config()?.proxy.clone()).filter(|proxy| !proxy.is_empty()))
    }

    async fn state_get(&self, shared: bool, key: &str) -> Result<Option<Value>, CallError> {
        Ok(self.state(shared).get(key).await?)
    }

    fn state_set(&self, shared: bool, key: &str, value: Option<Value>) -> Result<(), CallError> {
        self.state(shared).set(key, value)
    }

    fn state_keys(&self, shared: bool) -> Result<Vec<String>, CallError> {
        Ok(self.state(shared).keys()?)
    }

    fn variables(&self) -> Vec<(String, String)> {
        self.variables.clone()
    }

    fn agent(&self, history: bool) -> Result<Value, CallError> {
        if self.approved {
            return Ok(self.runner.built_ins.describe_caller(&self.runner, history)?);
        }
        // Unapproved code learns nothing of who has it checked.
        let anonymous = self.runner.in_scope(Scope::default()).for_new_connection();
        Ok(anonymous.built_ins.describe_caller(&anonymous, history)?)
    }
}
