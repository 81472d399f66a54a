//! HTTP for tools: to granted hosts only, checked on each redirect and on the resolved address.

use std::net::SocketAddr;
use toolcrib_format::effect::{methods_in_body, stated_methods};

use base64::prelude::*;

use serde::Deserialize;
use serde_json::{Value, json};
use toolcrib_format::document::clip;
use toolcrib_format::{CallError, Effect, Fixtures, HostRule, NetRule, Permission, PermissionKind, codes};
use url::Url;

use super::http_fixtures;
use crate::World;
use crate::host::Host;
use crate::net::secrets::{self, Masks};
use crate::net::{Request, Response, Route, address, header, proxy_for};
use crate::protocol::from_base64;

const MAX_REDIRECTS: usize = 10;

#[derive(Deserialize)]
pub(crate) struct WireRequest {
    #[serde(default)]
    method: String,
    url: String,
    #[serde(default)]
    headers: Vec<(String, String)>,
    body: Option<String>,
    timeout_s: Option<f64>,
    follow_redirects: Option<bool>,
}

impl WireRequest {
    pub fn decode(self) -> Result<Request, CallError> {
        Ok(Request {
            body: from_base64(self.body.as_deref().unwrap_or_default())?,
            method: if self.method.is_empty() { "GET".to_owned() } else { self.method.to_uppercase() },
            url: self.url,
            headers: self.headers,
            timeout_s: self.timeout_s,
            follow_redirects: self.follow_redirects.unwrap_or(true),
        })
    }
}

impl Response {
    pub fn encode(self) -> Value {
        let reason = reqwest::StatusCode::from_u16(self.status)
            .ok()
            .and_then(|status| status.canonical_reason())
            .unwrap_or_default();
        json!({
            "status": self.status,
            "reason": reason,
            "url": self.url,
            "headers": self.headers,
            "body": BASE64_STANDARD.encode(self.body),
        })
    }
}

fn unreachable(message: String) -> CallError {
    CallError::new(codes::BACKEND_CONNECTION_FAILED, message)
}

pub(crate) async fn send(host: &Host, request: Request) -> Result<Response, CallError> {
    let (seconds, url) = (request.timeout_s.map(|seconds| seconds.max(0.001)), clip(&request.url, 200));
    let late = || format!("{url} did not answer within {} s", seconds.unwrap_or_default());
    let followed = host.job.control.timeout(seconds, follow(host, request)).await;
    followed.unwrap_or_else(|| Err(CallError::new(codes::TIMEOUT, late())))
}

/// The rule that allows this method at `url`, or else the refusal that names one that would.
pub(super) fn rule_for<'a>(host: &'a Host, method: &str, url: &Url) -> Result<&'a NetRule, CallError> {
    let rules = &host.job.permissions.net;
    if let Some(rule) = rules.iter().find(|rule| rule.allows(method, url)) {
        return Ok(rule);
    }
    let (name, port) = (url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or_default());
    let target = HostRule::text_for(name, port);
    let (needed, why) = match rules.iter().any(|rule| rule.host.covers(name, port)) {
        true => {
            let needed = format!("{method} {target}{}", url.path());
            (needed.clone(), format!("the tool may not send {needed}"))
        }
        false => (target.clone(), format!("the tool may not reach {target}")),
    };
    Err(host.journal.deny(&needed, why, &Permission::new(PermissionKind::Net, &needed)))
}

fn parsed(base: Option<&Url>, text: &str) -> Result<Url, CallError> {
    let invalid = |error| CallError::new(codes::INVALID_INPUT, format!("{:?} is not a URL: {error}", clip(text, 200)));
    Url::options().base_url(base).parse(text).map_err(invalid)
}

async fn follow(host: &Host, mut request: Request) -> Result<Response, CallError> {
    let mut masks = Masks::default();
    for _ in 0..=MAX_REDIRECTS {
        let url = parsed(None, &request.url)?;
        request.url = url.to_string();
        let response = one_hop(host, &url, request.clone(), &mut masks).await?;
        if !request.follow_redirects || !redirect(host, &mut request, &response)? {
            return Ok(response);
        }
    }
    Err(unreachable(format!("more than {MAX_REDIRECTS} redirects, the last to {}", request.url)))
}

