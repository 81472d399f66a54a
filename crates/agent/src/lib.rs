//! Toolcrib's own agent: its loop, its built-in tools and its scheduler.
//! It reaches the rest of Toolcrib through a [`Desk`], which holds what any agent may do and no more.

mod active;
mod arguments;
mod built_in;
mod conversations;
mod history;
mod prompt;
mod schedule;
mod sessions;
mod turn;

use std::sync::Arc;

use futures::future::BoxFuture;
use serde_json::{Map, Value};
use toolcrib_format::{Bundle, Origin, Proposal, ProposalId, SkillName};
use toolcrib_library::{Library, Result, Rules, Scope};
use toolcrib_runner::{BuiltInTools, CallOutcome, Listener, Loaded, RunOptions, Runner};
use toolcrib_sandbox::{Control, Outcome};
use toolcrib_store::LiveTool;

use crate::active::ActiveConversation;
use crate::sessions::Sessions;

pub use crate::conversations::Transcript;

/// Starts, steers and runs conversations. It is cheap to clone.
#[derive(Clone)]
pub struct Agent {
    runner: Runner,
    tools: AgentTools,
}

/// The built-in tools, with what one connection or one turn of a conversation keeps between their calls.
#[derive(Clone)]
pub struct AgentTools {
    desk: Arc<dyn Desk>,
    active: Option<Arc<ActiveConversation>>,
    sessions: Arc<Sessions>,
}

/// What an agent may ask of Toolcrib. `runner` says who asks, and in which profiles.
#[async_trait::async_trait]
pub trait Desk: Send + Sync {
    /// MCP definitions: the fixed and the built-in tools, and with `live` the library's.
    fn definitions(&self, runner: &Runner, live: bool) -> Result<Vec<Value>>;

    /// The names of the tools that fit a task, best first.
    async fn relevant_tools(&self, runner: &Runner, task: &str, limit: usize) -> Result<Vec<String>>;

    /// Calls a tool of any kind.
    async fn ask(&self, runner: &Runner, name: &str, args: Value, control: Control, listener: Listener) -> CallOutcome;

    /// Files a skill, and waits for its checks.
    async fn propose(&self, runner: &Runner, name: SkillName, bundle: Bundle, origin: Origin) -> Result<Proposal>;

    fn proposal(&self, runner: &Runner, id: ProposalId) -> Result<Proposal>;

    /// Waits while the proposal is being checked or is in the queue.
    async fn decided(&self, runner: &Runner, id: ProposalId);
}

impl Agent {
    pub fn new(runner: Runner, desk: Arc<dyn Desk>) -> Self {
        Self { runner, tools: AgentTools::new(desk) }
    }

    fn library(&self) -> &Library {
        self.runner.library()
    }

    /// The agent for one turn of a conversation, which has sessions of its own.
    fn in_conversation(&self, active: Arc<ActiveConversation>, profiles: Vec<SkillName>) -> Self {
        let scope = Scope { profiles, conversation: Some(active.id), outside: false };
        let tools = AgentTools { active: Some(active), ..AgentTools::new(self.tools.desk.clone()) };
        Self { runner: self.runner.in_scope(scope).with_built_ins(Arc::new(tools.clone())), tools }
    }
}

impl AgentTools {
    pub fn new(desk: Arc<dyn Desk>) -> Self {
        Self { desk, active: None, sessions: Arc::default() }
    }

    fn agent(&self, runner: &Runner) -> Agent {
        Agent { runner: runner.clone(), tools: self.clone() }
    }
}

impl BuiltInTools for AgentTools {
    fn find(&self, runner: &Runner, name: &SkillName) -> Option<Result<(LiveTool, Arc<Loaded>)>> {
        self.agent(runner).built_in(name)
    }

    fn definitions(&self, runner: &Runner, rules: &Rules) -> Result<Vec<Value>> {
        self.agent(runner).built_in_definitions(rules)
    }

    fn run(
        &self,
        runner: &Runner,
        function: String,
        args: Map<String, Value>,
        options: RunOptions,
    ) -> BoxFuture<'static, Outcome> {
        Box::pin(self.agent(runner).run_built_in(function, args, options))
    }

    fn describe_caller(&self, runner: &Runner, history: bool) -> Result<Value> {
        self.agent(runner).agent_view(history)
    }

    fn for_new_connection(&self) -> Arc<dyn BuiltInTools> {
        Arc::new(Self::new(self.desk.clone()))
    }
}
