//! The effects that an example says must happen. Only the fields that it gives are compared.

use serde_json::{Map, Value, json};

use super::body::as_json;
use super::compare::url_parts;
use super::{Effect, short_digest};
use crate::document::{brief, first_difference};
use crate::example::named_part;
use crate::{Places, Problem, same_json};

/// Each kind, with the fields that an example may give.
const KINDS: [(&str, &[&str]); 10] = [
    ("request", &["method", "url", "headers", "body"]),
    ("create", &["path", "text", "size", "digest", "folder"]),
    ("change", &["path", "text", "size", "digest"]),
    ("delete", &["path", "folder"]),
    ("rename", &["path", "to"]),
    ("connect", &["address", "sent"]),
    ("call", &["tool", "args"]),
    ("state", &["key", "value", "deleted", "shared"]),
    ("knowledge", &["collection", "added", "deleted"]),
    ("model", &["prompt"]),
];

fn fields_of(kind: &Value) -> Option<&'static [&'static str]> {
    KINDS.iter().find(|(name, _)| kind == name).map(|(_, fields)| *fields)
}

/// Refuses an expectation that no effect could meet.
pub(crate) fn check_expected(expected: &Map<String, Value>) -> Result<(), Problem> {
    let kind = expected.get("kind").unwrap_or(&Value::Null);
    let Some(known) = fields_of(kind) else {
        let what = if kind.is_null() {
            "has an effect with no `kind`".to_owned()
        } else {
            format!("has an effect of the unknown kind {kind}")
        };
        return Err(Problem::new(what, format!("The kinds are: {}.", KINDS.map(|(name, _)| name).join(", "))));
    };
    match expected.keys().find(|name| *name != "kind" && !known.contains(&name.as_str())) {
        Some(name) => Err(Problem::new(
            format!("has an effect of the kind {kind} with the unknown field `{name}`"),
            format!("Its fields are: {}.", known.join(", ")),
        )),
        None => Ok(()),
    }
}

fn field_matches(name: &str, wanted: &Value, effect: &Value, partly: bool) -> bool {
    let got = &effect[name];
    match (name, wanted) {
        ("path" | "to", Value::String(path)) => {
            let places = Places::imaginary();
            *got == places.contract(&places.expand(path))
        }
        ("method", Value::String(method)) => *got == method.to_uppercase(),
        ("url", Value::String(url)) => {
            let url = url::Url::parse(url).map_or_else(|_| url.clone(), String::from);
            same_json(&url_parts(&url), &url_parts(got.as_str().unwrap_or_default()))
        }
        ("headers", Value::Object(headers)) => headers.iter().all(|(name, value)| got[name.to_lowercase()] == *value),
        ("text", Value::String(text)) if got.is_null() => effect["digest"] == short_digest(text.as_bytes()),
        ("body", Value::String(text)) if !got.is_string() => as_json(text).is_some_and(|json| same_json(&json, got)),
        _ if partly => same_json(wanted, &named_part(wanted, got)),
        _ => same_json(wanted, got),
    }
}

/// Gives `wanted` an effect of its own, moving others on to other effects if need be.
fn assign(wanted: usize, fits: &[Vec<usize>], owners: &mut [Option<usize>], tried: &mut [bool]) -> bool {
    for &effect in &fits[wanted] {
        if !std::mem::replace(&mut tried[effect], true)
            && owners[effect].is_none_or(|other| assign(other, fits, owners, tried))
        {
            owners[effect] = Some(wanted);
            return true;
        }
    }
    false
}

