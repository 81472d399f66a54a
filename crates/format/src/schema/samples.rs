//! Inputs drawn from a schema and from known calls. The same schema always gives the same inputs.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Validator, alternatives, properties, required, resolve, types};
use crate::document::as_text;

/// Text of the kinds that tools most often get wrong.
const AWKWARD_TEXT: [&str; 14] = [
    "",
    "a",
    " ",
    "Hello, World!",
    "  two  spaces  ",
    "one\ntwo\n\nthree\n",
    "tab\tand\r\nreturn",
    "Ünïcödé café 日本語 🙂",
    "0",
    "-12.5",
    "a,b;c|d",
    "UPPER lower MiXed",
    "it's \"quoted\" <b>&</b>",
    "snake_case-kebab.dot/slash",
];

/// One plain input that fits, with only the required fields.
pub fn sample(schema: &Value) -> Value {
    plain(schema, schema, 0)
}

fn plain(schema: &Value, root: &Value, depth: usize) -> Value {
    let schema = resolve(schema, root);
    let given = [&schema["const"], &schema["examples"][0], &schema["default"], &schema["enum"][0]];
    if let Some(value) = given.into_iter().find(|value| !value.is_null()) {
        return value.clone();
    }
    let count = |key: &str| schema[key].as_u64().unwrap_or(0).min(if depth < 2 { 200 } else { 3 }) as usize;
    let first_alternative = alternatives(schema).next();
    match types(schema).into_iter().find(|kind| *kind != "null") {
        _ if depth > 5 => Value::Null,
        _ if schema.get("type").is_none() && first_alternative.is_some() => {
            plain(first_alternative.unwrap_or_default(), root, depth + 1)
        }
        Some("object") => {
            let names = required(schema).into_iter().chain(first_alternative.map(required).unwrap_or_default());
            Value::Object(
                names
                    .take(200 >> (2 * depth.min(3)))
                    .map(|name| (name.to_owned(), plain(&schema["properties"][name], root, depth + 1)))
                    .collect(),
            )
        }
        Some("array") => vec![plain(&schema["items"], root, depth + 1); count("minItems").max(1)].into(),
        Some("boolean") => true.into(),
        Some("integer" | "number") => {
            let bound = |key: &str| schema[key].as_f64();
            let low = bound("minimum").or(bound("exclusiveMinimum").map(|low| low + 1.0)).unwrap_or(f64::MIN);
            let high = bound("maximum").or(bound("exclusiveMaximum").map(|high| high - 0.5)).unwrap_or(f64::MAX);
            number(3f64.max(low).min(high))
        }
        _ => match schema["format"].as_str() {
            Some("date") => "2024-02-29".into(),
            Some("date-time") => "2024-02-29T12:30:00Z".into(),
            Some("email") => "someone@example.com".into(),
            Some("uri" | "url") => "https://example.com/".into(),
            _ => {
                let length = count("minLength")
                    .max(11)
                    .min(schema["maxLength"].as_u64().map_or(usize::MAX, |most| most as usize));
                "sample text ".chars().cycle().take(length).collect::<String>().into()
            }
        },
    }
}

fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 9e15 { json!(value as i64) } else { json!(value) }
}

/// Takes one from each list in turn, so that a cut-off list still holds some of each.
fn interleave(lists: Vec<Vec<Value>>) -> Vec<Value> {
    let mut lists: Vec<_> = lists.into_iter().map(Vec::into_iter).collect();
    let mut all = Vec::new();
    loop {
        let before = all.len();
        all.extend(lists.iter_mut().filter_map(Iterator::next));
        if all.len() == before {
            return all;
        }
    }
}

