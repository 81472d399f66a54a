//! What a running tool gets from the library: other tools, secrets, its state, knowledge and the model.

use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use toolcrib_format::{CallError, CallResult, KnowledgeStore, Message, RunEvent, SkillName, Upstream, codes};
use toolcrib_sandbox::{Ambient, Control, Services, World};

use super::state::{State, Storage};
use super::{Listener, Request, Stage};
use crate::{Actor, Error, ErrorCode, KnowledgeEntry, KnowledgeFilter, NewKnowledge, Workbench};

const MAX_DEPTH: u32 = 8;
const MAX_PROMPT: usize = 1 << 20;
const MAX_IMAGES: usize = 10;

#[derive(Clone)]
pub(super) struct ToolServices {
    workbench: Workbench,
    skill: SkillName,
    world: World,
    ambient: Option<Ambient>,
    depth: u32,
    listener: Option<Listener>,
    /// What a tool that this one called found no fixture for.
    pub missing_fixture: Arc<Mutex<Option<String>>>,
    approved: bool,
    own_state: Arc<State>,
    shared_state: Arc<State>,
}

impl ToolServices {
    pub fn new(workbench: &Workbench, skill: &SkillName, stage: &Stage) -> Self {
        let scope = &workbench.scope;
        let (own, shared) = match &scope.talk {
            // The state of unapproved code starts empty, and ends with the run.
            _ if !stage.approved => (Storage::Memory(Arc::default()), Storage::Memory(Arc::default())),
            Some(talk) => {
                (Storage::Tool(skill.to_string()), Storage::Conversation(toolcrib_store::state_owner(talk.id)))
            }
            None => (Storage::Tool(skill.to_string()), Storage::Memory(scope.memory.shared_state.clone())),
        };
        Self {
            workbench: workbench.clone(),
            skill: skill.clone(),
            world: stage.world.clone(),
            ambient: stage.ambient,
            depth: stage.depth,
            listener: stage.listener.clone(),
            missing_fixture: Arc::default(),
            approved: stage.approved,
            own_state: Arc::new(State::new(workbench, own)),
            shared_state: Arc::new(State::new(workbench, shared)),
        }
    }

    fn state(&self, shared: bool) -> &State {
        if shared { &self.shared_state } else { &self.own_state }
    }

    pub fn release_state(&self) {
        self.own_state.release();
    }

    async fn call_inner(&self, name: &str, args: Value, control: Control) -> Result<CallResult, CallError> {
        if self.depth >= MAX_DEPTH {
            return Err(CallError::new(
                codes::EXECUTION_FAILED,
                format!("tools may call tools to a depth of {MAX_DEPTH}, and this call is deeper"),
            ));
        }
        let (workbench, depth) = (self.workbench.acting_as(Actor::Tool(self.skill.clone())), self.depth + 1);
        let World::Fixtures(fixtures) = &self.world else {
            return Ok(workbench.call(Request { name, args, control, listener: None, depth }).await.result);
        };
        // What unapproved code calls sees fixtures too, and leaves no record.
        let callee = workbench.resolve(name)?;
        let stage =
            Stage { ambient: self.ambient, depth, ..Stage::on_fixtures(&callee.loaded, fixtures.clone(), control) };
        let executed = workbench.execute(&callee.loaded, &callee.function, args, stage).await;
        if let Some(needed) = executed.missing_fixture {
            self.missing_fixture.lock().get_or_insert(needed);
        }
        Ok(executed.result)
    }
}

#[async_trait::async_trait]
impl Services for ToolServices {
    fn event(&self, event: RunEvent) {
        self.listener.iter().for_each(|listener| listener(&event));
    }

    async fn call(&self, name: &str, args: Value, control: Control) -> CallResult {
        // On a task of its own, so that a workflow's steps use every core. Dropping the set ends it with its caller.
        let own = self.clone();
        let (mut task, name) = (tokio::task::JoinSet::new(), name.to_owned());
        task.spawn(async move { own.call_inner(&name, args, control).await });
        task.join_next()
            .await
            .and_then(Result::ok)
            .unwrap_or_else(|| Err(Control::cancelled()))
            .unwrap_or_else(CallResult::from)
    }

