//! A request as an effect: without what its HTTP library added, and with its body by value.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::{Effect, SHOWN_BYTES, shown_value, stand_in};

const CONNECTION_HEADERS: [&str; 7] =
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

fn without_boundary(body: &[u8], boundary: &str) -> Vec<u8> {
    let mut plain = Vec::with_capacity(body.len());
    let mut done = 0;
    for at in memchr::memmem::find_iter(body, boundary) {
        plain.extend(&body[done..at]);
        plain.extend(BOUNDARY.as_bytes());
        done = at + boundary.len();
    }
    plain.extend(&body[done..]);
    plain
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
                body_value(&without_boundary(body, boundary), &content_type)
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
