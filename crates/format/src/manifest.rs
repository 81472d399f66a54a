//! `tool.yaml`: a skill's runtime, functions, permissions and limits.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::document::{self};
use crate::fields::Fields;
use crate::{Digest, Example, Permissions, Problem, SkillName, schema};

pub const MANIFEST: &str = "tool.yaml";
const FORMAT: u64 = 1;
const MAX_FUNCTIONS: usize = 2000;
const MAX_EXAMPLES: usize = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Runtime {
    #[default]
    Python,
    Javascript,
    Typescript,
    Bash,
    Hybrid,
    NativePython,
    Workflow,
    /// Another MCP server runs it.
    Upstream,
}

impl Runtime {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Python | Self::Hybrid | Self::NativePython => "py",
            Self::Javascript => "js",
            Self::Typescript => "ts",
            Self::Bash => "sh",
            Self::Workflow => "yaml",
            Self::Upstream => "json",
        }
    }

    pub fn is_python(self) -> bool {
        self.extension() == "py"
    }

    pub fn is_javascript(self) -> bool {
        matches!(self, Self::Javascript | Self::Typescript)
    }

    pub fn default_entry(self) -> String {
        format!("implementation.{}", self.extension())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    #[serde(serialize_with = "whole_if_possible")]
    #[ts(type = "number")]
    pub timeout_s: f64,
    pub memory_mb: u32,
}

fn whole_if_possible<S: serde::Serializer>(seconds: &f64, to: S) -> Result<S::Ok, S::Error> {
    if seconds.fract() == 0.0 { to.serialize_u64(*seconds as u64) } else { to.serialize_f64(*seconds) }
}

impl Default for Limits {
    fn default() -> Self {
        Self { timeout_s: 30.0, memory_mb: 512 }
    }
}

impl Limits {
    /// What all calls of one process may hold together, unless a setting says otherwise.
    pub const SHARED_MEMORY_MB: u32 = 3072;

    pub fn memory_bytes(&self) -> u64 {
        u64::from(self.memory_mb) << 20
    }

    fn validate(&self) -> Result<(), Problem> {
        if !(0.01..=3600.0).contains(&self.timeout_s) {
            return Err(Problem::new("is out of range", "Give from 0.01 to 3600 seconds.").under("timeout_s"));
        }
        if !(16..=4096).contains(&self.memory_mb) {
            return Err(Problem::new("is out of range", "Give from 16 to 4096 megabytes.").under("memory_mb"));
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Function {
    pub name: String,
    pub description: String,
    /// A whole JSON Schema, whichever form the author wrote.
    pub parameters: Value,
    pub returns: Option<Value>,
    pub examples: Vec<Example>,
}

impl Function {
    /// What the function is called in code.
    pub fn identifier(&self) -> String {
        self.name.replace('-', "_")
    }

    /// Reads the fields that a spec and a manifest's function share.
    pub(crate) fn read(name: String, fields: &mut Fields) -> Result<Self, Problem> {
        crate::name::check_function_name(&name).map_err(|problem| problem.under("name"))?;
        let parameters = fields.take::<Value>("parameters")?.unwrap_or_else(|| Value::Object(Map::new()));
        let parameters = schema::parameters(parameters).map_err(|problem| problem.under("parameters"))?;
        let returns =
            fields.take("returns")?.map(schema::returns).transpose().map_err(|problem| problem.under("returns"))?;
        let examples = fields.list("examples", MAX_EXAMPLES, Example::read)?;
        let description = fields.take::<String>("description")?.unwrap_or_default().trim().to_owned();
        Ok(Self { name, description, parameters, returns, examples })
    }
}

/// Another skill whose code this one imports.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Library {
    pub name: SkillName,
    /// Left out by an author, and pinned to the live version at the door.
    pub digest: Option<Digest>,
}

/// A Qdrant server that holds one of a skill's collections, in place of the library's own backend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KnowledgeStore {
    pub url: String,
    /// The name of its key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Manifest {
    pub runtime: Runtime,
    pub entry: String,
    pub functions: Vec<Function>,
    pub permissions: Permissions,
    pub limits: Limits,
    pub dependencies: Vec<String>,
    pub libraries: Vec<Library>,
    pub tags: Vec<String>,
    pub category: Option<String>,
    /// By collection.
    pub stores: BTreeMap<String, KnowledgeStore>,
    /// Files of the skill that MCP clients can read, by the URI that each is served under.
    pub resources: BTreeMap<String, String>,
}

impl Manifest {
    /// Reads `tool.yaml`. Keys that it does not know come back as warnings.
    pub fn parse(bytes: &[u8]) -> Result<(Self, Vec<Problem>), Problem> {
        let place = |problem: Problem| problem.in_file(MANIFEST, &String::from_utf8_lossy(bytes));
        let (manifest, unknown) = Self::parse_fields(bytes).map_err(place)?;
        Ok((manifest, unknown.into_iter().map(place).collect()))
    }

