//! A server's answer to a call, as one result that loses none of its content.

use serde_json::{Value, json};
use toolcrib_format::document::clip;
use toolcrib_format::{CallError, codes, content};

pub(crate) fn refused(why: &str) -> CallError {
    CallError::new(codes::EXECUTION_FAILED, clip(why, 4000))
}

/// Whether a block only repeats the structured result, or a part of it, as servers do for older clients.
fn repeats(block: &Value, structured: &Value) -> bool {
    fn holds(whole: &Value, is_same: &dyn Fn(&Value) -> bool, depth: usize) -> bool {
        let mut parts = whole
            .as_array()
            .into_iter()
            .flatten()
            .chain(whole.as_object().into_iter().flat_map(|fields| fields.values()));
        is_same(whole) || depth > 0 && parts.any(|part| holds(part, is_same, depth - 1))
    }
    let Some(text) = block["text"].as_str() else { return false };
    let parsed: Option<Value> = serde_json::from_str(text).ok();
    holds(structured, &|part| part == text || Some(part) == parsed.as_ref(), 2)
}

/// Its structured result if it has one, with any content that says more. Else its one text, or its content.
pub(crate) fn result_of(mut answer: Value) -> Result<Value, CallError> {
    if !answer.is_object()
        || answer["resultType"].as_str().is_some_and(|kind| kind != "complete")
        || answer.get("task").is_some()
    {
        return Err(refused("it asked for input or started a task, and Toolcrib passes on neither"));
    }
    let structured = answer["structuredContent"].take();
    let mut blocks = match answer["content"].take() {
        Value::Array(blocks) => blocks,
        Value::Null => Vec::new(),
        Value::String(text) => vec![json!({"type": "text", "text": text})],
        other => vec![other],
    };
    if answer["isError"] == true {
        return Err(refused(&content::for_model(&if blocks.is_empty() { structured } else { blocks.into() }).0));
    }
    let is_only_repeated = match structured["result"].as_array() {
        // One block for each item of a list.
        Some(items) if items.len() == blocks.len() => {
            blocks.iter().zip(items).all(|(block, item)| repeats(block, item))
        }
        _ => blocks.iter().all(|block| repeats(block, &structured)),
    };
    Ok(match structured {
        Value::Null if blocks.len() == 1 && blocks[0]["type"] == "text" => blocks[0]["text"].take(),
        Value::Null => blocks.into(),
        structured if is_only_repeated => structured,
        Value::Object(mut fields) if !fields.contains_key("content") => {
            fields.insert("content".to_owned(), blocks.into());
            fields.into()
        }
        structured => json!({"structuredContent": structured, "content": blocks}),
    })
}
