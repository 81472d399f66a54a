//! The right to decide, grant and configure, as a value that has to be passed.

use toolcrib_store::notes;

use crate::{Actor, Error, ErrorCode, Library, Result};

/// Proof that a person, or Toolcrib carrying out a person's settings, is asking.
///
/// Whatever approves, waives, grants or configures takes one. It comes only of opening a library, which is done once, by a
/// person's face. What serves an agent or a tool is handed a [`Library`] alone.
///
/// ```
/// fn switch_off(library: &toolcrib_library::Library, authority: &toolcrib_library::Authority) {
///     let _ = library.set_enabled(authority, "word_count", false);
/// }
/// ```
///
/// Without one, the same does not compile:
///
/// ```compile_fail,E0061
/// fn switch_off(library: &toolcrib_library::Library) {
///     let _ = library.set_enabled("word_count", false);
/// }
/// ```
///
/// Nor can one be made:
///
/// ```compile_fail,E0423
/// fn switch_off(library: &toolcrib_library::Library) {
///     let _ = library.set_enabled(&toolcrib_library::Authority(()), "word_count", false);
/// }
/// ```
///
/// ```compile_fail,E0277
/// fn switch_off(library: &toolcrib_library::Library) {
///     let _ = library.set_enabled(&Default::default(), "word_count", false);
/// }
/// ```
#[derive(Clone)]
pub struct Authority(pub(crate) ());

impl Library {
    /// Whether an agent's shell may do what a person may: until agents use the library, or if a person said so.
    /// Settings that cannot be read allow nothing.
    pub(crate) fn trusts_agent_shells(&self) -> Result<bool> {
        Ok(!self.is_served()? || self.config().is_ok_and(|config| config.trust_agent_shells))
    }

    /// Whether the library has been connected or served to an agent.
    pub fn is_served(&self) -> Result<bool> {
        Ok(self.read(|db| Ok(db.note(notes::SERVED)?))?.is_some())
    }

    pub fn mark_served(&self) -> Result<()> {
        if self.is_served()? {
            return Ok(());
        }
        self.write(|tx| Ok(tx.set_note(notes::SERVED, &true)?))
    }

    /// Whether the caller is a person, or an agent's shell that is trusted like one. Only they see other callers' data.
    pub fn is_trusted(&self) -> bool {
        self.trusted
    }

    pub fn is_restricted_agent(&self) -> bool {
        self.actor.is_agent() && !self.trusted
    }
}

/// The refusal that an agent's shell gets.
pub fn needs_person(actor: &Actor) -> Error {
    let message = format!("only a person may do that, and this is the shell of the agent {}", actor.name());
    Error::new(ErrorCode::Refused, message)
        .hint("Ask the user to do it in the Toolcrib window, or in a terminal of their own.")
}