/// Makes `request` the one that `response` redirects to. False if that is no redirect.
pub(crate) fn redirect(host: &Host, request: &mut Request, response: &Response) -> Result<bool, CallError> {
    let location = header(&response.headers, "location").filter(|_| matches!(response.status, 301..=303 | 307 | 308));
    let Some(location) = location else { return Ok(false) };
    let url = parsed(None, &request.url)?;
    let next = parsed(Some(&url), location)?;
    if next.origin() != url.origin() {
        let private = |(name, value): &(String, String)| {
            ["authorization", "cookie"].contains(&name.to_lowercase().as_str())
                || host.job.permissions.secrets.keys().any(|secret| secrets::in_header(value, secret))
        };
        request.headers.retain(|header| !private(header));
    }
    if response.status == 303 && request.method != "HEAD" || response.status < 303 && request.method == "POST" {
        (request.method, request.body) = ("GET".to_owned(), Vec::new());
        request.headers.retain(|(name, _)| !name.eq_ignore_ascii_case("content-type"));
    }
    request.url = next.into();
    Ok(true)
}

/// Holds a request to the permissions, and puts its secrets in. Gives its route, which is empty on fixtures.
pub(super) async fn admit(
    host: &Host,
    url: &Url,
    request: &mut Request,
    masks: &mut Masks,
) -> Result<Route, CallError> {
    host.job.end_if_halted().await?;
    let (permissions, journal) = (&host.job.permissions, &host.journal);
    let (Some(name), Some(port), "http" | "https") = (url.host_str(), url.port_or_known_default(), url.scheme()) else {
        return Err(CallError::new(
            codes::INVALID_INPUT,
            format!("{} is not an http or https address", clip(url.as_str(), 200)),
        ));
    };
    let target = HostRule::text_for(name, port);
    let headers = request.headers.iter().map(|(name, value)| (name, value));
    let methods = [stated_methods(&request.method, url.as_str(), headers), methods_in_body(&request.body)].concat();
    let rules = methods.iter().map(|method| rule_for(host, method, url)).collect::<Result<Vec<_>, _>>()?;
    let mut carried = Vec::new();
    for (secret, hosts) in permissions.secrets.iter().filter(|(secret, _)| secrets::in_request(request, secret)) {
        let entry =
            |host: &dyn std::fmt::Display| Permission::new(PermissionKind::Secrets, format!("{secret} to {host}"));
        let Some(rule) = hosts.iter().find(|rule| rule.covers(name, port)) else {
            return Err(journal.deny(
                &entry(&target).value,
                format!("the tool may not send {secret} to {target}"),
                &entry(&target),
            ));
        };
        journal.allow(PermissionKind::Secrets, &entry(&target).value, &entry(rule));
        carried.push(secret);
    }
    let allow = || {
        rules
            .iter()
            .for_each(|rule| journal.allow(PermissionKind::Net, &target, &Permission::new(PermissionKind::Net, rule)));
    };

    if let World::Fixtures(_) = &host.job.world {
        allow();
        return Ok(Route::default());
    }
    let proxy = proxy_for(url, host.job.services.proxy()?);
    let addresses = match resolve(host, PermissionKind::Net, &permissions.net, name, port).await {
        // Behind a proxy, only that may know the name.
        Err(error) if proxy.is_some() && error.code == codes::BACKEND_CONNECTION_FAILED => Vec::new(),
        resolved => resolved?,
    };
    allow();
    let is_loopback = |proxy: &String| {
        Url::parse(proxy).is_ok_and(|proxy| matches!(proxy.host_str(), Some("127.0.0.1" | "localhost" | "[::1]")))
    };
    let local = !addresses.is_empty()
        && addresses.iter().all(|to| address::naming(&permissions.net, to.ip(), port).is_some())
        && proxy.as_ref().is_none_or(|(proxy, _)| is_loopback(proxy));
    // Masking covers all of the tool's secrets, since a server may repeat one that an earlier request gave it.
    for secret in permissions.secrets.keys() {
        match (host.job.services.secret(secret)?, carried.contains(&secret)) {
            (None, true) => return Err(secrets::not_set(secret)),
            (Some(_), true) if url.scheme() == "http" && !local => {
                return Err(journal.forbid(
                    PermissionKind::Secrets,
                    secret,
                    format!("{secret} is not sent over plain http to {target}"),
                    if proxy.is_some() { "Use https, or list the host in NO_PROXY." } else { "Use https." },
                ));
            }
            (Some(value), carried) => {
                masks.add(secret, &value);
                if carried {
                    masks.swap_in(request, secret, &value);
                }
            }
            (None, false) => {}
        }
    }
    Ok(Route { addresses, proxy })
}

