//! A tool's history: listing it, comparing two versions, and going back to one.

use std::sync::Arc;

use serde_json::json;
use toolcrib_format::{AuditAction, Digest, SkillName, Version};

use crate::calls::Loaded;
use crate::review::file_diffs;
use crate::views::{Comparison, FileDiff, ToolSummary, VersionSummary};
use crate::{Error, ErrorCode, Result, Workbench};

impl Workbench {
    pub(super) fn digest_of(&self, skill: &SkillName, version: Version) -> Result<Digest> {
        let versions = self.read(|db| Ok(db.versions(skill)?))?;
        let known: Vec<String> = versions.iter().map(|known| known.version.to_string()).collect();
        let missing = || {
            Error::new(ErrorCode::NotFound, format!("{skill} has no version {version}"))
                .hint(format!("It has {}.", known.join(", ")))
        };
        versions.into_iter().find(|known| known.version == version).map(|known| known.digest).ok_or_else(missing)
    }

    /// Newest first. A tool that was removed keeps its history.
    pub fn history(&self, name: &str) -> Result<Vec<VersionSummary>> {
        let (skill, live) = match self.live(name) {
            Ok((skill, live)) => (skill, Some(live.version)),
            Err(not_live) => match toolcrib_format::CallName::parse(name) {
                Ok(name) if !self.read(|db| Ok(db.versions(&name.skill)?))?.is_empty() => (name.skill, None),
                _ => return Err(not_live),
            },
        };
        self.read(|db| {
            let summary = |row: toolcrib_store::VersionRow| {
                let revision = db.revisions(row.proposal)?.into_iter().find(|revision| revision.number == row.revision);
                let origin = revision.map(|revision| revision.origin).unwrap_or_default();
                Ok(VersionSummary {
                    live: Some(row.version) == live,
                    version: row.version,
                    withdrawn: row.withdrawn,
                    digest: row.digest,
                    bump: row.bump,
                    proposal: row.proposal,
                    agent: origin.agent,
                    rationale: origin.rationale.filter(|_| self.has_authority),
                    approved_by: row.approved_by,
                    approved_at: row.approved_at,
                })
            };
            db.versions(&skill)?.into_iter().map(summary).collect()
        })
    }

    fn load_version(&self, name: &str, version: Version) -> Result<Arc<Loaded>> {
        let (skill, _) = self.live(name)?;
        self.load(&skill, &self.digest_of(&skill, version)?)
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
    pub async fn rollback(&self, name: &str, version: Version) -> Result<ToolSummary> {
        let (skill, _) = self.live(name)?;
        let (digest, mut open) = (self.digest_of(&skill, version)?, None);
        self.write_with_checkout(|tx| {
            let Some(before) = tx.live(&skill)?.filter(|live| live.version != version) else { return Ok(None) };
            if let Some(withdrawn) =
                tx.versions(&skill)?.iter().find(|known| known.version == version && known.withdrawn)
            {
                return Err(Error::new(ErrorCode::Refused, format!("the approval of {name} {version} was taken back"))
                    .hint(format!("It needs a new one: see proposal {}.", withdrawn.proposal)));
            }
            tx.set_live(&skill, Some(version))?;
            self.audit_in(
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
        self.tool_summary(name)
    }
}
