//! What a call did beyond its answer, as the host saw it.

mod body;
mod compare;
mod expected;

use std::collections::BTreeMap;

pub use body::{CONNECTION_HEADERS, is_safe_method, methods_in_body, replace_bytes, stated_methods};
pub use compare::{EffectDifference, comparable, differences};
pub(crate) use expected::check_expected;
pub use expected::{assertion, unmet_expectation};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::document::{brief, clip};
use crate::{Digest, Mask};

/// A text or a value beyond this many bytes is given by its size and its digest.
pub const SHOWN_BYTES: usize = 32 << 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Effect {
    /// One HTTP request. Each redirect that is followed is another.
    Request {
        method: String,
        url: String,
        /// Those that the tool set, in lower case. A secret stands as its placeholder.
        headers: BTreeMap<String, String>,
        /// JSON and forms by value, other text as it is, and null for none.
        body: Value,
        /// Null if nothing answered.
        status: Option<u16>,
    },
    Create {
        path: String,
        #[serde(flatten)]
        content: FileContent,
    },
    Change {
        path: String,
        /// What it holds afterwards.
        #[serde(flatten)]
        content: FileContent,
        /// Unified, where both sides are known and are text.
        diff: Option<String>,
    },
    Delete {
        path: String,
        /// What it held.
        #[serde(flatten)]
        content: FileContent,
    },
    Rename {
        path: String,
        to: String,
    },
    /// A WebSocket, with the messages that were sent on it; or a TCP connection to `host:port`, whose bytes are not seen.
    Connect {
        address: String,
        sent: Vec<Value>,
    },
    /// A call of another tool, with what that did.
    Call {
        tool: String,
        args: Value,
        effects: Vec<Effect>,
    },
    /// The last write to a key. `shared` state is the conversation's.
    State {
        key: String,
        value: Value,
        deleted: bool,
        shared: bool,
    },
    /// A text that was added to a collection, or the id of an entry that was deleted.
    Knowledge {
        collection: String,
        added: Value,
        deleted: Option<String>,
    },
    /// A question to the language model.
    Model {
        prompt: Value,
    },
    /// Effects beyond the journal's limit. The digest covers them all.
    More {
        count: u32,
        digest: String,
    },
    /// Something that the host could not watch.
    Unseen {
        what: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct FileContent {
    pub folder: bool,
    pub size: u64,
    /// Null if the file was not read.
    pub digest: Option<String>,
    /// Null unless it is short, is text, and holds no credentials.
    pub text: Option<String>,
}

/// The effects of one call that was made on fixtures.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct CallEffects {
    pub function: String,
    pub args: Value,
    /// It is the call that the agent means to make, and not an example.
    pub is_request: bool,
    /// The returned value, or `{"error": CODE, "message": ...}`.
    pub answer: Value,
    pub effects: Vec<Effect>,
    /// The example has `effects` of its own, which these were held to.
    pub asserted: bool,
    /// What it reached for that no fixture stands in for. A real call may go on from there.
    pub missing_fixture: Option<String>,
}

/// A call on which two versions do different things.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ChangedEffects {
    pub function: String,
    pub args: Value,
    pub before: Vec<Effect>,
    pub after: Vec<Effect>,
    /// Empty if only their order differs.
    pub differences: Vec<EffectDifference>,
    pub source: crate::InputSource,
    /// It is a recorded call, or was made from one. Only a person is shown it.
    pub private: bool,
}

pub fn short_digest(bytes: &[u8]) -> String {
    Digest::of(bytes).short().to_owned()
}

/// Stands in for content that is too long, or is not text.
fn stand_in(bytes: &[u8]) -> Value {
    format!("({} bytes, digest {})", bytes.len(), short_digest(bytes)).into()
}

/// The same value, or its stand-in if it is over `limit` bytes.
fn within(mut value: Value, limit: usize) -> Value {
    if value.to_string().len() <= limit {
        return value;
    }
    value.sort_all_objects();
    stand_in(value.to_string().as_bytes())
}

/// A value as an effect holds it.
pub fn shown_value(value: Value) -> Value {
    within(value, SHOWN_BYTES)
}

fn is_websocket(address: &str) -> bool {
    address.contains("://")
}

/// Takes the staged changes to files out of a list, those of the calls in it too, and answers with their paths.
pub fn remove_staged_changes(effects: &mut Vec<Effect>) -> Vec<String> {
    let direct: Vec<String> = effects.iter().filter_map(Effect::directly_written).map(str::to_owned).collect();
    let mut paths = Vec::new();
    effects.retain_mut(|effect| {
        if let Effect::Call { effects, .. } = effect {
            paths.extend(remove_staged_changes(effects));
        }
        let is_staged = |path: &&str| direct.iter().all(|folder| crate::Places::within(path, folder).is_none());
        let staged = effect.path().filter(is_staged).map(str::to_owned);
        let stays = staged.is_none();
        paths.extend(staged);
        stays
    });
    paths
}

/// The effects that putting files back does not take back, those of calls too.
pub fn irreversible(effects: &[Effect]) -> Vec<Effect> {
    let own = |effect: &Effect| match effect {
        Effect::Call { effects, .. } => irreversible(effects),
        Effect::Unseen { .. } => vec![effect.clone()],
        Effect::More { .. } => Vec::new(),
        _ => Vec::from_iter((effect.changes_something() && effect.path().is_none()).then(|| effect.clone())),
    };
    effects.iter().flat_map(own).collect()
}

