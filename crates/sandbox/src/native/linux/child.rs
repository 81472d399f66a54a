//! What happens between `clone` and `execve`. The child borrows this process's memory until then,
//! so it only makes system calls: all that it needs is made beforehand, in a [`Plan`].
#![expect(unsafe_code, reason = "namespaces, mounts and Landlock are raw system calls")]

use std::ffi::{CStr, CString, c_int, c_long, c_void};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;
use std::ptr::null;

use toolcrib_format::Limits;

use super::landlock::{self, Rights, SCOPES_VERSION, TRUNCATION_VERSION};
use super::root::{Root, Step, c_path};
use crate::native::python::Python;
use crate::native::{ENVIRONMENT, MAX_PROCESSES};

const NAMESPACES: c_int =
    libc::CLONE_NEWUSER | libc::CLONE_NEWNS | libc::CLONE_NEWPID | libc::CLONE_NEWNET | libc::CLONE_NEWIPC;

const CAPABILITIES_VERSION: u32 = 0x2008_0522;
/// `CAP_SYS_CHROOT` and `CAP_SYS_ADMIN`.
const FORKING_CAPABILITIES: [u32; 2] = [18, 21];

pub(super) enum Isolation {
    Namespaces(Root),
    /// The host's own paths, of which these are allowed.
    Landlock(Vec<(CString, Rights)>),
}

/// What the child does once it is confined.
pub(super) enum Work {
    Run(Vec<CString>),
    /// Runs it with the capabilities that forking into namespaces takes, and with no Landlock, which would bind its children.
    ForkServer(Vec<CString>),
    /// Checks that this file, which is there, and a socket are refused, and ends.
    Probe(CString),
}

