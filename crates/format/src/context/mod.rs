//! `context.yaml`: each of its `run`, `http` and `rag` tools becomes an ordinary skill, with its definition beside a short program.

mod commands;
mod open_arguments;
mod placeholders;
mod rag;
mod requests;
mod spelling;

use std::collections::BTreeSet;

use open_arguments::OpenArguments;
pub use placeholders::Surroundings;
use placeholders::{Filler, as_text};
use serde_json::{Value, json};
pub use spelling::as_spelled;

use crate::document::{self, brief};
use crate::foreign::{Adapted, description, usable_schema};
use crate::{Function, Problem, SkillName, Spec, schema};

const DEFINITION_FILE: &str = "definition.json";

/// One tool of the file, by its id.
pub struct ContextTool {
    pub id: String,
    pub adapted: Result<Adapted, Problem>,
}

/// What differs between the types of tool.
#[derive(Default)]
struct Parts {
    /// The module that does the work, and its source.
    module: (&'static str, &'static str),
    definition: Value,
    /// More fields of the spec.
    fields: Value,
    stores: std::collections::BTreeMap<String, crate::KnowledgeStore>,
}

pub fn is_context(document: &Value) -> bool {
    document["rag"].is_object()
        || document["tools"].as_array().is_some_and(|tools| {
            tools.iter().any(|tool| {
                tool.get("name").is_none() && ["id", "commands", "requests"].iter().any(|key| tool.get(key).is_some())
            })
        })
}

/// One tool that is wrong does not stop the others.
pub fn read(document: &Value, around: &Surroundings) -> Result<Vec<ContextTool>, Problem> {
    let declared: Vec<Value> = document::typed::<Option<_>>(document["tools"].clone())
        .map_err(|problem| problem.under("tools"))?
        .unwrap_or_default();
    let (mut tools, mut taken) = (Vec::new(), BTreeSet::new());
    for (index, tool) in rag::expanded(declared, &document["rag"]).into_iter().enumerate() {
        let id = tool["id"].as_str().map_or_else(|| format!("tools[{index}]"), str::to_owned);
        let adapted =
            adapt(&tool, document, around).and_then(|adapted| match taken.insert(adapted.spec.name.clone()) {
                true => Ok(adapted),
                false => Err(Problem::new("is that of an earlier tool", "Give each tool its own.").under("id")),
            });
        let of_tool =
            |problem: Problem| Problem { message: format!("{} (in the tool {id})", problem.message), ..problem };
        tools.push(ContextTool { adapted: adapted.map_err(of_tool), id });
    }
    Ok(tools)
}

/// The id itself wherever a client would take it.
fn served_name(id: &str) -> Option<String> {
    let is_legal = |name: &str| {
        crate::name::check_function_name(name).is_ok()
            && SkillName::parse(&name.to_lowercase()).and_then(SkillName::unreserved).is_ok()
    };
    let lenient = |text: &str| SkillName::lenient(text).map(|name| name.to_string());
    [Some(id.to_owned()), lenient(id), lenient(&format!("tool-{id}"))].into_iter().flatten().find(|name| is_legal(name))
}

