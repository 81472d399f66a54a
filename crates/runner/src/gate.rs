//! The gate that a real call passes before it changes anything: open, closed for a dry run, or a question to a person.
//!
//! A call and all the calls that it makes share one, so that no route goes round it.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::Mutex;
use serde_json::Value;
use toolcrib_format::effect::{short_digest, shown_value};
use toolcrib_format::{Ask, CallError, Effect, HeldAnswer, HeldCall, RunEvent, RunKind, SkillName, codes};
use toolcrib_library::{Library, log_failure};
use toolcrib_sandbox::Control;

use crate::Recorder;
use crate::state::State;

/// A question shows this many effects, and the first of them in full.
const LISTED: usize = 5000;
const IN_FULL: usize = 200;

#[derive(Clone)]
pub struct Gate {
    run: Arc<Run>,
    /// The marked tools whose calls this one is within, outermost first.
    askers: Vec<Arc<Asker>>,
}

/// The outermost call.
struct Run {
    library: Library,
    recorder: Arc<Recorder>,
    kind: RunKind,
 /// What a dry run stopped before.
    stopped_before: Mutex<Vec<Effect>>,
    /// A question is open, or was not answered with yes.
    is_withheld: AtomicBool,
    /// By their owners: the states whose writes wait, or in a dry run are thrown away.
    states: Mutex<HashMap<String, Arc<State>>>,
}

/// One call of a marked tool.
struct Asker {
    skill: SkillName,
    tool: String,
    args: Value,
    ask: Ask,
    is_trial: bool,
    was_allowed: AtomicBool,
    /// The person no longer wants to be asked.
    is_waived: AtomicBool,
}

fn bounded(mut effects: Vec<Effect>) -> Vec<Effect> {
    effects.iter_mut().skip(IN_FULL).for_each(Effect::abridge);
    if effects.len() > LISTED {
        let rest = effects.split_off(LISTED);
        let digest = short_digest(serde_json::json!(rest).to_string().as_bytes());
        effects.push(Effect::More { count: rest.len() as u32, digest });
    }
    effects
}

impl Gate {
    pub fn new(library: &Library, recorder: &Arc<Recorder>, kind: RunKind) -> Self {
        let run = Run {
            library: library.clone(),
            recorder: recorder.clone(),
            kind,
 stopped_before: Mutex::default(),
            is_withheld: AtomicBool::new(false),
            states: Mutex::default(),
        };
        Self { run: Arc::new(run), askers: Vec::new() }
    }

    /// The gate within a call of `tool`, which a person may have marked.
    pub fn within(&self, skill: &SkillName, tool: &str, args: &Value, ask: Ask, is_trial: bool) -> Self {
        let mut gate = self.clone();
        if ask != Ask::Off && !self.is_dry() {
            gate.askers.push(Arc::new(Asker {
                skill: skill.clone(),
                tool: tool.to_owned(),
                args: shown_value(args.clone()),
                ask,
                is_trial,
                was_allowed: AtomicBool::new(false),
                is_waived: AtomicBool::new(false),
            }));
        }
        gate
    }

    /// For a hook, whose doings are not those of the tool that it runs around.
    pub(crate) fn without_marks(&self) -> Self {
        Self { run: self.run.clone(), askers: Vec::new() }
    }

    fn asker(&self) -> Option<&Arc<Asker>> {
        self.askers.iter().find(|asker| !asker.is_waived.load(Relaxed))
    }

    pub fn is_dry(&self) -> bool {
        self.run.kind == RunKind::DryRun
 }

 /// Whether unapproved code is making the call, or one above it.
 pub(crate) fn is_trial(&self) -> bool {
 self.run.kind == RunKind::Trial
 }

    pub(crate) fn asks(&self) -> bool {
        self.asker().is_some()
    }

    pub(crate) fn is_guarded(&self) -> bool {
        self.is_dry() || self.asks()
    }

    /// Whether nothing that still waits may be done.
    pub(crate) fn is_closed(&self) -> bool {
        self.is_dry() || self.run.is_withheld.load(Relaxed)
    }

    /// What a dry run stopped before. Empty if it ran to its end.
    pub(crate) fn stopped_before(&self) -> Vec<Effect> {
        self.run.stopped_before.lock().clone()
    }

    /// The state of `owner`, whose writes wait at this gate.
    pub(crate) fn deferred_state(&self, owner: String, open: impl FnOnce() -> State) -> Arc<State> {
        self.run.states.lock().entry(owner).or_insert_with(|| Arc::new(open().deferring())).clone()
    }

    pub(crate) fn write_deferred_state(&self) -> Result<(), CallError> {
        self.run.states.lock().values().try_for_each(|state| state.write_deferred())
    }

    /// Lets `effects` happen, or ends the whole call.
    pub(crate) async fn permit(&self, effects: Vec<Effect>, control: &Control) -> Result<(), CallError> {
        let permitted = match self.asker() {
            _ if self.is_dry() => {
                let stopped_before = &mut *self.run.stopped_before.lock();
                if stopped_before.is_empty() {
                    *stopped_before = effects;
                }
                Err(CallError::new(codes::CANCELLED, "the dry run stopped here"))
            }
            Some(asker) => self.ask(asker, effects, control).await,
            None => Ok(()),
        };
        permitted.inspect_err(|error| control.halt(error.clone()))
    }

    async fn ask(&self, asker: &Asker, effects: Vec<Effect>, control: &Control) -> Result<(), CallError> {
        let Run { library, recorder, is_withheld, .. } = &*self.run;
        let what = effects.first().map(ToString::to_string).unwrap_or_default();
        let what = recorder.secrets.masked(if effects.len() > 1 { format!("{what}, and more") } else { what });
        is_withheld.store(true, Relaxed);
        let _hold = control.hold();
        let (_waiting, run) = recorder.show_waiting()?;
        let (asked_at, seconds) = (toolcrib_store::now(), library.config()?.ask_timeout_s.get());
        let call = HeldCall {
            id: 0,
            tool: asker.tool.clone(),
            run,
            caller: library.actor().to_string(),
            args: recorder.secrets.masked(asker.args.clone()),
            effects: recorder.secrets.masked(bounded(effects)),
            ask: asker.ask,
            is_trial: asker.is_trial,
            asked_at,
            expires_at: asked_at + i64::from(seconds) * 1000,
        };
        let question = library.hold(&asker.skill, &call)?;
        recorder.tell(&RunEvent::Held { id: question.id, run });
        match question.answer().await? {
            None => {
                let message = format!("nobody answered within {seconds} s, so this was not done: {what}");
                Err(CallError::new(codes::TIMEOUT, message)
                    .suggest("Ask the user to answer in Toolcrib, and call it again."))
            }
            Some(HeldAnswer::Deny { reason }) => {
                let reason = if reason.is_empty() { String::new() } else { format!(" Their reason: {reason}") };
                Err(CallError::new(codes::PERMISSION_DENIED, format!("a person denied this: {what}.{reason}"))
                    .suggest("Do not try it again, by this tool or another, unless the user says so."))
            }
            Some(answer) => {
                is_withheld.store(false, Relaxed);
                asker.is_waived.fetch_or(answer == HeldAnswer::Always, Relaxed);
                if !asker.was_allowed.swap(true, Relaxed) && !asker.is_trial {
                    log_failure("counting an allowed call", library.count_allowed_call(&asker.skill));
                }
                self.write_deferred_state()
            }
        }
    }
}