pub(super) struct Plan {
    pub isolation: Isolation,
    work: Work,
    stage: CString,
    id_maps: [(&'static CStr, String); 3],
    limits: Vec<(c_int, u64)>,
    pub landlock_version: c_long,
    filter: seccompiler::BpfProgram,
    environment: Vec<CString>,
}

struct ChildSetup<'a> {
    plan: &'a Plan,
    streams: Option<[c_int; 3]>,
    command: Vec<*const libc::c_char>,
    environment: Vec<*const libc::c_char>,
    failure: Option<Failure>,
}

pub(super) type Failure = (&'static str, io::Error);

impl Work {
    fn command(python: &Python, runner: &Path) -> io::Result<Vec<CString>> {
        let mut command =
            [&python.executable, "-I", "-S", "-B"].map(CString::new).into_iter().collect::<Result<Vec<_>, _>>()?;
        command.push(c_path(&runner.join("toolcrib_native.py"))?);
        Ok(command)
    }

    pub fn python(python: &Python, runner: &Path) -> io::Result<Self> {
        Self::command(python, runner).map(Self::Run)
    }

    pub fn fork_server(python: &Python, runner: &Path) -> io::Result<Self> {
        Ok(Self::ForkServer([Self::command(python, runner)?, vec![c"--fork-server".to_owned()]].concat()))
    }
}

impl Plan {
    pub fn new(isolation: Isolation, work: Work, limits: Limits) -> io::Result<Self> {
        // SAFETY: none of these is given memory.
        let (user, group, landlock_version) = unsafe {
            (
                libc::geteuid(),
                libc::getegid(),
                libc::syscall(libc::SYS_landlock_create_ruleset, null::<u64>(), 0usize, 1),
            )
        };
        if landlock_version < 0 {
            return Err(io::Error::other(format!("Landlock: {}", io::Error::last_os_error())));
        }
        // Backstops. The host's own watch is what holds the tool to its limits.
        let mut backstops = vec![
            (libc::RLIMIT_DATA as c_int, 2 * limits.memory_bytes() + (512 << 20)),
            (libc::RLIMIT_CPU as c_int, 64 * (limits.timeout_s as u64 + 1)),
            (libc::RLIMIT_NOFILE as c_int, 1024),
            (libc::RLIMIT_CORE as c_int, 0),
        ];
        let (stage, filter) = match &isolation {
            Isolation::Namespaces(root) => {
                // Outside a user namespace this would count all of the user's processes.
                backstops.push((libc::RLIMIT_NPROC as c_int, 4 * MAX_PROCESSES as u64));
                let filter = match work {
                    Work::ForkServer(_) => super::filter::for_fork_server(),
                    _ => super::filter::in_namespaces(!root.listeners.is_empty()),
                };
                (c_path(&root.stage)?, filter)
            }
            Isolation::Landlock(_) if landlock_version < TRUNCATION_VERSION => {
                return Err(io::Error::other("without user namespaces, Landlock needs Linux 6.2 or newer"));
            }
            Isolation::Landlock(_) => {
                (CString::default(), super::filter::without_namespaces(landlock_version >= SCOPES_VERSION))
            }
        };
        let variables = ENVIRONMENT.iter().map(|(name, value)| CString::new(format!("{name}={value}")));
        Ok(Self {
            isolation,
            work,
            stage,
            // Not root inside, even if root outside, so that `execve` drops every capability.
            id_maps: [
                (c"/proc/self/setgroups", "deny".to_owned()),
                (c"/proc/self/uid_map", format!("1000 {user} 1")),
                (c"/proc/self/gid_map", format!("1000 {group} 1")),
            ],
            limits: backstops,
            landlock_version,
            filter: filter.map_err(io::Error::other)?,
            environment: variables.collect::<Result<_, _>>()?,
        })
    }

    /// What a fork server's child is to do to itself, beyond entering its mounts and its Landlock rules.
    pub fn last_steps(&self) -> serde_json::Value {
        let bytes = |step: &seccompiler::sock_filter| {
            [&step.code.to_ne_bytes()[..], &[step.jt, step.jf], &step.k.to_ne_bytes()].concat()
        };
        let filter = hex::encode(self.filter.iter().flat_map(bytes).collect::<Vec<u8>>());
        serde_json::json!({"limits": self.limits, "filter": filter, "landlock_call": libc::SYS_landlock_restrict_self})
    }
}

/// Returns when the child has replaced itself or ended. The caller must reap it.
pub(super) fn spawn(plan: &Plan, streams: Option<&[OwnedFd; 3]>) -> io::Result<libc::pid_t> {
    let pointers = |words: &[CString]| words.iter().map(|word| word.as_ptr()).chain([null()]).collect();
    let streams = streams.map(|streams| streams.each_ref().map(AsRawFd::as_raw_fd));
    let mut setup = ChildSetup {
        plan,
        streams,
        command: match &plan.work {
            Work::Run(command) | Work::ForkServer(command) => pointers(command),
            Work::Probe(_) => Vec::new(),
        },
        environment: pointers(&plan.environment),
        // A child that is killed on its way leaves this as it is.
        failure: Some(("confining the process", io::ErrorKind::Interrupted.into())),
    };
    let mut stack = Vec::<u128>::with_capacity(16 << 10);
    let namespaces = if matches!(plan.isolation, Isolation::Namespaces(_)) { NAMESPACES } else { 0 };
    let flags = namespaces | libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: CLONE_VFORK holds this thread until the child is done with `stack` and `setup`.
    let id =
        unsafe { libc::clone(enter, stack.as_mut_ptr().add(stack.capacity()).cast(), flags, (&raw mut setup).cast()) };
    if id < 0 {
        return Err(io::Error::other(format!("user namespaces or a new process: {}", io::Error::last_os_error())));
    }
    match setup.failure {
        None => Ok(id),
        Some((what, error)) => {
            drop(super::tree::Owned(id));
            Err(io::Error::other(format!("{what}: {error}")))
        }
    }
}

extern "C" fn enter(setup: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its own `ChildSetup`, and waits. Every pointer below comes from that.
    unsafe {
        let setup = &mut *setup.cast::<ChildSetup>();
        setup.failure = confine(setup).err();
        libc::_exit(0)
    }
}

pub(super) fn check(what: &'static str, status: impl Into<c_long>) -> Result<c_int, Failure> {
    match status.into() {
        ..0 => Err((what, io::Error::last_os_error())),
        status => Ok(status as c_int),
    }
}

unsafe fn confine(setup: &mut ChildSetup) -> Result<(), Failure> {
    let plan = setup.plan;
    // SAFETY: plain system calls, on pointers that outlive them.
    unsafe {
        check("prctl", libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL))?;
        // A session of its own has no terminal to type into.
        check("setsid", libc::setsid())?;
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
        for (stream, number) in setup.streams.into_iter().flatten().zip(0..) {
            check("dup2", libc::dup2(stream, number))?;
        }
        check("close_range", libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0))?;
        let allowed = match &plan.isolation {
            Isolation::Namespaces(root) => {
                for (path, text) in &plan.id_maps {
                    write_file("user namespaces", path, 0, 0, text.as_bytes())?;
                }
                enter_root(plan, root)?;
                super::network::listen(&root.listeners)?;
                &root.allowed
            }
            Isolation::Landlock(allowed) => {
                // Orphans stay its descendants, so that they are counted.
                check("prctl", libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))?;
                // Version 3 of the header, for this process; then two empty sets of capabilities.
                let (header, none) = ([CAPABILITIES_VERSION, 0], [0u32; 6]);
                check("capset", libc::syscall(libc::SYS_capset, &header, &none))?;
                allowed
            }
        };
        check("chdir", libc::chdir(c"/".as_ptr()))?;
        for &(resource, most) in &plan.limits {
            // This fails only where the limit is lower already.
            libc::setrlimit(resource as _, &libc::rlimit { rlim_cur: most, rlim_max: most });
        }
        check("prctl", libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))?;
        if let Work::ForkServer(_) = plan.work {
            keep_capabilities()?;
        } else {
            let rules = landlock::rule_set(plan.landlock_version, allowed)?;
            check("Landlock", libc::syscall(libc::SYS_landlock_restrict_self, rules, 0))?;
            libc::close(rules);
        }
        let filter = libc::sock_fprog { len: plan.filter.len() as u16, filter: plan.filter.as_ptr().cast_mut().cast() };
        check("seccomp", libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &raw const filter))?;
        match &plan.work {
            Work::Run(_) | Work::ForkServer(_) => {
                setup.failure = None;
                let status = libc::execve(setup.command[0], setup.command.as_ptr(), setup.environment.as_ptr());
                check("starting Python", status).map(drop)
            }
            Work::Probe(file) => probe(file),
        }
    }
}

