//! A native tool's `tcp` grants. Each is a listener in its own network namespace, whose connections the host carries on.

use std::io;
use std::net::{Ipv4Addr, SocketAddrV4};
use std::sync::Arc;

use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open};
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use toolcrib_format::HostRule;

use crate::capabilities::streams;
use crate::host::Host;

/// The process has its listeners open under these numbers, from which the host takes them.
pub(super) const FIRST_DESCRIPTOR: i32 = 900;
const MOST: usize = 64;
const MOST_CONNECTIONS: usize = 128;

pub(super) struct Listener {
    name: String,
    /// Where the process finds that name.
    pub address: SocketAddrV4,
}

/// A rule with a wildcard or an IPv6 address gets none.
pub(super) fn plan(rules: &[HostRule]) -> Vec<Listener> {
    let mut listeners: Vec<Listener> = Vec::new();
    for rule in rules.iter().filter(|rule| !rule.name().starts_with(['*', '['])).take(MOST) {
        let first = rules.iter().position(|other| other.name() == rule.name()).unwrap_or_default();
        let address = match rule.name() {
            "localhost" => Ipv4Addr::LOCALHOST,
            name => name.parse().unwrap_or(Ipv4Addr::new(127, 77, (first >> 7) as u8, (first & 127) as u8 + 1)),
        };
        let address = SocketAddrV4::new(address, rule.port().unwrap_or_default());
        if listeners.iter().all(|other| other.address != address) {
            listeners.push(Listener { name: rule.name().to_owned(), address });
        }
    }
    listeners
}

/// Their text for `/etc/hosts`.
pub(super) fn hosts_file(listeners: &[Listener]) -> String {
    let named = listeners.iter().filter(|listener| listener.name.parse::<Ipv4Addr>().is_err());
    named.fold("127.0.0.1 localhost\n".to_owned(), |text, own| format!("{text}{} {}\n", own.address.ip(), own.name))
}

impl std::fmt::Display for Listener {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.name, self.address.port())
    }
}

/// Serves the listeners of the process `id`, until the answer is dropped.
pub(super) fn serve(host: &Arc<Host>, id: i32, listeners: Vec<Listener>) -> io::Result<JoinSet<()>> {
    let mut tasks = JoinSet::new();
    for (descriptor, listener) in (FIRST_DESCRIPTOR..).zip(listeners) {
        let process = pidfd_open(Pid::from_raw(id).ok_or(io::ErrorKind::NotFound)?, PidfdFlags::empty())?;
        let socket = std::net::TcpListener::from(pidfd_getfd(process, descriptor, PidfdGetfdFlags::empty())?);
        socket.set_nonblocking(true)?;
        tasks.spawn(accept(host.clone(), TcpListener::from_std(socket)?, Arc::new(listener)));
    }
    Ok(tasks)
}

async fn accept(host: Arc<Host>, socket: TcpListener, listener: Arc<Listener>) {
    let mut connections = JoinSet::new();
    while let Ok((mut inside, _)) = socket.accept().await {
        while connections.try_join_next().is_some() {}
        if connections.len() >= MOST_CONNECTIONS {
            continue;
        }
        let (host, listener) = (host.clone(), listener.clone());
        connections.spawn(async move {
            match streams::connect(&host, &listener.name, listener.address.port()).await {
                Ok(mut outside) => {
                    // Either side sees the other close, whatever the cause.
                    let _ = inside.set_nodelay(true);
                    let _ = tokio::io::copy_bidirectional(&mut inside, &mut outside).await;
                }
                // The process sees only that its connection was closed.
                Err(error) => host.journal.warn(&error.message),
            }
        });
    }
}
