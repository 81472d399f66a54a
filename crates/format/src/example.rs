//! Examples, and the fixtures that stand in for the disk and the network while a tool is unapproved.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::fields::Fields;
use crate::{Problem, Recording};

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[ts(optional_fields)]
pub struct Example {
    pub args: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    /// The call may give fields that `result` does not name.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(optional, as = "Option<bool>")]
    pub partly: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The effects that must happen. With any list here, no other may change anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional, as = "Option<Vec<Value>>")]
    pub effects: Option<Vec<Map<String, Value>>>,
    #[serde(flatten)]
    pub fixtures: Fixtures,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Fixtures {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[ts(optional, as = "Option<BTreeMap<String, FileFixture>>")]
    pub files: BTreeMap<String, FileFixture>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(optional, as = "Option<Vec<HttpFixture>>")]
    pub http: Vec<HttpFixture>,
    /// What the model answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub model: Option<String>,
    /// For each collection, the texts that a search of it finds.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[ts(optional, as = "Option<BTreeMap<String, Vec<String>>>")]
    pub knowledge: BTreeMap<String, Vec<String>>,
    /// A request that no fixture matches gets the nearest one's answer. This is for inputs that were made up.
    #[serde(skip)]
    pub nearest: bool,
    /// A real call's reads, for a replay.
    #[serde(skip)]
    pub recording: Option<Arc<Recording>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(untagged, deny_unknown_fields, expecting = "a file's text, {base64: ...}, or {file: a path in the skill}")]
pub enum FileFixture {
    Text(String),
    Binary {
        base64: String,
    },
    /// One of the skill's own files.
    Bundled {
        file: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct HttpFixture {
    /// With no query, it answers the address with any query.
    pub url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub method: Option<String>,
    #[serde(default = "ok")]
    pub status: u16,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[ts(optional, as = "Option<BTreeMap<String, String>>")]
    pub headers: BTreeMap<String, String>,
    /// Text as it is; anything else as JSON.
    #[serde(alias = "json", alias = "text", skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub body: Option<Value>,
    /// In place of `body`, for one that is not text.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub base64: Option<String>,
    /// It answers one request, and then leaves the address to the fixtures after it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(optional, as = "Option<bool>")]
    pub once: bool,
}

fn ok() -> u16 {
    200
}

impl FileFixture {
    /// As text if it is text.
    pub fn of(bytes: &[u8]) -> Self {
        match std::str::from_utf8(bytes) {
            Ok(text) => Self::Text(text.to_owned()),
            Err(_) => Self::Binary { base64: BASE64_STANDARD.encode(bytes) },
        }
    }

    pub fn bytes(&self, bundle: &crate::Bundle) -> Option<Vec<u8>> {
        match self {
            Self::Text(text) => Some(text.clone().into_bytes()),
            Self::Binary { base64 } => BASE64_STANDARD.decode(base64.split_whitespace().collect::<String>()).ok(),
            Self::Bundled { file } => bundle.get(file).map(<[u8]>::to_vec),
        }
    }
}

impl Fixtures {
    /// The world of a recorded call.
    pub fn replaying(recording: Recording) -> Self {
        Self { http: recording.http.clone(), recording: Some(Arc::new(recording)), ..Self::default() }
    }

    /// All of the examples' fixtures together. Where two name the same thing, the earlier wins.
    pub fn merged<'a>(examples: impl IntoIterator<Item = &'a Example>) -> Self {
        let mut all = Self::default();
        for example in examples {
            for (path, file) in &example.fixtures.files {
                all.files.entry(path.clone()).or_insert_with(|| file.clone());
            }
            all.http.extend(example.fixtures.http.iter().cloned());
            all.model = all.model.or(example.fixtures.model.clone());
            for (collection, texts) in &example.fixtures.knowledge {
                all.knowledge.entry(collection.clone()).or_insert_with(|| texts.clone());
            }
        }
        all
    }
}

impl Example {
    pub(crate) fn read(value: Value) -> Result<Self, Problem> {
        let mut fields = Fields::new(value)?;
        let args = Value::Object(fields.take::<Map<String, Value>>("args")?.unwrap_or_default());
        let (result, error) = (fields.raw("result"), fields.take::<String>("error")?);
        let result = result.filter(|result| error.is_none() || !result.is_null());
        if result.is_some() && error.is_some() {
            return Err(Problem::new("has both `result` and `error`", "Keep the one that the call gives."));
        }
        let partly = fields.take::<bool>("partly")?.unwrap_or_default();
        let effects = fields.take::<Vec<Map<String, Value>>>("effects")?;
        effects.iter().flatten().try_for_each(crate::effect::check_expected)?;
        if partly
            && effects.is_none()
            && result.as_ref().is_none_or(|result| result.as_object().is_some_and(Map::is_empty))
        {
            return Err(Problem::new("has `partly`, and no field in `result`", "Name the fields that must match."));
        }
        fields.map_to_list("http", "url");
        let fixtures = Fixtures {
            files: fields.take("files")?.unwrap_or_default(),
            http: fields.take("http")?.unwrap_or_default(),
            model: fields.take("model")?,
            knowledge: fields.take("knowledge")?.unwrap_or_default(),
            ..Fixtures::default()
        };
        if fixtures
            .http
            .iter()
            .filter_map(|fixture| fixture.base64.as_ref())
            .any(|text| BASE64_STANDARD.decode(text).is_err())
        {
            return Err(Problem::new(
                "has an `http` fixture whose `base64` is not base64",
                "Write it on one line, with its padding.",
            ));
        }
        for label in ["name", "description"] {
            fields.raw(label);
        }
        fields.finish()?;
        Ok(Self { args, result, partly, error, effects, fixtures })
    }

    /// Whether it says anything of the call's outcome.
    pub fn asserts(&self) -> bool {
        self.result.is_some() || self.error.is_some() || self.effects.is_some()
    }

    /// As much of a call's result as this example speaks of.
    pub fn compared(&self, got: &Value) -> Value {
        match &self.result {
            Some(wanted) if self.partly => named_part(wanted, got),
            _ => got.clone(),
        }
    }
}

pub(crate) fn named_part(wanted: &Value, got: &Value) -> Value {
    match (wanted, got) {
        (Value::Object(wanted), Value::Object(got)) => Value::Object(
            wanted.iter().filter_map(|(key, wanted)| Some((key.clone(), named_part(wanted, got.get(key)?)))).collect(),
        ),
        (Value::Array(wanted), Value::Array(got)) if wanted.len() == got.len() => {
            wanted.iter().zip(got).map(|(wanted, got)| named_part(wanted, got)).collect()
        }
        _ => got.clone(),
    }
}

/// Equality of JSON, with floats within 1e-9 of each other, relatively.
pub fn same_json(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(x), Value::Number(y)) if x.is_f64() || y.is_f64() => {
            x.as_f64().zip(y.as_f64()).is_some_and(|(x, y)| (x - y).abs() <= 1e-9 * x.abs().max(y.abs()))
        }
        (Value::Array(x), Value::Array(y)) => x.len() == y.len() && x.iter().zip(y).all(|(x, y)| same_json(x, y)),
        (Value::Object(x), Value::Object(y)) => {
            x.len() == y.len() && x.iter().all(|(key, x)| y.get(key).is_some_and(|y| same_json(x, y)))
        }
        _ => a == b,
    }
}
