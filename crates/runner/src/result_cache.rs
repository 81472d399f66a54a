//! Answers a call from an earlier one, where the tool asked for that.

use serde_json::Value;
use toolcrib_format::{CallResult, Digest};
use toolcrib_library::log_failure;
use toolcrib_sandbox::Outcome;

use crate::{Executed, Resolved, RunOptions, Runner};

const LONGEST_S: f64 = 30.0 * 86_400.0;
const MAX_BYTES: usize = 1 << 20;

/// Arguments with more values than this are not copied. So the result of their call is not kept.
const MOST_VALUES: usize = 100_000;

fn is_large(args: &Value) -> bool {
    fn count(value: &Value) -> usize {
        match value {
            Value::Array(items) => items.iter().map(count).sum::<usize>() + 1,
            Value::Object(fields) => fields.values().map(count).sum::<usize>() + 1,
            _ => 1,
        }
    }
    count(args) > MOST_VALUES
}

/// The call's record and its request hold the arguments a little longer, so this is done more than once.
async fn give_back_memory() {
    for pause in [250, 1500, 10_000] {
        tokio::time::sleep(std::time::Duration::from_millis(pause)).await;
        tokio::task::spawn_blocking(toolcrib_sandbox::give_back_freed_memory);
    }
}

impl Runner {
    pub(crate) async fn execute_or_recall(&self, resolved: &Resolved, args: Value, options: RunOptions) -> Executed {
        let Resolved { tool, loaded, function, rules } = resolved;
        // What such a call answers may rest on changes that are never applied.
        let is_tentative = options.gate.as_ref().is_some_and(crate::Gate::is_dry)
            || options.transaction.as_ref().is_some_and(|staged| !staged.is_empty());
        if is_large(&args) {
            let executed = self.execute(loaded, function, args, options).await;
            tokio::spawn(give_back_memory());
            return executed;
        }
        if is_tentative {
            return self.execute(loaded, function, args, options).await;
        }
        let key = || {
            let mut args = args.clone();
            args.sort_all_objects();
            let parts = [
                tool.digest.as_str(),
                function,
                rules.innermost().as_str(),
                &self.library.places().project,
                &args.to_string(),
            ];
            Digest::of_parts(parts.map(str::as_bytes))
        };
        if let Ok(Some(kept)) =
            self.library.read(|db| Ok(if db.keeps_results()? { db.kept_result(&key())? } else { None }))
        {
            let result = CallResult { cached: Some(true), execution_time: 0.0, memory_used: 0, ..kept };
            return Executed { result, ..Outcome::of(Ok(Value::Null)).into() };
        }
        let callers = options.transaction.clone();
        let executed = self.execute(loaded, function, args.clone(), options).await;
        if let Some(seconds) =
            executed.keep_s.filter(|seconds| *seconds > 0.0 && executed.result.error.is_none() && tool.recording)
            && callers.is_none_or(|staged| staged.is_empty())
            && serde_json::to_vec(&executed.result).is_ok_and(|bytes| bytes.len() <= MAX_BYTES)
        {
            let expires = toolcrib_store::now() + (seconds.min(LONGEST_S) * 1000.0) as i64;
            let keep = |result| {
                self.library
                    .write_unsynced(|tx| Ok(tx.keep_result(&key(), &loaded.program.skill.name, expires, &result)?))
            };
            log_failure(
                "keeping a result",
                self.library
                    .secret_values()
                    .and_then(|secrets| keep(secrets.require_all()?.masked(executed.result.clone()))),
            );
        }
        executed
    }
}
