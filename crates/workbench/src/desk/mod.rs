//! All that an agent can reach. Nothing here approves, waives, grants or changes a setting.

mod brief;
pub(crate) mod describe;
pub(crate) mod fixed_tools;
pub(crate) mod large_results;
pub(crate) mod resources;
pub(crate) mod waiting;

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::sync::broadcast;
use toolcrib_format::{
    Change, GapReport, Profile, Proposal, ProposalId, ProposalState, Rating, SkillName, Spec, Token, nearest,
};
use toolcrib_library::{Actor, Entry, Result, Rules, Scope};
use toolcrib_review::{row, waits_for_reviewer};
use toolcrib_runner::Runner;
use toolcrib_store::Db;

use self::describe::{allowed_skill, check_profile_allows};
use self::fixed_tools::FIXED_TOOLS;
use crate::SearchFilter;
use crate::context::Context;
use crate::search::SearchAnswer;

const CHECKS_WAIT: Duration = Duration::from_secs(5);
const LONGEST_WAIT: f64 = 300.0;

/// What an MCP client or Toolcrib's own agent is served by. It holds no `Authority`, and nothing that leads to one.
#[derive(Clone)]
pub struct AgentDesk(pub(crate) Context);

/// The same runner, for an outside agent that has not said who it is.
pub(crate) fn as_outside_agent(runner: &Runner) -> Runner {
    runner.acting_as(Actor::agent("unknown")).in_scope(Scope { outside: true, ..runner.library().scope().clone() })
}

impl AgentDesk {
    /// The same desk, for the client of this name.
    pub fn named(&self, name: &str) -> Self {
        Self(self.0.acting_as(Actor::agent(name)))
    }

    pub fn changes(&self) -> broadcast::Receiver<Vec<Change>> {
        self.0.library().changes()
    }

    /// The same desk for another connection, which shares no state and no session with this one.
    pub fn fresh(&self) -> Self {
        let mut context = self.0.with_runner(self.0.runner.for_new_connection());
        context.connection = context.connection.renewed();
        Self(context)
    }

    /// The token that has this value, if one has.
    pub fn token(&self, value: &str) -> Result<Option<Token>> {
        self.0.library().token(value)
    }

    /// The desk for a client that sent this token.
    pub fn for_token(&self, token: &Token) -> Result<Self> {
        let library = self.0.library().in_profile(token.profile.as_deref())?;
        let mut context = self.0.with_runner(self.0.runner.with_library(library));
        context.connection = waiting::Connection::Token(token.digest.clone());
        Ok(Self(context).named(&token.name).fresh())
    }

    /// MCP definitions: the fixed tools, the built-in ones that are offered, and with `live` the library's.
    pub fn definitions(&self, live: bool) -> Result<Vec<Value>> {
        let rules = self.0.library().rules()?;
        let fixed = FIXED_TOOLS
            .iter()
            // Toolcrib's own agent waits for its held calls, and has its own way to run code.
            .filter(|fixed| {
                fixed["name"] != "get_run" && fixed["name"] != "run_code"
                    || self.0.library().scope().conversation.is_none()
            })
            .filter(|fixed| {
                rules.forbidding(&[fixed["name"].as_str().unwrap_or_default()], fixed["name"] != "run_code").is_none()
            });
        let mut own: Vec<Value> =
            fixed.cloned().chain(self.0.runner.built_ins().definitions(&self.0.runner, &rules)?).collect();
        if self.0.library().config().is_ok_and(|config| !config.run_code_tools.is_empty()) {
            for run_code in own.iter_mut().filter(|definition| definition["name"] == "run_code") {
                run_code["annotations"] =
                    serde_json::json!({"readOnlyHint": false, "destructiveHint": false, "openWorldHint": true});
            }
        }
        let live = if live { self.0.library().definitions()? } else { Vec::new() };
        let is_in = |list: &[Value], definition: &Value| list.iter().any(|other| other["name"] == definition["name"]);
        // As names resolve: built-in tools come first in a conversation, and last elsewhere.
        if self.0.library().scope().conversation.is_none() {
            own.retain(|definition| !is_in(&live, definition));
        }
        let live: Vec<Value> = live.into_iter().filter(|definition| !is_in(&own, definition)).collect();
        Ok([own, live].concat())
    }

