//! Starts a native tool so that its changes to files are staged, where that can be done, and says why where it cannot.

#![cfg_attr(not(target_os = "linux"), allow(unused_variables, reason = "only Linux can stage a process"))]

use toolcrib_format::{CallError, Effect, Permissions, Runtime, Skill};
use toolcrib_staging::Transaction;

use super::file_changes::Watch;
#[cfg(target_os = "linux")]
use super::linux::{self, Overlays};
use super::{Confinement, ProcessFiles, ProcessTree, Started, UNCONFINED, start_directly};
use crate::host::Host;
use crate::{Sandbox, World, failed};

/// How the host learns of a process's changes to files.
pub(super) enum Changes {
    #[cfg(target_os = "linux")]
    Staged(Overlays),
    Listed(Watch),
}

/// Whether its code names SQLite or DuckDB, whose locks and shared memory would not reach other programs through an overlay.
pub fn uses_database(skill: &Skill) -> bool {
    let code = skill.bundle.paths().filter(|path| !path.ends_with(".md") && !Skill::is_test_file(path));
    let texts = code.filter(|path| *path != toolcrib_format::MANIFEST).filter_map(|path| skill.bundle.text(path));
    texts.map(str::to_ascii_lowercase).any(|text| text.contains("sqlite") || text.contains("duckdb"))
}

impl Sandbox {
    /// Why a tool's changes to files would go straight to the disk on this machine, if they would.
    pub fn cannot_stage(&self, skill: &Skill, permissions: &Permissions, world: &World) -> Option<String> {
        let writes = !permissions.write.is_empty() || !permissions.create.is_empty();
        (skill.runtime() == Some(Runtime::NativePython) && writes).then(|| self.obstacle(skill, permissions, world))?
    }

    fn obstacle(&self, skill: &Skill, permissions: &Permissions, world: &World) -> Option<String> {
        if !matches!(self.confinement(), Confinement::Namespaces) {
            return Some("staging a native tool needs Linux with user namespaces".to_owned());
        }
        if uses_database(skill) {
            return Some("its code uses a SQLite or DuckDB file, which other programs may share".to_owned());
        }
        #[cfg(target_os = "linux")]
        return linux::overlay_obstacle(&self.cache, permissions, world);
        #[cfg(not(target_os = "linux"))]
        None
    }
}

fn not_started(error: std::io::Error) -> CallError {
    failed(format!("the process could not be started: {error}"))
}

/// Applies what is staged, for a process that can see only the real disk. `more` passes the gate with it.
async fn flush(host: &Host, more: Vec<Effect>) -> Result<(), CallError> {
    let job = &host.job;
    let not_applied = |why: String| failed(format!("the changes so far could not be applied: {why}"));
    let staged = job.transaction.as_ref().filter(|_| !host.disk.grants.is_empty()).map(Transaction::outermost);
    let staged = staged.unwrap_or_default();
    let changes = crate::staged_effects(&staged, &host.places, &|text| job.services.masked(text));
    let changes = changes.map_err(|error| not_applied(error.to_string()))?;
    let has_changes = !changes.is_empty();
    if has_changes || !more.is_empty() {
        job.control.until_stopped(job.services.permit([changes, more].concat(), &job.control)).await??;
    }
    if has_changes { staged.flush().map_err(|error| not_applied(error.to_string())) } else { Ok(()) }
}

pub(super) async fn start(
    sandbox: &Sandbox,
    host: &std::sync::Arc<Host>,
    needed: &ProcessFiles<'_>,
) -> Result<(Started, Option<Changes>), CallError> {
    let job = &host.job;
    let is_unconfined = sandbox.cannot_confine().is_some();
    let writes = host.disk.grants.iter().any(|grant| grant.writable);
    let reads_staged =
        job.transaction.as_ref().is_some_and(|staged| !staged.is_empty()) && !host.disk.grants.is_empty();
    if job.transaction.is_some() && (writes || reads_staged || is_unconfined) {
        let why = match sandbox.obstacle(&job.program.skill, &job.permissions, &job.world) {
            Some(why) => why,
            #[cfg(target_os = "linux")]
            None => match linux::start_staged(&sandbox.cache, host, needed).await {
                Ok((started, overlays)) => return Ok((started, Some(Changes::Staged(overlays)))),
                Err(error) => error.to_string(),
            },
            #[cfg(not(target_os = "linux"))]
            None => String::new(),
        };
        if host.disk.grants.iter().any(|grant| grant.only_creates) {
            let error = failed(format!("a native tool cannot be held to `create` here, because {why}"));
            return Err(error.suggest("Use the python runtime, or have a person grant `write` in its place."));
        }
        let written = host.disk.grants.iter().filter(|grant| grant.writable);
        let direct: Vec<Effect> =
            written.map(|grant| Effect::direct_write(&host.places.contract(&grant.path))).collect();
        let unconfined = is_unconfined.then(|| Effect::Unseen { what: UNCONFINED.to_owned() });
        flush(host, direct.iter().cloned().chain(unconfined).collect()).await?;
        direct.into_iter().for_each(|effect| _ = host.journal.effects.note(effect));
    }
    Ok((start_directly(sandbox, host, needed).await.map_err(not_started)?, None))
}

impl Changes {
    /// Lets a tool that the process calls see what it has written.
    pub fn before_call(&mut self, host: &Host, tree: &dyn ProcessTree) -> Result<(), CallError> {
        match self {
            #[cfg(target_os = "linux")]
            Self::Staged(overlays) => {
                tree.pause(true);
                overlays.import(host, false)
            }
            Self::Listed(_) => Ok(()),
        }
    }

    /// Lets the process see what that tool has written.
    pub async fn after_call(&mut self, host: &Host, tree: &dyn ProcessTree) -> Result<(), CallError> {
        match self {
            #[cfg(target_os = "linux")]
            Self::Staged(overlays) => {
                let exported = overlays.export(&tree.root().unwrap_or_default());
                tree.pause(false);
                exported.map_err(|error| failed(format!("another tool's changes could not be shown to it: {error}")))
            }
            Self::Listed(_) => flush(host, Vec::new()).await,
        }
    }

    /// Call this while no process of the tool runs.
    pub fn finish(self, host: &Host) -> Result<(), CallError> {
        match self {
            #[cfg(target_os = "linux")]
            Self::Staged(mut overlays) => overlays.import(host, true),
            Self::Listed(watch) => watch.finish(host),
        }
    }
}
