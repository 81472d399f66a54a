//! Puts the layers together. Each service is made from the few handles that it needs, and what a lower layer
//! needs of a higher one is implemented here.

use crate::sign_in::{PendingSignIns, SignIns};
use crate::upstream::PendingAdditions;
use std::sync::Arc;

use serde_json::{Map, Value};
use toolcrib_agent::{Agent, AgentTools, Desk};
use toolcrib_format::{Bundle, CallError, KnowledgeStore, Origin, Proposal, ProposalId, Skill, SkillName, Upstream};
use toolcrib_library::{Actor, Authority, Library, Result};
use toolcrib_review::{Discovery, Reviews, SimilarTool, Submission};
use toolcrib_runner::{Backends, CallOutcome, Executor, Listener, Runner};
use toolcrib_sandbox::{Control, KnowledgeRequest};
use toolcrib_store::{ProposalRow, Tx};

use crate::desk::large_results::LargeResults;
use crate::desk::waiting::{Connection, HeldCalls};
use crate::gaps::{link_gap, reopen_gaps};
use crate::search::SearchCache;
use crate::{AgentDesk, Gaps, Generator, Importer, Knowledge, Search, SearchFilter, TeamSync, Upstreams};

/// One actor's way to the services. It holds no `Authority`.
#[derive(Clone)]
pub(crate) struct Context {
    pub runner: Runner,
    shared: Shared,
    /// Whose held calls it may follow.
    pub connection: Connection,
}

/// What the services of one process have in common.
#[derive(Clone, Default)]
struct Shared {
    search: Arc<SearchCache>,
    connections: Arc<toolcrib_upstream::Connections>,
    held_calls: Arc<HeldCalls>,
    large_results: Arc<LargeResults>,
    sign_ins: Arc<PendingSignIns>,
    additions: Arc<PendingAdditions>,
}

impl Context {
    pub fn new(library: Library, executor: Option<Arc<dyn Executor>>) -> Self {
        let shared = Shared::default();
        let built_ins = Arc::new(AgentTools::new(Arc::new(shared.clone())));
        Self {
            runner: Runner::new(library, built_ins, Arc::new(shared.clone()), executor),
            shared,
            connection: Connection::default(),
        }
    }

    pub fn with_runner(&self, runner: Runner) -> Self {
        Self { runner, shared: self.shared.clone(), connection: self.connection.clone() }
    }

    pub fn held_calls(&self) -> &Arc<HeldCalls> {
        &self.shared.held_calls
    }

    pub fn large_results(&self) -> &LargeResults {
        &self.shared.large_results
    }

    pub fn acting_as(&self, actor: Actor) -> Self {
        self.with_runner(self.runner.acting_as(actor))
    }

    pub fn library(&self) -> &Library {
        self.runner.library()
    }

    pub fn reviews(&self) -> Reviews {
        Reviews::new(self.runner.clone(), Arc::new(self.shared.clone()))
    }

    pub fn search(&self) -> Search {
        Search { library: self.library().clone(), cache: self.shared.search.clone() }
    }

    pub fn gaps(&self) -> Gaps {
        Gaps { runner: self.runner.clone(), search: self.search() }
    }

    pub fn knowledge(&self) -> Knowledge {
        Knowledge { library: self.library().clone(), search: self.search(), store: None }
    }

    pub fn generator(&self) -> Generator {
        Generator { reviews: self.reviews(), gaps: self.gaps() }
    }

    pub fn importer(&self, authority: Option<Authority>) -> Importer {
        Importer { generator: self.generator(), authority }
    }

    pub fn upstreams(&self) -> Upstreams {
        Upstreams {
            reviews: self.reviews(),
            connections: self.shared.connections.clone(),
            pending: self.shared.additions.clone(),
        }
    }

    pub fn sign_ins(&self) -> SignIns {
        SignIns { upstreams: self.upstreams(), pending: self.shared.sign_ins.clone() }
    }

    pub fn team(&self) -> TeamSync {
        TeamSync { reviews: self.reviews() }
    }

    pub fn agent(&self) -> Agent {
        Agent::new(self.runner.clone(), Arc::new(self.shared.clone()))
    }
}

impl Shared {
    fn context(&self, runner: &Runner) -> Context {
        Context { runner: runner.clone(), shared: self.clone(), connection: Connection::default() }
    }
}

#[async_trait::async_trait]
impl Backends for Shared {
    async fn knowledge(
        &self,
        runner: &Runner,
        collection: &str,
        store: Option<&KnowledgeStore>,
        request: KnowledgeRequest,
    ) -> Result<Value> {
        Knowledge { store: store.cloned(), ..self.context(runner).knowledge() }.answer_tool(collection, request).await
    }

    async fn upstream(
        &self,
        runner: &Runner,
        skill: &SkillName,
        upstream: &Upstream,
        function: &str,
        args: &Map<String, Value>,
    ) -> std::result::Result<Value, CallError> {
        self.context(runner).upstreams().call_upstream(skill, upstream, function, args).await
    }

    fn unknown_tool(&self, runner: &Runner, name: &str) -> Result<()> {
        self.context(runner).gaps().record_unknown_tool(name)
    }
}

impl Discovery for Shared {
    fn similar(&self, runner: &Runner, skill: &Skill) -> Result<Vec<SimilarTool>> {
        self.context(runner).search().similar(skill)
    }

    fn filed(&self, tx: &Tx, id: ProposalId, name: &SkillName, origin: &Origin) -> Result<()> {
        link_gap(tx, id, name, origin)
    }

    fn approved(&self, runner: &Runner, id: ProposalId) -> Result<()> {
        self.context(runner).gaps().close_gaps(id)
    }

    fn approval_undone(&self, tx: &Tx, proposal: &ProposalRow) -> Result<()> {
        reopen_gaps(tx, proposal)
    }
}

#[async_trait::async_trait]
impl Desk for Shared {
    fn definitions(&self, runner: &Runner, live: bool) -> Result<Vec<Value>> {
        AgentDesk(self.context(runner)).definitions(live)
    }

    async fn relevant_tools(&self, runner: &Runner, task: &str, limit: usize) -> Result<Vec<String>> {
        let found = self.context(runner).search().find(task, &SearchFilter::default(), limit).await?;
        Ok(found.tools.into_iter().map(|hit| hit.name).collect())
    }

    async fn ask(&self, runner: &Runner, name: &str, args: Value, control: Control, listener: Listener) -> CallOutcome {
        AgentDesk(self.context(runner)).ask(name, args, control, Some(listener), None).await.into()
    }

    async fn propose(&self, runner: &Runner, name: SkillName, bundle: Bundle, origin: Origin) -> Result<Proposal> {
        let reviews = self.context(runner).reviews();
        reviews.settled(reviews.file(Submission { name, bundle, origin, base: None })?).await
    }

    fn proposal(&self, runner: &Runner, id: ProposalId) -> Result<Proposal> {
        self.context(runner).reviews().proposal(id)
    }

    async fn decided(&self, runner: &Runner, id: ProposalId) {
        AgentDesk(self.context(runner)).decided(id).await;
    }
}
