//! The folder in which changes wait, and the old files are kept: `active/NAME` for a call under way, `kept/NAME` after it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use toolcrib_system::open_lock_file;

use crate::apply::{Progress, clean_up};
use crate::nodes::Nodes;
use crate::plan::{Plan, conflicts};
use crate::{Error, system};

#[derive(Clone, Debug, Default)]
pub struct Store {
    pub(crate) folder: PathBuf,
}

/// A folder under `active`, which its process holds a lock on. It is deleted with this.
pub(crate) struct Workspace {
    pub path: PathBuf,
    lock: Option<File>,
}

/// Changes that are on the disk. The old files go with this, unless it is kept.
pub struct Applied {
    store: Store,
    workspace: Workspace,
    plan: Plan,
}

/// What reverting a call would put back.
pub struct Reversal {
    pub paths: Vec<PathBuf>,
    /// Those of them that are no longer as the call left them.
    pub changed_since: Vec<PathBuf>,
}

fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    match folder.read_dir() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        entries => entries?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect(),
    }
}

impl Workspace {
    /// None while another process has it.
    fn claim(path: PathBuf) -> io::Result<Option<Self>> {
        let lock = open_lock_file(&path.with_extension("lock"))?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(Self { path, lock: Some(lock) })),
            Err(fs::TryLockError::WouldBlock) => Ok(None),
            Err(fs::TryLockError::Error(error)) => Err(error),
        }
    }

    fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Answers with whether it had steps to undo.
    fn close(&mut self) -> Result<bool, Error> {
        let Some(lock) = self.lock.take() else { return Ok(false) };
        let undone = clean_up(&self.path)?;
        let _ = fs::remove_file(self.path.with_extension("lock"));
        drop(lock);
        Ok(undone)
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        if let Err(error) = self.close() {
            tracing::warn!("{error}; the old files are in {}", self.path.display());
        }
    }
}

impl Store {
    /// Makes nothing until it is needed.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    fn active(&self) -> PathBuf {
        self.folder.join("active")
    }

    fn kept(&self) -> PathBuf {
        self.folder.join("kept")
    }

    /// Waits until no other process applies, reverts or recovers anything.
    fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(self.active())?;
        let lock = open_lock_file(&self.folder.join("lock"))?;
        lock.lock().map(|()| lock)
    }

    pub(crate) fn new_workspace(&self) -> io::Result<Workspace> {
        let _lock = self.lock()?;
        let path = tempfile::Builder::new().prefix("").rand_bytes(12).tempdir_in(self.active())?.keep();
        Workspace::claim(path)?.ok_or_else(|| io::ErrorKind::WouldBlock.into())
    }

    /// Rolls back what a killed process was applying, and finishes what one was reverting. Answers with their names.
    pub fn recover(&self) -> Result<Vec<String>, Error> {
        if names_in(&self.active()).map_err(Error::at(&self.folder))?.is_empty() {
            return Ok(Vec::new());
        }
        let _lock = self.lock().map_err(Error::at(&self.folder))?;
        self.recover_locked().map_err(Error::at(&self.folder))
    }

    fn recover_locked(&self) -> io::Result<Vec<String>> {
        let mut undone = Vec::new();
        for name in names_in(&self.active())?.iter().filter_map(|name| name.strip_suffix(".lock")) {
            let Some(mut workspace) = Workspace::claim(self.active().join(name))? else { continue };
            match workspace.close() {
                Ok(had_steps) => undone.extend(had_steps.then(|| name.to_owned())),
                Err(error) => {
                    // With no lock file, it is left for a person.
                    tracing::warn!("{error}; the old files are in {}", workspace.path.display());
                    fs::remove_file(workspace.path.with_extension("lock"))?;
                }
            }
        }
        Ok(undone)
    }

    pub(crate) fn commit(
        &self,
        workspace: Workspace,
        nodes: &Nodes,
        next_number: &dyn Fn() -> u64,
    ) -> Result<Option<Applied>, Error> {
        let _lock =
            self.lock().and_then(|lock| self.recover_locked().map(|_| lock)).map_err(Error::at(&self.folder))?;
        let changed = conflicts(nodes)?;
        if !changed.is_empty() {
            return Err(Error::Conflict(changed));
        }
        let mut plan = Plan::new(nodes, &workspace.path, next_number)?;
        if plan.steps.is_empty() {
            return Ok(None);
        }
        plan.apply(&workspace.path)?;
        if let Err(error) = plan.note_result() {
            tracing::warn!("a call's changes cannot be reverted: {error}");
            return Ok(None);
        }
        Ok(Some(Applied { store: self.clone(), workspace, plan }))
    }

    /// The names of the calls whose old files are kept.
    pub fn kept_names(&self) -> io::Result<Vec<String>> {
        names_in(&self.kept())
    }

    pub fn is_kept(&self, name: &str) -> bool {
        self.kept().join(name).is_dir()
    }

    /// Deletes a call's old files.
    pub fn forget(&self, name: &str) -> io::Result<()> {
        let _lock = self.lock()?;
        system::remove_tree(&self.kept().join(name))
    }

    pub fn reversal(&self, name: &str) -> io::Result<Reversal> {
        let plan = Plan::read(&self.kept().join(name))?;
        Ok(Reversal {
            changed_since: plan.changed_since()?,
            paths: plan.after.into_iter().map(|(path, _)| path).collect(),
        })
    }

    /// Puts back all that a call changed, unless any of it has changed since. If this process is killed before
    /// `note` has returned, `recover` gives the name.
    pub fn revert<T>(&self, name: &str, note: impl FnOnce() -> T) -> Result<T, Error> {
        let (kept, active) = (self.kept().join(name), self.active().join(name));
        let at = Error::at(&kept);
        let _lock = self.lock().and_then(|lock| self.recover_locked().map(|_| lock)).map_err(&at)?;
        let plan = Plan::read(&kept).map_err(&at)?;
        let changed = plan.changed_since().map_err(&at)?;
        if !changed.is_empty() {
            return Err(Error::Conflict(changed));
        }
        let _workspace = Workspace::claim(active.clone()).map_err(&at)?;
        plan.remove_shelves().and_then(|()| plan.fill_shelves(&kept)).map_err(&at)?;
        Progress::start(&kept, plan.steps.len()).map_err(&at)?;
        // Cut off from here on, it is finished by whoever finds it.
        fs::rename(&kept, &active).map_err(&at)?;
        let reverted = plan.revert(&active);
        if reverted.is_err() && !active.join("progress").exists() {
            plan.remove_shelves().and_then(|()| fs::rename(&active, &kept)).map_err(&at)?;
        }
        reverted.map(|()| note())
    }
}

impl Applied {
    /// What it is kept under.
    pub fn name(&self) -> String {
        self.workspace.name()
    }

    /// The size of the old files.
    pub fn old_bytes(&self) -> u64 {
        self.plan.old_bytes(&self.workspace.path)
    }

    /// Keeps the old files, so that the changes can be reverted.
    pub fn keep(self) -> io::Result<()> {
        let workspace = &self.workspace.path;
        self.plan.collect_shelves(workspace)?;
        self.plan.remove_shelves()?;
        let needed: std::collections::HashSet<&String> = self.plan.steps.iter().flat_map(|step| step.slots()).collect();
        for name in names_in(workspace)?.iter().filter(|name| !needed.contains(name)) {
            system::remove_tree(&workspace.join(name))?;
        }
        self.plan.write(workspace)?;
        fs::create_dir_all(self.store.kept())?;
        fs::rename(workspace, self.store.kept().join(self.name()))
    }
}
