//! A call of a built-in tool, once its arguments have passed the schema in `built_in.yaml` and got its defaults.

use serde::{Deserialize, Serialize};
use toolcrib_format::schema::Integer;

#[derive(Deserialize)]
#[serde(tag = "function", content = "args", rename_all = "snake_case")]
pub(crate) enum BuiltInCall {
    Response { text: String },
    CodeExecutionTool(SessionRequest),
    Input(SessionRequest),
    CallSubordinate(Subordinate),
    ListTasks {},
    ShowTask { id: Integer },
    CreateScheduledTask(NewTask),
    RunTask { id: Integer },
    WaitForTask { id: Integer, wait_s: f64 },
    DeleteScheduledTask { id: Integer },
    NotifyUser { title: Option<String>, message: String },
    Wait(Wait),
    BehaviourAdjustment { adjustments: String, replace: bool },
    Unknown { name: String },
}

#[derive(Deserialize)]
pub(crate) struct SessionRequest {
    /// What to run or do. The tool `input` has no such argument.
    #[serde(default, rename = "runtime")]
    pub action: SessionAction,
    #[serde(default)]
    pub code: String,
    #[serde(default)]
    pub keyboard: String,
    pub session: Integer,
    #[serde(default)]
    pub reset: bool,
    pub wait_s: f64,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SessionAction {
    Python,
    #[serde(alias = "nodejs")]
    Javascript,
    Shell,
    Terminal,
    Output,
    Reset,
    #[default]
    Input,
}

#[derive(Deserialize)]
pub(crate) struct Subordinate {
    pub message: String,
    pub profile: Option<String>,
    pub conversation: Option<Integer>,
}

#[derive(Deserialize)]
pub(crate) struct NewTask {
    pub name: String,
    pub prompt: String,
    pub cron: Option<String>,
    pub at: Option<String>,
    pub times: Option<Vec<String>>,
    pub timezone: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Wait {
    pub seconds: f64,
    pub minutes: f64,
    pub hours: f64,
    pub until: Option<String>,
}