    fn parse_fields(bytes: &[u8]) -> Result<(Self, Vec<Problem>), Problem> {
        let mut fields = Fields::new(document::parse(bytes)?)?;
        let format = fields.take::<u64>("format")?.unwrap_or(FORMAT);
        if format != FORMAT {
            let message = format!("is {format}, and this Toolcrib reads format {FORMAT}");
            return Err(Problem::new(message, "Update Toolcrib, or write `format: 1`.").under("format"));
        }
        let runtime: Runtime = fields.take("runtime")?.unwrap_or_default();
        let entry = fields.take("entry")?.unwrap_or_else(|| runtime.default_entry());
        fields.map_to_list("functions", "name");
        let mut unknown = Vec::new();
        let functions = fields.list("functions", MAX_FUNCTIONS, |value| {
            let mut fields = Fields::new(value)?;
            let function = Function::read(fields.require("name", "Name the function.")?, &mut fields)?;
            unknown.extend(fields.unknown());
            Ok(function)
        })?;
        for (index, function) in functions.iter().enumerate() {
            if functions[..index].iter().any(|other| other.identifier().eq_ignore_ascii_case(&function.identifier())) {
                let message = format!("two are named {}", function.name);
                return Err(Problem::new(message, "Give each function its own name.").under("functions"));
            }
        }
        let manifest = Self::read_settings(runtime, entry, functions, &mut fields)?;
        unknown.extend(fields.unknown());
        Ok((manifest, unknown))
    }

    /// Reads the fields that a spec and a manifest share at their top level.
    pub(crate) fn read_settings(
        runtime: Runtime,
        entry: String,
        functions: Vec<Function>,
        fields: &mut Fields,
    ) -> Result<Self, Problem> {
        let permissions: Permissions = fields.take("permissions")?.unwrap_or_default();
        permissions.validate().map_err(|problem| problem.under("permissions"))?;
        let limits: Limits = fields.take("limits")?.unwrap_or_default();
        limits.validate().map_err(|problem| problem.under("limits"))?;
        let libraries = fields.list("libraries", 20, |value| match value {
            Value::String(name) => Ok(Library { name: SkillName::parse(&name)?, digest: None }),
            other => document::typed(other),
        })?;
        Ok(Self {
            runtime,
            entry,
            functions,
            permissions,
            limits,
            dependencies: fields.list("dependencies", 100, |value| check_requirement(document::typed(value)?))?,
            libraries,
            tags: fields.list("tags", 50, document::typed)?,
            category: fields.take("category")?,
            stores: fields.take("stores")?.unwrap_or_default(),
            resources: fields.take("resources")?.unwrap_or_default(),
        })
    }

    pub fn to_yaml(&self) -> String {
        let functions: Vec<Value> =
            self.functions.iter().map(|function| without_empty(serde_json::json!(function))).collect();
        document::to_yaml(&without_empty(serde_json::json!({
            "format": FORMAT,
            "runtime": self.runtime,
            "entry": self.entry,
            "category": self.category,
            "tags": self.tags,
            "permissions": without_empty(serde_json::json!(self.permissions)),
            "limits": (self.limits != Limits::default()).then_some(self.limits),
            "dependencies": self.dependencies,
            "libraries": self.libraries,
            "stores": self.stores,
            "resources": self.resources,
            "functions": functions,
        })))
    }
}

/// A requirement names a package in the index. Addresses, paths and options would reach past it.
fn check_requirement(requirement: String) -> Result<String, Problem> {
    let plain = requirement.starts_with(|c: char| c.is_ascii_alphanumeric())
        && requirement.chars().all(|c| c.is_ascii_alphanumeric() || " ._-[],<>=!~*+".contains(c))
        && ![".whl", ".zip", ".gz", ".tar", ".tgz", ".bz2", ".xz"]
            .iter()
            .any(|end| requirement.split('[').next().unwrap_or("").trim_end().ends_with(end))
        && !requirement.contains(" -");
    if plain {
        return Ok(requirement);
    }
    let fix =
        "Name a package and, if need be, its versions, such as \"jinja2>=3.1\". Addresses and paths are not taken.";
    Err(Problem::new(format!("{requirement:?} is not a package requirement"), fix))
}

fn without_empty(mut value: Value) -> Value {
    if let Value::Object(map) = &mut value {
        map.retain(|_, item| match item {
            Value::Null | Value::Bool(false) => false,
            Value::Array(items) => !items.is_empty(),
            Value::Object(items) => !items.is_empty(),
            _ => true,
        });
    }
    value
}
