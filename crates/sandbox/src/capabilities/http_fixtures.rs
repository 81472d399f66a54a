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

/// How well a fixture's address stands in for `url`: the same path, else the same shape, and then the segments that they share.
fn likeness(own: &Url, url: &Url) -> (bool, bool, usize) {
    let (ours, theirs): (Vec<_>, Vec<_>) = (own.path().split('/').collect(), url.path().split('/').collect());
    let shared = ours.iter().zip(&theirs).filter(|(one, other)| one == other).count();
    (ours == theirs, ours.len() == theirs.len(), shared)
}

/// The fixture with the same query, in any order; or else one with no query.
/// In a replay any query will do then, since it may hold the time. For an input that was made up, so will the nearest path.
fn choose(fixtures: &Fixtures, method: &str, url: &Url, spent: &[usize]) -> Option<usize> {
    let is_open = |(at, fixture): &(usize, &HttpFixture)| {
        !spent.contains(at) && fixture.method.as_ref().is_none_or(|own| own.eq_ignore_ascii_case(method))
    };
    let addresses = fixtures
        .http
        .iter()
        .enumerate()
        .filter(is_open)
        .filter_map(|(at, fixture)| Some((at, Url::parse(&fixture.url).ok()?)));
    let candidates: Vec<(usize, Url)> = addresses.filter(|(_, own)| own.origin() == url.origin()).collect();
    let on_path = || candidates.iter().filter(|(_, own)| own.path() == url.path());
    let wanted = query(url);
    let chosen = on_path()
        .find(|(_, own)| query(own) == wanted)
        .or_else(|| on_path().find(|(_, own)| query(own).is_empty()))
        .or_else(|| on_path().next().filter(|_| fixtures.recording.is_some()))
        .or_else(|| candidates.iter().rev().max_by_key(|(_, own)| likeness(own, url)).filter(|_| fixtures.nearest));
    chosen.map(|(at, _)| *at)
}

/// `spent` lists the fixtures that answer once, and have.
pub(super) fn answer(fixtures: &Fixtures, method: &str, url: &Url, spent: &mut Vec<usize>) -> Option<Response> {
    let at = choose(fixtures, method, url, spent)?;
    let fixture = &fixtures.http[at];
    if fixture.once {
        spent.push(at);
    }
    let (body, kind) = match (&fixture.base64, &fixture.body) {
        (Some(encoded), _) => (crate::protocol::from_base64(encoded).ok()?, "application/octet-stream"),
        (None, None) => (Vec::new(), "text/plain"),
        (None, Some(Value::String(text))) => (text.clone().into_bytes(), "text/plain; charset=utf-8"),
        (None, Some(json)) => (json.to_string().into_bytes(), "application/json"),
    };
    let mut headers: Vec<_> = fixture.headers.clone().into_iter().collect();
    if header(&headers, "content-type").is_none() {
        headers.push(("content-type".to_owned(), kind.to_owned()));
    }
    Some(Response { status: fixture.status, url: url.to_string(), headers, body })
}
