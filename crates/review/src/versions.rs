//! Comparing two approved versions, and going back to one.

use std::sync::Arc;

use serde::Serialize;
use serde_json::json;
use toolcrib_format::{AuditAction, Changes, Version};
use toolcrib_library::{Authority, Error, ErrorCode, Result};
use toolcrib_runner::Loaded;
use ts_rs::TS;

use crate::{FileDiff, Reviews, file_diffs};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Comparison {
    pub tool: String,
    pub from: Version,
    pub to: Version,
    pub files: Vec<FileDiff>,
    pub changes: Changes,
}

impl Reviews {
    fn load_version(&self, name: &str, version: Version) -> Result<Arc<Loaded>> {
        let (skill, _) = self.library().live(name)?;
        self.runner.load(&skill, &self.library().digest_of(&skill, version)?)
    }

    /// Runs nothing.
    pub fn compare_files(&self, name: &str, from: Version, to: Version) -> Result<Vec<FileDiff>> {
        let (old, new) = (self.load_version(name, from)?, self.load_version(name, to)?);
        Ok(file_diffs(&old.program.skill.bundle, &new.program.skill.bundle, Some(&new.program.skill)))
    }

    /// Runs both versions, so it can take a few seconds.
    pub async fn compare(&self, name: &str, from: Version, to: Version) -> Result<Comparison> {
        let (old, new) = (self.load_version(name, from)?, self.load_version(name, to)?);
        Ok(Comparison {
            tool: new.program.skill.shown_name(),
            from,
            to,
            files: self.compare_files(name, from, to)?,
            changes: self.changes_between(&old, &new).await?,
        })
    }

    /// Makes an approved version live again. An open proposal is then merged with it.
    pub async fn rollback(&self, _: &Authority, name: &str, version: Version) -> Result<()> {
        let (skill, _) = self.library().live(name)?;
        let (digest, mut open) = (self.library().digest_of(&skill, version)?, None);
        self.write_with_checkout(|tx| {
            let Some(before) = tx.live(&skill)?.filter(|live| live.version != version) else { return Ok(None) };
            if let Some(withdrawn) =
                tx.versions(&skill)?.iter().find(|known| known.version == version && known.withdrawn)
            {
                return Err(Error::new(ErrorCode::Refused, format!("the approval of {name} {version} was taken back"))
                    .hint(format!("It needs a new one: see proposal {}.", withdrawn.proposal)));
            }
            tx.set_live(&skill, Some(version))?;
            self.library().audit_in(
                tx,
                AuditAction::Rollback,
                skill.as_str(),
                json!({"from": before.version, "version": version, "digest": digest}),
            )?;
            open = tx.open_proposal(&skill)?;
            open.into_iter().try_for_each(|id| self.merge_if_stale(tx, id))?;
            Ok(Some((skill.clone(), Some(before.digest))))
        })?;
        if let Some(id) = open {
            self.settle(id).await?;
        }
        Ok(())
    }
}
