//! One call's staged changes. Each call that it makes gets a scope within them, which can be taken back by itself.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::{Mutex, MutexGuard};

use crate::file::{Appending, StagedFile};
use crate::nodes::{Node, Nodes};
use crate::stamp::Stamp;
use crate::store::Workspace;
use crate::{Applied, Error, Folder, Store, system};

/// A handle on staged changes, for one scope. The default has none, and takes none.
#[derive(Clone, Default)]
pub struct Transaction {
    shared: Arc<Shared>,
    /// None for the outermost.
    scope: Option<Arc<Scope>>,
}

#[derive(Default)]
struct Shared {
    store: Option<Store>,
    nodes: Mutex<Nodes>,
    /// Made with the first change.
    workspace: Mutex<Option<Workspace>>,
    /// For slots and scopes.
    numbers: AtomicU64,
    /// The paths that had been changed when the call failed.
    failed: Mutex<Option<BTreeSet<PathBuf>>>,
    /// Changes were applied before the end, so the last ones alone cannot be taken back.
    was_flushed: std::sync::atomic::AtomicBool,
}

struct Scope {
    id: u64,
    log: Mutex<UndoLog>,
}

/// What a scope found, of all that it changed.
#[derive(Default)]
struct UndoLog {
    nodes: BTreeMap<PathBuf, Option<Node>>,
    expected: Vec<PathBuf>,
    /// By slot.
    contents: BTreeMap<PathBuf, SavedContent>,
}

struct SavedContent {
    file: Arc<StagedFile>,
    size: u64,
    appending: Option<Appending>,
    /// Only if it was more than added to.
    copy: Option<PathBuf>,
}

/// The owner of a scope. Unless it is committed, the scope's changes go when this does.
pub struct Unit {
    transaction: Transaction,
    parent: Option<Transaction>,
}

/// A path that a scope changed.
pub struct Touched {
    pub path: PathBuf,
    /// The folder that it lies in, with the changes and without them.
    pub after: Folder,
    pub before: Folder,
    pub moved_from: Option<PathBuf>,
}

impl Store {
    /// Starts a call's changes. That costs nothing until there is one.
    pub fn begin(&self) -> Unit {
        let shared = Arc::new(Shared { store: Some(self.clone()), ..Shared::default() });
        Unit { transaction: Transaction { shared, scope: None }, parent: None }
    }
}

impl Transaction {
    /// Starts the changes of a call that this one makes.
    pub fn nested(&self) -> Unit {
        let scope = Some(Arc::new(Scope { id: self.next_number(), log: Mutex::default() }));
        Unit { transaction: Self { shared: self.shared.clone(), scope }, parent: Some(self.clone()) }
    }

    fn next_number(&self) -> u64 {
        self.shared.numbers.fetch_add(1, Ordering::Relaxed) + 1
    }

    pub(crate) fn scope_id(&self) -> u64 {
        self.scope.as_ref().map_or(0, |scope| scope.id)
    }

