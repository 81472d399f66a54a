//! The one API behind every face of Toolcrib: a module for each use case.
//! This crate never touches the terminal, Tauri or MCP.

mod actor;
mod agent;
pub mod api;
mod audit;
mod authority;
mod background;
mod backup;
mod calls;
mod checking;
mod config;
mod confirmation;
mod connect;
mod demo;
mod desk;
mod doctor;
mod error;
mod files;
mod folders;
mod gaps;
mod generation;
mod git;
mod home;
mod import;
mod knowledge;
mod library;
mod model;
mod profiles;
mod proposals;
mod restore;
mod retention;
mod review;
mod runs;
mod search;
mod secrets;
mod settings;
mod team;
mod tokens;
mod upstream;
pub mod views;

use std::path::PathBuf;
use std::sync::Arc;

pub use actor::{Actor, PolicyRule};
pub use agent::{ToolCalling, Transcript};
pub use calls::Listener;
pub use checking::Checked;
pub use config::Policy;
pub use confirmation::RiskyStep;
pub use connect::Connecting;
pub use desk::{AgentDesk, Answer, Resource};
pub use error::{Error, ErrorCode, Result};
pub use folders::FolderSaves;
pub use gaps::{Creation, CreationLog};
pub use generation::Creating;
pub use home::Options;
pub use import::{FoundSkill, ImportReport, Imported, Refused};
pub use knowledge::{Collection, KnowledgeBackend, KnowledgeEntry, KnowledgeFilter, KnowledgeHit, NewKnowledge};
pub use library::Erased;
pub use model::ModelProvider;
pub use profiles::ProfileView;
pub use restore::Restored;
pub use search::{SearchAnswer, SearchFilter, SearchHit, SearchStatus};
pub use secrets::StoredSecret;
pub use team::{Member, Team};
pub use tokens::{DEFAULT_RATE, NewToken, Token};
pub use toolcrib_checks::sarif;
use toolcrib_format::Places;
pub use toolcrib_sandbox::Control;
use toolcrib_sandbox::Sandbox;
pub use toolcrib_sandbox::run_if_worker;
pub use toolcrib_store::{AuditFilter, RunFilter};
use toolcrib_store::{Db, Store, Tx};
pub use upstream::{NewUpstream, UpstreamView};

/// One library, as a person uses it. An agent gets an [`AgentDesk`].
#[derive(Clone)]
pub struct Workbench {
    shared: Arc<Shared>,
    actor: Actor,
    /// Whether it may decide, and see other callers' data: a person, or an agent's shell that is trusted.
    has_authority: bool,
    scope: Arc<profiles::Scope>,
}

struct Shared {
    home: home::Home,
    cache: PathBuf,
    places: Places,
    store: Store,
    sandbox: Arc<Sandbox>,
    config: config::ConfigFile,
    programs: calls::Programs,
    catalog: library::Catalog,
    search: search::Search,
    secrets: secrets::SecretCache,
    journal: calls::CallJournal,
    background: background::Background,
    profiles: profiles::Known,
    upstreams: toolcrib_upstream::Connections,
}

/// A runtime whose threads have room for the parsers, which recurse.
pub fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(32 << 20).build()
}

impl Workbench {
    /// Makes the home if it is not there. Starts no work of its own until [`Workbench::start_background`].
    pub fn open(options: Options) -> Result<Self> {
        let profile = options.profile.clone();
        let shell_agent = options.shell_agent.clone();
        let (home, cache, places) = options.locate()?;
        let store = home.open_store()?;
        home.make_private();
        let shared = Shared {
            config: config::ConfigFile::new(home.config()),
            sandbox: Sandbox::new(cache.clone()),
            programs: Default::default(),
            catalog: Default::default(),
            search: Default::default(),
            secrets: Default::default(),
            journal: calls::CallJournal::new(home.lock_path("calls")),
            background: Default::default(),
            profiles: Default::default(),
            upstreams: Default::default(),
            home,
            cache,
            places,
            store,
        };
        let actor = shell_agent.clone().unwrap_or_else(Actor::current_user);
        let mut workbench = Self { shared: Arc::new(shared), actor, has_authority: true, scope: Arc::default() };
        if shell_agent.is_some() {
            workbench.has_authority = workbench.trusts_agent_shells()?;
        }
        let recovered = toolcrib_store::with_lock_timeout(std::time::Duration::from_secs(1), || {
            workbench.audit_interrupted_calls()
        });
        background::note_failure("auditing interrupted calls", recovered);
        workbench.in_profile(profile.as_deref())
    }

    fn acting_as(&self, actor: Actor) -> Self {
        Self { actor, has_authority: false, ..self.clone() }
    }

    fn read<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.shared.store.read(work)
    }

    fn write<T>(&self, work: impl FnOnce(&Tx) -> Result<T>) -> Result<T> {
        self.shared.store.write_durable(work)
    }

    /// A write that outlives a crash of the process, though not a power cut.
    fn write_unsynced<T>(&self, work: impl FnOnce(&Tx) -> Result<T>) -> Result<T> {
        self.shared.store.write_unsynced(work)
    }
}
