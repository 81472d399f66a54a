//! TLS on a connection that a tool has opened.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, Error, SignatureScheme};
use rustls_platform_verifier::Verifier;

use super::streams::Connection;

/// What a tool asks of the server's certificate.
pub(crate) struct Trust {
    pub verify: bool,
    /// More roots than the system's, as PEM.
    pub roots: Option<String>,
}

pub(crate) struct Established {
    pub connection: Box<dyn Connection>,
    /// As Python names it.
    pub version: &'static str,
    pub certificate: Option<Vec<u8>>,
}

/// For code that asks for no verification, as most database drivers and `smtplib` do by default.
#[derive(Debug)]
struct AnyCertificate(Arc<CryptoProvider>);

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(&self, _: &CertificateDer, _: &[CertificateDer], _: &ServerName, _: &[u8], _: UnixTime) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    /// A signature by a key that nobody vouches for shows nothing, and many such certificates are too old to be read.
    fn verify_tls12_signature(&self, _: &[u8], _: &CertificateDer, _: &DigitallySignedStruct) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(&self, _: &[u8], _: &CertificateDer, _: &DigitallySignedStruct) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.signature_verification_algorithms.supported_schemes()
    }
}

fn config(trust: &Trust) -> Result<ClientConfig, Box<dyn std::error::Error>> {
    #[expect(deprecated, reason = "the provider that it points to needs CMake and a long C build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let verifier: Arc<dyn ServerCertVerifier> = match (trust.verify, &trust.roots) {
        (false, _) => Arc::new(AnyCertificate(provider.clone())),
        (true, roots) => {
            let roots = CertificateDer::pem_slice_iter(roots.as_deref().unwrap_or_default().as_bytes());
            Arc::new(Verifier::new_with_extra_roots(roots.collect::<Result<Vec<_>, _>>()?, provider.clone())?)
        }
    };
    let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    Ok(builder.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth())
}

pub(crate) async fn start(plain: Box<dyn Connection>, server_name: &str, trust: &Trust) -> Result<Established, String> {
    let name = ServerName::try_from(server_name.trim_matches(['[', ']']).to_owned()).map_err(|error| error.to_string())?;
    let config = config(trust).map_err(|error| error.to_string())?;
    let stream = tokio_rustls::TlsConnector::from(Arc::new(config)).connect(name, plain).await.map_err(|error| error.to_string())?;
    let session = stream.get_ref().1;
    let version = if session.protocol_version() == Some(rustls::ProtocolVersion::TLSv1_2) { "TLSv1.2" } else { "TLSv1.3" };
    let certificate = session.peer_certificates().and_then(|chain| chain.first()).map(|own| own.to_vec());
    Ok(Established { connection: Box::new(stream), version, certificate })
}
