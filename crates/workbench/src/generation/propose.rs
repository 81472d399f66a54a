//! Proposes a spec, with a template's or the model's code if it has none. Past here there are only bundles.

use std::path::Path;

use toolcrib_format::{Proposal, ProposalId, ProposalState, Source, Spec};
use toolcrib_library::{Error, ErrorCode, Result};
use toolcrib_review::{Submission, read_spec};

use crate::Generator;

impl Generator {
    /// Files a skill's folder or a spec's file, and waits for its checks.
    pub async fn propose_path(&self, path: &Path) -> Result<Proposal> {
        self.propose(read_spec(&self.library().typed_path(path))?).await
    }

    /// A spec with no code gets a template's or the model's, if there is one to be had.
    pub async fn propose(&self, spec: Spec) -> Result<Proposal> {
        let proposal = self.reviews.settled(self.file_spec(spec).await?).await?;
        let is_for_the_model =
            proposal.state == ProposalState::NeedsCode && proposal.origin.door == Source::Spec && self.may_use_model();
        let waits = |error: Error| Error {
            hint: Some(
                format!("{} Proposal {} waits for its code.", error.hint.as_deref().unwrap_or_default(), proposal.id)
                    .trim()
                    .to_owned(),
            ),
            ..error
        };
        if is_for_the_model { Box::pin(self.generate(proposal.id)).await.map_err(waits) } else { Ok(proposal) }
    }

    pub(crate) async fn file_spec(&self, spec: Spec) -> Result<ProposalId> {
        let Spec { name, bundle, origin, base_version, .. } = Box::pin(self.with_template(spec)).await?;
        let base = base_version.map(|wanted| {
            let known =
                self.library().read(|db| Ok(db.versions(&name)?))?.into_iter().find(|known| known.version == wanted);
            known.map(|known| known.digest).ok_or_else(|| {
                Error::new(ErrorCode::InvalidInput, format!("`base_version`: {name} has no version {wanted}"))
            })
        });
        self.reviews.file(Submission { base: base.transpose()?, name, bundle, origin })
    }
}
