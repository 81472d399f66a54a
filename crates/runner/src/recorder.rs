//! The record of one run. A quick run is written once, at its end; a slow one as it goes, so that any process can watch and stop it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::{Value, json};
use toolcrib_format::{
    Access, AuditAction, CallResult, Effect, Recording, RunControl, RunEvent, RunId, RunKind, RunState, RunSummary,
    Skill, SkillName, TimedEvent, codes,
};
use toolcrib_library::{Actor, Result, Secrets, log_failure};
use toolcrib_sandbox::Control;
use toolcrib_store::{Tx, with_lock_timeout};

use crate::Runner;
use crate::journal::PendingCall;

const SHOW_EVERY: Duration = Duration::from_millis(100);
const HEARTBEAT: Duration = Duration::from_secs(2);
const KEPT_EVENTS: usize = 2000;
/// Arguments and results beyond this are given but not kept.
const KEPT_BYTES: usize = 256 << 10;

/// Hears a run's events as they happen.
pub type Listener = Arc<dyn Fn(&RunEvent) + Send + Sync>;

pub struct Recorder {
    runner: Runner,
    skill: SkillName,
    pub control: Control,
    pub secrets: Arc<Secrets>,
    started: Instant,
    args: Option<Value>,
    /// False for a tool whose calls are not recorded: then only the fact of the call is.
    keeps_content: bool,
    listener: Option<Listener>,
    progress: Mutex<Progress>,
}

struct Progress {
    id: Option<RunId>,
    summary: RunSummary,
    unsaved: Vec<TimedEvent>,
    events: usize,
    /// Those that came past the limit.
    omitted_accesses: u32,
    omitted_events: u32,
    saved_at: Instant,
    obeyed: Option<RunControl>,
    ended: bool,
    /// How many questions to a person are open.
    questions: u32,
    /// Its state has changed since it was written.
    is_unsaved: bool,
    /// For a call, until it is in the audit.
    pending: Option<PendingCall>,
    /// Once a call has ended: what it did, and what it read.
    effects: Option<(Vec<Effect>, Option<Recording>)>,
}

pub(crate) struct Waiting<'a>(&'a Recorder);

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        let progress = &mut *self.0.progress.lock();
        progress.questions -= 1;
        if progress.questions == 0 && progress.summary.state == RunState::Waiting {
            // The next heartbeat writes it.
            (progress.summary.state, progress.is_unsaved) = (RunState::Running, true);
        }
    }
}

impl Runner {
    pub fn new_run(&self, kind: RunKind, skill: &Skill) -> RunSummary {
        RunSummary {
            id: RunId(0),
            kind,
            state: RunState::Running,
            tool: skill.shown_name(),
            function: None,
            version: None,
            proposal: None,
            caller: self.library.actor().to_string(),
            started_at: toolcrib_store::now(),
            seconds: 0.0,
            memory_used: 0,
            memory_limit: skill.limits().memory_bytes(),
            error_code: None,
            recorded: true,
            effect_count: Some(0),
        }
    }
}

fn is_small(value: &impl serde::Serialize) -> bool {
    serde_json::to_vec(value).is_ok_and(|bytes| bytes.len() <= KEPT_BYTES)
}

impl Recorder {
    pub fn new(runner: &Runner, skill: SkillName, summary: RunSummary, control: Control) -> Result<Self> {
        let started = Instant::now();
        let progress = Mutex::new(Progress {
            id: None,
            summary,
            unsaved: Vec::new(),
            events: 0,
            omitted_accesses: 0,
            omitted_events: 0,
            saved_at: started,
            obeyed: None,
            ended: false,
            questions: 0,
            is_unsaved: false,
            pending: None,
            effects: None,
        });
        let secrets = runner.library.secret_values()?;
        Ok(Self {
            runner: runner.clone(),
            skill,
            control,
            secrets,
            started,
            args: None,
            keeps_content: true,
            listener: None,
            progress,
        })
    }

    /// With no `args`, the result and the output are not kept either. Nor are they while a secret cannot be read, and so not masked.
    pub fn keeping(mut self, args: Option<&Value>) -> Self {
        let args = args.filter(|_| self.secrets.unreadable.is_empty());
        self.keeps_content = args.is_some();
        self.progress.get_mut().summary.recorded = self.keeps_content;
        self.args = args.filter(is_small).map(|args| self.secrets.masked(args.clone()));
        self
    }

    /// Whether the call could be replayed, if what it reads were kept.
    pub(crate) fn keeps_args(&self) -> bool {
        self.args.is_some()
    }