/// One request: it is held to the permissions, noted, and then answered by a fixture or by its server.
async fn one_hop(host: &Host, url: &Url, mut request: Request, masks: &mut Masks) -> Result<Response, CallError> {
    // Made before the secrets go in.
    let effect = Effect::request(&request.method, url.as_str(), &request.headers, &request.body);
    let route = admit(host, url, &mut request, masks).await;
    // A name that does not resolve now is no reason to keep a dry run or a person from seeing the request.
    let is_allowed = route.as_ref().err().is_none_or(|error| error.code == codes::BACKEND_CONNECTION_FAILED);
    if is_allowed && effect.changes_something() {
        host.job.permit(&effect).await?;
    }
    let route = route?;
    let noted = host.journal.effects.note(effect);
    let method = request.method.clone();
    let response = match &host.job.world {
        World::Fixtures(fixtures) => from_fixtures(host, fixtures, &method, url)?,
        World::Real { .. } => from_server(host, url, route, request, masks).await?,
    };
    host.journal.effects.amend(noted, |effect| {
        if let Effect::Request { status, .. } = effect {
            *status = Some(response.status);
        }
    });
    if let Some(recorder) = &host.journal.recorder {
        recorder.response(&method, &response);
    }
    Ok(response)
}

fn from_fixtures(host: &Host, fixtures: &Fixtures, method: &str, url: &Url) -> Result<Response, CallError> {
    let answer = http_fixtures::answer(fixtures, method, url, &mut host.journal.notes.lock().spent_fixtures);
    answer.ok_or_else(|| {
        host.journal.missing_fixture(url.as_str());
        unreachable(format!(
            "no fixture answers {method} {}, and unapproved code has no real network",
            clip(url.as_str(), 300)
        ))
        .suggest("Add it to the example: http: [{url: ..., status: 200, body: ...}].")
    })
}

async fn from_server(
    host: &Host,
    url: &Url,
    route: Route,
    request: Request,
    masks: &Masks,
) -> Result<Response, CallError> {
    let name = url.host_str().unwrap_or_default();
    let target = HostRule::text_for(name, url.port_or_known_default().unwrap_or_default());
    let exchanged = host.clients.exchange(name, route, request).await;
    let response = exchanged.map_err(|why| unreachable(format!("{target}: {}", masks.text(&why))))?;
    let body = masks.bytes(response.body);
    let mask = |(name, value): (String, String)| match name.as_str() {
        "content-length" if !body.is_empty() => (name, body.len().to_string()),
        _ => (masks.text(&name), masks.text(&value)),
    };
    let headers = response.headers.into_iter().map(mask).collect();
    Ok(Response { status: response.status, url: url.to_string(), headers, body })
}

/// The addresses of a granted name that `rules`, which are of this `kind`, let it reach.
pub(super) async fn resolve<R: AsRef<HostRule> + ToString>(
    host: &Host,
    kind: PermissionKind,
    rules: &[R],
    name: &str,
    port: u16,
) -> Result<Vec<SocketAddr>, CallError> {
    let found = tokio::net::lookup_host((name.trim_matches(['[', ']']), port)).await;
    let found = found.map_err(|error| unreachable(format!("{name} could not be resolved: {error}")))?;
    let (open, closed): (Vec<_>, Vec<_>) = found.partition(|to| address::reachable(rules, to.ip(), port));
    if let Some(private) = closed.first().filter(|_| open.is_empty()) {
        let address = address::host_text(private.ip());
        let needed =
            if kind == PermissionKind::Net { HostRule::text_for(&address, port) } else { format!("{address}:{port}") };
        let why = format!("{name} leads to the private address {}, which needs a grant of its own", private.ip());
        return Err(host.journal.deny(&needed, why, &Permission::new(kind, &needed)));
    }
    for to in &open {
        if let Some(rule) = address::naming(rules, to.ip(), port).filter(|rule| !rule.as_ref().covers(name, port)) {
            host.journal.allow(kind, &rule.to_string(), &Permission::new(kind, rule.to_string()));
        }
    }
    Ok(open)
}
