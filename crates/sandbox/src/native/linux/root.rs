//! The root folder that a confined process gets, as a list of steps for the child to take.

use std::collections::BTreeSet;
use std::ffi::CString;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use toolcrib_staging::Overlay;

use bytes::Bytes;
use toolcrib_format::credentials::{is_credential, is_guarded_folder};

use super::landlock::Rights;
use super::{Overlays, git_config};
use crate::World;
use crate::disk::SCRATCH;
use crate::host::Host;
use crate::native::ProcessFiles;
use crate::native::grants::{self, Closed, RealGrant};

pub(super) const SYSTEM: [&str; 10] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib64",
    "/etc/ld.so.cache",
    "/etc/alternatives",
    "/etc/fonts",
    "/etc/mime.types",
    "/etc/ssl/certs",
];
pub(super) const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];

/// Paths are those before the change of root.
pub(super) enum Step {
    Folder(CString),
    File {
        at: CString,
        bytes: Bytes,
        mode: u32,
    },
    /// Gives a file its date, in seconds since the Unix epoch.
    Date {
        at: CString,
        seconds: u64,
    },
    /// An empty file to mount another on, unless one is there.
    FileToCover(CString),
    Link {
        target: CString,
        at: CString,
    },
    Bind {
        from: CString,
        at: CString,
        writable: bool,
    },
    /// An overlay file system, with these mount options.
    Overlay {
        at: CString,
        options: CString,
    },
    /// `/proc`, with the tool's own processes and nothing of the system.
    Processes(CString),
    /// An empty folder in memory, with these mount options.
    Empty {
        at: CString,
        options: CString,
    },
}

pub(super) struct Root {
    pub stage: PathBuf,
    pub steps: Vec<Step>,
    /// What Landlock opens, by its path after the change of root.
    pub allowed: Vec<(CString, Rights)>,
    /// Paths that no permission speaks of.
    pub ungoverned: Vec<PathBuf>,
    /// Where it listens in its own network.
    pub listeners: Vec<std::net::SocketAddrV4>,
    /// Whether Landlock alone keeps a real folder from being written.
    pub needs_landlock: bool,
    folders: BTreeSet<PathBuf>,
}

pub(super) fn c_path(path: &Path) -> io::Result<CString> {
    Ok(CString::new(path.as_os_str().as_bytes())?)
}

fn rights(writable: bool) -> Rights {
    if writable { Rights::Write } else { Rights::Read }
}

/// Whether another spelling of this name would lead past a mount on it, as on a FUSE disk that ignores case.
#[expect(unsafe_code, reason = "the standard library does not name a disk's type")]
fn has_other_spellings(path: &Path) -> io::Result<bool> {
    let name = path.file_name().unwrap_or_default();
    let mut spellings = [name.to_ascii_uppercase(), name.to_ascii_lowercase()].into_iter();
    if !spellings.any(|other| other != name && path.with_file_name(other).exists()) {
        return Ok(false);
    }
    // SAFETY: the structure is plain numbers, and both pointers outlive the call.
    unsafe {
        let mut disk: libc::statfs = std::mem::zeroed();
        Ok(libc::statfs(c_path(path)?.as_ptr(), &mut disk) == 0 && disk.f_type == libc::FUSE_SUPER_MAGIC)
    }
}

impl Root {
    /// `bytes` is the room in it, which scratch files and fixtures share.
    pub fn new(stage: PathBuf, bytes: u64) -> io::Result<Self> {
        let steps = vec![Step::Empty {
            at: c_path(&stage)?,
            options: CString::new(format!("size={bytes},nr_inodes=100000,mode=755"))?,
        }];
        let ungoverned = ["/proc", "/sys", "/dev"].map(PathBuf::from).to_vec();
        Ok(Self {
            stage,
            steps,
            allowed: Vec::new(),
            ungoverned,
            listeners: Vec::new(),
            needs_landlock: false,
            folders: BTreeSet::new(),
        })
    }

    fn add_system(&mut self) -> io::Result<()> {
        for path in SYSTEM.map(Path::new) {
            match path.read_link() {
                Ok(target) if path.parent() == Some(Path::new("/")) => {
                    self.steps.push(Step::Link { target: c_path(&target)?, at: self.staged(path)? })
                }
                _ if path.exists() => self.bind(path, path, false)?,
                _ => {}
            }
            self.ungoverned.push(path.to_owned());
        }
        DEVICES.map(Path::new).into_iter().try_for_each(|device| self.bind(device, device, true))
    }

    /// For a fork server: Python and the packages, and nothing of the tool.
    pub fn populate_bare(&mut self, host: &Host, needed: &ProcessFiles) -> io::Result<()> {
        self.add_system()?;
        self.folder(Path::new(&host.places.project))?;
        self.add_python(needed)
    }

