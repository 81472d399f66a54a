//! What a reviewer reads.

mod cautions;
pub(crate) mod diff;
pub(crate) mod docs;
pub(crate) mod flags;

use serde::Serialize;
use toolcrib_format::{
    Digest, Function, Limits, Lock, LockedPackage, Millis, Permission, Permissions, Proposal, ProposalId, RunId,
    Runtime, Skill, Source,
};
use toolcrib_library::{Actor, Error, ErrorCode, Result, effective_permissions};
use ts_rs::TS;

use self::diff::{FileDiff, file_diffs};
use self::docs::render_docs;
use crate::decisions::decide::can_undo;
use crate::proposals::edits::requested_permissions;
use crate::proposals::{view, with_evidence};
use crate::{Reviews, row};

/// One proposal with all that a reviewer may want to read.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Review {
    #[serde(flatten)]
    pub proposal: Proposal,
    pub runtime: Option<Runtime>,
    pub limits: Limits,
    /// What the tool could reach once approved: the declared permissions after this library's grants and revocations.
    pub effective_permissions: Permissions,
    /// What it asked for before any reviewer's edit.
    pub requested_permissions: Permissions,
    pub granted: Vec<Permission>,
    pub revoked: Vec<Permission>,
    /// Whether those let it change anything, so that asking first is of use.
    pub can_change: bool,
    pub ask: toolcrib_format::Ask,
    pub flags: Vec<toolcrib_format::Flag>,
    pub functions: Vec<Function>,
    pub packages: Vec<LockedPackage>,
    /// Every file, against the live version or the revision that was asked for. The code comes first.
    pub files: Vec<FileDiff>,
    /// `SKILL.md` as sanitized HTML. Links carry their address in `data-href`.
    pub docs_html: String,
    pub revisions: Vec<RevisionSummary>,
    /// The revision that this reviewer last marked as seen.
    pub seen_revision: Option<u32>,
    pub similar: Vec<SimilarTool>,
    /// Live tools that call this one or use it as a library.
    pub dependents: Vec<String>,
    /// Things that the reviewer must be told in plain words, such as that it runs as a process on the host.
    pub cautions: Vec<String>,
    /// The run of its checks.
    pub run: Option<RunId>,
    pub can_undo: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RevisionSummary {
    pub number: u32,
    pub digest: Digest,
    pub door: Source,
    pub agent: String,
    pub rationale: Option<String>,
    pub at: Millis,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SimilarTool {
    pub name: String,
    pub description: String,
    /// From 0 to 1: their nearness in meaning, or the share of words that they have in common.
    pub score: f64,
}

impl Reviews {
    /// Its files are compared with the version that it changes, or with one of its own revisions.
    pub fn review(&self, id: ProposalId, against_revision: Option<u32>) -> Result<Review> {
        let (proposal, revisions, bundle, against, can_undo, mut viewed) = self.library().read(|db| {
            let (proposal, revisions) = (row(db, id)?, db.revisions(id)?);
            let numbered = |number| {
                revisions.iter().find(|revision| revision.number == number).map(|revision| revision.digest.clone())
            };
            let against = match against_revision {
                Some(number) => Some(numbered(number).ok_or_else(|| {
                    Error::new(ErrorCode::NotFound, format!("proposal {id} has no revision {number}"))
                })?),
                None => proposal.newest.base.clone(),
            };
            let (bundle, against) =
                (db.bundle(&proposal.newest.digest)?, against.map(|digest| db.bundle(&digest)).transpose()?);
            Ok((proposal.clone(), revisions, bundle, against, can_undo(db, &proposal)?, view(db, proposal)?))
        })?;
        let (seen_revision, overrides) = self.library().read(|db| {
            self.redact(db, &mut viewed)?;
            let overrides = db.live(&proposal.skill)?.map(|live| live.overrides).unwrap_or_default();
            Ok((db.seen_revision(id, &self.library().actor().to_string())?, overrides))
        })?;
        let is_hook = flags::acts_on_other_calls(&proposal.skill, &self.library().hook_names());
        let headline = with_evidence(&proposal.newest.headline, &viewed.evidence);
        let skill = Skill::read(proposal.skill.clone(), bundle.clone()).ok();
        let summary = |revision: toolcrib_store::Revision| RevisionSummary {
            number: revision.number,
            digest: revision.digest,
            door: revision.origin.door,
            // An edit keeps the author in its origin, who is still the one to be answered.
            agent: match revision.origin.door {
                toolcrib_format::Source::Reviewer => Actor::parse(&revision.filed_by).name(),
                _ => revision.origin.agent,
            },
            rationale: revision.origin.rationale.filter(|_| self.library().is_trusted()),
            at: revision.created_at,
        };
        Ok(Review {
            runtime: skill.as_ref().and_then(Skill::runtime),
            limits: skill.as_ref().map(Skill::limits).unwrap_or_default(),
            functions: skill.as_ref().map(|skill| skill.functions().to_vec()).unwrap_or_default(),
            packages: Lock::of(&bundle).unwrap_or_default().packages,
            files: file_diffs(&against.unwrap_or_default(), &bundle, skill.as_ref()),
            docs_html: skill.as_ref().map(|skill| render_docs(&skill.body)).unwrap_or_default(),
            revisions: revisions.into_iter().map(summary).collect(),
            seen_revision,
            flags: flags::flags(&headline, &overrides, is_hook, viewed.stale),
            effective_permissions: effective_permissions(&viewed.permissions, &overrides),
            requested_permissions: self.library().read(|db| requested_permissions(db, &proposal))?,
            can_change: effective_permissions(&viewed.permissions, &overrides).can_change(),
            ask: overrides.ask,
            granted: overrides.granted,
            revoked: overrides.revoked,
            similar: skill
                .as_ref()
                .map(|skill| self.discovery.similar(&self.runner, skill))
                .transpose()?
                .unwrap_or_default(),
            dependents: self.library().dependents(&proposal.skill)?,
            cautions: skill.as_ref().map(|skill| self.cautions(skill)).transpose()?.unwrap_or_default(),
            run: proposal.newest.run,
            can_undo,
            proposal: viewed,
        })
    }

    pub fn mark_seen(&self, id: ProposalId, revision: u32) -> Result<()> {
        self.library()
            .write_unsynced(|tx| Ok(tx.set_seen_revision(id, &self.library().actor().to_string(), revision)?))
    }
}
