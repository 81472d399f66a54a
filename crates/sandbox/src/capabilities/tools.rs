//! Calls to other tools.

use serde_json::{Value, json};
use toolcrib_format::effect::shown_value;
use toolcrib_format::{CallError, CallName, CallResult, Effect, Permission, PermissionKind};

use crate::Control;
use crate::host::Host;

/// Calls another tool, if the permissions name it.
pub(crate) async fn call(host: &Host, name: &str, args: Value) -> Result<CallResult, CallError> {
    may_call(host, name)?;
    let result = call_allowed(host, name, args, host.job.control.clone()).await;
    host.job.end_if_halted().await.map(|()| result)
}

/// Calls a tool that the permissions were seen to name, and notes the call with what it did.
pub(crate) async fn call_allowed(host: &Host, name: &str, args: Value, control: Control) -> CallResult {
    let noted = host.journal.effects.note(Effect::Call {
        tool: name.to_owned(),
        args: shown_value(args.clone()),
        effects: Vec::new(),
    });
    let request = json!({"call": name, "args": args});
    if let Some(result) = host.replayed(&request).and_then(|result| serde_json::from_value(result).ok()) {
        return result;
    }
    let (result, done) = host.job.services.call(name, args, control).await;
    // What a tool answers is kept only where what it does is.
    if host.journal.recorder.is_some() && !done.contains(&not_recorded()) {
        host.record(
            request,
            &json!(CallResult { execution_time: 0.0, memory_used: 0, logs: String::new(), ..result.clone() }),
        );
    }
    host.journal.effects.amend(noted, |effect| {
        if let Effect::Call { effects, .. } = effect {
            *effects = done;
        }
    });
    result
}

/// Stands for the effects of a tool whose calls are not recorded.
pub fn not_recorded() -> Effect {
    Effect::Unseen { what: "what this tool did, since its calls are not recorded".to_owned() }
}

pub(crate) fn may_call(host: &Host, name: &str) -> Result<(), CallError> {
    if host.job.services.admits_tools() {
        return Ok(());
    }
    let Some(entry) = CallName::parse(name).ok().and_then(|parsed| host.job.permissions.tool_entry(&parsed)) else {
        return Err(host.journal.deny(
            name,
            format!("the tool may not call {name}"),
            &Permission::new(PermissionKind::Tools, name),
        ));
    };
    host.journal.allow(PermissionKind::Tools, name, &Permission::new(PermissionKind::Tools, entry));
    Ok(())
}
