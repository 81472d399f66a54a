//! The native runtime: the Python runner in a process on the host, confined by the kernel where that can be done.

mod file_changes;
mod grants;
#[cfg(target_os = "linux")]
mod linux;
mod plain;
mod python;
mod seatbelt;
mod staging;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures::future::BoxFuture;
pub(crate) use python::Interpreter;
use python::Python;
use serde_json::Value;
use staging::Changes;
pub use staging::uses_database;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use toolcrib_format::{CallError, Permission, PermissionKind, Runtime, Skill};

use crate::host::Host;
use crate::protocol::{self, MAX_REQUEST, MAX_RESULT, Reply};
use crate::{Sandbox, World, failed};

const UNCONFINED: &str = "what it did outside its folders and on the network, since it ran unconfined";
const MAX_PROCESSES: usize = 64;
const WATCH_EVERY: Duration = Duration::from_millis(20);
/// How long to wait for killed processes. One that is stuck in the kernel, as on a lost network drive, may never go.
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);

/// What a process needs that lies on the host's disk.
struct ProcessFiles<'a> {
    python: &'a Python,
    packages: Option<PathBuf>,
    /// The server to fork it from, with those that it is one of.
    #[cfg(target_os = "linux")]
    fork_server: Option<(&'a linux::ForkServers, Arc<linux::ForkServer>)>,
}

struct Started {
    stdin: Box<dyn AsyncWrite + Send + Unpin>,
    stdout: Box<dyn AsyncRead + Send + Unpin>,
    stderr: Box<dyn AsyncRead + Send + Unpin>,
    /// The job, with its paths as the process sees them.
    job: Value,
    /// Dropping it ends every process in it.
    tree: Box<dyn ProcessTree>,
    /// A copy of the tool's files, which is deleted with this.
    files: Option<tempfile::TempDir>,
    #[cfg(target_os = "linux")]
    relays: linux::Relays,
}

/// How this machine confines a process, as a probe saw it.
#[derive(Clone, Debug)]
pub enum Confinement {
    Namespaces,
    /// Landlock and seccomp alone, with why namespaces cannot be used.
    Landlock {
        why: String,
    },
    Seatbelt,
    None {
        why: String,
    },
}

trait ProcessTree: Send + Sync {
    /// How many processes there are, and their resident bytes.
    fn usage(&self) -> (usize, u64);
    fn pause(&self, paused: bool);
    /// Kills every process, as dropping does, and waits until they have gone.
    fn end(self: Box<Self>) -> BoxFuture<'static, ()>;
    /// A path that leads to its root folder, if it has one of its own.
    fn root(&self) -> Option<PathBuf> {
        None
    }
}

impl Sandbox {
    /// Probes the machine the first time.
    pub fn confinement(&self) -> &'static Confinement {
        static PROBED: OnceLock<Confinement> = OnceLock::new();
        PROBED.get_or_init(|| match std::env::consts::OS {
            #[cfg(target_os = "linux")]
            "linux" => linux::probe(&self.cache),
            "macos" => match seatbelt::probe() {
                Ok(()) => Confinement::Seatbelt,
                Err(error) => Confinement::None { why: format!("Seatbelt does not work here ({error})") },
            },
            _ => Confinement::None { why: "this system has no way to confine a process".to_owned() },
        })
    }

    /// Why this machine cannot confine native code, if it cannot.
    pub fn cannot_confine(&self) -> Option<String> {
        let Confinement::None { why } = self.confinement() else { return None };
        Some(why.clone())
    }

    /// Why a skill cannot be run on fixtures here, if it cannot.
    pub fn cannot_test(&self, skill: &Skill) -> Option<String> {
        if skill.runtime() == Some(Runtime::Upstream) {
            return Some("its code belongs to another server".to_owned());
        }
        if skill.runtime() != Some(Runtime::NativePython) {
            return None;
        }
        let files = skill
            .functions()
            .iter()
            .flat_map(|function| &function.examples)
            .any(|example| !example.fixtures.files.is_empty());
        let unplaced = (files && !matches!(self.confinement(), Confinement::Namespaces))
            .then(|| "a native tool's file fixtures need Linux with user namespaces".to_owned());
        self.cannot_confine().or(unplaced)
    }
}

