//! Notices saves. One process watches for the whole library, and another takes over when it ends.

use notify::Watcher as _;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;
use toolcrib_library::skill_file;

use notify::{RecommendedWatcher, RecursiveMode};
use tokio::sync::mpsc;
use toolcrib_format::Bundle;
use toolcrib_library::{Error, ErrorCode, Listing, Result, log_failure};
use toolcrib_system::RealPath;

use super::scan::QUIET;
use crate::FolderWatcher;

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// Where the system will not watch, the folders are read this often.
const POLL_EVERY: Duration = Duration::from_secs(5);

/// Watches each folder by itself, so that `.venv` and `node_modules` take no watches.
struct Watches {
    watcher: RecommendedWatcher,
    /// An empty path means that events were lost.
    events: mpsc::UnboundedReceiver<PathBuf>,
    complete: bool,
    added: BTreeSet<PathBuf>,
}

impl Watches {
    fn new() -> Result<Self> {
        let (sender, events) = mpsc::unbounded_channel();
        let forward = move |event: notify::Result<notify::Event>| match event {
            Ok(event) if event.kind.is_access() => {}
            Ok(event) if !event.need_rescan() => {
                let matters =
                    |path: &PathBuf| !Bundle::ignores(&path.file_name().unwrap_or_default().to_string_lossy());
                event.paths.into_iter().filter(matters).for_each(|path| drop(sender.send(path)));
            }
            _ => drop(sender.send(PathBuf::new())),
        };
        let watcher = notify::recommended_watcher(forward)
            .map_err(|error| Error::new(ErrorCode::Io, format!("folders cannot be watched: {error}")))?;
        Ok(Self { watcher, events, complete: true, added: BTreeSet::new() })
    }

    fn add(&mut self, folder: &Path) {
        // FSEvents watches by name, and loses events each time that it is given one.
        if cfg!(target_os = "macos") && folder.exists() && !self.added.insert(folder.to_owned()) {
            return;
        }
        self.complete &= self.watcher.watch(folder, RecursiveMode::NonRecursive).is_ok() || !folder.exists();
    }

    fn add_skill(&mut self, folder: &Path) {
        Listing::of(folder)
            .map_or_else(|_| vec![folder.to_owned()], |listing| listing.folders)
            .iter()
            .for_each(|inner| self.add(inner));
    }

    /// The paths of one burst of events; none if `timeout` runs out first.
    async fn burst(&mut self, timeout: Duration) -> BTreeSet<PathBuf> {
        let mut paths = BTreeSet::from_iter(tokio::time::timeout(timeout, self.events.recv()).await.ok().flatten());
        if !paths.is_empty() {
            tokio::time::sleep(QUIET).await;
        }
        paths.extend(std::iter::from_fn(|| self.events.try_recv().ok()));
        paths
    }
}

impl FolderWatcher {
    pub async fn watch_folders(self) {
        let _duty = loop {
            match self.reviews.library().home().try_lock("watcher") {
                Ok(Some(duty)) => break duty,
                _ => tokio::time::sleep(LOOK_EVERY).await,
            }
        };
        loop {
            if let Err(error) = self.watch_roots(self.watched_roots()).await {
                tracing::warn!("{error}");
                log_failure("reading the watched folders", self.scan_folders().await);
                tokio::time::sleep(POLL_EVERY).await;
            }
        }
    }

    /// Returns when a root changes, comes or goes, or events were lost.
    async fn watch_roots(&self, roots: Vec<PathBuf>) -> Result<()> {
        // A watch stays with its folder, and does not pass to another of the same name.
        let there = || roots.iter().map(|root| root.exists()).collect::<Vec<_>>();
        let (watcher, all, were_there) = (self.clone(), roots.clone(), there());
        let set_up = move || {
            let mut watches = Watches::new()?;
            all.iter().for_each(|root| watches.add(root));
            watcher.skill_folders().iter().for_each(|folder| watches.add_skill(folder));
            Ok::<_, Error>(watches)
        };
        let mut watches = tokio::task::spawn_blocking(set_up).await??;
        self.scan_folders().await?;
        while self.watched_roots() == roots && there() == were_there {
            let paths = watches.burst(if watches.complete { LOOK_EVERY } else { POLL_EVERY }).await;
            if paths.iter().any(|path| path.as_os_str().is_empty() || roots.contains(path)) {
                break;
            }
            let skill_of = |path: &PathBuf| {
                let (index, root) = roots.iter().enumerate().find(|(_, root)| path.starts_with(root))?;
                let top =
                    path.strip_prefix(root).ok()?.iter().next().filter(|top| !top.to_string_lossy().starts_with('.'));
                if index > 0 && skill_file(root).is_some() { Some(root.clone()) } else { Some(root.join(top?)) }
            };
            for folder in paths.iter().filter_map(skill_of).filter(|folder| folder.is_dir()).collect::<BTreeSet<_>>() {
                watches.add_skill(&folder);
                // A slow check of one tool holds up no other's.
                let watcher = self.clone();
                tokio::spawn(async move { watcher.scan(&folder).await });
            }
            if !watches.complete {
                self.scan_folders().await?;
            }
        }
        Ok(())
    }
}

/// The saves in one skill's folder, for an author's check-on-save.
pub struct FolderSaves {
    folder: PathBuf,
    watches: Watches,
    stamp: Option<String>,
}

impl FolderSaves {
    pub fn new(folder: &Path) -> Result<Self> {
        let mut saves =
            Self { folder: folder.real_path().map_err(Error::at(folder))?, watches: Watches::new()?, stamp: None };
        saves.has_changed();
        Ok(saves)
    }

    fn has_changed(&mut self) -> bool {
        self.watches.add_skill(&self.folder);
        let stamp = Listing::of(&self.folder).ok().map(|listing| listing.stamp());
        std::mem::replace(&mut self.stamp, stamp) != self.stamp
    }

    /// Waits until a file has changed.
    pub async fn next(&mut self) {
        loop {
            self.watches.burst(LOOK_EVERY).await;
            if self.has_changed() {
                return;
            }
        }
    }
}
