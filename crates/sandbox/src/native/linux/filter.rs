//! The system calls that a confined process may not make.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// New namespaces and mounts; other processes' memory;
/// memory that no count sees; and parts of the kernel that a tool has no use for.
const REFUSED: [c_long; 25] = [
    SYS_unshare,
    SYS_setns,
    SYS_clone3,
    SYS_mount,
    SYS_umount2,
    SYS_pivot_root,
    SYS_chroot,
    SYS_open_tree,
    SYS_move_mount,
    SYS_fsopen,
    SYS_mount_setattr,
    SYS_open_by_handle_at,
    SYS_ptrace,
    SYS_process_vm_readv,
    SYS_process_vm_writev,
    SYS_memfd_create,
    SYS_shmget,
    SYS_msgget,
    SYS_io_uring_setup,
    SYS_bpf,
    SYS_perf_event_open,
    SYS_userfaultfd,
    SYS_keyctl,
    SYS_add_key,
    SYS_request_key,
];
/// On x86-64, each call has a twin with this bit set.
const X32: c_long = 0x4000_0000;

/// What namespaces would otherwise contain, and Landlock does not govern: leaving the process group, changing files'
/// modes, owners, times and attributes, shared memory and queues, watching folders, and steering other processes.
const REFUSED_WITHOUT_NAMESPACES: [c_long; 33] = [
    SYS_setsid,
    SYS_setpgid,
    SYS_fchmod,
    SYS_fchmodat,
    SYS_FCHMODAT2,
    SYS_fchown,
    SYS_fchownat,
    SYS_utimensat,
    SYS_setxattr,
    SYS_lsetxattr,
    SYS_fsetxattr,
    SYS_SETXATTRAT,
    SYS_removexattr,
    SYS_lremovexattr,
    SYS_fremovexattr,
    SYS_REMOVEXATTRAT,
    SYS_shmat,
    SYS_shmctl,
    SYS_semget,
    SYS_semop,
    SYS_semtimedop,
    SYS_semctl,
    SYS_msgsnd,
    SYS_msgrcv,
    SYS_msgctl,
    SYS_mq_open,
    SYS_mq_unlink,
    SYS_inotify_add_watch,
    SYS_pidfd_open,
    SYS_setpriority,
    SYS_ioprio_set,
    SYS_sched_setscheduler,
    SYS_sched_setattr,
];
/// Their older forms, which only some processors have.
#[cfg(target_arch = "x86_64")]
const OLDER_FORMS: &[c_long] = &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_FORMS: &[c_long] = &[];
/// For a Landlock that cannot keep signals within the confined processes.
const SIGNALLING: [c_long; 6] =
    [SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo, SYS_pidfd_send_signal];
/// These are newer than the C library's list, and have the same number on every processor.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;
/// From `open_tree_attr` on, with room for those to come.
const NEWER_CALLS: std::ops::Range<c_long> = 467..512;
const F_SETOWN_EX: c_int = 15;

type Rules = BTreeMap<c_long, Vec<SeccompRule>>;

fn when(argument: u8, comparison: SeccompCmpOp, value: c_int) -> Result<Vec<SeccompRule>, BackendError> {
    let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value as u64)?;
    Ok(vec![SeccompRule::new(vec![condition])?])
}

/// With `has_listeners` it may open IPv4 sockets, which reach nothing else in its namespace.
pub(super) fn in_namespaces(has_listeners: bool) -> Result<BpfProgram, BackendError> {
    program(if has_listeners { Rules::from([(SYS_socket, when(0, SeccompCmpOp::Ne, AF_INET)?)]) } else { no_sockets() })
}

/// A fork server has capabilities within its own user namespace. It may use them only to make a child's namespaces for
/// processes and for shared memory, and to enter the mounts that the host made.
pub(super) fn for_fork_server() -> Result<BpfProgram, BackendError> {
    let none_of = |argument, allowed: [c_int; 2]| {
        let differs =
            allowed.map(|flag| SeccompCondition::new(argument, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, flag as u64));
        Ok::<_, BackendError>(vec![SeccompRule::new(differs.into_iter().collect::<Result<_, _>>()?)?])
    };
    let mut rules = no_sockets();
    rules.insert(SYS_unshare, none_of(0, [CLONE_NEWPID, CLONE_NEWIPC])?);
    rules.insert(SYS_setns, none_of(1, [CLONE_NEWPID, CLONE_NEWNS])?);
    let namespaces = [CLONE_NEWUSER, CLONE_NEWNS, CLONE_NEWNET, CLONE_NEWUTS, CLONE_NEWCGROUP, CLONE_NEWPID];
    let flags = namespaces.map(|flag| when(0, SeccompCmpOp::MaskedEq(flag as u64), flag));
    rules.insert(SYS_clone, flags.into_iter().collect::<Result<Vec<_>, _>>()?.concat());
    let privileged = [SYS_fsconfig, SYS_fsmount, SYS_fspick, SYS_pidfd_getfd, SYS_fanotify_init, SYS_quotactl];
    rules.extend(privileged.into_iter().chain(NEWER_CALLS).map(|call| (call, Vec::new())));
    program(rules)
}

/// One in a granted folder would lead out.
fn no_sockets() -> Rules {
    Rules::from([(SYS_socket, Vec::new()), (SYS_connect, Vec::new())])
}

pub(super) fn without_namespaces(signals_are_scoped: bool) -> Result<BpfProgram, BackendError> {
    let mut rules: Rules =
        REFUSED_WITHOUT_NAMESPACES.iter().chain(OLDER_FORMS).map(|call| (*call, Vec::new())).collect();
    rules.extend(no_sockets());
    // Process 0 is the caller itself.
    for call in [SYS_prlimit64, SYS_sched_setaffinity] {
        rules.insert(call, when(0, SeccompCmpOp::Ne, 0)?);
    }
    if !signals_are_scoped {
        rules.extend(SIGNALLING.map(|call| (call, Vec::new())));
        // A file's owner is sent signals.
        let owners = [when(1, SeccompCmpOp::Eq, F_SETOWN)?, when(1, SeccompCmpOp::Eq, F_SETOWN_EX)?];
        rules.insert(SYS_fcntl, owners.concat());
    }
    program(rules)
}

fn program(mut rules: Rules) -> Result<BpfProgram, BackendError> {
    for call in REFUSED {
        rules.entry(call).or_default();
    }
    rules.entry(SYS_clone).or_insert(when(0, SeccompCmpOp::MaskedEq(CLONE_NEWUSER as u64), CLONE_NEWUSER)?);
    rules.insert(SYS_prctl, when(0, SeccompCmpOp::Eq, PR_SET_PDEATHSIG)?);
    // A datagram pair can send to any socket by its path.
    rules.insert(SYS_socketpair, when(1, SeccompCmpOp::MaskedEq(2), SOCK_DGRAM)?);
    if cfg!(target_arch = "x86_64") {
        rules.extend(rules.clone().into_iter().map(|(call, rules)| (call | X32, rules)));
    }
    // "No such call" makes the C library fall back from clone3 to clone, whose flags can be checked.
    SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        SeccompAction::Errno(ENOSYS as u32),
        std::env::consts::ARCH.try_into()?,
    )?
    .try_into()
}
