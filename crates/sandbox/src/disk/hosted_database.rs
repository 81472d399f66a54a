//! A database in WAL mode, which the guest's SQLite cannot open: that needs memory that is shared between programs.
//!
//! The host's SQLite holds the locks, and runs none of the tool's SQL. The guest reads the file itself while the log is
//! empty, and otherwise a copy. It writes only the copy, whose pages are put back as one transaction.

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::backup::{Backup, StepResult};
use rusqlite::{Connection, ErrorCode, OpenFlags};
use toolcrib_staging::{OpenFile, Transaction};

use super::Handle;

/// Held while a write lock is taken, so that no other call of this process takes one that a commit has just let go of.
static TAKING_LOCK: parking_lot::Mutex<()> = parking_lot::Mutex::new(());

pub(super) struct Hosted {
    path: PathBuf,
    /// Holds a transaction open while the guest has its lock.
    reader: Connection,
    /// Keeps other writers out meanwhile.
    writer: Option<Connection>,
    copy: Option<(Handle, PathBuf)>,
    /// Changes when another connection commits.
    data_version: i64,
    /// Counts the states that the guest was shown, so that it drops its cache at each.
    pub generation: u32,
    transaction: Transaction,
}

pub(super) fn beside(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn connect(path: &Path, flags: OpenFlags) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    // The guest does the waiting.
    connection.busy_timeout(std::time::Duration::ZERO)?;
    Ok(connection)
}

/// A busy database gives the error that the guest's SQLite takes for a lock that is held.
fn failure(error: rusqlite::Error) -> io::Error {
    match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => io::ErrorKind::AlreadyExists.into(),
        _ => io::Error::other(error),
    }
}

fn finish(backup: &Backup) -> io::Result<()> {
    match backup.step(-1).map_err(failure)? {
        StepResult::Done => Ok(()),
        _ => Err(io::ErrorKind::AlreadyExists.into()),
    }
}

fn data_version(connection: &Connection) -> io::Result<i64> {
    connection.pragma_query_value(None, "data_version", |row| row.get(0)).map_err(failure)
}

impl Hosted {
    pub fn open(path: &Path, transaction: &Transaction) -> io::Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            reader: connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY).map_err(failure)?,
            writer: None,
            copy: None,
            data_version: -1,
            generation: 0,
            transaction: transaction.clone(),
        })
    }

    pub fn copy(&self) -> Option<&Handle> {
        self.copy.as_ref().map(|(handle, _)| handle)
    }

    pub fn lock(&mut self, to_write: bool) -> io::Result<()> {
        if to_write {
            let _taking = TAKING_LOCK.lock();
            let writer = self.writer.take().map_or_else(|| connect(&self.path, OpenFlags::SQLITE_OPEN_READ_WRITE), Ok);
            self.writer.insert(writer.map_err(failure)?).execute_batch("BEGIN IMMEDIATE").map_err(failure)?;
        }
        self.reader.execute_batch("BEGIN").map_err(failure)?;
        let version = data_version(&self.reader)?;
        if std::mem::replace(&mut self.data_version, version) != version {
            // The guest adds one itself when it commits.
            self.generation = self.generation.wrapping_add(2);
            self.copy.take().map_or(Ok(()), |(_, path)| std::fs::remove_file(path))?;
        }
        // With an empty log, no checkpoint can change the file while this reads.
        let has_log = beside(&self.path, "-wal").metadata().is_ok_and(|log| log.len() > 0);
        if has_log { self.make_copy() } else { Ok(()) }
    }

    pub fn make_copy(&mut self) -> io::Result<()> {
        if self.copy.is_none() {
            let path = self.transaction.new_slot()?;
            let mut copy = Connection::open(&path).map_err(failure)?;
            copy.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF").map_err(failure)?;
            finish(&Backup::new(&self.reader, &mut copy).map_err(failure)?)?;
            drop(copy);
            let file = std::fs::File::options().read(true).write(true).open(&path)?;
            self.copy = Some((OpenFile::from(file).into(), path));
        }
        Ok(())
    }

    /// With `is_written`, the copy takes the database's place.
    pub fn unlock(&mut self, is_written: bool) -> io::Result<()> {
        let taking = TAKING_LOCK.lock();
        for connection in self.writer.iter().chain([&self.reader]).filter(|connection| !connection.is_autocommit()) {
            connection.execute_batch("ROLLBACK").map_err(failure)?;
        }
        let (Some(writer), Some((_, path)), true) = (&mut self.writer, &self.copy, is_written) else { return Ok(()) };
        let copy = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY).map_err(failure)?;
        let backup = Backup::new(&copy, writer).map_err(failure)?;
        // This copies nothing and takes the lock again. Another writer may have had it in between.
        let has_lock = matches!(backup.step(0).map_err(failure)?, StepResult::More);
        drop(taking);
        if !has_lock || data_version(&self.reader)? != self.data_version {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        finish(&backup)
    }
}
