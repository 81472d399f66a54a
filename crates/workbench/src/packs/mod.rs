//! Packs of skills, which take the same checks as any other. To install a bundled one is to approve it.

mod sources;

use std::collections::BTreeMap;

use serde::Serialize;
use toolcrib_format::{Bundle, Origin, ProposalState, Skill, SkillName, Source};
use toolcrib_library::{Authority, Error, ErrorCode, ItemOutcome, Library, Result};
use toolcrib_review::{Reviews, Submission};
use toolcrib_runner::Runner;
use ts_rs::TS;

use crate::import::{failure, sort_by_need};
use crate::team::vouched_for;

/// Each file under `skills/`, by its path from there.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));

#[derive(Clone, Debug, Serialize, TS)]
pub struct Pack {
    pub name: String,
    /// Null for a bundled one.
    pub url: Option<String>,
    pub skills: Vec<PackSkill>,
    pub installed: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct PackSkill {
    pub name: String,
    pub description: String,
    pub installed: bool,
}

/// Each pack's skills, with those that need others last.
fn bundled() -> Result<BTreeMap<&'static str, Vec<Skill>>> {
    let mut bundles: BTreeMap<(&str, &str), Bundle> = BTreeMap::new();
    for (path, bytes) in FILES {
        if let [pack, skill, file] = path.splitn(3, '/').collect::<Vec<_>>()[..] {
            bundles.entry((pack, skill)).or_default().insert(file, *bytes)?;
        }
    }
    let mut packs: BTreeMap<&str, Vec<Skill>> = BTreeMap::new();
    for ((pack, folder), bundle) in bundles {
        packs.entry(pack).or_default().push(Skill::read(Skill::name_of(&bundle, folder)?, bundle)?);
    }
    packs.values_mut().for_each(|skills| sort_by_need(skills, |skill| Some(skill.clone())));
    Ok(packs)
}

/// A pack's skills, and for one that is not bundled its address.
type Offered = (Vec<Skill>, Option<String>);

/// Lists and installs packs.
#[derive(Clone)]
pub struct Packs {
    pub(crate) reviews: Reviews,
}

impl Packs {
    fn library(&self) -> &Library {
        self.reviews.library()
    }

    fn runner(&self) -> &Runner {
        self.reviews.runner()
    }

    pub(super) fn all_packs(&self) -> Result<BTreeMap<String, Offered>> {
        let mut packs: BTreeMap<_, _> =
            bundled()?.into_iter().map(|(name, skills)| (name.to_owned(), (skills, None))).collect();
        for (name, url) in self.pack_sources()? {
            packs.insert(name.clone(), (self.fetched_skills(&name), Some(url)));
        }
        Ok(packs)
    }

    pub fn list(&self) -> Result<Vec<Pack>> {
        let catalog = self.library().catalog()?;
        let pack = |(name, (skills, url)): (String, (Vec<Skill>, _))| {
            let listed = |skill: Skill| PackSkill {
                installed: catalog.contains_key(&skill.name),
                name: skill.shown_name(),
                description: skill.description,
            };
            let skills: Vec<PackSkill> = skills.into_iter().map(listed).collect();
            Pack { name, url, installed: skills.iter().all(|skill| skill.installed), skills }
        };
        Ok(self.all_packs()?.into_iter().map(pack).collect())
    }

