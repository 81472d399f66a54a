//! The whole file system of one job. Every runtime but the native one reaches files only through this,
//! so the host sees each access, and fixtures stand in for folders without touching the disk.

mod access;
mod changes;
mod database;
mod grant;
mod handle;
mod hosted_database;
mod locks;
mod observe;
mod real;
mod tree;

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use access::{Intent, Place};
pub(crate) use access::{Refusal, with_slashes};
pub(crate) use changes::{Describer, Snapshot, Transition};
pub(crate) use grant::Grant;
pub(crate) use handle::Handle;
pub(crate) use observe::{MAX_READ, READ_BUDGET};
use parking_lot::Mutex;
pub(crate) use real::snapshot;
pub use real::staged_effects;
use toolcrib_format::{PermissionKind, Places, Recording};
pub(crate) use toolcrib_staging::{Entry, Opening, Stat};
use tree::Quota;
pub(crate) use tree::{Tree, parent};

use crate::journal::Journal;
use crate::memory::Reservation;
use crate::{Job, World};

pub(crate) const SCRATCH: &str = "/scratch";
/// `/0` is where the Python runner lay when its snapshot was taken, so tracebacks look there.
const READ_ONLY: [&str; 6] = ["/tool", "/python", "/javascript", "/packages", "/libraries", "/0"];
const NULL: &str = "/dev/null";
const MAX_PATH: usize = 4096;
/// The most that is read at once into the host's memory.
const MAX_WHOLE_FILE: u64 = 64 << 20;

pub(crate) struct Disk {
    places: Places,
    journal: Arc<Journal>,
    pub grants: Vec<Grant>,
    /// Its permissions name `$PROJECT`, and there is none.
    lacks_project: bool,
    /// None on fixtures.
    protected: Option<Vec<PathBuf>>,
    mounted: Mutex<Vec<Arc<Tree>>>,
    /// Scratch space, and on fixtures the granted folders too.
    pub memory: Mutex<Tree>,
    /// Folders under `READ_ONLY` that lie in `memory`, for the job that writes bytecode.
    unlocked: Mutex<Vec<String>>,
    quota: Arc<Quota>,
    watched: Mutex<observe::Watched>,
    /// The recorded call whose files these are.
    replayed: Option<Arc<Recording>>,
    databases: database::Databases,
}

impl Disk {
    pub fn new(job: &Job, places: Places, journal: Arc<Journal>, reservation: Reservation) -> Self {
        let declared = [
            (PermissionKind::Read, &job.permissions.read),
            (PermissionKind::Write, &job.permissions.write),
            (PermissionKind::Create, &job.permissions.create),
        ];
        let transaction = job.transaction.clone().unwrap_or_default();
        let grants: Vec<Grant> = declared
            .iter()
            .flat_map(|(kind, rules)| rules.iter().map(|rule| (*kind, rule)))
            .filter_map(|(kind, rule)| Grant::new(kind, rule, &places, &transaction))
            .collect();
        let mut memory = Tree::default();
        memory.add_folder(SCRATCH);
        let mut replayed = None;
        let protected = match &job.world {
            World::Real { protected, .. } => Some(protected.clone()),
            World::Fixtures(fixtures) => {
                for (path, fixture) in &fixtures.files {
                    memory
                        .add(&places.expand(path), fixture.bytes(&job.program.skill.bundle).unwrap_or_default().into());
                }
                if let Some(recording) = &fixtures.recording {
                    observe::add_recorded_files(&mut memory, recording, &places);
                    replayed = Some(recording.clone());
                }
                for grant in &grants {
                    let is_file =
                        memory.stat(&grant.path).is_ok_and(|found| !found.directory) || grant.is_named_like_a_file();
                    memory.add_folder(if is_file { parent(&grant.path) } else { &grant.path });
                }
                None
            }
        };
        Self {
            lacks_project: places.too_wide(&places.project)
                && job.permissions.folders().any(|rule| rule.as_str().starts_with("$PROJECT")),
            places,
            journal,
            grants,
            protected,
            mounted: Mutex::new(vec![job.program.sources().clone()]),
            memory: Mutex::new(memory),
            unlocked: Mutex::default(),
            watched: Mutex::default(),
            replayed,
            databases: database::Databases::new(job),
            quota: Quota::new(
                job.limits.memory_bytes().min(256 << 20),
                job.fixed_clock.map_or_else(SystemTime::now, |set| {
                    SystemTime::UNIX_EPOCH + Duration::from_secs(set.epoch_seconds)
                }),
                reservation,
            ),
        }
    }

