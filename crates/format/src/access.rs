//! Who may call a library over HTTP, whose approvals it takes, and where its secrets are kept.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Digest, Millis};

/// A bearer token, of which only the digest is kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Token {
    pub name: String,
    /// Null for the profile that the server was started with.
    pub profile: Option<String>,
    /// Requests.
    pub per_minute: u32,
    pub digest: Digest,
    pub created_at: Millis,
}

/// A teammate whose key is trusted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Member {
    pub name: String,
    /// An Ed25519 public key, in hex.
    pub key: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SecretPlace {
    Keyring,
    /// A file that only its owner reads, on a machine with no keyring.
    File,
}