    /// All of its skills, or `only` some. One that cannot be installed does not stop the others.
    /// A skill from another repository waits for review, unless a trusted key approved it or the person does with `approve`.
    pub async fn install_pack(
        &self,
        authority: &Authority,
        name: &str,
        only: &[String],
        approve: bool,
    ) -> Result<Vec<ItemOutcome>> {
        let mut packs = self.all_packs()?;
        let known = format!("The packs are: {}.", packs.keys().cloned().collect::<Vec<_>>().join(", "));
        let (skills, url) = packs
            .remove(name)
            .ok_or_else(|| Error::new(ErrorCode::NotFound, format!("there is no pack {name:?}")).hint(known))?;
        if let Some(unknown) = only.iter().find(|wanted| !skills.iter().any(|skill| skill.name.is(wanted))) {
            return Err(Error::new(ErrorCode::NotFound, format!("the pack {name} has no skill {unknown}")));
        }
        let mut outcomes = Vec::new();
        for skill in
            skills.into_iter().filter(|skill| only.is_empty() || only.iter().any(|wanted| skill.name.is(wanted)))
        {
            let vouched = if url.is_some() {
                vouched_for(self.library(), &self.pack_folder(name), &skill)?
            } else {
                (!skill.permissions().native).then_some(true)
            };
            if vouched == Some(false) {
                outcomes
                    .push(ItemOutcome::of(skill.shown_name(), self.withdraw_from_pack(authority, name, &skill.name)));
                continue;
            }
            outcomes.push(ItemOutcome::of(
                skill.shown_name(),
                self.install_skill(authority, name, skill, approve || vouched.is_some()).await,
            ));
        }
        Ok(outcomes)
    }

    /// Whether the live version came from this pack. None if there is none.
    pub(super) fn is_from_pack(&self, pack: &str, skill: &SkillName) -> Option<bool> {
        self.library()
            .history(skill.as_str())
            .ok()?
            .iter()
            .find(|version| version.live)
            .map(|live| live.agent == format!("{pack} pack"))
    }

    fn withdraw_from_pack(&self, authority: &Authority, pack: &str, skill: &SkillName) -> Result<String> {
        if self.is_from_pack(pack, skill) == Some(true) && self.runner().enabled(skill.as_str()).is_ok() {
            self.library().set_enabled(authority, skill.as_str(), false)?;
        }
        Ok("withdrawn by a trusted key".to_owned())
    }

    async fn install_skill(&self, authority: &Authority, pack: &str, skill: Skill, approve: bool) -> Result<String> {
        let open = self
            .library()
            .read(|db| Ok(db.open_proposal(&skill.name)?))?
            .map(|id| self.reviews.proposal(id))
            .transpose()?;
        if self.is_from_pack(pack, &skill.name) == Some(false)
            || open.is_some_and(|open| open.origin.door != Source::Pack)
        {
            return Ok("left as it is: this library has its own version".to_owned());
        }
        // What the pack offered before, and a person has left since, comes back only by their own rollback.
        let digest = skill.bundle.digest();
        if self.library().read(|db| Ok(db.pack_offer(&skill.name)?))?.as_ref() == Some(&digest)
            && let Ok(versions) = self.library().history(skill.name.as_str())
            && let Some(left) = versions.iter().find(|known| known.digest == digest && !known.live)
        {
            return Ok(format!("left as it is: it was rolled back from the pack's version, {}", left.version));
        }
        self.library().write(|tx| Ok(tx.set_pack_offer(&skill.name, &digest)?))?;
        let origin = Origin { door: Source::Pack, agent: format!("{pack} pack"), ..Origin::default() };
        let mut proposal = self
            .reviews
            .settled(self.reviews.file(Submission { name: skill.name, bundle: skill.bundle, origin, base: None })?)
            .await?;
        if approve && proposal.state == ProposalState::Pending && proposal.origin.door == Source::Pack {
            proposal = self.reviews.approve(authority, proposal.id, Some(&proposal.digest)).await?;
        }
        let why = if proposal.permissions.native { ", since it runs as a process" } else { "" };
        match (proposal.state, proposal.version) {
            (ProposalState::Approved, Some(version)) if self.runner().enabled(&proposal.tool).is_err() => {
                Ok(format!("{version} is installed, but disabled: run `toolcrib enable {}`", proposal.tool))
            }
            (ProposalState::Approved, Some(version)) => Ok(format!("{version} is live")),
            (ProposalState::Pending, _) => Ok(format!("waits for review as proposal {}{why}", proposal.id)),
            _ => Err(Error::new(ErrorCode::Refused, failure(&proposal.evidence).unwrap_or(proposal.next_step))),
        }
    }
}
