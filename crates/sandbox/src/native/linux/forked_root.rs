//! Builds a call's root folder for a fork server's child, from outside. As in `child.rs`, the two short-lived processes
//! that do it borrow this one's memory, and make system calls only.
#![expect(unsafe_code, reason = "namespaces and mounts are raw system calls")]

use std::ffi::{c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use super::child::{Failure, Isolation, Plan, check, enter_root};
use super::landlock;
use super::root::Root;

const STACK_WORDS: usize = 16 << 10;
/// Open files are shared too, so what those processes open is this one's.
const BORROWING: c_int = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_FILES | libc::SIGCHLD;

struct Setup<'a> {
    plan: &'a Plan,
    root: &'a Root,
    process: c_int,
    inner_stack: *mut c_void,
    mounts: Option<OwnedFd>,
    rules: Option<OwnedFd>,
    failure: Option<Failure>,
}

/// The mount namespace and the Landlock rules of `plan`, for the process with this descriptor.
pub(super) fn prepare(plan: &Plan, process: BorrowedFd) -> io::Result<[OwnedFd; 2]> {
    let Isolation::Namespaces(root) = &plan.isolation else { return Err(io::ErrorKind::Unsupported.into()) };
    let mut stacks = Vec::<u128>::with_capacity(2 * STACK_WORDS);
    // SAFETY: each stack is half of that allocation, and CLONE_VFORK holds this thread until both are done with.
    let setup = unsafe {
        let (inner_stack, outer_stack) =
            (stacks.as_mut_ptr().add(STACK_WORDS).cast(), stacks.as_mut_ptr().add(2 * STACK_WORDS).cast());
        let mut setup =
            Setup { plan, root, process: process.as_raw_fd(), inner_stack, mounts: None, rules: None, failure: None };
        if let Err(failure) = run(join, outer_stack, 0, &raw mut setup) {
            setup.failure = Some(failure);
        }
        setup
    };
    match (setup.failure, setup.mounts, setup.rules) {
        (None, Some(mounts), Some(rules)) => Ok([mounts, rules]),
        (Some((what, error)), ..) => Err(io::Error::other(format!("{what}: {error}"))),
        _ => Err(io::ErrorKind::Interrupted.into()),
    }
}

/// Runs `work` in a new process, to its end.
unsafe fn run(
    work: extern "C" fn(*mut c_void) -> c_int,
    stack: *mut c_void,
    flags: c_int,
    setup: *mut Setup,
) -> Result<(), Failure> {
    // SAFETY: the caller's stack and setup outlive the process.
    unsafe {
        let id = check("a new process", libc::clone(work, stack, BORROWING | flags, setup.cast()))?;
        libc::waitpid(id, std::ptr::null_mut(), 0);
    }
    Ok(())
}

/// `/proc` shows the processes of whoever mounts it, and only a child is born into a namespace that was joined.
extern "C" fn join(setup: *mut c_void) -> c_int {
    // SAFETY: `prepare` passes its own `Setup`, and waits.
    unsafe {
        let setup = setup.cast::<Setup>();
        let joined =
            check("joining namespaces", libc::setns((*setup).process, libc::CLONE_NEWUSER | libc::CLONE_NEWPID));
        if let Err(failure) = joined.and_then(|_| run(build, (*setup).inner_stack, libc::CLONE_NEWNS, setup)) {
            (*setup).failure = Some(failure);
        }
        libc::_exit(0)
    }
}

extern "C" fn build(setup: *mut c_void) -> c_int {
    // SAFETY: as in `join`. Each descriptor is new, and has no other owner.
    unsafe {
        let setup = &mut *setup.cast::<Setup>();
        let mut steps = || {
            let mounts = libc::open(c"/proc/self/ns/mnt".as_ptr(), libc::O_RDONLY | libc::O_CLOEXEC);
            setup.mounts = Some(OwnedFd::from_raw_fd(check("mount namespaces", mounts)?));
            enter_root(setup.plan, setup.root)?;
            let rules = landlock::rule_set(setup.plan.landlock_version, &setup.root.allowed)?;
            setup.rules = Some(OwnedFd::from_raw_fd(rules));
            Ok(())
        };
        setup.failure = steps().err();
        libc::_exit(0)
    }
}