/// Small edits of a text that is known to mean something to the tool.
fn edits(text: &str) -> Vec<Value> {
    let digits = |change: fn(u32) -> u32, which: &dyn Fn(usize) -> bool| {
        let mut index = 0;
        let edit = |c: char| {
            index += usize::from(c.is_ascii_digit());
            c.to_digit(10)
                .filter(|_| which(index))
                .and_then(|digit| char::from_digit(change(digit) % 10, 10))
                .unwrap_or(c)
        };
        text.chars().map(edit).collect::<String>()
    };
    let last = text.chars().filter(char::is_ascii_digit).count();
    let lines: Vec<&str> = text.lines().collect();
    let mut edited = vec![
        digits(|digit| digit + 1, &|index| index == last),
        text.to_uppercase(),
        format!(" {} ", text.replace(' ', "  ")),
        text.chars().take(text.chars().count() / 2).collect(),
        format!("{text}\n{text}"),
        format!("{text}x"),
        format!("\n\n{text}"),
        text.replace(',', ", ").replace(';', "; ").replace('=', " = "),
        digits(|digit| digit + 7, &|index| index == 1),
        lines.iter().rev().copied().collect::<Vec<_>>().join("\n"),
        text.to_lowercase(),
        digits(|_| 0, &|index| index == last),
        format!("{text} {text}"),
        text.replace('\n', "\r\n"),
        format!("-{text}"),
        format!("{text}\n").repeat((4000 / (text.len() + 1)).min(300)),
    ];
    edited.retain(|edit| edit != text);
    edited.into_iter().map(Value::from).collect()
}

/// Other values for one place, near `current` and at the schema's edges.
fn variations(schema: &Value, root: &Value, current: &Value, depth: usize) -> Vec<Value> {
    let schema = resolve(schema, root);
    if let Some(options) = schema["enum"].as_array() {
        return options.iter().take(40).cloned().collect();
    }
    match current {
        Value::String(text) => interleave(vec![edits(text), AWKWARD_TEXT.map(Value::from).to_vec()]),
        Value::Bool(_) => vec![true.into(), false.into()],
        Value::Number(current) => {
            let at = current.as_f64().unwrap_or(0.0);
            let edges = ["minimum", "maximum"].map(|key| schema[key].as_f64());
            let near = [0.0, at + 1.0, -at, 1.0, at - 1.0, at + 0.5, at * 10.0, 2.0, -1.0, 2.675, 1000.0];
            edges.into_iter().flatten().chain(near).map(number).collect()
        }
        Value::Array(items) if depth < 3 => {
            let first = items.first().cloned().unwrap_or_else(|| plain(&schema["items"], root, depth));
            let others: Vec<Value> =
                variations(&schema["items"], root, &first, depth + 1).into_iter().take(8).collect();
            let reversed: Vec<Value> = items.iter().rev().cloned().collect();
            let mut found = vec![
                json!([]),
                json!([first]),
                json!(reversed),
                json!([items.clone(), items.clone()].concat()),
                json!(others),
            ];
            found.extend(
                others
                    .iter()
                    .map(|other| json!([std::slice::from_ref(other), items.get(1..).unwrap_or_default()].concat())),
            );
            found
        }
        Value::Object(fields) if depth < 3 => {
            let names = properties(schema)
                .map(|(name, _)| name)
                .chain(fields.keys().filter(|key| schema["properties"].get(key).is_none()));
            let per_field = names.take(20).map(|name| {
                let rules = &schema["properties"][name];
                let value = fields.get(name).cloned().unwrap_or_else(|| plain(rules, root, depth));
                let mut without = fields.clone();
                let changed = without
                    .shift_remove(name)
                    .map_or_else(|| with(current, name, value.clone()), |_| Value::Object(without));
                let varied = variations(rules, root, &value, depth + 1)
                    .into_iter()
                    .take(30)
                    .map(|other| with(current, name, other));
                std::iter::once(changed).chain(varied).collect()
            });
            interleave(per_field.collect())
        }
        _ => Vec::new(),
    }
}

fn with(object: &Value, name: &str, value: Value) -> Value {
    let mut object = object.clone();
    object[name] = value;
    object
}

/// Up to a dozen that are valid and small, from all along the list.
fn starts<'a>(validator: &Validator, seeds: &'a [Value]) -> Vec<&'a Value> {
    let is_usable = |seed: &&Value| seed.to_string().len() < 8000 && validator.arguments((*seed).clone()).is_ok();
    let usable: Vec<&Value> = seeds.iter().filter(is_usable).collect();
    let (first, rest) = usable.split_at(usable.len().min(4));
    first.iter().chain(rest.iter().step_by(rest.len().div_ceil(8).max(1))).copied().collect()
}

fn fresh(validator: &Validator, seeds: &[Value], made: impl Iterator<Item = Value>, limit: usize) -> Vec<Value> {
    let mut seen: HashSet<String> = seeds.iter().map(Value::to_string).collect();
    let made = made.filter(|args| seen.insert(args.to_string()));
    made.filter(|args| validator.arguments(args.clone()).is_ok()).take(limit).collect()
}

