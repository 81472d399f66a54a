//! The file system and the commands that the host provides, as the interpreter sees them.

use crate::refusals::Refusals;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use bashkit::{
    Builtin, BuiltinContext, ControlFlow, DirEntry, ExecResult, FileSystem, FileSystemExt, FileType, Metadata, Result,
};

use crate::host::Host;
use crate::protocol::{Answer, Failure, FileInfo, FileKind, FileOperation, HostCommand, Request};

pub struct RemoteFiles(pub Arc<Host>, pub Refusals);

pub struct RemoteCommand(pub Arc<Host>, pub HostCommand);

fn unexpected() -> bashkit::Error {
    io::Error::new(ErrorKind::InvalidData, "the host gave another kind of answer").into()
}

fn metadata(info: FileInfo) -> Metadata {
    let file_type = match info.kind {
        FileKind::File => FileType::File,
        FileKind::Folder => FileType::Directory,
        FileKind::Link => FileType::Symlink,
    };
    let modified = SystemTime::UNIX_EPOCH + info.modified;
    Metadata { file_type, size: info.size, mode: info.mode, modified, created: modified }
}

impl RemoteFiles {
    async fn ask(&self, path: &Path, operation: FileOperation, data: &[u8]) -> Result<(Answer, Vec<u8>)> {
        Ok(self.0.ask(Request::File(path.to_owned(), operation), data).await?)
    }

    async fn perform(&self, path: &Path, operation: FileOperation) -> Result<()> {
        self.ask(path, operation, &[]).await.map(drop)
    }
}

impl FileSystemExt for RemoteFiles {}

#[async_trait::async_trait]
impl FileSystem for RemoteFiles {
    async fn read_file(&self, path: &Path) -> Result<Vec<u8>> {
        self.1.file(self.ask(path, FileOperation::Read, &[]).await.map(|(_, bytes)| bytes))
    }

    async fn write_file(&self, path: &Path, content: &[u8]) -> Result<()> {
        self.1.check_write(path, content);
        self.ask(path, FileOperation::Write { append: false }, content).await.map(drop)
    }

    async fn append_file(&self, path: &Path, content: &[u8]) -> Result<()> {
        self.ask(path, FileOperation::Write { append: true }, content).await.map(drop)
    }

    async fn mkdir(&self, path: &Path, recursive: bool) -> Result<()> {
        self.perform(path, FileOperation::MakeFolder { recursive }).await
    }

    async fn remove(&self, path: &Path, recursive: bool) -> Result<()> {
        self.perform(path, FileOperation::Remove { recursive }).await
    }

    async fn stat(&self, path: &Path) -> Result<Metadata> {
        let (Answer::Stat(info), _) = self.ask(path, FileOperation::Stat, &[]).await? else { return Err(unexpected()) };
        Ok(metadata(info))
    }

    async fn read_dir(&self, path: &Path) -> Result<Vec<DirEntry>> {
        let (Answer::Entries(entries), _) = self.ask(path, FileOperation::List, &[]).await? else {
            return Err(unexpected());
        };
        Ok(entries.into_iter().map(|(name, info)| DirEntry { name, metadata: metadata(info) }).collect())
    }

    async fn exists(&self, path: &Path) -> Result<bool> {
        Ok(self.perform(path, FileOperation::Exists).await.is_ok())
    }

    async fn rename(&self, from: &Path, to: &Path) -> Result<()> {
        self.perform(from, FileOperation::Rename(to.to_owned())).await
    }

    async fn copy(&self, from: &Path, to: &Path) -> Result<()> {
        self.perform(from, FileOperation::Copy(to.to_owned())).await
    }

    async fn symlink(&self, _: &Path, _: &Path) -> Result<()> {
        let why = "tools cannot make or copy links";
        self.1.refuse(Failure::Unsupported(why.to_owned()));
        Err(io::Error::new(ErrorKind::Unsupported, why).into())
    }

    async fn read_link(&self, path: &Path) -> Result<PathBuf> {
        let (_, target) = self.ask(path, FileOperation::ReadLink, &[]).await?;
        Ok(String::from_utf8_lossy(&target).into_owned().into())
    }

    async fn chmod(&self, path: &Path, mode: u32) -> Result<()> {
        self.perform(path, FileOperation::SetMode(mode)).await
    }

    /// The interpreter gives its own clock's time for a plain `touch`.
    async fn set_modified_time(&self, path: &Path, time: SystemTime) -> Result<()> {
        let is_now = time.elapsed().is_ok_and(|since| since.as_millis() < 100);
        self.perform(path, FileOperation::SetModified((!is_now).then_some(time))).await
    }
}

#[async_trait::async_trait]
impl Builtin for RemoteCommand {
    async fn execute(&self, context: BuiltinContext<'_>) -> Result<ExecResult> {
        // A command in a `while read` loop would otherwise send the rest of that input each time.
        let reads_stdin = context
            .args
            .iter()
            .any(|word| word.ends_with("@-") || word.contains("=<-") || word.contains("@-;") || word == "-");
        let stdin = context.stdin.filter(|_| reads_stdin).map_or(&[][..], |stdin| stdin.as_bytes());
        let time_zone = context.env.get("TZ").cloned();
        let request =
            Request::Command { command: self.1, args: context.args.to_vec(), cwd: context.cwd.clone(), time_zone };
        let (Answer::Command(exit), stdout) = self.0.ask(request, stdin).await? else { return Err(unexpected()) };
        let mut result =
            ExecResult { stderr: exit.stderr.into(), exit_code: exit.status, ..ExecResult::ok_bytes(stdout) };
        if exit.ends_script {
            result.control_flow = ControlFlow::Exit(exit.status);
        }
        Ok(result)
    }
}
