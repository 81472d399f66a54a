//! All that an agent can reach. Nothing here approves, waives, grants or changes a setting.

mod fixed_tools;
mod resources;

use std::sync::Arc;
use std::time::Duration;

pub use fixed_tools::Answer;
pub(crate) use fixed_tools::DEFINITIONS as FIXED_TOOLS;
pub use resources::Resource;

use serde_json::{Value, json};
use tokio::sync::broadcast;

use toolcrib_format::{
    CallName, Change, FeedbackKind, GapReport, Proposal, ProposalId, ProposalState, Rating, SkillName, Spec,
};
use toolcrib_store::LiveTool;

use crate::calls::Loaded;
use crate::proposals::row;
use crate::{Actor, Error, ErrorCode, Result, SearchAnswer, SearchFilter, Workbench};

const CHECKS_WAIT: Duration = Duration::from_secs(5);
const LONGEST_WAIT: f64 = 300.0;
const SHOWN_BYTES: usize = 256 << 10;

#[derive(Clone)]
pub struct AgentDesk(pub(crate) Workbench);

impl Workbench {
    pub fn agent_desk(&self) -> AgentDesk {
        AgentDesk(self.acting_as(Actor::agent("unknown")).scoped(|scope| scope.outside = true))
    }
}

impl AgentDesk {
    /// The same desk, for the client of this name.
    pub fn named(&self, name: &str) -> Self {
        Self(self.0.acting_as(Actor::agent(name)))
    }

    pub fn changes(&self) -> broadcast::Receiver<Vec<Change>> {
        self.0.changes()
    }

    /// The same desk for another connection, which shares no state and no session with this one.
    pub fn fresh(&self) -> Self {
        Self(self.0.scoped(|scope| scope.memory = Default::default()))
    }

    /// MCP definitions: the fixed tools, the built-in ones that are offered, and with `live` the library's.
    pub fn definitions(&self, live: bool) -> Result<Vec<Value>> {
        let rules = self.0.rules()?;
        let fixed = FIXED_TOOLS
            .iter()
            .filter(|fixed| rules.all(|profile| !profile.denies(&[fixed["name"].as_str().unwrap_or_default()])));
        let mut own: Vec<Value> = fixed.cloned().chain(self.0.built_in_definitions(&rules)?).collect();
        let live = if live { self.0.definitions()? } else { Vec::new() };
        let is_in = |list: &[Value], definition: &Value| list.iter().any(|other| other["name"] == definition["name"]);
        // As names resolve: built-in tools come first in a conversation, and last elsewhere.
        if self.0.scope.talk.is_none() {
            own.retain(|definition| !is_in(&live, definition));
        }
        let live: Vec<Value> = live.into_iter().filter(|definition| !is_in(&own, definition)).collect();
        Ok([own, live].concat())
    }

    /// The schema that a tool is listed with, if this agent may call it.
    pub fn parameters(&self, name: &str) -> Option<Value> {
        let resolved = self.0.resolve(name).ok()?;
        let function = resolved.loaded.program.skill.function(Some(resolved.function.as_str()))?;
        Some(toolcrib_format::schema::portable(&function.parameters))
    }

    pub async fn search(&self, query: &str, filter: &SearchFilter, limit: usize) -> Result<SearchAnswer> {
        self.0.search(query, filter, limit).await
    }

    pub async fn detect_gap(&self, request: &str) -> Result<GapReport> {
        self.0.detect_gap(request).await
    }

    pub fn rate(&self, name: &str, rating: u8, comment: Option<&str>) -> Result<Rating> {
        self.0.rate(self.allowed(name)?.1.program.skill.name.as_str(), rating, comment)
    }

    fn hold_to_profile(&self, name: &str, skill: &SkillName) -> Result<()> {
        self.0.rules()?.forbidding(&[name, skill.bare()], false).map_or(Ok(()), |profile| {
            Err(Error::new(ErrorCode::Refused, format!("the profile {profile} does not allow {name}")))
        })
    }

    fn allowed(&self, name: &str) -> Result<(LiveTool, Arc<Loaded>)> {
        let (entry, loaded) = self.0.find_skill(name, &self.0.rules()?)?;
        self.hold_to_profile(name, &loaded.program.skill.name).map(|()| (entry, loaded))
    }

    /// What an agent needs to call a tool, or to propose its next version.
    pub fn describe(&self, name: &str) -> Result<Value> {
        let (entry, loaded) = self.allowed(name)?;
        let skill = &loaded.program.skill;
        let function = CallName::parse(name).ok().and_then(|name| skill.function(name.function.as_deref()));
        let mut room = SHOWN_BYTES;
        let texts = skill
            .bundle
            .paths()
            // An upstream server's files are this machine's settings.
            .filter(|path| !path.ends_with(".md") && skill.runtime() != Some(toolcrib_format::Runtime::Upstream))
            .filter_map(|path| Some((path, skill.bundle.text(path)?)));
        let fitting = texts.filter(|(_, text)| room.checked_sub(text.len()).inspect(|left| room = *left).is_some());
        let mut described = json!(skill.card());
        described["version"] = json!(entry.version);
        described["docs"] = json!(skill.body);
        described["files"] = fitting.map(|(path, text)| (path.to_owned(), json!(text))).collect();
        if let Some(function) = function {
            described["parameters"] = function.parameters.clone();
            described["returns"] = json!(function.returns);
            described["examples"] = json!(function.examples);
        }
        Ok(described)
    }

    /// Waits a few seconds for the checks, which go on if they take longer.
    pub async fn propose(&self, spec: Value) -> Result<Proposal> {
        let id = self.0.file_spec(Spec::from_value(spec)?).await?;
        let workbench = self.0.clone();
        if let Ok(checked) =
            tokio::time::timeout(CHECKS_WAIT, tokio::spawn(async move { workbench.settle(id).await })).await
        {
            checked??;
        }
        self.0.proposal(id)
    }

    /// Waits up to `wait_s` for the checks and the reviewer's decision; or, for an idea with no code, for the first word on it.
    pub async fn proposal(&self, id: ProposalId, wait_s: f64) -> Result<Proposal> {
        let (asked, revisions) = self.0.read(|db| Ok((row(db, id)?, db.revisions(id)?)))?;
        if revisions.iter().all(|revision| Actor::parse(&revision.filed_by) != self.0.actor) {
            self.hold_to_profile(&asked.tool, &asked.skill)?;
        }
        let mut changes = self.changes();
        let news = async {
            let is_unanswered_idea = |db: &toolcrib_store::Db| {
                let accepted = db.feedback(id)?.iter().any(|entry| entry.kind == FeedbackKind::IdeaAccepted);
                Ok(db.proposal_state(id)? == Some(ProposalState::NeedsCode) && !accepted)
            };
            while self.0.read(is_unanswered_idea).unwrap_or(false) {
                let _ = changes.recv().await;
            }
            self.decided(id).await;
        };
        let _ =
            tokio::time::timeout(Duration::try_from_secs_f64(wait_s.min(LONGEST_WAIT)).unwrap_or_default(), news).await;
        self.0.proposal(id)
    }

    /// Waits while the proposal is being checked or is in the queue.
    pub(crate) async fn decided(&self, id: ProposalId) {
        let mut changes = self.changes();
        while let Ok(Some(ProposalState::Checking | ProposalState::Pending)) =
            self.0.read(|db| Ok(db.proposal_state(id)?))
        {
            let _ = changes.recv().await;
        }
    }
}