    async fn knowledge(
        &self,
        collection: &str,
        store: Option<&KnowledgeStore>,
        request: Value,
    ) -> Result<Value, CallError> {
        let workbench = self.workbench.scoped(|scope| scope.store = store.cloned());
        let text = |key: &str| request[key].as_str().unwrap_or_default();
        // To a tool, a collection that nothing was added to yet is an empty one.
        let or_empty = |done: crate::Result<Value>, empty| {
            done.or_else(|error| if error.code == ErrorCode::NotFound { Ok(empty) } else { Err(error) })
        };
        let done = async {
            match text("action") {
                "add" => Ok(json!(workbench.add_knowledge(collection, NewKnowledge::deserialize(&request)?).await?)),
                "delete" => or_empty(
                    workbench.delete_knowledge(collection, Some(text("entry"))).await.map(|()| true.into()),
                    false.into(),
                ),
                "count" => {
                    let counts = |entries: Vec<KnowledgeEntry>| json!({"entries": entries.len(), "chunks": entries.iter().map(|entry| entry.chunks).sum::<u32>()});
                    or_empty(workbench.knowledge_entries(collection).await.map(counts), counts(Vec::new()))
                }
                _ => {
                    let (filter, limit) =
                        (KnowledgeFilter::deserialize(&request)?, request["limit"].as_u64().unwrap_or(10) as usize);
                    // Such scores are on another scale, which matters to a tool that has a threshold.
                    let by_keyword = workbench.shared.config.load()?.goes_by_keyword();
                    let marked = |mut hit: Value| {
                        by_keyword.then(|| hit["by_keyword"] = true.into());
                        hit
                    };
                    or_empty(
                        workbench
                            .search_knowledge(collection, text("query"), &filter, limit)
                            .await
                            .map(|hits| hits.iter().map(|hit| marked(json!(hit))).collect::<Value>()),
                        json!([]),
                    )
                }
            }
        };
        done.await.map_err(|error: Error| match error.code {
            ErrorCode::InvalidInput => CallError::new(codes::INVALID_INPUT, error.to_string()),
            _ => error.into(),
        })
    }

    async fn model(&self, request: Value) -> Result<Value, CallError> {
        let (text, limit) =
            (|key: &str| request[key].as_str().unwrap_or_default(), u32::deserialize(&request["max_tokens"]).ok());
        let images = request["images"].as_array().cloned().unwrap_or_default();
        if !(1..=MAX_PROMPT).contains(&(text("prompt").len() + text("system").len())) {
            return Err(CallError::new(
                codes::INVALID_INPUT,
                format!("a prompt is text of up to {} MB", MAX_PROMPT >> 20),
            ));
        }
        if images.len() > MAX_IMAGES
            || images.iter().any(|image| !image["data"].is_string() || !image["mimeType"].is_string())
        {
            return Err(CallError::new(
                codes::INVALID_INPUT,
                format!("`images` are up to {MAX_IMAGES} blocks from toolcrib.image"),
            ));
        }
        let question = Message { text: text("prompt").to_owned(), images, ..Message::default() };
        match self.workbench.ask(text("system"), &[question], limit).await? {
            answer if answer.cut_off => Err(CallError::new(codes::EXECUTION_FAILED, "the model's answer was cut off")
                .suggest("Ask for less, or allow more tokens.")),
            answer => Ok(answer.text.into()),
        }
    }

    async fn upstream(
        &self,
        upstream: &Upstream,
        function: &str,
        args: &Map<String, Value>,
    ) -> Result<Value, CallError> {
        self.workbench.call_upstream(&self.skill, upstream, function, args).await
    }

    fn secret(&self, name: &str) -> Result<Option<String>, CallError> {
        Ok(self.workbench.secret_values()?.value(name)?.map(str::to_owned))
    }

    async fn state_get(&self, shared: bool, key: &str) -> Result<Option<Value>, CallError> {
        Ok(self.state(shared).get(key).await?)
    }

    fn state_set(&self, shared: bool, key: &str, value: Option<Value>) -> Result<(), CallError> {
        self.state(shared).set(key, value)
    }

    fn state_keys(&self, shared: bool) -> Result<Vec<String>, CallError> {
        Ok(self.state(shared).keys()?)
    }

    fn variables(&self) -> Vec<(String, String)> {
        self.workbench
            .shared
            .config
            .load()
            .map(|config| config.variables.clone().into_iter().collect())
            .unwrap_or_default()
    }

    fn agent(&self, history: bool) -> Result<Value, CallError> {
        let unapproved = (!self.approved).then(|| self.workbench.scoped(|scope| *scope = Default::default()));
        Ok(unapproved.as_ref().unwrap_or(&self.workbench).agent_view(history)?)
    }
}
