//! Streamable HTTP. Each token has a door of its own, with its profile, its sessions and its rate.

use std::collections::{HashMap, VecDeque};
use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use axum::serve::ListenerExt;
use axum::{Json, Router};
use futures::{StreamExt, TryStreamExt, stream};
use parking_lot::Mutex;
use rmcp::model::ProtocolVersion;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{SessionManager, StreamableHttpServerConfig, StreamableHttpService};
use serde_json::json;
use tokio::net::TcpListener;
use toolcrib_format::{Digest, Token};
use toolcrib_workbench::{AgentDesk, Error, ErrorCode, Result};

use crate::origins::{Origins, names_this_machine};
use crate::rate::RateLimit;
use crate::server::{Server, list_changed};

const SESSION: &str = "mcp-session-id";
const REMEMBERED_SESSIONS: usize = 10_000;

pub struct HttpServer {
    listener: TcpListener,
    endpoints: Endpoints,
}

struct Endpoints {
    desk: AgentDesk,
    options: crate::Options,
    /// A request with no token is let in.
    is_open: bool,
    origins: Origins,
    /// By the token's digest.
    open: Mutex<HashMap<Option<Digest>, Arc<Endpoint>>>,
}

struct Endpoint {
    desk: AgentDesk,
    token: Option<Token>,
    rate_limit: Option<Mutex<RateLimit>>,
    sessions: Arc<LocalSessionManager>,
    /// The ids that this process gave out, the newest last.
    issued: Mutex<VecDeque<String>>,
    in_session: StreamableHttpService<Server, LocalSessionManager>,
    by_itself: StreamableHttpService<Server, LocalSessionManager>,
}

/// A port alone, or a port after a colon, is on loopback.
fn with_host(address: &str) -> String {
    match address.trim_start_matches(':').parse::<u16>() {
        Ok(port) => format!("127.0.0.1:{port}"),
        Err(_) => address.to_owned(),
    }
}

fn may_bind(address: SocketAddr, is_open: bool) -> Result<()> {
    if !is_open || address.ip().is_loopback() {
        return Ok(());
    }
    Err(Error::new(
        ErrorCode::Refused,
        format!("other machines can reach {address}, so it cannot be served without a token"),
    )
    .hint("Leave --no-token out, or serve on 127.0.0.1."))
}

impl HttpServer {
    /// `origins` are those of web pages that may call it. With `is_open`, it needs no token, and binds only loopback.
    pub async fn bind(
        desk: AgentDesk,
        address: &str,
        origins: Vec<String>,
        options: crate::Options,
        is_open: bool,
    ) -> Result<Self> {
        let origins = Origins::parse(&origins)?;
        let unusable = |error| {
            Error::new(ErrorCode::Io, format!("{address} cannot be used: {error}")).hint("Give a port, or HOST:PORT.")
        };
        let mut found: Vec<_> = tokio::net::lookup_host(with_host(address)).await.map_err(unusable)?.collect();
        found.sort_by_key(SocketAddr::is_ipv6);
        found.iter().try_for_each(|address| may_bind(*address, is_open))?;
        let listener = TcpListener::bind(&found[..]).await.map_err(unusable)?;
        Ok(Self { listener, endpoints: Endpoints { desk, options, is_open, origins, open: Mutex::default() } })
    }

    pub fn url(&self) -> Result<String> {
        Ok(format!("http://{}/mcp", self.listener.local_addr()?))
    }

    pub async fn serve(self) -> Result<()> {
        let routes =
            Router::new().route("/mcp", any(answer)).route("/", any(answer)).route("/health", get(async || "ok"));
        // An answer is written in several small pieces, and each would wait for the last to be acknowledged.
        let listener = self.listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        Ok(axum::serve(listener, routes.with_state(Arc::new(self.endpoints))).await?)
    }
}

fn refusal(status: StatusCode, message: &str) -> Response {
    (status, Json(json!({"jsonrpc": "2.0", "error": {"code": -32600, "message": message}}))).into_response()
}

fn text_of(headers: &HeaderMap, name: &str) -> Option<String> {
    Some(headers.get(name)?.to_str().ok()?.to_owned())
}

