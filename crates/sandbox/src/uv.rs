//! Runs `uv` to resolve and install packages: wheels only, so that no package's code runs on the host.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use tokio::process::Command;
use toolcrib_format::document::clip;
use toolcrib_format::{CallError, LockedPackage};

use crate::cache::Cache;
use crate::failed;

const TIMEOUT: Duration = Duration::from_secs(600);

/// `TOOLCRIB_UV`, else the one that the installers put beside the program, else the one on the PATH.
pub fn find_uv() -> Option<PathBuf> {
    let suffix = std::env::consts::EXE_SUFFIX;
    let beside = std::env::current_exe().ok().map(|program| program.with_file_name(format!("toolcrib-uv{suffix}")));
    let path = toolcrib_system::search_path().unwrap_or_default();
    let on_path = std::env::split_paths(&path)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(format!("uv{suffix}")));
    std::env::var_os("TOOLCRIB_UV")
        .map(PathBuf::from)
        .into_iter()
        .chain(beside)
        .chain(on_path)
        .find(|path| path.is_file())
}

/// Runs in an empty folder, so that no project's settings apply. The user's own settings for uv, such as their index, do.
pub(crate) async fn uv(cache: &Cache, args: &[&str], requirements: &str) -> Result<String, CallError> {
    let program = find_uv().ok_or_else(|| {
        failed("packages and native tools need uv, which was not found")
            .suggest("Install uv, or name its file in TOOLCRIB_UV.")
    })?;
    let run = async {
        let folder = tempfile::tempdir_in(cache.folder("work")?)?;
        std::fs::write(folder.path().join("requirements.txt"), requirements)?;
        let mut command = Command::from(toolcrib_system::command(program));
        command.args(args).args(["--color", "never", "--no-progress"]).current_dir(folder.path());
        command
            .env("UV_CACHE_DIR", cache.folder("uv")?)
            .env("UV_PYTHON_INSTALL_DIR", cache.folder("pythons")?)
            .env_remove("VIRTUAL_ENV");
        command.stdin(Stdio::null()).kill_on_drop(true).output().await
    };
    let output =
        tokio::time::timeout(TIMEOUT, run).await.map_err(|_| failed("uv did not finish within ten minutes"))?;
    let output = output.map_err(|error| failed(format!("uv could not be run: {error}")))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let said = String::from_utf8_lossy(&output.stderr).replace(['×', '╰', '─', '▶', '├', '│'], " ");
    Err(failed(clip(&said.split_whitespace().collect::<Vec<_>>().join(" "), 1500)))
}

/// `target` holds the options that say which Python and platform it is for.
pub(crate) async fn resolve(
    cache: &Cache,
    target: &[&str],
    requirements: &[String],
) -> Result<Vec<LockedPackage>, CallError> {
    let args = [
        "pip",
        "compile",
        "requirements.txt",
        "--only-binary",
        ":all:",
        "--generate-hashes",
        "--no-header",
        "--no-annotate",
    ];
    let text = uv(cache, &[&args, target].concat(), &requirements.join("\n")).await?;
    let mut packages: Vec<LockedPackage> = Vec::new();
    for word in text.split_whitespace() {
        match (word.strip_prefix("--hash="), word.split_once("=="), packages.last_mut()) {
            (Some(hash), _, Some(package)) => package.hashes.push(hash.to_owned()),
            (None, Some((name, version)), _) => {
                packages.push(LockedPackage { name: name.to_owned(), version: version.to_owned(), hashes: Vec::new() })
            }
            _ => {}
        }
    }
    Ok(packages)
}

/// Installs exactly these files, checked against their hashes.
pub(crate) async fn install(
    cache: &Cache,
    target: &[&str],
    packages: &[LockedPackage],
    folder: &Path,
) -> Result<(), CallError> {
    let line = |package: &LockedPackage| {
        format!("{}=={} --hash={}\n", package.name, package.version, package.hashes.join(" --hash="))
    };
    let folder = folder.to_string_lossy();
    let args = [
        "pip",
        "install",
        "-r",
        "requirements.txt",
        "--only-binary",
        ":all:",
        "--require-hashes",
        "--no-deps",
        "--target",
        &folder,
    ];
    uv(cache, &[&args, target].concat(), &packages.iter().map(line).collect::<String>()).await.map(drop)
}
