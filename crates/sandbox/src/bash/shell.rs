//! One script in a worker, whose requests are answered here under the job's permissions.

use std::collections::BTreeMap;
use std::io;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use parking_lot::Mutex;
use toolcrib_format::document::clip;
use toolcrib_format::{CallError, Permission, PermissionKind, codes};
use toolcrib_shell::protocol::{Answer, CommandExit, Exit, Failure, HostCommand, Order, Report, Request, Script};

use super::files::Files;
use super::pause::PauseRelay;
use super::{curl, date, toolcrib};
use crate::host::Host;
use crate::journal::MAX_OUTPUT;
use crate::protocol::{MAX_RESULT, too_large};
use crate::shell_pool::{Death, Owner, Worker};
use crate::{FileLines, World, failed};

/// Requests of one script that the host works on at once.
const MAX_OPEN_REQUESTS: usize = 16;
/// A worker that has held more is not kept, so that the memory goes back to the system.
const MAX_REUSED_BYTES: u64 = 32 << 20;

pub(super) struct Ended {
    pub code: i32,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// What `toolcrib error` said, or why the `curl` or `toolcrib` that ended the script failed.
    pub error: Option<CallError>,
    pub raised: bool,
    pub coverage: BTreeMap<String, FileLines>,
}

/// What the host's commands told of themselves, beside their output.
#[derive(Default)]
struct CommandErrors {
    raised: Option<CallError>,
    refusal: Option<CallError>,
    /// The last one that failed, with its status.
    last_failure: Option<(i32, CallError)>,
}

/// The host's side of one script.
struct Session<'a> {
    host: &'a Host,
    files: Files,
    errors: Mutex<CommandErrors>,
}

/// The script `name` of the skill, with the job's environment and limits.
pub(super) fn script(host: &Host, name: &str, source: &str) -> Script {
    let mut env = host.environment();
    env.insert("TOOL_DIR".to_owned(), "/tool".to_owned());
    Script {
        name: format!("/tool/{name}"),
        // A script saved on Windows would otherwise end each of its words in a carriage return.
        source: source.replace("\r\n", "\n"),
        env,
        cwd: host.places.project.clone(),
        fixed_time: host.job.fixed_clock.map(|fixed_clock| fixed_clock.epoch_seconds as i64),
        memory_bytes: host.job.limits.memory_bytes(),
        max_stdout: MAX_RESULT,
        max_stderr: MAX_OUTPUT + 1,
        ..Script::default()
    }
}

impl Ended {
    /// The error of a script that exited with a status other than 0.
    pub fn failure(&self, host: &Host) -> CallError {
        let said = String::from_utf8_lossy(&self.stderr);
        let mut last: Vec<&str> = said.lines().rev().take(5).collect();
        last.reverse();
        let denied = host.journal.notes.lock().last_denial.is_some();
        let message = format!("the script exited with status {}. {}", self.code, clip(&last.join("\n"), 2000));
        let error =
            CallError::new(if denied { codes::PERMISSION_DENIED } else { codes::EXECUTION_FAILED }, message.trim_end());
        // The shell starts its own complaints with `/tool/FILE: line N:`.
        let place = said.lines().rev().find_map(|line| {
            let (file, rest) = line.strip_prefix("/tool/")?.split_once(": line ")?;
            Some((clip(file, 300), rest.split_once(':')?.0.parse().ok()?))
        });
        let (file, line) = place.unzip();
        let error = CallError { file, line, ..error };
        match self.code {
            127 => error.suggest(
                "The sandboxed shell has the usual text tools and curl, and starts no program. Programs need \
                 `native-python`.",
            ),
            _ => error,
        }
    }
}

/// Runs a script to its end. If this is dropped first, as at a timeout or a stop, the worker is killed.
pub(super) async fn execute(host: &Host, script: Script, stdin: &[u8]) -> Result<Ended, CallError> {
    let on_fixtures = matches!(host.job.world, World::Fixtures(_));
    let owner = Owner { skill: host.job.program.skill.name.clone(), on_fixtures };
    let started = host.shells.take(&owner).await;
    let mut worker = started.map_err(|error| failed(format!("the shell could not be started: {error}")))?;
    let session = Session { host, files: Files::new(host.disk.clone()), errors: Mutex::default() };
    let (exit, mut output, peak_memory) = match session.converse(&mut worker, script, stdin).await {
        Ok(ended) => ended,
        Err(error) => return Err(crash(host, worker.cause_of_death(error).await)),
    };
    host.journal.memory(peak_memory);
    let exit = exit.map_err(|failure| explain(host, failure))?;
    if peak_memory <= MAX_REUSED_BYTES {
        host.shells.give_back(owner, worker);
    }

    let stderr = output.split_off(exit.stdout_len.min(output.len()));
    let CommandErrors { raised, refusal, last_failure } = session.errors.into_inner();
    refusal.map_or(Ok(()), Err)?;
    let unhandled = last_failure.filter(|(status, _)| *status == exit.status).map(|(_, error)| error);
    let lines = |hit| FileLines { lines: Vec::new(), hit: Vec::from_iter(hit) };
    Ok(Ended {
        code: exit.status,
        stdout: output,
        stderr,
        raised: raised.is_some(),
        error: raised.or(unhandled),
        coverage: exit.lines_hit.into_iter().map(|(file, hit)| (clip(&file, 300), lines(hit))).collect(),
    })
}

