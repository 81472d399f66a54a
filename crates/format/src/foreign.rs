//! Function definitions as OpenAI, Anthropic, Gemini and MCP write them. Each becomes a spec that needs code.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::document::clip;
use crate::front_matter::MAX_DESCRIPTION;
use crate::schema::{Validator, each_subschema};
use crate::{Digest, Problem, SkillName, Spec};

const LISTS: [&str; 5] = ["tools", "functions", "functionDeclarations", "function_declarations", "result"];
const SCHEMAS: [&str; 4] = ["parameters", "input_schema", "inputSchema", "parametersJsonSchema"];
/// Fields that only a spec has.
const SPEC_FIELDS: [&str; 14] = [
    "code",
    "implementation",
    "examples",
    "tests",
    "permissions",
    "template",
    "expression",
    "rationale",
    "files",
    "dependencies",
    "libraries",
    "limits",
    "use_cases",
    "agent",
];

/// A spec, and what was changed to make it one.
pub struct Adapted {
    pub spec: Spec,
    pub warnings: Vec<String>,
}

/// The single tools in a document, out of whichever lists and wrappers hold them.
pub fn items(document: Value) -> Vec<Value> {
    match document {
        Value::Array(list) => list.into_iter().flat_map(items).collect(),
        Value::Object(mut fields) if !SCHEMAS.iter().any(|key| fields.contains_key(*key)) => {
            let holds_tools = |key: &&str| fields.get(*key).is_some_and(|inner| inner.is_array() || inner.is_object());
            match LISTS.into_iter().chain(["function"]).find(holds_tools) {
                Some(key) => items(fields.remove(key).unwrap_or_default()),
                None => vec![fields.into()],
            }
        }
        other => vec![other],
    }
}

/// Tells a tool from the other JSON and YAML that lies in a repository.
pub fn is_tool(item: &Value) -> bool {
    item["name"].is_string() && (SCHEMAS.iter().any(|key| item[key].is_object()) || item["code"].is_string())
}

/// Enough for what lies among tools, or in a file that was named.
pub fn may_be_tool(item: &Value) -> bool {
    item.get("name").is_some() || SCHEMAS.iter().any(|key| item[key].is_object())
}

fn is_spec(item: &Value) -> bool {
    SPEC_FIELDS.iter().any(|key| item.get(key).is_some()) && !SCHEMAS[1..].iter().any(|key| item.get(key).is_some())
}

/// Gives each definition of one import a name of its own, whatever their order within a second import.
#[derive(Default)]
pub struct Names(HashMap<SkillName, usize>);

fn plain_name(item: &Value) -> Option<SkillName> {
    let name = SkillName::lenient(item["name"].as_str()?)?;
    let starts_well = name.as_str().starts_with(char::is_alphabetic);
    name.clone().unreserved().ok().filter(|_| starts_well).or_else(|| SkillName::lenient(&format!("tool-{name}")))
}

impl Names {
    pub fn of<'a>(items: impl IntoIterator<Item = &'a Value>) -> Self {
        let distinct: HashMap<String, &Value> =
            items.into_iter().filter(|item| !is_spec(item)).map(|item| (item.to_string(), item)).collect();
        let mut counts = HashMap::new();
        distinct.into_values().filter_map(plain_name).for_each(|name| *counts.entry(name).or_default() += 1);
        Self(counts)
    }

    fn name_for(&self, item: &Value) -> Option<String> {
        let name = plain_name(item)?;
        let snake = name.as_str().replace('-', "_");
        Some(match self.0.get(&name) {
            Some(2..) => {
                let start = snake[..snake.len().min(57)].trim_end_matches('_');
                format!("{start}_{}", &Digest::of(item.to_string().as_bytes()).as_str()[..6])
            }
            _ => snake,
        })
    }

    /// A spec is taken as it is. A file may hold many tools, so an error names its own.
    pub fn adapt(&self, item: &Value) -> Result<Adapted, Problem> {
        let adapted = match is_spec(item) {
            true => Spec::from_value(item.clone()).map(|spec| Adapted { spec, warnings: Vec::new() }),
            false => self.adapt_definition(item),
        };
        adapted.map_err(|problem| match item["name"].as_str() {
            Some(name) => {
                Problem { message: format!("{} (in the tool {})", problem.message, clip(name, 100)), ..problem }
            }
            None => problem,
        })
    }

    fn adapt_definition(&self, item: &Value) -> Result<Adapted, Problem> {
        let name = self.name_for(item).ok_or_else(|| {
            Problem::new("is missing, or has no ASCII letter or digit", "Give the function a name.").under("name")
        })?;
        let (written, mut warnings) = (item["name"].as_str().unwrap_or_default(), Vec::new());
        warnings.extend((written != name).then(|| format!("{} is named {name} here", clip(written, 100))));
        let parameters = SCHEMAS.iter().map(|key| &item[key]).find(|schema| !schema.is_null());
        let mut spec = json!({
            "name": name,
            "description": description(item, written, &mut warnings),
            "parameters": usable_schema(parameters.unwrap_or(&json!({})), &mut warnings),
        });
        spec["returns"] =
            [&item["outputSchema"], &item["returns"]].into_iter().find(|own| own.is_object()).cloned().into();
        Ok(Adapted { spec: Spec::from_value(spec)?, warnings })
    }
}