pub(super) unsafe fn enter_root(plan: &Plan, root: &Root) -> Result<(), Failure> {
    // SAFETY: as in `confine`.
    unsafe {
        check("mount namespaces", libc::mount(null(), c"/".as_ptr(), null(), libc::MS_REC | libc::MS_PRIVATE, null()))?;
        root.steps.iter().try_for_each(|step| take(step))?;
        check("chdir", libc::chdir(plan.stage.as_ptr()))?;
        check("pivot_root", libc::syscall(libc::SYS_pivot_root, c".".as_ptr(), c".".as_ptr()))?;
        check("umount", libc::umount2(c".".as_ptr(), libc::MNT_DETACH)).map(drop)
    }
}

/// Lets those that a fork server needs outlast `execve`.
unsafe fn keep_capabilities() -> Result<(), Failure> {
    let mask = FORKING_CAPABILITIES.iter().map(|bit| 1 << bit).sum();
    // The effective, permitted and inheritable sets.
    let (header, sets): (_, [u32; 6]) = ([CAPABILITIES_VERSION, 0], [mask, mask, mask, 0, 0, 0]);
    // SAFETY: as in `confine`.
    unsafe {
        check("capset", libc::syscall(libc::SYS_capset, &header, &sets))?;
        for capability in FORKING_CAPABILITIES {
            check(
                "prctl",
                libc::syscall(libc::SYS_prctl, libc::PR_CAP_AMBIENT, libc::PR_CAP_AMBIENT_RAISE, capability, 0, 0),
            )?;
        }
    }
    Ok(())
}

