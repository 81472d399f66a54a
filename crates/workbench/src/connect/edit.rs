//! Sets or removes one server in a JSON or TOML file, and keeps its comments and layout.

use std::path::Path;

use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde_json::{Value, json};
use toolcrib_library::{Error, ErrorCode, Result, read_whole};

use super::SERVER;

/// How a client is to start the server.
#[derive(Default)]
pub(super) struct Command {
    pub program: String,
    /// Each with its value.
    pub options: Vec<(&'static str, String)>,
    /// For an entry that names none.
    pub default_project: Option<&'static str>,
    pub variables: Vec<(&'static str, String)>,
    /// Variables whose values are to come from the client's own, where it has to be told.
    pub passed_on: &'static [&'static str],
}

impl Command {
    /// The arguments for an entry that has `written`. Options that a person added stay, such as `--fixed-only`.
    fn arguments(&self, written: Vec<String>) -> Vec<String> {
        let mut args = if written.iter().any(|arg| arg == "serve") { written } else { vec!["serve".to_owned()] };
        let joined = |args: &[String], option: &str| args.iter().position(|arg| arg.starts_with(&format!("{option}=")));
        for (option, value) in &self.options {
            match (args.iter().position(|arg| arg == option), joined(&args, option)) {
                (Some(at), _) if at + 1 < args.len() => args[at + 1].clone_from(value),
                (_, Some(at)) => args[at] = format!("{option}={value}"),
                _ => args.extend([(*option).to_owned(), value.clone()]),
            }
        }
        if let Some(project) = self.default_project.filter(|_| args.iter().all(|arg| !arg.starts_with("--project"))) {
            args.extend(["--project", project].map(str::to_owned));
        }
        args
    }
}

/// A client refuses an entry with both an address and a command.
const ADDRESS_KEYS: [&str; 2] = ["url", "httpUrl"];
const HAS_ADDRESS: &str = "already reaches toolcrib by its URL; `toolcrib disconnect` takes that entry out";

pub(super) fn read_text(path: &Path) -> Result<String> {
    match read_whole(path).and_then(|bytes| String::from_utf8(bytes).map_err(std::io::Error::other)) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(String::new()),
        read => read.map_err(Error::at(path)),
    }
}

/// The text of the file at `path`, as TOML or as JSON with comments. None if it is malformed.
pub(super) fn parse_settings(path: &Path, text: &str) -> Option<Value> {
    let body = text.trim_start_matches('\u{feff}');
    if path.extension().is_some_and(|kind| kind == "toml") {
        toml_edit::de::from_str(body).ok()
    } else {
        jsonc_parser::parse_to_serde_value(body, &Default::default()).ok()
    }
}

/// Whether the file's entry for Toolcrib is an address, in place of a command.
pub(super) fn has_address(path: &Path, text: &str, key: &str) -> bool {
    let settings = parse_settings(path, text);
    settings.is_some_and(|settings| ADDRESS_KEYS.iter().any(|name| settings[key][SERVER].get(*name).is_some()))
}

/// The text with Toolcrib's command set, or with none its entry removed. Other fields of the entry stay.
pub(super) fn edited(path: &Path, text: &str, key: &str, command: Option<&Command>) -> Result<String> {
    let body = text.trim_start_matches('\u{feff}');
    let edit = if path.extension().is_some_and(|kind| kind == "toml") { edit_toml } else { edit_json };
    let broken = |why| {
        Error::new(ErrorCode::InvalidInput, why).in_file(path).hint("It was left untouched. Mend it, and try again.")
    };
    Ok(text[..text.len() - body.len()].to_owned() + &edit(body, key, command).map_err(broken)?)
}