    pub fn populate(&mut self, host: &Host, needed: &ProcessFiles, staged: Option<&mut Overlays>) -> io::Result<()> {
        self.add_system()?;
        self.open_folder(Path::new("/proc"), false)?;
        self.steps.push(Step::Processes(self.staged(Path::new("/proc"))?));
        for (path, bytes) in host.job.program.sources().files() {
            self.file(Path::new(path), bytes)?;
        }
        // Locks of the multiprocessing module live in /dev/shm.
        for (folder, writable) in [("/tool", false), ("/libraries", false), (SCRATCH, true), ("/dev/shm", true)] {
            self.open_folder(Path::new(folder), writable)?;
            self.ungoverned.push(folder.into());
        }
        self.folder(Path::new(&host.places.project))?;
        match &host.job.world {
            World::Fixtures(_) => self.add_fixtures(host)?,
            World::Real { .. } => match staged {
                Some(overlays) => *overlays = self.add_staged_grants(host)?,
                None => {
                    for grant in grants::resolve(&host.disk, false)? {
                        self.bind(&grant.canonical, &grant.path, grant.writable)?;
                        self.close_within(&grant)?;
                    }
                }
            },
        }
        self.add_python(needed)
    }

    fn add_python(&mut self, needed: &ProcessFiles) -> io::Result<()> {
        let python = needed.python;
        let own = [
            (Some(&python.prefix), python.prefix.as_path()),
            (Some(&python.runner), "/runner".as_ref()),
            (needed.packages.as_ref(), "/packages".as_ref()),
        ];
        for (from, at) in own {
            if let Some(from) = from.filter(|_| !at.starts_with("/usr") && at != Path::new("/")) {
                self.bind(from, at, false)?;
                self.ungoverned.push(at.to_owned());
            }
        }
        Ok(())
    }

    /// Has the C library find these names, and look for no others.
    pub fn name_hosts(&mut self, hosts: String) -> io::Result<()> {
        for (path, text) in [("/etc/hosts", hosts), ("/etc/nsswitch.conf", "hosts: files\n".to_owned())] {
            self.file(Path::new(path), text.into())?;
            self.allowed.push((c_path(Path::new(path))?, Rights::Read));
            self.ungoverned.push(path.into());
        }
        Ok(())
    }

    fn add_fixtures(&mut self, host: &Host) -> io::Result<()> {
        // A folder of the system is the real one here, so it takes no fixtures.
        let is_system = |path: &Path| {
            SYSTEM.iter().chain(&DEVICES).any(|system| path.starts_with(system) || Path::new(system).starts_with(path))
        };
        let fixtures = host.disk.memory.lock();
        let grants: Vec<_> = host.disk.grants.iter().filter(|grant| !is_system(Path::new(&grant.path))).collect();
        for (path, bytes) in
            fixtures.entries().filter(|(path, _)| grants.iter().any(|grant| Path::new(path).starts_with(&grant.path)))
        {
            let is_closed = is_credential(path) && grants.iter().all(|grant| grant.path != *path);
            match bytes {
                Some(bytes) => self.file_with_mode(Path::new(path), bytes, if is_closed { 0 } else { 0o755 })?,
                None => self.folder(Path::new(path))?,
            }
            // A replayed file is as old as it was.
            let modified =
                fixtures.stat(path)?.modified.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
            if let Some(modified) = modified {
                self.steps.push(Step::Date { at: self.staged(Path::new(path))?, seconds: modified.as_secs() });
            }
        }
        for grant in grants {
            let path = Path::new(&grant.path);
            match fixtures.stat(&grant.path) {
                Ok(found) if found.directory => self.folder(path)?,
                Err(_) if grant.writable => self.file_to_cover(path)?,
                _ => {}
            }
            self.allowed.push((c_path(path)?, rights(grant.writable)));
        }
        Ok(())
    }

    pub fn overlay(&mut self, overlay: &Overlay) -> io::Result<()> {
        let mut options = Vec::new();
        for (name, path) in
            [("lowerdir=", &overlay.lower), (",upperdir=", &overlay.upper), (",workdir=", &overlay.work)]
        {
            options.extend(name.as_bytes());
            for byte in path.as_os_str().as_bytes() {
                options.extend(b",:\\".contains(byte).then_some(b'\\'));
                options.push(*byte);
            }
        }
        // Without `volatile`, unmounting it would wait for the whole disk to be written.
        options.extend(b",userxattr,volatile");
        self.steps.push(Step::Overlay { at: c_path(&overlay.mount_point)?, options: CString::new(options)? });
        Ok(())
    }

