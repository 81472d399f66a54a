//! What a team's repository holds. Each member writes only files named by their own key, beside the skills.
//!
//! ```text
//! team.json                      the format, and the team's rule
//! skills/NAME/                   the newest version
//! versions/NAME/DIGEST/          each version that was signed
//! approvals/NAME/KEY.json        a member's last word on it
//! proposals/NAME/KEY.json, KEY/  what waits for review, and its files
//! feedback/NAME/ID.json          what a reviewer said of one
//! ```

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toolcrib_format::{Bundle, Digest, Feedback, Millis, Origin, SkillName};
use toolcrib_library::{Error, Result, Signed, SigningKey, read_bounded, replace_file, write_bundle};

const MAX_STATEMENT: usize = 1 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename = "approval")]
pub(super) struct Approval {
    pub skill: SkillName,
    pub digest: Digest,
    /// False for a withdrawal.
    pub enabled: bool,
    /// Later than each word that its signer knew of, so that an old one cannot be played again.
    pub at: Millis,
    /// The key of the library that it was written in. Null for a pack's skill.
    pub author_key: Option<String>,
    pub agent: String,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename = "proposal")]
pub(super) struct Offer {
    pub skill: SkillName,
    pub digest: Digest,
    pub base: Option<Digest>,
    pub origin: Origin,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename = "feedback")]
pub(super) struct Remark {
    pub skill: SkillName,
    pub digest: Digest,
    pub feedback: Feedback,
}

fn inner(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(|path| !path.is_symlink()).collect();
    paths.sort();
    paths
}

/// The skills that have a folder in this part of the repository.
pub(super) fn names(folder: &Path) -> Vec<SkillName> {
    let name = |path: PathBuf| {
        SkillName::parse(path.file_name()?.to_str()?)
            .ok()
            .filter(|name| path.ends_with(name.as_str()) && name.owner().is_none())
    };
    inner(folder).into_iter().filter_map(name).collect()
}

/// Those whose signatures are right.
pub(super) fn statements<T: DeserializeOwned>(folder: &Path) -> Vec<(T, Signed)> {
    let read = |path: PathBuf| {
        let signed: Signed = serde_json::from_slice(&read_bounded(&path, MAX_STATEMENT).ok()?).ok()?;
        Some((signed.statement()?, signed))
    };
    inner(folder).into_iter().filter_map(read).collect()
}

pub(super) fn short(key: &str) -> &str {
    &key[..key.len().min(16)]
}

pub(super) fn write_statement(path: &Path, signed: &Signed) -> Result<()> {
    replace_file(path, &[serde_json::to_vec_pretty(signed)?, b"\n".to_vec()].concat(), false)
}

pub(super) fn write_files(folder: &Path, bundle: Option<&Bundle>) -> Result<()> {
    if folder.exists() {
        std::fs::remove_dir_all(folder).or_else(|_| std::fs::remove_file(folder)).map_err(Error::at(folder))?;
    }
    bundle.into_iter().try_for_each(|bundle| write_bundle(folder, bundle))
}

/// Signs a member's last word on a skill, in place of their earlier one.
pub(super) fn write_approval(root: &Path, key: &SigningKey, word: &Approval) -> Result<()> {
    let file = format!("{}.json", short(&key.public()));
    write_statement(&root.join("approvals").join(word.skill.as_str()).join(file), &key.sign(word))
}

/// Every member's last word on a skill, with their key.
pub(super) fn approvals(root: &Path, name: &SkillName) -> Vec<(Approval, String)> {
    let all = statements::<Approval>(&root.join("approvals").join(name.as_str()));
    all.into_iter().filter(|(word, _)| word.skill == *name).map(|(word, signed)| (word, signed.key)).collect()
}
