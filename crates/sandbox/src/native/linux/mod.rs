//! Confinement on Linux: namespaces give the process a root, a network and a process tree of its own,
//! Landlock holds it to its grants, and seccomp takes away what could undo either.
//! Where user namespaces are forbidden, Landlock and a stricter filter do it alone.

mod child;
mod filter;
mod git_config;
mod landlock_only;
mod root;
mod tree;

use std::io;
use std::path::Path;

use child::{Isolation, Plan, Work};
use root::{DEVICES, Root, SYSTEM, c_path};
use serde_json::{Value, json};
use tokio::net::unix::pipe;

use super::staged::Layout;
use super::{Confinement, ProcessFiles, Started};
use crate::cache::Cache;
use crate::host::Host;

/// Finds the strongest confinement that this machine is seen to enforce.
pub(super) fn probe(cache: &Cache) -> Confinement {
    let attempt = |isolation, file: &Path| {
        let plan = Plan::new(isolation, Work::Probe(c_path(file)?), Default::default())?;
        child::spawn(&plan, None).map(|id| drop(tree::Owned(id)))
    };
    let with_namespaces = || {
        let mut root = Root::new(cache.folder("root")?, 1 << 20)?;
        root.file(Path::new("/probe"), Default::default())?;
        attempt(Isolation::Namespaces(root), Path::new("/probe"))
    };
    let Err(first) = with_namespaces() else { return Confinement::Namespaces };
    match attempt(Isolation::Landlock(Vec::new()), Path::new("/dev/null")) {
        Ok(()) => Confinement::Landlock { why: first.to_string() },
        Err(second) => Confinement::None { why: format!("this kernel does not let a process be confined ({second})") },
    }
}

pub(super) async fn start_in_namespaces(cache: &Cache, host: &Host, needed: &ProcessFiles<'_>) -> io::Result<Started> {
    let mut root = Root::new(cache.folder("root")?, host.job.limits.memory_bytes())?;
    root.populate(host, needed)?;
    let mut job = crate::guest::job(host);
    job["ungoverned"] = json!(root.ungoverned);
    let work = Work::python(needed.python, Path::new("/runner"))?;
    start(Plan::new(Isolation::Namespaces(root), work, host.job.limits)?, job, None).await
}

pub(super) async fn start_under_landlock(cache: &Cache, host: &Host, needed: &ProcessFiles<'_>) -> io::Result<Started> {
    let layout = Layout::new(cache, host, needed)?;
    let allowed = landlock_only::allowed_paths(&layout)?;
    let mut job = layout.job;
    let system = SYSTEM.iter().chain(&DEVICES).chain(&["/proc", "/sys", "/dev"]).map(Path::new);
    job["ungoverned"] = json!(system.chain(layout.readable.iter().map(AsRef::as_ref)).collect::<Vec<_>>());
    let work = Work::python(needed.python, &needed.python.runner)?;
    start(Plan::new(Isolation::Landlock(allowed), work, host.job.limits)?, job, Some(layout.files)).await
}

async fn start(plan: Plan, job: Value, files: Option<tempfile::TempDir>) -> io::Result<Started> {
    let (their_stdin, stdin) = io::pipe()?;
    let (stdout, their_stdout) = io::pipe()?;
    let (stderr, their_stderr) = io::pipe()?;
    let tree = tree::Tree::start(plan, [their_stdin.into(), their_stdout.into(), their_stderr.into()]).await?;
    Ok(Started {
        stdin: Box::new(pipe::Sender::from_owned_fd(stdin.into())?),
        stdout: Box::new(pipe::Receiver::from_owned_fd(stdout.into())?),
        stderr: Box::new(pipe::Receiver::from_owned_fd(stderr.into())?),
        job,
        tree: Box::new(tree),
        files,
    })
}