/// Why these effects are not those that were expected, if they are not. With `partly`, a body or a value may have further fields.
pub fn unmet_expectation(expected: &[Map<String, Value>], effects: &[Effect], partly: bool) -> Option<String> {
    let written: Vec<Value> = effects.iter().map(|effect| json!(effect)).collect();
    let misses = |wanted: &Map<String, Value>, at: usize| -> Vec<String> {
        wanted
            .iter()
            .filter(|(name, value)| !field_matches(name, value, &written[at], partly))
            .map(|(name, _)| name.clone())
            .collect()
    };
    // Those that change something come first, so that a loose expectation is not spent on a read.
    let mut order: Vec<usize> = (0..effects.len()).collect();
    order.sort_by_key(|&at| !effects[at].changes_something());
    let fitting = |wanted| order.iter().copied().filter(|&at| misses(wanted, at).is_empty()).collect();
    let fits: Vec<Vec<usize>> = expected.iter().map(fitting).collect();
    let mut owners = vec![None; effects.len()];
    for (number, wanted) in expected.iter().enumerate() {
        if assign(number, &fits, &mut owners, &mut vec![false; effects.len()]) {
            continue;
        }
        let alike = order.iter().copied().filter(|&at| owners[at].is_none() && written[at]["kind"] == wanted["kind"]);
        let Some((at, missed)) = alike.map(|at| (at, misses(wanted, at))).min_by_key(|(_, missed)| missed.len()) else {
            return Some(format!("expected the effect {}, which did not happen", brief(&json!(wanted))));
        };
        let field = missed.first().map_or("kind", String::as_str);
        let (place, wanted, got) = first_difference(&wanted[field], &written[at][field]);
        return Some(format!("in the effect `{}`, at {field}{place}: expected {wanted}, got {got}", effects[at]));
    }
    let (further, _) =
        effects.iter().zip(owners).find(|(effect, owner)| owner.is_none() && effect.changes_something())?;
    Some(format!("it also has the effect `{further}`, which the example's `effects` lacks"))
}

/// An expectation that `effect` meets, with those of its fields on which `repeat`, from another run of the same call, agrees.
pub fn assertion(effect: &Effect, repeat: Option<&Effect>) -> Option<Map<String, Value>> {
    let (written, repeat) = (json!(effect), json!(repeat.unwrap_or(effect)));
    let is_telling = |name: &str| match name {
        "headers" | "size" => false,
        "digest" => written["text"].is_null(),
        _ => true,
    };
    let names = fields_of(&written["kind"])?.iter().filter(|name| is_telling(name));
    let steady = names.filter(|name| {
        !matches!(written[name], Value::Null | Value::Bool(false)) && same_json(&written[name], &repeat[name])
    });
    Some(["kind"].iter().chain(steady).map(|name| ((*name).to_owned(), written[name].clone())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(expected: Value, partly: bool) -> Option<String> {
        let header = [("X-Key".to_owned(), "k".to_owned())];
        let effects = [
            Effect::request("GET", "https://example.com/me", &[], b""),
            Effect::request("POST", "https://example.com/a?x=1&y=2", &header, br#"{"title": "t", "n": 1}"#),
            Effect::Delete { path: "$PROJECT/logs/a.tmp".to_owned(), content: Default::default() },
        ];
        unmet_expectation(&serde_json::from_value::<Vec<_>>(expected).unwrap(), &effects, partly)
    }

    #[test]
    fn only_the_given_fields_are_compared() {
        let delete = json!({"kind": "delete", "path": "logs/a.tmp"});
        let post = |fields: Value| {
            let mut wanted = json!({"kind": "request"});
            wanted.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
            json!([wanted, delete])
        };
        assert_eq!(verdict(post(json!({})), false), None);
        assert_eq!(
            verdict(
                post(json!({"method": "post", "url": "https://example.com/a?y=2&x=1", "headers": {"x-KEY": "k"}})),
                false
            ),
            None
        );
        assert_eq!(verdict(post(json!({"body": r#"{"n":1,"title":"t"}"#})), false), None);
        assert_eq!(verdict(post(json!({"body": {"title": "t"}})), true), None);
        assert!(verdict(post(json!({"body": {"title": "t"}})), false).unwrap().contains("at body"));
    }

    #[test]
    fn a_further_change_fails_and_a_further_read_does_not() {
        assert!(
            verdict(json!([{"kind": "request", "method": "POST"}]), false).unwrap().contains("`deletes logs/a.tmp`")
        );
        assert!(verdict(json!([]), false).unwrap().contains("POST"));
        let both = json!([{"kind": "request"}, {"kind": "request", "method": "POST"}, {"kind": "delete"}]);
        assert_eq!(verdict(both, false), None);
        assert!(verdict(json!([{"kind": "rename"}]), false).unwrap().contains("did not happen"));
    }
}
