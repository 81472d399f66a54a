//! Who may decide. An agent's shell may not, once the library has been connected or served to an agent.

use crate::{Actor, Error, ErrorCode, Result, Workbench};

pub(crate) const SERVED: &str = "served";

impl Workbench {
    /// Whether the agent whose shell this is may do what a person may. Settings that cannot be read allow nothing.
    pub(crate) fn trusts_agent_shells(&self) -> Result<bool> {
        let is_fresh = self.read(|db| Ok(db.note::<bool>(SERVED)?))?.is_none();
        Ok(is_fresh || self.shared.config.load().is_ok_and(|config| config.trust_agent_shells))
    }

    /// Notes that agents use this library.
    pub fn mark_served(&self) -> Result<()> {
        if self.read(|db| Ok(db.note::<bool>(SERVED)?))?.is_some() {
            return Ok(());
        }
        self.write(|tx| Ok(tx.set_note(SERVED, &true)?))
    }

    pub(crate) fn is_restricted_agent(&self) -> bool {
        self.actor.is_agent() && !self.has_authority
    }

    /// Refuses unless the caller may decide, grant, configure, and see other callers' data.
    pub fn require_authority(&self) -> Result<()> {
        if self.has_authority { Ok(()) } else { Err(needs_person(&self.actor)) }
    }
}

pub(crate) fn needs_person(actor: &Actor) -> Error {
    Error::new(
        ErrorCode::Refused,
        format!("only a person may do that, and this is the shell of the agent {}", actor.name()),
    )
    .hint("Ask the user to do it in the Toolcrib window, or in a terminal of their own.")
}
