//! Profiles: `profiles/NAME/profile.yaml` is a person's setting, and the skills beside it are reviewed like any other.

mod listing;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::json;
use toolcrib_format::{AuditAction, ChangeKind, PROFILE_FILE, Profile, Runtime, SkillName, document};
use ts_rs::TS;

use crate::files::{Stamp, stamp};
use crate::{Authority, Error, ErrorCode, Library, Result, Scope, read_bounded, replace_file};

const DEFAULT: &str = "default";
/// The skill of a profile's own whose text is its behaviour rules.
pub const BEHAVIOUR: &str = "behaviour";

#[derive(Default)]
pub(crate) struct ProfileCache(Mutex<HashMap<SkillName, (Stamp, Arc<Profile>)>>);

/// The profiles of a scope as they are now, outermost first.
pub struct Rules(pub Vec<(SkillName, Arc<Profile>)>);

#[derive(Clone, Debug, Serialize, TS)]
pub struct ProfileView {
    pub name: String,
    pub folder: PathBuf,
    #[serde(flatten)]
    pub profile: Profile,
    /// Why its file cannot be read. Until that is mended, it can call nothing.
    pub problem: Option<String>,
    /// The names in it that no tool has. The workbench fills these in, since it knows the built-in tools.
    pub warnings: Vec<String>,
    /// The live skills that are its own, by their names in the library.
    pub own: Vec<String>,
    /// The library's tools that those hide.
    pub hides: Vec<String>,
    /// Those of its own that an upstream server's tool hides.
    pub hidden: Vec<String>,
    pub behaviour: Option<String>,
}

impl Rules {
    pub fn innermost(&self) -> &SkillName {
        &self.0[self.0.len() - 1].0
    }

    /// The profile that keeps a caller from a tool. What a tool calls is held to `deny` alone, since its permissions were reviewed.
    pub fn forbidding(&self, names: &[&str], nested: bool) -> Option<&SkillName> {
        self.0
            .iter()
            .find(|(_, profile)| if nested { profile.denies(names) } else { !profile.allows(names) })
            .map(|(name, _)| name)
    }

    pub fn all(&self, holds: impl Fn(&Profile) -> bool) -> bool {
        self.0.iter().all(|(_, profile)| holds(profile))
    }
}

impl Library {
    fn profile_folder(&self, name: &str) -> PathBuf {
        self.shared.home.profiles().join(name)
    }

    /// A missing file is an empty profile for `default` alone, so that deleting one never widens an agent's rights.
    fn profile(&self, name: &SkillName) -> Result<Arc<Profile>> {
        let path = self.profile_folder(name.as_str()).join(PROFILE_FILE);
        let stamp = stamp(&path)?;
        let mut known = self.shared.profiles.0.lock();
        if let Some((_, profile)) = known.get(name).filter(|(read, _)| *read == stamp) {
            return Ok(profile.clone());
        }
        let profile = Arc::new(match stamp {
            Some(_) => Profile::parse(&read_bounded(&path, document::MAX_BYTES)?)
                .map_err(|problem| Error::from(problem).in_file(&self.profile_folder(name.as_str())))?,
            None if name.as_str() == DEFAULT => Profile::default(),
            None => {
                let names: Vec<String> = self.profile_names().iter().map(ToString::to_string).collect();
                return Err(Error::new(ErrorCode::InvalidInput, format!("there is no profile {name}"))
                    .hint(format!("The profiles are: {}.", names.join(", "))));
            }
        });
        known.insert(name.clone(), (stamp, profile.clone()));
        Ok(profile)
    }

    pub fn profile_chain(&self) -> Result<Vec<SkillName>> {
        Ok(if self.scope.profiles.is_empty() { vec![SkillName::parse(DEFAULT)?] } else { self.scope.profiles.clone() })
    }

    pub fn rules(&self) -> Result<Rules> {
        self.profile_chain()?
            .into_iter()
            .map(|name| self.profile(&name).map(|profile| (name, profile)))
            .collect::<Result<_>>()
            .map(Rules)
    }

    /// The same library, for calls made in this profile.
    pub fn in_profile(&self, name: Option<&str>) -> Result<Self> {
        let Some(name) = name else { return Ok(self.clone()) };
        let name = SkillName::parse(name).map_err(|problem| problem.under("profile"))?;
        self.profile(&name).map(|_| self.in_scope(Scope { profiles: vec![name], ..self.scope().clone() }))
    }

