//! The script's own view of the files, with its process substitutions, lent to the interpreter of a text tool.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bashkit::{DirEntry, FileSystem, FileSystemExt, Metadata, Result};
use parking_lot::Mutex;

/// Each byte as the character of that number, for a tool that counts bytes where the interpreter's counts characters.
pub(crate) fn widened(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// Where a process substitution is, and what it is called for the inner interpreter, which would look in its own table.
const DESCRIPTORS: &str = "/dev/fd/";
const DISGUISE: &str = "/dev/fD/";

/// Renames each open process substitution among a command's words. True if there was one.
pub(crate) async fn disguise_substitutions(words: &mut [String], files: &Arc<dyn FileSystem>) -> bool {
    let mut found = false;
    for word in words {
        let Some(at) = word.rfind(DESCRIPTORS) else { continue };
        let is_substitution = word[at + DESCRIPTORS.len()..].parse::<u32>().is_ok_and(|number| number > 2);
        if is_substitution && files.exists(word[at..].as_ref()).await.unwrap_or(false) {
            word.replace_range(at..at + DESCRIPTORS.len(), DISGUISE);
            found = true;
        }
    }
    found
}

/// A command's output with those names as the script knows them.
pub(crate) fn undisguised(output: &[u8]) -> Vec<u8> {
    let pattern = regex::bytes::Regex::new(DISGUISE).expect("the pattern is valid");
    pattern.replace_all(output, DESCRIPTORS.as_bytes()).into_owned()
}

fn outer(path: &Path) -> PathBuf {
    path.strip_prefix(DISGUISE).map_or_else(|_| path.to_owned(), |number| Path::new(DESCRIPTORS).join(number))
}

pub(crate) struct Loan {
    pub files: Arc<dyn FileSystem>,
    /// Whether what is read is [`widened`].
    pub widens: bool,
    /// Each file that was read, with its content.
    pub read: Vec<(PathBuf, Vec<u8>)>,
}

/// A command's view lasts only as long as the command, so each lends its own.
#[derive(Default)]
pub(crate) struct LentFiles(pub Mutex<Option<Loan>>);

impl LentFiles {
    fn files(&self) -> Result<Arc<dyn FileSystem>> {
        let files = self.0.lock().as_ref().map(|loan| loan.files.clone());
        files.ok_or_else(|| std::io::Error::from(std::io::ErrorKind::NotFound).into())
    }
}

impl FileSystemExt for LentFiles {}

#[async_trait::async_trait]
impl FileSystem for LentFiles {
    async fn read_file(&self, path: &Path) -> Result<Vec<u8>> {
        let mut bytes = self.files()?.read_file(&outer(path)).await?;
        if let Some(loan) = &mut *self.0.lock() {
            loan.read.push((path.to_owned(), bytes.clone()));
            if loan.widens {
                bytes = widened(&bytes).into();
            }
        }
        Ok(bytes)
    }

    async fn write_file(&self, path: &Path, content: &[u8]) -> Result<()> {
        self.files()?.write_file(&outer(path), content).await
    }

    async fn append_file(&self, path: &Path, content: &[u8]) -> Result<()> {
        self.files()?.append_file(&outer(path), content).await
    }

    async fn mkdir(&self, path: &Path, recursive: bool) -> Result<()> {
        self.files()?.mkdir(path, recursive).await
    }

    async fn remove(&self, path: &Path, recursive: bool) -> Result<()> {
        self.files()?.remove(path, recursive).await
    }

    async fn stat(&self, path: &Path) -> Result<Metadata> {
        self.files()?.stat(&outer(path)).await
    }

    async fn lstat(&self, path: &Path) -> Result<Metadata> {
        self.files()?.lstat(&outer(path)).await
    }

    async fn read_dir(&self, path: &Path) -> Result<Vec<DirEntry>> {
        self.files()?.read_dir(path).await
    }

    async fn exists(&self, path: &Path) -> Result<bool> {
        self.files()?.exists(&outer(path)).await
    }

    async fn rename(&self, from: &Path, to: &Path) -> Result<()> {
        self.files()?.rename(from, to).await
    }

    async fn copy(&self, from: &Path, to: &Path) -> Result<()> {
        self.files()?.copy(from, to).await
    }

    async fn symlink(&self, target: &Path, link: &Path) -> Result<()> {
        self.files()?.symlink(target, link).await
    }

    async fn read_link(&self, path: &Path) -> Result<PathBuf> {
        self.files()?.read_link(path).await
    }

    async fn chmod(&self, path: &Path, mode: u32) -> Result<()> {
        self.files()?.chmod(path, mode).await
    }
}
