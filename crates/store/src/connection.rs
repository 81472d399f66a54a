//! Opens and migrates the file, and lends connections for reading and writing.

use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OptionalExtension, Params, Row, Transaction, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use crate::checkpoints::Checkpoints;
use crate::{Error, Result, waiting};

/// Append only: a released migration is never edited.
const MIGRATIONS: &[M] = &[
    M::up(include_str!("migrations/001-first.sql")),
    M::up(include_str!("migrations/002-search.sql")),
    M::up(include_str!("migrations/003-agent.sql")),
    M::up(include_str!("migrations/004-defaults.sql")),
    M::up(include_str!("migrations/005-control.sql")),
];

pub struct Store {
    path: PathBuf,
    writer: Mutex<Connection>,
    checkpoints: Checkpoints,
    readers: Mutex<Vec<Connection>>,
}

/// A consistent view of the library.
pub struct Db<'a>(pub(crate) &'a Connection);

/// A view that also writes, all or nothing.
pub struct Tx<'a>(Db<'a>);

impl<'a> std::ops::Deref for Tx<'a> {
    type Target = Db<'a>;

    fn deref(&self) -> &Db<'a> {
        &self.0
    }
}

fn connect(path: &Path) -> Result<Connection> {
    let mut connection = Connection::open(path)?;
    connection.busy_handler(Some(waiting::on_busy))?;
    connection.set_prepared_statement_cache_capacity(64);
    connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")?;
    // Or SQLite plans some statements again whenever their parameters are bound.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    // On macOS a plain fsync stops at the drive's cache.
    connection.execute_batch("PRAGMA fullfsync = ON")?;
    Ok(connection)
}

fn format_of(connection: &Connection) -> Result<usize> {
    Ok(connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize)
}

impl Store {
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_with(path, MIGRATIONS)
    }

    fn open_with(path: &Path, migrations: &[M]) -> Result<Self> {
        let mut writer = connect(path)?;
        let known = migrations.len();
        let outdated = |connection: &Connection| match format_of(connection)? {
            found if found > known => Err(Error::Newer { path: path.to_owned(), found, known }),
            found => Ok((found < known).then_some(found)),
        };
        if outdated(&writer)?.is_some() {
            // Of processes that start together, one migrates. A second would back up the new format over the old.
            let lock = toolcrib_system::open_lock_file(&path.with_extension("lock"))?;
            lock.lock()?;
            if let Some(found) = outdated(&writer)? {
                migrate(&mut writer, path, found, migrations)?;
            }
        }
        let checkpoints = Checkpoints::new(&mut writer)?;
        Ok(Self { path: path.to_owned(), writer: Mutex::new(writer), checkpoints, readers: Mutex::default() })
    }

    fn writer(&self) -> Result<MutexGuard<'_, Connection>> {
        let at_once = self.writer.try_lock_for(Duration::from_millis(2));
        at_once.or_else(|| waiting::blocking(|| self.writer.try_lock_for(waiting::lock_timeout()))).ok_or(Error::Busy)
    }

    /// Gives the space of what was deleted back to the disk.
    pub fn compact(&self) -> Result<()> {
        let writer = self.writer()?;
        waiting::blocking(|| writer.execute_batch("VACUUM").map(|()| self.checkpoints.after_commit(&writer)))?;
        Ok(())
    }

    pub fn read<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&Db) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let spare = self.readers.lock().pop();
        let connection = spare.map_or_else(|| connect(&self.path), Ok)?;
        let db = Db(&connection);
        db.execute("BEGIN", [])?;
        let answer = work(&db);
        if db.execute("COMMIT", []).is_ok() {
            self.readers.lock().push(connection);
        }
        answer
    }

    /// A write that outlives a crash of the process, though not a power cut. For records of runs.
    pub fn write_unsynced<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&Tx) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        self.transact(&*self.writer()?, work)
    }

    /// Writes a consistent copy, while others go on writing.
    pub fn copy_to(&self, path: &Path) -> Result<()> {
        connect(&self.path)?.execute("VACUUM INTO ?", [path.to_string_lossy()])?;
        Ok(connect(path)?.pragma_update_and_check(None, "journal_mode", "WAL", |_| Ok(()))?)
    }

    /// Takes the whole content of `other` in one step, which every process sees at once.
    pub fn replace_with(&self, other: &Self) -> Result<()> {
        let seq = self.read(|db| db.last_change())?;
        other.write_durable(|tx| tx.change_everything(seq))?;
        let (source, mut writer) = (other.writer.lock(), self.writer.lock());
        Ok(rusqlite::backup::Backup::new(&source, &mut writer)?.run_to_completion(
            i32::MAX,
            Duration::from_millis(10),
            None,
        )?)
    }

    /// Empties the write-ahead log, where what was just erased could still be read. False if a reader needs it for too long.
    pub fn scrub(&self) -> Result<bool> {
        // A checkpoint that waited for readers would keep writers out meanwhile.
        let connection = connect(&self.path)?;
        connection.busy_timeout(Duration::ZERO)?;
        for _ in 0..250 {
            if !connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0))? {
                return Ok(true);
            }
            waiting::blocking(|| std::thread::sleep(Duration::from_millis(20)));
        }
        Ok(false)
    }

    /// A write that is on the disk when this returns.
    pub fn write_durable<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&Tx) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let writer = self.writer()?;
        writer.pragma_update(None, "synchronous", "FULL").map_err(Error::from)?;
        let answer = self.transact(&writer, work);
        // If this fails, later writes are only slower.
        let _ = writer.pragma_update(None, "synchronous", "NORMAL");
        answer
    }

    fn transact<T, E: From<Error>>(
        &self,
        writer: &Connection,
        work: impl FnOnce(&Tx) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let transaction = Transaction::new_unchecked(writer, TransactionBehavior::Immediate).map_err(Error::from)?;
        let answer = work(&Tx(Db(&transaction)))?;
        transaction.commit().map_err(Error::from)?;
        self.checkpoints.after_commit(writer);
        Ok(answer)
    }
}

