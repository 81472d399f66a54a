//! One live connection: the server's list of tools, and calls to them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rmcp::model::{
    CallToolRequest, CallToolRequestParams, ClientConfig, ClientRequest, Implementation, ListToolsRequest,
    PaginatedRequestParams, PingRequest, ProtocolVersion, ServerResult,
};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, ClientServiceExt, NotificationContext, PeerRequestOptions,
    RequestHandle, RunningService,
};
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::transport::streamable_http_client::{StreamableHttpClientTransportConfig, StreamableHttpError};
use rmcp::transport::{DynamicTransportError, StreamableHttpClientTransport};
use rmcp::{ClientHandler, RoleClient, ServiceError};
use serde_json::{Map, Value, json};
use tokio::sync::RwLock;
use toolcrib_format::document::clip;
use toolcrib_format::{CallError, UpstreamServer, codes, content};

use crate::program::{LAST_MOMENTS, Program};
use crate::{Secrets, unreachable};

const TIMEOUT: Duration = Duration::from_secs(30);
/// Not every server says when its list changes.
const LIST_HOLDS: Duration = Duration::from_secs(10);
const MAX_TOOLS: usize = 2000;
const MAX_MESSAGE: usize = 32 << 20;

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
                Err(error) => {
                    let newer =
                        ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] };
                    Self::start(server, secrets, newer).await.or(Err(error))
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
                config.auth_header = secrets.values().next().cloned();
                let transport = StreamableHttpClientTransport::with_client(web_client()?, config);
                (handler.serve_with_lifecycle(transport, mode).await, None)
            }
            None => {
                let (program, output, input) = Program::start(server, secrets)?;
                let transport = AsyncRwTransport::new_client(output, input).with_max_line_length(MAX_MESSAGE);
                (handler.serve_with_lifecycle(transport, mode).await, Some(program))
            }
        };
        match started {
            Ok(service) => Ok(Self { service, program, listed, lost: Arc::default(), pinging: Arc::default() }),
            Err(error) => {
                let why = match error {
                    ClientInitializeError::TransportError { error, .. } => cause(&error),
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
                    ServiceError::TransportSend(error) => cause(&error),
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
        let (mut tools, mut cursor, mut holds) = (Vec::new(), None, LIST_HOLDS);
        while tools.len() <= MAX_TOOLS {
            let request = ListToolsRequest::with_param(PaginatedRequestParams::default().with_cursor(cursor));
            let ServerResult::ListToolsResult(page) = self.ask(ClientRequest::ListToolsRequest(request)).await? else {
                return Err(unreachable("did not answer with a list of tools"));
            };
            tools.extend(page.tools.iter().map(|tool| json!(tool)));
            holds = holds.min(page.ttl_ms.map_or(holds, Duration::from_millis));
            cursor = page.next_cursor;
            if cursor.is_none() {
                return Ok((tools, holds));
            }
        }
        Err(unreachable(format!("lists more than the limit of {MAX_TOOLS} tools")))
    }

    /// Its structured result if it has one, else its one text, else its content. Images go with a structured one.
    pub async fn call(&self, tool: &str, args: Map<String, Value>) -> Result<Value, CallError> {
        let request = CallToolRequest::new(CallToolRequestParams::new(tool.to_owned()).with_arguments(args));
        let ServerResult::CallToolResult(result) = self.ask(ClientRequest::CallToolRequest(request)).await? else {
            return Err(refused("it asked for input or started a task, and Toolcrib passes on neither"));
        };
        let blocks = json!(result.content);
        match (result.is_error, result.structured_content, blocks.as_array().map(Vec::as_slice)) {
            (Some(true), Some(structured), Some([])) => Err(refused(&structured.to_string())),
            (Some(true), ..) => Err(refused(&content::for_model(&blocks).0)),
            (_, Some(structured), Some(all)) if all.iter().all(|block| block["type"] == "text") => Ok(structured),
            (_, Some(Value::Object(mut fields)), _) if !fields.contains_key("content") => {
                fields.insert("content".to_owned(), blocks.clone());
                Ok(fields.into())
            }
            (_, _, Some([only])) if only["type"] == "text" => Ok(only["text"].clone()),
            _ => Ok(blocks),
        }
    }
}

/// The token must not follow a redirect.
fn web_client() -> Result<reqwest::Client, CallError> {
    #[expect(deprecated, reason = "the provider that it points to needs CMake and a long C build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder()
        .redirect(reqwest::redirect::Policy::none())
        .build()
        .map_err(|error| unreachable(format!("cannot be reached: {error}")))
}

/// The library's own text names its types, and leaves out what went wrong on the network.
fn cause(failure: &DynamicTransportError) -> String {
    match failure.error.downcast_ref::<StreamableHttpError<reqwest::Error>>() {
        Some(StreamableHttpError::AuthRequired(_)) => "it wants a token, or another one (--secret)".to_owned(),
        Some(StreamableHttpError::Client(error)) => {
            let mut deepest: &dyn std::error::Error = error;
            while let Some(deeper) = deepest.source() {
                deepest = deeper;
            }
            deepest.to_string()
        }
        _ => failure.error.to_string(),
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

fn refused(why: &str) -> CallError {
    CallError::new(codes::EXECUTION_FAILED, clip(why, 4000))
}
