//! Remembers why unattended work failed, until the same work succeeds.

use std::path::Path;

use toolcrib_format::document::clip;
use toolcrib_format::{ChangeKind, Notice, NoticeKind};
use toolcrib_store::{Tx, notes};

use crate::{Error, Library, Result, log_failure};

const KEPT: usize = 100;
const LONGEST_MESSAGE: usize = 2000;

impl Library {
    /// Those whose folder, file or remote is still in use.
    pub fn failures(&self) -> Result<Vec<Notice>> {
        let config = self.config()?;
        let mut failures = self.read(|db| Ok(db.note(notes::FAILURES)?))?.unwrap_or_default();
        failures.retain(|failure| {
            let path = Path::new(&failure.subject);
            match failure.kind {
                NoticeKind::Sync => failure.subject == config.team_remote,
                NoticeKind::Mirror => path.exists() && config.skill_mirrors.iter().any(|root| path.starts_with(root)),
                NoticeKind::Task => true,
                _ => path.exists(),
            }
        });
        Ok(failures)
    }

    /// Logs a failure and keeps it for a person to see. With none, forgets the subject's last.
    pub fn note_outcome(&self, kind: NoticeKind, subject: &str, failure: Option<&Error>) {
        if let Some(error) = failure {
            tracing::warn!("{subject}: {error}");
        }
        log_failure("keeping a notice", self.set_failure(kind, subject, failure));
    }

    fn set_failure(&self, kind: NoticeKind, subject: &str, failure: Option<&Error>) -> Result<()> {
        let new = match failure {
            Some(error) => {
                let message = clip(&self.secret_values()?.masked(error.to_string()), LONGEST_MESSAGE);
                Some(Notice { kind, subject: subject.to_owned(), message })
            }
            None => None,
        };
        let kept = self.read(|db| Ok(db.note(notes::FAILURES)?))?.unwrap_or_default();
        if kept.into_iter().find(|known| known.kind == kind && known.subject == subject) == new {
            return Ok(());
        }
        self.write_unsynced(|tx| replace_notice(tx, kind, subject, new))
    }
}

/// Keeps `new` in place of the subject's last notice, as part of a larger write.
pub fn replace_notice(tx: &Tx, kind: NoticeKind, subject: &str, new: Option<Notice>) -> Result<()> {
    let mut kept = tx.note(notes::FAILURES)?.unwrap_or_default();
    kept.retain(|known| known.kind != kind || known.subject != subject);
    kept.extend(new);
    let newest = kept.split_off(kept.len().saturating_sub(KEPT));
    tx.set_note(notes::FAILURES, &newest)?;
    Ok(tx.changed(ChangeKind::Settings, "notices")?)
}
