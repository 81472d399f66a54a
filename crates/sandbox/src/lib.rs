//! Runs a skill's code under grants and limits: one module a runtime, one a host capability.
//! This crate knows nothing of proposals or the database.

mod bash;
mod cache;
mod control;
mod disk;
mod host;
mod http;
mod isolated;
mod job;
mod journal;
mod knowledge;
mod memory;
mod model;
mod native;
mod packages;
mod program;
mod protocol;
mod undo;
mod upstream;
mod uv;
mod wasm;
mod workflow;

use std::path::PathBuf;
use std::sync::Arc;

pub use bash::shell_confinement;
pub use control::Control;
pub use host::self_reported;
pub use job::{Ambient, FileLines, Job, Marks, Outcome, Services, Task, World};
pub use memory::DEFAULT_MEMORY_BUDGET_MB;
pub use native::Confinement;
pub use program::Program;
use toolcrib_format::{CallError, Runtime, codes};
pub use toolcrib_shell::run_if_worker;
pub use uv::find_uv;

use crate::cache::Cache;
use crate::host::Host;

pub struct Sandbox {
    cache: Cache,
    wasm: wasm::Interpreters,
    native: native::Interpreter,
    packages: packages::Shelf,
    clients: Arc<http::Clients>,
    shells: Arc<bash::Pool>,
    memory: Arc<memory::Budget>,
}

impl Sandbox {
    /// Does no work until the first job.
    pub fn new(cache: PathBuf) -> Arc<Self> {
        let cache = Cache::new(cache);
        Arc::new(Self {
            wasm: wasm::Interpreters::new(cache.clone()),
            native: native::Interpreter::default(),
            packages: packages::Shelf::default(),
            clients: Arc::default(),
            shells: Arc::default(),
            memory: memory::Budget::new(),
            cache,
        })
    }

    /// Runs one job in a fresh instance. Whatever the code does, this gives an outcome.
    pub async fn run(self: &Arc<Self>, job: Job) -> Outcome {
        let host = Arc::new(Host::new(job, self));
        if !host.memory.has_room_to_start()
            && let Err(stopped) = host.job.control.unless_stopped(host.memory.wait_for_room()).await
        {
            return stopped.into();
        }
        let reply = match host.job.program.runtime() {
            Runtime::Python | Runtime::Hybrid | Runtime::Javascript => wasm::run(self, &host).await,
            Runtime::Bash => Box::pin(bash::run(&host)).await,
            Runtime::NativePython => Box::pin(native::run(self, &host)).await,
            Runtime::Workflow => Box::pin(workflow::run(&host)).await,
            Runtime::Upstream => Box::pin(upstream::run(&host)).await,
        };
        host.sockets.close_all();
        if !reply.as_ref().is_ok_and(|reply| reply.answer.is_ok()) {
            host.undo().await;
        }
        host.outcome(reply)
    }

    /// For a process that will serve many calls: from now on, the next instance is made ready after each.
    pub fn keep_warm(&self) {
        self.wasm.keep_warm();
    }

    /// Sets how much memory all calls may hold together.
    pub fn set_memory_budget(&self, megabytes: u32) {
        self.memory.set_total(u64::from(megabytes) << 20);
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

fn failed(message: impl Into<String>) -> CallError {
    CallError::new(codes::EXECUTION_FAILED, message)
}

fn stack_overflow() -> CallError {
    failed("the tool recursed until its stack ran out").suggest("Give the recursion an end, or use a loop.")
}
