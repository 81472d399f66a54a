//! Follows the change table, so that a process hears what any other writes.

use std::time::Duration;

use tokio::sync::broadcast;
use toolcrib_format::Change;

use crate::{Library, Result};

const FOLLOW_EVERY: Duration = Duration::from_millis(40);

/// Logs a failure of work that nobody waits for.
pub fn log_failure<T>(what: &str, done: Result<T>) {
    if let Err(error) = done {
        tracing::warn!("{what}: {error}");
    }
}

/// Waits for a change that `wanted` picks, or for `longest`. Changes that were missed count as one.
pub async fn next_change(
    changes: &mut broadcast::Receiver<Vec<Change>>,
    longest: Duration,
    wanted: impl Fn(&Change) -> bool,
) {
    let changed = async { while changes.recv().await.is_ok_and(|batch| !batch.iter().any(&wanted)) {} };
    let _ = tokio::time::timeout(longest, changed).await;
}

impl Library {
    /// What any process writes from now on, in batches. A receiver that lags has missed some, and should assume that anything changed.
    pub fn changes(&self) -> broadcast::Receiver<Vec<Change>> {
        self.change_sender().subscribe()
    }

    /// Tells this process's followers of a change that is not in the database.
    pub fn announce(&self, change: Change) {
        let _ = self.change_sender().send(vec![change]);
    }

    fn change_sender(&self) -> &broadcast::Sender<Vec<Change>> {
        self.shared.changes.get_or_init(|| {
            let sender = broadcast::Sender::new(256);
            // If this cannot be read, the first batch says that anything may have changed.
            let seq = self.read(|db| Ok(db.last_change()?)).unwrap_or(0);
            tokio::spawn(self.clone().follow_changes(seq, sender.clone()));
            sender
        })
    }

    async fn follow_changes(self, mut seq: i64, sender: broadcast::Sender<Vec<Change>>) {
        loop {
            tokio::time::sleep(FOLLOW_EVERY).await;
            let Ok((batch, last)) = self.read(|db| Ok(db.changes_since(seq)?)) else { continue };
            seq = last;
            if !batch.is_empty() {
                let _ = sender.send(batch);
            }
        }
    }
}
