//! Instances made ready before their call comes. Each has run no tool code, and serves one job.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinHandle;

use super::guests::Language;
use super::image::Image;
use super::instance::Instance;

const MOST: usize = 8;

/// Threads of their own: on the caller's, Tokio would run the new task before the one that sends the answer.
static WORKERS: LazyLock<Option<Runtime>> = LazyLock::new(|| {
    Builder::new_multi_thread().worker_threads(2).thread_stack_size(16 << 20).enable_all().build().ok()
});

/// Instances with the same key are interchangeable.
#[derive(Clone, PartialEq)]
pub(super) struct Key {
    pub language: Language,
    pub cwd: String,
    pub time_zone: String,
    pub snapshot: Option<Arc<Image>>,
}

#[derive(Default)]
pub(super) struct Spares {
    pub wanted: AtomicBool,
    ready: Mutex<Vec<(Key, JoinHandle<Option<Instance>>)>>,
}

impl Spares {
    /// Waits for one that is still being made, which is quicker than starting another.
    pub async fn take(&self, key: &Key) -> Option<Instance> {
        let making = {
            let mut ready = self.ready.lock();
            let index = ready.iter().position(|(own, _)| own == key)?;
            ready.remove(index).1
        };
        making.await.ok()?
    }

    /// Frees `used` and has `depth` successors ready or under way, off the caller's path.
    pub fn replace<F>(&self, key: Key, used: Instance, depth: usize, make: impl Fn() -> F)
    where
        F: Future<Output = Option<Instance>> + Send + 'static,
    {
        if !self.wanted.load(Ordering::Relaxed) {
            return;
        }
        let Some(workers) = &*WORKERS else { return };
        let (mut ready, mut used) = (self.ready.lock(), Some(used));
        for _ in ready.iter().filter(|(own, _)| *own == key).count()..depth {
            if ready.len() >= MOST {
                ready.remove(0).1.abort();
            }
            let (used, making) = (used.take(), make());
            ready.push((
                key.clone(),
                workers.spawn(async move {
                    drop(used);
                    making.await
                }),
            ));
        }
        if let Some(used) = used {
            workers.spawn(async move { drop(used) });
        }
    }
}