    /// Shows the run as waiting for a person, until the guard is dropped.
    pub(crate) fn show_waiting(&self) -> Result<(Waiting<'_>, RunId)> {
        self.progress.lock().questions += 1;
        let waiting = Waiting(self);
        self.progress.lock().summary.state = RunState::Waiting;
        Ok((waiting, self.show()?))
    }

    /// Tells the listener of an event that is not kept.
    pub(crate) fn tell(&self, event: &RunEvent) {
        self.listener.iter().for_each(|listener| listener(event));
    }

    pub fn keeps_content(&self) -> bool {
        self.keeps_content
    }

    /// Gives the final list of a call's effects, which takes the place of those that were told as they happened.
    pub fn keep_effects(&self, effects: Vec<Effect>, recording: Option<Recording>) {
        let mut progress = self.progress.lock();
        progress.summary.effect_count = Some(effects.len() as u32);
        progress.unsaved.retain(|timed| !matches!(timed.event, RunEvent::Effect { .. }));
        let recording = recording.filter(|recording| !recording.is_empty());
        if self.keeps_content && (!effects.is_empty() || recording.is_some()) {
            progress.effects = Some((self.secrets.masked(effects), self.secrets.masked(recording)));
        }
    }

    /// Has the call audited when its run ends.
    pub(crate) fn auditing(mut self, call: PendingCall) -> Self {
        self.progress.get_mut().pending = Some(call);
        self
    }

    pub fn with_listener(mut self, listener: Option<Listener>) -> Self {
        self.listener = listener;
        self
    }

    pub fn listener(self: &Arc<Self>) -> Listener {
        let recorder = self.clone();
        Arc::new(move |event| recorder.note(event))
    }

    fn note(&self, event: &RunEvent) {
        let event = self.secrets.masked(event.clone());
        self.tell(&event);
        let mut progress = self.progress.lock();
        if let RunEvent::Memory { bytes } = event {
            progress.summary.memory_used = progress.summary.memory_used.max(bytes);
        }
        if let (RunEvent::Effect { .. }, Some(count)) = (&event, &mut progress.summary.effect_count) {
            *count += 1;
        }
        // Only the newest progress of each moment matters.
        if matches!(
            (&event, progress.unsaved.last().map(|last| &last.event)),
            (RunEvent::Progress { .. }, Some(RunEvent::Progress { .. }))
        ) {
            progress.unsaved.pop();
            progress.events -= 1;
        }
        if self.keeps_content
            && (progress.events < KEPT_EVENTS
                || matches!(event, RunEvent::Phase { .. } | RunEvent::Check { .. } | RunEvent::Omitted { .. }))
        {
            progress.events += 1;
            progress.unsaved.push(TimedEvent { at: self.started.elapsed().as_secs_f64(), event });
        } else if self.keeps_content {
            match event {
                RunEvent::Access { .. } => progress.omitted_accesses += 1,
                RunEvent::Memory { .. } | RunEvent::Effect { .. } | RunEvent::Progress { .. } => {}
                _ => progress.omitted_events += 1,
            }
        }
    }

    fn save(
        &self,
        progress: &mut Progress,
        result: Option<&CallResult>,
        also: impl FnOnce(&Tx, RunId) -> Result<()>,
    ) -> Result<RunId> {
        progress.summary.seconds = result.map_or(self.started.elapsed().as_secs_f64(), |result| result.execution_time);
        let result = result.filter(|result| self.keeps_content && is_small(result));
        let saved = self.runner.library.write_unsynced(|tx| {
            let id = tx.save_run(
                progress.id,
                &self.skill,
                &progress.summary,
                (self.args.as_ref(), result),
                &progress.unsaved,
            )?;
            if let Some((effects, recording)) = &progress.effects {
                tx.save_effects(id, effects, recording.as_ref())?;
            }
            if let Some(call) = progress.pending.as_ref().filter(|_| progress.ended) {
                self.runner.audit_call(tx, call, Some(id))?;
            }
            also(tx, id).map(|()| id)
        });
        if progress.ended
            && let Some(call) = progress.pending.take_if(|_| saved.is_ok())
        {
            self.runner.shared.journal.finish(call);
        } else if let Some(call) = progress.pending.as_ref().filter(|_| progress.ended) {
            call.save()?;
        }
        let id = saved?;
        (progress.id, progress.saved_at) = (Some(id), Instant::now());
        progress.unsaved.clear();
        progress.is_unsaved = false;
        Ok(id)
    }

