//! What the sandbox is asked to do, what it may ask of its caller, and what it answers.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use toolcrib_format::{
    Access, CallError, CallResult, Effect, Fixtures, KnowledgeStore, Limits, Permissions, Places, Recording, RunEvent,
    Upstream, codes,
};

use crate::{Control, Program};

#[derive(Clone)]
pub struct Job {
    pub program: Arc<Program>,
    pub task: Task,
    pub limits: Limits,
    pub permissions: Permissions,
    pub world: World,
    /// Where a real call's changes to files wait. With none, only a native tool can write, and does so directly.
    pub transaction: Option<toolcrib_staging::Transaction>,
    pub coverage: bool,
    /// Keeps what a real call reads, for replays.
    pub record: bool,
    pub fixed_clock: Option<FixedClock>,
    pub services: Arc<dyn Services>,
    pub control: Control,
    /// How many jobs wait for this one in the sandbox: 0, but for an undo step or isolated code.
    pub nested: u8,
}

impl Job {
    /// Passes the gate with an effect that cannot be staged.
    pub(crate) async fn permit(&self, effect: &Effect) -> Result<(), CallError> {
        if !self.services.is_guarded() {
            return Ok(());
        }
        let permitted = self.services.permit(vec![effect.clone()], &self.control).await;
        self.end_if_halted().await.and(permitted)
    }

    /// Lets whatever supervises a halted job end it, before its code can catch the error and go on.
    pub(crate) async fn end_if_halted(&self) -> Result<(), CallError> {
        let Some(error) = self.control.halted() else { return Ok(()) };
        tokio::task::yield_now().await;
        Err(error)
    }
}

#[derive(Clone, Debug)]
pub enum Task {
    /// Loads the entry, and describes its functions.
    Load,
    /// `function` is its name in the manifest. The arguments are already validated.
    Call {
        function: String,
        args: Map<String, Value>,
    },
    Tests {
        fail_fast: bool,
    },
}

#[derive(Clone, Debug)]
pub enum World {
    /// No real folder, host or secret.
    Fixtures(Arc<Fixtures>),
    Real {
        places: Places,
        /// Folders that no grant opens, the library's home first. They must be canonical.
        protected: Vec<PathBuf>,
        /// A person allowed this tool to run as a process even where it cannot be confined.
        unconfined: bool,
        /// Where changes to files wait.
        changes: toolcrib_staging::Store,
    },
}

impl World {
    pub fn places(&self) -> Places {
        match self {
            Self::Fixtures(_) => Places::imaginary(),
            Self::Real { places, .. } => places.clone(),
        }
    }
}

/// A set clock and seed, so that two versions can be compared on equal terms. Never used for a real call.
#[derive(Clone, Copy, Debug)]
pub struct FixedClock {
    pub epoch_seconds: u64,
    pub seed: u64,
}

impl FixedClock {
    pub(crate) fn random_bytes(&self) -> Vec<u8> {
        (0..16u64).flat_map(|block| Sha256::digest([self.seed.to_le_bytes(), block.to_le_bytes()].concat())).collect()
    }
}

/// What only the caller can provide. The sandbox checks the permission first.
#[async_trait]
pub trait Services: Send + Sync {
    fn event(&self, event: RunEvent);
    /// Answers with the other tool's result, and with what it did.
    async fn call(&self, name: &str, args: Value, control: Control) -> (CallResult, Vec<Effect>);
    /// Whether [`Services::call`] decides which tools may be called, in place of the permissions.
    fn admits_tools(&self) -> bool {
        false
    }
    /// Whether [`Services::permit`] may refuse, or wait for a person.
    fn is_guarded(&self) -> bool {
        false
    }

    /// Asked before each effect that cannot be staged. A dry run ends here, and a marked tool waits for a person.
    async fn permit(&self, _effects: Vec<Effect>, _control: &Control) -> Result<(), CallError> {
        Ok(())
    }

    /// Whether what it writes to a collection is thrown away.
    fn is_dry_run(&self) -> bool {
        false
    }

