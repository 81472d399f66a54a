//! The host of one job: everything that its code can ask for, each behind its permission.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};
use toolcrib_format::document::clip;
use toolcrib_format::{
    CallError, CallName, CallResult, Permission, PermissionKind, Places, RunEvent, Runtime, TestKind, TestReport, codes,
};

use crate::disk::{Disk, SCRATCH};
use crate::journal::Journal;
use crate::protocol::{MAX_REQUEST, Reply};
use crate::{Job, Marks, Outcome, Sandbox, Task, bash, failed, http, isolated, undo};

pub(crate) struct Host {
    pub job: Job,
    pub places: Places,
    pub journal: Arc<Journal>,
    pub disk: Arc<Disk>,
    /// Weak, since the sandbox keeps spare instances, and each of those has a host.
    sandbox: std::sync::Weak<Sandbox>,
    pub clients: Arc<http::Clients>,
    pub shells: Arc<bash::Pool>,
    pub memory: Arc<crate::memory::Account>,
    pub sockets: http::Sockets,
    pub questions: std::sync::atomic::AtomicU32,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
enum Request {
    Progress {
        fraction: Option<f64>,
        message: Option<String>,
    },
    Log {
        message: String,
    },
    Warn {
        message: String,
    },
    Test(TestReport),
    Sleep {
        seconds: f64,
    },
    Random,
    Http(http::WireRequest),
    Call {
        name: String,
        #[serde(default)]
        args: Value,
    },
    StateGet(StateRequest),
    StateSet(StateRequest),
    StateDelete(StateRequest),
    StateKeys(StateRequest),
    Stream {
        text: String,
    },
    Mark(Marks),
    Undo(undo::Step),
    Isolated(isolated::Request),
    Agent {
        history: bool,
    },
    WsOpen(http::WireRequest),
    WsSend {
        id: usize,
        text: Option<String>,
        data: Option<String>,
    },
    WsReceive {
        id: usize,
        timeout_s: Option<f64>,
    },
    WsClose {
        id: usize,
    },
    Knowledge {
        collection: String,
        #[serde(flatten)]
        request: Value,
    },
    Model(Value),
    Sh(bash::WireRequest),
    Access {
        path: String,
        write: bool,
        folder: bool,
    },
    FsRead {
        path: String,
    },
    FsWrite {
        path: String,
        data: String,
        #[serde(default)]
        append: bool,
        mode: Option<u32>,
    },
    FsCopy {
        path: String,
        to: String,
    },
    FsRename {
        path: String,
        to: String,
    },
    FsList {
        path: String,
    },
    FsStat {
        path: String,
        #[serde(default)]
        link: bool,
    },
    FsMkdir {
        path: String,
    },
    FsRemove {
        path: String,
    },
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StateRequest {
    shared: bool,
    key: String,
    value: Value,
}

pub(crate) fn from_base64(text: &str) -> Result<Vec<u8>, CallError> {
    BASE64_STANDARD.decode(text).map_err(|error| CallError::new(codes::INVALID_INPUT, format!("not base64: {error}")))
}

impl Host {
    pub fn new(job: Job, sandbox: &Arc<Sandbox>) -> Self {
        let places = job.world.places();
        let journal = Arc::new(Journal::new(job.services.clone()));
        let memory = sandbox.memory.account(job.limits.memory_bytes());
        let disk = Arc::new(Disk::new(&job, places.clone(), journal.clone(), memory.reservation()));
        Self {
            job,
            places,
            journal,
            disk,
            memory,
            sandbox: Arc::downgrade(sandbox),
            clients: sandbox.clients.clone(),
            shells: sandbox.shells.clone(),
            sockets: Default::default(),
            questions: 0.into(),
        }
    }

    /// Runs another job for this one. It is boxed because a job that runs a job has no size.
    pub fn run_child(&self, job: Job) -> futures::future::BoxFuture<'static, Outcome> {
        let sandbox = self.sandbox.upgrade();
        Box::pin(async move {
            match sandbox {
                Some(sandbox) => sandbox.run(job).await,
                None => crate::Control::cancelled().into(),
            }
        })
    }

    fn agent(&self, history: bool) -> Result<Value, CallError> {
        let needed = Permission::new(PermissionKind::History, true);
        match (history, self.job.permissions.history) {
            (true, false) => {
                return Err(self.journal.deny(
                    "the conversation",
                    "the tool may not read the conversation".to_owned(),
                    &needed,
                ));
            }
            (true, true) => self.journal.allow(PermissionKind::History, "the conversation", &needed),
            _ => {}
        }
        self.job.services.agent(history)
    }

