//! SQLite files, which have transactions and other users of their own, and so are not staged.
//!
//! The guest's SQLite locks `FILE` by making the folder `FILE.lock`. No such folder is made: the host takes the locks
//! that other programs' SQLite looks for, and passes the gate before the first write.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use parking_lot::Mutex;
use toolcrib_format::{CallError, Effect, FileContent, codes};
use toolcrib_staging::{Folder, OpenFile};

use super::hosted_database::{Hosted, beside};
use super::{Disk, Handle, Opening, SCRATCH, Stat, locks, real};
use crate::Job;
use crate::journal::Journal;

const MAGIC: &[u8; 16] = b"SQLite format 3\0";
/// In the header: the two bytes that are 2 in WAL mode, and the two places of the change counter.
const VERSIONS: [usize; 2] = [18, 19];
const COUNTERS: [usize; 2] = [24, 92];
/// As long as Python's `sqlite3` waits by default.
const WAIT_FOR_READERS: Duration = Duration::from_secs(5);

/// One job's, by their paths.
pub(super) struct Databases {
    job: Job,
    open: Mutex<HashMap<String, Arc<Database>>>,
}

pub(crate) struct Database {
    /// None for one that only this call can see: a fixture, or a file that is staged.
    shared: Option<Shared>,
    state: Mutex<State>,
}

struct Shared {
    path: PathBuf,
    shown: String,
    /// Its locks are taken on this.
    file: File,
    job: Job,
    journal: Arc<Journal>,
}

#[derive(Default)]
struct State {
    is_opened_to_write: bool,
    is_locked: bool,
    /// It has passed the gate.
    is_permitted: bool,
    /// It may be written until it is unlocked.
    is_prepared: bool,
    /// The guest's SQLite has asked for its lock at least once.
    is_in_use: bool,
    is_hosted: bool,
    hosted: Option<Hosted>,
}

fn is_database(file: &Handle) -> bool {
    file.read_at(0, MAGIC.len()).is_ok_and(|start| start == MAGIC[..])
}

fn locked_by_another() -> io::Error {
    ErrorKind::AlreadyExists.into()
}

impl Databases {
    pub fn new(job: &Job) -> Self {
        Self { job: job.clone(), open: Mutex::default() }
    }

    /// The database whose path is this one without `suffix`.
    fn owner(&self, path: &str, suffix: &str) -> Option<Arc<Database>> {
        let path = path.strip_suffix(suffix)?;
        self.open.lock().get(path).cloned()
    }
}

impl Database {
    fn lock(&self) -> io::Result<()> {
        let state = &mut *self.state.lock();
        if state.is_locked {
            return Err(locked_by_another());
        }
        if let Some(shared) = &self.shared
            && let Err(error) = shared.lock(state)
        {
            shared.unlock(state)?;
            return Err(error);
        }
        (state.is_locked, state.is_in_use) = (true, true);
        Ok(())
    }

    fn unlock(&self) -> io::Result<()> {
        let state = &mut *self.state.lock();
        state.is_locked = false;
        let Some(shared) = &self.shared else { return Ok(()) };
        // The guest's SQLite takes no notice of an error here, and believes that it has committed.
        shared.unlock(state).inspect_err(|error| {
            let why = if error.kind() == ErrorKind::AlreadyExists {
                "database is locked".to_owned()
            } else {
                error.to_string()
            };
            let message = format!("its last transaction in {} was not committed: {why}", shared.shown);
            shared.job.control.halt(CallError::new(codes::FILE_CONFLICT, message));
        })
    }

    pub fn needs_preparing(&self) -> bool {
        self.shared.is_some() && !self.state.lock().is_prepared
    }

