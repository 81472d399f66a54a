//! The loop: ask the model, make its calls, and again, until it answers.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use futures::future::BoxFuture;
use serde_json::{Value, json};
use toolcrib_format::document::{self, clip};
use toolcrib_format::{
    CallResult, ConversationState, Message, ProposalId, ProposalState, Role, RunControl, RunEvent, ToolUse, content,
    forgiving,
};

use super::talk::{Hold, Talk, over_limit};
use super::{ToolCalling, history, stored};
use crate::model::Question;
use crate::views::CallOutcome;
use crate::{Actor, AgentDesk, Control, Error, ErrorCode, Listener, Result, Workbench};

const MAX_CALLS: usize = 16;
const FORM: &str =
    r#"Answer with one JSON object: {"tool_name": "NAME", "tool_args": {...}}. To end, call `response`."#;

struct Turn {
    workbench: Workbench,
    talk: Arc<Talk>,
}

/// All that a model needs of a proposal, which is a small part of what a reviewer does.
fn brief_proposal(proposal: &Value) -> Value {
    let mut brief: Value = ["id", "tool", "state", "findings", "feedback", "scaffold", "next_step"]
        .iter()
        .map(|key| (*key, proposal[key].clone()))
        .collect();
    let checks = proposal["checks"].as_array().into_iter().flatten();
    brief["checks"] =
        checks.filter(|check| check["status"] == "failed" || check["status"] == "warned").cloned().collect();
    brief
}

/// With the provider's own tool calling, a call among prose is an example in an answer.
fn is_only_a_call(reply: &str) -> bool {
    let reply = reply.split_once("</think>").map_or(reply, |(_, said)| said);
    let bare = document::unfenced(reply.trim()).trim();
    bare.starts_with('{') && bare.contains("tool_name")
}

/// Whether the text names more tools to call than this one.
fn holds_more_calls(text: &str, first: &forgiving::ToolCall) -> bool {
    text.matches("tool_name").count() > 1 + first.args.to_string().matches("tool_name").count()
}

fn readable(result: &CallResult) -> (String, Vec<Value>) {
    let (mut text, images) = match &result.error {
        Some(error) => (json!({"error": error}).to_string(), Vec::new()),
        None => content::for_model(&result.result),
    };
    text.extend(result.warnings.iter().map(|warning| format!("\nWarning: {warning}")));
    (text, images)
}

impl Workbench {
    /// Runs until the agent answers, and gives that answer. `above` is the agent that it works for, with the control of that call.
    pub(super) fn take_turn(
        &self,
        hold: Hold,
        above: Option<(Option<Arc<Talk>>, Control)>,
    ) -> BoxFuture<'static, Result<String>> {
        let own = self.acting_as(Actor::Conversation(hold.id));
        Box::pin(async move {
            let (superior, caller) = above.unzip();
            let (talk, conversation) =
                (Arc::new(Talk::new(hold.id, superior.flatten().as_deref())), own.read(|db| stored(db, hold.id))?);
            let workbench = own.scoped(|scope| {
                *scope = crate::profiles::Scope {
                    profiles: conversation.profiles,
                    talk: Some(talk.clone()),
                    ..Default::default()
                }
            });
            let turn = Turn { workbench, talk };
            let ended = tokio::select! {
                ended = turn.run() => ended,
                failed = own.attend_to(&turn.talk, caller.as_ref()) => failed.map(|()| String::new()),
            };
            let Err(error) = ended else { return ended };
            let (state, error) = match (*turn.talk.out_of_time.lock(), turn.talk.control.stopped()) {
                (true, _) => (
                    ConversationState::Failed,
                    over_limit("seconds", own.shared.config.load()?.agent_max_seconds.get()),
                ),
                (_, true) => {
                    (ConversationState::Stopped, Error::new(ErrorCode::Refused, "the conversation was stopped"))
                }
                _ => (ConversationState::Failed, error),
            };
            own.change_conversation(hold.id, |conversation| {
                (conversation.state, conversation.outcome, conversation.proposal) =
                    (state, Some(error.to_string()), None)
            })?;
            drop(hold);
            Err(error)
        })
    }
}

