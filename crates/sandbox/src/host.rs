//! What one job runs in: its permissions, its disk, its journal and its share of the process's resources.
//! The capabilities and the runtimes are built on this, and it knows none of them.

use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};
use std::time::Instant;

use futures::future::BoxFuture;
use toolcrib_format::document::clip;
use toolcrib_format::{CallError, Permission, PermissionKind, Places, RunEvent, Runtime, codes};

use crate::disk::{Describer, Disk, SCRATCH, Transition};
use crate::journal::Journal;
use crate::memory::Budget;
use crate::net::secrets::placeholder;
use crate::net::{Clients, Sockets, Streams};
use crate::protocol::Reply;
use crate::shell_pool::Pool;
use crate::{Job, Outcome};

/// Runs a job for another one, such as an undo step. The future is boxed because a job that runs a job has no size.
pub(crate) trait ChildRunner: Send + Sync {
    fn run_child(self: Arc<Self>, job: Job) -> BoxFuture<'static, Outcome>;
}

/// What all jobs of one process share.
pub(crate) struct Resources {
    pub clients: Arc<Clients>,
    pub shells: Arc<Pool>,
    pub memory: Arc<Budget>,
    /// Weak, since the sandbox keeps spare instances, and each of those has a host.
    pub children: Weak<dyn ChildRunner>,
}

pub(crate) struct Host {
    pub job: Job,
    pub places: Places,
    pub journal: Arc<Journal>,
    pub disk: Arc<Disk>,
    children: Weak<dyn ChildRunner>,
    pub clients: Arc<Clients>,
    pub shells: Arc<Pool>,
    pub memory: Arc<crate::memory::Account>,
    pub sockets: Sockets,
    pub streams: Streams,
    /// An IANA name.
    pub time_zone: String,
    /// The secrets that it may see, each with its value or a dummy.
    revealed: Vec<(String, String)>,
    /// By each WebSocket's id.
    pub socket_effects: parking_lot::Mutex<BTreeMap<usize, crate::capabilities::websocket::Opened>>,
    pub questions: std::sync::atomic::AtomicU32,
}

impl Host {
    pub fn new(job: Job, resources: &Resources) -> Self {
        let places = job.world.places();
        let journal = Arc::new(Journal::new(job.services.clone(), job.record));
        let memory = resources.memory.account(job.limits.memory_bytes());
        let disk = Arc::new(Disk::new(&job, places.clone(), journal.clone(), memory.reservation()));
        let time_zone = match &job.world {
            crate::World::Fixtures(_) => "UTC".to_owned(),
            crate::World::Real { .. } => crate::time_zone::local(&job.services.variables()),
        };
        Self {
            job,
            time_zone,
            streams: Streams::default(),
            revealed: Vec::new(),
            places,
            journal,
            disk,
            memory,
            children: resources.children.clone(),
            clients: resources.clients.clone(),
            shells: resources.shells.clone(),
            sockets: Default::default(),
            socket_effects: Default::default(),
            questions: 0.into(),
        }
    }

    /// Fails if a secret that the job is to see is not set.
    pub fn reveal_secrets(&mut self) -> Result<(), CallError> {
        let is_real = matches!(self.job.world, crate::World::Real { .. });
        for name in &self.job.permissions.reveal {
            self.journal.allow(PermissionKind::Reveal, name, &Permission::new(PermissionKind::Reveal, name));
            let value = if is_real && self.job.services.may_reveal() {
                self.job.services.secret(name)?.ok_or_else(|| crate::net::secrets::not_set(name))?
            } else {
                if is_real {
                    self.journal
                        .warn(&format!("In a trial, {name} is a dummy, so what is signed with it is not valid."));
                }
                format!("a-dummy-that-stands-for-the-secret-{name}")
            };
            self.revealed.push((name.clone(), value));
        }
        Ok(())
    }

    /// Runs another job for this one.
    pub async fn run_child(&self, job: Job) -> Outcome {
        match self.children.upgrade() {
            Some(children) => children.run_child(job).await,
            None => crate::Control::cancelled().into(),
        }
    }

    /// Nothing is inherited. A secret's variable holds its placeholder, unless the secret is revealed.
    pub fn environment(&self) -> BTreeMap<String, String> {
        let secrets = self.job.permissions.secrets.keys().map(|name| (name.clone(), placeholder(name)));
        let set = matches!(self.job.world, crate::World::Real { .. }).then(|| self.job.services.variables());
        set.into_iter().flatten().chain(secrets).chain(self.revealed.clone()).chain(self.base_environment()).collect()
    }

