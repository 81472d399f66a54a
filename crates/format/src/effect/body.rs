//! A request as an effect: without what its HTTP library added, and with its body by value.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::{Effect, SHOWN_BYTES, shown_value, stand_in};

/// Headers that belong to the connection, and so are never sent as a tool wrote them. `Host` would reach another site.
pub const CONNECTION_HEADERS: [&str; 7] =
    ["host", "content-length", "transfer-encoding", "connection", "accept-encoding", "upgrade", "te"];
const LIBRARY_AGENTS: [&str; 5] = ["python-urllib", "python-requests/", "python-httpx/", "curl/", "toolcrib/"];
/// Stands for a multipart body's boundary, which is random.
const BOUNDARY: &str = "BOUNDARY";

fn is_library_default(name: &str, value: &str) -> bool {
    match name {
        "accept" => value == "*/*",
        "user-agent" => LIBRARY_AGENTS.iter().any(|agent| value.to_lowercase().starts_with(agent)),
        _ => CONNECTION_HEADERS.contains(&name),
    }
}

/// A form's or a query's fields. One that is repeated has a list.
pub(super) fn form_fields(text: &str) -> Value {
    let mut fields = Map::new();
    for (name, value) in url::form_urlencoded::parse(text.as_bytes()).into_owned() {
        match fields.get_mut(&name) {
            Some(Value::Array(values)) => values.push(value.into()),
            Some(first) => *first = vec![first.take(), value.into()].into(),
            None => drop(fields.insert(name, value.into())),
        }
    }
    fields.into()
}

/// JSON, whatever the content type says, since tools often send it under their library's default.
pub(super) fn as_json(text: &str) -> Option<Value> {
    let value: Value = serde_json::from_str(text).ok().filter(|value: &Value| value.is_object() || value.is_array())?;
    crate::document::check_depth(&value).is_ok().then_some(value)
}

fn body_value(bytes: &[u8], content_type: &str) -> Value {
    let Ok(text) = std::str::from_utf8(bytes) else { return stand_in(bytes) };
    if text.is_empty() {
        return Value::Null;
    }
    if let Some(json) = as_json(text) {
        return shown_value(json);
    }
    let is_form = content_type.contains("x-www-form-urlencoded")
        && text.split('&').all(|field| field.contains('='))
        && !text.contains([' ', '\n']);
    match text.len() {
        _ if is_form => shown_value(form_fields(text)),
        0..=SHOWN_BYTES => text.into(),
        _ => stand_in(bytes),
    }
}

/// `bytes` with each `from` replaced by `to`.
pub fn replace_bytes(bytes: &[u8], from: &[u8], to: &[u8]) -> Vec<u8> {
    let mut replaced = Vec::with_capacity(bytes.len());
    let mut done = 0;
    for at in memchr::memmem::find_iter(bytes, from).filter(|_| !from.is_empty()) {
        replaced.extend(&bytes[done..at]);
        replaced.extend(to);
        done = at + from.len();
    }
    replaced.extend(&bytes[done..]);
    replaced
}

/// Whether a request with this method only reads.
pub fn is_safe_method(method: &str) -> bool {
    matches!(method, "GET" | "HEAD" | "OPTIONS")
}

/// A request's method, and each that it asks the server to take it for.
pub fn stated_methods<'a>(
    method: &str,
    url: &str,
    headers: impl Iterator<Item = (&'a String, &'a String)>,
) -> Vec<String> {
    const OVERRIDES: [&str; 3] = ["x-http-method-override", "x-http-method", "x-method-override"];
    let in_headers = headers.filter(|(name, _)| OVERRIDES.contains(&name.to_lowercase().replace('_', "-").as_str()));
    let query = url::form_urlencoded::parse(url.split_once('?').map_or("", |(_, query)| query).as_bytes());
    let in_query = query.filter(|(name, _)| name == "_method").map(|(_, method)| method.into_owned());
    let stated = [method.to_owned()].into_iter().chain(in_headers.map(|(_, method)| method.clone())).chain(in_query);
    stated.map(|method| method.trim().to_uppercase()).collect()
}

