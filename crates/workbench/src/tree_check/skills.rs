//! The skills of one tree, and which of them need which.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use toolcrib_format::{Bundle, Digest, Skill, SkillName, Spec};
use toolcrib_library::{Error, ErrorCode, Result};
use toolcrib_review::read_spec;

use crate::import::tree::find_skills;
use crate::import::{needs, sort_by_need};
use crate::team::archive::{VERSIONS, read_version};

pub(crate) struct TreeSkill {
    /// Its own name, or its folder's if it cannot be read.
    pub name: String,
    /// From the root of the tree.
    pub path: PathBuf,
    pub spec: Result<Spec>,
    /// The skills that it imports or calls.
    pub needs: Vec<String>,
}

impl TreeSkill {
    pub fn new(path: PathBuf, spec: Result<Spec>) -> Self {
        let name = match &spec {
            Ok(spec) => spec.name.to_string(),
            Err(_) => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        };
        let needs = read(&spec).iter().flat_map(needs).map(|name| name.to_string()).collect();
        Self { name, path, spec, needs }
    }

    pub fn bundle(&self) -> Option<&Bundle> {
        self.spec.as_ref().ok().map(|spec| &spec.bundle)
    }
}

fn read(spec: &Result<Spec>) -> Option<Skill> {
    let spec = spec.as_ref().ok()?;
    Skill::read(spec.name.clone(), spec.bundle.clone()).ok()
}

#[derive(Default)]
pub(crate) struct SkillTree {
    /// Each after those that it needs.
    pub skills: Vec<TreeSkill>,
    /// The repository whose `versions` folder holds the library versions that its skills are pinned to.
    repository: Option<PathBuf>,
}

impl SkillTree {
    pub fn new(mut skills: Vec<TreeSkill>, repository: Option<PathBuf>) -> Self {
        sort_by_need(&mut skills, |skill| read(&skill.spec));
        Self { skills, repository }
    }

    /// `root` is canonical, and is a tree, a skill's folder or a spec's file. If nothing is there, the tree is empty.
    pub fn read(root: &Path) -> Result<Self> {
        let found = if root.is_dir() {
            find_skills(root)?
        } else if root.is_file() {
            vec![(root.to_owned(), read_spec(root))]
        } else {
            Vec::new()
        };
        let repository = root.ancestors().take(3).find(|folder| folder.join("skills").is_dir());
        let archive = repository.map(|repository| repository.join(VERSIONS));
        let mut first_of = HashMap::<String, (PathBuf, Option<Digest>)>::new();
        let mut skills = Vec::new();
        for (folder, spec) in found {
            if archive.as_ref().is_some_and(|archive| folder.starts_with(archive) && !root.starts_with(archive)) {
                continue;
            }
            let mut skill = TreeSkill::new(folder.clone(), spec);
            skill.path = folder.strip_prefix(root).unwrap_or(&folder).to_owned();
            let digest = skill.bundle().map(Bundle::digest);
            let (first, its_digest) =
                first_of.entry(skill.name.clone()).or_insert_with(|| (skill.path.clone(), digest.clone()));
            if *first != skill.path && digest.is_some() {
                // Repositories often hold one skill once for each client.
                if *its_digest == digest {
                    continue;
                }
                let clash = format!("{} is also named {}, and differs", first.display(), skill.name);
                skill.spec = Err(Error::new(ErrorCode::InvalidInput, clash));
            }
            skills.push(skill);
        }
        Ok(Self::new(skills, repository.map(Path::to_owned)))
    }

    pub fn get(&self, name: &str) -> Option<&TreeSkill> {
        self.skills.iter().find(|skill| skill.name == name)
    }

    /// The version of a library that a lock names, if this tree has it.
    pub fn version(&self, name: &SkillName, digest: &Digest) -> Option<Bundle> {
        let newest = self.get(name.as_str()).and_then(TreeSkill::bundle).filter(|bundle| bundle.digest() == *digest);
        newest.cloned().or_else(|| read_version(self.repository.as_ref()?, name, digest))
    }

    /// These skills, and all that need one of them, however indirectly.
    pub fn with_dependents(&self, mut names: BTreeSet<String>) -> BTreeSet<String> {
        for skill in &self.skills {
            if skill.needs.iter().any(|needed| names.contains(needed)) {
                names.insert(skill.name.clone());
            }
        }
        names
    }

    /// All that these skills need, however indirectly.
    pub fn needed_by(&self, names: &BTreeSet<String>) -> BTreeSet<String> {
        let mut needed = BTreeSet::new();
        for skill in self.skills.iter().rev() {
            if names.contains(&skill.name) || needed.contains(&skill.name) {
                needed.extend(skill.needs.iter().cloned());
            }
        }
        needed
    }
}
