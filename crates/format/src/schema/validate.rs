//! Holds arguments and results to their schemas, with errors that a model can act on.

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use serde_json::{Map, Value};

use super::{properties, required, resolve, type_words, types};
use crate::document::{brief, clip};
use crate::{CallError, Problem, codes, document, nearest};

#[derive(Debug)]
pub struct Validator {
    schema: Value,
    compiled: jsonschema::Validator,
}

fn path_of(error: &ValidationError) -> Vec<String> {
    error.instance_path().as_str().split('/').skip(1).map(|part| part.replace("~1", "/").replace("~0", "~")).collect()
}

/// Reads each argument that is the JSON text of an array or an object, where its schema takes that and no string.
pub fn unquote(args: &mut Value, schema: &Value) {
    for (name, rules) in properties(schema) {
        let Some(value) = args.get_mut(name).filter(|value| value.is_string()) else { continue };
        let alternatives = || super::alternatives(rules).map(|option| resolve(option, schema));
        let wanted: Vec<&str> = std::iter::once(resolve(rules, schema)).chain(alternatives()).flat_map(types).collect();
        // An alternative with no type, such as an `enum`, may take a string.
        if types(rules).is_empty() && alternatives().any(|option| types(option).is_empty()) {
            continue;
        }
        let fits = |parsed: &Value| {
            parsed.is_object() && wanted.contains(&"object") || parsed.is_array() && wanted.contains(&"array")
        };
        let text = value.as_str().filter(|_| !wanted.contains(&"string"));
        if let Some(parsed) = text.and_then(|text| serde_json::from_str(text).ok()).filter(fits) {
            *value = parsed;
        }
    }
}

impl Validator {
    pub fn new(schema: &Value) -> Result<Self, Problem> {
        let compiled = jsonschema::validator_for(schema).map_err(|error| Problem {
            field: path_of(&error),
            ..Problem::new(
                format!("not a valid JSON Schema: {}", clip(&error.to_string(), 300)),
                "Mend that keyword; references must stay within the schema.",
            )
        })?;
        Ok(Self { schema: schema.clone(), compiled })
    }

    /// For a function that fills in its own defaults, which may differ from those that its schema shows.
    pub fn without_defaults(mut self) -> Self {
        fn strip(schema: &mut Value) {
            schema.as_object_mut().and_then(|rules| rules.shift_remove("default"));
            super::each_subschema(schema, &mut |_, inner| strip(inner));
        }
        strip(&mut self.schema);
        self
    }

    /// Why a value does not fit, if it does not.
    pub fn objection(&self, value: &Value) -> Option<String> {
        let error = self.compiled.validate(value).err()?;
        let (path, what) = (path_of(&error).join("."), error.masked_with(brief(error.instance())).to_string());
        Some(clip(&if path.is_empty() { what } else { format!("at {path}, {what}") }, 500))
    }

    /// The arguments with their defaults filled in, or the first thing that is wrong with them.
    pub fn arguments(&self, args: Value) -> Result<Map<String, Value>, CallError> {
        let mut args = match args {
            Value::Null => Map::new(),
            Value::Object(args) => args,
            other => {
                return Err(CallError::new(
                    codes::INVALID_INPUT,
                    format!("the arguments must be an object, not {}", brief(&other)),
                ));
            }
        };
        for (name, rules) in properties(&self.schema) {
            // Models often send null for a parameter that they mean to leave out.
            let takes_null = types(rules).is_empty() && rules.get("enum").is_none() || types(rules).contains(&"null");
            if !takes_null && args.get(name).is_some_and(Value::is_null) {
                args.shift_remove(name);
            }
        }
        let mut args = Value::Object(args);
        unquote(&mut args, &self.schema);
        document::check_depth(&args)
            .map_err(|problem| CallError::new(codes::INVALID_INPUT, format!("an argument {}", problem.message)))?;
        complete(&mut args, &self.schema, &self.schema, 0);
        if !self.compiled.is_valid(&args) {
            let first = self
                .compiled
                .iter_errors(&args)
                .take(50)
                .min_by_key(|error| !matches!(error.kind(), Kind::Required { .. }));
            if let Some(error) = first {
                return Err(self.explain(&error, &args));
            }
        }
        let Value::Object(mut args) = args else { unreachable!("completing keeps an object") };
        for (name, rules) in properties(&self.schema).filter(|(_, rules)| rules.get("default") == Some(&Value::Null)) {
            args.entry(name).or_insert(rules["default"].clone());
        }
        Ok(args)
    }

    fn rules_at(&self, path: &[String]) -> &Value {
        path.iter().fold(&self.schema, |schema, key| {
            resolve(schema["properties"].get(key).unwrap_or(&schema["items"]), &self.schema)
        })
    }

