//! From staged nodes to steps: first what goes or moves is taken out, deepest first; then the rest is put in.

use std::collections::{BTreeMap, HashMap};
use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::file::StagedFile;
use crate::nodes::{Node, Nodes};
use crate::stamp::{Stamp, metadata};
use crate::step::{Action, Step};
use crate::{Error, system};

/// Stored with the old files, so that a later release can still revert it.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub steps: Vec<Step>,
    /// Each path that it changed, as it left it.
    pub after: Vec<(PathBuf, Option<Stamp>)>,
}

struct Planner<'a> {
    nodes: &'a Nodes,
    workspace: &'a Path,
    next_number: &'a dyn Fn() -> u64,
    /// The real paths to take out, each with its slot.
    outgoing: BTreeMap<PathBuf, String>,
    /// Each step, with the real path that says which mount it is on.
    incoming: Vec<(PathBuf, Action, PathBuf)>,
    modes: Vec<(PathBuf, Action)>,
    /// By real folder.
    shelves: HashMap<PathBuf, Option<PathBuf>>,
}

fn slot_name(slot: &Path) -> String {
    slot.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The real paths that are no longer as the call found them.
pub(crate) fn conflicts(nodes: &Nodes) -> Result<Vec<PathBuf>, Error> {
    let mut changed = Vec::new();
    for (path, expected) in &nodes.expected {
        if !Stamp::is_untouched(*expected, Stamp::at(path).map_err(Error::at(path))?) {
            changed.push(path.clone());
        }
    }
    Ok(changed)
}

/// The nearest real folder that holds `path`.
fn existing_parent(path: &Path) -> &Path {
    path.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(path)
}

impl Planner<'_> {
    fn take_out(&mut self, real: &Path) -> String {
        self.outgoing.entry(real.to_owned()).or_insert_with(|| (self.next_number)().to_string()).clone()
    }

    /// `under` is the real place that the node covers, with what is there.
    fn add(&mut self, path: &Path, node: &Node, under: Option<&Path>) -> io::Result<()> {
        let mut old = under.map(metadata).transpose()?.flatten();
        if under.is_some_and(|under| self.outgoing.contains_key(under) || self.nodes.is_deleted_by_another_name(under))
        {
            old = None;
        }
        let mut mount = under.unwrap_or(path).to_owned();
        let action = match node {
            Node::Deleted => None,
            Node::File(file) if file.is_unwritten()? => return Ok(()),
            Node::File(file) => Some(self.file_action(file, under.zip(old.as_ref()))?),
            Node::Folder(folder) => {
                let is_needed = !folder.implied || self.holds_a_change(path)?;
                let exists = !folder.opaque && old.as_ref().is_some_and(Metadata::is_dir);
                if exists || !is_needed {
                    return Ok(());
                }
                if !folder.opaque && old.is_some() {
                    return Err(io::ErrorKind::AlreadyExists.into());
                }
                self.modes.extend(folder.mode.map(|to| (path.to_owned(), Action::SetMode { from: 0o700, to })));
                Some(Action::MakeFolder)
            }
            Node::Link(target) => {
                let slot = (self.next_number)().to_string();
                system::make_link(target, &self.workspace.join(&slot))?;
                Some(Action::PutIn { stamp: Stamp::at(&self.workspace.join(&slot))?, slot })
            }
            Node::Existing(real, mode) => {
                let modes = system::mode(&real.path.symlink_metadata()?).zip(*mode).filter(|(from, to)| from != to);
                self.modes.extend(modes.map(|(from, to)| (path.to_owned(), Action::SetMode { from, to })));
                if under == Some(&real.path) {
                    return Ok(());
                }
                mount.clone_from(&real.path);
                Some(Action::PutIn { slot: self.take_out(&real.path), stamp: None })
            }
        };
        let stays = matches!(action, Some(Action::Replace { .. } | Action::Overwrite { .. } | Action::Append { .. }));
        if let Some(under) = under.filter(|_| old.is_some() && !stays) {
            self.take_out(under);
        }
        self.incoming.extend(action.map(|action| (path.to_owned(), action, mount)));
        Ok(())
    }

    fn holds_a_change(&self, folder: &Path) -> io::Result<bool> {
        Ok(self.nodes.below(folder).any(|(_, (node, _))| !matches!(node, Node::Folder(inner) if inner.implied)))
    }

    fn file_action(&self, file: &StagedFile, old: Option<(&Path, &Metadata)>) -> io::Result<Action> {
        let slot = slot_name(&file.slot);
        let stamp = || Stamp::at(&file.slot)?.ok_or(io::Error::from(io::ErrorKind::NotFound));
        let appending = file.appending.lock().as_ref().map(|appending| appending.old_size);
        Ok(match (old, appending) {
            (Some((_, old)), Some(old_size)) if old.is_file() => {
                Action::Append { slot, from: old_size.unwrap_or(0), size: old.len(), modified: old.modified()? }
            }
            (Some(_), Some(_)) | (None, Some(Some(1..))) => {
                return Err(io::Error::other("someone else took it away meanwhile"));
            }
            (Some((real, meta)), None) if meta.is_file() => {
                let old = (self.next_number)().to_string();
                let is_rewritten = file.rewrites.as_deref() == Some(real);
                if is_rewritten && !system::can_replace(real, meta, &file.slot)? {
                    Action::Overwrite { new: slot, old }
                } else {
                    Action::Replace { new: slot, old, stamp: stamp()? }
                }
            }
            _ => Action::PutIn { slot, stamp: Some(stamp()?) },
        })
    }

    /// The folder for the slots of a step at `real`, unless that is the workspace. It lies as high in the granted
    /// folder as the mount goes, so that no step moves it.
    fn shelf(&mut self, real: &Path) -> io::Result<Option<PathBuf>> {
        let folder = existing_parent(real);
        if let Some(known) = self.shelves.get(folder) {
            return Ok(known.clone());
        }
        // A folder that became a link would lead the change elsewhere.
        if folder.canonicalize()? != folder {
            return Err(io::Error::other("someone else put a link in the place of its folder meanwhile"));
        }
        let mut shelf = None;
        if !system::on_same_mount(self.workspace, folder)? {
            let root = self.nodes.root_of(real).map_or(folder, |(_, anchor)| &anchor.path);
            let within = folder.ancestors().take_while(|above| above.starts_with(root));
            let top = within.take_while(|above| system::on_same_mount(above, folder).unwrap_or(false)).last();
            shelf = Some(top.unwrap_or(folder).join(format!(".toolcrib-{}", slot_name(self.workspace))));
        }
        self.shelves.insert(folder.to_owned(), shelf.clone());
        Ok(shelf)
    }
}

