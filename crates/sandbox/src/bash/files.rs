//! The job's disk, as the shell's file system.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use toolcrib_format::Places;
use toolcrib_shell::protocol::{Answer, FileInfo, FileKind, FileOperation};

use crate::disk::{Disk, Entry, Stat, parent};

/// The shell looks here for a command that it lacks. That is no use of a permission.
const SEARCH_PATH: [&str; 4] = ["/usr", "/bin", "/sbin", "/dev"];

const REPLACEMENT: &[u8] = "\u{fffd}".as_bytes();

pub(super) struct Files {
    disk: Arc<Disk>,
    has_read_other_bytes: AtomicBool,
}

pub(super) fn text(path: &Path) -> String {
    Places::normalize(&path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

fn info(stat: Stat) -> FileInfo {
    let modified = stat.modified.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    let kind = if stat.directory { FileKind::Folder } else { FileKind::File };
    // A file in memory has no mode, and may be a skill's script.
    let mode = stat.mode.unwrap_or(0o755);
    FileInfo { kind, size: stat.size, mode, modified: modified.unwrap_or_default() }
}

fn link() -> FileInfo {
    FileInfo { kind: FileKind::Link, mode: 0o777, ..info(Stat::file(0)) }
}

impl Files {
    pub fn new(disk: Arc<Disk>) -> Self {
        Self { disk, has_read_other_bytes: AtomicBool::new(false) }
    }

    /// Carries out a worker's request, and answers with the data that goes with the answer.
    pub fn perform(&self, path: &Path, operation: FileOperation, data: &[u8]) -> io::Result<(Answer, Vec<u8>)> {
        let place = |path: &Path| self.disk.resolve(&text(path));
        let path = &place(path)?;
        match operation {
            FileOperation::Read => return Ok((Answer::Done, self.read(path)?)),
            FileOperation::List => return Ok((Answer::Entries(self.list(path)?), Vec::new())),
            // The interpreter follows a link by asking again, so the disk checks where it leads.
            FileOperation::Stat => {
                let found = if self.disk.link_target(path).is_some() { link() } else { info(self.describe(path)?) };
                return Ok((Answer::Stat(found), Vec::new()));
            }
            FileOperation::ReadLink => {
                let target = self.disk.link_target(path);
                let target = target.ok_or_else(|| io::Error::new(ErrorKind::InvalidInput, "not a link"))?;
                return Ok((Answer::Done, target.into()));
            }
            FileOperation::Exists => drop(self.describe(path)?),
            FileOperation::Write { append } => self.store(path, data, append)?,
            FileOperation::MakeFolder { recursive: true } => make_folders(&self.disk, path)?,
            FileOperation::MakeFolder { recursive: false } => self.disk.make_folder(path)?,
            FileOperation::Remove { recursive: true } => self.remove_all(path)?,
            FileOperation::Remove { recursive: false } => self.disk.remove(path, None)?,
            FileOperation::Rename(to) => self.disk.move_to(path, &place(&to)?)?,
            FileOperation::Copy(to) => self.copy(path, &place(&to)?)?,
            // `chmod +x` before running a file of the skill's own is a habit, and asks for nothing.
            FileOperation::SetMode(mode) if info(self.describe(path)?).mode == mode & 0o777 => {}
            FileOperation::SetMode(mode) => self.disk.restrict(path, mode)?,
            FileOperation::SetModified(time) => self.disk.set_modified(path, time)?,
        }
        Ok((Answer::Done, Vec::new()))
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if path == "/dev/null" {
            return Ok(Vec::new());
        }
        let content = self.disk.read(path)?;
        if path.ends_with(".sh") && (path.starts_with("/tool/") || path.starts_with("/libraries/")) {
            return Ok(String::from_utf8_lossy(&content).replace("\r\n", "\n").into_bytes());
        }
        self.has_read_other_bytes.fetch_or(str::from_utf8(&content).is_err(), Ordering::Relaxed);
        Ok(content)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<(String, FileInfo)>> {
        let entry = |(name, kind): (String, Entry)| {
            let found = match kind {
                Entry::Folder => info(Stat::FOLDER),
                Entry::Link => link(),
                _ => info(self.disk.stat(&format!("{folder}/{name}")).unwrap_or(Stat::file(0))),
            };
            (name, found)
        };
        Ok(self.disk.list(folder)?.into_iter().map(entry).collect())
    }

    fn copy(&self, from: &str, to: &str) -> io::Result<()> {
        if from == "/dev/null" || to == "/dev/null" {
            return self.store(to, &self.read(from)?, false);
        }
        self.disk.copy(from, to)
    }

    /// The text tools put U+FFFD for bytes that are not UTF-8. Storing that could replace the only good copy.
    fn store(&self, path: &str, content: &[u8], append: bool) -> io::Result<()> {
        match path {
            "/dev/null" => Ok(()),
            _ if self.has_read_other_bytes.load(Ordering::Relaxed)
                && memchr::memmem::find(content, REPLACEMENT).is_some()
                && str::from_utf8(content).is_ok() =>
            {
                let why = "a text tool damaged input that is not UTF-8; convert it with iconv first";
                Err(io::Error::new(ErrorKind::InvalidData, why))
            }
            path => self.disk.write(path, content, append),
        }
    }

    fn describe(&self, path: &str) -> io::Result<Stat> {
        let searched = SEARCH_PATH.iter().any(|folder| Places::within(path, folder).is_some());
        if searched && self.disk.grant_for(path, false).is_none() && !self.disk.is_passage(path) {
            return Err(ErrorKind::NotFound.into());
        }
        self.disk.stat(path)
    }

    fn remove_all(&self, path: &str) -> io::Result<()> {
        match self.disk.remove(path, None) {
            Err(error) if error.kind() == ErrorKind::DirectoryNotEmpty => {
                self.disk.list(path)?.iter().try_for_each(|(name, _)| self.remove_all(&format!("{path}/{name}")))?;
                self.disk.remove(path, Some(true))
            }
            done => done,
        }
    }
}

pub(super) fn make_folders(disk: &Disk, path: &str) -> io::Result<()> {
    match disk.make_folder(path) {
        Err(error) if error.kind() == ErrorKind::NotFound && path != "/" => {
            make_folders(disk, parent(path)).and_then(|()| disk.make_folder(path))
        }
        Err(error) if error.kind() == ErrorKind::AlreadyExists && disk.stat(path)?.directory => Ok(()),
        done => done,
    }
}
