//! The shapes that the workbench answers with, beyond the records in `toolcrib_format`.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolcrib_format::{
    Bump, CallResult, Card, Changes, Digest, Door, Function, Limits, LockedPackage, Millis, Permission, Permissions,
    Proposal, ProposalId, RunId, RunSummary, Runtime, Version,
};
use ts_rs::TS;

use crate::Error;
use crate::config::Config;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Overview {
    pub home: String,
    pub version: String,
    /// The name that this person's decisions carry.
    pub reviewer: String,
    /// Proposals that wait for a person.
    pub queue: u32,
    pub tools: u32,
    pub running: u32,
    /// The library is empty and the welcome has not been dismissed.
    pub first_run: bool,
    /// An interpreter is being compiled for this machine, which happens once.
    pub compiling: bool,
    /// A language model is configured.
    pub has_model: bool,
}

/// One proposal with all that a reviewer may want to read.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Review {
    #[serde(flatten)]
    pub proposal: Proposal,
    pub runtime: Option<Runtime>,
    pub limits: Limits,
    /// What the tool could reach once approved: the declared permissions after this library's grants and revocations.
    pub effective_permissions: Permissions,
    pub granted: Vec<Permission>,
    pub revoked: Vec<Permission>,
    pub flags: Vec<toolcrib_format::Flag>,
    pub functions: Vec<Function>,
    pub packages: Vec<LockedPackage>,
    /// Every file, against the live version or the revision that was asked for. The code comes first.
    pub files: Vec<FileDiff>,
    /// `SKILL.md` as sanitized HTML. Links carry their address in `data-href`.
    pub docs_html: String,
    pub revisions: Vec<RevisionSummary>,
    /// The revision that this reviewer last marked as seen.
    pub seen_revision: Option<u32>,
    pub similar: Vec<SimilarTool>,
    /// Live tools that call this one or use it as a library.
    pub dependents: Vec<String>,
    /// Things that the reviewer must be told in plain words, such as that it runs as a process on the host.
    pub cautions: Vec<String>,
    /// The run of its checks.
    pub run: Option<RunId>,
    pub can_undo: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RevisionSummary {
    pub number: u32,
    pub digest: Digest,
    pub door: Door,
    pub agent: String,
    pub rationale: Option<String>,
    pub at: Millis,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SimilarTool {
    pub name: String,
    pub description: String,
    /// From 0 to 1: their nearness in meaning, or the share of words that they have in common.
    pub score: f64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FileDiff {
    pub path: String,
    pub status: FileStatus,
    /// The newer text; null for a removed or a binary file.
    pub text: Option<String>,
    pub binary: bool,
    /// Every line of both sides, in order.
    pub lines: Vec<DiffLine>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FileStatus {
    Added,
    Removed,
    Modified,
    Same,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DiffLine {
    /// Null on an added line.
    pub old: Option<u32>,
    /// Null on a removed line.
    pub new: Option<u32>,
    pub text: String,
    /// The changed words, as start and end in UTF-16 units.
    pub marks: Vec<(u32, u32)>,
}

/// One of several things that were tried together.
#[derive(Clone, Debug, Serialize, TS)]
pub struct ItemOutcome {
    pub name: String,
    pub detail: String,
    pub error: Option<Error>,
}

impl ItemOutcome {
    pub fn of(name: String, done: crate::Result<String>) -> Self {
        Self { name, detail: done.clone().unwrap_or_default(), error: done.err() }
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct CallOutcome {
    /// Null when no run was recorded.
    pub run: Option<RunId>,
    pub result: CallResult,
}

/// A row of the library.
#[derive(Clone, Debug, Serialize, TS)]
pub struct ToolSummary {
    pub name: String,
    pub description: String,
    pub version: Version,
    pub enabled: bool,
    /// Null for a skill of instructions only.
    pub runtime: Option<Runtime>,
    pub tags: Vec<String>,
    pub category: Option<String>,
    pub safety_level: toolcrib_format::SafetyLevel,
    /// Such as `net: api.example.com`.
    pub permissions: Vec<String>,
    /// The names that its functions are served under.
    pub functions: Vec<String>,
    #[serde(flatten)]
    pub usage: Usage,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Usage {
    pub calls: u64,
    /// From 0 to 1.
    pub success_rate: Option<f64>,
    /// Seconds.
    pub mean: Option<f64>,
    pub median: Option<f64>,
    pub p95: Option<f64>,
    pub last_used: Option<Millis>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ToolDetail {
    /// Its `permissions` are those that this version declares.
    #[serde(flatten)]
    pub card: Card,
    pub version: Version,
    pub live_version: Version,
    pub digest: Digest,
    pub enabled: bool,
    pub recording: bool,
    /// A person allowed it to run where it cannot be confined.
    pub unconfined: bool,
    /// For a native tool: why this machine cannot confine it.
    pub cannot_confine: Option<String>,
    /// The declared permissions after this library's grants and revocations.
    pub effective_permissions: Permissions,
    pub granted: Vec<Permission>,
    pub revoked: Vec<Permission>,
    pub limits: Limits,
    pub packages: Vec<LockedPackage>,
    /// The functions with their examples, in the order of `functions`.
    pub manifest_functions: Vec<Function>,
    /// The MCP definition of each, in the same order.
    pub definitions: Vec<Value>,
    pub docs_html: String,
    pub files: Vec<FileDiff>,
    /// Newest first.
    pub versions: Vec<VersionSummary>,
    pub usage: Usage,
    /// Days of the last thirty that had calls, oldest first.
    pub daily: Vec<DayUsage>,
    /// Newest first.
    pub ratings: Vec<toolcrib_format::Rating>,
    pub recent_failures: Vec<RunSummary>,
    pub dependents: Vec<String>,
    pub folder: String,
    pub open_proposal: Option<ProposalId>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DayUsage {
    /// The start of the day, in UTC.
    pub day: Millis,
    pub calls: u64,
    pub failures: u64,
    pub median: f64,
    pub p95: f64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct VersionSummary {
    pub version: Version,
    pub digest: Digest,
    pub live: bool,
    /// Its approval was taken back, so it needs a new one to go live.
    pub withdrawn: bool,
    /// Null for the first.
    pub bump: Option<Bump>,
    pub proposal: ProposalId,
    pub agent: String,
    pub rationale: Option<String>,
    pub approved_by: String,
    pub approved_at: Millis,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Comparison {
    pub tool: String,
    pub from: Version,
    pub to: Version,
    pub files: Vec<FileDiff>,
    pub changes: Changes,
}

/// Seconds, but for `memory`, the most bytes that a call used.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Benchmark {
    pub runs: u32,
    pub mean: f64,
    pub median: f64,
    pub p95: f64,
    pub p99: f64,
    pub min: f64,
    pub max: f64,
    pub memory: u64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Pack {
    pub name: String,
    /// Null for a bundled one.
    pub url: Option<String>,
    pub skills: Vec<PackSkill>,
    pub installed: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct PackSkill {
    pub name: String,
    pub description: String,
    pub installed: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Settings {
    #[serde(flatten)]
    pub config: Config,
    pub skills_folder: String,
    pub secrets: Vec<SecretSummary>,
    pub clients: Vec<ClientStatus>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SecretSummary {
    pub name: String,
    /// Null for one that a live tool asks for and nobody has set.
    pub kept_in: Option<SecretPlace>,
    pub used_by: Vec<String>,
    /// Why its value cannot be read just now, such as a locked keyring.
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SecretPlace {
    Keyring,
    /// A file that only its owner reads, on a machine with no keyring.
    File,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ClientStatus {
    pub id: String,
    pub name: String,
    pub settings_file: String,
    /// Its settings file or folder is on this machine.
    pub detected: bool,
    pub connected: bool,
    /// Why its settings cannot be read.
    pub problem: Option<String>,
}
