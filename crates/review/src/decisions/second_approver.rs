//! A team's rule that nobody approves their own work.

use toolcrib_format::Source;
use toolcrib_library::{Actor, Error, ErrorCode, Result};
use toolcrib_store::ProposalRow;

use crate::Reviews;

impl Reviews {
    /// Refuses if the team has that rule, and the proposal was written in this library.
    pub(super) fn require_second_approver(&self, proposal: &ProposalRow) -> Result<()> {
        let origin = &proposal.newest.origin;
        let is_exempt = matches!(self.library().actor(), Actor::Teammate(_))
            || origin.door == Source::Pack
            || !origin.door.is_shared()
            || proposal.skill.owner().is_some();
        if is_exempt || !self.library().config()?.team_needs_second_person {
            return Ok(());
        }
        match (origin.door, &origin.author_key) {
            (Source::Team | Source::Merge, Some(author)) if *author != self.library().signing_key()?.public() => Ok(()),
            _ => Err(Error::new(ErrorCode::Refused, "the team requires that the approver is not the author")
                .hint("Run `toolcrib sync`, and ask a teammate to review it.")),
        }
    }
}
