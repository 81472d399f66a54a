//! Keeps the write-ahead log short while several processes write.
//!
//! SQLite starts the log afresh only after a checkpoint during which nobody wrote. Among busy writers its automatic
//! checkpoints seldom meet that, so the log grows, and each commit starts another checkpoint and waits for the disk.

use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

use rusqlite::Connection;

use crate::{Result, with_lock_timeout};

/// The write that fills the log to this size waits for the disk. At SQLite's 1,000, about one call in a hundred would.
const LOG_PAGES: i32 = 4000;

/// Takes the place of a connection's automatic checkpoints.
pub(crate) struct Checkpoints {
    /// How long the log was at the last commit.
    log_pages: Arc<AtomicI32>,
}

impl Checkpoints {
    pub fn new(writer: &mut Connection) -> Result<Self> {
        let log_pages = Arc::new(AtomicI32::new(0));
        let noted = log_pages.clone();
        writer.wal_hook(Some(move |_: &mut _, pages| {
            noted.store(pages, Ordering::Relaxed);
            Ok(())
        }))?;
        Ok(Self { log_pages })
    }

    /// A failure loses nothing, and the next commit tries again.
    pub fn after_commit(&self, writer: &Connection) {
        let pages = self.log_pages.swap(0, Ordering::Relaxed);
        if pages >= LOG_PAGES {
            let _ = with_lock_timeout(Duration::ZERO, || restart_log(writer, pages));
        }
    }
}

/// Copies the first `pages` while others go on writing, and keeps them out only for what they added meanwhile.
fn restart_log(writer: &Connection, pages: i32) -> Result<()> {
    let copied: i32 = writer.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |row| row.get(2))?;
    // With fewer, another process is at it, or a reader needs the log. Writers must not wait behind a long reader.
    if copied >= pages {
        writer.query_row("PRAGMA wal_checkpoint(RESTART)", [], |_| Ok(()))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use super::*;

    const ADD: &str = "INSERT INTO filler VALUES (zeroblob(100000))";

    fn open(folder: &tempfile::TempDir) -> Connection {
        let connection = Connection::open(folder.path().join("test.db")).unwrap();
        connection.execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE IF NOT EXISTS filler (x)").unwrap();
        connection
    }

    /// Commits one write, and answers with the length of the log.
    fn add(writer: &Connection, checkpoints: &Checkpoints) -> i32 {
        writer.execute(ADD, []).unwrap();
        checkpoints.log_pages.load(Ordering::Relaxed)
    }

    #[test]
    fn the_log_starts_afresh_though_another_wrote_during_the_checkpoint() {
        static HAS_WAITED: AtomicBool = AtomicBool::new(false);
        let folder = tempfile::tempdir().unwrap();
        let (mut writer, other) = (open(&folder), open(&folder));
        let checkpoints = Checkpoints::new(&mut writer).unwrap();
        let pages = (0..10).map(|_| add(&writer, &checkpoints)).max().unwrap();
        let wait = |_| {
            HAS_WAITED.store(true, Ordering::Relaxed);
            std::thread::yield_now();
            true
        };
        writer.busy_handler(Some(wait)).unwrap();

        other.execute_batch(&format!("BEGIN; {ADD}")).unwrap();
        let checkpointing = std::thread::spawn(move || restart_log(&writer, pages).map(|()| writer));
        while !HAS_WAITED.load(Ordering::Relaxed) && !checkpointing.is_finished() {
            std::thread::yield_now();
        }
        other.execute_batch("COMMIT").unwrap();

        assert!(add(&checkpointing.join().unwrap().unwrap(), &checkpoints) < pages / 5);
    }

    #[test]
    fn a_long_reader_is_not_waited_for() {
        static HAS_WAITED: AtomicBool = AtomicBool::new(false);
        let folder = tempfile::tempdir().unwrap();
        let (mut writer, reader) = (open(&folder), open(&folder));
        let checkpoints = Checkpoints::new(&mut writer).unwrap();
        let give_up = |_| {
            HAS_WAITED.store(true, Ordering::Relaxed);
            false
        };
        writer.busy_handler(Some(give_up)).unwrap();

        reader.execute_batch("BEGIN; SELECT * FROM filler").unwrap();
        restart_log(&writer, add(&writer, &checkpoints)).unwrap();
        assert!(!HAS_WAITED.load(Ordering::Relaxed));
    }

    #[test]
    fn the_log_of_one_writer_stays_short() {
        let folder = tempfile::tempdir().unwrap();
        let store = crate::Store::open(&folder.path().join("library.db")).unwrap();
        store.write_durable(|tx| tx.execute("CREATE TABLE filler (x)", [])).unwrap();
        for _ in 0..500 {
            store.write_unsynced(|tx| tx.execute(ADD, [])).unwrap();
        }
        let bytes = folder.path().join("library.db-wal").metadata().unwrap().len();
        assert!(bytes < 20 << 20, "after 50 MB of writes the log has {bytes} bytes");
    }
}
