//! A job's open WebSockets. What comes back is masked.


use std::sync::Arc;
use std::time::Duration;
use toolcrib_format::effect::CONNECTION_HEADERS;
use toolcrib_http::causes;

use base64::prelude::*;
use futures::{SinkExt, StreamExt};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::{Message, Role, WebSocketConfig};

use toolcrib_format::{CallError, codes};
use url::Url;

use super::clients::{Clients, Route};
use super::secrets::Masks;
use super::{MAX_BODY, Request};

const MOST_OPEN: usize = 16;

struct Socket {
    stream: tokio::sync::Mutex<WebSocketStream<reqwest::Upgraded>>,
    masks: Masks,
}

/// One job's, by their ids.
#[derive(Default)]
pub(crate) struct Sockets(Mutex<Vec<Option<Arc<Socket>>>>);

fn broken(why: impl ToString) -> CallError {
    CallError::new(codes::WEBSOCKET_ERROR, why.to_string())
}

async fn within<T>(seconds: Option<f64>, work: impl Future<Output = Result<T, CallError>>) -> Result<T, CallError> {
    let seconds = seconds.unwrap_or(f64::MAX).clamp(0.001, 86_400.0);
    let late = |_| Err(CallError::new(codes::TIMEOUT, format!("the WebSocket gave nothing within {seconds} s")));
    tokio::time::timeout(Duration::from_secs_f64(seconds), work).await.unwrap_or_else(late)
}

/// Opens a WebSocket at addresses that were already checked. `shown` is its address for a message.
async fn connect(
    clients: &Clients,
    request: Request,
    route: Route,
    masks: Masks,
    shown: &str,
) -> Result<Socket, CallError> {
    let key = generate_key();
    let failure = |error: reqwest::Error| broken(format!("{shown}: {}", masks.text(&causes(&error.without_url()))));
    let url = Url::parse(&request.url).map_err(broken)?;
    let mut sending = clients.client(url.host_str().unwrap_or_default(), route).map_err(failure)?.get(url);
    for (name, value) in
        request.headers.iter().filter(|(name, _)| !CONNECTION_HEADERS.contains(&name.to_lowercase().as_str()))
    {
        sending = sending.header(name, value);
    }
    let sending =
        sending.header("connection", "Upgrade").header("upgrade", "websocket").header("sec-websocket-version", "13");
    let response = sending.header("sec-websocket-key", &key).send().await.map_err(failure)?;
    let accept = response.headers().get("sec-websocket-accept");
    if response.status() != 101 || accept.is_none_or(|own| own != derive_accept_key(key.as_bytes()).as_str()) {
        return Err(broken(format!("{shown} answered {}, and opened no WebSocket", response.status().as_u16())));
    }
    let config = WebSocketConfig::default().max_message_size(Some(MAX_BODY));
    let upgraded = response.upgrade().await.map_err(failure)?;
    let stream = WebSocketStream::from_raw_socket(upgraded, Role::Client, Some(config)).await;
    Ok(Socket { stream: stream.into(), masks })
}

impl Sockets {
    fn get(&self, id: usize) -> Option<Arc<Socket>> {
        self.0.lock().get(id).cloned().flatten()
    }

    pub async fn open(
        &self,
        clients: &Clients,
        request: Request,
        route: Route,
        masks: Masks,
        shown: &str,
    ) -> Result<usize, CallError> {
        if self.0.lock().iter().flatten().count() >= MOST_OPEN {
            return Err(broken(format!("a call may have {MOST_OPEN} WebSockets open")));
        }
        let socket = within(request.timeout_s, connect(clients, request, route, masks, shown)).await?;
        let mut all = self.0.lock();
        all.push(Some(Arc::new(socket)));
        Ok(all.len() - 1)
    }

    pub async fn send(&self, id: usize, message: Message) -> Result<(), CallError> {
        let socket = self.get(id).ok_or_else(|| broken("the WebSocket is closed"))?;
        socket.stream.lock().await.send(message).await.map_err(broken)
    }

    /// Null once it is closed. Pings are answered on the way.
    pub async fn receive(&self, id: usize, seconds: Option<f64>) -> Result<Value, CallError> {
        let Some(socket) = self.get(id) else { return Ok(Value::Null) };
        let next = async {
            loop {
                match socket.stream.lock().await.next().await.transpose().map_err(broken)? {
                    Some(Message::Text(text)) => return Ok(json!({"text": socket.masks.text(&text)})),
                    Some(Message::Binary(data)) => {
                        return Ok(json!({"data": BASE64_STANDARD.encode(socket.masks.bytes(data.into()))}));
                    }
                    Some(Message::Close(_)) | None => return Ok(Value::Null),
                    Some(_) => {}
                }
            }
        };
        let received = within(seconds, next).await?;
        if received.is_null() {
            self.close(id).await;
        }
        Ok(received)
    }

    pub async fn close(&self, id: usize) {
        let Some(socket) = self.0.lock().get_mut(id).and_then(Option::take) else { return };
        let mut stream = socket.stream.lock().await;
        let _ = tokio::time::timeout(Duration::from_secs(1), SinkExt::close(&mut *stream)).await;
    }

    pub fn close_all(&self) {
        self.0.lock().clear();
    }
}
