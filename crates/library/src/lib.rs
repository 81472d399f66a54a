//! One library: its home, store, settings, secrets, profiles and live tools, and who is acting on it.
//! This crate runs no tool and checks no proposal.

mod actor;
mod audit;
mod authority;
mod catalog;
mod changes;
mod config;
mod error;
mod failures;
mod files;
mod folders;
mod git;
mod git_revision;
mod grants;
mod held;
mod home;
mod keys;
mod model;
mod paths;
mod profiles;
mod providers;
mod report;
mod retention;
mod revert;
mod secrets;
mod settings;
mod tokens;
mod tools;
mod versions;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use tokio::sync::broadcast;
use toolcrib_format::{Change, Places, SkillName};
use toolcrib_store::{Db, Store, Tx};

use crate::catalog::Catalog;
use crate::config::ConfigFile;
use crate::profiles::ProfileCache;
use crate::secrets::SecretCache;

pub use crate::actor::{Actor, PolicyRule};
pub use crate::authority::{Authority, needs_person};
pub use crate::catalog::{Entries, Entry};
pub use crate::changes::{log_failure, next_change};
pub use crate::config::{Config, KnowledgeBackend, Policy, ToolCalling};
pub use crate::error::{Error, ErrorCode, Result};
pub use crate::failures::replace_notice;
pub use crate::files::{UNFINISHED, is_a_librarys_database, read_bounded, read_whole, replace_file};
pub use crate::folders::FOLDERS_LOCK;
pub use crate::folders::read::{Listing, read_folder, skill_file};
pub use crate::folders::write::{put, write_bundle, write_new_folder};
pub use crate::git::{Purpose, Repository, git_address, is_git_url, without_branch};
pub use crate::git_revision::Revision;
pub use crate::grants::effective_permissions;
pub use crate::held::Question;
pub use crate::home::{Home, Options};
pub use crate::keys::{Signed, SigningKey};
pub use crate::model::LanguageModel;
pub use crate::profiles::{BEHAVIOUR, ProfileView, Rules};
pub use crate::report::{ItemOutcome, count, listed, percentile};
pub use crate::revert::Revert;
pub use crate::secrets::masking::{REMOVED_SECRET, Secrets};
pub use crate::secrets::sign_in::{SignIn, SignInOptions, SignInState};
pub use crate::secrets::{SecretSummary, StoredSecret};
pub use crate::tokens::{DEFAULT_RATE, NewToken};
pub use crate::versions::VersionSummary;

/// A handle on a library, for one actor in one scope. It is cheap to clone.
#[derive(Clone)]
pub struct Library {
    shared: Arc<Shared>,
    actor: Actor,
    trusted: bool,
    scope: Arc<Scope>,
}

/// What all handles of one process have in common.
struct Shared {
    home: Home,
    cache: PathBuf,
    places: Places,
    store: Store,
    config: ConfigFile,
    catalog: Catalog,
    secrets: SecretCache,
    profiles: ProfileCache,
    changes: OnceLock<broadcast::Sender<Vec<Change>>>,
    long_lived: AtomicBool,
}

/// On whose terms calls are made.
#[derive(Clone, Default)]
pub struct Scope {
    /// Each one's rules hold, outermost first. Empty means `default`.
    pub profiles: Vec<SkillName>,
    /// The conversation of Toolcrib's own agent that the calls belong to.
    pub conversation: Option<i64>,
    /// The caller is an outside agent, which gets only the built-in tools that its profile serves.
    pub outside: bool,
}

/// A library that was just opened, with the only [`Authority`] over it that there will be.
pub struct Opened {
    pub library: Library,
    /// For the caller's own commands. None for an agent's shell that is not trusted.
    pub callers: Option<Authority>,
    /// For what the settings have Toolcrib do by itself, such as syncing with the team.
    pub standing: Authority,
}

impl Scope {
    pub fn is_agent(&self) -> bool {
        self.outside || self.conversation.is_some()
    }
}

impl Library {
    /// Opens the library, and makes its home if that is not there.
    pub fn open(options: Options) -> Result<Opened> {
        let (home, cache, places) = options.clone().locate()?;
        let store = home.open_store()?;
        home.make_private();
        let shared = Shared {
            config: ConfigFile::new(home.config()),
            catalog: Catalog::default(),
            secrets: SecretCache::default(),
            profiles: ProfileCache::default(),
            changes: OnceLock::new(),
            long_lived: AtomicBool::new(false),
            home,
            cache,
            places,
            store,
        };
        let actor = options.shell_agent.unwrap_or_else(Actor::current_user);
        let mut library = Self { shared: Arc::new(shared), actor, trusted: true, scope: Arc::default() };
        if library.actor.is_agent() {
            library.trusted = library.trusts_agent_shells()?;
        }
        let callers = library.trusted.then_some(Authority(()));
        Ok(Opened { library: library.in_profile(options.profile.as_deref())?, callers, standing: Authority(()) })
    }

    /// The same library for another actor, who is not trusted with other callers' data.
    pub fn acting_as(&self, actor: Actor) -> Self {
        Self { shared: self.shared.clone(), actor, trusted: false, scope: self.scope.clone() }
    }

    pub fn in_scope(&self, scope: Scope) -> Self {
        Self { scope: Arc::new(scope), ..self.clone() }
    }

    pub fn actor(&self) -> &Actor {
        &self.actor
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    pub fn home(&self) -> &Home {
        &self.shared.home
    }

    /// The cache folder, which all libraries share.
    pub fn cache(&self) -> &Path {
        &self.shared.cache
    }

    /// What `~` and `$PROJECT` stand for.
    pub fn places(&self) -> &Places {
        &self.shared.places
    }

    pub fn store(&self) -> &Store {
        &self.shared.store
    }

    /// The settings as the file now has them.
    pub fn config(&self) -> Result<Arc<Config>> {
        self.shared.config.load()
    }

    /// Whether this process serves many requests, and so must stay responsive.
    pub fn is_long_lived(&self) -> bool {
        self.shared.long_lived.load(Ordering::Relaxed)
    }

    pub fn set_long_lived(&self) {
        self.shared.long_lived.store(true, Ordering::Relaxed);
    }

    pub fn read<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.shared.store.read(work)
    }

    /// A write that is on the disk when this returns.
    pub fn write<T>(&self, work: impl FnOnce(&Tx) -> Result<T>) -> Result<T> {
        self.shared.store.write_durable(work)
    }

    /// A write that outlives a crash of the process, though not a power cut.
    pub fn write_unsynced<T>(&self, work: impl FnOnce(&Tx) -> Result<T>) -> Result<T> {
        self.shared.store.write_unsynced(work)
    }
}
