//! A conversation as the model is shown it: each call followed by its result, and short enough to fit.

use serde_json::json;
use toolcrib_format::{Message, Role};
use toolcrib_library::ToolCalling;

/// What the providers charge for an image of the size that `vision_load` gives, roughly.
const IMAGE_TOKENS: usize = 1500;
const SHORTENED: usize = 600;

/// An estimate that errs high for English, since no provider's tokenizer is at hand.
pub(super) fn tokens(text: &str) -> usize {
    text.len().div_ceil(3)
}

/// About `bytes` of it. The end stays too, since warnings and a traceback's last line are there.
pub(super) fn shortened(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    let (head, tail) = (text.floor_char_boundary(bytes / 3 * 2), text.ceil_char_boundary(text.len() - bytes / 3));
    format!("{}\n[{} bytes are left out here, for room.]\n{}", &text[..head], tail - head, &text[tail..])
}

pub(super) fn weight(messages: &[Message]) -> usize {
    let one = |message: &Message| {
        let calls: Vec<_> = message.calls.iter().map(|call| (&call.name, &call.args)).collect();
        8 + tokens(&message.text)
            + if message.reasoning.is_empty() { 0 } else { tokens(&json!(message.reasoning).to_string()) }
            + tokens(&json!(calls).to_string())
            + IMAGE_TOKENS * message.images.len()
    };
    messages.iter().map(one).sum()
}

/// Each message of the person or the loop alone, and each of the model's with its results.
fn exchanges(messages: &[Message]) -> Vec<Vec<Message>> {
    let exchange = |(index, message): (usize, &Message)| {
        let result = |call: &toolcrib_format::ToolUse| {
            let given = messages[index..].iter().find(|other| other.answers.as_ref() == Some(&call.id) && !other.draft);
            given.cloned().unwrap_or_else(|| Message {
                role: Role::Tool,
                text: "The conversation was cut short here. This call may or may not have run.".to_owned(),
                answers: Some(call.id.clone()),
                tool: Some(call.name.clone()),
                failed: true,
                ..Message::default()
            })
        };
        [message.clone()].into_iter().chain(message.calls.iter().map(result)).collect()
    };
    let counts = |message: &Message| {
        let is_empty = message.text.trim().is_empty() && message.calls.is_empty();
        message.role != Role::Tool && !message.draft && !message.failed && !is_empty
    };
    messages.iter().enumerate().filter(|(_, message)| counts(message)).map(exchange).collect()
}

/// Old results are shortened first, then old steps go, then the person's words between their first and their last.
/// The newest results share three quarters of the room.
fn trim(exchanges: &mut [Vec<Message>], room: usize) {
    if let Some([_, results @ ..]) = exchanges.last_mut().map(Vec::as_mut_slice) {
        let (mut left, count) = (room / 4 * 9, results.len());
        let mut by_size: Vec<_> = results.iter_mut().collect();
        by_size.sort_by_key(|result| result.text.len());
        for (done, result) in by_size.into_iter().enumerate() {
            result.text = shortened(&result.text, (left / (count - done)).max(SHORTENED));
            left = left.saturating_sub(result.text.len());
        }
    }
    let (mut total, last) =
        (exchanges.iter().map(|exchange| weight(exchange)).sum::<usize>(), exchanges.len().saturating_sub(1));
    for exchange in &mut exchanges[..last] {
        if total > room {
            total -= weight(exchange);
            exchange[1..]
                .iter_mut()
                .for_each(|result| (result.text, result.images) = (shortened(&result.text, SHORTENED), Vec::new()));
            total += weight(exchange);
        }
    }
    let newest_words = exchanges.iter().rposition(|exchange| exchange[0].role == Role::User);
    let mut dropped = 0;
    for words in [false, true] {
        for (index, exchange) in exchanges.iter_mut().enumerate().take(last).skip(1) {
            if total > room
                && Some(index) != newest_words
                && exchange.first().is_some_and(|first| words || first.role != Role::User)
            {
                total -= weight(&std::mem::take(exchange));
                dropped += 1;
            }
        }
    }
    if dropped > 0 {
        exchanges[0][0].text += &format!("\n\n[{dropped} earlier steps are left out here, for room.]");
    }
}

pub(super) fn for_model(messages: &[Message], calling: ToolCalling, room: usize) -> Vec<Message> {
    let mut exchanges = exchanges(messages);
    trim(&mut exchanges, room);
    let mut shown: Vec<Message> = Vec::new();
    for mut message in exchanges.into_iter().flatten() {
        if calling == ToolCalling::Text {
            if message.answers.take().is_some() {
                message.text =
                    format!("The result of {}:\n{}", message.tool.as_deref().unwrap_or_default(), message.text);
            }
            for call in std::mem::take(&mut message.calls)
                .into_iter()
                .filter(|_| !message.text.contains("tool_name"))
                .collect::<Vec<_>>()
            {
                message.text += &json!({"tool_name": call.name, "tool_args": call.args}).to_string();
            }
        }
        // Some models' templates refuse two turns of the user in a row.
        let is_plain = |message: &Message| message.role != Role::Assistant && message.answers.is_none();
        match shown.last_mut() {
            Some(last) if is_plain(last) && is_plain(&message) => {
                last.text += &format!("\n\n{}", message.text);
                last.images.extend(message.images);
            }
            _ => shown.push(message),
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use toolcrib_format::ToolUse;

    use super::*;

    fn said(text: &str) -> Message {
        Message { text: text.to_owned(), ..Message::default() }
    }

    fn step(id: usize) -> [Message; 2] {
        let calls =
            vec![ToolUse { id: id.to_string(), name: "read".to_owned(), args: json!({}), ..ToolUse::default() }];
        [
            Message { role: Role::Assistant, calls, ..Message::default() },
            Message { role: Role::Tool, answers: Some(id.to_string()), ..said(&"x".repeat(3000)) },
        ]
    }

    #[test]
    fn trimming_keeps_the_task_the_newest_words_and_each_call_with_its_result() {
        let steps = |range: std::ops::Range<usize>| range.flat_map(step).collect::<Vec<_>>();
        let messages = [vec![said("the task")], steps(0..50), vec![said("in French")], steps(50..100)].concat();
        let shown = for_model(&messages, ToolCalling::Native, 3000);
        assert!(
            weight(&shown) <= 3050 && shown[0].text.starts_with("the task") && shown[0].text.ends_with("in French")
        );
        assert!(shown[1..].chunks(2).all(|pair| pair[1].answers.as_ref() == Some(&pair[0].calls[0].id)));
        assert_eq!(shown.last().unwrap().text.len(), 3000);
    }

    #[test]
    fn words_said_during_a_call_follow_its_result_and_a_lost_result_is_named() {
        let ([asked, result], [unanswered, _]) = (step(1), step(2));
        let shown = for_model(&[said("task"), asked, said("hurry"), result, unanswered], ToolCalling::Native, 9000);
        assert_eq!(
            shown.iter().map(|message| message.role).collect::<Vec<_>>(),
            [Role::User, Role::Assistant, Role::Tool, Role::User, Role::Assistant, Role::Tool]
        );
        assert!(shown[5].failed && shown[5].text.contains("cut short"));
    }
}
