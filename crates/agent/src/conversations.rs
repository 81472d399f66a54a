//! Conversations. One lives in the library, so any process can watch, steer or continue it.

use serde::Serialize;
use serde_json::{Value, json};
use toolcrib_format::document::clip;
use toolcrib_format::{Conversation, ConversationState, Message, Role, RunControl};
use toolcrib_library::{Error, ErrorCode, Result};
use toolcrib_store::{Db, Tx};
use ts_rs::TS;

use crate::Agent;
use crate::active::ConversationLock;

const MAX_MESSAGE: usize = 1 << 20;
const LISTED: u32 = 500;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Transcript {
    pub conversation: Conversation,
    pub messages: Vec<Message>,
    pub subordinates: Vec<Conversation>,
}

pub(crate) fn stored(db: &Db, id: i64) -> Result<Conversation> {
    db.conversation(id)?.ok_or_else(|| Error::new(ErrorCode::NotFound, format!("there is no conversation {id}")))
}

pub(crate) fn lock_name(id: i64) -> String {
    format!("conversation-{id}")
}

impl Agent {
    /// One that says it runs, while no process holds it, was interrupted.
    pub(crate) fn as_it_stands(&self, mut conversation: Conversation) -> Conversation {
        let is_held = |id| matches!(self.library().home().try_lock(&lock_name(id)), Ok(None));
        if conversation.state.is_active() && !is_held(conversation.id) {
            // It may have ended just now.
            conversation = self.library().store().read(|db| stored(db, conversation.id)).unwrap_or(conversation);
            if conversation.state.is_active() && !is_held(conversation.id) {
                conversation.state = ConversationState::Interrupted;
            }
        }
        conversation
    }

    /// Newest first.
    pub fn conversations(&self) -> Result<Vec<Conversation>> {
        Ok(self
            .library()
            .read(|db| Ok(db.conversations(LISTED)?))?
            .into_iter()
            .map(|conversation| self.as_it_stands(conversation))
            .collect())
    }

    /// With the messages from the id `from` on.
    pub fn conversation(&self, id: i64, from: i64) -> Result<Transcript> {
        let conversation = self.as_it_stands(self.library().read(|db| stored(db, id))?);
        let (messages, all) = self.library().read(|db| Ok((db.messages(id, from)?, db.conversations(LISTED)?)))?;
        let subordinates = all
            .into_iter()
            .rev()
            .filter(|other| other.parent == Some(id))
            .map(|other| self.as_it_stands(other))
            .collect();
        Ok(Transcript { conversation, messages, subordinates })
    }

    fn add_words(&self, tx: &Tx, id: i64, text: &str) -> Result<()> {
        if text.trim().is_empty() {
            return Err(
                Error::new(ErrorCode::InvalidInput, "the message is empty").hint("Say what the agent is to do.")
            );
        }
        if text.len() > MAX_MESSAGE {
            return Err(Error::new(
                ErrorCode::InvalidInput,
                format!("a message is text of up to {} MB", MAX_MESSAGE >> 20),
            ));
        }
        let text = self.library().secret_values()?.masked(text.to_owned());
        Ok(tx.put_message(id, &Message { text, at: toolcrib_store::now(), ..Message::default() }).map(drop)?)
    }

    /// Stores it with its first message, and takes hold of it.
    pub(crate) fn open_conversation(&self, tx: &Tx, task: &str, like: Conversation) -> Result<ConversationLock> {
        let (title, now) = (
            clip(
                self.library().secret_values()?.masked(task.to_owned()).trim().lines().next().unwrap_or_default(),
                120,
            ),
            toolcrib_store::now(),
        );
        let id = tx.put_conversation(&Conversation { title, started_at: now, updated_at: now, ..like })?;
        self.add_words(tx, id, task)?;
        self.hold(id)
    }

    /// Answers at once with its id. The work goes on while this process does.
    pub fn start_conversation(&self, task: &str, profile: Option<&str>) -> Result<i64> {
        self.library().model().require()?;
        let profiles = self.library().in_profile(profile)?.profile_chain()?;
        let hold = self
            .library()
            .write(|tx| self.open_conversation(tx, task, Conversation { profiles, ..Conversation::default() }))?;
        Ok(self.spawn_turn(hold))
    }

