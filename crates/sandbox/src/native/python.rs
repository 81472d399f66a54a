//! The host's Python, found once through uv, and the runner's files beside it in the cache.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tokio::process::Command;
use tokio::sync::OnceCell;
use toolcrib_format::{CallError, Digest};
use toolcrib_system::RealPath;

use crate::cache::Cache;
use crate::{failed, uv};

const RUNNER: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/python_runner.rs"));
const WANTED: &str = ">=3.11";
const DESCRIBE: &str = "import compileall, json, os, sys
compileall.compile_dir(sys.argv[1], quiet=2, invalidation_mode=__import__('py_compile').PycInvalidationMode.UNCHECKED_HASH)
print(json.dumps(dict(executable=os.path.realpath(sys.executable), prefix=os.path.realpath(sys.base_prefix),
    version=sys.implementation.cache_tag, runner=sys.argv[1])))";

#[derive(Default)]
pub(crate) struct Interpreter {
    found: OnceCell<Python>,
    #[cfg(target_os = "linux")]
    pub(super) fork_servers: super::linux::ForkServers,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Python {
    pub executable: String,
    pub prefix: PathBuf,
    /// Such as `cpython-312`.
    pub version: String,
    pub runner: PathBuf,
}

impl Interpreter {
    pub async fn python(&self, cache: &Cache) -> Result<&Python, CallError> {
        self.found.get_or_try_init(|| find(cache)).await
    }
}

async fn find(cache: &Cache) -> Result<Python, CallError> {
    let unusable = |error: std::io::Error| failed(format!("the native runtime could not be set up: {error}"));
    let identity = Digest::of_parts(RUNNER.iter().flat_map(|(path, text)| [path.as_bytes(), text.as_bytes()]));
    let runner = cache
        .folder(&format!("runners/{}", identity.short()))
        .and_then(|folder| folder.real_path())
        .map_err(unusable)?;
    let note = runner.with_extension("json");
    let known = Cache::read(&note).and_then(|bytes| serde_json::from_slice::<Python>(&bytes).ok());
    if let Some(python) =
        known.filter(|python| Path::new(&python.executable).exists() && runner.join("toolcrib_native.py").exists())
    {
        return Ok(python);
    }
    for (path, text) in RUNNER {
        let path = runner.join(path);
        std::fs::create_dir_all(path.parent().unwrap_or(&runner))
            .and_then(|()| Cache::store(&path, text.as_bytes()))
            .map_err(unusable)?;
    }
    let look = || uv::uv(cache, &["python", "find", "--system", "--no-project", WANTED], "");
    let found = match look().await {
        Ok(found) => found,
        Err(_) => {
            uv::uv(cache, &["python", "install", "--no-bin", "--no-registry", "3.13"], "").await.and(look().await)?
        }
    };
    let mut command = Command::from(toolcrib_system::command(found.trim()));
    let described = command.args(["-I", "-S", "-c", DESCRIBE]).arg(&runner).output().await.map_err(unusable)?;
    let python = serde_json::from_slice(&described.stdout).map_err(|_| {
        failed(format!("{} does not run: {}", found.trim(), String::from_utf8_lossy(&described.stderr)))
    })?;
    Cache::store(&note, &described.stdout).map_err(unusable)?;
    Ok(python)
}
