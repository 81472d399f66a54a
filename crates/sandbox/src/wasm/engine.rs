//! The wasmtime engine, and the clock that makes busy guests yield.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use wasmtime::{Config, Enabled, Engine, PoolingAllocationConfig};

/// How many instances can exist at once. More wait their turn.
pub(super) const SLOTS: u32 = 128;
const TICK: Duration = Duration::from_millis(5);

/// Whether the pages that a call wrote to are reset in place, and so need not be faulted in for the next.
pub(super) static KEEPS_PAGES: LazyLock<bool> = LazyLock::new(PoolingAllocationConfig::is_pagemap_scan_available);

/// Where an instance's memory comes from. Each way has an engine of its own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Allocation {
    /// The quicker way.
    Pooled,
    /// It is unmapped after its call, and so may have a snapshot mapped into it.
    OnDemand,
}

fn config(pooled: bool) -> Config {
    let mut config = Config::new();
    config.epoch_interruption(true).max_wasm_stack(8 << 20).async_stack_size(10 << 20).wasm_backtrace_max_frames(None);
    if pooled {
        let mut pool = PoolingAllocationConfig::new();
        pool.total_component_instances(SLOTS)
            .total_core_instances(SLOTS * 100)
            .total_memories(SLOTS)
            .total_tables(SLOTS * 8)
            .max_tables_per_module(2)
            .total_stacks(SLOTS * 2)
            .table_elements(50_000)
            .max_memory_size(1 << 32)
            .max_unused_warm_slots(4)
            // Resetting the few pages that a call dirtied is quicker than faulting them in again.
            .linear_memory_keep_resident(4 << 20)
            .table_keep_resident(256 << 10)
            .pagemap_scan(Enabled::Auto);
        config.allocation_strategy(pool);
    }
    config
}

/// Pooling reserves much address space. Where that is refused, instances are allocated one at a time.
pub(super) fn create(allocation: Allocation) -> wasmtime::Result<Engine> {
    Engine::new(&config(allocation == Allocation::Pooled)).or_else(|_| Engine::new(&config(false)))
}

/// Advances the engine's epoch while any guest runs, and sleeps otherwise.
pub(super) struct Ticker {
    running: Arc<AtomicUsize>,
    thread: std::thread::Thread,
}

pub(super) struct Ticking<'a>(&'a Ticker);

impl Ticker {
    pub fn start(engine: &Engine) -> Self {
        let running = Arc::new(AtomicUsize::new(0));
        let (engine, count) = (engine.weak(), running.clone());
        let thread = std::thread::spawn(move || {
            loop {
                while count.load(Ordering::Acquire) == 0 {
                    std::thread::park();
                }
                std::thread::sleep(TICK);
                let Some(engine) = engine.upgrade() else { return };
                engine.increment_epoch();
            }
        });
        Self { running, thread: thread.thread().clone() }
    }

    pub fn hold(&self) -> Ticking<'_> {
        if self.running.fetch_add(1, Ordering::AcqRel) == 0 {
            self.thread.unpark();
        }
        Ticking(self)
    }
}

impl Drop for Ticking<'_> {
    fn drop(&mut self) {
        self.0.running.fetch_sub(1, Ordering::AcqRel);
    }
}
