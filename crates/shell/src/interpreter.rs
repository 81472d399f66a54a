//! One script, in an interpreter of its own.

use crate::text_tools::TextTools;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use bashkit::hooks::HookAction;
use bashkit::{
    Bash, BashBuilder, Builtin, BuiltinContext, ExecOptions, ExecResult, ExecutionBudgetExceeded, ExecutionLimits,
    LimitExceeded, MemoryLimits, SessionLimits,
};
use parking_lot::Mutex;

use crate::allocator;
use crate::bc::Bc;
use crate::builtin_overrides::{Move, Tee};
use crate::diff::Diff;
use crate::exact::{Checksum, Seq, Sleep};
use crate::host::Host;
use crate::protocol::{Exit, Failure, HostCommand, Report, Script};
use crate::refusals::{MAX_VARIABLE_BYTES, Refusals};
use crate::remote::{RemoteCommand, RemoteFiles};
use crate::shared_pipes::{BUFFER_COMMAND, Buffer};

const MAX_COVERED_FILES: usize = 100;

/// Counts a line for coverage: `__toolcrib_hit FILE LINE`.
#[derive(Clone, Default)]
struct LineCounter(Arc<Mutex<BTreeMap<String, BTreeSet<u32>>>>);

#[async_trait::async_trait]
impl Builtin for LineCounter {
    async fn execute(&self, context: BuiltinContext<'_>) -> bashkit::Result<ExecResult> {
        let mut files = self.0.lock();
        if let [file, line] = context.args
            && let Ok(line @ 1..100_000) = line.parse()
            && files.len() < MAX_COVERED_FILES
        {
            files.entry(file.clone()).or_default().insert(line);
        }
        Ok(ExecResult::ok(""))
    }
}

/// Runs the script, and reports its end to the host.
pub async fn run(host: &Arc<Host>, script: Script, stdin: Vec<u8>) {
    let counter = LineCounter::default();
    let refusals = Refusals::default();
    let mut bash = build(host, &script, &counter, &refusals);
    refusals.watch(&bash);
    let source = refusals.script(&script.source);
    let result = if script.parse_only {
        bash.analyze(&source).map(|_| ExecResult::ok(""))
    } else {
        let options = ExecOptions::new().arg0(script.name).positional(script.args).stdin(stdin);
        bash.exec_with_options(&source, options).await
    };
    let peak_memory = allocator::stop_counting();
    host.forget_requests();
    // A script that failed has told of that itself.
    let stderr =
        result.as_ref().ok().filter(|result| result.exit_code == 0).map_or(&[][..], |result| result.stderr.as_bytes());
    if let Some(refusal) = refusals.take(stderr) {
        return host.send(&Report::Ended { exit: Err(refusal), peak_memory }, &[]);
    }
    match result {
        Ok(result) if !result.stdout_truncated => {
            let lines_hit = std::mem::take(&mut *counter.0.lock());
            let exit = Ok(Exit { status: result.exit_code, stdout_len: result.stdout.as_bytes().len(), lines_hit });
            host.send(&Report::Ended { exit, peak_memory }, &[result.stdout.as_bytes(), result.stderr.as_bytes()]);
        }
        Ok(_) => host.send(&Report::Ended { exit: Err(Failure::TooMuchOutput), peak_memory }, &[]),
        Err(error) => host.send(&Report::Ended { exit: Err(failure(error, script.memory_bytes)), peak_memory }, &[]),
    }
}

