//! Each tool's own set of Python packages: locked, installed once, and mounted read-only.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::OnceCell;
use toolcrib_format::{CallError, Digest, LockedPackage, Runtime};

use crate::cache::Cache;
use crate::disk::Tree;
use crate::{Sandbox, failed, uv, wasm};

/// The index has no wheels for WASI. Many native wheels also hold a pure-Python fallback, so the guest gets
/// the wheels of one fixed platform, the same on every host, with their native files left out.
const GUEST: [&str; 4] = ["--python-version", "3.14", "--python-platform", "x86_64-manylinux_2_28"];
const FOLDER: &str = "/packages";
const MAX_BYTES: u64 = 128 << 20;

#[derive(Default)]
pub(crate) struct PackageCache(Mutex<HashMap<Digest, Arc<OnceCell<Arc<Tree>>>>>);

pub(crate) fn identity(packages: &[LockedPackage]) -> Digest {
    Digest::of_parts(
        packages
            .iter()
            .flat_map(|package| [&package.name, &package.version].into_iter().chain(&package.hashes))
            .map(String::as_bytes),
    )
}

fn cache_failed(error: io::Error) -> CallError {
    failed(format!("the packages could not be cached: {error}"))
}

impl Sandbox {
    /// uv needs some Python to run on. It is named, or uv would download one of the guest's version.
    async fn target(&self, runtime: Runtime) -> Result<Vec<&str>, CallError> {
        let guest: &[&str] = if runtime == Runtime::NativePython { &[] } else { &GUEST };
        Ok([&["--python", &self.native.python(&self.cache).await?.executable], guest].concat())
    }

    /// Resolves requirements to exact versions and hashes, for the runtime's Python.
    pub async fn lock_packages(
        &self,
        runtime: Runtime,
        requirements: &[String],
    ) -> Result<Vec<LockedPackage>, CallError> {
        let resolved = uv::resolve(&self.cache, &self.target(runtime).await?, requirements).await;
        resolved.map_err(|error| match error.suggestion {
            Some(_) => error,
            None => error
                .suggest("Check the names, and loosen versions that conflict. Only packages with wheels can be used."),
        })
    }

    /// Makes sure that the packages are installed, and that they load in the runtime.
    pub async fn install_packages(
        self: &Arc<Self>,
        runtime: Runtime,
        packages: &[LockedPackage],
    ) -> Result<(), CallError> {
        match runtime {
            Runtime::NativePython => self.native_packages(packages).await.map(drop),
            _ => self.pure_packages(packages).await.map(drop),
        }
    }

    pub(crate) async fn native_packages(&self, packages: &[LockedPackage]) -> Result<PathBuf, CallError> {
        let python = self.native.python(&self.cache).await?;
        let environments = self.cache.folder("environments").map_err(cache_failed)?;
        let folder = environments.join(format!("{}-{}", python.version, identity(packages).short()));
        if !folder.exists() {
            let staging = tempfile::tempdir_in(&environments).map_err(cache_failed)?;
            let options = ["--python", &python.executable, "--compile-bytecode", "--link-mode", "copy"];
            uv::install(&self.cache, &options, packages, staging.path()).await?;
            // Another process may have got there first, which is as good.
            std::fs::rename(staging.path(), &folder)
                .or_else(|error| if folder.exists() { Ok(()) } else { Err(cache_failed(error)) })?;
        }
        Ok(folder)
    }

    pub(crate) async fn pure_packages(self: &Arc<Self>, packages: &[LockedPackage]) -> Result<Arc<Tree>, CallError> {
        let identity = identity(packages);
        let cell = {
            let mut cached = self.packages.0.lock();
            if cached.len() >= 16 && !cached.contains_key(&identity) {
                cached.clear();
            }
            cached.entry(identity.clone()).or_default().clone()
        };
        let load = async {
            let path = self.cache.folder("packages").map_err(cache_failed)?.join(format!("cp314-{identity}.tar"));
            let archive = match Cache::read(&path) {
                Some(archive) => archive,
                None => {
                    let archive = self.build_archive(packages).await?;
                    Cache::store(&path, &archive).map_err(cache_failed)?;
                    archive
                }
            };
            Tree::from_tar(archive.into(), FOLDER).map(Arc::new).map_err(cache_failed)
        };
        cell.get_or_try_init(|| load).await.cloned()
    }

    async fn build_archive(self: &Arc<Self>, packages: &[LockedPackage]) -> Result<Vec<u8>, CallError> {
        let staging = self.cache.folder("work").and_then(tempfile::tempdir_in).map_err(cache_failed)?;
        uv::install(&self.cache, &self.target(Runtime::Python).await?, packages, staging.path()).await?;
        let mut unpacked = Unpacked::default();
        unpacked.read(staging.path(), FOLDER).map_err(cache_failed)?;
        let tree = Arc::new(unpacked.tree);
        let next_runtime = "Use the `native-python` runtime, with `permissions: {native: true}`.";
        if unpacked.bytes > MAX_BYTES {
            return Err(failed(format!("the packages are over the sandbox's limit of {} MB", MAX_BYTES >> 20))
                .suggest(next_runtime));
        }
        for module in unpacked.with_native_code {
            if wasm::try_import(self, tree.clone(), &module).await.is_err() {
                return Err(failed(format!("{module} needs native code, which cannot run in the WebAssembly sandbox"))
                    .suggest(next_runtime));
            }
        }
        wasm::compile(self, &[FOLDER], Tree::clone(&tree)).await?.to_tar(FOLDER).map_err(cache_failed)
    }
}

#[derive(Default)]
struct Unpacked {
    tree: Tree,
    bytes: u64,
    /// Top-level modules whose native files were left out.
    with_native_code: BTreeSet<String>,
}

impl Unpacked {
    fn read(&mut self, folder: &Path, at: &str) -> io::Result<()> {
        for entry in std::fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let path = format!("{at}/{name}");
            if entry.file_type()?.is_dir() {
                if !(at == FOLDER && (name == "bin" || name.ends_with(".libs"))) {
                    self.read(&entry.path(), &path)?;
                }
            } else if name.ends_with(".so") {
                // mypyc's shared runtime is not a module of its own, and what it speeds up is there as source.
                let top = path[FOLDER.len() + 1..].split(['/', '.']).next().filter(|top| !top.ends_with("__mypyc"));
                self.with_native_code.extend(top.map(str::to_owned));
                // The runner goes by this mark to explain a later import that fails.
                let module = name.split('.').next().unwrap_or_default();
                self.tree.add(&format!("{at}/{module}.native"), Vec::new().into());
            } else if entry.file_type()?.is_file() {
                self.bytes += entry.metadata()?.len();
                if self.bytes <= MAX_BYTES {
                    self.tree.add(&path, std::fs::read(entry.path())?.into());
                }
            }
        }
        Ok(())
    }
}
