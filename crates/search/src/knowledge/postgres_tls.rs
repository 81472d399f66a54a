//! `sslmode` and `sslrootcert` as libpq reads them. The driver knows neither the second nor the modes that verify.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use rustls_platform_verifier::ConfigVerifierExt;
use tokio_postgres::config::SslMode;

use crate::{Error, Result};

static PAIR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(\w+)\s*=\s*(?:'((?:\\.|[^'\\])*)'|((?:\\.|[^\s\\])*))").expect("the pattern is valid")
});
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\(.)").expect("the pattern is valid"));

#[derive(Default)]
pub(super) struct TlsOptions {
    mode: Option<String>,
    root_file: Option<String>,
}

fn invalid(why: String) -> Error {
    Error::Unusable(format!("PostgreSQL: {why}"))
}

fn default_root_file() -> Option<PathBuf> {
    Some(
        if cfg!(windows) { dirs::config_dir()?.join("postgresql") } else { dirs::home_dir()?.join(".postgresql") }
            .join("root.crt"),
    )
}

impl TlsOptions {
    /// Whether the key is one of these options.
    fn take(&mut self, key: &str, value: String) -> bool {
        match key {
            "sslmode" => self.mode = Some(value),
            "sslrootcert" => self.root_file = Some(value).filter(|file| !file.is_empty()),
            _ => return false,
        }
        true
    }

    /// The options of a URL or of `key=value` pairs, and the same address without them.
    pub fn split(address: &str) -> (Self, String) {
        let mut options = Self::default();
        let rest = match address.split_once('?') {
            _ if !address.starts_with("postgres://") && !address.starts_with("postgresql://") => {
                let unless_taken = |pair: &Captures| {
                    let value = pair.get(2).or(pair.get(3)).map_or("", |value| value.as_str());
                    if options.take(&pair[1], ESCAPE.replace_all(value, "$1").into_owned()) {
                        String::new()
                    } else {
                        pair[0].to_owned()
                    }
                };
                PAIR.replace_all(address, unless_taken).into_owned()
            }
            Some((start, query)) => {
                let is_kept = |pair: &&str| {
                    let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
                    !options.take(key, percent_encoding::percent_decode_str(value).decode_utf8_lossy().into_owned())
                };
                format!("{start}?{}", query.split('&').filter(is_kept).collect::<Vec<_>>().join("&"))
            }
            None => address.to_owned(),
        };
        (options, rest)
    }

    /// Whether TLS is used, and how the server is checked.
    pub fn client(&self) -> Result<(SslMode, ClientConfig)> {
        toolcrib_http::install_crypto();
        if self.root_file.as_deref() == Some("system") {
            if self.mode.as_ref().is_some_and(|mode| mode != "verify-full") {
                return Err(invalid("sslrootcert=system needs sslmode=verify-full".to_owned()));
            }
            return Ok((
                SslMode::Require,
                ClientConfig::with_platform_verifier().map_err(|error| invalid(error.to_string()))?,
            ));
        }
        let mode = self.mode.as_deref().unwrap_or("prefer");
        let (uses_tls, needs_roots) = match mode {
            "disable" => (SslMode::Disable, false),
            "allow" | "prefer" => (SslMode::Prefer, false),
            "require" => (SslMode::Require, false),
            "verify-ca" | "verify-full" => (SslMode::Require, true),
            _ => {
                return Err(invalid(format!(
                    "{mode:?} is not an sslmode; use disable, prefer, require, verify-ca or verify-full"
                )));
            }
        };
        let file = self.root_file.as_ref().map(PathBuf::from).or_else(default_root_file).unwrap_or_default();
        let mut roots = Vec::new();
        if needs_roots || uses_tls != SslMode::Disable && file.exists() {
            let read =
                CertificateDer::pem_file_iter(&file).and_then(Iterator::collect::<std::result::Result<Vec<_>, _>>);
            roots = read.ok().filter(|roots| !roots.is_empty()).ok_or_else(|| {
                invalid(format!(
                    "no root certificate can be read from {}; name a PEM file with sslrootcert, or use sslrootcert=system",
                    file.display()
                ))
            })?;
        }
        let provider = CryptoProvider::get_default().ok_or_else(|| invalid("TLS is not set up".to_owned()))?;
        let algorithms = provider.signature_verification_algorithms;
        let builder = ClientConfig::builder_with_provider(provider.clone())
            .with_safe_default_protocol_versions()
            .map_err(|error| invalid(error.to_string()))?;
        let verifier = Verifier { roots, checks_name: mode == "verify-full", algorithms };
        Ok((uses_tls, builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier)).with_no_client_auth()))
    }
}

/// With no roots, takes any certificate: the connection is then encrypted, and no more.
#[derive(Debug)]
struct Verifier {
    roots: Vec<CertificateDer<'static>>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

type Verified<T> = std::result::Result<T, rustls::Error>;

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        _: &[u8],
        now: UnixTime,
    ) -> Verified<ServerCertVerified> {
        // A server's self-signed certificate may be given as its own root.
        if !self.roots.is_empty() && !self.roots.iter().any(|root| root[..] == own[..]) {
            let mut anchors = RootCertStore::empty();
            anchors.add_parsable_certificates(self.roots.iter().cloned());
            verify_server_cert_signed_by_trust_anchor(
                &ParsedCertificate::try_from(own)?,
                &anchors,
                chain,
                now,
                self.algorithms.all,
            )?;
        }
        if self.checks_name {
            verify_server_name(&ParsedCertificate::try_from(own)?, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        own: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Verified<HandshakeSignatureValid> {
        verify_tls12_signature(message, own, signed, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        own: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Verified<HandshakeSignatureValid> {
        verify_tls13_signature(message, own, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