/// An interpreter with the script's limits, for the script itself or for a text tool.
fn limited(memory_bytes: u64, max_stdout: usize, max_stderr: usize, fixed_time: Option<i64>) -> BashBuilder {
    // The host's clock bounds the work, so counts of commands and loops need not.
    let limits = ExecutionLimits {
        max_work_units: u64::MAX,
        max_aggregate_input_bytes: u64::MAX,
        max_live_intermediate_bytes: memory_bytes / 4,
        max_commands: usize::MAX,
        max_word_split_fields: usize::MAX,
        max_word_split_bytes: usize::MAX,
        max_background_jobs: usize::MAX,
        max_parser_operations: usize::MAX,
        max_loop_iterations: usize::MAX,
        max_total_loop_iterations: usize::MAX,
        timeout: Duration::from_secs(86_400),
        max_stdout_bytes: max_stdout,
        max_stderr_bytes: max_stderr,
        ..ExecutionLimits::default()
    };
    let builder = Bash::builder()
        .rootfs(false)
        .limits(limits)
        .session_limits(SessionLimits { max_total_commands: u64::MAX, max_exec_calls: u64::MAX })
        .memory_limits(MemoryLimits {
            max_total_variable_bytes: MAX_VARIABLE_BYTES.min(memory_bytes / 4) as usize,
            max_array_entries: usize::MAX,
            max_variable_count: usize::MAX,
            max_function_count: usize::MAX,
            ..MemoryLimits::default()
        });
    match fixed_time {
        Some(seconds) => builder.fixed_epoch(seconds),
        None => builder,
    }
}

fn build(host: &Arc<Host>, script: &Script, counter: &LineCounter, refusals: &Refusals) -> Bash {
    let Script { memory_bytes, max_stdout, max_stderr, fixed_time, .. } = *script;
    let checks = refusals.clone();

    let mut builder = limited(memory_bytes, max_stdout, max_stderr, fixed_time)
        .fs(Arc::new(RemoteFiles(host.clone(), refusals.clone())))
        // These would need a network client of their own. `curl` goes through the host.
        .builtin_filter(|name| !["wget", "http"].contains(&name))
        .command_resolver(Arc::new(refusals.clone()))
        .cwd(&script.cwd)
        // The interpreter sets this only for a script that it read from a file itself.
        .env("BASH_SOURCE", &script.name)
        .builtin("toolcrib", Box::new(RemoteCommand(host.clone(), HostCommand::Toolcrib)))
        .builtin("curl", Box::new(RemoteCommand(host.clone(), HostCommand::Curl)))
        .builtin("date", Box::new(RemoteCommand(host.clone(), HostCommand::Date)))
        .builtin("seq", Box::new(Seq(refusals.clone())))
        .builtin("diff", Box::new(Diff(refusals.clone())))
        .builtin("sleep", Box::new(Sleep))
        .builtin("bc", Box::new(Bc))
        .builtin("mv", Box::new(Move))
        .builtin("tee", Box::new(Tee))
        .builtin(BUFFER_COMMAND, Box::new(Buffer))
        .builtin("__toolcrib_hit", Box::new(counter.clone()))
        .before_tool(Box::new(move |command| HookAction::Continue(checks.check(command))));
    for checksum in Checksum::all(refusals) {
        builder = builder.builtin(checksum.name, Box::new(checksum));
    }
    let cwd = script.cwd.clone();
    for tool in TextTools::all(refusals.clone(), move || {
        limited(memory_bytes, memory_bytes as usize, max_stderr, fixed_time).cwd(&cwd)
    }) {
        builder = tool.register(builder);
    }
    for (name, value) in &script.env {
        builder = builder.env(name, value);
    }
    builder.build()
}

fn failure(error: bashkit::Error, memory_bytes: u64) -> Failure {
    use bashkit::Error::{Io, Parse, ResourceLimit};
    match error {
        Parse { message, line, .. } => Failure::Syntax { message, line },
        ResourceLimit(LimitExceeded::Memory(what))
            if what.contains("variable") && memory_bytes / 4 > MAX_VARIABLE_BYTES =>
        {
            Failure::Unsupported(format!(
                "its variables hold more than {} MB; keep large data in a file",
                MAX_VARIABLE_BYTES >> 20
            ))
        }
        ResourceLimit(
            LimitExceeded::Memory(_) | LimitExceeded::ExecutionBudget(ExecutionBudgetExceeded::LiveBytes { .. }),
        ) => Failure::OutOfMemory,
        Io(error) if error.kind() == std::io::ErrorKind::PermissionDenied => Failure::Denied(error.to_string()),
        other => Failure::Other(other.to_string()),
    }
}
