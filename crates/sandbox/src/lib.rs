//! Runs a skill's code under grants and limits: one module a runtime, one a host capability.
//! This crate knows nothing of proposals or the database.

mod bash;
mod cache;
mod capabilities;
mod control;
mod disk;
mod effects;
mod guest;
mod host;
mod job;
mod journal;
mod memory;
mod native;
mod net;
mod packages;
mod preloading;
mod program;
mod protocol;
mod recording;
mod shell_pool;
mod time_zone;
mod upstream;
mod uv;
mod wasm;
mod workflow;

use std::path::PathBuf;
use std::sync::Arc;

pub use bash::shell_confinement;
pub use capabilities::tools::not_recorded;
pub use control::{Control, Hold};
pub use disk::staged_effects;
pub use job::{
    FileLines, FixedClock, Job, KnowledgeRequest, ModelRequest, Outcome, ResultMetadata, Services, Task, World,
};
pub use protocol::self_reported;

pub use memory::give_back_freed_memory;
pub use native::{Confinement, uses_database};
pub use program::Program;
use toolcrib_format::{CallError, Runtime, codes};
pub use toolcrib_shell::run_if_worker;
pub use uv::find_uv;

use crate::cache::Cache;
use crate::host::{ChildRunner, Host, Resources};

pub struct Sandbox {
    cache: Cache,
    wasm: wasm::Interpreters,
    native: native::Interpreter,
    packages: packages::PackageCache,
    resources: Resources,
}

impl Sandbox {
    /// Does no work until the first job.
    pub fn new(cache: PathBuf) -> Arc<Self> {
        let cache = Cache::new(cache);
        Arc::new_cyclic(|own: &std::sync::Weak<Self>| Self {
            wasm: wasm::Interpreters::new(cache.clone()),
            native: native::Interpreter::default(),
            packages: packages::PackageCache::default(),
            resources: Resources {
                clients: Arc::default(),
                shells: Arc::default(),
                memory: memory::Budget::new(),
                children: own.clone(),
            },
            cache,
        })
    }

    /// Runs one job in a fresh instance. Whatever the code does, this gives an outcome.
    pub async fn run(self: &Arc<Self>, job: Job) -> Outcome {
        let mut host = Host::new(job, &self.resources);
        if let Err(error) = host.reveal_secrets() {
            return error.into();
        }
        let host = Arc::new(host);
        if !host.memory.has_room_to_start()
            && let Err(stopped) = host.job.control.unless_stopped(host.memory.wait_for_room()).await
        {
            return stopped.into();
        }
        let reply = match host.job.program.runtime() {
            Runtime::Python | Runtime::Hybrid | Runtime::Javascript | Runtime::Typescript => {
                wasm::run(self, &host).await
            }
            Runtime::Bash => Box::pin(bash::run(&host)).await,
            Runtime::NativePython => Box::pin(native::run(self, &host)).await,
            Runtime::Workflow => Box::pin(workflow::run(&host)).await,
            Runtime::Upstream => Box::pin(upstream::run(&host)).await,
        };
        host.sockets.close_all();
        host.streams.close_all();
        host.disk.close_databases();
        host.note_file_changes(&host.disk.take_transitions());
        if !reply.as_ref().is_ok_and(|reply| reply.answer.is_ok()) {
            host.job.transaction.iter().for_each(toolcrib_staging::Transaction::mark_failed);
            capabilities::undo::run(&host).await;
        }
        host.outcome(reply)
    }

    /// For a process that will serve many calls: from now on, the next instance is made ready after each.
    pub fn keep_warm(&self) {
        self.wasm.keep_warm();
    }

    /// Sets how much memory all calls may hold together.
    pub fn set_memory_budget(&self, megabytes: u32) {
        self.resources.memory.set_total(u64::from(megabytes) << 20);
    }

    /// Whether an interpreter is being compiled for this machine.
    pub fn compiling(&self) -> bool {
        self.wasm.compiling()
    }

    /// Compiles a runtime's interpreter for this machine, unless the cache has it.
    pub async fn precompile(&self, runtime: Runtime) -> Result<(), CallError> {
        self.wasm.precompile(runtime).await
    }
}

impl ChildRunner for Sandbox {
    fn run_child(self: Arc<Self>, job: Job) -> futures::future::BoxFuture<'static, Outcome> {
        Box::pin(async move { self.run(job).await })
    }
}

fn failed(message: impl Into<String>) -> CallError {
    CallError::new(codes::EXECUTION_FAILED, message)
}

fn stack_overflow() -> CallError {
    failed("the tool recursed until its stack ran out").suggest("Give the recursion an end, or use a loop.")
}
