//! Whether two calls did the same, and where they did not.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::Effect;
use super::body::form_fields;
use crate::same_json;

/// One effect that is gone, is new, or is not as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct EffectDifference {
    /// Its index among the effects before. Null for a new one.
    pub before: Option<usize>,
    /// Its index among those after. Null for one that is gone.
    pub after: Option<usize>,
    /// With both, the fields that differ, such as `method` or `body`.
    pub fields: Vec<String>,
}

/// An address with its query by value, so that the order and the encoding of that do not count.
pub(super) fn url_parts(url: &str) -> Value {
    let url = url.split('#').next().unwrap_or(url);
    let (address, query) = url.split_once('?').unwrap_or((url, ""));
    json!({"address": address, "query": form_fields(query)})
}

/// The parts of an effect that are the tool's doing.
fn essence(effect: &Effect) -> Value {
    let mut fields = json!(effect);
    let ignored: &[&str] = match effect {
        Effect::Request { url, .. } => {
            fields["url"] = url_parts(url);
            &["status"]
        }
        Effect::Delete { .. } => &["size", "digest", "text"],
        // A text can be compared word by word, and its digest cannot.
        Effect::Create { content, .. } | Effect::Change { content, .. } if content.text.is_some() => {
            &["diff", "size", "digest"]
        }
        Effect::Change { .. } => &["diff"],
        Effect::Call { .. } => &["effects"],
        _ => &[],
    };
    if let Some(fields) = fields.as_object_mut() {
        fields.retain(|name, _| !ignored.contains(&name.as_str()));
    }
    fields
}

/// What an effect is about, whatever it does to that.
fn subject(effect: &Effect) -> String {
    match effect {
        Effect::Request { url, .. } => url_parts(url)["address"].to_string(),
        Effect::Call { tool, .. } => format!("tool {tool}"),
        Effect::State { key, .. } => format!("state {key}"),
        _ => effect.path().map_or_else(|| effect.to_string(), str::to_owned),
    }
}

/// A call's effects in a form that is equal for calls that did the same.
/// Requests that change something keep their order. Nothing else has one, and a read that is repeated counts once.
pub fn comparable(effects: &[Effect]) -> Value {
    let is_request = |effect: &Effect| matches!(effect, Effect::Request { .. });
    let (ordered, mut others): (Vec<_>, Vec<_>) =
        effects.iter().partition(|effect| is_request(effect) && effect.changes_something());
    others.sort_by_cached_key(|effect| {
        let mut parts = essence(effect);
        parts.sort_all_objects();
        (subject(effect), parts.to_string())
    });
    others.dedup_by(|one, other| is_request(one) && same_json(&essence(one), &essence(other)));
    ordered.into_iter().chain(others).map(essence).collect()
}

/// Pairs each effect with the one that is most like it on the other side, and lists those that are not equal.
pub fn differences(before: &[Effect], after: &[Effect]) -> Vec<EffectDifference> {
    let (old, new): (Vec<_>, Vec<_>) = (before.iter().map(essence).collect(), after.iter().map(essence).collect());
    let is_equal = |from: usize, to: usize| same_json(&old[from], &new[to]);
    let is_same_kind = |from: usize, to: usize| old[from]["kind"] == new[to]["kind"];
    let has_same_subject = |from: usize, to: usize| subject(&before[from]) == subject(&after[to]);
    let is_like = |from: usize, to: usize| is_same_kind(from, to) && old[from]["method"] == new[to]["method"];
    let tests: [&dyn Fn(usize, usize) -> bool; 4] =
        [&is_equal, &|from, to| has_same_subject(from, to) && is_like(from, to), &has_same_subject, &|from, to| {
            is_like(from, to) && old[from]["kind"] == "request"
        }];
    let mut unpaired: Vec<usize> = (0..before.len()).collect();
    let mut partners = vec![None; after.len()];
    for test in tests {
        for (to, partner) in partners.iter_mut().enumerate().filter(|(_, partner)| partner.is_none()) {
            *partner = unpaired.iter().position(|&from| test(from, to)).map(|at| unpaired.remove(at));
        }
    }
    let mut found = Vec::new();
    for (to, partner) in partners.into_iter().enumerate() {
        let fields = match partner {
            Some(from) if is_equal(from, to) => continue,
            Some(from) => differing_fields(&old[from], &new[to]),
            None => Vec::new(),
        };
        found.push(EffectDifference { before: partner, after: Some(to), fields });
    }
    found.extend(unpaired.into_iter().map(|from| EffectDifference {
        before: Some(from),
        after: None,
        fields: Vec::new(),
    }));
    found
}

fn differing_fields(old: &Value, new: &Value) -> Vec<String> {
    if old["kind"] != new["kind"] {
        return vec!["kind".to_owned()];
    }
    let names = new.as_object().into_iter().flat_map(|fields| fields.keys());
    names.filter(|name| !same_json(&old[name], &new[name])).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each is a method, a path and a body.
    fn requests(lines: &[&str]) -> Vec<Effect> {
        let request = |line: &&str| {
            let parts: Vec<&str> = line.splitn(3, ' ').collect();
            Effect::request(
                parts[0],
                &format!("https://example.com{}", parts[1]),
                &[],
                parts.get(2).unwrap_or(&"").as_bytes(),
            )
        };
        lines.iter().map(request).collect()
    }

    #[test]
    fn only_what_a_server_would_act_on_counts() {
        let same = |one: &[&str], other: &[&str]| same_json(&comparable(&requests(one)), &comparable(&requests(other)));
        assert!(same(&[r#"POST /a {"x":1,"y":2}"#], &[r#"POST /a { "y": 2, "x": 1 }"#]));
        assert!(same(&["GET /a?x=1&y=a+b"], &["GET /a?y=a%20b&x=1"]));
        assert!(same(&["GET /a", "GET /b", "GET /a"], &["GET /b", "GET /a"]));
        assert!(!same(&["POST /a"], &["POST /a", "POST /a"]));
        assert!(!same(&["POST /a", "DELETE /b"], &["DELETE /b", "POST /a"]));
        assert!(!same(&["GET /a"], &["GET /a?all=1"]));
    }

    #[test]
    fn a_difference_names_its_effects_and_its_fields() {
        let before = requests(&["GET /me", r#"POST /a {"x":1}"#, "DELETE /old"]);
        let after = requests(&[r#"PUT /a {"x":2}"#, "GET /me", "GET /new"]);
        let wanted = json!([
            {"before": 1, "after": 0, "fields": ["method", "body"]},
            {"before": null, "after": 2, "fields": []},
            {"before": 2, "after": null, "fields": []},
        ]);
        assert_eq!(json!(differences(&before, &after)), wanted);
    }
}
