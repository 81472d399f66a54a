//! What calls do, and how that differs between versions.

use serde_json::{Value, json};
use toolcrib_format::document::{brief, clip, first_difference};
use toolcrib_format::{CallEffects, ChangedEffects, Effect, InputSource};

const LISTED: usize = 12;
const DIFF_LINES: usize = 8;

fn indented(text: &str) -> String {
    format!("  {}", text.replace('\n', "\n  "))
}

/// An effect with what it sends or writes.
fn detailed(effect: &Effect) -> String {
    let value = |value: &Value| clip(&value.to_string(), 400);
    match effect {
        Effect::Request { body: Value::Null, .. } | Effect::State { deleted: true, .. } => effect.to_string(),
        Effect::Request { body: sent, .. } | Effect::State { value: sent, .. } | Effect::Model { prompt: sent } => {
            format!("{effect} {}", value(sent))
        }
        Effect::Create { content, .. } | Effect::Change { content, diff: None, .. } if !content.folder => {
            match &content.text {
                Some(text) => format!("{effect} {}", value(&text.as_str().into())),
                None => format!("{effect}, {} bytes", content.size),
            }
        }
        Effect::Change { diff: Some(diff), .. } => {
            let changed = diff.lines().filter(|line| line.starts_with(['+', '-']));
            let lines: String = changed.take(DIFF_LINES).map(|line| format!("\n  {}", clip(line, 200))).collect();
            format!("{effect}{lines}")
        }
        Effect::Call { effects, .. } if !effects.is_empty() => format!("{effect}\n{}", indented(&list(effects))),
        _ => effect.to_string(),
    }
}

/// One effect to a line.
pub fn list(effects: &[Effect]) -> String {
    let mut lines: Vec<String> = effects.iter().take(LISTED).map(detailed).collect();
    if effects.len() > LISTED {
        lines.push(format!("and {} more; --json lists them", effects.len() - LISTED));
    }
    lines.join("\n")
}

/// A call, its answer, and what it did.
pub fn call(call: &CallEffects) -> String {
    let whose = if call.is_request { " (the agent's own call)" } else { "" };
    let mut text = format!("{} {}{whose} gives {}", call.function, brief(&call.args), brief(&call.answer));
    if !call.effects.is_empty() {
        text += &format!("\n{}", list(&call.effects));
    }
    if let Some(needed) = &call.missing_fixture {
        text += &format!("\nstops at {needed}, which no fixture stands in for");
    }
    text
}

pub fn changed(call: &ChangedEffects) -> String {
    let whose = if call.source == InputSource::Recorded { " (a real call, replayed)" } else { "" };
    let mut lines = vec![format!("{} {}{whose}", call.function, brief(&call.args))];
    if call.differences.is_empty() {
        lines.push(format!("was\n{}\nnow\n{}", indented(&list(&call.before)), indented(&list(&call.after))));
    }
    for difference in call.differences.iter().take(LISTED) {
        match (difference.before.map(|at| &call.before[at]), difference.after.map(|at| &call.after[at])) {
            (Some(before), Some(after)) if before.to_string() == after.to_string() => {
                lines.push(after.to_string());
                for field in &difference.fields {
                    let (place, was, now) = first_difference(&json!(before)[field], &json!(after)[field]);
                    lines.push(format!("  {field}{place} was {was}\n  {field}{place} now {now}"));
                }
            }
            (Some(before), Some(after)) => lines.push(format!("was {}\nnow {}", detailed(before), detailed(after))),
            (None, Some(after)) => lines.push(format!("now also {}", detailed(after))),
            (Some(before), None) => lines.push(format!("no longer {}", detailed(before))),
            (None, None) => {}
        }
    }
    if call.differences.len() > LISTED {
        lines.push(format!("and {} more; --json lists them", call.differences.len() - LISTED));
    }
    lines.join("\n")
}