    async fn pass_gate(&self, shared: &Shared) -> io::Result<()> {
        if !self.state.lock().is_locked {
            return Err(io::Error::new(ErrorKind::Unsupported, "a SQLite database is changed only through SQLite"));
        }
        if self.state.lock().is_permitted {
            return Ok(());
        }
        let content = FileContent { size: shared.file.metadata()?.len(), ..FileContent::default() };
        let effects =
            [Effect::Change { path: shared.shown.clone(), content, diff: None }, Effect::direct_write(&shared.shown)];
        let permitted = shared.job.services.permit(effects.to_vec(), &shared.job.control).await;
        shared.job.end_if_halted().await.and(permitted).map_err(|_| ErrorKind::PermissionDenied)?;
        self.state.lock().is_permitted = true;
        effects.into_iter().for_each(|effect| _ = shared.journal.effects.note(effect));
        Ok(())
    }

    /// Passes the gate, and waits for other programs' readers to leave.
    pub async fn prepare_write(&self) -> io::Result<()> {
        let Some(shared) = self.shared.as_ref().filter(|_| self.needs_preparing()) else { return Ok(()) };
        self.pass_gate(shared).await?;
        let started = std::time::Instant::now();
        loop {
            if self.try_prepare(shared)? {
                return Ok(());
            }
            if started.elapsed() > WAIT_FOR_READERS {
                // Any error of a write would reach the tool as a fault of the disk.
                let message = format!("database is locked: another program kept reading {}", shared.shown);
                shared.job.control.halt(CallError::new(codes::FILE_CONFLICT, message));
                return Err(locked_by_another());
            }
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }

    fn try_prepare(&self, shared: &Shared) -> io::Result<bool> {
        let state = &mut *self.state.lock();
        state.is_prepared = match state.hosted.as_mut().filter(|_| state.is_hosted) {
            Some(hosted) => hosted.make_copy().map(|()| true)?,
            None => locks::make_exclusive(&shared.file)?,
        };
        Ok(state.is_prepared)
    }

    /// The handle that has its pages now.
    pub fn current(&self, file: &Handle) -> Handle {
        let state = self.state.lock();
        state
            .hosted
            .as_ref()
            .filter(|_| state.is_hosted && state.is_locked)
            .and_then(Hosted::copy)
            .unwrap_or(file)
            .clone()
    }

    pub fn for_writing(&self, file: &Handle) -> io::Result<Handle> {
        if self.needs_preparing() {
            return Err(io::Error::new(ErrorKind::Unsupported, "a SQLite database is changed only through SQLite"));
        }
        Ok(self.current(file))
    }

    /// While SQLite has it locked, its header says that it is not in WAL mode.
    pub fn as_guest_reads(&self, offset: u64, bytes: Bytes) -> Bytes {
        let state = self.state.lock();
        if offset >= 100 || !state.is_locked {
            return bytes;
        }
        let mut patches = VERSIONS.map(|at| (at, 1)).to_vec();
        if let Some(hosted) = state.hosted.as_ref().filter(|_| state.is_hosted) {
            patches.extend(COUNTERS.into_iter().flat_map(|at| (at..).zip(hosted.generation.to_be_bytes())));
        }
        let mut bytes = Vec::from(bytes);
        for (at, value) in patches {
            if let Some(byte) = at.checked_sub(offset as usize).and_then(|at| bytes.get_mut(at)) {
                *byte = value;
            }
        }
        bytes.into()
    }
}

impl Shared {
    fn lock(&self, state: &mut State) -> io::Result<()> {
        if !locks::share(&self.file)? {
            return Err(locked_by_another());
        }
        let mut header = [0; 20];
        io::Seek::rewind(&mut &self.file).and_then(|()| io::Read::read_exact(&mut &self.file, &mut header))?;
        state.is_hosted = header[VERSIONS[0]] == 2 || !cfg!(unix);
        if state.is_hosted {
            let open = || Hosted::open(&self.path, &self.job.transaction.clone().unwrap_or_default());
            let hosted = state.hosted.take().map_or_else(open, Ok)?;
            return state.hosted.insert(hosted).lock(state.is_opened_to_write);
        }
        // The guest has one lock for reading and writing, and can wait only for that.
        if state.is_opened_to_write && !locks::reserve(&self.file)? { Err(locked_by_another()) } else { Ok(()) }
    }

