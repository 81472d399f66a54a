//! The cache folder, which all homes share and which is safe to delete. What is read from it is checked first.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub(crate) struct Cache(PathBuf);

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self(folder)
    }

    pub fn folder(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.0.join(name);
        std::fs::create_dir_all(&folder)?;
        Ok(folder)
    }

    /// Blocks until no other process is making `path`. The system frees the lock if this one dies.
    pub fn lock(path: &Path) -> io::Result<File> {
        let lock = toolcrib_system::open_lock_file(&path.with_added_extension("lock"))?;
        lock.lock()?;
        Ok(lock)
    }

    /// Whether the file is whole, without holding it in memory.
    pub fn verify(path: &Path) -> Option<()> {
        let expected = std::fs::read_to_string(path.with_added_extension("crc")).ok()?;
        let mut file = File::open(path).ok()?;
        let (mut sum, mut buffer) = (crc32fast::Hasher::new(), vec![0; 128 << 10]);
        loop {
            match file.read(&mut buffer).ok()? {
                0 => return (sum.finalize().to_string() == expected).then_some(()),
                count => sum.update(&buffer[..count]),
            }
        }
    }

    pub fn read(path: &Path) -> Option<Vec<u8>> {
        let (bytes, expected) =
            (std::fs::read(path).ok()?, std::fs::read_to_string(path.with_added_extension("crc")).ok()?);
        (crc32fast::hash(&bytes).to_string() == expected).then_some(bytes)
    }

    /// Replaces the file by a rename, so that a process that has the old one mapped is not harmed.
    pub fn store(path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        file.write_all(bytes)?;
        file.persist(path)?;
        std::fs::write(path.with_added_extension("crc"), crc32fast::hash(bytes).to_string())
    }
}

/// Runs slow blocking work on a thread of its own, which does not hold up the process's exit.
pub(crate) async fn on_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, toolcrib_format::CallError> {
    let (sender, receiver) = tokio::sync::oneshot::channel();
    let spawned = std::thread::Builder::new().stack_size(64 << 20).spawn(move || drop(sender.send(work())));
    spawned.map_err(|error| crate::failed(format!("no thread could be started: {error}")))?;
    receiver.await.map_err(|_| crate::failed("the interpreter crashed"))
}
