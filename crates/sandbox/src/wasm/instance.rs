//! One instance of a guest, and the store that holds its limits and its link to the host.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::sync::OwnedSemaphorePermit;
use toolcrib_format::CallError;
use wasmtime::component::{ComponentNamedList, InstancePre, Lift, Linker, Lower, ResourceTable, TypedFunc, WasmList};
use wasmtime::{Engine, ResourceLimiter, Store, StoreContextMut, Trap};
use wasmtime_wasi::cli::{IsTerminal, StdoutStream};
use wasmtime_wasi::p2::{OutputStream, Pollable, StreamError, StreamResult};
use wasmtime_wasi::{Deterministic, HostMonotonicClock, HostWallClock, WasiCtx, WasiCtxBuilder, WasiCtxView, WasiView};

use super::engine::Allocation;
use super::filesystem;
use super::image::Image;
use super::readings::Readings;
use super::working_set::WorkingSet;
use crate::failed;
use crate::host::Host;

/// Open files, streams and pollables.
const MAX_RESOURCES: usize = 512;

pub(super) struct State {
    wasi: WasiCtx,
    pub table: ResourceTable,
    pub host: Arc<Host>,
    output: Output,
    memory: u64,
    /// None until the instance serves a job.
    reservation: Option<crate::memory::Reservation>,
    refused_memory: bool,
    /// Only while it makes imports for a snapshot.
    pub readings: Option<Readings>,
}

pub(super) struct Instance {
    store: Store<State>,
    run: TypedFunc<(String, Vec<u8>), (String,)>,
    exports: wasmtime::component::Instance,
    pub allocation: Allocation,
    /// The addresses that its snapshot was laid over, if it has one.
    restored: Range<usize>,
    _slot: OwnedSemaphorePermit,
}

pub(super) fn linker(engine: &Engine) -> wasmtime::Result<Linker<State>> {
    let mut linker = Linker::new(engine);
    wasmtime_wasi::p2::add_to_linker_async(&mut linker)?;
    linker.allow_shadowing(true);
    filesystem::add_to_linker(&mut linker)?;
    linker.root().func_wrap_async("host", |store: StoreContextMut<State>, (request,): (String,)| {
        let (host, readings) = (store.data().host.clone(), store.data().readings.clone());
        Box::new(async move {
            if let Some(readings) = readings {
                return Ok((readings.answer(&host, &request),));
            }
            let answer = crate::guest::answer(&host, &request).await;
            host.journal.flooded().map_or(Ok((answer,)), |error| Err(wasmtime::Error::msg(error.message)))
        })
    })?;
    Ok(linker)
}

/// No environment, no preopens of its own, and no sockets.
fn wasi(host: &Host, output: &Output) -> WasiCtxBuilder {
    let mut builder = WasiCtx::builder();
    builder.stdout(output.clone()).stderr(output.clone()).allow_tcp(false).allow_udp(false).allow_ip_name_lookup(false);
    builder.monotonic_clock(RunningClock(output.clone(), std::time::Instant::now()));
    if let Some(fixed_clock) = host.job.fixed_clock {
        builder
            .secure_random(Deterministic::new(fixed_clock.random_bytes()))
            .wall_clock(FixedWallClock(fixed_clock.epoch_seconds, std::time::Instant::now()));
    }
    builder
}

impl Instance {
    pub async fn new(
        guest: &InstancePre<State>,
        allocation: Allocation,
        host: Arc<Host>,
        slot: OwnedSemaphorePermit,
    ) -> Result<Self, CallError> {
        let output = Output(Arc::new(Mutex::new(host.clone())));
        let mut table = ResourceTable::new();
        table.set_max_capacity(MAX_RESOURCES);
        let state = State {
            wasi: wasi(&host, &output).build(),
            table,
            host,
            output,
            memory: 0,
            reservation: None,
            refused_memory: false,
            readings: None,
        };
        let mut store = Store::new(guest.engine(), state);
        store.limiter(|state| state);
        store.set_epoch_deadline(1);
        store.epoch_deadline_callback(|_| {
            Ok(wasmtime::UpdateDeadline::YieldCustom(1, Box::pin(tokio::task::yield_now())))
        });
        let made = async {
            let exports = guest.instantiate_async(&mut store).await?;
            Ok((exports, exports.get_typed_func(&mut store, "run")?))
        };
        match made.await {
            Ok((exports, run)) => Ok(Self { store, run, exports, allocation, restored: 0..0, _slot: slot }),
            Err(error) => Err(store.data().explain(&error)),
        }
    }

    /// Hands an instance that has run no tool code to the job that it will serve.
    pub fn assign(&mut self, host: Arc<Host>) -> Result<(), CallError> {
        let state = self.store.data_mut();
        *state.output.0.lock() = host.clone();
        if host.job.fixed_clock.is_some() {
            state.wasi = wasi(&host, &state.output).build();
        }
        host.journal.memory(state.memory);
        let fits = state.memory <= host.job.limits.memory_bytes()
            && state.reservation.insert(host.memory.reservation()).resize(state.memory);
        state.host = host;
        if fits { Ok(()) } else { Err(state.host.out_of_memory()) }
    }

    /// Gives its share of the memory budget back at the job's end, ahead of being freed.
    pub fn release(&mut self) {
        self.store.data_mut().reservation = None;
    }

    pub async fn run(&mut self, job: String, code: Vec<u8>) -> Result<String, CallError> {
        self.store.set_epoch_deadline(2);
        match self.run.call_async(&mut self.store, (job, code)).await {
            Ok((outcome,)) => Ok(outcome),
            Err(error) => Err(self.store.data().explain(&error)),
        }
    }
}

