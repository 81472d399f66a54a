//! Answers a request from an example's `http` fixtures.

use serde_json::Value;
use toolcrib_format::{Fixtures, HttpFixture};
use url::Url;

use crate::net::{Response, header};

fn query(url: &Url) -> Vec<(String, String)> {
    let mut pairs: Vec<_> = url.query_pairs().into_owned().collect();
    pairs.sort();
    pairs
}

/// The fixture with the same query, in any order; or else one with no query.
pub(super) fn answer(fixtures: &Fixtures, method: &str, url: &Url) -> Option<Response> {
    let find = |wanted: &[(String, String)]| {
        let fits = |fixture: &&HttpFixture| {
            fixture.method.as_ref().is_none_or(|own| own.eq_ignore_ascii_case(method))
                && Url::parse(&fixture.url)
                    .is_ok_and(|own| own.origin() == url.origin() && own.path() == url.path() && query(&own) == wanted)
        };
        fixtures.http.iter().find(fits)
    };
    let fixture = find(&query(url)).or_else(|| find(&[]))?;
    let (body, kind) = match &fixture.body {
        None => (String::new(), "text/plain"),
        Some(Value::String(text)) => (text.clone(), "text/plain; charset=utf-8"),
        Some(json) => (json.to_string(), "application/json"),
    };
    let mut headers: Vec<_> = fixture.headers.clone().into_iter().collect();
    if header(&headers, "content-type").is_none() {
        headers.push(("content-type".to_owned(), kind.to_owned()));
    }
    Some(Response { status: fixture.status, url: url.to_string(), headers, body: body.into_bytes() })
}
