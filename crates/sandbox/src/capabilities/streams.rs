//! Sockets for tools: bytes on a `tcp` grant, and HTTP on a `net` grant. The host resolves the names and does the TLS.

use std::sync::Arc;

use base64::prelude::*;
use futures::StreamExt;
use futures::stream::FuturesUnordered;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use toolcrib_format::document::clip;
use toolcrib_format::{CallError, Effect, HostRule, Permission, PermissionKind, codes};

use super::{http, http_stream};
use crate::World;
use crate::host::Host;
use crate::net::secrets::placeholder;
use crate::net::streams::Stream;
use crate::net::tls::{self, Trust};

const LONGEST_FIRST_LINE: usize = 64 << 10;
/// At a call's end, a request that it sent and never waited for gets this long.
pub(crate) const LINGER_S: f64 = 5.0;
const WEB_PORTS: [u16; 7] = [80, 443, 3000, 5000, 8000, 8080, 8443];

#[derive(Deserialize)]
pub(crate) struct Open {
    host: String,
    port: u16,
    timeout_s: Option<f64>,
}

#[derive(Deserialize)]
pub(crate) struct StartTls {
    id: usize,
    server_name: Option<String>,
    verify: bool,
    ca: Option<String>,
    timeout_s: Option<f64>,
}

fn timed_out(what: &str) -> CallError {
    CallError::new(codes::TIMEOUT, format!("{what} timed out"))
}

fn deny_tcp(host: &Host, address: &str, why: String) -> CallError {
    host.journal.deny(address, why, &Permission::new(PermissionKind::Tcp, address))
}

/// Opens a connection that a `tcp` grant allows, once it has passed the gate.
pub(crate) async fn connect(host: &Host, name: &str, port: u16) -> Result<TcpStream, CallError> {
    let (address, rules) = (format!("{name}:{port}"), &host.job.permissions.tcp);
    let Some(rule) = rules.iter().find(|rule| rule.covers(name, port)) else {
        return Err(deny_tcp(host, &address, format!("the tool may not connect to {address}")));
    };
    host.journal.allow(PermissionKind::Tcp, &address, &Permission::new(PermissionKind::Tcp, rule));
    let effect = Effect::Connect { address: address.clone(), sent: Vec::new() };
    if matches!(host.job.world, World::Fixtures(_)) {
        host.journal.effects.note(effect);
        host.journal.missing_fixture(&address);
        let why = format!("the connection to {address} is refused, since unapproved code has no real network");
        return Err(CallError::new(codes::BACKEND_CONNECTION_FAILED, why).suggest(
            "No fixture stands in for a `tcp` connection. Have the examples and tests cover what comes \
                before and after it.",
        ));
    }
    let addresses = http::resolve(host, PermissionKind::Tcp, rules, name, port).await?;
    host.job.permit(&effect).await?;
    host.journal.effects.note(effect);
    host.journal.effects.unseen(&format!("what it sent to {address}"));
    let connected =
        TcpStream::connect(&addresses[..]).await.and_then(|stream| stream.set_nodelay(true).map(|()| stream));
    connected.map_err(|error| CallError::new(codes::BACKEND_CONNECTION_FAILED, format!("{address}: {error}")))
}

pub(crate) async fn open(host: &Arc<Host>, Open { host: name, port, timeout_s }: Open) -> Result<Value, CallError> {
    let bracketed = if name.contains(':') && !name.starts_with('[') { format!("[{name}]") } else { name };
    let not_a_host = |_| CallError::new(codes::INVALID_INPUT, format!("{:?} is not a host", clip(&bracketed, 200)));
    let name = url::Host::parse(&bracketed).map_err(not_a_host)?.to_string();
    let permissions = &host.job.permissions;
    host.streams.check_room()?;
    let is_tcp = permissions.tcp.iter().any(|rule| rule.covers(&name, port));
    let stream = if is_tcp {
        let connected =
            host.job.control.timeout(timeout_s.filter(|seconds| *seconds > 0.0), connect(host, &name, port)).await;
        Stream::new(connected.ok_or_else(|| timed_out("the connection"))??, name, port, None)
    } else if permissions.net.iter().any(|rule| rule.host.covers(&name, port)) {
        http_stream::open(host, name, port)
    } else {
        // Which protocol it means to speak is not known yet.
        let target = HostRule::text_for(&name, port);
        let why = format!("the tool may not reach {target}");
        let is_web = WEB_PORTS.contains(&port) || !permissions.net.is_empty() && port > 1024;
        let (kind, needed, other) = match is_web {
            true => (PermissionKind::Net, target.clone(), "; for another protocol than HTTP it needs `tcp`"),
            false => (PermissionKind::Tcp, format!("{name}:{port}"), "; for HTTP it needs `net`"),
        };
        return Err(host.journal.deny(
            &target,
            if matches!(port, 80 | 443) { why } else { why + other },
            &Permission::new(kind, needed),
        ));
    };
    Ok(json!({"id": host.streams.add(stream), "http": !is_tcp}))
}

