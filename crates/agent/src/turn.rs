//! The loop: ask the model, make its calls, and again, until it answers.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use futures::future::BoxFuture;
use serde_json::{Value, json};
use toolcrib_format::document::clip;
use toolcrib_format::{
    CallResult, ConversationState, Message, ProposalId, ProposalState, Role, RunControl, RunEvent, ToolUse, content,
    document, forgiving,
};
use toolcrib_library::{Actor, Error, ErrorCode, Result, ToolCalling};
use toolcrib_model::Prompt;
use toolcrib_runner::{CallOutcome, Listener};
use toolcrib_sandbox::Control;

use crate::active::{ActiveConversation, ConversationLock, over_limit};
use crate::conversations::stored;
use crate::{Agent, history};

const MAX_CALLS: usize = 16;
const FORM: &str =
    r#"Answer with one JSON object: {"tool_name": "NAME", "tool_args": {...}}. To end, call `response`."#;

struct Turn {
    agent: Agent,
    active: Arc<ActiveConversation>,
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

impl Agent {
    /// Runs until the agent answers, and gives that answer. `above` is the agent that it works for, with the control of that call.
    pub(crate) fn take_turn(
        &self,
        hold: ConversationLock,
        above: Option<(Option<Arc<ActiveConversation>>, Control)>,
    ) -> BoxFuture<'static, Result<String>> {
        let own = Self { runner: self.runner.acting_as(Actor::Conversation(hold.id)), tools: self.tools.clone() };
        Box::pin(async move {
            let (superior, caller) = above.unzip();
            let (active, conversation) = (
                Arc::new(ActiveConversation::new(hold.id, superior.flatten().as_deref())),
                own.library().read(|db| stored(db, hold.id))?,
            );
            let agent = own.in_conversation(active.clone(), conversation.profiles);
            let turn = Turn { agent, active };
            let ended = tokio::select! {
                ended = turn.run() => ended,
                failed = own.handle_control(&turn.active, caller.as_ref()) => failed.map(|()| String::new()),
            };
            let Err(error) = ended else { return ended };
            let (state, error) = match (*turn.active.out_of_time.lock(), turn.active.control.stopped()) {
                (true, _) => {
                    (ConversationState::Failed, over_limit("seconds", own.library().config()?.agent_max_seconds.get()))
                }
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
    async fn until_stopped<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        self.active.control.until_stopped(work).await.map_err(|error| Error::new(ErrorCode::Refused, error.message))
    }

    fn was_interjected(&self, db: &toolcrib_store::Db) -> Result<bool> {
        Ok(db
            .messages(self.active.id, self.active.shown.load(Relaxed) + 1)?
            .iter()
            .any(|message| message.role == Role::User))
    }

    fn note(&self, text: String) -> Result<()> {
        self.agent
            .put_message(
                self.active.id,
                &Message { role: Role::Note, text, at: toolcrib_store::now(), ..Message::default() },
            )
            .map(drop)
    }

    async fn run(&self) -> Result<String> {
        for draft in self
            .agent
            .library()
            .read(|db| Ok(db.messages(self.active.id, 0)?))?
            .into_iter()
            .filter(|message| message.draft)
        {
            let text = if draft.role == Role::Tool {
                "The conversation was cut short during this call.".to_owned()
            } else {
                draft.text
            };
            self.agent.put_message(self.active.id, &Message { draft: false, failed: true, text, ..draft })?;
        }
        let mut reminded = false;
        loop {
            let Some(answer) = self.step(&mut reminded).await? else { continue };
            // In one transaction, so that no word of the person's falls between the last look and the end.
            let ended = self.agent.library().write(|tx| {
                let done = toolcrib_format::Conversation {
                    state: ConversationState::Done,
                    outcome: Some(answer.clone()),
                    control: None,
                    ..stored(tx, self.active.id)?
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
        let (agent, active, config) = (&self.agent, &self.active, self.agent.library().config()?);
        self.until_stopped(async {}).await?;
        active.within_budget(&config)?;
        let messages = agent.library().read(|db| Ok(db.messages(active.id, 0)?))?;
        active.shown.store(messages.last().map_or(0, |last| last.id), Relaxed);
        let (system, tools) = self.until_stopped(agent.briefing(&messages, config.agent_tool_calling)).await??;
        let (context, briefed) = (
            config.agent_context_tokens.get() as usize,
            history::tokens(&system) + history::tokens(&json!(tools).to_string()),
        );
        let room = context.saturating_sub(briefed).max(context / 4);
        let shown = history::for_model(&messages, config.agent_tool_calling, room);

        let draft = agent.draft(active.id, Message { role: Role::Assistant, ..Message::default() })?;
        let on_text = |text: &str| draft.show(text);
        let model = agent.library().model();
        let asked = model.complete(Prompt {
            system: &system,
            messages: &shown,
            tools: &tools,
            max_tokens: None,
            on_text: Some(&on_text),
        });
        let answer = match self.until_stopped(draft.during(asked)).await.flatten() {
            Ok(answer) => answer,
            Err(error) => return draft.finish(|message| message.failed = true).and(Err(error)),
        };
        let estimate = briefed + history::weight(&shown) + history::tokens(&answer.text);
        let tokens = if answer.tokens > 0 { answer.tokens } else { estimate as u64 };
        active.spent.steps.fetch_add(1, Relaxed);
        active.spent.tokens.fetch_add(tokens, Relaxed);
        agent.change_conversation(active.id, |conversation| {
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
            let given_ids: Vec<String> = answer.calls.iter().map(|call| call.id.clone()).collect();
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
            message.reasoning = answer.reasoning;
            // An entry may name the call that it led to.
            for (given, call) in given_ids.iter().zip(&message.calls) {
                for entry in message.reasoning.details.iter_mut().filter(|entry| entry["id"] == **given) {
                    entry["id"] = call.id.clone().into();
                }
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
        let (agent, mut answer) = (&self.agent, None);
        let too_many = format!("Not run: a reply may make {MAX_CALLS} calls. Make this one again.");
        for (index, call) in calls.iter().enumerate() {
            self.until_stopped(async {}).await?;
            let draft = agent.draft(
                self.active.id,
                Message {
                    role: Role::Tool,
                    answers: Some(call.id.clone()),
                    tool: Some(call.name.clone()),
                    ..Message::default()
                },
            )?;
            let why_not = match &call.args {
                _ if answer.is_some() => Some("Not run: an earlier call ended the turn."),
                _ if agent.library().read(|db| self.was_interjected(db))? => {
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
            let asked = agent.tools.desk.ask(
                &agent.runner,
                &call.name,
                call.args.clone(),
                self.active.control.clone(),
                listener,
            );
            let CallOutcome { run, mut result, .. } = tokio::join!(draft.during(asked), shown).0;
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
            let text = agent.runner.for_history(&agent.library().rules()?, tool, text, &self.active.control).await;
            // No one result may crowd out the rest.
            let text = history::shortened(&agent.library().secret_values()?.masked(text), (room * 3 / 2).max(2000));
            draft.finish(|message| {
                (message.text, message.images, message.failed, message.run, message.proposal) =
                    (text, images, result.error.is_some(), run, proposal)
            })?;
        }
        Ok(answer)
    }

    /// Until a person decides, says something, or stops the conversation.
    async fn await_review(&self, id: ProposalId) -> Result<toolcrib_format::Proposal> {
        let (desk, runner) = (&self.agent.tools.desk, &self.agent.runner);
        let is_open = |state| matches!(state, ProposalState::Checking | ProposalState::Pending);
        if is_open(desk.proposal(runner, id)?.state) && self.active.control.state() != RunControl::Stop {
            self.agent.set_waiting(&self.active, Some(id))?;
            let _ = self
                .until_stopped(async {
                    tokio::select! { () = desk.decided(runner, id) => {}, () = self.active.interjected() => {} }
                })
                .await;
            self.agent.set_waiting(&self.active, None)?;
        }
        desk.proposal(runner, id)
    }
}
