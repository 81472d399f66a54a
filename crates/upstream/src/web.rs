//! A server on streamable HTTP.

use std::collections::HashMap;
use std::sync::Arc;

use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use reqwest::StatusCode;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderName, HeaderValue, WWW_AUTHENTICATE};
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, ServerJsonRpcMessage};
use rmcp::transport::DynamicTransportError;
use rmcp::transport::streamable_http_client::{
    AuthRequiredError, InsufficientScopeError, StreamableHttpClient, StreamableHttpError, StreamableHttpPostResponse,
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sse_stream::{Sse, SseStream};
use tokio::io::AsyncReadExt;
use tokio_util::io::{ReaderStream, StreamReader};
use toolcrib_format::CallError;
use toolcrib_format::document::clip;
use toolcrib_jsonrpc::{ReadableLines, readable};

use crate::{MAX_MESSAGE, unreachable};

const SESSION_HEADER: &str = "mcp-session-id";

type Headers = HashMap<HeaderName, HeaderValue>;
type Answered<T> = Result<T, StreamableHttpError<reqwest::Error>>;

/// A server's refusal of a token, or of a request without one. It is the `details` of that error.
#[derive(Serialize, Deserialize)]
pub struct Challenge {
    /// The `WWW-Authenticate` header, which may be empty.
    pub www_authenticate: String,
    /// The scopes that it wants, if it took the token and that has too few.
    pub missing_scopes: Option<Vec<String>>,
}

impl Challenge {
    pub fn of(error: &CallError) -> Option<Self> {
        Self::deserialize(error.details.as_ref()?).ok()
    }

    /// The error for a failure that is such a refusal.
    pub(crate) fn error_for(failure: &DynamicTransportError) -> Option<CallError> {
        let (why, challenge) = match failure.error.downcast_ref::<StreamableHttpError<reqwest::Error>>()? {
            StreamableHttpError::AuthRequired(refusal) => (
                "wants a token, or another one".to_owned(),
                Self { www_authenticate: refusal.www_authenticate_header.clone(), missing_scopes: None },
            ),
            StreamableHttpError::InsufficientScope(refusal) => {
                let scope = clip(refusal.required_scope.as_deref().unwrap_or_default(), 1000);
                let missing_scopes = Some(scope.split_whitespace().map(str::to_owned).collect());
                (
                    format!("wants a token with more scopes: {scope}"),
                    Self { www_authenticate: refusal.www_authenticate_header.clone(), missing_scopes },
                )
            }
            _ => return None,
        };
        Some(CallError { details: Some(json!(challenge)), ..unreachable(why) })
    }
}

/// The MCP library's client, but for the answers to requests, which are made readable as a program's lines are.
#[derive(Clone)]
pub(crate) struct WebClient(reqwest::Client);

impl WebClient {
    /// Follows only a redirect that keeps the request as it is, and the token with its own server.
    pub fn new() -> Result<Self, CallError> {
        toolcrib_http::install_crypto();
        let redirects = reqwest::redirect::Policy::custom(|step| {
            let stays = step.previous().len() < 5
                && step.previous().first().is_some_and(|first| first.origin() == step.url().origin());
            if stays && matches!(step.status().as_u16(), 307 | 308) {
                return step.follow();
            }
            let elsewhere = format!("it redirects to {}; add the server under that address", step.url());
            step.error(elsewhere)
        });
        reqwest::Client::builder()
            .redirect(redirects)
            .build()
            .map(Self)
            .map_err(|error| unreachable(format!("cannot be reached: {error}")))
    }
}

/// The error for a status that says something of the token.
fn refusal(response: &reqwest::Response) -> Option<StreamableHttpError<reqwest::Error>> {
    let header = response.headers().get(WWW_AUTHENTICATE).and_then(|header| header.to_str().ok()).unwrap_or_default();
    match response.status() {
        StatusCode::UNAUTHORIZED => Some(StreamableHttpError::AuthRequired(AuthRequiredError::new(header.to_owned()))),
        StatusCode::FORBIDDEN => {
            let said = rmcp::transport::auth::WWWAuthenticateParams::parse(header, response.url());
            let refusal = InsufficientScopeError::new(header.to_owned(), said.scope.clone());
            said.is_insufficient_scope().then_some(StreamableHttpError::InsufficientScope(refusal))
        }
        _ => None,
    }
}

async fn read_answer(response: reqwest::Response) -> Answered<StreamableHttpPostResponse> {
    let header = |name: &str| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
    let (status, session) = (response.status(), header(SESSION_HEADER));
    let is_stream =
        header(CONTENT_TYPE.as_str()).is_some_and(|kind| kind.to_lowercase().starts_with("text/event-stream"));
    let mut body = StreamReader::new(response.bytes_stream().map_err(std::io::Error::other)).take(MAX_MESSAGE as u64);
    if is_stream && status.is_success() {
        let mend = |data: String| String::from_utf8_lossy(&readable::<ServerJsonRpcMessage>(data.into())).into_owned();
        let events = SseStream::from_bytes_stream(ReaderStream::new(ReadableLines::of_text(body, MAX_MESSAGE)));
        let events = events.map_ok(move |event| Sse { data: event.data.map(mend), ..event });
        return Ok(StreamableHttpPostResponse::Sse(events.boxed(), session));
    }
    let mut bytes = Vec::new();
    body.read_to_end(&mut bytes).await?;
    let unexpected = |why: String| StreamableHttpError::UnexpectedServerResponse(why.into());
    if bytes.len() == MAX_MESSAGE {
        return Err(unexpected(format!("its answer is over the limit of {} MB", MAX_MESSAGE >> 20)));
    }
    let bytes = readable::<ServerJsonRpcMessage>(bytes);
    match serde_json::from_slice(&bytes) {
        Ok(message @ ServerJsonRpcMessage::Error(_)) => Ok(StreamableHttpPostResponse::Json(message, session)),
        Ok(message @ ServerJsonRpcMessage::Response(_)) if status.is_success() => {
            Ok(StreamableHttpPostResponse::Json(message, session))
        }
        _ => Err(unexpected(format!("HTTP {status}: {}", clip(&String::from_utf8_lossy(&bytes), 300)))),
    }
}

impl StreamableHttpClient for WebClient {
    type Error = reqwest::Error;

    async fn post_message(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        token: Option<String>,
        headers: Headers,
    ) -> Answered<StreamableHttpPostResponse> {
        // The library has rules of its own for a server that does not know `server/discover`.
        if !matches!(&message, ClientJsonRpcMessage::Request(asked) if !matches!(asked.request, ClientRequest::DiscoverRequest(_)))
        {
            return self.0.post_message(uri, message, session, token, headers).await;
        }
        let mut request = self.0.post(&*uri).header(ACCEPT, "text/event-stream, application/json").json(&message);
        if let Some(token) = token {
            request = request.bearer_auth(token);
        }
        if let Some(session) = &session {
            request = request.header(SESSION_HEADER, &**session);
        }
        let response = request.headers(headers.into_iter().collect()).send().await?;
        if let Some(refusal) = refusal(&response) {
            return Err(refusal);
        }
        match response.status() {
            StatusCode::ACCEPTED => Ok(StreamableHttpPostResponse::Accepted),
            StatusCode::NOT_FOUND if session.is_some() => Err(StreamableHttpError::SessionExpired),
            _ => read_answer(response).await,
        }
    }

    async fn delete_session(
        &self,
        uri: Arc<str>,
        session: Arc<str>,
        token: Option<String>,
        headers: Headers,
    ) -> Answered<()> {
        self.0.delete_session(uri, session, token, headers).await
    }

    async fn get_stream(
        &self,
        uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        token: Option<String>,
        headers: Headers,
    ) -> Answered<BoxStream<'static, Result<Sse, sse_stream::Error>>> {
        self.0.get_stream(uri, session, last_event, token, headers).await
    }
}

/// The library's own text names its types, and leaves out what went wrong on the network.
pub(crate) fn cause(failure: &DynamicTransportError) -> String {
    match failure.error.downcast_ref::<StreamableHttpError<reqwest::Error>>() {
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
