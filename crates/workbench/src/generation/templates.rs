//! Working tools from templates. A template has roles, and each of the spec's parameters must take one.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use toolcrib_format::{Spec, document, schema};
use toolcrib_library::{Error, ErrorCode, Result};
use toolcrib_review::python_signature;
use toolcrib_search::terms;

use crate::gaps::reading::url_in;

macro_rules! text {
    ($file:literal) => {
        include_str!(concat!("../../templates/generated/", $file))
    };
}

/// Each one's name, description and code.
const TEMPLATES: [(&str, &str, &str); 3] = [
    ("monitoring", text!("monitoring.yaml"), text!("monitoring.py")),
    ("analysis", text!("analysis.yaml"), text!("analysis.py")),
    ("search", text!("search.yaml"), text!("search.py")),
];

#[derive(Deserialize)]
struct Template {
    /// A description must hold a word of each of these lists for the template to be chosen unasked.
    signs: Vec<String>,
    /// What it really does, for the description.
    does: String,
    function: String,
    /// The roles `data`, `path` and `url` are its source, of which a tool has one.
    roles: BTreeMap<String, Role>,
    returns: Value,
    /// What the source holds in the example, the other arguments, and the result.
    example: (Value, Map<String, Value>, Value),
    tests: String,
}

#[derive(Deserialize)]
struct Role {
    names: String,
    #[serde(default)]
    required: bool,
    schema: Value,
    /// A name that another role has too is this one's if the description holds one of these words.
    #[serde(default)]
    signs: String,
}

const SOURCES: [&str; 3] = ["url", "path", "data"];

fn unfit(why: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::InvalidInput, format!("`template`: {why}"))
}

/// Puts code into `written`, which is `spec` as JSON. False if no template was asked for or suggests itself.
pub(super) fn fill(written: &mut Value, spec: &Spec) -> Result<bool> {
    if written["implementation"] != "python" {
        return Err(unfit("templates are for the python runtime"));
    }
    if let Some(expression) =
        spec.expression.as_ref().filter(|_| spec.template.as_ref().is_none_or(|name| name == "generic"))
    {
        let signature = python_signature(written["name"].as_str().unwrap_or_default(), &written["parameters"]);
        let imports = ["json", "math", "re", "statistics"]
            .iter()
            .filter(|module| expression.contains(&format!("{module}.")))
            .map(|module| format!("import {module}\n"));
        written["code"] = json!(
            format!(
                "{}\n\n{signature}    return (\n        {}\n    )\n",
                imports.collect::<String>(),
                expression.trim()
            )
            .trim_start()
        );
        return Ok(true);
    }
    let said = terms(&format!("{} {}", spec.name, written["description"]));
    for (name, description, code) in TEMPLATES {
        let template: Template = document::parse(description.as_bytes()).and_then(document::typed)?;
        let suggested = template.signs.iter().all(|list| terms(list).iter().any(|sign| said.contains(sign)))
            && written["permissions"]["tools"] == json!([]);
        if spec.template.as_ref().map_or(suggested, |asked| asked == name) {
            let request = spec.origin.request.as_deref().unwrap_or_default();
            // With no parameters there are only the words to go on.
            if spec.template.is_none()
                && schema::properties(&written["parameters"]).next().is_none()
                && (request.is_empty() || !template.covers(written["description"].as_str().unwrap_or_default()))
            {
                return Ok(false);
            }
            return template.apply(name, code, written, request).map(|()| true);
        }
    }
    match spec.template.as_deref() {
        None | Some("generic") => Ok(false),
        Some(other) => {
            Err(unfit(format!("there is none named {other:?}. They are analysis, monitoring, search and generic")))
        }
    }
}

const PLAIN_WORDS: &str =
    "analyse analyze basic calculate compute find get give show tell text tool json summary summarise summarize";

impl Template {
    /// Whether it knows every word but one, which may say what the data is about.
    fn covers(&self, description: &str) -> bool {
        let roles = self.roles.values().flat_map(|role| [role.names.as_str(), &role.signs]);
        let own = self.signs.iter().map(String::as_str).chain(roles).chain([self.does.as_str(), PLAIN_WORDS]);
        let known: Vec<String> = own.flat_map(terms).collect();
        let said = terms(&description.replace(url_in(description).unwrap_or(" "), " "));
        said.iter().filter(|term| !known.contains(term) && term.parse::<f64>().is_err()).count() <= 1
    }

    /// Each role that the request gives a number, as "drops below 10%" does.
    fn numbers_in(&self, request: &str) -> Vec<(&String, Value)> {
        let words: Vec<String> = request.split_whitespace().map(str::to_lowercase).collect();
        let given = |(at, word): (usize, &String)| {
            let number = serde_json::from_str::<serde_json::Number>(
                word.trim_start_matches('$').trim_end_matches(['%', '.', ',']),
            );
            let role = words[..at].iter().rev().take(2).find_map(|before| {
                self.roles.iter().find(|(_, role)| role.signs.split_whitespace().any(|sign| sign == before))
            });
            Some((role?.0, number.ok()?.into()))
        };
        words.iter().enumerate().filter_map(given).collect()
    }

    /// The template's own parameters, with the source and the numbers that the request speaks of.
    fn default_parameters(&self, request: &str) -> Value {
        let speaks_of_files =
            terms(request).iter().any(|term| ["file", "folder", "directori"].contains(&term.as_str()));
        let source = url_in(request).map_or(if speaks_of_files { "path" } else { "data" }, |_| "url");
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for (name, role) in self
            .roles
            .get_key_value(source)
            .into_iter()
            .chain(self.roles.iter().filter(|(name, _)| !SOURCES.contains(&name.as_str())))
        {
            properties.insert(name.clone(), role.schema.clone());
            match url_in(request).filter(|_| name == "url") {
                Some(url) => properties[name]["default"] = url.into(),
                None => required.extend((role.required || name == source).then_some(name)),
            }
        }
        for (role, number) in self.numbers_in(request) {
            properties[role]["default"] = number;
        }
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
    }

