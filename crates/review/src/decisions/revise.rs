//! A reviewer's own edits. They are checked like anyone's, and approving them is a step of its own.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use toolcrib_format::{
    Bundle, Digest, MANIFEST, Origin, Permissions, Proposal, ProposalId, ProposalState, Skill, Source, document,
};
use toolcrib_library::{Authority, Error, ErrorCode, Result};
use toolcrib_store::ProposalRow;

use crate::proposals::edits::requested_permissions;
use crate::{Event, Reviews, Submission, check_digest, check_event, row};

/// Rewrites `tool.yaml`, and writes one first for a skill whose functions were inferred.
pub(super) fn edit_manifest(skill: &Skill, edit: impl FnOnce(&mut Value) -> Option<()>) -> Result<Bundle> {
    let inferred = skill.manifest.as_ref().map(|manifest| manifest.to_yaml()).unwrap_or_default();
    let mut manifest = document::parse(skill.bundle.get(MANIFEST).unwrap_or(inferred.as_bytes()))?;
    manifest
        .is_object()
        .then(|| edit(&mut manifest))
        .flatten()
        .ok_or_else(|| Error::new(ErrorCode::Refused, "its manifest has no place for that"))?;
    let mut bundle = skill.bundle.clone();
    bundle.insert(MANIFEST, document::to_yaml(&manifest).into_bytes())?;
    Ok(bundle)
}

/// Refuses a permission that neither the author's request nor the files as they are now allow.
fn check_narrower(wanted: &Permissions, requested: &Permissions, current: &Permissions) -> Result<()> {
    match wanted.entries().into_iter().find(|entry| !requested.includes(entry) && !current.includes(entry)) {
        None => Ok(()),
        Some(wider) => Err(Error::new(ErrorCode::Refused, format!("the proposal does not ask for {wider}"))
            .hint("Narrowing only takes away. To add a permission, edit tool.yaml, or grant it after approval.")),
    }
}

/// The refusal of an edit whose files are those of `known`, a proposal that was decided.
fn repeat_refusal(known: &ProposalRow) -> Error {
    let what = match known.state {
        ProposalState::Rejected => format!("proposal {}, which was rejected", known.id),
        _ => "the live version".to_owned(),
    };
    Error::new(ErrorCode::Refused, format!("this is {what}, so nothing was saved"))
        .hint("To keep things as they are, reject the proposal.")
}

impl Reviews {
    /// Files changed `files`, or `permissions` no wider than were asked for, as the next revision.
    pub async fn revise(
        &self,
        _: &Authority,
        id: ProposalId,
        digest: &Digest,
        files: BTreeMap<String, String>,
        permissions: Option<Permissions>,
    ) -> Result<Proposal> {
        let filed = self.library().write(|tx| {
            let proposal = row(tx, id)?;
            check_digest(&proposal, Some(digest))?;
            check_event(&proposal, Event::Revise)?;
            let mut bundle = tx.bundle(&proposal.newest.digest)?;
            files.into_iter().try_for_each(|(path, text)| bundle.insert(&path, text.into_bytes()))?;
            if let Some(permissions) = permissions {
                let skill = Skill::read(proposal.skill.clone(), bundle)?;
                check_narrower(&permissions, &requested_permissions(tx, &proposal)?, &skill.permissions())?;
                let mut written = json!(permissions);
                written
                    .as_object_mut()
                    .into_iter()
                    .for_each(|kinds| kinds.retain(|_, value| ![json!([]), json!({}), json!(false)].contains(value)));
                bundle = edit_manifest(&skill, |manifest| {
                    manifest.as_object_mut().map(|fields| drop(fields.insert("permissions".to_owned(), written)))
                })?;
            }
            let number = proposal.newest.number;
            let origin = Origin { door: Source::Reviewer, claimed_safety: None, ..proposal.newest.origin };
            let filed =
                self.file_in(tx, Submission { name: proposal.skill, bundle, origin, base: proposal.newest.base })?;
            let now = row(tx, filed)?;
            if filed != id {
                return Err(repeat_refusal(&now));
            }
            if now.newest.number == number {
                return Err(Error::new(ErrorCode::Refused, "that changes nothing, so nothing was saved"));
            }
            Ok(filed)
        })?;
        self.settled(filed).await
    }
}
