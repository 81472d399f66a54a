//! `rag` tools: searching and storing in knowledge collections, each on its own server.

use serde_json::{Map, Value, json};

use super::placeholders::as_text;
use super::{Filler, Parts};
use crate::{HostRule, KnowledgeStore, Problem, SkillName};

const TYPES: [&str; 7] = ["architecture", "api", "testing", "convention", "tutorial", "reference", "general"];
const DEFAULT: &str = "default";

/// The declared tools with one for each operation, and those that a `rag` section brings with it.
pub(super) fn expanded(declared: Vec<Value>, section: &Value) -> Vec<Value> {
    let mut tools = Vec::new();
    let any_declared = declared.iter().any(|tool| tool["type"] == "rag");
    for mut tool in declared {
        if tool["type"] != "rag" {
            tools.push(tool);
            continue;
        }
        let operations = match tool["operations"].take() {
            Value::Null => vec![json!("search"), json!("store")],
            Value::Array(list) if !list.is_empty() => list,
            one => vec![one],
        };
        for operation in &operations {
            let mut own = tool.clone();
            if operation == "store" && operations.len() > 1 && own["id"].is_string() {
                own["id"] = format!("{}-store", as_text(&tool["id"])).into();
            }
            own["operation"] = operation.clone();
            tools.push(own);
        }
    }
    if section.is_object() && section["enabled"] != false {
        let fixed = |id, operation, about| {
            json!({
                "id": id,
                "type": "rag",
                "operation": operation,
                "description": about,
                "fixed": true,
            })
        };
        if !any_declared {
            tools.push(fixed("rag-search", "search", "Search the project's knowledge base by meaning."));
            tools.push(fixed(
                "rag-store",
                "store",
                "Store a text in the project's knowledge base, for later searches.",
            ));
        }
        tools.push(fixed(
            "rag-manage",
            "manage",
            "Show the collections of the project's knowledge base, and how much each holds.",
        ));
    }
    tools
}

/// Each collection's settings, with its server's under `server`. The older single `store` is one collection.
fn collections(section: &Value) -> Result<Map<String, Value>, Problem> {
    let Some(declared) = section["collections"].as_object().filter(|all| !all.is_empty()) else {
        let store = &section["store"];
        let mut server = if store["qdrant"].is_object() { store["qdrant"].clone() } else { json!({}) };
        server["driver"] =
            store["driver"].as_str().unwrap_or(if store["qdrant"].is_object() { "qdrant" } else { "memory" }).into();
        let name = server.get("collection").or(store.get("collection")).cloned().unwrap_or("ctx_knowledge".into());
        return Ok(Map::from_iter(
            section.is_object().then(|| (DEFAULT.to_owned(), json!({"collection": name, "server": server}))),
        ));
    };
    let with_server = |(name, written): (&String, &Value)| {
        let mut own = if written.is_object() { written.clone() } else { json!({}) };
        let wanted = written["server"].as_str().unwrap_or(DEFAULT);
        own["server"] = match section["servers"].get(wanted) {
            Some(server) => server.clone(),
            None if written["server"].is_null() && section["servers"].is_null() => json!({"driver": "memory"}),
            None => {
                return Err(Problem::new(
                    format!("the collection {name} names the server {wanted}, which is not declared"),
                    "Add it under `rag.servers`.",
                ));
            }
        };
        Ok((name.clone(), own))
    };
    declared.iter().map(with_server).collect()
}

fn parameters(operation: &str) -> Option<Value> {
    let text = |about: &str| json!({"type": "string", "description": about});
    let kind = |about: &str| json!({"type": "string", "enum": TYPES, "description": about});
    let (mut properties, required) = match operation {
        "search" => (
            json!({
                "query": text("What to look for, in plain words."),
                "type": kind("Only entries of this type."),
                "sourcePath": text("Only entries from this path, or from paths that start with it."),
                "limit": {
                    "type": "integer",
                    "minimum": 1,
                    "maximum": 50,
                    "default": 10,
                    "description": "The most hits to give.",
                },
            }),
            vec!["query"],
        ),
        "store" => (
            json!({
                "content": text("The text to keep."),
                "type": kind("What kind of text it is."),
                "sourcePath": text("The file or folder that it is about."),
                "tags": text("Tags, with commas between them."),
            }),
            vec!["content"],
        ),
        "manage" => (
            json!({"action": {"type": "string", "enum": ["stats"], "default": "stats", "description": "What to do."}}),
            vec![],
        ),
        _ => return None,
    };
    if operation == "store" {
        properties["type"]["default"] = "general".into();
    }
    Some(json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false}))
}

