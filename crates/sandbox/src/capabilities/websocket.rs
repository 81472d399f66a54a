//! WebSockets for tools. The opening request passes the same rules as any other.

use tokio_tungstenite::tungstenite::Message;
use toolcrib_format::document::clip;
use toolcrib_format::effect::shown_value;
use toolcrib_format::{CallError, Effect, Permission, PermissionKind, codes};
use url::Url;

use super::http::{admit, rule_for};
use crate::effects::EffectId;
use crate::host::Host;
use crate::net::Request;
use crate::net::secrets::Masks;
use crate::protocol::from_base64;

const LISTED_MESSAGES: usize = 50;

/// An open WebSocket, as the journal knows it.
pub(crate) struct Opened {
    address: String,
    url: Url,
    effect: EffectId,
    messages: usize,
}

/// Answers with the socket's id.
pub(crate) async fn open(host: &Host, mut request: Request) -> Result<usize, CallError> {
    let shown = clip(&request.url, 200);
    let Some(url) = request.url.strip_prefix("ws").and_then(|rest| Url::parse(&format!("http{rest}")).ok()) else {
        return Err(CallError::new(codes::INVALID_INPUT, format!("{shown:?} is not a ws or wss address")));
    };
    let address = std::mem::replace(&mut request.url, url.to_string());
    request.method = "GET".to_owned();
    let mut masks = Masks::default();
    let route = admit(host, &url, &mut request, &mut masks).await?;
    let effect = host.journal.effects.note(Effect::Connect { address: address.clone(), sent: Vec::new() });
    if matches!(host.job.world, crate::World::Fixtures(_)) {
        host.journal.missing_fixture(&shown);
        return Err(CallError::new(codes::WEBSOCKET_ERROR, "unapproved code has no real network"));
    }
    let id = host.sockets.open(&host.clients, request, route, masks, &shown).await?;
    host.socket_effects.lock().insert(id, Opened { address, url, effect, messages: 0 });
    Ok(id)
}

/// Sends `text`, or else `data`, which is base64.
pub(crate) async fn send(host: &Host, id: usize, text: Option<String>, data: Option<String>) -> Result<(), CallError> {
    let shown = shown_value(text.clone().or_else(|| data.as_ref().map(|data| format!("(base64) {data}"))).into());
    let opened = host.socket_effects.lock().get(&id).map(|opened| (opened.address.clone(), opened.url.clone()));
    if let Some((address, url)) = opened {
        // A message can change anything, as a POST can.
        let rule = rule_for(host, "POST", &url)?;
        host.journal.allow(PermissionKind::Net, &rule.host.to_string(), &Permission::new(PermissionKind::Net, rule));
        host.job.permit(&Effect::Connect { address, sent: vec![shown.clone()] }).await?;
    }
    if let Some(Opened { effect: noted, messages: count, .. }) = host.socket_effects.lock().get_mut(&id) {
        *count += 1;
        if *count > LISTED_MESSAGES {
            host.journal.effects.unseen(&format!("a WebSocket's messages after the first {LISTED_MESSAGES}"));
        } else {
            host.journal.effects.amend(*noted, |effect| {
                if let Effect::Connect { sent, .. } = effect {
                    sent.push(shown);
                }
            });
        }
    }
    let message = match text {
        Some(text) => Message::text(text),
        None => Message::binary(from_base64(&data.unwrap_or_default())?),
    };
    host.sockets.send(id, message).await
}
