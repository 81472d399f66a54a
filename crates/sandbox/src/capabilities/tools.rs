//! Calls to other tools.

use serde_json::Value;
use toolcrib_format::{CallError, CallName, CallResult, Permission, PermissionKind};

use crate::host::Host;

/// Calls another tool, if the permissions name it.
pub(crate) async fn call(host: &Host, name: &str, args: Value) -> Result<CallResult, CallError> {
    may_call(host, name)?;
    Ok(host.job.services.call(name, args, host.job.control.clone()).await)
}

pub(crate) fn may_call(host: &Host, name: &str) -> Result<(), CallError> {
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
