//! The library's SQLite file, which every Toolcrib process shares.
//! This crate keeps records. It decides nothing.

mod access;
mod audit;
mod bundles;
mod changes;
mod checkpoints;
mod chunks;
mod columns;
mod connection;
mod conversations;
mod erasure;
mod folders;
mod gaps;
mod held;
mod kept_results;
mod learning;
pub mod notes;
mod proposals;
mod run_changes;
mod runs;
mod sources;
mod team;
mod tool_state;
mod tools;
mod usage;
mod waiting;

use std::path::PathBuf;

pub use access::SecretIndex;
pub use audit::AuditFilter;
pub use connection::{Db, Store, Tx};
pub use conversations::state_owner;
pub use erasure::MaskedRows;
pub use folders::FolderState;
pub use held::HeldRow;
pub use notes::Retention;
pub use proposals::{ProposalRow, QueueRow, Revision};
pub use runs::{RecordedCall, RunFilter};
pub use sources::ContextTools;
pub use team::TeamState;
pub use tools::{LiveTool, Overrides, VersionRow};
pub use usage::UsageRow;
pub use waiting::{blocking, with_lock_timeout};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{path} was written by a newer Toolcrib (format {found}; this one reads up to {known})")]
    Newer { path: PathBuf, found: usize, known: usize },
    #[error("the library's database is damaged: {0}")]
    Damaged(String),
    #[error("the library's database is locked by another program")]
    Busy,
    #[error("the library's database failed: {0}")]
    Sqlite(#[source] rusqlite::Error),
    #[error("the library's database could not be migrated: {0}")]
    Migration(#[from] rusqlite_migration::Error),
    #[error("the library's database could not be migrated: {0}")]
    Lock(#[from] std::io::Error),
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(rusqlite::ErrorCode::DatabaseCorrupt | rusqlite::ErrorCode::NotADatabase) => {
                Self::Damaged(error.to_string())
            }
            Some(rusqlite::ErrorCode::DatabaseBusy) => Self::Busy,
            _ => Self::Sqlite(error),
        }
    }
}

pub fn now() -> toolcrib_format::Millis {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as i64)
}
