//! A proposal, its revisions and what people said about it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{Digest, Evidence, Permissions, SafetyLevel, Version};

/// Milliseconds since the Unix epoch.
pub type Millis = i64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct ProposalId(pub i64);

impl std::fmt::Display for ProposalId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ProposalState {
    Checking,
    NeedsCode,
    /// Back with its author, not in the queue.
    Failed,
    Pending,
    ChangesRequested,
    Approved,
    Rejected,
}

impl ProposalState {
    /// An open proposal takes new revisions. A tool has one at most.
    pub fn is_open(self) -> bool {
        !matches!(self, Self::Approved | Self::Rejected)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Priority {
    Low,
    #[default]
    Medium,
    High,
    Critical,
}

/// How a revision came in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    #[default]
    Spec,
    Folder,
    Watcher,
    Pack,
    Reviewer,
    Merge,
    Template,
    Model,
    Import,
    /// A `context.yaml`.
    Context,
    Upstream,
    Team,
}

impl Source {
    /// Whether a team's other members get it. What is particular to one machine stays on it.
    pub fn is_shared(self) -> bool {
        !matches!(self, Self::Upstream | Self::Context)
    }
}

/// Who asks for a revision and why, in their own words. The digest does not cover it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Origin {
    pub door: Source,
    pub agent: String,
    pub priority: Priority,
    pub rationale: Option<String>,
    pub use_cases: Vec<String>,
    pub similar_tools: Vec<String>,
    /// The user's words that led to this.
    pub request: Option<String>,
    pub request_args: Option<Value>,
    pub claimed_safety: Option<SafetyLevel>,
    /// The version that an imported skill already had.
    pub first_version: Option<Version>,
    /// The key of the teammate whose library it was first filed in; null for this one.
    pub author_key: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Proposal {
    pub id: ProposalId,
    pub tool: String,
    pub description: String,
    pub state: ProposalState,
    pub revision: u32,
    pub digest: Digest,
    /// It was made against a version that is no longer live.
    pub stale: bool,
    /// The version that it changes; null for a new tool.
    pub base_version: Option<Version>,
    /// The version that it became, or would become if approved.
    pub version: Option<Version>,
    pub permissions: Permissions,
    pub safety_level: SafetyLevel,
    pub created_at: Millis,
    pub updated_at: Millis,
    #[serde(flatten)]
    pub origin: Origin,
    #[serde(flatten)]
    pub evidence: Evidence,
    pub feedback: Vec<Feedback>,
    /// Secrets that it needs, and that are not set in this library.
    pub missing_secrets: Vec<String>,
    /// What the author should do now.
    pub next_step: String,
    /// For one that has no code yet.
    pub scaffold: Option<Scaffold>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Scaffold {
    /// A start for `code`, which fails the checks until its body is written.
    pub code: String,
    /// What the spec still needs, in words.
    pub missing: Vec<String>,
}

/// A row of the queue.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ProposalSummary {
    pub id: ProposalId,
    pub tool: String,
    pub state: ProposalState,
    pub revision: u32,
    pub digest: Digest,
    pub stale: bool,
    pub created_at: Millis,
    pub updated_at: Millis,
    pub waits_for_reviewer: bool,
    /// What a reviewer should look at. A pending proposal with none has nothing to flag.
    pub flags: Vec<Flag>,
    #[serde(flatten)]
    pub headline: Headline,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Flag {
    pub kind: FlagKind,
    /// Such as `2 new permissions`.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FlagKind {
    Permissions,
    /// It keeps what this library granted to the tool.
    Granted,
    ChangedAnswers,
    ChangedEffects,
    NotComparable,
    RemovedTests,
    BreakingChanges,
    Findings,
    /// A check warned.
    Check,
    Untested,
    /// It acts on other tools' calls.
    Hook,
    Stale,
}

/// What the queue shows of a revision without loading its evidence.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Headline {
    pub description: String,
    pub agent: String,
    pub priority: Priority,
    pub safety_level: SafetyLevel,
    pub new_tool: bool,
    /// It has no code yet, and a reviewer has said that it is wanted.
    pub idea_accepted: bool,
    /// Findings above `info`, not counting those about docs.
    pub finding_count: u32,
    pub changed_answers: u32,
    pub changed_effects: u32,
    pub new_permissions: u32,
    pub removed_tests: u32,
    pub breaking_changes: u32,
    pub not_comparable: u32,
    pub warned_checks: Vec<crate::CheckName>,
    /// Its code could not be run here.
    pub untested: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Feedback {
    pub kind: FeedbackKind,
    pub revision: u32,
    pub author: String,
    pub message: String,
    pub comments: Vec<LineComment>,
    pub at: Millis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FeedbackKind {
    Approved,
    Rejected,
    ChangesRequested,
    Reopened,
    Waived,
    /// A reviewer wants this idea to be written.
    IdeaAccepted,
    Undone,
    /// The edit behind it was reverted.
    Withdrawn,
    Conflict,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct LineComment {
    pub file: String,
    pub line: u32,
    pub text: String,
}
