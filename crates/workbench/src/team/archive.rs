//! The repository's copy of each approved version. It outlasts what is written over `skills/`, and holds the libraries that tools are pinned to.

use std::path::{Path, PathBuf};

use toolcrib_format::{Bundle, Digest, Lock, SkillName};
use toolcrib_library::{Library, Result, read_folder};
use toolcrib_review::Reviews;

use super::SyncAttempt;
use super::repository::{Approval, short, write_files};

pub(crate) const VERSIONS: &str = "versions";

/// The library versions that `bundle` needs and `find` has, each after those that it needs itself.
pub(crate) fn pins(bundle: &Bundle, find: impl Fn(&SkillName, &Digest) -> Option<Bundle>) -> Vec<(SkillName, Bundle)> {
    let pinned = |bundle: &Bundle| Lock::of(bundle).unwrap_or_default().libraries;
    let (mut left, mut found) = (Vec::from_iter(pinned(bundle)), Vec::new());
    while let Some((name, digest)) = left.pop() {
        if let Some(files) = find(&name, &digest) {
            left.extend(pinned(&files));
            found.push((name, files));
        }
    }
    found.reverse();
    found
}

fn version_folder(root: &Path, name: &SkillName, digest: &Digest) -> PathBuf {
    root.join(VERSIONS).join(name.as_str()).join(short(digest.as_str()))
}

/// The files with that digest, if the repository at `root` has them.
pub(crate) fn read_version(root: &Path, name: &SkillName, digest: &Digest) -> Option<Bundle> {
    read_folder(&version_folder(root, name, digest)).ok().filter(|files| files.digest() == *digest)
}

pub(super) fn write_version(root: &Path, name: &SkillName, files: &Bundle) -> Result<()> {
    write_files(&version_folder(root, name, &files.digest()), Some(files))
}

/// Writes the versions of `library`'s skills that `bundle` is pinned to.
pub(super) fn write_pins(root: &Path, library: &Library, bundle: &Bundle) -> Result<()> {
    let pinned = pins(bundle, |_, digest| library.read(|db| Ok(db.bundle(digest)?)).ok());
    pinned.iter().try_for_each(|(name, files)| write_version(root, name, files))
}

impl SyncAttempt<'_> {
    pub(super) fn kept(&self, name: &SkillName, digest: &Digest) -> Option<Bundle> {
        read_version(&self.root, name, digest)
    }

    pub(super) fn keep(&self, name: &SkillName, bundle: &Bundle) -> Result<()> {
        write_pins(&self.root, self.reviews.library(), bundle)?;
        write_version(&self.root, name, bundle)
    }

    /// An approval covers the lock, and so the library versions in it. Each joins its library's history, whose live version stays.
    pub(super) async fn adopt_pins(&self, member: &Reviews, word: &Approval, bundle: &Bundle) -> Result<()> {
        let needed = pins(bundle, |name, digest| self.kept(name, digest));
        for (skill, files) in needed {
            let digest = files.digest();
            let (versions, live) = self.reviews.library().read(|db| Ok((db.versions(&skill)?, db.live(&skill)?)))?;
            let is_new = versions.iter().all(|known| known.digest != digest);
            let Some(live) = live.filter(|_| is_new) else { continue };
            let pinned = Approval { skill: skill.clone(), digest, ..word.clone() };
            self.adopt(member, &pinned, files).await?;
            member.rollback(self.authority, skill.as_str(), live.version).await?;
        }
        Ok(())
    }
}
