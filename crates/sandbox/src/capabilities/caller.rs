//! What a tool may know of the agent that calls it.

use serde_json::Value;
use toolcrib_format::{CallError, Permission, PermissionKind};

use crate::host::Host;

/// With `history`, also what was said so far, which needs the permission.
pub(crate) fn describe(host: &Host, history: bool) -> Result<Value, CallError> {
    if history {
        let needed = Permission::new(PermissionKind::History, true);
        if !host.job.permissions.history {
            return Err(host.journal.deny(
                "the conversation",
                "the tool may not read the conversation".to_owned(),
                &needed,
            ));
        }
        host.journal.allow(PermissionKind::History, "the conversation", &needed);
    }
    host.job.services.agent(history)
}