impl Plan {
    /// The slots of its steps are all in the workspace so far.
    pub fn new(nodes: &Nodes, workspace: &Path, next_number: &dyn Fn() -> u64) -> Result<Self, Error> {
        let mut planner = Planner {
            nodes,
            workspace,
            next_number,
            outgoing: BTreeMap::new(),
            incoming: Vec::new(),
            modes: Vec::new(),
            shelves: HashMap::new(),
        };
        let under = |path: &Path| Some(nodes.underlying(nodes.root_of(path)?.1, path)?.path);
        for (path, (node, _)) in &nodes.by_path {
            if let Node::Existing(real, _) = node
                && under(path).as_ref() != Some(&real.path)
            {
                planner.take_out(&real.path);
            }
        }
        for (path, (node, _)) in nodes.by_path.iter().filter(|(path, _)| nodes.root_of(path).is_some()) {
            planner.add(path, node, under(path).as_deref()).map_err(Error::at(path))?;
        }
        let outgoing = std::mem::take(&mut planner.outgoing).into_iter().rev();
        let outgoing = outgoing.map(|(path, slot)| (path.clone(), Action::TakeOut { slot }, path));
        let mut steps = Vec::new();
        for (path, action, mount) in outgoing.chain(std::mem::take(&mut planner.incoming)) {
            let shelf = planner.shelf(&mount).map_err(Error::at(&path))?;
            if let Action::PutIn { slot, stamp: Some(_) } = &action
                && let Ok(folder) = existing_parent(&mount).metadata()
            {
                system::adopt_group(&folder, &workspace.join(slot));
            }
            steps.push(Step { path, shelf, action });
        }
        steps.extend(planner.modes.into_iter().rev().map(|(path, action)| Step { path, shelf: None, action }));
        Ok(Self { steps, after: Vec::new() })
    }

    /// Notes how the steps have left each path.
    pub fn note_result(&mut self) -> io::Result<()> {
        let paths: std::collections::BTreeSet<&PathBuf> = self.steps.iter().map(|step| &step.path).collect();
        self.after = paths.into_iter().map(|path| Ok((path.clone(), Stamp::at(path)?))).collect::<io::Result<_>>()?;
        Ok(())
    }

    /// The paths that are no longer as the steps left them.
    pub fn changed_since(&self) -> io::Result<Vec<PathBuf>> {
        let mut changed = Vec::new();
        for (path, after) in &self.after {
            let is_same = match (after, Stamp::at(path)?) {
                (Some(after), Some(now)) => after.is_like(&now),
                (after, now) => after.is_none() && now.is_none(),
            };
            let is_behind_a_link = existing_parent(path).canonicalize()? != existing_parent(path);
            if !is_same || is_behind_a_link {
                changed.push(path.clone());
            }
        }
        Ok(changed)
    }
}
