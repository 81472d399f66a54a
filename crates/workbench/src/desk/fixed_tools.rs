//! Every request of an agent by name: one of the tools that are always listed, or a call.

use std::sync::LazyLock;

use futures::future::BoxFuture;
use serde_json::{Value, json};
use toolcrib_format::schema::Validator;
use toolcrib_format::{CallError, CallResult, ProposalId, codes, document, forgiving};

use crate::calls::{Listener, Request};
use crate::views::CallOutcome;
use crate::{Actor, AgentDesk, Control, Error, ErrorCode, Result, Workbench};

/// Some clients never ask for the list again, and reach new tools through these.
pub(crate) static DEFINITIONS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    document::parse(include_bytes!("fixed_tools.yaml")).and_then(document::typed).expect("the file is a list")
});

pub enum Answer {
    Called(Box<CallOutcome>),
    /// A fixed tool's, which is no result of a call.
    Fixed(Result<Value>),
}

impl From<CallError> for Answer {
    fn from(error: CallError) -> Self {
        Self::Called(Box::new(CallOutcome { run: None, result: error.into() }))
    }
}

impl From<Answer> for CallOutcome {
    fn from(answer: Answer) -> Self {
        let as_call = |error: Error| match error.code {
            ErrorCode::InvalidInput => CallError { code: codes::INVALID_INPUT.to_owned(), ..error.into() },
            _ => error.into(),
        };
        match answer {
            Answer::Called(outcome) => *outcome,
            Answer::Fixed(answer) => Self { run: None, result: CallResult::new(answer.map_err(as_call), Vec::new()) },
        }
    }
}

/// Models often send an object as the text of its JSON.
fn unquote(args: &mut Value, schema: &Value) {
    for (name, value) in args.as_object_mut().into_iter().flatten() {
        let wanted = &schema["properties"][name]["type"];
        let fits = |parsed: &Value| {
            wanted == "object" && parsed.is_object()
                || wanted == "array" && parsed.is_array()
                || wanted == "integer" && parsed.is_i64()
        };
        if let Some(parsed) = value.as_str().and_then(|text| serde_json::from_str(text).ok()).filter(fits) {
            *value = parsed;
        }
    }
}

impl AgentDesk {
    async fn call(&self, name: &str, args: Value, control: Control, listener: Option<Listener>) -> Answer {
        Answer::Called(Box::new(self.0.call(Request { name, args, control, listener, depth: 0 }).await))
    }

    /// Boxed, so that callers' compilers need not look through every layer of a call.
    pub fn ask<'a>(
        &'a self,
        name: &'a str,
        args: Value,
        control: Control,
        listener: Option<Listener>,
    ) -> BoxFuture<'a, Answer> {
        Box::pin(async move {
            match DEFINITIONS.iter().find(|definition| definition["name"] == name) {
                Some(fixed) => Box::pin(self.fixed(name, &fixed["inputSchema"], args, control, listener))
                    .await
                    .unwrap_or_else(Answer::from),
                None => self.call(name, args, control, listener).await,
            }
        })
    }

    async fn fixed(
        &self,
        name: &str,
        schema: &Value,
        mut args: Value,
        control: Control,
        listener: Option<Listener>,
    ) -> std::result::Result<Answer, CallError> {
        if let Some(profile) = self.0.rules()?.forbidding(&[name], true) {
            return Err(CallError::new(
                codes::PERMISSION_DENIED,
                format!("the profile {profile} does not allow {name}"),
            ));
        }
        unquote(&mut args, schema);
        // A spec's own reader gives better errors than its schema would.
        if name != "propose_tool" {
            args = Validator::new(schema).map_err(Error::from)?.arguments(args)?.into();
        }
        let (text, number) =
            (|key: &str| args[key].as_str().unwrap_or_default(), |key: &str| args[key].as_f64().unwrap_or_default());
        Ok(Answer::Fixed(match name {
            "call_tool" => return Ok(self.call(text("name"), args["arguments"].clone(), control, listener).await),
            "search_tools" => {
                let filter = serde_json::from_value(args.clone()).map_err(Error::from)?;
                self.search(text("query"), &filter, number("limit") as usize).await.map(|answer| json!(answer))
            }
            "detect_gap" => self.detect_gap(text("request")).await.map(|report| json!(report)),
            "rate_tool" => {
                self.rate(text("name"), number("rating") as u8, args["comment"].as_str()).map(|rating| json!(rating))
            }
            "describe_tool" => Ok(self.describe(text("name"))?),
            "propose_tool" => self.propose(args.clone()).await.map(|proposal| json!(proposal)),
            "get_proposal" => control
                .unless_stopped(self.proposal(ProposalId(number("id") as i64), number("wait_s")))
                .await?
                .map(|proposal| json!(proposal)),
            other => Err(Error::new(ErrorCode::NotFound, format!("{other} is listed but has no handler"))),
        }))
    }
}

impl Workbench {
    /// Runs the tool call that a model wrote somewhere in `text`.
    pub async fn dispatch(&self, text: &str, control: Control) -> CallResult {
        let unreadable = |why: String| {
            CallError::new(codes::INVALID_INPUT, why)
                .suggest(r#"Write {"tool_name": "NAME", "tool_args": {...}}."#)
                .into()
        };
        match forgiving::tool_call(text) {
            Ok(Some(call)) => {
                CallOutcome::from(
                    AgentDesk(self.acting_as(if self.actor.is_agent() {
                        self.actor.clone()
                    } else {
                        Actor::agent("dispatch")
                    }))
                    .ask(&call.name, call.args, control, None)
                    .await,
                )
                .result
            }
            Ok(None) => unreadable("the text holds no tool call".to_owned()),
            Err(problem) => unreadable(problem.what().to_string()),
        }
    }
}
