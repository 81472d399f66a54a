//! The job that runs on a merge: it checks what the main branch holds, and signs it onto the branch that members sync with.

use std::path::Path;

use toolcrib_format::{Bundle, Origin, SkillName, Spec};
use toolcrib_library::{Authority, Error, ErrorCode, ItemOutcome, Purpose, Repository, Result, SigningKey};
use toolcrib_system::RealPath;

use super::archive::{pins, read_version, write_version};
use super::branches::signed_url;
use super::repository::{Approval, approvals, names, write_approval, write_files};
use super::{ATTEMPTS, TeamSync, lost_the_race, write_team_file};
use crate::import::failure;
use crate::tree_check::skills::{SkillTree, TreeSkill};
use crate::tree_check::{SkillChange, compare};

/// The copy of the signed branch. Anyone may have pushed to it, so only what `key` signed is believed.
struct SignedBranch<'a> {
    root: &'a Path,
    key: &'a SigningKey,
}

impl SignedBranch<'_> {
    /// The version of a skill that this key has approved, unless it has withdrawn it.
    fn approved(&self, name: &SkillName) -> Option<Bundle> {
        let (word, _) = approvals(self.root, name).into_iter().find(|(_, key)| *key == self.key.public())?;
        read_version(self.root, name, &word.digest).filter(|_| word.enabled)
    }

    fn tree(&self) -> SkillTree {
        let skills = names(&self.root.join("approvals")).into_iter().filter_map(|name| {
            let (path, bundle) = (name.as_str().into(), self.approved(&name)?);
            let origin = Origin::default();
            let spec = Spec { name, bundle, origin, base_version: None, template: None, expression: None };
            Some(TreeSkill::new(path, Ok(spec)))
        });
        SkillTree::new(skills.collect(), Some(self.root.to_owned()))
    }

    fn sign(&self, name: &SkillName, bundle: &Bundle, enabled: bool) -> Result<()> {
        // A word by a key that nobody trusts could claim any time, so only this key's own moves the clock.
        let own = approvals(self.root, name).into_iter().filter(|(_, key)| *key == self.key.public());
        let at = own.map(|(word, _)| word.at.saturating_add(1)).fold(toolcrib_store::now(), i64::max);
        write_files(&self.root.join("skills").join(name.as_str()), Some(bundle))?;
        write_version(self.root, name, bundle)?;
        let agent = "a pull request".to_owned();
        let word = Approval { skill: name.clone(), digest: bundle.digest(), enabled, at, author_key: None, agent };
        write_approval(self.root, self.key, &word)
    }
}

/// The skills of the main branch, but for those that a member withdrew there before the team used pull requests.
fn merged_skills(main: &Path) -> Result<SkillTree> {
    let mut tree = SkillTree::read(&main.join("skills"))?;
    tree.skills.retain(|skill| {
        let Ok(spec) = &skill.spec else { return true };
        let last = approvals(main, &spec.name).into_iter().map(|(word, _)| word).max_by_key(|word| word.at);
        !last.is_some_and(|word| !word.enabled && word.digest == spec.bundle.digest())
    });
    Ok(tree)
}

async fn sign_changes(merged: &SkillTree, branch: &SignedBranch<'_>) -> Result<Vec<ItemOutcome>> {
    let mut outcomes = Vec::new();
    for skill in compare(&branch.tree(), merged, None).await?.skills {
        let signed = SkillName::parse(&skill.name).map_err(Error::from).and_then(|name| {
            if skill.change == SkillChange::Removed {
                branch.approved(&name).iter().try_for_each(|bundle| branch.sign(&name, bundle, false))?;
                return Ok("withdrawn, since it was removed".to_owned());
            }
            let Some(bundle) = &skill.passed else {
                let why = failure(&skill.evidence).unwrap_or_else(|| "it has no code".to_owned());
                return Err(Error::new(ErrorCode::Refused, format!("not signed. {why}")));
            };
            for (library, files) in pins(bundle, |name, digest| merged.version(name, digest)) {
                write_version(branch.root, &library, &files)?;
            }
            branch.sign(&name, bundle, true)?;
            Ok(format!("signed, with the digest {}", bundle.digest().short()))
        });
        outcomes.push(ItemOutcome::of(skill.name, signed));
    }
    Ok(outcomes)
}

impl TeamSync {
    /// Signs, with this library's key, each skill on the main branch of `remote` that has changed and passes its checks,
    /// and withdraws those that are gone. It reads the remote's own branch, and so never signs what was not merged.
    pub async fn sign_merged(&self, _: &Authority, remote: &str) -> Result<Vec<ItemOutcome>> {
        let url = self.library().typed_remote(remote)?;
        let (key, scratch) = (self.library().signing_key()?, tempfile::tempdir()?);
        let folder = scratch.path().real_path()?;
        let (main, root) = (folder.join("main"), folder.join("signed"));
        let mut attempt = 0;
        loop {
            attempt += 1;
            let signed_url = signed_url(&url, &Repository(&main).mirror(&url, Purpose::Reading).await?);
            let branch = Repository(&root).mirror(&signed_url, Purpose::Publishing).await?;
            if !root.join(super::TEAM_FILE).exists() {
                write_team_file(&root, false)?;
            }
            let outcomes = sign_changes(&merged_skills(&main)?, &SignedBranch { root: &root, key: &key }).await?;
            match Repository(&root).publish(&url, &branch, "Sign what was merged", None).await {
                Err(error) if attempt < ATTEMPTS && lost_the_race(&error) => {}
                published => return published.map(|_| outcomes),
            }
        }
    }
}
