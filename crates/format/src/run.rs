//! The record of a run, and the entries of the audit and the change table.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{CallResult, Check, Effect, Millis, PermissionKind, ProposalId, TestReport, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RunId(pub i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunKind {
    /// A call of the live version.
    Call,
    /// A call of the live version that changes nothing.
    DryRun,
    /// A proposal's checks.
    Check,
    /// A live tool's checks, run again.
    Test,
    /// A reviewer's call of unapproved code.
    Trial,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunState {
    Running,
    Paused,
    /// For a person to allow or deny what it is about to do.
    Waiting,
    Succeeded,
    Failed,
    Stopped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunControl {
    Pause,
    Resume,
    Stop,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct RunSummary {
    pub id: RunId,
    pub kind: RunKind,
    pub state: RunState,
    pub tool: String,
    pub function: Option<String>,
    pub version: Option<Version>,
    pub proposal: Option<ProposalId>,
    pub caller: String,
    pub started_at: Millis,
    pub seconds: f64,
    /// Bytes.
    pub memory_used: u64,
    pub memory_limit: u64,
    pub error_code: Option<String>,
    /// False if its arguments, result, output and accesses were not kept, or were erased.
    #[serde(default = "recorded_by_default")]
    pub recorded: bool,
    /// How many effects it had. Null for a run from a release that kept none.
    #[serde(default)]
    pub effect_count: Option<u32>,
}

fn recorded_by_default() -> bool {
    true
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct RunDetail {
    #[serde(flatten)]
    pub summary: RunSummary,
    /// Null when the tool's calls are not recorded, or these were too large to keep.
    pub args: Option<Value>,
    pub result: Option<CallResult>,
    /// What it did, or has done so far. Null if that was not recorded.
    pub effects: Option<Vec<Effect>>,
    /// What it read was kept, so it can be replayed.
    pub has_recording: bool,
    /// Null if it changed no file.
    pub revert: Option<RevertState>,
    pub events: Vec<TimedEvent>,
}

/// Whether a run's changes to files can be taken back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RevertState {
    Available,
    Reverted,
    TooLarge,
    /// The old files were never kept, or have been deleted since.
    NotKept,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct TimedEvent {
    /// Seconds since the run started.
    pub at: f64,
    pub event: RunEvent,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum RunEvent {
    /// A phase of the checks began.
    Phase {
        name: String,
    },
    Check {
        check: Check,
    },
    Test {
        test: TestReport,
    },
    Output {
        text: String,
    },
    /// A piece of the result, ahead of the whole.
    Partial {
        text: String,
    },
    Progress {
        fraction: Option<f64>,
        message: String,
    },
    Warning {
        message: String,
    },
    Access {
        access: Access,
    },
    /// An effect as it happens. The list at the end of the run has files by their last state.
    Effect {
        effect: Effect,
    },
    Memory {
        bytes: u64,
    },
    /// How many accesses, and other events, came past the limit and are not listed.
    Omitted {
        accesses: u32,
        events: u32,
    },
    /// The run waits for a person. Only a listener hears this.
    Held {
        id: i64,
        run: RunId,
    },
}

/// Something that a tool asked the host for, and the host's answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Access {
    pub kind: PermissionKind,
    pub target: String,
    pub allowed: bool,
    /// The manifest line that allows it, or would.
    pub manifest_line: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct AuditEntry {
    pub seq: i64,
    pub at: Millis,
    /// `person:NAME`, `agent:NAME`, `tool:NAME`, `policy:RULE` or `toolcrib`.
    pub actor: String,
    /// The word of an [`AuditAction`]. It is text here, so that an entry that was tampered with can still be shown.
    pub action: String,
    pub subject: String,
    pub detail: Value,
    pub hash: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AuditAction {
    Propose,
    Approve,
    Reject,
    RequestChanges,
    Reopen,
    AcceptIdea,
    Undo,
    Withdraw,
    Waive,
    Rollback,
    Enable,
    Disable,
    Remove,
    /// Content was erased. Its `redacted` vouches for the earlier entries that were rewritten.
    Erase,
    Grant,
    Revoke,
    Call,
    Trial,
    /// A tool was refused something.
    Deny,
    /// A person answered a held call.
    AllowCall,
    DenyCall,
    Revert,
    Rate,
    /// An edit in a tool's folder was moved aside.
    Displace,
    Notify,
    Setting,
    Secret,
    Restore,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct AuditVerdict {
    pub ok: bool,
    pub entries: i64,
    /// The newest hash. Kept elsewhere, it also shows a chain that was rewritten whole.
    pub head: String,
    pub first_broken: Option<i64>,
    pub reason: Option<String>,
}

/// A write by any process.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Change {
    pub kind: ChangeKind,
    /// The id of the proposal or run, or the skill's name. Empty means any of that kind.
    pub key: String,
}

impl Change {
    /// What a follower that has missed some is told.
    pub fn anything() -> Vec<Self> {
        use ChangeKind::*;
        [Proposal, Tool, Run, Settings, Gap, Rating, Knowledge, Search, Conversation, Task, Held]
            .map(|kind| Self { kind, key: String::new() })
            .to_vec()
    }
}

/// Any of these may come with a new audit entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Proposal,
    Tool,
    Run,
    Settings,
    Gap,
    Rating,
    Knowledge,
    /// The download of the search model, or indexing, moved on.
    Search,
    Conversation,
    /// A scheduled task.
    Task,
    /// A call began to wait for a person, or ceased to.
    Held,
    /// An agent has something to tell the user; the key is its text.
    Notice,
}
