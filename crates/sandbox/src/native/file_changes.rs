//! A native tool's changes to files, on fixtures and where they cannot be staged.
//! The host lists the folders that it may write, before and after, so what its child programs do counts too.

use std::collections::BTreeMap;
use std::path::Path;
use toolcrib_staging::Folder;

use toolcrib_format::{CallError, Places};

use crate::World;
use crate::disk::{Entry, MAX_READ, READ_BUDGET, Snapshot, Transition, snapshot};
use crate::host::Host;

const MAX_LISTED: usize = 100_000;

/// One granted folder or file: the folder that it is reached through, its path in that, and its path for the tool.
struct Root {
    folder: Folder,
    rest: String,
    path: String,
}

/// A path as one listing found it.
struct Found {
    root: usize,
    rest: String,
    snapshot: Snapshot,
    identity: Option<(u64, u64)>,
}

pub(super) struct Watch {
    roots: Vec<Root>,
    /// None if there were too many files.
    before: Option<BTreeMap<String, Found>>,
}

fn real_root(path: &str) -> Option<Root> {
    let on_host = Places::on_host(path).canonicalize().ok()?;
    if on_host.is_dir() {
        return Some(Root {
            folder: Folder::open_unresolved(&on_host).ok()?,
            rest: String::new(),
            path: path.to_owned(),
        });
    }
    let rest = on_host.file_name()?.to_string_lossy().into_owned();
    Some(Root { folder: Folder::open_unresolved(on_host.parent()?).ok()?, rest, path: path.to_owned() })
}

impl Watch {
    /// Call this once the process is there, and before it has its job. `own_root` is its root folder, if it has one of its own.
    pub fn start(host: &Host, own_root: Option<&Path>) -> Self {
        let granted = host.disk.grants.iter().filter(|grant| grant.writable).map(|grant| grant.path.as_str());
        let roots: Vec<Option<Root>> = match (&host.job.world, own_root) {
            (World::Real { .. }, _) => granted.map(real_root).collect(),
            (World::Fixtures(_), own_root) => {
                let folder = own_root.and_then(|root| Folder::open_unresolved(root).ok());
                granted
                    .map(|path| {
                        Some(Root {
                            folder: folder.clone()?,
                            rest: path.trim_start_matches('/').to_owned(),
                            path: path.to_owned(),
                        })
                    })
                    .collect()
            }
        };
        if roots.iter().any(Option::is_none) {
            host.journal.effects.unseen("its changes to files");
        }
        let mut watch = Self { roots: roots.into_iter().flatten().collect(), before: None };
        watch.before = watch.list(host);
        watch
    }

    fn list(&self, host: &Host) -> Option<BTreeMap<String, Found>> {
        // Fixtures are small, and were all written at one moment, so their dates tell nothing.
        let most = if matches!(host.job.world, World::Fixtures(_)) { u64::from(u32::MAX) } else { 0 };
        let mut found = BTreeMap::new();
        let mut left: Vec<_> =
            self.roots.iter().enumerate().map(|(at, root)| (at, root.rest.clone(), root.path.clone(), false)).collect();
        while let Some((root, rest, path, is_link)) = left.pop() {
            let folder = &self.roots[root].folder;
            if found.len() >= MAX_LISTED {
                host.journal
                    .effects
                    .unseen(&format!("its changes to files, since it may write more than {MAX_LISTED}"));
                return None;
            }
            let snapshot = if is_link { Some(Snapshot::of_link()) } else { snapshot(folder, &rest, most) };
            let Some(snapshot) = snapshot.filter(|_| !found.contains_key(&path)) else { continue };
            if snapshot.stat.directory && !host.disk.is_off_limits(&folder.canonical.join(&rest), false) {
                for (name, entry) in folder.list(&rest).into_iter().flatten() {
                    let inner = if rest.is_empty() { name.clone() } else { format!("{rest}/{name}") };
                    left.push((root, inner, format!("{path}/{name}"), entry == Entry::Link));
                }
            }
            found.insert(path, Found { root, identity: folder.identity(&rest).filter(|_| !is_link), rest, snapshot });
        }
        Some(found)
    }

    /// Call this while no process of the tool runs.
    pub fn finish(self, host: &Host) -> Result<(), CallError> {
        // For what the tool's Python said that it would write, the disk has the bytes from before.
        let mut announced = host.disk.take_first_states();
        let (Some(before), Some(after)) = (&self.before, self.list(host)) else { return Ok(()) };
        let first_paths: BTreeMap<_, _> =
            before.iter().filter_map(|(path, found)| Some((found.identity?, (path, found)))).collect();
        let mut changed: BTreeMap<String, Transition> = BTreeMap::new();
        let mut bytes_read = 0;
        for (path, now) in &after {
            if before.get(path).is_some_and(|was| was.snapshot.is_same(&now.snapshot) && was.identity == now.identity) {
                continue;
            }
            let mut state = now.snapshot.clone();
            if state.bytes.is_none() && now.identity.is_some() && bytes_read < READ_BUDGET {
                state = snapshot(&self.roots[now.root].folder, &now.rest, MAX_READ).unwrap_or(state);
                bytes_read += state.stat.size.min(MAX_READ);
            }
            // A disk gives a deleted file's number to the next one, so the date has to agree too.
            let source = now
                .identity
                .and_then(|identity| first_paths.get(&identity))
                .filter(|(_, was)| was.snapshot.stat.modified == now.snapshot.stat.modified);
            changed.insert(
                path.clone(),
                Transition { before: None, after: Some(state), moved_from: source.map(|(first, _)| (*first).clone()) },
            );
        }
        for (path, was) in before {
            if !after.contains_key(path) || changed.contains_key(path) {
                let read = announced.remove(path).filter(|read| read.is_same(&was.snapshot));
                // The empty file that stands for a granted one that is yet to be made.
                let is_placeholder = was.snapshot.stat.size == 0
                    && self.roots.iter().any(|root| root.path == *path)
                    && !was.snapshot.stat.directory;
                changed.entry(path.clone()).or_default().before =
                    (!is_placeholder).then(|| read.unwrap_or_else(|| was.snapshot.clone()));
            }
        }
        // SQLite's shared memory holds no data, and changes even when the database is only read.
        changed.retain(|path, _| path.strip_suffix("-shm").is_none_or(|database| !after.contains_key(database)));
        host.note_file_changes(&changed);
        changed.iter().try_for_each(|(path, transition)| host.disk.check_change(path, transition.before.is_some()))
    }
}
