//! The tools that act on the loop or the host. They are skills with no files, so they take the one call path.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};
use toolcrib_format::schema::Integer;
use toolcrib_format::{
    AuditAction, CallError, ChangeKind, Conversation, Function, Manifest, Origin, Skill, SkillName, Source, Version,
    codes, document, schema,
};
use toolcrib_library::{BEHAVIOUR, Error, ErrorCode, Result, Rules};
use toolcrib_runner::{Loaded, RunOptions};
use toolcrib_sandbox::{Control, Outcome, World};
use toolcrib_store::LiveTool;

use crate::arguments::{BuiltInCall, Subordinate, Wait};
use crate::conversations::stored;
use crate::{Agent, schedule};

const MAX_DEPTH: u32 = 3;
const LONGEST_WAIT: f64 = 86_400.0;
/// By name, so that a call of any other tool need not read their definitions.
const NAMES: [&str; 9] = [
    "response",
    "code-execution-tool",
    "input",
    "call-subordinate",
    "scheduler",
    "notify-user",
    "wait",
    "behaviour-adjustment",
    "unknown",
];

fn invalid(why: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidInput, why)
}

impl Agent {
    fn read_built_in(&self) -> Result<BTreeMap<SkillName, Arc<Loaded>>> {
        let skills: BTreeMap<SkillName, Vec<Value>> =
            document::parse(include_bytes!("built_in.yaml")).and_then(document::typed)?;
        let function = |written: &Value| {
            let text = |key: &str| written[key].as_str().unwrap_or_default().to_owned();
            Ok(Function {
                name: text("name"),
                description: text("description"),
                parameters: schema::parameters(written["parameters"].clone())?,
                returns: None,
                examples: Vec::new(),
            })
        };
        let load = |(name, functions): (SkillName, Vec<Value>)| {
            let manifest =
                Manifest { functions: functions.iter().map(function).collect::<Result<_>>()?, ..Manifest::default() };
            let skill =
                Skill::read(name.clone(), Skill::instructions(&name, "A tool that is built into Toolcrib.", "")?)?;
            Ok((name, self.runner.prepare(Skill { manifest: Some(manifest), ..skill })?.built_in()))
        };
        skills.into_iter().map(load).collect()
    }

    pub(crate) fn built_in(&self, name: &SkillName) -> Option<Result<(LiveTool, Arc<Loaded>)>> {
        static ALL: OnceLock<Result<BTreeMap<SkillName, Arc<Loaded>>>> = OnceLock::new();
        NAMES.iter().find(|known| **known == name.as_str())?;
        let loaded = ALL
            .get_or_init(|| self.read_built_in())
            .as_ref()
            .map(|all| all.get(name).cloned())
            .map_err(Clone::clone)
            .transpose()?;
        let live = |loaded: &Loaded| LiveTool {
            version: Version::FIRST,
            digest: loaded.program.skill.bundle.digest(),
            enabled: true,
            recording: true,
            overrides: Default::default(),
        };
        Some(loaded.map(|loaded| (live(&loaded), loaded)))
    }

    /// In a conversation all that the profile allows, and elsewhere those that it serves.
    pub(crate) fn built_in_definitions(&self, rules: &Rules) -> Result<Vec<Value>> {
        let mut definitions = Vec::new();
        for name in NAMES.iter().filter(|name| {
            **name != "unknown"
                && (self.library().scope().conversation.is_some() || rules.all(|profile| profile.serves(name)))
        }) {
            let Some((_, loaded)) = self.built_in(&SkillName::parse(name)?).transpose()? else { continue };
            for function in loaded.program.skill.card().functions {
                let mut definition = function.definition(&Default::default());
                // Those are taken from permissions, which these have none of.
                definition.as_object_mut().map(|fields| fields.remove("annotations"));
                definitions.extend(if *name == "response" {
                    Some(definition)
                } else {
                    rules.presented(definition, name)
                });
            }
        }
        Ok(definitions)
    }