    fn unlock(&self, state: &mut State) -> io::Result<()> {
        let is_written = std::mem::take(&mut state.is_prepared);
        let hosted = state.hosted.as_mut().filter(|_| state.is_hosted);
        hosted.map_or(Ok(()), |hosted| hosted.unlock(is_written)).and(locks::release(&self.file))
    }
}

impl Disk {
    /// Opens a file in a real folder: a database as it is, and any other through the staging.
    pub(super) fn open_real(&self, path: &str, folder: &Folder, rest: &str, how: Opening) -> io::Result<Handle> {
        let is_in_place = how.write && !how.truncate && !how.exclusive;
        let handle = match is_in_place.then(|| real::open_unstaged(folder, rest)).flatten().map(|(file, _)| file.into())
        {
            Some(file) if is_database(&file) => file,
            _ => folder.open_file(rest, how)?.into(),
        };
        if !is_database(&handle) {
            self.databases.open.lock().remove(path);
            return Ok(handle);
        }
        let Some((file, real_path)) = folder.open_unstaged(rest, Opening { write: how.write, ..Opening::default() })?
        else {
            return Ok(self.as_private_database(path, handle));
        };
        if how.write {
            self.unwatch(path);
        }
        let known = self.databases.open.lock().get(path).filter(|known| known.shared.is_some()).cloned();
        let database = known.map_or_else(|| self.share_database(path, folder, rest, real_path), Ok)?;
        database.state.lock().is_opened_to_write |= how.write;
        Ok(Handle::Database(database, Box::new(file.into())))
    }

    fn share_database(&self, path: &str, folder: &Folder, rest: &str, real_path: PathBuf) -> io::Result<Arc<Database>> {
        let open = |write| folder.open_unstaged(rest, Opening { write, ..Opening::default() });
        // A lock for writing needs a file that is open for writing.
        let opened = open(self.grant_for(path, true).is_some()).or_else(|_| open(false))?;
        let file = opened.as_ref().and_then(|(file, _)| file.as_real()).ok_or(ErrorKind::NotFound)?.try_clone()?;
        let shared = Shared {
            path: real_path,
            shown: self.places.contract(path),
            file,
            job: self.databases.job.clone(),
            journal: self.journal.clone(),
        };
        let database = Arc::new(Database { shared: Some(shared), state: Mutex::default() });
        self.databases.open.lock().insert(path.to_owned(), database.clone());
        Ok(database)
    }

    /// The same handle, unless the file is a database. Then it needs no lock, but may be in WAL mode, or on a grant to read.
    pub(super) fn as_private_database(&self, path: &str, file: Handle) -> Handle {
        if !is_database(&file) {
            return file;
        }
        let mut open = self.databases.open.lock();
        let known = open.get(path).filter(|known| known.shared.is_none()).cloned();
        let database = known.unwrap_or_else(|| Arc::new(Database { shared: None, state: Mutex::default() }));
        open.insert(path.to_owned(), database.clone());
        Handle::Database(database, Box::new(file))
    }

    pub(super) fn is_readable_database(&self, path: &str) -> bool {
        self.grant_for(path, false).is_some() && matches!(self.open(path, Opening::default()), Ok(Handle::Database(..)))
    }

    /// None unless `path` is the lock of an open database.
    pub(super) fn lock_database(&self, path: &str) -> Option<io::Result<()>> {
        Some(self.databases.owner(path, ".lock")?.lock())
    }

    /// The shared database that `path` is the journal of, once SQLite uses that database.
    fn journal_owner(&self, path: &str) -> Option<Arc<Database>> {
        self.databases.owner(path, "-journal").filter(|owner| owner.shared.is_some() && owner.state.lock().is_in_use)
    }

