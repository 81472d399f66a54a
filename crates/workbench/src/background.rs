//! What a long-lived process does unasked: watch the folders, run scheduled tasks, sync, and finish work that was left half done.

use std::path::Path;
use std::time::Duration;

use toolcrib_format::{Change, ChangeKind, Runtime};
use toolcrib_library::{Actor, Authority, Result, log_failure, next_change};
use toolcrib_review::Reviews;

use crate::Workbench;
use crate::context::Context;

const MAINTAIN_EVERY: Duration = Duration::from_secs(5);
const WATCH_PROGRESS_EVERY: Duration = Duration::from_millis(40);
/// A run has a heartbeat every two seconds.
const ABANDONED_AFTER: i64 = 20_000;

impl Workbench {
    /// Returns at once. The work goes on until the runtime ends.
    pub fn start_background(&self) {
        self.library().set_long_lived();
        self.runner().sandbox().keep_warm();
        let own = self.context.acting_as(Actor::Toolcrib);
        tokio::spawn(own.reviews().folder_watcher().watch_folders());
        tokio::spawn(own.agent().keep_schedule());
        tokio::spawn(keep_in_sync(own.clone(), self.standing_authority.clone()));
        tokio::spawn(maintain(own.reviews()));
    }

    /// For the window: gets Python and the search index ready, and announces how far such work has got.
    pub fn warm_up(&self) {
        let sandbox = self.runner().sandbox().clone();
        tokio::spawn(async move { sandbox.precompile(Runtime::Python).await });
        let search = self.search();
        tokio::task::spawn_blocking(move || search.warm_up());
        tokio::spawn(announce_progress(self.context.clone()));
    }

    /// For a short-lived process that is about to show the queue: files the edits made while nothing ran, and finishes checks.
    pub async fn catch_up(&self) -> Result<()> {
        let reviews = self.reviews().acting_as(Actor::Toolcrib);
        reviews.folder_watcher().scan_folders().await?;
        recover_work(&reviews, false).await
    }

    /// Refuses a context file that cannot be read now. From then on, each change to it is proposed.
    pub fn follow_context(&self, file: &Path) -> Result<()> {
        self.context.acting_as(Actor::Toolcrib).importer(Some(self.standing_authority.clone())).follow(file)
    }
}

async fn announce_progress(context: Context) {
    let mut was_compiling = false;
    let mut last_progress = (None, None);
    loop {
        tokio::time::sleep(WATCH_PROGRESS_EVERY).await;
        let is_compiling = context.runner.sandbox().compiling();
        if std::mem::replace(&mut was_compiling, is_compiling) != is_compiling {
            context.library().announce(Change { kind: ChangeKind::Settings, key: "compiling".to_owned() });
        }
        let status = context.search().search_status();
        let progress = (status.download.map(|(bytes, _)| bytes >> 21), status.indexing);
        if std::mem::replace(&mut last_progress, progress) != progress {
            context.library().announce(Change { kind: ChangeKind::Search, key: String::new() });
        }
    }
}

async fn keep_in_sync(context: Context, authority: Authority) {
    let (team, upstreams) = (context.team(), context.upstreams());
    loop {
        log_failure("syncing", team.sync_if_due(&authority).await);
        if upstreams.connections.any() {
            log_failure("closing upstream servers", upstreams.drop_unused_upstreams().await);
        }
        tokio::time::sleep(MAINTAIN_EVERY).await;
    }
}

async fn maintain(reviews: Reviews) {
    let mut changes = reviews.library().changes();
    loop {
        log_failure("finishing work that was left", recover_work(&reviews, true).await);
        next_change(&mut changes, MAINTAIN_EVERY, |change| change.kind == ChangeKind::Proposal).await;
    }
}

/// Ends runs and finishes checks that a dead process left. With `mutation`, also does the mutation runs that are due.
async fn recover_work(reviews: &Reviews, mutation: bool) -> Result<()> {
    let library = reviews.library();
    let silent_since = toolcrib_store::now() - ABANDONED_AFTER;
    if library.read(|db| Ok(db.unended_runs(silent_since)?))? > 0 {
        library.write(|tx| Ok(tx.stop_abandoned_runs(silent_since)?))?;
    }
    reviews.runner().audit_interrupted_calls()?;
    library.recover_changes()?;
    library.count_held()?;
    library.expire_runs()?;
    for id in library.read(|db| Ok(db.unfinished_proposals()?))? {
        log_failure("checking a proposal", reviews.take_over_checks(id).await);
        if mutation {
            log_failure("the mutation run", reviews.finish_mutation(id, false).await);
        }
    }
    Ok(())
}
