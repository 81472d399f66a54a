//! Errors with a code that a face can act on, and a hint for the person.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use toolcrib_format::{CallError, Problem, codes};
use ts_rs::TS;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "ApiError")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    pub hint: Option<String>,
    #[serde(skip)]
    pub source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ErrorCode {
    NotFound,
    InvalidInput,
    WrongState,
    DigestMismatch,
    Stale,
    RateLimited,
    Refused,
    /// The step destroys something, or has a real effect. The message says what, for a person to confirm.
    NeedsConfirmation,
    /// A person has to sign in to a server or a provider.
    NeedsSignIn,
    /// A server or a model that the settings name did not do its part.
    Unavailable,
    Storage,
    Io,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: None, source: None }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// An error with the message of `source`, which it keeps.
    pub fn caused_by(code: ErrorCode, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self { code, message: source.to_string(), hint: None, source: Some(Arc::new(source)) }
    }

    /// Whether it gave up waiting for another's lock on the database.
    pub fn is_busy(&self) -> bool {
        matches!(self.source.as_ref().and_then(|source| source.downcast_ref()), Some(toolcrib_store::Error::Busy))
    }

    pub fn in_file(self, path: &Path) -> Self {
        Self { message: format!("{}: {}", path.display(), self.message), ..self }
    }

    /// For `map_err`: names the file that the system's error is about.
    pub fn at(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |error| Self::from(error).in_file(path)
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.message.trim_end_matches('.'))?;
        self.hint.iter().try_for_each(|hint| write!(f, ". {hint}"))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.source.as_deref().map(|source| source as _)
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::new(ErrorCode::InvalidInput, problem.to_string())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        let code = if error.kind() == std::io::ErrorKind::NotFound { ErrorCode::NotFound } else { ErrorCode::Io };
        Self::caused_by(code, error)
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::caused_by(ErrorCode::InvalidInput, error)
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::new(ErrorCode::Io, format!("Toolcrib failed: {error}"))
    }
}

impl From<toolcrib_store::Error> for Error {
    fn from(error: toolcrib_store::Error) -> Self {
        let hint = match error {
            toolcrib_store::Error::Newer { .. } => Some("Update Toolcrib. The library was not touched."),
            toolcrib_store::Error::Damaged(_) => Some(
                "Run `toolcrib restore BACKUP`; or move library.db away, and the folders in skills/ come back as \
                 proposals.",
            ),
            _ => None,
        };
        Self { hint: hint.map(str::to_owned), ..Self::caused_by(ErrorCode::Storage, error) }
    }
}

impl From<toolcrib_http::Error> for Error {
    fn from(error: toolcrib_http::Error) -> Self {
        Self::caused_by(ErrorCode::Unavailable, error)
    }
}

impl From<Error> for CallError {
    fn from(error: Error) -> Self {
        let code = match error.code {
            ErrorCode::NotFound => codes::UNKNOWN_TOOL,
            ErrorCode::Unavailable | ErrorCode::NeedsSignIn => codes::BACKEND_CONNECTION_FAILED,
            _ => codes::EXECUTION_FAILED,
        };
        Self { suggestion: error.hint, ..Self::new(code, error.message) }
    }
}

impl From<toolcrib_oauth::Error> for Error {
    fn from(error: toolcrib_oauth::Error) -> Self {
        Self::caused_by(ErrorCode::Unavailable, error)
    }
}
