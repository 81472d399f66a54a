//! A reviewer's own edits. They are checked like anyone's, and approving them is a step of its own.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use toolcrib_format::{Bundle, Digest, MANIFEST, Origin, Permissions, Proposal, ProposalId, Skill, Source, document};
use toolcrib_library::{Authority, Error, ErrorCode, Result};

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

impl Reviews {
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
                let mut written = json!(permissions);
                written
                    .as_object_mut()
                    .into_iter()
                    .for_each(|kinds| kinds.retain(|_, value| ![json!([]), json!({}), json!(false)].contains(value)));
                bundle = edit_manifest(&Skill::read(proposal.skill.clone(), bundle)?, |manifest| {
                    manifest.as_object_mut().map(|fields| drop(fields.insert("permissions".to_owned(), written)))
                })?;
            }
            let origin = Origin { door: Source::Reviewer, claimed_safety: None, ..proposal.newest.origin };
            self.file_in(tx, Submission { name: proposal.skill, bundle, origin, base: proposal.newest.base })
        })?;
        self.settled(filed).await
    }
}