    /// Lays read-only files over those that are there.
    pub fn mount(&self, tree: Arc<Tree>) {
        self.mounted.lock().insert(0, tree);
    }

    /// Makes `folders` writable, holding `tree`. Only for a job that runs no tool code.
    pub fn unlock(&self, folders: &[&str], tree: Tree) {
        *self.unlocked.lock() = folders.iter().map(|folder| (*folder).to_owned()).collect();
        *self.memory.lock() = tree;
    }

    pub fn stat(&self, path: &str) -> io::Result<Stat> {
        self.describe(path, Intent::Stat)
    }

    /// Like `stat`, but a refusal asks for this folder and not the one that holds it.
    pub fn stat_folder(&self, path: &str) -> io::Result<Stat> {
        self.describe(path, Intent::ReadFolder)
    }

    fn describe(&self, path: &str, intent: Intent) -> io::Result<Stat> {
        if path == NULL {
            return Ok(Stat::file(0));
        }
        if let Some(found) = self.stat_beside_database(path) {
            return found;
        }
        // Entering the working folder is not a use of a permission.
        if self.is_passage(path) || path == self.places.project {
            return Ok(Stat::FOLDER);
        }
        self.at(path, intent, |place| match place {
            Place::Mounted(tree) => tree.stat(path),
            Place::Memory => self.memory.lock().stat_fixture(path),
            Place::Real(real, rest) => real.stat(rest),
        })
    }

    /// What the path points to, if it is itself a link. Only real folders hold any.
    pub fn link_target(&self, path: &str) -> Option<String> {
        self.in_real_folder(path).and_then(|(real, rest)| real.link_target(rest))
    }

    pub fn identity(&self, path: &str) -> Option<(u64, u64)> {
        self.in_real_folder(path).and_then(|(real, rest)| real.identity(rest))
    }

    pub fn list(&self, path: &str) -> io::Result<Vec<(String, Entry)>> {
        self.at(path, Intent::ReadFolder, |place| {
            let entries = match &place {
                Place::Mounted(tree) => return tree.list(path),
                Place::Memory => self.memory.lock().list(path),
                Place::Real(real, rest) => real.list(rest),
            }?;
            self.observe_listing(path, &place, &entries);
            Ok(entries)
        })
    }

