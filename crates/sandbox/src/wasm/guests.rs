//! The embedded interpreters, compiled once per machine and kept in the cache.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use bytes::Bytes;
use toolcrib_format::Runtime;
use wasmtime::Engine;
use wasmtime::component::Component;

use crate::cache::Cache;
use crate::disk::Tree;

static PYTHON: &[u8] = include_bytes!(env!("GUEST_PYTHON_WASM"));
static JAVASCRIPT: &[u8] = include_bytes!(env!("GUEST_JAVASCRIPT_WASM"));
static LOCALE_DATA: &[u8] = include_bytes!(env!("GUEST_JAVASCRIPT_DATA_TAR"));
static STANDARD_LIBRARY: &[u8] = include_bytes!(env!("GUEST_PYTHON_STDLIB_TAR"));

pub(super) static PYTHON_LIBRARY: LazyLock<Arc<Tree>> = LazyLock::new(|| {
    Arc::new(Tree::from_tar(Bytes::from_static(STANDARD_LIBRARY), "/python").expect("the build made a valid archive"))
});

pub(super) static JAVASCRIPT_LIBRARY: LazyLock<Arc<Tree>> = LazyLock::new(|| {
    Arc::new(Tree::from_tar(Bytes::from_static(LOCALE_DATA), "/javascript").expect("the build made a valid archive"))
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    Python,
    Javascript,
}

impl Language {
    pub fn of(runtime: Runtime) -> Option<Self> {
        match runtime {
            Runtime::Python | Runtime::Hybrid => Some(Self::Python),
            Runtime::Javascript | Runtime::Typescript => Some(Self::Javascript),
            Runtime::Bash | Runtime::NativePython | Runtime::Workflow | Runtime::Upstream => None,
        }
    }

    pub fn checksum(self) -> &'static str {
        self.guest().2
    }

    /// Its name, its bytes, and their checksum from the build.
    fn guest(self) -> (&'static str, &'static [u8], &'static str) {
        match self {
            Self::Python => ("python", PYTHON, env!("GUEST_PYTHON_WASM_CRC")),
            Self::Javascript => ("javascript", JAVASCRIPT, env!("GUEST_JAVASCRIPT_WASM_CRC")),
        }
    }
}

/// Blocks, for some seconds if the cache lacks it. `compiling` counts this call meanwhile.
pub(super) fn load(
    engine: &Engine,
    language: Language,
    cache: &Cache,
    compiling: &AtomicUsize,
) -> wasmtime::Result<Component> {
    let (name, bytes, checksum) = language.guest();
    let mut hasher = DefaultHasher::new();
    (engine.precompile_compatibility_hash(), checksum, bytes.len()).hash(&mut hasher);
    let path = cache.folder("guests").ok().map(|folder| folder.join(format!("{name}-{:016x}.cwasm", hasher.finish())));
    let cached = || path.as_deref().and_then(|path| from_cache(engine, path));
    if let Some(component) = cached() {
        return Ok(component);
    }
    compiling.fetch_add(1, Ordering::Relaxed);
    let _lock = path.as_deref().map(Cache::lock);
    let component = cached().map_or_else(
        || {
            let component = Component::new(engine, bytes)?;
            if let Some(Err(error)) =
                path.as_deref().map(|path| Ok::<_, wasmtime::Error>(Cache::store(path, &component.serialize()?)?))
            {
                tracing::warn!("the compiled {name} interpreter could not be cached: {error}");
            }
            Ok(cached().unwrap_or(component))
        },
        Ok,
    );
    compiling.fetch_sub(1, Ordering::Relaxed);
    component
}

#[expect(unsafe_code, reason = "wasmtime trusts the machine code that it loads")]
fn from_cache(engine: &Engine, path: &Path) -> Option<Component> {
    Cache::verify(path)?;
    // SAFETY: this program wrote the file, its checksum holds, no tool can be granted its folder,
    // and it is only ever replaced by a rename.
    match unsafe { Component::deserialize_file(engine, path) } {
        Ok(component) => return Some(component),
        Err(error) => tracing::debug!("{} cannot be mapped, so it is read: {error}", path.display()),
    }
    let bytes = Cache::read(path)?;
    // SAFETY: these are the same file's bytes, and their checksum holds.
    let loaded = unsafe { Component::deserialize(engine, &bytes) };
    loaded.inspect_err(|error| tracing::warn!("{} cannot be loaded: {error}", path.display())).ok()
}
