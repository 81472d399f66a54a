//! Finds a provider's endpoints, and gets a client's identity from it.

use rmcp::transport::auth::{AuthorizationManager, AuthorizationMetadata};
use serde_json::Value;
use std::net::IpAddr;

use crate::{Client, Error, Result, secure_url};

pub struct Provider {
    manager: AuthorizationManager,
    pub(crate) metadata: AuthorizationMetadata,
    /// What the tokens are for, as an MCP server names itself.
    pub resource: Option<String>,
    /// The scopes that an MCP server asks for.
    pub scopes: Vec<String>,
    /// It published no metadata, so its addresses are the usual ones.
    pub is_guessed: bool,
}

async fn manager_for(url: &str) -> Result<AuthorizationManager> {
    toolcrib_http::install_crypto();
    let url = secure_url(url)?;
    let place = format!("{}:{}", url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or_default());
    // A public server's metadata may not lead into the user's network. One within that network may.
    let is_private = tokio::net::lookup_host(place).await.is_ok_and(|mut found| {
        found.all(|address| match address.ip() {
            IpAddr::V4(address) => address.is_private(),
            IpAddr::V6(address) => address.is_unique_local(),
        })
    });
    Ok(if is_private {
        AuthorizationManager::new_allowing_private_addresses(url).await?
    } else {
        AuthorizationManager::new(url).await?
    })
}

impl Provider {
    fn new(mut manager: AuthorizationManager, metadata: AuthorizationMetadata) -> Result<Self> {
        let endpoints = [&metadata.authorization_endpoint, &metadata.token_endpoint];
        for endpoint in endpoints.into_iter().chain(&metadata.registration_endpoint) {
            secure_url(endpoint)?;
        }
        manager.set_metadata(metadata.clone());
        Ok(Self { manager, metadata, resource: None, scopes: Vec::new(), is_guessed: false })
    }

    /// The one that an MCP server names. `challenge` is the server's `WWW-Authenticate` header.
    pub async fn of_server(url: &str, challenge: Option<&str>) -> Result<Self> {
        let manager = manager_for(url).await?;
        let found = manager.resolve_metadata_from_challenge(challenge).await?;
        let mut provider = Self::new(manager, found.metadata)?;
        provider.is_guessed = !found.source.is_discovered();
        provider.scopes = provider.manager.select_initial_scopes(&[]).await;
        // The library tells which resource it found only in an address that it makes.
        provider.manager.configure_client_id("toolcrib")?;
        let address = secure_url(&provider.manager.get_authorization_url(&[]).await?)?;
        provider.resource = address.query_pairs().find(|(name, _)| name == "resource").map(|(_, value)| value.into());
        Ok(provider)
    }

    pub async fn of_issuer(issuer: &str) -> Result<Self> {
        let manager = manager_for(issuer).await?;
        let found = manager.resolve_metadata().await?;
        let named = found.metadata.issuer.as_deref().unwrap_or_default();
        if !found.source.is_discovered() {
            return Err(Error::Failed(format!(
                "{issuer} did not answer with OAuth or OpenID metadata; check the address, or give its authorize and \
                 token addresses"
            )));
        }
        if named.trim_end_matches('/') != issuer.trim_end_matches('/') {
            return Err(Error::Failed(format!("the metadata at {issuer} is that of another issuer, {named:?}")));
        }
        Self::new(manager, found.metadata)
    }

    /// One that publishes no metadata.
    pub async fn at(authorize_url: &str, token_url: &str) -> Result<Self> {
        let mut metadata = AuthorizationMetadata::default();
        metadata.authorization_endpoint = authorize_url.to_owned();
        metadata.token_endpoint = token_url.to_owned();
        Self::new(manager_for(token_url).await?, metadata)
    }

    pub fn issuer(&self) -> &str {
        self.metadata.issuer.as_deref().unwrap_or(&self.metadata.token_endpoint)
    }

    pub(crate) fn has(&self, feature: &str) -> bool {
        self.metadata.additional_fields.get(feature) == Some(&Value::Bool(true))
    }

    /// Whether it gives a refresh token only for the scope `offline_access`.
    pub fn has_offline_scope(&self) -> bool {
        self.metadata.scopes_supported.iter().flatten().any(|scope| scope == "offline_access")
    }

    pub fn takes_metadata_urls(&self) -> bool {
        self.has("client_id_metadata_document_supported")
    }

    /// A client that the provider knows already.
    pub fn client(&self, id: String, secret: Option<String>) -> Client {
        let methods = self.metadata.additional_fields.get("token_endpoint_auth_methods_supported");
        let offers =
            |method: &str| methods.and_then(Value::as_array).is_some_and(|all| all.iter().any(|it| it == method));
        Client {
            id,
            secret,
            private_key: None,
            posts_secret: offers("client_secret_post") && !offers("client_secret_basic"),
            issuer: self.issuer().to_owned(),
            token_url: self.metadata.token_endpoint.clone(),
            resource: self.resource.clone(),
        }
    }

    pub async fn register(&mut self, redirect_url: &str, scopes: &[String]) -> Result<Client> {
        if self.metadata.registration_endpoint.is_none() {
            return Err(Error::Failed(format!(
                "{} does not let programs register themselves; register one there, and give its client id and its port",
                self.issuer()
            )));
        }
        let scopes: Vec<&str> = scopes.iter().map(String::as_str).collect();
        let registered = self.manager.register_client("Toolcrib", redirect_url, &scopes).await?;
        Ok(self.client(registered.client_id, registered.client_secret))
    }
}
