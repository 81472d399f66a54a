//! The rules, one to a file: its check, its words and its doc together.

mod agent_framework;
mod doc_sections;
mod dynamic_code;
mod empty_body;
mod encoded_payload;
mod hardcoded_secret;
mod invisible_characters;
mod lookalike_name;
mod manifest;
mod missing_tcp;
mod process_use;
mod prompt_injection;
mod safety_claim;
mod syntax;
mod thin_description;
mod undeclared_file;
mod undeclared_network;
mod unsafe_deserialisation;

use crate::Subject;
use crate::report::Notes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Structure,
    Docs,
    Syntax,
    Security,
}

impl Phase {
    pub const ALL: [Self; 4] = [Self::Structure, Self::Docs, Self::Syntax, Self::Security];

    pub fn name(self) -> &'static str {
        match self {
            Self::Structure => "structure",
            Self::Docs => "docs",
            Self::Syntax => "syntax",
            Self::Security => "security",
        }
    }

    /// The check that this phase's findings decide.
    pub fn check(self) -> toolcrib_format::CheckName {
        use toolcrib_format::CheckName;
        match self {
            Self::Structure => CheckName::Structure,
            Self::Docs => CheckName::Docs,
            Self::Syntax => CheckName::Syntax,
            Self::Security => CheckName::Security,
        }
    }
}

pub struct Rule {
    pub id: &'static str,
    pub phase: Phase,
    pub finds: &'static str,
    pub reason: &'static str,
    pub fix: &'static str,
    pub(crate) check: fn(&Subject, &mut Notes),
}

pub static RULES: &[&Rule] = &[
    &manifest::RULE,
 &missing_tcp::RULE,
    &thin_description::RULE,
    &safety_claim::RULE,
    &doc_sections::RULE,
    &syntax::RULE,
    &empty_body::RULE,
    &dynamic_code::RULE,
    &process_use::RULE,
    &unsafe_deserialisation::RULE,
    &undeclared_file::RULE,
    &undeclared_network::RULE,
    &hardcoded_secret::RULE,
    &encoded_payload::RULE,
    &invisible_characters::RULE,
    &prompt_injection::RULE,
    &lookalike_name::RULE,
    &agent_framework::RULE,
];

/// The text of `docs/rules.md`.
pub fn manual() -> String {
    let mut page = "# Rules\n\n<!-- Generated from crates/checks/src/rules. `UPDATE_GENERATED=1 ./scripts/test` \
        rewrites it. -->\n\nAn error in the structure or syntax phase fails a proposal. Every other finding \
        leaves it for a person to weigh, and can be waived with a reason.\nThe rules read code without \
        running it, so a determined author can get past them: the [sandbox](security.md) is the boundary.\n"
        .to_owned();
    for rule in RULES {
        page += &format!(
            "\n## `{}`\n\nPhase: {}. {}\n\n{}\n\n**Fix:** {}\n",
            rule.id,
            rule.phase.name(),
            rule.finds,
            rule.reason,
            rule.fix
        );
    }
    page
}
