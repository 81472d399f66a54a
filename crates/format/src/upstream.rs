//! `upstream.json`: how another MCP server is reached, and the definitions of its tools that were approved.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::document::{self, clip};
use crate::foreign::{description, usable_schema};
use crate::front_matter::{FrontMatter, MAX_DESCRIPTION};
use crate::{
    Bundle, Digest, Function, HostRule, Limits, MANIFEST, Manifest, Permissions, Problem, Runtime, SKILL_FILE,
    SkillName, schema,
};

pub const UPSTREAM_FILE: &str = "upstream.json";

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UpstreamServer {
    /// A program and its arguments, for a server on standard input and output.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Sent with each request to the URL. `${NAME}` in a value stands for one of the secrets.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
    /// A program gets each as a variable of that name. A URL gets the one that no header names as its bearer token.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub secrets: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Upstream {
    pub server: UpstreamServer,
    /// Each function's definition, as the server gave it.
    pub tools: BTreeMap<String, Value>,
}

impl UpstreamServer {
    fn secrets_in_no_header(&self) -> impl Iterator<Item = &String> {
        self.secrets.iter().filter(|name| !self.headers.values().any(|value| value.contains(&format!("${{{name}}}"))))
    }

    pub fn bearer_secret(&self) -> Option<&String> {
        self.secrets_in_no_header().next()
    }

    /// What a skill needs in order to use this server.
    pub fn permissions(&self) -> Result<Permissions, Problem> {
        self.secrets.iter().try_for_each(|name| Permissions::check_secret_name(name))?;
        match (&self.url, &self.command[..], self.secrets_in_no_header().count()) {
            (None, [_, ..], _) if self.headers.is_empty() => Ok(Permissions { native: true, ..Permissions::default() }),
            (Some(url), [], 0 | 1) => {
                let host = HostRule::of_url(url)?;
                let secrets = self.secrets.iter().map(|name| (name.clone(), vec![host.clone()])).collect();
                Ok(Permissions { net: vec![host.into()], secrets, ..Permissions::default() })
            }
            _ => Err(Problem::new(
                "the server is not described rightly",
                "Give a command; or a URL, with its headers and at most one secret as its token.",
            )),
        }
    }

    pub fn shown(&self) -> String {
        let quoted =
            |word: &String| if word.contains(char::is_whitespace) { format!("{word:?}") } else { word.clone() };
        self.url.clone().unwrap_or_else(|| self.command.iter().map(quoted).collect::<Vec<_>>().join(" "))
    }
}

/// Depends on the tool's own name alone, so that no other tool's coming or going changes it.
fn function_name(tool: &str) -> String {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_' || c == '-';
    if tool.len() <= 64 && tool.starts_with(|c: char| c.is_ascii_lowercase()) && tool.chars().all(is_plain) {
        return tool.to_owned();
    }
    suffixed(tool)
}

fn suffixed(tool: &str) -> String {
    let words = SkillName::lenient(tool).map_or(String::new(), |name| name.as_str().replace('-', "_"));
    let start = if words.starts_with(char::is_alphabetic) { words } else { format!("tool_{words}") };
    format!("{}_{}", start[..start.len().min(40)].trim_end_matches('_'), &Digest::of(tool.as_bytes()).as_str()[..6])
}

impl Upstream {
    pub fn of(bundle: &Bundle) -> Result<Self, Problem> {
        let bytes = bundle.get(UPSTREAM_FILE).unwrap_or_default();
        document::parse(bytes).and_then(document::typed).map_err(|problem| problem.in_file(UPSTREAM_FILE, ""))
    }

    /// The part of a definition that an approval holds it to.
    pub fn pinned(definition: &Value) -> Value {
        let kept = ["name", "title", "description", "inputSchema", "outputSchema", "annotations"];
        let mut pinned: Value = kept.iter().filter_map(|key| Some((*key, definition.get(key)?.clone()))).collect();
        pinned.sort_all_objects();
        pinned
    }

