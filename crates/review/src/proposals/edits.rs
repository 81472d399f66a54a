//! What a reviewer's edits have made of the files that were proposed.

use std::collections::BTreeSet;

use toolcrib_format::{Bundle, Digest, LOCK_FILE, Permissions, Skill, Source};
use toolcrib_library::{Result, listed};
use toolcrib_store::{Db, ProposalRow};

use super::authors::authors_revision;

/// None are known of files that cannot be read as a skill.
fn permissions_of(proposal: &ProposalRow, bundle: Bundle) -> Permissions {
    Skill::read(proposal.skill.clone(), bundle).map_or_else(|_| Permissions::default(), |skill| skill.permissions())
}

/// The digest of the author's own files, if a reviewer has edited them since and they now differ.
fn edited_digest(db: &Db, proposal: &ProposalRow) -> Result<Option<Digest>> {
    if proposal.newest.number == 1 {
        return Ok(None);
    }
    let revisions = db.revisions(proposal.id)?;
    let Some(own) = authors_revision(&revisions, proposal.newest.number) else { return Ok(None) };
    let is_edited = revisions.iter().any(|later| later.number > own.number && later.origin.door == Source::Reviewer);
    Ok((is_edited && own.digest != proposal.newest.digest).then(|| own.digest.clone()))
}

/// Tells an author, in sentences, how a reviewer changed their proposal. None if no reviewer has.
pub(super) fn describe_edits(db: &Db, proposal: &ProposalRow) -> Result<Option<String>> {
    let Some(own) = edited_digest(db, proposal)? else { return Ok(None) };
    let (before, after) = (db.bundle(&own)?, db.bundle(&proposal.newest.digest)?);
    let paths: BTreeSet<&str> = before.paths().chain(after.paths()).collect();
    let changed: Vec<String> = paths
        .into_iter()
        .filter(|path| *path != LOCK_FILE && before.get(path) != after.get(path))
        .map(str::to_owned)
        .collect();
    let mut said = format!(" A reviewer changed what was proposed, in: {}.", listed(&changed));
    let (asked, given) = (permissions_of(proposal, before), permissions_of(proposal, after));
    for (start, entries) in [("It no longer has", asked.beyond(&given)), ("It now has", given.beyond(&asked))] {
        let entries: Vec<String> = entries.iter().map(ToString::to_string).collect();
        if !entries.is_empty() {
            said += &format!(" {start} these permissions: {}.", listed(&entries));
        }
    }
    Ok(Some(said))
}

/// The permissions of the newest revision that is not a reviewer's edit.
pub(crate) fn requested_permissions(db: &Db, proposal: &ProposalRow) -> Result<Permissions> {
    let revisions = db.revisions(proposal.id)?;
    let requested = revisions.iter().rfind(|revision| revision.origin.door != Source::Reviewer).or(revisions.first());
    let digest = requested.map_or(&proposal.newest.digest, |revision| &revision.digest);
    Ok(permissions_of(proposal, db.bundle(digest)?))
}