pub(crate) async fn start_tls(host: &Host, request: StartTls) -> Result<Value, CallError> {
    let stream = host.streams.get(request.id)?;
    let stream = &mut *stream.lock().await;
    if let Some(http) = &stream.http {
        http.shared.lock().is_secure = true;
        return Ok(json!({"version": "TLSv1.3", "certificate": null}));
    }
    let refused = |why: &str| CallError::new(codes::TLS_ERROR, format!("{}:{}: {why}", stream.host, stream.port));
    // What came before the handshake would pass for a part of what comes after it.
    if stream.has_unread() {
        return Err(refused("the server sent more before TLS began"));
    }
    let plain = stream.connection.take().ok_or_else(|| refused("the connection is closed"))?;
    let (name, trust) = (
        request.server_name.unwrap_or_else(|| stream.host.clone()),
        Trust { verify: request.verify, roots: request.ca },
    );
    let started = host
        .job
        .control
        .timeout(request.timeout_s.filter(|seconds| *seconds > 0.0), tls::start(plain, &name, &trust))
        .await;
    let established = started.ok_or_else(|| timed_out("the TLS handshake"))?.map_err(|why| refused(&why))?;
    stream.connection = Some(established.connection);
    Ok(json!({
        "version": established.version,
        "certificate": established.certificate.map(|der| BASE64_STANDARD.encode(der)),
    }))
}

pub(crate) async fn send(host: &Host, id: usize, data: &[u8]) -> Result<(), CallError> {
    let stream = host.streams.get(id)?;
    let stream = &mut *stream.lock().await;
    match &mut stream.http {
        Some(http) => {
            http.is_unawaited = true;
            if !http.first_line.contains(&b'\n') {
                http.first_line.extend(data.iter().take(LONGEST_FIRST_LINE.saturating_sub(http.first_line.len())));
            }
        }
        None => {
            let is_sent = |name: &&String| memchr::memmem::find(data, placeholder(name).as_bytes()).is_some();
            if let Some(name) = host.job.permissions.secrets.keys().find(is_sent) {
                let why =
                    format!("on a `tcp` connection the tool would send the placeholder of {name}, and not its value");
                return Err(host.journal.deny(name, why, &Permission::new(PermissionKind::Reveal, name)));
            }
        }
    }
    stream.send(data).await
}

/// Whether this is a `net` stream on which no HTTP request has begun.
fn speaks_no_http(stream: &Stream) -> bool {
    let first_line = stream.http.as_ref().and_then(|http| http.first_line.split(|byte| *byte == b'\n').next());
    first_line.is_some_and(|line| memchr::memmem::find(line, b" HTTP/1.").is_none())
}

pub(crate) async fn receive(host: &Host, id: usize, most: usize, timeout_s: Option<f64>) -> Result<Value, CallError> {
    let stream = host.streams.get(id)?;
    let stream = &mut *stream.lock().await;
    let has_sent = stream.http.as_ref().is_some_and(|http| !http.first_line.is_empty());
    if speaks_no_http(stream) && (has_sent || timeout_s != Some(0.0)) {
        let address = format!("{}:{}", stream.host, stream.port);
        return Err(deny_tcp(
            host,
            &address,
            format!("the tool speaks another protocol than HTTP to {address}, which needs `tcp`"),
        ));
    }
    wait(host, timeout_s, stream.fill()).await;
    if let Some(http) = stream.http.as_mut().filter(|_| timeout_s != Some(0.0)) {
        http.is_unawaited = false;
    }
    if !stream.is_ready() {
        return Ok(Value::Null);
    }
    Ok(BASE64_STANDARD.encode(stream.take(most)?).into())
}

/// A timer would round no time up to a millisecond.
async fn wait<T>(host: &Host, timeout_s: Option<f64>, work: impl Future<Output = T>) {
    if timeout_s == Some(0.0) {
        tokio::task::yield_now().await;
        futures::FutureExt::now_or_never(work);
    } else {
        host.job.control.timeout(timeout_s, work).await;
    }
}

/// Waits until one of the streams is ready, and answers with all that are. One that is closed is ready.
pub(crate) async fn poll(host: &Host, ids: &[usize], timeout_s: Option<f64>) -> Vec<usize> {
    let look = async |id: usize, waits: bool| {
        let Ok(stream) = host.streams.get(id) else { return true };
        let stream = &mut *stream.lock().await;
        if speaks_no_http(stream) && stream.http.as_ref().is_some_and(|http| !http.first_line.is_empty()) {
            return true;
        }
        if waits {
            stream.fill().await
        } else {
            futures::FutureExt::now_or_never(stream.fill()).unwrap_or_default()
        }
        stream.is_ready()
    };
    let mut waiting: FuturesUnordered<_> = ids.iter().map(|id| look(*id, true)).collect();
    wait(host, timeout_s, async {
        if waiting.is_empty() { std::future::pending().await } else { waiting.next().await }
    })
    .await;
    drop(waiting);
    let mut ready = Vec::new();
    for id in ids {
        ready.extend(look(*id, false).await.then_some(*id));
    }
    ready
}

/// At the end of a call's own work, what it has sent still goes out.
pub(crate) async fn finish(host: &Host) {
    host.job.control.timeout(Some(LINGER_S), host.streams.drain()).await;
}
