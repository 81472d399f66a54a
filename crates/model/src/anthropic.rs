//! Anthropic's messages API.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toolcrib_format::{Dialect, Message, Role};
use toolcrib_http::Method;

use crate::reply::{CallPiece, Event, Reply};
use crate::{Client, Completion, Prompt, Result, arguments_of, image_parts};

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    system: &'a str,
    messages: Vec<Turn<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tools: Option<Value>,
    max_tokens: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    stream: bool,
}

#[derive(Serialize)]
struct Turn<'a> {
    role: &'static str,
    #[serde(serialize_with = "bare_text_or_blocks")]
    content: Vec<Block<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block<'a> {
    Text {
        text: &'a str,
    },
    Image {
        source: ImageSource<'a>,
    },
    ToolUse {
        id: &'a str,
        name: &'a str,
        input: Value,
    },
    ToolResult {
        tool_use_id: &'a str,
        content: Vec<Block<'a>>,
        is_error: bool,
    },
    /// As it came.
    #[serde(untagged)]
    Thinking(&'a Value),
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "base64")]
struct ImageSource<'a> {
    media_type: &'a str,
    data: &'a str,
}

fn bare_text_or_blocks<S: serde::Serializer>(blocks: &[Block], serializer: S) -> std::result::Result<S::Ok, S::Error> {
    match blocks {
        [Block::Text { text }] => text.serialize(serializer),
        _ => blocks.serialize(serializer),
    }
}

fn blocks(message: &Message) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    if !message.text.trim().is_empty() {
        blocks.push(Block::Text { text: &message.text });
    }
    for (media_type, data) in message.images.iter().map(image_parts) {
        blocks.push(Block::Image { source: ImageSource { media_type, data } });
    }
    for call in &message.calls {
        blocks.push(Block::ToolUse { id: &call.id, name: &call.name, input: arguments_of(call) });
    }
    // From the last, so that each one's place still counts only the other blocks. One with no signature would be refused.
    let thinking = message.reasoning.blocks.iter().rev().filter(|(_, block)| block["signature"] != "");
    let others = blocks.len();
    for (place, block) in thinking.filter(|_| others > 0) {
        blocks.insert(others.min(*place), Block::Thinking(block));
    }
    match &message.answers {
        Some(tool_use_id) => vec![Block::ToolResult { tool_use_id, content: blocks, is_error: message.failed }],
        None => blocks,
    }
}

/// The roles must alternate, and no turn may be empty.
fn turns(messages: &[Message]) -> Vec<Turn<'_>> {
    let mut turns: Vec<Turn> = Vec::new();
    for message in messages {
        let role = if message.role == Role::Assistant { "assistant" } else { "user" };
        let content = blocks(message);
        match turns.last_mut() {
            Some(last) if last.role == role => last.content.extend(content),
            _ if content.is_empty() => {}
            _ => turns.push(Turn { role, content }),
        }
    }
    turns
}

pub(crate) async fn complete(client: &Client, prompt: &Prompt<'_>) -> Result<Completion> {
    // Anthropic's own clients take the address without its version.
    let base = client.base_url("https://api.anthropic.com").trim_end_matches("/v1");
    let mut request =
        toolcrib_http::request(Method::POST, &format!("{base}/v1/messages"))?.header("anthropic-version", "2023-06-01");
    if let Some(key) = &client.key {
        request = request.header("x-api-key", key);
    }
    let body = Body {
        model: &client.model,
        system: prompt.system,
        messages: turns(prompt.messages),
        tools: (!prompt.tools.is_empty()).then(|| Dialect::Anthropic.write(prompt.tools)),
        max_tokens: client.answer_tokens(prompt),
        stream: prompt.on_text.is_some(),
    };
    client.exchange::<Chunk>(&request, json!(body), prompt).await
}

/// A whole message, or any event of a stream. Each event has only some of the fields.
#[derive(Deserialize)]
struct Chunk {
    index: Option<u64>,
    content: Option<Vec<Piece>>,
    content_block: Option<Piece>,
    delta: Option<Piece>,
    /// In `message_start`.
    message: Option<Box<Chunk>>,
    stop_reason: Option<String>,
    usage: Option<Usage>,
}

/// A block of the answer, or a delta to one or to the message.
#[derive(Deserialize)]
struct Piece {
    #[serde(rename = "type")]
    kind: Option<String>,
    text: Option<String>,
    thinking: Option<String>,
    signature: Option<String>,
    data: Option<String>,
    id: Option<String>,
    name: Option<String>,
    #[serde(default, alias = "partial_json")]
    input: Value,
    stop_reason: Option<String>,
}

#[derive(Deserialize)]
struct Usage {
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

impl Event for Chunk {
    fn add_to(self, reply: &mut Reply) -> Result<()> {
        if let Some(message) = self.message {
            message.add_to(reply)?;
        }
        for piece in self.content.into_iter().flatten().chain(self.content_block).chain(self.delta) {
            add_thinking(&piece, reply);
            reply.text.extend(piece.text);
            reply.stop(piece.stop_reason);
            if matches!(piece.kind.as_deref(), Some("tool_use" | "input_json_delta")) {
                reply.add_call(CallPiece {
                    index: self.index,
                    id: piece.id,
                    name: piece.name,
                    arguments: piece.input,
                    ..CallPiece::default()
                });
            }
        }
        if let Some(usage) = self.usage {
            reply.count_tokens(usage.input_tokens, usage.output_tokens);
        }
        reply.stop(self.stop_reason);
        Ok(())
    }
}

fn add_thinking(piece: &Piece, reply: &mut Reply) {
    let (place, blocks) = (reply.block_count(), &mut reply.reasoning.blocks);
    let (thinking, signature) =
        (piece.thinking.as_deref().unwrap_or_default(), piece.signature.as_deref().unwrap_or_default());
    let (key, more) = match piece.kind.as_deref() {
        Some("thinking") => {
            return blocks.push((place, json!({"type": "thinking", "thinking": thinking, "signature": signature})));
        }
        Some("redacted_thinking") => {
            return blocks.push((place, json!({"type": "redacted_thinking", "data": piece.data})));
        }
        Some("thinking_delta") => ("thinking", thinking),
        Some("signature_delta") => ("signature", signature),
        _ => return,
    };
    if let Some(Value::String(text)) = blocks.last_mut().and_then(|(_, block)| block.get_mut(key)) {
        *text += more;
    }
}
