//! A native tool's `tcp` grants. Each is a listener in its own network namespace, whose connections the host carries on.

use std::io;
use std::net::{Ipv4Addr, SocketAddrV4};
use std::sync::Arc;

use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open};
use toolcrib_format::HostRule;

use super::Relays;
use crate::host::Host;

/// The process has its listeners open under these numbers, from which the host takes them.
pub(super) const FIRST_DESCRIPTOR: i32 = 900;
const MOST: usize = 64;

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

/// Takes the listeners from the process `id`, and serves them until the answer is dropped.
pub(super) fn serve(host: &Arc<Host>, id: i32, listeners: Vec<Listener>) -> io::Result<Relays> {
    let mut relays = Relays::default();
    for (descriptor, listener) in (FIRST_DESCRIPTOR..).zip(listeners) {
        let process = pidfd_open(Pid::from_raw(id).ok_or(io::ErrorKind::NotFound)?, PidfdFlags::empty())?;
        let socket = pidfd_getfd(process, descriptor, PidfdGetfdFlags::empty())?;
        relays.start(host, socket.into(), listener.name, listener.address.port())?;
    }
    Ok(relays)
}
