//! OpenAI's chat completions, which many other servers speak too.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toolcrib_format::{Dialect, Message, ReasoningField, Role, ToolUse};

use crate::reply::{CallPiece, Event, Reply};
use crate::{Client, Completion, Error, Prompt, Result, arguments_of, image_parts, with_images_from_user};

const DEFAULT_URL: &str = "https://api.openai.com/v1";

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    messages: Vec<Turn>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tools: Option<Value>,
    #[serde(flatten)]
    limit: TokenLimit,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_effort: Option<&'static str>,
    #[serde(flatten)]
    streaming: Option<Streaming>,
}

/// OpenAI's newer models refuse the older name, and many other servers know only that.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum TokenLimit {
    MaxTokens(u32),
    MaxCompletionTokens(u32),
}

#[derive(Serialize)]
struct Streaming {
    stream: bool,
    stream_options: Value,
}

#[derive(Serialize)]
#[serde(tag = "role", rename_all = "snake_case")]
enum Turn {
    System {
        content: String,
    },
    User {
        content: Content,
    },
    Assistant {
        content: String,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        tool_calls: Vec<Call>,
        /// Some servers want their reasoning back with the calls that came of it.
        #[serde(skip_serializing_if = "Option::is_none")]
        reasoning_content: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        reasoning: Option<String>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        reasoning_details: Vec<Value>,
    },
    Tool {
        content: String,
        tool_call_id: String,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Parts(Vec<Part>),
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Part {
    Text { text: String },
    ImageUrl { image_url: ImageUrl },
}

#[derive(Serialize)]
struct ImageUrl {
    url: String,
}

/// A tool call, in both directions. Ollama's has the same form.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename = "function")]
pub(crate) struct Call {
    #[serde(skip_serializing)]
    index: Option<u64>,
    id: Option<String>,
    function: Option<Function>,
    /// Gemini's signature of its thoughts, which it wants back.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    extra_content: Value,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Function {
    name: Option<String>,
    arguments: Value,
}

impl Call {
    pub fn new(call: &ToolUse, arguments: Value) -> Self {
        let function = Function { name: Some(call.name.clone()), arguments };
        Self {
            index: None,
            id: Some(call.id.clone()),
            function: Some(function),
            extra_content: call.extra_content.clone(),
        }
    }
}

impl From<Call> for CallPiece {
    fn from(call: Call) -> Self {
        let Function { name, arguments } = call.function.unwrap_or_default();
        Self { index: call.index, id: call.id, name, arguments, extra_content: call.extra_content }
    }
}

fn turn(message: Message) -> Turn {
    if message.role == Role::Assistant {
        let tool_calls: Vec<_> =
            message.calls.iter().map(|call| Call::new(call, arguments_of(call).to_string().into())).collect();
        let text_in = |field| message.reasoning.text_in(field).filter(|_| !tool_calls.is_empty());
        let (reasoning_content, reasoning) = (text_in(None), text_in(Some(ReasoningField::Reasoning)));
        return Turn::Assistant {
            content: message.text,
            tool_calls,
            reasoning_content,
            reasoning,
            reasoning_details: message.reasoning.details,
        };
    }
    if let Some(tool_call_id) = message.answers {
        return Turn::Tool { content: message.text, tool_call_id };
    }
    if message.images.is_empty() {
        return Turn::User { content: Content::Text(message.text) };
    }
    let mut parts = vec![Part::Text { text: message.text }];
    for (media_type, data) in message.images.iter().map(image_parts) {
        parts.push(Part::ImageUrl { image_url: ImageUrl { url: format!("data:{media_type};base64,{data}") } });
    }
    Turn::User { content: Content::Parts(parts) }
}

pub(crate) async fn complete(client: &Client, prompt: &Prompt<'_>) -> Result<Completion> {
    let base = client.base_url(DEFAULT_URL);
    let request = client.post_with_bearer(&format!("{base}/chat/completions"))?;
    let tokens = client.answer_tokens(prompt);
    let system = (!prompt.system.is_empty()).then(|| Turn::System { content: prompt.system.to_owned() });
    let mut body = Body {
        model: &client.model,
        messages: system.into_iter().chain(with_images_from_user(prompt.messages).into_iter().map(turn)).collect(),
        tools: (!prompt.tools.is_empty()).then(|| Dialect::Openai.write(prompt.tools)),
        limit: if base == DEFAULT_URL {
            TokenLimit::MaxCompletionTokens(tokens)
        } else {
            TokenLimit::MaxTokens(tokens)
        },
        reasoning_effort: None,
        streaming: prompt.on_text.map(|_| Streaming { stream: true, stream_options: json!({"include_usage": true}) }),
    };
    // The reasoning models have two refusals that say how to ask again.
    loop {
        let message = match client.exchange::<Chunk>(&request, json!(body), prompt).await {
            Err(Error::Http(toolcrib_http::Error::Refused { status: 400, message })) => message,
            done => return done,
        };
        let is_about_reasoning = message.contains("reasoning_effort") && body.tools.is_some();
        if is_about_reasoning && body.reasoning_effort.is_some() {
            return Err(Error::ToolsNeedReasoning(message));
        } else if message.contains("max_completion_tokens") && matches!(body.limit, TokenLimit::MaxTokens(_)) {
            body.limit = TokenLimit::MaxCompletionTokens(tokens);
        } else if is_about_reasoning {
            body.reasoning_effort = Some("none");
        } else {
            return Err(toolcrib_http::Error::Refused { status: 400, message }.into());
        }
    }
}

#[derive(Deserialize)]
struct Chunk {
    choices: Option<Vec<Choice>>,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Choice {
    delta: Option<Answer>,
    message: Option<Answer>,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Answer {
    content: Option<String>,
    reasoning_content: Option<String>,
    reasoning: Option<String>,
    reasoning_details: Option<Vec<Value>>,
    refusal: Option<String>,
    tool_calls: Option<Vec<Call>>,
}

#[derive(Deserialize)]
struct Usage {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
}

impl Event for Chunk {
    fn add_to(self, reply: &mut Reply) -> Result<()> {
        if let Some(usage) = self.usage {
            reply.count_tokens(usage.prompt_tokens, usage.completion_tokens);
        }
        let Some(choice) = self.choices.into_iter().flatten().next() else { return Ok(()) };
        let is_streamed = choice.delta.is_some();
        for answer in [choice.delta, choice.message].into_iter().flatten() {
            if answer.refusal.is_some_and(|refusal| !refusal.is_empty()) {
                return Err(Error::Declined);
            }
            reply.text.extend(answer.content);
            match (
                answer.reasoning_content.filter(|text| !text.is_empty()),
                answer.reasoning.filter(|text| !text.is_empty()),
            ) {
                (Some(text), _) => reply.reasoning.text += &text,
                (None, Some(text)) => {
                    reply.reasoning.text += &text;
                    reply.reasoning.field = Some(ReasoningField::Reasoning);
                }
                (None, None) => {}
            }
            let details = &mut reply.reasoning.details;
            for piece in answer.reasoning_details.into_iter().flatten().filter(Value::is_object) {
                if !(is_streamed && details.last_mut().is_some_and(|last| continue_detail(last, &piece))) {
                    details.push(piece);
                }
            }
            for call in answer.tool_calls.into_iter().flatten() {
                reply.add_call(call.into());
            }
        }
        reply.stop(choice.finish_reason);
        Ok(())
    }
}

/// Adds a streamed piece to the entry of `reasoning_details` that it continues, if it does. Its `index` does not tell.
fn continue_detail(entry: &mut Value, piece: &Value) -> bool {
    let is_unset = |value: &Value| value.is_null() || value == "";
    let text_key = match piece["type"].as_str() {
        Some("reasoning.text") => "text",
        Some("reasoning.summary") => "summary",
        _ => return false,
    };
    if entry["type"] != piece["type"] || !is_unset(&entry["signature"]) {
        return false;
    }
    for (key, value) in piece.as_object().into_iter().flatten() {
        match (&mut entry[key], value) {
            (Value::String(text), Value::String(more)) if key == text_key => *text += more,
            (known, _) if is_unset(known) => *known = value.clone(),
            _ => {}
        }
    }
    true
}
