//! A socket on a `net` grant. Its bytes are read as HTTP, and each request goes the way of any other.

use std::sync::Arc;

use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Incoming;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use tokio::task::JoinSet;
use toolcrib_format::{CallError, codes};

use super::http;
use crate::host::Host;
use crate::net::streams::{HttpEnd, HttpState, Stream};
use crate::net::{MAX_BODY, Request};

const BUFFER: usize = 256 << 10;
/// These spoke of the host's own connection to the server.
const HOP_HEADERS: [&str; 3] = ["connection", "keep-alive", "transfer-encoding"];

/// Nothing connects until a request is sent.
pub(super) fn open(host: &Arc<Host>, name: String, port: u16) -> Stream {
    let (tools_end, hosts_end) = tokio::io::duplex(BUFFER);
    let shared = Arc::new(Mutex::new(HttpState::default()));
    let (host, state, authority) = (host.clone(), shared.clone(), format!("{name}:{port}"));
    let mut server = JoinSet::new();
    server.spawn(async move {
        let service = hyper::service::service_fn(|request| async {
            let scheme = if state.lock().is_secure { "https" } else { "http" };
            answer(&host, format!("{scheme}://{authority}"), request).await.map_err(|error| {
                state.lock().failure = Some(error);
                std::io::Error::other("the request got no answer")
            })
        });
        let mut builder = hyper::server::conn::http1::Builder::new();
        builder.half_close(true).auto_date_header(false).title_case_headers(true);
        // The tool hears of a failure when it next reads.
        let _ = builder.serve_connection(TokioIo::new(hosts_end), service).await;
    });
    Stream::new(tools_end, name, port, Some(HttpEnd { shared, server, first_line: Vec::new(), is_unawaited: false }))
}

async fn answer(
    host: &Host,
    origin: String,
    request: hyper::Request<Incoming>,
) -> Result<hyper::Response<Full<Bytes>>, CallError> {
    let (head, body) = request.into_parts();
    let unsent = |why| {
        CallError::new(
            codes::INVALID_INPUT,
            format!("the request was not sent, as it is cut short or over {} MB: {why}", MAX_BODY >> 20),
        )
    };
    let body = Limited::new(body, MAX_BODY).collect().await.map_err(unsent)?.to_bytes();
    let text = |value: &hyper::header::HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
    let request = Request {
        method: head.method.as_str().to_uppercase(),
        url: origin + head.uri.path_and_query().map_or("/", |path| path.as_str()),
        headers: head
            .headers
            .iter()
            .filter(|(name, _)| *name != "expect")
            .map(|(name, value)| (name.to_string(), text(value)))
            .collect(),
        body: body.into(),
        timeout_s: None,
        follow_redirects: false,
    };
    // Python's libraries tell a bad certificate from a server that is down.
    let response = Box::pin(http::send(host, request)).await.map_err(|error| {
        match error.message.contains("invalid peer certificate") {
            true => CallError { code: codes::TLS_ERROR.to_owned(), ..error },
            false => error,
        }
    })?;
    let is_kept =
        |name: &str| !HOP_HEADERS.contains(&name) && (name != "content-length" || head.method == hyper::Method::HEAD);
    let mut reply = hyper::Response::builder().status(response.status);
    for (name, value) in response.headers.iter().filter(|(name, _)| is_kept(&name.to_lowercase())) {
        reply = reply.header(name, value.as_bytes());
    }
    reply
        .body(Full::new(response.body.into()))
        .map_err(|error| CallError::new(codes::DATA_FORMAT_ERROR, format!("the response is not valid: {error}")))
}
