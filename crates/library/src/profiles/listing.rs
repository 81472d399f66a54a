//! The library as one profile sees it.

use std::sync::LazyLock;

use serde_json::Value;
use toolcrib_format::{Runtime, SkillName};

use crate::{Entries, Entry, Library, Result, Rules};

/// A look at one place in the sorted names, since a search asks this for each of thousands.
fn has_own_skills(catalog: &Entries) -> bool {
    static FIRST: LazyLock<SkillName> = LazyLock::new(|| SkillName::parse("profile").expect("it is a valid name"));
    catalog
        .range(&*FIRST..)
        .map(|(name, _)| name)
        .take_while(|name| name.as_str().starts_with("profile"))
        .any(|name| name.owner().is_some())
}

impl Rules {
    /// The profile's own skill that goes by this name, the outermost first, since no subordinate may escape an override.
    pub fn own_names<'a>(&'a self, bare: &'a SkillName) -> impl Iterator<Item = SkillName> + 'a {
        self.0.iter().filter_map(|(profile, _)| bare.owned_by(profile).ok())
    }

    /// Whether this is the skill that its name resolves to: an upstream server's, else the profile's own, else the library's.
    fn resolves_to(&self, skill: &SkillName, catalog: &Entries) -> bool {
        if !has_own_skills(catalog) {
            return true;
        }
        let Ok(bare) = SkillName::parse(skill.bare()) else { return false };
        let enabled = |name: &SkillName| catalog.get(name).filter(|entry| entry.tool.enabled);
        match enabled(&bare).is_some_and(|entry| entry.card.runtime == Some(Runtime::Upstream)) {
            true => *skill == bare,
            false => *skill == self.own_names(&bare).find(|own| enabled(own).is_some()).unwrap_or(bare.clone()),
        }
    }

    pub fn shows(&self, Entry { card, tool, .. }: &Entry, catalog: &Entries) -> bool {
        let allowed = |name: &str| self.forbidding(&[name, card.skill.bare()], false).is_none();
        tool.enabled
            && (card.functions.iter().any(|function| allowed(&function.served_as))
                || card.functions.is_empty() && allowed(card.skill.bare()))
            && self.resolves_to(&card.skill, catalog)
    }

    /// Leaves out what is not allowed, and puts the profile's own words in.
    pub fn presented(&self, mut definition: Value, skill: &str) -> Option<Value> {
        let name = definition["name"].as_str()?;
        if self.forbidding(&[name, skill], false).is_some() {
            return None;
        }
        if let Some(prompt) = self.0.iter().rev().find_map(|(_, profile)| profile.prompt(name)) {
            definition["description"] = prompt.into();
        }
        Some(definition)
    }
}

impl Library {
    /// Tells the tools that this caller may find. A person finds all.
    pub fn shown(&self) -> Result<impl Fn(&Entry) -> bool + use<>> {
        let (catalog, rules) = (self.catalog()?, self.rules()?);
        let is_agent = self.scope.is_agent();
        Ok(move |entry: &Entry| !is_agent || rules.shows(entry, &catalog))
    }

    /// The MCP definition of each function that this profile may call, in the order of the skills' names.
    pub fn definitions(&self) -> Result<Vec<Value>> {
        let (catalog, rules, mut definitions) = (self.catalog()?, self.rules()?, Vec::new());
        for entry in catalog.values().filter(|entry| rules.shows(entry, &catalog)) {
            let skill = &entry.card.skill;
            let hides =
                skill.owner().filter(|_| SkillName::parse(skill.bare()).is_ok_and(|bare| catalog.contains_key(&bare)));
            for mut definition in
                entry.definitions().into_iter().filter_map(|definition| rules.presented(definition, skill.bare()))
            {
                if let (Some(profile), Some(text)) = (hides, definition["description"].as_str()) {
                    definition["description"] =
                        format!("{text} (The profile {profile} has this in place of the library's tool.)").into();
                }
                definitions.push(definition);
            }
        }
        Ok(definitions)
    }
}