/// Snapshots, with the exports that `build/snapshot.rs` adds.
impl Instance {
    async fn call<Parameters, Results>(&mut self, name: &str, parameters: Parameters) -> Result<Results, CallError>
    where
        Parameters: ComponentNamedList + Lower + Send + Sync,
        Results: ComponentNamedList + Lift + Send + Sync + 'static,
    {
        self.store.set_epoch_deadline(2);
        let called =
            async { self.exports.get_typed_func(&mut self.store, name)?.call_async(&mut self.store, parameters).await };
        called.await.map_err(|error| self.store.data().explain(&error))
    }

    pub fn count_readings(&mut self) {
        let (state, readings) = (self.store.data_mut(), Readings::default());
        let mut wasi = wasi(&state.host, &state.output);
        readings.watch(&mut wasi);
        (state.wasi, state.readings) = (wasi.build(), Some(readings));
    }

    /// The paths that it has looked at, other than Python's and the packages'.
    pub fn paths_outside(&self) -> std::collections::BTreeSet<String> {
        self.store.data().readings.as_ref().map(Readings::take_paths).unwrap_or_default()
    }

    pub fn into_host(self) -> Arc<Host> {
        self.store.data().host.clone()
    }

    /// Its whole state. It cannot run afterwards.
    pub async fn capture(&mut self) -> Result<&[u8], CallError> {
        let (memory,): (WasmList<u8>,) = self.call("capture", ()).await?;
        Ok(memory.as_le_slice(&self.store))
    }

    /// Its memory, grown to that size.
    pub async fn reserve(&mut self, pages: u32) -> Result<&[u8], CallError> {
        let (memory,): (WasmList<u8>,) = self.call("reserve", (pages,)).await?;
        Ok(memory.as_le_slice(&self.store))
    }

    /// Gives a new instance the state of a snapshot.
    #[expect(unsafe_code, reason = "wasmtime has no way to map a file into a component's memory")]
    pub async fn restore(&mut self, image: &Image) -> Result<(), CallError> {
        assert!(self.allocation == Allocation::OnDemand, "a pooled memory would keep the snapshot");
        let memory = std::ptr::from_ref(self.reserve(image.description.pages).await?).cast_mut();
        // SAFETY: the instance is not pooled, and cannot run while this function holds it.
        unsafe { image.lay_over(memory) }.map_err(|error| failed(format!("a snapshot could not be read: {error}")))?;
        self.restored = memory.addr()..memory.addr() + memory.len();
        image.working_set.get().into_iter().for_each(|pages| pages.copy_ahead(&self.restored));
        self.call("resume", ()).await
    }

    /// The pages of its snapshot that it has written to.
    pub fn working_set(&self) -> WorkingSet {
        WorkingSet::written_in(&self.restored)
    }
}

impl State {
    fn explain(&self, error: &wasmtime::Error) -> CallError {
        match error.downcast_ref::<Trap>() {
            _ if self.refused_memory => self.host.out_of_memory(),
            Some(Trap::StackOverflow) => crate::stack_overflow(),
            _ if error.is::<wasmtime_wasi::I32Exit>() => {
                failed("the tool ended its interpreter").suggest("Return a value, or raise an error.")
            }
            _ => failed(format!("the interpreter crashed: {}", error.root_cause())),
        }
    }
}

impl WasiView for State {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.table }
    }
}

impl ResourceLimiter for State {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        let total = self.memory.saturating_add((desired - current) as u64);
        let allowed = total <= self.host.job.limits.memory_bytes()
            && self.reservation.as_ref().is_none_or(|reservation| reservation.resize(total));
        if allowed {
            self.memory = total;
            self.host.journal.memory(total);
        }
        self.refused_memory |= !allowed;
        Ok(allowed)
    }

    fn table_growing(&mut self, _: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        Ok(desired <= 1 << 20)
    }
}

/// Starts at a set second, and moves in whole seconds so that short runs all see the same time.
struct FixedWallClock(u64, std::time::Instant);

impl HostWallClock for FixedWallClock {
    fn resolution(&self) -> Duration {
        Duration::from_secs(1)
    }

    fn now(&self) -> Duration {
        Duration::from_secs(self.0 + self.1.elapsed().as_secs())
    }
}

/// Stands still while the job waits for a person, so that no timeout in the tool's code runs out meanwhile.
struct RunningClock(Output, std::time::Instant);

impl HostMonotonicClock for RunningClock {
    fn resolution(&self) -> u64 {
        1
    }

    fn now(&self) -> u64 {
        // The job's control may have been held before this instance was made, so the clock starts a year in.
        let elapsed = Duration::from_secs(365 * 86_400) + self.1.elapsed();
        elapsed.saturating_sub(self.0.0.lock().job.control.time_held()).as_nanos() as u64
    }
}

/// Standard output and error. A guest keeps its streams, so they follow the instance to its job.
#[derive(Clone)]
struct Output(Arc<Mutex<Arc<Host>>>);

impl IsTerminal for Output {
    fn is_terminal(&self) -> bool {
        false
    }
}

impl StdoutStream for Output {
    /// Only WASI 0.3 uses this, and the guests are 0.2.
    fn async_stream(&self) -> Box<dyn tokio::io::AsyncWrite + Send + Sync> {
        Box::new(tokio::io::sink())
    }

    fn p2_stream(&self) -> Box<dyn OutputStream> {
        Box::new(self.clone())
    }
}

#[async_trait::async_trait]
impl Pollable for Output {
    async fn ready(&mut self) {}
}

impl OutputStream for Output {
    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        self.0.lock().journal.output(&bytes).map_err(|error| StreamError::trap(&error.message))
    }

    fn flush(&mut self) -> StreamResult<()> {
        Ok(())
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        Ok(1 << 20)
    }
}
