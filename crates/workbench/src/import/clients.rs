//! The skills that lie in other programs' folders.

use std::path::{Path, PathBuf};

use serde::Serialize;
use toolcrib_format::{Bundle, SKILL_FILE, Skill, document};
use toolcrib_library::{Result, read_bounded};
use toolcrib_system::RealPath;
use ts_rs::TS;

use crate::Importer;

const IN_PROJECT: [&str; 4] = [".agents", ".claude", ".cursor", ".github"];
const IN_HOME: [&str; 8] = [".agents", ".claude", ".codex", ".cursor", ".copilot", ".gemini", ".openclaw", ".hermes"];

#[derive(Clone, Debug, Serialize, TS)]
pub struct FoundSkill {
    pub name: String,
    pub description: String,
    pub path: PathBuf,
    /// The library has a skill or an open proposal of this name.
    pub known: bool,
}

impl Importer {
    pub fn found_skills(&self) -> Result<Vec<FoundSkill>> {
        let places = self.library().places();
        let under = |base: &str, client: &str| toolcrib_format::Places::on_host(base).join(client).join("skills");
        let roots = IN_PROJECT
            .iter()
            .map(|client| under(&places.project, client))
            .chain(IN_HOME.iter().map(|client| under(&places.home, client)));
        let mut folders: Vec<PathBuf> = roots
            .flat_map(|root| root.read_dir().into_iter().flatten().flatten())
            .filter_map(|entry| entry.path().real_path().ok())
            .collect();
        folders.sort();
        folders.dedup();
        let page = |folder: &Path| {
            let mut bundle = Bundle::default();
            let file = toolcrib_library::skill_file(folder).filter(|file| file.is_file())?;
            bundle.insert(SKILL_FILE, read_bounded(&file, document::MAX_BYTES).ok()?).ok()?;
            Skill::read(Skill::name_of(&bundle, &folder.file_name()?.to_string_lossy()).ok()?, bundle).ok()
        };
        let found = |(skill, path): (Skill, PathBuf)| {
            let known = self
                .library()
                .read(|db| Ok(db.live(&skill.name)?.is_some() || db.open_proposal(&skill.name)?.is_some()))?;
            Ok(FoundSkill { name: skill.name.to_string(), description: skill.description, path, known })
        };
        folders.into_iter().filter_map(|folder| Some((page(&folder)?, folder))).map(found).collect()
    }
}
