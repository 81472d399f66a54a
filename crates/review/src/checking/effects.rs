//! What a version does on its examples, and whether those show each kind of thing that it may do.

use serde_json::{Value, json};
use toolcrib_format::{CallEffects, CheckName, CheckStatus, Effect, Permissions};
use toolcrib_runner::Executed;

use super::Checker;
use super::behaviour::bounded;

const NAMED: usize = 4;

/// One call, as a reviewer reads it.
pub(super) fn call_effects(function: &str, args: &Value, executed: &Executed) -> CallEffects {
    let answer = match &executed.result.error {
        Some(error) => json!({"error": error.code, "message": error.message}),
        None => bounded(executed.result.result.clone()),
    };
    CallEffects {
        function: function.to_owned(),
        args: bounded(args.clone()),
        is_request: false,
        answer,
        effects: executed.effects.clone(),
        asserted: false,
        missing_fixture: executed.missing_fixture.clone().filter(|_| executed.result.error.is_some()),
    }
}

impl Checker {
    /// The `effects` check. It speaks of the examples only, since others may not see the agent's own call.
    pub(super) fn summarise_effects(&mut self, permissions: &Permissions) {
        let examples = self.evidence.effects.iter().filter(|call| !call.is_request);
        let effects: Vec<&Effect> = examples.flat_map(|call| &call.effects).collect();
        let sends = |effect: &&Effect| matches!(effect, Effect::Request { .. } | Effect::Connect { .. });
        let mut unshown = Vec::new();
        if !(permissions.write.is_empty() && permissions.create.is_empty())
            && effects.iter().all(|effect| effect.path().is_none())
        {
            unshown.push("it may write files, and no example does");
        }
        let may_send = !permissions.net.is_empty() || !permissions.tcp.is_empty();
        if may_send && !effects.iter().any(sends) {
            unshown.push("it may send requests, and no example does");
        }
        let mut named: Vec<String> = Vec::new();
        for said in effects.iter().map(ToString::to_string) {
            if !named.contains(&said) {
                named.push(said);
            }
        }
        if named.len() > NAMED {
            let more = named.split_off(NAMED).len();
            named.push(format!("and {more} more"));
        }
        match (unshown.is_empty(), named.is_empty()) {
            (false, _) => self.conclude(CheckName::Effects, CheckStatus::Warned, unshown.join("; ")),
            (_, true) if self.evidence.effects.is_empty() => {
                self.conclude(CheckName::Effects, CheckStatus::Skipped, "it has no examples")
            }
            (_, true) => {
                self.conclude(CheckName::Effects, CheckStatus::Passed, "no example writes, sends or calls anything")
            }
            _ => self.conclude(CheckName::Effects, CheckStatus::Passed, named.join("; ")),
        }
    }
}
