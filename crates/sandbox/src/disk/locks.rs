//! The locks that SQLite takes on a database file, as other programs see them.

use std::fs::File;
use std::io;

/// Where SQLite's locks lie in the file, each as its start and its length.
const PENDING: (i64, i64) = (0x4000_0000, 1);
const RESERVED: (i64, i64) = (PENDING.0 + 1, 1);
const SHARED: (i64, i64) = (PENDING.0 + 2, 510);
const ALL: (i64, i64) = (PENDING.0, 512);

#[derive(Clone, Copy)]
enum Mode {
    Read,
    Write,
    Free,
}

/// False if another holds a lock in the way. With `test`, takes nothing.
///
/// These locks belong to the open file. The classic ones, which they exclude, would be lost whenever this process
/// closed any handle on the database.
#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library locks only whole files")]
fn lock(file: &File, (start, length): (i64, i64), mode: Mode, test: bool) -> io::Result<bool> {
    let kind = match mode {
        Mode::Read => libc::F_RDLCK,
        Mode::Write => libc::F_WRLCK,
        Mode::Free => libc::F_UNLCK,
    };
    // SAFETY: the structure is plain numbers.
    let mut range: libc::flock = unsafe { std::mem::zeroed() };
    (range.l_type, range.l_start, range.l_len) = (kind as _, start, length);
    let command = if test { libc::F_OFD_GETLK } else { libc::F_OFD_SETLK };
    // SAFETY: the descriptor is open, and the structure outlives the call.
    if unsafe { libc::fcntl(std::os::fd::AsRawFd::as_raw_fd(file), command, &mut range) } == 0 {
        return Ok(!test || range.l_type == libc::F_UNLCK as libc::c_short);
    }
    match io::Error::last_os_error() {
        error if matches!(error.raw_os_error(), Some(libc::EAGAIN | libc::EACCES)) => Ok(false),
        error => Err(error),
    }
}

/// Elsewhere the host's own SQLite holds every lock.
#[cfg(not(unix))]
fn lock(_: &File, _: (i64, i64), _: Mode, _: bool) -> io::Result<bool> {
    Ok(true)
}

/// For reading. A writer that waits for readers to leave keeps new ones out.
pub(super) fn share(file: &File) -> io::Result<bool> {
    let is_shared = lock(file, PENDING, Mode::Read, false)? && lock(file, SHARED, Mode::Read, false)?;
    lock(file, PENDING, Mode::Free, false).map(|_| is_shared)
}

/// For preparing a write, which one at a time may do.
pub(super) fn reserve(file: &File) -> io::Result<bool> {
    lock(file, RESERVED, Mode::Write, false)
}

pub(super) fn is_reserved_by_another(file: &File) -> io::Result<bool> {
    lock(file, RESERVED, Mode::Write, true).map(|is_free| !is_free)
}

/// For writing. False while there are readers.
pub(super) fn make_exclusive(file: &File) -> io::Result<bool> {
    Ok(lock(file, PENDING, Mode::Write, false)? && lock(file, SHARED, Mode::Write, false)?)
}

pub(super) fn release(file: &File) -> io::Result<()> {
    lock(file, ALL, Mode::Free, false).map(drop)
}
