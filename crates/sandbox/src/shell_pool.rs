//! The shell's worker processes. One that ended a script in good order is kept for the same tool's next.

use std::io;
use std::process::Stdio;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use futures::StreamExt;
use parking_lot::Mutex;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio_util::codec::{FramedRead, LengthDelimitedCodec};
use toolcrib_format::SkillName;
use toolcrib_shell::protocol::{MAX_FRAME, Order, Report, frame_head, parse_frame};
use toolcrib_shell::{OUT_OF_MEMORY_STATUS, WORKER_ARGUMENT};

const MAX_IDLE: usize = 8;
const IDLE_TIMEOUT: Duration = Duration::from_secs(60);

/// Whom a worker serves. It never passes from one tool to another, nor from unapproved code to a real call.
#[derive(PartialEq)]
pub(crate) struct Owner {
    pub skill: SkillName,
    pub on_fixtures: bool,
}

/// Dropping it kills the process.
pub(crate) struct Worker {
    child: Child,
    orders: ChildStdin,
    reports: FramedRead<ChildStdout, LengthDelimitedCodec>,
    /// Why the kernel does not confine it, if it does not.
    pub unconfined: Option<String>,
}

/// How a worker died.
pub(crate) enum Death {
    OutOfMemory,
    StackOverflow,
    Other(String),
}

#[derive(Default)]
pub(crate) struct Pool {
    /// Oldest first.
    idle: Mutex<Vec<(Owner, Instant, Worker)>>,
    reaper: std::sync::OnceLock<()>,
}

impl Worker {
    pub async fn start() -> io::Result<Self> {
        // On Linux this name outlives an upgrade that replaces the file.
        let program: std::path::PathBuf =
            if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
        let mut command = Command::from(toolcrib_system::background_command(program));
        command.arg(WORKER_ARGUMENT).env_clear();
        // What the system needs to load the program.
        for name in ["LD_LIBRARY_PATH", "SystemRoot"] {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        #[cfg(unix)]
        command.arg0("toolcrib");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        let mut child = command.spawn()?;
        let (orders, reports) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let reports = LengthDelimitedCodec::builder().max_frame_length(MAX_FRAME).new_read(reports);
        let mut worker = Self { child, orders, reports, unconfined: None };
        let (Report::Ready { unconfined }, _) = worker.receive().await? else {
            return Err(io::ErrorKind::InvalidData.into());
        };
        Ok(Self { unconfined, ..worker })
    }

    pub fn id(&self) -> Option<u32> {
        self.child.id()
    }

    pub async fn send(&mut self, order: &Order, data: &[u8]) -> io::Result<()> {
        self.orders.write_all(&frame_head(order, data.len())?).await?;
        self.orders.write_all(data).await?;
        self.orders.flush().await
    }

    /// Safe to cancel.
    pub async fn receive(&mut self) -> io::Result<(Report, Vec<u8>)> {
        let frame = self.reports.next().await.ok_or(io::ErrorKind::UnexpectedEof)??;
        parse_frame(&frame).map(|(report, data)| (report, data.to_vec()))
    }

    /// Finds out why the line to it broke with `error`.
    pub async fn cause_of_death(mut self, error: io::Error) -> Death {
        let Ok(Ok(status)) = tokio::time::timeout(Duration::from_secs(1), self.child.wait()).await else {
            return Death::Other(error.to_string());
        };
        let mut last_words = String::new();
        if let Some(stderr) = self.child.stderr.take() {
            let _ = stderr.take(4096).read_to_string(&mut last_words).await;
        }
        if status.code() == Some(OUT_OF_MEMORY_STATUS) {
            Death::OutOfMemory
        } else if last_words.contains("has overflowed its stack") {
            Death::StackOverflow
        } else {
            Death::Other(status.to_string())
        }
    }
}

impl Pool {
    pub(crate) async fn take(&self, owner: &Owner) -> io::Result<Worker> {
        while let Some(mut worker) = self.take_idle(owner) {
            if worker.child.try_wait()?.is_none() {
                return Ok(worker);
            }
        }
        Worker::start().await
    }

    fn take_idle(&self, owner: &Owner) -> Option<Worker> {
        let mut idle = self.idle.lock();
        let index = idle.iter().rposition(|(other, ..)| other == owner)?;
        Some(idle.remove(index).2)
    }

    pub(crate) fn give_back(self: &Arc<Self>, owner: Owner, worker: Worker) {
        self.reaper.get_or_init(|| drop(tokio::spawn(Self::reap(Arc::downgrade(self)))));
        let mut idle = self.idle.lock();
        idle.push((owner, Instant::now(), worker));
        if idle.len() > MAX_IDLE {
            idle.remove(0);
        }
    }

    async fn reap(pool: Weak<Self>) {
        loop {
            tokio::time::sleep(IDLE_TIMEOUT / 2).await;
            let Some(pool) = pool.upgrade() else { return };
            pool.idle.lock().retain(|(_, since, _)| since.elapsed() < IDLE_TIMEOUT);
        }
    }
}