    pub fn open(&self, path: &str, mut how: Opening) -> io::Result<Handle> {
        how.write |= how.create || how.truncate || how.exclusive;
        if path == NULL {
            return Ok(Handle::Null);
        }
        if let Some(opened) = self.open_journal(path, how) {
            return opened;
        }
        let grant = self.grant_for(path, how.write);
        // SQLite tries to write first. On a grant to read, that is no attempt at anything.
        if how.write && !how.truncate && grant.is_none() && self.is_readable_database(path) {
            return Err(ErrorKind::PermissionDenied.into());
        }
        if how.write && grant.is_some_and(|grant| grant.only_creates) {
            match self.stat(path) {
                Ok(_) if how.exclusive => return Err(ErrorKind::AlreadyExists.into()),
                Ok(_) => {}
                // Nor may it add to a file that someone else makes meanwhile.
                Err(_) => how.truncate = true,
            }
        }
        let handle = self.at(path, if how.write { Intent::Write } else { Intent::Read }, |place| match place {
            Place::Mounted(tree) => tree.open_to_read(path),
            Place::Memory if how.write => {
                let file = self.memory.lock().open_to_write(path, how, &self.quota)?;
                Ok(self.as_private_database(path, file))
            }
            Place::Memory => {
                let file = self.memory.lock().open_to_read(path)?;
                Ok(self.as_private_database(path, file))
            }
            Place::Real(real, rest) => self.open_real(path, real, rest, how),
        })?;
        if how.write {
            self.announce_change(path, false);
        }
        Ok(handle)
    }

    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let file = self.open(path, Opening::default())?;
        if file.stat()?.size > MAX_WHOLE_FILE {
            return Err(io::Error::new(
                ErrorKind::FileTooLarge,
                format!("this runtime reads files of up to {} MB", MAX_WHOLE_FILE >> 20),
            ));
        }
        file.read_at(0, MAX_WHOLE_FILE as usize).map(Vec::from)
    }

    pub fn write(&self, path: &str, data: &[u8], append: bool) -> io::Result<()> {
        self.open(path, Opening { create: true, truncate: !append, ..Opening::default() })?.write_at(None, data)
    }

    pub fn make_folder(&self, path: &str) -> io::Result<()> {
        if let Some(locked) = self.lock_database(path) {
            return locked;
        }
        if self.is_passage(path) || path == self.places.project {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.at(path, Intent::MakeFolder, |place| match place {
            Place::Real(real, rest) => real.make_folder(rest),
            _ => self.memory.lock().make_folder(path, &self.quota),
        })
    }

    /// Removes a file or an empty folder. `folder` says which it must be.
    pub fn remove(&self, path: &str, folder: Option<bool>) -> io::Result<()> {
        if let Some(removed) = self.remove_beside_database(path) {
            return removed;
        }
        self.at(path, Intent::Write, |place| match place {
            Place::Real(real, rest) => real.remove(rest, folder),
            _ => {
                let mut memory = self.memory.lock();
                match (memory.stat(path)?.directory, folder) {
                    (true, Some(false)) => Err(ErrorKind::IsADirectory.into()),
                    (false, Some(true)) => Err(ErrorKind::NotADirectory.into()),
                    _ => memory.remove(path),
                }
            }
        })?;
        self.announce_change(path, true);
        Ok(())
    }

    /// See [`real::restrict`]. Files in memory have no mode.
    pub fn restrict(&self, path: &str, mode: u32) -> io::Result<()> {
        self.at(path, Intent::Write, |place| match place {
            Place::Real(folder, rest) => real::restrict(folder, rest, mode),
            _ => Ok(()),
        })
    }

    /// With None, to the present. A folder's date is not kept.
    pub fn set_modified(&self, path: &str, time: Option<SystemTime>) -> io::Result<()> {
        if self.stat(path)?.directory {
            return Ok(());
        }
        self.open(path, Opening { write: true, ..Opening::default() })?.set_modified(time)
    }

    /// A file that this makes has no right beyond `mode`, from before its first byte.
    pub fn write_with_mode(&self, path: &str, data: &[u8], append: bool, mode: Option<u32>) -> io::Result<()> {
        let Some((mode, Ok(file))) =
            mode.map(|mode| (mode, self.open(path, Opening { create: true, exclusive: true, ..Opening::default() })))
        else {
            return self.write(path, data, append);
        };
        self.restrict(path, mode)?;
        file.write_at(None, data)
    }

    pub fn copy(&self, from: &str, to: &str) -> io::Result<()> {
        self.write_with_mode(to, &self.read(from)?, false, self.stat(from)?.mode)
    }

    /// Renames, or between the scratch space and a granted folder copies and removes.
    pub fn move_to(&self, from: &str, to: &str) -> io::Result<()> {
        match self.rename(from, to) {
            Err(error) if error.kind() == ErrorKind::CrossesDevices => {
                self.copy(from, to).and_then(|()| self.remove(from, Some(false)))
            }
            done => done,
        }
    }

    pub fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        let scratch = |path| Places::within(path, SCRATCH).is_some();
        let is_folder = self.grant_for(from, true).is_some() && self.stat(from).is_ok_and(|found| found.directory);
        let intent = if is_folder { Intent::MoveFolder } else { Intent::Write };
        self.at(from, intent, |source| {
            self.at(to, intent, |target| {
                let is_granted = [from, to].iter().all(|path| self.grant_for(path, true).is_some());
                let moves = if is_granted { self.watch_move((from, &source), (to, &target)) } else { Vec::new() };
                match (source, target) {
                    (Place::Real(source, from), Place::Real(target, to)) => real::rename(source, from, target, to),
                    // On fixtures too, so that a test fails where the real call would.
                    (Place::Memory, Place::Memory) if scratch(from) == scratch(to) => {
                        self.memory.lock().rename(from, to)
                    }
                    _ => Err(ErrorKind::CrossesDevices.into()),
                }?;
                self.note_moves(moves);
                Ok(())
            })
        })
    }
}