    /// The variables that every tool in this place gets.
    pub fn base_environment(&self) -> BTreeMap<String, String> {
        let places = [
            ("HOME", self.places.home.as_str()),
            ("PROJECT", &self.places.project),
            ("TMPDIR", SCRATCH),
            ("TZ", &self.time_zone),
        ];
        places.map(|(name, value)| (name.to_owned(), value.to_owned())).into()
    }

    /// Runs the tool's own work under its time limit, and notes how long it took.
    pub async fn timed<T>(&self, work: impl Future<Output = T>, on_pause: impl Fn(bool)) -> Result<T, CallError> {
        let (started, held_before) = (Instant::now(), self.job.control.time_held());
        let done = self.job.control.supervise(self.job.limits.timeout_s, work, on_pause).await;
        let held = self.job.control.time_held().saturating_sub(held_before);
        self.journal.notes.lock().seconds = started.elapsed().saturating_sub(held).as_secs_f64();
        done
    }

    pub fn out_of_memory(&self) -> CallError {
        if let Some(budget) = self.memory.exhausted_budget() {
            let message = format!("the calls that run now have used up the {} MB that they share", budget >> 20);
            return CallError::new(codes::OUT_OF_MEMORY, message)
                .suggest("Call it again when fewer run, or have a person raise the setting memory_budget_mb.");
        }
        CallError::new(
            codes::OUT_OF_MEMORY,
            format!("the tool needed more than its limit of {} MB", self.job.limits.memory_mb),
        )
        .suggest("Give it less data, or propose a higher `limits: {memory_mb: ...}`.")
    }

    pub fn progress(&self, fraction: Option<f64>, message: &str) {
        let fraction = fraction.filter(|fraction| fraction.is_finite()).map(|fraction| fraction.clamp(0.0, 1.0));
        self.job.services.event(RunEvent::Progress { fraction, message: clip(message, 500) });
    }

    /// Adds to the journal what became of these paths.
    pub fn note_file_changes(&self, paths: &BTreeMap<String, Transition>) {
        let describer = Describer { places: &self.places, mask: &|text| self.job.services.masked(text) };
        self.journal.effects.extend(describer.effects(paths));
    }

    /// In a replay, what the recorded call was answered to this request.
    pub fn replayed(&self, request: &Value) -> Option<Value> {
        let crate::World::Fixtures(fixtures) = &self.job.world else { return None };
        fixtures.recording.as_ref()?.answer(request).cloned()
    }

    /// Keeps an answer for replays, if this call is being recorded.
    pub fn record(&self, request: Value, answer: &Value) {
        if let Some(recorder) = &self.journal.recorder {
            recorder.answer(request, answer);
        }
    }

    pub fn outcome(&self, reply: Result<Reply, CallError>) -> Outcome {
        let mut reply = reply.unwrap_or_else(|error| Err(error).into());
        if let Some(flooded) = self.journal.flooded() {
            reply = Err(flooded).into();
        }
        let notes = self.journal.take_notes();
        if let Err(error) = &mut reply.answer {
            match (error.code.as_str(), &notes.last_denial) {
                // The guest knows only that it was refused. The host knows what would allow it.
                (codes::PERMISSION_DENIED, Some(denial)) if !reply.raised => {
                    (error.message, error.suggestion) = (denial.message.clone(), denial.suggestion.clone());
                }
                (codes::OUT_OF_MEMORY, _) if !reply.raised => {
                    let limit = self.out_of_memory();
                    (error.message, error.suggestion) = (limit.message, limit.suggestion);
                }
                (_, Some(denial)) if error.suggestion.is_none() && self.job.program.runtime() != Runtime::Workflow => {
                    error.suggestion = Some(format!(
                        "Earlier, {}. {}",
                        denial.message,
                        denial.suggestion.as_deref().unwrap_or_default()
                    ));
                }
                _ => {}
            }
        }
        Outcome {
            logs: notes.logs(),
            answer: reply.answer,
            raised: reply.raised,
            coverage: reply.coverage,
            warnings: notes.warnings,
            accesses: notes.accesses,
            effects: self.journal.effects.take(),
            recording: self.journal.recorder.as_ref().map(|recorder| recorder.take()),
            missing_fixture: notes.missing_fixture,
            seconds: notes.seconds,
            memory: notes.memory,
            metadata: notes.metadata,
        }
    }
}
