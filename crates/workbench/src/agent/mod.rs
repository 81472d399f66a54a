//! Toolcrib's own agent. A conversation lives in the library, so any process can watch, steer or continue it.

mod built_in;
mod history;
mod prompt;
mod schedule;
mod sessions;
mod talk;
mod turn;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
pub(crate) use sessions::Sessions;
pub(crate) use talk::Talk;
use toolcrib_format::document::clip;
use toolcrib_format::{Conversation, ConversationState, Message, Role, RunControl};
use toolcrib_store::{Db, Tx};
use ts_rs::TS;

use crate::{Error, ErrorCode, Result, Workbench};

const MAX_MESSAGE: usize = 1 << 20;
const LISTED: u32 = 500;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ToolCalling {
    /// The provider's own.
    #[default]
    Native,
    /// The tools are described in the prompt, and the model writes its calls as JSON.
    Text,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Transcript {
    pub conversation: Conversation,
    pub messages: Vec<Message>,
    pub subordinates: Vec<Conversation>,
}

fn stored(db: &Db, id: i64) -> Result<Conversation> {
    db.conversation(id)?.ok_or_else(|| Error::new(ErrorCode::NotFound, format!("there is no conversation {id}")))
}

fn lock_name(id: i64) -> String {
    format!("conversation-{id}")
}

impl Workbench {
    /// One that says it runs, while no process holds it, was interrupted.
    fn as_it_stands(&self, mut conversation: Conversation) -> Conversation {
        let is_held = |id| matches!(self.shared.home.try_lock(&lock_name(id)), Ok(None));
        if conversation.state.is_active() && !is_held(conversation.id) {
            // It may have ended just now.
            conversation = self.shared.store.read(|db| stored(db, conversation.id)).unwrap_or(conversation);
            if conversation.state.is_active() && !is_held(conversation.id) {
                conversation.state = ConversationState::Interrupted;
            }
        }
        conversation
    }

    /// Newest first.
    pub fn conversations(&self) -> Result<Vec<Conversation>> {
        Ok(self
            .read(|db| Ok(db.conversations(LISTED)?))?
            .into_iter()
            .map(|conversation| self.as_it_stands(conversation))
            .collect())
    }

    /// With the messages from the id `from` on.
    pub fn conversation(&self, id: i64, from: i64) -> Result<Transcript> {
        let conversation = self.as_it_stands(self.read(|db| stored(db, id))?);
        let (messages, all) = self.read(|db| Ok((db.messages(id, from)?, db.conversations(LISTED)?)))?;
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
        let text = self.secret_values()?.masked(text.to_owned());
        Ok(tx.put_message(id, &Message { text, at: toolcrib_store::now(), ..Message::default() }).map(drop)?)
    }

    /// Stores it with its first message, and takes hold of it.
    fn open_conversation(&self, tx: &Tx, task: &str, like: Conversation) -> Result<talk::Hold> {
        let (title, now) = (
            clip(self.secret_values()?.masked(task.to_owned()).trim().lines().next().unwrap_or_default(), 120),
            toolcrib_store::now(),
        );
        let id = tx.put_conversation(&Conversation { title, started_at: now, updated_at: now, ..like })?;
        self.add_words(tx, id, task)?;
        self.hold(id)
    }

    /// Answers at once with its id. The work goes on while this process does.
    pub fn start_conversation(&self, task: &str, profile: Option<&str>) -> Result<i64> {
        self.need_model()?;
        let profiles = self.in_profile(profile)?.profile_chain()?;
        let hold =
            self.write(|tx| self.open_conversation(tx, task, Conversation { profiles, ..Conversation::default() }))?;
        Ok(self.set_going(hold))
    }

    fn set_going(&self, hold: talk::Hold) -> i64 {
        let id = hold.id;
        tokio::spawn(self.take_turn(hold, None));
        id
    }

    /// Adds `text`, and takes hold of the conversation unless it is running, where the words reach it at once.
    fn take_up(&self, id: i64, text: &str) -> Result<Option<talk::Hold>> {
        self.write(|tx| {
            let conversation = stored(tx, id)?;
            let is_running = conversation.state.is_active() && self.shared.home.try_lock(&lock_name(id))?.is_none();
            if !text.is_empty() || is_running || conversation.state == ConversationState::Done {
                self.add_words(tx, id, text)?;
            }
            if is_running {
                return Ok(None);
            }
            self.need_model()?;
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
        self.take_up(id, text).map(|hold| hold.into_iter().for_each(|hold| _ = self.set_going(hold)))
    }

    pub fn control_conversation(&self, id: i64, control: RunControl) -> Result<()> {
        if !self.as_it_stands(self.read(|db| stored(db, id))?).state.is_active() {
            return Err(Error::new(ErrorCode::WrongState, format!("conversation {id} is not running")));
        }
        self.change_conversation(id, |conversation| _ = conversation.control.replace(control))
    }

    fn change_conversation(&self, id: i64, change: impl FnOnce(&mut Conversation)) -> Result<()> {
        self.write_unsynced(|tx| {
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
        self.write(|tx| Ok(tx.delete_conversation(id)?))?;
        let _ = std::fs::remove_file(self.shared.home.lock_path(&lock_name(id)));
        Ok(())
    }

    /// What a tool may know of the agent that calls it.
    pub(crate) fn agent_view(&self, history: bool) -> Result<Value> {
        let (config, talk) = (self.shared.config.load()?, self.scope.talk.as_ref());
        let number = talk.map_or(0, |talk| talk.depth);
        let steps = talk
            .map(|talk| self.read(|db| stored(db, talk.id)))
            .transpose()?
            .map_or(0, |conversation| conversation.steps);
        let mut view = json!({
            "name": format!("A{number}"), "number": number, "profile": self.rules()?.innermost(), "iteration": steps, "conversation": talk.map(|talk| talk.id),
            "config": {"model_provider": config.model_provider, "model_name": config.model_name},
        });
        if history {
            let messages =
                talk.map(|talk| self.read(|db| Ok(db.messages(talk.id, 0)?))).transpose()?.unwrap_or_default();
            let said = messages.iter().filter(|message| !message.draft && message.role != Role::Note);
            view["history"] = said.map(|message| json!({"role": message.role, "text": message.text})).collect();
        }
        Ok(view)
    }
}
