//! Approved skills and their files, as an agent reads them.

use std::sync::Arc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use toolcrib_format::{SKILL_FILE, Skill};
use toolcrib_library::Entry;
use toolcrib_library::{Error, ErrorCode, Result};

use crate::AgentDesk;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub struct Resource {
    pub uri: String,
    pub name: String,
    pub description: String,
    /// Its file in the skill.
    pub path: String,
}

impl AgentDesk {
    pub fn skill_uri(skill: &str, path: &str) -> String {
        format!("skill://{skill}/{}", utf8_percent_encode(path, ESCAPED))
    }

    /// Not those of upstream servers, whose files are this machine's settings.
    fn readable(&self) -> Result<Vec<Arc<Entry>>> {
        let (catalog, shown) = (self.0.library().catalog()?, self.0.library().shown()?);
        Ok(catalog
            .values()
            .filter(|entry| shown(entry) && entry.card.runtime != Some(toolcrib_format::Runtime::Upstream))
            .cloned()
            .collect())
    }

    pub fn skill_names(&self) -> Result<Vec<String>> {
        Ok(self.readable()?.iter().map(|entry| entry.card.skill.bare().to_owned()).collect())
    }

    pub fn skills(&self, names: &[String]) -> Result<Vec<Skill>> {
        let wanted =
            self.readable()?.into_iter().filter(|entry| names.iter().any(|name| name == entry.card.skill.bare()));
        wanted
            .map(|entry| Ok(self.0.runner.load(&entry.card.skill, &entry.tool.digest)?.program.skill.clone()))
            .collect()
    }

    /// Each skill's `SKILL.md`, and the files that its manifest gives addresses of their own.
    pub fn resources(&self) -> Result<Vec<Resource>> {
        let mut resources = Vec::new();
        for entry in self.readable()? {
            let (card, name) = (&entry.card, entry.card.skill.bare());
            let resource = |uri, name: &str, path: &str| Resource {
                uri,
                name: name.to_owned(),
                description: card.description.clone(),
                path: path.to_owned(),
            };
            resources.push(resource(Self::skill_uri(name, SKILL_FILE), name, SKILL_FILE));
            resources.extend(
                card.resources
                    .iter()
                    .filter(|(uri, _)| !uri.starts_with("skill:"))
                    .map(|(uri, path)| resource(uri.clone(), path, path)),
            );
        }
        Ok(resources)
    }

    /// A file's path in its skill, and its bytes.
    pub fn read_resource(&self, uri: &str) -> Result<(String, Vec<u8>)> {
        let in_skill = uri.strip_prefix("skill://").and_then(|rest| rest.split_once('/'));
        let found = self.readable()?.into_iter().find_map(|entry| {
            let path = match in_skill {
                Some((name, path)) => {
                    (name == entry.card.skill.bare()).then(|| percent_decode_str(path).decode_utf8_lossy().into_owned())
                }
                None => entry.card.resources.get(uri).cloned(),
            };
            Some((path?, entry))
        });
        let missing = || Error::new(ErrorCode::NotFound, "no approved skill has that resource");
        let (path, entry) = found.ok_or_else(missing)?;
        let loaded = self.0.runner.load(&entry.card.skill, &entry.tool.digest)?;
        let bytes = loaded.program.skill.bundle.get(&path).ok_or_else(missing)?.to_vec();
        Ok((path, bytes))
    }
}
