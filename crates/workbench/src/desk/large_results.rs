//! Results that would flood a model's context. It gets the beginning, and the rest is kept in memory for it alone.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::{Value, json};
use toolcrib_format::document::{as_text, clip};
use toolcrib_format::{CallError, RunId, codes};

use super::waiting::Connection;
use crate::AgentDesk;

/// The most text that a model gets in one answer.
pub const LARGEST_ANSWER: usize = 50_000;
const BEGINNING: usize = 6000;
/// Quoted as JSON, this much text stays within an answer. Of one with many control characters, a part is as long as the beginning.
const PART: usize = 24_000;
const KEPT_FOR: Duration = Duration::from_secs(15 * 60);
const KEPT_BYTES: usize = 128 << 20;
const SHAPE_DEPTH: usize = 3;
const SHAPE_KEYS: usize = 12;

#[derive(Default)]
pub(crate) struct LargeResults {
    /// Oldest first.
    kept: Mutex<VecDeque<Kept>>,
    /// Counts down from 0, for the ids of calls that have no run.
    last_id: AtomicI64,
}

struct Kept {
    id: i64,
    connection: Connection,
    caller: String,
    text: String,
    at: Instant,
}

impl LargeResults {
    fn forget_old(&self) {
        self.kept.lock().retain(|kept| kept.at.elapsed() < KEPT_FOR);
    }

    fn keep(&self, new: Kept) {
        self.forget_old();
        let kept = &mut *self.kept.lock();
        kept.retain(|old| old.id != new.id);
        let mut bytes = new.text.len() + kept.iter().map(|old| old.text.len()).sum::<usize>();
        while bytes > KEPT_BYTES
            && let Some(oldest) = kept.pop_front()
        {
            bytes -= oldest.text.len();
        }
        kept.push_back(new);
    }
}

/// The types, lengths and keys of a value. A list is shown by its first item.
fn shape(value: &Value, depth: usize) -> Value {
    match value {
        Value::Array(items) if depth == 0 || items.is_empty() => format!("array of {}", items.len()).into(),
        Value::Array(items) => json!({"array_of": items.len(), "first": shape(&items[0], depth - 1)}),
        Value::Object(fields) if depth == 0 => format!("object with {} keys", fields.len()).into(),
        Value::Object(fields) => {
            let shown = fields.iter().take(SHAPE_KEYS).map(|(key, field)| (clip(key, 60), shape(field, depth - 1)));
            let more = fields.len().saturating_sub(SHAPE_KEYS);
            shown.chain((more > 0).then(|| ("…".to_owned(), format!("{more} more keys").into()))).collect()
        }
        Value::String(text) if text.len() > 200 => format!("string of {} bytes", text.len()).into(),
        Value::String(_) => "string".into(),
        Value::Number(_) => "number".into(),
        Value::Bool(_) => "boolean".into(),
        Value::Null => "null".into(),
    }
}

fn rest(id: i64, offset: usize) -> Value {
    json!({"tool": "get_run", "arguments": {"id": id, "offset": offset}})
}

impl AgentDesk {
    /// The beginning of a result, its shape, and the call that gives the rest.
    pub fn beginning_of(&self, run: Option<RunId>, result: &Value) -> Value {
        let results = self.0.large_results();
        let id = run.map_or_else(|| results.last_id.fetch_sub(1, Relaxed) - 1, |run| run.0);
        let text = as_text(result);
        let end = text.floor_char_boundary(BEGINNING);
        let mut shapes = (0..=SHAPE_DEPTH).rev().map(|depth| shape(result, depth));
        let cut = json!({
            "note": "This result is too large to show whole. To filter or count it, call its tool from run_code.",
            "bytes": text.len(),
            "shape": shapes.find(|shape| shape.to_string().len() < 3000),
            "beginning": text[..end],
            "rest": rest(id, end),
        });
        let (connection, caller) = (self.0.connection.clone(), self.0.library().actor().to_string());
        results.keep(Kept { id, connection, caller, text, at: Instant::now() });
        cut
    }

    /// A call's whole result as a model gets it, if it is too large to get as it is.
    pub fn cut_down(&self, run: Option<RunId>, whole: &Value) -> Option<Value> {
        let size = |value: &Value| value.to_string().len();
        let fields = whole.as_object().filter(|_| size(whole) > LARGEST_ANSWER)?;
        let mut cut: Value =
            fields.iter().filter(|(key, _)| *key != "result").map(|(key, value)| (key, value.clone())).collect();
        let logs = whole["logs"].as_str().unwrap_or_default();
        if logs.len() > BEGINNING {
            cut["logs"] = format!("…{}", &logs[logs.floor_char_boundary(logs.len() - BEGINNING)..]).into();
        }
        if size(&cut) > LARGEST_ANSWER / 2 {
            return Some(json!({"status": whole["status"], "cut": self.beginning_of(run, whole)}));
        }
        if size(&cut) + size(&whole["result"]) < LARGEST_ANSWER {
            cut["result"] = whole["result"].clone();
        } else {
            cut["cut"] = self.beginning_of(run, &whole["result"]);
        }
        Some(cut)
    }

    fn with_own_result<T>(&self, id: i64, read: impl FnOnce(&str) -> T) -> Option<T> {
        let (results, caller) = (self.0.large_results(), self.0.library().actor().to_string());
        results.forget_old();
        let kept = results.kept.lock();
        let own =
            kept.iter().find(|kept| kept.id == id && kept.connection == self.0.connection && kept.caller == caller);
        own.map(|kept| read(&kept.text))
    }

    pub(super) fn keeps_result(&self, id: i64) -> bool {
        self.with_own_result(id, |_| ()).is_some()
    }

    /// With no `offset`, what follows the beginning.
    pub(super) fn part_of_result(&self, id: i64, offset: Option<usize>) -> Result<Value, CallError> {
        let part = |text: &str| {
            let start = text.floor_char_boundary(offset.unwrap_or(BEGINNING));
            let mut ends = [PART, BEGINNING].map(|length| text.floor_char_boundary(start + length)).into_iter();
            let end =
                ends.find(|end| json!(text[start..*end]).to_string().len() < LARGEST_ANSWER - 500).unwrap_or(start);
            let rest = (end < text.len()).then(|| rest(id, end));
            json!({"id": id, "offset": start, "bytes": text.len(), "text": text[start..end], "rest": rest})
        };
        self.with_own_result(id, part).ok_or_else(|| {
            CallError::new(codes::INVALID_INPUT, format!("no large result of yours is kept under {id} on this server"))
                .suggest("One is kept for 15 minutes. Call the tool again.")
        })
    }
}
