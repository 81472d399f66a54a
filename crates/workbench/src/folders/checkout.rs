//! Brings a skill's folder to its live version, in step with the transaction that changed it. Nobody's edit is lost.

use std::path::{Path, PathBuf};

use toolcrib_format::{AuditAction, Bundle, Digest, SkillName};
use toolcrib_store::Tx;

use super::LOCK;
use super::read::Listing;
use crate::files::{UNFINISHED, read_whole, replace_file};
use crate::{Error, Result, Workbench};

/// Names the checkout that is under way. If its process dies, the next one puts the folder right.
const JOURNAL: &str = "checkout.json";

/// Each file that was touched, with what it held.
#[derive(Default)]
struct Touched(Vec<(PathBuf, Option<Vec<u8>>)>);

/// None removes the file, and the folders that this leaves empty.
pub(crate) fn put(path: &Path, bytes: Option<&[u8]>, root: &Path) -> Result<()> {
    let Some(bytes) = bytes else {
        std::fs::remove_file(path).map_err(Error::at(path))?;
        let _ =
            path.ancestors().skip(1).take_while(|folder| folder.starts_with(root)).try_for_each(std::fs::remove_dir);
        return Ok(());
    };
    // A link is replaced, not written through: it may lead anywhere.
    if let Some(link) = path.ancestors().take_while(|inner| *inner != root).find(|inner| inner.is_symlink()) {
        std::fs::remove_file(link).map_err(Error::at(link))?;
    }
    replace_file(path, bytes, false)
}

fn remove_unfinished(root: &Path) {
    let folders = Listing::of(root).map(|listing| listing.folders).unwrap_or_default();
    for entry in folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
            let _ = put(&entry.path(), None, root);
        }
    }
}

impl Workbench {
    /// `work` answers with the skill whose live version it changed, and the digest that was live before.
    pub(crate) fn write_with_checkout(
        &self,
        work: impl FnOnce(&Tx) -> Result<Option<(SkillName, Option<Digest>)>>,
    ) -> Result<()> {
        let _lock = self.lock_folders()?;
        let (journal, mut touched, mut root) =
            (self.shared.home.lock_path(JOURNAL), Touched::default(), PathBuf::new());
        let mut changed = None;
        let written = self.write(|tx| {
            let Some((skill, before)) = work(tx)? else { return Ok(()) };
            let live = tx.live(&skill)?.map(|live| live.digest);
            std::fs::write(&journal, serde_json::to_vec(&(&skill, &live))?).map_err(Error::at(&journal))?;
            root = self.folder_of(tx, &skill)?;
            self.check_out(tx, changed.insert(skill), before.as_ref(), &mut touched)
        });
        if written.is_err() {
            touched.0.iter().rev().for_each(|(path, bytes)| drop(put(path, bytes.as_deref(), &root)));
        }
        let _ = std::fs::remove_file(journal);
        changed.iter().for_each(|skill| self.mirror_quietly(skill));
        written
    }

    pub(crate) fn lock_folders(&self) -> Result<std::fs::File> {
        let (lock, journal) = (self.shared.home.lock(LOCK)?, self.shared.home.lock_path(JOURNAL));
        if let Ok(bytes) = std::fs::read(&journal) {
            if let Ok((skill, attempted)) = serde_json::from_slice::<(SkillName, Option<Digest>)>(&bytes) {
                let mend = |tx: &Tx| {
                    if tx.live(&skill)?.map(|live| live.digest) == attempted {
                        return Ok(());
                    }
                    remove_unfinished(&self.folder_of(tx, &skill)?);
                    self.check_out(tx, &skill, attempted.as_ref(), &mut Touched::default())
                };
                crate::background::note_failure("mending a half-written folder", self.write(mend));
            }
            std::fs::remove_file(&journal).map_err(Error::at(&journal))?;
        }
        Ok(lock)
    }

    pub(super) fn mend_checkout(&self) -> Result<()> {
        if self.shared.home.lock_path(JOURNAL).exists() { self.lock_folders().map(drop) } else { Ok(()) }
    }

    fn check_out(&self, tx: &Tx, skill: &SkillName, before: Option<&Digest>, touched: &mut Touched) -> Result<()> {
        let bundle = |digest: Option<&Digest>| -> Result<Bundle> {
            Ok(digest.map(|digest| tx.bundle(digest)).transpose()?.unwrap_or_default())
        };
        let (old, new, folder) =
            (bundle(before)?, bundle(tx.live(skill)?.map(|live| live.digest).as_ref())?, self.folder_of(tx, skill)?);
        let displaced = self.home().join("displaced").join(format!("{skill}-{}", toolcrib_store::now()));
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
                self.audit_in(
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
        Ok(tx.set_folder(&self.folder_key(&folder), &new, &stamp.unwrap_or_default())?)
    }

    /// Relative for the library's own folders, so that a home can be moved.
    pub(crate) fn folder_key(&self, folder: &Path) -> String {
        folder.strip_prefix(self.shared.home.skills()).unwrap_or(folder).to_string_lossy().into_owned()
    }
}
