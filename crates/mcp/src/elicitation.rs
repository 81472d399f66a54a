//! Puts a held call to the person in the client's chat, and passes on their answer.

use rmcp::model::{ClientResult, InputRequiredResult, ServerRequest};
use rmcp::service::PeerRequestOptions;
use rmcp::{Peer, RoleServer};
use serde_json::{Value, json};
use toolcrib_format::document::clip;
use toolcrib_format::invisible::revealed;
use toolcrib_format::{Effect, HeldAnswer, HeldCall};
use toolcrib_workbench::{AgentDesk, ChatAnswers};

/// The first revision in which a server sends no request, but answers that it needs input.
pub(crate) const INPUT_REQUIRED_SINCE: &str = "2026-07-28";
const KEY: &str = "held";
const LONGEST_MESSAGE: usize = 6000;

fn described(effect: &Effect) -> String {
    let detail = match effect {
        Effect::Request { headers, body, .. } => {
            let headers = headers.iter().map(|(name, value)| format!("\n{name}: {value}")).collect::<String>();
            if body.is_null() { headers } else { format!("{headers}\n{body}") }
        }
        Effect::Change { diff: Some(diff), .. } => format!("\n{diff}"),
        Effect::Create { content, .. } | Effect::Change { content, .. } => {
            content.text.as_ref().map_or(String::new(), |text| format!("\n{text}"))
        }
        Effect::Connect { sent, .. } => sent.iter().map(|message| format!("\n{message}")).collect(),
        Effect::Call { args: value, .. } | Effect::Knowledge { added: value, .. } => format!("\n{value}"),
        _ => String::new(),
    };
    // What the tool wrote cannot pass for another effect.
    format!("- {effect}{}", detail.trim_end()).replace('\n', "\n    ")
}

/// The request that asks about a call. A client may accept a form that requires nothing by itself,
/// so this one requires the answer.
fn request(call: &HeldCall) -> Value {
    let effects = revealed(&call.effects.iter().map(described).collect::<Vec<_>>().join("\n"));
    let rest = if effects.len() > LONGEST_MESSAGE {
        "\n\nThat is not all of it. Toolcrib's window shows the rest."
    } else {
        ""
    };
    let answer = json!({
        "type": "string",
        "title": "Your answer",
        "description": "always also stops Toolcrib from asking about this tool.",
        "enum": ["deny", "allow", "always"],
    });
    json!({
        "method": "elicitation/create",
        "params": {
            "mode": "form",
            "message": format!("{} is about to do this:\n\n{}{rest}", call.tool, clip(&effects, LONGEST_MESSAGE)),
            "requestedSchema": {
                "type": "object",
                "properties": {"answer": answer, "reason": {"type": "string", "title": "If you deny it, why"}},
                "required": ["answer"],
            },
        },
    })
}

/// A form that was dismissed, or accepted with no answer, leaves the call waiting.
fn pass_on(chat: &ChatAnswers, desk: &AgentDesk, id: i64, result: &Value) {
    let answer = match result["action"].as_str() {
        Some("accept") => serde_json::from_value(result["content"].clone()).ok(),
        Some("decline") => Some(HeldAnswer::Deny { reason: String::new() }),
        _ => None,
    };
    if let Some(Err(error)) = answer.map(|answer| chat.answer(desk, id, answer)) {
        tracing::info!("an answer in the chat was not taken: {error}");
    }
}

/// For the revisions in which the server asks. The form is withdrawn if the call is answered elsewhere.
pub(crate) async fn ask(chat: ChatAnswers, desk: AgentDesk, peer: Peer<RoleServer>, id: i64) -> Option<()> {
    let mut changes = desk.changes();
    let request: ServerRequest = serde_json::from_value(request(&chat.question(&desk, id)?)).ok()?;
    let mut sent = peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await.ok()?;
    loop {
        tokio::select! {
            result = &mut sent.rx => {
                let result: ClientResult = result.ok()?.ok()?;
                pass_on(&chat, &desk, id, &json!(result));
                return Some(());
            }
            _ = changes.recv() => {
                if chat.question(&desk, id).is_none() {
                    return sent.cancel(Some("the call no longer waits".to_owned())).await.ok();
                }
            }
        }
    }
}

/// For the others: the answer that has the client ask, and send its request again.
pub(crate) fn input_required(chat: &ChatAnswers, desk: &AgentDesk, id: i64) -> Option<InputRequiredResult> {
    let requests = json!({KEY: request(&chat.question(desk, id)?)});
    serde_json::from_value(
        json!({"resultType": "input_required", "inputRequests": requests, "requestState": id.to_string()}),
    )
    .ok()
}

/// Takes the answer that came with such a second request.
pub(crate) fn take_input(chat: &ChatAnswers, desk: &AgentDesk, state: Option<&str>, responses: &Value) {
    if let Some(id) = state.and_then(|state| state.parse().ok()) {
        pass_on(chat, desk, id, &responses[KEY]);
    }
}
