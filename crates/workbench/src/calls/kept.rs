//! Answers a call from an earlier one, where the tool asked for that.

use serde_json::Value;
use toolcrib_format::{CallResult, Digest};
use toolcrib_sandbox::Outcome;

use super::{Executed, Resolved, Stage};
use crate::Workbench;
use crate::background::note_failure;

const LONGEST_S: f64 = 30.0 * 86_400.0;
const MAX_BYTES: usize = 1 << 20;

impl Workbench {
    pub(super) async fn execute_or_recall(&self, resolved: &Resolved, args: &Value, stage: Stage) -> Executed {
        let Resolved { tool, loaded, function, rules } = resolved;
        let key = || {
            let mut args = args.clone();
            args.sort_all_objects();
            let parts = [
                tool.digest.as_str(),
                function,
                rules.innermost().as_str(),
                &self.shared.places.project,
                &args.to_string(),
            ];
            Digest::of_parts(parts.map(str::as_bytes))
        };
        if let Ok(Some(kept)) = self.read(|db| Ok(if db.keeps_results()? { db.kept_result(&key())? } else { None })) {
            let result = CallResult { cached: Some(true), execution_time: 0.0, memory_used: 0, ..kept };
            return Executed { result, ..Outcome::of(Ok(Value::Null)).into() };
        }
        let executed = self.execute(loaded, function, args.clone(), stage).await;
        if let Some(seconds) =
            executed.keep_s.filter(|seconds| *seconds > 0.0 && executed.result.error.is_none() && tool.recording)
            && serde_json::to_vec(&executed.result).is_ok_and(|bytes| bytes.len() <= MAX_BYTES)
        {
            let expires = toolcrib_store::now() + (seconds.min(LONGEST_S) * 1000.0) as i64;
            let keep = |result| {
                self.write_unsynced(|tx| Ok(tx.keep_result(&key(), &loaded.program.skill.name, expires, &result)?))
            };
            note_failure(
                "keeping a result",
                self.secret_values().and_then(|secrets| keep(secrets.require_all()?.masked(executed.result.clone()))),
            );
        }
        executed
    }
}
