//! What a long-lived process does unasked: follow the change table, watch the folders, and take up work left half done.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::sync::broadcast;
use toolcrib_format::{Change, ChangeKind, Runtime};

use crate::{Actor, Result, Workbench};

const FOLLOW_EVERY: Duration = Duration::from_millis(40);
const TIDY_EVERY: Duration = Duration::from_secs(5);
/// A run gives a sign of life every two seconds.
const ABANDONED_AFTER: i64 = 20_000;

#[derive(Default)]
pub(crate) struct Background {
    started: AtomicBool,
    changes: OnceLock<broadcast::Sender<Vec<Change>>>,
}

pub(crate) fn note_failure<T>(what: &str, done: Result<T>) {
    if let Err(error) = done {
        tracing::warn!("{what}: {error}");
    }
}

/// Waits for a change that `wanted` picks, or for `longest`. Changes that were missed count as one.
pub(crate) async fn next_change(
    changes: &mut broadcast::Receiver<Vec<Change>>,
    longest: Duration,
    wanted: impl Fn(&Change) -> bool,
) {
    let changed = async { while changes.recv().await.is_ok_and(|batch| !batch.iter().any(&wanted)) {} };
    let _ = tokio::time::timeout(longest, changed).await;
}

impl Workbench {
    /// What any process writes from now on, in batches. A receiver that lags has missed some, and should assume that anything changed.
    pub fn changes(&self) -> broadcast::Receiver<Vec<Change>> {
        let start = || {
            let (sender, workbench) = (broadcast::Sender::new(256), self.clone());
            let (changes, mut seq) = (sender.clone(), self.read(|db| Ok(db.last_change()?)).unwrap_or(0));
            tokio::spawn(async move {
                let (mut compiling, mut searching) = (false, (None, None));
                loop {
                    tokio::time::sleep(FOLLOW_EVERY).await;
                    let Ok((mut batch, last)) = workbench.read(|db| Ok(db.changes_since(seq)?)) else { continue };
                    seq = last;
                    if std::mem::replace(&mut compiling, workbench.compiling()) != compiling {
                        batch.push(Change { kind: ChangeKind::Settings, key: "compiling".to_owned() });
                    }
                    let status = workbench.search_status();
                    let now = (status.download.map(|(bytes, _)| bytes >> 21), status.indexing);
                    if std::mem::replace(&mut searching, now) != now {
                        batch.push(Change { kind: ChangeKind::Search, key: String::new() });
                    }
                    if !batch.is_empty() {
                        let _ = changes.send(batch);
                    }
                }
            });
            sender
        };
        self.shared.background.changes.get_or_init(start).subscribe()
    }

    pub(crate) fn is_long_lived(&self) -> bool {
        self.shared.background.started.load(Ordering::Relaxed)
    }

    /// Returns at once. The work goes on until the runtime ends.
    pub fn start_background(&self) {
        self.shared.background.started.store(true, Ordering::Relaxed);
        self.shared.sandbox.keep_warm();
        let own = self.acting_as(Actor::Toolcrib);
        tokio::spawn(own.clone().watch_folders());
        tokio::spawn(own.clone().keep_schedule());
        tokio::spawn(own.clone().keep_in_sync());
        tokio::spawn(own.tidy());
    }

    /// Gets the Python interpreter and the catalog ready, so that the first review or call need not wait for them.
    pub fn warm_up(&self) {
        let sandbox = self.shared.sandbox.clone();
        tokio::spawn(async move { sandbox.precompile(Runtime::Python).await });
        let workbench = self.clone();
        tokio::task::spawn_blocking(move || workbench.built(None).map(drop));
    }

    async fn keep_in_sync(self) {
        loop {
            note_failure("syncing", self.sync_if_due().await);
            if self.shared.upstreams.any() {
                note_failure("closing upstream servers", self.drop_unused_upstreams().await);
            }
            tokio::time::sleep(TIDY_EVERY).await;
        }
    }

    async fn tidy(self) {
        let mut changes = self.changes();
        loop {
            note_failure("taking up unfinished work", self.take_up_work(true).await);
            next_change(&mut changes, TIDY_EVERY, |change| change.kind == ChangeKind::Proposal).await;
        }
    }

    /// Ends runs and finishes checks that a dead process left. With `mutation`, also does the mutation runs that are due.
    pub(crate) async fn take_up_work(&self, mutation: bool) -> Result<()> {
        let silent_since = toolcrib_store::now() - ABANDONED_AFTER;
        if self.read(|db| Ok(db.unended_runs(silent_since)?))? > 0 {
            self.write(|tx| Ok(tx.stop_abandoned_runs(silent_since)?))?;
        }
        self.audit_interrupted_calls()?;
        self.expire_runs()?;
        for id in self.read(|db| Ok(db.unfinished_proposals()?))? {
            note_failure("checking a proposal", self.check_if_unattended(id).await);
            if mutation {
                note_failure("the mutation run", self.finish_mutation(id, false).await);
            }
        }
        Ok(())
    }

    /// For a short-lived process that is about to show the queue: files the edits made while nothing ran, and finishes checks.
    pub async fn catch_up(&self) -> Result<()> {
        let own = self.acting_as(Actor::Toolcrib);
        own.scan_folders().await?;
        own.take_up_work(false).await
    }
}
