//! MCP definitions, rewritten as each provider takes them.

use serde::Deserialize;
use serde_json::{Map, Value, json};
use ts_rs::TS;

use crate::schema::{properties, required, resolve, type_words, types};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    Openai,
    Anthropic,
    Gemini,
    Mcp,
    /// Text, for a model with no tool calling of its own.
    Prompt,
}

/// Gemini refuses references, so they are written out, to this depth.
const GEMINI_DEPTH: usize = 6;
const GEMINI_KEYWORDS: [&str; 9] =
    ["description", "minimum", "maximum", "minItems", "maxItems", "minLength", "maxLength", "pattern", "default"];

impl Dialect {
    /// A list, or for a prompt its text.
    pub fn write(self, definitions: &[Value]) -> Value {
        let each = |write: fn(&Value, &Value, &Value) -> Value| {
            definitions.iter().map(|own| write(&own["name"], &own["description"], &own["inputSchema"])).collect()
        };
        match self {
            Self::Mcp => definitions.into(),
            Self::Openai => each(|name, description, schema| {
                json!({
                    "type": "function",
                    "function": {"name": name, "description": description, "parameters": schema},
                })
            }),
            Self::Anthropic => each(
                |name, description, schema| json!({"name": name, "description": description, "input_schema": schema}),
            ),
            Self::Gemini => each(|name, description, schema| {
                let mut declaration = json!({"name": name, "description": description});
                if properties(schema).next().is_some() {
                    let written = for_gemini(schema, schema, GEMINI_DEPTH);
                    match has_open_object(&written) {
                        true => declaration["parametersJsonSchema"] = schema.clone(),
                        false => declaration["parameters"] = written,
                    }
                }
                declaration
            }),
            Self::Prompt => prompt(definitions).into(),
        }
    }
}

/// Gemini refuses an object with no properties in `parameters`.
fn has_open_object(rules: &Value) -> bool {
    let mut inner = properties(rules)
        .map(|(_, own)| own)
        .chain(rules.get("items"))
        .chain(rules["anyOf"].as_array().into_iter().flatten());
    rules["type"] == "object" && rules.get("properties").is_none() || inner.any(has_open_object)
}

/// The part of OpenAPI's schemas that Gemini takes. It drops some rules, and a value of any type becomes a string.
fn for_gemini(written: &Value, root: &Value, depth: usize) -> Value {
    let schema = resolve(written, root);
    let options = ["anyOf", "oneOf"].iter().filter_map(|key| schema[key].as_array()).flatten();
    let options: Vec<&Value> = options.filter(|option| option["type"] != "null").collect();
    let kinds = types(schema);
    let mut rules = match options[..] {
        [only] if depth > 0 => for_gemini(only, root, depth - 1),
        [_, _, ..] if depth > 0 && schema.get("type").is_none() => {
            json!({"anyOf": options.iter().map(|option| for_gemini(option, root, depth - 1)).collect::<Value>()})
        }
        _ => match Vec::from_iter(kinds.iter().filter(|kind| **kind != "null"))[..] {
            [] => json!({"type": if schema.get("properties").is_some() { "object" } else { "string" }}),
            ref several @ [_, _, ..] if depth > 0 => {
                let only = |kind| {
                    for_gemini(
                        &json!({"type": kind, "items": schema["items"], "properties": schema["properties"]}),
                        root,
                        depth - 1,
                    )
                };
                json!({"anyOf": several.iter().map(only).collect::<Value>()})
            }
            [first, ..] => json!({"type": first}),
        },
    };
    for key in GEMINI_KEYWORDS {
        if let Some(value) = written.get(key).or(schema.get(key)).filter(|value| !value.is_null()) {
            rules[key] = value.clone();
        }
    }
    if kinds.contains(&"null") {
        rules["nullable"] = true.into();
    }
    if schema["enum"].as_array().is_some_and(|choices| choices.iter().all(Value::is_string)) {
        rules["enum"] = schema["enum"].clone();
    }
    if rules["type"] == "array" && rules.get("items").is_none() {
        rules["items"] =
            if depth == 0 { json!({"type": "string"}) } else { for_gemini(&schema["items"], root, depth - 1) };
    }
    let inner: Map<String, Value> = properties(schema)
        .filter(|_| depth > 0 && rules["type"] == "object")
        .map(|(name, own)| (name.clone(), for_gemini(own, root, depth - 1)))
        .collect();
    if !inner.is_empty() {
        rules["required"] = required(schema).into_iter().filter(|name| inner.contains_key(*name)).collect();
        rules["properties"] = inner.into();
    }
    rules
}

fn prompt(definitions: &[Value]) -> String {
    let mut text = "# Tools\n\nTo use a tool, answer with one JSON object and nothing after it:\n\n\
                    {\"tool_name\": \"NAME\", \"tool_args\": {\"ARGUMENT\": \"VALUE\"}}\n"
        .to_owned();
    for definition in definitions {
        let (schema, word) = (&definition["inputSchema"], |key: &str| definition[key].as_str().unwrap_or_default());
        text += &format!("\n## {}\n\n{}\n", word("name"), word("description"));
        for (index, (name, rules)) in properties(schema).enumerate() {
            let mut facts = vec![type_words(rules)];
            facts.extend(required(schema).contains(&name.as_str()).then(|| "required".to_owned()));
            for (key, label) in
                [("enum", "one of"), ("default", "default"), ("items", "items"), ("properties", "fields")]
            {
                facts.extend(
                    rules.get(key).filter(|value| **value != json!({})).map(|value| format!("{label} {value}")),
                );
            }
            let about = rules["description"].as_str().map(|about| format!(": {}", about.replace('\n', " ")));
            text += &format!(
                "{}- {name} ({}){}\n",
                if index == 0 { "\n" } else { "" },
                facts.join(", "),
                about.unwrap_or_default()
            );
        }
    }
    text
}

#[test]
fn gemini_is_told_of_each_type_and_gets_json_schema_for_an_open_object() {
    let written = |rules: Value| {
        let schema = json!({"type": "object", "properties": {"a": rules}});
        (Dialect::Gemini.write(&[json!({"inputSchema": schema})])[0].take(), schema)
    };
    let shown = |rules| written(rules).0["parameters"]["properties"]["a"].take();
    assert_eq!(
        shown(json!({"type": ["integer", "string"]})),
        json!({"anyOf": [{"type": "integer"}, {"type": "string"}]})
    );
    assert_eq!(shown(json!({"properties": {"x": {"type": "number"}}}))["type"], "object");
    let (declaration, schema) = written(json!({"type": "array", "items": {"type": "object"}}));
    assert_eq!((declaration.get("parameters"), &declaration["parametersJsonSchema"]), (None, &schema));
}