const DIRECT_WRITE: &str = "its writes are neither staged nor revertible in ";

impl Effect {
    /// Says that a call writes straight to this file or folder.
    pub fn direct_write(path: &str) -> Self {
        Self::Unseen { what: format!("{DIRECT_WRITE}{path}") }
    }

    fn directly_written(&self) -> Option<&str> {
        if let Self::Unseen { what } = self { what.strip_prefix(DIRECT_WRITE) } else { None }
    }

    /// Whether it changes anything, here or elsewhere. A request that only reads does not.
    pub fn changes_something(&self) -> bool {
        match self {
            Self::Request { method, url, headers, .. } => {
                !stated_methods(method, url, headers.iter()).iter().all(|method| is_safe_method(method))
            }
            Self::Connect { address, sent } => !is_websocket(address) || !sent.is_empty(),
            Self::Call { effects, .. } => effects.iter().any(Self::changes_something),
            Self::Model { .. } | Self::Unseen { .. } => false,
            _ => true,
        }
    }

    /// The file that it makes, changes, deletes or renames.
    pub fn path(&self) -> Option<&str> {
        match self {
            Self::Create { path, .. }
            | Self::Change { path, .. }
            | Self::Delete { path, .. }
            | Self::Rename { path, .. } => Some(path),
            _ => None,
        }
    }

    /// Leaves only what names it, and digests of the rest.
    pub fn abridge(&mut self) {
        const SHORT: usize = 200;
        match self {
            Self::Request { body: value, .. }
            | Self::State { value, .. }
            | Self::Knowledge { added: value, .. }
            | Self::Model { prompt: value } => *value = within(value.take(), SHORT),
            Self::Create { content, .. } | Self::Delete { content, .. } => content.text = None,
            Self::Change { content, diff, .. } => (content.text, *diff) = (None, None),
            Self::Connect { sent, .. } => sent.iter_mut().for_each(|message| *message = within(message.take(), SHORT)),
            Self::Call { args, effects, .. } => {
                *args = within(args.take(), SHORT);
                effects.iter_mut().for_each(Self::abridge);
            }
            Self::Rename { .. } | Self::More { .. } | Self::Unseen { .. } => {}
        }
    }
}

/// In a few words, such as `POST https://tracker/tickets` or `deletes logs/a.tmp`.
impl std::fmt::Display for Effect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let short = |path: &str| clip(path.strip_prefix("$PROJECT/").unwrap_or(path), 200);
        let slash = |content: &FileContent| if content.folder { "/" } else { "" };
        match self {
            Self::Request { method, url, .. } => write!(f, "{method} {}", clip(url, 200)),
            Self::Create { path, content } => write!(f, "creates {}{}", short(path), slash(content)),
            Self::Change { path, .. } => write!(f, "changes {}", short(path)),
            Self::Delete { path, content } => write!(f, "deletes {}{}", short(path), slash(content)),
            Self::Rename { path, to } => write!(f, "renames {} to {}", short(path), short(to)),
            Self::Connect { address, .. } if is_websocket(address) => {
                write!(f, "opens a WebSocket to {}", clip(address, 200))
            }
            Self::Connect { address, .. } => write!(f, "connects to {}", clip(address, 200)),
            Self::Call { tool, args, .. } => write!(f, "calls {tool} {}", brief(args)),
            Self::State { key, deleted: true, .. } => write!(f, "deletes its state {}", clip(key, 100)),
            Self::State { key, .. } => write!(f, "sets its state {}", clip(key, 100)),
            Self::Knowledge { collection, deleted: None, .. } => write!(f, "adds to the collection {collection}"),
            Self::Knowledge { collection, .. } => write!(f, "deletes from the collection {collection}"),
            Self::Model { .. } => f.write_str("asks the model"),
            Self::More { count, .. } => write!(f, "and {count} more, which are not listed"),
            Self::Unseen { what } if self.directly_written().is_some() => f.write_str(what),
            Self::Unseen { what } => write!(f, "not seen: {what}"),
        }
    }
}

impl Mask for Effect {
    fn mask(&mut self, mask: &dyn Fn(&mut String)) {
        let parts: &mut [&mut dyn Mask] = match self {
            Self::Request { method, url, headers, body, status: _ } => &mut [method, url, headers, body],
            Self::Create { path, content } | Self::Delete { path, content } => &mut [path, &mut content.text],
            Self::Change { path, content, diff } => &mut [path, &mut content.text, diff],
            Self::Rename { path, to } => &mut [path, to],
            Self::Connect { address, sent } => &mut [address, sent],
            Self::Call { tool: _, args, effects } => &mut [args, effects],
            Self::State { key, value, .. } => &mut [key, value],
            Self::Knowledge { collection: _, added, deleted } => &mut [added, deleted],
            Self::Model { prompt } => &mut [prompt],
            Self::More { .. } | Self::Unseen { .. } => &mut [],
        };
        parts.iter_mut().for_each(|part| part.mask(mask));
    }
}
