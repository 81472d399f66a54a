//! Makes a tool of one of a skill's scripts.

use toolcrib_format::{Permissions, Proposal, Source};
use toolcrib_library::Result;

use crate::Importer;

impl Importer {
    pub fn scripts(&self, name: &str) -> Result<Vec<String>> {
        Ok(self.runner().enabled(name)?.1.program.skill.scripts().into_iter().map(str::to_owned).collect())
    }

    /// The tool takes the script's arguments and standard input, and answers with what it prints.
    pub async fn propose_script(
        &self,
        name: &str,
        path: &str,
        permissions: &Permissions,
        dependencies: &[String],
    ) -> Result<Proposal> {
        let mut spec = self.runner().enabled(name)?.1.program.skill.script_spec(path, permissions, dependencies)?;
        spec.origin.door = Source::Import;
        self.generator.propose(spec).await
    }
}