/// `current` with `constant` put in one place, for each place that could take it.
fn placements(current: &Value, constant: &Value, depth: usize) -> Vec<Value> {
    match (current, constant) {
        (Value::String(text), _) => {
            let word = as_text(constant);
            vec![json!(word), json!(format!("{text} {word}"))]
        }
        (Value::Number(_), Value::Number(named)) => {
            let at = named.as_f64().unwrap_or(0.0);
            [at, at + 1.0, at - 1.0].map(number).to_vec()
        }
        (Value::Array(items), _) if depth < 3 => {
            let first = items.first().map(|first| placements(first, constant, depth + 1)).unwrap_or_default();
            first.into_iter().map(|other| json!([&[other], &items[1..]].concat())).collect()
        }
        (Value::Object(fields), _) if depth < 3 => {
            let per_field = fields.iter().take(20).map(|(name, value)| {
                placements(value, constant, depth + 1)
                    .into_iter()
                    .take(6)
                    .map(|other| with(current, name, other))
                    .collect()
            });
            interleave(per_field.collect())
        }
        _ => Vec::new(),
    }
}

/// Up to `limit` valid inputs that are not among `seeds`: each a seed that holds one of `constants`.
pub fn inputs_holding(
    schema: &Value,
    validator: &Validator,
    seeds: &[Value],
    constants: &[Value],
    limit: usize,
) -> Vec<Value> {
    let mut starts: Vec<Value> = starts(validator, seeds).into_iter().cloned().collect();
    starts.extend(starts.is_empty().then(|| sample(schema)));
    // A parameter that the seed leaves out is a place too.
    let filled = |seed: &Value, name: &String, rules: &Value| match seed.get(name) {
        Some(_) => seed.clone(),
        None => with(seed, name, plain(rules, schema, 1)),
    };
    let for_constant = |(index, constant): (usize, &Value)| {
        let from_seed = |seed: &Value| {
            let per_parameter = properties(schema).take(20).map(|(name, rules)| {
                let seed = filled(seed, name, rules);
                placements(&seed[name], constant, 1).into_iter().map(|other| with(&seed, name, other)).collect()
            });
            interleave(per_parameter.collect())
        };
        starts.iter().cycle().skip(index).take(starts.len().min(2)).flat_map(from_seed).collect()
    };
    let made = interleave(constants.iter().take(limit).enumerate().map(for_constant).collect());
    fresh(validator, seeds, made.into_iter(), limit)
}

/// Up to `limit` valid inputs that are not among `seeds`: each a seed with one thing changed.
pub fn varied_inputs(schema: &Value, validator: &Validator, seeds: &[Value], limit: usize) -> Vec<Value> {
    let fallback = [sample(schema)];
    let mut starts = starts(validator, seeds);
    let mut lists = Vec::new();
    if starts.is_empty() {
        starts.extend(&fallback);
        lists.push(fallback.to_vec());
    }
    for (index, seed) in starts.iter().enumerate() {
        // Each seed starts elsewhere in its list, so that together they cover more kinds of change.
        let mut varied = variations(schema, schema, seed, 0);
        let turn = varied.len() * index / starts.len();
        varied.rotate_left(turn);
        lists.push(varied);
        // One argument of each other seed: values that mean something, in a new combination.
        let borrowed = starts.iter().filter_map(|other| other.as_object()).flatten();
        lists.push(borrowed.skip(index).step_by(3).map(|(name, value)| with(seed, name, value.clone())).collect());
    }
    fresh(validator, seeds, interleave(lists).into_iter(), limit)
}

/// Inputs that a caller could get wrong, each with the parameter that it is about: a required one left out, or one of another type.
pub fn invalid_inputs(schema: &Value, valid: &Value) -> Vec<(String, Value)> {
    let mut found = Vec::new();
    for (name, rules) in properties(schema) {
        let mut without = valid.clone();
        if required(schema).contains(&name.as_str()) && rules.get("default").is_none() {
            without.as_object_mut().map(|fields| fields.shift_remove(name));
            found.push((name.clone(), without));
        }
        let allowed = types(resolve(rules, schema));
        let others = [
            ("object", json!({"wrong": "type"})),
            ("string", json!("text")),
            ("array", json!([])),
            ("boolean", json!(true)),
            ("number", json!(0.5)),
        ];
        let wrong = others.into_iter().find(|(kind, _)| !allowed.contains(kind)).map_or(Value::Null, |(_, one)| one);
        found.push((name.clone(), with(valid, name, wrong)));
    }
    found
}
