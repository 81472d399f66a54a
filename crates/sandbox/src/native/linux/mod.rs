//! Confinement on Linux: namespaces give the process a root, a network and a process tree of its own,
//! Landlock holds it to its grants, and seccomp takes away what could undo either.
//! Where user namespaces are forbidden, Landlock and a stricter filter do it alone.

mod child;
mod filter;
mod fork_server;
mod fork_servers;
mod forked_root;
mod git_config;
mod landlock;
mod landlock_only;
mod listeners;
mod network;
mod overlays;
mod relays;
mod root;
mod tree;

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Arc;
use toolcrib_format::{Permissions, Places};

use child::{Isolation, Plan, Work};
pub(super) use fork_server::ForkServer;
pub(crate) use fork_servers::ForkServers;
pub(super) use overlays::Overlays;
pub(super) use relays::Relays;
use root::{DEVICES, Root, SYSTEM, c_path};
use serde_json::{Value, json};
use tokio::net::unix::pipe;

use super::plain::Layout;
use super::{Confinement, ProcessFiles, Started};
use crate::World;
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

/// Mounts an overlay whose upper folder is where a call's would be.
fn probe_overlay(cache: &Cache, transaction: &toolcrib_staging::Transaction) -> io::Result<()> {
    let lower = cache.folder("root")?.canonicalize()?;
    let overlay = toolcrib_staging::Overlay::new(&toolcrib_staging::Folder::open(&lower, false, transaction)?, true)?;
    let mut root = Root::new(lower, 1 << 20)?;
    root.file(Path::new("/probe"), Default::default())?;
    root.overlay(&overlay)?;
    let plan = Plan::new(Isolation::Namespaces(root), Work::Probe(c"/probe".to_owned()), Default::default())?;
    child::spawn(&plan, None).map(|id| drop(tree::Owned(id)))
}

/// Why the folders that a tool may write cannot be overlaid, if that is known before it starts.
pub(super) fn overlay_obstacle(cache: &Cache, permissions: &Permissions, world: &World) -> Option<String> {
    static PROBED: std::sync::OnceLock<Option<String>> = std::sync::OnceLock::new();
    let World::Real { places, protected, changes, .. } = world else { return None };
    let probe = || probe_overlay(cache, changes.begin().transaction()).err();
    if let Some(why) = PROBED.get_or_init(|| probe().map(|error| format!("this machine mounts no overlay ({error})"))) {
        return Some(why.clone());
    }
    let own = Path::new("/proc/self").metadata().ok()?;
    let mounts = std::fs::read_to_string("/proc/self/mounts").unwrap_or_default();
    let mount_points: Vec<&Path> = mounts.lines().filter_map(|line| line.split(' ').nth(1)).map(Path::new).collect();
    let real = |rule: &toolcrib_format::FolderRule| Places::on_host(&places.expand(rule.as_str()));
    let written: Vec<_> = permissions.write.iter().chain(&permissions.create).map(real).collect();
    permissions.folders().find_map(|rule| {
        let folder = real(rule).canonicalize().ok().filter(|folder| folder.is_dir())?;
        let meta = folder.metadata().ok().filter(|_| written.iter().any(|inner| inner.starts_with(real(rule))))?;
        if protected.first().is_some_and(|home| home.starts_with(&folder)) {
            Some(format!("the library lies within {rule}"))
        } else if (meta.uid(), meta.gid()) != (own.uid(), own.gid()) {
            Some(format!("{rule} belongs to another user or group"))
        } else {
            let has_mount = mount_points.iter().any(|point| point.starts_with(&folder) && **point != folder);
            has_mount.then(|| format!("another file system is mounted within {rule}"))
        }
    })
}

pub(super) async fn start_staged(
    cache: &Cache,
    host: &Arc<Host>,
    needed: &ProcessFiles<'_>,
) -> io::Result<(Started, Overlays)> {
    let mut overlays = Overlays::default();
    let started = start_in_namespaces(cache, host, needed, Some(&mut overlays)).await?;
    overlays.export(&started.tree.root().unwrap_or_default())?;
    Ok((started, overlays))
}

