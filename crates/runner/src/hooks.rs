//! Live tools that a profile runs around each call.

use futures::future::BoxFuture;
use serde_json::{Value, json};
use toolcrib_format::document::brief;
use toolcrib_format::{CallError, CallResult, Hooks, codes, schema};
use toolcrib_library::{Actor, Result, Rules};
use toolcrib_sandbox::Control;

use crate::{Gate, Mode, Request, Runner};

impl Runner {
    fn hooks<'a>(&self, rules: &'a Rules, point: fn(&Hooks) -> &Vec<String>) -> Vec<&'a String> {
        let all = rules.0.iter().flat_map(|(_, profile)| point(&profile.hooks));
        if self.in_hook { Vec::new() } else { all.collect() }
    }

    /// It gets those of `offered` that it declares. Boxed, because a call that makes a call has no size.
    fn run_hook<'a>(
        &self,
        hook: &'a str,
        mut offered: Value,
        control: &Control,
        gate: Option<&Gate>,
    ) -> BoxFuture<'a, Result<Value, CallError>> {
        let (runner, control) = (Self { in_hook: true, ..self.acting_as(Actor::Hook) }, control.clone());
        let mode = Mode::Within { depth: 1, gate: gate.map(Gate::without_marks), transaction: None };
        Box::pin(async move {
            let resolved = runner.resolve(hook)?;
            if let (Some((function, ..)), Some(offered)) =
                (resolved.loaded.function(&resolved.function), offered.as_object_mut())
            {
                offered.retain(|key, _| schema::properties(&function.parameters).any(|(name, _)| name == key));
            }
            let result = runner.call(Request { name: hook, args: offered, control, listener: None, mode }).await.result;
            match result.result {
                _ if result.error.is_some() => Err(result.error.unwrap_or_else(Control::cancelled)),
                answer @ (Value::Null | Value::Object(_)) => Ok(answer),
                other => Err(CallError::new(
                    codes::VALIDATION_FAILED,
                    format!("it answered {}, not an object or null", brief(&other)),
                )),
            }
        })
    }

    /// The arguments to go on with, if a hook changed them. A hook that fails blocks the call.
    pub(crate) async fn before_call(
        &self,
        rules: &Rules,
        tool: &str,
        args: &mut Value,
        control: &Control,
        gate: &Gate,
    ) -> Result<(), CallError> {
        for hook in self.hooks(rules, |hooks| &hooks.tool_execute_before) {
            let blocked = |why: String| {
                CallError::new(codes::PERMISSION_DENIED, format!("the hook {hook} blocked the call: {why}"))
            };
            let mut answer = match self.run_hook(hook, json!({"tool": tool, "args": args}), control, Some(gate)).await {
                Err(_) if control.stopped() => return Err(Control::cancelled()),
                answer => answer.map_err(|error| blocked(format!("it failed: {error}")))?,
            };
            match &answer["block"] {
                Value::Null | Value::Bool(false) => {}
                why => return Err(blocked(why.as_str().unwrap_or("it gave no reason").to_owned())),
            }
            if let Some(changed) = answer.get_mut("args") {
                *args = changed.take();
            }
        }
        Ok(())
    }

    /// A hook may be there to take something out, so if one fails the result is withheld.
    pub(crate) async fn after_call(
        &self,
        rules: &Rules,
        tool: &str,
        args: &Value,
        result: &mut CallResult,
        control: &Control,
        gate: &Gate,
    ) {
        for hook in self.hooks(rules, |hooks| &hooks.tool_execute_after) {
            let offered = json!({"tool": tool, "args": args, "result": result.result, "error": result.error});
            match self.run_hook(hook, offered, &control.for_call(), Some(gate)).await {
                Ok(mut answer) => match (&mut result.error, answer["error"].as_str()) {
                    (Some(error), Some(message)) => *error = CallError::new(&error.code, message),
                    (Some(_), None) => {}
                    (None, _) => {
                        answer.get_mut("result").into_iter().for_each(|changed| result.result = changed.take())
                    }
                },
                // A hook that must have a result is not for failed calls.
                Err(error)
                    if result.error.is_some()
                        && (control.stopped() || error.parameter.as_deref() == Some("result")) => {}
                Err(error) => {
                    let (code, what) = match &result.error {
                        Some(own) => (own.code.as_str(), "failed, and its error"),
                        None => (codes::EXECUTION_FAILED, "ran, but its result"),
                    };
                    let message = format!("{tool} {what} is withheld, since the hook {hook} failed: {error}");
                    *result = CallError::new(code, message).into();
                }
            }
        }
    }

    pub(crate) fn has_hooks_after(&self, rules: &Rules) -> bool {
        self.hooks(rules, |hooks| &hooks.tool_execute_after).into_iter().next().is_some()
    }

    /// What enters a conversation's history for a tool's result.
    pub async fn for_history(&self, rules: &Rules, tool: &str, mut text: String, control: &Control) -> String {
        for hook in self.hooks(rules, |hooks| &hooks.hist_add_tool_result) {
            text = match self.run_hook(hook, json!({"tool": tool, "text": text}), control, None).await {
                Ok(answer) => answer["text"].as_str().map_or(text, str::to_owned),
                Err(error) => {
                    return format!("{tool} ran, but its result is withheld, since the hook {hook} failed: {error}");
                }
            };
        }
        text
    }
}
