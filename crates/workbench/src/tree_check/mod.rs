//! Checks a tree of skills against an earlier state of it, with no library: the review that a pull request gets.

mod comparison;
pub(crate) mod skills;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use toolcrib_format::{Bundle, Evidence, Flag, Permissions};
use toolcrib_library::{Error, ErrorCode, Result, Revision};
use toolcrib_system::RealPath;

pub(crate) use self::comparison::compare;
use self::skills::SkillTree;

/// A kind of change that a team may want to fail a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Concern {
    Behaviour,
    Effects,
    Permissions,
    Findings,
}

impl Concern {
    /// Those that the evidence gives cause for. A call that could not be compared may have changed in either way.
    pub fn of(evidence: &Evidence) -> Vec<Self> {
        let changes = &evidence.changes;
        let is_unknown = !changes.not_comparable.is_empty();
        let all = [
            (Self::Behaviour, is_unknown || changes.changed_answers() > 0 || !changes.breaking.is_empty()),
            (Self::Effects, is_unknown || changes.changed_effects() > 0),
            (Self::Permissions, !changes.permissions_added.is_empty()),
            (Self::Findings, evidence.weighty_findings() > 0),
        ];
        all.into_iter().filter_map(|(concern, holds)| holds.then_some(concern)).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SkillChange {
    New,
    Changed,
    /// Its own files are as they were, but a skill that it imports or calls has changed.
    Affected,
    Removed,
}

#[derive(Debug, Serialize)]
pub struct CheckedSkill {
    pub name: String,
    /// Its folder, from the root of the tree.
    pub path: PathBuf,
    pub change: SkillChange,
    pub failed: bool,
    pub concerns: Vec<Concern>,
    /// Why it could not be run beside its earlier version, if it has one and could not.
    pub not_compared: Option<String>,
    pub permissions: Permissions,
    pub flags: Vec<Flag>,
    pub cautions: Vec<String>,
    #[serde(flatten)]
    pub evidence: Evidence,
    /// Its files with their lock, if it has code that passed, or needs none.
    #[serde(skip)]
    pub(crate) passed: Option<Bundle>,
}

#[derive(Debug, Default, Serialize)]
pub struct TreeReport {
    /// The commit that the tree was compared with.
    pub base: Option<String>,
    pub skills: Vec<CheckedSkill>,
    pub unchanged: Vec<String>,
}

impl TreeReport {
    /// Whether a skill failed its checks, or gives cause for one of these concerns.
    pub fn fails(&self, on: &[Concern]) -> bool {
        self.skills.iter().any(|skill| skill.failed || skill.concerns.iter().any(|concern| on.contains(concern)))
    }
}

/// Checks each skill at `path` that differs from the git revision `base`, or each one if there is no `base`.
pub async fn check_tree(path: &Path, base: Option<&str>, project: Option<PathBuf>) -> Result<TreeReport> {
    let root = path.real_path().map_err(Error::at(path))?;
    let revision = match base {
        Some(name) => Some(Revision::check_out(&root, name).await?),
        None => None,
    };
    let before = revision.as_ref().map(|revision| SkillTree::read(&revision.path)).transpose()?.unwrap_or_default();
    let after = SkillTree::read(&root)?;
    if before.skills.is_empty() && after.skills.is_empty() {
        return Err(Error::new(ErrorCode::NotFound, "holds no skill")
            .in_file(path)
            .hint("A skill is a folder with a SKILL.md."));
    }
    let report = compare(&before, &after, project).await?;
    Ok(TreeReport { base: revision.map(|revision| revision.commit), ..report })
}
