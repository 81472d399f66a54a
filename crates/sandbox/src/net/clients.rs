//! One exchange with a real server, at addresses that were already checked.

use hyper_util::client::proxy::matcher::Matcher;
use reqwest::header::HeaderValue;
use std::collections::HashMap;
use std::io::Read;
use std::net::SocketAddr;
use toolcrib_format::effect::CONNECTION_HEADERS;
use toolcrib_http::causes;

use parking_lot::Mutex;
use reqwest::Client;

use super::{MAX_BODY, Request, Response, header};

/// A client for each name and its addresses, so that a second look-up cannot lead elsewhere.
#[derive(Default)]
pub(crate) struct Clients(Mutex<HashMap<(String, Route), Client>>);

/// How a request that was admitted reaches its server.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Route {
    pub addresses: Vec<SocketAddr>,
    /// Its address, and the value of `Proxy-Authorization`.
    pub proxy: Option<(String, Option<HeaderValue>)>,
}

/// The proxy for `url`: the one that the settings name, or else the environment's. `NO_PROXY` holds for both.
pub(crate) fn proxy_for(url: &url::Url, setting: Option<String>) -> Option<(String, Option<HeaderValue>)> {
    let exempt = || ["NO_PROXY", "no_proxy"].into_iter().find_map(|name| std::env::var(name).ok()).unwrap_or_default();
    // The library holds `*` against names alone.
    if exempt().split(',').any(|entry| entry.trim() == "*") {
        return None;
    }
    let proxies = setting.map_or_else(Matcher::from_env, |proxy| Matcher::builder().all(proxy).no(exempt()).build());
    let proxy = proxies.intercept(&url.origin().ascii_serialization().parse().ok()?)?;
    Some((proxy.uri().to_string(), proxy.basic_auth().cloned()))
}

impl Clients {
    pub(crate) fn client(&self, host: &str, route: Route) -> reqwest::Result<Client> {
        let key = (host.to_owned(), route);
        if let Some(client) = self.0.lock().get(&key) {
            return Ok(client.clone());
        }
        // It fails only when a provider is already installed.
        #[expect(deprecated, reason = "the provider that it points to needs CMake and a long C build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let builder = Client::builder().redirect(reqwest::redirect::Policy::none()).no_proxy();
        let builder = match &key.1.proxy {
            Some((address, None)) => builder.proxy(reqwest::Proxy::all(address)?),
            Some((address, Some(login))) => {
                builder.proxy(reqwest::Proxy::all(address)?.custom_http_auth(login.clone()))
            }
            None => builder.resolve_to_addrs(host, &key.1.addresses),
        };
        let client = builder.user_agent(concat!("toolcrib/", env!("CARGO_PKG_VERSION"))).build()?;
        let mut clients = self.0.lock();
        if clients.len() >= 64 {
            clients.clear();
        }
        clients.insert(key, client.clone());
        Ok(client)
    }

    pub(crate) async fn exchange(&self, host: &str, route: Route, request: Request) -> Result<Response, String> {
        let failure = |error: reqwest::Error| causes(&error.without_url());
        let method = request.method.parse().map_err(|_| format!("{:?} is not an HTTP method", request.method))?;
        let mut sending = self.client(host, route).map_err(failure)?.request(method, &request.url);
        for (name, value) in
            request.headers.iter().filter(|(name, _)| !CONNECTION_HEADERS.contains(&name.to_lowercase().as_str()))
        {
            sending = sending.header(name, value.as_bytes());
        }
        if !request.body.is_empty() {
            sending = sending.body(request.body);
        } else if matches!(request.method.as_str(), "POST" | "PUT" | "PATCH") {
            sending = sending.header("content-length", "0");
        }
        let mut reply = sending.header("accept-encoding", "identity").send().await.map_err(failure)?;
        let too_large = || format!("the response is over the limit of {} MB", MAX_BODY >> 20);
        let mut body = Vec::new();
        while let Some(chunk) = reply.chunk().await.map_err(failure)? {
            body.extend(chunk);
            if body.len() > MAX_BODY {
                return Err(too_large());
            }
        }
        let text = |value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
        let mut headers: Vec<_> = reply.headers().iter().map(|(name, value)| (name.to_string(), text(value))).collect();
        // Some servers compress regardless, and secrets can be masked only in the plain bytes.
        if header(&headers, "content-encoding") == Some("gzip") && !body.is_empty() {
            let mut plain = Vec::new();
            flate2::read::GzDecoder::new(&body[..])
                .take(MAX_BODY as u64 + 1)
                .read_to_end(&mut plain)
                .map_err(|error| error.to_string())?;
            body = if plain.len() > MAX_BODY { return Err(too_large()) } else { plain };
            headers.retain(|(name, _)| name != "content-encoding");
        }
        headers.retain(|(name, _)| name != "transfer-encoding");
        Ok(Response { status: reply.status().as_u16(), url: String::new(), headers, body })
    }
}