pub(super) fn parts(tool: &Value, section: &Value, filler: &mut Filler) -> Result<Parts, Problem> {
    let operation = as_text(&tool["operation"]);
    let is_fixed = tool["fixed"] == true;
    let parameters = parameters(&operation).filter(|_| is_fixed || operation != "manage");
    let parameters = parameters.ok_or_else(|| {
        Problem::new(format!("{operation:?} is not an operation"), "Use search or store.").under("operations")
    })?;
    let mut all = collections(section)?;
    let first = all.keys().find(|name| *name == DEFAULT).or(all.keys().next()).filter(|_| is_fixed).cloned();
    let wanted = tool["collection"].as_str().map(str::to_owned).or(first).unwrap_or(DEFAULT.to_owned());
    if !all.contains_key(&wanted) {
        let fix = format!(
            "Add it under `rag.collections`, which has: {}.",
            if all.is_empty() { "none".to_owned() } else { all.keys().cloned().collect::<Vec<_>>().join(", ") }
        );
        return Err(Problem::new(format!("the collection {wanted} is not declared"), fix).under("collection"));
    }
    all.retain(|name, _| operation == "manage" || *name == wanted);
    if operation == "manage" && section["vectorizer"].is_object() {
        filler.warnings.push(
            "`rag.vectorizer` is not used: texts are embedded by this library's search_model or embeddings_url"
                .to_owned(),
        );
    }
    let (mut parts, mut listed, mut permissions) =
        (Parts::default(), Vec::new(), json!({"knowledge": [], "net": [], "secrets": {}}));
    let mut allow = |list: &[&str], value: String| {
        let entries = list.iter().fold(&mut permissions, |inner, key| &mut inner[key]);
        let mut all = entries.as_array().cloned().unwrap_or_default();
        all.extend(Some(Value::from(value)).filter(|value| !all.contains(value)));
        *entries = all.into();
    };
    for (name, own) in &all {
        let stored_as = filler.text(own["collection"].as_str().unwrap_or(name));
        let stored_as = SkillName::lenient(&stored_as)
            .ok_or_else(|| Problem::new(format!("{stored_as:?} cannot name a collection"), "Use letters and digits."))?
            .to_string();
        let server = &own["server"];
        let driver = server["driver"].as_str().unwrap_or("qdrant");
        match driver {
            "memory" => {}
            "qdrant" => {
                let url = filler.text(server["endpoint_url"].as_str().unwrap_or("http://localhost:6333"));
                let host = HostRule::of_url(&url).map_err(|problem| problem.under("endpoint_url"))?;
                filler.secrets.clear();
                let key = filler.text(&as_text(&server["api_key"]));
                let secret = filler.secrets.pop_first();
                if secret.is_none() && !Filler::blanked(&key, "").is_empty() {
                    return Err(Problem::new(
                        "is written in the file",
                        "Write ${QDRANT_API_KEY}, and run `toolcrib secret set QDRANT_API_KEY`.",
                    )
                    .under("api_key"));
                }
                secret.iter().for_each(|secret| allow(&["secrets", secret], host.to_string()));
                allow(&["net"], host.to_string());
                parts.stores.insert(stored_as.clone(), KnowledgeStore { url, secret });
            }
            other => {
                return Err(Problem::new(format!("{other:?} is not a driver"), "Use qdrant or memory.").under("driver"));
            }
        }
        let size = |key: &str| own["transformer"][key].as_u64().or(section["transformer"][key].as_u64());
        allow(&["knowledge"], stored_as.clone());
        listed.push(json!({
            "name": name,
            "collection": stored_as,
            "driver": driver,
            "description": own["description"],
            "chunk_size": size("chunk_size"),
            "overlap": size("overlap"),
        }));
    }
    Ok(Parts {
        module: ("rag", include_str!("../../templates/rag.py")),
        definition: json!({"operation": operation, "collections": listed}),
        fields: json!({"parameters": parameters, "permissions": permissions}),
        ..parts
    })
}
