//! Where a library's files lie.

use crate::FOLDERS_LOCK;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use toolcrib_store::Store;

use toolcrib_format::Places;
use toolcrib_system::RealPath;

use crate::paths::expand_home;
use crate::{Actor, Error, ErrorCode, Result};

/// On Windows, `toolcrib` beside the caches is where the installer puts the program.
const CACHE_NAME: &str = if cfg!(windows) { "toolcrib-cache" } else { "toolcrib" };

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// By default `TOOLCRIB_HOME`, else the platform's data folder.
    pub home: Option<PathBuf>,
    /// What `$PROJECT` stands for. By default the working folder.
    pub project: Option<PathBuf>,
    /// The profile that calls are made in. By default `default`.
    pub profile: Option<String>,
    /// The agent whose shell the command was run in. By default the person who is logged in acts.
    pub shell_agent: Option<Actor>,
}

/// A library's folder.
pub struct Home(PathBuf);

impl Options {
    /// The home, the cache, and the places that permissions name.
    pub fn locate(self) -> Result<(Home, PathBuf, Places)> {
        let folder = |given: Option<PathBuf>, variable: &str, platform: Option<PathBuf>| {
            let chosen = given.or(std::env::var_os(variable).filter(|text| !text.is_empty()).map(PathBuf::from));
            let missing =
                || Error::new(ErrorCode::NotFound, "this account has no home folder").hint(format!("Set {variable}."));
            let path = expand_home(&chosen.or(platform).ok_or_else(missing)?);
            let mut builder = std::fs::DirBuilder::new();
            // Recorded calls and secrets lie here.
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            if path.is_file() {
                return Err(Error::new(ErrorCode::InvalidInput, "is a file, not a folder").in_file(&path));
            }
            builder.recursive(true).create(&path).and_then(|()| path.real_path()).map_err(Error::at(&path))
        };
        // An editor with no folder open passes its variable on as it is.
        let project = match self.project.filter(|project| !project.to_string_lossy().starts_with("${")) {
            Some(project) => expand_home(&project).real_path().map_err(Error::at(&project))?,
            // Windows may give it with short names, or in another case.
            None => std::env::current_dir().map_or_else(|_| PathBuf::from("/"), |here| here.future_real_path()),
        };
        let home = Home(folder(self.home, "TOOLCRIB_HOME", dirs::data_dir().map(|base| base.join("toolcrib")))?);
        for inner in [home.skills(), home.0.join("locks")] {
            std::fs::create_dir_all(&inner).map_err(Error::at(&inner))?;
        }
        let user = dirs::home_dir().map(|user| user.real_path().unwrap_or(user)).unwrap_or_default();
        home.make_private();
        Ok((
            home,
            folder(None, "TOOLCRIB_CACHE", dirs::cache_dir().map(|base| base.join(CACHE_NAME)))?,
            Places { home: Places::from_host(&user), project: Places::from_host(&project) },
        ))
    }
}

const OTHER_USERS: u32 = 0o077;
const STICKY: u32 = 0o1000;

/// None for a link, and where files have no modes.
fn mode(path: &Path) -> Option<u32> {
    let _found = path.symlink_metadata().ok().filter(|found| !found.is_symlink())?;
    #[cfg(unix)]
    return Some(std::os::unix::fs::MetadataExt::mode(&_found) & 0o7777);
    #[cfg(not(unix))]
    None
}

impl Home {
    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn open_store(&self) -> Result<Store> {
        // SQLite takes an empty file for a new database. A new one is not empty for long.
        let is_empty = || self.database().metadata().is_ok_and(|file| file.len() == 0);
        let is_suspect = is_empty() && self.lock_path(FOLDERS_LOCK).exists();
        if is_suspect {
            std::thread::sleep(std::time::Duration::from_secs(1));
        }
        if is_suspect && is_empty() {
            return Err(
                Error::from(toolcrib_store::Error::Damaged("the file is empty".to_owned())).in_file(&self.database())
            );
        }
        Store::open(&self.database()).map_err(|error| {
            // SQLite's words do not tell a full or read-only disk from other causes.
            match tempfile::tempfile_in(&self.0).and_then(|mut probe| probe.write_all(&[0; 64 << 10])) {
                Err(cause) if matches!(error, toolcrib_store::Error::Sqlite(_) | toolcrib_store::Error::Lock(_)) => {
                    Error::new(ErrorCode::Storage, format!("cannot be written to: {cause}"))
                        .in_file(&self.0)
                        .hint("Make room or allow writing there, or copy the folder and name the copy with --home.")
                }
                _ => Error::from(error).in_file(&self.database()),
            }
        })
    }

    pub fn database(&self) -> PathBuf {
        self.0.join("library.db")
    }

    /// The home and what Toolcrib keeps directly in it. A folder that others use too, such as `/tmp`, is left out.
    fn private_paths(&self) -> Vec<PathBuf> {
        const NAMES: [&str; 12] = [
            "library.",
            "config.toml",
            "secrets.json",
            "team",
            "skills",
            "profiles",
            "locks",
            "packs",
            "displaced",
            "before-restore-",
            "logs",
            "changes",
        ];
        let is_own =
            |entry: &std::fs::DirEntry| NAMES.iter().any(|name| entry.file_name().to_string_lossy().starts_with(name));
        let mut paths: Vec<_> =
            self.0.read_dir().into_iter().flatten().flatten().filter(is_own).map(|entry| entry.path()).collect();
        if mode(&self.0).is_some_and(|mode| mode & STICKY == 0) {
            paths.push(self.0.clone());
        }
        paths
    }

    /// Takes other users' rights away, whoever made the folder. What this cannot change, `exposed_paths` names.
    pub fn make_private(&self) {
        #[cfg(unix)]
        for path in self.private_paths() {
            if let Some(mode) = mode(&path).filter(|mode| mode & OTHER_USERS != 0) {
                let _ =
                    std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(mode & !OTHER_USERS));
            }
        }
    }

    /// Those that other users can still reach.
    pub fn exposed_paths(&self) -> Vec<PathBuf> {
        let is_open = |path: &PathBuf| mode(path).is_some_and(|mode| mode & OTHER_USERS != 0);
        if is_open(&self.0) { self.private_paths().into_iter().filter(is_open).collect() } else { Vec::new() }
    }

    pub fn config(&self) -> PathBuf {
        self.0.join("config.toml")
    }

    pub fn skills(&self) -> PathBuf {
        self.0.join("skills")
    }

    pub fn profiles(&self) -> PathBuf {
        self.0.join("profiles")
    }

    /// Where calls' changes to files wait, and the old files are kept.
    pub fn changes(&self) -> toolcrib_staging::Store {
        toolcrib_staging::Store::new(self.0.join("changes"))
    }

    pub fn lock_path(&self, name: &str) -> PathBuf {
        self.0.join("locks").join(name)
    }

    fn lock_file(&self, name: &str) -> Result<File> {
        let path = self.lock_path(name);
        toolcrib_system::open_lock_file(&path).map_err(Error::at(&path))
    }

    /// Waits for a lock that all processes share. It ends with the file, or with the process.
    pub fn lock(&self, name: &str) -> Result<File> {
        let file = self.lock_file(name)?;
        if file.try_lock().is_err() {
            toolcrib_store::blocking(|| file.lock())?;
        }
        Ok(file)
    }

    /// None while another holds it.
    pub fn try_lock(&self, name: &str) -> Result<Option<File>> {
        let file = self.lock_file(name)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(std::fs::TryLockError::WouldBlock) => Ok(None),
            Err(std::fs::TryLockError::Error(error)) => Err(error.into()),
        }
    }
}
