//! Something that went wrong while nobody was waiting for it, or is set wrongly, and is still so.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum NoticeKind {
    /// An edit in a watched folder was refused, or an approval moved it aside.
    Folder,
    /// A followed `context.yaml` or an entry of it was refused, or it lost an entry.
    Context,
    /// A skill could not be kept in a client's folder.
    Mirror,
    Sync,
    Secret,
    Profile,
    Setting,
    /// A scheduled task could not be started.
    Task,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Notice {
    pub kind: NoticeKind,
    /// The path, address or name that it is about.
    pub subject: String,
    pub message: String,
}
