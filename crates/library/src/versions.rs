//! A tool's approved versions.

use serde::Serialize;
use toolcrib_format::{Bump, Digest, Millis, ProposalId, SkillName, Version};
use ts_rs::TS;

use crate::{Error, ErrorCode, Library, Result};

#[derive(Clone, Debug, Serialize, TS)]
pub struct VersionSummary {
    pub version: Version,
    pub digest: Digest,
    pub live: bool,
    /// Its approval was taken back, so it needs a new one to go live.
    pub withdrawn: bool,
    /// Null for the first.
    pub bump: Option<Bump>,
    pub proposal: ProposalId,
    pub agent: String,
    pub rationale: Option<String>,
    pub approved_by: String,
    pub approved_at: Millis,
}

impl Library {
    pub fn digest_of(&self, skill: &SkillName, version: Version) -> Result<Digest> {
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
                    rationale: origin.rationale.filter(|_| self.is_trusted()),
                    approved_by: row.approved_by,
                    approved_at: row.approved_at,
                })
            };
            db.versions(&skill)?.into_iter().map(summary).collect()
        })
    }
}