fn adapt(tool: &Value, document: &Value, around: &Surroundings) -> Result<Adapted, Problem> {
    let id = tool["id"].as_str().filter(|id| !id.trim().is_empty());
    let (id, name) = id.zip(id.and_then(served_name)).ok_or_else(|| {
        Problem::new("is missing, or is not text", "Give the tool an id, such as run-tests.").under("id")
    })?;
    let mut warnings =
        Vec::from_iter((name != id).then(|| format!("{id} is served as {name}, since clients refuse that name")));
    let about = description(tool, id, &mut warnings);
    warnings.extend(unread(tool));
    let mut written = tool["schema"].clone();
    let open = OpenArguments::take_from(&mut written).map_err(|problem| problem.under("schema"))?;
    let is_empty = written.is_null() || written == json!([]);
    let written = if is_empty { json!({}) } else { usable_schema(&written, &mut warnings) };
    let mut parameters = schema::parameters(written).map_err(|problem| problem.under("schema"))?;
    open.widen(&mut parameters);
    let mut filler = Filler::new(around, &parameters, &tool["env"], &document["variables"], &mut warnings);
    filler.open = open.takes_undeclared().then(BTreeSet::new);
    let parts = match tool["type"].as_str().unwrap_or("run") {
        "run" => commands::parts(tool, &mut filler)?,
        "http" => requests::parts(tool, &mut filler)?,
        "rag" => rag::parts(tool, &document["rag"], &mut filler)?,
        _ => {
            return Err(Problem::new(
                format!("{} is not a type of tool", brief(&tool["type"])),
                "Use run, http or rag.",
            )
            .under("type"));
        }
    };
    let Parts { module: (module, source), mut definition, fields, stores } = parts;
    if filler.is_overfilled() {
        let why = "name each other past the limit of 10,000 uses, 32 levels or 4 MB";
        return Err(Problem::new(why, "Write the values out.").under("variables"));
    }
    definition["options"] = json!(open);
    definition["undeclared"] = json!(filler.open.unwrap_or_default());
    definition["at_call"] = json!(filler.at_call);
    if let Some(own) = fields.get("parameters") {
        parameters = own.clone();
    }
    definition["parameters"] = schema::properties(&parameters).map(|(name, _)| name.as_str()).collect();
    definition["not_text"] = schema::properties(&parameters)
        .filter(|(_, own)| {
            schema::types(own).iter().any(|kind| *kind != "null") && !schema::types(own).contains(&"string")
        })
        .map(|(name, _)| name.as_str())
        .collect();
    let mut files = json!({DEFINITION_FILE: format!("{definition:#}\n"), format!("{module}.py"): source});
    if source.contains("placeholders") {
        files["placeholders.py"] = include_str!("../../templates/placeholders.py").into();
    }
    let identifier = Function {
        name: name.clone(),
        description: String::new(),
        parameters: Value::Null,
        returns: None,
        examples: Vec::new(),
    }
    .identifier();
    // Bound by name, since an id may be a word that Python reserves.
    let code = format!(
        "\"\"\"Made from context.yaml. {DEFINITION_FILE} says what it does.\"\"\"\n\nimport json\nfrom pathlib \
         import Path\n\nfrom {module} import perform\n\nDEFINITION = \
         json.loads(Path(__file__).with_name(\"{DEFINITION_FILE}\").read_text(\"utf-8\"))\n\n\ndef \
         _call(**arguments):\n    return perform(DEFINITION, arguments)\n\n\n{}\n",
        if crate::python::parse(&format!("{identifier} = 1")).is_ok() {
            format!("{identifier} = _call")
        } else {
            format!("globals()[\"{identifier}\"] = _call")
        }
    );
    let mut spec = json!({
        "name": name,
        "description": about,
        "parameters": parameters,
        "code": code,
        "files": files,
        "stores": stores,
    });
    spec["rationale"] = steps(&definition).into();
    fields.as_object().into_iter().flatten().for_each(|(key, value)| spec[key] = value.clone());
    Ok(Adapted { spec: Spec::keeping_case(spec)?, warnings })
}

/// What the tool runs or requests, for the reviewer to see without opening its files.
fn steps(definition: &Value) -> Option<String> {
    let each = |list: &str| definition[list].as_array().cloned().unwrap_or_default();
    let command = |command: Value| {
        let words =
            command["args"].as_array().into_iter().flatten().map(|word| as_text(word.get("name").unwrap_or(word)));
        format!("runs `{}`", std::iter::once(as_text(&command["cmd"])).chain(words).collect::<Vec<_>>().join(" "))
    };
    let request = |request: Value| format!("sends {} {}", as_text(&request["method"]), as_text(&request["url"]));
    let steps: Vec<String> =
        each("commands").into_iter().map(command).chain(each("requests").into_iter().map(request)).collect();
    (!steps.is_empty()).then(|| format!("It {}.", steps.join(", then ")))
}

/// A warning for each field of a tool, or of its commands and requests, that would be passed over in silence.
fn unread(tool: &Value) -> Vec<String> {
    const OF_TOOL: &[&str] = &[
        "id",
        "description",
        "title",
        "type",
        "schema",
        "env",
        "workingDir",
        "commands",
        "requests",
        "collection",
        "operations",
        "operation",
        "fixed",
    ];
    const OF_COMMAND: &[&str] = &["cmd", "args", "env", "workingDir", "when"];
    const OF_REQUEST: &[&str] = &["url", "method", "headers", "query", "body"];
    let mut parts = vec![(tool, OF_TOOL)];
    for (list, known) in [("commands", OF_COMMAND), ("requests", OF_REQUEST)] {
        parts.extend(tool[list].as_array().into_iter().flatten().map(|entry| (entry, known)));
    }
    let mut warnings = Vec::new();
    for (part, known) in parts {
        for (key, value) in part.as_object().into_iter().flatten() {
            let is_map = value.is_object() || value.is_null() || *value == json!([]);
            if !known.contains(&key.as_str()) {
                let near =
                    crate::nearest(key, known.iter().copied()).first().map(|near| format!(". Did you mean `{near}`?"));
                warnings.push(format!("`{}` is not used{}", document::clip(key, 80), near.unwrap_or_default()));
            } else if ["env", "headers", "query"].contains(&key.as_str()) && !is_map {
                warnings.push(format!("`{key}` is not used, since it is not a map of names to values"));
            }
        }
    }
    warnings
}

/// A list that has at least one object, each of which has `key` as text.
fn entries<'a>(tool: &'a Value, list: &str, key: &str) -> Result<&'a [Value], Problem> {
    let entries = tool[list].as_array().filter(|entries| !entries.is_empty());
    let entries = entries.ok_or_else(|| {
        Problem::new("is missing or empty", format!("List at least one, each with its `{key}`.")).under(list)
    })?;
    match entries.iter().position(|entry| entry[key].as_str().is_none_or(str::is_empty)) {
        Some(index) => Err(Problem::new("is missing", "Give it as text.").under(key).under(index).under(list)),
        None => Ok(entries),
    }
}