impl Session<'_> {
    /// Answers with how the script ended, its output, and the most memory that it held.
    async fn converse(
        &self,
        worker: &mut Worker,
        script: Script,
        stdin: &[u8],
    ) -> io::Result<(Result<Exit, Failure>, Vec<u8>, u64)> {
        let _pauses = PauseRelay::start(self.host.job.control.clone(), worker.id());
        let memory = self.host.memory.reservation();
        let mut open_requests = FuturesUnordered::new();
        worker.send(&Order::Run(script), stdin).await?;
        loop {
            tokio::select! {
                biased;
                Some((order, data)) = open_requests.next() => {
                    let (order, data): (Order, Vec<u8>) = (order, data);
                    worker.send(&order, &data).await?;
                }
                report = worker.receive(), if open_requests.len() < MAX_OPEN_REQUESTS => match report? {
                    (Report::Request { id, request }, data) => open_requests.push(self.answer(id, request, data)),
                    (Report::Memory(bytes), _) if memory.resize(bytes) => self.host.journal.memory(bytes),
                    (Report::Memory(bytes), _) => return Ok((Err(Failure::OutOfMemory), Vec::new(), bytes)),
                    (Report::Ended { exit, peak_memory }, output) => return Ok((exit, output, peak_memory)),
                    (Report::Ready { .. }, _) => return Err(io::ErrorKind::InvalidData.into()),
                }
            }
        }
    }

    async fn answer(&self, id: u64, request: Request, data: Vec<u8>) -> (Order, Vec<u8>) {
        let answered = match request {
            Request::File(path, operation) => self.files.perform(&path, operation, &data),
            Request::Command { command, args, cwd, time_zone } => {
                let (exit, stdout) = match command {
                    HostCommand::Curl => match curl::run(self.host, &args, &cwd, &data).await {
                        Ok(curl::Done { exit, stdout, error }) => {
                            self.errors.lock().last_failure = error.map(|error| (exit.status, error));
                            (exit, stdout)
                        }
                        Err(curl::Failure::Call(error)) => self.failure("curl", curl::status(&error), *error),
                        Err(curl::Failure::Unsupported(what)) => self.refuse("curl", &what),
                    },
                    HostCommand::Date => date::run(self.host, &args, &cwd, time_zone.as_deref())
                        .unwrap_or_else(|what| self.refuse("date", &what)),
                    HostCommand::Toolcrib => self.toolcrib(&args).await,
                };
                Ok((Answer::Command(exit), stdout))
            }
        };
        match answered {
            Ok((answer, data)) => (Order::Answer { id, answer: Ok(answer) }, data),
            Err(error) => (Order::Answer { id, answer: Err(error.into()) }, Vec::new()),
        }
    }

    async fn toolcrib(&self, args: &[String]) -> (CommandExit, Vec<u8>) {
        let words: Vec<&str> = args.iter().map(String::as_str).collect();
        if let Some(error) = toolcrib::raised_error(&words) {
            let stderr = format!("{}: {}\n", error.code, error.message);
            self.errors.lock().raised = Some(error);
            return (CommandExit { status: 1, stderr, ends_script: true }, Vec::new());
        }
        match toolcrib::run(self.host, &words).await {
            Ok(printed) => (CommandExit::default(), printed.into()),
            Err(error) => self.failure("toolcrib", toolcrib::FAILURE_STATUS, error),
        }
    }

    /// A script that went on without this command would give a wrong answer.
    fn refuse(&self, command: &str, what: &str) -> (CommandExit, Vec<u8>) {
        let error = unsupported(&format!("{command}: {what}"));
        let stderr = format!("{}\n", error.message);
        self.errors.lock().refusal.get_or_insert(error);
        (CommandExit { status: 2, stderr, ends_script: true }, Vec::new())
    }

    fn failure(&self, command: &str, status: i32, error: CallError) -> (CommandExit, Vec<u8>) {
        let stderr = format!("{command}: {error}\n");
        self.errors.lock().last_failure = Some((status, error));
        (CommandExit { status, stderr, ends_script: false }, Vec::new())
    }
}

fn crash(host: &Host, death: Death) -> CallError {
    match death {
        Death::OutOfMemory => host.out_of_memory(),
        Death::StackOverflow => crate::stack_overflow(),
        Death::Other(how) => failed(format!("the shell crashed: {how}")),
    }
}

fn unsupported(what: &str) -> CallError {
    failed(format!("the sandboxed shell cannot do this: {what}"))
        .suggest("Write that step in another way, or in Python. Real programs need `native-python`.")
}

fn explain(host: &Host, failure: Failure) -> CallError {
    match failure {
        Failure::Syntax { message, line } => {
            let message = message.trim_start_matches("syntax error").trim_start_matches([':', ' ']);
            CallError {
                file: Some(host.job.program.entry().to_owned()),
                line: u32::try_from(line).ok().filter(|line| *line > 0),
                ..failed(format!("syntax error: {}", clip(message, 500)))
            }
        }
        Failure::OutOfMemory => host.out_of_memory(),
        Failure::TooMuchOutput => too_large(),
        Failure::Denied(why) => CallError::new(codes::PERMISSION_DENIED, clip(&why, 2000)),
        Failure::Unsupported(what) => unsupported(&clip(&what, 2000)),
        Failure::HashedPlaceholder(name) => {
            let why = format!("the placeholder of {name} went into a hash, which would not be that of the secret");
            host.journal.deny(&clip(&name, 64), why, &Permission::new(PermissionKind::Reveal, clip(&name, 64)))
        }
        Failure::Other(why) => failed(clip(&why, 2000)),
    }
}
