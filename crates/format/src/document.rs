//! Reads JSON and YAML as people save them, and writes them strictly.

use std::borrow::Cow;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Problem;

pub const MAX_BYTES: usize = 8 << 20;
pub const MAX_DEPTH: usize = 64;

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark. The mark is left out.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if !is_malformed {
        return Ok(text);
    }
    let line = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().split('\n').count();
    Err(Problem::new(format!("the text is not {}", encoding.name()), "Save it as UTF-8.").at_line(line as u32))
}

/// The text with each line break as a line feed, whichever system saved it.
pub fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Parses JSON, or else YAML, which also covers JSON with trailing commas or single quotes.
pub fn parse(bytes: &[u8]) -> Result<Value, Problem> {
    if bytes.len() > MAX_BYTES {
        return Err(Problem::new(format!("is over the limit of {} MB", MAX_BYTES >> 20), "Make it smaller."));
    }
    let text = decode(bytes)?;
    let text = unfenced(&text);
    let value = if text.trim_start().starts_with(['{', '[']) || text.trim_start().starts_with("//") {
        serde_json::from_str(text).or_else(|error| {
            // YAML would read a `//` comment or a missing comma as part of a value, so it gets only the harmless slips.
            let message = error.to_string();
            let commented =
                text.lines().any(|line| line.trim_start().starts_with("//") || line.trim_start().starts_with("/*"));
            let slip =
                !commented && (message.starts_with("trailing comma") || message.starts_with("key must be a string"));
            if message.starts_with("recursion limit") {
                return Err(too_deep());
            }
            let what = message.split(" at line ").next().unwrap_or_default();
            slip.then(|| parse_yaml(text).ok()).flatten().ok_or_else(|| {
                Problem::new(format!("not valid JSON: {what} (column {})", error.column()), "Mend the syntax there.")
                    .at_line(error.line() as u32)
            })
        })?
    } else {
        parse_yaml(text)?
    };
    check_depth(&value)?;
    Ok(value)
}

/// Models wrap what they write in a Markdown fence, even where none belongs.
pub fn unfenced(text: &str) -> &str {
    let inside = || Some(text.trim().strip_prefix("```")?.strip_suffix("```")?.split_once('\n')?.1);
    inside().unwrap_or(text)
}

pub(crate) fn parse_yaml(text: &str) -> Result<Value, Problem> {
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let problem = match error.budget_breach() {
            Some(serde_saphyr::budget::BudgetBreach::Depth { .. }) => too_deep(),
            Some(_) => Problem::new(
                "is over the limit on values in a YAML file, counting each that an alias repeats",
                "Make it smaller, or write it as JSON.",
            ),
            None => Problem::new(
                format!("not valid YAML: {error}"),
                "Mend the syntax there; quote text that holds `: ` or ` #`.",
            ),
        };
        error.location().map_or(problem.clone(), |location| problem.at_line(location.line() as u32))
    })
}

fn too_deep() -> Problem {
    Problem::new(format!("is nested deeper than {MAX_DEPTH} levels"), "Flatten it.")
}

pub fn check_depth(value: &Value) -> Result<(), Problem> {
    fn within(value: &Value, left: usize) -> bool {
        match value {
            Value::Array(items) => left > 0 && items.iter().all(|item| within(item, left - 1)),
            Value::Object(items) => left > 0 && items.values().all(|item| within(item, left - 1)),
            _ => true,
        }
    }
    if within(value, MAX_DEPTH) { Ok(()) } else { Err(too_deep()) }
}

/// YAML that reads back as exactly `value`. Falls back on JSON, which is YAML too.
pub fn to_yaml(value: &Value) -> String {
    let exact = |text: &String| parse_yaml(text).is_ok_and(|back| back == *value);
    let plain = serde_saphyr::to_string_with_options(value, serde_saphyr::ser_options! { folded_wrap_chars: 4096 });
    plain.ok().filter(exact).unwrap_or_else(|| format!("{value:#}\n"))
}

/// The word that a unit variant is written as.
pub fn word(variant: &impl Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|value| value.as_str().map(str::to_owned)).unwrap_or_default()
}

/// At most `limit` characters of `text`, with an ellipsis where it was cut.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A string as it is, and any other value as JSON.
pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A value as a short piece of a sentence.
pub fn brief(value: &Value) -> String {
    clip(&value.to_string(), 200)
}

/// Two values briefly. If they are too long for that, the first parts that differ, and the path to those.
pub fn first_difference(one: &Value, other: &Value) -> (String, String, String) {
    let within = |step: String, one, other| {
        let (path, one, other) = first_difference(one, other);
        (step + &path, one, other)
    };
    let differ = |one, other| !crate::same_json(one, other);
    let inner = match (one, other) {
        _ if [one, other].iter().all(|side| !brief(side).ends_with('…')) => None,
        (Value::Object(a), Value::Object(b)) => a
            .keys()
            .chain(b.keys())
            .find(|key| differ(&one[key], &other[key]))
            .map(|key| within(format!(".{key}"), &one[key], &other[key])),
        (Value::Array(a), Value::Array(b)) => (0..a.len().max(b.len()))
            .find(|at| differ(&one[at], &other[at]))
            .map(|at| within(format!("[{at}]"), &one[at], &other[at])),
        (Value::String(a), Value::String(b)) => {
            let from = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count().saturating_sub(30);
            let rest = |text: &str| brief(&text.chars().skip(from).take(300).collect::<String>().into());
            Some((format!("[{from}:]"), rest(a), rest(b)))
        }
        _ => None,
    };
    inner.unwrap_or_else(|| (String::new(), brief(one), brief(other)))
}

pub fn typed<T: DeserializeOwned>(value: Value) -> Result<T, Problem> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let field =
            error.path().iter().map(|segment| segment.to_string().trim_matches(['[', ']']).to_owned()).collect();
        let plainer = [
            ("f64", "a number"),
            ("u16", "a whole number"),
            ("u32", "a whole number"),
            ("u64", "a whole number"),
            ("a nonzero u32", "a whole number above 0"),
            ("a sequence", "a list"),
        ];
        let message = clip(&error.into_inner().to_string(), 400).replace("unknown variant", "unknown value");
        let message = plainer.iter().fold(message, |text, (rust, plain)| {
            text.replace(&format!("expected {rust}"), &format!("expected {plain}"))
        });
        // A `Problem` that passed through serde brings its own fix.
        let (message, fix) = message.split_once(". ").unwrap_or((&message, "Give it the form that is expected."));
        Problem { field, ..Problem::new(message, fix) }
    })
}
