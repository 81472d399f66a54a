//! Calls that wait for a person before they change anything.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{Effect, Millis, RunId};

/// Whether a tool's calls wait for a person.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Ask {
    #[default]
    Off,
    Always,
    /// Until a person has allowed so many more.
    Calls(u32),
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct HeldCall {
    pub id: i64,
    /// The tool that is marked, which may be one that the run's own tool called.
    pub tool: String,
    pub run: RunId,
    pub caller: String,
    pub args: Value,
    /// What happens if it is allowed.
    pub effects: Vec<Effect>,
    pub ask: Ask,
    /// A reviewer's real call of unapproved code.
    pub is_trial: bool,
    pub asked_at: Millis,
    pub expires_at: Millis,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "answer", rename_all = "snake_case")]
pub enum HeldAnswer {
    Allow,
    /// Allows it, and stops asking about the tool.
    Always,
    Deny {
        #[serde(default)]
        reason: String,
    },
}

impl Ask {
    /// After one more call was allowed.
    pub fn counted_down(self) -> Self {
        match self {
            Self::Calls(left @ 2..) => Self::Calls(left - 1),
            Self::Always => Self::Always,
            Self::Calls(_) | Self::Off => Self::Off,
        }
    }
}
