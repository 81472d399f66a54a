//! Requests to the token endpoint.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolcrib_format::document::clip;
use toolcrib_http::{Method, causes};
use url::form_urlencoded::{Serializer, byte_serialize};

use crate::{Error, Result, assertion, secure_url};

const TIMEOUT: Duration = Duration::from_secs(20);
const MAX_ANSWER: usize = 1 << 20;

/// Toolcrib as one provider knows it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Client {
    pub id: String,
    pub secret: Option<String>,
    /// A PKCS #8 key in PEM, which signs in the secret's place.
    pub private_key: Option<String>,
    pub(crate) posts_secret: bool,
    pub issuer: String,
    pub(crate) token_url: String,
    pub(crate) resource: Option<String>,
}

#[derive(Clone)]
pub enum Grant {
    Code { code: String, verifier: String, redirect_url: String },
    Refresh(String),
    ClientCredentials { scopes: Vec<String> },
}

pub struct Tokens {
    pub access: String,
    pub refresh: Option<String>,
    pub lifetime: Option<Duration>,
}

impl Grant {
    fn fields(self) -> Vec<(&'static str, String)> {
        let (kind, mut fields) = match self {
            Self::Code { code, verifier, redirect_url } => (
                "authorization_code",
                vec![("code", code), ("code_verifier", verifier), ("redirect_uri", redirect_url)],
            ),
            Self::Refresh(token) => ("refresh_token", vec![("refresh_token", token)]),
            Self::ClientCredentials { scopes } if scopes.is_empty() => ("client_credentials", Vec::new()),
            Self::ClientCredentials { scopes } => ("client_credentials", vec![("scope", scopes.join(" "))]),
        };
        fields.push(("grant_type", kind.to_owned()));
        fields
    }
}

impl Client {
    /// A provider need not say how it takes a client's secret. If the usual way is refused, the other is tried, and kept.
    pub async fn first_request(&mut self, grant: Grant) -> Result<Tokens> {
        let first = self.request(grant.clone()).await;
        if !matches!(first, Err(Error::UnknownClient(_))) || self.posts_secret || self.secret.is_none() {
            return first;
        }
        self.posts_secret = true;
        self.request(grant).await.or(first)
    }

    /// It is never repeated, since a code or a refresh token may be good only once.
    pub async fn request(&self, grant: Grant) -> Result<Tokens> {
        let mut request = toolcrib_http::request(Method::POST, secure_url(&self.token_url)?.as_str())?;
        let mut fields = grant.fields();
        fields.extend(self.resource.clone().map(|resource| ("resource", resource)));
        match (&self.private_key, &self.secret) {
            (Some(key), _) => fields.extend([
                ("client_id", self.id.clone()),
                ("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer".to_owned()),
                ("client_assertion", assertion::signed(key, &self.id, &self.issuer)?),
            ]),
            (None, Some(secret)) if !self.posts_secret => {
                let encoded = |text: &str| byte_serialize(text.as_bytes()).collect::<String>();
                request = request.basic_auth(encoded(&self.id), Some(encoded(secret)));
            }
            (None, secret) => {
                fields.push(("client_id", self.id.clone()));
                fields.extend(secret.clone().map(|secret| ("client_secret", secret)));
            }
        }
        let body = Serializer::new(String::new()).extend_pairs(&fields).finish();
        let request =
            request.header("content-type", "application/x-www-form-urlencoded").header("accept", "application/json");
        let unreachable = |error| Error::Failed(format!("{} cannot be reached: {}", self.token_url, causes(&error)));
        let mut response = request.body(body).timeout(TIMEOUT).send().await.map_err(unreachable)?;
        let mut bytes = Vec::new();
        while let Some(piece) = response.chunk().await.map_err(unreachable)?.filter(|_| bytes.len() < MAX_ANSWER) {
            bytes.extend(piece);
        }
        let answer: Value = serde_json::from_slice(&bytes).map_err(|_| {
            Error::Failed(format!("{} answered {}, and not with JSON", self.token_url, response.status()))
        })?;
        // Some providers refuse with the status 200.
        let Some(access) = answer["access_token"].as_str().filter(|token| !token.is_empty()) else {
            let sent =
                fields.iter().filter(|(name, _)| ["code", "refresh_token"].contains(name)).map(|(_, value)| value);
            return Err(refusal(&answer, response.status().as_u16(), sent.chain(&self.secret)));
        };
        if !access.bytes().all(|byte| byte.is_ascii_graphic())
            || answer["token_type"].as_str().is_some_and(|kind| kind.eq_ignore_ascii_case("dpop"))
        {
            return Err(Error::Failed("the provider's token is not one that can be sent as a bearer token".to_owned()));
        }
        let seconds = answer["expires_in"].as_f64().or_else(|| answer["expires_in"].as_str()?.parse().ok());
        Ok(Tokens {
            access: access.to_owned(),
            refresh: answer["refresh_token"].as_str().filter(|token| !token.is_empty()).map(str::to_owned),
            lifetime: seconds
                .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
                .filter(|time| !time.is_zero()),
        })
    }
}

/// Providers repeat what they refuse, so what was `sent` is taken out of their words.
fn refusal<'a>(answer: &Value, status: u16, sent: impl Iterator<Item = &'a String>) -> Error {
    let code = answer["error"].as_str().map_or(format!("status {status}, and no token"), str::to_owned);
    let mut why = answer["error_description"].as_str().map_or(code.clone(), |why| format!("{code}: {why}"));
    for secret in sent {
        why = why.replace(secret, "[hidden]");
    }
    let why = format!("the provider answered {}", clip(&why, 400));
    match code.as_str() {
        "invalid_client" | "incorrect_client_credentials" => Error::UnknownClient(why),
        "invalid_grant" | "unauthorized_client" | "bad_refresh_token" => Error::Revoked(why),
        _ => Error::Failed(why),
    }
}