    /// Writes the run now, so that it can be watched from its start.
    pub fn show(&self) -> Result<RunId> {
        self.save(&mut self.progress.lock(), None, |_, _| Ok(()))
    }

    fn heartbeat(&self) -> Result<()> {
        let mut progress = self.progress.lock();
        let asked = progress.id.map(|id| self.runner.library.read(|db| Ok(db.run_control(id)?))).transpose()?.flatten();
        let is_news = std::mem::replace(&mut progress.obeyed, asked) != asked;
        if let Some(asked) = asked.filter(|_| is_news) {
            self.control.set(asked);
            progress.summary.state = match (asked, progress.questions) {
                (RunControl::Pause, _) => RunState::Paused,
                (_, 0) => RunState::Running,
                _ => RunState::Waiting,
            };
        }
        if is_news
            || progress.is_unsaved
            || progress.id.is_none()
            || !progress.unsaved.is_empty()
            || progress.saved_at.elapsed() > HEARTBEAT
        {
            // The run is not polled meanwhile, so it does not wait for a lock. The next heartbeat tries again.
            let saved = with_lock_timeout(Duration::ZERO, || self.save(&mut progress, None, |_, _| Ok(())));
            return saved.map(drop).or_else(|error| if error.is_busy() { Ok(()) } else { Err(error) });
        }
        Ok(())
    }

    /// Drives `work`, and meanwhile shows its progress and takes orders to pause or stop.
    pub async fn supervise<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = std::pin::pin!(work);
        loop {
            match tokio::time::timeout(SHOW_EVERY, &mut work).await {
                Ok(done) => return done,
                Err(_) => log_failure("recording a run", self.heartbeat()),
            }
        }
    }

    pub fn finish(&self, failed: bool) -> Result<RunId> {
        self.end(failed, None, |_, _| Ok(()))
    }

    /// `also` is written in the same transaction.
    pub fn finish_call(&self, result: &CallResult, also: impl FnOnce(&Tx, RunId) -> Result<()>) -> Result<RunId> {
        self.end(result.error.is_some(), Some(result), also)
    }

    fn end(
        &self,
        failed: bool,
        result: Option<&CallResult>,
        also: impl FnOnce(&Tx, RunId) -> Result<()>,
    ) -> Result<RunId> {
        let mut progress = self.progress.lock();
        progress.ended = true;
        if let Some((call, result)) = progress.pending.as_mut().zip(result) {
            call.set_outcome(result);
        }
        let accesses = std::mem::take(&mut progress.omitted_accesses);
        let events = std::mem::take(&mut progress.omitted_events);
        if accesses > 0 || events > 0 {
            let event = RunEvent::Omitted { accesses, events };
            progress.unsaved.push(TimedEvent { at: self.started.elapsed().as_secs_f64(), event });
        }
        let summary = &mut progress.summary;
        summary.state = match failed {
            true if self.control.stopped() => RunState::Stopped,
            true => RunState::Failed,
            false => RunState::Succeeded,
        };
        summary.error_code = result.and_then(CallResult::code).map(str::to_owned);
        summary.memory_used = summary.memory_used.max(result.map_or(0, |result| result.memory_used));
        self.save(&mut progress, result, also)
    }

    pub fn audit_denials(&self, tx: &Tx, run: RunId, accesses: &[Access]) -> Result<()> {
        for access in accesses.iter().filter(|access| !access.allowed) {
            let target = if self.secrets.unreadable.is_empty() { &access.target } else { "(not recorded)" };
            let detail = json!({"kind": access.kind, "target": target, "run": run});
            self.runner.library.audit_as(
                tx,
                &Actor::Tool(self.skill.clone()),
                AuditAction::Deny,
                self.skill.as_str(),
                detail,
            )?;
        }
        Ok(())
    }
}

impl Drop for Recorder {
    /// A run whose caller went away, such as one that a tool was waiting for when its time ran out.
    fn drop(&mut self) {
        let progress = self.progress.get_mut();
        if !progress.ended {
            (progress.summary.state, progress.summary.error_code) =
                (RunState::Stopped, Some(codes::CANCELLED.to_owned()));
            progress.ended = true;
            if let Some(call) = &mut progress.pending {
                call.set_outcome(&Control::cancelled().into());
            }
            let saved = self.save(&mut self.progress.lock(), None, |_, _| Ok(()));
            log_failure("recording a run", saved);
        }
    }
}