    /// Whether two pinned definitions differ only in the order of what has none.
    pub fn mean_the_same(one: &Value, other: &Value) -> bool {
        fn sort(schema: &mut Value) {
            schema::each_subschema(schema, &mut |_, inner| sort(inner));
            for key in ["required", "enum", "type", "anyOf", "oneOf", "allOf"] {
                if let Some(Value::Array(unordered)) = schema.get_mut(key) {
                    unordered.sort_by_cached_key(Value::to_string);
                }
            }
        }
        let sorted = |definition: &Value| {
            let mut definition = definition.clone();
            for key in ["inputSchema", "outputSchema"] {
                definition.get_mut(key).into_iter().for_each(sort);
            }
            definition
        };
        one == other || sorted(one) == sorted(other)
    }

    /// Whether the server said, when it was approved, that this function changes nothing.
    pub fn is_read_only(&self, function: &str) -> bool {
        self.tools.get(function).is_some_and(|definition| definition["annotations"]["readOnlyHint"] == true)
    }

    /// The skill that offers these tools, and a warning for each that it cannot.
    pub fn bundle(
        name: &SkillName,
        server: UpstreamServer,
        listed: &[Value],
        limits: Limits,
    ) -> Result<(Bundle, Vec<String>), Problem> {
        let by_name: BTreeMap<&str, Value> =
            listed.iter().filter_map(|tool| Some((tool["name"].as_str()?, Self::pinned(tool)))).collect();
        let (mut tools, mut functions, mut warnings) = (BTreeMap::new(), Vec::<Function>::new(), Vec::new());
        let mut identifiers = std::collections::HashSet::new();
        if listed.iter().any(|tool| !tool["name"].is_string()) {
            warnings.push("A tool with no name is left out.".to_owned());
        }
        for (tool, definition) in by_name {
            let mut own = function_name(tool);
            if !identifiers.insert(own.replace('-', "_")) {
                own = suffixed(tool);
            }
            let given = Some(&definition["inputSchema"]).filter(|schema| schema.is_object());
            let mut written = usable_schema(given.unwrap_or(&json!({})), &mut Vec::new());
            written["type"] = "object".into();
            match schema::parameters(written) {
                Ok(parameters) => {
                    let description = description(&definition, tool, &mut Vec::new());
                    if definition["description"]
                        .as_str()
                        .is_some_and(|text| text.trim().chars().count() > MAX_DESCRIPTION)
                    {
                        warnings.push(format!(
                            "The description of {} was cut to {MAX_DESCRIPTION} characters in the \
                            list; describe_tool gives it whole.",
                            clip(tool, 100)
                        ));
                    }
                    functions.push(Function {
                        name: own.clone(),
                        description,
                        parameters,
                        returns: None,
                        examples: Vec::new(),
                    });
                    tools.insert(own, definition);
                }
                Err(problem) => {
                    warnings.push(format!("{} is left out, for its schema: {}", clip(tool, 100), problem.what()))
                }
            }
        }
        let names: Vec<String> = functions.iter().map(|function| function.name.clone()).collect();
        let about = clip(&format!("The tools of the MCP server {name}: {}.", names.join(", ")), 1000);
        let capabilities: String =
            functions.iter().map(|function| format!("- `{}`\n", name.served(&function.name))).collect();
        let page = format!(
            "\n# {name}\n\n## Overview\n\nThese tools belong to another MCP server. Toolcrib validates and records \
             each call, and passes it on.\n\n## Core Capabilities\n\n{capabilities}\n## Implementation \
             Pattern\n\nThe server's code is not here, and is neither checked nor sandboxed. \
             `{UPSTREAM_FILE}` says how the server is reached, and holds each definition as the server gave \
             it. A tool whose definition changes cannot be called until a version with that change is \
             approved.\n\n## Usage Examples\n\nCall a tool by the name that is listed above, with the \
             arguments in `{MANIFEST}`.\n"
        );
        let manifest = Manifest {
            runtime: Runtime::Upstream,
            entry: UPSTREAM_FILE.to_owned(),
            permissions: server.permissions()?,
            functions,
            limits,
            ..Manifest::default()
        };
        let mut bundle = Bundle::default();
        bundle.insert(SKILL_FILE, (FrontMatter::write(name, &about) + &page).into_bytes())?;
        bundle.insert(MANIFEST, manifest.to_yaml().into_bytes())?;
        bundle.insert(UPSTREAM_FILE, format!("{:#}\n", json!(Self { server, tools })).into_bytes())?;
        Ok((bundle, warnings))
    }
}
