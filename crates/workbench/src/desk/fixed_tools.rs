//! Every request of an agent by name: one of the tools that are always listed, or a call.

use std::sync::LazyLock;
use std::time::Duration;

use futures::future::BoxFuture;
use serde::Deserialize;
use serde_json::{Value, json};
use toolcrib_format::schema::{Integer, Validator};
use toolcrib_format::{CallError, CallResult, ProposalId, RunId, codes, document, forgiving};
use toolcrib_library::{Error, ErrorCode, Result};
use toolcrib_runner::{CallOutcome, Language, Listener, Mode, Request};
use toolcrib_sandbox::Control;

use super::brief;
use super::describe::describe_tool;
use crate::{AgentDesk, Patience, SearchFilter};

/// Some clients never ask for the list again, and reach new tools through these.
pub(crate) static FIXED_TOOLS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    document::parse(include_bytes!("fixed_tools.yaml")).and_then(document::typed).expect("the file is a list")
});

/// Gemini CLI adds this parameter to every tool, for its own scheduling, and sends it on.
const CLIENTS_OWN: &str = "wait_for_previous";

/// A call of one of those, once its arguments have passed its schema and got its defaults.
#[derive(Deserialize)]
#[serde(tag = "name", content = "arguments", rename_all = "snake_case")]
enum FixedCall {
    SearchTools {
        query: String,
        limit: Integer,
        #[serde(flatten)]
        filter: SearchFilter,
    },
    DescribeTool {
        name: String,
        #[serde(default)]
        full: bool,
    },
    CallTool {
        name: String,
        #[serde(default)]
        arguments: Value,
    },
    DetectGap {
        request: String,
    },
    RunCode {
        code: String,
        language: Language,
    },
    ProposeTool(Value),
    GetProposal {
        id: Integer,
        #[serde(default)]
        wait_s: f64,
    },
    GetRun {
        id: Integer,
        offset: Option<Integer>,
        #[serde(default)]
        wait_s: f64,
    },
    RateTool {
        name: String,
        rating: Integer,
        comment: Option<String>,
    },
}

pub enum Answer {
    Called(Box<CallOutcome>),
    /// A fixed tool's, which is no result of a call.
    Fixed(Result<Fixed>),
}

pub struct Fixed {
    pub whole: Value,
    /// What a model needs of it, if that is less.
    pub brief: Option<Value>,
}

impl Fixed {
    fn whole(answer: impl serde::Serialize) -> Self {
        Self { whole: json!(answer), brief: None }
    }

    fn with_brief<T: serde::Serialize>(answer: T, brief: impl FnOnce(&T) -> Value) -> Self {
        Self { whole: json!(answer), brief: Some(brief(&answer)) }
    }
}

impl From<CallError> for Answer {
    fn from(error: CallError) -> Self {
        Self::Called(Box::new(CallOutcome::new(None, error.into())))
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
            Answer::Fixed(answer) => {
                Self::new(None, CallResult::new(answer.map(|fixed| fixed.whole).map_err(as_call), Vec::new()))
            }
        }
    }
}

/// Models often send an object, or an id, as the text of its JSON.
fn unquote(args: &mut Value, schema: &Value) {
    toolcrib_format::schema::unquote(args, schema);
    for (name, value) in args.as_object_mut().into_iter().flatten() {
        let text = value.as_str().filter(|_| schema["properties"][name]["type"] == "integer");
        if let Some(number) = text.and_then(|text| text.parse::<i64>().ok()) {
            *value = number.into();
        }
    }
}

impl AgentDesk {
    async fn call(
        &self,
        name: &str,
        args: Value,
        control: Control,
        listener: Option<Listener>,
        patience: Option<Patience>,
    ) -> Answer {
        Answer::Called(Box::new(match patience {
            Some(patience) => self.call_patiently(name, args, control, listener, patience).await,
            None => self.0.runner.call(Request { name, args, control, listener, mode: Mode::Real }).await,
        }))
    }

