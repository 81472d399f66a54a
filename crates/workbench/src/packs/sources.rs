//! Git repositories that were added as packs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;
use toolcrib_format::{AuditAction, ChangeKind, Skill, SkillName};
use toolcrib_library::{Authority, Error, ErrorCode, ItemOutcome, Purpose, Repository, Result};

use crate::Packs;
use crate::import::tree::Item;
use crate::import::{sort_by_need, tree};
use crate::team::TEAM_FILE;

impl Packs {
    /// Each one's address, by name.
    pub(super) fn pack_sources(&self) -> Result<BTreeMap<String, String>> {
        self.library().read(|db| Ok(db.pack_sources()?))
    }

    pub(super) fn pack_folder(&self, name: &str) -> PathBuf {
        self.library().home().path().join("packs").join(name)
    }

    /// A team's repository also holds open proposals, which are not for installing.
    pub(super) fn fetched_skills(&self, name: &str) -> Vec<Skill> {
        let folder = self.pack_folder(name);
        let root = if folder.join(TEAM_FILE).is_file() { folder.join("skills") } else { folder };
        let found = if root.is_symlink() { Vec::new() } else { tree::find(&root).unwrap_or_default() };
        let skill = |(path, item): (PathBuf, Result<Item>)| match item {
            Ok(Item::Tool(tool)) if path.is_dir() => Skill::read(tool.spec.name, tool.spec.bundle).ok(),
            _ => None,
        };
        let by_name: BTreeMap<SkillName, Skill> =
            found.into_iter().rev().filter_map(skill).map(|skill| (skill.name.clone(), skill)).collect();
        let mut skills: Vec<Skill> = by_name.into_values().filter(|skill| skill.name.owner().is_none()).collect();
        sort_by_need(&mut skills, |skill| Some(skill.clone()));
        skills
    }

    fn set_pack_source(&self, name: &str, url: Option<&str>) -> Result<()> {
        self.library().write(|tx| {
            tx.set_pack_source(name, url)?;
            self.library().audit_in(tx, AuditAction::Setting, &format!("pack {name}"), json!({"value": url}))?;
            Ok(tx.changed(ChangeKind::Settings, "packs")?)
        })
    }

    /// Installs nothing. Answers with the pack's name, by default the repository's.
    pub async fn add_pack(&self, _: &Authority, url: &str, name: Option<&str>) -> Result<String> {
        let url = self.library().typed_remote(url)?;
        let stem =
            Path::new(url.split('#').next().unwrap_or_default()).file_stem().unwrap_or_default().to_string_lossy();
        let name = name
            .map_or_else(|| SkillName::lenient(&stem).map_or_else(|| SkillName::parse(&stem), Ok), SkillName::parse)?
            .to_string();
        if self.all_packs()?.get(&name).is_some_and(|(_, known)| known.as_ref() != Some(&url)) {
            return Err(Error::new(ErrorCode::Refused, format!("there is a pack named {name}"))
                .hint("Give this one another name."));
        }
        Repository(&self.pack_folder(&name)).mirror(&url, Purpose::Reading).await?;
        if self.fetched_skills(&name).is_empty() {
            return Err(Error::new(ErrorCode::NotFound, format!("{url} holds no skill")));
        }
        self.set_pack_source(&name, Some(&url)).map(|()| name)
    }

    /// What was installed from it stays.
    pub fn remove_pack(&self, _: &Authority, name: &str) -> Result<()> {
        if !self.pack_sources()?.contains_key(name) {
            return Err(Error::new(ErrorCode::NotFound, format!("no pack named {name:?} was added")));
        }
        self.set_pack_source(name, None)?;
        let _ = std::fs::remove_dir_all(self.pack_folder(name));
        Ok(())
    }

    /// Fetches each added pack, and installs again what was installed from any pack.
    pub async fn update_packs(&self, authority: &Authority) -> Result<Vec<ItemOutcome>> {
        let mut outcomes = Vec::new();
        for (name, url) in self.pack_sources()? {
            let fetched = Repository(&self.pack_folder(&name)).mirror(&url, Purpose::Reading).await;
            outcomes.push(ItemOutcome::of(name, fetched.map(|_| "fetched".to_owned())));
        }
        for (name, (skills, _)) in self.all_packs()? {
            let installed: Vec<String> = skills
                .iter()
                .filter(|skill| self.is_from_pack(&name, &skill.name) == Some(true))
                .map(|skill| skill.name.to_string())
                .collect();
            if !installed.is_empty() {
                outcomes.extend(self.install_pack(authority, &name, &installed, false).await?);
            }
        }
        self.library().write_unsynced(|tx| Ok::<_, Error>(tx.changed(ChangeKind::Settings, "packs")?))?;
        Ok(outcomes)
    }
}
