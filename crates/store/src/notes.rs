//! Single values that belong to the whole library. Each has its key and its type here.

use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toolcrib_format::{Digest, Millis, Notice, SkillName};

use crate::columns::{Columns, Json};
use crate::{Db, Result, Tx};

/// The key of a value of type `T`.
pub struct Note<T>(&'static str, PhantomData<T>);

impl<T> Note<T> {
    pub(crate) const fn new(key: &'static str) -> Self {
        Self(key, PhantomData)
    }
}

/// The number and the hash of the audit's last entry.
pub(crate) const AUDIT_HEAD: Note<(i64, String)> = Note::new("audit_head");
/// Set once the library has been connected or served to an agent.
pub const SERVED: Note<bool> = Note::new("served");
/// Set once the welcome screen was dismissed.
pub const WELCOMED: Note<bool> = Note::new("welcomed");
/// The failures of unattended work that has not succeeded since, oldest first.
pub const FAILURES: Note<Vec<Notice>> = Note::new("failures");
/// The limits that were last in force.
pub const RETENTION: Note<Retention> = Note::new("retention");
/// Collections whose last entry was deleted. A backend lists only those that hold something.
pub const EMPTIED_COLLECTIONS: Note<BTreeSet<String>> = Note::new("emptied-collections");
/// When a sync last ended well.
pub const TEAM_SYNCED: Note<Millis> = Note::new("team-synced");
/// When a process last began a sync by itself.
pub const TEAM_TRIED: Note<Millis> = Note::new("team-tried");
/// Whether the team required a second approver at the last sync.
pub const TEAM_RULE: Note<bool> = Note::new("team-rule");
/// By skill, what was last sent for review in a pull request.
pub const TEAM_BRANCHES: Note<BTreeMap<SkillName, SentBranch>> = Note::new("team-branches");
/// By its setting, the provider that was last left.
pub const LAST_PROVIDERS: Note<BTreeMap<String, serde_json::Value>> = Note::new("last-providers");
/// Set with the first token, so that an empty list says that all were removed.
pub const HAD_TOKENS: Note<bool> = Note::new("had-tokens");
/// The same for trusted keys.
pub const HAD_TRUSTED_KEYS: Note<bool> = Note::new("had-trusted-keys");

/// A version of a skill that was pushed as a branch.
#[derive(Clone, Serialize, Deserialize)]
pub struct SentBranch {
    pub remote: String,
    pub branch: String,
    pub digest: Digest,
    /// The team's version when the branch was started.
    pub base: Option<Digest>,
}

/// How long recorded calls are kept.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Retention {
    pub days: u32,
    /// For each tool.
    pub runs: u32,
}

impl Retention {
    /// Runs that started before this are no longer kept.
    pub fn expiry(self) -> Millis {
        crate::now() - i64::from(self.days) * 86_400_000
    }
}

impl Db<'_> {
    pub fn note<T: DeserializeOwned>(&self, note: Note<T>) -> Result<Option<T>> {
        self.one("SELECT value FROM notes WHERE key = ?", [note.0], |row| row.json(0))
    }
}

impl Tx<'_> {
    pub fn set_note<T: Serialize>(&self, note: Note<T>, value: &T) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", (note.0, Json(value))).map(drop)
    }
}
