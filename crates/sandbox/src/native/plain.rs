//! Starts a native tool from a copy of its files, where there are no mount namespaces: under Seatbelt on macOS,
//! and unconfined where a person allowed that.

use std::io;
use std::path::PathBuf;
use std::process::Stdio;

use futures::future::BoxFuture;
use serde_json::{Value, json};
use tokio::process::{Child, Command};

use toolcrib_format::Places;
use toolcrib_system::RealPath;

use super::grants::{self, RealGrant};
use super::{ENVIRONMENT, ProcessFiles, ProcessTree, Started, seatbelt};
use crate::World;
use crate::cache::Cache;
use crate::host::Host;

struct Group {
    child: Child,
}

/// A tool's files on the host's own disk, and what else its process needs there.
pub(super) struct Layout {
    pub files: tempfile::TempDir,
    /// The job, with these paths in it.
    pub job: Value,
    pub scratch: PathBuf,
    /// Python, the runner, the packages and the tool's files.
    pub readable: Vec<PathBuf>,
    pub grants: Vec<RealGrant>,
}

impl Layout {
    pub fn new(cache: &Cache, host: &Host, needed: &ProcessFiles) -> io::Result<Self> {
        let files = tempfile::tempdir_in(cache.folder("work")?.real_path()?)?;
        let copied = |path: &str| files.path().join(path.trim_start_matches('/'));
        for (path, bytes) in host.job.program.sources().files() {
            std::fs::create_dir_all(copied(crate::disk::parent(path)))?;
            std::fs::write(copied(path), bytes)?;
        }
        let scratch = copied(crate::disk::SCRATCH);
        std::fs::create_dir(&scratch)?;

        let mut job = crate::guest::job(host);
        let place =
            |path: &String| needed.packages.clone().filter(|_| path == "/packages").unwrap_or_else(|| copied(path));
        job["root"] = json!(copied("/tool"));
        job["paths"] = json!(host.job.program.import_paths().iter().map(place).collect::<Vec<_>>());
        job["env"]["TMPDIR"] = json!(scratch);
        let grants = match &host.job.world {
            World::Fixtures(_) => {
                job["cwd"] = json!(scratch);
                Vec::new()
            }
            World::Real { .. } => {
                job["cwd"] = json!(Places::on_host(&host.places.project));
                job["env"]["HOME"] = json!(Places::on_host(&host.places.home));
                job["env"]["PROJECT"] = job["cwd"].clone();
                grants::resolve(&host.disk, false)?
            }
        };
        let mut readable = vec![needed.python.prefix.clone(), needed.python.runner.clone(), files.path().to_owned()];
        readable.extend(needed.packages.clone());
        Ok(Self { files, job, scratch, readable, grants })
    }
}

pub(super) fn start(layout: Layout, needed: &ProcessFiles, under_seatbelt: bool) -> io::Result<Started> {
    let python = needed.python;
    let program: &str = if under_seatbelt { seatbelt::PROGRAM } else { &python.executable };
    let mut command = Command::from(toolcrib_system::background_command(program));
    if under_seatbelt {
        command.args(seatbelt::arguments(&seatbelt::rules(&layout))).arg(&python.executable);
    }
    command.args(["-I", "-S", "-B"]).arg(python.runner.join("toolcrib_native.py")).current_dir(&layout.scratch);
    // Python cannot start on Windows without SystemRoot.
    command.env_clear().envs(ENVIRONMENT).envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let (Some(stdin), Some(stdout), Some(stderr)) = pipes else { return Err(io::ErrorKind::BrokenPipe.into()) };
    Ok(Started {
        stdin: Box::new(stdin),
        stdout: Box::new(stdout),
        stderr: Box::new(stderr),
        job: layout.job,
        tree: Box::new(Group { child }),
        files: Some(layout.files),
        #[cfg(target_os = "linux")]
        relays: Default::default(),
    })
}

/// False if the group has no process left.
#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library cannot signal a process group")]
fn signal_group(id: u32, signal: i32) -> bool {
    // SAFETY: no memory is passed.
    unsafe { libc::killpg(id as i32, signal) == 0 }
}

impl Group {
    /// The child has an id only until it is reaped, and until then the group's number is still its own.
    #[cfg(unix)]
    fn signal(&self, signal: i32) {
        if let Some(id) = self.child.id() {
            signal_group(id, signal);
        }
    }

    fn kill(&mut self) {
        #[cfg(unix)]
        self.signal(libc::SIGKILL);
        if cfg!(windows)
            && let Some(Err(error)) = self.child.id().map(toolcrib_system::kill_windows_tree)
        {
            tracing::warn!("a native tool's child programs could not be ended: {error}");
        }
        let _ = self.child.start_kill();
    }
}

impl ProcessTree for Group {
    /// Not measured here, so only the time limit binds.
    fn usage(&self) -> (usize, u64) {
        (usize::from(self.child.id().is_some()), 0)
    }

    fn pause(&self, _paused: bool) {
        #[cfg(unix)]
        self.signal(if _paused { libc::SIGSTOP } else { libc::SIGCONT });
    }

    fn end(mut self: Box<Self>) -> BoxFuture<'static, ()> {
        self.kill();
        Box::pin(async move {
            #[cfg(unix)]
            let group = self.child.id();
            let _ = self.child.wait().await;
            // Only a parent can wait for the rest. Signal 0 asks whether any is left, and sends nothing.
            #[cfg(unix)]
            while group.is_some_and(|id| signal_group(id, 0)) {
                tokio::time::sleep(super::WATCH_EVERY).await;
            }
        })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
    }
}
