//! An answer as MCP carries it: whole in `structuredContent` for programs, and in `content` as much as a model needs.

use rmcp::model::CallToolResult;
use serde_json::{Value, json};
use toolcrib_format::content;
use toolcrib_workbench::{AgentDesk, Answer, CallOutcome, Fixed, LARGEST_ANSWER};

use crate::clients::Habits;

/// A client refuses a whole answer for one block of a kind that came after its revision. Revisions are dates.
fn block_for(revision: &str, block: &Value) -> Value {
    let since = match block["type"].as_str() {
        Some("audio") => "2025-03-26",
        Some("resource_link") => "2025-06-18",
        _ => "",
    };
    if revision < since { json!({"type": "text", "text": content::for_model(block).0}) } else { block.clone() }
}

fn text_block(text: &impl ToString) -> Value {
    json!({"type": "text", "text": text.to_string()})
}

/// The content of a result that is made of blocks, such as images.
fn content_blocks(desk: &AgentDesk, outcome: &CallOutcome, revision: &str) -> Option<Vec<Value>> {
    let result = &outcome.result;
    let own = content::blocks(&result.result).filter(|_| result.error.is_none())?;
    let warnings = (!result.warnings.is_empty()).then(|| json!({"warnings": result.warnings}));
    let rest = content::other_fields(&result.result).into_iter().chain(warnings).map(|fields| text_block(&fields));
    let mut blocks: Vec<Value> = own.iter().map(|block| block_for(revision, block)).chain(rest).collect();
    let text_of = |block: &Value| block["text"].as_str().or(block["resource"]["text"].as_str()).map(str::to_owned);
    let text = blocks.iter().filter_map(text_of).collect::<Vec<_>>().join("\n");
    if text.len() > LARGEST_ANSWER {
        blocks.retain(|block| text_of(block).is_none());
        blocks.insert(0, text_block(&desk.beginning_of(outcome.run, &text.into())));
    }
    Some(blocks)
}

pub(crate) fn on_the_wire(desk: &AgentDesk, answer: Answer, revision: &str, habits: Habits) -> CallToolResult {
    let (whole, brief, blocks, is_error) = match answer {
        Answer::Fixed(Ok(Fixed { whole, brief })) => (whole, brief, None, false),
        Answer::Fixed(Err(error)) => (json!({"error": error}), None, None, true),
        Answer::Called(outcome) => {
            let blocks =
                content_blocks(desk, &outcome, revision).and_then(|all| serde_json::from_value(all.into()).ok());
            let whole = json!(outcome.result);
            let brief = if blocks.is_none() { desk.cut_down(outcome.run, &whole) } else { None };
            (whole, brief, blocks, outcome.result.error.is_some())
        }
    };
    let shown = if blocks.is_some() { Value::Null } else { brief.unwrap_or_else(|| whole.clone()) };
    let mut result = if is_error { CallToolResult::structured_error(shown) } else { CallToolResult::structured(shown) };
    if !habits.shows_structured {
        result.structured_content = Some(whole);
    } else if blocks.is_some() {
        result.structured_content = None;
    }
    if let Some(blocks) = blocks {
        result.content = blocks;
    }
    result
}