    pub(crate) fn nodes(&self) -> MutexGuard<'_, Nodes> {
        self.shared.nodes.lock()
    }

    pub fn is_empty(&self) -> bool {
        self.nodes().by_path.is_empty()
    }

    /// A name for a file or a folder that goes when the changes do.
    pub fn new_slot(&self) -> io::Result<PathBuf> {
        let mut workspace = self.shared.workspace.lock();
        let workspace = match (&mut *workspace, &self.shared.store) {
            (Some(workspace), _) => workspace,
            (none, Some(store)) => none.insert(store.new_workspace()?),
            (_, None) => return Err(io::ErrorKind::ReadOnlyFilesystem.into()),
        };
        Ok(workspace.path.join(self.next_number().to_string()))
    }

    /// Puts a node at a path, or with None takes it away.
    pub(crate) fn set(&self, nodes: &mut Nodes, path: &Path, node: Option<Node>) {
        nodes.changes += 1;
        let before = match node {
            Some(node) => nodes.by_path.insert(path.to_owned(), (node, nodes.changes)),
            None => nodes.by_path.remove(path),
        };
        if let Some(scope) = &self.scope {
            scope.log.lock().nodes.entry(path.to_owned()).or_insert(before.map(|(node, _)| node));
        }
    }

    /// Has the commit fail unless a real path is as it was last read, or else as `now` gives it.
    pub(crate) fn expect(
        &self,
        nodes: &mut Nodes,
        real: &Path,
        now: impl FnOnce() -> io::Result<Option<Stamp>>,
    ) -> io::Result<()> {
        if !nodes.expected.contains_key(real) {
            let stamp = nodes.read.get(real).copied().map_or_else(now, Ok)?;
            nodes.expected.insert(real.to_owned(), stamp);
            if let Some(scope) = &self.scope {
                scope.log.lock().expected.push(real.to_owned());
            }
        }
        Ok(())
    }

    /// Saves what an outer scope wrote, and makes a file whole unless it is only added to.
    pub(crate) fn before_write(&self, file: &Arc<StagedFile>, appends: bool) -> io::Result<()> {
        self.prepare_write(&mut self.nodes(), file, appends)
    }

    pub(crate) fn prepare_write(&self, nodes: &mut Nodes, file: &Arc<StagedFile>, appends: bool) -> io::Result<()> {
        if let Some(scope) = self.scope.as_ref().filter(|scope| scope.id != file.creator) {
            let contents = &mut scope.log.lock().contents;
            let size = file.slot.metadata()?.len();
            let found =
                || SavedContent { file: file.clone(), size, appending: file.appending.lock().clone(), copy: None };
            let saved = contents.entry(file.slot.clone()).or_insert_with(found);
            if !appends && saved.copy.is_none() {
                let copy = self.new_slot()?;
                system::copy_content(&file.slot, &copy)?;
                saved.copy = Some(copy);
            }
        }
        if !appends && let Some(real) = file.make_whole()? {
            self.expect(nodes, &real, || Stamp::at(&real))?;
        }
        Ok(())
    }

    /// Notes that the call has failed. What is changed from now on, by its undo steps, can still be committed,
    /// but for the paths that the call itself changed.
    pub fn mark_failed(&self) {
        if self.scope.is_none() {
            let nodes = self.nodes();
            let is_change = |node: &Node| !matches!(node, Node::Folder(folder) if !folder.opaque);
            let changed = nodes.by_path.iter().filter(|(_, (node, _))| is_change(node));
            self.shared.failed.lock().get_or_insert_with(|| changed.map(|(path, _)| path.clone()).collect());
        }
    }

    /// The paths that this scope changed, in order.
    pub fn touched(&self) -> io::Result<Vec<Touched>> {
        let nodes = self.nodes();
        let mut touched = Vec::new();
        for (path, (node, _)) in &nodes.by_path {
            let is_own = self.scope.as_ref().is_none_or(|scope| {
                let log = scope.log.lock();
                log.nodes.contains_key(path)
                    || matches!(node, Node::File(file) if log.contents.contains_key(&file.slot))
            });
            let is_change = match node {
                Node::File(file) => !file.is_unwritten()?,
                Node::Folder(folder) => !folder.implied,
                _ => true,
            };
            if let Some((root, anchor)) = nodes.root_of(path).filter(|_| is_own && is_change) {
                let view = |transaction| Folder { anchor: anchor.clone(), canonical: root.clone(), transaction };
                let moved_from = match node {
                    Node::Existing(real, _) if real.path != *path => Some(real.path.clone()),
                    _ => None,
                };
                touched.push(Touched {
                    path: path.clone(),
                    after: view(self.clone()),
                    before: view(Self::default()),
                    moved_from,
                });
            }
        }
        Ok(touched)
    }

    /// The handle of the outermost scope.
    pub fn outermost(&self) -> Self {
        Self { shared: self.shared.clone(), scope: None }
    }

    /// Whether changes were applied before the call's end.
    pub fn was_flushed(&self) -> bool {
        self.shared.was_flushed.load(Ordering::Relaxed)
    }

    /// Applies all that is staged so far, for a program that can see only the real disk.
    pub fn flush(&self) -> Result<(), Error> {
        self.shared.was_flushed.store(true, Ordering::Relaxed);
        self.apply().map(drop)
    }

    fn apply(&self) -> Result<Option<Applied>, Error> {
        let nodes = std::mem::take(&mut *self.nodes());
        let (Some(store), false) = (&self.shared.store, nodes.by_path.is_empty()) else { return Ok(None) };
        let workspace = self.shared.workspace.lock().take();
        let workspace = workspace.map_or_else(|| store.new_workspace(), Ok).map_err(Error::at(&store.folder))?;
        store.commit(workspace, &nodes, &|| self.next_number())
    }
}