/// Some kernels and emulators accept the rules and enforce nothing.
unsafe fn probe(file: &CStr) -> Result<(), Failure> {
    // SAFETY: as in `confine`.
    unsafe {
        let opened = libc::open(file.as_ptr(), libc::O_RDONLY);
        if opened >= 0 || io::Error::last_os_error().raw_os_error() != Some(libc::EACCES) {
            return Err(("Landlock did not refuse a file", io::ErrorKind::Unsupported.into()));
        }
        if libc::socket(libc::AF_UNIX, libc::SOCK_STREAM, 0) >= 0 {
            return Err(("seccomp did not refuse a socket", io::ErrorKind::Unsupported.into()));
        }
    }
    Ok(())
}

unsafe fn take(step: &Step) -> Result<(), Failure> {
    // SAFETY: as in `confine`.
    unsafe {
        match step {
            // It may be there already, inside a folder that was bound. If it is not, the next step says so.
            Step::Folder(at) => drop(libc::mkdir(at.as_ptr(), 0o755)),
            Step::File { at, bytes, mode } => {
                write_file("writing a file", at, libc::O_CREAT | libc::O_EXCL, *mode, bytes)?
            }
            Step::Date { at, seconds } => {
                let times = [libc::timespec { tv_sec: *seconds as _, tv_nsec: 0 }; 2];
                check("dating a file", libc::utimensat(libc::AT_FDCWD, at.as_ptr(), times.as_ptr(), 0))?;
            }
            Step::FileToCover(at) => drop(libc::mknod(at.as_ptr(), libc::S_IFREG | 0o644, 0)),
            Step::Link { target, at } => drop(check("symlink", libc::symlink(target.as_ptr(), at.as_ptr()))?),
            // A container that masks parts of its own refuses this, and few programs need it.
            Step::Processes(at) => {
                let flags = libc::MS_RDONLY | libc::MS_NOSUID | libc::MS_NODEV | libc::MS_NOEXEC;
                libc::mount(c"proc".as_ptr(), at.as_ptr(), c"proc".as_ptr(), flags, c"subset=pid".as_ptr().cast());
            }
            Step::Overlay { at, options } => {
                let kind = c"overlay".as_ptr();
                check(
                    "mounting an overlay",
                    libc::mount(kind, at.as_ptr(), kind, libc::MS_NOSUID, options.as_ptr().cast()),
                )?;
            }
            Step::Empty { at, options } => {
                check(
                    "mounting tmpfs",
                    libc::mount(
                        c"tmpfs".as_ptr(),
                        at.as_ptr(),
                        c"tmpfs".as_ptr(),
                        libc::MS_NOSUID,
                        options.as_ptr().cast(),
                    ),
                )?;
            }
            Step::Bind { from, at, writable } => {
                check(
                    "binding a folder",
                    libc::mount(from.as_ptr(), at.as_ptr(), null(), libc::MS_BIND | libc::MS_REC, null()),
                )?;
                // Attributes to set, attributes to clear, propagation and user namespace. Bit 0 is read-only, bit 1 nosuid.
                let attributes: [u64; 4] = [u64::from(!writable) | 2, 0, 0, 0];
                let status = libc::syscall(
                    libc::SYS_mount_setattr,
                    libc::AT_FDCWD,
                    at.as_ptr(),
                    libc::AT_RECURSIVE,
                    &attributes,
                    size_of_val(&attributes),
                );
                check("mount_setattr", status)?;
            }
        }
    }
    Ok(())
}

unsafe fn write_file(
    what: &'static str,
    path: &CStr,
    flags: c_int,
    mode: u32,
    mut bytes: &[u8],
) -> Result<(), Failure> {
    // SAFETY: as in `confine`.
    unsafe {
        let file = check(what, libc::open(path.as_ptr(), libc::O_WRONLY | libc::O_CLOEXEC | flags, mode))?;
        while !bytes.is_empty() {
            bytes = &bytes[check(what, libc::write(file, bytes.as_ptr().cast(), bytes.len()) as c_long)? as usize..];
        }
        libc::close(file);
    }
    Ok(())
}
