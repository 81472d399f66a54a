//! What the layers above provide to the call path.

use std::sync::Arc;

use futures::future::BoxFuture;
use serde_json::{Map, Value};
use toolcrib_format::{CallError, KnowledgeStore, SkillName, Upstream};
use toolcrib_library::{Result, Rules};
use toolcrib_sandbox::{Job, KnowledgeRequest, Outcome, Sandbox};
use toolcrib_store::LiveTool;

use crate::{Loaded, RunOptions, Runner};

/// Runs jobs. It is the [`Sandbox`], but for tests, which put a stand-in here.
#[async_trait::async_trait]
pub trait Executor: Send + Sync {
    async fn run(&self, job: Job) -> Outcome;
}

pub(crate) struct Sandboxed(pub Arc<Sandbox>);

#[async_trait::async_trait]
impl Executor for Sandboxed {
    async fn run(&self, job: Job) -> Outcome {
        self.0.run(job).await
    }
}

/// The tools whose code is Toolcrib's own. One of these belongs to one connection or conversation, and holds its sessions.
pub trait BuiltInTools: Send + Sync {
    /// The built-in skill of this name, if there is one.
    fn find(&self, runner: &Runner, name: &SkillName) -> Option<Result<(LiveTool, Arc<Loaded>)>>;

    /// The MCP definitions of those that this caller is offered.
    fn definitions(&self, runner: &Runner, rules: &Rules) -> Result<Vec<Value>>;

    fn run(
        &self,
        runner: &Runner,
        function: String,
        args: Map<String, Value>,
        options: RunOptions,
    ) -> BoxFuture<'static, Outcome>;

    /// What a tool may know of the agent that calls it, and with `history` what was said so far.
    fn describe_caller(&self, runner: &Runner, history: bool) -> Result<Value>;

    /// The same tools, with no session and no conversation.
    fn for_new_connection(&self) -> Arc<dyn BuiltInTools>;
}

/// What a running tool or a call reaches beyond the library.
#[async_trait::async_trait]
pub trait Backends: Send + Sync {
    /// `store` is the server that the tool names for this collection, in place of the library's.
    async fn knowledge(
        &self,
        runner: &Runner,
        collection: &str,
        store: Option<&KnowledgeStore>,
        request: KnowledgeRequest,
    ) -> Result<Value>;

    /// Calls a tool of another MCP server.
    async fn upstream(
        &self,
        runner: &Runner,
        skill: &SkillName,
        upstream: &Upstream,
        function: &str,
        args: &Map<String, Value>,
    ) -> std::result::Result<Value, CallError>;

    /// Hears that a caller asked for a tool that is not there.
    fn unknown_tool(&self, runner: &Runner, name: &str) -> Result<()>;
}
