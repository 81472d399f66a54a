//! Whether the library lacks a tool for a request, and the record of those that it lacked.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Millis, ProposalId, Version};

/// What kind of thing is missing, which picks the remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum GapType {
    /// Nothing is near: a new tool.
    Domain,
    /// Two tools to join: a wrapper.
    Integration,
    /// One is too simple: its next version.
    Complexity,
    /// Another input or output: an adapter.
    Format,
    /// Several steps: a workflow.
    Workflow,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct GapReport {
    #[serde(default)]
    pub verdict: GapVerdict,
    /// The likelier answer, even where the verdict is unsure.
    pub gap_detected: bool,
    /// The chance that `gap_detected` is right, from 0.5 to 1.
    pub confidence: f64,
    pub intent: String,
    pub close_matches: Vec<CloseMatch>,
    /// This and the next two are null when there is no gap.
    pub gap_type: Option<GapType>,
    pub missing_capability: Option<String>,
    pub suggested_name: Option<String>,
    pub requirements: Vec<String>,
    /// From 1 to 10, by a count of its steps and needs.
    pub complexity: u32,
    /// What to do now, in words.
    pub remedy: String,
    /// Why it went by keywords alone, if it did.
    pub note: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct CloseMatch {
    pub name: String,
    pub description: String,
    /// The chance that it is what was asked for.
    pub score: f64,
    /// Words of the request that its name and description do not have.
    pub lacks: Vec<String>,
}

/// Unmet requests that are alike.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Gap {
    pub id: i64,
    /// The first, and up to four more.
    pub requests: Vec<String>,
    pub askers: Vec<String>,
    pub count: u32,
    pub first_at: Millis,
    pub last_at: Millis,
    /// It began as a call of a tool that is not there.
    pub unknown_tool: bool,
    /// Of the first request.
    pub report: GapReport,
    pub dismissed: bool,
    pub proposal: Option<ProposalId>,
    /// When that proposal went live, and whether its code could then be loaded.
    pub live_at: Option<Millis>,
    pub reloaded: Option<bool>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Rating {
    /// From 1 to 5.
    pub rating: u8,
    pub comment: Option<String>,
    pub by: String,
    pub version: Version,
    pub at: Millis,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum GapVerdict {
    Exists,
    #[default]
    Missing,
    Unsure,
}
