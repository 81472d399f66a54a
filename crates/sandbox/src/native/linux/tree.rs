//! A confined process and its descendants. They end with it: as the first of their namespace, or as its process group.
#![expect(unsafe_code, reason = "the standard library signals only children that it started")]

use super::fork_server::ForkServer;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::sync::{Arc, mpsc};

use futures::future::BoxFuture;
use libc::pid_t;
use rustix::process::{Pid, PidfdFlags, pidfd_open};
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;

use super::child::{self, Plan};
use crate::native::{MAX_PROCESSES, ProcessTree};

pub(super) struct Tree {
    pub first: pid_t,
    owner: Owner,
}

enum Owner {
    /// The thread that started the process, which ends it when this is dropped.
    Thread { _release: mpsc::Sender<()> },
    /// The process is a child of this server, which reaps it. Its descriptor tells whether its number is still its own.
    ForkServer { process: OwnedFd, _server: Arc<ForkServer> },
}

/// False once the process has gone.
fn signal(process: &OwnedFd, signal: i32) -> bool {
    // SAFETY: no memory is passed.
    unsafe { libc::syscall(libc::SYS_pidfd_send_signal, process.as_raw_fd(), signal, std::ptr::null::<u8>(), 0) == 0 }
}

impl Drop for Owner {
    fn drop(&mut self) {
        if let Self::ForkServer { process, .. } = self {
            signal(process, libc::SIGKILL);
        }
    }
}

/// A field of a file in `/proc`.
fn field(path: String, name: &str) -> io::Result<String> {
    let text = std::fs::read_to_string(path)?;
    let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
    Ok(value.ok_or(io::ErrorKind::InvalidData)?.trim().to_owned())
}

/// A child that is not yet reaped, so that its number cannot pass to another process.
pub(super) struct Owned(pub pid_t);

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: no memory is passed.
        unsafe {
            libc::kill(-self.0, libc::SIGKILL);
            libc::kill(self.0, libc::SIGKILL);
            libc::waitpid(self.0, std::ptr::null_mut(), 0);
        }
    }
}

impl Tree {
    /// The child dies with the thread that started it, so it gets a thread that lives as long as the `Tree`.
    pub async fn start(plan: Plan, streams: [OwnedFd; 3]) -> io::Result<Self> {
        let ((started, id), (release, released)) = (tokio::sync::oneshot::channel(), mpsc::channel());
        std::thread::Builder::new().spawn(move || {
            let spawned = child::spawn(&plan, Some(&streams));
            drop((plan, streams));
            let _owned = spawned.as_ref().ok().map(|id| Owned(*id));
            let _ = started.send(spawned);
            let _ = released.recv();
        })?;
        Ok(Self { first: id.await.map_err(io::Error::other)??, owner: Owner::Thread { _release: release } })
    }

    /// Refuses a process that is not a child of `parent`, and the first of a namespace of its own.
    pub fn forked(process: OwnedFd, parent: &Self, server: Arc<ForkServer>) -> io::Result<Self> {
        let first: pid_t =
            field(format!("/proc/self/fdinfo/{}", process.as_raw_fd()), "Pid")?.parse().map_err(io::Error::other)?;
        let status = |name| field(format!("/proc/{first}/status"), name);
        if status("PPid")? != parent.first.to_string() || status("NSpid")?.split_whitespace().next_back() != Some("1") {
            return Err(io::Error::other("the process is not the fork server's child"));
        }
        Ok(Self { first, owner: Owner::ForkServer { process, _server: server } })
    }

    fn processes(&self) -> Vec<pid_t> {
        if matches!(&self.owner, Owner::ForkServer { process, .. } if !signal(process, 0)) {
            return Vec::new();
        }
        let (mut all, mut next) = (vec![self.first], 0);
        while let Some(id) = all.get(next).filter(|_| all.len() <= MAX_PROCESSES) {
            let threads = std::fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten();
            for children in threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok()) {
                all.extend(children.split_whitespace().filter_map(|child| child.parse::<pid_t>().ok()));
            }
            next += 1;
        }
        all
    }
}

/// Memory of the process's own, in bytes. Mapped libraries do not count: the kernel can drop them.
fn resident(id: pid_t) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{id}/status")).unwrap_or_default();
    let own = status.lines().filter(|line| line.starts_with("RssAnon:") || line.starts_with("RssShmem:"));
    own.filter_map(|line| line.split_whitespace().nth(1)?.parse::<u64>().ok()).sum::<u64>() << 10
}

/// Becomes readable when the process has gone, and its files are closed.
fn exit_notice(id: pid_t) -> Option<AsyncFd<OwnedFd>> {
    let process = pidfd_open(Pid::from_raw(id)?, PidfdFlags::empty()).ok()?;
    // SAFETY: an `OwnedFd` stays open, and the same file, until it is dropped.
    unsafe { AsyncFd::register_with_interest(process, Interest::READABLE) }.ok()
}

impl ProcessTree for Tree {
    fn usage(&self) -> (usize, u64) {
        let processes = self.processes();
        (processes.len(), processes.into_iter().map(resident).sum())
    }

    fn root(&self) -> Option<std::path::PathBuf> {
        Some(format!("/proc/{}/root", self.first).into())
    }

    fn pause(&self, paused: bool) {
        for id in self.processes() {
            // SAFETY: no memory is passed.
            unsafe { libc::kill(id, if paused { libc::SIGSTOP } else { libc::SIGCONT }) };
        }
    }

    fn end(self: Box<Self>) -> BoxFuture<'static, ()> {
        let notices: Vec<_> = self.processes().into_iter().filter_map(exit_notice).collect();
        drop(self);
        Box::pin(async move {
            for notice in notices {
                let _ = notice.readable().await;
            }
        })
    }
}