/// A description of a length that a skill may have.
pub(crate) fn description(item: &Value, name: &str, warnings: &mut Vec<String>) -> String {
    let text = [&item["description"], &item["title"]]
        .into_iter()
        .filter_map(Value::as_str)
        .map(str::trim)
        .find(|text| !text.is_empty());
    match text {
        Some(text) if text.chars().count() <= MAX_DESCRIPTION => text.to_owned(),
        Some(text) => {
            warnings.push(format!("its description was cut to {MAX_DESCRIPTION} characters"));
            clip(text, MAX_DESCRIPTION - 1)
        }
        None => {
            warnings.push("it has no description".to_owned());
            clip(name, 100)
        }
    }
}

/// Mends what people and providers write into a schema and JSON Schema does not allow.
pub(crate) fn usable_schema(written: &Value, warnings: &mut Vec<String>) -> Value {
    let mut schema = written.clone();
    mend(&mut schema, warnings);
    if schema.get("properties").is_some_and(Value::is_object) && schema.get("type").is_none() {
        schema["type"] = "object".into();
    }
    schema
}

/// A number or a truth value that was written as text, or the other way round, as the type `kind` wants it.
fn retyped(value: &Value, kind: &str) -> Option<Value> {
    match (value, kind) {
        (Value::String(text), "integer" | "int" | "number" | "float") => text.trim().parse().ok().map(Value::Number),
        (Value::String(text), "boolean" | "bool") => text.trim().to_lowercase().parse().ok().map(Value::Bool),
        (Value::Number(_) | Value::Bool(_), "string" | "str") => Some(Value::String(value.to_string())),
        _ => None,
    }
}

fn mend(schema: &mut Value, warnings: &mut Vec<String>) {
    each_subschema(schema, &mut |_, inner| mend(inner, warnings));
    let Value::Object(rules) = schema else { return };
    // Gemini writes types in capitals.
    if let Some(Value::String(kind)) = rules.get_mut("type") {
        kind.make_ascii_lowercase();
    }
    let kind = rules.get("type").and_then(Value::as_str).unwrap_or_default().to_owned();
    for (key, written) in rules.iter_mut() {
        let values = match (key.as_str(), written) {
            ("enum", Value::Array(choices)) => choices.as_mut_slice(),
            ("default", default) => std::slice::from_mut(default),
            _ => continue,
        };
        for value in values {
            if let Some(fitting) = retyped(value, &kind) {
                *value = fitting;
            }
        }
    }
    if rules.get("nullable") == Some(&true.into())
        && let Some(kind @ Value::String(_)) = rules.get_mut("type")
    {
        *kind = json!([kind, "null"]);
    }
    // Draft 4 and OpenAPI 3.0 say with a truth value that a bound is exclusive.
    for (exclusive, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        if let Some(is_exclusive) = rules.get(exclusive).and_then(Value::as_bool) {
            rules.shift_remove(exclusive);
            if is_exclusive && let Some(limit) = rules.shift_remove(bound) {
                rules.insert(exclusive.to_owned(), limit);
            }
        }
    }
    rules.retain(|key, value| key != "$schema" || !value.as_str().is_some_and(|draft| draft.contains("draft-04")));
    if let Some(pattern) = rules.get("pattern").filter(|pattern| Validator::new(&json!({"pattern": pattern})).is_err())
    {
        warnings
            .push(format!("the pattern {} cannot be checked here, and was left out", crate::document::brief(pattern)));
        rules.shift_remove("pattern");
    }
    let is_unusable = |patterns: &Value| Validator::new(&json!({"patternProperties": patterns})).is_err();
    if rules.get("patternProperties").is_some_and(is_unusable) {
        warnings.push("its patternProperties cannot be checked here, and were left out".to_owned());
        rules.retain(|key, _| key != "patternProperties" && key != "additionalProperties");
    }
    // PHP writes an empty map as an empty list.
    rules.retain(|key, value| key != "properties" || *value != json!([]) && !value.is_null());
    for (name, property) in rules.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
        let checked = crate::schema::returns(property.clone()).and_then(|rules| Validator::new(&rules));
        let misfits = |value: &Value| checked.as_ref().is_ok_and(|rules| rules.objection(value).is_some());
        // A list's allowed items, written on the list.
        if let Some(choices) =
            property["enum"].as_array().filter(|all| property["items"].is_object() && all.iter().all(misfits)).cloned()
            && let Some(fields) = property.as_object_mut()
        {
            fields.shift_remove("enum");
            fields["items"]["enum"] = choices.into();
        }
        let checked = crate::schema::returns(property.clone()).and_then(|rules| Validator::new(&rules));
        let misfits =
            |value: &&Value| !value.is_null() && checked.as_ref().is_ok_and(|rules| rules.objection(value).is_some());
        if let Some(default) = property.get("default").filter(misfits) {
            warnings.push(format!(
                "the default of {name}, {}, does not fit it and was left out",
                crate::document::brief(default)
            ));
            property.as_object_mut().map(|fields| fields.shift_remove("default"));
        }
    }
}
