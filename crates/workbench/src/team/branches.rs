//! Sends what is new here as branches, for review in pull requests.
//!
//! The main branch is protected, and holds only skills. All that is signed lies on another branch, which needs no
//! protection, because nothing there counts without a trusted signature.

use std::collections::BTreeMap;
use std::path::Path;

use toolcrib_format::document::clip;
use toolcrib_format::invisible::revealed;
use toolcrib_format::{Digest, Origin, SkillName};
use toolcrib_library::{ItemOutcome, Purpose, Repository, Result, read_folder, without_branch};
use toolcrib_store::notes::{SentBranch, TEAM_BRANCHES};

use super::SyncAttempt;
use super::archive::write_pins;
use super::repository::write_files;

/// A version that the team does not have: a pending proposal, or one that was approved here.
pub(super) struct ForReview {
    pub digest: Digest,
    pub origin: Origin,
}

/// The address of the branch that holds the signed versions of what is merged into `main`.
pub(super) fn signed_url(url: &str, main: &str) -> String {
    format!("{}#toolcrib/signed/{main}", without_branch(url))
}

/// `author` is git's `Name <email>`.
fn branch_name(author: &str, skill: &SkillName, digest: &Digest) -> String {
    let name = author.split('<').next().unwrap_or_default().to_lowercase();
    let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let person = if words.is_empty() { "member".to_owned() } else { words.join("-") };
    format!("toolcrib/proposals/{person}/{skill}-{}", digest.short())
}

/// A git host makes the pull request's text of this, so an agent's words are indented as code, and close or mention nothing.
fn commit_message(skill: &SkillName, is_new: bool, origin: &Origin) -> String {
    let mut message = format!("{} {skill}\n", if is_new { "Add" } else { "Change" });
    let facts = [
        ("Written by", Some(&origin.agent)),
        ("Asked for", origin.request.as_ref()),
        ("Because", origin.rationale.as_ref()),
    ];
    for (label, text) in facts {
        if let Some(text) = text.filter(|text| !text.is_empty()) {
            message += &format!("\n{label}:\n\n    {}\n", revealed(&clip(text, 2000)).replace('\n', "\n    "));
        }
    }
    message
}

impl SyncAttempt<'_> {
    /// Pushes each version that waits for review and has not been sent. `copy` is the folder to work in.
    pub(super) async fn send_branches(&self, url: &str, copy: &Path) -> Result<Vec<ItemOutcome>> {
        let Some(for_review) = &self.for_review else { return Ok(Vec::new()) };
        let library = self.reviews.library();
        let mut sent: BTreeMap<_, _> = library.read(|db| Ok(db.note(TEAM_BRANCHES)?))?.unwrap_or_default();
        sent.retain(|_, branch| branch.remote == url);
        let mut outcomes = Vec::new();
        for (name, version) in for_review {
            let base = self.folder(name).ok().flatten().map(|bundle| bundle.digest());
            let earlier = sent.get(name);
            if earlier.is_some_and(|earlier| earlier.digest == version.digest) {
                continue;
            }
            // Once the team's version has moved, the earlier branch was merged or is out of date.
            let open = earlier.filter(|earlier| earlier.base == base).map(|earlier| earlier.branch.clone());
            match self.send_branch(url, copy, name, version, open).await {
                Ok(Some(branch)) => {
                    outcomes
                        .push(ItemOutcome::of(name.to_string(), Ok(format!("sent for review as the branch {branch}"))));
                    let digest = version.digest.clone();
                    sent.insert(name.clone(), SentBranch { remote: url.to_owned(), branch, digest, base });
                    library.write(|tx| Ok(tx.set_note(TEAM_BRANCHES, &sent)?))?;
                }
                Ok(None) => {}
                Err(error) => outcomes.push(ItemOutcome::of(name.to_string(), Err(error))),
            }
        }
        Ok(outcomes)
    }

    /// Adds a commit to the branch `open` if that is still there, or else starts one. None if the main branch has these files.
    async fn send_branch(
        &self,
        url: &str,
        copy: &Path,
        name: &SkillName,
        version: &ForReview,
        open: Option<String>,
    ) -> Result<Option<String>> {
        let (library, repository) = (self.reviews.library(), Repository(copy));
        let bundle = library.read(|db| Ok(db.bundle(&version.digest)?))?;
        let folder = copy.join("skills").join(name.as_str());
        repository.mirror(url, Purpose::Publishing).await?;
        if read_folder(&folder).is_ok_and(|merged| merged == bundle) {
            return Ok(None);
        }
        let message = commit_message(name, !folder.exists(), &version.origin);
        let author = repository.author().await?;
        let branch = open.unwrap_or_else(|| branch_name(&author, name, &version.digest));
        if repository.has_branch(url, &branch).await? {
            repository.mirror(&format!("{}#{branch}", without_branch(url)), Purpose::Publishing).await?;
        }
        write_files(&folder, Some(&bundle))?;
        write_pins(copy, library, &bundle)?;
        repository.publish(url, &branch, &message, Some(&author)).await?;
        Ok(Some(branch))
    }
}

#[test]
fn a_branch_is_named_for_its_author_in_any_script() {
    let (skill, digest) = (SkillName::parse("memos").unwrap(), Digest::of(b""));
    for (author, person) in
        [("Build Bot <b@localhost>", "build-bot"), ("試験 <t@localhost>", "試験"), ("~^: <x@y>", "member")]
    {
        assert_eq!(
            branch_name(author, &skill, &digest),
            format!("toolcrib/proposals/{person}/memos-{}", digest.short())
        );
    }
}
