//! The `toolcrib` command: the shell's form of the module that the other runtimes import.

use serde_json::Value;
use toolcrib_format::document::clip;
use toolcrib_format::{CallError, codes};

use crate::capabilities::{knowledge, model, state, tools};
use crate::host::Host;
use crate::{KnowledgeRequest, ModelRequest};

/// A status that nothing else gives, so that the script's own failures are not taken for this command's.
pub(super) const FAILURE_STATUS: i32 = 70;
const USAGE: &str = "toolcrib progress FRACTION [TEXT] | log TEXT | warn TEXT | error CODE TEXT [SUGGESTION] | call \
    NAME [JSON] | state get KEY [DEFAULT] | state set KEY VALUE | state delete KEY | state keys | knowledge \
    search COLLECTION QUERY | knowledge add COLLECTION TEXT | model PROMPT";

fn line(value: Value) -> String {
    match value {
        Value::String(text) => text + "\n",
        other => format!("{other}\n"),
    }
}

/// The error that `toolcrib error` ends the script with, if that is the command.
pub(super) fn raised_error(words: &[&str]) -> Option<CallError> {
    let ["error", code, message, suggestion @ ..] = words else { return None };
    let suggestion = suggestion.first().map(|text| clip(text, 2000));
    Some(CallError { suggestion, ..CallError::new(&clip(code, 64), clip(message, 4000)) })
}

/// Answers with what the command prints.
fn own_key(key: &str, value: &str) -> state::Request {
    state::Request { shared: false, key: key.to_owned(), value: value.into() }
}

pub(super) async fn run(host: &Host, words: &[&str]) -> Result<String, CallError> {
    match words {
        ["progress", fraction, text @ ..] => host.progress(fraction.parse().ok(), &text.join(" ")),
        ["log", text @ ..] => host.journal.output((text.join(" ") + "\n").as_bytes())?,
        ["warn", text @ ..] => host.journal.warn(&text.join(" ")),
        ["call", name, args @ ..] if args.len() < 2 => {
            let args = serde_json::from_str(args.first().unwrap_or(&"{}")).map_err(|error| {
                CallError::new(codes::INVALID_INPUT, format!("the arguments are not JSON: {error}"))
            })?;
            let called = tools::call(host, name, args).await?;
            return called.error.map_or(Ok(line(called.result)), Err);
        }
        ["state", "get", key, default @ ..] => {
            let found = state::get(host, own_key(key, "")).await?;
            return Ok(line(found.get("value").cloned().unwrap_or(default.concat().into())));
        }
        ["knowledge", "search", collection, query] => {
            let query = (*query).to_owned();
            let request = KnowledgeRequest::Search { query, limit: None, kind: None, source_path: None, tag: None };
            return knowledge::answer(host, collection, request).await.map(line);
        }
        ["knowledge", "add", collection, text] => {
            let content = (*text).to_owned();
            let request = KnowledgeRequest::Add {
                content,
                kind: None,
                source_path: None,
                tags: Vec::new(),
                chunk_size: None,
                overlap: None,
            };
            return knowledge::answer(host, collection, request).await.map(line);
        }
        ["model", prompt] => {
            let request = ModelRequest { prompt: (*prompt).to_owned(), system: None, max_tokens: None, images: None };
            return model::ask(host, request).await.map(line);
        }
        ["state", "set", key, value] => state::write(host, own_key(key, value), false)?,
        ["state", "delete", key] => {
            state::write(host, state::Request { value: Value::Null, ..own_key(key, "") }, true)?
        }
        ["state", "keys"] => {
            let keys = state::keys(host, state::Request::default())?;
            return Ok(keys.as_array().into_iter().flatten().cloned().map(line).collect());
        }
        _ => return Err(crate::failed(format!("usage: {USAGE}"))),
    }
    Ok(String::new())
}
