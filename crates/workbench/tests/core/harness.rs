//! A library in a temporary folder, whose tools are run by a stand-in.

use std::sync::Arc;

use serde_json::{Value, json};
use tempfile::TempDir;
use toolcrib_format::{CallError, Proposal, Spec, codes};
use toolcrib_library::{Authority, Options};
use toolcrib_review::Reviews;
use toolcrib_runner::Executor;
use toolcrib_sandbox::{Job, Outcome, Task};
use toolcrib_workbench::{AgentDesk, Workbench};

/// Knows the few bodies that the tests give the tool `shout`, by their last line.
struct StandIn;

#[async_trait::async_trait]
impl Executor for StandIn {
    async fn run(&self, job: Job) -> Outcome {
        let args = match &job.task {
            Task::Load => return Outcome::of(Ok(json!({"shout": {"open": true}}))),
            Task::Tests { .. } => return Outcome::of(Ok(json!([]))),
            Task::Call { args, .. } => args,
        };
        let text = args["text"].as_str().unwrap();
        let seed = job.fixed_clock.map_or(0, |clock| clock.seed);
        Outcome::of(match job.program.entry_source().lines().last().unwrap().trim() {
            "return text.upper()" | "return str.upper(text)" => Ok(text.to_uppercase().into()),
            "return text.strip().upper()" => Ok(text.trim().to_uppercase().into()),
            "return text.lower()" => Ok(text.to_lowercase().into()),
            "return roll(6)" => Ok((seed % 6).into()),
            "return roll(6) + 0" => Ok(((seed + 1) % 6).into()),
            "return fetch(text)" if matches!(job.world, toolcrib_sandbox::World::Real { .. }) || text == "hi" => {
                Ok(text.to_uppercase().into())
            }
            "return fetch(text)" => {
                let error = CallError::new(codes::BACKEND_CONNECTION_FAILED, "no fixture");
                return Outcome { missing_fixture: Some("a host".to_owned()), ..error.into() };
            }
            other => panic!("the stand-in does not know {other:?}"),
        })
    }
}

pub struct TestLibrary {
    pub workbench: Workbench,
    pub folder: TempDir,
}

/// The spec of `shout`, which returns `expression`.
pub fn shout(expression: &str) -> Value {
    json!({
        "name": "shout",
        "description": "Write a text in capital letters.",
        "parameters": {"text": {"type": "string", "description": "The text.", "required": true}},
        "code": format!("def shout(text):\n    return {expression}\n"),
        "examples": [{"args": {"text": "hi"}, "result": "HI"}],
    })
}

pub fn with(mut spec: Value, key: &str, value: Value) -> Value {
    spec[key] = value;
    spec
}

impl TestLibrary {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let options = Options {
            home: Some(folder.path().join("home")),
            project: Some(folder.path().to_owned()),
            ..Options::default()
        };
        let library = Self { workbench: Workbench::open_with(options, Some(Arc::new(StandIn))).unwrap(), folder };
        library.set("search_model", json!("none"));
        library
    }

    pub fn person(&self) -> &Authority {
        self.workbench.authority().unwrap()
    }

    pub fn reviews(&self) -> Reviews {
        self.workbench.reviews()
    }

    pub fn agent(&self, name: &str) -> AgentDesk {
        self.workbench.agent_desk().named(name)
    }

    pub fn set(&self, key: &str, value: Value) {
        self.workbench.library().set_setting(self.person(), key, value).unwrap();
    }

    pub async fn propose(&self, spec: Value) -> Proposal {
        self.workbench.generator().propose(Spec::from_value(spec).unwrap()).await.unwrap()
    }

    pub async fn approve(&self, proposal: &Proposal) -> Proposal {
        self.reviews().approve(self.person(), proposal.id, Some(&proposal.digest)).await.unwrap()
    }

    pub async fn install(&self, spec: Value) -> Proposal {
        self.approve(&self.propose(spec).await).await
    }

    /// The live tool's answer, or its error's code.
    pub async fn call(&self, text: &str) -> Value {
        let result = self
            .workbench
            .runner()
            .call_as_person("shout", json!({"text": text}), toolcrib_runner::Mode::Real)
            .await
            .result;
        result.code().map_or(result.result.clone(), Value::from)
    }
}
