//! One live connection: the server's list of tools, and calls to them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rmcp::model::{
    CallToolRequest, CallToolRequestParams, ClientConfig, ClientRequest, Implementation, ListToolsRequest,
    PaginatedRequestParams, PingRequest, ProtocolVersion, ServerJsonRpcMessage, ServerResult, Tool,
};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, ClientServiceExt, NotificationContext, PeerRequestOptions,
    RequestHandle, RunningService,
};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::{ClientHandler, RoleClient, ServiceError};
use serde_json::{Map, Value, json};
use tokio::sync::RwLock;
use toolcrib_format::document::clip;
use toolcrib_format::{CallError, UpstreamServer};

use crate::answer::{refused, result_of};
use crate::program::{LAST_MOMENTS, Program};
use crate::web::{Challenge, WebClient, cause};
use crate::{MAX_MESSAGE, Secrets, unreachable};

const TIMEOUT: Duration = Duration::from_secs(30);
/// Not every server says when its list changes.
const LIST_HOLDS: Duration = Duration::from_secs(10);
const MAX_TOOLS: usize = 2000;

/// The tools, and until when they hold.
type Listed = Arc<Mutex<Option<(Instant, Arc<Vec<Value>>)>>>;

struct Handler(Listed);

impl ClientHandler for Handler {
    fn get_info(&self) -> ClientConfig {
        ClientConfig::new(Default::default(), Implementation::new("toolcrib", env!("CARGO_PKG_VERSION")))
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        *self.0.lock() = None;
    }
}

pub struct Connection {
    service: RunningService<RoleClient, Handler>,
    program: Option<Program>,
    listed: Listed,
    lost: Arc<AtomicBool>,
    /// Read-locked by each ping that is under way.
    pinging: Arc<RwLock<()>>,
}

/// A request that is given up is cancelled. If the server then does not answer a ping, the next call starts it anew.
struct Pending<'a>(Option<RequestHandle<RoleClient>>, &'a Connection);

impl Drop for Pending<'_> {
    fn drop(&mut self) {
        let (Some(request), Ok(runtime)) = (self.0.take(), tokio::runtime::Handle::try_current()) else { return };
        let (peer, lost) = (request.peer.clone(), self.1.lost.clone());
        let pinging = self.1.pinging.clone().try_read_owned();
        lost.store(true, Relaxed);
        runtime.spawn(async move {
            let _pinging = pinging;
            let _ = request.cancel(None).await;
            // The newest revision has no ping, and a refusal is as good a sign of life.
            if let Ok(Ok(_) | Err(ServiceError::McpError(_))) =
                tokio::time::timeout(TIMEOUT, peer.send_request(ClientRequest::PingRequest(PingRequest::default())))
                    .await
            {
                lost.store(false, Relaxed);
            }
        });
    }
}

