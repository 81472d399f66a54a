//! The values that a tool keeps between calls. It needs no permission for them.

use serde::Deserialize;
use serde_json::{Value, json};
use toolcrib_format::effect::shown_value;
use toolcrib_format::{CallError, Effect};

use crate::effects::EffectId;
use crate::host::Host;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Request {
    pub shared: bool,
    pub key: String,
    pub value: Value,
}

/// The journal's entry for this call's write to the key, if it made one.
fn earlier_write(host: &Host, at: &Request) -> Option<EffectId> {
    host.journal
        .effects
        .find(|effect| matches!(effect, Effect::State { key, shared, .. } if *key == at.key && *shared == at.shared))
}

/// `{value}`, or null if the key is not set.
pub(crate) async fn get(host: &Host, at: Request) -> Result<Value, CallError> {
    let request = json!({"state": at.key, "shared": at.shared});
    let is_as_found = earlier_write(host, &at).is_none();
    if let Some(answer) = host.replayed(&request).filter(|_| is_as_found) {
        return Ok(answer);
    }
    let answer =
        host.job.services.state_get(at.shared, &at.key).await?.map_or(Value::Null, |value| json!({"value": value}));
    if is_as_found {
        host.record(request, &answer);
    }
    Ok(answer)
}

pub(crate) fn write(host: &Host, at: Request, deleted: bool) -> Result<(), CallError> {
    host.job.services.state_set(at.shared, &at.key, (!deleted).then(|| at.value.clone()))?;
    let earlier = earlier_write(host, &at);
    let effect = Effect::State { key: at.key, value: shown_value(at.value), deleted, shared: at.shared };
    match earlier {
        Some(earlier) => host.journal.effects.amend(earlier, |noted| *noted = effect),
        None => _ = host.journal.effects.note(effect),
    }
    Ok(())
}

pub(crate) fn keys(host: &Host, at: Request) -> Result<Value, CallError> {
    let request = json!({"state_keys": at.shared});
    if let Some(answer) = host.replayed(&request) {
        return Ok(answer);
    }
    let answer = host.job.services.state_keys(at.shared)?.into();
    host.record(request, &answer);
    Ok(answer)
}