    /// For each role that is taken, the parameter that takes it.
    fn cast(&self, parameters: &Value, description: &str) -> Result<BTreeMap<String, String>> {
        // Not as search terms, which leave out words such as "below".
        let description = description.to_lowercase();
        let is_meant = |role: &Role| {
            description
                .split(|c: char| !c.is_alphabetic())
                .any(|word| role.signs.split_whitespace().any(|sign| sign == word))
        };
        let mut cast = BTreeMap::new();
        for (name, _) in schema::properties(parameters) {
            let free = self
                .roles
                .iter()
                .filter(|(role, own)| !cast.contains_key(*role) && own.names.split(' ').any(|known| known == name))
                .min_by_key(|(_, own)| !is_meant(own));
            let known = || self.roles.values().map(|role| role.names.replace(' ', "/")).collect::<Vec<_>>().join(", ");
            cast.insert(
                free.ok_or_else(|| unfit(format!("it has no use for the parameter {name}. It takes: {}", known())))?
                    .0
                    .clone(),
                name.clone(),
            );
        }
        match self.roles.iter().find(|(name, role)| role.required && !cast.contains_key(*name)) {
            Some((name, _)) => Err(unfit(format!("it needs a parameter named {name}"))),
            None if SOURCES.iter().filter(|source| cast.contains_key(**source)).count() != 1 => {
                Err(unfit("it needs exactly one parameter named data, path or url"))
            }
            None => Ok(cast),
        }
    }

    fn apply(&self, module: &str, code: &str, spec: &mut Value, request: &str) -> Result<()> {
        let uses_defaults = schema::properties(&spec["parameters"]).next().is_none();
        if uses_defaults {
            spec["parameters"] = self.default_parameters(request);
        }
        if !spec["returns"].is_null() && schema::types(&spec["returns"]) != ["object"] {
            return Err(unfit("it returns an object, and `returns` says otherwise"));
        }
        let cast = self.cast(&spec["parameters"], spec["description"].as_str().unwrap_or_default())?;
        let (source, parameter) = cast
            .iter()
            .find(|(role, _)| SOURCES.contains(&role.as_str()))
            .map(|(role, name)| (role.as_str(), name))
            .expect("cast found one");
        let (content, arguments, result) = &self.example;
        let mut example = json!({
            "args": arguments.iter().filter_map(|(role, value)| Some((cast.get(role)?.clone(), value.clone()))).collect::<Map<_, _>>(),
        });
        let mut files = json!({format!("{module}.py"): code, "records.py": text!("records.py")});
        let (mut imports, mut loading) =
            (format!("from {module} import {}\n", self.function), format!("{{\"\": {parameter}}}"));
        match source {
            "path" => {
                (example["args"][parameter], example["files"]) =
                    ("sample.txt".into(), json!({"$PROJECT/sample.txt": content}));
                (files["source.py"], loading) = (text!("from_files.py").into(), format!("load({parameter})"));
                if spec["permissions"]["read"] == json!([]) {
                    spec["permissions"]["read"] = json!(["$PROJECT"]);
                }
            }
            "url" => {
                let granted =
                    spec["permissions"]["net"][0].as_str().map(|host| format!("https://{}/", host.replace('*', "www")));
                let default = spec["parameters"]["properties"][parameter]["default"].as_str().map(str::to_owned);
                let url = default
                    .or(granted.clone())
                    .ok_or_else(|| unfit("a tool that takes a URL needs its host under `permissions.net`"))?;
                if granted.is_none() {
                    spec["permissions"]["net"] = json!([url.split(['/', '?', '#']).nth(2)]);
                }
                (example["args"][parameter], example["http"]) =
                    (url.clone().into(), json!([{"url": url, "body": content}]));
                (files["source.py"], loading) = (text!("from_web.py").into(), format!("load({parameter})"));
            }
            _ => example["args"][parameter] = content.clone(),
        }
        imports += if source == "data" { "" } else { "from source import load\n" };
        let others: String =
            cast.iter().filter(|(role, _)| *role != source).map(|(role, name)| format!(", {role}={name}")).collect();
        let signature = python_signature(spec["name"].as_str().unwrap_or_default(), &spec["parameters"]);
        spec["code"] = json!(format!("{imports}\n\n{signature}    return {}({loading}{others})\n", self.function));
        files["test_template.py"] = json!(self.tests);
        files.as_object().into_iter().flatten().for_each(|(path, text)| spec["files"][path] = text.clone());
        let own = spec["description"].as_str().unwrap_or_default().replace(&self.does, "");
        spec["description"] = json!(format!("{} {}", document::clip(own.trim_end(), 700), self.does));
        // The author's own defaults could change the result, so it is promised only for the template's.
        if uses_defaults {
            example["result"] = serde_json::from_str(
                &result.to_string().replace("SOURCE", if source == "path" { "sample.txt" } else { "" }),
            )?;
        }
        if spec["returns"].is_null() {
            spec["returns"] = self.returns.clone();
        }
        let fits = schema::Validator::new(&spec["parameters"])?.arguments(example["args"].clone()).is_ok();
        if spec["examples"] == json!([]) && fits {
            spec["examples"] = json!([example]);
        }
        Ok(())
    }
}
