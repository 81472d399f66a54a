//! Takes every right from the worker but its memory, its threads, the clock and its two pipes.

/// Confines this process, or says why it cannot be.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the standard library cannot turn core dumps off")]
pub fn confine() -> Result<(), String> {
    // SAFETY: the one pointer outlives its call. A script that overflows the stack is no cause for a core dump.
    unsafe {
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
        libc::prctl(libc::PR_SET_DUMPABLE, 0);
    }
    let filter = filter().map_err(|error| error.to_string())?;
    seccompiler::apply_filter(&filter).map_err(|error| format!("seccomp: {error}"))?;
    if std::fs::File::open("/").is_ok() || std::os::unix::net::UnixDatagram::unbound().is_ok() {
        return Err("seccomp did not refuse a file and a socket".to_owned());
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub fn confine() -> Result<(), String> {
    Err("only Linux has seccomp".to_owned())
}

#[cfg(target_os = "linux")]
fn filter() -> Result<seccompiler::BpfProgram, seccompiler::BackendError> {
    use libc::*;
    use seccompiler::{SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule};

    let allowed = [
        SYS_read,
        SYS_write,
        SYS_writev,
        SYS_close,
        SYS_brk,
        SYS_mmap,
        SYS_mremap,
        SYS_munmap,
        SYS_mprotect,
        SYS_madvise,
        SYS_futex,
        SYS_sched_yield,
        SYS_sched_getaffinity,
        SYS_set_robust_list,
        SYS_rseq,
        SYS_sigaltstack,
        SYS_rt_sigaction,
        SYS_rt_sigprocmask,
        SYS_rt_sigreturn,
        SYS_restart_syscall,
        SYS_clock_gettime,
        SYS_clock_nanosleep,
        SYS_nanosleep,
        SYS_gettimeofday,
        SYS_getrandom,
        SYS_getpid,
        SYS_gettid,
        SYS_exit,
        SYS_exit_group,
    ];
    let if_first_argument = |comparison, value: u64| {
        SeccompRule::new(vec![SeccompCondition::new(0, SeccompCmpArgLen::Dword, comparison, value)?])
    };
    let mut rules: std::collections::BTreeMap<_, _> = allowed.into_iter().map(|call| (call, Vec::new())).collect();
    let thread = CLONE_THREAD as u64;
    rules.insert(SYS_clone, vec![if_first_argument(SeccompCmpOp::MaskedEq(thread), thread)?]);
    // For `abort`.
    rules.insert(SYS_tgkill, vec![if_first_argument(SeccompCmpOp::Eq, std::process::id().into())?]);
    // "No such call" makes the C library fall back from clone3 to clone, whose flags can be checked.
    let otherwise = SeccompAction::Errno(ENOSYS as u32);
    SeccompFilter::new(rules, otherwise, SeccompAction::Allow, std::env::consts::ARCH.try_into()?)?.try_into()
}
