//! OAuth 2.1 for a native program: discovery, registration, a code grant with PKCE, client credentials and refresh.
//! This crate stores nothing.

mod assertion;
mod authorization;
mod provider;
mod token;

pub use authorization::Authorization;
pub use provider::Provider;
pub use token::{Client, Grant, Tokens};
use url::{Host, Url};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The provider no longer honours the grant, so asking again will not help.
    #[error("{0}")]
    Revoked(String),
    /// It does not take the client's id or secret.
    #[error("{0}")]
    UnknownClient(String),
    #[error("{0}")]
    Failed(String),
}

impl From<rmcp::transport::AuthError> for Error {
    fn from(error: rmcp::transport::AuthError) -> Self {
        Self::Failed(toolcrib_format::document::clip(&toolcrib_http::causes(&error), 600))
    }
}

impl From<toolcrib_http::Error> for Error {
    fn from(error: toolcrib_http::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

/// An address that a code or a token may be sent to: one with TLS, or on this machine.
fn secure_url(text: &str) -> Result<Url> {
    let url = Url::parse(text).map_err(|error| Error::Failed(format!("{text:?} is not an address: {error}")))?;
    let is_local = match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    match url.scheme() {
        "https" => Ok(url),
        "http" if is_local => Ok(url),
        _ => Err(Error::Failed(format!("{text} is not an https address, which signing in needs"))),
    }
}

#[test]
fn a_token_travels_with_tls_or_stays_on_this_machine() {
    for url in ["https://example.com/token", "http://localhost:1/", "http://127.0.0.1/", "http://[::1]/"] {
        assert!(secure_url(url).is_ok(), "{url}");
    }
    for url in ["http://example.com/", "http://localhost.example.com/", "javascript:alert(1)", "file:///x", "x"] {
        assert!(secure_url(url).is_err(), "{url}");
    }
}