    /// With no `patience`, it waits for a held call for as long as that takes.
    /// Boxed, so that callers' compilers need not look through every layer of a call.
    pub fn ask<'a>(
        &'a self,
        name: &'a str,
        mut args: Value,
        control: Control,
        listener: Option<Listener>,
        patience: Option<Patience>,
    ) -> BoxFuture<'a, Answer> {
        Box::pin(async move {
            if args.get(CLIENTS_OWN).is_some()
                && self.parameters(name).is_none_or(|own| own["properties"].get(CLIENTS_OWN).is_none())
            {
                args.as_object_mut().map(|args| args.shift_remove(CLIENTS_OWN));
            }
            match FIXED_TOOLS.iter().find(|definition| definition["name"] == name) {
                Some(fixed) => Box::pin(self.fixed(name, &fixed["inputSchema"], args, control, listener, patience))
                    .await
                    .unwrap_or_else(Answer::from),
                None => self.call(name, args, control, listener, patience).await,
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
        patience: Option<Patience>,
    ) -> std::result::Result<Answer, CallError> {
        if let Some(profile) = self.0.library().rules()?.forbidding(&[name], name != "run_code") {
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
        let call = serde_json::from_value(json!({"name": name, "arguments": args}))
            .map_err(|error| CallError::new(codes::INVALID_INPUT, error.to_string()))?;
        Ok(Answer::Fixed(match call {
            FixedCall::CallTool { name, arguments } => {
                return Ok(self.call(&name, arguments, control, listener, patience).await);
            }
            FixedCall::RunCode { code, language } => {
                return Ok(Answer::Called(Box::new(self.0.runner.run_code(code, language, control, listener).await)));
            }
            FixedCall::GetRun { id, offset, .. }
                if offset.is_some() || !self.follows(RunId(id.get())) && self.keeps_result(id.get()) =>
            {
                Ok(Fixed::whole(self.part_of_result(id.get(), offset.map(|offset| offset.get() as usize))?))
            }
            FixedCall::GetRun { id, wait_s, .. } => {
                let patience = patience.unwrap_or(Patience { longest: Duration::ZERO, until_asked: false });
                let wait = Duration::try_from_secs_f64(wait_s).unwrap_or(Duration::MAX);
                let outcome = control.until_stopped(self.get_run(RunId(id.get()), wait, listener, patience)).await?;
                return Ok(Answer::Called(Box::new(outcome)));
            }
            FixedCall::SearchTools { query, limit, filter } => self
                .search(&query, &filter, limit.get() as usize)
                .await
                .map(|answer| Fixed::with_brief(answer, |answer| brief::search(answer, &query))),
            FixedCall::DetectGap { request } => self.detect_gap(&request).await.map(Fixed::whole),
            FixedCall::RateTool { name, rating, comment } => {
                self.rate(&name, rating.get() as u8, comment.as_deref()).map(Fixed::whole)
            }
            FixedCall::DescribeTool { name, full } => {
                Ok(Fixed::with_brief(describe_tool(&self.0.runner, &name)?, |described| {
                    brief::description(described, &name, full)
                }))
            }
            FixedCall::ProposeTool(spec) => {
                self.propose(spec).await.map(|proposal| Fixed::with_brief(proposal, brief::proposal))
            }
            FixedCall::GetProposal { id, wait_s } => {
                let wait_s = patience.map_or(wait_s, |patience| wait_s.min(patience.longest.as_secs_f64()));
                let proposal = control.unless_stopped(self.proposal(ProposalId(id.get()), wait_s)).await?;
                proposal.map(|proposal| Fixed::with_brief(proposal, brief::proposal))
            }
        }))
    }
}

impl AgentDesk {
    /// Runs the tool call that a model wrote somewhere in `text`.
    pub async fn dispatch(&self, text: &str, control: Control) -> CallResult {
        let unreadable = |why: String| {
            CallError::new(codes::INVALID_INPUT, why)
                .suggest(r#"Write {"tool_name": "NAME", "tool_args": {...}}."#)
                .into()
        };
        match forgiving::tool_call(text) {
            Ok(Some(call)) => CallOutcome::from(self.ask(&call.name, call.args, control, None, None).await).result,
            Ok(None) => unreadable("the text holds no tool call".to_owned()),
            Err(problem) => unreadable(problem.what().to_string()),
        }
    }
}

#[test]
fn each_listed_tool_can_be_read_as_a_call() {
    for definition in FIXED_TOOLS.iter() {
        let schema = &definition["inputSchema"];
        let args = Validator::new(schema).unwrap().arguments(toolcrib_format::schema::sample(schema)).unwrap();
        let call = serde_json::from_value::<FixedCall>(json!({"name": definition["name"], "arguments": args}));
        assert!(call.is_ok(), "{}: {:?}", definition["name"], call.err());
    }
}

#[test]
fn no_schema_is_so_large_that_a_client_strips_it() {
    for definition in FIXED_TOOLS.iter() {
        assert!(definition["inputSchema"].to_string().len() < 4500, "{}", definition["name"]);
        assert!(definition["description"].as_str().unwrap().len() < 2000, "{}", definition["name"]);
    }
}
