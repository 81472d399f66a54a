//! JSON Schemas of parameters and results: read, enforce, make portable, compare, and draw inputs from.

mod compatibility;
mod portable;
mod read;
mod samples;
mod validate;

pub use compatibility::{Differences, differences};
pub use portable::{client_objections, portable};
pub use read::{parameters, returns};
pub use samples::{inputs_holding, invalid_inputs, sample, varied_inputs};
use serde_json::Value;
pub use validate::{Validator, unquote};

pub fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

pub fn required(schema: &Value) -> Vec<&str> {
    schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}

/// The types that a schema names, itself or in its alternatives. None means any.
pub fn types(schema: &Value) -> Vec<&str> {
    match &schema["type"] {
        Value::String(one) => vec![one],
        Value::Array(many) => many.iter().filter_map(Value::as_str).collect(),
        _ => {
            let options: Vec<_> = alternatives(schema).map(types).collect();
            if options.iter().any(Vec::is_empty) { Vec::new() } else { options.concat() }
        }
    }
}

fn alternatives(schema: &Value) -> impl Iterator<Item = &Value> {
    ["anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten()
}

pub fn type_words(schema: &Value) -> String {
    let types = types(schema);
    if types.is_empty() { "any value".to_owned() } else { types.join(" or ") }
}

/// Follows a local `$ref`, once.
pub(crate) fn resolve<'a>(schema: &'a Value, root: &'a Value) -> &'a Value {
    schema["$ref"].as_str().and_then(|target| root.pointer(target.strip_prefix('#')?)).unwrap_or(schema)
}

/// Calls `visit` on each schema directly within `schema`, with the keyword that holds it.
pub(crate) fn each_subschema(schema: &mut Value, visit: &mut impl FnMut(&str, &mut Value)) {
    for (key, value) in schema.as_object_mut().into_iter().flatten() {
        match (key.as_str(), value) {
            ("properties" | "patternProperties" | "$defs" | "definitions" | "dependentSchemas", Value::Object(map)) => {
                map.values_mut().for_each(|inner| visit(key, inner));
            }
            ("anyOf" | "allOf" | "oneOf" | "prefixItems" | "items", Value::Array(list)) => {
                list.iter_mut().for_each(|inner| visit(key, inner))
            }
            (
                "items" | "additionalProperties" | "not" | "if" | "then" | "else" | "contains" | "propertyNames",
                inner,
            ) => visit(key, inner),
            _ => {}
        }
    }
}

/// An argument whose schema says `integer`, which JSON Schema lets a caller write as `3.0`.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
pub struct Integer(f64);

impl Integer {
    pub fn get(self) -> i64 {
        self.0 as i64
    }
}
