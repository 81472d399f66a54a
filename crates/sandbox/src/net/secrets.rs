//! Swaps secrets in on the way out, and masks them on the way back. Their values never enter a sandbox.

use base64::prelude::*;
use toolcrib_format::effect::replace_bytes;

use super::Request;

/// What a tool gets in place of a secret. It passes unchanged through URL, form and JSON encoding.
pub(crate) fn placeholder(name: &str) -> String {
    format!("toolcrib-secret-{name}-placeholder")
}

pub(crate) fn not_set(name: &str) -> toolcrib_format::CallError {
    crate::failed(format!("the secret {name} is not set")).suggest(format!("Run: toolcrib secret set {name}"))
}

fn url_encoded(value: &str) -> String {
    url::form_urlencoded::byte_serialize(value.as_bytes()).collect::<String>().replace('+', "%20")
}

fn json_escaped(value: &str) -> String {
    let quoted = serde_json::Value::from(value).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

fn basic_credentials(header: &str) -> Option<String> {
    let (scheme, encoded) = header.split_once(' ')?;
    scheme
        .eq_ignore_ascii_case("basic")
        .then(|| String::from_utf8(BASE64_STANDARD.decode(encoded.trim()).ok()?).ok())?
}

pub(crate) fn in_header(header: &str, name: &str) -> bool {
    let placeholder = placeholder(name);
    header.contains(&placeholder)
        || basic_credentials(header).is_some_and(|credentials| credentials.contains(&placeholder))
}

pub(crate) fn in_request(request: &Request, name: &str) -> bool {
    let placeholder = placeholder(name);
    request.url.contains(&placeholder)
        || request.headers.iter().any(|(_, value)| in_header(value, name))
        || memchr::memmem::find(&request.body, placeholder.as_bytes()).is_some()
}

/// The forms in which secrets may come back, each with what stands in for it.
#[derive(Default)]
pub(crate) struct Masks(Vec<(String, String)>);

impl Masks {
    pub fn add(&mut self, name: &str, value: &str) {
        let json = json_escaped(value);
        let base64 = BASE64_STANDARD_NO_PAD.encode(value);
        let forms = [
            json.replace('/', "\\/"),
            json,
            url_encoded(value).replace("%20", "+"),
            url_encoded(value),
            base64,
            value.to_owned(),
        ];
        self.0.extend(forms.map(|form| (form, placeholder(name))));
        self.0.sort_by(|a, b| b.0.len().cmp(&a.0.len()).then(a.cmp(b)));
        self.0.dedup();
    }

    /// Puts the value where the placeholder is, encoded for the place that it lands in.
    pub fn swap_in(&mut self, request: &mut Request, name: &str, value: &str) {
        let placeholder = placeholder(name);
        request.url = request.url.replace(&placeholder, &url_encoded(value));
        for (_, header) in &mut request.headers {
            if let Some(credentials) =
                basic_credentials(header).filter(|credentials| credentials.contains(&placeholder))
            {
                let real = BASE64_STANDARD.encode(credentials.replace(&placeholder, value));
                *header = format!("Basic {real}");
                self.0.insert(0, (real, BASE64_STANDARD.encode(credentials)));
            } else {
                *header = header.replace(&placeholder, value);
            }
        }
        let encoded = match super::header(&request.headers, "content-type").unwrap_or_default() {
            kind if kind.contains("json") => json_escaped(value),
            kind if kind.contains("x-www-form-urlencoded") => url_encoded(value),
            _ => value.to_owned(),
        };
        request.body = replace_bytes(&request.body, placeholder.as_bytes(), encoded.as_bytes());
    }

    pub fn bytes(&self, bytes: Vec<u8>) -> Vec<u8> {
        self.0.iter().fold(bytes, |bytes, (form, mask)| replace_bytes(&bytes, form.as_bytes(), mask.as_bytes()))
    }

    pub fn text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.bytes(text.into())).into_owned()
    }
}
