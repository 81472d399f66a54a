//! The tools that act on the loop or the host. They are skills with no files, so they take the one call path.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use futures::future::BoxFuture;
use serde_json::{Map, Value, json};
use toolcrib_format::{
    AuditAction, CallError, ChangeKind, Conversation, Door, Function, Manifest, Origin, Skill, SkillName, Version,
    codes, document, schema,
};
use toolcrib_sandbox::{Outcome, World};
use toolcrib_store::LiveTool;

use super::{schedule, stored};
use crate::calls::{Loaded, Stage};
use crate::profiles::{BEHAVIOUR, Rules};
use crate::proposals::Submission;
use crate::proposals::open_row;
use crate::{Control, Error, ErrorCode, Result, Workbench};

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

impl Workbench {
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
            Ok((name, self.prepare(Skill { manifest: Some(manifest), ..skill })?.built_in()))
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
            **name != "unknown" && (self.scope.talk.is_some() || rules.all(|profile| profile.serves(name)))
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

    /// Boxed, because a subordinate makes calls of its own.
    pub(crate) fn run_built_in(
        &self,
        function: String,
        args: Map<String, Value>,
        stage: Stage,
    ) -> BoxFuture<'_, Outcome> {
        Box::pin(async move {
            if matches!(stage.world, World::Fixtures(_)) {
                let error =
                    CallError::new(codes::BACKEND_CONNECTION_FAILED, format!("unapproved code cannot call {function}"));
                return Outcome { missing_fixture: Some(function), ..error.into() };
            }
            let (started, args) = (Instant::now(), Value::Object(args));
            let answer = match function.as_str() {
                "code_execution_tool" | "input" => self.use_session(&args, &stage.control).await,
                _ => self.perform_built_in(&function, &args, &stage.control).await.map_err(|error| match error.code {
                    _ if stage.control.stopped() => Control::cancelled(),
                    ErrorCode::NotFound if function == "unknown" => error.into(),
                    ErrorCode::InvalidInput | ErrorCode::NotFound => {
                        CallError { code: codes::INVALID_INPUT.to_owned(), ..error.into() }
                    }
                    _ => error.into(),
                }),
            };
            let mut outcome = Outcome { seconds: started.elapsed().as_secs_f64(), ..Outcome::of(answer) };
            outcome.marks.break_loop = Some(function == "response");
            outcome
        })
    }

    async fn perform_built_in(&self, function: &str, args: &Value, control: &Control) -> Result<Value> {
        let text = |key: &str| args[key].as_str().unwrap_or_default();
        match function {
            "response" => Ok(args["text"].clone()),
            "unknown" => {
                self.live(text("name")).map(|_| format!("{} is a tool: call it by that name.", text("name")).into())
            }
            "notify_user" => self.notify(args["title"].as_str(), text("message")),
            "wait" => self.wait(args, control).await,
            "call_subordinate" => self.call_subordinate(args, control).await,
            "behaviour_adjustment" => self.adjust_behaviour(text("adjustments"), args["replace"] == true).await,
            _ => self.use_scheduler(function, args, control).await,
        }
    }

    fn notify(&self, title: Option<&str>, message: &str) -> Result<Value> {
        let text =
            self.secret_values()?.masked(title.map_or(message.to_owned(), |title| format!("{title}: {message}")));
        self.write(|tx| {
            self.audit_in(tx, AuditAction::Notify, "the user", json!({"message": text}))?;
            Ok(tx.changed(ChangeKind::Notice, &text)?)
        })?;
        Ok("It is shown wherever Toolcrib is open, and kept in the audit.".into())
    }

    /// Gives `work` up after `seconds`, on a stop, or when the person says something.
    pub(super) async fn patiently<T>(
        &self,
        seconds: f64,
        control: &Control,
        work: impl Future<Output = T>,
    ) -> Result<Option<T>> {
        let interjected = async {
            match &self.scope.talk {
                Some(talk) => talk.interjected().await,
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
        control.obeying(waited).await.map_err(|error| Error::new(ErrorCode::Refused, error.message))
    }

    async fn wait(&self, args: &Value, control: &Control) -> Result<Value> {
        let units = [("seconds", 1.0), ("minutes", 60.0), ("hours", 3600.0)];
        let seconds = match args["until"].as_str() {
            Some(until) => ((schedule::moment(until, &jiff::tz::TimeZone::system())? - toolcrib_store::now()) as f64
                / 1000.0)
                .max(0.0),
            None => units.iter().map(|(unit, length)| args[unit].as_f64().unwrap_or(0.0) * length).sum(),
        };
        if seconds > LONGEST_WAIT {
            return Err(invalid("a wait is limited to a day").hint("Schedule a task instead."));
        }
        let started = Instant::now();
        let slept =
            self.patiently(LONGEST_WAIT + 1.0, control, tokio::time::sleep(Duration::from_secs_f64(seconds))).await?;
        Ok(
            json!({"waited_s": started.elapsed().as_secs_f64(), "interrupted": slept.is_none(), "now": jiff::ZonedDateTime::now().strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()}),
        )
    }

    async fn call_subordinate(&self, args: &Value, control: &Control) -> Result<Value> {
        let (talk, message) = (self.scope.talk.clone(), args["message"].as_str().unwrap_or_default());
        let (parent, mut profiles) = (talk.as_ref().map(|talk| talk.id), self.profile_chain()?);
        if talk.as_ref().is_some_and(|talk| talk.depth >= MAX_DEPTH) {
            return Err(Error::new(ErrorCode::Refused, format!("subordinates go {MAX_DEPTH} deep, and no further"))
                .hint("Do this part yourself."));
        }
        self.need_model()?;
        let hold = match args["conversation"].as_i64() {
            Some(id) if parent.is_some() && self.read(|db| stored(db, id))?.parent == parent => {
                self.take_up(id, message)?
            }
            Some(id) => return Err(invalid(format!("conversation {id} is not a subordinate of yours"))),
            None => {
                let own = self.in_profile(args["profile"].as_str())?.profile_chain()?;
                profiles.extend(own.into_iter().filter(|profile| !profiles.contains(profile)).collect::<Vec<_>>());
                Some(self.write(|tx| {
                    self.open_conversation(tx, message, Conversation { profiles, parent, ..Conversation::default() })
                })?)
            }
        };
        let hold = hold
            .ok_or_else(|| Error::new(ErrorCode::WrongState, "that subordinate is still working, and has been told"))?;
        let id = hold.id;
        // On a task of its own, so that it ends in good order even if its caller is dropped.
        let answer = tokio::spawn(self.take_turn(hold, Some((talk, control.clone())))).await??;
        Ok(json!({"answer": answer, "conversation": id}))
    }

    async fn adjust_behaviour(&self, adjustments: &str, replace: bool) -> Result<Value> {
        let (profile, bare) = (self.rules()?.innermost().clone(), SkillName::parse(BEHAVIOUR)?);
        let name = bare.owned_by(&profile)?;
        // An adjustment that still waits is built on, not lost.
        let waiting = self.read(|db| {
            let open = open_row(db, &name)?;
            open.map(|open| Ok(Skill::read(name.clone(), db.bundle(&open.newest.digest)?)?.body)).transpose()
        })?;
        let kept = waiting.or(self.behaviour(&profile)?).filter(|_| !replace).unwrap_or_default();
        let bundle = Skill::instructions(
            &bare,
            &format!("The standing rules for agents of the profile {profile}."),
            &format!("{}\n\n{adjustments}", kept.trim()),
        )?;
        let origin = Origin { door: Door::Spec, rationale: Some(adjustments.to_owned()), ..Origin::default() };
        let proposal = self.settled(self.file(Submission { name, bundle, origin, base: None })?).await?;
        Ok(json!({"proposal": proposal.id, "state": proposal.state}))
    }
}
