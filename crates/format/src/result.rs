//! What every call gives back, whichever face made it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::Version;

/// The error codes that Toolcrib itself gives. A tool may raise others.
pub mod codes {
    pub const BACKEND_CONNECTION_FAILED: &str = "BACKEND_CONNECTION_FAILED";
    pub const CANCELLED: &str = "CANCELLED";

    pub const DATA_FORMAT_ERROR: &str = "DATA_FORMAT_ERROR";
    pub const EXECUTION_FAILED: &str = "EXECUTION_FAILED";
    /// Someone else changed a file that the call was changing, so none of its changes were applied.
    pub const FILE_CONFLICT: &str = "FILE_CONFLICT";
    pub const FILE_ERROR: &str = "FILE_ERROR";
    pub const FILE_NOT_FOUND: &str = "FILE_NOT_FOUND";
    /// Only in the audit: the process ended during the call.
    pub const INTERRUPTED: &str = "INTERRUPTED";
    pub const INVALID_INPUT: &str = "INVALID_INPUT";
    pub const INVALID_TYPE: &str = "INVALID_TYPE";
    pub const MISSING_PARAMETER: &str = "MISSING_PARAMETER";
    pub const OUT_OF_MEMORY: &str = "OUT_OF_MEMORY";
    pub const OUT_OF_RANGE: &str = "OUT_OF_RANGE";
    pub const PERMISSION_DENIED: &str = "PERMISSION_DENIED";
    pub const STATE_CONFLICT: &str = "STATE_CONFLICT";
    pub const TIMEOUT: &str = "TIMEOUT";
    pub const TLS_ERROR: &str = "TLS_ERROR";
    pub const UNKNOWN_TOOL: &str = "UNKNOWN_TOOL";
    pub const VALIDATION_FAILED: &str = "VALIDATION_FAILED";
    /// The call waits for a person, and goes on. `details.run` is for `get_run`.
    pub const WAITING: &str = "WAITING";
    pub const WEBSOCKET_ERROR: &str = "WEBSOCKET_ERROR";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Success,
    /// A result, with warnings.
    Partial,
    Error,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct CallError {
    pub code: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parameter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed_range: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub traceback: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

impl CallError {
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.to_owned(), message: message.into(), ..Self::default() }
    }

    pub fn suggest(mut self, suggestion: impl Into<String>) -> Self {
        self.suggestion = Some(suggestion.into());
        self
    }
}

impl std::fmt::Display for CallError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.code, self.message)?;
        self.suggestion.iter().try_for_each(|suggestion| write!(f, " ({suggestion})"))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct CallResult {
    pub status: Status,
    pub result: Value,
    pub warnings: Vec<String>,
    /// Seconds.
    pub execution_time: f64,
    /// Bytes.
    pub memory_used: u64,
    pub tool_version: Option<Version>,
    pub error: Option<CallError>,
    /// What the tool printed or logged.
    pub logs: String,
    /// Data that the tool gave beside its result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub additional: Option<Value>,
    /// The tool asks the agent's loop to end, with this result as its answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub break_loop: Option<bool>,
    /// It is the answer to an earlier call, which the tool asked to have kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub cached: Option<bool>,
}

impl CallResult {
    pub fn new(answer: Result<Value, CallError>, warnings: Vec<String>) -> Self {
        let (status, result, error) = match answer {
            Ok(value) if warnings.is_empty() => (Status::Success, value, None),
            Ok(value) => (Status::Partial, value, None),
            Err(error) => (Status::Error, Value::Null, Some(error)),
        };
        Self {
            status,
            result,
            warnings,
            execution_time: 0.0,
            memory_used: 0,
            tool_version: None,
            error,
            logs: String::new(),
            additional: None,
            break_loop: None,
            cached: None,
        }
    }

    /// The schema of the whole result of a function that has this `returns`. Clients refuse an answer that misses it,
    /// so it leaves out what their validators and ours might judge differently.
    pub fn schema(returns: &Value) -> Value {
        fn loosen(schema: &mut Value) {
            const KEPT: [&str; 6] = ["type", "description", "title", "properties", "items", "required"];
            match schema {
                Value::Object(rules) if !rules.contains_key("prefixItems") => {
                    rules.retain(|key, _| KEPT.contains(&key.as_str()))
                }
                _ => *schema = json!({}),
            }
            if crate::schema::types(schema).contains(&"array") && !schema["items"].is_object() {
                schema["items"] = json!({});
            }
            crate::schema::each_subschema(schema, &mut |_, inner| loosen(inner));
        }
        let mut result = returns.clone();
        loosen(&mut result);
        json!({
            "type": "object",
            "properties": {"status": {"type": "string"}, "result": {"anyOf": [result, {"type": "null"}]}},
            "required": ["status", "result"],
        })
    }

    pub fn code(&self) -> Option<&str> {
        self.error.as_ref().map(|error| error.code.as_str())
    }
}

impl From<CallError> for CallResult {
    fn from(error: CallError) -> Self {
        Self::new(Err(error), Vec::new())
    }
}