    /// Where a journal lies: beside its database, where other programs look for it, or for a copy in scratch space.
    fn journal_place(&self, path: &str) -> Option<Result<PathBuf, String>> {
        let owner = self.journal_owner(path)?;
        if owner.state.lock().is_hosted {
            return Some(Err(format!("{SCRATCH}/.journal-{:08x}", crc32fast::hash(path.as_bytes()))));
        }
        Some(Ok(beside(&owner.shared.as_ref()?.path, "-journal")))
    }

    /// Making a journal is the start of a write, so it waits for the gate.
    pub async fn prepare_open(&self, path: &str, how: Opening) -> io::Result<()> {
        let Some(owner) = self.journal_owner(path).filter(|_| how.write || how.create) else { return Ok(()) };
        match &owner.shared {
            Some(shared) if owner.state.lock().is_opened_to_write => owner.pass_gate(shared).await,
            _ => Err(ErrorKind::PermissionDenied.into()),
        }
    }

    pub(super) fn open_journal(&self, path: &str, how: Opening) -> Option<io::Result<Handle>> {
        let real_path = match self.journal_place(path)? {
            Ok(real_path) => real_path,
            Err(scratch) => return Some(self.open(&scratch, how)),
        };
        let owner = self.journal_owner(path)?;
        if how.write && !owner.state.lock().is_permitted {
            return Some(Err(ErrorKind::PermissionDenied.into()));
        }
        let mut options = File::options();
        options.read(true).write(how.write).create(how.create).truncate(how.truncate);
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
            // It holds the database's pages, so it is as private.
            let mode = owner.shared.as_ref()?.file.metadata().map_or(0o600, |meta| meta.mode() & 0o666);
            options.custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).mode(mode);
        }
        Some(options.open(real_path).map(|file| OpenFile::from(file).into()))
    }

    /// None unless `path` is the lock, the journal or the log of an open database.
    pub(super) fn stat_beside_database(&self, path: &str) -> Option<io::Result<Stat>> {
        if let Some(owner) = self.databases.owner(path, ".lock") {
            return Some(if owner.state.lock().is_locked { Ok(Stat::FOLDER) } else { Err(ErrorKind::NotFound.into()) });
        }
        let real_path = match self.journal_place(path)? {
            Ok(real_path) => real_path,
            Err(scratch) => return Some(self.stat(&scratch)),
        };
        // The guest would take another program's journal for one that a crash left.
        match locks::is_reserved_by_another(&self.journal_owner(path)?.shared.as_ref()?.file) {
            Ok(false) => Some(real_path.symlink_metadata().map(|meta| Stat::file(meta.len()))),
            Ok(true) => Some(Err(ErrorKind::NotFound.into())),
            Err(error) => Some(Err(error)),
        }
    }

    pub(super) fn remove_beside_database(&self, path: &str) -> Option<io::Result<()>> {
        if let Some(owner) = self.databases.owner(path, ".lock").filter(|owner| owner.state.lock().is_locked) {
            return Some(owner.unlock());
        }
        Some(match self.journal_place(path)? {
            Ok(real_path) if self.journal_owner(path)?.state.lock().is_opened_to_write => {
                std::fs::remove_file(real_path)
            }
            Ok(_) => Err(ErrorKind::PermissionDenied.into()),
            Err(scratch) => self.remove(&scratch, Some(false)),
        })
    }

    /// Lets go of every lock, at the job's end. A transaction that is still open is not committed.
    pub fn close_databases(&self) {
        for database in std::mem::take(&mut *self.databases.open.lock()).into_values() {
            if let Some(Err(error)) = database.shared.as_ref().map(|shared| locks::release(&shared.file)) {
                tracing::warn!("a database could not be unlocked: {error}");
            }
            *database.state.lock() = State::default();
        }
    }
}
