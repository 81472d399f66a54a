//! `toolcrib ui`: the window's pages and methods for a browser. It binds loopback, and answers only its own origin and token.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Router, middleware};
use futures::StreamExt;
use serde_json::json;
use toolcrib_format::Digest;
use toolcrib_library::{Error, ErrorCode, Result};
use toolcrib_pages::FILES;
use toolcrib_workbench::{Workbench, api};

use crate::output::{Output, Report};

const POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors \
    'none'; base-uri 'none'; form-action 'none'";
const HEARTBEAT: Duration = Duration::from_secs(15);

pub async fn serve(workbench: Workbench, port: u16, output: Output) -> Result<()> {
    let taken = |error| {
        Error::new(ErrorCode::Io, format!("port {port} cannot be used: {error}")).hint("Choose another with --port.")
    };
    let listener = tokio::net::TcpListener::bind(("127.0.0.1", port)).await.map_err(taken)?;
    let mut random = [0; 32];
    getrandom::fill(&mut random).map_err(|error| Error::new(ErrorCode::Io, error.to_string()))?;
    let token = hex::encode(random);
    let url = format!("http://{}/#token={token}", listener.local_addr()?);
    workbench.start_background();
    workbench.warm_up();
    output.show(&Report::new(
        json!({"url": url}),
        format!("Open {url}\nWhoever has that address can approve tools. Ctrl-C stops it."),
    ));
    let routes = Router::new().route("/api/events", get(events)).route("/api/{method}", post(call)).fallback(get(file));
    let guarded = routes
        .layer(DefaultBodyLimit::max(32 << 20))
        .layer(middleware::from_fn_with_state(Arc::<str>::from(token), guard));
    Ok(axum::serve(listener, guarded.with_state(workbench)).await?)
}

/// Any port will do, so that it works through an SSH tunnel. A name that is not loopback's means DNS rebinding.
fn refusal(headers: &HeaderMap, path: &str, token: &str) -> Option<(StatusCode, &'static str)> {
    let text = |name| headers.get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    if !["127.0.0.1", "localhost"].contains(&host.rsplit_once(':').map_or(host, |(name, _)| name)) {
        return Some((StatusCode::FORBIDDEN, "this server answers only to 127.0.0.1 and localhost"));
    }
    if text(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
        return Some((StatusCode::FORBIDDEN, "this server answers only its own pages"));
    }
    // Digests are compared, so that the time taken says nothing of the token.
    let given = text(header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer ")).unwrap_or_default();
    let admitted = !path.starts_with("/api") || Digest::of(given.as_bytes()) == Digest::of(token.as_bytes());
    (!admitted).then_some((StatusCode::UNAUTHORIZED, "open the address that `toolcrib ui` printed, with its token"))
}

async fn guard(State(token): State<Arc<str>>, request: Request, next: Next) -> Response {
    let mut response = match refusal(request.headers(), request.uri().path(), &token) {
        Some((status, why)) => failure(status, &Error::new(ErrorCode::Refused, why)),
        None => next.run(request).await,
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

fn failure(status: StatusCode, error: &Error) -> Response {
    (status, axum::Json(json!({"error": error}))).into_response()
}

async fn call(State(workbench): State<Workbench>, Path(method): Path<String>, body: Bytes) -> Response {
    // On a task of its own, so that closing the page does not cut a decision short.
    let work = tokio::spawn(async move { api::dispatch(&workbench, &method, serde_json::from_slice(&body)?).await });
    match work.await.map_err(Error::from).flatten() {
        Ok(answer) => ([(header::CONTENT_TYPE, "application/json")], answer).into_response(),
        Err(error) if matches!(error.code, ErrorCode::Io | ErrorCode::Storage) => {
            failure(StatusCode::INTERNAL_SERVER_ERROR, &error)
        }
        Err(error) => failure(StatusCode::BAD_REQUEST, &error),
    }
}

/// A line of JSON for each batch of changes. A page that falls behind is cut off, and reads everything again when it reconnects.
async fn events(State(workbench): State<Workbench>) -> Response {
    let batches = futures::stream::unfold(workbench.library().changes(), |mut changes| async move {
        let batch = tokio::time::timeout(HEARTBEAT, changes.recv()).await.unwrap_or(Ok(Vec::new())).ok()?;
        Some((batch, changes))
    });
    let lines = futures::stream::iter([Vec::new()])
        .chain(batches)
        .map(|batch| serde_json::to_string(&batch).map(|line| line + "\n"));
    ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
}

/// `TOOLCRIB_UI_DIR` serves a fresh build of the UI without building this program again.
async fn file(uri: Uri) -> Response {
    let path = Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty()).unwrap_or("index.html");
    let bytes =
        match std::env::var_os("TOOLCRIB_UI_DIR").filter(|_| !path.contains("..") && !path.contains([':', '\\'])) {
            Some(folder) => std::fs::read(std::path::Path::new(&folder).join(path)).ok().map(Bytes::from),
            None => FILES.iter().find(|(own, _)| *own == path).map(|(_, bytes)| Bytes::from_static(bytes)),
        };
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        Some("woff2") => "font/woff2",
        _ => "application/octet-stream",
    };
    match bytes {
        Some(bytes) => ([(header::CONTENT_TYPE, kind)], bytes).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