    fn add_staged_grants(&mut self, host: &Host) -> io::Result<Overlays> {
        let grants = grants::resolve(&host.disk, true)?;
        let (overlays, sources) = Overlays::new(host, &grants)?;
        for mount in &overlays.mounts {
            self.overlay(&mount.overlay)?;
            for (inner, is_file) in &mount.placeholders {
                let at = c_path(&mount.overlay.mount_point.join(inner))?;
                self.steps.push(if *is_file { Step::FileToCover(at) } else { Step::Folder(at) });
            }
        }
        for (grant, source) in grants.iter().zip(&sources) {
            if grant.is_file { self.file_to_cover(&grant.path) } else { self.folder(&grant.path) }?;
            // The host writes staged changes through an overlay. Landlock still keeps the process from doing so.
            let writable =
                grant.writable || overlays.mounts.iter().any(|mount| source.starts_with(&mount.overlay.mount_point));
            self.needs_landlock |= writable && !grant.writable;
            self.steps.push(Step::Bind { from: c_path(source)?, at: self.staged(&grant.path)?, writable });
            self.allowed.push((c_path(&grant.path)?, rights(grant.writable)));
            if !overlays.is_hidden(grant, source) {
                self.close_within(grant)?;
            }
        }
        Ok(overlays)
    }

    fn close_within(&mut self, grant: &RealGrant) -> io::Result<()> {
        // A mount point cannot be renamed, so no folder that a rule depends on can be swapped for another.
        let mut pinned = BTreeSet::new();
        for (inner, how) in &grant.closed {
            let folders = inner.ancestors().skip(1).filter(|folder| *folder != Path::new(""));
            pinned.extend(folders.filter(|folder| {
                *how == Closed::Folder || is_guarded_folder(&grant.canonical.join(folder).to_string_lossy())
            }));
        }
        for folder in pinned {
            let at = self.staged(&grant.path.join(folder))?;
            self.steps.push(Step::Bind { from: at.clone(), at, writable: true });
        }
        for (inner, how) in &grant.closed {
            self.close(&grant.canonical.join(inner), &grant.path.join(inner), *how)?;
        }
        Ok(())
    }

    /// Mounts something over `real`, which the tool sees at `path`.
    fn close(&mut self, real: &Path, path: &Path, how: Closed) -> io::Result<()> {
        if has_other_spellings(real)? {
            let why = format!("{} cannot be closed on this disk, which ignores letter case", real.display());
            return Err(io::Error::other(why));
        }
        let at = self.staged(path)?;
        let cover = PathBuf::from(format!("/.closed/{}", self.steps.len()));
        match how {
            Closed::Folder => {
                self.steps.push(Step::Empty { at, options: c"size=4096,mode=755".to_owned() });
                return Ok(());
            }
            Closed::ReadOnly => {
                self.steps.push(Step::Bind { from: at.clone(), at, writable: false });
                return Ok(());
            }
            Closed::Credentials => self.file_with_mode(&cover, Bytes::new(), 0)?,
            Closed::GitConfig => {
                let config = git_config::without_credentials(&String::from_utf8_lossy(&std::fs::read(real)?));
                self.file(&cover, config.into())?;
            }
        }
        self.steps.push(Step::Bind { from: self.staged(&cover)?, at, writable: false });
        Ok(())
    }

    fn staged(&self, path: &Path) -> io::Result<CString> {
        c_path(&self.stage.join(path.strip_prefix("/").unwrap_or(path)))
    }

    fn folder(&mut self, path: &Path) -> io::Result<()> {
        if let Some(parent) = path.parent().filter(|_| self.folders.insert(path.to_owned())) {
            self.folder(parent)?;
            self.steps.push(Step::Folder(self.staged(path)?));
        }
        Ok(())
    }

    fn open_folder(&mut self, path: &Path, writable: bool) -> io::Result<()> {
        self.allowed.push((c_path(path)?, rights(writable)));
        self.folder(path)
    }

    pub fn file(&mut self, path: &Path, bytes: Bytes) -> io::Result<()> {
        self.file_with_mode(path, bytes, 0o755)
    }

    fn file_with_mode(&mut self, path: &Path, bytes: Bytes, mode: u32) -> io::Result<()> {
        self.folder(path.parent().unwrap_or(path))?;
        self.steps.push(Step::File { at: self.staged(path)?, bytes, mode });
        Ok(())
    }

    fn file_to_cover(&mut self, path: &Path) -> io::Result<()> {
        self.folder(path.parent().unwrap_or(path))?;
        self.steps.push(Step::FileToCover(self.staged(path)?));
        Ok(())
    }

    fn bind(&mut self, from: &Path, at: &Path, writable: bool) -> io::Result<()> {
        if from.is_dir() { self.folder(at) } else { self.file_to_cover(at) }?;
        self.steps.push(Step::Bind { from: c_path(from)?, at: self.staged(at)?, writable });
        self.allowed.push((c_path(at)?, rights(writable)));
        Ok(())
    }
}