impl Connection {
    /// The older handshake comes first, since some servers end on a request that they do not know.
    pub async fn open(server: &UpstreamServer, secrets: &Secrets) -> Result<Self, CallError> {
        let either = async {
            match Self::start(server, secrets, ClientLifecycleMode::Initialize).await {
                Err(error) if Challenge::of(&error).is_none() => {
                    let newer =
                        ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] };
                    Self::start(server, secrets, newer)
                        .await
                        .map_err(|second| if Challenge::of(&second).is_some() { second } else { error })
                }
                opened => opened,
            }
        };
        tokio::time::timeout(TIMEOUT, either).await.unwrap_or_else(|_| Err(silent()))
    }

    async fn start(server: &UpstreamServer, secrets: &Secrets, mode: ClientLifecycleMode) -> Result<Self, CallError> {
        let listed = Listed::default();
        let handler = Handler(listed.clone());
        let (started, program) = match &server.url {
            Some(url) => {
                let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
                config.auth_header = server.bearer_secret().and_then(|name| secrets.get(name)).cloned();
                for (name, written) in &server.headers {
                    let value = secrets
                        .iter()
                        .fold(written.clone(), |value, (name, secret)| value.replace(&format!("${{{name}}}"), secret));
                    let header = name.parse().ok().zip(value.parse().ok());
                    let (name, value) = header.ok_or_else(|| {
                        unreachable(format!("cannot be sent the header {name}, whose name or value is not valid"))
                    })?;
                    config.custom_headers.insert(name, value);
                }
                let transport = StreamableHttpClientTransport::with_client(WebClient::new()?, config);
                (handler.serve_with_lifecycle(transport, mode).await, None)
            }
            None => {
                let (program, output, input) = Program::start(server, secrets)?;
                let output = toolcrib_jsonrpc::ReadableLines::new::<ServerJsonRpcMessage>(output, MAX_MESSAGE);
                let transport = AsyncRwTransport::new_client(output, input).with_max_line_length(MAX_MESSAGE);
                (handler.serve_with_lifecycle(transport, mode).await, Some(program))
            }
        };
        match started {
            Ok(service) => Ok(Self { service, program, listed, lost: Arc::default(), pinging: Arc::default() }),
            Err(error) => {
                let why = match error {
                    ClientInitializeError::TransportError { error, .. } => match Challenge::error_for(&error) {
                        Some(refusal) => return Err(refusal),
                        None => cause(&error),
                    },
                    ClientInitializeError::ConnectionClosed(_) => "it ended without an answer".to_owned(),
                    other => other.to_string(),
                };
                Err(explained(program.as_ref(), format!("cannot be reached: {why}")).await)
            }
        }
    }

    /// A server that is still busy with a call that was given up has `timeout` to answer its ping.
    pub(crate) async fn is_usable(&self, timeout: Duration) -> bool {
        let _ = tokio::time::timeout(timeout, self.pinging.write()).await;
        !self.lost.load(Relaxed) && !self.service.is_transport_closed()
    }

    /// Ends the session, or the program's input, so that the server can tidy up.
    pub(crate) async fn close(mut self) {
        let _ = self.service.close_with_timeout(LAST_MOMENTS).await;
        if let Some(program) = self.program.take().filter(|_| !self.lost.load(Relaxed)) {
            program.end().await;
        }
    }

    async fn ask(&self, request: ClientRequest) -> Result<ServerResult, CallError> {
        let answered = async {
            let sent = self.service.send_cancellable_request(request, PeerRequestOptions::no_options()).await?;
            let mut pending = Pending(None, self);
            let answer = (&mut pending.0.insert(sent).rx).await;
            pending.0 = None;
            answer.unwrap_or(Err(ServiceError::TransportClosed))
        };
        match answered.await {
            Ok(answer) => Ok(answer),
            Err(ServiceError::McpError(error)) => Err(refused(&error.message)),
            Err(error) => {
                self.lost.store(true, Relaxed);
                let why = match error {
                    ServiceError::TransportSend(error) => match Challenge::error_for(&error) {
                        Some(refusal) => return Err(refusal),
                        None => cause(&error),
                    },
                    other => other.to_string(),
                };
                Err(explained(self.program.as_ref(), format!("was lost: {why}")).await)
            }
        }
    }

    /// The definitions as the server gives them now, or with `recent` gave them a moment ago.
    pub async fn tools(&self, recent: bool) -> Result<Arc<Vec<Value>>, CallError> {
        if let Some((_, tools)) = self.listed.lock().as_ref().filter(|(until, _)| recent && Instant::now() < *until) {
            return Ok(tools.clone());
        }
        let (tools, holds) = tokio::time::timeout(TIMEOUT, self.list()).await.unwrap_or_else(|_| Err(silent()))?;
        let tools = Arc::new(tools);
        *self.listed.lock() = Some((Instant::now() + holds, tools.clone()));
        Ok(tools)
    }

    async fn list(&self) -> Result<(Vec<Value>, Duration), CallError> {
        let (mut tools, mut cursors, mut holds) = (Vec::new(), Vec::<String>::new(), LIST_HOLDS);
        let mut seen = std::collections::HashSet::new();
        // Before this revision, servers ended a list with an empty cursor.
        let takes_empty_cursor =
            self.service.peer_info().is_some_and(|server| server.protocol_version.as_str() >= "2026-07-28");
        while tools.len() <= MAX_TOOLS && cursors.len() <= MAX_TOOLS {
            let request = PaginatedRequestParams::default().with_cursor(cursors.last().cloned());
            let page = json!(self.ask(ClientRequest::ListToolsRequest(ListToolsRequest::with_param(request))).await?);
            let listed = match page.get("tools") {
                Some(Value::Array(listed)) => listed.as_slice(),
                // Go writes an empty list so.
                Some(Value::Null) => &[],
                _ => return Err(unreachable("did not answer with a list of tools")),
            };
            // One odd tool has the whole page read as plain JSON. The others are to be as they are on any other page.
            let read = |tool: &Value| {
                serde_json::from_value::<Tool>(tool.clone()).map_or_else(|_| tool.clone(), |tool| json!(tool))
            };
            tools.extend(listed.iter().map(read).filter(|tool| seen.insert(tool.clone())));
            holds = holds.min(page["ttlMs"].as_u64().map_or(holds, Duration::from_millis));
            let is_next = |cursor: &&str| {
                (takes_empty_cursor || !cursor.is_empty()) && !cursors.iter().any(|asked| asked == cursor)
            };
            match page["nextCursor"].as_str().filter(is_next) {
                Some(cursor) => cursors.push(cursor.to_owned()),
                None if tools.len() <= MAX_TOOLS => return Ok((tools, holds)),
                None => {}
            }
        }
        Err(unreachable(format!("lists more than the limit of {MAX_TOOLS} tools or pages")))
    }

    pub async fn call(&self, tool: &str, args: Map<String, Value>) -> Result<Value, CallError> {
        let request = CallToolRequest::new(CallToolRequestParams::new(tool.to_owned()).with_arguments(args));
        result_of(json!(self.ask(ClientRequest::CallToolRequest(request)).await?))
    }
}

async fn explained(program: Option<&Program>, why: String) -> CallError {
    let error = unreachable(clip(&why, 500));
    match program {
        Some(program) => program.explain(error).await,
        None => error,
    }
}

fn silent() -> CallError {
    unreachable(format!("did not answer within {} s", TIMEOUT.as_secs()))
}
