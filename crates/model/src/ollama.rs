//! Ollama's own chat API, which unlike its copy of OpenAI's can set the size of the context.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toolcrib_format::{Dialect, Message, ReasoningField, Role};

use crate::openai::Call;
use crate::reply::{Event, Reply};
use crate::{Client, Completion, Prompt, Result, arguments_of, image_parts, with_images_from_user};

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    messages: Vec<Turn>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tools: Option<Value>,
    options: Options,
    stream: bool,
}

#[derive(Serialize)]
struct Options {
    num_predict: u32,
    /// Ollama silently drops the start of a prompt that is longer than its context, which is small unless asked for.
    /// It is the same in each request, since another size would load the model anew.
    num_ctx: u32,
}

#[derive(Serialize)]
#[serde(tag = "role", rename_all = "snake_case")]
enum Turn {
    System {
        content: String,
    },
    User {
        content: String,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        images: Vec<String>,
    },
    Assistant {
        content: String,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        tool_calls: Vec<Call>,
        #[serde(skip_serializing_if = "Option::is_none")]
        thinking: Option<String>,
    },
    Tool {
        content: String,
        tool_name: Option<String>,
    },
}

fn turn(message: Message) -> Turn {
    let content = message.text;
    if message.role == Role::Assistant {
        Turn::Assistant {
            content,
            thinking: message.reasoning.text_in(Some(ReasoningField::Thinking)),
            tool_calls: message.calls.iter().map(|call| Call::new(call, arguments_of(call))).collect(),
        }
    } else if message.answers.is_some() {
        Turn::Tool { content, tool_name: message.tool }
    } else {
        Turn::User { content, images: message.images.iter().map(|image| image_parts(image).1.to_owned()).collect() }
    }
}

pub(crate) async fn complete(client: &Client, prompt: &Prompt<'_>) -> Result<Completion> {
    let request = client.post_with_bearer(&format!("{}/api/chat", client.base_url("http://localhost:11434")))?;
    let system = (!prompt.system.is_empty()).then(|| Turn::System { content: prompt.system.to_owned() });
    let body = Body {
        model: &client.model,
        messages: system.into_iter().chain(with_images_from_user(prompt.messages).into_iter().map(turn)).collect(),
        tools: (!prompt.tools.is_empty()).then(|| Dialect::Openai.write(prompt.tools)),
        options: Options {
            num_predict: client.answer_tokens(prompt),
            num_ctx: client.context_tokens.saturating_add(client.max_tokens),
        },
        stream: prompt.on_text.is_some(),
    };
    client.exchange::<Chunk>(&request, json!(body), prompt).await
}

#[derive(Deserialize)]
struct Chunk {
    message: Option<Answer>,
    #[serde(default)]
    done: bool,
    done_reason: Option<String>,
    prompt_eval_count: Option<u64>,
    eval_count: Option<u64>,
}

#[derive(Deserialize)]
struct Answer {
    content: Option<String>,
    thinking: Option<String>,
    tool_calls: Option<Vec<Call>>,
}

impl Event for Chunk {
    fn add_to(self, reply: &mut Reply) -> Result<()> {
        if let Some(answer) = self.message {
            reply.text.extend(answer.content);
            if let Some(text) = answer.thinking {
                reply.reasoning.text += &text;
                reply.reasoning.field = Some(ReasoningField::Thinking);
            }
            for call in answer.tool_calls.into_iter().flatten() {
                reply.add_call(call.into());
            }
        }
        reply.count_tokens(self.prompt_eval_count, self.eval_count);
        reply.stop(self.done_reason.or_else(|| self.done.then(|| "stop".to_owned())));
        Ok(())
    }
}
