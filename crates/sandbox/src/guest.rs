//! The exchange with a guest, as `guests/README.md` describes it: the job that it is handed, and the answer to each request.

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toolcrib_format::document::clip;
use toolcrib_format::{CallError, RunEvent, Runtime, TestReport, codes};

use crate::capabilities::{
    caller, compute, files, http, isolated, knowledge, model, state, streams, tools, undo, websocket,
};
use crate::host::Host;
use crate::job::UndoStep;
use crate::protocol::{MAX_REQUEST, self_reported};
use crate::{KnowledgeRequest, ModelRequest, ResultMetadata, Task, bash, failed};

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
    Stream {
        text: String,
    },
    Mark(ResultMetadata),
    Test(TestReport),
    Sleep {
        seconds: f64,
    },
    Random,
    Http(http::WireRequest),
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
    SocketOpen(streams::Open),
    SocketTls(streams::StartTls),
    SocketSend {
        id: usize,
        data: String,
    },
    SocketReceive {
        id: usize,
        max: usize,
        timeout_s: Option<f64>,
    },
    SocketPoll {
        ids: Vec<usize>,
        timeout_s: Option<f64>,
    },
    SocketShutdown {
        id: usize,
    },
    SocketClose {
        id: usize,
    },
    TimeZone(compute::Zone),
    Decode(compute::Decode),
    SortKey(compute::SortKey),
    Pbkdf2(compute::Pbkdf2),
    Scrypt(compute::Scrypt),
    Call {
        name: String,
        #[serde(default)]
        args: Value,
    },
    StateGet(state::Request),
    StateSet(state::Request),
    StateDelete(state::Request),
    StateKeys(state::Request),
    Undo(UndoStep),
    Isolated(isolated::Request),
    Agent {
        history: bool,
    },
    Knowledge {
        collection: String,
        #[serde(flatten)]
        request: KnowledgeRequest,
    },
    Model(ModelRequest),
    Sh(bash::WireRequest),
    Access {
        path: String,
        write: bool,
        folder: bool,
    },
    FsRead(files::At),
    FsWrite(files::Write),
    FsCopy(files::Move),
    FsRename(files::Move),
    FsList(files::At),
    FsStat(files::Stat),
    FsChmod {
        path: String,
        mode: u32,
    },
    FsMkdir(files::At),
    FsRemove(files::At),
}

/// The text of a job, with the call's arguments, which may be too large to copy.
pub(crate) fn job_text(host: &Host, job: &Value) -> Result<String, CallError> {
    #[derive(Serialize)]
    struct Whole<'a> {
        #[serde(flatten)]
        job: &'a Value,
        args: Option<&'a serde_json::Map<String, Value>>,
    }
    let args = if let Task::Call { args, .. } = &host.job.task { Some(args) } else { None };
    serde_json::to_string(&Whole { job, args }).map_err(invalid)
}

/// The job as a guest is handed it, less its arguments.
pub(crate) fn job(host: &Host) -> Value {
    let program = &host.job.program;
    let mut job = match &host.job.task {
        Task::Load => {
            json!({
                "mode": "load",
                "functions": program.skill.functions().iter().map(|function| function.identifier()).collect::<Vec<_>>(),
            })
        }
        Task::Call { function, .. } => json!({"mode": "call", "function": function.replace('-', "_")}),
        Task::Tests { fail_fast } => {
            json!({"mode": "tests", "files": program.skill.test_files(), "fail_fast": fail_fast})
        }
    };
    job["root"] = "/tool".into();
    job["entry"] = program.entry().into();
    let mut siblings: Vec<&str> = program.skill.bundle.paths().filter_map(|path| path.split('/').next()).collect();
    siblings.dedup();
    job["siblings"] = siblings.into();
    job["paths"] = program.import_paths().into();
    job["env"] = json!(host.environment());
    job["cwd"] = host.places.project.as_str().into();
    job["shell"] = (program.runtime() == Runtime::Hybrid).into();
    job["time_zone"] = host.time_zone.as_str().into();
    job["coverage"] = host.job.coverage.into();
    job
}

fn invalid(error: serde_json::Error) -> CallError {
    CallError::new(codes::INVALID_INPUT, clip(&error.to_string(), 300))
}

fn reply_line(answer: Result<Value, CallError>) -> String {
    match answer {
        Ok(value) => json!({"ok": value}).to_string(),
        Err(error) => json!({"error": error}).to_string(),
    }
}

/// Whether a request is to call another tool.
pub(crate) fn is_call(request: &str) -> bool {
    serde_json::from_str::<Value>(request).is_ok_and(|request| request["op"] == "call")
}

/// Answers one request of a guest.
pub(crate) async fn answer(host: &Arc<Host>, request: &str) -> String {
    if request.len() > MAX_REQUEST {
        return reply_line(Err(failed(format!("a request to the host is over {} MB", MAX_REQUEST >> 20))));
    }
    reply_line(match serde_json::from_str::<Value>(request).and_then(Request::deserialize) {
        Ok(request) => dispatch(host, request).await,
        Err(error) => Err(invalid(error)),
    })
}