    pub fn profile_names(&self) -> Vec<SkillName> {
        let folders = self.shared.home.profiles().read_dir().into_iter().flatten().flatten();
        let names = folders
            .filter(|folder| folder.path().join(PROFILE_FILE).is_file())
            .map(|folder| folder.file_name().to_string_lossy().into_owned());
        let mut names: Vec<String> = names.filter(|name| name != DEFAULT).collect();
        names.sort();
        [DEFAULT.to_owned()]
            .iter()
            .chain(&names)
            .filter_map(|name| SkillName::parse(name).ok().filter(|parsed| parsed.as_str() == name))
            .collect()
    }

    pub fn own_skills_folder(&self, profile: &str) -> PathBuf {
        self.profile_folder(profile).join("skills")
    }

    pub fn behaviour(&self, profile: &SkillName) -> Result<Option<String>> {
        let skill = SkillName::parse(BEHAVIOUR)?.owned_by(profile)?;
        let live = self.read(|db| Ok(db.live(&skill)?))?.filter(|live| live.enabled);
        live.map(|live| Ok(self.skill(&skill, &live.digest)?.body.trim().to_owned())).transpose()
    }

    /// The profiles that run this skill around their calls, and those that cannot be read, which may.
    pub fn hooked_by(&self, skill: &SkillName) -> Vec<String> {
        let uses = |profile: Arc<Profile>| profile.hooks.skills().any(|hook| hook.as_str() == skill.bare());
        self.profile_names()
            .iter()
            .filter(|name| self.profile(name).map_or(true, uses))
            .map(ToString::to_string)
            .collect()
    }

    /// The skills that any profile runs around its calls.
    pub fn hook_names(&self) -> Vec<SkillName> {
        let profiles: Vec<_> = self.profile_names().iter().filter_map(|name| self.profile(name).ok()).collect();
        profiles.iter().flat_map(|profile| profile.hooks.skills()).collect()
    }

    pub fn profiles(&self) -> Result<Vec<ProfileView>> {
        let catalog = self.catalog()?;
        let view = |name: SkillName| {
            let own: Vec<&SkillName> = catalog.keys().filter(|skill| skill.owner() == Some(name.as_str())).collect();
            let clashing = |with_upstream: bool| -> Vec<String> {
                let clashes = |bare: &&str| {
                    let other = SkillName::parse(bare).ok().and_then(|bare| catalog.get(&bare));
                    other.is_some_and(|other| {
                        (other.tool.enabled && other.card.runtime == Some(Runtime::Upstream)) == with_upstream
                    })
                };
                own.iter().map(|skill| skill.bare()).filter(clashes).map(str::to_owned).collect()
            };
            let read = self.profile(&name);
            Ok(ProfileView {
                folder: self.profile_folder(name.as_str()),
                problem: read.as_ref().err().map(ToString::to_string),
                profile: read.map(Arc::unwrap_or_clone).unwrap_or_default(),
                warnings: Vec::new(),
                hides: clashing(false),
                hidden: clashing(true),
                own: own.iter().map(ToString::to_string).collect(),
                behaviour: self.behaviour(&name)?,
                name: name.to_string(),
            })
        };
        self.profile_names().into_iter().map(view).collect()
    }

    /// Makes the profile, or writes its file anew.
    pub fn save_profile(&self, _: &Authority, name: &str, profile: &Profile) -> Result<()> {
        let name = SkillName::parse(name)?;
        if name.as_str().len() > 24 || format!("{name}-").contains("-own-") {
            return Err(Error::new(
                ErrorCode::InvalidInput,
                "a profile's name has up to 24 characters, and not the word own",
            ));
        }
        self.change_profile(&name, json!(profile), |folder| {
            std::fs::create_dir_all(self.own_skills_folder(name.as_str())).map_err(Error::at(&folder))?;
            replace_file(&folder.join(PROFILE_FILE), document::to_yaml(&json!(profile)).as_bytes(), true)
        })
    }

    /// Its own skills stay in the library, where no agent sees them.
    pub fn remove_profile(&self, _: &Authority, name: &str) -> Result<()> {
        let name = SkillName::parse(name)?;
        self.change_profile(&name, json!(null), |folder| {
            std::fs::remove_file(folder.join(PROFILE_FILE)).map_err(Error::at(&folder))
        })
    }

    fn change_profile(
        &self,
        name: &SkillName,
        value: serde_json::Value,
        change: impl FnOnce(PathBuf) -> Result<()>,
    ) -> Result<()> {
        self.write(|tx| {
            self.audit_in(tx, AuditAction::Setting, &format!("profile {name}"), json!({"value": value}))?;
            tx.changed(ChangeKind::Settings, "profiles")?;
            change(self.profile_folder(name.as_str()))
        })?;
        self.shared.profiles.0.lock().remove(name);
        Ok(())
    }
}