/// A stream opens with an event that has only an id, which older clients try to read as JSON.
fn without_empty_events(response: Response) -> Response {
    if text_of(response.headers(), "content-type").is_none_or(|kind| kind != "text/event-stream") {
        return response;
    }
    let is_empty = |event: &Bytes| event.starts_with(b"data: \n") || event.starts_with(b"data:\n");
    response.map(|body| {
        Body::from_stream(body.into_data_stream().try_filter(move |event| std::future::ready(!is_empty(event))))
    })
}

impl Endpoints {
    /// None when a token is wanted, and the request has none that is known.
    fn endpoint(&self, headers: &HeaderMap) -> Result<Option<Arc<Endpoint>>> {
        let bearer = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let token = match bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
            Some((_, value)) => self.desk.token(value.trim())?,
            None => None,
        };
        if token.is_none() && (!self.is_open || bearer.is_some()) {
            return Ok(None);
        }
        let (mut open, key) = (self.open.lock(), token.as_ref().map(|token| token.digest.clone()));
        if let Some(endpoint) = open.get(&key).filter(|endpoint| endpoint.token == token) {
            return Ok(Some(endpoint.clone()));
        }
        let endpoint = Arc::new(self.new_endpoint(token)?);
        open.insert(key, endpoint.clone());
        Ok(Some(endpoint))
    }

    fn new_endpoint(&self, token: Option<Token>) -> Result<Endpoint> {
        let desk = token.as_ref().map_or_else(|| Ok(self.desk.clone()), |token| self.desk.for_token(token))?.fresh();
        let (sessions, has_token) = (Arc::<LocalSessionManager>::default(), token.is_some());
        let service = |in_session: bool| {
            // `answer` has checked Host and Origin, also for the requests that never get this far.
            let config = StreamableHttpServerConfig::default()
                .with_legacy_session_mode(in_session)
                .with_json_response(true)
                .with_max_request_body_bytes(crate::MAX_MESSAGE)
                .disable_allowed_hosts()
                .disable_allowed_origins();
            let (desk, options) = (desk.clone(), self.options.clone());
            // A client gives its name when its session starts, so another replica never hears it.
            let server = move || Ok(Server::new(desk.clone(), options.clone()).keeping_name(has_token || !in_session));
            StreamableHttpService::new(server, sessions.clone(), config)
        };
        Ok(Endpoint {
            rate_limit: token.as_ref().map(|token| Mutex::new(RateLimit::new(token.per_minute, Instant::now()))),
            token,
            issued: Mutex::default(),
            in_session: service(true),
            by_itself: service(false),
            sessions,
            desk,
        })
    }
}

impl Endpoint {
    /// Whether the id looks like a session's, and this process never gave it out.
    async fn is_a_replicas(&self, session: &str) -> bool {
        let is_uuid = session.len() == 36 && session.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
        is_uuid
            && !self.sessions.has_session(&session.into()).await.unwrap_or(false)
            && !self.issued.lock().iter().any(|issued| issued == session)
    }

    /// A list's changes are all that a session's own stream carries, so any replica can send them.
    /// It starts with one, since the lists may have changed while the client had no stream.
    fn changes(&self) -> Response {
        let notices = stream::unfold((self.desk.changes(), false), |(mut changes, started)| async move {
            if started {
                list_changed(&mut changes).await;
            }
            let notice = |list: &str| {
                let message = json!({"jsonrpc": "2.0", "method": format!("notifications/{list}/list_changed")});
                Ok::<_, Infallible>(Event::default().data(message.to_string()))
            };
            Some((stream::iter([notice("tools"), notice("resources")]), (changes, true)))
        });
        ([("x-accel-buffering", "no")], Sse::new(notices.flatten()).keep_alive(KeepAlive::default())).into_response()
    }