    fn explain(&self, error: &ValidationError, args: &Value) -> CallError {
        let mut path = path_of(error);
        let said = clip(&error.masked_with(brief(error.instance())).to_string(), 400);
        let names: Vec<&str> = properties(self.rules_at(&path)).map(|(name, _)| name.as_str()).collect();
        let kind = match error.kind() {
            Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
                let causes = || context.iter().flatten().map(ValidationError::kind);
                causes().find(|kind| !matches!(kind, Kind::Type { .. })).or(causes().next()).unwrap_or(error.kind())
            }
            kind => kind,
        };
        let mut suggestion = None;
        let (code, message) = match kind {
            Kind::Required { property } => {
                let name = property.as_str().unwrap_or_default();
                let strays = args
                    .as_object()
                    .into_iter()
                    .flatten()
                    .map(|(key, _)| key.as_str())
                    .filter(|key| !names.contains(key));
                suggestion =
                    Some(match (nearest(name, strays).first(), required(self.rules_at(&path)).contains(&name)) {
                        (Some(stray), _) => format!("Rename `{stray}` to `{name}`."),
                        (None, true) => format!("Pass `{name}`."),
                        (None, false) => format!("Pass `{name}`, or one of its alternatives."),
                    });
                path.push(name.to_owned());
                (codes::MISSING_PARAMETER, "is required".to_owned())
            }
            Kind::Type { .. } => {
                let expected = type_words(self.rules_at(&path));
                suggestion = Some(format!("Pass a value of type {expected}."));
                (codes::INVALID_TYPE, format!("must be of type {expected}, not {}", brief(error.instance())))
            }
            Kind::AdditionalProperties { unexpected } if !unexpected.is_empty() => {
                suggestion = Some(match nearest(&unexpected[0], names.iter().copied()).first() {
                    Some(near) => format!("Did you mean `{near}`?"),
                    None if names.is_empty() => "Pass no arguments.".to_owned(),
                    None => format!("The parameters are: {}.", names.join(", ")),
                });
                path.push(clip(&unexpected[0], 80));
                (codes::INVALID_INPUT, "is not a parameter".to_owned())
            }
            Kind::Minimum { .. }
            | Kind::Maximum { .. }
            | Kind::ExclusiveMinimum { .. }
            | Kind::ExclusiveMaximum { .. }
            | Kind::MinLength { .. }
            | Kind::MaxLength { .. }
            | Kind::MinItems { .. }
            | Kind::MaxItems { .. } => (codes::OUT_OF_RANGE, format!("is out of range: {said}")),
            _ => (codes::INVALID_INPUT, format!("is not allowed: {said}")),
        };
        let rules = self.rules_at(&path);
        let parameter = (!path.is_empty()).then(|| path.join("."));
        let allowed_range = range_words(rules);
        CallError {
            expected_type: (!types(rules).is_empty()).then(|| type_words(rules)),
            suggestion: suggestion.or_else(|| allowed_range.as_ref().map(|range| format!("Allowed: {range}."))),
            allowed_range,
            parameter: parameter.clone(),
            ..CallError::new(code, format!("`{}` {message}", parameter.as_deref().unwrap_or("arguments")))
        }
    }
}

/// Fills in defaults, and makes `3.0` the integer that JSON Schema says it is.
fn complete(value: &mut Value, schema: &Value, root: &Value, depth: usize) {
    let schema = resolve(schema, root);
    match value {
        Value::Object(fields) if depth < 8 => {
            for (name, rules) in properties(schema) {
                if let Some(default) = rules.get("default").filter(|default| !default.is_null()) {
                    fields.entry(name).or_insert_with(|| default.clone());
                }
                if let Some(field) = fields.get_mut(name) {
                    complete(field, rules, root, depth + 1);
                }
            }
        }
        Value::Array(items) if schema["items"].is_object() => {
            items.iter_mut().for_each(|item| complete(item, &schema["items"], root, depth + 1))
        }
        Value::Number(number) if number.is_f64() && schema["type"] == "integer" => {
            if let Some(whole) = number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < 9e15) {
                *value = (whole as i64).into();
            }
        }
        _ => {}
    }
}

fn range_words(rules: &Value) -> Option<String> {
    if let Some(options) = rules["enum"].as_array() {
        return Some(clip(&format!("one of {}", options.iter().map(brief).collect::<Vec<_>>().join(", ")), 600));
    }
    let bounds =
        [("minimum", "maximum", ""), ("minLength", "maxLength", " characters"), ("minItems", "maxItems", " items")];
    let mut words: Vec<String> = Vec::new();
    words.extend(rules.get("exclusiveMinimum").map(|low| format!("above {low}")));
    words.extend(bounds.iter().filter_map(|(low, high, unit)| match (rules.get(low), rules.get(high)) {
        (Some(low), Some(high)) => Some(format!("{low} to {high}{unit}")),
        (Some(low), None) => Some(format!("at least {low}{unit}")),
        (None, Some(high)) => Some(format!("at most {high}{unit}")),
        (None, None) => None,
    }));
    words.extend(rules.get("exclusiveMaximum").map(|high| format!("below {high}")));
    (!words.is_empty()).then(|| words.join(" and "))
}
