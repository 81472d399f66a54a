//! Requests to servers that the user configured. Tools never come this way.

use std::sync::LazyLock;
use std::time::Duration;

pub use reqwest::{Method, RequestBuilder, Response};
use serde_json::Value;
use toolcrib_format::document::clip;

pub type Result<T> = std::result::Result<T, Error>;

/// Why a server or a model that the user configured could not do its part.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// A server did not answer.
    #[error("{0}")]
    Unavailable(String),
    #[error("{message}")]
    Refused { status: u16, message: String },
    #[error("{0}")]
    Unusable(String),
    /// A model that is whole, but of a kind that is not run here.
    #[error("{0}")]
    Unsupported(String),
}

const MAX_ANSWER: usize = 64 << 20;
const ATTEMPTS: u32 = 4;
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// Chooses the cryptography for TLS. Call it before a client is built.
pub fn install_crypto() {
    #[expect(deprecated, reason = "the provider that it points to needs CMake and a long C build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

pub fn request(method: Method, url: &str) -> Result<RequestBuilder> {
    static CLIENT: LazyLock<std::result::Result<reqwest::Client, String>> = LazyLock::new(|| {
        install_crypto();
        // A key travels in a header that would follow a redirect.
        let redirects = reqwest::redirect::Policy::none();
        let builder =
            reqwest::Client::builder().user_agent(concat!("toolcrib/", env!("CARGO_PKG_VERSION"))).redirect(redirects);
        builder.connect_timeout(Duration::from_secs(10)).build().map_err(|error| causes(&error))
    });
    Ok(CLIENT.as_ref().map_err(|why| Error::Unavailable(why.clone()))?.request(method, url))
}

pub fn causes(error: &dyn std::error::Error) -> String {
    std::iter::successors(Some(error), |error| error.source()).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

/// An answer whose body is still arriving.
pub struct PendingResponse<'a> {
    who: &'a str,
    timeout: Duration,
    response: reqwest::Response,
    received: usize,
}

fn failed(who: &str, timeout: Duration, error: &reqwest::Error) -> Error {
    match error.is_timeout() && !error.is_connect() {
        true => Error::Unavailable(format!("{who} did not answer within {} s", timeout.as_secs_f64())),
        false => Error::Unavailable(format!("{who} cannot be reached: {}", causes(error))),
    }
}

impl PendingResponse<'_> {
    /// Adds the next piece of the body to `bytes`. False at its end.
    pub async fn read(&mut self, bytes: &mut Vec<u8>) -> Result<bool> {
        let piece = self.response.chunk().await.map_err(|error| failed(self.who, self.timeout, &error))?;
        let Some(piece) = piece else { return Ok(false) };
        self.received += piece.len();
        if self.received > MAX_ANSWER {
            return Err(Error::Unusable(format!("{} sent more than {} MB", self.who, MAX_ANSWER >> 20)));
        }
        bytes.extend(piece);
        Ok(true)
    }

    async fn whole(mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while self.read(&mut bytes).await? {}
        Ok(bytes)
    }
}

/// Servers repeat a key that they refuse.
fn without_key(request: RequestBuilder, said: &str) -> String {
    let headers = request.build().map(|request| request.headers().clone()).unwrap_or_default();
    ["authorization", "x-api-key", "api-key"]
        .iter()
        .filter_map(|name| headers.get(*name)?.to_str().ok())
        .map(|value| value.trim_start_matches("Bearer "))
        .filter(|key| !key.is_empty())
        .fold(said.to_owned(), |said, key| said.replace(key, "[the key]"))
}

/// Sends JSON and reads JSON.
pub async fn exchange(who: &str, request: RequestBuilder, body: Option<&Value>, timeout: Duration) -> Result<Value> {
    let bytes = send(who, &request, body, timeout).await?.whole().await?;
    serde_json::from_slice(&bytes).map_err(|error| Error::Unusable(format!("{who} did not answer with JSON: {error}")))
}

/// A server that is busy is asked again, after the pause that it names or a growing one.
pub async fn send<'a>(
    who: &'a str,
    request: &RequestBuilder,
    body: Option<&Value>,
    timeout: Duration,
) -> Result<PendingResponse<'a>> {
    let copy =
        || request.try_clone().ok_or_else(|| Error::Unusable(format!("the address or the key of {who} is not valid")));
    let mut attempt = 0;
    loop {
        attempt += 1;
        let (mut again, growing) = (copy()?.timeout(timeout), Duration::from_millis(250 << attempt));
        if let Some(body) = body {
            again = again.header("content-type", "application/json").body(body.to_string());
        }
        let response = match again.send().await {
            // The server hung up. One that is not there at all is reported at once.
            Err(error) if !error.is_connect() && !error.is_timeout() && attempt < ATTEMPTS => {
                tokio::time::sleep(growing).await;
                continue;
            }
            sent => sent.map_err(|error| failed(who, timeout, &error))?,
        };
        let header = |name| response.headers().get(name)?.to_str().ok();
        let seconds = |name, unit: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok();
        let pause = seconds("retry-after-ms", 0.001).or(seconds("retry-after", 1.0)).unwrap_or(growing);
        let advice: Option<bool> = header("x-should-retry").and_then(|word| word.parse().ok());
        let status = response.status();
        let pending = PendingResponse { who, timeout, response, received: 0 };
        if status.is_success() {
            return Ok(pending);
        }
        let bytes = pending.whole().await?;
        let answer = serde_json::from_slice::<Value>(&bytes).unwrap_or_default();
        // Gemini puts its error in a list.
        let answer = answer.get(0).unwrap_or(&answer);
        // Providers say 429 for an account that is out of credit too, and waiting does not mend that.
        let spent = [&answer["error"]["code"], &answer["error"]["type"], &answer["error"]["details"]["error_code"]]
            .iter()
            .any(|name| matches!(name.as_str(), Some("insufficient_quota" | "enforced_spend_limit_reached")));
        let passing = advice.unwrap_or(matches!(status.as_u16(), 408 | 429 | 500 | 502..)) && !spent;
        if !passing || attempt == ATTEMPTS || pause > LONGEST_PAUSE {
            let said = [&answer["error"]["message"], &answer["error"], &answer["status"]["error"]]
                .into_iter()
                .find_map(Value::as_str);
            let said = clip(&without_key(copy()?, said.unwrap_or(&String::from_utf8_lossy(&bytes))), 400);
            let status = status.as_u16();
            return Err(Error::Refused { status, message: format!("{who} answered {status}: {said}") });
        }
        tokio::time::sleep(pause).await;
    }
}
