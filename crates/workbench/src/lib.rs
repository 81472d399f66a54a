//! The facade behind every face of Toolcrib, and the services that lie above review: search, gaps, knowledge,
//! generation, import, packs, upstream servers and teams. This crate never touches the terminal, Tauri or MCP.

pub mod api;
mod background;
mod backup;
mod chat;
mod confirmation;
mod connect;
mod context;
mod demo;
mod desk;
mod doctor;
mod gaps;
mod generation;
mod import;
mod knowledge;
mod notices;
mod overview;
mod packs;
mod restore;
mod runs;
mod search;
mod sign_in;
mod team;
mod tools;
mod tree_check;
mod upstream;

use std::sync::Arc;
use std::time::Duration;

use toolcrib_agent::Agent;
use toolcrib_format::Profile;
use toolcrib_library::{Actor, Authority, Library, Opened, Options, ProfileView, log_failure, needs_person};
use toolcrib_review::Reviews;
use toolcrib_runner::{Executor, Runner};

use crate::context::Context;
use crate::desk::as_outside_agent;

pub use crate::backup::Backup;
pub use crate::chat::ChatAnswers;
pub use crate::confirmation::RiskyStep;

pub use crate::connect::{Clients, Connecting};
pub use crate::desk::AgentDesk;
pub use crate::desk::fixed_tools::{Answer, Fixed};
pub use crate::desk::large_results::LARGEST_ANSWER;
pub use crate::desk::resources::Resource;
pub use crate::desk::waiting::Patience;
pub use crate::doctor::Diagnosis;
pub use crate::gaps::Gaps;
pub use crate::gaps::creation_log::CreationLog;
pub use crate::generation::{Creating, Generator};

pub use crate::import::{ImportReport, Importer};
pub use crate::knowledge::{Knowledge, NewKnowledge};
pub use crate::packs::{Pack, Packs};
pub use crate::restore::Restored;
pub use crate::runs::Runs;
pub use crate::search::{Search, SearchFilter, SearchHit};
pub use crate::sign_in::{SignInTarget, SignIns};
pub use crate::team::TeamSync;
pub use crate::tools::Tools;
pub use crate::tools::detail::{ToolDetail, ToolSummary};
pub use crate::tree_check::{CheckedSkill, Concern, SkillChange, TreeReport, check_tree};
pub use crate::upstream::{NewUpstream, Upstreams};

// What an agent's face needs beside its desk, so that it depends on no lower layer.
pub use toolcrib_library::{Error, ErrorCode, Result};
pub use toolcrib_runner::{CallOutcome, Listener};
pub use toolcrib_sandbox::{Control, run_if_worker};

/// One library, as a person's face holds it: a way to each service, and the authority to decide.
/// An agent gets an [`AgentDesk`].
#[derive(Clone)]
pub struct Workbench {
    context: Context,
    /// None for an agent's shell that is not trusted.
    authority: Option<Authority>,
    /// For the work that the settings ask for, whoever started the process.
    standing_authority: Authority,
}

/// A runtime whose threads have room for the parsers, which recurse.
pub fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(32 << 20).build()
}

impl Workbench {
    /// Makes the home if it is not there. Starts no work of its own until [`Workbench::start_background`].
    pub fn open(options: Options) -> Result<Self> {
        Self::open_with(options, None)
    }

    /// The same, with a stand-in for the sandbox if `executor` is given.
    pub fn open_with(options: Options, executor: Option<Arc<dyn Executor>>) -> Result<Self> {
        let Opened { library, callers, standing } = Library::open(options)?;
        let context = Context::new(library, executor);
        let recovered =
            toolcrib_store::with_lock_timeout(Duration::from_secs(1), || context.runner.audit_interrupted_calls());
        log_failure("auditing interrupted calls", recovered);
        log_failure("putting back the files of an interrupted call", context.library().recover_changes());
        Ok(Self { context, authority: callers, standing_authority: standing })
    }

    /// The caller's authority to decide, grant and configure. An agent's shell is refused it.
    pub fn authority(&self) -> Result<&Authority> {
        self.authority.as_ref().ok_or_else(|| needs_person(self.library().actor()))
    }

    /// The desk for an outside agent, which is named later.
    pub fn agent_desk(&self) -> AgentDesk {
        AgentDesk(self.context.with_runner(as_outside_agent(self.runner())))
    }

    /// The desk for a tool call that a model wrote, and the caller passes on.
    pub fn dispatch_desk(&self) -> AgentDesk {
        let caller = self.library().actor();
        AgentDesk(self.context.acting_as(if caller.is_agent() { caller.clone() } else { Actor::agent("dispatch") }))
    }

    /// A warning for each name in a profile's lists that no tool has. A misspelt `deny` denies nothing.
    pub fn profile_warnings(&self, profile: &Profile) -> Result<Vec<String>> {
        AgentDesk(self.context.clone()).profile_warnings(profile)
    }

    /// Each with its warnings.
    pub fn profiles(&self) -> Result<Vec<ProfileView>> {
        let mut views = self.library().profiles()?;
        for view in &mut views {
            view.warnings = self.profile_warnings(&view.profile)?;
        }
        Ok(views)
    }

    pub fn library(&self) -> &Library {
        self.context.library()
    }

    pub fn runner(&self) -> &Runner {
        &self.context.runner
    }

    pub fn reviews(&self) -> Reviews {
        self.context.reviews()
    }

    pub fn tools(&self) -> Tools {
        Tools { runner: self.runner().clone() }
    }

    pub fn runs(&self) -> Runs {
        Runs { reviews: self.reviews() }
    }

    pub fn search(&self) -> Search {
        self.context.search()
    }

    pub fn gaps(&self) -> Gaps {
        self.context.gaps()
    }

    pub fn knowledge(&self) -> Knowledge {
        self.context.knowledge()
    }

    pub fn generator(&self) -> Generator {
        self.context.generator()
    }

    pub fn importer(&self) -> Importer {
        self.context.importer(self.authority.clone())
    }

    pub fn packs(&self) -> Packs {
        Packs { reviews: self.reviews() }
    }

    pub fn upstreams(&self) -> Upstreams {
        self.context.upstreams()
    }

    pub fn sign_ins(&self) -> SignIns {
        self.context.sign_ins()
    }

    pub fn team(&self) -> TeamSync {
        self.context.team()
    }

    pub fn clients(&self) -> Clients {
        Clients { library: self.library().clone() }
    }

    pub fn agent(&self) -> Agent {
        self.context.agent()
    }
}
