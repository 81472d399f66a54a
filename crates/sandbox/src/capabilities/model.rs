//! The configured language model, for tools that have the permission.

use std::sync::atomic::Ordering;

use serde_json::{Value, json};
use toolcrib_format::effect::shown_value;
use toolcrib_format::{CallError, Effect, Permission, PermissionKind, codes};

use crate::host::Host;
use crate::{ModelRequest, World, failed};

/// Each question costs the user money.
const QUESTIONS_PER_CALL: u32 = 20;

pub(crate) async fn ask(host: &Host, request: ModelRequest) -> Result<Value, CallError> {
    let needed = Permission::new(PermissionKind::Model, true);
    if !host.job.permissions.model {
        return Err(host.journal.deny("the model", "the tool may not ask the model".to_owned(), &needed));
    }
    host.journal.allow(PermissionKind::Model, "the model", &needed);
    host.journal.effects.note(Effect::Model { prompt: shown_value(request.prompt.as_str().into()) });
    let asked = json!({"model": request.prompt, "system": request.system});
    let World::Fixtures(fixtures) = &host.job.world else {
        if host.questions.fetch_add(1, Ordering::Relaxed) >= QUESTIONS_PER_CALL {
            return Err(failed(format!("one call may ask the model {QUESTIONS_PER_CALL} times")));
        }
        let answer = host.job.services.model(request).await?;
        host.record(asked, &answer);
        return Ok(answer);
    };
    if let Some(answer) = host.replayed(&asked) {
        return Ok(answer);
    }
    fixtures.model.clone().map(Value::from).ok_or_else(|| {
        host.journal.missing_fixture("the model");
        CallError::new(codes::BACKEND_CONNECTION_FAILED, "unapproved code has no real model")
            .suggest("Give its answer in the example: model: ...")
    })
}
