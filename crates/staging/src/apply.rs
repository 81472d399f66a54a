//! Runs a plan's steps, or undoes them, with a note on the disk of how far it has got.
//!
//! While a workspace has a `progress` file, that many steps of its `plan.json` may have been run, and whoever finds it
//! abandoned undoes them. So a commit that is cut off is rolled back, and a revert that is cut off is finished.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use crate::plan::Plan;
use crate::stamp::{Stamp, exists};
use crate::step::Action;
use crate::{Error, system};

const PLAN: &str = "plan.json";
const PROGRESS: &str = "progress";

pub(crate) struct Progress(File);

impl Progress {
    pub fn start(workspace: &Path, steps: usize) -> io::Result<Self> {
        let progress = Self(File::create(workspace.join(PROGRESS))?);
        progress.set(steps).map(|()| progress)
    }

    fn set(&self, steps: usize) -> io::Result<()> {
        let mut file = &self.0;
        file.rewind()?;
        file.write_all(&(steps as u64).to_le_bytes())
    }
}

impl Plan {
    pub fn read(workspace: &Path) -> io::Result<Self> {
        Ok(serde_json::from_slice(&fs::read(workspace.join(PLAN))?)?)
    }

    pub fn write(&self, workspace: &Path) -> io::Result<()> {
        let part = workspace.join("plan.part");
        fs::write(&part, serde_json::to_vec(self)?)?;
        // Renaming over a file makes ext4 wait for the disk.
        system::remove_tree(&workspace.join(PLAN))?;
        fs::rename(part, workspace.join(PLAN))
    }

    fn shelves(&self) -> BTreeSet<&PathBuf> {
        self.steps.iter().filter_map(|step| step.shelf.as_ref()).collect()
    }

    /// Each slot that belongs on a shelf: its place in the workspace, and its place there.
    fn shelved(&self, workspace: &Path) -> Vec<(PathBuf, PathBuf)> {
        let steps = self.steps.iter().filter(|step| step.shelf.is_some());
        let places = steps
            .flat_map(|step| step.slots().into_iter().map(|name| (workspace.join(name), step.slot(workspace, name))));
        places.collect()
    }

    /// Copies slots to their shelves.
    pub fn fill_shelves(&self, workspace: &Path) -> io::Result<()> {
        self.shelves().into_iter().try_for_each(fs::create_dir_all)?;
        for (home, shelved) in self.shelved(workspace) {
            if exists(&home)? && !exists(&shelved)? {
                system::copy_tree(&home, &shelved)?;
            }
        }
        Ok(())
    }

    /// Brings what the steps left on the shelves into the workspace.
    pub fn collect_shelves(&self, workspace: &Path) -> io::Result<()> {
        for (home, shelved) in self.shelved(workspace) {
            system::remove_tree(&home)?;
            if exists(&shelved)? {
                system::copy_tree(&shelved, &home)?;
            }
        }
        Ok(())
    }

    pub fn remove_shelves(&self) -> io::Result<()> {
        self.shelves().into_iter().try_for_each(|shelf| system::remove_tree(shelf))
    }

    /// The bytes that undoing it needs.
    pub fn old_bytes(&self, workspace: &Path) -> u64 {
        let size = |step: &crate::step::Step| match &step.action {
            Action::TakeOut { slot: old } | Action::Replace { old, .. } | Action::Overwrite { old, .. } => {
                system::tree_size(&step.slot(workspace, old))
            }
            Action::Append { slot, from, .. } => system::tree_size(&step.slot(workspace, slot)).saturating_sub(*from),
            _ => 0,
        };
        self.steps.iter().map(size).sum()
    }

    /// Gets the slots to where the steps need them, and writes the plan down.
    fn prepare(&mut self, workspace: &Path) -> io::Result<()> {
        self.write(workspace)?;
        if self.shelves().is_empty() {
            return Ok(());
        }
        self.fill_shelves(workspace)?;
        // Another file system may keep dates more coarsely.
        for step in &mut self.steps {
            if let (
                Some(shelf),
                Action::PutIn { slot, stamp: Some(stamp) } | Action::Replace { new: slot, stamp, .. },
            ) = (&step.shelf, &mut step.action)
            {
                *stamp = Stamp::at(&shelf.join(slot))?.ok_or(io::ErrorKind::NotFound)?;
            }
        }
        self.write(workspace)
    }

    /// Runs the steps from `first` on. If one fails, answers with how many were begun.
    fn run_from(&self, first: usize, workspace: &Path, progress: &Progress) -> Result<(), (usize, Error)> {
        for (done, step) in self.steps.iter().enumerate().skip(first) {
            let ran = progress.set(done + 1).and_then(|()| step.run(workspace));
            ran.map_err(|error| (done + 1, Error::at(&step.path)(error)))?;
        }
        Ok(())
    }

    /// Undoes the first `begun` steps. If one fails, answers with how many are still done.
    fn undo_from(&self, begun: usize, workspace: &Path, progress: &Progress) -> Result<(), (usize, Error)> {
        for (earlier, step) in self.steps.iter().enumerate().take(begun).rev() {
            let undone = step.undo(workspace).and_then(|()| progress.set(earlier));
            undone.map_err(|error| (earlier + 1, Error::at(&step.path)(error)))?;
        }
        Ok(())
    }

    /// Runs every step, or none.
    pub fn apply(&mut self, workspace: &Path) -> Result<(), Error> {
        let progress =
            self.prepare(workspace).and_then(|()| Progress::start(workspace, 0)).map_err(Error::at(workspace))?;
        let ran = self.run_from(0, workspace, &progress);
        if let Err((begun, _)) = ran {
            self.undo_from(begun, workspace, &progress).map_err(|(_, error)| error)?;
        }
        drop(progress);
        fs::remove_file(workspace.join(PROGRESS)).map_err(Error::at(workspace))?;
        ran.map_err(|(_, error)| error)
    }

    /// Undoes every step, or none.
    pub fn revert(&self, workspace: &Path, progress: Progress) -> Result<(), Error> {
        let undone = self.undo_from(self.steps.len(), workspace, &progress);
        if let Err((done, _)) = undone {
            self.run_from(done, workspace, &progress).map_err(|(_, error)| error)?;
        }
        drop(progress);
        fs::remove_file(workspace.join(PROGRESS)).map_err(Error::at(workspace))?;
        undone.map_err(|(_, error)| error)
    }
}

/// Undoes what was cut off in a workspace, and deletes the workspace with its shelves. If that fails, the old files
/// stay in it. Answers with whether there was anything to undo.
pub(crate) fn clean_up(workspace: &Path) -> Result<bool, Error> {
    let at = Error::at(workspace);
    let plan = match Plan::read(workspace) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Plan::default(),
        read => read.map_err(&at)?,
    };
    let is_unfinished = exists(&workspace.join(PROGRESS)).map_err(&at)?;
    if is_unfinished {
        let mut file = File::options().read(true).write(true).open(workspace.join(PROGRESS)).map_err(&at)?;
        let mut count = [0; 8];
        // The file is empty if its process ended before the first step.
        let begun = io::Read::read_exact(&mut file, &mut count).map_or(0, |()| u64::from_le_bytes(count));
        plan.undo_from(begun as usize, workspace, &Progress(file)).map_err(|(_, error)| error)?;
        fs::remove_file(workspace.join(PROGRESS)).map_err(&at)?;
    }
    plan.remove_shelves().and_then(|()| system::remove_tree(workspace)).map_err(at)?;
    Ok(is_unfinished)
}
