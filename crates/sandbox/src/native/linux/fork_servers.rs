//! The fork servers of this process: a few, each for one tool, and ended when they are idle.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::OnceCell;
use toolcrib_format::{Digest, Limits};

use super::child::{Isolation, Plan, Work};
use super::fork_server::{ForkServer, Start};
use super::root::Root;
use crate::World;
use crate::cache::Cache;
use crate::host::Host;
use crate::native::ProcessFiles;
use crate::preloading::Preload;

const MOST: usize = 4;
const IDLE: Duration = Duration::from_secs(60);
/// Of tools that have run once.
const MOST_REMEMBERED: usize = 256;

type Slot = Arc<OnceCell<Option<Arc<ForkServer>>>>;

struct Entry {
    key: Digest,
    used: Instant,
    /// None after one call, since most processes make no second.
    slot: Option<Slot>,
}

/// Least recently used first.
#[derive(Default)]
pub(crate) struct ForkServers(Arc<Mutex<Vec<Entry>>>);

impl ForkServers {
    /// None for a tool's first call, and while the servers that there are have all been used more lately than it.
    fn slot(&self, key: Digest) -> Option<Slot> {
        let mut entries = self.0.lock();
        let Some(at) = entries.iter().position(|entry| entry.key == key) else {
            if entries.len() >= MOST_REMEMBERED {
                entries.remove(0);
            }
            if entries.is_empty() {
                tokio::spawn(end_idle(Arc::downgrade(&self.0)));
            }
            entries.push(Entry { key, used: Instant::now(), slot: None });
            return None;
        };
        let mut entry = entries.remove(at);
        let running = entries.iter().filter(|other| other.slot.is_some()).count();
        if entry.slot.is_none() && (running < MOST || entries[..at].iter_mut().any(|older| older.slot.take().is_some()))
        {
            entry.slot = Some(Slot::default());
        }
        let slot = entry.slot.clone();
        entries.push(Entry { used: Instant::now(), ..entry });
        slot
    }

    /// Has the next call start another.
    pub(super) fn discard(&self, server: &Arc<ForkServer>) {
        let is_it = |slot: &Slot| slot.get().and_then(Option::as_ref).is_some_and(|own| Arc::ptr_eq(own, server));
        for entry in self.0.lock().iter_mut() {
            entry.slot.take_if(|slot| is_it(slot));
        }
    }

    /// The server that this job can be forked from. With none, it starts a process and makes its imports itself.
    pub(in crate::native) async fn for_job(
        &self,
        cache: &Cache,
        host: &Host,
        needed: &ProcessFiles<'_>,
    ) -> Option<Arc<ForkServer>> {
        // Listeners need a network of the call's own.
        let preload = Preload::of(host).filter(|_| needed.packages.is_some() && host.job.permissions.tcp.is_empty())?;
        let is_real = matches!(host.job.world, World::Real { .. }) && host.job.services.may_reveal();
        let owner = format!("{} {is_real} {}", host.job.program.skill.name, host.job.limits.memory_mb);
        let start = async || {
            let started = start(cache, host, needed, &preload).await;
            started
                .inspect_err(|error| tracing::debug!("no fork server was started: {error}"))
                .ok()
                .flatten()
                .map(Arc::new)
        };
        let server = self.slot(preload.key(&owner, true))?.get_or_init(start).await.clone()?;
        server.conditions.hold_for(host).then_some(server)
    }
}

async fn end_idle(entries: std::sync::Weak<Mutex<Vec<Entry>>>) {
    loop {
        tokio::time::sleep(IDLE / 6).await;
        let Some(entries) = entries.upgrade() else { return };
        let mut entries = entries.lock();
        entries.retain(|entry| entry.used.elapsed() < IDLE);
        if entries.is_empty() {
            return;
        }
    }
}

/// None if no import can be made ahead.
async fn start(
    cache: &Cache,
    host: &Host,
    needed: &ProcessFiles<'_>,
    preload: &Preload,
) -> io::Result<Option<ForkServer>> {
    let mut count = preload.imports.len();
    while count > 0 {
        let mut root = Root::new(cache.folder("root")?, 1 << 20)?;
        root.populate_bare(host, needed)?;
        let mut job = preload.job(count);
        job["known"] =
            serde_json::json!(root.ungoverned.iter().filter(|path| !path.starts_with("/proc")).collect::<Vec<_>>());
        let work = Work::fork_server(needed.python, Path::new("/runner"))?;
        // Its children take the lower limits of their own calls.
        let limits = Limits { timeout_s: 86_400.0, ..host.job.limits };
        match ForkServer::start(Plan::new(Isolation::Namespaces(root), work, limits)?, job, count).await? {
            Start::Ready(server) => return Ok(Some(server)),
            Start::OnlyFirst(fewer) => count = fewer,
        }
    }
    Ok(None)
}
