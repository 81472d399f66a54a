//! A conversation while it runs: who holds it, what a person says to it meanwhile, and what it may still spend.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU64};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::watch;
use toolcrib_format::{ChangeKind, ConversationState, Message, ProposalId, Role, RunControl};
use toolcrib_library::{Config, Error, ErrorCode, Result, log_failure, next_change};
use toolcrib_sandbox::Control;

use crate::Agent;
use crate::conversations::{lock_name, stored};

const LOOK_EVERY: Duration = Duration::from_millis(500);
const DRAFT_EVERY: Duration = Duration::from_millis(100);

/// The right to run a conversation. It ends with the process.
pub(super) struct ConversationLock {
    pub id: i64,
    _lock: std::fs::File,
}

/// Shared by an agent and all of its subordinates.
#[derive(Default)]
pub(super) struct BudgetUsed {
    pub steps: AtomicU64,
    pub tokens: AtomicU64,
    /// How many of them wait for a reviewer, which stops the clock.
    waiting: AtomicI64,
}

pub(crate) struct ActiveConversation {
    pub id: i64,
    pub(super) depth: u32,
    pub(super) control: Control,
    pub(super) spent: Arc<BudgetUsed>,
    /// The id of the person's newest message, and of the newest that the model has been shown.
    said: watch::Sender<i64>,
    pub(super) shown: AtomicI64,
    pub(super) out_of_time: Mutex<bool>,
}

/// A message that is written again as it grows.
pub(super) struct Draft<'a> {
    agent: &'a Agent,
    conversation: i64,
    /// With whether its text has changed since it was written.
    message: Mutex<(Message, bool)>,
}

impl ActiveConversation {
    pub fn new(id: i64, above: Option<&ActiveConversation>) -> Self {
        Self {
            id,
            depth: above.map_or(0, |above| above.depth + 1),
            control: Control::default(),
            spent: above.map(|above| above.spent.clone()).unwrap_or_default(),
            said: watch::Sender::new(0),
            shown: 0.into(),
            out_of_time: false.into(),
        }
    }

    /// Returns once the person has said something that the model has not seen.
    pub(crate) async fn interjected(&self) {
        let _ = self.said.subscribe().wait_for(|said| *said > self.shown.load(Relaxed)).await;
    }

    pub(crate) fn within_budget(&self, config: &Config) -> Result<()> {
        let limits = [
            ("steps", &self.spent.steps, config.agent_max_steps),
            ("tokens", &self.spent.tokens, config.agent_max_tokens),
        ];
        limits
            .into_iter()
            .find(|(_, spent, most)| spent.load(Relaxed) >= most.get().into())
            .map_or(Ok(()), |(what, _, most)| Err(over_limit(what, most.get())))
    }
}

pub(super) fn over_limit(what: &str, most: u32) -> Error {
    Error::new(ErrorCode::Refused, format!("the agent reached its limit of {most} {what}"))
        .hint(format!("Continue the conversation, or raise agent_max_{what}."))
}

impl Agent {
    /// A look at a conversation's state takes the lock for a moment, and a turn that has just ended may still have it.
    pub(crate) fn hold(&self, id: i64) -> Result<ConversationLock> {
        for _ in 0..500 {
            match self.library().home().try_lock(&lock_name(id))? {
                Some(lock) => return Ok(ConversationLock { id, _lock: lock }),
                None => std::thread::sleep(Duration::from_millis(2)),
            }
        }
        Err(Error::new(ErrorCode::WrongState, format!("another process holds conversation {id}")))
    }

    /// Passes on what a person does, in any process, and keeps the clock. A subordinate also obeys the call that it works for.
    pub(crate) async fn handle_control(&self, active: &ActiveConversation, caller: Option<&Control>) -> Result<()> {
        let (mut changes, key, mut from) = (self.library().changes(), active.id.to_string(), 0);
        let (mut used, mut since) = (Duration::ZERO, Instant::now());
        loop {
            let (conversation, messages) =
                self.library().read(|db| Ok((stored(db, active.id)?, db.messages(active.id, from)?)))?;
            from = messages.last().map_or(from, |last| last.id + 1);
            messages
                .iter()
                .rfind(|message| message.role == Role::User)
                .into_iter()
                .for_each(|said| _ = active.said.send_replace(said.id));
            if active.control.state() == RunControl::Resume
                && active.spent.waiting.load(Relaxed) == 0
                && !active.control.is_held()
            {
                used += since.elapsed();
            }
            since = Instant::now();
            *active.out_of_time.lock() = used.as_secs() >= self.library().config()?.agent_max_seconds.get().into();
            let orders = [
                conversation.control,
                caller.map(Control::state),
                active.out_of_time.lock().then_some(RunControl::Stop),
            ];
            let order = [RunControl::Stop, RunControl::Pause]
                .into_iter()
                .find(|order| orders.contains(&Some(*order)))
                .unwrap_or(RunControl::Resume);
            active.control.set(order);
            let state = match (order, conversation.proposal) {
                (RunControl::Pause, _) => ConversationState::Paused,
                (_, Some(_)) => ConversationState::Waiting,
                _ => ConversationState::Running,
            };
            if state != conversation.state {
                self.change_conversation(active.id, |conversation| conversation.state = state)?;
            }
            next_change(&mut changes, LOOK_EVERY, |change| {
                change.kind == ChangeKind::Conversation && change.key == key
            })
            .await;
        }
    }

    pub(crate) fn set_waiting(&self, active: &ActiveConversation, proposal: Option<ProposalId>) -> Result<()> {
        active.spent.waiting.fetch_add(if proposal.is_some() { 1 } else { -1 }, Relaxed);
        self.change_conversation(active.id, |conversation| conversation.proposal = proposal)
    }

    pub(crate) fn put_message(&self, conversation: i64, message: &Message) -> Result<i64> {
        self.library().write_unsynced(|tx| Ok(tx.put_message(conversation, message)?))
    }

    pub(crate) fn draft(&self, conversation: i64, message: Message) -> Result<Draft<'_>> {
        let mut message = Message { draft: true, at: toolcrib_store::now(), ..message };
        message.id = self.put_message(conversation, &message)?;
        Ok(Draft { agent: self, conversation, message: Mutex::new((message, false)) })
    }
}

impl Draft<'_> {
    pub fn show(&self, text: &str) {
        let (message, changed) = &mut *self.message.lock();
        *changed |= message.text != text;
        text.clone_into(&mut message.text);
    }

    fn write_if_changed(&self) {
        let (message, changed) = &mut *self.message.lock();
        if std::mem::take(changed) {
            log_failure("showing a draft", self.agent.put_message(self.conversation, message));
        }
    }

    /// Writes what is shown, a few times a second, while `work` goes on.
    pub async fn during<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = std::pin::pin!(work);
        loop {
            match tokio::time::timeout(DRAFT_EVERY, &mut work).await {
                Ok(done) => return done,
                Err(_) => self.write_if_changed(),
            }
        }
    }

    pub fn finish(self, complete: impl FnOnce(&mut Message)) -> Result<Message> {
        let mut message = Message { draft: false, ..self.message.into_inner().0 };
        complete(&mut message);
        self.agent.put_message(self.conversation, &message).map(|_| message)
    }
}
