//! Results that are MCP content blocks, such as images, and so reach a model as more than JSON.

use serde_json::Value;

use crate::document::as_text;

/// A client refuses a whole answer for a block that it cannot decode, and drops the fields that it does not know.
fn is_block(value: &Value) -> bool {
    let is_base64 = |data: &str| {
        data.len().is_multiple_of(4)
            && data.trim_end_matches('=').bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
    };
    let (whole, own): (bool, &[&str]) = match value["type"].as_str() {
        Some("text") => (value["text"].is_string(), &["text"]),
        Some("image" | "audio") => {
            (value["data"].as_str().is_some_and(is_base64) && value["mimeType"].is_string(), &["data", "mimeType"])
        }
        Some("resource") => (value["resource"]["uri"].is_string(), &["resource"]),
        Some("resource_link") => (
            value["uri"].is_string() && value["name"].is_string(),
            &["uri", "name", "title", "description", "mimeType", "size", "icons"],
        ),
        _ => return false,
    };
    let mut keys = value.as_object().into_iter().flatten().map(|(key, _)| key.as_str());
    whole && keys.all(|key| own.contains(&key) || ["type", "annotations", "_meta"].contains(&key))
}

/// The fields that a result has beside its `content`.
pub fn other_fields(result: &Value) -> Option<Value> {
    let fields = result.as_object().filter(|fields| fields.len() > 1 && !is_block(result))?;
    Some(fields.iter().filter(|(key, _)| *key != "content").map(|(key, value)| (key, value.clone())).collect())
}

/// The blocks of a result that is one, is a list of them, or has such a list as its `content`.
pub fn blocks(result: &Value) -> Option<&[Value]> {
    if is_block(result) {
        return Some(std::slice::from_ref(result));
    }
    let list = result.as_array().or(result["content"].as_array())?;
    (!list.is_empty() && list.iter().all(is_block)).then_some(list)
}

/// A result as a model reads it: its text, and its images.
pub fn for_model(result: &Value) -> (String, Vec<Value>) {
    let Some(blocks) = blocks(result) else {
        return (as_text(result), Vec::new());
    };
    let words = |block: &Value| match (block["text"].as_str(), block["mimeType"].as_str()) {
        (Some(text), _) => text.to_owned(),
        (_, Some(kind)) if block["data"].is_string() => format!("[{kind}]"),
        _ => block.to_string(),
    };
    let mut lines: Vec<String> = blocks.iter().map(words).collect();
    lines.extend(other_fields(result).map(|fields| fields.to_string()));
    // Providers refuse a whole request for an image of another kind.
    let is_taken = |block: &&Value| {
        let kind = block["mimeType"].as_str().and_then(|kind| kind.strip_prefix("image/"));
        block["type"] == "image" && matches!(kind, Some("png" | "jpeg" | "gif" | "webp"))
    };
    (lines.join("\n"), blocks.iter().filter(is_taken).cloned().collect())
}

#[test]
fn what_a_client_or_a_model_would_refuse_is_not_sent_as_a_block() {
    use serde_json::json;
    let image = |kind, data| json!({"type": "image", "mimeType": kind, "data": data});
    assert_eq!(blocks(&image("image/png", "data:image/png;base64,AA")), None);
    assert_eq!(blocks(&json!([{"type": "text", "text": "Intro", "page": 3}])), None);
    let both = json!([image("image/svg+xml", "AA=="), image("image/png", "AA==")]);
    assert_eq!(for_model(&both), ("[image/svg+xml]\n[image/png]".to_owned(), vec![both[1].clone()]));
}