impl Unit {
    pub fn transaction(&self) -> &Transaction {
        &self.transaction
    }

    pub fn is_outermost(&self) -> bool {
        self.parent.is_none()
    }

    /// After a failure: drops what the call changed, and keeps what its undo steps changed elsewhere.
    pub fn drop_failed_changes(&self) -> io::Result<()> {
        let failed = self.transaction.shared.failed.lock().take().filter(|_| self.is_outermost());
        let Some(failed) = failed else { return self.roll_back() };
        let nodes = &mut *self.transaction.nodes();
        let is_failed = |path: &Path| path.ancestors().any(|folder| failed.contains(folder));
        // A move is dropped at both ends, and what came of a dropped move goes with it.
        let mut dropped = BTreeSet::new();
        for (path, (node, _)) in &nodes.by_path {
            if let Node::Existing(real, _) = node
                && (is_failed(path) || is_failed(&real.path))
            {
                dropped.extend([path.clone(), real.path.clone()]);
            }
        }
        let is_dropped = |path: &Path| is_failed(path) || path.ancestors().any(|folder| dropped.contains(folder));
        nodes.by_path.retain(|path, _| !is_dropped(path));
        nodes.expected.retain(|path, _| !is_dropped(path));
        for (node, _) in nodes.by_path.values_mut() {
            if let Node::Folder(folder) = node {
                folder.implied = !folder.opaque;
            }
        }
        Ok(())
    }

    fn roll_back(&self) -> io::Result<()> {
        let nodes = &mut *self.transaction.nodes();
        let Some(scope) = &self.transaction.scope else {
            *nodes = Nodes::default();
            self.transaction.shared.workspace.lock().take();
            return Ok(());
        };
        let log = std::mem::take(&mut *scope.log.lock());
        if self.transaction.was_flushed() {
            // What it found has been applied since, so its own nodes are all that is left to take away.
            log.nodes.keys().for_each(|path| drop(nodes.by_path.remove(path)));
            return Ok(());
        }
        for (path, node) in log.nodes {
            self.transaction.outermost().set(nodes, &path, node);
        }
        for path in log.expected {
            nodes.expected.remove(&path);
        }
        for SavedContent { file, size, appending, copy } in log.contents.into_values() {
            copy.iter().try_for_each(|copy| system::copy_content(copy, &file.slot))?;
            File::options().write(true).open(&file.slot)?.set_len(size)?;
            *file.appending.lock() = appending;
        }
        Ok(())
    }

    /// Hands the changes to the scope above; or, if there is none, applies them. None if the disk was not changed,
    /// or the changes cannot be taken back.
    pub fn commit(self) -> Result<Option<Applied>, Error> {
        let (Some(parent), Some(scope)) = (&self.parent, &self.transaction.scope) else {
            let applied = self.transaction.apply()?;
            return Ok(applied.filter(|_| !self.transaction.was_flushed()));
        };
        let own = std::mem::take(&mut *scope.log.lock());
        if let Some(parent) = &parent.scope {
            let log = &mut *parent.log.lock();
            for (path, node) in own.nodes {
                log.nodes.entry(path).or_insert(node);
            }
            log.expected.extend(own.expected);
            for (slot, saved) in own.contents {
                let copy = saved.copy.clone();
                let kept = log.contents.entry(slot).or_insert(saved);
                kept.copy = kept.copy.take().or(copy);
            }
        }
        Ok(None)
    }
}

impl Drop for Unit {
    fn drop(&mut self) {
        if let Err(error) = self.roll_back() {
            tracing::warn!(
                "a failed call's changes could not be dropped, so its caller's will not be applied: {error}"
            );
            // No real path is like this, so the commit fails.
            let nodes = &mut *self.transaction.nodes();
            let roots: Vec<PathBuf> = nodes.roots.keys().cloned().collect();
            nodes.expected.extend(roots.into_iter().map(|root| (root, Some(Stamp { size: 1, ..Stamp::ANY_FOLDER }))));
        }
    }
}
