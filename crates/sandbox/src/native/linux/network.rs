//! Makes the listeners in a new network namespace. This runs between `clone` and `execve`, so it only makes system calls.

#![expect(unsafe_code, reason = "interfaces and sockets are set up with raw system calls")]

use std::net::SocketAddrV4;

use super::child::{Failure, check};
use super::listeners::FIRST_DESCRIPTOR;

fn raw(address: SocketAddrV4) -> libc::sockaddr {
    let mut data = [0; 14];
    let bytes = address.port().to_be_bytes().into_iter().chain(address.ip().octets());
    data.iter_mut().zip(bytes).for_each(|(place, byte)| *place = byte as libc::c_char);
    libc::sockaddr { sa_family: libc::AF_INET as _, sa_data: data }
}

/// Sets something of the loopback interface, or of the alias of it that has this name.
fn configure(
    socket: i32,
    name: &[u8],
    request: libc::c_ulong,
    set: impl FnOnce(&mut libc::ifreq),
) -> Result<(), Failure> {
    // SAFETY: the structure is plain numbers.
    let mut interface: libc::ifreq = unsafe { std::mem::zeroed() };
    interface.ifr_name.iter_mut().zip(name).for_each(|(place, byte)| *place = *byte as libc::c_char);
    set(&mut interface);
    // SAFETY: the structure outlives the call.
    check("setting up the network", unsafe { libc::ioctl(socket, request as _, &interface) }).map(drop)
}

pub(super) fn listen(addresses: &[SocketAddrV4]) -> Result<(), Failure> {
    for (number, address) in (0u8..).zip(addresses) {
        // SAFETY: no memory is passed.
        let socket = check("socket", unsafe { libc::socket(libc::AF_INET, libc::SOCK_STREAM, 0) })?;
        configure(socket, b"lo", libc::SIOCSIFFLAGS, |interface| interface.ifr_ifru.ifru_flags = libc::IFF_UP as _)?;
        let is_new = addresses[..number.into()].iter().all(|other| other.ip() != address.ip());
        if is_new && !address.ip().is_loopback() {
            let alias = [b'l', b'o', b':', b'0' + number / 10, b'0' + number % 10];
            configure(socket, &alias, libc::SIOCSIFADDR, |interface| interface.ifr_ifru.ifru_addr = raw(*address))?;
        }
        // SAFETY: the address outlives the call that reads it.
        unsafe {
            check("bind", libc::bind(socket, &raw(*address), size_of::<libc::sockaddr>() as _))?;
            check("listen", libc::listen(socket, libc::SOMAXCONN))?;
            check("dup2", libc::dup2(socket, FIRST_DESCRIPTOR + i32::from(number)))?;
            libc::close(socket);
        }
    }
    Ok(())
}
