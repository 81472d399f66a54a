//! Landlock's rules for a process. They are made between `clone` and `execve`, with system calls only.
#![expect(unsafe_code, reason = "Landlock is raw system calls")]

use std::ffi::{CString, c_int, c_long};

use super::child::{Failure, check};

/// Landlock's rights to run a file, read one, and list a folder.
const READ_RIGHTS: u64 = 0b1101;

const LIST_RIGHT: u64 = 0b1000;

/// Those that apply to a file: run, write, read, truncate.
const FILE_RIGHTS: u64 = 0b111 | 1 << 14;

/// The version of Landlock that governs truncating a file. With no root folder of its own, a process needs it.
pub(super) const TRUNCATION_VERSION: c_long = 3;

/// The version that keeps signals and abstract sockets within the confined processes.
pub(super) const SCOPES_VERSION: c_long = 6;

/// What Landlock allows below a path.
#[derive(Clone, Copy)]
pub(super) enum Rights {
    List,
    Read,
    Write,
}

#[repr(C, packed)]
struct PathBeneath(u64, c_int);

/// Gives the descriptor of a rule set.
pub(super) fn rule_set(version: c_long, allowed: &[(CString, Rights)]) -> Result<c_int, Failure> {
    // Version 1 knows thirteen rights, 2 adds moving between folders, and 3 truncating.
    let handled: u64 = (1 << (12 + version.min(3))) - 1;
    // Rights to files, rights to the network (which seccomp takes away), and scopes. An older kernel accepts zeros.
    let ruleset: [u64; 3] = [handled, 0, if version >= SCOPES_VERSION { 0b11 } else { 0 }];
    // SAFETY: plain system calls, on pointers that outlive them.
    unsafe {
        let rules =
            check("Landlock", libc::syscall(libc::SYS_landlock_create_ruleset, &ruleset, size_of_val(&ruleset), 0))?;
        for (path, rights) in allowed {
            let place = libc::open(path.as_ptr(), libc::O_PATH | libc::O_CLOEXEC);
            // It has gone since it was listed.
            if place < 0 {
                continue;
            }
            let rights = match rights {
                Rights::List => LIST_RIGHT,
                Rights::Read => READ_RIGHTS,
                Rights::Write => handled,
            };
            let add = |rights| libc::syscall(libc::SYS_landlock_add_rule, rules, 1, &PathBeneath(rights, place), 0);
            if add(rights) < 0 {
                check("Landlock", add(rights & FILE_RIGHTS))?;
            }
            libc::close(place);
        }
        Ok(rules)
    }
}