    /// The text without the value of any secret.
    fn masked(&self, text: String) -> String {
        text
    }
    /// This and the next three are asked only in the real world.
    async fn knowledge(
        &self,
        _collection: &str,
        _store: Option<&KnowledgeStore>,
        _request: KnowledgeRequest,
    ) -> Result<Value, CallError> {
        not_offered()
    }
    async fn model(&self, _request: ModelRequest) -> Result<Value, CallError> {
        not_offered()
    }
    async fn upstream(
        &self,
        _upstream: &Upstream,
        _function: &str,
        _args: &Map<String, Value>,
    ) -> Result<Value, CallError> {
        not_offered()
    }
    fn secret(&self, _name: &str) -> Result<Option<String>, CallError> {
        not_offered()
    }
    /// Whether it is approved code that no unapproved code has called, which alone may see a secret's value.
    fn may_reveal(&self) -> bool {
        false
    }

    /// The proxy that the settings name for requests.
    fn proxy(&self) -> Result<Option<String>, CallError> {
        Ok(None)
    }

    /// The library's own environment variables, asked only in the real world.
    fn variables(&self) -> Vec<(String, String)> {
        Vec::new()
    }
    /// `shared` state is the conversation's, and any other is the tool's.
    async fn state_get(&self, _shared: bool, _key: &str) -> Result<Option<Value>, CallError> {
        not_offered()
    }
    /// `None` deletes the key.
    fn state_set(&self, _shared: bool, _key: &str, _value: Option<Value>) -> Result<(), CallError> {
        not_offered()
    }
    fn state_keys(&self, _shared: bool) -> Result<Vec<String>, CallError> {
        not_offered()
    }
    /// Who is calling, and with `history` what was said so far.
    fn agent(&self, _history: bool) -> Result<Value, CallError> {
        not_offered()
    }
}

fn not_offered<T>() -> Result<T, CallError> {
    Err(CallError::new(codes::PERMISSION_DENIED, "code that came as an argument has no grants and no state"))
}

/// What a tool asks of a knowledge collection.
#[derive(serde::Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum KnowledgeRequest {
    Add {
        content: String,
        #[serde(rename = "type")]
        kind: Option<String>,
        source_path: Option<String>,
        #[serde(default)]
        tags: Vec<String>,
        chunk_size: Option<usize>,
        overlap: Option<usize>,
    },
    Delete {
        entry: String,
    },
    Count,
    Search {
        query: String,
        limit: Option<usize>,
        #[serde(rename = "type")]
        kind: Option<String>,
        source_path: Option<String>,
        tag: Option<String>,
    },
}

/// What a tool asks the language model.
#[derive(Deserialize)]
pub struct ModelRequest {
    pub prompt: String,
    pub system: Option<String>,
    pub max_tokens: Option<u32>,
    /// MCP blocks.
    pub images: Option<Vec<Value>>,
}

/// What to call if the job fails: a function of the tool's entry file, or another tool.
#[derive(Deserialize)]
pub(crate) struct UndoStep {
    pub function: Option<String>,
    pub tool: Option<String>,
    #[serde(default)]
    pub args: Map<String, Value>,
}

/// What a tool said of its own result.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ResultMetadata {
    pub cache_s: Option<f64>,
    pub additional: Option<Map<String, Value>>,
    pub break_loop: Option<bool>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct FileLines {
    pub lines: Vec<u32>,
    pub hit: Vec<u32>,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub answer: Result<Value, CallError>,
    /// The error is the tool's own `ToolError`, not a crash.
    pub raised: bool,
    pub warnings: Vec<String>,
    pub logs: String,
    pub accesses: Vec<Access>,
    pub effects: Vec<Effect>,
    /// What it read, if the job was to record that.
    pub recording: Option<Recording>,
    /// What it reached for that no fixture stands in for.
    pub missing_fixture: Option<String>,
    pub coverage: BTreeMap<String, FileLines>,
    pub seconds: f64,
    pub memory: u64,
    pub metadata: ResultMetadata,
}

impl From<CallError> for Outcome {
    fn from(error: CallError) -> Self {
        Self::of(Err(error))
    }
}

impl Outcome {
    /// For an answer that no code of a tool gave.
    pub fn of(answer: Result<Value, CallError>) -> Self {
        Self {
            answer,
            raised: true,
            warnings: Vec::new(),
            logs: String::new(),
            accesses: Vec::new(),
            effects: Vec::new(),
            recording: None,
            missing_fixture: None,
            coverage: BTreeMap::new(),
            seconds: 0.0,
            memory: 0,
            metadata: ResultMetadata::default(),
        }
    }
}
