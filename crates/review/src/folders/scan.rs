//! Files the edits in watched folders as proposals.

use std::path::{Path, PathBuf};
use std::time::Duration;
use toolcrib_library::skill_file;

use toolcrib_format::{
    Bundle, FeedbackKind, LOCK_FILE, NoticeKind, Origin, ProposalId, ProposalState, Skill, SkillName, Source,
};
use toolcrib_library::{Actor, Error, ErrorCode, Listing, PolicyRule, Result};
use toolcrib_store::{ProposalRow, Revision, Tx, notes};

use crate::proposals::merge::merge_bundles;
use crate::{FolderWatcher, Submission, open_row};

/// A folder is read once it has been left alone for this long, so that one save is one revision.
pub(super) const QUIET: Duration = Duration::from_millis(200);

fn without_lock(mut bundle: Bundle) -> Bundle {
    bundle.remove(LOCK_FILE);
    bundle
}

impl FolderWatcher {
    /// `skills/`, the folders that the user marked as their own, and each profile's skills.
    pub(crate) fn watched_roots(&self) -> Vec<PathBuf> {
        let of_profiles = self
            .reviews
            .library()
            .profile_names()
            .into_iter()
            .map(|name| self.reviews.library().own_skills_folder(name.as_str()))
            .filter(|folder| folder.is_dir());
        [
            vec![self.reviews.library().home().skills()],
            self.reviews.library().own_folders().unwrap_or_default(),
            of_profiles.collect(),
        ]
        .concat()
    }

