//! Other MCP servers. Each is a skill whose files pin its tools' definitions, so review, versions and the audit apply as they are.

pub(crate) mod credentials;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tokio::sync::oneshot;
use toolcrib_format::{
    CallError, Limits, Origin, Proposal, ProposalId, Runtime, Skill, SkillName, Source, Upstream, UpstreamServer, codes,
};
use toolcrib_library::{Actor, Authority, Error, ErrorCode, ItemOutcome, Library, Result, SignInState};
use toolcrib_review::{Reviews, Submission, open_row, row};
use toolcrib_runner::Runner;

use ts_rs::TS;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct NewUpstream {
    pub name: String,
    /// A program and its arguments; or else a `url`.
    pub command: Option<Vec<String>>,
    pub url: Option<String>,
    pub env: Option<BTreeMap<String, String>>,
    /// For a URL. `${NAME}` in a value stands for a secret.
    pub headers: Option<BTreeMap<String, String>>,
    /// Names of secrets: variables for a program, the bearer token for a URL.
    pub secrets: Option<Vec<String>>,
    pub timeout_s: Option<f64>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct UpstreamView {
    pub name: String,
    /// Its command or URL.
    pub server: String,
    pub enabled: bool,
    pub tools: Vec<String>,
    /// A change that waits for review.
    pub proposal: Option<ProposalId>,
    /// Null unless it is reached with an OAuth sign-in.
    pub sign_in: Option<SignInState>,
}

/// Proposes, refreshes and calls other MCP servers.
#[derive(Clone)]
pub struct Upstreams {
    pub(crate) reviews: Reviews,
    pub(crate) connections: Arc<toolcrib_upstream::Connections>,
    pub(crate) pending: Arc<PendingAdditions>,
}

/// The servers that are being asked for their tools. Dropping a sender ends that wait.
#[derive(Default)]
pub(crate) struct PendingAdditions(Mutex<HashMap<SkillName, oneshot::Sender<()>>>);

impl Upstreams {
    fn library(&self) -> &Library {
        self.reviews.library()
    }

    fn runner(&self) -> &Runner {
        self.reviews.runner()
    }

    async fn propose_listed(
        &self,
        name: &SkillName,
        server: UpstreamServer,
        listed: &[Value],
        limits: Limits,
    ) -> Result<Proposal> {
        let (bundle, left_out) =
            Upstream::bundle(name, server, &self.library().secret_values()?.masked(listed.to_vec()), limits)?;
        let rationale = Some(left_out.join("\n")).filter(|text| !text.is_empty());
        let origin = Origin { door: Source::Upstream, agent: format!("{name} server"), rationale, ..Origin::default() };
        self.reviews.settled(self.reviews.file(Submission { name: name.clone(), bundle, origin, base: None })?).await
    }

    /// The open proposal, and whether it changes how the server is run: that is a person's, and no listing may replace it.
    fn open_change(&self, name: &SkillName) -> Result<Option<(ProposalId, bool)>> {
        let Some(open) = self.library().read(|db| open_row(db, name))? else { return Ok(None) };
        let ((live, limits), bundle) =
            (self.upstream_of(name)?, self.library().read(|db| Ok(db.bundle(&open.newest.digest)?))?);
        let same_options = Upstream::of(&bundle).is_ok_and(|proposed| proposed.server == live.server)
            && Skill::read(name.clone(), bundle).is_ok_and(|proposed| proposed.limits() == limits);
        Ok(Some((open.id, !same_options)))
    }

    async fn propose_change(&self, name: &SkillName, listed: &[Value]) -> Result<ProposalId> {
        if let Some((id, true)) = self.open_change(name)? {
            return Ok(id);
        }
        let (upstream, limits) = self.upstream_of(name)?;
        self.propose_listed(name, upstream.server, listed, limits).await.map(|proposal| proposal.id)
    }

    /// Starts the server to ask for its tools, and proposes them.
    pub async fn add_upstream(&self, person: &Authority, new: NewUpstream) -> Result<Proposal> {
        let (name, mut server, limits) = self.described(new)?;
        let made = self.move_keys_to_secrets(person, &name, &mut server)?;
        let proposed = self.propose_server(&name, server, limits).await;
        for secret in made.iter().filter(|_| proposed.is_err()) {
            self.library().remove_secret(person, secret)?;
        }
        proposed
    }

    pub(crate) fn described(&self, new: NewUpstream) -> Result<(SkillName, UpstreamServer, Limits)> {
        let name = SkillName::parse(&new.name)?;
        if self.library().catalog()?.get(&name).is_some_and(|entry| entry.card.runtime != Some(Runtime::Upstream)) {
            return Err(Error::new(ErrorCode::Refused, format!("the library has a skill named {name}"))
                .hint("Give the server another name."));
        }
        let command = new.command.unwrap_or_default();
        let folder = (!command.is_empty())
            .then(|| std::env::current_dir().map(|here| here.display().to_string()))
            .transpose()?;
        let server = UpstreamServer {
            command,
            headers: new.headers.unwrap_or_default(),
            folder,
            url: new.url,
            env: new.env.unwrap_or_default(),
            secrets: new.secrets.unwrap_or_default(),
        };
        Ok((name, server, Limits { timeout_s: new.timeout_s.unwrap_or(60.0), ..Limits::default() }))
    }

    async fn propose_server(&self, name: &SkillName, mut server: UpstreamServer, limits: Limits) -> Result<Proposal> {
        self.use_sign_in(name, &mut server)?;
        server.permissions()?;
        let (keep_waiting, cancelled) = oneshot::channel();
        self.pending.0.lock().retain(|_, waiting| !waiting.is_closed());
        self.pending.0.lock().insert(name.clone(), keep_waiting);
        let listed = tokio::select! {
            listed = self.list_tools(name, &server, limits, false) => listed?,
            _ = cancelled => return Err(Error::new(ErrorCode::WrongState, "adding the server was cancelled")),
        };
        self.propose_listed(name, server, &listed, limits).await
    }

    /// Ends an addition of this name that still waits for its server, so that it files nothing.
    pub fn cancel_add(&self, name: &str) {
        for name in SkillName::parse(name).ok().into_iter().chain(SkillName::lenient(name)) {
            self.pending.0.lock().remove(&name);
        }
    }

    pub(crate) fn upstream_of(&self, name: &SkillName) -> Result<(Upstream, Limits)> {
        let loaded = self.runner().load(name, &self.library().live(name.as_str())?.1.digest)?;
        Ok((Upstream::of(&loaded.program.skill.bundle)?, loaded.program.skill.limits()))
    }

    pub fn list(&self) -> Result<Vec<UpstreamView>> {
        let catalog = self.library().catalog()?;
        let servers = catalog.values().filter(|entry| entry.card.runtime == Some(Runtime::Upstream)).map(|entry| {
            let server = self.upstream_of(&entry.card.skill)?.0.server;
            Ok(UpstreamView {
                name: entry.card.skill.to_string(),
                server: server.shown(),
                sign_in: self.sign_in_state(&entry.card.skill, &server),
                enabled: entry.tool.enabled,
                tools: entry.card.functions.iter().map(|function| function.served_as.clone()).collect(),
                proposal: self.library().read(|db| Ok(db.open_proposal(&entry.card.skill)?))?,
            })
        });
        servers.collect()
    }

    async fn refresh_upstream(&self, name: &str) -> Result<String> {
        let name = SkillName::parse(name)?;
        let (upstream, limits) = self.upstream_of(&name)?;
        let listed = self.list_tools(&name, &upstream.server, limits, false).await?;
        let now = Upstream::of(
            &Upstream::bundle(
                &name,
                upstream.server.clone(),
                &self.library().secret_values()?.masked(listed.to_vec()),
                limits,
            )?
            .0,
        )?;
        let mut pairs = now.tools.values().zip(upstream.tools.values());
        if now.tools.keys().eq(upstream.tools.keys())
            && pairs.all(|(now, approved)| Upstream::mean_the_same(now, approved))
        {
            if let Some((id, false)) = self.open_change(&name)? {
                self.library()
                    .write(|tx| self.reviews.withdraw(tx, &row(tx, id)?, "The server is back at what was approved."))?;
            }
            return Ok("unchanged".to_owned());
        }
        self.propose_change(&name, &listed).await.map(|id| format!("changed: see proposal {id}"))
    }

    /// Asks each enabled server for its tools, and proposes what changed.
    pub async fn refresh_upstreams(&self) -> Result<Vec<ItemOutcome>> {
        let refresh = |server: UpstreamView| async move {
            ItemOutcome::of(server.name.clone(), self.refresh_upstream(&server.name).await)
        };
        Ok(futures::future::join_all(self.list()?.into_iter().filter(|server| server.enabled).map(refresh)).await)
    }

    /// Ends the programs of servers that were disabled or replaced.
    pub(crate) async fn drop_unused_upstreams(&self) -> Result<()> {
        let live = self.list()?.into_iter().filter(|server| server.enabled);
        let wanted: Vec<_> = live
            .map(|server| Ok(self.upstream_of(&SkillName::parse(&server.name)?)?.0.server))
            .collect::<Result<_>>()?;
        self.connections.keep(|server| wanted.contains(server)).await;
        Ok(())
    }

    /// Lets other servers tidy up. For a process that is about to end.
    pub async fn close_upstreams(&self) {
        self.connections.keep(|_| false).await;
    }

    /// Only a tool that the server still describes as it was approved.
    pub(crate) async fn call_upstream(
        &self,
        name: &SkillName,
        upstream: &Upstream,
        function: &str,
        args: &Map<String, Value>,
    ) -> std::result::Result<Value, CallError> {
        let pinned = upstream
            .tools
            .get(function)
            .ok_or_else(|| CallError::new(codes::UNKNOWN_TOOL, format!("upstream.json has no tool {function}")))?;
        let limits = self.upstream_of(name)?.1;
        let listed = self.list_tools(name, &upstream.server, limits, true).await?;
        let secrets = self.library().secret_values()?;
        let same_name: Vec<_> = listed.iter().filter(|tool| tool["name"] == pinned["name"]).collect();
        if same_name.is_empty()
            || same_name.iter().any(|tool| !Upstream::mean_the_same(&secrets.masked(Upstream::pinned(tool)), pinned))
        {
            let proposal = Self { reviews: self.reviews.acting_as(Actor::Toolcrib), ..self.clone() }
                .propose_change(name, &listed)
                .await?;
            return Err(CallError::new(
                codes::VALIDATION_FAILED,
                format!("the server has changed or removed {} since it was approved", name.served(function)),
            )
            .suggest(format!("A person has to review the change, which is proposal {proposal}.")));
        }
        let tool = pinned["name"].as_str().unwrap_or_default();
        self.ask(name, &upstream.server, limits, |connection| async move { connection.call(tool, args.clone()).await })
            .await?
    }
}
