//! WebSockets for tools. The opening request passes the same rules as any other.

use tokio_tungstenite::tungstenite::Message;
use toolcrib_format::document::clip;
use toolcrib_format::effect::shown_value;
use toolcrib_format::{CallError, Effect, codes};
use url::Url;

use super::http::admit;
use crate::host::Host;
use crate::net::Request;
use crate::net::secrets::Masks;
use crate::protocol::from_base64;

const LISTED_MESSAGES: usize = 50;

/// Answers with the socket's id.
pub(crate) async fn open(host: &Host, mut request: Request) -> Result<usize, CallError> {
    let shown = clip(&request.url, 200);
    let Some(url) = request.url.strip_prefix("ws").and_then(|rest| Url::parse(&format!("http{rest}")).ok()) else {
        return Err(CallError::new(codes::INVALID_INPUT, format!("{shown:?} is not a ws or wss address")));
    };
    let address = std::mem::replace(&mut request.url, url.to_string());
    let mut masks = Masks::default();
    let addresses = admit(host, &url, &mut request, &mut masks).await?;
    let noted = host.journal.effects.note(Effect::Connect { address, sent: Vec::new() });
    if addresses.is_empty() {
        host.journal.missing_fixture(&shown);
        return Err(CallError::new(codes::WEBSOCKET_ERROR, "unapproved code has no real network"));
    }
    let id = host.sockets.open(&host.clients, request, addresses, masks, &shown).await?;
    host.socket_effects.lock().insert(id, (noted, 0));
    Ok(id)
}

/// Sends `text`, or else `data`, which is base64.
pub(crate) async fn send(host: &Host, id: usize, text: Option<String>, data: Option<String>) -> Result<(), CallError> {
    let shown = shown_value(text.clone().or_else(|| data.as_ref().map(|data| format!("(base64) {data}"))).into());
    if let Some((noted, count)) = host.socket_effects.lock().get_mut(&id) {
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