fn migrate(connection: &mut Connection, path: &Path, from: usize, migrations: &[M]) -> Result<()> {
    // SQLite does not wait for readers when it changes the journal mode.
    for tries in 1.. {
        match connection.pragma_update_and_check(None, "journal_mode", "WAL", |_| Ok(())) {
            Err(error) if error.sqlite_error_code() == Some(rusqlite::ErrorCode::DatabaseBusy) && tries < 1000 => {
                std::thread::sleep(Duration::from_millis(10));
            }
            changed => {
                changed?;
                break;
            }
        }
    }
    if from > 0 {
        connection.backup(rusqlite::MAIN_DB, path.with_extension(format!("format-{from}.backup")), None::<fn(_)>)?;
    }
    Ok(Migrations::from_slice(migrations).to_latest(connection)?)
}

impl Db<'_> {
    pub fn check_integrity(&self) -> Result<()> {
        match self.one("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? {
            Some(fault) if fault != "ok" => Err(Error::Damaged(fault)),
            _ => Ok(()),
        }
    }

    pub(crate) fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.0.prepare_cached(sql)?.execute(params)?)
    }

    pub(crate) fn one<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.0.prepare_cached(sql)?.query_row(params, read).optional()?)
    }

    pub(crate) fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.0.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<_>>()?)
    }

    pub(crate) fn last_id(&self) -> i64 {
        self.0.last_insert_rowid()
    }

    pub(crate) fn count(&self, sql: &str, params: impl Params) -> Result<u32> {
        Ok(self.one(sql, params, |row| row.get(0))?.unwrap_or(0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notes::Note;

    const NUMBER: Note<i32> = Note::new("number");

    #[test]
    fn what_format_3_kept_in_notes_is_read_from_its_tables() {
        use serde_json::json;
        use toolcrib_format::{Digest, Origin, SecretPlace, SkillName};

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("library.db");
        let (digest, skill) = (Digest::of(b"files"), SkillName::parse("word-count").unwrap());
        let notes = json!({
            "tokens": [{"name": "ci", "profile": null, "per_minute": 60, "digest": digest, "created_at": 5}],
            "trusted-keys": [],
            "secrets": {"API_KEY": ["keyring", 7]},
            "packs": {"ours": "https://example.com/pack.git"},
            "pack-offered:word-count": digest,
            "folder:word-count": "C:/mine/word-count",
            "mirror:/agent/word-count": digest,
            "mirror:/agent/gone": null,
            "knowledge-file:docs:C:/a.md": "a.md",
            "knowledge-source:docs:a.md": "C:/a.md",
            "context:/context.json": [["word-count"], []],
            "download_failed:some/model": [9, "offline"],
            "team:word-count": {"at": 3, "standing": [digest, false], "parted": true, "common": null},
            "team-seen:abc": true,
            "team-queued:word-count": digest,
            "team-aside:word-count": [digest, null, Origin::default()],
            "team-aside:other": null,
            "team-synced": 11,
        });
        let write =
            |tx: &Tx| tx.execute("INSERT INTO notes SELECT key, ?1 -> fullkey FROM json_each(?1)", [notes.to_string()]);
        Store::open_with(&path, &MIGRATIONS[..3]).unwrap().write_durable(write).unwrap();

        let check = |db: &Db| {
            assert_eq!(json!(db.tokens()?), notes["tokens"]);
            assert_eq!(db.note(crate::notes::HAD_TRUSTED_KEYS)?, Some(true));
            assert_eq!(db.secret_index()?["API_KEY"], (SecretPlace::Keyring, 7));
            assert_eq!(json!(db.pack_sources()?), notes["packs"]);
            assert_eq!(db.pack_offer(&skill)?.as_ref(), Some(&digest));
            assert_eq!(db.skill_folder(&skill)?, Some("C:/mine/word-count".into()));
            assert_eq!((db.mirrored("/agent/word-count")?, db.mirrored("/agent/gone")?), (Some(digest.clone()), None));
            assert_eq!(db.knowledge_source_of("docs", "C:/a.md")?.as_deref(), Some("a.md"));
            assert_eq!(db.knowledge_file_of("docs", "a.md")?, Some("C:/a.md".into()));
            assert_eq!(db.context_tools("/context.json")?.listed, [skill.clone()].into());
            assert_eq!(db.download_failure("some/model")?, Some((9, "offline".to_owned())));
            let team = db.team_state(&skill)?;
            assert_eq!(
                (team.at, team.standing, team.parted, team.common),
                (3, Some((digest.clone(), false)), true, None)
            );
            assert!(db.has_seen_statement("abc")? && !db.has_seen_statement("abd")?);
            assert_eq!(db.team_queued(&skill)?.as_ref(), Some(&digest));
            assert_eq!(db.set_aside_revision(&skill)?.map(|aside| (aside.0, aside.1)), Some((digest.clone(), None)));
            assert_eq!(db.note(crate::notes::TEAM_SYNCED)?, Some(11));
            Ok::<_, Error>(())
        };
        Store::open(&path).unwrap().read(check).unwrap();
    }

    #[test]
    fn a_migration_keeps_the_data_and_a_backup_and_older_releases_refuse_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("library.db");
        Store::open(&path).unwrap().write_durable(|tx| tx.set_note(NUMBER, &7)).unwrap();

        let later = [MIGRATIONS, &[M::up("CREATE TABLE later (x)")]].concat();
        let kept = Store::open_with(&path, &later).unwrap().read(|db| db.note(NUMBER)).unwrap();
        assert_eq!(kept, Some(7));

        let backup = Store::open(&path.with_extension(format!("format-{}.backup", MIGRATIONS.len()))).unwrap();
        assert_eq!(backup.read(|db| db.note(NUMBER)).unwrap(), Some(7));

        let before = std::fs::read(&path).unwrap();
        assert!(matches!(Store::open(&path), Err(Error::Newer { .. })));
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }

    #[test]
    fn a_scrub_that_a_reader_holds_up_says_so() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("library.db")).unwrap();
        store.write_durable(|tx| tx.set_note(NUMBER, &1)).unwrap();
        assert!(!store.read(|db| db.note(NUMBER).and_then(|_| store.scrub())).unwrap());
        assert!(store.scrub().unwrap());
        assert_eq!(folder.path().join("library.db-wal").metadata().unwrap().len(), 0);
    }

    #[test]
    fn a_copy_lets_readers_and_a_writer_work_together() {
        let folder = tempfile::tempdir().unwrap();
        let copy = folder.path().join("copy.db");
        Store::open(&folder.path().join("library.db")).unwrap().copy_to(&copy).unwrap();
        let mode: String = connect(&copy).unwrap().pragma_query_value(None, "journal_mode", |row| row.get(0)).unwrap();
        assert_eq!(mode, "wal");
    }

    #[test]
    fn a_cached_statement_is_planned_once() {
        let folder = tempfile::tempdir().unwrap();
        let connection = Store::open(&folder.path().join("library.db")).unwrap().writer.into_inner();
        let sql = "SELECT 1 FROM tools t JOIN versions v ON v.skill = t.skill AND version = live WHERE t.skill = ?";
        let mut statement = connection.prepare_cached(sql).unwrap();
        for skill in ["one", "two", "three"] {
            assert!(!statement.exists([skill]).unwrap());
        }
        assert_eq!(statement.get_status(rusqlite::StatementStatus::RePrepare), 0);
    }

    #[test]
    fn a_failed_write_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("library.db")).unwrap();
        let failed: Result<()> =
            store.write_durable(|tx| tx.set_note(NUMBER, &1).and(Err(Error::Damaged(String::new()))));
        assert!(failed.is_err());
        assert_eq!(store.read(|db| db.note(NUMBER)).unwrap(), None);
    }
}
