//! What a guest's own libraries lack, and the host works out for it: zones, charsets, collation and key derivation.
//! None of it needs a permission, or has an effect.

use std::num::NonZeroU32;

use base64::prelude::*;
use icu_collator::Collator;
use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use serde::Deserialize;
use serde_json::{Value, json};
use toolcrib_format::document::clip;
use toolcrib_format::{CallError, codes};

use crate::host::Host;
use crate::protocol::from_base64;

/// The host cannot interrupt a derivation, so each is bounded: in rounds of its hash, or in blocks of scrypt.
const MAX_ROUNDS: u64 = 20_000_000;
const MAX_KEY: usize = 1 << 16;

#[derive(Deserialize)]
pub(crate) struct Zone {
    zone: String,
    at: f64,
}

#[derive(Deserialize)]
pub(crate) struct Decode {
    data: String,
    charset: String,
    #[serde(default)]
    fatal: bool,
}

#[derive(Deserialize)]
pub(crate) struct SortKey {
    locale: String,
    sensitivity: Sensitivity,
    ignore_punctuation: bool,
    text: String,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Sensitivity {
    Base,
    Accent,
    Case,
    Variant,
}

#[derive(Deserialize)]
pub(crate) struct Pbkdf2 {
    hash: String,
    password: String,
    salt: String,
    iterations: NonZeroU32,
    length: usize,
}

#[derive(Deserialize)]
pub(crate) struct Scrypt {
    password: String,
    salt: String,
    n: u32,
    r: u32,
    p: u32,
    length: usize,
}

fn invalid(why: impl ToString) -> CallError {
    CallError::new(codes::INVALID_INPUT, clip(&why.to_string(), 300))
}

pub(crate) fn time_zone(Zone { zone, at }: Zone) -> Result<Value, CallError> {
    let rules = jiff::tz::TimeZone::get(&zone).map_err(|_| invalid(format!("{zone:?} is not a time zone")))?;
    let (earliest, latest) = (jiff::Timestamp::MIN.as_second(), jiff::Timestamp::MAX.as_second());
    let at = jiff::Timestamp::from_second((at.floor() as i64).clamp(earliest, latest)).map_err(invalid)?;
    let info = rules.to_offset_info(at);
    Ok(json!({
        "name": rules.iana_name().unwrap_or(&zone),
        "offset": info.offset().seconds(),
        "abbreviation": info.abbreviation(),
        "dst": info.dst().is_dst(),
    }))
}

pub(crate) fn decode(Decode { data, charset, fatal }: Decode) -> Result<Value, CallError> {
    let encoding = encoding_rs::Encoding::for_label_no_replacement(charset.as_bytes());
    let encoding = encoding.ok_or_else(|| invalid(format!("{charset:?} is not a known charset")))?;
    let bytes = from_base64(&data)?;
    match encoding.decode_without_bom_handling(&bytes) {
        (_, true) if fatal => {
            Err(CallError::new(codes::DATA_FORMAT_ERROR, format!("the data is not valid {}", encoding.name())))
        }
        (text, _) => Ok(text.into()),
    }
}

pub(crate) fn sort_key(SortKey { locale, sensitivity, ignore_punctuation, text }: SortKey) -> Result<Value, CallError> {
    let mut options = CollatorOptions::default();
    options.strength = Some(match sensitivity {
        Sensitivity::Base | Sensitivity::Case => Strength::Primary,
        Sensitivity::Accent => Strength::Secondary,
        Sensitivity::Variant => Strength::Tertiary,
    });
    options.case_level = (sensitivity == Sensitivity::Case).then_some(CaseLevel::On);
    options.alternate_handling =
        Some(if ignore_punctuation { AlternateHandling::Shifted } else { AlternateHandling::NonIgnorable });
    let locale: icu_locale_core::Locale = locale.parse().map_err(invalid)?;
    let mut key = Vec::new();
    let Ok(()) = Collator::try_new((&locale).into(), options).map_err(invalid)?.write_sort_key_to(&text, &mut key);
    Ok(hex::encode(key).into())
}

async fn derive(length: usize, rounds: u64, work: impl FnOnce(&mut [u8]) + Send + 'static) -> Result<Value, CallError> {
    if !(1..=MAX_KEY).contains(&length) || rounds > MAX_ROUNDS {
        return Err(invalid(format!(
            "the sandbox derives keys of up to {MAX_KEY} bytes, in up to {MAX_ROUNDS} rounds"
        )));
    }
    let mut key = vec![0; length];
    let derived = tokio::task::spawn_blocking(move || {
        work(&mut key);
        BASE64_STANDARD.encode(key).into()
    });
    derived.await.map_err(|error| crate::failed(error.to_string()))
}

pub(crate) async fn pbkdf2(Pbkdf2 { hash, password, salt, iterations, length }: Pbkdf2) -> Result<Value, CallError> {
    let (algorithm, block) = match hash.as_str() {
        "sha1" => (ring::pbkdf2::PBKDF2_HMAC_SHA1, 20),
        "sha256" => (ring::pbkdf2::PBKDF2_HMAC_SHA256, 32),
        "sha384" => (ring::pbkdf2::PBKDF2_HMAC_SHA384, 48),
        "sha512" => (ring::pbkdf2::PBKDF2_HMAC_SHA512, 64),
        _ => {
            return Err(invalid(format!(
                "the sandbox has PBKDF2 with sha1, sha256, sha384 and sha512, and not {hash}"
            )));
        }
    };
    let (password, salt) = (from_base64(&password)?, from_base64(&salt)?);
    let rounds = u64::from(iterations.get()).saturating_mul(length.div_ceil(block) as u64);
    derive(length, rounds, move |key| ring::pbkdf2::derive(algorithm, iterations, &salt, &password, key)).await
}

pub(crate) async fn scrypt(
    host: &Host,
    Scrypt { password, salt, n, r, p, length }: Scrypt,
) -> Result<Value, CallError> {
    let parameters = (n > 1 && n.is_power_of_two()).then(|| scrypt::Params::new(n.ilog2() as u8, r, p).ok()).flatten();
    let parameters = parameters.ok_or_else(|| invalid("n is a power of 2, and r and p are 1 or more"))?;
    let memory = host.memory.reservation();
    let bytes = (u64::from(n) + u64::from(p)).saturating_mul(128 * u64::from(r));
    if bytes > host.job.limits.memory_bytes() || !memory.resize(bytes) {
        return Err(host.out_of_memory());
    }
    let (password, salt) = (from_base64(&password)?, from_base64(&salt)?);
    let rounds = (u64::from(n) * u64::from(r)).saturating_mul(p.into());
    // It refuses only an empty key, as `derive` does.
    derive(length, rounds, move |key| _ = scrypt::scrypt(&password, &salt, &parameters, key)).await
}