fn edit_json(text: &str, key: &str, command: Option<&Command>) -> std::result::Result<String, String> {
    let options = jsonc_parser::ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        ..Default::default()
    };
    let root = CstRootNode::parse(text, &options).map_err(|error| format!("is not valid JSON: {error}"))?;
    let Some(command) = command else {
        root.object_value()
            .and_then(|top| top.object_value(key)?.get(SERVER))
            .into_iter()
            .for_each(|entry| entry.remove());
        return Ok(root.to_string());
    };
    let entry =
        root.object_value_or_create().and_then(|top| top.object_value_or_create(key)?.object_value_or_create(SERVER));
    let entry = entry.ok_or_else(|| format!("does not hold an object under `{key}`"))?;
    if ADDRESS_KEYS.iter().any(|name| entry.get(name).is_some()) {
        return Err(HAS_ADDRESS.to_owned());
    }
    let own = |name: &str| {
        let written = entry.get(name).and_then(|field| field.value());
        written.and_then(|own| jsonc_parser::parse_to_serde_value::<Value>(&own.to_string(), &options).ok())
    };
    let words = |name: &str| serde_json::from_value::<Vec<String>>(own(name).unwrap_or_default()).unwrap_or_default();
    // opencode has a form of its own.
    let (fields, variables_key) = if key == "mcp" {
        let args = command.arguments(words("command").into_iter().skip(1).collect());
        ([("type", json!("local")), ("command", json!([vec![command.program.clone()], args].concat()))], "environment")
    } else {
        ([("command", json!(command.program)), ("args", json!(command.arguments(words("args"))))], "env")
    };
    for (name, value) in fields.iter().filter(|(name, value)| own(name).as_ref() != Some(value)) {
        set_field(&entry, name, value);
    }
    let own_variables = own(variables_key).unwrap_or_default();
    for (name, value) in command.variables.iter().filter(|(name, _)| own_variables.get(name).is_none()) {
        let variables = entry
            .object_value_or_create(variables_key)
            .ok_or_else(|| format!("does not hold an object under `{variables_key}`"))?;
        set_field(&variables, name, &json!(value));
    }
    Ok(root.to_string())
}

/// `value` is a text, or a list of them.
fn set_field(object: &CstObject, name: &str, value: &Value) {
    let text = |value: &Value| CstInputValue::String(value.as_str().unwrap_or_default().to_owned());
    let value =
        value.as_array().map_or_else(|| text(value), |items| CstInputValue::Array(items.iter().map(text).collect()));
    match object.get(name) {
        Some(field) => field.set_value(value),
        None => drop(object.append(name, value)),
    }
}

fn edit_toml(text: &str, key: &str, command: Option<&Command>) -> std::result::Result<String, String> {
    let mut file: toml_edit::DocumentMut = text.parse().map_err(|error| format!("is not valid TOML: {error}"))?;
    let mut hidden = toml_edit::Table::new();
    hidden.set_implicit(true);
    let before = file.to_string();
    // An inline table leaves out an entry that is not inline too.
    let empty = match file.get(key).is_some_and(toml_edit::Item::is_inline_table) {
        true => toml_edit::value(toml_edit::InlineTable::new()),
        false => toml_edit::table(),
    };
    let servers = file
        .entry(key)
        .or_insert(hidden.into())
        .as_table_like_mut()
        .ok_or_else(|| format!("does not hold a table under `{key}`"))?;
    match command {
        Some(command) => {
            let program = &command.program;
            let entry = servers
                .entry(SERVER)
                .or_insert(empty)
                .as_table_like_mut()
                .ok_or_else(|| format!("does not hold a table under `{key}.{SERVER}`"))?;
            if ADDRESS_KEYS.iter().any(|name| entry.contains_key(name)) {
                return Err(HAS_ADDRESS.to_owned());
            }
            if entry.get("command").and_then(toml_edit::Item::as_str) != Some(program.as_str()) {
                entry.insert("command", toml_edit::value(program));
            }
            let words = |item: Option<&toml_edit::Item>| -> Vec<String> {
                let items = item.and_then(toml_edit::Item::as_array).into_iter().flatten();
                items.filter_map(|word| Some(word.as_str()?.to_owned())).collect()
            };
            let own_args = words(entry.get("args"));
            let args = command.arguments(own_args.clone());
            if args != own_args {
                entry.insert("args", toml_edit::value(toml_edit::Array::from_iter(args)));
            }
            if !command.passed_on.is_empty() && !entry.contains_key("env_vars") {
                entry.insert(
                    "env_vars",
                    toml_edit::value(toml_edit::Array::from_iter(command.passed_on.iter().copied())),
                );
            }
            for (name, value) in &command.variables {
                let variables =
                    entry.entry("env").or_insert(toml_edit::value(toml_edit::InlineTable::new())).as_table_like_mut();
                let variables = variables.ok_or_else(|| format!("does not hold a table under `{key}.{SERVER}.env`"))?;
                if !variables.contains_key(name) {
                    variables.insert(name, toml_edit::value(value));
                }
            }
        }
        None => drop(servers.remove(SERVER)),
    }
    // The library writes every line ending as a line feed.
    Ok(match file.to_string() {
        after if after == before => text.to_owned(),
        after if text.contains("\r\n") => after.replace("\r\n", "\n").replace('\n', "\r\n"),
        after => after,
    })
}
