//! Gathers a provider's answer, which comes whole or as a stream of events.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use toolcrib_format::document::brief;
use toolcrib_format::{Reasoning, ToolUse, forgiving};

use crate::{Completion, Error, Result};

/// A provider's whole answer, or one piece of its stream.
pub(crate) trait Event: DeserializeOwned {
    fn add_to(self, reply: &mut Reply) -> Result<()>;
}

#[derive(Default)]
pub(crate) struct Reply {
    pub text: String,
    pub reasoning: Reasoning,
    calls: Vec<PartialCall>,
    stop_reason: Option<String>,
    tokens_read: u64,
    tokens_written: u64,
    /// Lines that were no event, in case the server answered with one indented document after all.
    other_lines: Vec<u8>,
}

/// A tool call, or a piece of one.
#[derive(Default)]
pub(crate) struct CallPiece {
    /// Its place in the stream.
    pub index: Option<u64>,
    pub id: Option<String>,
    pub name: Option<String>,
    /// All of them as an object, or a piece of their text.
    pub arguments: Value,
    pub extra_content: Value,
}

#[derive(Default)]
struct PartialCall {
    index: Option<u64>,
    call: ToolUse,
    arguments_text: String,
}

impl PartialCall {
    fn finish(self) -> ToolUse {
        let Self { mut call, arguments_text: text, .. } = self;
        if !text.trim().is_empty() {
            call.args = forgiving::value(&text).unwrap_or(text.into());
        } else if call.args.is_null() {
            call.args = json!({});
        }
        call
    }
}

impl Reply {
    pub fn add_call(&mut self, piece: CallPiece) {
        let id = piece.id.filter(|id| !id.is_empty());
        let name = piece.name.filter(|name| !name.is_empty());
        // Gemini gives each of several calls the same index, and other servers give each piece of one call its own id.
        let continues =
            |call: &ToolUse| call.name.is_empty() || name.is_none() || id.as_ref().is_none_or(|id| *id == call.id);
        let begun = self.calls.iter().rposition(|begun| piece.index.is_some() && begun.index == piece.index);
        let at = begun.filter(|&at| continues(&self.calls[at].call)).unwrap_or_else(|| {
            self.calls.push(PartialCall { index: piece.index, ..PartialCall::default() });
            self.calls.len() - 1
        });
        let PartialCall { call, arguments_text, .. } = &mut self.calls[at];
        if let Some(id) = id {
            call.id = id;
        }
        if let Some(name) = name {
            call.name = name;
        }
        if piece.extra_content.is_object() {
            call.extra_content = piece.extra_content;
        }
        match piece.arguments {
            Value::String(text) => arguments_text.push_str(&text),
            Value::Null => {}
            whole => call.args = whole,
        }
    }

    /// How many blocks the text and the calls so far will be when they are sent back.
    pub fn block_count(&self) -> usize {
        usize::from(!self.text.trim().is_empty()) + self.calls.len()
    }

    pub fn stop(&mut self, reason: Option<String>) {
        if reason.is_some() {
            self.stop_reason = reason;
        }
    }

    /// Notes the counts so far, which a stream may repeat.
    pub fn count_tokens(&mut self, read: Option<u64>, written: Option<u64>) {
        self.tokens_read = self.tokens_read.max(read.unwrap_or(0));
        self.tokens_written = self.tokens_written.max(written.unwrap_or(0));
    }

    fn read_event<E: Event>(&mut self, event: Value) -> Result<()> {
        match &event["error"] {
            Value::Null => E::deserialize(event)?.add_to(self),
            error => Err(Error::Failed(error["message"].as_str().map_or_else(|| brief(error), str::to_owned))),
        }
    }

    /// Reads the whole lines, and leaves the rest.
    pub fn read_lines<E: Event>(&mut self, bytes: &mut Vec<u8>) -> Result<()> {
        let whole = bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |last| last + 1);
        for line in bytes.drain(..whole).as_slice().split(|byte| *byte == b'\n') {
            match serde_json::from_slice::<Value>(line.strip_prefix(b"data:").unwrap_or(line)) {
                Ok(event) if event.is_object() && !line.starts_with(b" ") => self.read_event::<E>(event)?,
                _ => self.other_lines.extend(line),
            }
        }
        Ok(())
    }

    pub fn finish<E: Event>(mut self, rest: &[u8], streamed: bool) -> Result<Completion> {
        match serde_json::from_slice::<Value>(&[&self.other_lines, rest].concat()) {
            Ok(document) => self.read_event::<E>(document)?,
            Err(_) if streamed => {
                self.read_lines::<E>(&mut [rest, b"\n"].concat())?;
                if self.stop_reason.is_none() {
                    return Err(Error::BrokeOff);
                }
            }
            Err(error) => return Err(Error::NotJson(error)),
        }
        let cut_off = match self.stop_reason.as_deref() {
            Some("refusal" | "content_filter") => return Err(Error::Declined),
            reason => matches!(reason, Some("length" | "max_tokens" | "model_context_window_exceeded")),
        };
        self.calls.sort_by_key(|partial| partial.index);
        Ok(Completion {
            text: self.text,
            reasoning: self.reasoning,
            calls: self.calls.into_iter().map(PartialCall::finish).collect(),
            cut_off,
            tokens: self.tokens_read.saturating_add(self.tokens_written),
        })
    }
}