    pub(crate) async fn run_built_in(self, function: String, args: Map<String, Value>, options: RunOptions) -> Outcome {
        if matches!(options.world, World::Fixtures(_)) {
            let error =
                CallError::new(codes::BACKEND_CONNECTION_FAILED, format!("unapproved code cannot call {function}"));
            return Outcome { missing_fixture: Some(function), ..error.into() };
        }
        let started = Instant::now();
        let call: BuiltInCall = match serde_json::from_value(json!({"function": function, "args": args})) {
            Ok(call) => call,
            Err(error) => return CallError::new(codes::INVALID_INPUT, error.to_string()).into(),
        };
        let ends_turn = matches!(call, BuiltInCall::Response { .. });
        let runs_code = matches!(call, BuiltInCall::CodeExecutionTool(_) | BuiltInCall::Input(_));
        let answer = self.answer_built_in(call, &options.control).await;
        let mut outcome = Outcome { seconds: started.elapsed().as_secs_f64(), ..Outcome::of(answer) };
        if runs_code {
            outcome
                .effects
                .push(toolcrib_format::Effect::Unseen { what: "what the code in the session did".to_owned() });
        }
        outcome.metadata.break_loop = Some(ends_turn);
        outcome
    }

    async fn answer_built_in(&self, call: BuiltInCall, control: &Control) -> std::result::Result<Value, CallError> {
        let done = match call {
            BuiltInCall::CodeExecutionTool(request) | BuiltInCall::Input(request) => {
                return self.use_session(request, control).await;
            }
            BuiltInCall::Unknown { name } => {
                self.library().live(&name)?;
                return Ok(format!("{name} is a tool: call it by that name.").into());
            }
            BuiltInCall::Response { text } => Ok(text.into()),
            BuiltInCall::NotifyUser { title, message } => self.notify(title.as_deref(), &message),
            BuiltInCall::Wait(request) => self.wait(request, control).await,
            BuiltInCall::CallSubordinate(request) => self.call_subordinate(request, control).await,
            BuiltInCall::BehaviourAdjustment { adjustments, replace } => {
                self.adjust_behaviour(&adjustments, replace).await
            }
            BuiltInCall::ListTasks {} => self.list_tasks(),
            BuiltInCall::CreateScheduledTask(task) => self.create_task(task).and_then(|id| self.shown_task(id)),
            BuiltInCall::ShowTask { id } => self.own_task(id.get()).and_then(|id| self.shown_task(id)),
            BuiltInCall::DeleteScheduledTask { id } => self.delete_own_task(id.get()),
            BuiltInCall::RunTask { id } => self.run_own_task(id.get(), control).await,
            BuiltInCall::WaitForTask { id, wait_s } => self.wait_for_task(id.get(), wait_s, control).await,
        };
        done.map_err(|error| match error.code {
            _ if control.stopped() => Control::cancelled(),
            ErrorCode::InvalidInput | ErrorCode::NotFound => {
                CallError { code: codes::INVALID_INPUT.to_owned(), ..error.into() }
            }
            _ => error.into(),
        })
    }

    fn notify(&self, title: Option<&str>, message: &str) -> Result<Value> {
        let text = self
            .library()
            .secret_values()?
            .masked(title.map_or(message.to_owned(), |title| format!("{title}: {message}")));
        self.library().write(|tx| {
            self.library().audit_in(tx, AuditAction::Notify, "the user", json!({"message": text}))?;
            Ok(tx.changed(ChangeKind::Notice, &text)?)
        })?;
        Ok("It is shown wherever Toolcrib is open, and kept in the audit.".into())
    }

    /// Gives `work` up after `seconds`, on a stop, or when the person says something.
    pub(crate) async fn with_timeout<T>(
        &self,
        seconds: f64,
        control: &Control,
        work: impl Future<Output = T>,
    ) -> Result<Option<T>> {
        let interjected = async {
            match &self.tools.active {
                Some(active) => active.interjected().await,
                None => std::future::pending().await,
            }
        };
        let waited = async {
            tokio::select! {
                biased;
                done = work => Some(done),
                () = interjected => None,
                () = tokio::time::sleep(Duration::from_secs_f64(seconds)) => None,
            }
        };
        control.until_stopped(waited).await.map_err(|error| Error::new(ErrorCode::Refused, error.message))
    }

