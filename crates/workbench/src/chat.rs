//! Answers to held calls that a person gives in their client's chat, where they have turned that on.

use toolcrib_format::{HeldAnswer, HeldCall};
use toolcrib_library::{Actor, Authority, Error, ErrorCode, Library, Result};

use crate::{AgentDesk, Workbench};

/// Carries a client's elicitation to a person, and their answer back. It is no part of an [`AgentDesk`], so that no
/// request of an agent leads to it.
#[derive(Clone)]
pub struct ChatAnswers {
    library: Library,
    authority: Authority,
}

impl Workbench {
    pub fn chat_answers(&self) -> ChatAnswers {
        ChatAnswers {
            library: self.library().acting_as(Actor::current_user()),
            authority: self.standing_authority.clone(),
        }
    }
}

impl ChatAnswers {
    pub fn is_on(&self) -> bool {
        self.library.config().is_ok_and(|config| config.ask_in_chat)
    }

    /// A call that still waits, if it is of the caller at `desk`, and may be answered in the chat.
    pub fn question(&self, desk: &AgentDesk, id: i64) -> Option<HeldCall> {
        let held = self.is_on().then(|| self.library.held(&self.authority).ok()).flatten()?;
        held.into_iter().find(|call| call.id == id && desk.follows(call.run))
    }

    pub fn answer(&self, desk: &AgentDesk, id: i64, answer: HeldAnswer) -> Result<()> {
        let call =
            self.question(desk, id).ok_or_else(|| Error::new(ErrorCode::WrongState, "that call no longer waits"))?;
        self.library.answer_held(&self.authority, id, answer, Some(&call.caller)).map(drop)
    }
}
