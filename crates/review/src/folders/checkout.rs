//! Brings a skill's folder to its live version, in step with the transaction that changed it. Nobody's edit is lost.

use std::path::{Path, PathBuf};

use toolcrib_format::{AuditAction, Bundle, Digest, Notice, NoticeKind, SkillName};
use toolcrib_library::{
    Error, FOLDERS_LOCK, Listing, Result, UNFINISHED, log_failure, put, read_whole, replace_file, replace_notice,
};
use toolcrib_store::Tx;

use crate::Reviews;

/// Names the checkout that is under way. If its process dies, the next one puts the folder right.
const JOURNAL: &str = "checkout.json";

/// Each file that was touched, with what it held.
#[derive(Default)]
struct Touched(Vec<(PathBuf, Option<Vec<u8>>)>);

fn remove_unfinished(root: &Path) {
    let folders = Listing::of(root).map(|listing| listing.folders).unwrap_or_default();
    for entry in folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
            let _ = put(&entry.path(), None, root);
        }
    }
}

impl Reviews {
    /// `work` answers with the skill whose live version it changed, and the digest that was live before.
    pub(crate) fn write_with_checkout(
        &self,
        work: impl FnOnce(&Tx) -> Result<Option<(SkillName, Option<Digest>)>>,
    ) -> Result<()> {
        let _lock = self.lock_folders()?;
        let (journal, mut touched, mut root) =
            (self.library().home().lock_path(JOURNAL), Touched::default(), PathBuf::new());
        let mut changed = None;
        let written = self.library().write(|tx| {
            let Some((skill, before)) = work(tx)? else { return Ok(()) };
            let live = tx.live(&skill)?.map(|live| live.digest);
            std::fs::write(&journal, serde_json::to_vec(&(&skill, &live))?).map_err(Error::at(&journal))?;
            root = self.library().folder_of(tx, &skill)?;
            self.check_out(tx, changed.insert(skill), before.as_ref(), &mut touched)
        });
        if written.is_err() {
            touched.0.iter().rev().for_each(|(path, bytes)| drop(put(path, bytes.as_deref(), &root)));
        }
        let _ = std::fs::remove_file(journal);
        changed.iter().for_each(|skill| self.library().mirror_or_log(skill));
        written
    }

    pub fn lock_folders(&self) -> Result<std::fs::File> {
        let (lock, journal) = (self.library().home().lock(FOLDERS_LOCK)?, self.library().home().lock_path(JOURNAL));
        if let Ok(bytes) = std::fs::read(&journal) {
            if let Ok((skill, attempted)) = serde_json::from_slice::<(SkillName, Option<Digest>)>(&bytes) {
                let mend = |tx: &Tx| {
                    if tx.live(&skill)?.map(|live| live.digest) == attempted {
                        return Ok(());
                    }
                    remove_unfinished(&self.library().folder_of(tx, &skill)?);
                    self.check_out(tx, &skill, attempted.as_ref(), &mut Touched::default())
                };
                log_failure("mending a half-written folder", self.library().write(mend));
            }
            std::fs::remove_file(&journal).map_err(Error::at(&journal))?;
        }
        Ok(lock)
    }

    pub(crate) fn repair_checkout(&self) -> Result<()> {
        if self.library().home().lock_path(JOURNAL).exists() { self.lock_folders().map(drop) } else { Ok(()) }
    }

    fn check_out(&self, tx: &Tx, skill: &SkillName, before: Option<&Digest>, touched: &mut Touched) -> Result<()> {
        let bundle = |digest: Option<&Digest>| -> Result<Bundle> {
            Ok(digest.map(|digest| tx.bundle(digest)).transpose()?.unwrap_or_default())
        };
        let (old, new, folder) = (
            bundle(before)?,
            bundle(tx.live(skill)?.map(|live| live.digest).as_ref())?,
            self.library().folder_of(tx, skill)?,
        );
        let displaced =
            self.library().home().path().join("displaced").join(format!("{skill}-{}", toolcrib_store::now()));
        for name in old.paths().filter(|name| new.get(name).is_none()).chain(new.paths()) {
            let path = folder.join(name);
            let there = path.is_file().then(|| read_whole(&path)).transpose().map_err(Error::at(&path))?;
            let by_hand = there.as_deref().filter(|there| Some(*there) != old.get(name));
            if there.as_deref() == new.get(name) || by_hand.is_some() && new.get(name).is_none() {
                continue;
            }
            if let Some(edit) = by_hand {
                replace_file(&displaced.join(name), edit, false)?;
                let kept = displaced.join(name).display().to_string();
                tracing::warn!("{} had an edit that was never approved. It is now at {kept}", path.display());
                let message =
                    format!("This edit of {} was never approved. Take what you need, and delete it.", path.display());
                let notice = Notice { kind: NoticeKind::Folder, subject: kept.clone(), message };
                replace_notice(tx, NoticeKind::Folder, &kept, Some(notice))?;
                self.library().audit_in(
                    tx,
                    AuditAction::Displace,
                    skill.as_str(),
                    serde_json::json!({"file": name, "kept_at": kept}),
                )?;
            }
            put(&path, new.get(name), &folder)?;
            touched.0.push((path, there));
        }
        // With no stamp the folder is read again, so a file that was added by hand becomes a proposal.
        let stamp = Listing::of(&folder)
            .ok()
            .filter(|listing| listing.read().is_ok_and(|there| there == new))
            .map(|listing| listing.stamp());
        Ok(tx.set_folder(&self.library().folder_key(&folder), &new, &stamp.unwrap_or_default())?)
    }
}