pub(crate) async fn run(sandbox: &Arc<Sandbox>, host: &Arc<Host>) -> Result<Reply, CallError> {
    let native = Permission::new(PermissionKind::Native, true);
    if !host.job.permissions.native {
        return Err(host.journal.deny(
            "a process",
            "the tool may not run as a process on the host".to_owned(),
            &native,
        ));
    }
    if let (World::Fixtures(_), Some(why)) = (&host.job.world, sandbox.cannot_test(&host.job.program.skill)) {
        host.journal.missing_fixture("a confined process");
        return Err(failed(format!("unapproved native code does not run here: {why}")));
    }
    if let (World::Real { unconfined: false, .. }, Some(why)) = (&host.job.world, sandbox.cannot_confine()) {
        let why = format!("the tool would run with all of the user's rights, because {why}");
        let remedy = format!("A person can allow that with: toolcrib unconfined {} on", host.job.program.skill.name);
        return Err(host.journal.forbid(PermissionKind::Native, "an unconfined process", why, &remedy));
    }
    host.journal.allow(PermissionKind::Native, "a process", &native);
    let prepare = async {
        let locked = &host.job.program.packages;
        let packages = if locked.is_empty() { None } else { Some(sandbox.native_packages(locked).await?) };
        let needed = ProcessFiles {
            python: sandbox.native.python(&sandbox.cache).await?,
            packages,
            #[cfg(target_os = "linux")]
            fork_server: None,
        };
        #[cfg(target_os = "linux")]
        if matches!(sandbox.confinement(), Confinement::Namespaces) {
            let servers = &sandbox.native.fork_servers;
            let fork_server = servers.for_job(&sandbox.cache, host, &needed).await.map(|server| (servers, server));
            return Ok(ProcessFiles { fork_server, ..needed });
        }
        Ok::<_, CallError>(needed)
    };
    let needed = host.job.control.unless_stopped(prepare).await??;
    let (started, staging) = staging::start(sandbox, host, &needed).await?;
    let Started { mut stdin, stdout, stderr, job, tree, files, .. } = started;
    let own_root = tree.root().filter(|_| matches!(sandbox.confinement(), Confinement::Namespaces));
    let mut changes = staging.unwrap_or_else(|| Changes::Listed(file_changes::Watch::start(host, own_root.as_deref())));
    if sandbox.cannot_confine().is_some() {
        host.journal.effects.unseen(UNCONFINED);
    }
    let printing = tokio::spawn(relay_output(host.clone(), stderr));
    let work = async {
        tokio::select! {
            reply = converse(host, job, (&mut stdin, stdout), &*tree, &mut changes) => reply,
            error = watch(host, &*tree) => Err(error),
        }
    };
    let reply = host.timed(work, |paused| tree.pause(paused)).await.flatten();
    host.journal.memory(tree.usage().1);
    tree.pause(true);
    let finished = changes.finish(host);
    drop(stdin);
    // A killed process keeps its locks until the kernel has freed its memory. With no real files, nobody waits for those.
    if host.disk.grants.is_empty() && sandbox.cannot_confine().is_none() {
        drop(tree);
    } else {
        let _ = tokio::time::timeout(EXIT_TIMEOUT, tree.end()).await;
    }
    drop(files);
    #[cfg(target_os = "linux")]
    let finished = match (&host.job.task, &reply, finished) {
        (crate::Task::Call { .. }, Ok(Reply { answer: Ok(_), .. }), Ok(())) => started.relays.finish(host).await,
        (_, _, finished) => finished,
    };
    let _ = tokio::time::timeout(Duration::from_secs(1), printing).await;
    reply.and_then(|reply| finished.map(|()| reply))
}

/// Starts the process on the real folders themselves, or on fixtures.
async fn start_directly(sandbox: &Sandbox, host: &Arc<Host>, needed: &ProcessFiles<'_>) -> std::io::Result<Started> {
    let cache = &sandbox.cache;
    match sandbox.confinement() {
        #[cfg(target_os = "linux")]
        Confinement::Namespaces => linux::start_in_namespaces(cache, host, needed, None).await,
        #[cfg(target_os = "linux")]
        Confinement::Landlock { .. } => linux::start_under_landlock(cache, host, needed).await,
        other => {
            let layout = plain::Layout::new(cache, host, needed)?;
            plain::start(layout, needed, matches!(other, Confinement::Seatbelt))
        }
    }
}

/// Variables that keep numerical libraries to one thread and its buffers, and text in UTF-8.
const ENVIRONMENT: [(&str, &str); 4] = [
    ("LANG", "C.UTF-8"),
    ("OPENBLAS_NUM_THREADS", "1"),
    ("OMP_NUM_THREADS", "1"),
    ("PATH", "/usr/local/bin:/usr/bin:/bin"),
];

async fn converse(
    host: &Arc<Host>,
    job: Value,
    (mut stdin, stdout): (impl AsyncWrite + Unpin, impl AsyncRead + Unpin),
    tree: &dyn ProcessTree,
    changes: &mut Changes,
) -> Result<Reply, CallError> {
    let ended = || failed("the tool's process ended with no result").suggest("Its logs may say why.");
    let (mut stdout, mut message) = (BufReader::new(stdout), crate::guest::job_text(host, &job)?);
    loop {
        message.push('\n');
        stdin.write_all(message.as_bytes()).await.map_err(|_| ended())?;
        let mut line = Vec::new();
        (&mut stdout).take(MAX_REQUEST as u64).read_until(b'\n', &mut line).await.map_err(|_| ended())?;
        let line = String::from_utf8_lossy(&line);
        let inner = |key| line.strip_prefix(key)?.trim_end().strip_suffix('}');
        match (inner("{\"request\":"), inner("{\"outcome\":")) {
            (Some(request), _) if !host.job.permissions.tools.is_empty() && crate::guest::is_call(request) => {
                changes.before_call(host, tree)?;
                message = crate::guest::answer(host, request).await;
                changes.after_call(host, tree).await?;
            }
            (Some(request), _) => message = crate::guest::answer(host, request).await,
            (_, Some(outcome)) => {
                crate::capabilities::streams::finish(host).await;
                return protocol::reply(outcome);
            }
            _ if line.len() > MAX_RESULT => return Err(protocol::too_large()),
            _ => return Err(ended()),
        }
    }
}

async fn relay_output(host: Arc<Host>, mut stderr: impl AsyncRead + Unpin) {
    let mut buffer = vec![0; 32 << 10];
    while let Ok(count @ 1..) = stderr.read(&mut buffer).await
        && host.journal.output(&buffer[..count]).is_ok()
    {}
}

/// Ends only when the tree passes a limit.
async fn watch(host: &Host, tree: &dyn ProcessTree) -> CallError {
    let reservation = host.memory.reservation();
    loop {
        tokio::time::sleep(WATCH_EVERY).await;
        let (processes, memory) = tree.usage();
        host.journal.memory(memory);
        if processes > MAX_PROCESSES {
            return failed(format!("the tool started more than {MAX_PROCESSES} processes"));
        }
        if memory > host.job.limits.memory_bytes() || !reservation.resize(memory) {
            return host.out_of_memory();
        }
        if let Some(flooded) = host.journal.flooded() {
            return flooded;
        }
    }
}
