//! The one call path, which every face and every check takes: resolve, hooks, validate, run, validate the result, record.
//! This crate knows nothing of proposals.

mod bench;
mod call;
mod code_mode;
mod commit;
mod execute;
mod extensions;
mod gate;
mod hooks;
mod journal;
mod programs;
mod recorder;
mod resolve;
mod result_cache;
mod services;
mod state;

use std::sync::Arc;

use toolcrib_library::{Actor, Library, Scope};
use toolcrib_sandbox::Sandbox;

use crate::extensions::Sandboxed;
use crate::journal::CallJournal;
use crate::programs::Programs;
use crate::state::StateValues;

pub use crate::bench::{BENCH_WARM_UP, Benchmark};
pub use crate::call::{CallOutcome, Mode, Request};
pub use crate::code_mode::Language;
pub use crate::commit::FileChanges;
pub use crate::execute::{Executed, RunOptions};
pub use crate::extensions::{Backends, BuiltInTools, Executor};

pub use crate::gate::Gate;
pub use crate::programs::Loaded;
pub use crate::recorder::{Listener, Recorder};
pub use crate::resolve::Resolved;

/// Runs tools for one actor in one scope. It is cheap to clone.
#[derive(Clone)]
pub struct Runner {
    library: Library,
    shared: Arc<Shared>,
    built_ins: Arc<dyn BuiltInTools>,
    /// The state that tools share where there is no conversation to keep it. It lasts as long as one agent's connection.
    shared_state: StateValues,
    /// Its calls are a hook's, which no hook runs for.
    in_hook: bool,
}

struct Shared {
    sandbox: Arc<Sandbox>,
    executor: Arc<dyn Executor>,
    backends: Arc<dyn Backends>,
    programs: Programs,
    journal: CallJournal,
}

impl Runner {
    /// With no `executor`, jobs run in the sandbox.
    pub fn new(
        library: Library,
        built_ins: Arc<dyn BuiltInTools>,
        backends: Arc<dyn Backends>,
        executor: Option<Arc<dyn Executor>>,
    ) -> Self {
        let sandbox = Sandbox::new(library.cache().to_owned());
        let shared = Shared {
            executor: executor.unwrap_or_else(|| Arc::new(Sandboxed(sandbox.clone()))),
            programs: Programs::default(),
            journal: CallJournal::new(library.home().lock_path("calls")),
            sandbox,
            backends,
        };
        Self { library, shared: Arc::new(shared), built_ins, shared_state: Arc::default(), in_hook: false }
    }

    pub fn library(&self) -> &Library {
        &self.library
    }

    pub fn sandbox(&self) -> &Arc<Sandbox> {
        &self.shared.sandbox
    }

    pub fn built_ins(&self) -> &dyn BuiltInTools {
        &*self.built_ins
    }

    /// The same runner over another handle on the library.
    pub fn with_library(&self, library: Library) -> Self {
        Self {
            library,
            shared: self.shared.clone(),
            built_ins: self.built_ins.clone(),
            shared_state: self.shared_state.clone(),
            in_hook: self.in_hook,
        }
    }

    pub fn acting_as(&self, actor: Actor) -> Self {
        self.with_library(self.library.acting_as(actor))
    }

    pub fn in_scope(&self, scope: Scope) -> Self {
        self.with_library(self.library.in_scope(scope))
    }

    /// A runner that starts anew with these built-in tools, sharing no state with this one.
    pub fn with_built_ins(&self, built_ins: Arc<dyn BuiltInTools>) -> Self {
        Self { built_ins, shared_state: Arc::default(), in_hook: false, ..self.clone() }
    }

    pub fn for_new_connection(&self) -> Self {
        self.with_built_ins(self.built_ins.for_new_connection())
    }
}