/// The methods that a `_method` field asks a web framework to take a request for, in JSON or either kind of form.
pub fn methods_in_body(body: &[u8]) -> Vec<String> {
    const PART: &[u8] = b"name=\"_method\"";
    let mut methods = Vec::new();
    if body.trim_ascii_start().starts_with(b"{") {
        #[derive(serde::Deserialize)]
        struct Fields {
            _method: Option<String>,
        }
        methods.extend(serde_json::from_slice::<Fields>(body).ok().and_then(|fields| fields._method));
    } else if body.starts_with(b"--") {
        let value = |at: usize| {
            let part = String::from_utf8_lossy(&body[at..body.len().min(at + 300)]).into_owned();
            Some(part.split_once("\r\n\r\n")?.1.lines().next()?.to_owned())
        };
        methods.extend(memchr::memmem::find_iter(body, PART).filter_map(value));
    } else {
        methods.extend(url::form_urlencoded::parse(body).filter(|(name, _)| name == "_method").map(|(_, method)| method.into_owned()));
    }
    let is_method = |method: &String| !method.is_empty() && method.bytes().all(|letter| letter.is_ascii_alphabetic());
    methods.iter().map(|method| method.trim().to_uppercase()).filter(is_method).collect()
}

impl Effect {
    pub fn request(method: &str, url: &str, all_headers: &[(String, String)], body: &[u8]) -> Self {
        let mut headers: BTreeMap<String, String> = BTreeMap::new();
        for (name, value) in all_headers {
            let name = name.to_lowercase();
            if !is_library_default(&name, value) {
                headers
                    .entry(name)
                    .and_modify(|earlier| *earlier += &format!(", {value}"))
                    .or_insert_with(|| value.clone());
            }
        }
        let content_type = headers.get("content-type").cloned().unwrap_or_default();
        let multipart =
            content_type.split_once("boundary=").map(|(start, boundary)| (start, boundary.trim_matches('"')));
        let body = match multipart.filter(|(_, boundary)| !boundary.is_empty()) {
            Some((start, boundary)) => {
                headers.insert("content-type".to_owned(), format!("{start}boundary={BOUNDARY}"));
                body_value(&replace_bytes(body, boundary.as_bytes(), BOUNDARY.as_bytes()), &content_type)
            }
            None => body_value(body, &content_type),
        };
        Self::Request { method: method.to_owned(), url: url.to_owned(), headers, body, status: None }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn sent(content_type: &str, body: &[u8]) -> Value {
        let headers = [("Content-Type", content_type), ("User-Agent", "Python-urllib/3.14"), ("Accept", "*/*")];
        json!(Effect::request(
            "POST",
            "https://example.com/",
            &headers.map(|(name, value)| (name.to_owned(), value.to_owned())),
            body
        ))
    }

    #[test]
    fn a_body_is_read_by_value() {
        let form = "application/x-www-form-urlencoded";
        assert_eq!(sent(form, br#"{"a": [1]}"#)["body"], json!({"a": [1]}));
        assert_eq!(sent(form, b"a=1+2&b=x&b=%C3%A9")["body"], json!({"a": "1 2", "b": ["x", "é"]}));
        assert_eq!(sent(form, b"x = 1")["body"], "x = 1");
        assert_eq!(sent(form, b"")["body"], Value::Null);
        assert_ne!(sent("image/png", b"\xff\x01")["body"], sent("image/png", b"\xff\x02")["body"]);
    }

    #[test]
    fn what_the_library_chose_is_left_out() {
        let upload = |boundary: &str| {
            sent(
                &format!("multipart/form-data; boundary={boundary}"),
                format!("--{boundary}\r\n\r\nhi\r\n--{boundary}--").as_bytes(),
            )
        };
        assert_eq!(upload("a1b2"), upload("z9y8x7"));
        assert_eq!(upload("a1b2")["headers"], json!({"content-type": "multipart/form-data; boundary=BOUNDARY"}));
    }
}
