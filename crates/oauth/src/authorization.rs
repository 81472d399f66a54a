//! The part that a person does in a browser, which ends with a request to a port of this machine.

use std::collections::{BTreeMap, HashMap};
use std::net::Ipv4Addr;

use axum::extract::Query;
use axum::http::StatusCode;
use oauth2::{CsrfToken, PkceCodeChallenge, PkceCodeVerifier};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use toolcrib_format::document::clip;

use crate::{Client, Error, Grant, Provider, Result, secure_url};

type Fields = HashMap<String, String>;

pub struct Authorization {
    listener: TcpListener,
    pub redirect_url: String,
    state: String,
    challenge: PkceCodeChallenge,
    verifier: PkceCodeVerifier,
}

impl Authorization {
    /// With no `port`, takes a free one.
    pub async fn listen(port: Option<u16>) -> Result<Self> {
        let unusable = |error| Error::Failed(format!("port {} cannot be listened on: {error}", port.unwrap_or(0)));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port.unwrap_or(0))).await.map_err(unusable)?;
        let redirect_url = format!("http://{}/callback", listener.local_addr().map_err(unusable)?);
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        Ok(Self { listener, redirect_url, state: CsrfToken::new_random().into_secret(), challenge, verifier })
    }

    /// The address that a person is to open. `extra` holds parameters of the provider's own.
    pub fn url(
        &self,
        provider: &Provider,
        client: &Client,
        scopes: &[String],
        extra: &BTreeMap<String, String>,
    ) -> Result<String> {
        let scope = scopes.join(" ");
        let mut fields: BTreeMap<&str, &str> = BTreeMap::new();
        // OpenID Connect gives a refresh token only after it has asked.
        if scopes.iter().any(|scope| scope == "offline_access") {
            fields.insert("prompt", "consent");
        }
        fields.extend(extra.iter().map(|(name, value)| (name.as_str(), value.as_str())));
        fields.extend([
            ("response_type", "code"),
            ("client_id", &client.id),
            ("redirect_uri", &self.redirect_url),
            ("state", &self.state),
            ("code_challenge", self.challenge.as_str()),
            ("code_challenge_method", "S256"),
        ]);
        fields.extend((!scope.is_empty()).then_some(("scope", scope.as_str())));
        fields.extend(client.resource.as_deref().map(|resource| ("resource", resource)));
        let mut url = secure_url(&provider.metadata.authorization_endpoint)?;
        url.query_pairs_mut().extend_pairs(fields);
        Ok(url.into())
    }

    /// Waits for the browser. A request without this sign-in's state is refused, and the wait goes on.
    pub async fn granted(self, provider: &Provider) -> Result<Grant> {
        let (sender, mut answers) = mpsc::channel(1);
        let state = self.state;
        let callback = async move |Query(fields): Query<Fields>| {
            if fields.get("state") != Some(&state) {
                return (
                    StatusCode::BAD_REQUEST,
                    [("connection", "close")],
                    "This is not the sign-in that Toolcrib waits for.",
                );
            }
            let _ = sender.try_send(fields);
            (StatusCode::OK, [("connection", "close")], "Toolcrib has the answer. You can close this page.")
        };
        let routes = axum::Router::new().route("/callback", axum::routing::get(callback));
        let fields = tokio::select! {
            Some(fields) = answers.recv() => fields,
            _ = axum::serve(self.listener, routes).into_future() => return Err(Error::Failed("the port was closed".to_owned())),
        };
        let code = code_in(fields, provider)?;
        Ok(Grant::Code { code, verifier: self.verifier.into_secret(), redirect_url: self.redirect_url })
    }
}

/// The issuer is checked first, since nothing else that another one says can be believed (RFC 9207).
fn code_in(mut fields: Fields, provider: &Provider) -> Result<String> {
    let is_promised = provider.has("authorization_response_iss_parameter_supported");
    match (fields.get("iss"), &provider.metadata.issuer) {
        (Some(named), Some(issuer)) if named != issuer => {
            return Err(Error::Failed(format!("the answer is from the issuer {:?}, not {issuer}", clip(named, 200))));
        }
        (None, _) if is_promised => return Err(Error::Failed("the answer does not name its issuer".to_owned())),
        _ => {}
    }
    if let Some(error) = fields.get("error") {
        let why = fields.get("error_description").map_or(error.clone(), |why| format!("{error}: {why}"));
        return Err(Error::Failed(format!("the provider did not sign you in: {}", clip(&why, 400))));
    }
    fields.remove("code").ok_or_else(|| Error::Failed("the provider's answer has no code".to_owned()))
}