    async fn wait(&self, request: Wait, control: &Control) -> Result<Value> {
        let seconds = match &request.until {
            Some(until) => ((schedule::moment(until, &jiff::tz::TimeZone::system())? - toolcrib_store::now()) as f64
                / 1000.0)
                .max(0.0),
            None => request.seconds + request.minutes * 60.0 + request.hours * 3600.0,
        };
        if seconds > LONGEST_WAIT {
            return Err(invalid("a wait is limited to a day").hint("Schedule a task instead."));
        }
        let started = Instant::now();
        let slept = self
            .with_timeout(LONGEST_WAIT + 1.0, control, tokio::time::sleep(Duration::from_secs_f64(seconds)))
            .await?;
        Ok(json!({
            "waited_s": started.elapsed().as_secs_f64(),
            "interrupted": slept.is_none(),
            "now": jiff::ZonedDateTime::now().strftime("%Y-%m-%dT%H:%M:%S%:z").to_string(),
        }))
    }

    async fn call_subordinate(&self, request: Subordinate, control: &Control) -> Result<Value> {
        let active = self.tools.active.clone();
        let message = &request.message;
        let (parent, mut profiles) = (active.as_ref().map(|active| active.id), self.library().profile_chain()?);
        if active.as_ref().is_some_and(|active| active.depth >= MAX_DEPTH) {
            return Err(Error::new(ErrorCode::Refused, format!("subordinates go {MAX_DEPTH} deep, and no further"))
                .hint("Do this part yourself."));
        }
        self.library().model().require()?;
        let hold = match request.conversation.map(Integer::get) {
            Some(id) if parent.is_some() && self.library().read(|db| stored(db, id))?.parent == parent => {
                self.acquire(id, message)?
            }
            Some(id) => return Err(invalid(format!("conversation {id} is not a subordinate of yours"))),
            None => {
                let own = self.library().in_profile(request.profile.as_deref())?.profile_chain()?;
                profiles.extend(own.into_iter().filter(|profile| !profiles.contains(profile)).collect::<Vec<_>>());
                Some(self.library().write(|tx| {
                    self.open_conversation(tx, message, Conversation { profiles, parent, ..Conversation::default() })
                })?)
            }
        };
        let hold = hold
            .ok_or_else(|| Error::new(ErrorCode::WrongState, "that subordinate is still working, and has been told"))?;
        let id = hold.id;
        // On a task of its own, so that it ends in good order even if its caller is dropped.
        let answer = tokio::spawn(self.take_turn(hold, Some((active, control.clone())))).await??;
        Ok(json!({"answer": answer, "conversation": id}))
    }

    async fn adjust_behaviour(&self, adjustments: &str, replace: bool) -> Result<Value> {
        let (profile, bare) = (self.library().rules()?.innermost().clone(), SkillName::parse(BEHAVIOUR)?);
        let name = bare.owned_by(&profile)?;
        // An adjustment that still waits is built on, not lost.
        let waiting = self.library().read(|db| {
            let open = db.open_proposal(&name)?.map(|id| db.proposal(id)).transpose()?.flatten();
            open.map(|open| Ok(Skill::read(name.clone(), db.bundle(&open.newest.digest)?)?.body)).transpose()
        })?;
        let kept = waiting.or(self.library().behaviour(&profile)?).filter(|_| !replace).unwrap_or_default();
        let bundle = Skill::instructions(
            &bare,
            &format!("The standing rules for agents of the profile {profile}."),
            &format!("{}\n\n{adjustments}", kept.trim()),
        )?;
        let origin = Origin { door: Source::Spec, rationale: Some(adjustments.to_owned()), ..Origin::default() };
        let proposal = self.tools.desk.propose(&self.runner, name, bundle, origin).await?;
        Ok(json!({"proposal": proposal.id, "state": proposal.state}))
    }
}