impl Turn {
    /// Holds `work` while the conversation is paused, and gives it up on a stop.
    async fn obeying<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        self.talk.control.obeying(work).await.map_err(|error| Error::new(ErrorCode::Refused, error.message))
    }

    fn was_interjected(&self, db: &toolcrib_store::Db) -> Result<bool> {
        Ok(db
            .messages(self.talk.id, self.talk.shown.load(Relaxed) + 1)?
            .iter()
            .any(|message| message.role == Role::User))
    }

    fn note(&self, text: String) -> Result<()> {
        self.workbench
            .put_message(
                self.talk.id,
                &Message { role: Role::Note, text, at: toolcrib_store::now(), ..Message::default() },
            )
            .map(drop)
    }

    async fn run(&self) -> Result<String> {
        for draft in
            self.workbench.read(|db| Ok(db.messages(self.talk.id, 0)?))?.into_iter().filter(|message| message.draft)
        {
            let text = if draft.role == Role::Tool {
                "The conversation was cut short during this call.".to_owned()
            } else {
                draft.text
            };
            self.workbench.put_message(self.talk.id, &Message { draft: false, failed: true, text, ..draft })?;
        }
        let mut reminded = false;
        loop {
            let Some(answer) = self.step(&mut reminded).await? else { continue };
            // In one transaction, so that no word of the person's falls between the last look and the end.
            let ended = self.workbench.write(|tx| {
                let done = toolcrib_format::Conversation {
                    state: ConversationState::Done,
                    outcome: Some(answer.clone()),
                    control: None,
                    ..stored(tx, self.talk.id)?
                };
                Ok(!self.was_interjected(tx)? && tx.put_conversation(&done).map(|_| true)?)
            })?;
            if ended {
                return Ok(answer);
            }
        }
    }

    /// One reply of the model, and its calls. Gives the final answer, if this is it.
    async fn step(&self, reminded: &mut bool) -> Result<Option<String>> {
        let (workbench, talk, config) = (&self.workbench, &self.talk, self.workbench.shared.config.load()?);
        self.obeying(async {}).await?;
        talk.within_budget(&config)?;
        let messages = workbench.read(|db| Ok(db.messages(talk.id, 0)?))?;
        talk.shown.store(messages.last().map_or(0, |last| last.id), Relaxed);
        let (system, tools) = self.obeying(workbench.briefing(&messages, config.agent_tool_calling)).await??;
        let (context, briefed) = (
            config.agent_context_tokens.get() as usize,
            history::tokens(&system) + history::tokens(&json!(tools).to_string()),
        );
        let room = context.saturating_sub(briefed).max(context / 4);
        let shown = history::for_model(&messages, config.agent_tool_calling, room);

        let draft = workbench.draft(talk.id, Message { role: Role::Assistant, ..Message::default() })?;
        let on_text = |text: &str| draft.show(text);
        let asked = workbench.put_question(Question {
            system: &system,
            messages: &shown,
            tools: &tools,
            max_tokens: None,
            on_text: Some(&on_text),
        });
        let answer = match self.obeying(draft.during(asked)).await.flatten() {
            Ok(answer) => answer,
            Err(error) => return draft.finish(|message| message.failed = true).and(Err(error)),
        };
        let estimate = briefed + history::weight(&shown) + history::tokens(&answer.text);
        let tokens = if answer.tokens > 0 { answer.tokens } else { estimate as u64 };
        talk.spent.steps.fetch_add(1, Relaxed);
        talk.spent.tokens.fetch_add(tokens, Relaxed);
        workbench.change_conversation(talk.id, |conversation| {
            (conversation.steps, conversation.tokens) =
                (conversation.steps + 1, conversation.tokens.saturating_add(tokens))
        })?;

        let is_text = config.agent_tool_calling == ToolCalling::Text;
        let written = (answer.calls.is_empty() && (is_text || is_only_a_call(&answer.text)))
            .then(|| forgiving::tool_call(&answer.text));
        let message = draft.finish(|message| {
            let in_text = written.iter().flatten().flatten().map(|call| ToolUse {
                name: call.name.clone(),
                args: call.args.clone(),
                ..ToolUse::default()
            });
            // Ids are made here, since some servers give none, or the same one each time. Mistral takes only nine letters and digits.
            let named = |(index, call): (usize, ToolUse)| ToolUse {
                id: format!("c{:06x}{index:02x}", message.id & 0xff_ffff),
                ..call
            };
            message.calls = answer
                .calls
                .into_iter()
                .chain(in_text)
                .filter(|_| !answer.cut_off)
                .take(usize::from(u8::MAX))
                .enumerate()
                .map(named)
                .collect();
            message.text = answer.text;
            if !message.calls.is_empty() {
                message.reasoning = answer.reasoning;
            }
        })?;
        let was_reminded = std::mem::take(reminded);
        match written {
            _ if answer.cut_off => self.note(
                "Your reply was cut off at the limit of tokens, and nothing in it was run. Write less at a time."
                    .to_owned(),
            )?,
            Some(Err(problem)) => self.note(format!("Your call could not be read: {}. {FORM}", problem.what()))?,
            _ if !message.calls.is_empty() => {
                let ended = self.make_calls(&message.calls, room).await?;
                if ended.is_none()
                    && matches!(&written, Some(Ok(Some(first))) if holds_more_calls(&message.text, first))
                {
                    self.note("Only the first call in a reply is run.".to_owned())?;
                }
                return Ok(ended);
            }
            _ if message.text.trim().is_empty() || is_text && !was_reminded => {
                *reminded = true;
                self.note(format!("Your reply called no tool. {FORM}"))?;
            }
            _ => return Ok(Some(message.text)),
        }
        Ok(None)
    }

    async fn make_calls(&self, calls: &[ToolUse], room: usize) -> Result<Option<String>> {
        let (workbench, mut answer) = (&self.workbench, None);
        let too_many = format!("Not run: a reply may make {MAX_CALLS} calls. Make this one again.");
        for (index, call) in calls.iter().enumerate() {
            self.obeying(async {}).await?;
            let draft = workbench.draft(
                self.talk.id,
                Message {
                    role: Role::Tool,
                    answers: Some(call.id.clone()),
                    tool: Some(call.name.clone()),
                    ..Message::default()
                },
            )?;
            let why_not = match &call.args {
                _ if answer.is_some() => Some("Not run: an earlier call ended the turn."),
                _ if workbench.read(|db| self.was_interjected(db))? => {
                    Some("Not run: the user has said something new.")
                }
                _ if index >= MAX_CALLS => Some(too_many.as_str()),
                Value::Object(_) => None,
                _ => Some("Not run: its arguments are not a whole JSON object."),
            };
            if let Some(why) = why_not {
                draft.finish(|message| (message.text, message.failed) = (why.to_owned(), true))?;
                continue;
            }
            let (sender, mut progress) = tokio::sync::watch::channel(String::new());
            let listener: Listener = Arc::new(move |event| match event {
                RunEvent::Progress { message, .. } => drop(sender.send(message.clone())),
                RunEvent::Partial { text } => {
                    sender.send_modify(|shown| *shown = clip(&format!("{shown}{text}"), 20_000))
                }
                _ => {}
            });
            let shown = async {
                while progress.changed().await.is_ok() {
                    draft.show(&progress.borrow_and_update().clone());
                }
            };
            let desk = AgentDesk(workbench.clone());
            let asked = desk.ask(&call.name, call.args.clone(), self.talk.control.clone(), Some(listener));
            let CallOutcome { run, mut result } = tokio::join!(draft.during(asked), shown).0.into();
            let proposal = result.result["id"]
                .as_i64()
                .filter(|_| ["propose_tool", "get_proposal"].contains(&call.name.as_str()))
                .map(ProposalId);
            if let Some(id) = proposal {
                result.result = brief_proposal(&json!(self.await_review(id).await?));
            }
            let (text, images) = readable(&result);
            answer = (result.break_loop == Some(true) && result.error.is_none()).then(|| text.clone());
            let tool =
                if call.name == "call_tool" { call.args["name"].as_str().unwrap_or_default() } else { &call.name };
            let text = workbench.for_history(&workbench.rules()?, tool, text, &self.talk.control).await;
            // No one result may crowd out the rest.
            let text = history::shortened(&workbench.secret_values()?.masked(text), (room * 3 / 2).max(2000));
            draft.finish(|message| {
                (message.text, message.images, message.failed, message.run, message.proposal) =
                    (text, images, result.error.is_some(), run, proposal)
            })?;
        }
        Ok(answer)
    }

    /// Until a person decides, says something, or stops the conversation.
    async fn await_review(&self, id: ProposalId) -> Result<toolcrib_format::Proposal> {
        let desk = AgentDesk(self.workbench.clone());
        let is_open = |state| matches!(state, ProposalState::Checking | ProposalState::Pending);
        if is_open(self.workbench.proposal(id)?.state) && self.talk.control.state() != RunControl::Stop {
            self.workbench.set_waiting(&self.talk, Some(id))?;
            let _ = self
                .obeying(async {
                    tokio::select! { () = desk.decided(id) => {}, () = self.talk.interjected() => {} }
                })
                .await;
            self.workbench.set_waiting(&self.talk, None)?;
        }
        self.workbench.proposal(id)
    }
}
