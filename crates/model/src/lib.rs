//! Clients for language models, in the dialects of OpenAI, Anthropic and Ollama.

mod anthropic;
mod ollama;
mod openai;
mod reply;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toolcrib_format::{Message, Reasoning, Role, ToolUse};
use toolcrib_http::{self as http, Method, RequestBuilder};
use ts_rs::TS;

use crate::reply::{Event, Reply};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Http(#[from] http::Error),
    /// The model calls tools at this address only while it does not reason, and it must reason.
    #[error("{0}")]
    ToolsNeedReasoning(String),
    #[error("the model failed: {0}")]
    Failed(String),
    #[error("the model declined to answer")]
    Declined,
    #[error("the model's answer broke off before its end")]
    BrokeOff,
    #[error("the model did not answer with JSON: {0}")]
    NotJson(#[source] serde_json::Error),
    #[error("the model's answer is not in its provider's form: {0}")]
    WrongForm(#[from] serde_json::Error),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ModelProvider {
    #[default]
    None,
    /// Or any server that speaks its API.
    Openai,
    Anthropic,
    Ollama,
}

/// One model at one address.
pub struct Client {
    pub provider: ModelProvider,
    /// Empty for the provider's own.
    pub url: String,
    pub model: String,
    pub key: Option<String>,
    pub timeout: Duration,
    /// The most that one answer may have.
    pub max_tokens: u32,
    /// The most that one prompt has.
    pub context_tokens: u32,
}

/// What a model is asked.
#[derive(Clone, Copy, Default)]
pub struct Prompt<'a> {
    pub system: &'a str,
    pub messages: &'a [Message],
    /// MCP definitions.
    pub tools: &'a [Value],
    pub max_tokens: Option<u32>,
    /// Hears the text so far, and so asks for a stream.
    pub on_text: Option<&'a (dyn Fn(&str) + Sync)>,
}

/// What a model answered.
#[derive(Default)]
pub struct Completion {
    pub text: String,
    pub reasoning: Reasoning,
    pub calls: Vec<ToolUse>,
    /// It ran into the limit of tokens.
    pub cut_off: bool,
    /// Read and written, if the provider says.
    pub tokens: u64,
}

impl Client {
    /// Earlier reasoning is sent back. If the provider refuses that, as Anthropic does once what came before it has
    /// changed, it is asked again with none.
    pub async fn complete(&self, prompt: &Prompt<'_>) -> Result<Completion> {
        let restart = prompt.messages.iter().rposition(|message| message.reasoning.restarts).unwrap_or(0);
        let messages = without_reasoning_before(restart, prompt.messages);
        let first = self.complete_once(&Prompt { messages: &messages, ..*prompt }).await;
        let is_refused = matches!(first, Err(Error::Http(http::Error::Refused { status: 400, .. })));
        if !is_refused || messages.iter().all(|message| message.reasoning.is_empty()) {
            return first;
        }
        let messages = without_reasoning_before(messages.len(), &messages);
        let Ok(mut second) = self.complete_once(&Prompt { messages: &messages, ..*prompt }).await else { return first };
        second.reasoning.restarts = true;
        Ok(second)
    }

    async fn complete_once(&self, prompt: &Prompt<'_>) -> Result<Completion> {
        match self.provider {
            ModelProvider::Anthropic => anthropic::complete(self, prompt).await,
            ModelProvider::Ollama => ollama::complete(self, prompt).await,
            ModelProvider::Openai | ModelProvider::None => openai::complete(self, prompt).await,
        }
    }

    fn base_url<'a>(&'a self, default: &'a str) -> &'a str {
        if self.url.is_empty() { default } else { self.url.trim_end_matches('/') }
    }

    fn answer_tokens(&self, prompt: &Prompt) -> u32 {
        prompt.max_tokens.map_or(self.max_tokens, |asked| asked.clamp(1, self.max_tokens))
    }

    fn post_with_bearer(&self, url: &str) -> Result<RequestBuilder> {
        let request = http::request(Method::POST, url)?;
        Ok(match &self.key {
            Some(key) => request.bearer_auth(key),
            None => request,
        })
    }

    /// Sends a body, and reads the answer as the provider's events `E`.
    async fn exchange<E: Event>(
        &self,
        request: &RequestBuilder,
        body: Value,
        prompt: &Prompt<'_>,
    ) -> Result<Completion> {
        let mut response = http::send("the model", request, Some(&body), self.timeout).await?;
        let mut reply = Reply::default();
        let mut unread = Vec::new();
        while response.read(&mut unread).await? {
            if let Some(on_text) = prompt.on_text {
                reply.read_lines::<E>(&mut unread)?;
                on_text(&reply.text);
            }
        }
        reply.finish::<E>(&unread, prompt.on_text.is_some())
    }
}

/// A call's arguments. Those that could not be read are kept as their text, which no provider takes back.
fn arguments_of(call: &ToolUse) -> Value {
    if call.args.is_object() { call.args.clone() } else { json!({}) }
}

/// An image's media type and its base64, from its MCP block.
fn image_parts(image: &Value) -> (&str, &str) {
    (image["mimeType"].as_str().unwrap_or_default(), image["data"].as_str().unwrap_or_default())
}

/// The same conversation for a provider that takes no image from a tool: those follow the tools' answers, as the user's.
fn with_images_from_user(messages: &[Message]) -> Vec<Message> {
    let mut written = Vec::new();
    let mut images = Vec::new();
    for (index, message) in messages.iter().enumerate() {
        let mut message = message.clone();
        if message.answers.is_some() {
            images.append(&mut message.images);
        }
        written.push(message);
        if !images.is_empty() && messages.get(index + 1).is_none_or(|next| next.answers.is_none()) {
            let text = "The images that the tools gave.".to_owned();
            written.push(Message { role: Role::User, text, images: std::mem::take(&mut images), ..Message::default() });
        }
    }
    written
}

fn without_reasoning_before(end: usize, messages: &[Message]) -> Vec<Message> {
    let mut messages = messages.to_vec();
    messages[..end].iter_mut().for_each(|message| message.reasoning = Reasoning::default());
    messages
}
