//! Counts what an instance takes from outside while it makes imports for a snapshot. What a module read of the clock,
//! of randomness or of the host would be the same in every call, and what it printed would be in none.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;
use serde_json::json;
use toolcrib_format::{CallError, Places, codes};
use wasmtime_wasi::{HostMonotonicClock, HostWallClock, Rng, WasiCtxBuilder, thread_rng};

use crate::host::Host;

/// The one request that is answered, with the count so far.
const QUESTION: &str = "readings";

#[derive(Clone, Default)]
pub(super) struct Readings {
    count: Arc<AtomicU64>,
    has_begun: Arc<AtomicBool>,
    paths: Arc<Mutex<BTreeSet<String>>>,
}

struct Counted<T>(Readings, T);

impl Readings {
    fn add(&self) {
        self.count.fetch_add(1, Ordering::Relaxed);
    }

    pub fn watch(&self, wasi: &mut WasiCtxBuilder) {
        wasi.wall_clock(Counted(self.clone(), ())).monotonic_clock(Counted(self.clone(), Instant::now()));
        wasi.secure_random(Counted(self.clone(), thread_rng())).insecure_random(Counted(self.clone(), thread_rng()));
    }

    /// Paths count from the guest's first question, which it asks once it is in its working folder.
    pub fn answer(&self, host: &Host, request: &str) -> String {
        if serde_json::from_str::<serde_json::Value>(request).is_ok_and(|request| request["op"] == QUESTION) {
            if !self.has_begun.swap(true, Ordering::Relaxed) {
                self.paths.lock().clear();
            }
            return json!({"ok": self.count.load(Ordering::Relaxed) + host.journal.notes.lock().printed as u64})
                .to_string();
        }
        self.add();
        json!({"error": CallError::new(codes::PERMISSION_DENIED, "there is no call yet")}).to_string()
    }

    pub fn note_path(&self, path: &str) {
        if ["/python", "/packages"].iter().all(|root| Places::within(path, root).is_none()) {
            self.paths.lock().insert(path.to_owned());
        }
    }

    pub fn take_paths(&self) -> BTreeSet<String> {
        std::mem::take(&mut self.paths.lock())
    }
}

impl HostWallClock for Counted<()> {
    fn resolution(&self) -> Duration {
        Duration::from_nanos(1)
    }

    fn now(&self) -> Duration {
        self.0.add();
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }
}

impl HostMonotonicClock for Counted<Instant> {
    fn resolution(&self) -> u64 {
        1
    }

    fn now(&self) -> u64 {
        self.0.add();
        self.1.elapsed().as_nanos() as u64
    }
}

impl<R: Rng> rand_core::TryRng for Counted<R> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.add();
        Ok(self.1.next_u32())
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.add();
        Ok(self.1.next_u64())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.add();
        self.1.fill_bytes(bytes);
        Ok(())
    }
}
