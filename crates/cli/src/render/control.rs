//! Held calls, and dry runs.

use serde_json::json;
use toolcrib_format::{Ask, Effect, HeldCall};
use toolcrib_library::count;
use toolcrib_runner::CallOutcome;

use super::{effects, section, time, tool};
use crate::output::Report;

/// What a tool with this setting does, after its name.
pub fn asking(ask: Ask) -> String {
    match ask {
        Ask::Off => "does not ask before it changes anything".to_owned(),
        Ask::Always => "asks before it changes anything".to_owned(),
        Ask::Calls(left) => format!("asks before it changes anything, for {}", count(left as usize, "more call")),
    }
}

/// An effect with nothing left out, since a person is to allow exactly this.
fn in_full(effect: &Effect) -> String {
    match effect {
        Effect::Request { method, url, headers, body, .. } => {
            let headers: String = headers.iter().map(|(name, value)| format!("\n{name}: {value}")).collect();
            let body = if body.is_null() { String::new() } else { format!("\n{body}") };
            format!("{method} {url}{headers}{body}")
        }
        Effect::Change { diff: Some(diff), .. } => format!("{effect}\n{diff}"),
        Effect::Create { content, .. } | Effect::Change { content, .. } if !content.folder => match &content.text {
            Some(text) => format!("{effect}\n{text}"),
            None => format!("{effect}, {} bytes", content.size),
        },
        Effect::Connect { sent, .. } => {
            sent.iter().fold(effect.to_string(), |text, message| format!("{text}\n{message}"))
        }
        Effect::Call { tool, args, .. } => format!("calls {tool} {args}"),
        Effect::Knowledge { added, deleted: None, .. } => format!("{effect} {added}"),
        _ => effect.to_string(),
    }
}

pub fn held(call: &HeldCall) -> String {
    let kind = if call.is_trial { "a trial" } else { "a call" };
    let title = format!(
        "{}: {kind} of {}, by {}, waits until {} (run {})",
        call.id,
        call.tool,
        call.caller,
        time(call.expires_at),
        call.run.0
    );
    section(&title, [format!("with {}", call.args)].into_iter().chain(call.effects.iter().map(in_full)))
}

/// The result, with what would have happened.
pub fn dry_run(outcome: &CallOutcome) -> Report {
    let mut report = tool::result(&outcome.result);
    let mut whole = json!(outcome.result);
    (whole["effects"], whole["stopped_before"]) = (json!(outcome.effects), json!(outcome.stopped_before));
    if outcome.stopped_before.is_some() {
        report.text.clear();
    }
    let listed = if outcome.effects.is_empty() { "Nothing.".to_owned() } else { effects::list(&outcome.effects) };
    report.text +=
        &format!("\n{}", section("A real call would do this. Nothing was changed.", listed.lines().map(str::to_owned)));
    Report { json: Some(whole), text: report.text.trim_start_matches('\n').to_owned(), ..report }
}
