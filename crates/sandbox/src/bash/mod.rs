//! The bash runtime, and the shell behind hybrid tools: an interpreter in a worker process, over the job's disk.

mod curl;
mod date;
mod files;
mod pause;

mod shell;
mod testing;
mod toolcrib;

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::prelude::*;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use shell::Ended;
use toolcrib_format::{CallError, codes, schema};
use toolcrib_shell::protocol::Script;

use crate::Task;
use crate::host::Host;
use crate::protocol::Reply;
use crate::protocol::from_base64;

#[derive(Deserialize)]
pub(crate) struct WireRequest {
    script: String,
    #[serde(default)]
    args: Vec<String>,
    stdin: Option<String>,
    env: Option<BTreeMap<String, String>>,
    cwd: Option<String>,
}

pub(crate) async fn run(host: &Arc<Host>) -> Result<Reply, CallError> {
    let program = &host.job.program;
    match &host.job.task {
        Task::Load => {
            let script = Script { parse_only: true, ..shell::script(host, program.entry(), program.entry_source()) };
            host.timed(shell::execute(host, script, &[]), |_| {}).await??;
            let open = program.skill.functions().iter().map(|function| (function.identifier(), json!({"open": true})));
            Ok(Ok(open.collect()).into())
        }
        Task::Call { function, args } => host.timed(call(host, function, args), |_| {}).await?,
        Task::Tests { fail_fast } => host.timed(testing::run(host, *fail_fast), |_| {}).await?,
    }
}

async fn call(host: &Arc<Host>, function: &str, args: &Map<String, Value>) -> Result<Reply, CallError> {
    let program = &host.job.program;
    let declared = program.skill.function(Some(function));
    // Within functions, the interpreter knows a script's file only if it read that itself.
    let source = if program.entry_source().contains("BASH_SOURCE") { r#"source "$0""# } else { program.entry_source() };
    let mut script = shell::script(host, program.entry(), source);
    // A parameter that was left out is empty, so that `set -u` does not trip on it.
    let names = declared.iter().flat_map(|function| schema::properties(&function.parameters)).map(|(name, _)| name);
    for name in names {
        let text = match args.get(name) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => text.clone(),
            Some(other) => other.to_string(),
        };
        script.env.insert(name.replace('-', "_"), text);
    }
    script.env.insert("TOOL_FUNCTION".to_owned(), function.to_owned());
    let ended = shell::execute(host, script, format!("{}\n", json!(args)).as_bytes()).await?;
    host.journal.output(&ended.stderr)?;
    let is_json = declared
        .and_then(|function| function.returns.as_ref())
        .is_some_and(|returns| schema::types(returns) != ["string"]);
    let answer = match &ended.error {
        Some(error) => Err(error.clone()),
        None if ended.code != 0 => Err(ended.failure(host)),
        None => result(&ended, is_json),
    };
    Ok(Reply { answer, raised: ended.raised, coverage: ended.coverage })
}

fn result(ended: &Ended, is_json: bool) -> Result<Value, CallError> {
    let malformed = |why: String| CallError::new(codes::DATA_FORMAT_ERROR, why);
    let text = str::from_utf8(&ended.stdout).map_err(|_| malformed("the script's output is not UTF-8".to_owned()))?;
    if !is_json {
        return Ok(text.strip_suffix('\n').unwrap_or(text).into());
    }
    let value = serde_json::from_str(text).map_err(|error| {
        malformed(format!("`returns` asks for JSON, and the script's output is not: {error}"))
            .suggest("Print one JSON value, with jq for instance, and send all else to standard error.")
    })?;
    crate::protocol::reply_from(Value::Object(Map::from_iter([("ok".to_owned(), value)])))?.answer
}

/// Runs a guest's `sh` request.
pub(crate) async fn answer(host: &Arc<Host>, request: WireRequest) -> Result<Value, CallError> {
    let mut script = shell::script(host, "sh", &request.script);
    script.args = request.args;
    let stdin = from_base64(request.stdin.as_deref().unwrap_or_default())?;
    script.env = request.env.unwrap_or(script.env);
    script.cwd = request.cwd.map_or(script.cwd, |cwd| host.places.expand(&cwd));
    let ended = shell::execute(host, script, &stdin).await?;
    let encode = |bytes| BASE64_STANDARD.encode(bytes);
    Ok(json!({"code": ended.code, "stdout": encode(ended.stdout), "stderr": encode(ended.stderr)}))
}

/// Starts a worker, and answers with why the kernel does not confine it, if it does not.
pub async fn shell_confinement() -> std::io::Result<Option<String>> {
    Ok(crate::shell_pool::Worker::start().await?.unconfined)
}