    async fn answer(&self, mut request: Request) -> Response {
        let (given, revision) =
            (text_of(request.headers(), SESSION), text_of(request.headers(), "mcp-protocol-version"));
        if let Some(given) = &given
            && self.is_a_replicas(given).await
        {
            // Answered by itself, so that a load balancer need not keep a client with one replica.
            if request.method() == Method::GET {
                // The id of an event that belongs to a request ends in that request's number.
                let resumes_a_call = text_of(request.headers(), "last-event-id").is_some_and(|id| id.contains('/'));
                return match revision {
                    _ if resumes_a_call => refusal(StatusCode::NOT_FOUND, "the process that held that call has gone"),
                    Some(named) if !ProtocolVersion::KNOWN_VERSIONS.iter().any(|known| known.as_str() == named) => {
                        refusal(StatusCode::BAD_REQUEST, "that MCP-Protocol-Version is not supported")
                    }
                    _ => self.changes(),
                };
            }
            if request.method() != Method::POST {
                let refused = refusal(StatusCode::METHOD_NOT_ALLOWED, "another replica holds that session");
                return ([(header::ALLOW, "GET, POST")], refused).into_response();
            }
            request.headers_mut().remove(SESSION);
            return self.by_itself.handle(request).await.into_response();
        }
        let ends_session = request.method() == Method::DELETE;
        let mut response = self.in_session.handle(request).await.into_response();
        // The Python client takes the library's 202 for a failure.
        if ends_session && response.status() == StatusCode::ACCEPTED {
            *response.status_mut() = StatusCode::NO_CONTENT;
        }
        if revision.is_none_or(|revision| revision.as_str() < "2025-11-25") {
            response = without_empty_events(response);
        }
        if let Some(new) = text_of(response.headers(), SESSION).filter(|_| given.is_none()) {
            let mut issued = self.issued.lock();
            issued.push_back(new);
            if issued.len() > REMEMBERED_SESSIONS {
                issued.pop_front();
            }
        }
        response
    }
}

async fn answer(State(endpoints): State<Arc<Endpoints>>, request: Request) -> Response {
    if !endpoints.origins.admit(request.headers()) {
        return refusal(StatusCode::FORBIDDEN, "that Origin may not call this server: see serve --allow-origin");
    }
    let sharing = endpoints.origins.sharing(request.headers());
    // A browser asks this first, and sends no token with it.
    if request.method() == Method::OPTIONS {
        return (StatusCode::NO_CONTENT, sharing).into_response();
    }
    let mut response = authorize(&endpoints, request).await;
    response.headers_mut().extend(sharing);
    response
}

async fn authorize(endpoints: &Endpoints, request: Request) -> Response {
    let endpoint = match endpoints.endpoint(request.headers()) {
        Ok(Some(endpoint)) => endpoint,
        Ok(None) => {
            let refused =
                refusal(StatusCode::UNAUTHORIZED, "send a token of this library's, as Authorization: Bearer TOKEN");
            return ([(header::WWW_AUTHENTICATE, "Bearer")], refused).into_response();
        }
        Err(error) => return refusal(StatusCode::SERVICE_UNAVAILABLE, &error.to_string()),
    };
    // A page that rebinds a name to this address has no token, and a proxy may send any Host.
    if endpoint.token.is_none() && !names_this_machine(request.headers()) {
        return refusal(StatusCode::FORBIDDEN, "a Host other than this machine needs a token: see toolcrib token add");
    }
    if let Some(Err(wait)) = endpoint.rate_limit.as_ref().map(|rate_limit| rate_limit.lock().take(Instant::now())) {
        let refused = refusal(StatusCode::TOO_MANY_REQUESTS, "this token is over its requests per minute");
        return ([(header::RETRY_AFTER, (wait.as_secs() + 1).to_string())], refused).into_response();
    }
    endpoint.answer(request).await
}

#[test]
fn only_a_server_that_needs_a_token_listens_beyond_loopback() {
    let allowed = |address, wants_token: bool| may_bind(with_host(address).parse().unwrap(), !wants_token).is_ok();
    assert!(["8080", ":8080", "127.0.0.2:1", "[::1]:1"].iter().all(|address| allowed(address, false)));
    assert!(
        ["0.0.0.0:1", "[::]:1", "192.0.2.1:1"].iter().all(|address| !allowed(address, false) && allowed(address, true))
    );
}