    /// Nothing is inherited. A secret's variable holds its placeholder.
    pub fn environment(&self) -> BTreeMap<String, String> {
        let secrets = self.job.permissions.secrets.keys().map(|name| (name.clone(), http::placeholder(name)));
        let set = matches!(self.job.world, crate::World::Real { .. }).then(|| self.job.services.variables());
        set.into_iter().flatten().chain(secrets).chain(self.base_environment()).collect()
    }

    /// The variables that every tool in this place gets.
    pub fn base_environment(&self) -> BTreeMap<String, String> {
        let places = [("HOME", self.places.home.as_str()), ("PROJECT", &self.places.project), ("TMPDIR", SCRATCH)];
        places.map(|(name, value)| (name.to_owned(), value.to_owned())).into()
    }

    /// Runs the tool's own work under its time limit, and notes how long it took.
    pub async fn timed<T>(&self, work: impl Future<Output = T>, on_pause: impl Fn(bool)) -> Result<T, CallError> {
        let started = Instant::now();
        let done = self.job.control.supervise(self.job.limits.timeout_s, work, on_pause).await;
        self.journal.notes.lock().seconds = started.elapsed().as_secs_f64();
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

    /// Answers one request of a guest.
    pub async fn answer(self: &Arc<Self>, request: &str) -> String {
        let parsed = match request.len() > MAX_REQUEST {
            true => Err(failed(format!("a request to the host is over {} MB", MAX_REQUEST >> 20))),
            false => {
                serde_json::from_str(request).map_err(|error| CallError::new(codes::INVALID_INPUT, error.to_string()))
            }
        };
        self.answer_value(parsed).await
    }

    pub async fn answer_value(self: &Arc<Self>, request: Result<Value, CallError>) -> String {
        let handled = async {
            let request = Request::deserialize(request?)
                .map_err(|error| CallError::new(codes::INVALID_INPUT, clip(&error.to_string(), 300)))?;
            self.handle(request).await
        };
        match handled.await {
            Ok(value) => json!({"ok": value}).to_string(),
            Err(error) => json!({"error": error}).to_string(),
        }
    }

    async fn handle(self: &Arc<Self>, request: Request) -> Result<Value, CallError> {
        let (services, disk) = (&self.job.services, &self.disk);
        let at = |path: &str| self.places.expand(path);
        match request {
            Request::Progress { fraction, message } => self.progress(fraction, &message.unwrap_or_default()),
            Request::Log { message } => self.journal.output(format!("{message}\n").as_bytes())?,
            Request::Warn { message } => self.journal.warn(&message),
            Request::Test(test) if matches!(self.job.task, Task::Tests { .. }) => {
                services.event(RunEvent::Test { test: self_reported(test) })
            }
            Request::Test(_) => {}
            Request::Sleep { seconds } => {
                tokio::time::sleep(Duration::from_secs_f64(seconds.clamp(0.0, 86_400.0))).await
            }
            Request::Random => return self.random().map(|bytes| BASE64_STANDARD.encode(bytes).into()),
            Request::Http(request) => return Ok(Box::pin(http::send(self, request.decode()?)).await?.encode()),
            Request::Call { name, args } => return Ok(json!(self.call(&name, args).await?)),
            Request::StateGet(at) => {
                return Ok(services
                    .state_get(at.shared, &at.key)
                    .await?
                    .map_or(Value::Null, |value| json!({"value": value})));
            }
            Request::StateSet(at) => services.state_set(at.shared, &at.key, Some(at.value))?,
            Request::StateDelete(at) => services.state_set(at.shared, &at.key, None)?,
            Request::StateKeys(at) => return Ok(services.state_keys(at.shared)?.into()),
            Request::Stream { text } => self.journal.stream(text)?,
            Request::Mark(marks) => self.journal.mark(marks)?,
            Request::Undo(step) => self.add_undo(step)?,
            Request::Isolated(request) => return self.isolated(request).await,
            Request::Agent { history } => return self.agent(history),
            Request::WsOpen(request) => {
                return Box::pin(self.sockets.open(self, request.decode()?)).await.map(Value::from);
            }
            Request::WsSend { id, text, data } => self.sockets.send(id, text, data).await?,
            Request::WsReceive { id, timeout_s } => return self.sockets.receive(id, timeout_s).await,
            Request::WsClose { id } => self.sockets.close(id).await,
            Request::Knowledge { collection, request } => return self.knowledge(&collection, request).await,
            Request::Model(request) => return self.model(request).await,
            Request::Sh(request) => return Box::pin(bash::answer(self, request)).await,
            Request::Access { path, write, folder } => disk.announce(&at(&path), write, folder)?,
            Request::FsRead { path } => {
                return Ok(BASE64_STANDARD.encode(self.filed(&path, disk.read(&at(&path)))?).into());
            }
            Request::FsWrite { path, data, append, mode } => {
                self.filed(&path, disk.write_with_mode(&at(&path), &from_base64(&data)?, append, mode))?
            }
            Request::FsCopy { path, to } => self.filed(&path, disk.copy(&at(&path), &at(&to)))?,
            Request::FsRename { path, to } => self.filed(&path, disk.move_to(&at(&path), &at(&to)))?,
            Request::FsList { path } => {
                return Ok(self.filed(&path, disk.list(&at(&path)))?.into_iter().map(|(name, _)| name).collect());
            }
            Request::FsStat { path, link: true } if disk.link_target(&at(&path)).is_some() => {
                return Ok(json!({"directory": false, "size": 0, "link": true}));
            }
            Request::FsStat { path, .. } => {
                return self
                    .filed(&path, disk.stat(&at(&path)))
                    .map(|stat| json!({"directory": stat.directory, "size": stat.size}));
            }
            Request::FsMkdir { path } => self.filed(&path, disk.make_folder(&at(&path)))?,
            Request::FsRemove { path } => self.filed(&path, disk.remove(&at(&path), None))?,
        }
        Ok(Value::Null)
    }

    pub fn progress(&self, fraction: Option<f64>, message: &str) {
        let fraction = fraction.filter(|fraction| fraction.is_finite()).map(|fraction| fraction.clamp(0.0, 1.0));
        self.job.services.event(RunEvent::Progress { fraction, message: clip(message, 500) });
    }

    fn random(&self) -> Result<Vec<u8>, CallError> {
        let mut bytes = vec![0; 32];
        match self.job.ambient {
            Some(ambient) => bytes.copy_from_slice(&ambient.random_bytes()[..32]),
            None => getrandom::fill(&mut bytes).map_err(|error| failed(error.to_string()))?,
        }
        Ok(bytes)
    }

    pub fn filed<T>(&self, path: &str, done: std::io::Result<T>) -> Result<T, CallError> {
        done.map_err(|error| match error.get_ref().and_then(|inner| inner.downcast_ref::<crate::disk::Refusal>()) {
            Some(refusal) => refusal.0.clone(),
            None if error.kind() == std::io::ErrorKind::NotFound => {
                CallError::new(codes::FILE_NOT_FOUND, format!("{path}: no such file or folder"))
            }
            None => CallError::new(codes::FILE_ERROR, format!("{path}: {error}")),
        })
    }

    /// Calls another tool, if the permissions name it.
    pub async fn call(&self, name: &str, args: Value) -> Result<CallResult, CallError> {
        self.may_call(name)?;
        Ok(self.job.services.call(name, args, self.job.control.clone()).await)
    }

    pub fn may_call(&self, name: &str) -> Result<(), CallError> {
        let Some(entry) = CallName::parse(name).ok().and_then(|parsed| self.job.permissions.tool_entry(&parsed)) else {
            return Err(self.journal.deny(
                name,
                format!("the tool may not call {name}"),
                &Permission::new(PermissionKind::Tools, name),
            ));
        };
        self.journal.allow(PermissionKind::Tools, name, &Permission::new(PermissionKind::Tools, entry));
        Ok(())
    }

    pub fn outcome(&self, reply: Result<Reply, CallError>) -> Outcome {
        let mut reply = reply.unwrap_or_else(|error| Err(error).into());
        if let Some(flooded) = self.journal.flooded() {
            reply = Err(flooded).into();
        }
        let notes = std::mem::take(&mut *self.journal.notes.lock());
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
            missing_fixture: notes.missing_fixture,
            seconds: notes.seconds,
            memory: notes.memory,
            marks: notes.marks,
        }
    }
}

/// A test as a tool's own code reported it: bounded, and never passed off as one that the host compared.
pub fn self_reported(test: TestReport) -> TestReport {
    TestReport {
        name: clip(&test.name, 200),
        kind: TestKind::SelfReported,
        detail: test.detail.filter(|detail| !detail.is_empty()).map(|detail| clip(&detail, 2000)),
        file: test.file.map(|file| clip(&file, 300)),
        ..test
    }
}
