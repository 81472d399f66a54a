//! The signed JWT with which a client proves who it is (RFC 7523).

use base64::prelude::*;
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair, RSA_PKCS1_SHA256, RsaKeyPair};
use rustls_pki_types::PrivatePkcs8KeyDer;
use rustls_pki_types::pem::PemObject;
use serde_json::{Value, json};

use crate::{Error, Result};

const VALID_FOR_S: i64 = 300;

pub(crate) fn signed(pem: &str, client_id: &str, audience: &str) -> Result<String> {
    let unusable = || Error::Failed("the private key is not a P-256 or RSA key in PKCS #8 PEM".to_owned());
    let key = PrivatePkcs8KeyDer::from_pem_slice(pem.as_bytes()).map_err(|_| unusable())?;
    let random = SystemRandom::new();
    let now = jiff::Timestamp::now().as_second();
    let id = oauth2::CsrfToken::new_random().into_secret();
    let claims =
        json!({"iss": client_id, "sub": client_id, "aud": audience, "jti": id, "iat": now, "exp": now + VALID_FOR_S});
    let encoded = |part: &Value| BASE64_URL_SAFE_NO_PAD.encode(part.to_string());
    let message =
        |algorithm: &str| format!("{}.{}", encoded(&json!({"alg": algorithm, "typ": "JWT"})), encoded(&claims));

    let (message, signature) =
        match EcdsaKeyPair::from_pkcs8(&ECDSA_P256_SHA256_FIXED_SIGNING, key.secret_pkcs8_der(), &random) {
            Ok(pair) => {
                let message = message("ES256");
                let signature = pair.sign(&random, message.as_bytes()).map_err(|_| unusable())?;
                (message, signature.as_ref().to_vec())
            }
            Err(_) => {
                let pair = RsaKeyPair::from_pkcs8(key.secret_pkcs8_der()).map_err(|_| unusable())?;
                let message = message("RS256");
                let mut signature = vec![0; pair.public().modulus_len()];
                pair.sign(&RSA_PKCS1_SHA256, &random, message.as_bytes(), &mut signature).map_err(|_| unusable())?;
                (message, signature)
            }
        };
    Ok(format!("{message}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature)))
}
