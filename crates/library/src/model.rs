//! The language model that the settings name. No secret's value comes back from it.

use std::time::Duration;

use toolcrib_format::Message;
use toolcrib_model::{Client, Completion, ModelProvider, Prompt};

use crate::{Error, ErrorCode, Library, Result};

pub struct LanguageModel<'a>(&'a Library);

impl Library {
    pub fn model(&self) -> LanguageModel<'_> {
        LanguageModel(self)
    }
}

impl LanguageModel<'_> {
    pub fn is_configured(&self) -> bool {
        self.require().is_ok()
    }

    /// Fails if no model is configured.
    pub fn require(&self) -> Result<()> {
        if self.0.config()?.model_provider == ModelProvider::None {
            return Err(
                Error::new(ErrorCode::Unavailable, "no model is configured").hint("Set model_provider and model_name.")
            );
        }
        Ok(())
    }

    fn client(&self) -> Result<Client> {
        self.require()?;
        let config = self.0.config()?;
        Ok(Client {
            provider: config.model_provider,
            url: config.model_url.clone(),
            model: config.model_name.clone(),
            key: self.0.named_secret(&config.model_secret)?,
            timeout: Duration::from_secs(config.model_timeout_s.get().into()),
            max_tokens: config.model_max_tokens.get(),
            context_tokens: config.agent_context_tokens.get(),
        })
    }

    /// Asks for text, with no tools. An empty answer is an error.
    pub async fn ask(&self, system: &str, messages: &[Message], max_tokens: Option<u32>) -> Result<Completion> {
        let completion = self.complete(Prompt { system, messages, max_tokens, ..Prompt::default() }).await?;
        if completion.text.trim().is_empty() && !completion.cut_off {
            return Err(Error::new(ErrorCode::Unavailable, "the model's answer holds no text"));
        }
        Ok(completion)
    }

    pub async fn complete(&self, prompt: Prompt<'_>) -> Result<Completion> {
        let client = self.client()?;
        let secrets = self.0.secret_values()?;
        let on_masked_text = |text: &str| {
            if let Some(on_text) = prompt.on_text {
                on_text(&secrets.masked(text.to_owned()));
            }
        };
        let on_text = prompt.on_text.is_some().then_some(&on_masked_text as _);
        match client.complete(&Prompt { on_text, ..prompt }).await {
            Ok(completion) => Ok(Completion {
                text: secrets.masked(completion.text),
                reasoning: secrets.masked(completion.reasoning),
                calls: secrets.masked(completion.calls),
                ..completion
            }),
            Err(failure) => {
                let error = Error::new(ErrorCode::Unavailable, secrets.masked(failure.to_string()));
                let needs_text_calls = matches!(failure, toolcrib_model::Error::ToolsNeedReasoning(_));
                Err(if needs_text_calls { error.hint("Set agent_tool_calling to text for this model.") } else { error })
            }
        }
    }
}
