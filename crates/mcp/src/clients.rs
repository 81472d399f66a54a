//! What particular clients do with a server's tools and answers, as they name themselves.

use toolcrib_format::Digest;
use toolcrib_workbench::AgentDesk;

/// Gemini CLI cuts a longer name, and Cursor drops its tool.
const LONGEST_NAME: usize = 50;
const DIGEST_LENGTH: usize = 8;

#[derive(Clone, Copy, Default)]
pub(crate) struct Habits {
    /// It gives its model `structuredContent` in place of the text.
    pub shows_structured: bool,
    pub needs_short_names: bool,
}

impl Habits {
    pub fn of(client: Option<rmcp::model::Implementation>) -> Self {
        let name = client.map(|client| client.name).unwrap_or_default();
        Self {
            shows_structured: ["claude-code", "codex-mcp-client"].contains(&name.as_str()),
            needs_short_names: ["gemini-cli", "cursor"].iter().any(|start| name.starts_with(start)),
        }
    }

    /// The name that a tool is listed under.
    pub fn listed_name(self, name: &str) -> String {
        match name.get(..LONGEST_NAME - DIGEST_LENGTH - 1) {
            Some(start) if self.needs_short_names && name.len() > LONGEST_NAME => {
                format!("{start}_{}", &Digest::of(name.as_bytes()).as_str()[..DIGEST_LENGTH])
            }
            _ => name.to_owned(),
        }
    }

    /// The name of the tool that is listed under `name`.
    pub fn real_name(self, desk: &AgentDesk, name: &str) -> String {
        let may_be_short = self.needs_short_names && name.len() == LONGEST_NAME;
        let listed = may_be_short.then(|| desk.definitions(true).ok()).flatten().unwrap_or_default();
        let mut names = listed.iter().filter_map(|definition| definition["name"].as_str());
        names.find(|real| self.listed_name(real) == name).unwrap_or(name).to_owned()
    }
}