    pub(crate) fn spawn_turn(&self, hold: ConversationLock) -> i64 {
        let id = hold.id;
        tokio::spawn(self.take_turn(hold, None));
        id
    }

    /// Adds `text`, and takes hold of the conversation unless it is running, where the words reach it at once.
    pub(crate) fn acquire(&self, id: i64, text: &str) -> Result<Option<ConversationLock>> {
        self.library().write(|tx| {
            let conversation = stored(tx, id)?;
            let is_running =
                conversation.state.is_active() && self.library().home().try_lock(&lock_name(id))?.is_none();
            if !text.is_empty() || is_running || conversation.state == ConversationState::Done {
                self.add_words(tx, id, text)?;
            }
            if is_running {
                return Ok(None);
            }
            self.library().model().require()?;
            tx.put_conversation(&Conversation {
                state: ConversationState::Running,
                control: None,
                outcome: None,
                proposal: None,
                ..conversation
            })?;
            self.hold(id).map(Some)
        })
    }

    /// Interjects, or continues a conversation that has ended. With no text, goes on from where one was cut short.
    pub fn say(&self, id: i64, text: &str) -> Result<()> {
        self.acquire(id, text).map(|hold| hold.into_iter().for_each(|hold| _ = self.spawn_turn(hold)))
    }

    pub fn control_conversation(&self, id: i64, control: RunControl) -> Result<()> {
        if !self.as_it_stands(self.library().read(|db| stored(db, id))?).state.is_active() {
            return Err(Error::new(ErrorCode::WrongState, format!("conversation {id} is not running")));
        }
        self.change_conversation(id, |conversation| _ = conversation.control.replace(control))
    }

    pub(crate) fn change_conversation(&self, id: i64, change: impl FnOnce(&mut Conversation)) -> Result<()> {
        self.library().write_unsynced(|tx| {
            let mut conversation = Conversation { updated_at: toolcrib_store::now(), ..stored(tx, id)? };
            change(&mut conversation);
            Ok(tx.put_conversation(&conversation).map(drop)?)
        })
    }

    /// With those of its subordinates.
    pub fn delete_conversation(&self, id: i64) -> Result<()> {
        let Transcript { conversation, subordinates, .. } = self.conversation(id, i64::MAX)?;
        if conversation.state.is_active() {
            return Err(
                Error::new(ErrorCode::WrongState, format!("conversation {id} is running")).hint("Stop it first.")
            );
        }
        subordinates.iter().try_for_each(|subordinate| self.delete_conversation(subordinate.id))?;
        self.library().write(|tx| Ok(tx.delete_conversation(id)?))?;
        let _ = std::fs::remove_file(self.library().home().lock_path(&lock_name(id)));
        Ok(())
    }

    /// What a tool may know of the agent that calls it.
    pub(crate) fn agent_view(&self, history: bool) -> Result<Value> {
        let (config, active) = (self.library().config()?, self.tools.active.as_ref());
        let number = active.map_or(0, |active| active.depth);
        let steps = active
            .map(|active| self.library().read(|db| stored(db, active.id)))
            .transpose()?
            .map_or(0, |conversation| conversation.steps);
        let mut view = json!({
            "name": format!("A{number}"),
            "number": number,
            "profile": self.library().rules()?.innermost(),
            "iteration": steps,
            "conversation": active.map(|active| active.id),
            "config": {"model_provider": config.model_provider, "model_name": config.model_name},
        });
        if history {
            let messages = active
                .map(|active| self.library().read(|db| Ok(db.messages(active.id, 0)?)))
                .transpose()?
                .unwrap_or_default();
            let said = messages.iter().filter(|message| !message.draft && message.role != Role::Note);
            view["history"] = said.map(|message| json!({"role": message.role, "text": message.text})).collect();
        }
        Ok(view)
    }
}
