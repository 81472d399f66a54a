//! Snapshots of the Python guest after a tool's imports, kept in the cache. Each call starts from one afresh.

use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use parking_lot::Mutex;
use tokio::sync::OnceCell;
use toolcrib_format::{CallError, Digest};

use super::engine::Allocation;
use super::errand;
use super::guests::Language;
use super::image::{self, Image};
use crate::cache::{Cache, on_thread};
use crate::disk::Tree;
use crate::host::Host;
use crate::preloading::{Preload, Report};
use crate::{Sandbox, failed};

const FOLDER: &str = "snapshots";
/// An open one holds a file, and no memory of this process.
const MOST_OPEN: usize = 64;
const MOST_BYTES: u64 = 2 << 30;

/// The modules that the guest has imported already.
static PRELOADED: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let source = include_str!("../../../../guests/python/toolcrib_runner/snapshot.py");
    let list = source.split_once("PRELOADED = \"\"\"").and_then(|(_, rest)| rest.split_once('"'));
    list.expect("snapshot.py lists them").0.split_whitespace().chain(["os", "os.path", "sys", "toolcrib"]).collect()
});

type Slot = Arc<OnceCell<Option<Arc<Image>>>>;

/// Least recently used first.
#[derive(Default)]
pub(super) struct Snapshots(Mutex<Vec<(Digest, Slot)>>);

impl Snapshots {
    fn slot(&self, key: &Digest) -> Slot {
        let mut open = self.0.lock();
        let slot = open.iter().position(|(own, _)| own == key).map(|at| open.remove(at).1).unwrap_or_default();
        if open.len() >= MOST_OPEN {
            open.remove(0);
        }
        open.push((key.clone(), slot.clone()));
        slot
    }
}

/// The snapshot that this job can start from. With none, it makes its imports itself, and meets any error of theirs.
pub(super) async fn for_job(sandbox: &Arc<Sandbox>, host: &Host, packages: Option<&Arc<Tree>>) -> Option<Arc<Image>> {
    if host.job.program.imports.iter().all(|import| PRELOADED.contains(&import.module.as_str())) {
        return None;
    }
    let preload = Preload::of(host)?;
    // Most imports do not ask where they are, and then one snapshot serves every project.
    for placed in [false, true] {
        let key = preload.key(Language::Python.checksum(), placed);
        let slot = sandbox.wasm.snapshots.slot(&key);
        let open = async || {
            let opened = Box::pin(open_or_make(sandbox, &key, &preload, host, packages)).await;
            opened.inspect_err(|error| tracing::debug!("no snapshot was made: {}", error.message)).ok().map(Arc::new)
        };
        let image = slot.get_or_init(open).await.clone()?;
        let description = &image.description;
        if !preload.is_elsewhere(&description.conditions) {
            return (description.pages > 0 && description.conditions.hold_for(host)).then_some(image);
        }
    }
    None
}

async fn open_or_make(
    sandbox: &Arc<Sandbox>,
    key: &Digest,
    preload: &Preload,
    host: &Host,
    packages: Option<&Arc<Tree>>,
) -> Result<Image, CallError> {
    let unusable = |error: std::io::Error| failed(format!("the cache cannot be written: {error}"));
    let folder = sandbox.cache.folder(FOLDER).map_err(unusable)?;
    let name = key.to_string();
    let path = folder.join(format!("{}.memory", &name[name.len() - 40..]));
    let own_path = path.clone();
    if let Some(image) = on_thread(move || Image::open(&own_path).inspect(|_| note_use(&own_path))).await? {
        return Ok(image);
    }
    let bytes = make(sandbox, preload, host, packages).await?;
    let store = move || {
        Cache::store(&path, &bytes)?;
        trim(&folder)?;
        Image::open(&path).ok_or_else(|| std::io::Error::other("another process has just replaced the snapshot"))
    };
    on_thread(store).await?.map_err(unusable)
}

/// Makes as many of the imports as can be made ahead, with no grants, and gives the snapshot's file.
async fn make(
    sandbox: &Arc<Sandbox>,
    preload: &Preload,
    host: &Host,
    packages: Option<&Arc<Tree>>,
) -> Result<Vec<u8>, CallError> {
    let mut count = preload.imports.len();
    while count > 0 {
        let (mut instance, answer) = errand::preload(sandbox, host, packages.cloned(), preload.job(count)).await?;
        let Report { fit, loaded, mut conditions } =
            serde_json::from_value(answer).map_err(|error| failed(error.to_string()))?;
        conditions.paths = instance.paths_outside();
        if fit < count {
            count = fit;
        } else if loaded {
            let memory = instance.capture().await?.to_vec();
            let bare = instance.into_host();
            let mut fresh = sandbox.wasm.instantiate(Language::Python, Allocation::OnDemand, bare).await?;
            let fresh = fresh.reserve((memory.len() / image::PAGE) as u32).await?;
            return Ok(image::encode(&memory, fresh, conditions));
        } else {
            break;
        }
    }
    Ok(image::encode(&[], &[], Default::default()))
}

/// The checksum's file holds the time, since the snapshot itself is never written to.
fn note_use(path: &Path) {
    let file = std::fs::File::options().append(true).open(path.with_added_extension("crc"));
    // In a cache that cannot be written, nothing is trimmed either.
    let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
}

/// Deletes the snapshots that were used longest ago, until the rest fit.
fn trim(folder: &Path) -> std::io::Result<()> {
    let described = |entry: std::fs::DirEntry| {
        let used = entry.path().with_added_extension("crc").metadata().ok()?.modified().ok()?;
        Some((std::cmp::Reverse(used), entry.metadata().ok()?.len().max(image::PAGE as u64), entry.path()))
    };
    let mut snapshots: Vec<_> = folder.read_dir()?.flatten().filter_map(described).collect();
    snapshots.sort();
    let mut total = 0;
    for (_, bytes, path) in snapshots {
        total += bytes;
        // One that another process has open may stay, on some systems.
        if total > MOST_BYTES && std::fs::remove_file(&path).is_ok() {
            let _ = std::fs::remove_file(path.with_added_extension("crc"));
        }
    }
    Ok(())
}
