//! Brings a stale proposal up to the live version, by a three-way merge.

use std::collections::BTreeSet;

use toolcrib_format::{Bundle, FeedbackKind, LOCK_FILE, Origin, ProposalId, Source};
use toolcrib_library::{Actor, Result};
use toolcrib_store::Tx;

use super::is_stale;
use crate::lifecycle::apply;
use crate::{Event, Reviews, Submission, next_state, row};

/// The changes from `base` to `ours`, made to `theirs`; or the files in which they conflict.
pub(crate) fn merge_bundles(base: &Bundle, ours: &Bundle, theirs: &Bundle) -> std::result::Result<Bundle, Vec<String>> {
    let (mut merged, mut conflicts) = (Bundle::default(), Vec::new());
    for path in ours.paths().chain(theirs.paths()).collect::<BTreeSet<_>>() {
        let bytes = match (base.get(path), ours.get(path), theirs.get(path)) {
            (base, ours, theirs) if ours == base => Ok(theirs.map(<[u8]>::to_vec)),
            (base, ours, theirs) if theirs == base || theirs == ours => Ok(ours.map(<[u8]>::to_vec)),
            // A lock is made again rather than merged.
            _ if path == LOCK_FILE => Ok(None),
            (Some(base), Some(ours), Some(theirs))
                if [base, ours, theirs].iter().all(|side| str::from_utf8(side).is_ok()) =>
            {
                diffy::merge_bytes(base, ours, theirs).map(Some).map_err(drop)
            }
            _ => Err(()),
        };
        if bytes.and_then(|bytes| bytes.map_or(Ok(()), |bytes| merged.insert(path, bytes).map_err(drop))).is_err() {
            conflicts.push(path.to_owned());
        }
    }
    if conflicts.is_empty() { Ok(merged) } else { Err(conflicts) }
}

impl Reviews {
    /// If the proposal is stale and on its way to a reviewer, leaves it to be checked again, or back with its author.
    pub(crate) fn merge_if_stale(&self, tx: &Tx, id: ProposalId) -> Result<()> {
        let mut proposal = row(tx, id)?;
        if next_state(proposal.state, Event::Rebase).is_none() || !is_stale(tx, &proposal)? {
            return Ok(());
        }
        let (own, live) = (self.acting_as(Actor::Toolcrib), tx.live(&proposal.skill)?);
        let ours = tx.bundle(&proposal.newest.digest)?;
        let merged = match &live {
            Some(live) => merge_bundles(
                &proposal.newest.base.as_ref().map(|base| tx.bundle(base)).transpose()?.unwrap_or_default(),
                &ours,
                &tx.bundle(&live.digest)?,
            ),
            None => Ok(ours.clone()),
        };
        let version = live.as_ref().map(|live| live.version.to_string()).unwrap_or_default();
        let send_back = |message: String| {
            tx.add_feedback(id, &own.feedback(&proposal, FeedbackKind::Conflict, &message))?;
            apply(tx, &proposal, Event::Conflict)
        };
        match merged {
            Err(files) => send_back(format!(
                "It was made against a version that is no longer live, and conflicts with {version} in {}. Start \
                 from {version}, and propose it again.",
                files.join(", ")
            )),
            Ok(merged) if merged == ours => {
                proposal.newest.base = live.map(|live| live.digest);
                proposal.newest.headline.new_tool = proposal.newest.base.is_none();
                tx.update_revision(id, &proposal.newest)?;
                apply(tx, &proposal, Event::Rebase)
            }
            Ok(bundle) => {
                let origin = Origin { door: Source::Merge, ..proposal.newest.origin.clone() };
                match own.file_in(tx, Submission { name: proposal.skill.clone(), bundle, origin, base: None })? == id {
                    true => Ok(()),
                    false => send_back(format!(
                        "Merged with {version}, which is now live, it holds nothing that was not already decided."
                    )),
                }
            }
        }
    }
}