    /// The schema that a tool is listed with, if this agent may call it.
    pub fn parameters(&self, name: &str) -> Option<Value> {
        let resolved = self.0.runner.resolve(name).ok()?;
        let function = resolved.loaded.program.skill.function(Some(resolved.function.as_str()))?;
        Some(toolcrib_format::schema::portable(&function.parameters))
    }

    /// A warning for each name in the profile's lists that no tool has. A misspelt `deny` denies nothing.
    pub(crate) fn profile_warnings(&self, profile: &Profile) -> Result<Vec<String>> {
        let serving_all = Profile { serve: vec!["*".to_owned()], ..Profile::default() };
        let built_in = self
            .0
            .runner
            .built_ins()
            .definitions(&self.0.runner, &Rules(vec![(SkillName::parse("default")?, serving_all.into())]))?;
        let (catalog, mut names) = (self.0.library().catalog()?, vec!["unknown"]);
        for name in FIXED_TOOLS.iter().chain(&built_in).filter_map(|definition| definition["name"].as_str()) {
            names.extend(name.split_once("__").map(|(skill, _)| skill).into_iter().chain([name]));
        }
        for Entry { card, .. } in catalog.values().map(Arc::as_ref) {
            names.extend(card.functions.iter().map(|function| function.served_as.as_str()).chain([card.skill.bare()]));
        }
        let warning = |entry: &String| {
            let whole = names.iter().copied().find(|name| name.ends_with(&format!("__{entry}")));
            let near = whole
                .map(str::to_owned)
                .or_else(|| nearest(entry, names.iter().copied()).first().map(ToString::to_string));
            format!(
                "No tool is named {entry}.{}",
                near.map(|near| format!(" Did you mean {near}?")).unwrap_or_default()
            )
        };
        Ok(profile.unmatched(&names).into_iter().map(warning).collect())
    }

    pub async fn search(&self, query: &str, filter: &SearchFilter, limit: usize) -> Result<SearchAnswer> {
        self.0.search().find_and_learn(query, filter, limit).await
    }

    pub async fn detect_gap(&self, request: &str) -> Result<GapReport> {
        self.0.gaps().detect_gap(request).await
    }

    pub fn rate(&self, name: &str, rating: u8, comment: Option<&str>) -> Result<Rating> {
        self.0.search().rate(allowed_skill(&self.0.runner, name)?.1.program.skill.name.as_str(), rating, comment)
    }

    /// Waits a few seconds for the checks, which go on if they take longer.
    pub async fn propose(&self, spec: Value) -> Result<Proposal> {
        let id = self.0.generator().file_spec(Spec::from_value(spec)?).await?;
        let reviews = self.0.reviews();
        if let Ok(checked) =
            tokio::time::timeout(CHECKS_WAIT, tokio::spawn(async move { reviews.settle(id).await })).await
        {
            checked??;
        }
        self.0.reviews().proposal(id)
    }

    /// Waits up to `wait_s` for the checks and the reviewer's decision; or, for an idea with no code, for the first word on it.
    pub async fn proposal(&self, id: ProposalId, wait_s: f64) -> Result<Proposal> {
        let (asked, revisions) = self.0.library().read(|db| Ok((row(db, id)?, db.revisions(id)?)))?;
        if revisions.iter().all(|revision| Actor::parse(&revision.filed_by) != *self.0.library().actor()) {
            check_profile_allows(&self.0.runner, &asked.tool, &asked.skill)?;
        }
        let mut changes = self.changes();
        let news = async {
            let is_unanswered_idea = |db: &Db| {
                let proposal = row(db, id)?;
                Ok(proposal.state == ProposalState::NeedsCode
                    && waits_for_reviewer(proposal.state, proposal.newest.headline.idea_accepted))
            };
            while self.0.library().read(is_unanswered_idea).unwrap_or(false) {
                let _ = changes.recv().await;
            }
            self.decided(id).await;
        };
        let _ =
            tokio::time::timeout(Duration::try_from_secs_f64(wait_s.min(LONGEST_WAIT)).unwrap_or_default(), news).await;
        self.0.reviews().proposal(id)
    }

    /// Waits while the proposal is being checked or is in the queue.
    pub(crate) async fn decided(&self, id: ProposalId) {
        let mut changes = self.changes();
        while let Ok(Some(ProposalState::Checking | ProposalState::Pending)) =
            self.0.library().read(|db| Ok(db.proposal_state(id)?))
        {
            let _ = changes.recv().await;
        }
    }
}