    pub fn skill_folders(&self) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for (index, root) in self.watched_roots().into_iter().enumerate() {
            let inner = root
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
            let inner = inner
                .filter(|entry| !Bundle::ignores(&entry.file_name().to_string_lossy()))
                .map(|entry| entry.path())
                .filter(|path| path.is_dir());
            if index > 0 && skill_file(&root).is_some() { folders.push(root.clone()) } else { folders.extend(inner) }
        }
        folders.sort();
        folders.dedup();
        folders
    }

    pub async fn scan_folders(&self) -> Result<()> {
        let watcher = self.clone();
        let find = move || {
            watcher.reviews.repair_checkout()?;
            let stamps = watcher.reviews.library().read(|db| Ok(db.folder_stamps()?))?;
            let failures = watcher.reviews.library().read(|db| Ok(db.note(notes::FAILURES)?))?.unwrap_or_default();
            let unchanged = |folder: &PathBuf| {
                // One that was put back as it was is looked at too, which ends its notice.
                failures.iter().all(|failure| Path::new(&failure.subject) != folder.as_path())
                    && Listing::of(folder).is_ok_and(|listing| {
                        stamps.get(&watcher.reviews.library().folder_key(folder)) == Some(&listing.stamp())
                    })
            };
            Ok::<Vec<PathBuf>, Error>(watcher.skill_folders().into_iter().filter(|folder| !unchanged(folder)).collect())
        };
        for folder in tokio::task::spawn_blocking(find).await?? {
            self.scan(&folder).await;
        }
        Ok(())
    }

    pub(crate) async fn scan(&self, folder: &Path) {
        let scanned = async {
            let Some(id) = self.file_when_quiet(folder).await? else { return Ok(()) };
            self.reviews.settle(id).await?;
            self.approve_if_own(id, folder)
        };
        let failure = scanned.await.err();
        self.reviews.library().note_outcome(NoticeKind::Folder, &folder.to_string_lossy(), failure.as_ref());
    }

    async fn file_when_quiet(&self, folder: &Path) -> Result<Option<ProposalId>> {
        for _ in 0..25 {
            if skill_file(folder).is_none() {
                break;
            }
            {
                let _lock = self.reviews.lock_folders()?;
                let listing = Listing::of(folder)?;
                let stamp = listing.stamp();
                if self
                    .reviews
                    .library()
                    .read(|db| Ok(db.folder(&self.reviews.library().folder_key(folder))?))?
                    .is_some_and(|known| known.stamp == stamp)
                {
                    break;
                }
                if listing.quiet_for() >= QUIET
                    && let bundle = listing.read()
                    && Listing::of(folder)?.stamp() == stamp
                {
                    return self.reviews.library().write(|tx| self.file_edit(tx, folder, bundle?, &stamp));
                }
            }
            tokio::time::sleep(QUIET).await;
        }
        Ok(None)
    }

    fn file_edit(&self, tx: &Tx, folder: &Path, bundle: Bundle, stamp: &str) -> Result<Option<ProposalId>> {
        let mut bundle = self.reviews.library().secret_values()?.removed_from(bundle)?;
        let key = self.reviews.library().folder_key(folder);
        let last_seen = tx.folder(&key)?.map(|known| tx.bundle(&known.digest)).transpose()?;
        tx.set_folder(&key, &bundle, stamp)?;
        if last_seen.as_ref() == Some(&bundle) {
            return Ok(None);
        }
        let mut name = Skill::name_of(&bundle, &folder.file_name().unwrap_or_default().to_string_lossy())?;
        if let Some(profile) = self
            .reviews
            .library()
            .profile_names()
            .iter()
            .find(|profile| folder.starts_with(self.reviews.library().own_skills_folder(profile.as_str())))
        {
            name = name.owned_by(profile)?;
        }
        match self.reviews.library().folder_of(tx, &name)? {
            home if !home.exists() || self.is_own(folder) => tx.set_skill_folder(&name, &key)?,
            home if home == folder => {}
            home => {
                let message =
                    format!("this folder is ignored: its SKILL.md names {name}, whose folder is {}", home.display());
                return Err(Error::new(ErrorCode::Refused, message).hint("Give it a name of its own."));
            }
        }
        let open = open_row(tx, &name)?;
        let live = tx.live(&name)?.map(|live| tx.bundle(&live.digest)).transpose()?;
        if live.is_some_and(|live| {
            live == bundle || bundle.get(LOCK_FILE).is_none() && last_seen.is_none() && without_lock(live) == bundle
        }) {
            return self.withdraw_edits(tx, &name);
        }
        let mut origin = Origin { door: Source::Watcher, agent: "folder edit".to_owned(), ..Origin::default() };
        // Someone else's revision is waiting. The edit joins it where it can, unless that one is unwritten or broken.
        let is_usable = |open: &&ProposalRow| match open.state {
            ProposalState::Failed => open.newest.origin.door == Source::Watcher,
            state => state != ProposalState::NeedsCode,
        };
        if let Some((open, last_seen)) = open.as_ref().filter(is_usable).zip(last_seen)
            && let Some(theirs) = newest_by_another(tx, open.id)?
        {
            match merge_bundles(&last_seen, &bundle, &tx.bundle(&open.newest.digest)?) {
                Ok(merged) if without_lock(merged.clone()) == without_lock(bundle.clone()) => {}
                Ok(merged) => {
                    bundle = merged;
                    origin.rationale = Some(format!("This also holds what {} proposed.", theirs.origin.agent));
                }
                Err(files) => {
                    let said = format!(
                        "An edit in the tool's folder replaced this revision, since both changed {}.",
                        files.join(", ")
                    );
                    tx.add_feedback(open.id, &self.reviews.feedback(open, FeedbackKind::Conflict, &said))?;
                }
            }
        }
        Skill::inherit_history(&bundle, &mut origin);
        self.reviews.file_in(tx, Submission { name, bundle, origin, base: None }).map(Some)
    }

    /// Puts back the revision that the edits had joined or replaced, if there was one.
    fn withdraw_edits(&self, tx: &Tx, name: &SkillName) -> Result<Option<ProposalId>> {
        let Some(open) = open_row(tx, name)?.filter(|open| open.newest.origin.door == Source::Watcher) else {
            return Ok(None);
        };
        if let Some(Revision { digest, origin, base, .. }) = newest_by_another(tx, open.id)? {
            return self
                .reviews
                .file_in(tx, Submission { name: name.clone(), bundle: tx.bundle(&digest)?, origin, base })
                .map(Some);
        }
        self.reviews.withdraw(tx, &open, "The folder holds the live version again.").map(|()| None)
    }

    fn is_own(&self, folder: &Path) -> bool {
        self.reviews.library().own_folders().unwrap_or_default().iter().any(|own| folder.starts_with(own))
    }

    /// Only for exactly what that folder holds, and never for native code or code that sees a secret.
    fn approve_if_own(&self, id: ProposalId, folder: &Path) -> Result<()> {
        if !self.is_own(folder) {
            return Ok(());
        }
        let proposal = self.reviews.proposal(id)?;
        let is_the_folder = without_lock(self.reviews.library().read(|db| Ok(db.bundle(&proposal.digest)?))?)
            == without_lock(Listing::of(folder)?.read()?);
        if proposal.state == ProposalState::Pending
            && is_the_folder
            && !proposal.permissions.native
            && proposal.permissions.reveal.is_empty()
        {
            let reason = format!("{} is marked as the user's own, and the checks passed", folder.display());
            self.reviews.acting_as(Actor::Policy(PolicyRule::OwnFolder)).make_live(
                id,
                Some(&proposal.digest),
                &reason,
                None,
            )?;
        }
        Ok(())
    }
}

/// The newest revision that did not come from a watched folder.
fn newest_by_another(tx: &Tx, id: ProposalId) -> Result<Option<Revision>> {
    Ok(tx.revisions(id)?.into_iter().rfind(|revision| revision.origin.door != Source::Watcher))
}
