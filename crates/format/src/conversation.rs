//! What is kept of the agent's work: conversations, their messages, and scheduled tasks.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{Millis, ProposalId, RunControl, RunId, SkillName};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ConversationState {
    #[default]
    Running,
    /// For a reviewer's decision.
    Waiting,
    Paused,
    Done,
    Stopped,
    Failed,
    /// Its process ended while it ran.
    Interrupted,
}

impl ConversationState {
    pub fn is_active(self) -> bool {
        matches!(self, Self::Running | Self::Waiting | Self::Paused)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Conversation {
    pub id: i64,
    /// The start of its first message.
    pub title: String,
    pub state: ConversationState,
    /// Those of the agents above it, then its own. It has no right that any of them lacks.
    pub profiles: Vec<SkillName>,
    /// The conversation whose subordinate it is.
    pub parent: Option<i64>,
    /// The scheduled task that started it.
    pub task: Option<i64>,
    /// What a person last asked for.
    pub control: Option<RunControl>,
    /// The proposal that it waits for.
    pub proposal: Option<ProposalId>,
    /// The final answer, or why there is none.
    pub outcome: Option<String>,
    pub steps: u32,
    pub tokens: u64,
    pub started_at: Millis,
    pub updated_at: Millis,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    #[default]
    User,
    Assistant,
    Tool,
    /// From the loop to the model, such as that its reply could not be read.
    Note,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ToolUse {
    pub id: String,
    pub name: String,
    pub args: Value,
    /// What the provider attached and wants back, such as Gemini's thought signature.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    #[ts(skip)]
    pub extra_content: Value,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Message {
    pub id: i64,
    pub at: Millis,
    pub role: Role,
    pub text: String,
    /// The model is still writing it, or the tool still running: `text` is then its progress.
    pub draft: bool,
    /// What an assistant's message asks for.
    pub calls: Vec<ToolUse>,
    #[serde(flatten)]
    #[ts(skip)]
    pub reasoning: Reasoning,
    /// The id of the call that a tool's message answers.
    pub answers: Option<String>,
    pub tool: Option<String>,
    pub failed: bool,
    pub run: Option<RunId>,
    pub proposal: Option<ProposalId>,
    /// MCP image blocks.
    #[ts(type = "Array<{ data: string, mimeType: string }>")]
    pub images: Vec<Value>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ScheduledTask {
    pub id: i64,
    pub name: String,
    pub prompt: String,
    pub profiles: Vec<SkillName>,
    pub cron: Option<String>,
    /// The IANA zone that `cron` is read in.
    pub timezone: String,
    /// For a task with no `cron`.
    pub times: Vec<Millis>,
    pub next_at: Option<Millis>,
    pub runs: u32,
    pub last_conversation: Option<i64>,
    pub created_by: String,
}

/// What a model thought before it answered. Providers want it back in the form that they gave it in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reasoning {
    #[serde(rename = "reasoning", skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(rename = "reasoning_field", skip_serializing_if = "Option::is_none")]
    pub field: Option<ReasoningField>,
    /// OpenRouter's `reasoning_details`.
    #[serde(rename = "reasoning_details", skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<Value>,
    /// Anthropic's blocks, each with the number of other blocks that came before it.
    #[serde(rename = "reasoning_blocks", skip_serializing_if = "Vec::is_empty")]
    pub blocks: Vec<(usize, Value)>,
    /// The provider refused the reasoning of the messages before this one, so that is sent no more.
    #[serde(rename = "reasoning_restarts", skip_serializing_if = "std::ops::Not::not")]
    pub restarts: bool,
}

/// The field that the text came in, where that is not `reasoning_content`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReasoningField {
    Reasoning,
    Thinking,
}

impl Reasoning {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.details.is_empty() && self.blocks.is_empty()
    }

    pub fn text_in(&self, field: Option<ReasoningField>) -> Option<String> {
        (self.field == field && !self.text.is_empty()).then(|| self.text.clone())
    }
}