pub(super) async fn start_in_namespaces(
    cache: &Cache,
    host: &Arc<Host>,
    needed: &ProcessFiles<'_>,
    mut staged: Option<&mut Overlays>,
) -> io::Result<Started> {
    if let Some((servers, server)) = &needed.fork_server {
        match start_from(Some(server.clone()), cache, host, needed, staged.as_deref_mut()).await {
            Ok(started) => return Ok(started),
            Err(error) => {
                tracing::debug!("a call could not be forked: {error}");
                servers.discard(server);
            }
        }
    }
    start_from(None, cache, host, needed, staged).await
}

/// With no `server`, starts a new interpreter.
async fn start_from(
    server: Option<Arc<ForkServer>>,
    cache: &Cache,
    host: &Arc<Host>,
    needed: &ProcessFiles<'_>,
    staged: Option<&mut Overlays>,
) -> io::Result<Started> {
    let mut root = Root::new(cache.folder("root")?, host.job.limits.memory_bytes())?;
    let listeners = listeners::plan(&host.job.permissions.tcp);
    if !listeners.is_empty() {
        root.listeners = listeners.iter().map(|listener| listener.address).collect();
        root.name_hosts(listeners::hosts_file(&listeners))?;
    }
    root.populate(host, needed, staged)?;
    let mut job = crate::guest::job(host);
    job["ungoverned"] = json!(root.ungoverned);
    job["direct_tcp"] = listeners.iter().map(ToString::to_string).collect();
    let work = Work::python(needed.python, Path::new("/runner"))?;
    // A forked child puts Landlock on itself, after packages' code has run in it.
    let server = server.filter(|_| !root.needs_landlock);
    let (id, started) =
        start(Plan::new(Isolation::Namespaces(root), work, host.job.limits)?, server, job, None).await?;
    Ok(Started { relays: listeners::serve(host, id, listeners)?, ..started })
}

pub(super) async fn start_under_landlock(cache: &Cache, host: &Host, needed: &ProcessFiles<'_>) -> io::Result<Started> {
    let layout = Layout::new(cache, host, needed)?;
    let allowed = landlock_only::allowed_paths(&layout)?;
    let mut job = layout.job;
    let system = SYSTEM.iter().chain(&DEVICES).chain(&["/proc", "/sys", "/dev"]).map(Path::new);
    job["ungoverned"] = json!(system.chain(layout.readable.iter().map(AsRef::as_ref)).collect::<Vec<_>>());
    let work = Work::python(needed.python, &needed.python.runner)?;
    Ok(start(Plan::new(Isolation::Landlock(allowed), work, host.job.limits)?, None, job, Some(layout.files)).await?.1)
}

/// Also answers with the id of the process.
async fn start(
    plan: Plan,
    server: Option<Arc<ForkServer>>,
    job: Value,
    files: Option<tempfile::TempDir>,
) -> io::Result<(i32, Started)> {
    let (their_stdin, stdin) = io::pipe()?;
    let (stdout, their_stdout) = io::pipe()?;
    let (stderr, their_stderr) = io::pipe()?;
    let streams = [their_stdin.into(), their_stdout.into(), their_stderr.into()];
    let tree = match server {
        Some(server) => tokio::task::spawn_blocking(move || server.spawn(&plan, &streams)).await??,
        None => tree::Tree::start(plan, streams).await?,
    };
    Ok((
        tree.first,
        Started {
            stdin: Box::new(pipe::Sender::from_owned_fd(stdin.into())?),
            stdout: Box::new(pipe::Receiver::from_owned_fd(stdout.into())?),
            stderr: Box::new(pipe::Receiver::from_owned_fd(stderr.into())?),
            job,
            tree: Box::new(tree),
            files,
            relays: Default::default(),
        },
    ))
}
