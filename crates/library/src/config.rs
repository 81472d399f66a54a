//! `config.toml`: read again when it changes, and edited with its comments kept.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolcrib_format::{document, nearest};
use toolcrib_model::ModelProvider;
use ts_rs::TS;

use crate::files::{Stamp, stamp};
use crate::{Error, ErrorCode, Result, read_whole, replace_file};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Policy {
    #[default]
    Review,
    AutoSafe,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum KnowledgeBackend {
    #[default]
    Embedded,
    Postgres,
    Qdrant,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ToolCalling {
    /// The provider's own.
    #[default]
    Native,
    /// The tools are described in the prompt, and the model writes its calls as JSON.
    Text,
}

/// A text that is empty is not set. A `_secret` setting holds the name of a secret, never its value.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Config {
    pub policy: Policy,
    /// Lets commands in an agent's shell decide, grant and configure, as a person's do.
    pub trust_agent_shells: bool,
    /// How long a held call waits for a person's answer.
    pub ask_timeout_s: NonZeroU32,
    /// Lets a held call be answered in the chat of a client that offers elicitation.
    pub ask_in_chat: bool,
    /// Tools that `run_code` may call although they reach a host, the model or a revealed secret.
    pub run_code_tools: Vec<String>,
    /// The proxy for tools' requests, in place of those that the environment names.
    pub proxy: String,
    /// The memory that all calls of one process may hold together.
    pub memory_budget_mb: NonZeroU32,
    /// Recorded calls are kept for this many days, and at most this many per tool.
    pub retention_days: u32,
    pub retention_runs: u32,
    /// How many revisions one agent may file in a minute.
    pub proposals_per_minute: NonZeroU32,
    /// Folders whose skills are the user's own work, and go live on save if they pass the checks.
    pub own_folders: Vec<PathBuf>,
    /// A BERT model's name on the Hugging Face hub, an absolute folder, or `none`.
    pub search_model: String,
    /// A cross-encoder, named in the same way.
    pub rerank_model: String,
    /// A server with OpenAI's `/embeddings`, which then replaces `search_model`.
    pub embeddings_url: String,
    pub embeddings_model: String,
    pub embeddings_secret: String,
    pub knowledge_backend: KnowledgeBackend,
    pub knowledge_url: String,
    pub knowledge_secret: String,
    pub model_provider: ModelProvider,
    /// By default the provider's own.
    pub model_url: String,
    pub model_name: String,
    pub model_secret: String,
    pub model_timeout_s: NonZeroU32,
    pub model_max_tokens: NonZeroU32,
    /// How often the model may mend an answer, up to 10.
    pub model_repairs: u32,
    pub agent_tool_calling: ToolCalling,
    /// For one turn of a conversation, with its subordinates. Time spent paused or waiting for a reviewer does not count.
    pub agent_max_steps: NonZeroU32,
    pub agent_max_seconds: NonZeroU32,
    pub agent_max_tokens: NonZeroU32,
    /// A longer history is trimmed to about this.
    pub agent_context_tokens: NonZeroU32,
    /// Environment variables that every approved tool gets, such as a service's address. Not for secrets.
    pub variables: BTreeMap<String, String>,
    /// Other programs' folders, in which the approved skills are kept.
    pub skill_mirrors: Vec<PathBuf>,
    /// The git remote that `sync` shares the library through.
    pub team_remote: String,
    /// Nobody approves what they or their own agents wrote.
    pub team_needs_second_person: bool,
    /// New versions are sent as branches, for review in pull requests, and taken from the branch that the merge job signs.
    pub team_pull_requests: bool,
    /// How often the window and servers sync by themselves; 0 is never.
    pub team_sync_minutes: u32,
    /// The keys that the file holds.
    #[serde(skip)]
    pub(crate) written_keys: Vec<String>,
    /// A complaint for each of them that is no setting, and so may be a setting that was misspelt.
    #[serde(skip)]
    pub unknown_keys: Vec<String>,
}

impl Default for Config {
    fn default() -> Self {
        let positive = |number| NonZeroU32::new(number).unwrap_or(NonZeroU32::MIN);
        Self {
            policy: Policy::Review,
            trust_agent_shells: false,
            ask_timeout_s: positive(3600),
            ask_in_chat: false,
            run_code_tools: Vec::new(),
            proxy: String::new(),
            memory_budget_mb: positive(toolcrib_format::Limits::SHARED_MEMORY_MB),
            retention_days: 30,
            retention_runs: 1000,
            proposals_per_minute: positive(30),
            own_folders: Vec::new(),
            search_model: "sentence-transformers/all-MiniLM-L6-v2".to_owned(),
            rerank_model: String::new(),
            embeddings_url: String::new(),
            embeddings_model: String::new(),
            embeddings_secret: String::new(),
            knowledge_backend: KnowledgeBackend::Embedded,
            knowledge_url: String::new(),
            knowledge_secret: String::new(),
            model_provider: ModelProvider::None,
            model_url: String::new(),
            model_name: String::new(),
            model_secret: String::new(),
            model_timeout_s: positive(300),
            model_max_tokens: positive(8192),
            model_repairs: 3,
            agent_tool_calling: ToolCalling::Native,
            agent_max_steps: positive(40),
            agent_max_seconds: positive(1800),
            agent_max_tokens: positive(1_000_000),
            agent_context_tokens: positive(32_000),
            variables: BTreeMap::new(),
            skill_mirrors: Vec::new(),
            team_remote: String::new(),
            team_needs_second_person: false,
            team_pull_requests: false,
            team_sync_minutes: 0,
            written_keys: Vec::new(),
            unknown_keys: Vec::new(),
        }
    }
}

impl Config {
    pub fn goes_by_keyword(&self) -> bool {
        self.embeddings_url.is_empty() && matches!(self.search_model.as_str(), "" | "none")
    }

    pub fn get(&self, key: &str) -> Result<Value> {
        if let Some(name) = key.strip_prefix("variables.") {
            return Ok(self.variables.get(name).cloned().unwrap_or_default().into());
        }
        let all = serde_json::to_value(self)?;
        all.get(key).cloned().ok_or_else(|| {
            let keys: Vec<&str> = all.as_object().into_iter().flat_map(|all| all.keys()).map(String::as_str).collect();
            let hint = nearest(key, keys.iter().copied())
                .first()
                .map_or(format!("The settings are: {}.", keys.join(", ")), |near| format!("Did you mean {near}?"));
            Error::new(ErrorCode::NotFound, format!("there is no setting {key:?}")).hint(hint)
        })
    }
}

pub(crate) struct ConfigFile {
    path: PathBuf,
    read: Mutex<Option<(Stamp, Arc<Config>)>>,
}

impl ConfigFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, read: Mutex::default() }
    }

    fn text(&self) -> Result<String> {
        match read_whole(&self.path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(String::new()),
            read => Ok(document::decode(&read.map_err(Error::at(&self.path))?)
                .map_err(|problem| Error::from(problem).in_file(&self.path))?
                .into_owned()),
        }
    }

    fn invalid(&self, error: impl ToString) -> Error {
        Error::new(ErrorCode::InvalidInput, error.to_string().trim_end()).in_file(&self.path)
    }

    pub fn load(&self) -> Result<Arc<Config>> {
        let stamp = stamp(&self.path)?;
        let mut read = self.read.lock();
        if let Some((_, config)) = read.as_ref().filter(|(known, _)| *known == stamp) {
            return Ok(config.clone());
        }
        let text = self.text()?;
        let file: toml_edit::DocumentMut = text.parse().map_err(|error| self.invalid(error))?;
        let mut config: Config = toml_edit::de::from_str(&text).map_err(|error| self.invalid(error))?;
        config.written_keys = file.iter().map(|(key, _)| key.to_owned()).collect();
        // Only a warning, since a later release may have written it.
        for unknown in file.iter().filter_map(|(key, _)| Config::default().get(key).err()) {
            let complaint = format!("{} No run is deleted until that is mended.", unknown.in_file(&self.path));
            tracing::warn!("{complaint}");
            config.unknown_keys.push(complaint);
        }
        let config = Arc::new(config);
        *read = Some((stamp, config.clone()));
        Ok(config)
    }

    /// Checks the value, and writes it.
    pub fn set(&self, key: &str, value: &Value) -> Result<()> {
        Config::default().get(key)?;
        document::typed::<Config>(serde_json::json!({key: value}))?;
        let mut file: toml_edit::DocumentMut = self.text()?.parse().map_err(|error| self.invalid(error))?;
        let mut written =
            value.serialize(toml_edit::ser::ValueSerializer::new()).map_err(|error| self.invalid(error))?;
        if let Some(old) = file.get(key).and_then(toml_edit::Item::as_value) {
            *written.decor_mut() = old.decor().clone();
        }
        file[key] = written.into();
        replace_file(&self.path, file.to_string().as_bytes(), true)?;
        *self.read.lock() = None;
        Ok(())
    }
}