async fn dispatch(host: &Arc<Host>, request: Request) -> Result<Value, CallError> {
    match request {
        Request::Progress { fraction, message } => host.progress(fraction, &message.unwrap_or_default()),
        Request::Log { message } => host.journal.output(format!("{message}\n").as_bytes())?,
        Request::Warn { message } => host.journal.warn(&message),
        Request::Stream { text } => host.journal.stream(text)?,
        Request::Mark(metadata) => host.journal.mark(metadata)?,
        Request::Test(test) => {
            if matches!(host.job.task, Task::Tests { .. }) {
                host.job.services.event(RunEvent::Test { test: self_reported(test) });
            }
        }
        Request::Sleep { seconds } => tokio::time::sleep(Duration::from_secs_f64(seconds.clamp(0.0, 86_400.0))).await,
        Request::Random => return random(host),
        Request::Http(request) => return Ok(Box::pin(http::send(host, request.decode()?)).await?.encode()),
        Request::WsOpen(request) => return Ok(Box::pin(websocket::open(host, request.decode()?)).await?.into()),
        Request::WsSend { id, text, data } => websocket::send(host, id, text, data).await?,
        Request::WsReceive { id, timeout_s } => return host.sockets.receive(id, timeout_s).await,
        Request::WsClose { id } => host.sockets.close(id).await,
        Request::SocketOpen(request) => return Box::pin(streams::open(host, request)).await,
        Request::SocketTls(request) => return Box::pin(streams::start_tls(host, request)).await,
        Request::SocketSend { id, data } => streams::send(host, id, &crate::protocol::from_base64(&data)?).await?,
        Request::SocketReceive { id, max, timeout_s } => return streams::receive(host, id, max, timeout_s).await,
        Request::SocketPoll { ids, timeout_s } => return Ok(streams::poll(host, &ids, timeout_s).await.into()),
        Request::SocketShutdown { id } => host.streams.get(id)?.lock().await.shut_down().await,
        Request::SocketClose { id } => host.streams.close(id).await,
        Request::TimeZone(request) => return compute::time_zone(request),
        Request::Decode(request) => return compute::decode(request),
        Request::SortKey(request) => return compute::sort_key(request),
        Request::Pbkdf2(request) => return compute::pbkdf2(request).await,
        Request::Scrypt(request) => return compute::scrypt(host, request).await,
        Request::Call { name, args } => return Ok(json!(tools::call(host, &name, args).await?)),
        Request::StateGet(at) => return state::get(host, at).await,
        Request::StateSet(at) => state::write(host, at, false)?,
        Request::StateDelete(at) => state::write(host, at, true)?,
        Request::StateKeys(at) => return state::keys(host, at),
        Request::Undo(step) => undo::add(host, step)?,
        Request::Isolated(request) => return isolated::run(host, request).await,
        Request::Agent { history } => return caller::describe(host, history),
        Request::Knowledge { collection, request } => return knowledge::answer(host, &collection, request).await,
        Request::Model(request) => return model::ask(host, request).await,
        Request::Sh(request) => return Box::pin(bash::answer(host, request)).await,
        Request::Access { path, write, folder } => host.disk.announce(&host.places.expand(&path), write, folder)?,
        Request::FsRead(request) => return files::read(host, request),
        Request::FsWrite(request) => files::write(host, request)?,
        Request::FsCopy(request) => files::copy(host, request)?,
        Request::FsRename(request) => files::rename(host, request)?,
        Request::FsList(request) => return files::list(host, request),
        Request::FsStat(request) => return files::stat(host, request),
        Request::FsChmod { path, mode } => {
            host.disk.restrict(&host.places.expand(&path), mode).map_err(files::file_error(&path))?
        }
        Request::FsMkdir(request) => files::make_folder(host, request)?,
        Request::FsRemove(request) => files::remove(host, request)?,
    }
    Ok(Value::Null)
}

fn random(host: &Host) -> Result<Value, CallError> {
    let mut bytes = [0; 32];
    match host.job.fixed_clock {
        Some(fixed_clock) => bytes.copy_from_slice(&fixed_clock.random_bytes()[..32]),
        None => getrandom::fill(&mut bytes).map_err(|error| failed(error.to_string()))?,
    }
    Ok(BASE64_STANDARD.encode(bytes).into())
}

#[test]
fn the_guests_manual_lists_exactly_the_requests_that_there_are() {
    use std::collections::BTreeSet;
    let quoted = |text: &str| text.split('`').skip(1).step_by(2).map(str::to_owned).collect::<BTreeSet<_>>();
    // Serde's complaint names every variant.
    let complaint = Request::deserialize(json!({"op": "none"})).err().unwrap().to_string();
    let known = quoted(complaint.split_once("expected one of").unwrap().1);
    let manual = include_str!("../../../guests/README.md").split_once("| `op` |").unwrap().1;
    let rows = manual.lines().skip(2).take_while(|line| line.starts_with('|'));
    let listed: BTreeSet<_> = rows.flat_map(|row| quoted(row.split('|').nth(1).unwrap())).collect();
    assert_eq!(listed, known);
}
